//! The one table of commands, which feeds the menus, the palette and the shortcuts.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::Editor;
use crate::editor::context::commands::{self, CTRL, KeyScope};
use crate::editor::context::{AnyCommand, Dialog};
use crate::editor::panels;
use crate::editor::widgets::dialog::Line;

/// A text that names keys, in the words of this system's keyboard.
pub fn with_local_keys(ctx: &Context, text: &str) -> String {
    if ctx.os().is_mac() { text.replace("Ctrl", "Cmd").replace("Alt+", "Option+") } else { text.to_owned() }
}

pub(super) fn all() -> impl Iterator<Item = &'static AnyCommand> + Clone {
    let tables = [
        panels::lesson::COMMANDS,
        commands::GENERAL,
        commands::DEBUGGING,
        panels::diagram::COMMANDS,
        commands::LIBRARY,
        panels::orders::COMMANDS,
        panels::arena::COMMANDS,
    ];
    tables.into_iter().flatten().copied().chain(commands::exporting())
}

impl Editor {
    pub(super) fn can_run(&self, command: &AnyCommand) -> bool {
        (self.has_project || !command.needs_project) && command.effect.applies(&self.panels.all(), &self.workspace)
    }
}

pub(super) fn shortcuts(ctx: &Context) -> Dialog {
    let bound = all().filter(|command| command.keys[0].is_some());
    let lines = bound
        .map(|command| Line { text: command.label.to_string(), detail: Some(command.shortcut_text(ctx)) })
        .collect();
    Dialog::message("Keyboard shortcuts", "").listing_lines(lines)
}

/// The commands whose keys were pressed in this frame. It takes those keys, so that no control sees them.
pub fn pressed(editor: &Editor, ctx: &Context) -> Vec<&'static AnyCommand> {
    if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
        return Vec::new();
    }
    let in_scope = |command: &&AnyCommand| match command.scope {
        KeyScope::Anywhere => true,
        KeyScope::NotTyping => !ctx.text_edit_focused(),
        KeyScope::Panel(panel) => editor.workspace.has_keys(ctx, panel),
    };
    let mut pressed = Vec::new();
    for event in ctx.input(|input| input.events.clone()) {
        let Some((modifiers, key)) = keystroke(&event) else { continue };
        // Some keyboards need Shift to type "+".
        let shift_is_free = matches!(key, Key::Plus | Key::Equals);
        let is_it = |keys: &KeyboardShortcut| {
            let modifiers = Modifiers { shift: modifiers.shift && !shift_is_free, ..modifiers };
            keys.logical_key == key && modifiers.matches_exact(keys.modifiers)
        };
        let mut bound = all().filter(|command| command.keys.iter().flatten().any(is_it)).filter(in_scope);
        if let Some(command) = bound.find(|command| editor.can_run(command)) {
            pressed.push(command);
            if matches!(event, Event::Key { .. }) {
                let is_its_text = |other: &Event| matches!(other, Event::Text(_)) && !modifiers.command;
                ctx.input_mut(|input| input.events.retain(|other| *other != event && !is_its_text(other)));
                ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            }
        }
    }
    pressed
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
                let apart = matches!((first.scope, second.scope), (KeyScope::Panel(a), KeyScope::Panel(b)) if a != b);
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
        for command in all().filter(|command| command.scope == KeyScope::Anywhere) {
            for keys in command.keys.iter().flatten() {
                let is_function_key = (Key::F1..=Key::F12).contains(&keys.logical_key);
                assert!(keys.modifiers.command || is_function_key, "{}", command.label);
            }
        }
    }
}
