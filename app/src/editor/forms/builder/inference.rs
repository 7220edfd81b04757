//! What an unfinished expression is going to be, and what a new part starts as.

use ethogram_core::expression::{Arithmetic, Comparison, Expr, ExprKind, Function};
use ethogram_core::project::{NamedExpression, Parameter, Range, Sensor, Type, Variable};
use ethogram_core::vocabulary::{Meaning, Vocabulary};

use super::Wanted;
use crate::editor::context::formulas::hole;

pub(super) fn is_hole(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) if name.is_empty())
}

pub(super) fn call(name: &str, arguments: Vec<Expr>) -> Expr {
    ExprKind::Call(name.to_owned(), arguments).into()
}

/// Whole values are written without a point.
pub(super) fn number(value: f64) -> Expr {
    let whole = value.fract() == 0.0 && value.abs() <= f64::from(i32::MAX);
    if whole { ExprKind::Whole(value as i32) } else { ExprKind::Number(value as f32) }.into()
}

pub(super) fn is_numeric(ty: &Type) -> bool {
    matches!(ty, Type::Whole | Type::Number)
}

/// Whether a value of this type can stand where another is wanted. A list stands only where a list is.
pub(super) fn fits(ty: &Type, wanted: Option<&Type>) -> bool {
    wanted.map_or(*ty != Type::Things, |wanted| ty == wanted || (*ty == Type::Whole && *wanted == Type::Number))
}

/// Numbers and text start with a value. Anything else is left for the designer to choose.
pub(super) fn starter(wanted: &Wanted) -> Expr {
    match wanted.ty {
        Some(Type::Whole | Type::Number) => {
            number(wanted.range.map_or(1.0, |Range(least, most)| 1.0_f64.min(most).max(least)))
        }
        Some(Type::Text) => ExprKind::Text(String::new()).into(),
        Some(Type::Position) => call(Function::Position.name(), vec![number(0.0), number(0.0)]),
        _ => hole(),
    }
}

pub(super) fn starting_argument(parameter: &Parameter) -> Expr {
    parameter.default.parse().unwrap_or_else(|_| starter(&Wanted::parameter(parameter)))
}

/// The behaviour's own parameter that is plainly meant for this one: its namesake, or else the only one that fits.
pub(super) fn obvious_argument(vocabulary: &Vocabulary<'_>, wanted: &Parameter) -> Option<Expr> {
    let own = vocabulary.behaviour.iter().flat_map(|behaviour| &behaviour.parameters);
    let own = own.chain(vocabulary.expression.iter().flat_map(|named| &named.parameters));
    let fitting =
        Vec::from_iter(own.filter_map(|it| Some((it, standing_for(vocabulary, &it.name, &it.ty, Some(&wanted.ty))?))));
    let namesake = fitting.iter().find(|it| it.0.name == wanted.name);
    // One number is no more likely than another to be meant.
    let only = fitting.first().filter(|_| fitting.len() == 1 && !is_numeric(&wanted.ty));
    namesake.or(only).map(|it| it.1.clone())
}

/// A parameter or variable as it can stand in a place. The arena takes a position as a thing.
pub(super) fn standing_for(vocabulary: &Vocabulary<'_>, name: &str, ty: &Type, wanted: Option<&Type>) -> Option<Expr> {
    const PLACE: &str = "place";
    if fits(ty, wanted) {
        return Some(Expr::name(name));
    }
    let converts = |sensor: &Sensor| {
        Some(&sensor.ty) == wanted
            && matches!(&sensor.parameters[..], [only] if only.ty == *ty && *ty == Type::Position)
    };
    vocabulary.sensor(PLACE).is_some_and(converts).then(|| call(PLACE, vec![Expr::name(name)]))
}

/// What a name followed by arguments stands for.
pub(super) enum Callee<'a> {
    Sensor(&'a Sensor),
    Function(Function),
    Named(&'a NamedExpression),
    /// A variable with a value for each thing.
    PerThing(&'a Variable),
}

pub(super) fn callee<'a>(vocabulary: &'a Vocabulary<'_>, name: &str) -> Option<Callee<'a>> {
    if let Some(meaning) = vocabulary.applied(name) {
        return vocabulary
            .expression_meant(meaning)
            .map(Callee::Named)
            .or(vocabulary.per_thing(meaning).map(Callee::PerThing));
    }
    match (vocabulary.sensor(name), Function::named(name)) {
        (Some(sensor), function) if function.is_none() || !sensor.parameters.is_empty() => Some(Callee::Sensor(sensor)),
        (_, function) => function.map(Callee::Function),
    }
}

/// What a function wants as its argument at this place, unless that is the name of an event, node or state.
pub(super) fn function_wants(function: Function, place: usize) -> Option<Type> {
    match (function, place) {
        (Function::Heard | Function::InState | Function::TimeIn, _) => None,
        (Function::Distance, _) => Some(Type::Position),
        (Function::Count | Function::Best, 0) => Some(Type::Things),
        (Function::Count | Function::Best, 1) => Some(Type::YesNo),
        _ => Some(Type::Number),
    }
}

pub(super) fn function_argument(function: Function, place: usize) -> Expr {
    match function_wants(function, place) {
        Some(Type::YesNo) if function == Function::Best => ExprKind::YesNo(true).into(),
        _ if function == Function::Chance => number(0.5),
        _ if function == Function::Random && place == 1 => number(2.0),
        ty => starter(&Wanted { ty, ..Wanted::default() }),
    }
}

pub(super) fn function_gives(function: Function) -> Wanted {
    match function {
        Function::Heard | Function::InState | Function::Chance => Wanted::condition(),
        Function::Round | Function::Count => Wanted::of(Type::Whole),
        Function::TimeIn | Function::TimeHere => Wanted::seconds(),
        Function::Position => Wanted::of(Type::Position),
        Function::Best => Wanted::of(Type::Thing),
        _ => Wanted::of(Type::Number),
    }
}

/// The type, range and unit of an expression, judged by its outermost part so that holes do not matter.
pub(super) fn gives(vocabulary: &Vocabulary<'_>, expr: &Expr) -> Wanted {
    let of_sensor = |sensor: &Sensor| Wanted::of(sensor.ty.clone()).within(sensor.range).unit(&sensor.unit);
    match &expr.kind {
        ExprKind::Whole(_) | ExprKind::Number(_) => Wanted::of(Type::Number),
        ExprKind::Text(_) => Wanted::of(Type::Text),
        ExprKind::Nothing | ExprKind::It => Wanted::of(Type::Thing),
        ExprKind::Name(name) => match vocabulary.meaning(name, None) {
            Some(Meaning::Sensor(place)) => of_sensor(&vocabulary.model().sensors[place]),
            Some(meaning) => {
                let range = vocabulary.stored_as(meaning).and_then(|stored| stored.range);
                Wanted { ty: vocabulary.type_of_name(meaning), range, ..Wanted::default() }
            }
            None => Wanted::default(),
        },
        ExprKind::Call(name, _) => match callee(vocabulary, name) {
            Some(Callee::Sensor(sensor)) => of_sensor(sensor),
            Some(Callee::Function(function)) => function_gives(function),
            Some(Callee::Named(named)) => Wanted::of(named.means.ty().clone()),
            Some(Callee::PerThing(variable)) => Wanted::of(variable.ty.clone()).within(variable.range),
            None => Wanted::default(),
        },
        ExprKind::Field(owner, field) => match &owner.kind {
            ExprKind::Name(name) if let Some(event) = vocabulary.event(name) => {
                let declared = event.fields.iter().find(|declared| declared.name == *field);
                declared.map_or(Wanted::of(Type::Thing), Wanted::parameter)
            }
            _ => Wanted::of(Type::Number),
        },
        ExprKind::Arithmetic(Arithmetic::Multiply, _, right) if gives(vocabulary, right).ty == Some(Type::Position) => {
            Wanted::of(Type::Position)
        }
        ExprKind::Negate(inner) | ExprKind::Arithmetic(_, inner, _) => match gives(vocabulary, inner).ty {
            Some(Type::Position | Type::Thing) => Wanted::of(Type::Position),
            _ => Wanted::of(Type::Number),
        },
        ExprKind::If(_, then, _) => gives(vocabulary, then).within(None),
        ExprKind::YesNo(_) | ExprKind::Not(_) | ExprKind::All(_) | ExprKind::Any(_) | ExprKind::Compare(..) => {
            Wanted::condition()
        }
    }
}

/// Makes a condition of a value, keeping what it was compared with if that still fits.
pub(super) fn as_condition(vocabulary: &Vocabulary<'_>, left: Expr, former: Option<(Comparison, Expr)>) -> Expr {
    let wanted = gives(vocabulary, &left);
    let Some(ty) = &wanted.ty else { return left };
    let still_fits = |(_, right): &(Comparison, Expr)| {
        gives(vocabulary, right).ty.is_some_and(|other| other == *ty || (is_numeric(ty) && is_numeric(&other)))
    };
    let (comparison, right) = match (former.filter(still_fits), ty) {
        (Some(kept), _) => kept,
        (None, Type::YesNo) => return left,
        (None, Type::Whole | Type::Number) => {
            let bounded = wanted.range.filter(|range| range.1 - range.0 < 1e6);
            let middle = bounded.map_or(1.0, |Range(least, most)| f64::midpoint(least, most));
            (Comparison::Less, number(if *ty == Type::Whole { middle.round() } else { middle }))
        }
        (None, Type::Thing) => (Comparison::NotEqual, ExprKind::Nothing.into()),
        (None, _) => (Comparison::Equal, starter(&wanted)),
    };
    ExprKind::Compare(comparison, left.into(), right.into()).into()
}

pub(super) fn joined(all: bool, parts: Vec<Expr>) -> Expr {
    if all { ExprKind::All(parts) } else { ExprKind::Any(parts) }.into()
}

/// Whether a group's parts are joined by "and", and the parts.
pub(super) fn group_mut(expr: &mut Expr) -> Option<(bool, &mut Vec<Expr>)> {
    match &mut expr.kind {
        ExprKind::All(parts) => Some((true, parts)),
        ExprKind::Any(parts) => Some((false, parts)),
        _ => None,
    }
}

/// After an edit: merges a group into one of its own kind, unwraps a group of one and cancels "not not".
pub(super) fn simplify(expr: &mut Expr) {
    expr.parts_mut().into_iter().for_each(simplify);
    if let Some((all, parts)) = group_mut(expr) {
        let spread = |mut part: Expr| match group_mut(&mut part) {
            Some((same, inner)) if same == all => std::mem::take(inner),
            _ => vec![part],
        };
        *parts = std::mem::take(parts).into_iter().flat_map(spread).collect();
        if parts.len() < 2 {
            *expr = parts.pop().unwrap_or_else(hole);
        }
    } else if let ExprKind::Not(inner) = &expr.kind
        && let ExprKind::Not(twice) = &inner.kind
    {
        *expr = Expr::clone(twice);
    }
}
