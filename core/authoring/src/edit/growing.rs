//! Moving between the arena's game model and a team's own, so that the prototype goes on running.

use ethogram_compiler::compile::ArenaScope;
use ethogram_model::expression::{Expr, ExprKind};
use ethogram_model::project::offer::Offer;
use ethogram_model::project::stage::ActionBinding;
use ethogram_model::project::{
    Action, Arguments, Bindings, Formula, GameModel, Invocation, ModelSource, Parameter, Project, Sensor, find_named,
};

/// Makes the game model the project's own. A copy of the arena's starts fully bound.
pub fn copy_game_model(project: &mut Project) {
    let was_arenas = project.model == ModelSource::Arena;
    project.model = ModelSource::Own(project.game_model().into_owned());
    project.additions = GameModel::default();
    if was_arenas {
        bind_by_name(project);
    }
}

/// Leaves the arena's game model, with nothing but what was added to it.
pub fn keep_only_additions(project: &mut Project) {
    project.model = ModelSource::Own(GameModel { name: "Game".into(), ..std::mem::take(&mut project.additions) });
}

/// Goes over to the arena's game model. Whatever the arena has no name for is kept as an addition.
pub fn use_arenas_model(project: &mut Project) {
    let arenas = Offer::new(project).model;
    let mut own = GameModel { name: String::new(), ..project.own_model().clone() };
    let mut bindings = project.bindings.by_present_names(&own);
    own.sensors.retain(|sensor| find_named(&arenas.sensors, &sensor.name).is_none());
    own.actions.retain(|action| find_named(&arenas.actions, &action.name).is_none());
    own.events.retain(|event| find_named(&arenas.events, &event.name).is_none());
    own.choices.retain(|choice| arenas.choices.iter().all(|it| it.name != choice.name));
    own.descriptors.retain(|descriptor| arenas.descriptors.iter().all(|it| it.name != descriptor.name));
    bindings.sensors.retain(|name, _| find_named(&own.sensors, name).is_some());
    bindings.actions.retain(|name, _| find_named(&own.actions, name).is_some());
    bindings.outputs.retain(|name, _| find_named(&own.actions, name).is_some());
    project.model = ModelSource::Arena;
    project.additions = own;
    project.bindings = bindings;
}

/// Binds all that [`bindings_by_name`] finds.
pub fn bind_by_name(project: &mut Project) {
    let found = bindings_by_name(project);
    project.bindings.sensors.extend(found.sensors);
    project.bindings.actions.extend(found.actions);
    project.bindings.outputs.extend(found.outputs);
}

/// A binding for each unbound sensor and action that has a namesake in the arena, whose values fit.
pub fn bindings_by_name(project: &Project) -> Bindings {
    let own = project.own_model();
    let bound = project.bindings.by_present_names(own);
    let offer = Offer::new(project);
    let namer = Namer { project, offer: &offer };
    let mut found = Bindings::default();
    for sensor in own.sensors.iter().filter(|sensor| !bound.sensors.contains_key(&sensor.name)) {
        found.sensors.extend(namer.sensor(sensor).map(|formula| (sensor.name.clone(), formula)));
    }
    for action in own.actions.iter().filter(|action| !bound.actions.contains_key(&action.name)) {
        let Some(arenas) = namesake(&offer.model.actions, &action.name, |it| &it.name) else { continue };
        let Some(arguments) = namer.arguments(&action.parameters, &arenas.parameters) else { continue };
        let invocation = Invocation { name: arenas.name.clone(), arguments, ..Invocation::default() };
        found.actions.insert(action.name.clone(), ActionBinding::Do(invocation));
        let outputs = namer.outputs(action, arenas);
        found.outputs.extend((!outputs.is_empty()).then(|| (action.name.clone(), outputs)));
    }
    found
}

/// “Move to” is the arena's `move_to`.
fn namesake<'a, T>(all: &'a [T], name: &str, name_of: impl Fn(&T) -> &String) -> Option<&'a T> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "");
    let exact = all.iter().find(|item| name_of(item) == name);
    exact.or_else(|| all.iter().find(|item| plain(name_of(item)) == plain(name)))
}

struct Namer<'a> {
    project: &'a Project,
    offer: &'a Offer,
}

impl Namer<'_> {
    fn scope(&self, parameters: &[Parameter]) -> ArenaScope {
        ArenaScope::new(self.project, self.offer.clone(), parameters)
    }

    fn sensor(&self, own: &Sensor) -> Option<Formula> {
        let arenas = namesake(&self.offer.model.sensors, &own.name, |it| &it.name)?;
        let arguments = own.parameters.iter().map(|parameter| Expr::name(&parameter.name));
        let formula = match own.parameters.is_empty() && arenas.parameters.is_empty() {
            true => Formula::from(&Expr::name(&arenas.name)),
            false => Formula::from(&Expr::from(ExprKind::Call(arenas.name.clone(), arguments.collect()))),
        };
        let ty = ArenaScope::type_within(self.project, &own.ty);
        self.scope(&own.parameters).vocabulary().resolve(&formula, Some(&ty)).ty.is_ok().then_some(formula)
    }

    /// Each of the arena's parameters takes its namesake, or else the one in its place, or else its default.
    fn arguments(&self, own: &[Parameter], arenas: &[Parameter]) -> Option<Arguments> {
        let scope = self.scope(own);
        let vocabulary = scope.vocabulary();
        let mut arguments = Arguments::new();
        for (place, wanted) in arenas.iter().enumerate() {
            let is_spare = |given: &&Parameter| namesake(arenas, &given.name, |it| &it.name).is_none();
            let given = namesake(own, &wanted.name, |it| &it.name).or(own.get(place).filter(is_spare));
            let formula = given.map(|given| Formula::from(&Expr::name(&given.name)));
            match formula.filter(|formula| vocabulary.resolve(formula, Some(&wanted.ty)).ty.is_ok()) {
                Some(formula) => _ = arguments.insert(wanted.name.clone(), formula),
                None if wanted.default.is_blank() => return None,
                None => {}
            }
        }
        Some(arguments)
    }

    fn outputs(&self, own: &Action, arenas: &Action) -> Arguments {
        let scope = self.scope(&arenas.outputs);
        let vocabulary = scope.vocabulary();
        let bound = |output: &Parameter| {
            let formula = Formula::from(&Expr::name(&namesake(&arenas.outputs, &output.name, |it| &it.name)?.name));
            let ty = ArenaScope::type_within(self.project, &output.ty);
            vocabulary.resolve(&formula, Some(&ty)).ty.is_ok().then(|| (output.name.clone(), formula))
        };
        own.outputs.iter().filter_map(bound).collect()
    }
}
