//! A tick's made-up readings as conditions, so that the reasoning can tell whether the arena could give them.

use ethogram_model::expression::{Expr, ExprKind, quote_name};
use ethogram_runtime::internal::definition::Definition;
use ethogram_runtime::{SensorId, Type, Value};

/// One sensor's arguments and its answer.
pub(super) type Reading = (SensorId, Vec<Value>, Value);

/// Leaves out those that no expression can state, such as one about a thing that a variable holds.
pub(super) fn as_conditions(definition: &Definition, readings: &[Reading]) -> Vec<String> {
    let mut conditions = Vec::new();
    // Each thing that a sensor has given, with the question that it answered.
    let mut things: Vec<(Value, String)> = Vec::new();
    for (id, arguments, answer) in readings {
        let sensor = &definition.sensors[id.index()];
        let argument = |(ty, value): (Type, &Value)| match value {
            Value::Thing(_) => things.iter().rfind(|known| known.0 == *value).map(|known| known.1.clone()),
            _ => literal(definition, ty, *value),
        };
        let types = sensor.parameters.iter().map(|parameter| parameter.ty);
        let Some(arguments) = types.zip(arguments).map(argument).collect::<Option<Vec<_>>>() else { continue };
        let name = quote_name(&sensor.name);
        let question = if arguments.is_empty() { name } else { format!("{name}({})", arguments.join(", ")) };
        match (sensor.ty, answer) {
            (Type::Things, length) => conditions.push(format!("count({question}) = {}", length.as_whole())),
            (_, Value::Thing(_)) => {
                conditions.push(format!("{question} != nothing"));
                things.push((*answer, question));
            }
            (ty, _) => conditions.extend(literal(definition, ty, *answer).map(|value| format!("{question} = {value}"))),
        }
    }
    conditions
}

fn literal(definition: &Definition, ty: Type, value: Value) -> Option<String> {
    let kind = match (value, ty) {
        (Value::YesNo(yes), _) => ExprKind::YesNo(yes),
        (Value::Whole(whole), _) => ExprKind::Whole(whole),
        (Value::Number(number), _) => ExprKind::Number(number),
        (Value::Nothing, Type::Thing) => ExprKind::Nothing,
        (Value::Choice(option), Type::Choice(choice)) => {
            ExprKind::Name(definition.choices[choice as usize].options.get(option as usize)?.clone())
        }
        _ => return None,
    };
    Some(Expr::from(kind).to_string())
}
