//! The commands of the window as a whole.

use egui::Key;

use super::commands::{ALT, CTRL, CTRL_SHIFT, Command, Menu, Scope};
use super::theme::icon;

pub const UNDO: Command = Command::new("Undo", icon::ARROW_U_UP_LEFT, |editor, _| _ = editor.workspace.document.undo())
    .menu(Menu::Edit, 0)
    .key(CTRL, Key::Z)
    .scope(Scope::NotTyping)
    .when(|editor| editor.workspace.document.undo_label().is_some());
pub const REDO: Command =
    Command::new("Redo", icon::ARROW_U_UP_RIGHT, |editor, _| _ = editor.workspace.document.redo())
        .menu(Menu::Edit, 0)
        .key(CTRL_SHIFT, Key::Z)
        .key(CTRL, Key::Y)
        .scope(Scope::NotTyping)
        .when(|editor| editor.workspace.document.redo_label().is_some());
pub const BACK: Command = Command::new("Go back", icon::ARROW_LEFT, |editor, _| editor.workspace.go_back())
    .menu(Menu::View, 1)
    .key(ALT, Key::ArrowLeft)
    .scope(Scope::NotTyping)
    .when(|editor| !editor.workspace.back.is_empty());
pub const FORWARD: Command = Command::new("Go forward", icon::ARROW_RIGHT, |editor, _| editor.workspace.go_forward())
    .menu(Menu::View, 1)
    .key(ALT, Key::ArrowRight)
    .scope(Scope::NotTyping)
    .when(|editor| !editor.workspace.forward.is_empty());

pub const COMMANDS: &[Command] = &[UNDO, REDO, BACK, FORWARD];
