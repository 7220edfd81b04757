//! Checking, renaming, copying and drawing a table.

use ethogram_core::edit::Clip;
use ethogram_core::project::{Behaviour, Graph, Ids};
use ethogram_core::references::Subject;
use ethogram_core::{edit, names, references};

use super::*;

fn findings(project: &Project) -> Vec<String> {
    ethogram_core::check(project).iter().map(|finding| format!("{}: {}", finding.code, finding.message)).collect()
}

#[track_caller]
fn assert_finds(sample: (&str, &str), wanted: &str, change: impl FnOnce(&mut Table)) {
    let found = findings(&changed(sample, change));
    assert!(found.iter().any(|finding| finding.contains(wanted)), "{found:#?}");
}

#[test]
fn it_warns_of_cases_that_no_cell_covers() {
    assert_finds(
        XMAN,
        "uncovered: No cell of “Monster is visible” applies when sees(Monster) is yes and power is 30",
        |it| _ = it.cells.remove(1),
    );
    assert_finds(XMAN, "falls back to its last goal, “Idle”", |it| it.levels[2].when = "power < 20".into());
    assert_finds(XMAN, "uncovered: No intention applies when", |it| it.intentions[1].when = "sees(Food)".into());
    assert_finds(XMAN, "uncovered: “Monster is visible” has no goal", |it| _ = it.cells.drain(..3));
    assert_finds(XMAN, "covered: “Monster is visible” can never be chosen", |it| it.intentions.reverse());
    assert_finds(XMAN, "“Fight” is never reached", |it| it.levels[0].when = "power >= 25".into());
    assert_finds(XMAN, "wrong-belief: “Low power” reads sees", |it| it.levels[2].stay = "sees(Monster)".into());
    assert_finds(XMAN, "Nothing chooses “Fight”", |it| it.cells[1].goal = it.cells[0].goal);
}

#[test]
fn what_cannot_run_is_an_error_at_its_part() {
    assert_finds(DUEL, "bad-range: The pattern’s length is 60.", |it| it.reading.as_mut().unwrap().length = 60);
    assert_finds(DUEL, "wrong-type", |it| it.reading.as_mut().unwrap().action = "power".into());
    assert_finds(DUEL, "No goal is chosen", |it| it.reading.as_mut().unwrap().counters[0].goal = None);
    assert_finds(SQUADS, "must be yes or no", |it| {
        it.team.as_mut().unwrap().roles[0].variable = "last_sighting".into()
    });
    assert_finds(SQUADS, "no variable called “morale”", |it| {
        it.team.as_mut().unwrap().shared.push("morale".into())
    });
    assert_finds(XMAN, "in the table twice", |it| it.levels.push(it.levels[0].clone()));
    assert_finds(XMAN, "has no goal", |it| it.goals.clear());
}

#[test]
fn an_edited_export_is_refused_or_runs() {
    for sample in [SQUADS, DUEL] {
        let json: serde_json::Value =
            serde_json::from_str(&ethogram_codegen::to_json(&program(&open(sample)))).unwrap();
        let mut places = vec!["/behaviours/0/table".to_owned()];
        while let Some(place) = places.pop() {
            match json.pointer(&place).unwrap() {
                serde_json::Value::Object(fields) => places.extend(fields.keys().map(|key| format!("{place}/{key}"))),
                serde_json::Value::Array(items) => {
                    places.extend((0..items.len().min(1)).map(|it| format!("{place}/{it}")))
                }
                serde_json::Value::Number(_) => [0, u32::MAX].into_iter().for_each(|number| {
                    let mut edited = json.clone();
                    *edited.pointer_mut(&place).unwrap() = number.into();
                    let Ok(program) = Program::from_json(&edited.to_string()) else { return };
                    let switch = &program.definition().behaviours[0].scope.variables[0].name;
                    let (mut actor, mut team) =
                        (Actor::new(&program, &[switch]), ethogram_runtime::Coordinator::new(&program));
                    for action in [2.0, 3.0].repeat(4) {
                        if let Some(team) = &mut team {
                            team.consult(ethogram_runtime::Thing(1), &mut actor.agent, &[], &mut actor.game);
                            team.revise(700);
                        }
                        assert_ne!(actor.set("move_of", action).set("power", 90.0).tick(20), "none", "{place}");
                    }
                }),
                _ => {}
            }
        }
    }
}

#[test]
fn renaming_reaches_every_part() {
    let mut project = open(SQUADS);
    let variable = |name: &str| Subject::Variable { behaviour: None, name: name.into() };
    let (fight, monster) = (project.behaviour_named("Fight").unwrap().id, project.characters[2].id);
    assert_eq!(references::uses(&project, &Subject::Behaviour(fight)).len(), 4);
    let renamings = [
        (variable("flanker"), "wing"),
        (variable("last_sighting"), "rally"),
        (Subject::Behaviour(fight), "Brawl"),
        (Subject::Character(monster), "Ogre"),
    ];
    renamings.iter().for_each(|(subject, name)| names::rename(&mut project, subject, name).unwrap());
    assert_eq!(findings(&project), [""; 0]);
    let team = table_in(&mut project).team.clone().unwrap();
    assert_eq!((&*team.roles[0].variable, &*team.shared[0]), ("wing", "rally"));
    assert_eq!(team.transfer.unwrap().reward.0, "power - power_of(nearest(Ogre))");
}

#[test]
fn a_whole_table_copied_into_an_empty_one_runs_the_same() {
    for sample in [SQUADS, DUEL] {
        let (mut project, ids) = (open(sample), &mut Ids::seeded(1));
        let original = project.main_behaviour().unwrap().clone();
        let parts: Vec<_> = original.table().unwrap().parts().map(|part| part.0).collect();
        let clip = Clip::from_text(&Clip::of(&project, &original, &parts).unwrap().to_text()).unwrap();
        let id = project.behaviours.push_mut(Behaviour::new(ids.fresh(), "Copy", Graph::Table(Box::default()))).id;
        clip.bring_along(&mut project, id, ids);
        let pasted = clip.paste(project.behaviour_mut(id).unwrap(), ids, None, Default::default()).unwrap();
        assert_eq!((pasted.len(), edit::broken_invariant(project.behaviour(id).unwrap())), (parts.len(), None));
        assert_eq!(findings(&project), [""; 0]);
        let picture = |behaviour: &Behaviour| {
            ethogram_codegen::to_svg(&project, &Behaviour { name: String::new(), ..behaviour.clone() }, None)
        };
        assert_eq!(picture(project.behaviour(id).unwrap()), picture(&original));
        assert!(picture(&original).contains("Medium power") && roxmltree::Document::parse(&picture(&original)).is_ok());
    }
}

#[test]
fn a_copied_row_joins_the_columns_and_goals_that_are_there_and_deleting_leaves_nothing_behind() {
    let (project, ids) = (open(SQUADS), &mut Ids::seeded(1));
    let mut behaviour = project.main_behaviour().unwrap().clone();
    let before = behaviour.table().unwrap().clone();
    let clip = Clip::of(&project, &behaviour, &[before.intentions[1].id]).unwrap();
    let pasted = clip.paste(&mut behaviour, ids, None, Default::default()).unwrap();
    let table = behaviour.table().unwrap();
    assert_eq!((&table.levels, &table.goals, table.queue(pasted[0]).len()), (&before.levels, &before.goals, 3));
    edit::delete(&mut behaviour, &pasted).unwrap();
    assert_eq!(behaviour.table(), Some(&before));
    for (part, _) in before.parts() {
        let mut rest = behaviour.clone();
        edit::delete(&mut rest, &[part]).unwrap();
        assert_eq!(edit::broken_invariant(&rest), None);
    }
}

#[test]
fn a_sensor_with_no_mark_is_external_once_a_row_reads_it() {
    assert_finds(XMAN, "wrong-belief", |table| {
        (table.external, table.internal) = Default::default();
        table.levels[0].when = "sees(Monster)".into();
    });
}

#[test]
fn priority_falls_from_left_to_right_whenever_columns_were_added() {
    let (mut table, ids) = (open(SQUADS).main_behaviour().unwrap().table().unwrap().clone(), &mut Ids::seeded(1));
    let (row, goal, later) = (table.intentions[0].id, table.goals[0].id, table.levels.split_off(1));
    table.cells.clear();
    let first = table.levels[0].id;
    edit::fill_cell(&mut table, ids, (row, first), goal);
    table.levels.extend(later);
    let second = table.levels[1].id;
    edit::fill_cell(&mut table, ids, (row, second), goal);
    assert!(table.cells[0].priority > table.cells[1].priority);
}
