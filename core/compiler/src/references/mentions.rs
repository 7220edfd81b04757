//! Finds the names in one expression, and the bytes that each takes up.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use ethogram_model::expression::{Expr, ExprKind, Function, name_spans};
use ethogram_model::project::Formula;

use crate::compile::{Mention, Resolved};
use crate::vocabulary::{Meaning, Vocabulary};

/// From left to right. Each span is of the name alone, with its backticks.
pub(super) fn mentions(vocabulary: &Vocabulary<'_>, formula: &Formula, resolved: Resolved) -> Vec<Mention> {
    let mut found = resolved.mentions;
    if let (Err(_), Ok(expr)) = (resolved.ty, formula.parse()) {
        untyped(vocabulary, &expr, &mut found);
    }
    if found.is_empty() {
        return found;
    }
    let spans = name_spans(&formula.0);
    let by_start: HashMap<usize, &Range<usize>> = spans.iter().map(|span| (span.start, span)).collect();
    let by_end: HashMap<usize, &Range<usize>> = spans.iter().map(|span| (span.end, span)).collect();
    let mut ordered = BTreeMap::new();
    for mention in found {
        let span = match mention.meaning {
            Meaning::Field(..) => by_end.get(&mention.span.end),
            _ => by_start.get(&mention.span.start),
        };
        if let Some(&span) = span {
            ordered.entry(span.start).or_insert(Mention { span: span.clone(), ..mention });
        }
    }
    ordered.into_values().collect()
}

/// Where the brackets that follow a name close. With none, where the name ends.
pub(super) fn end_of_call(formula: &Formula, name_end: usize) -> usize {
    let rest = &formula.0[name_end..];
    let closes = |&end: &usize| ethogram_model::expression::parse(&format!("call{}", &rest[..end])).is_ok();
    let mut ends = rest.match_indices(')').map(|(bracket, _)| bracket + 1);
    name_end + rest.trim_start().starts_with('(').then(|| ends.find(closes)).flatten().unwrap_or(0)
}

/// Typing stops at the first mistake. This reads the names after it, by their position alone.
fn untyped(vocabulary: &Vocabulary<'_>, expr: &Expr, found: &mut Vec<Mention>) {
    let mut note = |meaning: Option<Meaning>, written: &str, expr: &Expr| {
        found.extend(meaning.map(|meaning| Mention { meaning, written: written.to_owned(), span: expr.span.clone() }));
    };
    let event = |name: &str| vocabulary.events().position(|each| Some(each) == vocabulary.event(name));
    match &expr.kind {
        ExprKind::Name(name) => note(vocabulary.meaning(name, None), name, expr),
        ExprKind::Call(name, _) if let Some(meaning) = vocabulary.applied(name) => note(Some(meaning), name, expr),
        ExprKind::Call(name, arguments) => {
            let sensor = vocabulary.sensor(name);
            let function = Function::named(name).filter(|_| sensor.is_none_or(|sensor| sensor.parameters.is_empty()));
            match (function, arguments.first().map(|first| (first, &first.kind))) {
                (Some(Function::Heard), Some((first, ExprKind::Name(name)))) => {
                    return note(event(name).map(Meaning::Event), name, first);
                }
                (Some(Function::InState | Function::TimeIn), Some((first, ExprKind::Name(name)))) => {
                    return note(vocabulary.parts_named(name).first().copied().map(Meaning::Part), name, first);
                }
                (Some(_), _) => {}
                (None, _) => {
                    let place = sensor.and_then(|sensor| vocabulary.model().sensors.element_offset(sensor));
                    note(place.map(Meaning::Sensor), name, expr);
                }
            }
        }
        ExprKind::Field(owner, field) => {
            if let ExprKind::Name(name) = &owner.kind
                && let Some(place) = event(name)
            {
                let index = vocabulary.event_at(place).fields.iter().position(|declared| declared.name == *field);
                note(Some(Meaning::Event(place)), name, owner);
                return note(index.map(|index| Meaning::Field(place, index)), field, expr);
            }
        }
        _ => {}
    }
    expr.parts().into_iter().for_each(|part| untyped(vocabulary, part, found));
}
