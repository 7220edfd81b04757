//! Renames a property, zone, route or measure, and finds its uses.

use crate::edit::Refusal;
use crate::expression::{Expr, ExprKind};
use crate::finding::Site;
use crate::names::{Subject, each_reference, use_present_names};
use crate::project::offer::{ANYWHERE, OWN_ROUTE, Offer, PROPERTY, ROUTE, ZONE};
use crate::project::stage::Effect;
use crate::project::{Audience, Fact, Formula, Id, ModelSource, Project, Scenario, Test, Venue};

/// By its place in the list of the character or scenario that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Property(usize),
    Zone(usize),
    Route(usize),
    Measure(usize),
}

impl Part {
    pub fn place(self) -> usize {
        let (Self::Property(place) | Self::Zone(place) | Self::Route(place) | Self::Measure(place)) = self;
        place
    }

    fn at(mut self, other: usize) -> Self {
        let (Self::Property(place) | Self::Zone(place) | Self::Route(place) | Self::Measure(place)) = &mut self;
        *place = other;
        self
    }
}

/// The parts of other characters or scenarios that have the same name, which to a behaviour are the same thing.
pub fn namesakes(project: &Project, owner: Id, part: Part) -> Vec<(Id, Part)> {
    let own = names(project, owner, part);
    let name = own.get(part.place()).filter(|_| !matches!(part, Part::Measure(_)));
    let owners = project.characters.iter().map(|it| it.id).chain(project.scenarios.iter().map(|it| it.id));
    let theirs = |other| Some((other, part.at(names(project, other, part).iter().position(|it| Some(it) == name)?)));
    owners.filter(|&other| other != owner).filter_map(theirs).collect()
}

/// The places that use a part's name, each once.
pub fn uses(project: &Project, owner: Id, part: Part) -> Vec<Site> {
    let Some(name) = names(project, owner, part).into_iter().nth(part.place()) else { return Vec::new() };
    let (choice, of_another) = match part {
        Part::Property(_) => (Some(PROPERTY), Some(format!("{name}_of"))),
        Part::Zone(_) => (Some(ZONE), None),
        Part::Route(_) => (Some(ROUTE), None),
        Part::Measure(_) => (None, None),
    };
    let (is_arenas, mut sites) = (project.model == ModelSource::Arena, Vec::new());
    each_reference(project, |reference| {
        let is_its_kind = match &reference.subject {
            None => true,
            Some(Subject::Sensor(_)) => is_arenas && matches!(part, Part::Property(_) | Part::Measure(_)),
            Some(Subject::Option { choice: of, .. }) => is_arenas && choice == Some(of),
            Some(_) => false,
        };
        let is_named = reference.present == name || Some(reference.present) == of_another.as_deref();
        let is_in_reach = choice.is_some() || reference.site.part == Some(owner);
        if is_its_kind && is_named && is_in_reach && sites.last() != Some(reference.site) {
            sites.push(reference.site.clone());
        }
    });
    let tests = project.tests.iter().filter(|test| choice.is_none() && test.venue == Venue::Scenario(owner));
    for test in tests {
        let mut renamed = test.clone();
        rename_in_test(&mut renamed, &name, &format!("{name} 2"));
        sites.extend((renamed != *test).then(|| Site { part: Some(test.id), ..Site::default() }));
    }
    sites
}

/// Renames a part and its namesakes, so that every behaviour follows. A refusal changes nothing.
pub fn rename_everywhere(project: &mut Project, owner: Id, part: Part, new: &str) -> Result<(), Refusal> {
    let mut draft = project.clone();
    for (owner, part) in namesakes(project, owner, part).into_iter().chain([(owner, part)]) {
        rename(&mut draft, owner, part, new)?;
    }
    *project = draft;
    Ok(())
}

/// Behaviours follow the new name, unless another character or scenario still has the old one.
pub fn rename(project: &mut Project, owner: Id, part: Part, new: &str) -> Result<(), Refusal> {
    let (siblings, place) = (names(project, owner, part), part.place());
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
    let scenario = project.scenarios.iter_mut().find(|scenario| scenario.id == owner);
    match (part, scenario) {
        (Part::Zone(_), Some(Scenario { zones, .. })) => {
            let zone = &mut zones[place];
            redeclare(&mut zone.name, &mut zone.formerly);
        }
        (Part::Route(_), Some(Scenario { routes, .. })) => {
            let route = &mut routes[place];
            redeclare(&mut route.name, &mut route.formerly);
        }
        (Part::Measure(_), Some(scenario)) => {
            let tests = project.tests.iter_mut().filter(|test| test.venue == Venue::Scenario(owner));
            tests.for_each(|test| rename_in_test(test, old, new));
            rename_measure(scenario, place, old, new);
        }
        _ => {
            for character in project.characters.iter_mut().filter(|character| character.id == owner) {
                let property = &mut character.properties[place];
                redeclare(&mut property.name, &mut property.formerly);
            }
        }
    }
    use_present_names(project);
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

fn replace_name(formula: &mut Formula, old: &str, new: &str) {
    fn replace(expr: &mut Expr, old: &str, new: &str) -> bool {
        let is_it = matches!(&expr.kind, ExprKind::Name(name) if name == old);
        if is_it {
            *expr = Expr::name(new);
        }
        expr.parts_mut().into_iter().fold(is_it, |found, part| replace(part, old, new) | found)
    }
    if let Ok(mut expr) = formula.parse()
        && replace(&mut expr, old, new)
    {
        *formula = Formula::from(&expr);
    }
}

/// Measures keep no former names, so their uses are rewritten here.
fn rename_in_test(test: &mut Test, old: &str, new: &str) {
    for claim in test.expect.iter_mut().map(|it| &mut it.that) {
        claim.measure_mut().filter(|name| *name == old).into_iter().for_each(|name| new.clone_into(name));
        claim.facts_mut().into_iter().filter_map(Fact::formula_mut).for_each(|formula| replace_name(formula, old, new));
    }
}

fn rename_measure(scenario: &mut Scenario, place: usize, old: &str, new: &str) {
    scenario.measures[place].name = new.to_owned();
    let mut formulas = Vec::from_iter(scenario.measures.iter_mut().map(|measure| &mut measure.value));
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
    formulas.into_iter().for_each(|formula| replace_name(formula, old, new));
}
