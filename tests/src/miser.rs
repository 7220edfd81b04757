//! A behaviour that a corrected rule changes, and what a game on release 0.1.0 recorded of it.

use ethogram_core::project::{Event, GameModel, Type, Variable};
use ethogram_core::{Project, compile};
use ethogram_runtime::internal::{Entry, TAPE_MARK, Words, key_of};
use ethogram_runtime::{Agent, Status};

use crate::draw::{self, action, offered, priority, sensor, tree, variable};

pub const TICKS: u32 = 150;
/// By this tick the interest has come to enough to show in the gold.
pub const CHANGED_FROM: u32 = 20;

/// The miser works until his gold has grown, and then spends.
pub fn project() -> Project {
    let model = GameModel {
        name: "Town".into(),
        sensors: vec![sensor("awake", Type::YesNo), sensor("hour", Type::Whole)],
        actions: vec![offered("work", true, Vec::new()), offered("spend", true, Vec::new())],
        events: vec![Event { name: "bell".into(), ..Event::default() }],
        ..GameModel::default()
    };
    let rows = vec![("gold > 100000", action("spend")), ("awake and hour < 20", action("work"))];
    let mut project = draw::project(model, vec![tree("Miser", priority(rows))]);
    project.variables =
        vec![Variable { initial: "100000".into(), rate: "0.01".into(), ..variable("gold", Type::Number) }];
    project
}

/// That release rounded the interest away in each tick, so he only ever worked. The hour strikes in tick 120, with a
/// bell, and the work fails in the last tick.
pub fn recording(project: &Project, version: u64) -> Vec<u8> {
    let program = compile(project, None).expect("the miser has no errors");
    let state = Agent::new(&program, 0).save();
    let mut words = Vec::new();
    let mut note = |entry: Entry, key: u64, values: &[[u64; 2]]| {
        words.extend([entry as u64, key, values.len() as u64]);
        words.extend(values.as_flattened());
    };
    for tick in 1..=TICKS {
        let status = if tick == TICKS { Status::Failure } else { Status::Running };
        let hour: i32 = if tick < 120 { 9 } else { 10 };
        note(Entry::Tick, 20, &[]);
        if tick == 120 {
            note(Entry::Event, key_of("bell"), &[[0, 0]]);
        }
        note(Entry::Sensor, key_of("awake"), &[true.to_words()]);
        note(Entry::Sensor, key_of("hour"), &[hour.to_words()]);
        note(Entry::Answer, key_of("work"), &[[status as u64, 0]]);
        note(Entry::End, status as u64, &[]);
    }
    let header = [TAPE_MARK, version, key_of(project.behaviours[0].id.as_str()), state.len() as u64];
    let bytes = |words: &[u64]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    [bytes(&header), state, bytes(&words)].concat()
}
