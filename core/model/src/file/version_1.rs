//! Reads a project of version 1, which differs only in its own `silenced` list.
//!
//! That knew a warning by the names which its message quoted. So this module knows how those messages were worded,
//! and must not follow when they change. An entry that had ceased to match its warning still matches none.

use serde::Deserialize;

use super::FileError;
use super::format::read_body;
use crate::project::{
    Deed, FindingKey, GameModel, Id, Invocation, ModelSource, Named, Part, PlanStep, Project, Scenario, Topic,
    find_named,
};

/// No message quoted more names than this, and no file needs more ways to read them.
const MOST_QUOTED: usize = 32;
const MOST_READINGS: usize = 16;

#[derive(Deserialize)]
struct SilencedList {
    #[serde(default)]
    silenced: Vec<Silenced>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Silenced {
    code: String,
    #[serde(default)]
    at: Option<Id>,
    #[serde(default)]
    about: Vec<String>,
}

pub(super) fn read_project(text: &str) -> Result<Project, FileError> {
    let mut project: Project = read_body(text, &["silenced"])?;
    let SilencedList { silenced } = read_body(text, &[])?;
    if !silenced.is_empty() {
        project.silenced = keys_of(&project, &silenced);
    }
    Ok(project)
}

fn keys_of(project: &Project, silenced: &[Silenced]) -> Vec<FindingKey> {
    let model = project.game_model();
    let migration = Migration { project, model: &model, names_with_quotes: names_with_quotes(project, &model) };
    let mut keys = Vec::new();
    for entry in silenced {
        let mut found = migration.topics(entry);
        if found.is_empty() {
            found.push(entry.about.iter().cloned().map(Topic::Text).collect());
        }
        keys.extend(found.into_iter().map(|about| FindingKey { code: entry.code.clone(), at: entry.at, about }));
    }
    keys.dedup();
    keys
}

/// What version 1 took out of a message.
fn quoted_in(message: &str) -> Vec<String> {
    message.split('“').skip(1).filter_map(|rest| Some(rest.split_once('”')?.0.to_owned())).collect()
}

/// The same, of a message that quoted these names.
fn as_quoted<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    names.into_iter().flat_map(|name| quoted_in(&format!("“{name}”"))).collect()
}

fn spaced(name: &str) -> String {
    if name.is_empty() { "…".into() } else { name.replace('_', " ") }
}

fn with_first_letter<I: Iterator<Item = char>>(text: &str, change: fn(char) -> I) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(change).chain(letters).collect()
}

fn titled(name: &str) -> String {
    with_first_letter(&spaced(name), char::to_uppercase)
}

/// Only fragments of these were stored.
fn names_with_quotes<'p>(project: &'p Project, model: &'p GameModel) -> Vec<(&'p str, Vec<String>)> {
    fn names<T: Named>(items: &[T]) -> impl Iterator<Item = &str> {
        items.iter().flat_map(|item| item.former_names().iter().map(String::as_str).chain([item.name()]))
    }
    let properties = project.characters.iter().flat_map(|character| names(&character.properties));
    let events = names(&project.events).chain(names(&model.events));
    let all = names(&project.behaviours).chain(names(&project.characters)).chain(properties).chain(events);
    all.filter(|name| name.contains(['“', '”'])).map(|name| (name, as_quoted([name]))).collect()
}

struct Migration<'p> {
    project: &'p Project,
    /// It is empty if it is in a file of its own.
    model: &'p GameModel,
    names_with_quotes: Vec<(&'p str, Vec<String>)>,
}

impl Migration<'_> {
    /// The topics of each warning that the entry matched.
    fn topics(&self, entry: &Silenced) -> Vec<Vec<Topic>> {
        let project = self.project;
        let about = &entry.about[..];
        if let Some(topics) = self.of_lack(&entry.code, about) {
            return vec![topics];
        }
        let scenario = project.scenarios.iter().find(|scenario| entry.at == Some(scenario.id));
        let parts = Vec::from_iter(project.behaviours.iter().filter_map(|behaviour| behaviour.part(entry.at?)));
        match (entry.code.as_str(), scenario) {
            ("never-sent" | "never-heard", _) => self.each_reading(about, |names| match names {
                [event] => Some(vec![Topic::Event(event.clone())]),
                _ => None,
            }),
            ("former-name", _) => self.readings(about).iter().flat_map(|names| self.of_former_name(names)).collect(),
            ("missing-property", _) => self.of_missing_property(entry),
            ("unused-binding", _) => {
                let bound = project.bindings.sensors.keys().chain(project.bindings.actions.keys());
                let meant = bound.filter(|name| as_quoted([&*titled(name)]) == about);
                meant.map(|name| vec![Topic::Text(name.clone())]).collect()
            }
            ("duplicate-name", Some(scenario)) => of_hidden_measure(scenario, about),
            ("never-triggered", Some(_)) => self.each_reading(about, |names| match names {
                [character] => Some(vec![Topic::of_kind(project, character)]),
                _ => None,
            }),
            ("extra-argument", Some(scenario)) => self.each_reading(about, |names| self.of_placement(scenario, names)),
            ("extra-argument", None) => {
                parts.into_iter().flat_map(steps_of).flat_map(|step| self.of_step(step, about)).collect()
            }
            ("no-plan", _) => {
                let meant = parts.iter().filter(|drive| as_quoted(drive.name()) == about);
                meant.map(|drive| vec![Topic::Drive(drive.id())]).collect()
            }
            // A part has no two warnings of any other code that need telling apart.
            _ if !parts.is_empty() => vec![Vec::new()],
            _ => Vec::new(),
        }
    }

    /// Each list of names that would have been stored as these fragments.
    fn readings(&self, fragments: &[String]) -> Vec<Vec<String>> {
        if fragments.len() > MOST_QUOTED {
            return Vec::new();
        }
        // By how many of the fragments they account for.
        let mut readings = vec![Vec::new(); fragments.len() + 1];
        readings[0].push(Vec::new());
        for (start, fragment) in fragments.iter().enumerate() {
            let fitting = self.names_with_quotes.iter().filter(|(_, stored)| fragments[start..].starts_with(stored));
            let names = fitting.map(|(name, stored)| (*name, stored.len())).chain([(fragment.as_str(), 1)]);
            let before: Vec<Vec<String>> = std::mem::take(&mut readings[start]);
            for (name, length) in names.take(MOST_READINGS) {
                let longer = before.iter().map(|reading| [&reading[..], &[name.to_owned()]].concat());
                readings[start + length].extend(longer);
                readings[start + length].truncate(MOST_READINGS);
            }
        }
        readings.pop().unwrap_or_default()
    }

    fn each_reading(&self, about: &[String], topics: impl Fn(&[String]) -> Option<Vec<Topic>>) -> Vec<Vec<Topic>> {
        self.readings(about).iter().filter_map(|names| topics(names)).collect()
    }

    /// What a scenario or a test lacks was stored by its names, whole.
    fn of_lack(&self, code: &str, names: &[String]) -> Option<Vec<Topic>> {
        let kind = |name: &str| Topic::of_kind(self.project, name);
        Some(match (code, names) {
            ("no-route" | "no-zone", [character]) => vec![kind(character)],
            ("no-route", [character, route]) => vec![kind(character), Topic::Route(route.clone())],
            ("no-zone" | "no-room", [character, zone]) => vec![kind(character), Topic::Zone(zone.clone())],
            ("never-placed", [character, target]) => vec![kind(character), kind(target)],
            ("team-full", [team]) => vec![Topic::of_team(self.project, team)],
            ("unknown-event", [event]) => vec![Topic::Event(event.clone())],
            _ => return None,
        })
    }

    fn of_former_name(&self, names: &[String]) -> Vec<Vec<Topic>> {
        let [place @ .., written, present] = names else { return Vec::new() };
        let places = match place {
            [] => vec![Vec::new()],
            [variable] => vec![vec![Topic::Variable(variable.clone())]],
            [parameter, owner] => {
                let with_parameter = |owner: Topic| vec![Topic::Parameter(parameter.clone()), owner];
                self.owners_named(owner).into_iter().map(with_parameter).collect()
            }
            _ => Vec::new(),
        };
        let spellings = [Topic::Text(written.clone()), Topic::Text(present.clone())];
        places.into_iter().map(|place| [&place[..], &spellings].concat()).collect()
    }

    fn is_model_unread(&self) -> bool {
        matches!(self.project.model, ModelSource::File { .. })
    }

    /// The sensor, action and event of this name, as far as there may be such.
    fn owners_named(&self, name: &str) -> Vec<Topic> {
        let model = self.model;
        let owners = [
            (Topic::Sensor(name.to_owned()), model.sensors.iter().any(|sensor| sensor.name == name)),
            (Topic::Action(name.to_owned()), model.actions.iter().any(|action| action.name == name)),
            (Topic::Event(name.to_owned()), model.events.iter().chain(&self.project.events).any(|it| it.name == name)),
        ];
        owners.into_iter().filter(|(_, is_there)| *is_there || self.is_model_unread()).map(|(owner, _)| owner).collect()
    }

    fn behaviour(&self, present_name: &str) -> Option<Topic> {
        let behaviour = self.project.behaviours.iter().find(|behaviour| behaviour.name == present_name)?;
        Some(Topic::Behaviour(behaviour.id))
    }

    /// The character's name came first, and only any quotes within it were stored.
    fn of_missing_property(&self, entry: &Silenced) -> Vec<Vec<Topic>> {
        let character = self.project.characters.iter().find(|character| entry.at == Some(character.id));
        let about = character.and_then(|character| entry.about.strip_prefix(&quoted_in(&character.name)[..]));
        self.each_reading(about.unwrap_or_default(), |names| {
            let (property, readers) = names.split_first()?;
            let readers = readers.iter().map(|name| self.behaviour(name));
            std::iter::once(Some(Topic::Property(property.clone()))).chain(readers).collect()
        })
    }

    /// The character was named as its placement names it.
    fn of_placement(&self, scenario: &Scenario, names: &[String]) -> Option<Vec<Topic>> {
        let (written, rest) = names.split_first()?;
        let placement = scenario.things.iter().find(|placement| placement.character == *written)?;
        let character = Topic::Character(find_named(&self.project.characters, &placement.character)?.id);
        match rest {
            [property] => Some(vec![character, Topic::Text(property.clone())]),
            [behaviour, given] => Some(vec![character, self.behaviour(behaviour)?, Topic::Text(given.clone())]),
            _ => None,
        }
    }

    /// Both the name of what is invoked and that of the value were spelt for reading.
    fn of_step(&self, step: &PlanStep, about: &[String]) -> Vec<Vec<Topic>> {
        let project = self.project;
        let stored_name = about.first().map_or("", String::as_str);
        let (invocation, candidates): (&Invocation, Vec<Topic>) = match &step.deed {
            Deed::Call(call) => {
                (call, project.behaviour_named(&call.name).map(|it| Topic::Behaviour(it.id)).into_iter().collect())
            }
            Deed::Action(action) => {
                let names = self.present_names(find_named(&self.model.actions, &action.name), action, stored_name);
                (action, names.into_iter().map(Topic::Action).collect())
            }
            Deed::Send(sending) => {
                let event = &sending.event;
                let declared = find_named(&self.model.events, &event.name).or(find_named(&project.events, &event.name));
                (event, self.present_names(declared, event, stored_name).into_iter().map(Topic::Event).collect())
            }
            Deed::Delegate(_) | Deed::Switch { .. } | Deed::Set { .. } | Deed::Wait(_) => return Vec::new(),
        };
        let mut found = Vec::new();
        for invoked in candidates {
            let title = titled(invoked.name(project).unwrap_or_default());
            let meant = invocation.arguments.keys().filter(|given| as_quoted([&*title, &*spaced(given)]) == about);
            found.extend(meant.map(|given| vec![invoked.clone(), Topic::Text(given.clone())]));
        }
        found
    }

    /// With the game model out of reach, it is either what is written or what the stored title was made of.
    fn present_names(&self, declared: Option<&impl Named>, written: &Invocation, title: &str) -> Vec<String> {
        match declared {
            Some(declared) => vec![declared.name().to_owned()],
            None if !self.is_model_unread() => Vec::new(),
            None if titled(&written.name) == title => vec![written.name.clone()],
            None => vec![with_first_letter(title, char::to_lowercase).replace(' ', "_"), title.to_owned()],
        }
    }
}

/// The message began by naming the measure before it.
fn of_hidden_measure(scenario: &Scenario, about: &[String]) -> Vec<Vec<Topic>> {
    let mut found = Vec::new();
    let mut previous = None;
    for measure in &scenario.measures {
        if as_quoted(previous.into_iter().chain([measure.name.as_str()])) == about {
            found.push(vec![Topic::Measure(measure.name.clone())]);
        }
        previous = Some(measure.name.as_str());
    }
    found
}

fn steps_of(part: Part<'_>) -> Vec<&PlanStep> {
    match part {
        Part::Drive(drive) => drive.plans.iter().flat_map(|plan| &plan.steps).collect(),
        Part::Program(program) => program.rules.iter().collect(),
        Part::Resource(_) | Part::Node(_) | Part::State(_) | Part::Transition { .. } | Part::InTable { .. } => {
            Vec::new()
        }
    }
}
