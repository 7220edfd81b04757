//! Events that are never sent or never heard, variables that are never read or never set, and a night that never falls.

use std::collections::{HashMap, HashSet};

use ethogram_compiler::finding::{Finding, Fix, Site};
use ethogram_compiler::references::{Owner, Subject, Usage, each_reference};
use ethogram_compiler::vocabulary::{Vocabulary, family_names};
use ethogram_model::project::offer::IS_NIGHT;
use ethogram_model::project::{Id, Part, Project, Topic, Variable};

/// Who uses what, from one walk over the project.
#[derive(Default)]
pub(super) struct CrossReferences {
    /// Each caller with what it calls.
    pub calls: Vec<(Id, Id)>,
    pub has_uninterruptible_part: bool,
    variables: HashSet<(Option<Id>, String, bool)>,
    /// Each behaviour with a variable that it sets.
    set_by: HashSet<(Id, String)>,
    /// The parameters to which a call, a variant or a placement gives a value.
    given: HashSet<(Id, String)>,
    /// Each behaviour with a sensor that it reads, if the project has characters.
    sensed: HashSet<(Id, String)>,
    /// For each behaviour or named expression, the named expressions that it uses.
    expressions: HashMap<Id, HashSet<Id>>,
    used_expressions: HashSet<Id>,
    /// Each of the arena's words with a binding that uses it.
    bound: Vec<(String, String)>,
    heard: Vec<(String, Site)>,
    sent: Vec<(String, Site, Usage)>,
    /// Each former name that is still written, with the present one.
    former: Vec<(String, String, Site)>,
    /// The first place that asks whether it is night.
    night: Option<Site>,
}

impl CrossReferences {
    pub fn of(project: &Project) -> Self {
        let mut references = Self::default();
        each_reference(project, |reference| {
            let site = || reference.site.clone();
            if reference.written != reference.present {
                references.former.push((reference.written.to_owned(), reference.present.to_owned(), site()));
            }
            let user = reference.site.behaviour.or(reference.site.part);
            match (&reference.subject, user, &reference.site.binding) {
                _ if project.characters.is_empty() => {}
                (Some(Subject::Sensor(name)), Some(behaviour), _) => {
                    _ = references.sensed.insert((behaviour, name.clone()))
                }
                (None, _, Some(binding)) => references.bound.push((reference.present.to_owned(), binding.clone())),
                _ => {}
            }
            match (&reference.subject, reference.usage) {
                (Some(Subject::Behaviour(called)), _) => {
                    references.calls.extend(reference.site.behaviour.zip(Some(*called)))
                }
                (Some(Subject::Expression(named)), _) => {
                    references.used_expressions.insert(*named);
                    user.into_iter()
                        .for_each(|user| _ = references.expressions.entry(user).or_default().insert(*named));
                }
                (Some(Subject::Variable { behaviour, name }), usage) => {
                    references.variables.insert((*behaviour, name.clone(), usage == Usage::Set));
                    let setter = reference.site.behaviour.filter(|_| usage == Usage::Set);
                    references.set_by.extend(setter.map(|setter| (setter, name.clone())));
                }
                (Some(Subject::Parameter { of: Owner::Behaviour(id), name }), _)
                    if reference.site.behaviour != Some(*id) || reference.site.variant(project).is_some() =>
                {
                    references.given.insert((*id, name.clone()));
                }
                (Some(Subject::Sensor(name)), _) if name == IS_NIGHT => _ = references.night.get_or_insert_with(site),
                (Some(Subject::Event(name)), Usage::Plain) => references.heard.push((name.clone(), site())),
                (Some(Subject::Event(name)), usage) => references.sent.push((name.clone(), site(), usage)),
                _ => {}
            }
        });
        references.heard.dedup();
        references.has_uninterruptible_part =
            project.behaviours.iter().flat_map(|it| it.parts()).any(Part::is_uninterruptible);
        references
    }

    pub fn sets(&self, behaviour: Id, variable: &str) -> bool {
        self.set_by.contains(&(behaviour, variable.to_owned()))
    }

    /// Whether a behaviour reads one of its character's properties, itself or through a sensor's binding.
    pub fn reads_property(&self, project: &Project, behaviour: Id, name: &str) -> bool {
        let readers = self.with_expressions(behaviour);
        let reads = |sensor: &str| readers.iter().any(|&reader| self.sensed.contains(&(reader, sensor.to_owned())));
        (project.model.of_team().is_none() && reads(name))
            || self.bound.iter().any(|(word, sensor)| word == name && reads(sensor))
    }

    /// A behaviour, and the named expressions that it uses, also through each other.
    fn with_expressions(&self, behaviour: Id) -> HashSet<Id> {
        let mut found = HashSet::new();
        let mut pending = vec![behaviour];
        while let Some(user) = pending.pop() {
            if found.insert(user) {
                pending.extend(self.expressions.get(&user).into_iter().flatten());
            }
        }
        found
    }

    /// The variables and parameters in a behaviour's reach that nothing in the project changes. A variable with a
    /// silenced warning is taken to be set by the game.
    pub fn fixed_names(&self, vocabulary: &Vocabulary<'_>) -> Vec<String> {
        let Some(behaviour) = vocabulary.behaviour else { return Vec::new() };
        let own = behaviour.variables.iter().map(|it| (Some(behaviour.id), it));
        let variables = own.chain(vocabulary.project.variables.iter().map(|it| (None, it))).filter(|(owner, it)| {
            !self.variables.contains(&(*owner, it.name.clone(), true)) && it.rate.is_blank() && it.silenced.is_empty()
        });
        let parameters = behaviour.parameters.iter().map(|it| (behaviour.id, it.name.clone()));
        variables
            .map(|it| it.1.name.clone())
            .chain(parameters.filter(|it| !self.given.contains(it)).map(|it| it.1))
            .collect()
    }

    pub fn lint(&self, vocabulary: &Vocabulary<'_>, findings: &mut Vec<Finding>) {
        let project = vocabulary.project;
        findings.extend(project.variables.iter().filter_map(|variable| self.variable(None, variable)));
        for behaviour in &project.behaviours {
            findings
                .extend(behaviour.variables.iter().filter_map(|variable| self.variable(Some(behaviour.id), variable)));
        }
        for named in project.expressions.iter().filter(|named| !self.used_expressions.contains(&named.id)) {
            let message = format!("Nothing uses the {} “{}”.", named.means.noun(), named.name);
            let site = Site { part: Some(named.id), ..Site::default() };
            findings.push(Finding::warning("never-read", site, message, "Use it, or delete it."));
        }
        self.events(vocabulary, findings);
        self.former_names(findings);
        findings.extend(self.endless_day(project));
    }

    fn endless_day(&self, project: &Project) -> Option<Finding> {
        let has_only_days = !project.scenarios.is_empty() && project.scenarios.iter().all(|it| it.night.is_none());
        let site = self.night.clone().filter(|_| has_only_days && project.model.of_team().is_none())?;
        let message = "This asks whether it is night, but it is always day in every scenario.";
        let finding = Finding::warning("no-night", site, message, "Tick “Has nights” in a scenario’s settings.");
        Some(Finding { fix: Some(Fix::AddNights), ..finding })
    }

    /// The compiler reports those that it meets. This adds the rest, such as a character's in a scenario.
    fn former_names(&self, findings: &mut Vec<Finding>) {
        let known = findings.iter().filter(|finding| finding.code == "former-name");
        let mut reported: HashSet<_> = known.map(|finding| (finding.site.behaviour, finding.site.part)).collect();
        for (written, present, site) in
            self.former.iter().filter(|(.., site)| reported.insert((site.behaviour, site.part)))
        {
            findings.push(Finding::former_name(site.clone(), written, present));
        }
    }

    fn variable(&self, behaviour: Option<Id>, variable: &Variable) -> Option<Finding> {
        let name = &variable.name;
        let [is_read, is_set] = [false, true].map(|set| self.variables.contains(&(behaviour, name.clone(), set)));
        let site = Site { behaviour, variable: Some(name.clone()), ..Site::default() };
        let is_for_callers = variable.output && behaviour.is_some();
        if !is_read && !is_for_callers {
            let message = format!("Nothing reads the variable “{name}”.");
            let fix = (!is_set).then(|| Fix::DeleteVariable { behaviour, name: name.clone() });
            return Some(Finding { fix, ..Finding::warning("never-read", site, message, "Use it, or delete it.") });
        }
        (!is_set && variable.rate.is_blank()).then(|| {
            let message = format!("Nothing sets the variable “{name}”, so it keeps its first value.");
            Finding::warning("never-set", site, message, "Set it somewhere, or give it a rate.")
        })
    }

    /// The game may send and hear the game model's events, so less can be said of those than of the project's own.
    fn events(&self, vocabulary: &Vocabulary<'_>, findings: &mut Vec<Finding>) {
        let own: HashSet<&str> = vocabulary.project.events.iter().map(|event| &*event.name).collect();
        let heard: HashSet<&str> = self.heard.iter().map(|(name, _)| &**name).collect();
        let offered = vocabulary.model().events.iter().map(|event| &event.name);
        let arrives: HashSet<&str> =
            self.sent.iter().map(|(name, ..)| name).chain(offered).flat_map(|name| family_names(name)).collect();
        let mut is_heard = HashMap::new();
        for (name, site, usage) in &self.sent {
            let listened = || heard.contains("*") || family_names(name).any(|name| heard.contains(name));
            if !*is_heard.entry(name).or_insert_with(listened) && (*usage == Usage::SentToSelf || own.contains(&**name))
            {
                let message = format!("The event “{name}” is sent, but nothing listens for it.");
                let finding =
                    Finding::warning("never-heard", site.clone(), message, "Listen for it, or stop sending it.");
                findings.push(finding.about([Topic::Event(name.clone())]));
            }
        }
        for (name, site) in self.heard.iter().filter(|(name, _)| own.contains(&**name) && !arrives.contains(&**name)) {
            let message = format!("This listens for the event “{name}”, but nothing sends it.");
            let finding =
                Finding::warning("never-sent", site.clone(), message, "Send it somewhere, or choose another.");
            findings.push(finding.about([Topic::Event(name.clone())]));
        }
        let names = vocabulary.project.events.iter().map(|event| &event.name);
        for name in names.filter(|name| !arrives.contains(&***name) && !heard.contains(&***name)) {
            let message = format!("Nothing sends the event “{name}”, and nothing listens for it.");
            let finding = Finding::warning("never-sent", Site::default(), message, "Use it, or delete it.");
            findings.push(Finding {
                fix: Some(Fix::DeleteEvent(name.clone())),
                ..finding.about([Topic::Event(name.clone())])
            });
        }
    }
}
