//! Where a name is used, and how to change it everywhere.

mod drives;
mod mentions;
mod rename;
mod script;
mod stage;
mod table;
#[cfg(test)]
mod tests;
mod walk;

pub use rename::rename;

use crate::compile::Vocabulary;
use crate::finding::Site;
use crate::project::{Formula, Id, Named, Project, Test};

/// Something that has a name. Where it is given by name, that is its present one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Sensor(String),
    Action(String),
    Event(String),
    Choice(String),
    Option {
        choice: String,
        name: String,
    },
    /// With no behaviour, it is the agent's.
    Variable {
        behaviour: Option<Id>,
        name: String,
    },
    /// A parameter, or an event's field.
    Parameter {
        of: Owner,
        name: String,
    },
    Behaviour(Id),
    Character(Id),
    /// A node or a state.
    Part {
        behaviour: Id,
        id: Id,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Sensor(String),
    Action(String),
    Event(String),
    Behaviour(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// Read, heard, performed or called.
    Plain,
    Set,
    /// An event that stays within the agent.
    SentToSelf,
    SentOut,
}

/// One place where a name is written.
pub(crate) struct Reference<'a> {
    /// There is none for the arena's words in a project that has a game model of its own.
    pub subject: Option<Subject>,
    pub written: &'a str,
    pub present: &'a str,
    pub usage: Usage,
    pub site: &'a Site,
}

/// What to write in a reference's place.
pub(crate) enum Replacement {
    /// A blank one drops an argument.
    Name(String),
    /// Only a name within an expression can become one.
    Value(Formula),
    /// The same, in place of a sensor together with the values that it is given.
    Whole(Formula),
    /// Another action, with values for those of its parameters that are given none.
    Action(crate::project::Invocation),
}

/// Shows `visit` every name that is written in the project, and makes the replacements that it asks for.
pub(crate) fn rewrite(project: &mut Project, mut visit: impl FnMut(&Reference<'_>) -> Option<Replacement>) {
    walk::project(&project.clone(), project, &mut visit);
}

pub(crate) fn each_reference(project: &Project, mut visit: impl FnMut(&Reference<'_>)) {
    walk::project(project, &mut project.clone(), &mut |reference| {
        visit(reference);
        None
    });
}

/// The places that use something, each once. Show them before it is deleted.
pub fn uses(project: &Project, subject: &Subject) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    each_reference(project, |reference| {
        let is_use = match (&reference.subject, subject) {
            (Some(Subject::Option { choice, .. }), Subject::Choice(name)) => choice == name,
            (found, _) => found.as_ref() == Some(subject),
        };
        if is_use && sites.last() != Some(reference.site) {
            sites.push(reference.site.clone());
        }
    });
    sites
}

/// The present name of something else of the same kind that used to have this name.
pub fn once_called(project: &Project, subject: &Subject, name: &str) -> Option<String> {
    fn among<'a, T: Named + 'a>(mut others: impl Iterator<Item = &'a T>, name: &str) -> Option<String> {
        others.find(|it| it.former_names().iter().any(|former| former == name)).map(|it| it.name().to_owned())
    }
    let model = project.game_model();
    match subject {
        Subject::Sensor(own) => among(model.sensors.iter().filter(|it| it.name != *own), name),
        Subject::Action(own) => among(model.actions.iter().filter(|it| it.name != *own), name),
        Subject::Event(own) => among(model.events.iter().chain(&project.events).filter(|it| it.name != *own), name),
        Subject::Variable { behaviour, name: own } => {
            let all = behaviour.map_or(Some(&project.variables), |id| Some(&project.behaviour(id)?.variables))?;
            among(all.iter().filter(|it| it.name != *own), name)
        }
        Subject::Behaviour(own) => among(project.behaviours.iter().filter(|it| it.id != *own), name),
        Subject::Character(own) => among(project.characters.iter().filter(|it| it.id != *own), name),
        Subject::Part { behaviour, id } => {
            among(project.behaviour(*behaviour)?.machine()?.states.values().filter(|it| it.id != *id), name)
        }
        Subject::Choice(_) | Subject::Option { .. } | Subject::Parameter { .. } => None,
    }
}

/// Replaces every former name with the present one.
pub fn use_present_names(project: &mut Project) {
    rewrite(project, present_name);
}

/// A test as a program can follow it, which knows no former names.
pub(crate) fn with_present_names(project: &Project, test: &Test) -> Test {
    let mut test = test.clone();
    walk::test(&Vocabulary::new(project), &mut test, &mut present_name);
    test
}

fn present_name(reference: &Reference<'_>) -> Option<Replacement> {
    (reference.written != reference.present).then(|| Replacement::Name(reference.present.to_owned()))
}
