//! The talk with the bench, in the words that the tracer's crate defines.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use ethogram_bevy::ThingNumber;
use ethogram_bevy::internal::Datum;
use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{Program, Type, Value};

#[derive(Resource)]
pub struct Bench {
    /// As it was exported, which is how the bench numbers it.
    pub program: Program,
    entities: HashMap<u64, Entity>,
}

impl Bench {
    pub fn new(program: Program) -> Self {
        Self { program, entities: HashMap::new() }
    }
}

/// There is no line once the bench has ended.
pub fn listen() -> Result<Option<String>> {
    let mut line = String::new();
    Ok((std::io::stdin().read_line(&mut line)? > 0).then(|| line.trim_end().into()))
}

pub fn ask(question: &str) -> Result<String> {
    println!("@ {question}");
    Ok(listen()?.ok_or("The bench has ended.")?)
}

/// A thing is spawned when the bench first names it.
pub fn entity_for(world: &mut World, number: u64) -> Entity {
    world.resource::<Bench>().entities.get(&number).copied().unwrap_or_else(|| {
        let entity = world.spawn(ThingNumber(number)).id();
        world.resource_mut::<Bench>().entities.insert(number, entity);
        entity
    })
}

fn with_commas(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(",")
}

fn word_of(world: &World, ty: Type, datum: &Datum) -> String {
    match *datum {
        Datum::YesNo(yes) => format!("y{}", u8::from(yes)),
        Datum::Whole(whole) => format!("w{whole}"),
        Datum::Number(number) => format!("f{}", number.to_bits()),
        Datum::Words(ref text) if ty == Type::Text => format!("t{}", with_commas(text.bytes())),
        Datum::Words(_) => {
            let option = datum.value(&world.resource::<Bench>().program, ty, |_| None);
            format!("c{}", option.unwrap_or_default().as_choice())
        }
        Datum::Thing(entity) => world.get(entity).map_or("n".into(), |ThingNumber(number)| format!("h{number}")),
        Datum::Position(axes) => format!("p{}", with_commas(axes.map(f32::to_bits))),
        Datum::Nothing | Datum::Things(_) => "n".into(),
    }
}

pub fn words_of(world: &World, parameters: &[Parameter], data: &[Datum]) -> String {
    Vec::from_iter(parameters.iter().zip(data).map(|(parameter, datum)| word_of(world, parameter.ty, datum))).join(" ")
}

pub fn datum_of(world: &mut World, ty: Type, word: &str) -> Result<Datum> {
    let strange = || format!("The bench said “{word}”, which is no value.");
    let (letter, rest) = word.split_at_checked(1).ok_or_else(strange)?;
    let parts = rest.split(',').filter(|part| !part.is_empty());
    Ok(match letter {
        "n" => Datum::Nothing,
        "y" => Datum::YesNo(rest == "1"),
        "w" => Datum::Whole(rest.parse()?),
        "f" => Datum::Number(f32::from_bits(rest.parse()?)),
        "c" => Datum::of(&world.resource::<Bench>().program, ty, Value::Choice(rest.parse()?), |_| None),
        "t" => Datum::Words(String::from_utf8(parts.map(str::parse).collect::<Result<_, _>>()?)?.into()),
        "h" => Datum::Thing(entity_for(world, rest.parse()?)),
        "p" => {
            let axes: Vec<f32> = parts.map(|bits| bits.parse().map(f32::from_bits)).collect::<Result<_, _>>()?;
            Datum::Position(axes.try_into().map_err(|_| strange())?)
        }
        _ => return Err(strange().into()),
    })
}
