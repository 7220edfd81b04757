//! Exports as a game meets them: compiled on their own, or bound to what it offers.

use std::process::Command;

use ethogram_core::{Project, compile, file, import};
use ethogram_runtime::{Agent, Offer, Program, Type};
use ethogram_tests::draw;

fn projects() -> Vec<Project> {
    let samples = ethogram_samples::ALL.iter().map(|sample| file::from_text(sample.text).unwrap());
    let small = [
        import::from_gobt("(_, Nothing, _)").unwrap(),
        import::from_gobt(include_str!("../../fixtures/forager.gobt")).unwrap(),
        import::from_scxml(include_str!("../../fixtures/door.scxml")).unwrap(),
        draw::project(Default::default(), vec![draw::machine("Still", vec![draw::state("Only", vec![])])]),
    ];
    samples.chain(small).collect()
}

#[test]
fn an_export_compiles_alone_with_no_warning_and_has_the_size_that_was_worked_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("export.rs");
    for project in projects() {
        let program = compile(&project, None).unwrap();
        let most = ethogram_codegen::footprint(&program).agent;
        let size =
            format!("const _: () = assert!(size_of::<Agent>() <= {most} && size_of::<Agent>() + 64 > {most} * 4 / 5);");
        std::fs::write(&path, ethogram_codegen::to_rust(&program) + &size).unwrap();
        let flags = ["--edition", "2021", "--crate-type", "lib", "--emit", "metadata", "-D", "warnings", "--out-dir"];
        let output = Command::new("rustc").args(flags).args([folder.path(), &path]).output().unwrap();
        assert!(output.status.success(), "{}: {}", program.name(), String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn the_trait_covers_a_teams_whole_model_and_only_what_is_used_of_the_arenas() {
    let game_trait = |project: &Project| {
        let export = ethogram_codegen::to_rust(&compile(project, None).unwrap());
        export.split("pub trait Game {").nth(1).unwrap().split("\n    }\n").next().unwrap().to_owned()
    };
    // Only an output's method follows the behaviours: it has a default until one of them uses it.
    let signatures = |seed| {
        let whole = game_trait(&ethogram_tests::random::project(seed));
        let each =
            whole.split(" fn ").map(|method| method.split([';', '{']).next().unwrap().replace("_handle", "handle"));
        Vec::from_iter(each.map(|signature| signature.trim().to_owned()))
    };
    let wanted = game_trait(&ethogram_tests::random::project(1));
    assert!(wanted.contains("fn size_of(&self, thing: Option<Thing>) -> f32;"));
    assert_eq!(signatures(2), signatures(1));
    let arena = game_trait(&projects()[0]);
    assert!(arena.contains("fn start_move_to(") && !arena.contains("patrol"), "{arena}");
}

#[test]
fn a_project_in_place_of_its_export_is_refused_with_the_remedy() {
    let error = Program::from_json(ethogram_samples::ALL[0].text).unwrap_err().to_string();
    assert!(error.starts_with("This is a project") && error.contains("ethogram export"), "{error}");
}

#[test]
fn binding_renumbers_a_program_without_changing_what_it_does() {
    use ethogram_core::bench::{Tracer, parse_script};
    let root = draw::priority(vec![(
        "sees(Angry) and power > 5",
        draw::action_with("follow", &[("handle", "target"), ("mood", "Calm")]),
    )]);
    let program = compile(&crate::semantics::with(vec![draw::tree("Main", root)]), None).unwrap();
    let mut offer = Offer::new();
    let mood = offer.choice("Mood", &["Angry", "Bored", "Calm"]);
    offer.sensor("target", &[], Type::Thing);
    offer.sensor("sees", &[("who", mood)], Type::YesNo);
    let (mut wrong, follow) =
        (offer.clone(), offer.lasting_action("follow", &[("handle", Type::Thing), ("mood", mood)]));
    offer.sensor("power", &[], Type::Number);
    let bound = offer.bind(&program).unwrap();
    let calls = |program: &Program| {
        let input = parse_script(r#"{"set": {"sees(Angry)": true, "power": 9, "target": 3}}"#, program).unwrap();
        Tracer::new(program).tick(&mut Agent::new(program, 0), &input[0]).unwrap().calls
    };
    assert_eq!((bound.action("follow"), calls(&bound)), (Some(follow), vec!["start follow(3,\"Calm\")".to_owned()]));

    wrong.sensor("power", &[], Type::YesNo);
    assert_eq!(
        wrong.bind(&program).unwrap_err().to_string(),
        "The behaviour needs the sensor “power” as () -> Number, and the game offers it as () -> YesNo.\n\
         The game does not offer the action “follow”, which the behaviour needs as lasting (handle: Thing, mood: “Mood”)."
    );
}

#[test]
fn a_value_of_the_wrong_type_is_refused_and_changes_nothing() {
    use ethogram_core::project::{self, Choice, GameModel};
    use ethogram_runtime::{Thing, Value};

    let gait = Choice { name: "Gait".into(), options: vec!["Creep".into(), "Run".into()], ..Choice::default() };
    let model = GameModel { choices: vec![gait], ..GameModel::default() };
    let mut project = draw::project(model, vec![draw::tree("Main", draw::condition("yes"))]);
    project.variables.push(draw::variable("speed", project::Type::Number));
    project.variables.push(draw::variable("gait", project::Type::Choice("Gait".into())));
    let mut agent = Agent::new(&compile(&project, None).unwrap(), 0);
    assert!(agent.set_variable("speed", 3.into()) && agent.set_variable("gait", Value::Choice(1)));
    let before = agent.clone();
    for wrong in [true.into(), Value::Nothing, Thing(4).into(), [1.0; 3].into(), f32::NAN.into(), Value::Choice(2)] {
        assert!(!agent.set_variable("speed", wrong) && !agent.set_variable("gait", wrong), "{wrong:?}");
    }
    assert_eq!(agent, before);
}

#[test]
fn an_export_of_all_behaviours_compiles_alone_and_loads_as_each_of_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("export.rs");
    for project in projects().into_iter().take(2).chain((0..2).map(ethogram_tests::random::mixed)) {
        std::fs::write(&path, ethogram_codegen::target::RUST.make_all(&project, false).unwrap()).unwrap();
        let flags = ["--edition", "2021", "--crate-type", "lib", "--emit", "metadata", "-D", "warnings", "--out-dir"];
        let output = Command::new("rustc").args(flags).args([folder.path(), &path]).output().unwrap();
        let name = &project.behaviours[0].name;
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));

        let json = ethogram_codegen::target::JSON.make_all(&project, false).unwrap();
        let cast = ethogram_runtime::Cast::from_json(&json).unwrap();
        for behaviour in &project.behaviours {
            assert_eq!(cast.program(&behaviour.name), compile(&project, Some(&behaviour.name)).as_ref().ok());
        }
    }
}
