//! What is wrong with a project, and where.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use crate::check::Fix;
use crate::project::{Formula, Id, Project};
use crate::words::part_name;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The behaviour cannot be run.
    Error,
    /// It runs, but probably not as was meant.
    Warning,
}

/// One problem. It prints as its message and its remedy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// Whether it keeps the behaviour from running.
    pub severity: Severity,
    /// Names the kind of problem, and never changes.
    pub code: &'static str,
    /// A sentence that says what is wrong.
    pub message: String,
    /// A sentence that says what to do.
    pub remedy: String,
    #[doc(hidden)]
    pub site: Site,
    /// Other nodes, states or transitions that take part.
    #[doc(hidden)]
    pub related: Vec<Id>,
    #[doc(hidden)]
    pub fix: Option<Fix>,
}

/// What a finding is attached to. With nothing set, it is about the game model or the whole project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub behaviour: Option<Id>,
    /// A node, state or transition of the behaviour; or, with no behaviour, a character or scenario.
    pub part: Option<Id>,
    pub variable: Option<String>,
    /// The sensor or action whose binding to the arena it is about.
    pub binding: Option<String>,
    /// The expression at fault, and the bytes of it that are.
    pub formula: Option<(Formula, Range<usize>)>,
}

impl Site {
    pub fn at(behaviour: Id, part: Option<Id>) -> Self {
        Self { behaviour: Some(behaviour), part, ..Self::default() }
    }
}

impl Finding {
    #[doc(hidden)]
    pub fn error(code: &'static str, site: Site, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (message, remedy) = (message.into(), remedy.into());
        Self { severity: Severity::Error, code, message, remedy, site, related: Vec::new(), fix: None }
    }

    #[doc(hidden)]
    pub fn warning(code: &'static str, site: Site, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, site, message, remedy) }
    }

    /// Whether it keeps the behaviour from running.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// One line for a terminal, with the file, the place, the severity and the code.
    #[doc(hidden)]
    pub fn line(&self, file: &Path, project: &Project) -> String {
        let severity = if self.is_error() { "error" } else { "warning" };
        let within = self.site.formula.as_ref().map_or_else(String::new, |(formula, span)| {
            let column = formula.0.get(..span.start).map_or(0, |before| before.chars().count()) + 1;
            format!(", at column {column} of “{}”", formula.0)
        });
        format!("{}: {}{within}: {severity}[{}]: {self}", file.display(), self.place(project), self.code)
    }

    /// Where it is in its project, by name: `Eat › Go to food`.
    pub fn place(&self, project: &Project) -> String {
        self.site.place(project)
    }
}

impl Site {
    /// Its place by name.
    pub fn place(&self, project: &Project) -> String {
        let site = self;
        let behaviour = site.behaviour.and_then(|id| project.behaviour(id));
        let part = site.part.and_then(|id| match behaviour {
            Some(behaviour) => part_name(project, behaviour, id),
            None => {
                let characters = project.characters.iter().map(|character| (character.id, &character.name));
                let scenarios = project.scenarios.iter().map(|scenario| (scenario.id, &scenario.name));
                let tests = project.tests.iter().map(|test| (test.id, &test.name));
                characters.chain(scenarios).chain(tests).find(|entry| entry.0 == id).map(|entry| entry.1.clone())
            }
        });
        let binding =
            site.binding.as_ref().map(|name| format!("Your game in the arena › {}", crate::words::titled(name)));
        let names = [behaviour.map(|behaviour| behaviour.name.clone()), part, site.variable.clone(), binding];
        let names: Vec<String> = names.into_iter().flatten().collect();
        if names.is_empty() { "Project".into() } else { names.join(" › ") }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", format!("{} {}", self.message, self.remedy).trim_end())
    }
}
