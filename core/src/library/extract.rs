//! Cuts a behaviour out of its project, with all that it needs to run there.

use std::collections::HashSet;

use ethogram_compiler::references;
use ethogram_compiler::references::{Dependencies, Subject};
use ethogram_compiler::vocabulary::family_names;
use ethogram_model::project::offer::{ROUTE, ZONE};
use ethogram_model::project::stage::{Placement, Tile};
use ethogram_model::project::{Character, Id, Ids, ModelSource, Project, Scenario, Venue, find_named};

/// Each character that a scenario places or spawns, with the behaviour that it runs there.
pub(super) fn cast<'a>(project: &'a Project, scenario: &'a Scenario) -> Vec<(&'a Character, Option<Id>)> {
    let member = |(name, placement): (&String, Option<&Placement>)| {
        let character = find_named(&project.characters, name)?;
        let own = placement.and_then(|placement| placement.behaviour.as_ref());
        let usual = &project.completed(character).behaviour;
        let behaviour = own.or(usual.as_ref()).and_then(|name| project.behaviour_named(name));
        Some((character, behaviour.map(|behaviour| behaviour.id)))
    };
    scenario.cast().filter_map(member).collect()
}

/// The first scenario in which someone runs a behaviour, if only through a call.
pub(super) fn showing<'a>(project: &'a Project, uses: &Dependencies, behaviour: Id) -> Option<&'a Scenario> {
    project.scenarios.iter().find(|scenario| {
        let run: HashSet<Id> = cast(project, scenario).into_iter().filter_map(|member| member.1).collect();
        uses.reached_from(run).contains(&Subject::Behaviour(behaviour))
    })
}

/// Whether a scenario has the zone or route that an option of the arena's names.
pub(super) fn declares(scenario: &Scenario, subject: &Subject) -> bool {
    match subject {
        Subject::Option { choice, name } if choice == ZONE => scenario.zones.iter().any(|zone| zone.name == *name),
        Subject::Option { choice, name } if choice == ROUTE => find_named(&scenario.routes, name).is_some(),
        _ => false,
    }
}

/// A project that stands alone, whose main behaviour is this one. With `with_scenario`, it also has a scenario that
/// shows the behaviour, those who act in it, and its tests.
pub fn extract(source: &Project, behaviour: Id, with_scenario: bool) -> Option<Project> {
    let (mut case, uses) = (source.clone(), Dependencies::of(source));
    case.main = Some(source.behaviour(behaviour)?.name.clone());
    (case.exports, case.libraries) = Default::default();
    if let ModelSource::File { model, .. } = &source.model {
        case.model = ModelSource::Own(model.clone());
    }
    let shown = showing(source, &uses, behaviour).filter(|_| with_scenario);
    let actors = shown.map(|scenario| cast(source, scenario)).unwrap_or_default();
    let used = uses.reached_from([behaviour].into_iter().chain(actors.iter().filter_map(|member| member.1)));
    let is_kept = |id: Id| used.contains(&Subject::Behaviour(id));
    case.behaviours.retain(|each| is_kept(each.id));
    case.behaviours.sort_by_key(|each| each.id != behaviour);
    for (original, character) in source.characters.iter().zip(&mut case.characters) {
        let is_dropped = |name: &String| source.behaviour_named(name).is_none_or(|it| !is_kept(it.id));
        if source.completed(original).behaviour.iter().any(is_dropped) {
            character.behaviour = None;
            character.variant = None;
        }
    }

    // The arena offers only the zones and routes that some scenario has, so those that are used keep their maps.
    case.scenarios = shown.into_iter().cloned().collect();
    for subject in used.iter().filter(|_| source.model == ModelSource::Arena) {
        let is_lacking = !case.scenarios.iter().any(|kept| declares(kept, subject));
        if let Some(scenario) = source.scenarios.iter().find(|it| is_lacking && declares(it, subject)) {
            let (things, rules, measures) = Default::default();
            case.scenarios.push(Scenario { things, rules, measures, ..scenario.clone() });
        }
    }
    if case.scenarios.is_empty() && source.model != ModelSource::Arena {
        (case.characters, case.bindings) = Default::default();
    }
    case.tests.retain(|test| {
        let mut parts = test.expect.iter().flat_map(|it| it.that.facts()).filter_map(|fact| fact.part());
        let is_here =
            test.venue == Venue::Bench(behaviour) || shown.is_some_and(|it| test.venue == Venue::Scenario(it.id));
        is_here && parts.all(|part| is_kept(part.behaviour))
    });

    let mut named = HashSet::new();
    references::each_reference(&case, |reference| {
        let is_in_expression = matches!(reference.site.user(&case), Some(Subject::Expression(_)));
        named.extend(reference.subject.clone().filter(|_| !is_in_expression));
    });
    // A test can use a named expression that no behaviour does.
    let expressions = named.iter().filter(|subject| matches!(subject, Subject::Expression(_)));
    named.extend(uses.reached_from_all(expressions.cloned().collect()));
    named.extend(used);
    case.expressions.retain(|it| named.contains(&Subject::Expression(it.id)));
    case.variables.retain(|it| named.contains(&Subject::Variable { behaviour: None, name: it.name.clone() }));
    // A machine that waits for `noise` hears `noise.loud` too.
    let is_heard =
        |event: &str| family_names(event).chain(["*"]).any(|name| named.contains(&Subject::Event(name.into())));
    case.events.retain(|event| is_heard(&event.name));
    Some(case)
}

/// A case's project and the scenario in which to watch it. One that was stored without any is given a yard.
pub fn trial_of(case: &Project) -> (Project, Scenario) {
    let main = case.main_behaviour();
    if let Some(scenario) = main.and_then(|main| showing(case, &Dependencies::of(case), main.id)) {
        return (case.clone(), scenario.clone());
    }
    let (mut project, mut ids) = (case.clone(), Ids::seeded(0));
    if project.characters.is_empty() {
        project.characters.push(Character::new(ids.fresh(), "Hero"));
    }
    let mut yard = case.scenarios.first().cloned().unwrap_or_else(|| Scenario::new(ids.fresh(), "Yard"));
    let tiles = (0..yard.map.height() as i32).flat_map(|y| (0..yard.map.width() as i32).map(move |x| Tile(x, y)));
    let open: Vec<Tile> =
        tiles.filter(|&tile| yard.map.ground(tile) == Some(ethogram_model::project::stage::Ground::OPEN)).collect();
    let spacing = open.len() / (project.characters.len() + 1) + 1;
    let spots = open.into_iter().skip(spacing).step_by(spacing);
    yard.things =
        project.characters.iter().zip(spots).map(|(it, at)| Placement::new(ids.fresh(), &it.name, at)).collect();
    if let Some(first) = yard.things.first_mut() {
        first.behaviour = main.map(|main| main.name.clone());
        first.route = yard.routes.first().map(|route| route.name.clone());
    }
    project.scenarios.retain(|other| other.id != yard.id);
    project.scenarios.insert(0, yard.clone());
    (project, yard)
}
