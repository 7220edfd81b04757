//! Named conditions, values and queries, and things that stand for positions.

use std::time::{Duration, Instant};

use ethogram_core::check::check;
use ethogram_core::compile::compile_with_map;
use ethogram_core::edit::Clip;
use ethogram_core::library::{Insertion, extract};
use ethogram_core::project::Preference::*;
use ethogram_core::project::*;
use ethogram_core::references::{Owner, Subject, uses};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::{Project, compile, file, names, refactor};
use ethogram_runtime::internal::definition::Op;
use ethogram_runtime::{ActionId, Agent, Handle, Host, SensorId, Status, Thing, Value};
use ethogram_tests::draw::*;

/// Things 0, 1, 2 and so on stand along a line, each at some distance and with some health. The agent has health 40.
struct Line(Vec<(f32, f32)>);

fn model() -> GameModel {
    let of_thing = |name, ty| Sensor { parameters: vec![Parameter::new("thing", Type::Thing)], ..sensor(name, ty) };
    let sensors = vec![
        sensor("health", Type::Number),
        sensor("here", Type::Position),
        sensor("crowd", Type::Things),
        of_thing("health_of", Type::Number),
        Sensor { locates: true, ..of_thing("spot", Type::Position) },
    ];
    GameModel { name: "Line".into(), sensors, ..GameModel::default() }
}

impl Host for Line {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let thing = arguments.first().and_then(|thing| thing.as_thing());
        let (distance, health) = thing.map_or((0.0, 40.0), |thing| self.0[thing.0 as usize]);
        if matches!(sensor.index(), 1 | 4) { [distance, 0.0, 0.0].into() } else { health.into() }
    }

    fn list(&mut self, _: SensorId, _: &[Value], index: usize) -> Option<Thing> {
        (index < self.0.len()).then_some(Thing(index as u64))
    }

    fn start(&mut self, _: ActionId, _: Handle, _: &[Value]) -> Status {
        Status::Failure
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        Status::Failure
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}
}

/// Its behaviour puts an expression into the variable `answer`.
fn asking(formula: &str, ty: Type, expressions: Vec<NamedExpression>) -> Project {
    let mut project = project(model(), vec![tree("Main", set("answer", formula))]);
    project.variables.push(variable("answer", ty));
    project.expressions = expressions;
    project
}

fn answer(project: &Project, things: &[(f32, f32)]) -> Value {
    let mut agent = Agent::new(&compile(project, None).unwrap(), 0);
    agent.tick(20, &[], &mut Line(things.to_vec()));
    agent.variable("answer").unwrap()
}

fn pick(means: Means, things: &[(f32, f32)]) -> Option<u64> {
    answer(&asking("pick", Type::Thing, vec![named("pick", vec![], means)]), things).as_thing().map(|thing| thing.0)
}

fn errors(project: &Project) -> Vec<String> {
    let errors = check(project).into_iter().filter(|finding| finding.is_error());
    errors.map(|error| format!("{}: {}: {}", error.place(project), error.code, error.message)).collect()
}

fn holds(text: &str) -> Means {
    Means::Condition(text.into())
}

fn number(text: &str) -> Means {
    Means::Value { ty: Type::Number, formula: text.into() }
}

fn takes(name: &str, ty: Type) -> Vec<Parameter> {
    vec![Parameter::new(name, ty)]
}

#[test]
fn a_parameter_has_its_argument_or_its_default_within_its_range() {
    let level =
        Parameter { default: "30".into(), range: Some(Range(0.0, 50.0)), ..Parameter::new("level", Type::Number) };
    let margin = named("margin", vec![level], number("health - level"));
    for (formula, wanted) in
        [("margin", 10.0), ("margin(5)", 35.0), ("margin(health * 9)", -10.0), ("margin(margin(25))", 25.0)]
    {
        assert_eq!(
            answer(&asking(formula, Type::Number, vec![margin.clone()]), &[]),
            Value::Number(wanted),
            "{formula}"
        );
    }
}

#[test]
fn names_mean_what_they_do_where_they_are_written() {
    let mut project =
        asking("twice(health)", Type::Number, vec![named("twice", takes("n", Type::Number), number("n + n + health"))]);
    project.behaviours[0].variables.push(Variable { initial: "1".into(), ..variable("health", Type::Number) });
    assert_eq!(answer(&project, &[]), Value::Number(42.0));

    let outdone =
        named("outdone", takes("who", Type::Thing), holds("count(crowd, health_of(it) > health_of(who)) > 0"));
    let project = asking("count(crowd, outdone(it))", Type::Whole, vec![outdone]);
    assert_eq!(answer(&project, &[(0.0, 1.0), (0.0, 2.0), (0.0, 3.0)]), Value::Whole(2));
}

#[test]
fn a_cycle_is_refused_wherever_it_is_entered() {
    let project = asking("a", Type::YesNo, vec![named("a", vec![], holds("not b")), named("b", vec![], holds("a"))]);
    let found = errors(&project);
    assert_eq!(found.len(), 3, "{found:?}");
    assert!(found.iter().all(|error| error.contains("recursion") && error.contains("leads back to it")), "{found:?}");

    let own_default = Parameter { default: "a".into(), ..Parameter::new("p", Type::YesNo) };
    assert!(compile(&asking("a", Type::YesNo, vec![named("a", vec![own_default], holds("p"))]), None).is_err());
}

#[test]
fn uses_that_double_or_deepen_without_end_are_refused_quickly() {
    let chain = |length: usize, body: fn(usize) -> String| {
        let link = |place| named(&format!("f{place}"), takes("n", Type::Number), number(&body(place + 1)));
        let mut all: Vec<_> = (0..length).map(link).collect();
        all.push(named(&format!("f{length}"), takes("n", Type::Number), number("n")));
        asking("f0(health)", Type::Number, all)
    };
    let start = Instant::now();
    for project in [
        chain(14, |next| format!("f{next}(n) + f{next}(n)")),
        chain(14, |next| format!("f{next}(n + n)")),
        chain(300, |next| format!("f{next}(n)")),
    ] {
        let found = errors(&project);
        assert!(!found.is_empty() && found.iter().all(|error| error.contains("over-limit")), "{found:?}");
    }
    assert!(start.elapsed() < Duration::from_secs(20));
    assert_eq!(answer(&chain(6, |next| format!("f{next}(n + n)")), &[]), Value::Number(40.0 * 64.0));
}

#[test]
fn a_mistake_is_reported_where_it_lies_and_stops_only_what_uses_it() {
    let broken = vec![named("hurt", vec![], holds("helth < 3"))];
    assert!(compile(&asking("yes", Type::YesNo, broken.clone()), None).is_ok());
    let found = errors(&asking("hurt", Type::YesNo, broken));
    assert!(found[0].starts_with("Main › ") && found[0].contains("The condition “hurt” has a mistake."), "{found:?}");
    assert_eq!(found[1], "hurt: unknown-name: There is no sensor or variable called “helth”.");
}

#[test]
fn a_query_keeps_those_that_pass_every_filter_and_gives_the_best() {
    let things = [(9.0, 80.0), (2.0, 10.0), (4.0, 60.0), (6.0, 95.0)];
    let filters = ["health_of(it) > 20", "", "health_of(it) < 90"];
    for (score, wanted) in [((Nearer, "here", ""), 2), ((Further, "here", ""), 0), ((Lower, "health_of(it)", "3"), 2)] {
        assert_eq!(pick(query("crowd", &filters, &[score]), &things), Some(wanted), "{score:?}");
    }
    assert_eq!(pick(query("crowd", &filters, &[]), &things), Some(0));
    assert_eq!(pick(query("crowd", &["no"], &[(Nearer, "here", ""), (Higher, "1", "")]), &things), None);

    let project =
        asking("count(fit, it.x < 8)", Type::Whole, vec![named("fit", vec![], query("crowd", &filters, &[]))]);
    assert_eq!(answer(&project, &things), Value::Whole(1));
}

#[test]
fn scores_count_by_their_weights_and_not_by_their_units() {
    let near_and_weak = |weight, health| query("crowd", &[], &[(Nearer, "here", weight), (Lower, health, "")]);
    let things = [(2.0, 90.0), (10.0, 30.0)];
    for health in ["health_of(it)", "health_of(it) * 1000", "health_of(it) / 1000"] {
        assert_eq!(pick(near_and_weak("1", health), &things), Some(0), "{health}");
        assert_eq!(pick(near_and_weak("0.5", health), &things), Some(1), "{health}");
    }
    let about_as_near = [(5.0, 90.0), (5.1, 30.0)];
    assert_eq!(pick(near_and_weak("2", "health_of(it)"), &about_as_near), Some(1));
    let by_a_question = query("crowd", &[], &[(Nearer, "here", ""), (Higher, "health_of(it) < 50", "")]);
    assert_eq!(pick(by_a_question, &things), Some(1));
}

#[test]
fn one_score_is_a_plain_best_and_the_source_map_keeps_the_rows() {
    let means = query("crowd", &["health_of(it) > 20", "", "it.x < 9"], &[(Nearer, "here", "")]);
    let project = asking("pick", Type::Thing, vec![named("pick", vec![], means)]);
    let compiled = compile_with_map(&project, None).unwrap();
    let op = |at: u32| &compiled.program.definition().behaviours[0].scope.expressions[at as usize].op;
    let [used] = &compiled.source_map.behaviours[0].named_uses[..] else { panic!("it is used once") };
    let rows = used.rows.as_ref().unwrap();
    assert!(
        matches!(op(used.at), Op::Survey { list, score, .. } if *list == rows.list && *score == Some(rows.scores[0]))
    );
    assert_eq!(Vec::from_iter(rows.filters.iter().map(|filter| filter.row)), [0, 2]);
    assert!(rows.filters.iter().all(|filter| matches!(op(filter.at), Op::Compare(..))));
}

#[test]
fn a_thing_stands_for_its_position_only_through_the_marked_sensor() {
    let mut project = asking("distance(best(crowd, yes, 0), here) + (best(crowd, yes, 0) * 2).x", Type::Number, vec![]);
    assert_eq!(answer(&project, &[(3.0, 0.0)]), Value::Number(9.0));
    assert_eq!(uses(&project, &Subject::Sensor("spot".into())).len(), 1);

    let ModelSource::Own(model) = &mut project.model else { unreachable!() };
    model.sensors[4].locates = false;
    let refusal = compile(&project, None).err().unwrap();
    assert_eq!(refusal[0].remedy, "In the game model, mark the sensor that gives a thing’s position.");

    let arena = Project::new(ModelSource::Arena);
    assert_eq!(Vocabulary::new(&arena).type_of(&"distance(myself, starting_place)".into(), None), Ok(Type::Number));
}

/// `victim` uses `weak`, which has a parameter and reads a variable.
fn hunting() -> Project {
    let weak = named("weak", takes("who", Type::Thing), holds("health_of(who) < limit"));
    let victim = named("victim", vec![], query("crowd", &["weak(it)"], &[(Nearer, "here", "")]));
    let mut project = asking("victim", Type::Thing, vec![weak, victim, named("spare", vec![], holds("health > 1"))]);
    project.variables.push(Variable { initial: "50".into(), ..variable("limit", Type::Number) });
    project
}

const PREY: [(f32, f32); 3] = [(1.0, 90.0), (7.0, 20.0), (5.0, 30.0)];

fn names_in(project: &Project) -> Vec<&str> {
    project.expressions.iter().map(|named| named.name.as_str()).collect()
}

#[test]
fn renaming_follows_every_use_and_the_file_keeps_it_all() {
    let mut project = hunting();
    let weak = project.expressions[0].id;
    names::rename(&mut project, &Subject::Expression(weak), "easy prey").unwrap();
    names::rename(&mut project, &Subject::Parameter { of: Owner::Expression(weak), name: "who".into() }, "one")
        .unwrap();
    names::rename(&mut project, &Subject::Sensor("health_of".into()), "life").unwrap();
    assert_eq!(project.expressions[0].means, holds("life(one) < limit"));
    assert_eq!(project.expressions[1].query().unwrap().filters, ["`easy prey`(it)".into()]);
    for taken in ["health", "limit", "count", "victim"] {
        assert!(names::rename(&mut project, &Subject::Expression(weak), taken).is_err(), "{taken}");
    }
    let hiding = Subject::Parameter { of: Owner::Expression(weak), name: "one".into() };
    assert!(names::rename(&mut project, &hiding, "limit").is_err());
    assert_eq!(file::from_text(&file::to_text(&project)).unwrap(), project);
    assert_eq!(answer(&project, &PREY), Thing(2).into());
}

#[test]
fn pasting_brings_what_the_copied_nodes_use() {
    let source = hunting();
    let root = source.behaviours[0].tree().unwrap().root.unwrap();
    let clip = Clip::from_text(&Clip::of(&source, &source.behaviours[0], &[root]).unwrap().to_text()).unwrap();
    let empty = Behaviour::new(id("Other"), "Other", Graph::Tree(Tree::default()));
    let mut target = project(GameModel::default(), vec![empty]);
    let ids = &mut Ids::seeded(5);
    clip.bring_along(&mut target, id("Other"), ids);
    clip.paste(&mut target.behaviours[0], ids, None, Default::default()).unwrap();
    assert_eq!(names_in(&target), ["weak", "victim"]);
    assert_eq!(errors(&target), [""; 0]);
}

#[test]
fn a_library_case_shares_a_name_only_if_it_means_the_same() {
    let source = hunting();
    let case = extract(&source, source.behaviours[0].id, false).unwrap();
    assert_eq!(names_in(&case), ["weak", "victim"]);
    let inserted_into = |mut project: Project| {
        let new = Insertion::new(&case, &project).insert(&case, &mut project, &mut Ids::seeded(9)).unwrap();
        project.main = Some(project.behaviour(new).unwrap().name.clone());
        assert_eq!(answer(&project, &PREY), Thing(2).into());
        project
    };
    assert_eq!(names_in(&inserted_into(hunting())), ["weak", "victim", "spare"]);
    let mut differing = hunting();
    differing.expressions[0].means = holds("health_of(who) > limit");
    assert_eq!(names_in(&inserted_into(differing)), ["weak", "victim", "spare", "weak 2", "victim 2"]);
}

#[test]
fn naming_an_expression_makes_parameters_of_what_only_its_place_knows() {
    let mut project = asking("yes", Type::YesNo, vec![]);
    project.behaviours[0].variables.push(variable("nerve", Type::Number));
    let vocabulary = Vocabulary::new(&project).within(&project.behaviours[0]);
    let expr = Formula::from("health_of(it) < nerve and count(crowd, it.x < nerve) > time_here()").parse().unwrap();
    let (named, usage) = refactor::named_from(&vocabulary, &expr, &Type::YesNo, "easy").unwrap();
    assert_eq!(usage.to_string(), "easy(it, nerve, time_here())");
    assert_eq!(named.means, holds("health_of(thing) < nerve and count(crowd, it.x < nerve) > seconds"));
}

#[test]
fn the_checker_reasons_through_a_name() {
    let rows = vec![("hurt", set("answer", "yes")), ("health < 10", set("answer", "no"))];
    let mut project = asking("yes", Type::YesNo, vec![named("hurt", vec![], holds("health < 30"))]);
    project.behaviours[0] = tree("Main", priority(rows));
    assert!(check(&project).iter().any(|finding| finding.message.contains("can never run")), "{:?}", check(&project));
}

#[test]
fn the_behaviours_on_which_the_engines_are_compared_use_each_operation() {
    let programs = Vec::from_iter((0..16).map(|seed| compile(&ethogram_tests::random::mixed(seed), None).unwrap()));
    let definitions = programs.iter().map(|program| program.definition());
    let scopes = Vec::from_iter(definitions.flat_map(|it| it.behaviours.iter().map(|it| &it.scope).chain([&it.agent])));
    let has = |test: fn(&Op) -> bool| scopes.iter().flat_map(|it| &it.expressions).any(|expr| test(&expr.op));
    assert!(has(|op| matches!(op, Op::Rank { .. })));
    assert!(has(|op| matches!(op, Op::Entry { .. })));
    assert!(has(|op| matches!(op, Op::Outer(0))));
    assert!(has(|op| matches!(op, Op::Outer(1))));
}

/// The answers of fifty agents with different seeds.
fn answers(project: &Project, things: &[(f32, f32)]) -> Vec<Value> {
    let program = compile(project, None).unwrap();
    let answer = |seed| {
        let mut agent = Agent::new(&program, seed);
        agent.tick(20, &[], &mut Line(things.to_vec()));
        agent.variable("answer").unwrap()
    };
    (0..50).map(answer).collect()
}

#[test]
fn an_argument_is_one_draw_and_each_use_of_a_name_is_another() {
    let expressions = || {
        vec![
            named("dice", vec![], number("random(0, 1)")),
            named("same", takes("n", Type::Number), holds("n = n and count(crowd, count(crowd, n = n) > 0) = 3")),
            named("all", takes("n", Type::Number), number("count(crowd, n < 0.5)")),
            named("steady", takes("n", Type::Number), holds("n < 0.5 and all(n) = 3 or n >= 0.5 and all(n) = 0")),
        ]
    };
    let always = |formula| answers(&asking(formula, Type::YesNo, expressions()), &PREY).iter().all(|it| it.as_yes_no());
    for formula in
        ["same(random(0, 1))", "same(dice)", "steady(dice)", "count(crowd, steady(dice)) = 3", "dice != dice"]
    {
        assert!(always(formula), "{formula}");
    }
    assert!(!always("count(crowd, dice < 0.5) % 3 = 0"), "each thing has its own draw");

    let any = query("crowd", &[], &[(Higher, "random(0, 1)", ""), (Lower, "random(0, 1)", "")]);
    let picked = answers(&asking("any", Type::Thing, vec![named("any", vec![], any)]), &PREY);
    assert!((0..3).all(|thing| picked.contains(&Thing(thing).into())), "{picked:?}");
}

#[test]
fn a_name_that_draws_is_known_for_a_draw() {
    let mut project = asking("lucky", Type::YesNo, vec![named("lucky", vec![], holds("chance(0.1)"))]);
    assert_eq!(errors(&project), [""; 0]);
    project.behaviours[0] = tree("Main", priority(vec![("lucky", set("answer", "yes"))]));
    assert!(matches!(&errors(&project)[..], [only] if only.contains("cannot draw")), "{:?}", errors(&project));

    let codes = |test: &str| {
        let rolling = tree("Main", sequence(vec![condition(test), set("answer", "not answer")]));
        let findings = check(&Project { behaviours: vec![rolling], ..project.clone() });
        Vec::from_iter(findings.iter().filter(|it| it.site.behaviour.is_some()).map(|it| it.code))
    };
    assert!(!codes("chance(0.1)").is_empty());
    assert_eq!(codes("lucky"), codes("chance(0.1)"));
}

#[test]
fn a_for_each_visits_those_that_a_query_keeps() {
    let visit = |child| NodeKind::ForEach {
        things: "victim".into(),
        filter: "it.x > 6".into(),
        variable: "answer".into(),
        at_most: 4,
        child,
    };
    let mut project = hunting();
    project.behaviours[0] = tree("Main", above(condition("yes"), visit));
    assert_eq!(answer(&project, &[(9.0, 90.0), (7.0, 20.0), (5.0, 30.0), (8.0, 70.0)]), Thing(1).into());
}
