//! Builds conditions and values from drop-downs, with text as a second form.
//!
//! Both forms are drawn afresh from the formula in every frame, so they cannot disagree.

mod arguments;
mod conditions;
mod inference;
mod naming;
mod offers;
mod parameters;
mod text;
mod values;

use egui::Ui;
use ethogram_core::compile::Mistake;
use ethogram_core::project::{Formula, Graph, Parameter, Range, Type};
use ethogram_core::vocabulary::Vocabulary;

use self::inference::is_hole;
use crate::editor::context::formulas::hole;
use crate::editor::widgets;
use crate::editor::widgets::theme::{ROW_HEIGHT, icon};
pub use arguments::{arguments, pass_on_parameters, starting_arguments, starting_value};
pub use naming::with_naming;

/// What a place asks for.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// With none, a value of any type.
    pub ty: Option<Type>,
    pub range: Option<Range>,
    pub unit: String,
    /// What leaving it blank means, such as "always". With none, it must be filled in.
    pub blank: Option<String>,
    /// Only a fixed value will do.
    pub constant: bool,
    /// It belongs to a node, state or step, which can draw a random number as it begins.
    pub may_draw: bool,
    /// A yes or no will do for its number.
    pub takes_yes_no: bool,
}

impl Wanted {
    pub fn of(ty: Type) -> Self {
        Self { ty: Some(ty), ..Self::default() }
    }

    pub fn condition() -> Self {
        Self::of(Type::YesNo)
    }

    pub fn seconds() -> Self {
        Self::of(Type::Number).within(Some(Range(0.0, f32::MAX.into()))).unit("s")
    }

    pub fn score() -> Self {
        Self { takes_yes_no: true, ..Self::of(Type::Number) }
    }

    pub fn parameter(parameter: &Parameter) -> Self {
        Self::of(parameter.ty.clone()).within(parameter.range).unit(&parameter.unit)
    }

    pub fn within(self, range: Option<Range>) -> Self {
        Self { range, ..self }
    }

    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.to_owned(), ..self }
    }

    pub fn or_blank(self, meaning: &str) -> Self {
        Self { blank: Some(meaning.to_owned()), ..self }
    }

    pub fn drawing(self) -> Self {
        Self { may_draw: true, ..self }
    }

    fn offers_draws(&self, vocabulary: &Vocabulary<'_>) -> bool {
        match vocabulary.behaviour.map(|behaviour| &behaviour.graph) {
            // Keys, rules and bindings are edited within an empty stand-in, and belong to no node.
            Some(Graph::Tree(tree)) => self.may_draw && !tree.nodes.is_empty(),
            Some(Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_)) => self.may_draw,
            // Where a named expression is used decides whether it may draw.
            None => vocabulary.expression.is_some(),
        }
    }

    pub fn constant(self) -> Self {
        Self { constant: true, ..self }
    }

    fn mistake_in(&self, formula: &Formula, vocabulary: &Vocabulary<'_>) -> Option<Mistake> {
        let is_yes_no = self.takes_yes_no && vocabulary.type_of(formula, Some(&Type::YesNo)).is_ok();
        vocabulary.type_of(formula, self.ty.as_ref()).err().filter(|_| !is_yes_no)
    }
}

/// One pass over one expression.
struct Builder<'a, 'p> {
    vocabulary: &'a Vocabulary<'p>,
    mistake: Option<&'a Mistake>,
    /// Inside the filter or score of a count or best, where "it" has a meaning.
    in_filter: bool,
    may_draw: bool,
    /// Whether the whole formula is blank, and not just waiting for a choice.
    is_blank: bool,
    /// Whether it can add a named expression to the project, or open one.
    can_name: bool,
    changed: bool,
}

/// Edits a formula, and says whether it changed. It takes the rest of the line and as many more as it needs.
pub fn formula(ui: &mut Ui, label: &str, formula: &mut Formula, wanted: &Wanted, vocabulary: &Vocabulary<'_>) -> bool {
    let before = formula.clone();
    let id = ui.make_persistent_id(label);
    let width = ui.available_size_before_wrap().x;
    ui.allocate_ui_with_layout(egui::vec2(width, ROW_HEIGHT), egui::Layout::top_down(egui::Align::Min), |ui| {
        ui.push_id(id, |ui| {
            let readable = formula.is_blank() || formula.parse().is_ok();
            let (chosen, opening) = ui.data(|data| data.get_temp(id)).unwrap_or((false, false));
            let as_text = chosen || !readable;
            let offered = !wanted.constant || as_text;
            let row = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(width, ROW_HEIGHT));
            ui.scope(|ui| {
                ui.set_max_width(width - if offered { ROW_HEIGHT + 3.0 } else { 0.0 });
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
                if as_text {
                    text::field(ui, label, formula, wanted, vocabulary, opening);
                }
                ui.push_id("built", |ui| built(ui, label, formula, wanted, vocabulary));
            });
            ui.expand_to_include_rect(row);
            // It is added last, so that Tab comes to the drop-downs first.
            let right = egui::Layout::right_to_left(egui::Align::Min);
            let corner = &mut ui.new_child(egui::UiBuilder::new().id_salt("as text").max_rect(row).layout(right));
            let toggled =
                offered && widgets::toggle(corner, icon::TEXT_AA, &format!("{label} as text"), as_text).clicked();
            ui.data_mut(|data| data.insert_temp(id, (as_text ^ toggled, toggled)));
        });
    });
    *formula != before
}

/// A labelled row that holds a formula.
pub fn property(ui: &mut Ui, label: &str, value: &mut Formula, wanted: &Wanted, vocabulary: &Vocabulary<'_>) -> bool {
    widgets::property(ui, label, |ui| formula(ui, label, value, wanted, vocabulary))
}

fn built(ui: &mut Ui, label: &str, formula: &mut Formula, wanted: &Wanted, vocabulary: &Vocabulary<'_>) {
    let Some(mut expr) = formula.parse().ok().or_else(|| formula.is_blank().then(hole)) else { return };
    let mistake = wanted.mistake_in(formula, vocabulary);
    let mut builder = Builder {
        vocabulary,
        mistake: mistake.as_ref(),
        in_filter: vocabulary.is_considering,
        may_draw: wanted.offers_draws(vocabulary),
        is_blank: formula.is_blank(),
        can_name: naming::can_name(ui.ctx()) && !wanted.constant,
        changed: false,
    };
    if wanted.ty == Some(Type::YesNo) && !wanted.constant {
        builder.lines(ui, label, &mut expr, wanted);
    } else {
        ui.horizontal_wrapped(|ui| builder.value(ui, label, &mut expr, wanted));
    }
    if builder.changed {
        inference::simplify(&mut expr);
        *formula = if is_hole(&expr) { Formula::default() } else { Formula::from(&expr) };
    }
}
