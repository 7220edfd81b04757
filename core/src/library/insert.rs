//! Puts a case into a project. Nothing that the project has is changed, but for what is added to it.

use std::collections::{HashMap, HashSet};

use ethogram_compiler::references;
use ethogram_compiler::references::{Dependencies, Owner, Reference, Replacement, Subject};
use ethogram_compiler::words::free_name;
use ethogram_model::Refusal;
use ethogram_model::project::offer::{KIND, Offer, PROPERTY};
use ethogram_model::project::*;

use super::dependencies::{counterparts, is_addition, output_counterpart};
use super::extract::{cast, declares, showing};
use super::{Answer, Insertion, Word};

impl Insertion {
    /// Returns the new behaviour.
    pub fn insert(&self, case: &Project, project: &mut Project, ids: &mut Ids) -> Result<Id, Refusal> {
        let (mut case, before) = (case.clone(), project.behaviours.len());
        references::use_present_names(&mut case);
        let (main, uses) = (case.main_behaviour().ok_or_else(Refusal::gone)?.id, Dependencies::of(&case));
        let scenarios = self.scenarios(&case, &uses, main);
        let actors: Vec<_> = scenarios.iter().flat_map(|scenario| cast(&case, scenario)).collect();
        let used = uses.reached_from([main].into_iter().chain(actors.iter().filter_map(|actor| actor.1)));

        let (theirs, ours) = (case.game_model().into_owned(), project.game_model().into_owned());
        let mut translator =
            Translator { plan: self, case: &case, theirs: &theirs, ours: &ours, renamed: HashMap::new() };
        translator.name_variables(project, &used);
        let known_expressions = translator.name_expressions(project, &used);
        let shared = translator.name_behaviours(project, &used, main);
        let translated = translator.translate();
        self.extend_model(&case, project, ids);

        for (behaviour, old) in translated.behaviours.iter().zip(&case.behaviours) {
            if used.contains(&Subject::Behaviour(old.id)) && !shared.contains(&old.id) {
                let place = if old.id == main { before } else { project.behaviours.len() };
                project
                    .behaviours
                    .insert(place, Behaviour { id: ids.fresh(), formerly: Vec::new(), ..behaviour.clone() });
            }
        }
        for named in &translated.expressions {
            if used.contains(&Subject::Expression(named.id)) && !known_expressions.contains(&named.id) {
                project.expressions.push(NamedExpression { id: ids.fresh(), formerly: Vec::new(), ..named.clone() });
            }
        }
        let mut named: HashSet<Subject> = used.iter().cloned().collect();
        if !scenarios.is_empty() {
            references::each_reference(&case, |reference| named.extend(reference.subject.clone()));
        }
        for (variable, old) in translated.variables.iter().zip(&case.variables) {
            let is_used = named.contains(&Subject::Variable { behaviour: None, name: old.name.clone() });
            if is_used && find_named(&project.variables, &variable.name).is_none() {
                project.variables.push(variable.clone());
            }
        }
        for event in translated.events.iter().chain(&theirs.events) {
            let is_known = find_named(&project.events, &event.name).or(find_named(&ours.events, &event.name)).is_some();
            if named.contains(&Subject::Event(event.name.clone())) && !is_known {
                project.events.push(event.clone());
            }
        }
        for scenario in translated.scenarios.iter().filter(|it| scenarios.iter().any(|kept| kept.id == it.id)) {
            bring_scenario(&translated, scenario, project, ids);
        }
        Ok(project.behaviours[before].id)
    }

    /// The one that shows the case if that is asked for, and those whose zones or routes are to be brought.
    fn scenarios<'a>(&self, case: &'a Project, uses: &Dependencies, main: Id) -> Vec<&'a Scenario> {
        let mut scenarios = Vec::from_iter(showing(case, uses, main).filter(|_| self.with_scenario == Some(true)));
        for need in self.needs.iter().filter(|need| need.answer == Answer::Bring && self.with_scenario.is_some()) {
            let Word::Option(choice) = need.word.clone() else { continue };
            let subject = Subject::Option { choice, name: need.name.clone() };
            if !scenarios.iter().any(|scenario| declares(scenario, &subject)) {
                scenarios.extend(case.scenarios.iter().find(|scenario| declares(scenario, &subject)));
            }
        }
        scenarios
    }

    fn extend_model(&self, case: &Project, project: &mut Project, ids: &mut Ids) {
        let (theirs, mut owners) = (case.game_model(), Vec::new());
        let named_in = |formula: &Formula| {
            let expr = formula.parse().ok();
            let is_named = |it: &&Character| expr.iter().flat_map(|expr| expr.names()).any(|name| *name == it.name);
            Vec::from_iter(case.characters.iter().filter(is_named))
        };
        for need in &self.needs {
            let name = need.name.as_str();
            match (&need.answer, &mut project.model, &need.word) {
                (Answer::Bring, ModelSource::Own(ours), word) => declare(ours, &theirs, word, name),
                (Answer::Bring, ModelSource::Arena, word) if is_addition(case, word, name) => {
                    bring_addition(case, word, name, project)
                }
                (Answer::Bring, _, Word::Option(choice)) if choice == KIND => {
                    owners.extend(find_named(&case.characters, name));
                }
                (Answer::Bring, _, Word::Option(choice)) if choice != PROPERTY => {
                    bring_marking(case, choice, name, project)
                }
                (Answer::Bring, _, Word::Sensor | Word::Option(_)) => bring_property(case, name, project, ids),
                (Answer::Compute(formula), ..) => owners.extend(named_in(formula)),
                (Answer::Perform(bound), ..) => owners.extend(bound.arguments.values().flat_map(named_in)),
                _ => {}
            }
        }
        owners.into_iter().for_each(|character| bring_character(case, character, project, ids));
    }
}

/// Adds a sensor, action or option to a team's own model, with the choices that it needs.
fn declare(ours: &mut GameModel, theirs: &GameModel, word: &Word, name: &str) {
    let types = |parameters: &[Parameter]| Vec::from_iter(parameters.iter().map(|it| it.ty.clone()));
    let needed = match (word, find_named(&theirs.sensors, name), find_named(&theirs.actions, name)) {
        (Word::Sensor, Some(sensor), _) => {
            ours.sensors.push(sensor.clone());
            [types(&sensor.parameters), vec![sensor.ty.clone()]].concat()
        }
        (Word::Action, _, Some(action)) => {
            ours.actions.push(action.clone());
            [types(&action.parameters), types(&action.outputs)].concat()
        }
        (Word::Option(choice), ..) => {
            let own =
                ours.choices.iter_mut().filter(|own| own.name == *choice && !own.options.iter().any(|it| it == name));
            own.for_each(|own| own.options.push(name.into()));
            vec![Type::Choice(choice.clone())]
        }
        _ => Vec::new(),
    };
    for choice in theirs.choices.iter().filter(|choice| needed.contains(&Type::Choice(choice.name.clone()))) {
        if ours.choices.iter().all(|own| own.name != choice.name) {
            ours.choices.push(choice.clone());
        }
    }
}

/// What a case added to the arena's game model comes with its binding.
fn bring_addition(case: &Project, word: &Word, name: &str, project: &mut Project) {
    declare(&mut project.additions, &case.additions, word, name);
    let theirs = case.bindings.by_present_names(&case.additions);
    let ours = &mut project.bindings;
    match word {
        Word::Sensor => ours.sensors.extend(theirs.sensors.into_iter().filter(|bound| bound.0 == name)),
        Word::Action => {
            ours.actions.extend(theirs.actions.into_iter().filter(|bound| bound.0 == name));
            ours.outputs.extend(theirs.outputs.into_iter().filter(|bound| bound.0 == name));
        }
        Word::Option(_) => {}
    }
}

/// One that the project has is only given the properties that it lacks.
/// A kind comes with those that it is a kind of.
fn bring_character(case: &Project, character: &Character, project: &mut Project, ids: &mut Ids) {
    for character in Vec::from_iter(case.lineage(character)).into_iter().rev() {
        match project.characters.iter().find(|own| own.name == character.name) {
            None => {
                let idle = Character { id: ids.fresh(), behaviour: None, variant: None, ..character.clone() };
                project.characters.push(idle);
            }
            Some(own) => give_lacking(project, own.id, &character.properties),
        }
    }
}

fn give_lacking(project: &mut Project, character: Id, properties: &[stage::Property]) {
    let Some(own) = project.character(character).map(|own| project.completed(own).properties.clone()) else { return };
    let lacking = properties.iter().filter(|it| find_named(&own, &it.name).is_none());
    project.character_mut(character).into_iter().for_each(|own| own.properties.extend(lacking.clone().cloned()));
}

/// `name` is the property's, or that of one of its sensors. Everyone who acts is given it.
fn bring_property(case: &Project, name: &str, project: &mut Project, ids: &mut Ids) {
    let offer = Offer::new(case);
    let wanted = offer.property_read_by(name).unwrap_or(name);
    let is_it = |property: &&stage::Property| property.name == wanted;
    let Some((owner, property)) = case.characters.iter().find_map(|it| Some((it, it.properties.iter().find(is_it)?)))
    else {
        return;
    };
    if project.characters.iter().all(|own| own.behaviour.is_none()) {
        return bring_character(case, owner, project, ids);
    }
    for id in Vec::from_iter(project.characters.iter().filter(|own| own.behaviour.is_some()).map(|own| own.id)) {
        give_lacking(project, id, std::slice::from_ref(property));
    }
}

/// A zone or route of a case that was stored with no one to show it comes with its bare map.
fn bring_marking(case: &Project, choice: &str, name: &str, project: &mut Project) {
    let subject = Subject::Option { choice: choice.into(), name: name.into() };
    let bare = case.scenarios.iter().find(|it| declares(it, &subject)).filter(|it| it.things.is_empty());
    if let Some(scenario) = bare.filter(|bare| project.scenarios.iter().all(|own| own.id != bare.id)) {
        let name = free_name(&scenario.name, ' ', |name| project.scenario_named(name).is_some());
        project.scenarios.push(Scenario { name, ..scenario.clone() });
    }
}

fn bring_scenario(case: &Project, scenario: &Scenario, project: &mut Project, ids: &mut Ids) {
    let name = free_name(&scenario.name, ' ', |name| project.scenario_named(name).is_some());
    let mut scenario = Scenario { id: ids.fresh(), name, ..scenario.clone() };
    let known = project.characters.len();
    let members = cast(case, &scenario);
    let is_cast = |character: &Character| members.iter().any(|member| case.counts_as(member.0, character.id));
    for character in case.characters.iter().filter(|character| is_cast(character)) {
        bring_character(case, character, project, ids);
    }
    let mut brought = Vec::from_iter(case.characters.iter().filter(|character| is_cast(character)));
    // A kind is stored as it differs from its parent, so the parent is settled first.
    brought.sort_by_key(|character| case.lineage(character).count());
    for theirs in brought.into_iter().map(|character| case.completed(character)) {
        let Some(new) = project.characters[known..].iter().find(|own| own.name == theirs.name) else { continue };
        let behaviour = theirs.behaviour.clone().filter(|name| project.behaviour_named(name).is_some());
        let variant = theirs.variant.clone().filter(|_| behaviour.is_some());
        project.store_completed(Character { behaviour, variant, ..project.completed(new).into_owned() });
    }
    // A character that the project had keeps its behaviour, so here each one placed is told what to run.
    for thing in &mut scenario.things {
        let variant = |project: &Project, thing: &_| project.variant_of(thing).map(|variant| variant.name.clone());
        let theirs = variant(case, thing);
        if thing.behaviour.is_none() {
            let usual = |project: &Project| project.completed_named(&thing.character)?.behaviour.clone();
            thing.behaviour = usual(case).filter(|theirs| usual(project).as_ref() != Some(theirs));
        }
        if variant(project, thing) != theirs {
            thing.variant = Some(theirs.unwrap_or_default());
        }
    }
    project.scenarios.push(scenario);
}

/// Rewrites a case in the project's words.
struct Translator<'a> {
    plan: &'a Insertion,
    case: &'a Project,
    theirs: &'a GameModel,
    ours: &'a GameModel,
    /// Behaviours, named expressions and shared variables whose names the project has given to something else.
    renamed: HashMap<Subject, String>,
}

impl Translator<'_> {
    /// A variable of the same name and type is taken to be the same.
    fn name_variables(&mut self, project: &Project, used: &[Subject]) {
        for variable in &self.case.variables {
            let subject = Subject::Variable { behaviour: None, name: variable.name.clone() };
            let clashes = |name: &str| {
                let differs =
                    |own: &Variable| own.ty != variable.ty || own.per_thing.is_some() != variable.per_thing.is_some();
                find_named(&project.variables, name).is_some_and(differs)
                    || find_named(&project.expressions, name).is_some()
                    || find_named(&self.ours.sensors, name).is_some()
                    || (name != variable.name && find_named(&self.case.variables, name).is_some())
            };
            if used.contains(&subject) {
                self.renamed.insert(subject, free_name(&variable.name, ' ', clashes));
            }
        }
    }

    /// Returns the named expressions that the project has already, just as they are in the case.
    fn name_expressions(&mut self, project: &Project, used: &[Subject]) -> HashSet<Id> {
        let is_used = |named: &&NamedExpression| used.contains(&Subject::Expression(named.id));
        let mut known: HashSet<Id> = self.case.expressions.iter().filter(is_used).map(|it| it.id).collect();
        // As with behaviours, one that is renamed changes those that use it.
        while !known.is_empty() {
            let translated = self.translate();
            let differs = |their: &&NamedExpression| {
                let is_same = |own: &NamedExpression| own.means == their.means && own.parameters == their.parameters;
                known.contains(&their.id) && !find_named(&project.expressions, &their.name).is_some_and(is_same)
            };
            let differing: Vec<&NamedExpression> = translated.expressions.iter().filter(differs).collect();
            if differing.is_empty() {
                break;
            }
            for their in differing {
                let is_taken = |name: &str| {
                    find_named(&project.expressions, name).is_some()
                        || find_named(&project.variables, name).is_some()
                        || find_named(&self.ours.sensors, name).is_some()
                        || self.renamed.values().any(|given| given == name)
                        || (name != their.name && find_named(&self.case.expressions, name).is_some())
                };
                self.renamed.insert(Subject::Expression(their.id), free_name(&their.name, ' ', is_taken));
                known.remove(&their.id);
            }
        }
        known
    }

    /// Returns the called behaviours that the project has already, just as they are in the case.
    fn name_behaviours(&mut self, project: &Project, used: &[Subject], main: Id) -> HashSet<Id> {
        let mut shared: HashSet<Id> = self.case.behaviours.iter().map(|it| it.id).filter(|&id| id != main).collect();
        // One that must be renamed changes those that call it, which may then differ from the project's in turn.
        loop {
            let translated = self.translate();
            let differs = |their: &&Behaviour| {
                let is_same = |own: &Behaviour| {
                    (&own.graph, &own.parameters, &own.variables) == (&their.graph, &their.parameters, &their.variables)
                        && their.variants.iter().all(|variant| own.variants.contains(variant))
                };
                !self.renamed.contains_key(&Subject::Behaviour(their.id))
                    && used.contains(&Subject::Behaviour(their.id))
                    && (their.id == main || !project.behaviour_named(&their.name).is_some_and(is_same))
            };
            let differing: Vec<&Behaviour> = translated.behaviours.iter().filter(differs).collect();
            if differing.is_empty() {
                return shared;
            }
            for their in differing {
                let is_taken = |name: &str| {
                    project.behaviour_named(name).is_some()
                        || self.renamed.values().any(|given| given == name)
                        || (name != their.name && self.case.behaviour_named(name).is_some())
                };
                self.renamed.insert(Subject::Behaviour(their.id), free_name(&their.name, ' ', is_taken));
                shared.remove(&their.id);
            }
        }
    }

    fn translate(&self) -> Project {
        let mut case = self.case.clone();
        references::rewrite(&mut case, |reference| self.replacement(reference));
        let rename = |subject: Subject, name: &mut String| self.renamed.get(&subject).map(|new| name.clone_from(new));
        case.behaviours.iter_mut().for_each(|it| _ = rename(Subject::Behaviour(it.id), &mut it.name));
        case.expressions.iter_mut().for_each(|it| _ = rename(Subject::Expression(it.id), &mut it.name));
        for variable in &mut case.variables {
            rename(Subject::Variable { behaviour: None, name: variable.name.clone() }, &mut variable.name);
        }
        let is_defined = |name: &String, value: &mut Rating| {
            self.ours.descriptors.iter().any(|own| own.name == *name && own.scale.place_of(value).is_some())
        };
        case.change_ratings(|ratings| ratings.retain(is_defined));
        case
    }

    fn stand_in(&self, word: &Word, name: &str) -> Option<&String> {
        match self.plan.answer(word, name)? {
            Answer::Use(own) | Answer::Perform(Invocation { name: own, .. }) => Some(own),
            _ => None,
        }
    }

    fn replacement(&self, reference: &Reference<'_>) -> Option<Replacement> {
        let subject = reference.subject.as_ref()?;
        if let Some(name) = self.renamed.get(subject) {
            return Some(Replacement::Name(name.clone()));
        }
        // A scenario that comes along stays in the arena's words, which its own characters answer to.
        reference.site.user(self.case)?;
        let name = match subject {
            Subject::Sensor(name) => match self.plan.answer(&Word::Sensor, name)? {
                Answer::Use(own) if find_named(&self.ours.sensors, own)?.parameters.is_empty() => {
                    return Some(Replacement::Whole(Formula(ethogram_model::expression::quote_name(own))));
                }
                Answer::Use(own) => own,
                Answer::Compute(formula) => return Some(Replacement::Whole(Formula(format!("({})", formula.0)))),
                _ => return None,
            },
            Subject::Action(name) => match self.plan.answer(&Word::Action, name)? {
                Answer::Perform(bound) => return Some(Replacement::Action(bound.clone())),
                _ => self.stand_in(&Word::Action, name)?,
            },
            Subject::Parameter { of: Owner::Action(action), name } => {
                let theirs = find_named(&self.theirs.actions, action)?;
                let ours = find_named(&self.ours.actions, self.stand_in(&Word::Action, action)?)?;
                if let Some(output) = theirs.outputs.iter().find(|it| it.name == *name) {
                    // One that has no counterpart stays, for the checker to mark.
                    return Some(Replacement::Name(output_counterpart(output, &ours.outputs)?.name.clone()));
                }
                let place = theirs.parameters.iter().position(|it| it.name == *name)?;
                let own = counterparts(&theirs.parameters, &ours.parameters)[place];
                return Some(Replacement::Name(own.map(|own| own.name.clone()).unwrap_or_default()));
            }
            Subject::Character(_) => self.stand_in(&Word::Option(KIND.into()), reference.present)?,
            Subject::Option { choice, name } => self.stand_in(&Word::Option(choice.clone()), name)?,
            _ => return None,
        };
        Some(Replacement::Name(name.clone()))
    }
}
