//! Where each name is written in a project, and what it stands for there.

mod dependencies;
mod drives;
mod machine;
mod mentions;
mod named;
mod outputs;
mod script;
mod stage;
mod table;
mod tree;
mod variants;
mod walk;

use ethogram_model::project::{Formula, Id, Project, Test};

pub use self::dependencies::Dependencies;
use crate::finding::Site;
use crate::vocabulary::Vocabulary;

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
    /// A parameter, an action's output, or an event's field.
    Parameter {
        of: Owner,
        name: String,
    },
    Behaviour(Id),
    Variant {
        behaviour: Id,
        id: Id,
    },
    /// A named condition, value or query.
    Expression(Id),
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
    Expression(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Read, heard, performed or called.
    Plain,
    Set,
    /// An event that stays within the agent.
    SentToSelf,
    SentOut,
}

/// Something that a character or a scenario declares, by its present name. To a behaviour, namesakes in several of
/// them are one thing, and it reaches that through the arena's sensors and options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageName<'a> {
    Property(&'a str),
    Zone(&'a str),
    Route(&'a str),
    Measure { scenario: Id, name: &'a str },
}

impl<'a> StageName<'a> {
    pub fn name(self) -> &'a str {
        let (Self::Property(name) | Self::Zone(name) | Self::Route(name) | Self::Measure { name, .. }) = self;
        name
    }
}

/// One place where a name is written.
pub struct Reference<'a> {
    /// There is none for the arena's words in a project that has a game model of its own.
    pub subject: Option<Subject>,
    /// The property, zone, route or measure that it names or reads.
    pub on_stage: Option<StageName<'a>>,
    pub written: &'a str,
    pub present: &'a str,
    pub usage: Usage,
    pub site: &'a Site,
}

/// What to write in a reference's place.
pub enum Replacement {
    /// A blank one drops an argument.
    Name(String),
    /// Only a name within an expression can become one.
    Value(Formula),
    /// The same, in place of a sensor together with the values that it is given.
    Whole(Formula),
    /// Another action, with values for those of its parameters that are given none.
    Action(ethogram_model::project::Invocation),
}

/// Shows `visit` every name that is written in the project, and makes the replacements that it asks for.
pub fn rewrite(project: &mut Project, mut visit: impl FnMut(&Reference<'_>) -> Option<Replacement>) {
    walk::project(&project.clone(), project, &mut visit);
}

pub fn each_reference(project: &Project, mut visit: impl FnMut(&Reference<'_>)) {
    walk::project(project, &mut project.clone(), &mut |reference| {
        visit(reference);
        None
    });
}

/// The places that use something, each once. Show them before it is deleted.
pub fn uses(project: &Project, subject: &Subject) -> Vec<Site> {
    sites_where(project, |reference| match (&reference.subject, subject) {
        (Some(Subject::Option { choice, .. }), Subject::Choice(name)) => choice == name,
        (found, _) => found.as_ref() == Some(subject),
    })
}

/// The places that have a reference which passes, each once.
pub fn sites_where(project: &Project, passes: impl Fn(&Reference<'_>) -> bool) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    each_reference(project, |reference| {
        if passes(reference) && sites.last() != Some(reference.site) {
            sites.push(reference.site.clone());
        }
    });
    sites
}

/// Replaces every former name with the present one.
pub fn use_present_names(project: &mut Project) {
    rewrite(project, present_name);
}

/// A test as a program can follow it, which knows no former names.
pub fn with_present_names(project: &Project, test: &Test) -> Test {
    let mut test = test.clone();
    walk::test(&Vocabulary::new(project), &mut test, &mut present_name);
    test
}

fn present_name(reference: &Reference<'_>) -> Option<Replacement> {
    (reference.written != reference.present).then(|| Replacement::Name(reference.present.to_owned()))
}
