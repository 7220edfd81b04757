//! What is wrong with a project, and where.

mod fix;
mod lack;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use ethogram_model::project::{FindingKey, Formula, Id, Project, Topic, Variant};

pub use self::fix::Fix;
pub use self::lack::Lack;
use crate::words::part_name;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The behaviour cannot be run.
    Error,
    /// It runs, but probably not as was meant.
    Warning,
}

/// One problem. It prints as its message and its remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Whether it keeps the behaviour from running.
    pub severity: Severity,
    /// Names the kind of problem, and never changes.
    pub code: &'static str,
    /// A sentence that says what is wrong.
    pub message: String,
    /// A sentence that says what to do.
    pub remedy: String,
    pub site: Site,
    /// What tells a warning from others of its code on its site. Silenced warnings are stored by it, so it must not
    /// change for a code that has been released.
    pub about: Vec<Topic>,
    /// Other nodes, states or transitions that take part.
    pub related: Vec<Id>,
    pub fix: Option<Fix>,
    /// What is missing, if that is what it is about.
    pub lack: Option<Box<Lack>>,
}

/// What a finding is attached to. With nothing set, it is about the game model or the whole project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub behaviour: Option<Id>,
    /// A node, state, transition or variant of the behaviour; or, with no behaviour, a character, scenario, test or named expression.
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
    pub fn error(code: &'static str, site: Site, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            remedy: remedy.into(),
            site,
            about: Vec::new(),
            related: Vec::new(),
            fix: None,
            lack: None,
        }
    }

    pub fn warning(code: &'static str, site: Site, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, site, message, remedy) }
    }

    /// A former name that is still written.
    pub fn former_name(site: Site, written: &str, present: &str) -> Self {
        let message = format!("“{written}” has been renamed “{present}”.");
        let finding = Self::warning("former-name", site, message, "Use the new name.");
        let spellings = [written, present].map(|name| Topic::Text(name.to_owned()));
        Self { fix: Some(Fix::UsePresentNames), ..finding.about(spellings) }
    }

    pub fn about(self, topics: impl IntoIterator<Item = Topic>) -> Self {
        Self { about: topics.into_iter().collect(), ..self }
    }

    /// What it is known by, whatever its words.
    pub fn key(&self) -> FindingKey {
        let variable = self.site.variable.clone().map(Topic::Variable);
        FindingKey {
            code: self.code.to_owned(),
            at: self.site.part.or(self.site.behaviour),
            about: variable.into_iter().chain(self.about.iter().cloned()).collect(),
        }
    }

    /// Whether it keeps the behaviour from running.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// One line for a terminal, with the file, the place, the severity and the code.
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
    /// The variant that it lies in, if it does.
    pub fn variant<'a>(&self, project: &'a Project) -> Option<&'a Variant> {
        project.behaviour(self.behaviour?)?.variant(self.part?)
    }

    /// Its place by name.
    pub fn place(&self, project: &Project) -> String {
        let site = self;
        let behaviour = site.behaviour.and_then(|id| project.behaviour(id));
        let part = site.part.and_then(|id| match behaviour {
            Some(behaviour) if let Some(variant) = behaviour.variant(id) => Some(variant.name.clone()),
            Some(behaviour) => part_name(project, behaviour, id),
            None => {
                let characters = project.characters.iter().map(|character| (character.id, &character.name));
                let scenarios = project.scenarios.iter().map(|scenario| (scenario.id, &scenario.name));
                let tests = project.tests.iter().map(|test| (test.id, &test.name));
                let named = project.expressions.iter().map(|named| (named.id, &named.name));
                characters
                    .chain(scenarios)
                    .chain(tests)
                    .chain(named)
                    .find(|entry| entry.0 == id)
                    .map(|entry| entry.1.clone())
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
