//! A machine that a state calls acts as the same states nested.

use ethogram_runtime::internal::Random;

use super::*;
use crate::semantics::{say, send, with};

struct Dice(Random);

impl Dice {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.0.between(0, items.len() as u64 - 1) as usize].clone()
    }

    /// Two or three states, whose transitions stay among them and take only their own level's events.
    fn level(&mut self, prefix: &str, depth: usize) -> Vec<Level> {
        let own = [["alarm", "ping"], ["noise.loud", "pong"], ["far", "near"]][depth];
        let names: Vec<String> = (0..self.pick(&[2, 3])).map(|place| format!("{prefix}{place}")).collect();
        let mut states = Vec::new();
        for name in &names {
            let mut nest = state(name, vec![]).with(|state| {
                state.entry = vec![say(&format!("enter {name}"))];
                state.exit = vec![say(&format!("leave {name}"))];
            });
            for _ in 0..self.pick(&[1, 2]) {
                let delay = Trigger::After(self.pick(&["0.03", "0.05", "0.11"]).into());
                nest = nest.to(&self.pick(&names), self.pick(&[on(own[0]), on(own[0]), on(own[1]), delay]), "");
            }
            // Each level hears the second event of the level above it only from a step.
            let signal = ["pong", "near", "ping"][depth];
            let steps =
                [vec![], vec![], vec![Step::Raise(Invocation::new(signal, &[]))], vec![Step::Send(send(signal, ""))]];
            let nest = if nest.0[0].transitions.last().unwrap().trigger == on(own[1]) {
                nest
            } else {
                nest.taking(self.pick(&steps))
            };
            let inside =
                if depth < 2 && self.pick(&[true, true, false]) { self.level(name, depth + 1) } else { Vec::new() };
            let nest = if inside.is_empty() { nest.doing(self.pick(&["walk", "look", "wave"])) } else { nest };
            states.push(Level { nest, inside, remembers: self.pick(&[true, false]) });
        }
        states
    }
}

struct Level {
    nest: Nest,
    inside: Vec<Level>,
    /// Whether its inside starts from a history.
    remembers: bool,
}

impl Level {
    fn name(&self) -> &str {
        &self.nest.0[0].name
    }

    /// The insides of the states for which `extracts` holds become machines of their own.
    fn drawn(&self, extracts: &mut impl FnMut() -> bool, machines: &mut Vec<Behaviour>) -> Nest {
        if self.inside.is_empty() {
            return self.nest.clone();
        }
        let mut inside: Vec<Nest> = self.inside.iter().map(|it| it.drawn(extracts, machines)).collect();
        let history = format!("{}_history", self.name());
        let initial = Vec::from_iter(self.remembers.then(|| id(&history)));
        inside.extend(self.remembers.then(|| state(&history, vec![]).kind(StateKind::ShallowHistory)));
        if extracts() {
            let mut called = machine(self.name(), inside);
            if let Graph::Machine(machine) = &mut called.graph {
                machine.initial = initial;
            }
            machines.push(called);
            return self.nest.clone().running(self.name());
        }
        let holder = state(self.name(), inside);
        let children = holder.0[0].children.clone();
        holder.with(|state| *state = State { children, initial, ..self.nest.0[0].clone() })
    }
}

fn run_of(top: &[Level], mut extracts: impl FnMut() -> bool) -> Run {
    let mut machines = Vec::new();
    let top = top.iter().map(|level| level.drawn(&mut extracts, &mut machines)).collect();
    let mut project = with([vec![machine("Main", top)], machines].concat());
    project.events.extend(["far", "near"].map(|name| Event { name: name.into(), ..Event::default() }));
    Run::of(&project)
}

#[test]
fn extracting_states_into_called_machines_changes_no_action() {
    let mut extracted = 0;
    for seed in 0..150 {
        let dice = &mut Dice(Random::seeded(seed));
        let top = dice.level("s", 0);
        let mut nested = run_of(&top, || false);
        let mut called = run_of(&top, || dice.pick(&[true, true, false]));
        extracted += called.agent.program().definition().behaviours.len() - 1;
        for tick in 0..30 {
            let events: Vec<&str> =
                (0..dice.pick(&[0, 0, 1, 2, 4])).map(|_| dice.pick(&["'alarm'", "'noise.loud'", "'far'"])).collect();
            let finish = dice.pick(&["", "", "'walk': 'success'"]);
            let input = format!(
                "'dt': {}, 'events': [{}], 'finish': {{{finish}}}",
                dice.pick(&[7.5, 20.0, 60.0]),
                events.join(", ")
            );
            assert_eq!(called.trace(&input).calls, nested.trace(&input).calls, "seed {seed}, tick {tick}");
        }
    }
    assert!(extracted > 300, "{extracted}");
}

fn combo() -> Behaviour {
    machine(
        "Combo",
        vec![state("One", vec![]).doing("walk").to("Two", on("alarm"), ""), state("Two", vec![]).doing("look")],
    )
}

#[test]
fn a_machine_below_a_tree_takes_only_the_events_after_the_one_that_entered_its_state() {
    let main = machine(
        "Main",
        vec![state("Idle", vec![]).to("Fight", on("alarm"), ""), state("Fight", vec![]).running("Tree")],
    );
    let project = with(vec![main, tree("Tree", call("Combo", &[])), combo()]);
    Run::of(&project).expect(&[(ALARM, "running, start walk")]);
    Run::of(&project).expect(&[("'events': ['alarm', 'alarm']", "running, start look")]);
}

#[test]
fn a_called_machine_that_ends_at_once_is_begun_once_a_tick() {
    let main = machine("Main", vec![state("Loop", vec![]).running("Brief").to("Loop", Trigger::BodyEnded, "")]);
    let brief = state("End", vec![]).kind(StateKind::Final).with(|state| state.entry = vec![say("brief")]);
    let once = "running, start say(\"brief\",1)";
    Run::of(&with(vec![main, machine("Brief", vec![brief])])).expect(&[("", once), ("", once)]);
}

#[test]
fn history_is_cleared_when_a_called_machine_ends_by_itself() {
    let steps = vec![
        state("One", vec![]).doing("walk").to("Two", on("alarm"), ""),
        state("Two", vec![]).doing("look").to("End", on("alarm"), ""),
        state("Last", vec![]).kind(StateKind::ShallowHistory),
    ];
    let route = state("Route", steps).with(|state| state.initial = vec![id("Last")]);
    let route = machine("Route", vec![route, state("End", vec![]).kind(StateKind::Final)]);
    let main = tree("Main", priority(vec![("a", action("wave")), ("", call("Route", &[]))]));
    Run::of(&with(vec![main, route])).expect(&[
        (ALARM, "running, start look"),
        ("'set': {'a': true}", "true, stop look, start wave"),
        ("'set': {'a': false}", "running, start look"),
        (ALARM, "true, stop look"),
        ("", "running, start walk"),
    ]);
}
