//! What copied parts use, and bringing along whatever of it another project lacks.

use std::collections::HashSet;

use ethogram_compiler::references::{Dependencies, Owner, Subject};
use ethogram_model::project::{
    Behaviour, Character, GameModel, Id, Ids, ModelSource, Named, NamedExpression, Project, Type, Variable, find_named,
};

use super::Clip;

/// A project with the fragment first, and only what that uses, directly or through calls.
pub(super) fn gather(source: &Project, fragment: Behaviour) -> Project {
    let (mut project, own) = (source.clone(), fragment.id);
    project.behaviours.retain(|behaviour| behaviour.id != own);
    project.behaviours.insert(0, fragment);
    let used: HashSet<Subject> = Dependencies::of(&project).reached_from([own]).into_iter().collect();
    let mut model = source.game_model().into_owned();
    model.sensors.retain(|sensor| used.contains(&Subject::Sensor(sensor.name.clone())));
    model.actions.retain(|action| used.contains(&Subject::Action(action.name.clone())));
    for events in [&mut model.events, &mut project.events] {
        events.retain(|event| used.contains(&Subject::Event(event.name.clone())));
    }
    let variable = |behaviour, name: &String| used.contains(&Subject::Variable { behaviour, name: name.clone() });
    project.variables.retain(|each| variable(None, &each.name));
    project.behaviours.retain(|behaviour| used.contains(&Subject::Behaviour(behaviour.id)));
    project.behaviours[0].variables.retain(|each| variable(Some(own), &each.name));
    let is_read = |name: &String| used.contains(&Subject::Parameter { of: Owner::Behaviour(own), name: name.clone() });
    project.behaviours[0].parameters.retain(|parameter| is_read(&parameter.name));
    let is_character = |character: &&Character| {
        let is_kind = |subject: &Subject| matches!(subject, Subject::Option { name, .. } if *name == character.name);
        used.contains(&Subject::Character(character.id)) || used.iter().any(is_kind)
    };
    let mut clip = Project::new(ModelSource::Own(model));
    clip.expressions = project.expressions;
    clip.expressions.retain(|named| used.contains(&Subject::Expression(named.id)));
    clip.characters = source.characters.iter().filter(is_character).map(|it| source.standing_alone(it)).collect();
    (clip.behaviours, clip.variables, clip.events) = (project.behaviours, project.variables, project.events);
    let types = types_in(&clip);
    clip.own_model_mut().choices.retain(|choice| types.contains(&Type::Choice(choice.name.clone())));
    if source.model == ModelSource::Arena {
        clip.additions = among(&source.additions, clip.own_model());
    }
    clip
}

/// The sensors, actions and choices of one model that have namesakes in another.
fn among(model: &GameModel, other: &GameModel) -> GameModel {
    let mut kept = GameModel { events: Vec::new(), descriptors: Vec::new(), ..model.clone() };
    kept.sensors.retain(|sensor| find_named(&other.sensors, &sensor.name).is_some());
    kept.actions.retain(|action| find_named(&other.actions, &action.name).is_some());
    kept.choices.retain(|choice| other.choices.iter().any(|it| it.name == choice.name));
    kept
}

/// The sensors, actions and choices of one model that another lacks. Each is named in `words`.
fn lacked(wanted: &GameModel, present: &GameModel, words: &mut Vec<String>) -> GameModel {
    let sensors = missing(&wanted.sensors, &[&present.sensors], "sensor", words);
    let actions = missing(&wanted.actions, &[&present.actions], "action", words);
    let mut choices = wanted.choices.clone();
    choices.retain(|choice| present.choices.iter().all(|own| own.name != choice.name));
    words.extend(choices.iter().map(|choice| format!("the choice “{}”", choice.name)));
    GameModel { sensors, actions, choices, ..GameModel::default() }
}

fn types_in(project: &Project) -> HashSet<Type> {
    let model = project.game_model();
    let parameters = (model.sensors.iter().map(|sensor| &sensor.parameters))
        .chain(model.actions.iter().flat_map(|action| [&action.parameters, &action.outputs]))
        .chain(model.events.iter().chain(&project.events).map(|event| &event.fields))
        .chain(project.expressions.iter().map(|named| &named.parameters))
        .chain(project.behaviours.iter().map(|behaviour| &behaviour.parameters));
    let variables = project.behaviours.iter().flat_map(|behaviour| &behaviour.variables).chain(&project.variables);
    let named = project.expressions.iter().map(|named| named.means.ty());
    let sensed = model.sensors.iter().map(|sensor| &sensor.ty).chain(named);
    parameters.flatten().map(|it| &it.ty).chain(variables.map(|it| &it.ty)).chain(sensed).cloned().collect()
}

/// What a project lacks of a clip's needs, each as words: "the sensor “hunger”".
#[derive(Debug, Default, PartialEq)]
pub struct Lacking {
    pub brought: Vec<String>,
    /// A game model in a file of its own cannot be added to, and the arena's own entries follow from its characters.
    pub left: Vec<String>,
}

fn missing<T: Named + Clone>(wanted: &[T], present: &[&[T]], what: &str, words: &mut Vec<String>) -> Vec<T> {
    let is_missing = |item: &&T| present.iter().all(|list| find_named(list, item.name()).is_none());
    let missing: Vec<T> = wanted.iter().filter(is_missing).cloned().collect();
    words.extend(missing.iter().map(|item| format!("the {what} “{}”", item.name())));
    missing
}

impl Clip {
    pub fn lacking(&self, project: &Project, behaviour: Id) -> Lacking {
        self.bring_along(&mut project.clone(), behaviour, &mut Ids::seeded(0))
    }

    /// Adds what the project lacks, and changes nothing that it has.
    pub fn bring_along(&self, project: &mut Project, behaviour: Id, ids: &mut Ids) -> Lacking {
        let (clip, mut lacking) = (&self.0, Lacking::default());
        let brought = &mut lacking.brought;
        let called = missing(&clip.behaviours[1..], &[&project.behaviours], "behaviour", brought);
        project.behaviours.extend(called.into_iter().map(|called| Behaviour { id: ids.fresh(), ..called }));
        if project.model == ModelSource::Arena {
            for mut character in missing(&clip.characters, &[&project.characters], "character", brought) {
                character.id = ids.fresh();
                character.run(None);
                project.characters.push(character);
            }
        }
        let shared = missing(&clip.variables, &[&project.variables], "variable", brought);
        project.variables.extend(shared);
        for named in &clip.expressions {
            let lacked = missing(std::slice::from_ref(named), &[&project.expressions], named.means.noun(), brought);
            project.expressions.extend(lacked.into_iter().map(|named| NamedExpression { id: ids.fresh(), ..named }));
        }
        let (wanted, model) = (clip.game_model(), project.game_model().into_owned());
        let events =
            missing(&[&clip.events[..], &wanted.events].concat(), &[&project.events, &model.events], "event", brought);
        project.events.extend(events);
        self.bring_locals(project, behaviour, brought);
        let addable = match project.model {
            ModelSource::Own(_) => &*wanted,
            ModelSource::Arena => &clip.additions,
            ModelSource::File { .. } => &GameModel::default(),
        };
        let added = lacked(addable, &model, &mut lacking.brought);
        lacked(&wanted, &model.followed_by(&added), &mut lacking.left);
        let own = project.own_model_mut();
        *own = std::mem::take(own).followed_by(&added);
        lacking
    }

    fn bring_locals(&self, project: &mut Project, behaviour: Id, words: &mut Vec<String>) {
        let Some(target) = project.behaviours.iter_mut().find(|each| each.id == behaviour) else { return };
        let variables =
            missing(&self.fragment().variables, &[&target.variables, &project.variables], "variable", words);
        // What a behaviour gives its callers does not change with a paste.
        target.variables.extend(variables.into_iter().map(|variable| Variable { output: false, ..variable }));
        for parameter in &self.fragment().parameters {
            let is_known = target.parameters.iter().any(|own| own.name == parameter.name);
            if !is_known && find_named(&target.variables, &parameter.name).is_none() {
                words.push(format!("the parameter “{}”", parameter.name));
                target.parameters.push(parameter.clone());
            }
        }
    }
}
