//! A sleeping agent does what its twin does, which is ticked in every frame.

use std::time::Duration;

use ethogram_core::compile;
use ethogram_runtime::internal::Random;
use ethogram_runtime::{Agent, Crowd, Event, EventId, Program, RestoreError, RunsIn, Type};
use ethogram_tests::random;

use crate::edits::patched;
use crate::world::{World, value};

const FRAMES: u64 = 400;

/// An agent of either export.
pub trait Twin: RunsIn<World> + Clone {
    fn tick_alone(&mut self, elapsed: Duration, events: &[Self::Event], world: &mut World);

    /// The game model's event in this place, with a value for its first field.
    fn event(place: usize, level: f32) -> Self::Event;

    fn restore_another(&self, bytes: &[u8]) -> Result<Self, RestoreError>;
}

/// Answers in how many frames the sleeper had no turn.
pub fn compare<A: Twin>(program: &Program, mut twin: A, seed: u64, reload: impl Fn(&mut A, &mut World)) -> u64 {
    let random = &mut Random::seeded(seed);
    let mut crowd = Crowd::new();
    let id = crowd.add(twin.clone());
    let mut twins_world = World::new(program, seed);
    let mut world = twins_world.clone();
    let mut slept = 0;
    for frame in 1..=FRAMES {
        world.frame = frame;
        twins_world.frame = frame;
        if random.between(0, 11) == 0 {
            let bits = random.bits();
            twins_world.change(bits);
            world.change(bits).into_iter().for_each(|sensor| crowd.report_change(id, sensor));
        }
        world.take_ends().into_iter().for_each(|(handle, succeeded)| crowd.report_end(id, handle, succeeded));
        let count = [1, 1, 3].get(random.between(0, 60) as usize).copied().unwrap_or(0);
        let mut event = || A::event(random.between(0, 2) as usize, value(Type::Number, random.bits()).as_number());
        let events = Vec::from_iter((0..count).map(|_| event()));
        events.iter().for_each(|&event| crowd.send(id, event));
        if frame % 97 == 0 {
            crowd = Crowd::restore(&crowd.save(), |bytes| twin.restore_another(bytes)).unwrap();
        }
        if frame == FRAMES / 2 {
            reload(&mut twin, &mut twins_world);
            reload(crowd.agent_mut(id).unwrap(), &mut world);
        }

        let micros = [16_667, 16_667, 16_667, 33_333, 400, 0, 20_000, 250_000][random.between(0, 7) as usize];
        let elapsed = Duration::from_micros(micros);
        twin.tick_alone(elapsed, &events, &mut twins_world);
        match crowd.tick(elapsed).next() {
            Some(turn) => _ = turn.run(&mut world),
            None => slept += 1,
        }
        assert_eq!(world.calls, twins_world.calls, "seed {seed}, frame {frame}");
        world.calls.clear();
        twins_world.calls.clear();
        // Not in every frame, since looking brings its clock up to date.
        if frame % 7 == 0 {
            assert!(crowd.agent(id).unwrap().saved() == twin.saved(), "the states differ: seed {seed}, frame {frame}");
        }
    }
    assert!(!world.polled_a_reported_action, "seed {seed}");
    slept
}

impl Twin for Agent {
    fn tick_alone(&mut self, elapsed: Duration, events: &[Event], world: &mut World) {
        self.tick(elapsed, events, world);
    }

    fn event(place: usize, level: f32) -> Event {
        let fields = [level.into(), [0.0; 3].into()];
        Event::new(EventId::from_index(place), if place == 1 { &fields } else { &[] })
    }

    fn restore_another(&self, bytes: &[u8]) -> Result<Self, RestoreError> {
        Self::restore(self.program(), bytes)
    }
}

#[test]
fn an_interpreted_sleeper_does_what_its_twin_does() {
    let seeds = std::env::var("ETHOGRAM_SLEEPERS").map_or(60, |count| count.parse().unwrap());
    let mut slept = 0;
    for seed in 0..seeds {
        let project = random::reporting(seed);
        let program = compile(&project, None).unwrap();
        let later = compile(&patched(&project, seed), None).unwrap();
        slept += compare(&program, Agent::new(&program, seed), seed, |agent, world| agent.reload(&later, world));
    }
    println!("They slept in {slept} of {} frames.", seeds * FRAMES);
    assert!(slept > seeds * FRAMES / 8, "they slept in only {slept} frames");
}
