//! What goes on after each kind of patch, one rule a test.

use ethogram_core::project::*;
use ethogram_core::references::Subject;
use ethogram_core::{Project, compile, edit, names};
use ethogram_runtime::{Agent, Value};
use ethogram_tests::draw::{Branch, *};

use crate::semantics::{Run, WALK_ENDS, say, send, with};

/// A project, and an agent that has run in it.
pub struct Game {
    pub project: Project,
    pub run: Run,
}

impl Game {
    pub fn of(project: Project, ticks: &[&str]) -> Self {
        let mut run = Run::of(&project);
        ticks.iter().for_each(|input| _ = run.trace(input));
        Self { project, run }
    }

    fn tree(root: Branch, ticks: &[&str]) -> Self {
        Self::of(with(vec![tree("Main", root)]), ticks)
    }

    /// Saves, edits and restores. It answers the report.
    fn patch(&mut self, change: impl FnOnce(&mut Project)) -> Vec<String> {
        change(&mut self.project);
        let program = compile(&self.project, None).unwrap();
        let mut report = Vec::new();
        let tell = &mut |loss: ethogram_runtime::Loss<'_>| report.push(loss.to_string());
        self.run.agent = Agent::restore_reporting(&program, &self.run.agent.save(), tell).unwrap();
        report
    }

    fn delete(&mut self, part: Id) -> Vec<String> {
        self.patch(|project| edit::delete(&mut project.behaviours[0], &[part]).unwrap())
    }
}

#[test]
fn a_running_node_goes_on_wherever_it_now_is_among_its_siblings() {
    let walk = action("walk");
    let mut game = Game::tree(sequence(vec![walk.clone(), action("look"), action("wave")]), &[""]);
    let report = game.patch(|project| edit::reorder(&mut project.behaviours[0], walk.id(), 1).unwrap());
    assert_eq!(report, [""; 0]);
    game.run.expect(&[("", "running, update walk"), (WALK_ENDS, "true, update walk, start wave")]);
}

#[test]
fn a_group_whose_running_child_is_gone_goes_on_after_those_that_have_run() {
    let walk = action("walk");
    let mut game = Game::tree(sequence(vec![action("wave"), walk.clone(), action("look")]), &[""]);
    let wanted = [
        "A node or state that was running is gone or has moved.",
        "The action “walk” will be stopped in the next tick.",
    ];
    assert_eq!(game.delete(walk.id()), wanted);
    game.run.expect(&[("", "running, stop walk, start look")]);
}

#[test]
fn a_node_under_a_new_parent_is_stopped_before_it_starts_again() {
    let walk = action("walk");
    let mut game = Game::tree(goal("Go", condition("a"), walk.clone()), &["'set': {'a': true}"]);
    game.patch(|it| {
        _ = edit::wrap(&mut it.behaviours[0], &mut Ids::seeded(1), &[walk.id()], NodeKind::Not(None)).unwrap()
    });
    game.run.expect(&[("'set': {'a': false}", "running, stop walk, start walk")]);
}

#[test]
fn an_action_that_the_game_no_longer_offers_is_left_to_the_game() {
    let follow = action_with("follow", &[("handle", "target"), ("mood", "Calm")]);
    let mut game = Game::tree(sequence(vec![follow.clone(), action("walk")]), &[""]);
    let handle = game.run.agent.running_actions().next().unwrap().handle.0;
    let report = game.patch(|project| {
        edit::delete(&mut project.behaviours[0], &[follow.id()]).unwrap();
        let ModelSource::Own(model) = &mut project.model else { return };
        model
            .actions
            .iter_mut()
            .filter(|action| action.name == "follow")
            .for_each(|action| action.name = "lead".into());
    });
    assert_eq!(
        report[1],
        format!("The action with the handle {handle} does not go on, and the agent cannot stop it. End it.")
    );
    game.run.expect(&[("", "running, start walk")]);
}

#[test]
fn renamed_variables_options_actions_and_events_are_followed() {
    let steps = vec![
        set("n", "4"),
        set("feeling", "Angry"),
        Branch::leaf("", NodeKind::Send(send("ping", "0.05"))),
        group(
            GroupOp::And,
            Pace::Together,
            false,
            vec![action("walk"), sequence(vec![wait("", "", "ping"), action("wave")])],
        ),
    ];
    let mut project = with(vec![tree("Main", sequence(steps))]);
    project.variables.push(variable("feeling", Type::Choice("Mood".into())));
    let mut game = Game::of(project, &[""]);
    let report = game.patch(|project| {
        let renames = [
            (Subject::Variable { behaviour: None, name: "n".into() }, "laps"),
            (Subject::Option { choice: "Mood".into(), name: "Angry".into() }, "Furious"),
            (Subject::Action("walk".into()), "stroll"),
            (Subject::Event("ping".into()), "bell"),
        ];
        renames.iter().for_each(|(subject, name)| names::rename(project, subject, name).unwrap());
    });
    assert_eq!(report, [""; 0]);
    assert_eq!(["laps", "feeling"].map(|name| game.run.agent.variable(name)), [Some(4.into()), Some(Value::Choice(1))]);
    game.run.expect(&[("'dt': 100", "running, update walk, start wave")]);
}

#[test]
fn a_variable_keeps_what_its_new_type_and_range_can_hold() {
    let mut project = with(vec![tree("Main", action("walk"))]);
    project.variables = ["rounded", "bounded", "retyped", "zero"].map(|name| variable(name, Type::Number)).into();
    let mut game = Game::of(project, &[]);
    assert!(["rounded", "bounded", "retyped"].iter().all(|name| game.run.agent.set_variable(name, 6.7.into())));
    let report = game.patch(|project| {
        project.variables[0].ty = Type::Whole;
        project.variables[1].range = Some(Range(0.0, 2.0));
        project.variables[2] = Variable { initial: "yes".into(), ..variable("retyped", Type::YesNo) };
        project.variables[3].initial = "9".into();
        project.variables.push(Variable { initial: "3".into(), ..variable("new", Type::Whole) });
    });
    assert_eq!(report, ["“retyped” held a value that it can no longer have, so it has its starting value."]);
    let values = ["rounded", "bounded", "retyped", "zero", "new"].map(|name| game.run.agent.variable(name).unwrap());
    assert_eq!(values, [7.into(), 2.0.into(), true.into(), 0.0.into(), 3.into()]);
}

#[test]
fn a_state_that_stays_keeps_its_delay_and_one_that_is_new_counts_from_the_next_tick() {
    let after = |seconds: &str| Trigger::After(seconds.into());
    let top = || vec![state("A", vec![]).doing("walk").to("B", after("1"), ""), state("B", vec![]).doing("look")];
    let mut game = Game::of(with(vec![machine("Main", top())]), &["", "'dt': 900"]);
    game.patch(|project| {
        let delay = Transition {
            steps: vec![Step::Do(Invocation::new("wave", &[]))],
            ..Transition::new(id("soon"), after("0.04"), vec![])
        };
        edit::state_mut(&mut project.behaviours[0], id("A")).unwrap().transitions.push(delay);
    });
    game.run.expect(&[
        ("", "running, update walk"),
        ("'dt': 40", "running, start wave, update walk"),
        ("'dt': 40", "running, stop walk, start look"),
    ]);
}

#[test]
fn a_state_that_is_gone_has_its_exit_steps_run_only_by_a_live_reload() {
    let gone = state("Gone", vec![]).doing("walk").with(|state| state.exit = vec![say("bye")]);
    let mut game = Game::of(with(vec![machine("Main", vec![gone, state("Left", vec![]).doing("look")])]), &[""]);
    let mut reloaded = game.run.agent.clone();
    game.delete(id("Gone"));
    game.run.expect(&[("", "running, stop walk, start look")]);

    let mut host = ethogram_core::bench::BenchHost::new(reloaded.program());
    reloaded.reload(game.run.agent.program(), &mut host);
    assert_eq!(host.traced_calls(), ["stop walk", "start say(\"bye\",1)"]);
}

#[test]
fn a_history_remembers_its_state_by_id() {
    let inside = vec![
        state("First", vec![]).to("Second", on("ping"), ""),
        state("Second", vec![]).doing("look"),
        state("Back", vec![]).kind(StateKind::ShallowHistory),
    ];
    let top = vec![state("Work", inside).to("Away", on("alarm"), ""), state("Away", vec![]).to("Back", on("pong"), "")];
    let mut game = Game::of(with(vec![machine("Main", top)]), &["'events': ['ping', 'alarm']"]);
    game.patch(|project| edit::state_mut(&mut project.behaviours[0], id("Work")).unwrap().children.swap(0, 1));
    game.run.expect(&[("'events': ['pong']", "running, start look")]);
}

#[test]
fn a_change_to_a_called_behaviour_leaves_its_caller_running() {
    let look = action("look");
    let both = group(GroupOp::And, Pace::Together, false, vec![action("walk"), call("Watch", &[])]);
    let watch = tree("Watch", sequence(vec![look.clone(), wait("5", "", "")]));
    let mut game = Game::of(with(vec![tree("Main", both), watch]), &[""]);
    game.patch(|project| edit::delete(&mut project.behaviours[1], &[look.id()]).unwrap());
    game.run.expect(&[("", "running, stop look, update walk")]);
}

#[test]
fn a_letter_that_is_no_longer_sent_and_a_variant_that_is_gone_are_reported() {
    let sending = Branch::leaf("", NodeKind::Send(send("ping", "5")));
    let mut project = with(vec![tree("Main", sequence(vec![sending.clone(), action("walk"), action("look")]))]);
    project.behaviours[0].variants.push(Variant::new(id("elite"), "Elite"));
    let mut game = Game::of(project, &[""]);
    game.run.agent.switch_variant("Elite").unwrap();
    game.project.behaviours[0].variants.clear();
    let wanted = [
        "The agent's variant is gone, so it has its behaviour's defaults.",
        "An event that the agent had sent to itself will not arrive.",
    ];
    assert_eq!(game.delete(sending.id()), wanted);
}
