//! The text of one cell, written and read. What cannot be read gives a sentence that says why.

use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::expression::{Expr, ExprKind};
use ethogram_model::project::{Formula, Parameter, Range, Type};
use ethogram_runtime::internal::definition::Op;

use super::find_loosely;
use super::numbers::{DecimalMark, read_number};

pub fn value_text(value: &Formula, mark: DecimalMark) -> String {
    match value.parse().map(|expr| expr.kind) {
        Ok(ExprKind::YesNo(yes)) => if yes { "yes" } else { "no" }.into(),
        Ok(ExprKind::Whole(whole)) => whole.to_string(),
        Ok(ExprKind::Number(number)) => mark.write(number),
        Ok(ExprKind::Text(text) | ExprKind::Name(text)) => text,
        _ => value.0.trim().to_owned(),
    }
}

/// A blank cell gives a blank formula.
pub fn read_value(
    vocabulary: &Vocabulary<'_>,
    parameter: &Parameter,
    text: &str,
    mark: Option<DecimalMark>,
) -> Result<Formula, String> {
    let trimmed = text.trim();
    if trimmed.is_empty() {
        return Ok(Formula::default());
    }
    let read = match &parameter.ty {
        Type::Whole | Type::Number => number(parameter, trimmed, mark),
        Type::YesNo => match trimmed.to_lowercase().as_str() {
            "yes" | "y" | "true" | "1" => Ok(ExprKind::YesNo(true)),
            "no" | "n" | "false" | "0" => Ok(ExprKind::YesNo(false)),
            _ => Err("is neither yes nor no".into()),
        },
        Type::Text => Ok(ExprKind::Text(text.to_owned())),
        Type::Choice(choice) => {
            let options = vocabulary.choice(choice).into_iter().flat_map(|choice| &choice.options);
            let option = find_loosely(options.map(|option| (option.as_str(), option)), trimmed);
            option.map(|option| ExprKind::Name(option.clone())).ok_or_else(|| format!("is no option of {choice}"))
        }
        Type::Thing | Type::Things | Type::Position => {
            let formula = Formula::from(trimmed);
            let resolved = vocabulary.resolve(&formula, Some(&parameter.ty));
            let is_plain =
                resolved.ty.is_ok() && resolved.parts.last().is_some_and(|it| matches!(it.op, Op::Constant(_)));
            let example = if parameter.ty == Type::Position { "position(1, 2)" } else { "nothing" };
            let parsed = formula.parse().ok().filter(|_| is_plain);
            parsed.map(|expr| expr.kind).ok_or_else(|| format!("is not {}, such as “{example}”", parameter.ty))
        }
    };
    read.map(|kind| Formula::from(&Expr::from(kind))).map_err(|why| format!("“{trimmed}” {why}."))
}

fn number(parameter: &Parameter, text: &str, mark: Option<DecimalMark>) -> Result<ExprKind, String> {
    let bare = text.strip_suffix(&parameter.unit).unwrap_or(text);
    let number = match bare.strip_suffix('%') {
        Some(percent) => read_number(percent, mark)? / 100.0,
        None => read_number(bare, mark)?,
    };
    let is_whole = number.fract() == 0.0 && number.abs() <= f64::from(i32::MAX);
    match parameter.range {
        // An agent keeps single precision, so a value at the range's end is compared in that.
        Some(Range(least, most)) if !(least as f32..=most as f32).contains(&(number as f32)) => {
            Err(format!("is not from {} to {}", least as f32, most as f32))
        }
        _ if is_whole => Ok(ExprKind::Whole(number as i32)),
        _ if parameter.ty == Type::Whole && number.fract() != 0.0 => Err("is not a whole number".into()),
        _ if parameter.ty == Type::Whole || (number as f32).is_infinite() => Err("is too large".into()),
        _ => Ok(ExprKind::Number(number as f32)),
    }
}

/// "0 to 100", or blank for none.
pub fn range_text(range: Option<Range>, mark: DecimalMark) -> String {
    range.map(|Range(least, most)| format!("{} to {}", mark.write(least), mark.write(most))).unwrap_or_default()
}

pub fn read_range(parameter: &Parameter, text: &str, mark: Option<DecimalMark>) -> Result<Option<Range>, String> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    } else if !matches!(parameter.ty, Type::Whole | Type::Number) {
        return Err("Only a number has a range.".into());
    }
    let between = |(least, most)| Some(Range(read_number(least, mark).ok()?, read_number(most, mark).ok()?));
    let splits = ["to", "..", "…", "–", "-"].into_iter().flat_map(|joint| text.match_indices(joint));
    let range = splits.map(|(at, joint)| (&text[..at], &text[at + joint.len()..])).find_map(between);
    match range {
        Some(Range(least, most)) if least > most => Err(format!("“{text}” goes downwards. Put the least first.")),
        Some(Range(least, most)) if (least as f32).is_finite() && (most as f32).is_finite() => Ok(range),
        _ => Err(format!("“{text}” is not a range, such as “0 to 100”.")),
    }
}
