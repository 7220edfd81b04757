//! Values as a bench script and a trace write them.

use std::time::Duration;

use ethogram_runtime::internal::definition::{Definition, Parameter};
use ethogram_runtime::{TextId, Thing, Type, Value};
use serde_json::Value as Json;

pub(crate) fn to_json(definition: &Definition, ty: Type, value: Value) -> Json {
    // Through its shortest text, so that 0.1 is not widened to 0.10000000149.
    let number = |number: f32| number.to_string().parse::<f64>().map_or(Json::Null, Json::from);
    match (value.conform(ty, None), ty) {
        (Value::YesNo(yes), _) => yes.into(),
        (Value::Whole(whole), _) => whole.into(),
        (Value::Number(value), _) => number(value),
        (Value::Choice(option), Type::Choice(choice)) => {
            definition.choices[choice as usize].options.get(option as usize).cloned().into()
        }
        (Value::Text(text), _) => definition.texts.get(text.0 as usize).cloned().into(),
        (Value::Thing(thing), _) => thing.0.into(),
        (Value::Position(position), _) => position.map(number).into_iter().collect(),
        _ => Json::Null,
    }
}

/// `("Food",1.5)`, or nothing when there are none.
pub(crate) fn arguments_text(definition: &Definition, parameters: &[Parameter], arguments: &[Value]) -> String {
    let each = parameters
        .iter()
        .zip(arguments)
        .map(|(parameter, &value)| to_json(definition, parameter.ty, value).to_string());
    if arguments.is_empty() { String::new() } else { format!("({})", each.collect::<Vec<_>>().join(",")) }
}

/// Otherwise says what was wanted, to follow "needs".
pub(crate) fn from_json(definition: &Definition, ty: Type, json: &Json) -> Result<Value, String> {
    let number = |json: &Json| json.as_f64().map(|number| number as f32);
    let (value, wanted) = match ty {
        Type::YesNo => (json.as_bool().map(Value::from), "true or false".into()),
        Type::Whole => {
            let whole = json.as_f64().filter(|number| number.fract() == 0.0);
            (whole.map(|whole| Value::Whole(whole as i32)), "a whole number".into())
        }
        Type::Number => (number(json).map(Value::from), "a number".into()),
        Type::Choice(choice) => {
            let options = &definition.choices[choice as usize].options;
            let place = options.iter().position(|option| Some(option.as_str()) == json.as_str());
            (place.map(|place| Value::Choice(place as u32)), format!("one of {}", Json::from(options.clone())))
        }
        Type::Text => {
            // A text that the program lacks is never asked about, so any number past its texts will do.
            let place =
                |text| definition.texts.iter().position(|known| known == text).unwrap_or(definition.texts.len());
            (json.as_str().map(|text| Value::Text(TextId(place(text) as u32))), "text".into())
        }
        Type::Position => {
            let axes = json.as_array().and_then(|axes| axes.iter().map(number).collect::<Option<Vec<_>>>());
            let position = match axes.as_deref() {
                Some(&[x, y]) => Some([x, y, 0.0].into()),
                Some(&[x, y, z]) => Some([x, y, z].into()),
                _ => None,
            };
            (position, "a list of two or three numbers".into())
        }
        _ if json.is_null() => (Some(Value::Nothing), String::new()),
        _ => (json.as_u64().map(|thing| Thing(thing).into()), "a thing’s number, or null".into()),
    };
    value.map(|value| value.conform(ty, None)).ok_or(wanted)
}

/// A tick of so many milliseconds, to the nearest nanosecond. There is none that is negative.
pub(crate) fn tick_length(milliseconds: f64) -> Option<Duration> {
    let nanoseconds = (milliseconds.fract() * 1e6).round();
    (milliseconds >= 0.0).then(|| Duration::from_millis(milliseconds as u64) + Duration::from_nanos(nanoseconds as u64))
}

/// The reverse of [`tick_length`].
pub(crate) fn milliseconds_in(tick: Duration) -> f64 {
    tick.as_nanos() as f64 / 1e6
}
