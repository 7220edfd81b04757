//! Typing a name, or a note's text, on the card itself.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Key, KeyboardShortcut, Modifiers, Rect, TextEdit, Ui, UiBuilder, vec2};
use ethogram_core::layout::CardShape;
use ethogram_core::project::{Graph, Id};
use ethogram_core::references::Subject as Name;

use super::Canvas;
use crate::editor::context::Workspace;
use crate::editor::widgets::typing::Draft;
use crate::editor::widgets::{self, theme};

pub struct Rename {
    id: Id,
    text: String,
    begun: bool,
}

impl Canvas {
    pub(super) fn begin_rename(&mut self, id: Id, workspace: &mut Workspace) {
        let Some(behaviour) = workspace.behaviour() else { return };
        let name = match &behaviour.graph {
            Graph::Drives(drives) => drives.cards().find(|card| card.0 == id).map(|card| card.1),
            Graph::Tree(tree) => tree.nodes.get(&id).map(|node| &node.name),
            Graph::Table(_) => None,
            Graph::Machine(machine) => machine.states.get(&id).map(|state| &state.name),
        };
        let text = name.or(behaviour.markup.remarks.get(&id).map(|remark| &remark.text));
        self.rename = text.map(|text| Rename { id, text: text.clone(), begun: false });
        self.to_centre = Some(id);
    }

    pub(super) fn rename_field(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(mut rename) = self.rename.take() else { return };
        let Some(card) = self.diagram.card(rename.id) else { return };
        let (on_screen, is_note) = (self.camera.rect_on_screen(card.rect), card.shape == CardShape::Note);
        let at_top = card.shape == CardShape::Frame || card.miniature.is_some() || is_note || card.shape.is_of_drives();
        let centre = if at_top { on_screen.center_top() + vec2(0.0, 18.0) } else { on_screen.center() };
        let rect = Rect::from_center_size(centre, vec2((on_screen.width() - 12.0).max(150.0), 28.0));
        let id = ui.id().with("rename");
        if !rename.begun {
            // The click that opened the field would take the keyboard away from it again.
            if ui.input(|input| input.pointer.any_released()) {
                ui.request_repaint();
                self.rename = Some(rename);
                return;
            }
            rename.begun = true;
            let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(rename.text.chars().count()));
            state.cursor.set_char_range(Some(all));
            state.clear_undoer();
            state.store(ui, id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = if is_note {
            TextEdit::multiline(&mut rename.text)
                .desired_rows(2)
                .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
        } else {
            TextEdit::singleline(&mut rename.text).horizontal_align(Align::Center).font(theme::strong(theme::TEXT_SIZE))
        };
        let field = field.id(id).hint_text(card.kind).margin(vec2(6.0, 5.0)).desired_width(rect.width());
        let response = ui.new_child(UiBuilder::new().max_rect(rect)).add(field);
        let response = widgets::labelled(response, if is_note { "Text of the note" } else { "New name" });
        let (entered, escaped) =
            ui.input(|input| (input.key_pressed(Key::Enter) && !input.modifiers.shift, input.key_pressed(Key::Escape)));
        let of = workspace.location.map(|location| Name::Part { behaviour: location.behaviour, id: rename.id });
        if response.has_focus() && !entered && !escaped {
            if rename.text != card.name {
                Draft::report(ui, &rename.text, of);
            }
            workspace.hint(if is_note {
                "Enter finishes\tShift+Enter begins a line"
            } else {
                "Enter finishes\tEsc cancels"
            });
            self.rename = Some(rename);
            return;
        }
        response.surrender_focus();
        ui.request_repaint();
        if !escaped {
            let draft = Draft { text: rename.text.trim().to_owned(), of };
            let renamed = workspace.document.try_edit("rename", |project, _| draft.apply(project));
            renamed.unwrap_or_else(|refusal| workspace.notify(refusal.0));
        }
    }
}
