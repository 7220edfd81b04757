//! Values as the pairs of words that saved states, recordings and teams hold.

use super::{Definition, Variable};
use crate::portable::by_thing::StartingValue;
use crate::portable::save::{Words, key_of};
use crate::{TextId, Thing, Type, Value};

/// An option or a text goes by its name, so that it survives a change in their order.
pub fn words_of(definition: &Definition, ty: Type, value: Value) -> [u64; 2] {
    let named = |names: &[String], place: u32| names.get(place as usize).map_or(0, |name| key_of(name)).to_words();
    match ty {
        Type::YesNo => value.as_yes_no().to_words(),
        Type::Whole => value.as_whole().to_words(),
        Type::Number => value.as_number().to_words(),
        Type::Choice(choice) => named(&definition.choices[choice as usize].options, value.as_choice()),
        Type::Text => named(&definition.texts, if let Value::Text(text) = value { text.0 } else { 0 }),
        Type::Thing | Type::Things => value.as_thing().to_words(),
        Type::Position => value.as_position().to_words(),
    }
}

/// The value that `words_of` gave these words for, if the program still has it.
pub fn value_of(definition: &Definition, ty: Type, words: [u64; 2]) -> Option<Value> {
    let place = |names: &[String]| names.iter().position(|name| key_of(name) == words[0]).map(|place| place as u32);
    match ty {
        Type::YesNo => bool::from_words(words).map(Value::from),
        Type::Whole => i32::from_words(words).map(Value::from),
        Type::Number => f32::from_words(words).map(Value::from),
        Type::Choice(choice) => {
            place(&definition.choices[choice as usize].options).or((words[0] == 0).then_some(0)).map(Value::Choice)
        }
        Type::Text => place(&definition.texts).map(|text| Value::Text(TextId(text))),
        Type::Thing | Type::Things => Option::<Thing>::from_words(words).map(Value::from),
        Type::Position => <[f32; 3]>::from_words(words).map(Value::from),
    }
}

/// That of a variable which has a value for each thing.
pub fn starting_value(definition: &Definition, variable: &Variable) -> StartingValue {
    match variable.initial.conform(variable.ty, variable.range) {
        Value::Whole(whole) => StartingValue::Whole(whole),
        Value::Number(number) => StartingValue::Number(number),
        other => StartingValue::Other(words_of(definition, variable.ty, other)),
    }
}

/// The same words, if they stand for a value of the type. No option is saved as zero.
pub(crate) fn if_known(definition: &Definition, ty: Type, words: [u64; 2]) -> Option<[u64; 2]> {
    value_of(definition, ty, words).filter(|_| words != [0; 2] || !matches!(ty, Type::Choice(_))).map(|_| words)
}
