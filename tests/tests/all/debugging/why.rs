use ethogram_core::arena::Reason;
use ethogram_core::bench::{Bench, TickInput};
use ethogram_core::project::{Continuous, NodeKind};
use ethogram_core::recording::{PartSite, script_of};
use ethogram_core::testing::coverable;
use ethogram_core::why;
use ethogram_core::why::{Answer, Cause};
use ethogram_runtime::internal::Hindrance;
use ethogram_runtime::internal::definition::Op;
use ethogram_runtime::{Agent, Happening, Observer, Place, Program, Value};
use ethogram_tests::random;

use super::*;

fn ask(recording: &Recording, name: &str) -> String {
    let (behaviour, part) = part(&recording.edition().project, name);
    why::ask(recording.journal(), ON_BENCH, recording.tick(), behaviour, part).unwrap().text()
}

#[test]
fn a_row_is_explained_by_its_own_condition_or_by_the_row_that_won() {
    let mut recording = Recording::new(bench_edition(&hunter()), 0, Vec::new());
    sense(&mut recording, "power", 80);
    run(&mut recording, 91);
    let chosen =
        "“Chase” began at tick 1. “Chase” was chosen, because it needs power above 70, and power was 80 at tick 1.";
    assert_eq!(ask(&recording, "Chase"), chosen);
    sense(&mut recording, "power", 42);
    run(&mut recording, 20);
    let blocked = "“Chase” did not start, because it needs power above 70, and power was 42. The condition has been false since tick 92.";
    assert_eq!(ask(&recording, "Chase"), blocked);
    sense(&mut recording, "danger", true);
    run(&mut recording, 1);
    assert_eq!(
        ask(&recording, "Chase"),
        "“Flee” comes before “Chase”, and won instead. It needs “danger”, which was true."
    );
}

#[test]
fn the_cause_is_followed_through_calls_and_states() {
    let patrol = state("Patrol", vec![]).doing("Rest").to("Alert", on("alarm"), "");
    let alert = state("Alert", vec![]).to("Hunt", Trigger::None, "power > 70 and not danger");
    let mind = machine("Mind", vec![patrol, alert, state("Hunt", vec![]).running("Attack")]);
    let project = game(vec![mind, tree("Attack", goal("Catch", condition("power > 90"), action("Chase")))]);
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    run(&mut recording, 5);
    let no_alarm = "“Chase” belongs to “Hunt”, which is not active. “Hunt” is reached only from “Alert”. \
        “Patrol → Alert” waits for the event “alarm”, which has not come since “Patrol” was entered at tick 1.";
    assert_eq!(ask(&recording, "Chase"), no_alarm);
    recording.give(ON_BENCH, Given::Event("alarm".into())).unwrap();
    sense(&mut recording, "power", 69.999);
    run(&mut recording, 1);
    let too_weak =
        "“Alert → Hunt” was not taken, because it needs “power above 70 and not danger”, and power was 69.999.";
    assert_eq!(ask(&recording, "Hunt"), too_weak);
    assert_eq!(ask(&recording, "Alert"), "“Patrol → Alert” was taken, because the event “alarm” arrived.");
    sense(&mut recording, "power", 80);
    run(&mut recording, 4);
    assert!(ask(&recording, "Chase").ends_with("it needs power above 90, and power was 80 at tick 7."));
}

#[test]
fn a_transition_that_waits_for_a_finish_that_cannot_come_says_so() {
    let states = vec![state("Patrol", vec![]).to("Rest", Trigger::Finished, ""), state("Rest", vec![])];
    let mut recording = Recording::new(bench_edition(&game(vec![machine("Mind", states)])), 0, Vec::new());
    run(&mut recording, 2);
    let never = "“Patrol → Rest” waits for a state to finish, and that holds no final state, so it never will.";
    assert_eq!(ask(&recording, "Rest"), never);
}

#[test]
fn a_goal_that_gives_way_after_its_protected_condition_says_so() {
    let swing = wait("0.05", "", "").with(|node| (node.name, node.uninterruptible) = ("Swing".into(), true));
    let rows = priority(vec![("danger", action("Flee")), ("", goal("Catch", swing, action("Chase")))]);
    let mut recording = Recording::new(bench_edition(&game(vec![tree("Mind", rows)])), 0, Vec::new());
    run(&mut recording, 1);
    sense(&mut recording, "danger", true);
    let answers = Vec::from_iter((0..6).map(|_| {
        run(&mut recording, 1);
        ask(&recording, "Chase")
    }));
    let gave_way = "“Chase” did not begin when “Swing” ended, because something had been waiting to interrupt, and that goes first.";
    assert_eq!(answers.iter().filter(|answer| *answer == gave_way).count(), 1, "{answers:#?}");
}

#[test]
fn a_row_below_one_that_waits_is_outranked_and_does_not_wait() {
    let swing = wait("5", "", "").with(|node| node.uninterruptible = true);
    let rows = priority(vec![("danger", action("Flee")), ("power < 50", swing), ("", action("Rest"))]);
    let mut recording = Recording::new(bench_edition(&game(vec![tree("Mind", rows)])), 0, Vec::new());
    run(&mut recording, 1);
    sense(&mut recording, "danger", true);
    run(&mut recording, 1);
    assert!(ask(&recording, "Flee").contains("cannot be interrupted"));
    assert_eq!(ask(&recording, "Rest"), "“Flee” comes before “Rest”, and its condition holds.");
}

#[test]
fn a_goal_that_keeps_trying_is_held_back_by_its_only_while() {
    let catch = goal("Catch", condition("power > 90"), action("Chase")).with(|node| {
        node.continuous = Some(Continuous { keep_trying: true, ..Default::default() });
        if let NodeKind::Goal { only_while, .. } = &mut node.kind {
            *only_while = "danger".into();
        }
    });
    let mut recording = Recording::new(bench_edition(&game(vec![tree("Mind", catch)])), 0, Vec::new());
    run(&mut recording, 2);
    let answer = ask(&recording, "Chase");
    assert!(answer.starts_with("“Catch” gave up, because it needs “danger”, which was false."), "{answer}");
}

/// One tick as the runtime reported it, with nothing of the recorder in between.
#[derive(Default)]
struct Witness {
    happenings: Vec<(PartSite, Happening)>,
    values: Vec<(u64, u32, Value)>,
    /// The call paths of the machines that took a transition.
    moved: Vec<u64>,
    hindrances: Vec<(u64, Hindrance)>,
}

impl Observer for Witness {
    const EXPLAINING: bool = true;

    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        self.happenings.push((PartSite::new(place.path, place.id), happening));
        self.moved.extend((place.part == ethogram_runtime::Part::Transition).then_some(place.path));
    }

    fn evaluated(&mut self, path: u64, expr: u32, value: Value) {
        self.values.push((path, expr, value));
    }

    fn hindered(&mut self, path: u64, hindrance: Hindrance) {
        self.hindrances.push((path, hindrance));
    }
}

impl Witness {
    fn of(bench: &mut Bench, input: &TickInput) -> Self {
        let mut witness = Self::default();
        input.prepare(&mut bench.host);
        bench.events.clone_from(&input.events);
        bench.tick(input.elapsed, &mut witness);
        witness
    }

    fn fate(&self, site: PartSite) -> Vec<Happening> {
        self.happenings.iter().filter(|it| it.0 == site).map(|it| it.1).collect()
    }
}

struct Evidence {
    recording: Recording,
    script: Vec<TickInput>,
    /// For each tick, the bench before it and what was seen in it.
    ticks: Vec<(Bench, Witness)>,
}

impl Evidence {
    fn op(&self, tick: u32, path: u64, expr: u32) -> (&str, &Op) {
        let behaviour = self.recording.journal().look(ON_BENCH, tick).unwrap().outline().behaviour_at(path).unwrap();
        (&behaviour.id, &behaviour.scope.expressions[expr as usize].op)
    }

    fn saw(&self, tick: u32, path: u64, expr: u32, value: Value) -> bool {
        self.ticks[tick as usize - 1].1.values.contains(&(path, expr, value))
            || *self.op(tick, path, expr).1 == Op::Constant(value)
    }

    /// The same tick again, with one condition forced to the other answer.
    fn forcing(&self, tick: u32, path: u64, expr: u32, answer: bool) -> Witness {
        let mut bench = self.ticks[tick as usize - 1].0.clone();
        let (mut definition, id) = (bench.agent.program().definition().clone(), self.op(tick, path, expr).0);
        let behaviour = definition.behaviours.iter_mut().find(|behaviour| behaviour.id == id).unwrap();
        behaviour.scope.expressions[expr as usize].op = Op::Constant(answer.into());
        bench.agent = Agent::restore(&Program::new(definition).unwrap(), &bench.agent.save()).unwrap();
        Witness::of(&mut bench, &self.script[tick as usize - 1])
    }

    /// Answers how many of its causes were proved by forcing their condition.
    fn check(&self, answer: &Answer, context: &str) -> usize {
        assert!(!answer.causes.is_empty() && answer.sentences.len() <= 12, "{context}");
        for quote in &answer.quotes {
            assert!(self.saw(quote.tick, quote.path, quote.expr, quote.value), "{quote:?} in {context}");
            assert!(answer.text().contains(&quote.text), "{quote:?} in {context}");
            if let Value::Number(number) = quote.value {
                let shown: f32 = quote.text.rsplit(' ').next().unwrap().parse().unwrap();
                assert!((shown - number).abs() <= 0.051, "{quote:?} in {context}");
            }
        }
        let seen = |tick: u32| &self.ticks[tick as usize - 1].1;
        let is_proved = |cause: &&Cause| match **cause {
            Cause::Test { tick, path, expr, held, decided } => {
                assert!(self.saw(tick, path, expr, held.into()), "{cause:?} in {context}");
                let (was, would_be) = (seen(tick), self.forcing(tick, path, expr, !held));
                // A forced transition can still lose to one in another region, or change the tick before its own turn.
                let has_rival = was.moved.contains(&path);
                // A goal that no longer gives up runs its parts, even if they make it false all the same.
                let outline = self.recording.journal().look(ON_BENCH, tick).unwrap().outline();
                let parts = outline.locate(decided).into_iter().flat_map(|part| part.children()).map(|it| it.site());
                let differs = parts.chain([decided]).any(|site| was.fate(site) != would_be.fate(site));
                // Forced, a transition may only get as far as being blocked, and a row may be kept by its *stays while*.
                let meets_another_rule = was.hindrances != would_be.hindrances;
                assert!(
                    differs || has_rival || meets_another_rule || was.happenings != would_be.happenings,
                    "{cause:?} in {context}"
                );
                differs || meets_another_rule
            }
            Cause::Running { tick, site } => {
                let fate = seen(tick).fate(site);
                assert!(matches!(fate.last(), Some(Happening::Began | Happening::Resumed)), "{cause:?} in {context}");
                false
            }
            Cause::Happened { tick, site, happening } => {
                assert!(seen(tick).fate(site).contains(&happening), "{cause:?} in {context}");
                false
            }
            Cause::Failed { .. } => panic!("only the arena gives reasons: {context}"),
            Cause::Other => false,
        };
        answer.causes.iter().filter(is_proved).count()
    }
}

#[test]
fn every_quoted_value_was_recorded_and_every_blamed_condition_decided() {
    let (mut proved, mut blamed) = (0, 0);
    for seed in 0..60 {
        let project = random::project(seed);
        let edition = bench_edition(&project);
        let program = edition.programs()[0].clone();
        let (script, mut bench) = (random::script(seed, &program, 24), Bench::new(&program));
        if loops(&program, &script) {
            continue;
        }
        let mut recording = Recording::new(edition, 0, script_of(&program, &script));
        run(&mut recording, 24);
        let ticks = script.iter().map(|input| (bench.clone(), Witness::of(&mut bench, input))).collect();
        let evidence = Evidence { recording, script, ticks };
        for (tick, (behaviour, part)) in
            [1, 7, 16, 24].into_iter().flat_map(|it| coverable(&project).into_iter().map(move |part| (it, part)))
        {
            let Some(answer) = why::ask(evidence.recording.journal(), ON_BENCH, tick, behaviour, part) else {
                continue;
            };
            proved +=
                evidence.check(&answer, &format!("seed {seed}, tick {tick}: {} {}", answer.question, answer.text()));
            blamed += answer.causes.iter().filter(|cause| matches!(cause, Cause::Test { .. })).count();
        }
    }
    assert!(proved > 500 && proved * 100 > blamed * 97, "only {proved} of {blamed} conditions were proved");
}

#[test]
fn an_answer_says_when_it_is_about_an_older_version() {
    let project = hunter();
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    run(&mut recording, 10);
    let note = |recording: &Recording, tick| {
        let (behaviour, part) = part(&project, "Chase");
        why::ask(recording.journal(), ON_BENCH, tick, behaviour, part).unwrap().version_note(recording, tick)
    };
    assert_eq!(note(&recording, 10), None);
    recording.edit(bench_edition(&edited(&project, "power > 70", "power > 85")));
    run(&mut recording, 5);
    assert!(note(&recording, 10).is_some_and(|it| it.starts_with("An older version") && it.ends_with("tick 11.")));
    assert_eq!(note(&recording, 11), None);
}

#[test]
fn transitions_that_go_the_same_way_are_told_apart_and_bodies_read_as_on_the_canvas() {
    let attack = state("Attack", vec![]).doing("go_on").to("Search", Trigger::None, "danger").to(
        "Search",
        Trigger::BodyTrue,
        "",
    );
    let mut project = game(vec![machine("Main", vec![attack, state("Search", vec![])])]);
    let ModelSource::Own(model) = &mut project.model else { unreachable!() };
    model.actions.push(offered("go_on", true, Vec::new()));
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    run(&mut recording, 3);
    let answer = ask(&recording, "Search");
    for text in [
        "“Attack → Search (danger)” was not taken",
        "“Attack → Search (when it succeeds)” waits for the end of “Go on”",
    ] {
        assert!(answer.contains(text), "{answer}");
    }
    assert!(ask(&recording, "Attack → Search (danger)").contains("was not taken"));
}

#[test]
fn a_failure_that_repeats_keeps_its_reason() {
    let mut project = sample("xman");
    project.behaviours[0] = tree(&project.behaviours[0].name, action_with("move_to", &[("target", "nothing")]));
    let mut recording = Recording::new(arena_edition(&project), 1, Vec::new());
    run(&mut recording, 120);
    let (behaviour, xman) = (&project.behaviours[0], recording.journal().agents().next().unwrap().0);
    let saved = Recording::from_bytes(&recording.to_bytes().unwrap()).unwrap();
    for journal in [recording.journal(), saved.journal()] {
        let answer = why::ask(journal, xman, 120, behaviour.id, behaviour.tree().unwrap().root.unwrap()).unwrap();
        assert!(answer.text().ends_with("because it has no target."));
        assert!(matches!(answer.causes[..], [Cause::Failed { tick: 120, reason: Reason::NoTarget, .. }]));
    }
}

#[test]
fn a_named_condition_is_opened_to_say_which_part_failed() {
    let mut project = game(vec![tree("Hunter", priority(vec![("bold(70)", action("Chase")), ("", action("Rest"))]))]);
    let level = || vec![Parameter::new("level", Type::Number)];
    project.expressions = vec![
        named("bold", level(), Means::Condition("not danger and strong(level)".into())),
        named("strong", level(), Means::Condition("power > level".into())),
    ];
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    sense(&mut recording, "power", 42);
    run(&mut recording, 1);
    let (behaviour, chase) = part(&project, "Chase");
    let text = ethogram_core::why::ask(recording.journal(), ON_BENCH, 1, behaviour, chase).unwrap().text();
    assert!(text.contains("“bold 70”, and power was 42."), "{text}");
    assert!(text.contains("“bold 70” means “not danger and strong 70”, and its part “strong 70” was false."), "{text}");
    assert!(text.contains("“strong 70” means “power above 70”, which was false."), "{text}");
}
