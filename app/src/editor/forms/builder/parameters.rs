//! Making a parameter of a number, where it stands.

use egui::{Response, Ui};
use ethogram_core::expression::{Expr, ExprKind};
use ethogram_core::project::{Formula, Parameter, Type};

use super::naming::{Errand, leave};
use super::offers::Offer;
use super::{Builder, Wanted};
use crate::editor::context::named;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

const LABEL: &str = "Make it a parameter…";
/// A range that goes beyond this only says "not negative", or the like.
const BOUNDLESS: f64 = 1e9;

impl Builder<'_, '_> {
    fn can_be_parameter(&self, expr: &Expr, wanted: &Wanted) -> bool {
        let is_number = matches!(expr.kind, ExprKind::Whole(_) | ExprKind::Number(_));
        is_number && self.can_name && !wanted.constant && self.vocabulary.behaviour.is_some()
    }

    pub(super) fn parameter_offer(&self, present: &Expr, wanted: &Wanted) -> Option<Item<Offer>> {
        let help = "It keeps this value as its default, and variants can give it others.";
        self.can_be_parameter(present, wanted).then(|| Item::new(Offer::Parameter, LABEL).icon(icon::FADERS).help(help))
    }

    /// The menu of a number's own field.
    pub(super) fn parameter_menu(&mut self, ui: &Ui, field: &Response, expr: &mut Expr, wanted: &Wanted) {
        let mut is_chosen = false;
        if self.can_be_parameter(expr, wanted) {
            field.context_menu(|ui| is_chosen = widgets::menu_line(ui, icon::FADERS, LABEL, "", true));
        }
        if is_chosen {
            self.make_parameter(ui, expr, wanted);
        }
    }

    /// The parameter takes the number as its default, and the range and unit of the place.
    pub(super) fn make_parameter(&mut self, ui: &Ui, expr: &mut Expr, wanted: &Wanted) {
        let Some(behaviour) = self.vocabulary.behaviour else { return };
        let value = match expr.kind {
            ExprKind::Whole(whole) => f64::from(whole),
            ExprKind::Number(number) => f64::from(number),
            _ => return,
        };
        let is_whole = wanted.ty == Some(Type::Whole) && value.fract() == 0.0;
        let name = named::unused_name(self.vocabulary.project, "parameter");
        let parameter = Parameter {
            default: Formula::from(&*expr),
            // A range that left the number out would change what the behaviour does.
            range: wanted.range.filter(|range| (range.0..=range.1).contains(&value) && range.1 - range.0 < BOUNDLESS),
            unit: wanted.unit.clone(),
            ..Parameter::new(&name, if is_whole { Type::Whole } else { Type::Number })
        };
        leave(ui, Errand::Parameter(behaviour.id, Box::new(parameter)));
        *expr = Expr::name(&name);
        self.changed = true;
    }
}
