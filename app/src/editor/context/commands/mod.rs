//! What a command is, and the commands that are no one panel's own. The shell gathers them all into one table.

mod debugging;
mod export;
mod general;
mod library;

use std::any::Any;

use egui::{Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::{Export, FileRequest, Panel, PanelState, Request, Workspace};
use crate::editor::widgets;
pub use debugging::*;
pub use export::{EXPORTS, exporting};
pub use general::*;
pub use library::*;

pub const PLAIN: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
/// Ctrl, or ⌘ on a Mac.
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
pub const IS_MAC: bool = cfg!(target_os = "macos");
/// The key that is labelled "delete". Most Macs have no other.
pub const DELETE_KEY: Key = if IS_MAC { Key::Backspace } else { Key::Delete };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Diagram,
    View,
    Run,
    Help,
}

/// When a command's shortcut works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyScope {
    Anywhere,
    /// Not in a text field, where the keys have a meaning of their own.
    NotTyping,
    /// While this panel has the keyboard.
    Panel(Panel),
}

/// A row of the table that feeds the menus, the palette and the shortcuts.
pub struct Command<E: ?Sized = Shared> {
    pub label: &'static str,
    pub icon: &'static str,
    /// Its menu and its group there. A line parts one group from the next. With none, it is only in the palette.
    pub menu: Option<(Menu, u8)>,
    /// The first is the one that menus show.
    pub keys: [Option<KeyboardShortcut>; 2],
    pub scope: KeyScope,
    pub needs_project: bool,
    pub effect: E,
}

/// A command that acts on the state of one panel, and is declared beside it.
pub type PanelCommand<P> = Command<OnPanel<P>>;

/// A reference to a command of either sort turns into this.
pub type AnyCommand = Command<dyn Effect>;

/// What a command does. Of the panels that are passed, its function sees only its own.
pub trait Effect {
    fn applies(&self, panels: &[&dyn PanelState], workspace: &Workspace) -> bool;
    fn run(&self, panels: &mut [&mut dyn PanelState], workspace: &mut Workspace, ctx: &Context);
}

/// The effect of a command that any panel can offer.
pub struct Shared {
    applies: fn(&Workspace) -> bool,
    action: SharedAction,
}

enum SharedAction {
    Request(fn() -> Request),
    Export(Export),
    OnWorkspace(fn(&mut Workspace, &Context)),
}

impl Effect for Shared {
    fn applies(&self, _: &[&dyn PanelState], workspace: &Workspace) -> bool {
        (self.applies)(workspace)
    }

    fn run(&self, _: &mut [&mut dyn PanelState], workspace: &mut Workspace, ctx: &Context) {
        match self.action {
            SharedAction::Request(request) => workspace.request(request()),
            SharedAction::Export(export) => workspace.request(FileRequest::Export(export)),
            SharedAction::OnWorkspace(run) => run(workspace, ctx),
        }
    }
}

pub struct OnPanel<P> {
    applies: fn(&P, &Workspace) -> bool,
    run: fn(&mut P, &mut Workspace, &Context),
}

impl<P: PanelState> Effect for OnPanel<P> {
    fn applies(&self, panels: &[&dyn PanelState], workspace: &Workspace) -> bool {
        let own = panels.iter().find_map(|&panel| (panel as &dyn Any).downcast_ref());
        own.is_some_and(|own| (self.applies)(own, workspace))
    }

    fn run(&self, panels: &mut [&mut dyn PanelState], workspace: &mut Workspace, ctx: &Context) {
        if let Some(own) = panels.iter_mut().find_map(|panel| (*panel as &mut dyn Any).downcast_mut()) {
            (self.run)(own, workspace, ctx);
        }
    }
}

impl Command {
    const fn on_workspace(label: &'static str, icon: &'static str, run: fn(&mut Workspace, &Context)) -> Self {
        Self::new(label, icon, Shared { applies: |_| true, action: SharedAction::OnWorkspace(run) })
    }

    const fn requesting(label: &'static str, icon: &'static str, request: fn() -> Request) -> Self {
        Self::new(label, icon, Shared { applies: |_| true, action: SharedAction::Request(request) })
    }

    const fn when(mut self, applies: fn(&Workspace) -> bool) -> Self {
        self.effect.applies = applies;
        self
    }
}

impl<P> PanelCommand<P> {
    pub const fn on_panel(label: &'static str, icon: &'static str, run: fn(&mut P, &mut Workspace, &Context)) -> Self {
        Self::new(label, icon, OnPanel { applies: |_, _| true, run })
    }

    pub const fn when(mut self, applies: fn(&P, &Workspace) -> bool) -> Self {
        self.effect.applies = applies;
        self
    }
}

impl<E> Command<E> {
    const fn new(label: &'static str, icon: &'static str, effect: E) -> Self {
        Self { label, icon, menu: None, keys: [None; 2], scope: KeyScope::Anywhere, needs_project: true, effect }
    }

    pub const fn menu(mut self, menu: Menu, group: u8) -> Self {
        self.menu = Some((menu, group));
        self
    }

    /// Adds a shortcut. There can be two.
    pub const fn key(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.keys[self.keys[0].is_some() as usize] = Some(KeyboardShortcut::new(modifiers, key));
        self
    }

    pub const fn scope(mut self, scope: KeyScope) -> Self {
        self.scope = scope;
        self
    }

    /// It also works in the welcome view.
    const fn without_project(mut self) -> Self {
        self.needs_project = false;
        self
    }
}

impl<E: ?Sized> Command<E> {
    pub fn shortcut_text(&self, ctx: &Context) -> String {
        self.keys[0].map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }

    /// Shows it as a line of a menu. True if it was chosen.
    pub fn menu_line(&self, ui: &mut Ui, enabled: bool) -> bool {
        widgets::menu_line(ui, self.icon, self.label, &self.shortcut_text(ui), enabled)
    }
}

fn has_behaviour(workspace: &Workspace) -> bool {
    workspace.location.is_some()
}
