//! The one table of commands, which feeds the menus, the palette and the shortcuts.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::dock::Panel;
use super::{Editor, actions, arena, canvas, orders};

pub const PLAIN: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
/// Ctrl, or ⌘ on a Mac.
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

pub const IS_MAC: bool = cfg!(target_os = "macos");
/// The key that is labelled "delete". Most Macs have no other.
pub const DELETE_KEY: Key = if IS_MAC { Key::Backspace } else { Key::Delete };

/// A text that names keys, in the words of this system's keyboard.
pub fn with_local_keys(ctx: &Context, text: &str) -> String {
    if ctx.os().is_mac() { text.replace("Ctrl", "Cmd").replace("Alt+", "Option+") } else { text.to_owned() }
}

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
pub enum Scope {
    Anywhere,
    /// Not in a text field, where the keys have a meaning of their own.
    NotTyping,
    /// While this panel has the keyboard.
    Panel(Panel),
}

#[derive(Clone, Copy)]
pub struct Command {
    pub label: &'static str,
    pub icon: &'static str,
    /// Its menu and its group there. A line parts one group from the next. With none, it is only in the palette.
    pub menu: Option<(Menu, u8)>,
    /// The first is the one that menus show.
    pub keys: [Option<KeyboardShortcut>; 2],
    pub scope: Scope,
    pub needs_project: bool,
    pub enabled: fn(&Editor) -> bool,
    pub run: fn(&mut Editor, &Context),
}

impl Command {
    pub const fn new(label: &'static str, icon: &'static str, run: fn(&mut Editor, &Context)) -> Self {
        let scope = Scope::Anywhere;
        Self { label, icon, menu: None, keys: [None; 2], scope, needs_project: true, enabled: |_| true, run }
    }

    pub const fn menu(self, menu: Menu, group: u8) -> Self {
        Self { menu: Some((menu, group)), ..self }
    }

    /// Adds a shortcut. There can be two.
    pub const fn key(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.keys[self.keys[0].is_some() as usize] = Some(KeyboardShortcut::new(modifiers, key));
        self
    }

    pub const fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    pub const fn when(self, enabled: fn(&Editor) -> bool) -> Self {
        Self { enabled, ..self }
    }

    /// It also works in the welcome view.
    pub const fn without_project(self) -> Self {
        Self { needs_project: false, ..self }
    }

    pub fn is_enabled(&self, editor: &Editor) -> bool {
        (editor.has_project || !self.needs_project) && (self.enabled)(editor)
    }

    pub fn shortcut_text(&self, ctx: &Context) -> String {
        self.keys[0].map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }
}

pub fn all() -> impl Iterator<Item = &'static Command> + Clone {
    [
        super::learning::COMMANDS,
        actions::COMMANDS,
        super::run::COMMANDS,
        canvas::COMMANDS,
        super::library::COMMANDS,
        orders::COMMANDS,
        arena::COMMANDS,
    ]
    .into_iter()
    .flatten()
}

/// The commands whose keys were pressed in this frame. It takes those keys, so that no control sees them.
pub(super) fn pressed(editor: &Editor, ctx: &Context) -> Vec<&'static Command> {
    if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
        return Vec::new();
    }
    let in_scope = |command: &&Command| match command.scope {
        Scope::Anywhere => true,
        Scope::NotTyping => !ctx.text_edit_focused(),
        Scope::Panel(panel) => editor.workspace.has_keys(ctx, panel),
    };
    let mut commands = Vec::new();
    for event in ctx.input(|input| input.events.clone()) {
        let Some((modifiers, key)) = keystroke(&event) else { continue };
        // Some keyboards need Shift to type "+".
        let shift_is_free = matches!(key, Key::Plus | Key::Equals);
        let is_it = |keys: &KeyboardShortcut| {
            let modifiers = Modifiers { shift: modifiers.shift && !shift_is_free, ..modifiers };
            keys.logical_key == key && modifiers.matches_exact(keys.modifiers)
        };
        let mut bound = all().filter(|command| command.keys.iter().flatten().any(is_it)).filter(in_scope);
        if let Some(command) = bound.find(|command| command.is_enabled(editor)) {
            commands.push(command);
            if matches!(event, Event::Key { .. }) {
                let is_its_text = |other: &Event| matches!(other, Event::Text(_)) && !modifiers.command;
                ctx.input_mut(|input| input.events.retain(|other| *other != event && !is_its_text(other)));
                ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            }
        }
    }
    commands
}

/// The window turns the clipboard's keys into events of their own, which stay for a command to read.
fn keystroke(event: &Event) -> Option<(Modifiers, Key)> {
    match event {
        Event::Key { key, modifiers, pressed: true, .. } => Some((*modifiers, *key)),
        Event::Cut => Some((CTRL, Key::X)),
        Event::Copy => Some((CTRL, Key::C)),
        Event::Paste(_) => Some((CTRL, Key::V)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_label_or_a_shortcut() {
        for (place, first) in all().enumerate() {
            for second in all().skip(place + 1) {
                assert_ne!(first.label, second.label);
                let apart = matches!((first.scope, second.scope), (Scope::Panel(a), Scope::Panel(b)) if a != b);
                let shared = first.keys.iter().any(|keys| keys.is_some() && second.keys.contains(keys));
                assert!(apart || !shared, "“{}” and “{}” share a shortcut", first.label, second.label);
            }
        }
    }

    #[test]
    fn a_hint_names_the_keys_of_its_system() {
        use egui::os::OperatingSystem::{Mac, Windows};
        let hints = [Mac, Windows].map(|system| {
            let ctx = Context::default();
            ctx.set_os(system);
            with_local_keys(&ctx, "Ctrl turns snapping off")
        });
        assert_eq!(hints, ["Cmd turns snapping off", "Ctrl turns snapping off"]);
    }

    #[test]
    fn no_shortcut_takes_a_key_that_typing_needs() {
        for command in all().filter(|command| command.scope == Scope::Anywhere) {
            for keys in command.keys.iter().flatten() {
                let is_function_key = (Key::F1..=Key::F12).contains(&keys.logical_key);
                assert!(keys.modifiers.command || is_function_key, "{}", command.label);
            }
        }
    }
}
