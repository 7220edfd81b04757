//! The cells of one parameter's row, each edited in place.

use std::collections::BTreeSet;

use egui::{Color32, Ui};
use ethogram_core::expression::{Expr, ExprKind};
use ethogram_core::project::{Behaviour, Formula, Parameter, Range, Type, Variant};
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::tuning::{self, Column, DecimalMark};
use ethogram_core::vocabulary::{Tunable, Vocabulary};
use ethogram_core::words::spaced;

use crate::editor::context::{Edit, Request, Workspace};
use crate::editor::widgets::theme::{ROW_HEIGHT, icon, tokens};
use crate::editor::widgets::typing::Draft;
use crate::editor::widgets::{self, Item, Shown};

pub(super) struct Cells<'a, 'p> {
    pub workspace: &'a mut Workspace,
    pub vocabulary: &'a Vocabulary<'p>,
    pub behaviour: &'p Behaviour,
}

impl Cells<'_, '_> {
    pub fn name(&mut self, ui: &mut Ui, row: &Tunable<'_>) {
        let present = &row.parameter.name;
        let owner = row.declared_by;
        let name = Name::Parameter { of: Owner::Behaviour(owner), name: present.clone() };
        let ctx = ui.ctx().clone();
        let field = |ui: &mut Ui| widgets::name_field(ui, &format!("Name of {present}"), present);
        if let Some(to) = Draft::naming(&ctx, &name, || beside_a_button(ui, field)) {
            self.workspace.request(Request::Rename { name: name.clone(), to });
        }
        widgets::menu_button(ui, icon::DOTS_THREE, &format!("More for {present}"), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if widgets::menu_line(ui, icon::LIST_MAGNIFYING_GLASS, "Where is it used?", "", true) {
                self.workspace.find_uses(name.clone(), present);
            }
            if widgets::menu_line(ui, icon::TRASH, "Delete…", "", true) {
                let deleted = present.clone();
                let delete = move |project: &mut _| tuning::delete_parameter(project, owner, &deleted);
                self.workspace.ask_to_delete(name.clone(), present, delete);
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, row: &Tunable<'_>, column: Column) {
        let parameter = row.parameter;
        let label = format!("{}: {}", column.heading(self.behaviour), spaced(&parameter.name));
        let is_number = matches!(parameter.ty, Type::Whole | Type::Number);
        match column {
            Column::Range | Column::Unit if !is_number => {}
            Column::Range => {
                let typed = widgets::name_field(ui, &label, &tuning::range_text(parameter.range, DecimalMark::Point));
                if let Some(range) = typed.and_then(|typed| self.accepted(tuning::read_range(parameter, &typed, None)))
                {
                    self.store(row, &label, Parameter { range, ..parameter.clone() });
                }
            }
            Column::Unit => {
                if let Some(unit) = widgets::name_field(ui, &label, &parameter.unit) {
                    self.store(row, &label, Parameter { unit, ..parameter.clone() });
                }
            }
            Column::Default => {
                if let Some(default) = self.value(ui, &label, parameter, &parameter.default, tokens(ui).text) {
                    self.store(row, &label, Parameter { default, ..parameter.clone() });
                }
            }
            Column::Variant(id) => self
                .behaviour
                .variant(id)
                .into_iter()
                .for_each(|variant| self.in_variant(ui, &label, parameter, variant)),
        }
    }

    fn in_variant(&mut self, ui: &mut Ui, label: &str, parameter: &Parameter, variant: &Variant) {
        let behaviour = self.behaviour;
        let is_own = variant.own_value(&parameter.name).is_some();
        let colour = if is_own { tokens(ui).text } else { tokens(ui).text_faint };
        let value = tuning::value(behaviour, Some(variant), parameter);
        let mut new = beside_a_button(ui, |ui| self.value(ui, label, parameter, value, colour));
        if is_own && widgets::icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, &format!("Inherit {label}")).clicked() {
            new = Some(Formula::default());
        }
        if let Some(new) = new {
            self.workspace.document.edit_merging("change a variant", egui::Id::new(label).value(), |project, _| {
                tuning::set_in_variant(project, behaviour.id, variant.id, &parameter.name, new)
            });
        }
    }

    fn store(&mut self, row: &Tunable<'_>, label: &str, new: Parameter) {
        self.workspace.document.edit_merging("change a parameter", egui::Id::new(label).value(), |project, _| {
            tuning::parameter_mut(project, row.declared_by, &row.parameter.name).map(|stored| *stored = new)
        });
    }

    fn accepted<T>(&mut self, read: Result<T, String>) -> Option<T> {
        read.map_err(|why| self.workspace.notify(why)).ok()
    }

    /// The new value, if the designer gave one. One that is missing or of the wrong type is typed afresh as text.
    fn value(
        &mut self,
        ui: &mut Ui,
        label: &str,
        parameter: &Parameter,
        value: &Formula,
        colour: Color32,
    ) -> Option<Formula> {
        ui.visuals_mut().override_text_color = Some(colour);
        let new = match (&parameter.ty, value.parse().map(|expr| expr.kind)) {
            (Type::Whole, Ok(ExprKind::Whole(whole))) => number(ui, label, parameter, whole).map(ExprKind::Whole),
            (Type::Number, Ok(ExprKind::Whole(whole))) => number(ui, label, parameter, whole as f32).map(literal),
            (Type::Number, Ok(ExprKind::Number(present))) => number(ui, label, parameter, present).map(literal),
            (Type::YesNo, Ok(ExprKind::YesNo(yes))) => {
                let items = || vec![Item::new(true, "yes"), Item::new(false, "no")];
                pick(ui, label, if yes { "yes" } else { "no" }, colour, items).map(ExprKind::YesNo)
            }
            (Type::Choice(choice), _) => {
                let options = self.vocabulary.choice(choice).into_iter().flat_map(|choice| &choice.options);
                let items = || options.map(|option| Item::new(option.clone(), spaced(option))).collect();
                pick(ui, label, &spaced(&tuning::value_text(value, DecimalMark::Point)), colour, items)
                    .map(ExprKind::Name)
            }
            _ => {
                let typed = widgets::name_field(ui, label, &tuning::value_text(value, DecimalMark::Point))?;
                return self.accepted(tuning::read_value(self.vocabulary, parameter, &typed, None));
            }
        };
        new.map(|kind| Formula::from(&Expr::from(kind)))
    }
}

/// Leaves room at the right of a cell.
fn beside_a_button<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let narrower = |ui: &mut Ui| {
        ui.set_width(ui.available_width() - ROW_HEIGHT - 2.0);
        contents(ui)
    };
    ui.scope(narrower).inner
}

fn number<N: egui::emath::Numeric>(ui: &mut Ui, label: &str, parameter: &Parameter, present: N) -> Option<N> {
    let mut value = present;
    let Range(least, most) =
        parameter.range.filter(|range| range.0 <= range.1).unwrap_or(Range(f32::MIN.into(), f32::MAX.into()));
    let range = N::from_f64(least)..=N::from_f64(most);
    let is_outside = !range.contains(&value);
    if is_outside {
        ui.visuals_mut().override_text_color = Some(tokens(ui).warning);
    }
    let mut field = widgets::number_field(ui, label, &mut value, range, "");
    if is_outside {
        let kept = value.to_f64().clamp(least, most);
        field = field.on_hover_text(format!("It is outside the range, so it counts as {kept}."));
    }
    // A field also says that it has changed while its text is still being typed.
    (field.changed() && value != present).then_some(value)
}

/// A whole number is stored without a point.
fn literal(number: f32) -> ExprKind {
    if number.fract() == 0.0 && number.abs() < 1e9 { ExprKind::Whole(number as i32) } else { ExprKind::Number(number) }
}

fn pick<T>(ui: &mut Ui, label: &str, text: &str, colour: Color32, items: impl FnOnce() -> Vec<Item<T>>) -> Option<T> {
    let is_faint = colour == tokens(ui).text_faint && !text.is_empty();
    widgets::pick_shown(ui, label, if is_faint { Shown::Unset(text) } else { Shown::Chosen(text) }, items)
}

/// Values whose parameter is gone stay until the designer removes them.
pub(super) fn leftovers(ui: &mut Ui, workspace: &mut Workspace, behaviour: &Behaviour, rows: &[Tunable<'_>]) {
    let given = behaviour.variants.iter().flat_map(|variant| variant.values.keys());
    for name in BTreeSet::from_iter(given.filter(|name| rows.iter().all(|row| row.parameter.name != **name))) {
        if widgets::button(ui, icon::TRASH, &format!("Remove the values of {}", spaced(name))).clicked() {
            let name = name.clone();
            workspace.request(Edit::of_behaviour("change a variant", behaviour.id, move |behaviour, _| {
                behaviour.variants.iter_mut().for_each(|variant| _ = variant.values.remove(&name));
                Ok(())
            }));
        }
    }
}
