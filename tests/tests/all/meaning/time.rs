//! Time is not lost between timers.

use ethogram_core::Project;
use ethogram_runtime::internal::Random;

use super::*;
use crate::semantics::with;

/// Every way to draw "wave once every `period` seconds".
fn loops(period: &str) -> Vec<(&'static str, Project)> {
    let pause = || wait(period, "", "");
    let half = || wait(&format!("{period} / 2"), "", "");
    let round = || sequence(vec![action("wave"), pause()]);
    let of_tree = |root| with(vec![tree("Main", root)]);
    let after = || Trigger::After(period.into());
    let waving = |name| state(name, vec![]).with(|state| state.entry = vec![Step::Do(Invocation::new("wave", &[]))]);
    let repeating =
        |name| state("Fire", vec![]).running(name).with(|it| it.body.iter_mut().for_each(|body| body.repeat = true));
    let once =
        || machine("Once", vec![waving("A").to("End", after(), ""), state("End", vec![]).kind(StateKind::Final)]);
    let mailing = waving("A").with(|state| state.entry.push(Step::Send(crate::semantics::send("ping", period))));
    let drive = |steps: Vec<Deed>, rest| {
        let mut drive = Drive { rest: Amount::Fixed(rest), ..Drive::new(id("drive"), "Fire", "1") };
        let steps =
            steps.into_iter().zip(["first", "second"]).map(|(deed, name)| PlanStep::new(id(name), deed)).collect();
        drive.plans =
            vec![Plan { id: id("plan"), name: String::new(), score: Formula::default(), parallel: false, steps }];
        let drives = Drives { drives: vec![drive], ..Drives::default() };
        with(vec![Behaviour::new(id("drives"), "Main", Graph::Drives(Box::new(drives)))])
    };
    let wave = || Deed::Action(Invocation::new("wave", &[]));
    vec![
        ("the root", of_tree(round())),
        ("a wait first", of_tree(sequence(vec![pause(), action("wave")]))),
        ("two halves", of_tree(sequence(vec![half(), action("wave"), half()]))),
        ("continuous", of_tree(round().until(""))),
        ("Repeat", of_tree(repeat("100000", false, round()))),
        ("Repeats in each other", of_tree(repeat("3", false, repeat("2", false, round())))),
        ("together", of_tree(together(vec![action("wave"), pause(), half()]))),
        ("Cooldown", of_tree(cooldown(period, action("wave")))),
        ("a cooling row", of_tree(priority(vec![("", cooldown(period, action("wave"))), ("", action("walk"))]))),
        ("Time limit", of_tree(time_limit(period, sequence(vec![action("wave"), action("walk")])))),
        ("a delay", with(vec![machine("Main", vec![waving("A").to("A", after(), "")])])),
        ("a delayed event", with(vec![machine("Main", vec![mailing.to("A", on("ping"), "")])])),
        ("a machine that ends", with(vec![once()])),
        ("a repeating body", with(vec![machine("Main", vec![repeating("Round")]), tree("Round", round())])),
        ("a repeating machine", with(vec![machine("Main", vec![repeating("Once")]), once()])),
        (
            "a state that is entered again",
            with(vec![
                machine("Main", vec![state("A", vec![]).running("Round").to("A", Trigger::BodyEnded, "")]),
                tree("Round", round()),
            ]),
        ),
        ("a drive's wait", drive(vec![wave(), Deed::Wait(period.into())], 0.0)),
        ("a drive's rest", drive(vec![wave()], period.parse().unwrap())),
    ]
}

fn waves(run: &mut Run, length_ms: f64) -> usize {
    run.trace(&format!("'dt': {length_ms}")).calls.iter().filter(|call| *call == "start wave").count()
}

#[test]
fn every_loop_keeps_its_rate_at_any_tick_length_up_to_half_its_period() {
    for seed in 0..8 {
        let mut random = Random::seeded(seed);
        let period_ms = 2 * random.between(20, 150);
        for (drawing, project) in loops(&(period_ms as f64 / 1000.0).to_string()) {
            // A Wait of half the period needs ticks of half its own length.
            let longest = period_ms as f64 / if ["two halves", "together"].contains(&drawing) { 4.0 } else { 2.0 };
            let steady = 3.0 + random.fraction() * (longest - 4.0);
            let mut run = Run::of(&project);
            let mut count = waves(&mut run, 0.0);
            let mut now_ms = 0.0;
            while now_ms < 30.5 * period_ms as f64 {
                let length_ms = if seed % 2 == 0 { steady } else { 1.0 + random.fraction() * (longest - 2.0) };
                count += waves(&mut run, length_ms);
                now_ms += length_ms;
            }
            assert!(
                (30..=31).contains(&count),
                "seed {seed}: {drawing} ran {count} times in 30 periods of {period_ms} ms"
            );
        }
    }
}

#[test]
fn a_long_tick_is_not_made_up_for() {
    for (drawing, project) in loops("0.1") {
        let mut run = Run::of(&project);
        waves(&mut run, 10.0);
        let count = waves(&mut run, 5000.0) + (0..25).map(|_| waves(&mut run, 10.0)).sum::<usize>();
        assert!((2..=4).contains(&count), "{drawing} ran {count} times");
    }
}

#[test]
fn time_is_carried_only_by_the_timer_that_has_just_come_due() {
    let rows = vec![("a", sequence(vec![wait("0.1", "", ""), action("wave")])), ("b", wait("0.01", "", ""))];
    Run::tree(priority(rows)).expect(&[
        ("'set': {'b': true}", "running"),
        ("", "true"),
        ("'set': {'b': false}", "false"),
        ("'set': {'a': true}", "running"),
        ("'dt': 99", "running"),
        ("'dt': 1", "true, start wave"),
    ]);
}
