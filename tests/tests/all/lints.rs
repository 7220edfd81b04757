//! The checker's warnings, their fixes, and the soundness of every "never".

use std::collections::{BTreeMap, HashSet};

use ethogram_core::bench::Bench;
use ethogram_core::lint::silence;
use ethogram_core::project::{
    Action, Behaviour, Continuous, Event, Formula, GroupOp, Id, Invocation, Node, NodeKind, Pace, Sending, StateKind,
    Step, Trigger, Type,
};
use ethogram_core::{Finding, Project, check, compile};
use ethogram_runtime::internal::Random;
use ethogram_runtime::{Happening, Observer, Place};
use ethogram_tests::draw::*;
use ethogram_tests::random;

fn project_of(behaviours: Vec<Behaviour>) -> Project {
    let mut model = random::model();
    model.actions[0].channels = vec!["legs".into()];
    model.actions.push(Action { channels: vec!["legs".into()], can_fail: false, ..offered("dance", true, vec![]) });
    project(model, behaviours)
}

fn codes(project: &Project) -> Vec<&'static str> {
    check(project).iter().map(|finding| finding.code).collect()
}

/// The project's one finding has this code and text. Silencing it hides it, and so does its fix if it has one.
#[track_caller]
fn expect(project: Project, code: &str, text: &str, has_fix: bool) {
    let [finding] = &check(&project)[..] else { panic!("{:#?}", check(&project)) };
    assert_eq!((finding.code, finding.is_error(), finding.fix.is_some()), (code, false, has_fix), "{finding}");
    assert!(finding.to_string().contains(text), "{finding}");

    let mut silenced = project.clone();
    silence(&mut silenced, finding);
    assert_eq!(codes(&silenced), [""; 0]);
    if let Some(fix) = &finding.fix {
        let mut fixed = project.clone();
        ethogram_core::edit::apply_fix(&mut fixed, &mut ethogram_core::project::Ids::seeded(1), fix).unwrap();
        assert_eq!(codes(&fixed), [""; 0]);
    }
}

fn with_tree(root: Branch) -> Project {
    project_of(vec![tree("Main", root)])
}

fn with_states(states: Vec<Nest>) -> Project {
    project_of(vec![machine("Main", states)])
}

#[test]
fn conditions_are_judged_over_yes_no_values_choices_and_ranges() {
    let never = [
        "power > 70 and power < 30",
        "power > 100",
        "a and not (a or b)",
        "mood = Calm and Angry = mood",
        "ammo > 2 and ammo < 3",
        "ammo = 1.5",
        "power + 10 > 80 and power < 30",
        "speed < power and power <= speed",
        "abs(speed) < 0 or count(others) < 0",
        "sees(Calm) and not sees(Calm)",
        "target = nothing and nothing != target",
        "if a then not a else a",
    ];
    let always = ["power >= 0", "a or not a", "mood = Calm or mood = Angry or mood = self", "ammo * 2 < 11", "a = a"];
    let either =
        ["power > 2 and power < 3", "power >= 100", "sees(Calm) and not sees(Angry)", "speed + 1 > speed", "yes"];
    for (tests, expected) in [(&never[..], &["never-true"][..]), (&always, &["always-true"]), (&either, &[])] {
        tests.iter().for_each(|test| assert_eq!(codes(&with_tree(condition(test))), expected, "{test}"));
    }
    expect(with_tree(condition(never[0])), "never-true", "“power above 70 and power below 30” is never true.", false);
}

#[test]
fn reasoning_that_grows_too_long_says_nothing() {
    let pairs = (0..40).map(|n| format!("(`size of`(target) + {n} > speed or speed * {n} > 1)"));
    let hard = format!("{} and (if a then (b != b) else no)", Vec::from_iter(pairs).join(" and "));
    assert_eq!(codes(&with_tree(condition(&hard))), [""; 0]);
}

#[test]
fn mistakes_in_trees_are_found_and_fixed() {
    let rows = priority(vec![("power > 30", action("walk")), ("power > 70", action("look"))]);
    expect(
        with_tree(rows),
        "covered",
        "“look” can never run: “walk”, above it, always applies first. Move “look” up.",
        true,
    );
    let rows =
        priority(vec![("a", action("walk")), ("b", action("walk")), ("not a", action("look")), ("", action("dance"))]);
    expect(with_tree(rows), "covered", "one of “walk” and “look”, above it,", false);

    let endless = |node: &mut Node| node.continuous = Some(Continuous::default());
    expect(with_tree(action("dance").with(endless)), "never-ends", "it has no “until”", false);
    expect(with_tree(action("dance").until("power < 0")), "never-ends", "“power below 0” is never true", false);
    assert_eq!(codes(&with_tree(action("walk").with(endless))), [""; 0]);
    assert_eq!(codes(&with_tree(priority(vec![("a", action("dance").with(endless))]))), [""; 0]);

    let eat = |approach| goal("Eat", goal("Reach", condition("a"), action(approach)), action("wave"));
    expect(with_tree(eat("walk")), "ignored-failure", "so “Eat” goes on as if it had worked", true);
    assert_eq!(codes(&with_tree(eat("dance"))), [""; 0]);

    let both = group(GroupOp::And, Pace::Together, false, vec![action("walk"), action("look"), call("Party", &[])]);
    let project = project_of(vec![tree("Main", both), tree("Party", action("dance"))]);
    expect(project, "channel-clash", "“Walk” and “Dance” can run together, and both need the legs.", true);

    let mut project = with_tree(action("walk"));
    project.behaviours[0].tree_mut().unwrap().insert(action("look").0.remove(0));
    expect(project, "unattached", "“look” is not attached", true);
}

#[test]
fn mistakes_in_machines_are_found_and_fixed() {
    let back = |name| state(name, vec![]).to("A", on("alarm"), "");
    let a = || state("A", vec![]);
    let covered = a().to("B", on("noise"), "").to("B", on("noise.loud"), "a");
    expect(
        with_states(vec![covered, back("B")]),
        "covered",
        "“A → B (on noise.loud, if a)” can never be taken: “A → B (on noise)”, above it,",
        true,
    );
    let delays = a().to("B", Trigger::After("5".into()), "").to("B", Trigger::After("2".into()), "");
    expect(with_states(vec![delays, back("B")]), "covered", "“A → B (after 2 s)” always applies first", false);
    // While something cannot be interrupted, both delays can come due, and the first drawn is then taken.
    let busy = state("Busy", vec![]).doing("walk").with(|state| state.uninterruptible = true);
    let held_up =
        state("A", vec![busy]).to("B", Trigger::After("5".into()), "").to("B", Trigger::After("2".into()), "");
    assert_eq!(codes(&with_states(vec![held_up, back("B")])), [""; 0]);
    let twins = a().to("B", on("noise"), "").to("B", on("noise"), "");
    expect(with_states(vec![twins, back("B")]), "covered", "(on noise), number 2” can never be taken", false);

    expect(with_states(vec![a().to("B", on("noise"), ""), back("B"), back("C")]), "unreachable", "“C”", false);
    expect(with_states(vec![a().to("B", on("noise"), ""), state("B", vec![])]), "no-way-out", "“B”", false);
    let inner = state("B", vec![state("C", vec![])]).to("A", on("alarm"), "");
    assert_eq!(codes(&with_states(vec![a().to("B", on("noise"), ""), inner])), [""; 0]);

    let regions = vec![a().doing("walk"), state("B", vec![]).doing("dance")];
    expect(with_states(vec![state("P", regions).kind(StateKind::Parallel)]), "channel-clash", "legs", false);
}

#[test]
fn waiting_for_a_failure_that_cannot_come_is_found() {
    let waiting = |state: Nest, behaviours: Vec<Behaviour>| {
        let states = vec![state.to("B", Trigger::BodyFalse, ""), self::state("B", vec![]).to("A", on("alarm"), "")];
        project_of([machine("Main", states)].into_iter().chain(behaviours).collect())
    };
    let (a, dead_end) = (|| state("A", vec![]), ["never-triggered", "no-way-out", "unreachable"]);
    assert_eq!(codes(&waiting(a().doing("dance"), vec![])), dead_end);
    assert_eq!(codes(&waiting(a().running("Party"), vec![tree("Party", action("dance"))])), dead_end);
    assert_eq!(codes(&waiting(a().doing("walk"), vec![])), [""; 0]);
    let with_way_out = a().doing("dance").to("B", Trigger::BodyTrue, "");
    expect(waiting(with_way_out, vec![]), "never-triggered", "waits for “Dance” to fail, and that cannot fail", false);
}

#[test]
fn a_warning_that_stands_on_no_node_is_silenced_alone_and_stays_so_in_the_file() {
    let mut project = with_tree(action("walk"));
    project.events = ["ping", "pong"].map(|name| Event { name: name.into(), ..Event::default() }).into();
    project.bindings.sensors.insert("gone".into(), "1".into());
    project.behaviours[0].formerly.push("Old".into());
    project.main = Some("Old".into());
    for left in (0..4).rev() {
        let first = check(&project).remove(0);
        silence(&mut project, &first);
        project = ethogram_core::file::from_text(&ethogram_core::file::to_text(&project)).unwrap();
        assert_eq!(codes(&project).len(), left, "after {first}");
    }
}

#[test]
fn an_instant_loop_comes_with_values_that_set_it_off() {
    let pair = |there: &str, back: &str| {
        with_states(vec![
            state("A", vec![]).to("B", Trigger::None, there),
            state("B", vec![]).to("A", Trigger::None, back),
        ])
    };
    let text = "“A → B → A” can go round for ever within one tick, for example when power is 40, sees(Angry) is yes and mood is Calm.";
    expect(pair("power > 30 and sees(Angry)", "power < 70 and mood = Calm"), "instant-loop", text, false);
    expect(pair("power + speed > 30", "power < speed"), "instant-loop", "power is 0 and speed is 50", false);
    assert_eq!(codes(&pair("power > 70", "power < 30")), [""; 0]);
    assert_eq!(codes(&pair("a", "time_here() > 1")), [""; 0]);

    let raise = vec![Step::Raise(Invocation::new("alarm", &[]))];
    expect(
        with_states(vec![state("A", vec![]).to("A", on("alarm"), "").taking(raise)]),
        "instant-loop",
        "A → A",
        false,
    );
    let count = vec![Step::Set { variable: "laps".into(), of: Default::default(), value: "laps + 1".into() }];
    let mut counting = with_states(vec![state("A", vec![]).to("A", Trigger::None, "laps < 9").taking(count)]);
    counting.variables.push(variable("laps", Type::Whole));
    assert_eq!(codes(&counting), [""; 0]);
}

#[test]
fn unused_events_and_variables_are_found() {
    let with_variable = |root| {
        let mut project = with_tree(root);
        project.variables.push(variable("laps", Type::Whole));
        project
    };
    expect(with_variable(action("walk")), "never-read", "“laps”", true);
    expect(with_variable(set("laps", "1")), "never-read", "“laps”", false);
    expect(with_variable(condition("laps > 1")), "never-set", "“laps”", false);
    let with_event = |root| {
        let mut project = with_tree(root);
        project.events.push(Event { name: "ping".into(), ..Event::default() });
        project
    };
    let send =
        || Branch::leaf("", NodeKind::Send(Sending { event: Invocation::new("ping", &[]), ..Sending::default() }));
    expect(with_event(send()), "never-heard", "“ping”", false);
    expect(with_event(wait("", "", "ping")), "never-sent", "“ping”", false);
    assert_eq!(codes(&with_event(sequence(vec![send(), wait("", "", "ping"), wait("", "", "alarm")]))), [""; 0]);
}

/// Replaces many conditions with ones over few values, so that they often contradict or cover each other.
fn sharpen(project: &mut Project, seed: u64) {
    let mut random = Random::seeded(seed);
    let mut pick = move |items: &[&'static str]| items[random.between(0, items.len() as u64 - 1) as usize];
    let mut sharpen = |formula: &mut Formula| {
        let mut atom = || match pick(&["flag", "number", "number"]) {
            "flag" => {
                pick(&["a", "not a", "b", "not b", "flag", "not flag", "mood = Calm", "mood != Calm", "heard(ping)"])
                    .into()
            }
            _ => format!(
                "{} {} {}",
                pick(&[
                    "power",
                    "ammo",
                    "ammo",
                    "fear",
                    "ammo * 2",
                    "abs(ammo)",
                    "ammo % 3",
                    "power / 20",
                    "-ammo",
                    "ping.count"
                ]),
                pick(&["<", "<=", "=", "!=", ">", ">="]),
                pick(&["0", "2", "2.5", "5", "-5", "10", "100", "ammo", "min(fear, 3)"])
            ),
        };
        let (first, second) = (atom(), atom());
        match pick(&["keep", "one", "and", "and", "or"]) {
            "keep" => {}
            "one" => formula.0 = first,
            word => formula.0 = format!("{first} {word} {second}"),
        }
    };
    for behaviour in &mut project.behaviours {
        for node in behaviour.tree_mut().into_iter().flat_map(|tree| tree.nodes.values_mut()) {
            node.continuous.iter_mut().for_each(|continuous| sharpen(&mut continuous.until));
            match &mut node.kind {
                NodeKind::Condition(test) => sharpen(test),
                NodeKind::Priority { rows, .. } => rows.iter_mut().for_each(|row| sharpen(&mut row.when)),
                _ => {}
            }
        }
        for state in behaviour.machine_mut().into_iter().flat_map(|machine| machine.states.values_mut()) {
            state.transitions.iter_mut().filter(|each| !each.when.is_blank()).for_each(|each| sharpen(&mut each.when));
        }
    }
}

/// What a finding says can never happen to which part.
fn ruled_out(project: &Project, finding: &Finding) -> Vec<(Id, Happening)> {
    let Some((behaviour, part)) = finding.site.behaviour.and_then(|id| project.behaviour(id)).zip(finding.site.part)
    else {
        return Vec::new();
    };
    let about = finding.site.formula.as_ref().map(|(formula, _)| formula);
    let node = behaviour.tree().map(|tree| &tree.nodes[&part]);
    let transition = behaviour.machine().and_then(|machine| machine.transition(part)).map(|(_, transition)| transition);
    let began = |id| (id, Happening::Began);
    let is_until = node.and_then(|node| node.continuous.as_ref()).is_some_and(|each| Some(&each.until) == about);
    // A warning about what a node tests says nothing of the result that its settings then give it.
    let is_overruled = node.is_some_and(|node| node.forced.is_some() || node.run_limit.is_some());
    let mut impossible = match (finding.code, node.map(|node| &node.kind)) {
        ("never-true", _) if is_until => vec![(part, Happening::Ended(true))],
        ("never-true", Some(NodeKind::Condition(_))) => vec![(part, Happening::Ended(true))],
        ("always-true", Some(NodeKind::Condition(_))) => vec![(part, Happening::Ended(false))],
        ("never-true", Some(kind @ NodeKind::Goal { .. })) => {
            kind.children().into_iter().map(|child| began(child.1)).collect()
        }
        ("never-true", Some(NodeKind::Priority { rows, .. })) => {
            rows.iter().filter(|row| Some(&row.when) == about).map(|row| began(row.child)).collect()
        }
        ("never-true", _) if transition.is_some_and(|each| Some(&each.when) == about) => vec![began(part)],
        ("never-triggered", _) if transition.is_some_and(|each| each.trigger == Trigger::BodyFalse) => {
            vec![began(part)]
        }
        ("covered", _) if about.is_none() => vec![began(part)],
        ("unreachable" | "unattached", _) => vec![began(part)],
        ("never-ends", _) => vec![(part, Happening::Ended(true)), (part, Happening::Ended(false))],
        ("no-way-out", _) => {
            let state = &behaviour.machine().unwrap().states[&part];
            Vec::from_iter(
                state.transitions.iter().all(|each| each.targets != [part]).then_some((part, Happening::Left)),
            )
        }
        _ => Vec::new(),
    };
    impossible.retain(|(_, happening)| !(is_overruled && matches!(happening, Happening::Ended(_))));
    impossible
}

#[derive(Default)]
struct Seen(HashSet<(Id, String)>);

impl Observer for Seen {
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        self.0.extend(Id::parse(place.id).map(|id| (id, format!("{happening:?}"))));
    }
}

#[test]
fn nothing_that_is_declared_impossible_happens() {
    let seeds = std::env::var("ETHOGRAM_SEEDS").map_or(300, |count| count.parse().unwrap());
    let mut claims: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in 0..seeds {
        let mut project = random::project(seed);
        if seed % 4 > 0 {
            sharpen(&mut project, seed);
        }
        let (findings, mut seen) = (check(&project), Seen::default());
        for behaviour in &project.behaviours {
            let program = compile(&project, Some(&behaviour.name)).unwrap();
            let mut bench = Bench::new(&program);
            for input in random::script(seed, &program, 60) {
                input.prepare(&mut bench.host);
                bench.events = input.events;
                bench.tick(input.elapsed, &mut seen);
                // A runaway loop drops what was due, which the promise leaves out.
                if bench.host.faults.iter().any(|fault| fault.contains("looping")) {
                    break;
                }
            }
        }
        for finding in &findings {
            for (part, happening) in ruled_out(&project, finding) {
                assert!(
                    !seen.0.contains(&(part, format!("{happening:?}"))),
                    "seed {seed}: {happening:?} after: {finding}"
                );
                *claims.entry(finding.code).or_default() += 1;
            }
        }
    }
    println!("claims tried: {claims:?}");
    for code in ["never-true", "always-true", "covered", "unreachable", "no-way-out", "never-ends"] {
        assert!(claims.get(code).is_some_and(|&count| count >= 5), "too few of {code} were tried: {claims:?}");
    }
}

#[test]
fn a_state_that_only_a_stopped_machines_history_enters_is_reachable() {
    let route = state("Route", vec![state("First", vec![]).to("Second", on("alarm"), ""), state("Second", vec![])]);
    let last = state("Last", vec![]).kind(StateKind::ShallowHistory).with(|state| state.initial = vec![id("Second")]);
    let mut patrol = machine("Patrol", vec![route, last]);
    patrol.machine_mut().unwrap().initial = vec![id("Last")];
    let main = tree("Main", priority(vec![("a", action("wave")), ("", call("Patrol", &[]))]));
    assert!(!codes(&project_of(vec![main, patrol])).contains(&"unreachable"));
}

#[test]
fn the_samples_have_no_warnings() {
    for sample in ethogram_samples::ALL {
        let project = ethogram_core::file::from_text(sample.text).unwrap();
        let lines =
            Vec::from_iter(check(&project).iter().map(|finding| format!("{}: {finding}", finding.place(&project))));
        assert_eq!(lines, [""; 0], "{}", sample.name);
    }
}
