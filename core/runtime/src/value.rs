//! Values and their types.

use serde::{Deserialize, Serialize};

use crate::portable::maths::{clamp, finite, round, within};
use crate::{Position, Thing};

/// The type of a sensor, parameter, field or variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Type {
    /// [`Value::YesNo`].
    YesNo,
    /// [`Value::Whole`].
    Whole,
    /// [`Value::Number`].
    Number,
    /// [`Value::Choice`], from the program's choice with this number.
    Choice(u32),
    /// [`Value::Text`].
    Text,
    /// [`Value::Thing`] or [`Value::Nothing`].
    Thing,
    /// [`Value::Position`].
    Position,
    /// A sensor that lists things, through [`Host::list`](crate::Host::list).
    Things,
}

/// One of a program's constant texts. [`Program::text`](crate::Program::text) reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct TextId(#[doc(hidden)] pub u32);

/// What a sensor answers, or an argument holds.
///
/// Reading one as another type never fails: numbers convert, and anything else is no, zero or nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Value {
    /// No thing.
    #[default]
    Nothing,
    /// Yes or no.
    YesNo(bool),
    /// A whole number.
    Whole(i32),
    /// A number.
    Number(f32),
    /// The number of an option, counted from 0 in the order in which the choice declares them.
    Choice(u32),
    /// A constant text.
    Text(TextId),
    /// Something in the world.
    Thing(
        #[serde(with = "ThingNumber")]
        #[cfg_attr(feature = "schemars", schemars(with = "u64"))]
        Thing,
    ),
    /// A point or an offset.
    Position(Position),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Thing")]
struct ThingNumber(u64);

impl Value {
    /// Whether it is yes.
    #[inline]
    pub fn as_yes_no(self) -> bool {
        matches!(self, Self::YesNo(true))
    }

    /// The whole number, or a number rounded to the nearest.
    #[inline]
    pub fn as_whole(self) -> i32 {
        match self {
            Self::Whole(whole) => whole,
            Self::Number(number) => round(number),
            _ => 0,
        }
    }

    /// The number or whole number.
    #[inline]
    pub fn as_number(self) -> f32 {
        match self {
            Self::Number(number) => number,
            Self::Whole(whole) => whole as f32,
            _ => 0.0,
        }
    }

    /// The number of the option.
    #[inline]
    pub fn as_choice(self) -> u32 {
        if let Self::Choice(option) = self { option } else { 0 }
    }

    /// The thing, if it is one.
    #[inline]
    pub fn as_thing(self) -> Option<Thing> {
        if let Self::Thing(thing) = self { Some(thing) } else { None }
    }

    /// The position.
    #[inline]
    pub fn as_position(self) -> Position {
        if let Self::Position(position) = self { position } else { [0.0; 3] }
    }

    /// The nearest value of a type and range.
    #[doc(hidden)]
    #[inline]
    pub fn conform(self, ty: Type, range: Option<[f64; 2]>) -> Self {
        match (ty, range) {
            (Type::YesNo, _) => Self::YesNo(self.as_yes_no()),
            (Type::Whole, None) => Self::Whole(self.as_whole()),
            (Type::Whole, Some([least, most])) => Self::Whole(clamp(self.as_whole(), least as i32, most as i32)),
            (Type::Number, None) => Self::Number(finite(self.as_number())),
            (Type::Number, Some([least, most])) => Self::Number(within(self.as_number(), least as f32, most as f32)),
            (Type::Choice(_), _) => Self::Choice(self.as_choice()),
            (Type::Text, _) => Self::Text(if let Self::Text(text) = self { text } else { TextId(0) }),
            (Type::Thing | Type::Things, _) => self.as_thing().into(),
            (Type::Position, _) => Self::Position(self.as_position().map(finite)),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}
value_from!(bool => YesNo, i32 => Whole, f32 => Number, Thing => Thing, Position => Position);

impl From<Option<Thing>> for Value {
    #[inline]
    fn from(thing: Option<Thing>) -> Self {
        thing.map_or(Self::Nothing, Self::Thing)
    }
}
