//! GAIA's standings, shares, plans, inheritance and views.

use ethogram_core::project::{Bend, Continuous};
use ethogram_runtime::{Status, Value};
use ethogram_tests::draw;

use super::*;

fn switch(drive: &str, to: &str) -> Json {
    json!({ "do": { "switch": { "drive": drive, "to": to } } })
}

#[test]
fn a_drive_is_activated_above_its_threshold_and_can_stay_so_below_it() {
    let mut play = Play::new(json!({ "drives": [
        with(drive("Idle", "0", &[act("walk")]), json!({ "standing": "activated", "permanent": true })),
        with(drive("Flee", "a", &[act("run")]), json!({ "stays_above": 0.2 })),
    ] }));
    let said = [0.5, 0.51, 0.3, 0.2, 0.4].map(|a| play.set("a", a).tick());
    assert_eq!(said, ["start walk", "stop walk, start run", "", "stop run, start walk", ""]);
}

#[test]
fn the_urgency_follows_the_curve_that_is_drawn() {
    for (shape, name) in [
        (Bend::Straight, "straight"),
        (Bend::SlowStart, "slow_start"),
        (Bend::FastStart, "fast_start"),
        (Bend::SCurve, "s_curve"),
    ] {
        for (along, margin) in [0.1, 0.4, 0.7, 0.95].into_iter().flat_map(|along| [(along, -0.002), (along, 0.002)]) {
            let settings =
                json!({ "curve": { "shape": name, "from": 100, "to": 20 }, "threshold": shape.at(along) + margin });
            let mut play = Play::new(json!({ "drives": [with(drive("Heal", "health", &[act("think")]), settings)] }));
            assert_eq!(play.set("health", 100.0 - 80.0 * along).tick().is_empty(), margin > 0.0, "{name} at {along}");
        }
    }
}

#[test]
fn attention_is_held_in_shares() {
    let minding = |name, urgency, share, action| {
        with(drive(name, urgency, &[act(action)]), json!({ "needs": [{ "resource": "Attention", "amount": share }] }))
    };
    let drives = [
        minding("Walk", "0.7", "0.3", "walk"),
        minding("Chat", "0.6", "0.7", "talk"),
        minding("Aim", "a", "0.6", "shoot"),
        minding("Pray", "b", "", "think"),
    ];
    let mut play = Play::new(json!({ "resources": [{ "name": "Attention" }], "drives": drives }));
    assert_eq!(play.tick(), "start walk, start talk");
    assert_eq!(play.set("a", 0.9).tick(), "stop talk, start shoot");
    assert_eq!(play.set("b", 1.0).tick(), "stop shoot, stop walk, start think");
}

#[test]
fn a_sequence_goes_on_in_the_same_tick_and_ends_at_the_first_failure() {
    let errand = drive("Errand", "0.9", &[act("walk"), act("run"), act("talk")]);
    let mut play =
        Play::new(json!({ "drives": [errand, drive("Stroll", "0.6", &[step("walk", "best(packs, yes, 0)")])] }));
    assert_eq!(play.list("packs", &[5]).tick(), "start walk");
    assert_eq!(play.end("walk", true).tick(), "start run");
    assert_eq!(play.end("run", false).tick(), "");
    let said: Vec<String> = (0..10).map(|_| play.tick()).filter(|said| !said.is_empty()).collect();
    assert_eq!(said, ["start walk 5", "stop walk 5, start walk"], "it rests for a second");
}

#[test]
fn parallel_steps_run_together_unless_they_conflict() {
    let plan = json!({ "parallel": true, "steps": [act("walk"), act("run"), act("talk")] });
    let mut play =
        Play::new(json!({ "drives": [{ "name": "Busy", "urgency": "1", "needs": [legs()], "plans": [plan] }] }));
    assert_eq!(play.tick(), "start walk, start talk");
    assert_eq!(play.end("walk", true).tick(), "start run");
    assert_eq!(play.end("run", false).tick(), "stop talk");
}

fn planner(compete: bool) -> Play {
    let plans = [("a", "talk"), ("b", "think"), ("c", "use")]
        .map(|(score, action)| json!({ "score": score, "steps": [act(action)] }));
    let mut play =
        Play::new(json!({ "drives": [{ "name": "Try", "urgency": "1", "compete": compete, "plans": plans }] }));
    assert_eq!(play.set("a", 1.0).set("b", 2.0).tick(), "start think");
    play
}

#[test]
fn plans_are_tried_best_first_or_else_compete() {
    let mut play = planner(false);
    assert_eq!(play.set("c", 3.0).tick(), "");
    assert_eq!(play.end("think", false).tick(), "start use");
    assert_eq!(play.end("use", true).tick(), "");
    assert_eq!(play.tick(), "start use");

    let mut play = planner(true);
    assert_eq!(play.set("c", 3.0).tick(), "stop think, start use");
    assert_eq!(play.set("c", 0.0).set("b", 0.5).tick(), "stop use, start talk");
}

#[test]
fn a_competing_plan_that_cannot_run_gives_way_to_one_that_can() {
    let plans = [json!({ "score": "2", "steps": [act("run")] }), json!({ "steps": [act("talk")] })];
    let call = json!({ "name": "Summon", "urgency": "0.6", "compete": true, "plans": plans });
    let mut play = Play::new(json!({ "drives": [call, drive("Flee", "a", &[act("walk")])] }));
    assert_eq!(play.tick(), "start run");
    assert_eq!(play.set("a", 1.0).tick(), "stop run, start walk, start talk");
    assert_eq!(play.set("a", 0.0).tick(), "stop walk, stop talk, start run");
}

#[test]
fn an_inanimate_drive_runs_only_when_delegated_to_and_an_excluded_one_never() {
    let go = with(drive("Go", "1", &[act("walk")]), json!({ "standing": "inanimate", "needs": [legs()] }));
    let plans = [json!({ "steps": [{ "do": { "delegate": "Go" } }] }), json!({ "steps": [act("talk")] })];
    let visit = json!({ "name": "Visit", "urgency": "a", "needs": [legs()], "plans": plans });
    let mut play = Play::new(json!({ "drives": [go, visit, drive("Ban", "b", &[switch("Go", "excluded")])] }));
    assert_eq!(play.tick(), "");
    assert_eq!(play.set("a", 0.8).tick(), "start walk");
    assert_eq!(play.set("b", 1.0).tick(), "stop walk, start talk");
    assert!(play.agent.set_variable("Go standing", Value::Whole(0)));
    assert_eq!(play.set("b", 0.0).tick(), "stop talk, start walk");
}

#[test]
fn a_guard_adds_overrides_and_excludes_and_follows_later_changes() {
    let human = |chat: &str| {
        let all = [
            drive("Work", "0.6", &[act("walk")]),
            drive("Chat", "0.6", &[act(chat)]),
            drive("Nap", "1", &[act("think")]),
        ];
        drives("Human", json!({ "drives": all }))
    };
    let own = [drive("Work", "0.6", &[act("run")]), drive("Fight", "0.7", &[act("shoot")])];
    let guard = drives("Guard", json!({ "extends": "Human", "excluded": ["Nap"], "drives": own }));
    let mut play = Play::of(vec![guard.clone(), human("talk")]);
    assert_eq!(play.tick(), "start shoot, start run, start talk");
    assert_eq!(play.reload(vec![guard, human("pay")]), "stop talk");
    assert_eq!(play.tick(), "start pay");
}

#[test]
fn an_edited_standing_takes_effect_in_a_running_agent() {
    let set = |standing: &str| {
        vec![drives(
            "Main",
            json!({ "drives": [with(drive("Go", "1", &[act("walk")]), json!({ "standing": standing }))] }),
        )]
    };
    let mut play = Play::of(set("animate"));
    play.tick();
    play.reload(set("excluded"));
    assert_eq!(play.tick(), "stop walk");
}

#[test]
fn it_calls_and_is_called_by_a_tree() {
    let inner = drives(
        "Inner",
        json!({ "until": "done", "drives": [
        drive("Errand", "0.6", &[json!({ "do": { "call": { "name": "Stroll" } } })]),
        drive("Flee", "a", &[act("run")]),
    ] }),
    );
    let stroll = draw::tree("Stroll", draw::action("walk").with(|node| node.continuous = Some(Continuous::default())));
    let mut play = Play::of(vec![
        draw::tree("Outer", draw::sequence(vec![draw::call("Inner", &[]), draw::action("wave")])),
        inner,
        stroll,
    ]);
    assert_eq!(play.tick(), "start walk");
    assert_eq!(play.set("a", 1.0).tick(), "stop walk, start run", "a call needs the channels of what it calls");
    assert_eq!(play.set("done", 1.0).tick(), "stop run, start wave");
    assert_eq!(play.status, Status::Success);
}

fn viewer(view: Json) -> Play {
    let views = [with(json!({ "name": "seen", "reading": "a" }), view)];
    Play::new(json!({ "drives": [with(drive("React", "seen + b", &[act("think")]), json!({ "views": views }))] }))
}

#[test]
fn a_view_filters_smooths_and_extrapolates() {
    assert_eq!(viewer(json!({ "filter": "seen * 2" })).set("a", 0.3).tick(), "start think");

    let mut play = viewer(json!({ "smoothing": 0.4 }));
    assert_eq!([0.0, 1.0, 1.0, 1.0].map(|a| play.set("a", a).tick()), ["", "", "", "start think"]);

    let unseen = |seconds: f32| {
        let mut play = viewer(json!({ "available": "ready", "extrapolate": seconds }));
        play.set("ready", 1.0).set("a", 0.05).tick();
        play.set("a", 0.15).tick();
        let ticks = (0..9).position(|_| !play.set("ready", 0.0).tick().is_empty());
        assert!(!play.host.reads.contains_key("a"));
        ticks
    };
    assert_eq!([0.0, 0.3, 1.0].map(unseen), [None, None, Some(3)]);
}

#[test]
fn the_urgency_is_computed_again_only_on_a_significant_change() {
    let mut play = viewer(json!({ "significant": 0.25 }));
    play.tick();
    for a in [0.1, 0.2] {
        assert_eq!(play.set("b", 1.0).set("a", a).tick(), "");
        assert!(!play.host.reads.contains_key("b"));
    }
    assert_eq!(play.set("a", 0.3).tick(), "start think");
}

#[test]
fn only_what_animate_drives_need_is_read() {
    let tool = json!([{ "resource": "Tools", "name": "tool", "required": ["is_carried(it)"] }]);
    let watcher = json!({ "standing": "inanimate", "views": [{ "name": "seen", "reading": "c" }] });
    let banned = json!({ "standing": "excluded", "for_each": { "name": "foe", "among": "enemies" } });
    let mut play = Play::new(json!({ "resources": [{ "name": "Tools", "among": "weapons" }], "drives": [
        with(drive("Weak", "a", &[needing(tool, "use", "tool")]), json!({ "goal": "done" })),
        with(drive("Asleep", "b + seen", &[act("think")]), watcher),
        with(drive("Banned", "health", &[act("talk")]), banned),
    ] }));
    let reads = |play: &mut Play| (play.tick(), format!("{:?}", play.host.reads)).1;
    assert_eq!(reads(play.list("weapons", &[1, 2]).mark("is_carried", &[(1, 1.0)])), r#"{"a": 1}"#);
    assert_eq!(reads(play.set("a", 1.0)), r#"{"a": 1, "done": 1, "is_carried": 2, "weapons": 3}"#);
    assert!(play.agent.set_variable("Asleep standing", Value::Whole(0)));
    assert_eq!(reads(&mut play), r#"{"a": 1, "b": 1, "c": 1, "done": 1, "is_carried": 1, "weapons": 3}"#);
}
