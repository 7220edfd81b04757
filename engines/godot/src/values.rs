//! A behaviour's values as Godot's, and back.

use ethogram_runtime::{Program, TextId, Type, Value};
use godot::prelude::*;

use crate::things;

/// How one member of a script takes or gives values, where their type leaves that open.
#[derive(Clone, Debug, Default)]
pub enum Form {
    /// Options go by name, and positions have the dimensions of the agent's body.
    #[default]
    Usual,
    Vector2,
    Vector3,
    /// It cannot take a place for a thing.
    Node,
    /// What stands for each option.
    Options(Vec<i64>),
}

/// Converts the values of one agent.
#[derive(Clone, Copy)]
pub struct Converter<'a> {
    pub program: &'a Program,
    /// Whether its body is in 2D.
    pub is_flat: bool,
}

impl<'a> Converter<'a> {
    pub fn options(self, ty: Type) -> &'a [String] {
        let Type::Choice(choice) = ty else { return &[] };
        self.program.definition().choices.get(choice as usize).map_or(&[], |choice| &choice.options)
    }

    pub fn to_variant(self, value: Value, ty: Type, form: &Form) -> Variant {
        match (value.conform(ty, None), form) {
            (Value::YesNo(yes), _) => yes.to_variant(),
            (Value::Whole(whole), _) => whole.to_variant(),
            (Value::Number(number), _) => number.to_variant(),
            (Value::Choice(option), Form::Options(numbers)) => {
                numbers.get(option as usize).map(ToGodot::to_variant).unwrap_or_default()
            }
            (Value::Choice(option), _) => {
                let name = self.options(ty).get(option as usize).map_or("", String::as_str);
                StringName::from(name).to_variant()
            }
            (text @ Value::Text(_), _) => self.program.text(text).to_variant(),
            (Value::Thing(thing), Form::Node) => things::node_of(thing).to_variant(),
            (Value::Thing(thing), _) => things::to_variant(thing),
            (Value::Position([x, y, _]), Form::Vector2) => Vector2::new(x, y).to_variant(),
            (Value::Position([x, y, _]), Form::Usual) if self.is_flat => Vector2::new(x, y).to_variant(),
            (Value::Position(axes), _) => Vector3::from_array(axes).to_variant(),
            _ => Variant::nil(),
        }
    }

    /// There is none if it is of another type. A text that the behaviour does not hold is blank.
    pub fn to_value(self, variant: &Variant, ty: Type, form: &Form) -> Option<Value> {
        let whole = || variant.try_to::<i64>().ok();
        Some(match (ty, variant.get_type()) {
            (Type::YesNo, VariantType::BOOL) => variant.booleanize().into(),
            (Type::Whole, VariantType::INT) => (whole()?.clamp(i32::MIN.into(), i32::MAX.into()) as i32).into(),
            (Type::Number, VariantType::INT) => (whole()? as f32).into(),
            (Type::Whole | Type::Number, VariantType::FLOAT) => {
                Value::Number(variant.try_to::<f64>().ok()? as f32).conform(ty, None)
            }
            (Type::Choice(_), VariantType::INT) => {
                let number = whole()?;
                let place = match form {
                    Form::Options(numbers) => numbers.iter().position(|&known| known == number)?,
                    _ => usize::try_from(number).ok().filter(|&place| place < self.options(ty).len())?,
                };
                Value::Choice(place as u32)
            }
            (Type::Choice(_), VariantType::STRING | VariantType::STRING_NAME) => {
                Value::Choice(place_in(self.options(ty), &variant.to_string())?)
            }
            (Type::Text, VariantType::STRING | VariantType::STRING_NAME) => {
                Value::Text(TextId(place_in(&self.program.definition().texts, &variant.to_string()).unwrap_or(0)))
            }
            (Type::Position, VariantType::VECTOR2) => {
                let Vector2 { x, y } = variant.try_to().ok()?;
                [x, y, 0.0].into()
            }
            (Type::Position, VariantType::VECTOR3) => variant.try_to::<Vector3>().ok()?.to_array().into(),
            (Type::Thing, _) => things::from_variant(variant)?.into(),
            _ => return None,
        })
    }

    /// What a script has to give for a type, to end a sentence with.
    pub fn wanted(self, ty: Type) -> String {
        match ty {
            Type::YesNo => "a bool".into(),
            Type::Whole => "an int".into(),
            Type::Number => "a float".into(),
            Type::Choice(_) => format!("one of the options “{}”", self.options(ty).join("”, “")),
            Type::Text => "a String".into(),
            Type::Position => "a Vector2 or a Vector3".into(),
            Type::Things => "an Array of nodes".into(),
            _ if self.program.definition().arena => "a Variant, since it can be a Node or a place".into(),
            _ => "a Node".into(),
        }
    }

    pub fn mismatch(self, what: &str, given: &Variant, ty: Type) -> String {
        format!("{what} has to be {}, and is {}.", self.wanted(ty), described(given))
    }
}

pub fn place_in(names: &[String], name: &str) -> Option<u32> {
    names.iter().position(|known| known == name).map(|place| place as u32)
}

pub fn type_name(ty: VariantType) -> GString {
    godot::global::type_string(ty.ord().into())
}

fn described(variant: &Variant) -> String {
    if variant.is_nil() { "null".into() } else { format!("the {} “{variant}”", type_name(variant.get_type())) }
}
