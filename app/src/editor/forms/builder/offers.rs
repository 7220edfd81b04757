//! What a drop-down offers in a place: everything in the language that fits there.

use ethogram_core::expression::{Arithmetic, Comparison, Expr, ExprKind, Function};
use ethogram_core::project::offer::{KIND, MARK, ZONE};
use ethogram_core::project::{Graph, Sensor, Type};
use ethogram_core::vocabulary::Meaning;
use ethogram_core::words::{self, spaced};

use super::inference::{
    Callee, call, callee, fits, function_argument, function_gives, gives, is_hole, is_numeric, number, standing_for,
    starter,
};
use super::{Builder, Wanted};
use crate::editor::context::formulas::hole;
use crate::editor::widgets::{self, Item, fuzzy_score};

/// More options than this are not each listed with every sensor that takes one.
const MOST_SPELT_OUT: usize = 24;
const NEAREST: &str = "nearest";

pub(super) enum Offer {
    Put(Expr),
    /// A change to the whole condition that the value starts.
    Restructure(Restructure),
    /// Make a named value of what is there.
    Name,
    NewQuery,
    /// Make a parameter of the number that is there.
    Parameter,
}

#[derive(Clone, Copy)]
pub(super) enum Restructure {
    Not,
    And,
    Or,
    SameAs,
    Remove,
}

pub(super) fn put(expr: impl Into<Expr>, text: impl Into<String>, group: &str) -> Item<Offer> {
    Item::new(Offer::Put(expr.into()), text).group(group)
}

pub(super) fn function_words(function: Function) -> &'static str {
    match function {
        Function::Min => "smaller of",
        Function::Max => "greater of",
        Function::Clamp => "keep in range",
        Function::Abs => "size of",
        Function::Sqrt => "square root of",
        Function::Pow => "raise",
        Function::Round => "rounded",
        Function::Position => "position",
        Function::Distance => "distance between",
        Function::Heard => "heard",
        Function::InState => "in state",
        Function::TimeIn => "time in",
        Function::TimeHere => "time here",
        Function::Count => "count of",
        Function::Best => "best of",
        Function::Random => "random from",
        Function::Chance => "chance of",
    }
}

pub(super) fn arithmetic_words(op: Arithmetic) -> &'static str {
    ["plus", "minus", "times", "divided by", "remainder by"][op as usize]
}

impl Builder<'_, '_> {
    /// At the start of a condition any value will do, since it can be compared with another.
    pub(super) fn offers(&self, present: &Expr, wanted: &Wanted, starts_condition: bool) -> Vec<Item<Offer>> {
        let ty = wanted.ty.as_ref().filter(|_| !starts_condition);
        let blank = wanted.blank.iter().filter(|_| !starts_condition).map(|meaning| put(hole(), meaning, ""));
        let mut items: Vec<_> = blank.chain(self.parameter_offer(present, wanted)).collect();
        if starts_condition && !is_hole(present) {
            items.extend(restructurings());
            let cleared = |meaning| Item::new(Offer::Restructure(Restructure::Remove), meaning).only_in_search();
            items.extend(wanted.blank.iter().map(cleared));
        }
        // Where a condition starts, a fixed value is the least likely choice.
        let mut fixed = self.fixed_values(wanted, ty);
        if !starts_condition {
            items.append(&mut fixed);
        }
        if !wanted.constant {
            items.extend(self.readings(ty, wanted));
            items.extend(self.naming_offers(present, wanted, ty));
            items.extend(self.functions(present, ty));
            items.extend(self.calculations(present, wanted, ty));
        }
        if starts_condition {
            let opposites: Vec<_> = items.iter().filter_map(|item| self.opposite(item)).collect();
            items.extend(opposites);
        }
        items.append(&mut fixed);
        if starts_condition && self.is_yes_no(present) {
            items.push(Item::new(Offer::Restructure(Restructure::SameAs), "… is the same as").group("Fixed values"));
        }
        items
    }

    /// The names that give a value of this type, or of one that can stand for it.
    fn readings(&self, ty: Option<&Type>, wanted: &Wanted) -> Vec<Item<Offer>> {
        let stand_in = match ty {
            Some(Type::Position) if self.vocabulary.locator().is_some() => Some(&Type::Thing),
            Some(Type::Number) if wanted.takes_yes_no => Some(&Type::YesNo),
            _ => None,
        };
        let mut items = Vec::new();
        if stand_in == Some(&Type::Thing) && self.in_filter {
            items.push(put(ExprKind::It, "it", ""));
        }
        for ty in [ty].into_iter().chain(stand_in.map(Some)) {
            items.extend(self.stored(ty));
            items.extend(self.per_thing_offers(ty));
            items.extend(self.named_offers(ty));
            items.extend(self.sensors(ty));
            items.extend(self.event_fields(ty));
        }
        if stand_in.is_some() { widgets::grouped(items) } else { items }
    }

    /// "not sees Food", for whoever types that.
    fn opposite(&self, item: &Item<Offer>) -> Option<Item<Offer>> {
        let Offer::Put(expr) = &item.value else { return None };
        let is_plain = matches!(expr.kind, ExprKind::Name(_) | ExprKind::Call(..)) && self.is_yes_no(expr);
        is_plain.then(|| put(ExprKind::Not(expr.clone().into()), format!("not {}", item.text), "").only_in_search())
    }

    /// The whole of "health < 60" or "health below 60", with the offered number that is most like its first part.
    pub(super) fn typed_comparison(&self, typed: &str, offers: &[Item<Offer>]) -> Option<Item<Offer>> {
        let typed = typed.trim().to_lowercase();
        let signs = Comparison::ALL.into_iter().flat_map(|op| [(op, op.symbol()), (op, words::comparison(op))]);
        let splits = signs.chain([(Comparison::Equal, "=")]).filter_map(|(op, sign)| {
            let (left, right) = typed.rsplit_once(sign)?;
            Some((left.trim(), op, sign, right.trim(), right.trim().parse::<f64>().ok().filter(|it| it.abs() < 1e9)?))
        });
        let (left, op, sign, digits, right) = splits.min_by_key(|split| split.0.len()).filter(|it| !it.0.is_empty())?;
        let numbers = offers.iter().rev().filter_map(|item| match &item.value {
            Offer::Put(expr) if gives(self.vocabulary, expr).ty.is_some_and(|ty| is_numeric(&ty)) => {
                Some((fuzzy_score(left, &item.text)?, expr, &item.text))
            }
            _ => None,
        });
        let (_, expr, name) = numbers.max_by_key(|found| found.0)?;
        Some(put(
            ExprKind::Compare(op, expr.clone().into(), number(right).into()),
            format!("{name} {sign} {digits}"),
            "",
        ))
    }

    fn is_yes_no(&self, expr: &Expr) -> bool {
        gives(self.vocabulary, expr).ty == Some(Type::YesNo)
    }

    fn fixed_values(&self, wanted: &Wanted, ty: Option<&Type>) -> Vec<Item<Offer>> {
        let group = if ty.is_some() { "" } else { "Fixed values" };
        let start = |kind: Type| starter(&Wanted { ty: Some(kind), ..wanted.clone() });
        let mut values = vec![
            (Type::YesNo, ExprKind::YesNo(true).into(), "yes"),
            (Type::YesNo, ExprKind::YesNo(false).into(), "no"),
            (Type::Whole, start(Type::Whole), "a number"),
            (Type::Text, start(Type::Text), "a text"),
            (Type::Position, start(Type::Position), "a position"),
            (Type::Thing, ExprKind::Nothing.into(), "nothing"),
        ];
        if self.in_filter {
            values.insert(0, (Type::Thing, ExprKind::It.into(), "it"));
        }
        if let Some(Type::Choice(name)) = ty {
            let options = self.vocabulary.choice(name).into_iter().flat_map(|choice| &choice.options);
            return options.map(|option| put(Expr::name(option), spaced(option), group)).collect();
        }
        values.into_iter().filter(|value| fits(&value.0, ty)).map(|(_, expr, text)| put(expr, text, group)).collect()
    }

    fn stored(&self, ty: Option<&Type>) -> impl Iterator<Item = Item<Offer>> {
        self.vocabulary.stored().into_iter().filter_map(move |stored| {
            let group = if matches!(stored.meaning, Meaning::Parameter(_)) { "Parameters" } else { "Variables" };
            Some(put(standing_for(self.vocabulary, stored.name, stored.ty, ty)?, spaced(stored.name), group))
        })
    }

    fn sensors(&self, ty: Option<&Type>) -> Vec<Item<Offer>> {
        let sensors = self.vocabulary.model().sensors.iter().filter(|sensor| fits(&sensor.ty, ty));
        let mut items = Vec::new();
        for sensor in sensors {
            let group = if sensor.category.is_empty() { "Sensors" } else { &sensor.category };
            let expr = self.applying(&sensor.name, &sensor.parameters);
            let takes: Vec<String> = sensor.parameters.iter().map(|parameter| spaced(&parameter.name)).collect();
            items.push(put(expr, spaced(&sensor.name), group).detail(takes.join(", ")).help(&sensor.help));
            items.extend(self.spelt_out(sensor).map(|item| item.group(group).help(&sensor.help).only_in_search()));
        }
        widgets::grouped(items)
    }

    /// "sees Food" and "distance to nearest Monster", so that typing either finds it in one step.
    fn spelt_out(&self, sensor: &Sensor) -> impl Iterator<Item = Item<Offer>> {
        let nearest = self.vocabulary.sensor(NEAREST).filter(|it| it.ty == Type::Thing && is_numeric(&sensor.ty));
        let nearest = nearest.filter(|_| matches!(&sensor.parameters[..], [only] if only.ty == Type::Thing));
        let choice = match &nearest.unwrap_or(sensor).parameters[..] {
            [only] if let Type::Choice(name) = &only.ty => self.vocabulary.choice(name),
            _ => None,
        };
        // Somebody who types the name of their zone Home does not mean the arena's mark Home.
        let is_mark = choice.is_some_and(|it| it.name == MARK) && self.vocabulary.choice(ZONE).is_some();
        let own = [ZONE, KIND].into_iter().filter(|_| is_mark).filter_map(|name| self.vocabulary.choice(name));
        let own: Vec<&String> = own.flat_map(|choice| &choice.options).collect();
        let options = choice.into_iter().flat_map(|choice| &choice.options).filter(move |option| !own.contains(option));
        options.take(MOST_SPELT_OUT).map(move |option| {
            let argument = nearest.map_or(Expr::name(option), |_| call(NEAREST, vec![Expr::name(option)]));
            let expr = call(&sensor.name, vec![argument]);
            let text = words::expression(&expr);
            put(expr, text, "")
        })
    }

    fn event_fields(&self, ty: Option<&Type>) -> Vec<Item<Offer>> {
        let mut items = Vec::new();
        for event in self.vocabulary.events() {
            let fields = event.fields.iter().map(|field| (field.name.as_str(), &field.ty));
            let fields = fields.chain([("sender", &Type::Thing)]).filter(|field| fits(field.1, ty));
            let fields = fields.map(|(name, _)| ExprKind::Field(Expr::name(&event.name).into(), name.into()).into());
            let heard = fits(&Type::YesNo, ty).then(|| call(Function::Heard.name(), vec![Expr::name(&event.name)]));
            for expr in heard.into_iter().chain(fields) {
                let text = words::expression(&expr);
                items.push(put(expr, text, "Events").help(&event.help));
            }
        }
        items
    }

    fn functions(&self, present: &Expr, ty: Option<&Type>) -> Vec<Item<Offer>> {
        let has_states = match self.vocabulary.behaviour.map(|behaviour| &behaviour.graph) {
            Some(Graph::Machine(_)) => true,
            Some(Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_)) | None => false,
        };
        let usable = |&function: &Function| {
            let keeps_type = matches!(function, Function::Min | Function::Max | Function::Clamp | Function::Abs);
            let gives = if keeps_type { Some(Type::Whole) } else { function_gives(function).ty };
            let placed = match function {
                Function::Heard => false,
                Function::Position => ty.is_none(),
                Function::InState => has_states,
                Function::Random | Function::Chance => self.may_draw,
                Function::TimeIn | Function::TimeHere => self.vocabulary.behaviour.is_some(),
                _ => true,
            };
            let hidden = matches!(callee(self.vocabulary, function.name()), Some(Callee::Sensor(_)));
            placed && !hidden && gives.is_some_and(|gives| fits(&gives, ty))
        };
        let present_number = gives(self.vocabulary, present).ty.is_some_and(|ty| is_numeric(&ty));
        let offer = |function: Function| {
            let mut arguments: Vec<_> = (0..function.required()).map(|at| function_argument(function, at)).collect();
            if let Some(first) = arguments.first_mut().filter(|first| present_number && **first == number(1.0)) {
                *first = present.clone();
            }
            if function == Function::Random && present_number {
                arguments[1] = doubled(present);
            }
            let item = put(call(function.name(), arguments), function_words(function), "Functions");
            item.help(function.help()).synonyms(if function == Function::Chance {
                &["random", "probability"]
            } else {
                &[]
            })
        };
        Function::all().filter(usable).map(offer).collect()
    }

    /// These take in what is there already.
    fn calculations(&self, present: &Expr, wanted: &Wanted, ty: Option<&Type>) -> Vec<Item<Offer>> {
        const GROUP: &str = "Calculate";
        let own = gives(self.vocabulary, present).ty.or(wanted.ty.clone());
        let is_position = own == Some(Type::Position);
        let mut items = Vec::new();
        if is_position || own.as_ref().is_some_and(is_numeric) {
            for op in Arithmetic::ALL.into_iter().filter(|&op| !is_position || op != Arithmetic::Remainder) {
                let adds = matches!(op, Arithmetic::Add | Arithmetic::Subtract);
                let other = starter(&Wanted::of(if is_position && adds { Type::Position } else { Type::Number }));
                let sum = ExprKind::Arithmetic(op, present.clone().into(), other.into());
                items.push(put(sum, format!("… {}", arithmetic_words(op)), GROUP));
            }
            items.push(put(ExprKind::Negate(present.clone().into()), "negative of", GROUP));
        }
        for axis in ["x", "y", "z"].into_iter().filter(|_| fits(&Type::Number, ty)) {
            let owner = if is_position { present.clone() } else { hole() };
            items.push(put(ExprKind::Field(owner.into(), axis.into()), format!("{axis} of"), GROUP));
        }
        if own != Some(Type::Things) {
            let otherwise = starter(&Wanted { ty: own, ..wanted.clone() });
            let choice = ExprKind::If(hole().into(), present.clone().into(), otherwise.into());
            items.push(put(choice, "if … then … else", GROUP));
        }
        items
    }
}

/// The upper end that a draw starts with, when it takes a value's place.
fn doubled(low: &Expr) -> Expr {
    match low.kind {
        ExprKind::Whole(whole) if whole > 0 => number(2.0 * f64::from(whole)),
        ExprKind::Number(value) if value > 0.0 => number(2.0 * f64::from(value.min(f32::MAX / 2.0))),
        _ => ExprKind::Arithmetic(Arithmetic::Add, low.clone().into(), number(1.0).into()).into(),
    }
}

fn restructurings() -> impl Iterator<Item = Item<Offer>> {
    let all = [
        (Restructure::Not, "not …", "Turns this part into its opposite."),
        (Restructure::And, "… and", "Adds a condition that must hold as well as this part."),
        (Restructure::Or, "… or", "Adds a condition that will do instead of this part."),
        (Restructure::Remove, "remove this part", ""),
    ];
    all.into_iter().map(|(restructure, text, help)| Item::new(Offer::Restructure(restructure), text).help(help))
}

pub(super) fn comparisons(ty: Option<&Type>) -> Vec<(Comparison, &'static str)> {
    let count = if ty.is_none_or(is_numeric) { Comparison::ALL.len() } else { 2 };
    Comparison::ALL.into_iter().take(count).map(|op| (op, words::comparison(op))).collect()
}
