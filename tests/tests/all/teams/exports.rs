//! A mixed team that was trained ahead does the same through the one export of all behaviours, in either format.

use std::fmt::Write;
use std::process::Command;

use ethogram_codegen::target::{JSON, RUST};
use ethogram_core::arena::experience_of;
use ethogram_runtime::Cast;

use super::*;

const MEMBERS: [(&str, f32); 3] = [("Tank", 80.0), ("Healer", 95.0), ("Tank", 95.0)];
const TICKS: usize = 90;

/// What `Party` does, in a game that has only the Rust export.
const GAME: &str = r#"
mod export { include!("export.rs"); }
use export::{Agent, Coordinator, Game, Thing};

struct Body { health: f32, score: f32, goal: &'static str }

impl Game for Body {
    fn health(&self) -> f32 { self.health }
    fn score(&self) -> f32 { self.score }
    fn charge(&mut self) -> bool { self.goal = "charge"; self.score += 0.5; true }
    fn guard(&mut self) -> bool { self.goal = "guard"; self.score += 2.0; true }
    fn flee(&mut self) -> bool { self.goal = "flee"; true }
    fn follow(&mut self) -> bool { self.goal = "follow"; true }
    fn heal(&mut self) -> bool { self.goal = "heal"; true }
}

fn main() {
    assert!(Coordinator::new("Nobody").is_none());
    let mut team = Coordinator::new("Healer").unwrap().with_seed(5);
    let mut members = MEMBERS.map(|(table, health)| (Agent::new(table, "", 0).unwrap(), Body { health, score: 0.0, goal: "" }));
    let mut stranger = Agent::new("Loner", "", 0).unwrap();
    assert!(!team.consult(Thing(9), &mut stranger, &[], &mut members[0].1));
    for tick in 0..TICKS {
        members[tick % 3].1.health -= 3.0;
        for ((agent, body), number) in members.iter_mut().zip(1..) {
            assert!(team.consult(Thing(number), agent, &[], body));
        }
        team.revise(500);
        for ((agent, body), number) in members.iter_mut().zip(1..) {
            team.instruct(Thing(number), agent);
            agent.tick(500, &[], body);
        }
        let mut bytes = Vec::new();
        team.save(&mut |part| bytes.extend(part));
        println!("{:?} {:?} {bytes:?}", members.each_ref().map(|it| it.1.goal), Vec::from_iter(team.means()));
        team = Coordinator::restore("Tank", &bytes).unwrap();
    }
}
"#;

fn output_of_game(export: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let constants = format!("const MEMBERS: [(&str, f32); 3] = {MEMBERS:?}; const TICKS: usize = {TICKS};");
    std::fs::write(folder.path().join("export.rs"), export).unwrap();
    std::fs::write(folder.path().join("game.rs"), format!("{GAME}{constants}")).unwrap();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    let built = rustc.args(["--edition", "2021", "game.rs"]).current_dir(folder.path()).output().unwrap();
    assert!(built.stderr.is_empty(), "{}", String::from_utf8_lossy(&built.stderr));
    let run = Command::new(folder.path().join("game")).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

#[test]
fn both_formats_give_the_same_goals_means_and_saves() {
    let mut project = party();
    let mut trainees = Party::new(&project, &MEMBERS);
    trainees.count("guard", 40);
    experience_of(&trainees.team).iter().for_each(|experience| experience.save_in(&mut project));
    project.behaviours.push(table("Loner", ["follow", "flee", "heal"], json!({ "id": "team" })));
    let [json, rust] = [&JSON, &RUST].map(|target| target.make_all(&project, false).unwrap());

    let cast = Cast::from_json(&json).unwrap();
    let mut party = Party::new(&project, &MEMBERS);
    party.team = cast.team("Healer").unwrap().with_seed(5);
    assert_eq!((party.team.programs().len(), means_of(&party.team)), (2, means_of(&trainees.team)));
    let mut expected = String::new();
    for tick in 0..TICKS {
        party.members[tick % 3].health -= 3.0;
        let goals = party.tick();
        let bytes = party.team.save();
        writeln!(expected, "{goals:?} {:?} {bytes:?}", Vec::from_iter(party.team.means())).unwrap();
        party.team = cast.restore_team("Tank", &bytes).unwrap();
    }
    assert!(["\"charge\"", "\"heal\"", "\"flee\""].iter().all(|goal| expected.contains(goal)));
    let actual = output_of_game(&rust);
    assert_eq!(actual.lines().count(), TICKS);
    actual.lines().zip(expected.lines()).for_each(|(actual, expected)| assert_eq!(actual, expected));
}
