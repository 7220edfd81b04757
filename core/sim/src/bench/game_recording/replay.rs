//! Replays a game's recording, to find which of its ticks the project explains.

use std::ops::RangeInclusive;

use ethogram_model::project::{Given, Intervention};
use ethogram_runtime::{ActionId, Agent, RestoreError, Status};

use super::changes::Difference;
use super::{GameRecording, RecordedTick};
use crate::bench::{BenchHost, CallKind};

/// The ticks from one reload to the next, which all ran one version of the behaviour.
pub(super) struct Stretch {
    pub ticks: RangeInclusive<u32>,
    /// Each with the tick that it came before.
    differences: Vec<(u32, Difference)>,
    pub divergence: Option<Divergence>,
}

/// The first tick whose replay is not what the game saw.
pub(super) struct Divergence {
    pub tick: u32,
    pub recorded: Conduct,
    pub replayed: Conduct,
    pub has_unknown_names: bool,
}

/// What a recording holds of what an agent did in a tick.
#[derive(PartialEq)]
pub(super) struct Conduct {
    /// Those that were started or updated, in order.
    pub actions: Vec<ActionId>,
    pub status: Status,
}

/// There are none if a state in the recording is damaged.
pub(super) fn stretches(agent: &Agent, ticks: &[RecordedTick]) -> Option<Vec<Stretch>> {
    let program = agent.program();
    let mut host = BenchHost::new(program);
    let mut agent = agent.clone();
    let mut stretches: Vec<Stretch> = Vec::new();
    for (recorded, tick) in ticks.iter().zip(1..) {
        let begins = tick == 1 || recorded.change.as_ref().is_some_and(|change| change.may_be_another_version);
        let was_lost = stretches.last().is_some_and(|stretch| stretch.divergence.is_some());
        if begins {
            stretches.push(Stretch { ticks: tick..=tick, differences: Vec::new(), divergence: None });
        }
        let stretch = stretches.last_mut()?;
        stretch.ticks = *stretch.ticks.start()..=tick;
        if let Some(change) = &recorded.change {
            let changed = match Agent::restore(program, &change.state) {
                Ok(changed) => changed,
                // The game has gone over to another behaviour, whose ticks will not fit.
                Err(RestoreError::Changed) => Agent::new(program, 0),
                Err(_) => return None,
            };
            let difference = match begins && tick > 1 {
                true => Difference::reloaded(&changed),
                false if was_lost => Difference::default(),
                false => Difference::between(&agent, &changed),
            };
            stretch.differences.push((tick, difference));
            agent = changed;
        }
        let divergence = replay(&mut agent, &mut host, recorded, tick);
        stretch.divergence = stretch.divergence.take().or(divergence);
    }
    Some(stretches)
}

fn replay(agent: &mut Agent, host: &mut BenchHost, tick: &RecordedTick, number: u32) -> Option<Divergence> {
    let input = &tick.input;
    let recorded = Conduct { actions: input.answers.iter().map(|answer| answer.0).collect(), status: tick.status };
    input.prepare(host);
    host.begin_tick();
    let status = agent.tick(input.elapsed, &input.events, host);
    let answered = host.calls.iter().filter(|call| call.kind != CallKind::Stop);
    let replayed = Conduct { actions: answered.map(|call| call.action).collect(), status };
    // An output that the game was never asked for would be made up.
    let has_same_outputs = host.outputs.recorded.is_empty() && host.outputs.given.len() == input.recorded_outputs.len();
    host.end_tick();
    let has_unknown_names = tick.has_unknown_names;
    (has_unknown_names || !has_same_outputs || recorded != replayed).then_some(Divergence {
        tick: number,
        recorded,
        replayed,
        has_unknown_names,
    })
}

impl Stretch {
    pub fn add_to(self, recording: &mut GameRecording) {
        let before = |tick: u32, give: Given| Intervention { after: tick - 1, thing: 0, give };
        let is_explained = self.divergence.is_none();
        if !is_explained {
            recording.changes.push(before(*self.ticks.start(), Given::State(None)));
        }
        for (tick, difference) in self.differences {
            if is_explained {
                recording.changes.extend(difference.inputs.into_iter().map(|give| before(tick, give)));
            }
            recording.remarks.extend(difference.remarks.into_iter().map(|remark| (tick, remark)));
        }
    }
}
