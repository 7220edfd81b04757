//! Keeps a silenced warning silent when something that it knows by name is renamed.

use std::collections::HashSet;

use ethogram_compiler::references::{Owner, Subject};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::{Behaviour, FindingKey, Id, Part, Project, Topic};

/// Renames one topic in the keys that pass.
pub(super) fn rename_topic(
    project: &mut Project,
    topic: fn(String) -> Topic,
    [old, new]: [&str; 2],
    passes: impl Fn(&FindingKey) -> bool,
) {
    let [old, new] = [old, new].map(|name| topic(name.to_owned()));
    project.silenced.iter_mut().filter(|key| passes(key)).for_each(|key| key.replace(&old, &new));
}

pub(super) fn follow_rename(project: &mut Project, subject: &Subject, new: &str) {
    if project.silenced.is_empty() {
        return;
    }
    let mut rename_parameter =
        |owner: Topic, old: &str| rename_topic(project, Topic::Parameter, [old, new], |key| key.about.contains(&owner));
    match subject {
        Subject::Parameter { of: Owner::Sensor(owner), name } => rename_parameter(Topic::Sensor(owner.clone()), name),
        Subject::Parameter { of: Owner::Action(owner), name } => rename_parameter(Topic::Action(owner.clone()), name),
        Subject::Parameter { of: Owner::Event(owner), name } => rename_parameter(Topic::Event(owner.clone()), name),
        Subject::Sensor(name) => rename_topic(project, Topic::Sensor, [name, new], |_| true),
        Subject::Action(name) => rename_topic(project, Topic::Action, [name, new], |_| true),
        Subject::Event(name) => rename_topic(project, Topic::Event, [name, new], |_| true),
        Subject::Variable { behaviour: None, name } => {
            rename_topic(project, Topic::Variable, [name, new], |key| key.at.is_none())
        }
        Subject::Variable { behaviour: Some(owner), name }
        | Subject::Parameter { of: Owner::Behaviour(owner), name } => {
            let places = places_in_reach(project, *owner);
            rename_topic(project, Topic::Variable, [name, new], |key| key.at.is_some_and(|at| places.contains(&at)));
        }
        // A key knows these by id, or not at all.
        Subject::Behaviour(_)
        | Subject::Variant { .. }
        | Subject::Expression(_)
        | Subject::Parameter { of: Owner::Expression(_), .. }
        | Subject::Character(_)
        | Subject::Part { .. }
        | Subject::Choice(_)
        | Subject::Option { .. } => {}
    }
}

/// Where a behaviour's variables can be seen: in it, in those that inherit from it, and on any part that these have.
fn places_in_reach(project: &Project, owner: Id) -> HashSet<Id> {
    let vocabulary = Vocabulary::new(project);
    let mut places = HashSet::new();
    for behaviour in &project.behaviours {
        let mut lineage = vocabulary.ancestors(behaviour);
        lineage.push(behaviour);
        if lineage.iter().any(|each| each.id == owner) {
            places.insert(behaviour.id);
            places.extend(lineage.into_iter().flat_map(Behaviour::parts).map(Part::id));
        }
    }
    places
}
