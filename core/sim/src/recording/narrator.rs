//! The inputs and results in a game's recording, as lines of the log. They are all there is where it cannot be replayed.

use ethogram_compiler::words::{self, spaced};
use ethogram_runtime::{ActionId, Program, SensorId, Status, Value};

use super::given;
use crate::bench::{Reading, RecordedTick};

/// How many readings are remembered, so that one that has not changed is not told again.
const MOST_READINGS: usize = 256;

/// Tells of a recording tick by tick, and leaves out what is as it was in the tick before.
pub(super) struct Narrator<'a> {
    program: &'a Program,
    readings: Vec<(SensorId, Vec<Value>, Reading)>,
    running: Vec<ActionId>,
}

impl<'a> Narrator<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, readings: Vec::new(), running: Vec::new() }
    }

    pub fn lines(&mut self, tick: &RecordedTick) -> Vec<String> {
        let news = tick.input.set.iter().filter(|reading| !self.readings.contains(reading));
        let sensors = news.map(|(sensor, arguments, to)| given::sensor(self.program, *sensor, arguments, to));
        let mut lines: Vec<String> = sensors.map(|input| words::given(&input)).collect();
        self.readings.retain(|old| tick.input.set.iter().all(|new| (old.0, &old.1) != (new.0, &new.1)));
        self.readings.extend(tick.input.set.iter().cloned());
        self.readings.drain(..self.readings.len().saturating_sub(MOST_READINGS.max(tick.input.set.len())));

        let definition = self.program.definition();
        for event in &tick.input.events {
            let declared = &definition.events[event.id().index()];
            let fields = crate::bench::arguments_text(definition, &declared.fields, event.fields());
            lines.push(format!("The game sent “{}” {fields}", spaced(&declared.name)).trim_end().to_owned());
        }
        let were_running = std::mem::take(&mut self.running);
        for &(action, status) in &tick.input.answers {
            let answer = match status {
                Status::Running if were_running.contains(&action) => None,
                Status::Running => Some("was running"),
                Status::Success => Some("succeeded"),
                Status::Failure => Some("failed"),
            };
            let name = spaced(&definition.actions[action.index()].name);
            lines.extend(answer.map(|answer| format!("The game answered that “{name}” {answer}")));
            self.running.extend((status == Status::Running).then_some(action));
        }
        if tick.status != Status::Running {
            lines.push(format!("“{}” ended {}", self.program.name(), tick.status == Status::Success));
        }
        lines
    }
}
