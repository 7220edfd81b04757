//! Renames a property, zone, route or measure, with its uses.

use crate::edit::Refusal;
use crate::expression::{Expr, ExprKind};
use crate::project::offer::{ANYWHERE, OWN_ROUTE, Offer};
use crate::project::stage::{Effect, Occasion};
use crate::project::{Audience, Claim, Fact, Formula, Id, Project, Scenario, Venue};

/// By its place in the list of the character or scenario that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Property(usize),
    Zone(usize),
    Route(usize),
    Measure(usize),
}

/// Behaviours follow the new name, unless another character or scenario still has the old one.
pub fn rename(project: &mut Project, owner: Id, part: Part, new: &str) -> Result<(), Refusal> {
    let siblings = names(project, owner, part);
    let (Part::Property(place) | Part::Zone(place) | Part::Route(place) | Part::Measure(place)) = part;
    let Some(old) = siblings.get(place).filter(|old| *old != new) else { return Ok(()) };
    let is_reserved = match part {
        Part::Property(_) | Part::Measure(_) => Offer::reserves(new),
        Part::Zone(_) => new == ANYWHERE,
        Part::Route(_) => new == OWN_ROUTE,
    };
    if new.trim().is_empty() {
        return Err(Refusal("It needs a name.".into()));
    } else if is_reserved || siblings.iter().any(|name| name == new) {
        return Err(Refusal(format!("The name “{new}” is taken. Choose another.")));
    }
    let redeclare = |name: &mut String, formerly: &mut Vec<String>| {
        formerly.retain(|former| former != new && former != old);
        formerly.push(std::mem::replace(name, new.to_owned()));
    };
    let follow = |name: &mut String| {
        if name == old {
            new.clone_into(name);
        }
    };
    let scenario = project.scenarios.iter_mut().find(|scenario| scenario.id == owner);
    match (part, scenario) {
        (Part::Zone(_), Some(scenario)) => {
            let zone = &mut scenario.zones[place];
            redeclare(&mut zone.name, &mut zone.formerly);
            for rule in &mut scenario.rules {
                if let Occasion::Enters(zone) = &mut rule.on {
                    follow(zone);
                }
                for effect in &mut rule.then {
                    if let Effect::Spawn { zone, .. } | Effect::Move { zone, .. } = effect {
                        follow(zone);
                    }
                }
            }
        }
        (Part::Route(_), Some(scenario)) => {
            let route = &mut scenario.routes[place];
            redeclare(&mut route.name, &mut route.formerly);
            scenario.things.iter_mut().filter_map(|thing| thing.route.as_mut()).for_each(follow);
        }
        (Part::Measure(_), Some(scenario)) => {
            let tests = project.tests.iter_mut().filter(|test| test.venue == Venue::Scenario(owner));
            let mut claims = Vec::from_iter(tests.flat_map(|test| &mut test.expect).map(|it| &mut it.that));
            claims.iter_mut().filter_map(|claim| claim.measure_mut()).for_each(follow);
            let tested = claims.into_iter().flat_map(Claim::facts_mut).filter_map(Fact::formula_mut);
            rename_measure(scenario, tested.collect(), place, old, new);
        }
        _ => {
            for character in project.characters.iter_mut().filter(|character| character.id == owner) {
                let property = &mut character.properties[place];
                redeclare(&mut property.name, &mut property.formerly);
                let things = project.scenarios.iter_mut().flat_map(|scenario| &mut scenario.things);
                for thing in things.filter(|thing| thing.character == character.name) {
                    let value = thing.properties.remove(old);
                    thing.properties.extend(value.map(|value| (new.to_owned(), value)));
                }
            }
            if project.characters.iter().flat_map(|character| &character.properties).all(|other| other.name != *old) {
                for effect in
                    project.scenarios.iter_mut().flat_map(|each| &mut each.rules).flat_map(|rule| &mut rule.then)
                {
                    if let Effect::Change { property, .. } | Effect::Set { property, .. } = effect {
                        follow(property);
                    }
                }
            }
        }
    }
    crate::names::use_present_names(project);
    Ok(())
}

fn names(project: &Project, owner: Id, part: Part) -> Vec<String> {
    let characters = project.characters.iter().filter(|character| character.id == owner);
    let scenarios = project.scenarios.iter().filter(|scenario| scenario.id == owner);
    match part {
        Part::Property(_) => characters.flat_map(|it| &it.properties).map(|it| it.name.clone()).collect(),
        Part::Zone(_) => scenarios.flat_map(|it| &it.zones).map(|it| it.name.clone()).collect(),
        Part::Route(_) => scenarios.flat_map(|it| &it.routes).map(|it| it.name.clone()).collect(),
        Part::Measure(_) => scenarios.flat_map(|it| &it.measures).map(|it| it.name.clone()).collect(),
    }
}

/// `formulas` are those outside the scenario that can read its measures.
fn rename_measure<'a>(
    scenario: &'a mut Scenario,
    mut formulas: Vec<&'a mut Formula>,
    place: usize,
    old: &str,
    new: &str,
) {
    fn replace(expr: &mut Expr, old: &str, new: &str) -> bool {
        let is_it = matches!(&expr.kind, ExprKind::Name(name) if name == old);
        if is_it {
            *expr = Expr::name(new);
        }
        expr.parts_mut().into_iter().fold(is_it, |found, part| replace(part, old, new) | found)
    }
    scenario.measures[place].name = new.to_owned();
    formulas.extend(scenario.measures.iter_mut().map(|measure| &mut measure.value));
    formulas.extend(
        scenario.zones.iter_mut().flat_map(|zone| &mut zone.tells).flat_map(|event| event.arguments.values_mut()),
    );
    for rule in &mut scenario.rules {
        formulas.push(&mut rule.when);
        for effect in &mut rule.then {
            match effect {
                Effect::Add { measure, amount } => {
                    *measure = if measure == old { new.to_owned() } else { measure.clone() };
                    formulas.push(amount);
                }
                Effect::Change { whom, by: value, .. } | Effect::Set { whom, to: value, .. } => {
                    formulas.extend([whom, value])
                }
                Effect::Spawn { count: only, .. } | Effect::Move { whom: only, .. } | Effect::Remove { whom: only } => {
                    formulas.push(only)
                }
                Effect::Send { event, to } => {
                    formulas.extend(event.arguments.values_mut());
                    if let Audience::Thing(only) | Audience::Within(only) = to {
                        formulas.push(only);
                    }
                }
                Effect::End => {}
            }
        }
    }
    for formula in formulas {
        if let Ok(mut expr) = formula.parse()
            && replace(&mut expr, old, new)
        {
            *formula = Formula::from(&expr);
        }
    }
}
