//! Turns a scenario into a stage. The one pass that resolves its names also finds what keeps it from running.

mod bindings;
mod characters;
mod kinds;
mod rules;
mod scenario;
mod scope;
mod tuning;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ethogram_compiler::compile::{Compiled, compile_with_map};
use ethogram_compiler::finding::{Finding, Site};
use ethogram_compiler::vocabulary::{Vocabulary, suggest};
use ethogram_model::project::offer::Offer;
use ethogram_model::project::{Id, Project, Scenario, Topic};
use ethogram_runtime::Program;

use super::stage::{Family, Stage};

pub mod limits {
    use std::ops::RangeInclusive;

    pub const MAX_THINGS: usize = 100_000;
    pub const MAX_CHARACTERS: usize = 1000;
    pub const SIZE: RangeInclusive<f64> = 0.1..=4.0;
    /// At twice this, a character still moves less than a tile in a tick.
    pub const SPEED: RangeInclusive<f64> = 0.0..=20.0;
    pub const SIGHT: RangeInclusive<f64> = 0.0..=100.0;
    pub const HEARING: RangeInclusive<f64> = 0.0..=1000.0;
    pub const ANGLE: RangeInclusive<f64> = 1.0..=360.0;
    pub const DIRECTION: RangeInclusive<f64> = -360.0..=360.0;
    pub const STRENGTH: RangeInclusive<f64> = 0.0..=1000.0;
    pub const SECONDS: RangeInclusive<f64> = 0.02..=86_400.0;
    pub const PROPERTY: RangeInclusive<f64> = -1e9..=1e9;
}

/// What is wrong with a project's characters, scenarios and bindings.
pub fn findings(project: &Project) -> Vec<Finding> {
    if project.characters.is_empty() && project.scenarios.is_empty() && project.bindings == Default::default() {
        return Vec::new();
    }
    let project = &*project.with_completed_kinds();
    let mut preparer = Preparer::new(project, false);
    let breeds = preparer.breeds();
    preparer.wires();
    preparer.output_scripts();
    preparer.distinct("scenario", project.scenarios.iter().map(|scenario| (Some(scenario.id), &*scenario.name)));
    project.scenarios.iter().for_each(|scenario| _ = preparer.scenario(scenario, &breeds));
    preparer.findings
}

impl Stage {
    /// Otherwise lists the errors in the scenario, the characters and the behaviours that take part.
    pub fn new(project: &Project, scenario: &Scenario) -> Result<Arc<Self>, Vec<Finding>> {
        stage(&project.with_completed_kinds(), scenario).map(Arc::new)
    }
}

fn stage(project: &Project, scenario: &Scenario) -> Result<Stage, Vec<Finding>> {
    let mut preparer = Preparer::new(project, true);
    let mut breeds = preparer.breeds();
    let (sensors, actions) = preparer.wires();
    let mut stage = preparer.scenario(scenario, &breeds);
    stage.outputs = preparer.output_scripts();
    for kind in stage.spawned_kinds() {
        let breed = &mut breeds[usize::from(kind)];
        breed.program = breed.character.behaviour.as_deref().and_then(|name| preparer.program(name));
    }
    (stage.breeds, stage.sensors, stage.actions, stage.scenario) = (breeds, sensors, actions, scenario.clone());
    stage.compiled = preparer.programs.into_values().flatten().collect();
    let mut errors = preparer.findings;
    errors.retain(Finding::is_error);
    if errors.is_empty() { Ok(stage) } else { Err(errors) }
}

/// After a mistake it goes on with a stand-in, so that one pass finds them all.
struct Preparer<'a> {
    /// Its kinds of character are complete.
    project: &'a Project,
    families: Vec<Family>,
    offer: Offer,
    /// Checking alone compiles nothing, since it runs after every edit.
    compiles: bool,
    programs: HashMap<String, Option<Compiled>>,
    teams: Vec<&'a str>,
    /// The project's own, once it has been needed.
    vocabulary: Option<Vocabulary<'a>>,
    findings: Vec<Finding>,
    /// The character or scenario under way.
    part: Option<Id>,
    /// The sensor or action whose binding is under way.
    binding: Option<String>,
    /// Begins each message: "In rule 2: ".
    context: String,
}

impl<'a> Preparer<'a> {
    fn new(project: &'a Project, compiles: bool) -> Self {
        let (programs, teams, vocabulary, findings, context) = Default::default();
        Self {
            project,
            families: kinds::families(project),
            offer: Offer::new(project),
            compiles,
            programs,
            teams,
            vocabulary,
            findings,
            part: None,
            binding: None,
            context,
        }
    }

    fn site(&self) -> Site {
        Site { part: self.part, binding: self.binding.clone(), ..Site::default() }
    }

    fn error(&mut self, code: &'static str, message: impl AsRef<str>, remedy: impl Into<String>) {
        self.findings.push(Finding::error(code, self.site(), format!("{}{}", self.context, message.as_ref()), remedy));
    }

    fn warn(&mut self, code: &'static str, about: Vec<Topic>, message: impl AsRef<str>, remedy: impl Into<String>) {
        let message = format!("{}{}", self.context, message.as_ref());
        self.findings.push(Finding::warning(code, self.site(), message, remedy).about(about));
    }

    /// Passes on what was found, and reports a name for which nothing was.
    fn found<'n, T>(
        &mut self,
        found: Option<T>,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> Option<T> {
        if found.is_none() && name.is_empty() {
            self.error("missing-part", format!("No {what} is chosen."), "Choose one in the inspector.");
        } else if found.is_none() {
            let remedy = suggest(name, known, "Choose another, or add it.");
            self.error("unknown-name", format!("There is no {what} called “{name}”."), remedy);
        }
        found
    }

    fn option(&mut self, choice: &str, what: &str, name: &str) -> Option<usize> {
        let found = self.offer.option(choice, name);
        let known = if found.is_none() { self.offer.options(choice).to_vec() } else { Vec::new() };
        self.found(found, what, name, known.iter().map(String::as_str))
    }

    fn within(&mut self, what: &str, value: f64, range: std::ops::RangeInclusive<f64>) {
        if !range.contains(&value) {
            let remedy = format!("Give it a value from {} to {}.", range.start(), range.end());
            self.error("bad-range", format!("{what} is {value}."), remedy);
        }
    }

    fn distinct<'n>(&mut self, what: &str, names: impl Iterator<Item = (Option<Id>, &'n str)>) {
        let (mut seen, outer) = (HashSet::new(), self.part);
        for (part, name) in names {
            self.part = part.or(outer);
            if name.trim().is_empty() {
                self.error("missing-part", format!("One {what} has no name."), "Name it.");
            } else if !seen.insert(name) {
                self.error("duplicate-name", format!("More than one {what} is called “{name}”."), "Rename one.");
            }
        }
        self.part = outer;
    }

    fn team(&mut self, name: &'a str) -> u16 {
        if name.is_empty() {
            return 0;
        }
        let place = self.teams.iter().position(|team| *team == name).unwrap_or_else(|| {
            self.teams.push(name);
            self.teams.len() - 1
        });
        (place as u16).saturating_add(1)
    }

    /// Compiles each behaviour once. An unknown one has been reported where it is named.
    fn program(&mut self, name: &str) -> Option<Program> {
        if !self.compiles || self.project.behaviour_named(name).is_none() {
            return None;
        }
        let compiled = self.programs.entry(name.to_owned()).or_insert_with(|| {
            let report = |errors: Vec<Finding>| {
                let new: Vec<Finding> = errors.into_iter().filter(|error| !self.findings.contains(error)).collect();
                self.findings.extend(new);
            };
            compile_with_map(self.project, Some(name)).map_err(report).ok()
        });
        compiled.as_ref().map(|compiled| compiled.program.clone())
    }
}
