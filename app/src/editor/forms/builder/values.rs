//! Values: a drop-down for what a value is, followed by whatever that needs.

use egui::{RichText, Ui};
use ethogram_core::expression::{Arithmetic, Expr, ExprKind, Function};
use ethogram_core::project::{Graph, Parameter, Range, Type};
use ethogram_core::vocabulary::Meaning;
use ethogram_core::words::{self, spaced};

use super::inference::{
    Callee, callee, function_argument, function_wants, gives, is_hole, number, starter, starting_argument,
};
use super::naming::thing_parameter;
use super::offers::{Offer, Restructure, arithmetic_words, function_words};
use super::{Builder, Wanted};
use crate::editor::context::formulas::hole;
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item, Shown};

/// What the drop-down between two operands offers.
enum Change {
    Operator(Arithmetic),
    KeepLeft,
    KeepRight,
    Name,
}

/// A fixed word between two controls.
pub(super) fn word(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).color(tokens(ui).text_faint)).extend());
}

impl Builder<'_, '_> {
    pub(super) fn value(&mut self, ui: &mut Ui, label: &str, expr: &mut Expr, wanted: &Wanted) {
        if wanted.ty != Some(Type::YesNo) || wanted.constant {
            self.term(ui, label, expr, wanted, false);
        } else if self.condition(ui, label, expr, wanted) {
            *expr = hole();
        }
    }

    pub(super) fn bracketed<R>(&mut self, ui: &mut Ui, needed: bool, draw: impl FnOnce(&mut Self, &mut Ui) -> R) -> R {
        if needed {
            word(ui, "(");
        }
        let result = draw(self, ui);
        if needed {
            word(ui, ")");
        }
        result
    }

    /// The first drop-down of a condition also offers changes to the whole of it, which the caller makes.
    pub(super) fn term(
        &mut self,
        ui: &mut Ui,
        label: &str,
        expr: &mut Expr,
        wanted: &Wanted,
        starts_condition: bool,
    ) -> Option<Restructure> {
        let offer = match &expr.kind {
            ExprKind::Arithmetic(..) => return self.arithmetic(ui, label, expr, wanted, starts_condition),
            ExprKind::Not(_) | ExprKind::All(_) | ExprKind::Any(_) | ExprKind::Compare(..) => {
                self.value(ui, &format!("{label}, inside"), expr, &Wanted::condition());
                return None;
            }
            ExprKind::Whole(_) | ExprKind::Number(_) | ExprKind::Text(_) => {
                self.literal(ui, label, expr, wanted);
                if wanted.constant && wanted.blank.is_none() && !self.is_wrong(expr) {
                    return None;
                }
                let button = widgets::icon_button(ui, icon::CARET_DOWN, &format!("Other values for {label}"));
                widgets::pick_from(&button, "", || self.offers(expr, wanted, starts_condition))
            }
            _ => {
                let text = self.head(expr);
                let shown = match &wanted.blank {
                    Some(meaning) if is_hole(expr) && self.is_blank => Shown::Unset(meaning),
                    _ if self.is_wrong(expr) => Shown::Broken(&text),
                    _ => Shown::Chosen(&text),
                };
                let offers = || self.offers(expr, wanted, starts_condition);
                let offer = widgets::pick_typed(ui, label, shown, offers, |typed, offers| {
                    starts_condition.then(|| self.typed_comparison(typed, offers))?
                });
                self.operands(ui, label, expr, wanted);
                offer
            }
        };
        match offer? {
            Offer::Put(new) => {
                *expr = self.keeping_arguments(new, expr);
                self.changed = true;
                None
            }
            Offer::Restructure(restructure) => Some(restructure),
            Offer::Name => {
                self.name_it(ui, expr, wanted);
                None
            }
            Offer::Parameter => {
                self.make_parameter(ui, expr, wanted);
                None
            }
            Offer::NewQuery => {
                self.new_query(ui, expr);
                None
            }
        }
    }

    fn is_wrong(&self, expr: &Expr) -> bool {
        !is_hole(expr) && self.mistake.is_some_and(|mistake| mistake.span == expr.span)
    }

    fn head(&self, expr: &Expr) -> String {
        match &expr.kind {
            _ if is_hole(expr) => String::new(),
            ExprKind::Call(name, _) => match callee(self.vocabulary, name) {
                Some(Callee::Function(function)) => function_words(function).into(),
                Some(Callee::PerThing(_)) => format!("{} for", spaced(name)),
                _ => spaced(name),
            },
            ExprKind::Field(owner, axis) if !self.names_event(owner, axis) => format!("{axis} of"),
            ExprKind::Negate(_) => "negative of".into(),
            ExprKind::If(..) => "if".into(),
            _ => words::expression(expr),
        }
    }

    fn names_event(&self, owner: &Expr, field: &str) -> bool {
        let is_position = gives(self.vocabulary, owner).ty == Some(Type::Position);
        let is_event = matches!(&owner.kind, ExprKind::Name(name) if self.vocabulary.event(name).is_some());
        !["x", "y", "z"].contains(&field) || (is_event && !is_position)
    }

    /// Going from "sees Food" to "touching" keeps the Food.
    fn keeping_arguments(&self, mut new: Expr, old: &Expr) -> Expr {
        if let (ExprKind::Call(name, arguments), ExprKind::Call(former, given)) = (&mut new.kind, &old.kind)
            && let (Some(sensor), Some(former)) = (self.vocabulary.sensor(name), self.vocabulary.sensor(former))
        {
            let alike = sensor.parameters.iter().zip(&former.parameters).map(|(a, b)| a.ty == b.ty);
            for ((argument, given), alike) in arguments.iter_mut().zip(given).zip(alike) {
                if alike && is_hole(argument) {
                    *argument = given.clone();
                }
            }
        }
        new
    }

    fn literal(&mut self, ui: &mut Ui, label: &str, expr: &mut Expr, wanted: &Wanted) {
        let mut value = match &mut expr.kind {
            ExprKind::Whole(whole) => f64::from(*whole),
            ExprKind::Number(value) => f64::from(*value),
            ExprKind::Text(text) => {
                let field = egui::TextEdit::singleline(text).id_salt(label).desired_width(110.0);
                self.changed |= widgets::labelled(ui.add(field.margin(widgets::FIELD_MARGIN)), label).changed();
                return;
            }
            _ => return,
        };
        let ordered = wanted.range.filter(|range| range.0 <= range.1);
        let Range(least, most) = ordered.unwrap_or(Range(f32::MIN.into(), f32::MAX.into()));
        let mut field = if wanted.ty == Some(Type::Whole) && value.fract() == 0.0 {
            let mut whole = value as i32;
            let field = widgets::number_field(ui, label, &mut whole, least as i32..=most as i32, &wanted.unit);
            value = whole.into();
            field
        } else {
            widgets::number_field(ui, label, &mut value, least..=most, &wanted.unit)
        };
        if most < 1e9 {
            field = field.on_hover_text(format!("From {least} to {most} {}", wanted.unit));
        }
        if field.changed() {
            *expr = number(value);
            self.changed = true;
        }
        self.parameter_menu(ui, &field, expr, wanted);
    }

    fn arithmetic(
        &mut self,
        ui: &mut Ui,
        label: &str,
        expr: &mut Expr,
        wanted: &Wanted,
        starts: bool,
    ) -> Option<Restructure> {
        let binding = expr.binding();
        let can_be_named = self.can_name && !expr.descendants().any(is_hole);
        let ExprKind::Arithmetic(op, left, right) = &mut expr.kind else { return None };
        let side = |operand: &Expr, otherwise: Option<Type>| {
            let is_position = matches!(gives(self.vocabulary, operand).ty, Some(Type::Position | Type::Thing));
            Wanted::of(if is_position { Type::Position } else { otherwise.unwrap_or(Type::Number) })
        };
        let whole = wanted.ty.clone().filter(|ty| *ty == Type::Whole);
        let on_left = side(left, if is_hole(left) { wanted.ty.clone() } else { whole.clone() });
        let adds = matches!(op, Arithmetic::Add | Arithmetic::Subtract);
        let on_right = side(right, if adds { on_left.ty.clone() } else { whole });

        let restructure =
            self.bracketed(ui, left.binding() < binding, |this, ui| this.term(ui, label, left, &on_left, starts));
        let items = || {
            let operators = Arithmetic::ALL.map(|op| Item::new(Change::Operator(op), arithmetic_words(op)));
            let sides = [
                Item::new(Change::KeepLeft, "keep only the left"),
                Item::new(Change::KeepRight, "keep only the right"),
            ];
            let naming = can_be_named.then(|| Item::new(Change::Name, "Name this value…"));
            operators.into_iter().chain(sides).chain(naming).collect()
        };
        let right_label = format!("{label}, operand {}", left.to_string().matches(' ').count() / 2 + 2);
        let chosen = widgets::pick(ui, &format!("{right_label}, operator"), arithmetic_words(*op), items);
        self.bracketed(ui, right.binding() <= binding, |this, ui| this.value(ui, &right_label, right, &on_right));
        self.changed |= chosen.is_some();
        match chosen {
            Some(Change::Operator(other)) => *op = other,
            Some(Change::KeepLeft) => *expr = Expr::clone(left),
            Some(Change::KeepRight) => *expr = Expr::clone(right),
            Some(Change::Name) => self.name_it(ui, expr, wanted),
            None => {}
        }
        restructure
    }

    /// An argument is bracketed if it would otherwise run into what follows.
    fn operand(&mut self, ui: &mut Ui, label: &str, name: &str, expr: &mut Expr, wanted: &Wanted) {
        let loose = matches!(expr.kind, ExprKind::Arithmetic(..) | ExprKind::If(..) | ExprKind::Compare(..));
        self.bracketed(ui, loose, |this, ui| this.value(ui, &format!("{label}, {}", spaced(name)), expr, wanted));
    }

    fn operands(&mut self, ui: &mut Ui, label: &str, expr: &mut Expr, wanted: &Wanted) {
        let vocabulary = self.vocabulary;
        let plain = Wanted { blank: None, ..wanted.clone() };
        if let ExprKind::Name(name) = &expr.kind
            && let Some(Meaning::Sensor(place)) = vocabulary.meaning(name, wanted.ty.as_ref())
            && !vocabulary.model().sensors[place].parameters.is_empty()
        {
            expr.kind = ExprKind::Call(name.clone(), Vec::new());
        }
        if let ExprKind::Name(name) = &expr.kind
            && let Some(meaning) = vocabulary.meaning(name, wanted.ty.as_ref())
        {
            match vocabulary.expression_meant(meaning) {
                Some(named) if named.parameters.is_empty() => self.open_button(ui, named),
                None if vocabulary.per_thing(meaning).is_none() => {}
                _ => expr.kind = ExprKind::Call(name.clone(), Vec::new()),
            }
        }
        match &mut expr.kind {
            ExprKind::Call(name, arguments) => match callee(vocabulary, name) {
                Some(Callee::Sensor(sensor)) => self.given_values(ui, label, &sensor.parameters, arguments),
                Some(Callee::PerThing(_)) => self.given_values(ui, label, &[thing_parameter()], arguments),
                Some(Callee::Named(named)) => {
                    self.given_values(ui, label, &named.parameters, arguments);
                    self.open_button(ui, named);
                }
                Some(Callee::Function(function)) => self.function_arguments(ui, label, function, arguments, &plain),
                None => arguments.iter().for_each(|argument| word(ui, &words::expression(argument))),
            },
            ExprKind::Field(owner, field) if !self.names_event(owner, field) => {
                self.operand(ui, label, "position", owner, &Wanted::of(Type::Position));
            }
            ExprKind::Negate(inner) => self.operand(ui, label, "value", inner, &plain.within(None)),
            ExprKind::If(test, then, otherwise) => {
                self.value(ui, &format!("{label}, if"), test, &Wanted::condition());
                word(ui, "then");
                self.operand(ui, label, "then", then, &plain);
                word(ui, "else");
                self.operand(ui, label, "else", otherwise, &plain);
            }
            _ => {}
        }
    }

    fn given_values(&mut self, ui: &mut Ui, label: &str, parameters: &[Parameter], arguments: &mut Vec<Expr>) {
        arguments.truncate(parameters.len());
        arguments.extend(parameters[arguments.len()..].iter().map(starting_argument));
        for (place, (parameter, argument)) in parameters.iter().zip(arguments).enumerate() {
            if place > 0 {
                word(ui, &spaced(&parameter.name));
            }
            self.operand(ui, label, &parameter.name, argument, &Wanted::parameter(parameter));
        }
    }

    fn function_arguments(
        &mut self,
        ui: &mut Ui,
        label: &str,
        function: Function,
        given: &mut Vec<Expr>,
        outer: &Wanted,
    ) {
        let names = function.parameters();
        given.truncate(names.len());
        given.extend((given.len()..function.required()).map(|place| function_argument(function, place)));
        let was_in_filter = self.in_filter;
        for (place, argument) in given.iter_mut().enumerate() {
            let Some(mut ty) = function_wants(function, place) else {
                self.named_argument(ui, &format!("{label}, {}", names[place]), function, argument);
                continue;
            };
            if outer.ty == Some(Type::Whole) && ty == Type::Number && !matches!(function, Function::Round) {
                ty = Type::Whole;
            }
            self.in_filter |= place > 0 && matches!(function, Function::Count | Function::Best);
            match joining_word(function, place) {
                "" => {}
                text => word(ui, text),
            }
            let wanted = match function {
                Function::Chance => Wanted::of(Type::Number).within(Some(Range(0.0, 1.0))),
                Function::Random => Wanted::of(Type::Number).within(outer.range).unit(&outer.unit),
                _ => Wanted { constant: outer.constant, ..Wanted::of(ty) },
            };
            self.operand(ui, label, names[place], argument, &wanted);
        }
        self.in_filter = was_in_filter;
        if let Some(optional) = names.get(given.len()) {
            let button = widgets::flat_button(ui, icon::PLUS, optional);
            if widgets::labelled(button, &format!("{label}, add {optional}")).clicked() {
                let ty = function_wants(function, given.len());
                given.push(if ty == Some(Type::Number) { number(0.0) } else { starter(&Wanted::condition()) });
                self.changed = true;
            }
        } else if self.changed && function == Function::Count && given.last().is_some_and(is_hole) {
            given.pop();
        }
    }

    /// The event, node or state that a function asks about.
    fn named_argument(&mut self, ui: &mut Ui, label: &str, function: Function, argument: &mut Expr) {
        let names = || -> Vec<&String> {
            match self.vocabulary.behaviour.map(|behaviour| &behaviour.graph) {
                _ if function == Function::Heard => self.vocabulary.events().map(|event| &event.name).collect(),
                Some(Graph::Drives(_)) => Vec::new(),
                Some(Graph::Tree(tree)) => tree.document_order().iter().map(|id| &tree.nodes[id].name).collect(),
                Some(Graph::Table(table)) => table.goals.iter().map(|goal| &goal.name).collect(),
                Some(Graph::Machine(all)) => all.document_order().iter().map(|id| &all.states[id].name).collect(),
                None => Vec::new(),
            }
        };
        let items = || {
            let named = names().into_iter().filter(|name| !name.is_empty());
            named.map(|name| Item::new(Expr::name(name), spaced(name))).collect()
        };
        let text = self.head(argument);
        let shown = if self.is_wrong(argument) { Shown::Broken(&text) } else { Shown::Chosen(&text) };
        if let Some(chosen) = widgets::pick_shown(ui, label, shown, items) {
            *argument = chosen;
            self.changed = true;
        }
    }
}

fn joining_word(function: Function, place: usize) -> &'static str {
    match (function, place) {
        (Function::Position, _) => function.parameters()[place],
        (_, 0) => "",
        (Function::Clamp, 1) => "from",
        (Function::Clamp | Function::Random, _) => "to",
        (Function::Pow, _) => "to the power",
        (Function::Count | Function::Best, 1) => "where",
        (Function::Best, _) => "by highest",
        _ => "and",
    }
}
