//! Reads a game's tables as an offer.

use ethogram_runtime::{Offer, Type};

use crate::arguments::{items, text};
use crate::error::{Error, Result};
use crate::model::{EthogramModel, EthogramParameter};
use crate::value::*;

fn declared_type(number: EthogramType, choice: u32, choices: &[Type], name: &str) -> Result<Type> {
    Ok(match number {
        ETHOGRAM_TYPE_YES_NO => Type::YesNo,
        ETHOGRAM_TYPE_WHOLE => Type::Whole,
        ETHOGRAM_TYPE_NUMBER => Type::Number,
        ETHOGRAM_TYPE_TEXT => Type::Text,
        ETHOGRAM_TYPE_THING => Type::Thing,
        ETHOGRAM_TYPE_POSITION => Type::Position,
        ETHOGRAM_TYPE_THINGS => Type::Things,
        ETHOGRAM_TYPE_CHOICE => *choices.get(choice as usize).ok_or_else(|| {
            Error::wrong_argument(format!("“{name}” is of choice {choice}, and the offer has {}.", choices.len()))
        })?,
        _ => return Err(Error::wrong_argument(format!("“{name}” has no type. Give it an ETHOGRAM_TYPE_ number."))),
    })
}

/// The list must be valid, as the header says.
unsafe fn parameters<'a>(
    list: *const EthogramParameter,
    count: usize,
    choices: &[Type],
) -> Result<Vec<(&'a str, Type)>> {
    let read = |parameter: &EthogramParameter| {
        let name = unsafe { text(parameter.name, "a parameter's name") }?;
        Ok((name, declared_type(parameter.r#type, parameter.choice, choices, name)?))
    };
    unsafe { items(list, count, "a list of parameters") }?.iter().map(read).collect()
}

/// All that the model points to must be valid, as the header says.
pub(crate) unsafe fn offer_of(model: &EthogramModel) -> Result<Offer> {
    let mut offer = Offer::new();
    let mut choices = Vec::new();
    unsafe {
        for choice in items(model.choices, model.choice_count, "choices")? {
            let options = items(choice.options, choice.option_count, "a list of options")?;
            let options: Vec<&str> = options.iter().map(|&option| text(option, "an option")).collect::<Result<_>>()?;
            choices.push(offer.choice(text(choice.name, "a choice's name")?, &options));
        }
        for sensor in items(model.sensors, model.sensor_count, "sensors")? {
            let name = text(sensor.name, "a sensor's name")?;
            let ty = declared_type(sensor.r#type, sensor.choice, &choices, name)?;
            offer.sensor(name, &parameters(sensor.parameters, sensor.parameter_count, &choices)?, ty);
        }
        for action in items(model.actions, model.action_count, "actions")? {
            let add = if action.is_lasting { Offer::lasting_action } else { Offer::instant_action };
            let takes = parameters(action.parameters, action.parameter_count, &choices)?;
            let id = add(&mut offer, text(action.name, "an action's name")?, &takes);
            for (name, ty) in parameters(action.outputs, action.output_count, &choices)? {
                offer.output(id, name, ty);
            }
        }
        for event in items(model.events, model.event_count, "events")?.iter().filter(|event| !event.is_own) {
            offer.event(text(event.name, "an event's name")?, &parameters(event.fields, event.field_count, &choices)?);
        }
    }
    Ok(offer)
}
