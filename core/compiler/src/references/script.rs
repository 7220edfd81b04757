//! The walk over a test, whose script gives sensors, events and values as a bench script does.

use ethogram_model::project::{Fact, Formula, Given, Invocation, Test, Type, Venue, find_named};
use serde_json::Value as Json;

use super::walk::Walker;
use super::{Owner, Replacement, StageName, Subject, Usage};
use crate::finding::Site;
use crate::vocabulary::{Meaning, Vocabulary};

impl<'p> Walker<'_, 'p, '_> {
    pub fn test(&mut self, test: &mut Test) {
        self.site = Site { part: Some(test.id), ..Site::default() };
        self.expectations(test);
        for input in &mut test.script {
            let give = match &mut input.give {
                Given::ToTeammate(_, give) => give,
                give => give,
            };
            match give {
                Given::Sensor(key, value) | Given::SensorChange { sensor: key, value, .. } => {
                    self.given_sensor(key, value)
                }
                Given::Variable(name, value) => {
                    let scope = self.scope_of_thing(test.venue, input.thing);
                    let mut walker = self.scoped(&scope);
                    walker.stored(name).into_iter().for_each(|ty| walker.given_value(value, ty))
                }
                Given::ResetParameter(name) => {
                    let scope = self.scope_of_thing(test.venue, input.thing);
                    self.scoped(&scope).stored(name);
                }
                Given::Variant(name) => self.vocabulary.behaviour.iter().for_each(|run| self.variant_name(run, name)),
                Given::Property(name, _) => self.property(name),
                Given::Finish { action, .. } | Given::Answer(action, _) => {
                    let mut invocation = Invocation::new(action, &[]);
                    self.action(&mut invocation);
                    *action = invocation.name;
                }
                Given::Output { action, name, value, .. } => self.given_output(action, name, value),
                Given::Event(json) => self.given_event(json),
                _ => {}
            }
        }
    }

    /// The names that a placed thing's behaviour has. Which behaviour a spawned one runs is not known before the run.
    fn scope_of_thing(&self, venue: Venue, thing: u64) -> Vocabulary<'p> {
        let project = self.vocabulary.project;
        let run = || {
            let scenario = project.scenarios.iter().find(|it| venue == Venue::Scenario(it.id))?;
            project.behaviour_of(scenario.things.get(usize::try_from(thing.checked_sub(1)?).ok()?)?)
        };
        run().map_or_else(|| self.vocabulary.clone(), |behaviour| self.vocabulary.within(behaviour))
    }

    fn expectations(&mut self, test: &mut Test) {
        let vocabulary = self.vocabulary;
        let scenario = vocabulary.project.scenarios.iter().find(|it| test.venue == Venue::Scenario(it.id));
        let scope = scenario.map_or_else(|| vocabulary.clone(), |scenario| vocabulary.with_measures(scenario));
        let facts = test.expect.iter_mut().flat_map(|it| it.that.facts_mut());
        self.scoped(&scope).formulas(facts.filter_map(Fact::formula_mut));
        for name in test.expect.iter_mut().filter_map(|it| it.that.measure_mut()) {
            match test.venue {
                Venue::Bench(_) => _ = self.stored(name),
                Venue::Scenario(scenario) => {
                    self.stage_name(name, StageName::Measure { scenario, name: &name.clone() })
                }
            }
        }
    }

    fn meant(&mut self, name: &mut String, meaning: Meaning) {
        if let Some(Replacement::Name(new)) = self.ask_about(meaning, name) {
            *name = new;
        }
    }

    fn stored(&mut self, name: &mut String) -> Option<&'p Type> {
        let stored = self.vocabulary.stored_as(self.vocabulary.meaning(name, None)?)?;
        self.meant(name, stored.meaning);
        Some(stored.ty)
    }

    /// A name that any character still has is left alone, since the script may mean that one.
    fn property(&mut self, name: &mut String) {
        let characters = self.vocabulary.project.characters.iter();
        let mut found = characters.filter_map(|character| find_named(&character.properties, name));
        if let Some(first) = found.next().filter(|first| found.all(|other| other.name == first.name)) {
            self.stage_name(name, StageName::Property(&first.name));
        }
    }

    fn given_output(&mut self, action: &mut String, name: &mut String, value: &mut Json) {
        let Some(declared) = self.vocabulary.action(action) else { return };
        self.name(action, Some(Subject::Action(declared.name.clone())), &declared.name, Usage::Plain);
        let Some(output) = declared.outputs.iter().find(|output| output.name == *name) else { return };
        let subject = Subject::Parameter { of: Owner::Action(declared.name.clone()), name: name.clone() };
        self.name(name, Some(subject), &output.name, Usage::Plain);
        self.given_value(value, &output.ty);
    }

    fn given_value(&mut self, value: &mut Json, ty: &Type) {
        if let Json::String(name) = value
            && let Some(option) = self.vocabulary.option(ty, name)
        {
            self.meant(name, option);
        }
    }

    /// The key is a name, and then any arguments: `sees("Food")`. A name may have brackets of its own.
    fn given_sensor(&mut self, key: &mut String, value: &mut Json) {
        let vocabulary = self.vocabulary;
        let mut ends = [key.len()].into_iter().chain(key.match_indices('(').map(|(at, _)| at));
        let Some((sensor, end)) = ends.find_map(|end| Some((vocabulary.sensor(&key[..end])?, end))) else { return };
        let mut bracketed = key.split_off(end);
        vocabulary
            .model()
            .sensors
            .element_offset(sensor)
            .into_iter()
            .for_each(|it| self.meant(key, Meaning::Sensor(it)));
        if let Some(inside) = bracketed.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            let types = sensor.parameters.iter().map(|parameter| &parameter.ty);
            bracketed = format!("({})", self.given_arguments(inside, types));
        }
        key.push_str(&bracketed);
        self.given_value(value, &sensor.ty);
    }

    /// They are JSON when the editor wrote them, and may be bare names otherwise.
    fn given_arguments<'t>(&mut self, text: &str, types: impl Iterator<Item = &'t Type>) -> String {
        let Ok(before) = serde_json::from_str::<Vec<Json>>(&format!("[{text}]")) else {
            let mut each = Vec::from_iter(text.split(',').map(Formula::from));
            each.iter_mut().zip(types).for_each(|(formula, ty)| self.formula(formula, Some(ty)));
            return Vec::from_iter(each.into_iter().map(|formula| formula.0)).join(",");
        };
        let mut after = before.clone();
        after.iter_mut().zip(types).for_each(|(value, ty)| self.given_value(value, ty));
        if after == before { text.to_owned() } else { Vec::from_iter(after.iter().map(Json::to_string)).join(",") }
    }

    fn given_event(&mut self, json: &mut Json) {
        let name = if json.is_object() { json.get_mut("name") } else { Some(&mut *json) };
        let Some(Json::String(name)) = name else { return };
        let Some(event) = self.vocabulary.event(name) else { return };
        self.name(name, Some(Subject::Event(event.name.clone())), &event.name, Usage::Plain);
        let Some(Json::Object(fields)) = json.get_mut("fields") else { return };
        let mut undeclared = std::mem::take(fields);
        for field in &event.fields {
            if let Some((mut key, mut value)) = undeclared.shift_remove_entry(&field.name) {
                let subject = Subject::Parameter { of: Owner::Event(event.name.clone()), name: key.clone() };
                self.name(&mut key, Some(subject), &field.name, Usage::Plain);
                self.given_value(&mut value, &field.ty);
                fields.extend((!key.is_empty()).then_some((key, value)));
            }
        }
        fields.append(&mut undeclared);
    }
}
