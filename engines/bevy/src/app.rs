//! How a game says what it offers.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemError;
use ethogram_runtime::{Position, Status};

use crate::events::{announce, pass_on};
use crate::game::{Call, Performer, add_output, with_game};
use crate::inbox::{Inbox, Notice};
use crate::lasting::{AsComponent, fail_on_removal};
use crate::values::Datum;
use crate::{Agent, AgentEvent, Answer, Constructor, GameValue, Input, Outcome, Values};

/// Adds sensors, actions and events to an `App`, with their names exactly as the game model spells them.
///
/// All that an export needs and the game lacks is reported together, as one [`Problem`](crate::Problem).
pub trait EthogramApp {
    /// Adds a sensor that a read-only system answers. An error is a problem, and the answer is no, zero or nothing.
    fn add_sensor<I: Input, A: Answer, S, M, N>(&mut self, name: &str, parameters: &[&str], system: S) -> &mut Self
    where
        S: SystemParamFunction<M, Out = A> + IntoSystem<In<I>, A, N, System: ReadOnlySystem>;

    /// Adds a sensor that reads one of the agent's components, and reports that component's changes.
    ///
    /// Without the component, the answer is no, zero or nothing.
    fn add_component_sensor<C: Component, V: GameValue>(
        &mut self,
        name: &'static str,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self;

    /// Reports a sensor to an agent whenever this component of the agent is added, changed or removed.
    fn report_component_changes<C: Component>(&mut self, sensor: &'static str) -> &mut Self;

    /// Reports a sensor to every agent whenever this resource is added, changed or removed.
    fn report_resource_changes<R: Resource>(&mut self, sensor: &'static str) -> &mut Self;

    /// Adds an action that a system carries out at once, with its commands. An error is a problem, and a failure.
    fn add_instant_action<I: Input, O: Outcome, S, M, N>(
        &mut self,
        name: &str,
        parameters: &[&str],
        system: S,
    ) -> &mut Self
    where
        S: SystemParamFunction<M, Out = O> + IntoSystem<In<I>, O, N>;

    /// Adds an action that is a component on the agent while it runs. The game [finishes](crate::FinishAction) it.
    ///
    /// It fails if the game removes the component, or if the agent starts another action with the same component.
    fn add_lasting_action<C: Component, V: Values>(
        &mut self,
        name: &str,
        parameters: &[&str],
        constructor: impl Constructor<V, C>,
    ) -> &mut Self;

    /// Adds an output to an action that has been added. It is read from the agent's component on success.
    fn add_output<C: Component, V: GameValue>(
        &mut self,
        action: &str,
        name: &str,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self;

    /// Adds one of the game model's events, for [`Tell`](crate::Tell) and [`Sent`](crate::Sent).
    fn add_agent_event<E: AgentEvent>(&mut self) -> &mut Self;

    /// Says where agents stand, for an event that one sends to those within a distance.
    fn locate_agents<C: Component>(&mut self, read: impl Fn(&C) -> Position + Send + Sync + 'static) -> &mut Self;
}

impl EthogramApp for App {
    fn add_sensor<I: Input, A: Answer, S, M, N>(&mut self, name: &str, parameters: &[&str], system: S) -> &mut Self
    where
        S: SystemParamFunction<M, Out = A> + IntoSystem<In<I>, A, N, System: ReadOnlySystem>,
    {
        with_game(self.world_mut(), |game, world| {
            let mut system = initialised(system, world);
            let types = I::Arguments::types(&mut game.declarations);
            let parameters = game.parameters(name, parameters, types);
            let ty = A::Value::ty(&mut game.declarations);
            game.add_sensor(name, &parameters, ty, move |world, entity, arguments| {
                Ok(run(&mut system, world, entity, arguments)?.into_result()?.into_datum())
            });
        });
        self
    }

    fn add_component_sensor<C: Component, V: GameValue>(
        &mut self,
        name: &'static str,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self {
        with_game(self.world_mut(), |game, _| {
            let ty = V::ty(&mut game.declarations);
            game.add_sensor(name, &[], ty, move |world, entity, _| Ok(read_component(world, entity, &read)));
        });
        self.report_component_changes::<C>(name)
    }

    fn report_component_changes<C: Component>(&mut self, sensor: &'static str) -> &mut Self {
        let changed = move |entity| Notice::Changed { entity: Some(entity), sensor: sensor.into() };
        let watcher = move |agents: Query<Entity, (With<Agent>, Changed<C>)>, mut inbox: ResMut<Inbox>| {
            inbox.notices.extend(agents.iter().map(changed));
        };
        add_watcher(self, watcher);
        self.add_observer(move |removal: On<Remove<C>>, agents: Query<(), With<Agent>>, mut inbox: ResMut<Inbox>| {
            inbox.notices.extend(agents.contains(removal.entity).then(|| changed(removal.entity)));
        })
    }

    fn report_resource_changes<R: Resource>(&mut self, sensor: &'static str) -> &mut Self {
        let watcher = move |resource: Option<Res<R>>, mut existed: Local<bool>, mut inbox: ResMut<Inbox>| {
            let has_changed = resource.as_ref().map_or(*existed, Res::is_changed);
            *existed = resource.is_some();
            inbox.notices.extend(has_changed.then(|| Notice::Changed { entity: None, sensor: sensor.into() }));
        };
        add_watcher(self, watcher);
        self
    }

    fn add_instant_action<I: Input, O: Outcome, S, M, N>(
        &mut self,
        name: &str,
        parameters: &[&str],
        system: S,
    ) -> &mut Self
    where
        S: SystemParamFunction<M, Out = O> + IntoSystem<In<I>, O, N>,
    {
        with_game(self.world_mut(), |game, world| {
            let types = I::Arguments::types(&mut game.declarations);
            let parameters = game.parameters(name, parameters, types);
            game.add_action(name, &parameters, false, AsSystem(initialised(system, world)));
        });
        self
    }

    fn add_lasting_action<C: Component, V: Values>(
        &mut self,
        name: &str,
        parameters: &[&str],
        constructor: impl Constructor<V, C>,
    ) -> &mut Self {
        with_game(self.world_mut(), |game, _| {
            let types = V::types(&mut game.declarations);
            let parameters = game.parameters(name, parameters, types);
            let make = move |arguments: &[Datum]| Ok(constructor.construct(typed(arguments)?));
            game.add_action(name, &parameters, true, AsComponent { action: name.into(), make: Box::new(make) });
        });
        self.add_observer(fail_on_removal::<C>)
    }

    fn add_output<C: Component, V: GameValue>(
        &mut self,
        action: &str,
        name: &str,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self {
        with_game(self.world_mut(), |game, world| {
            let ty = V::ty(&mut game.declarations);
            add_output(game, world, action, (name, ty), move |world, call| read_component(world, call.entity, &read));
        });
        self
    }

    fn add_agent_event<E: AgentEvent>(&mut self) -> &mut Self {
        with_game(self.world_mut(), |game, _| {
            let types = E::Fields::types(&mut game.declarations);
            let fields = game.parameters(E::NAME, E::FIELDS, types);
            game.add_event(E::NAME, &fields, announce::<E>);
        });
        self.add_observer(pass_on::<E>)
    }

    fn locate_agents<C: Component>(&mut self, read: impl Fn(&C) -> Position + Send + Sync + 'static) -> &mut Self {
        with_game(self.world_mut(), |game, _| {
            game.locator = Some(Box::new(move |world, entity| world.get(entity).map(&read)));
        });
        self
    }
}

fn add_watcher<M>(app: &mut App, watcher: impl IntoSystem<(), (), M>) {
    with_game(app.world_mut(), |game, world| game.watchers.push(Box::new(initialised(watcher, world))));
}

fn initialised<I: SystemInput, O, M, S: IntoSystem<I, O, M>>(system: S, world: &mut World) -> S::System {
    let mut system = IntoSystem::into_system(system);
    system.initialize(world);
    system
}

fn read_component<C: Component, V: GameValue>(world: &World, entity: Entity, read: impl Fn(&C) -> V) -> Datum {
    world.get(entity).map_or(Datum::Nothing, |component| read(component).into_datum())
}

fn typed<V: Values>(arguments: &[Datum]) -> Result<V> {
    Ok(V::from_data(arguments).ok_or_else(|| format!("Its arguments do not fit the game's types: {arguments:?}"))?)
}

fn run<I: Input, S: System<In = In<I>>>(
    system: &mut S,
    world: &mut World,
    entity: Entity,
    arguments: &[Datum],
) -> Result<S::Out> {
    system.run(I::join(entity, typed(arguments)?), world).map_err(|error| match error {
        RunSystemError::Skipped(reason) => reason.into(),
        RunSystemError::Failed(error) => error,
    })
}

/// An instant action.
struct AsSystem<S>(S);

impl<I: Input, S: System<In = In<I>, Out: Outcome>> Performer for AsSystem<S> {
    fn start(&mut self, world: &mut World, call: Call, arguments: &[Datum]) -> Result<Status> {
        Ok(run(&mut self.0, world, call.entity, arguments)?.succeeded()?.into())
    }
}
