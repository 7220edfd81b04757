//! What a saved team carries over when its tables are patched.

use ethogram_core::project::{Id, Mean};

use super::*;

const LEARNT: [&str; 2] = ["Battle, Fit, charge: 1", "Battle, Fit, guard: 4"];

fn veterans() -> Party {
    let mut party = Party::new(&party(), &[("Tank", 80.0), ("Healer", 95.0)]);
    party.tick();
    assert!(party.members[0].bench.agent.set_variable("alarm", 7.into()));
    party.count("guard", 101);
    party
}

/// With new agents, so that all that they have comes from the team.
fn patched(change: impl FnOnce(&mut Project)) -> Party {
    let mut project = party();
    change(&mut project);
    let mut party = Party::new(&project, &[]);
    party.team = Coordinator::restore_mixed(party.team.programs(), &veterans().team.save()).unwrap();
    party
}

fn newcomers_variable(party: &mut Party, name: &str) -> Value {
    let mut agent = ethogram_runtime::Agent::new(party.team.program(), 0);
    party.team.instruct(Thing(2), &mut agent);
    agent.variable(name).unwrap()
}

#[test]
fn a_restored_team_carries_on_exactly() {
    let [mut kept, mut restored] = [veterans(), veterans()];
    for _ in 0..50 {
        restored.team = Coordinator::restore_mixed(restored.team.programs(), &restored.team.save()).unwrap();
        assert_eq!(restored.tick(), kept.tick());
        assert_eq!(restored.team.save(), kept.team.save());
    }
}

#[test]
fn means_and_roles_go_by_what_they_are_of_and_not_by_place() {
    let mut party = patched(|project| {
        let tank = table_in(project, "Tank");
        tank.levels.reverse();
        tank.goals.reverse();
        tank.goals[1].name = "parry".into();
    });
    assert_eq!(means_of(&party.team), ["Battle, Fit, parry: 4", "Battle, Fit, charge: 1"]);
    assert_eq!(newcomers_variable(&mut party, "captain"), true.into());

    let without_guard = patched(|project| {
        let tank = table_in(project, "Tank");
        tank.goals.remove(1);
        tank.cells[1].goal = tank.goals[1].id;
    });
    assert_eq!(means_of(&without_guard.team), LEARNT[..1]);
}

#[test]
fn a_team_can_lose_a_table_and_gain_one() {
    let alone = patched(|project| _ = project.behaviours.pop());
    assert_eq!(means_of(&alone.team), LEARNT);
    assert_eq!(means_of(&Coordinator::restore_mixed(&programs(&party()), &alone.team.save()).unwrap()), LEARNT);
}

#[test]
fn a_shared_variable_survives_a_rename_but_not_a_new_type() {
    let mut renamed = patched(|project| {
        project.variables[1].name = "alert".into();
        project.variables[1].formerly = vec!["alarm".into()];
    });
    assert_eq!(newcomers_variable(&mut renamed, "alert"), 7.into());
    let mut retyped = patched(|project| project.variables[1].ty = Type::Number);
    assert_eq!(newcomers_variable(&mut retyped, "alarm"), 0.0.into());
}

#[test]
fn newly_shipped_means_fill_only_what_the_team_did_not_know_and_never_undo_a_clearing() {
    let ship = |project: &mut Project| {
        let [intention, level] = ["battle", "fit"].map(|id| Id::parse(id).unwrap());
        let mean = |goal| Mean { intention, level, goal: Id::parse(goal).unwrap(), reward: 9.0, seconds: 5.0 };
        team_in(project, "Tank").means = vec![mean("charge"), mean("flee")];
    };
    let mut team = patched(ship).team;
    assert_eq!(means_of(&team), [LEARNT[0], LEARNT[1], "Battle, Fit, flee: 9"]);
    team.clear_experience();
    assert_eq!(Coordinator::restore_mixed(team.programs(), &team.save()).unwrap().means().count(), 0);
}
