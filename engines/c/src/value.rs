//! Values as C holds them.

use std::ffi::c_char;

use ethogram_runtime::{TextId, Thing, Type, Value};

use crate::arguments;
use crate::cast::Source;
use crate::error::{Error, Result};

/// One of the `ETHOGRAM_TYPE_` numbers.
pub type EthogramType = u32;
/// The value of a thing where there is none. Nothing is declared with this type.
pub const ETHOGRAM_TYPE_NOTHING: EthogramType = 0;
/// Held in `yes_no`.
pub const ETHOGRAM_TYPE_YES_NO: EthogramType = 1;
/// Held in `whole`.
pub const ETHOGRAM_TYPE_WHOLE: EthogramType = 2;
/// Held in `number`.
pub const ETHOGRAM_TYPE_NUMBER: EthogramType = 3;
/// Held in `option`.
pub const ETHOGRAM_TYPE_CHOICE: EthogramType = 4;
/// Held in `text`.
pub const ETHOGRAM_TYPE_TEXT: EthogramType = 5;
/// Held in `thing`.
pub const ETHOGRAM_TYPE_THING: EthogramType = 6;
/// Held in `position`.
pub const ETHOGRAM_TYPE_POSITION: EthogramType = 7;
/// That of a sensor that lists things. No value has it.
pub const ETHOGRAM_TYPE_THINGS: EthogramType = 8;

/// The most parameters of a sensor or action, or fields of an event.
pub const ETHOGRAM_MAX_FIELDS: usize = 8;
const _: () = assert!(ETHOGRAM_MAX_FIELDS == ethogram_runtime::internal::limits::MAX_PARAMETERS);

/// What a value holds, by its type.
#[repr(C)]
#[derive(Clone, Copy)]
pub union EthogramData {
    /// 0 is no, and anything else is yes.
    pub yes_no: i32,
    /// A whole number.
    pub whole: i32,
    /// A number.
    pub number: f32,
    /// The place of an option in its choice, from 0.
    pub option: u32,
    /// One of the export's own texts. One from the library lasts as long as the cast, or the agent that it came from
    /// until that is reloaded.
    pub text: *const c_char,
    /// Any number of the game's choosing.
    pub thing: u64,
    /// x, y and z.
    pub position: [f32; 3],
}

/// What a sensor answers, or an argument, a field or a variable holds. Either kind of number does for the other.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramValue {
    /// Says which member of `data` holds it.
    pub r#type: EthogramType,
    /// It is unused for nothing.
    pub data: EthogramData,
}

pub(crate) fn type_number(ty: Type) -> EthogramType {
    match ty {
        Type::YesNo => ETHOGRAM_TYPE_YES_NO,
        Type::Whole => ETHOGRAM_TYPE_WHOLE,
        Type::Number => ETHOGRAM_TYPE_NUMBER,
        Type::Choice(_) => ETHOGRAM_TYPE_CHOICE,
        Type::Text => ETHOGRAM_TYPE_TEXT,
        Type::Position => ETHOGRAM_TYPE_POSITION,
        Type::Things => ETHOGRAM_TYPE_THINGS,
        _ => ETHOGRAM_TYPE_THING,
    }
}

fn type_noun(number: EthogramType) -> &'static str {
    const NOUNS: [&str; 9] = [
        "nothing",
        "yes or no",
        "a whole number",
        "a number",
        "an option",
        "a text",
        "a thing",
        "a position",
        "a list",
    ];
    NOUNS.get(number as usize).unwrap_or(&"a value of no known type")
}

impl EthogramValue {
    pub(crate) const NOTHING: Self = Self { r#type: ETHOGRAM_TYPE_NOTHING, data: EthogramData { position: [0.0; 3] } };

    pub(crate) fn of(value: Value, source: &Source) -> Self {
        let (r#type, data) = match value {
            Value::YesNo(yes) => (ETHOGRAM_TYPE_YES_NO, EthogramData { yes_no: yes.into() }),
            Value::Whole(whole) => (ETHOGRAM_TYPE_WHOLE, EthogramData { whole }),
            Value::Number(number) => (ETHOGRAM_TYPE_NUMBER, EthogramData { number }),
            Value::Choice(option) => (ETHOGRAM_TYPE_CHOICE, EthogramData { option }),
            Value::Text(text) => (ETHOGRAM_TYPE_TEXT, EthogramData { text: source.text(text) }),
            Value::Thing(Thing(thing)) => (ETHOGRAM_TYPE_THING, EthogramData { thing }),
            Value::Position(position) => (ETHOGRAM_TYPE_POSITION, EthogramData { position }),
            _ => return Self::NOTHING,
        };
        Self { r#type, data }
    }

    pub(crate) fn each_of(values: &[Value], source: &Source) -> [Self; ETHOGRAM_MAX_FIELDS] {
        let mut each = [Self::NOTHING; ETHOGRAM_MAX_FIELDS];
        each.iter_mut().zip(values).for_each(|(place, &value)| *place = Self::of(value, source));
        each
    }

    /// The member that its type names must have been set. `name` is that of what it is given for.
    pub(crate) unsafe fn read(&self, ty: Type, source: &Source, name: &str) -> Result<Value> {
        let definition = source.program().definition();
        Ok(match (ty, self.r#type) {
            (Type::YesNo, ETHOGRAM_TYPE_YES_NO) => Value::YesNo(unsafe { self.data.yes_no } != 0),
            (Type::Whole | Type::Number, ETHOGRAM_TYPE_WHOLE) => Value::Whole(unsafe { self.data.whole }),
            (Type::Whole | Type::Number, ETHOGRAM_TYPE_NUMBER) => Value::Number(unsafe { self.data.number }),
            (Type::Thing, ETHOGRAM_TYPE_NOTHING) => Value::Nothing,
            (Type::Thing, ETHOGRAM_TYPE_THING) => Value::Thing(Thing(unsafe { self.data.thing })),
            (Type::Position, ETHOGRAM_TYPE_POSITION) => Value::Position(unsafe { self.data.position }),
            (Type::Choice(choice), ETHOGRAM_TYPE_CHOICE) => {
                let option = unsafe { self.data.option };
                let count = definition.choices[choice as usize].options.len();
                if option as usize >= count {
                    return Err(Error::wrong_type(format!(
                        "“{name}” has {count} options, and was given number {option}."
                    )));
                }
                Value::Choice(option)
            }
            (Type::Text, ETHOGRAM_TYPE_TEXT) => {
                let text = unsafe { arguments::text(self.data.text, name) }?;
                let place = definition.texts.iter().position(|known| known == text).ok_or_else(|| {
                    Error::wrong_type(format!(
                        "“{name}” can only hold a text of the behaviour's own, and not “{text}”."
                    ))
                })?;
                Value::Text(TextId(place as u32))
            }
            (_, given) => {
                let needed = type_noun(type_number(ty));
                return Err(Error::wrong_type(format!("“{name}” needs {needed}, and was given {}.", type_noun(given))));
            }
        })
    }
}
