//! Properties that a character's behaviour reads, and that the character does not have.

use std::collections::{BTreeSet, HashMap};

use super::usage::Census;
use crate::finding::{Finding, Site};
use crate::project::offer::Offer;
use crate::project::{Id, Project, find_named};
use crate::words::list;

pub(super) fn missing(project: &Project, census: &Census) -> Vec<Finding> {
    let all = project.characters.iter().flat_map(|character| &character.properties);
    let properties = BTreeSet::from_iter(all.map(|property| &property.name).filter(|name| !Offer::reserves(name)));
    if properties.is_empty() {
        return Vec::new();
    }
    let mut called = HashMap::<Id, Vec<Id>>::new();
    census.calls.iter().for_each(|&(caller, callee)| called.entry(caller).or_default().push(callee));
    let placements = project.scenarios.iter().flat_map(|scenario| &scenario.things);
    let mut placed = HashMap::<Id, Vec<&String>>::new();
    for thing in placements.filter(|thing| thing.behaviour.is_some()) {
        let character = find_named(&project.characters, &thing.character);
        character.into_iter().for_each(|it| placed.entry(it.id).or_default().extend(&thing.behaviour));
    }
    let mut findings = Vec::new();
    for character in &project.characters {
        let names = character.behaviour.iter().chain(placed.remove(&character.id).unwrap_or_default());
        let run = reached(names.filter_map(|name| Some(project.behaviour_named(name)?.id)).collect(), &called);
        for &name in properties.iter().filter(|name| character.properties.iter().all(|own| own.name != ***name)) {
            let readers = run.iter().filter(|&&behaviour| census.reads_property(project, behaviour, name));
            let readers = Vec::from_iter(readers.filter_map(|&id| Some(format!("“{}”", project.behaviour(id)?.name))));
            if readers.is_empty() {
                continue;
            }
            let message =
                format!("{} has no property “{name}”, so it is always 0 in {}.", character.name, list(readers));
            let site = Site { part: Some(character.id), ..Site::default() };
            findings.push(Finding::warning("missing-property", site, message, "Add it to the character’s properties."));
        }
    }
    findings
}

fn reached(mut waiting: Vec<Id>, called: &HashMap<Id, Vec<Id>>) -> BTreeSet<Id> {
    let mut reached = BTreeSet::new();
    while let Some(behaviour) = waiting.pop() {
        if reached.insert(behaviour) {
            waiting.extend(called.get(&behaviour).into_iter().flatten());
        }
    }
    reached
}
