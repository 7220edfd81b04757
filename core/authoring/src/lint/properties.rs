//! Properties that a character's behaviour reads, and that the character does not have.

use std::collections::{BTreeSet, HashMap};

use ethogram_compiler::finding::{Finding, Site};
use ethogram_compiler::words::list;
use ethogram_model::project::offer::Offer;
use ethogram_model::project::{Behaviour, Id, Project, Topic, find_named};

use super::usage::CrossReferences;

pub(super) fn missing(project: &Project, references: &CrossReferences) -> Vec<Finding> {
    let all = project.characters.iter().flat_map(|character| &character.properties);
    let properties = BTreeSet::from_iter(all.map(|property| &property.name).filter(|name| !Offer::reserves(name)));
    if properties.is_empty() {
        return Vec::new();
    }
    let mut called = HashMap::<Id, Vec<Id>>::new();
    references.calls.iter().for_each(|&(caller, callee)| called.entry(caller).or_default().push(callee));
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
            let readers = run.iter().filter(|&&behaviour| references.reads_property(project, behaviour, name));
            let readers = Vec::from_iter(readers.filter_map(|&id| project.behaviour(id)));
            if readers.is_empty() {
                continue;
            }
            let named = list(readers.iter().map(|reader| format!("“{}”", reader.name)));
            let message = format!("{} has no property “{name}”, so it is always 0 in {named}.", character.name);
            let site = Site { part: Some(character.id), ..Site::default() };
            let finding = Finding::warning("missing-property", site, message, "Add it to the character’s properties.");
            findings.push(finding.about(topics(name, &readers)));
        }
    }
    findings
}

/// The warning comes back when another behaviour takes to reading the property, unless many do already.
fn topics(property: &str, readers: &[&Behaviour]) -> Vec<Topic> {
    // Projects store these topics, so where a long list is cut must not change.
    const MOST_KNOWN: usize = 6;
    let known = if readers.len() > MOST_KNOWN { &readers[..MOST_KNOWN - 1] } else { readers };
    let readers = known.iter().map(|reader| Topic::Behaviour(reader.id));
    [Topic::Property(property.to_owned())].into_iter().chain(readers).collect()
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
