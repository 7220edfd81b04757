//! An order as a line of chips. As in Figure 16 of She's thesis, the children of an AND are bonded.

use std::ops::Range;

use egui::{Align2, Button, Rect, RichText, ScrollArea, Sense, Stroke, Ui, vec2};
use ethogram_core::orders::Order;
use ethogram_core::project::Node;
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::Words;

use super::View;
use crate::editor::context::Workspace;
use crate::editor::widgets;
use crate::editor::widgets::diagram::Light;
use crate::editor::widgets::theme::{self, icon, tokens};

/// A longer order shows this many steps around the present one.
const MOST_CHIPS: usize = 120;
const LONGEST_NAME: usize = 32;
const HEIGHT: f32 = 24.0;

/// Returns the step that was clicked. `follow` scrolls to the present one.
pub(super) fn show(
    ui: &mut Ui,
    order: &Order,
    step: Option<usize>,
    view: View,
    follow: bool,
    workspace: &Workspace,
) -> Option<usize> {
    let (behaviour, tree) = workspace.behaviour().and_then(|it| Some((it.id, it.tree()?)))?;
    let vocabulary = Vocabulary::new(workspace.document.project());
    let first = step.unwrap_or(0) / MOST_CHIPS * MOST_CHIPS;
    let shown = first..order.steps.len().min(first + MOST_CHIPS);
    let marks = Marks::of(order, &shown);
    let mut clicked = None;
    let line = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 6.0);
        if first > 0 && widgets::flat_button(ui, "", &format!("{first} earlier")).clicked() {
            clicked = Some(first - 1);
        }
        for (place, marks) in shown.clone().zip(&marks) {
            let Some(node) = tree.nodes.get(&order.steps[place]) else { continue };
            let light = match step {
                Some(step) => (place <= step).then_some(if place == step { Light::Running } else { Light::True }),
                None => workspace.run.light(behaviour, node.id).filter(|_| view == View::Execution),
            };
            if place > first {
                joint(ui, marks.bonded);
            }
            (0..marks.opens).for_each(|_| bracket(ui, "("));
            let chip = chip(ui, place, node, Words::new(&vocabulary), light);
            (0..marks.closes).for_each(|_| bracket(ui, ")"));
            if follow && step == Some(place) {
                chip.scroll_to_me(None);
            }
            clicked = clicked.or(chip.clicked().then_some(place));
        }
        let later = order.steps.len() - shown.end;
        if later > 0 && widgets::flat_button(ui, "", &format!("{later} more")).clicked() {
            clicked = Some(shown.end);
        }
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| ui.horizontal_wrapped(line));
    clicked
}

/// What stands around one step.
#[derive(Clone, Default)]
struct Marks {
    opens: usize,
    closes: usize,
    /// It begins a member of a bond other than the first.
    bonded: bool,
}

impl Marks {
    fn of(order: &Order, shown: &Range<usize>) -> Vec<Self> {
        let mut marks = vec![Self::default(); shown.len()];
        let mut mark = |place: usize, change: fn(&mut Self)| {
            place.checked_sub(shown.start).and_then(|place| marks.get_mut(place)).into_iter().for_each(change);
        };
        for bond in &order.bonds {
            let members: Vec<_> = bond.members.iter().filter(|member| !member.is_empty()).cloned().collect();
            let [first, .., last] = &members[..] else { continue };
            members[1..].iter().for_each(|member| mark(member.start, |marks| marks.bonded = true));
            for span in members.iter().filter(|member| member.len() > 1).chain([&(first.start..last.end)]) {
                mark(span.start, |marks| marks.opens += 1);
                mark(span.end - 1, |marks| marks.closes += 1);
            }
        }
        marks
    }
}

fn chip(ui: &mut Ui, place: usize, node: &Node, words: Words<'_, '_>, light: Option<Light>) -> egui::Response {
    let (tokens, name) = (tokens(ui), words.node(node));
    let (mark, colour) = match light {
        Some(Light::Running) => (icon::PLAY, tokens.running),
        Some(Light::True) => (icon::CHECK, tokens.success),
        Some(Light::False) => (icon::X, tokens.failure),
        Some(Light::Stopped) | None => ("", tokens.outline),
    };
    let mut text: String = name.chars().take(LONGEST_NAME).collect();
    text += if text.len() < name.len() { "…" } else { "" };
    text += if node.continuous.is_some() { " *" } else { "" };
    // The mark's room is always kept, so that stepping does not move the chips.
    let button = Button::new(RichText::new(format!("    {text}")).size(theme::SMALL_SIZE)).stroke((1.0, colour));
    let response = ui.add(button.corner_radius(12).min_size(vec2(0.0, HEIGHT)).wrap_mode(egui::TextWrapMode::Extend));
    let mark = if mark.is_empty() { icon::CIRCLE } else { mark };
    ui.painter().text(
        response.rect.left_center() + vec2(12.0, 0.0),
        Align2::CENTER_CENTER,
        mark,
        theme::regular(10.0),
        colour,
    );
    let tip = node.continuous.as_ref().map_or(name.clone(), |until| format!("{name}, {}", words.until(until)));
    widgets::labelled(response, &format!("Step {}: {name}", place + 1)).on_hover_text(tip)
}

/// An arrow for "then", or a double line with AND on it.
fn joint(ui: &mut Ui, bonded: bool) {
    let tokens = tokens(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(if bonded { 44.0 } else { 12.0 }, HEIGHT), Sense::hover());
    if !bonded {
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icon::ARROW_RIGHT,
            theme::regular(10.0),
            tokens.text_faint,
        );
        return;
    }
    let word = ui.painter().text(rect.center(), Align2::CENTER_CENTER, "AND", theme::strong(10.0), tokens.accent);
    let whole: Rect = rect.expand2(vec2(3.0, 0.0));
    for span in [whole.left()..=word.left() - 2.0, word.right() + 2.0..=whole.right()] {
        for aside in [-2.0, 2.0] {
            ui.painter().hline(span.clone(), rect.center().y + aside, Stroke::new(1.0, tokens.accent));
        }
    }
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, "bonded with"));
    response.on_hover_text("These are children of one AND, and stand or fall together.");
}

fn bracket(ui: &mut Ui, text: &str) {
    let (rect, _) = ui.allocate_exact_size(vec2(5.0, HEIGHT), Sense::hover());
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, theme::regular(17.0), tokens(ui).text_faint);
}
