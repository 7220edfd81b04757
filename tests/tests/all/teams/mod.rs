//! Teams that mix tables, learn by means, are trained ahead and run on the bench.

mod bench;
mod exports;
mod means;
mod mixing;
mod saving;
mod training;

use ethogram_core::bench::{Bench, Reading};
use ethogram_core::compile::compile_all;
use ethogram_core::project::{Behaviour, GameModel, Table, Team, Type};
use ethogram_core::{Project, file};
use ethogram_runtime::{Coordinator, Program, Thing, Value};
use ethogram_tests::draw::{offered, project, sensor, variable};
use serde_json::{Value as Json, json};

const TICK_MS: u64 = 500;

/// One row, and the columns "Fit" and "Hurt". Each goal is an action of its name, and the first two fill the cells.
fn table(name: &str, goals: [&str; 3], team: Json) -> Behaviour {
    let cell = |id, level, goal, priority| json!({ "id": id, "intention": "battle", "level": level, "goal": goal, "priority": priority });
    let table = json!({
        "intentions": [{ "id": "battle", "name": "Battle" }],
        "levels": [
            { "id": "fit", "name": "Fit", "when": "health >= 50" },
            { "id": "hurt", "name": "Hurt", "when": "health < 50", "protected": true },
        ],
        "goals": goals.map(|goal| json!({ "id": goal, "name": goal, "is": { "action": { "name": goal } } })),
        "cells": [cell("c1", "fit", goals[0], 2), cell("c2", "hurt", goals[1], 1)],
        "team": team,
    });
    serde_json::from_value(json!({ "id": name.to_lowercase(), "name": name, "is": { "table": table } })).unwrap()
}

/// Tanks learn by means, and share `alarm`. Healers heal when anyone is hurt. One of either can be the captain.
fn party() -> Project {
    let captain = |id| json!([{ "id": id, "variable": "captain", "places": 1, "claim": "health >= 90" }]);
    let means = json!({ "exploration": 30.0, "evidence": 2 });
    let tank = json!({
        "id": "team",
        "alliance": "party",
        "transfer": { "reward": "score", "round": 1.0, "accumulation": 0, "means": means },
        "strategies": [{ "id": "rout", "name": "Rout", "share": "all", "test": "health < 20", "goal": "flee" }],
        "roles": captain("lead"),
        "shared": ["alarm"],
    });
    let healer = json!({
        "id": "team",
        "alliance": "party",
        "strategies": [{ "id": "mend", "name": "Mend", "share": { "at_least": 1 }, "test": "health < 50", "goal": "heal" }],
        "roles": captain("guide"),
    });
    let model = GameModel {
        name: "Party".into(),
        sensors: ["health", "score"].map(|name| sensor(name, Type::Number)).into(),
        actions: ["charge", "guard", "flee", "follow", "heal"].map(|name| offered(name, false, Vec::new())).into(),
        ..GameModel::default()
    };
    let tables =
        vec![table("Tank", ["charge", "guard", "flee"], tank), table("Healer", ["follow", "flee", "heal"], healer)];
    let mut project = project(model, tables);
    project.variables = vec![variable("captain", Type::YesNo), variable("alarm", Type::Whole)];
    project
}

fn table_in<'a>(project: &'a mut Project, name: &str) -> &'a mut Table {
    project.behaviours.iter_mut().find(|it| it.name == name).unwrap().table_mut().unwrap()
}

fn team_in<'a>(project: &'a mut Project, name: &str) -> &'a mut Team {
    table_in(project, name).team.as_mut().unwrap()
}

fn programs(project: &Project) -> Vec<Program> {
    compile_all(project).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

fn squads() -> Project {
    file::from_text(ethogram_samples::named("squads").unwrap().text).unwrap()
}

/// A team as a game would run it. Each member's score rises by what its last goal pays.
struct Party {
    team: Coordinator,
    members: Vec<Member>,
    /// Per second. A goal that is not listed pays nothing.
    pay: Vec<(&'static str, f32)>,
}

struct Member {
    bench: Bench,
    health: f32,
    score: f32,
}

impl Party {
    fn new(project: &Project, members: &[(&str, f32)]) -> Self {
        let programs = programs(project);
        let member = |&(table, health): &(&str, f32)| {
            let program = programs.iter().find(|program| program.name() == table).unwrap();
            Member { bench: Bench::new(program), health, score: 0.0 }
        };
        Self {
            team: Coordinator::mixed(&programs).unwrap(),
            members: members.iter().map(member).collect(),
            pay: vec![("charge", 1.0), ("guard", 4.0)],
        }
    }

    /// Gives each member's goal.
    fn tick(&mut self) -> Vec<String> {
        for (Member { bench, health, score }, number) in self.members.iter_mut().zip(1..) {
            for (name, value) in [("health", *health), ("score", *score)] {
                bench.host.set(bench.agent.program().sensor(name).unwrap(), &[], Reading::Value(value.into()));
            }
            assert!(self.team.consult(Thing(number), &mut bench.agent, &[], &mut bench.host));
        }
        self.team.revise(TICK_MS);
        let act = |(member, number): (&mut Member, u64)| {
            self.team.instruct(Thing(number), &mut member.bench.agent);
            member.bench.tick(TICK_MS, &mut ());
            let goal = member.bench.host.traced_calls()[0].replace("start ", "");
            member.score += self.pay.iter().find(|it| it.0 == goal).map_or(0.0, |it| it.1 * TICK_MS as f32 / 1000.0);
            goal
        };
        self.members.iter_mut().zip(1..).map(act).collect()
    }

    /// In how many of so many ticks the first member has a goal.
    fn count(&mut self, goal: &str, ticks: usize) -> usize {
        (0..ticks).filter(|_| self.tick()[0] == goal).count()
    }

    fn variables(&self, name: &str) -> Vec<Value> {
        self.members.iter().map(|member| member.bench.agent.variable(name).unwrap()).collect()
    }
}

fn means_of(team: &Coordinator) -> Vec<String> {
    team.means().map(|(row, column, goal, mean)| format!("{row}, {column}, {goal}: {mean}")).collect()
}
