//! Random inputs for any program.

use std::time::Duration;

use ethogram_core::bench::{Reading, TickInput};
use ethogram_runtime::internal::definition::{Definition, Parameter};
use ethogram_runtime::{ActionId, Event, EventId, Program, SensorId, TextId, Thing, Type, Value};

use super::Dice;

/// It includes what a careless game might answer: NaN, infinity, and numbers outside their range.
pub fn script(seed: u64, program: &Program, ticks: usize) -> Vec<TickInput> {
    let (dice, definition) = (&mut Dice::new(seed ^ 0x005c_21b7), program.definition());
    (0..ticks).map(|_| dice.tick(definition)).collect()
}

impl Dice {
    fn tick(&mut self, definition: &Definition) -> TickInput {
        let mut input = TickInput { elapsed: self.tick_length(), ..TickInput::default() };
        for (sensor, id) in definition.sensors.iter().zip(0..) {
            if self.one_in(3) {
                let reading = match sensor.ty {
                    Type::Things => Reading::Things(self.up_to(3, Self::thing)),
                    ty => Reading::Value(self.value(definition, ty)),
                };
                input.set.push((SensorId(id), self.values(definition, &sensor.parameters), reading));
            }
        }
        let actions = (0..definition.actions.len() as u32).map(ActionId);
        let finishes = actions.map(|action| self.one_in(4).then(|| (action, !self.one_in(3))));
        input.finish = finishes.flatten().collect();
        input.outputs = self.output_values(definition);
        let most_events = if definition.events.is_empty() { 0 } else { self.pick(&[1, 2, 2, 5]) };
        input.events = self.up_to(most_events, |dice| {
            let place = dice.below(definition.events.len());
            let event = Event::new(EventId(place as u32), &dice.values(definition, &definition.events[place].fields));
            if dice.one_in(2) { event.sent_by(dice.thing()) } else { event }
        });
        input
    }

    /// Usual frames, none at all, less than the clock can count, a hitch, and anything between.
    fn tick_length(&mut self) -> Duration {
        let uneven = self.below(50_000_000) as u64;
        let lengths = [20_000_000, 20_000_000, 16_666_667, 33_333_333, 0, 400_000, 100_000_000, uneven, uneven];
        Duration::from_nanos(self.pick(&lengths))
    }

    fn thing(&mut self) -> Thing {
        Thing(self.pick(&[0, 1, 2, u64::MAX]))
    }

    fn values(&mut self, definition: &Definition, parameters: &[Parameter]) -> Vec<Value> {
        parameters.iter().map(|parameter| self.value(definition, parameter.ty)).collect()
    }

    pub(super) fn value(&mut self, definition: &Definition, ty: Type) -> Value {
        let number = |dice: &mut Self| match dice.below(12) {
            0 => dice.pick(&[f32::NAN, f32::INFINITY, f32::MIN, -0.0, 1e-40]),
            _ => dice.below(1300) as f32 / 10.0 - 15.0,
        };
        match ty {
            Type::YesNo => self.one_in(2).into(),
            Type::Whole => Value::Whole(self.below(15) as i32 - 7),
            Type::Number => number(self).into(),
            Type::Choice(choice) => {
                Value::Choice(self.below(definition.choices[choice as usize].options.len().max(1)) as u32)
            }
            Type::Text => Value::Text(TextId(self.below(definition.texts.len()) as u32)),
            Type::Position => [(); 3].map(|()| number(self)).into(),
            _ => (!self.one_in(4)).then(|| self.thing()).into(),
        }
    }
}
