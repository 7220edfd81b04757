//! The settings of a named condition, value or query.

use egui::Ui;
use ethogram_core::project::{Formula, Means, NamedExpression, Preference, Score, ThingQuery, Type};
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::capitalised;
use ethogram_runtime::internal::limits::MAX_SCORES;

use crate::editor::context::formulas::{own_place, unchosen};
use crate::editor::context::named;
use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, name, order_buttons};
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

const PREFERENCES: [(Preference, &str); 4] = [
    (Preference::Nearer, "Nearer to"),
    (Preference::Further, "Further from"),
    (Preference::Higher, "Higher"),
    (Preference::Lower, "Lower"),
];

impl Form<'_, '_> {
    pub(super) fn named_expression(&mut self, ui: &mut Ui, original: &NamedExpression) {
        let id = original.id;
        let mut named = original.clone();
        widgets::title(ui, &named.name, named::kind_of(&named.means));
        name::row(ui, self.workspace, Name::Expression(id), &named.name);
        self.note(ui, &mut named.note);
        match &mut named.means {
            Means::Condition(formula) => self.formula(ui, "True if", formula, Wanted::condition()),
            Means::Value { ty, formula } => {
                if self.type_row(ui, "Gives", ty, false) {
                    *formula = builder::starting_value(&Wanted::of(ty.clone()));
                }
                self.formula(ui, "Value", formula, Wanted::of(ty.clone()));
            }
            Means::Query(query) => self.query(ui, query),
        }
        self.parameters(ui, "Parameters", &mut named.parameters, &Owner::Expression(id));
        if widgets::flat_button(ui, icon::LIST_MAGNIFYING_GLASS, "Where is it used?").clicked() {
            self.workspace.find_uses(Name::Expression(id), &named.name);
        }
        self.problems(ui, None, Some(id));
        if named != *original {
            let label = format!("change a {}", named.means.noun());
            self.commit(&label, |project| _ = project.expression_mut(id).map(|stored| *stored = named));
        }
    }

    fn query(&mut self, ui: &mut Ui, query: &mut ThingQuery) {
        self.formula(ui, "Look among", &mut query.among, Wanted::of(Type::Things));
        let considering = self.vocabulary.considering();

        if widgets::section_adding(ui, "Keep those where", "Add a filter").clicked() {
            query.filters.push(Formula::default());
        }
        if query.filters.is_empty() {
            widgets::faint(ui, "With no filter, it keeps them all.");
        }
        rows(ui, "filter", &mut query.filters, |ui, label, filter| {
            builder::formula(ui, label, filter, &Wanted::condition().or_blank("any of them"), &considering);
        });

        let added = widgets::section(ui, "Of those, prefer", |ui| {
            query.scores.len() < MAX_SCORES && widgets::icon_button(ui, icon::PLUS, "Add a score").clicked()
        });
        if added {
            query.scores.push(first_score(self.vocabulary));
        }
        let has_several = query.scores.len() > 1;
        rows(ui, "score", &mut query.scores, |ui, label, score| {
            score_row(ui, label, score, &considering);
            if has_several || !score.weight.is_blank() {
                let mut weight = if score.weight.is_blank() { "1".into() } else { score.weight.clone() };
                let wanted = Wanted::seconds().unit("");
                let label = format!("Weight of {}", label.to_lowercase());
                if widgets::property(ui, "Weight", |ui| {
                    builder::formula(ui, &label, &mut weight, &wanted, self.vocabulary)
                }) {
                    score.weight = weight;
                }
            }
        });
        match query.scores.len() {
            0 => _ = widgets::faint(ui, "With no score, it gives the first that it keeps."),
            1 => {}
            _ => {
                _ = widgets::faint(
                    ui,
                    "Each row is brought to the same scale, so only the weights say which counts more.",
                )
            }
        }
    }
}

/// Most queries want the nearest.
fn first_score(vocabulary: &Vocabulary<'_>) -> Score {
    let (prefer, value) = match vocabulary.locator() {
        Some(_) => (Preference::Nearer, own_place(vocabulary)),
        None => (Preference::Higher, unchosen()),
    };
    Score { prefer, value, weight: Formula::default() }
}

fn score_row(ui: &mut Ui, label: &str, score: &mut Score, vocabulary: &Vocabulary<'_>) {
    let was_by_distance = score.prefer.is_by_distance();
    widgets::property(ui, "Prefer", |ui| {
        widgets::choose(ui, &format!("{label} prefers"), &mut score.prefer, &PREFERENCES)
    });
    if score.prefer.is_by_distance() != was_by_distance {
        score.value = if was_by_distance { Formula::default() } else { own_place(vocabulary) };
    }
    // A yes counts as 1, so a score can be any number or any question.
    let (heading, wanted) = match score.prefer.is_by_distance() {
        true => ("Place", Wanted::of(Type::Position)),
        false => ("Value", Wanted::score()),
    };
    widgets::property(ui, heading, |ui| builder::formula(ui, label, &mut score.value, &wanted, vocabulary));
}

/// A card for each row, which can be moved and removed. `contents` is given the row's label: "Filter 2".
fn rows<T>(ui: &mut Ui, noun: &str, rows: &mut Vec<T>, mut contents: impl FnMut(&mut Ui, &str, &mut T)) {
    let count = rows.len();
    let mut moved = None;
    let mut removed = None;
    for (place, row) in rows.iter_mut().enumerate() {
        let what = format!("{noun} {}", place + 1);
        let label = capitalised(&what);
        let card = |ui: &mut Ui| {
            let text = |ui: &mut Ui| _ = widgets::faint(ui, &format!("Row {}", place + 1));
            widgets::line_with(ui, text, |ui| {
                if widgets::icon_button(ui, icon::X, &format!("Remove {what}")).clicked() {
                    removed = Some(place);
                }
                moved = moved.or(order_buttons(ui, &what, place, count).map(|to| (place, to)));
            });
            contents(ui, &label, row);
        };
        ui.push_id((noun, place), |ui| widgets::card(ui, card));
    }
    if let Some((from, to)) = moved {
        rows.swap(from, to);
    } else if let Some(place) = removed {
        rows.remove(place);
    }
}
