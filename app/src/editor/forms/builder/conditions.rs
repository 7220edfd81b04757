//! Conditions: and, or, not and comparisons, a line for each part.

use egui::Ui;
use ethogram_core::expression::{Comparison, Expr, ExprKind};

use super::inference::{as_condition, gives, group_mut, is_hole, joined};
use super::offers::{Restructure, comparisons};
use super::values::word;
use super::{Builder, Wanted};
use crate::editor::context::formulas::hole;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

/// Whether a part asked to be taken out of its group.
type Removed = bool;

fn is_group(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Not(inner) => is_group(inner),
        kind => matches!(kind, ExprKind::All(_) | ExprKind::Any(_)),
    }
}

fn part_label(label: &str, place: usize) -> String {
    format!("{label} {}", place + 1)
}

impl Builder<'_, '_> {
    /// A whole condition. A group has a line for each part, and a group within it is boxed.
    pub(super) fn lines(&mut self, ui: &mut Ui, label: &str, expr: &mut Expr, wanted: &Wanted) {
        if !is_group(expr) {
            ui.horizontal_wrapped(|ui| {
                if self.condition(ui, label, expr, wanted) {
                    *expr = hole();
                }
                if !is_hole(expr) {
                    self.extension(ui, label, expr);
                }
            });
        } else if let ExprKind::Not(inner) = &mut expr.kind {
            let dropped = self.negation(ui, label);
            widgets::card(ui, |ui| self.lines(ui, &format!("{label}, inside"), inner, &Wanted::condition()));
            if dropped {
                *expr = Expr::clone(inner);
            }
        } else {
            self.group(ui, label, expr, |builder, ui, label, part, joiner| {
                if is_group(part) {
                    joiner(builder, ui);
                    widgets::card(ui, |ui| builder.lines(ui, label, part, &Wanted::condition()));
                    return false;
                }
                let line = ui.horizontal_wrapped(|ui| {
                    joiner(builder, ui);
                    builder.condition(ui, label, part, &Wanted::condition())
                });
                line.inner
            });
            self.extension(ui, label, expr);
        }
    }

    /// Draws each part with `draw`, which is given the means to draw the "and" or "or" before it.
    fn group(
        &mut self,
        ui: &mut Ui,
        label: &str,
        expr: &mut Expr,
        draw: impl Fn(&mut Self, &mut Ui, &str, &mut Expr, &mut dyn FnMut(&mut Self, &mut Ui)) -> Removed,
    ) {
        let Some((mut all, parts)) = group_mut(expr) else { return };
        let mut kept = Vec::new();
        for (place, mut part) in std::mem::take(parts).into_iter().enumerate() {
            let label = part_label(label, place);
            let mut joiner = |builder: &mut Self, ui: &mut Ui| {
                let options = [(true, "and"), (false, "or")];
                builder.changed |= place > 0 && widgets::choose(ui, &format!("{label}, joined by"), &mut all, &options);
            };
            if !draw(self, ui, &label, &mut part, &mut joiner) {
                kept.push(part);
            }
        }
        *expr = joined(all, kept);
    }

    fn extension(&mut self, ui: &mut Ui, label: &str, expr: &mut Expr) {
        let button = widgets::labelled(widgets::flat_button(ui, icon::PLUS, "and / or"), &format!("Add to {label}"));
        let items = || {
            let all = [(Restructure::And, "and …"), (Restructure::Or, "or …"), (Restructure::Not, "not all this")];
            let naming = self.is_worth_naming(expr, &Wanted::condition()).then(|| {
                Item::new(None, "Name this condition…")
                    .help("Gives all this a name, by which any behaviour can use it.")
            });
            all.map(|(restructure, text)| Item::new(Some(restructure), text)).into_iter().chain(naming).collect()
        };
        match widgets::pick_from(&button, "", items) {
            Some(Some(restructure)) => _ = self.restructure(expr, restructure),
            Some(None) => self.name_it(ui, expr, &Wanted::condition()),
            None => {}
        }
    }

    /// True if the designer took the "not" away.
    fn negation(&mut self, ui: &mut Ui, label: &str) -> bool {
        let items = || vec![Item::new(false, "not"), Item::new(true, "remove the “not”")];
        let dropped = widgets::pick(ui, &format!("{label}, not"), "not", items) == Some(true);
        self.changed |= dropped;
        dropped
    }

    /// A condition that flows within a line.
    pub(super) fn condition(&mut self, ui: &mut Ui, label: &str, expr: &mut Expr, wanted: &Wanted) -> Removed {
        match &mut expr.kind {
            ExprKind::All(_) | ExprKind::Any(_) => {
                word(ui, "(");
                self.group(ui, label, expr, |builder, ui, label, part, joiner| {
                    joiner(builder, ui);
                    builder.condition(ui, label, part, &Wanted::condition())
                });
                word(ui, ")");
                false
            }
            ExprKind::Not(inner) => {
                let dropped = self.negation(ui, label);
                let removed =
                    self.condition(ui, label, inner, &Wanted { blank: wanted.blank.clone(), ..Wanted::condition() });
                if dropped {
                    *expr = Expr::clone(inner);
                }
                removed
            }
            _ => self.clause(ui, label, expr, wanted).is_some_and(|restructure| self.restructure(expr, restructure)),
        }
    }

    /// A yes or no value, or a comparison. Choosing another kind of value turns the one into the other.
    fn clause(&mut self, ui: &mut Ui, label: &str, expr: &mut Expr, wanted: &Wanted) -> Option<Restructure> {
        let (mut left, mut compared) = match expr.kind.clone() {
            ExprKind::Compare(op, left, right) => (*left, Some((op, *right))),
            _ => (expr.clone(), None),
        };
        let before = gives(self.vocabulary, &left);
        let own = Wanted { blank: wanted.blank.clone(), ..before.clone().within(None) };
        let restructure = self.bracketed(ui, left.binding() < 5 && compared.is_some(), |builder, ui| {
            builder.term(ui, label, &mut left, &own, true)
        });
        if let Some((op, right)) = &mut compared {
            let options = comparisons(before.ty.as_ref());
            self.changed |= widgets::choose(ui, &format!("{label}, comparison"), op, &options);
            let other = before.comparable();
            self.bracketed(ui, right.binding() < 5, |builder, ui| {
                builder.value(ui, &format!("{label}, compared with"), right, &other);
            });
        }
        *expr = match compared {
            _ if gives(self.vocabulary, &left).ty != before.ty || (self.changed && compared.is_none()) => {
                as_condition(self.vocabulary, left, compared)
            }
            Some((op, right)) => ExprKind::Compare(op, left.into(), right.into()).into(),
            None => left,
        };
        restructure
    }

    fn restructure(&mut self, expr: &mut Expr, restructure: Restructure) -> Removed {
        self.changed = true;
        let whole = std::mem::replace(expr, hole());
        *expr = match restructure {
            Restructure::Not => ExprKind::Not(whole.into()).into(),
            Restructure::And => joined(true, vec![whole, hole()]),
            Restructure::Or => joined(false, vec![whole, hole()]),
            Restructure::SameAs => ExprKind::Compare(Comparison::Equal, whole.into(), hole().into()).into(),
            Restructure::Remove => return true,
        };
        false
    }
}

impl Wanted {
    /// A whole number can be compared with any number.
    fn comparable(&self) -> Self {
        use ethogram_core::project::Type;
        let ty = self.ty.clone().map(|ty| if ty == Type::Whole { Type::Number } else { ty });
        Self { ty, ..self.clone() }
    }
}
