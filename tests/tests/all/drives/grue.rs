//! Gordon and Logan's resources, programs and arbitrator.

use super::*;

/// One drive that shoots with whatever its variable binds.
fn armed(need: Json) -> Play {
    let need = with(json!({ "resource": "Weapons", "name": "weapon" }), need);
    let drives = [drive("Fight", "1", &[needing(json!([need]), "shoot", "weapon")])];
    Play::new(json!({ "resources": [{ "name": "Weapons", "among": "weapons" }], "drives": drives }))
}

fn bound(need: &Json, arrange: impl FnOnce(&mut Play) -> &mut Play) -> String {
    arrange(&mut armed(need.clone())).tick()
}

#[test]
fn of_three_weapons_the_rocket_launcher_is_preferred_only_when_it_is_carried() {
    let need = json!({ "required": ["is_carried(it)"], "preferred": ["is_rocket_launcher(it)"] });
    let carrying = |carried: &[(u64, f32)]| {
        bound(&need, |play| {
            play.list("weapons", &[1, 2, 3]).mark("is_rocket_launcher", &[(3, 1.0)]).mark("is_carried", carried)
        })
    };
    assert_eq!(carrying(&[(1, 1.0), (2, 1.0)]), "start shoot 1");
    assert_eq!(carrying(&[(1, 1.0), (2, 1.0), (3, 1.0)]), "start shoot 3");
    assert_eq!(carrying(&[]), "");
}

#[test]
fn the_nearest_weapon_within_ten_units_is_bound_and_preferably_a_machine_gun() {
    let range = json!({ "value": "range_of(it)", "least": "0", "most": "10", "best": "lowest" });
    let need = json!({ "preferred": ["is_machine_gun(it)"], "ranges": [range] });
    let at = |ranges: [f32; 3], guns: &[(u64, f32)]| {
        let ranges = [(1, ranges[0]), (2, ranges[1]), (3, ranges[2])];
        bound(&need, |play| play.list("weapons", &[1, 2, 3]).mark("range_of", &ranges).mark("is_machine_gun", guns))
    };
    assert_eq!(at([9.0, 4.0, 7.0], &[]), "start shoot 2");
    assert_eq!(at([9.0, 4.0, 7.0], &[(1, 1.0), (3, 1.0)]), "start shoot 3");
    assert_eq!(at([10.5, 4.0, 7.0], &[(1, 1.0)]), "start shoot 2");
    assert_eq!(at([12.0, 10.0, 11.0], &[]), "start shoot 2");
    assert_eq!(at([12.0, 10.1, 11.0], &[]), "");
}

#[test]
fn a_soft_range_prefers_what_is_inside_and_then_what_misses_least() {
    let range = json!({ "value": "size_of(it)", "least": "30", "soft_least": true, "most": "40", "soft_most": true, "best": "highest" });
    let need = json!({ "ranges": [range] });
    let among = |sizes: &[(u64, f32)]| bound(&need, |play| play.list("weapons", &[1, 2, 3]).mark("size_of", sizes));
    assert_eq!(among(&[(1, 90.0), (2, 31.0), (3, 38.0)]), "start shoot 3");
    assert_eq!(among(&[(1, 90.0), (2, 27.0), (3, 45.0)]), "start shoot 2");
}

#[test]
fn a_binding_stays_while_it_is_available_even_if_a_better_one_comes() {
    let mut play = armed(json!({ "required": ["is_carried(it)"], "preferred": ["is_rocket_launcher(it)"] }));
    play.list("weapons", &[1, 3]).mark("is_rocket_launcher", &[(3, 1.0)]);
    assert_eq!(play.mark("is_carried", &[(1, 1.0)]).tick(), "start shoot 1");
    assert_eq!(play.mark("is_carried", &[(3, 1.0)]).tick(), "");
    assert_eq!(play.mark("is_carried", &[(1, 0.0)]).tick(), "stop shoot 1, start shoot 3");
    assert_eq!(play.list("weapons", &[]).tick(), "stop shoot 3");
}

fn shoppers(shared: bool) -> Play {
    let buy = |name, urgency, coins: &str, action| {
        drive(
            name,
            urgency,
            &[needing(json!([{ "resource": "Gold", "name": "purse", "amount": coins }]), action, "purse")],
        )
    };
    let gold = json!({ "name": "Gold", "among": "purses", "quantity": "size_of(it)", "shared": shared });
    let drives = [buy("Bread", "0.6", "8", "use"), buy("Sword", "0.9", "12", "pay"), buy("Ale", "a", "5", "talk")];
    let mut play = Play::new(json!({ "resources": [gold], "drives": drives }));
    play.list("purses", &[1]).mark("size_of", &[(1, 20.0)]).set("a", 0.55);
    play
}

#[test]
fn twenty_coins_are_divided_by_priority() {
    let mut play = shoppers(false);
    assert_eq!(play.tick(), "start pay 1, start use 1");
    assert_eq!(play.set("a", 0.7).tick(), "stop use 1, start talk 1");
    assert_eq!(play.mark("size_of", &[(1, 25.0)]).tick(), "start use 1");
    assert_eq!(play.mark("size_of", &[(1, 16.0)]).tick(), "stop talk 1, stop use 1");
}

#[test]
fn coins_that_are_spent_in_a_tick_are_not_given_again_in_it() {
    assert_eq!(shoppers(false).end("pay", true).tick(), "start pay 1, start use 1");
}

#[test]
fn a_shared_resource_serves_everyone() {
    assert_eq!(shoppers(true).tick(), "start pay 1, start use 1, start talk 1");
}

#[test]
fn an_agent_that_waits_for_a_health_pack_still_fights() {
    let any = |resource: &str, name: &str| json!([{ "resource": resource, "name": name }]);
    let near = with(needing(any("Enemies", "enemy"), "shoot", "enemy"), json!({ "when": "range_of(enemy) < 5" }));
    let mut play = Play::new(json!({
        "resources": [{ "name": "Packs", "among": "packs" }, { "name": "Enemies", "among": "enemies" }],
        "drives": [
            { "name": "Heal", "urgency": "1", "goal": "health > 50", "maintain": true },
            { "name": "Fight", "urgency": "0.7", "goal": "count(enemies) = 0", "maintain": true },
        ],
        "programs": [
            { "name": "Attack", "success": "count(enemies) = 0", "rules": [near, needing(any("Enemies", "enemy"), "run", "enemy")] },
            { "name": "Fetch", "success": "health > 50", "rules": [needing(any("Packs", "pack"), "walk", "pack")] },
        ],
    }));
    assert_eq!(play.set("health", 20.0).list("enemies", &[7]).mark("range_of", &[(7, 9.0)]).tick(), "start run 7");
    assert_eq!(play.list("packs", &[4]).tick(), "stop run 7, start walk 4", "in a conflict the lower gives way");
    assert_eq!(
        play.list("enemies", &[8, 7]).mark("range_of", &[(7, 3.0)]).tick(),
        "start shoot 7",
        "it keeps its enemy"
    );
    assert_eq!(play.set("health", 90.0).tick(), "stop walk 4");
}

#[test]
fn a_goal_is_pursued_again_when_its_condition_stops_holding() {
    let after_a_lapse = |maintain: bool, urgency: f32| {
        let settings = json!({ "goal": "done", "maintain": maintain, "stays_above": 0.2 });
        let mut play = Play::new(json!({ "drives": [with(drive("Tidy", "a", &[act("think")]), settings)] }));
        assert_eq!(play.set("a", 1.0).tick(), "start think");
        assert_eq!(play.set("done", 1.0).tick(), "stop think");
        assert_eq!(play.set("a", urgency).tick(), "");
        play.set("done", 0.0).tick()
    };
    assert_eq!([after_a_lapse(false, 1.0), after_a_lapse(true, 1.0)], ["start think"; 2]);
    // One that was achieved must pass its threshold again, while one that is maintained never stopped being active.
    assert_eq!([after_a_lapse(false, 0.4), after_a_lapse(true, 0.4)], ["", "start think"]);
}

#[test]
fn a_generator_keeps_a_goal_for_each_thing_and_the_filter_drops_the_weak() {
    let each = json!({ "name": "foe", "among": "enemies", "filter": "range_of(it) < 50", "capacity": 3 });
    let hunt = json!({ "name": "Hunt", "for_each": each, "urgency": "size_of(foe)", "goal": "is_dead(foe)" });
    let kill = json!({ "name": "Kill", "about": { "name": "prey" }, "success": "is_dead(prey)", "rules": [step("shoot", "prey")] });
    let mut play = Play::new(json!({ "drives": [hunt], "programs": [kill] }));
    play.mark("size_of", &[(1, 0.5), (2, 0.6), (3, 0.8), (4, 1.0), (5, 0.9)]).mark("range_of", &[(4, 99.0)]);
    assert_eq!(play.list("enemies", &[1, 2, 3, 4]).tick(), "start shoot 3");
    assert_eq!(play.mark("size_of", &[(2, 0.85)]).tick(), "stop shoot 3, start shoot 2");
    assert_eq!(play.mark("is_dead", &[(2, 1.0)]).tick(), "stop shoot 2, start shoot 3");
    let full = "“Hunt” keeps goals for 3 things, and found more. Narrow its filter, or let it keep more.";
    assert_eq!(play.list("enemies", &[5, 1, 2, 3]).tick(), full);
    assert_eq!(play.tick(), "");
    assert_eq!(play.list("enemies", &[5, 1]).tick(), "stop shoot 3, start shoot 5");
    assert_eq!(play.list("enemies", &[1]).tick(), "stop shoot 5");
}

#[test]
fn ties_go_to_the_earlier_drive_and_to_a_thing_that_nobody_holds() {
    let mut play =
        Play::new(json!({ "drives": [drive("First", "a", &[act("walk")]), drive("Second", "0.8", &[act("run")])] }));
    assert_eq!(play.tick(), "start run");
    assert_eq!(play.set("a", 0.8).tick(), "stop run, start walk");

    let user = |name, urgency, action| {
        drive(name, urgency, &[needing(json!([{ "resource": "Tools", "name": "tool" }]), action, "tool")])
    };
    let drives = [user("Strong", "a", "use"), user("Weak", "0.6", "pay")];
    let mut play = Play::new(json!({ "resources": [{ "name": "Tools", "among": "weapons" }], "drives": drives }));
    assert_eq!(play.list("weapons", &[1, 2]).tick(), "start pay 1");
    assert_eq!(play.set("a", 1.0).tick(), "start use 2");
}
