//! The walk over characters, scenarios and bindings, whose expressions are in the arena's words.

use ethogram_model::project::offer::{Offer, PROPERTY, Sense};
use ethogram_model::project::stage::{ActionBinding, Effect, Occasion, Placement, Rule, Zone};
use ethogram_model::project::{
    Behaviour, Graph, Id, Ids, ModelSource, Parameter, Project, Scenario, Tree, Type, find_named,
};

use super::walk::{Visit, Walker};
use super::{Owner, StageName, Subject, Usage};
use crate::finding::Site;
use crate::vocabulary::Vocabulary;

pub(super) fn walk(own: &Vocabulary<'_>, draft: &mut Project, visit: &mut Visit<'_>) {
    let project = own.project;
    if project.characters.is_empty() && project.scenarios.is_empty() && project.bindings == Default::default() {
        return;
    }
    let words = ArenaWords::new(own, Offer::new(project));
    let vocabulary = words.vocabulary();
    for (original, character) in project.characters.iter().zip(&mut draft.characters) {
        let mut walker = Walker::new(project, own, visit);
        walker.site.part = Some(character.id);
        character.kind_of.iter_mut().for_each(|name| walker.character_name(name));
        character.behaviour.iter_mut().for_each(|name| _ = walker.behaviour_name(name));
        if let Some(name) = &mut character.variant
            && let Some(behaviour) = project.completed(original).behaviour.as_ref().and_then(|run| own.called(run))
        {
            walker.variant_name(behaviour, name);
        }
        character.fields.iter_mut().for_each(|field| walker.character_name(&mut field.kind));
        let mut walker = words.walker(project, &vocabulary, visit);
        walker.site.part = Some(character.id);
        character.keys.iter_mut().for_each(|key| walker.action(&mut key.action));
    }
    draft.scenarios.iter_mut().for_each(|each| scenario(own, each, visit));

    let bindings = std::mem::take(&mut draft.bindings);
    let mut bound = |name: &mut String, declared: Option<(Owner, &[Parameter])>, inside: Inside<'_>| {
        let Some((owner, parameters)) = declared else { return };
        let (present, subject) = match &owner {
            Owner::Sensor(name) => (name, Subject::Sensor(name.clone())),
            Owner::Action(name) => (name, Subject::Action(name.clone())),
            _ => return,
        };
        let site = Site { binding: Some(present.clone()), ..Site::default() };
        let mut walker = Walker::new(project, own, visit);
        walker.site = site.clone();
        walker.name(name, Some(subject), present, Usage::Plain);
        let mut scope = Behaviour::new(Ids::seeded(0).fresh(), "", Graph::Tree(Tree::default()));
        scope.parameters = parameters.to_vec();
        let vocabulary = words.vocabulary().within(&scope);
        let mut walker = words.walker(project, &vocabulary, visit);
        (walker.owner, walker.site) = (Some(owner), site);
        inside(&mut walker);
    };
    let mut sensors = Vec::from_iter(bindings.sensors);
    sensors.sort_by_key(|(name, _)| own.sensor(name).map(std::ptr::from_ref));
    for (mut name, mut formula) in sensors {
        let sensor = own.sensor(&name);
        let declared = sensor.map(|sensor| (Owner::Sensor(sensor.name.clone()), &sensor.parameters[..]));
        let expected: Option<&Type> = sensor.map(|sensor| &sensor.ty);
        bound(&mut name, declared, &mut |walker| walker.formula(&mut formula, expected));
        draft.bindings.sensors.insert(name, formula);
    }
    let mut outputs = Vec::from_iter(bindings.outputs);
    outputs.sort_by_key(|(name, _)| own.action(name).map(std::ptr::from_ref));
    let mut actions = Vec::from_iter(bindings.actions);
    actions.sort_by_key(|(name, _)| own.action(name).map(std::ptr::from_ref));
    for (mut name, mut binding) in actions {
        let declared = own.action(&name).map(|action| (Owner::Action(action.name.clone()), &action.parameters[..]));
        bound(&mut name, declared, &mut |walker| match &mut binding {
            ActionBinding::Do(invocation) => walker.action(invocation),
            ActionBinding::Takes(seconds) => walker.formula(seconds, None),
        });
        draft.bindings.actions.insert(name, binding);
    }
    let present = project.bindings.by_present_names(own.model());
    for (mut name, mut values) in outputs {
        if let Some(action) = own.action(&name) {
            let owner = Owner::Action(action.name.clone());
            let found = present.actions.get(&action.name).map(ActionBinding::arena_outputs).unwrap_or_default();
            bound(&mut name, Some((owner.clone(), &found)), &mut |walker| {
                // What is in scope belongs to the arena's action.
                walker.owner = None;
                walker.arguments(&mut values, Some(owner.clone()), &action.outputs);
            });
        }
        draft.bindings.outputs.insert(name, values);
    }
}

type Inside<'a> = &'a mut dyn FnMut(&mut Walker<'_, '_, '_>);

/// A stand-in project whose game model is the arena's, with the real project's events and choices added.
struct ArenaWords {
    project: Project,
    arena_choices: usize,
    senses: Vec<Sense>,
}

impl ArenaWords {
    fn new(own: &Vocabulary<'_>, offer: Offer) -> Self {
        let (mut model, arena_choices) = (offer.model.clone(), offer.model.choices.len());
        model.events.splice(0..0, own.events().cloned());
        model.choices.extend_from_slice(&own.project.own_model().choices);
        Self { project: Project::new(ModelSource::Own(model)), arena_choices, senses: offer.senses }
    }

    fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary::of_model(&self.project, self.project.game_model(), self.senses.clone())
    }

    fn walker<'a, 'p, 'v>(
        &self,
        real: &'a Project,
        vocabulary: &'a Vocabulary<'p>,
        visit: &'a mut Visit<'v>,
    ) -> Walker<'a, 'p, 'v> {
        let mut walker = Walker::new(real, vocabulary, visit);
        (walker.arena_choices, walker.site.behaviour) = (Some(self.arena_choices), None);
        walker
    }
}

fn scenario(own: &Vocabulary<'_>, scenario: &mut Scenario, visit: &mut Visit<'_>) {
    let project = own.project;
    let mut walker = Walker::new(project, own, visit);
    walker.site.part = Some(scenario.id);
    for thing in &mut scenario.things {
        placement(&mut walker, thing);
        if let Some(name) = &mut thing.route
            && let Some(route) = find_named(&scenario.routes, name)
        {
            walker.stage_name(name, StageName::Route(&route.name));
        }
    }

    let measures = scenario.measures.iter().map(|measure| measure.name.as_str());
    let words = ArenaWords::new(own, Offer::new(project).for_rules(measures));
    let vocabulary = words.vocabulary();
    let mut walker = words.walker(project, &vocabulary, visit);
    walker.site.part = Some(scenario.id);
    walker.scenario = Some(scenario.id);
    for event in scenario.zones.iter_mut().filter_map(|zone| zone.tells.as_mut()) {
        walker.event(event, Usage::SentOut);
    }
    scenario.rules.iter_mut().for_each(|each| rule(&mut walker, scenario.id, &scenario.zones, each));
    walker.formulas(scenario.measures.iter_mut().map(|measure| &mut measure.value));
}

fn placement(walker: &mut Walker<'_, '_, '_>, thing: &mut Placement) {
    let vocabulary = walker.vocabulary;
    let character = vocabulary.project.completed_named(&thing.character);
    let usual = || vocabulary.called(character.as_ref()?.behaviour.as_ref()?);
    let behaviour = thing.behaviour.as_mut().map_or_else(usual, |name| walker.behaviour_name(name));
    walker.character_name(&mut thing.character);
    match behaviour {
        Some(behaviour) => {
            thing.variant.iter_mut().for_each(|name| walker.variant_name(behaviour, name));
            walker.tuned_values(behaviour, &mut thing.arguments);
        }
        None => walker.arguments(&mut thing.arguments, None, &[]),
    }
    let properties = character.as_ref().map_or(&[][..], |character| &character.properties);
    for (mut name, value) in std::mem::take(&mut thing.properties) {
        if let Some(property) = find_named(properties, &name) {
            walker.stage_name(&mut name, StageName::Property(&property.name));
        }
        thing.properties.insert(name, value);
    }
}

fn zone_name(walker: &mut Walker<'_, '_, '_>, zones: &[Zone], name: &mut String) {
    if let Some(zone) = find_named(zones, name) {
        walker.stage_name(name, StageName::Zone(&zone.name));
    }
}

fn property_name(walker: &mut Walker<'_, '_, '_>, name: &mut String) {
    if let Some(property) = walker.vocabulary.option(&Type::Choice(PROPERTY.into()), name) {
        walker.stage_name(name, StageName::Property(walker.vocabulary.name_of(property)));
    }
}

fn rule(walker: &mut Walker<'_, '_, '_>, scenario: Id, zones: &[Zone], rule: &mut Rule) {
    walker.character_name(&mut rule.who);
    match &mut rule.on {
        Occasion::Touches(kind) => walker.character_name(kind),
        Occasion::Enters(zone) => zone_name(walker, zones, zone),
        _ => {}
    }
    walker.formula(&mut rule.when, None);
    for effect in &mut rule.then {
        match effect {
            Effect::Change { whom, property, by: value } | Effect::Set { whom, property, to: value } => {
                property_name(walker, property);
                walker.formulas([whom, value])
            }
            Effect::Spawn { character, count, zone } => {
                walker.character_name(character);
                zone_name(walker, zones, zone);
                walker.formula(count, None);
            }
            Effect::Move { whom, zone } => {
                zone_name(walker, zones, zone);
                walker.formula(whom, None);
            }
            Effect::Remove { whom } => walker.formula(whom, None),
            Effect::Add { measure, amount } => {
                walker.stage_name(measure, StageName::Measure { scenario, name: &measure.clone() });
                walker.formula(amount, None);
            }
            Effect::Send { event, to } => {
                walker.event(event, Usage::SentOut);
                walker.audience(to);
            }
            Effect::End => {}
        }
    }
}
