use ethogram_core::arena::experience_of;
use ethogram_core::project::{Record, Share};
use ethogram_runtime::{Coordinator, Thing};

use super::*;

const INTENSE: &str = "Intense fight";
const MODERATE: &str = "Moderate fight";

struct Squad {
    coordinator: Coordinator,
    members: Vec<(Thing, Actor)>,
    monster_power: f32,
}

impl Squad {
    /// They all see a monster that is at ease.
    fn new(project: &Project, switches: &[&str], powers: &[f32]) -> Self {
        let coordinator = Coordinator::new(&program(project)).unwrap();
        let mut squad = Self { coordinator, members: Vec::new(), monster_power: 2000.0 };
        powers.iter().zip(1..).for_each(|(&power, number)| squad.add(number, switches, power));
        squad
    }

    fn add(&mut self, number: u64, switches: &[&str], power: f32) {
        let mut member = Actor::new(self.coordinator.program(), switches);
        member.set("sees", true).set("stance_of", 2.0).set("power", power);
        self.members.push((Thing(number), member));
    }

    fn set_all(&mut self, sensor: &'static str, value: impl Into<Value> + Copy) {
        self.members.iter_mut().for_each(|(_, member)| _ = member.set(sensor, value));
    }

    /// A tick of a second, in which each who fights intensely takes 10 from the monster. Answers the final goals.
    fn tick(&mut self) -> Vec<String> {
        self.set_all("power_of", self.monster_power);
        for (thing, member) in &mut self.members {
            assert!(self.coordinator.consult(*thing, &mut member.agent, &[], &mut member.game));
        }
        self.coordinator.revise(1000);
        self.members.iter_mut().for_each(|(thing, member)| self.coordinator.instruct(*thing, &mut member.agent));
        let goals: Vec<String> = self.members.iter_mut().map(|(_, member)| member.tick(1000)).collect();
        self.monster_power -= 10.0 * goals.iter().filter(|goal| *goal == INTENSE).count() as f32;
        goals
    }

    fn variables(&self, name: &str) -> Vec<Value> {
        self.members.iter().map(|(_, member)| member.agent.variable(name).unwrap()).collect()
    }

    fn experience(&self) -> Vec<String> {
        let line = |(situation, reward, goals): (&str, f32, _)| {
            format!("{situation}: {reward} {:?}", Vec::<Option<&str>>::from_iter(goals))
        };
        self.coordinator.experience().map(line).collect()
    }
}

#[test]
fn the_team_of_figure_40_escapes_and_that_of_figure_41_fights() {
    let mut jaiquas = Squad::new(&open(SQUADS), &["uses_strategies"], &[20.0, 20.0, 50.0]);
    assert_eq!(jaiquas.tick(), ["Escape"; 3]);
    let medium = &jaiquas.members[2].1;
    assert_eq!(medium.name(medium.mindset().thought.planned_goal()), INTENSE);
    let mut ninjas = Squad::new(&open(SQUADS), &["uses_strategies"], &[90.0; 3]);
    ninjas.set_all("stance_of", 1.0);
    assert_eq!(ninjas.tick(), [INTENSE; 3]);
    // Half is not more than half.
    let mut split = Squad::new(&open(SQUADS), &["uses_strategies"], &[20.0, 20.0, 90.0, 90.0]);
    assert_eq!(split.tick(), [MODERATE, MODERATE, INTENSE, INTENSE]);
}

#[test]
fn a_strategy_counts_its_share_and_can_be_for_one_role() {
    let escapes = |share, is_for_flankers: bool| {
        let project = changed(SQUADS, |table| {
            let team = table.team.as_mut().unwrap();
            team.strategies.truncate(1);
            (team.strategies[0].share, team.strategies[0].role) = (share, is_for_flankers.then_some(team.roles[0].id));
        });
        Squad::new(&project, &["uses_strategies"], &[20.0, 50.0, 90.0])
            .tick()
            .iter()
            .filter(|it| *it == "Escape")
            .count()
    };
    let shares = [Share::AtLeast(1), Share::AtLeast(2), Share::All, Share::None];
    assert_eq!(shares.map(|share| escapes(share, false)), [3, 0, 0, 0]);
    assert_eq!(escapes(Share::AtLeast(1), true), 1);
}

/// It has fought intensely for two rounds, and then at low power moderately for one.
fn taught(accumulation: u32, switches: &[&str]) -> Squad {
    let project = changed(SQUADS, |table| {
        let transfer = table.team.as_mut().unwrap().transfer.as_mut().unwrap();
        (transfer.accumulation, transfer.reward) = (accumulation, "-power_of(nearest(Monster))".into());
    });
    let mut squad = Squad::new(&project, switches, &[90.0, 90.0]);
    assert_eq!([squad.tick(), squad.tick()], [[INTENSE; 2]; 2]);
    squad.set_all("power", 10.0);
    assert_eq!(squad.tick(), [MODERATE; 2]);
    squad
}

#[test]
fn a_better_record_replaces_the_plan_once_accumulation_is_over() {
    let mut squad = taught(3, &["uses_transfer"]);
    assert_eq!(squad.experience(), [r#"Monster is at ease: 20 [Some("Intense fight"), Some("Intense fight")]"#]);
    assert_eq!(squad.tick(), [INTENSE; 2]);
    let (member, thought) = (&squad.members[0].1, squad.members[0].1.mindset().thought);
    assert_eq!([thought.planned_goal(), thought.revised_goal()].map(|goal| member.name(goal)), [MODERATE, INTENSE]);
    // The record is for one situation only.
    squad.set_all("stance_of", 0.0);
    assert_eq!(squad.tick(), [MODERATE; 2]);

    let mut slow = taught(5, &["uses_transfer"]);
    assert_eq!([slow.tick(), slow.tick(), slow.tick()], [[MODERATE; 2], [MODERATE; 2], [INTENSE; 2]]);
    let mut off = taught(0, &[]);
    assert_eq!((off.tick(), off.experience().len()), (vec![MODERATE.to_owned(); 2], 0));
}

#[test]
fn a_record_is_compared_with_the_planned_choice() {
    let mut squad = taught(0, &["uses_transfer"]);
    // The recall earns as much as the record, and the plan does not get a turn for that.
    assert_eq!([squad.tick(), squad.tick(), squad.tick()], [[INTENSE; 2]; 3]);
    // Another plan has to run before anything is known to beat it.
    squad.members[0].1.set("power", 90.0);
    assert_eq!([squad.tick(), squad.tick()], [[INTENSE, MODERATE], [INTENSE; 2]]);
}

#[test]
fn a_recall_that_earns_less_than_the_plan_is_not_recalled_again() {
    let mut squad = taught(0, &["uses_transfer"]);
    assert_eq!(squad.tick(), [INTENSE; 2]);
    squad.monster_power += 50.0;
    assert_eq!([squad.tick(), squad.tick(), squad.tick()], [[MODERATE; 2]; 3]);
    assert_eq!(squad.experience(), [r#"Monster is at ease: 0 [Some("Moderate fight"), Some("Moderate fight")]"#]);
}

#[test]
fn a_record_leaves_a_protected_column_alone() {
    let project = changed(SQUADS, |table| {
        table.levels[2].protected = true;
        let goals = vec![Some(table.goals[0].id); 2];
        table.team.as_mut().unwrap().experience =
            vec![Record { intention: table.intentions[2].id, reward: 99.0, goals }];
    });
    let mut squad = Squad::new(&project, &["uses_transfer"], &[10.0, 90.0]);
    assert_eq!([squad.tick(), squad.tick(), squad.tick()], [[MODERATE, INTENSE]; 3]);
}

#[test]
fn strategies_have_the_last_word() {
    let mut squad = taught(0, &["uses_transfer"]);
    assert!(squad.members.iter_mut().all(|(_, member)| member.agent.set_variable("uses_strategies", true.into())));
    squad.members.iter_mut().for_each(|(_, member)| _ = member.set("power", 10.0));
    assert_eq!([squad.tick(), squad.tick()], [["Escape"; 2]; 2]);
    assert_eq!(squad.members[0].1.name(squad.members[0].1.mindset().thought.revised_goal()), INTENSE);
}

#[test]
fn experience_can_be_saved_shipped_and_cleared() {
    let mut squad = taught(3, &["uses_transfer"]);
    let (learnt, bytes) = (squad.experience(), squad.coordinator.save());
    let reordered = changed(SQUADS, |table| {
        table.goals.reverse();
        table.intentions.swap(0, 2);
    });
    let mut later = Squad::new(&reordered, &[], &[]);
    later.coordinator = Coordinator::restore(&program(&reordered), &bytes).unwrap();
    assert_eq!(later.experience(), learnt);
    assert!(Coordinator::restore(&program(&reordered), &bytes[..bytes.len() - 24]).is_err());
    assert!(Coordinator::restore(&program(&reordered), &squad.members[0].1.agent.save()).is_err());

    let shipping = changed(SQUADS, |table| {
        table.team.as_mut().unwrap().experience = experience_of(&squad.coordinator).remove(0).records
    });
    let mut fresh = Squad::new(&shipping, &["uses_transfer"], &[10.0; 3]);
    fresh.coordinator =
        Coordinator::new(&Program::from_json(&ethogram_codegen::to_json(&program(&shipping))).unwrap()).unwrap();
    assert_eq!(fresh.experience(), learnt);
    assert_eq!([fresh.tick(), fresh.tick()], [[MODERATE; 3], [INTENSE, INTENSE, MODERATE]]);

    squad.coordinator.clear_experience();
    assert_eq!((squad.experience().len(), squad.tick()), (0, vec![MODERATE.to_owned(); 2]));
}

#[test]
fn two_flankers_claim_and_give_up_their_places_as_members_join_and_die() {
    let mut squad = Squad::new(&open(SQUADS), &[], &[50.0, 90.0, 90.0, 90.0]);
    let flankers = |squad: &mut Squad| {
        (squad.tick(), Vec::from_iter(squad.variables("flanker").into_iter().map(Value::as_yes_no))).1
    };
    assert_eq!(flankers(&mut squad), [false, true, true, false]);
    // It is kept below the power that claims it, and is not taken by one in an earlier seat.
    squad.members[1].1.set("power", 60.0);
    squad.members[0].1.set("power", 90.0);
    assert_eq!(flankers(&mut squad), [false, true, true, false]);
    squad.members[1].1.set("power", 40.0);
    assert_eq!(flankers(&mut squad), [true, false, true, false]);
    squad.members.remove(2);
    assert_eq!(flankers(&mut squad), [true, false, true]);
    squad.add(9, &[], 90.0);
    assert_eq!(flankers(&mut squad), [true, false, true, false]);
    assert_eq!(squad.coordinator.council().seat_of(9).unwrap().0, 2);
}

#[test]
fn a_shared_variable_reaches_everyone_and_a_newcomer_does_not_wipe_it() {
    let mut squad = Squad::new(&open(SQUADS), &[], &[10.0; 2]);
    squad.set_all("sees", false);
    squad.tick();
    assert!(squad.members[0].1.agent.set_variable("last_sighting", Thing(7).into()));
    squad.tick();
    squad.add(3, &[], 10.0);
    squad.set_all("sees", false);
    squad.tick();
    assert_eq!(squad.variables("last_sighting"), [Thing(7).into(); 3]);
}

#[test]
fn a_full_team_turns_a_member_away() {
    let mut squad = Squad::new(&open(SQUADS), &[], &[90.0; 64]);
    squad.tick();
    let mut extra = squad.members[0].1.clone();
    assert!(!squad.coordinator.consult(Thing(99), &mut extra.agent, &[], &mut extra.game));
    squad.coordinator.instruct(Thing(99), &mut extra.agent);
    assert_eq!((extra.tick(20), extra.agent.variable("flanker")), (INTENSE.into(), Some(false.into())));
}
