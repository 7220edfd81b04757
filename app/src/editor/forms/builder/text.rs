//! The text form of an expression, with completion and with its mistake underlined.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{Key, Modifiers, Popup, Response, RichText, Stroke, TextBuffer, TextEdit, TextFormat, Ui};
use ethogram_core::compile::Mistake;
use ethogram_core::expression::{Function, quote_name};
use ethogram_core::project::{Behaviour, Formula};
use ethogram_core::vocabulary::Vocabulary;

use super::Wanted;
use crate::editor::widgets::theme::{self, tokens};
use crate::editor::widgets::{self, ListRow};

const MOST_COMPLETIONS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
struct Completion {
    text: String,
    kind: &'static str,
}

/// The completions on show, the bytes that one would replace, and which is highlighted.
#[derive(Clone, Default)]
struct Suggestions {
    list: Vec<Completion>,
    word: Range<usize>,
    at: usize,
}

pub(super) fn field(
    ui: &mut Ui,
    label: &str,
    formula: &mut Formula,
    wanted: &Wanted,
    names: &Vocabulary<'_>,
    focus: bool,
) {
    let id = ui.make_persistent_id("text");
    let mistake_in = |text: &str| wanted.mistake_in(&text.into(), names).filter(|_| !text.trim().is_empty());
    let mut shown: Suggestions = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let open = !shown.list.is_empty();
    let pressed = |key| open && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let mut accepted = (pressed(Key::Enter) || pressed(Key::Tab)).then_some(shown.at);
    let step = shown.list.len() + usize::from(pressed(Key::ArrowDown)) - usize::from(pressed(Key::ArrowUp));
    shown.at = (shown.at + step) % shown.list.len().max(1);

    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = underlined(ui, text.as_str(), mistake_in(text.as_str()));
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let filter = egui::EventFilter { tab: open, horizontal_arrows: true, vertical_arrows: true, escape: false };
    let edit = TextEdit::multiline(&mut formula.0).id(id).desired_rows(1).desired_width(ui.available_width());
    let edit = edit.margin(widgets::FIELD_MARGIN).return_key(None).event_filter(filter);
    let output = edit.layouter(&mut layouter).show(ui);
    let response = widgets::labelled(output.response.response.clone(), &format!("Text of {label}"));
    if focus {
        response.request_focus();
    }
    if let Some(cursor) = output.cursor_range.filter(|_| response.changed()) {
        let before: usize = formula.0.chars().take(cursor.primary.index.into()).map(char::len_utf8).sum();
        shown = suggestions(&formula.0[..before], names, wanted.offers_draws(names));
    }
    accepted = accepted.or_else(|| list(&response, &shown));
    if let Some(completion) =
        accepted.and_then(|at| shown.list.get(at)).filter(|_| formula.0.get(shown.word.clone()).is_some())
    {
        formula.0.replace_range(shown.word.clone(), &completion.text);
        let end = formula.0[..shown.word.start + completion.text.len()].chars().count();
        let mut state = output.state;
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(end))));
        state.store(ui, id);
        response.request_focus();
    }
    // The word that an empty field shows means the same when it is typed.
    if response.lost_focus() && wanted.blank.as_deref() == Some(formula.0.trim()) && mistake_in(&formula.0).is_some() {
        formula.0.clear();
    }
    if accepted.is_some() || !response.has_focus() {
        shown = Suggestions::default();
    }
    ui.data_mut(|data| data.insert_temp(id, shown));
    if let Some(mistake) = mistake_in(&formula.0) {
        let sentence = format!("{} {}", mistake.message, mistake.remedy);
        ui.add(egui::Label::new(RichText::new(sentence).size(12.0).color(tokens(ui).failure)).wrap());
    }
}

fn underlined(ui: &Ui, text: &str, mistake: Option<Mistake>) -> LayoutJob {
    let tokens = tokens(ui);
    let plain = TextFormat::simple(theme::regular(theme::TEXT_SIZE), tokens.text);
    let wrong = TextFormat { color: tokens.failure, underline: Stroke::new(1.0, tokens.failure), ..plain.clone() };
    let mut span = mistake.map(|mistake| mistake.span).filter(|span| text.get(span.clone()).is_some()).unwrap_or(0..0);
    if span.is_empty() {
        // What is missing has no text of its own, so the letter before it is marked.
        span.start = text[..span.start].char_indices().next_back().map_or(0, |(at, _)| at);
    }
    let mut job = LayoutJob::default();
    job.append(&text[..span.start], 0.0, plain.clone());
    job.append(&text[span.clone()], 0.0, wrong);
    job.append(&text[span.end..], 0.0, plain);
    job
}

/// The place of the completion that was clicked.
fn list(field: &Response, shown: &Suggestions) -> Option<usize> {
    let popup = Popup::from_response(field).open(!shown.list.is_empty()).gap(2.0).show(|ui| {
        ui.set_width(240.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = shown.list.iter().enumerate().filter(|(at, Completion { text, kind })| {
            ListRow { text, detail: kind, selected: *at == shown.at, ..ListRow::default() }.show(ui).clicked()
        });
        rows.last().map(|(at, _)| at)
    });
    popup?.inner
}

fn suggestions(before: &str, vocabulary: &Vocabulary<'_>, may_draw: bool) -> Suggestions {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let unclosed = before.rfind('`').filter(|_| before.matches('`').count() % 2 == 1);
    let start = unclosed.unwrap_or(before.trim_end_matches(is_letter).len());
    let typed = before[start..].trim_start_matches('`');
    let owner = before[..start].strip_suffix('.').map(|owner| &owner[owner.trim_end_matches(is_letter).len()..]);
    let is_number = |word: &str| word.starts_with(|letter: char| letter.is_ascii_digit());
    if is_number(owner.unwrap_or(typed)) || (typed.is_empty() && owner.is_none()) {
        return Suggestions::default();
    }
    let candidates = owner.map_or_else(|| names(vocabulary, may_draw), |owner| fields(vocabulary, owner));
    if candidates.iter().any(|candidate| candidate.text == typed) {
        return Suggestions::default();
    }
    let score = |candidate: &Completion| widgets::fuzzy_score(typed, candidate.text.trim_start_matches('`'));
    let mut scored: Vec<_> = candidates.into_iter().filter_map(|each| Some((score(&each)?, each))).collect();
    scored.sort_by_key(|entry| -entry.0);
    let list = scored.into_iter().take(MOST_COMPLETIONS).map(|entry| entry.1).collect();
    Suggestions { list, word: start..before.len(), at: 0 }
}

fn named(name: &str, kind: &'static str) -> Completion {
    Completion { text: quote_name(name), kind }
}

fn fields(vocabulary: &Vocabulary<'_>, owner: &str) -> Vec<Completion> {
    match vocabulary.event(owner) {
        Some(event) => {
            event.fields.iter().map(|field| &*field.name).chain(["sender"]).map(|name| named(name, "field")).collect()
        }
        None => ["x", "y", "z"].map(|axis| named(axis, "axis")).into(),
    }
}

fn names(vocabulary: &Vocabulary<'_>, may_draw: bool) -> Vec<Completion> {
    let opened =
        |name: &str, kind, takes: bool| Completion { text: quote_name(name) + if takes { "(" } else { "" }, kind };
    let model = vocabulary.model();
    let states = vocabulary.behaviour.and_then(Behaviour::machine).into_iter().flat_map(|all| all.states.values());
    let keywords = ["and", "or", "not", "if", "then", "else", "yes", "no", "nothing", "it"];
    let mut all: Vec<_> = vocabulary.stored().iter().map(|stored| named(stored.name, "variable")).collect();
    all.extend(vocabulary.per_thing_variables().map(|variable| opened(&variable.name, "variable", true)));
    let expressions = vocabulary.project.expressions.iter();
    all.extend(expressions.map(|it| opened(&it.name, it.means.noun(), !it.parameters.is_empty())));
    all.extend(model.sensors.iter().map(|sensor| opened(&sensor.name, "sensor", !sensor.parameters.is_empty())));
    all.extend(model.choices.iter().flat_map(|choice| &choice.options).map(|option| named(option, "option")));
    all.extend(vocabulary.events().map(|event| named(&event.name, "event")));
    all.extend(states.map(|state| named(&state.name, "state")));
    let functions = Function::all().filter(|function| may_draw || !function.draws());
    all.extend(functions.map(|function| opened(function.name(), "function", true)));
    all.extend(keywords.map(|keyword| Completion { text: keyword.into(), kind: "" }));
    all
}
