//! The Rust types that stand for the game model's, and the untyped form in which they cross to an agent.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{Position, Program, TextId, Thing, Type, Value};
use serde::{Deserialize, Serialize};

use crate::game::Declarations;

/// A value that means the same to every program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "internal")]
pub enum Datum {
    #[default]
    Nothing,
    YesNo(bool),
    Whole(i32),
    Number(f32),
    /// A text, or the name of an option.
    Words(Cow<'static, str>),
    Thing(#[serde(with = "entity_bits")] Entity),
    Position(Position),
    /// Only a sensor's answer is a list, and none is saved.
    #[serde(skip)]
    Things(Vec<Entity>),
}

/// Bevy's own implementation needs a feature that a game may not want.
pub(crate) mod entity_bits {
    use bevy_ecs::entity::Entity;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(entity: &Entity, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(entity.to_bits())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Entity, D::Error> {
        Entity::try_from_bits(u64::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("not an entity"))
    }
}

fn options_of(program: &Program, ty: Type) -> &[String] {
    if let Type::Choice(choice) = ty { &program.definition().choices[choice as usize].options } else { &[] }
}

impl Datum {
    /// What a program's value of this type stands for.
    pub fn of(program: &Program, ty: Type, value: Value, entity_of: impl FnOnce(Thing) -> Option<Entity>) -> Self {
        match value {
            Value::YesNo(yes) => Self::YesNo(yes),
            Value::Whole(whole) => Self::Whole(whole),
            Value::Number(number) => Self::Number(number),
            Value::Choice(option) => {
                options_of(program, ty).get(option as usize).map_or(Self::Nothing, |name| name.clone().into_datum())
            }
            Value::Text(_) => program.text(value).to_owned().into_datum(),
            Value::Thing(thing) => entity_of(thing).into_datum(),
            Value::Position(position) => Self::Position(position),
            _ => Self::Nothing,
        }
    }

    /// The same for each argument of a call, or each field of an event.
    pub fn of_each(
        program: &Program,
        parameters: &[Parameter],
        values: &[Value],
        mut entity_of: impl FnMut(Thing) -> Option<Entity>,
    ) -> Vec<Self> {
        let each = parameters.iter().zip(values);
        each.map(|(parameter, &value)| Self::of(program, parameter.ty, value, &mut entity_of)).collect()
    }

    /// It as a program's value. There is none for a list, or for words that the type does not have.
    pub fn value(&self, program: &Program, ty: Type, thing_of: impl FnOnce(Entity) -> Option<Thing>) -> Option<Value> {
        let place_among = |all: &[String], words: &str| all.iter().position(|it| it == words).map(|place| place as u32);
        Some(match *self {
            Self::Nothing => Value::Nothing,
            Self::YesNo(yes) => yes.into(),
            Self::Whole(whole) => whole.into(),
            Self::Number(number) => number.into(),
            Self::Words(ref words) if ty == Type::Text => {
                Value::Text(TextId(place_among(&program.definition().texts, words)?))
            }
            Self::Words(ref words) => Value::Choice(place_among(options_of(program, ty), words)?),
            Self::Thing(entity) => thing_of(entity).into(),
            Self::Position(position) => position.into(),
            Self::Things(_) => return None,
        })
    }
}

/// A Rust type that stands for one of the game model's.
///
/// | In the game model | In Rust |
/// |---|---|
/// | Yes or no, whole number, number | `bool`, `i32`, `f32` |
/// | Choice | A [`Choice`] |
/// | Text | `String` |
/// | Thing | `Option<Entity>` |
/// | Position | [`Position`] |
/// | List of things | `Vec<Entity>` |
pub trait GameValue: Sized + 'static {
    #[doc(hidden)]
    fn ty(declarations: &mut Declarations) -> Type;
    #[doc(hidden)]
    fn from_datum(datum: &Datum) -> Option<Self>;
    #[doc(hidden)]
    fn into_datum(self) -> Datum;
}

/// An enum that stands for one of the game model's choices.
pub trait Choice: Copy + PartialEq + 'static {
    /// The choice's name in the game model.
    const NAME: &'static str;
    /// Each option with its name there, in any order.
    const OPTIONS: &'static [(Self, &'static str)];
}

impl<T: Choice> GameValue for T {
    fn ty(declarations: &mut Declarations) -> Type {
        declarations.choice(T::NAME, &Vec::from_iter(T::OPTIONS.iter().map(|&(_, name)| name)))
    }

    fn from_datum(datum: &Datum) -> Option<Self> {
        let Datum::Words(words) = datum else { return None };
        T::OPTIONS.iter().find(|(_, name)| name == words).map(|&(option, _)| option)
    }

    fn into_datum(self) -> Datum {
        let named = T::OPTIONS.iter().find(|(option, _)| *option == self);
        named.map_or(Datum::Nothing, |&(_, name)| Datum::Words(name.into()))
    }
}

macro_rules! game_values {
    ($($rust:ty => $ty:ident, $datum:ident;)*) => {$(
        impl GameValue for $rust {
            fn ty(_: &mut Declarations) -> Type {
                Type::$ty
            }

            fn from_datum(datum: &Datum) -> Option<Self> {
                if let Datum::$datum(value) = datum { Some(value.to_owned().into()) } else { None }
            }

            fn into_datum(self) -> Datum {
                Datum::$datum(self.into())
            }
        }
    )*};
}

game_values! {
    bool => YesNo, YesNo;
    i32 => Whole, Whole;
    f32 => Number, Number;
    String => Text, Words;
    Position => Position, Position;
    Vec<Entity> => Things, Things;
}

impl GameValue for Option<Entity> {
    fn ty(_: &mut Declarations) -> Type {
        Type::Thing
    }

    fn from_datum(datum: &Datum) -> Option<Self> {
        match *datum {
            Datum::Thing(entity) => Some(Some(entity)),
            Datum::Nothing => Some(None),
            _ => None,
        }
    }

    fn into_datum(self) -> Datum {
        self.map_or(Datum::Nothing, Datum::Thing)
    }
}

/// What a sensor's system returns: a [`GameValue`], or Bevy's `Result` of one.
pub trait Answer: 'static {
    #[doc(hidden)]
    type Value: GameValue;
    #[doc(hidden)]
    fn into_result(self) -> Result<Self::Value>;
}

impl<T: GameValue> Answer for T {
    type Value = T;

    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T: GameValue> Answer for Result<T> {
    type Value = T;

    fn into_result(self) -> Self {
        self
    }
}

/// What an instant action's system returns: `()`, whether it succeeded, or Bevy's `Result` of either.
pub trait Outcome: 'static {
    #[doc(hidden)]
    fn succeeded(self) -> Result<bool>;
}

impl Outcome for () {
    fn succeeded(self) -> Result<bool> {
        Ok(true)
    }
}

impl Outcome for bool {
    fn succeeded(self) -> Result<bool> {
        Ok(self)
    }
}

impl<T: Outcome> Outcome for Result<T> {
    fn succeeded(self) -> Result<bool> {
        self?.succeeded()
    }
}

/// A tuple of up to eight [`GameValue`]s.
pub trait Values: Sized + 'static {
    #[doc(hidden)]
    fn types(declarations: &mut Declarations) -> Vec<Type>;
    #[doc(hidden)]
    fn from_data(data: &[Datum]) -> Option<Self>;
    #[doc(hidden)]
    fn into_data(self) -> Vec<Datum>;
}

/// What a sensor's or an action's system takes as `In`: the agent's `Entity`, or a tuple of that and the arguments.
pub trait Input: 'static {
    #[doc(hidden)]
    type Arguments: Values;
    #[doc(hidden)]
    fn join(agent: Entity, arguments: Self::Arguments) -> Self;
}

/// A function that makes a lasting action's component from the action's arguments.
pub trait Constructor<Arguments, C>: Send + Sync + 'static {
    #[doc(hidden)]
    fn construct(&self, arguments: Arguments) -> C;
}

macro_rules! tuples {
    () => { tuples!(@one); };
    (@one $($ty:ident $value:ident)*) => {
        #[allow(unused, reason = "the empty tuple uses nothing")]
        impl<$($ty: GameValue),*> Values for ($($ty,)*) {
            fn types(declarations: &mut Declarations) -> Vec<Type> {
                vec![$($ty::ty(declarations)),*]
            }

            fn from_data(data: &[Datum]) -> Option<Self> {
                let mut data = data.iter();
                Some(($($ty::from_datum(data.next()?)?,)*))
            }

            fn into_data(self) -> Vec<Datum> {
                let ($($value,)*) = self;
                vec![$($value.into_datum()),*]
            }
        }

        #[allow(unused_parens, reason = "with no arguments it is a bare entity")]
        impl<$($ty: GameValue),*> Input for (Entity $(, $ty)*) {
            type Arguments = ($($ty,)*);

            fn join(agent: Entity, ($($value,)*): Self::Arguments) -> Self {
                (agent $(, $value)*)
            }
        }

        impl<Made, Function, $($ty),*> Constructor<($($ty,)*), Made> for Function
        where
            Function: Fn($($ty),*) -> Made + Send + Sync + 'static,
        {
            fn construct(&self, ($($value,)*): ($($ty,)*)) -> Made {
                self($($value),*)
            }
        }
    };
    ($first_ty:ident $first:ident $($ty:ident $value:ident)*) => {
        tuples!(@one $first_ty $first $($ty $value)*);
        tuples!($($ty $value)*);
    };
}

tuples!(A a B b C c D d E e F f G g H h);
