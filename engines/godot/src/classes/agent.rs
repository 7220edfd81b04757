//! An agent as a node.

use std::rc::Rc;

use ethogram_runtime::Status;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::cast::EthogramCast;
use super::crowd::EthogramCrowd;
use super::inspector;
use super::team::EthogramTeam;
use crate::complain;
use crate::drivers::{clock, tick_by_hand};
use crate::mind::{Mind, Settings};

/// Runs one behaviour for its body. Its own script, its body's and its children's give the sensors and actions.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct EthogramAgent {
    #[export]
    #[var(get, set)]
    cast: PhantomVar<Option<Gd<EthogramCast>>>,
    /// A blank is the project's main one.
    #[export]
    #[var(get, set)]
    behaviour: PhantomVar<GString>,
    #[export]
    #[var(get, set)]
    variant: PhantomVar<GString>,
    /// The node that other agents know it as. With none, that is its parent.
    #[export]
    #[var(get, set)]
    body: PhantomVar<Option<Gd<Node>>>,
    /// What a behaviour's distance of 1 is in the scene, for events that carry so far and for the ready-made nodes.
    #[export(range = (0.01, 256.0, 0.01, or_greater))]
    #[var(get, set)]
    tile_size: PhantomVar<f32>,
    #[export]
    #[var(get, set)]
    team: PhantomVar<Option<Gd<EthogramTeam>>>,
    #[export]
    #[var(get, set)]
    crowd: PhantomVar<Option<Gd<EthogramCrowd>>>,
    /// While it is awake in a crowd, it is ticked once in this many ticks.
    #[export(range = (1.0, 60.0, 1.0, or_greater))]
    #[var(get, set)]
    poll_every: PhantomVar<i64>,
    #[export(enum = (Physics, Idle, Manual))]
    #[var(get, set)]
    tick_mode: PhantomVar<i64>,
    /// Of its random choices. A negative one is drawn as the agent is made.
    #[export]
    #[var(get, set)]
    random_seed: PhantomVar<i64>,
    mind: Rc<Mind>,
    base: Base<Node>,
}

/// A call that can reach a script must not keep the node bound.
fn mind(agent: &Gd<EthogramAgent>) -> Rc<Mind> {
    agent.bind().mind.clone()
}

fn found<T: Inherits<Node>>(id: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id?).ok()
}

impl EthogramAgent {
    fn edit(&self, edit: impl FnOnce(&mut Settings)) {
        edit(&mut self.mind.settings.borrow_mut());
        self.mind.invalidate();
    }
}

#[godot_api]
impl INode for EthogramAgent {
    fn init(base: Base<Node>) -> Self {
        Self {
            cast: PhantomVar::default(),
            behaviour: PhantomVar::default(),
            variant: PhantomVar::default(),
            body: PhantomVar::default(),
            tile_size: PhantomVar::default(),
            team: PhantomVar::default(),
            crowd: PhantomVar::default(),
            poll_every: PhantomVar::default(),
            tick_mode: PhantomVar::default(),
            random_seed: PhantomVar::default(),
            mind: Mind::new(base.to_init_gd()),
            base,
        }
    }

    // A script that extends this class would hide `_enter_tree` and the like, but cannot hide a notification.
    fn on_notification(&mut self, what: NodeNotification) {
        let mind = self.mind.clone();
        mind.note_notification();
        match what {
            NodeNotification::ENTER_TREE => {
                let _reentrant = self.base_mut();
                mind.enter_tree();
            }
            NodeNotification::EXIT_TREE => mind.exit_tree(),
            NodeNotification::CHILD_ORDER_CHANGED => mind.invalidate(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_problems()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        inspector::suggest_names(&self.mind, property);
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        inspector::parameter_rows(&self.mind)
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let name = inspector::parameter_in(&property)?;
        let set = self.mind.settings.borrow().parameters.get(&name).cloned();
        set.or_else(|| self.mind.tuned_value(&name))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(name) = inspector::parameter_in(&property) else { return false };
        let differs = !value.is_nil() && self.mind.tuned_value(&name).as_ref() != Some(&value);
        self.mind.set_parameter(name, differs.then_some(value));
        self.mind.invalidate();
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        let name = inspector::parameter_in(&property)?;
        Some(self.mind.tuned_value(&name).unwrap_or_default())
    }
}

#[godot_api]
impl EthogramAgent {
    #[constant]
    const RUNNING: i64 = Status::Running as i64;
    #[constant]
    const SUCCESS: i64 = Status::Success as i64;
    #[constant]
    const FAILURE: i64 = Status::Failure as i64;
    #[constant]
    const TICK_PHYSICS: i64 = clock::PHYSICS;
    #[constant]
    const TICK_IDLE: i64 = clock::IDLE;
    #[constant]
    const TICK_MANUAL: i64 = clock::MANUAL;

    #[signal]
    fn state_entered(state: StringName);
    #[signal]
    fn state_exited(state: StringName);
    /// It has sent an event to others. The agents among them get it without the game's help.
    #[signal]
    fn event_sent(event: StringName, fields: VarDictionary);
    /// Its behaviour has ended, and begins afresh in the next tick.
    #[signal]
    fn ended(succeeded: bool);
    #[signal]
    fn logged(message: GString);
    /// A mistake in the behaviour, after which it carries on. With no listener, it is a warning.
    #[signal]
    fn faulted(message: GString);
    #[signal]
    fn reloaded();
    /// With a sentence for each thing that a patch has kept from being carried over.
    #[signal]
    fn restored(losses: PackedStringArray);

    /// For an agent whose `tick_mode` is manual. One that cannot run answers `FAILURE`.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, delta: f64) -> i64 {
        let mind = mind(&this);
        tick_by_hand(mind.id, delta, |elapsed| mind.tick_alone(elapsed)).unwrap_or(Status::Failure) as i64
    }

    /// Stops its actions and leaves its states. It begins afresh in its next tick.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        mind(&this).stop();
    }

    /// A sentence for each thing that is missing from its scripts, or that does not fit.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        self.mind.problems().iter().map(GString::from).collect()
    }

    /// Gives it an event for its next tick. Fields go by name, and those left out take their defaults.
    #[func(gd_self)]
    fn send_event(this: Gd<Self>, event: GString, fields: AnyDictionary) -> bool {
        mind(&this).send_event(&event.to_string(), &fields, None)
    }

    #[func(gd_self)]
    fn send_event_from(this: Gd<Self>, sender: Option<Gd<Node>>, event: GString, fields: AnyDictionary) -> bool {
        mind(&this).send_event(&event.to_string(), &fields, sender)
    }

    #[func(gd_self)]
    fn get_variable(this: Gd<Self>, name: GString) -> Variant {
        mind(&this).variable(&name.to_string(), None).unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_variable(this: Gd<Self>, name: GString, value: Variant) -> bool {
        mind(&this).set_variable(&name.to_string(), None, &value)
    }

    #[func(gd_self)]
    fn get_variable_for(this: Gd<Self>, name: GString, thing: Variant) -> Variant {
        mind(&this).variable(&name.to_string(), Some(&thing)).unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_variable_for(this: Gd<Self>, name: GString, thing: Variant, value: Variant) -> bool {
        mind(&this).set_variable(&name.to_string(), Some(&thing), &value)
    }

    #[func]
    fn reset_parameter(&self, name: GString) {
        self.mind.set_parameter(name.to_string(), None);
    }

    /// Says that a reported sensor may now give another answer. Outside a crowd it does nothing.
    #[func]
    fn report_change(&self, sensor: StringName) {
        if !self.mind.report_change(&sensor) {
            complain(self.mind.id, &format!("The game model has no sensor “{sensor}”."));
        }
    }

    #[func]
    fn is_asleep(&self) -> bool {
        self.mind.is_asleep()
    }

    /// It is empty if the agent cannot be saved now.
    #[func(gd_self)]
    fn save(this: Gd<Self>) -> PackedByteArray {
        mind(&this).save().unwrap_or_default().into()
    }

    #[func(gd_self)]
    fn restore(this: Gd<Self>, saved: PackedByteArray) -> Error {
        mind(&this).restore(saved.as_slice())
    }

    #[func(gd_self)]
    fn start_recording(this: Gd<Self>, path: GString) -> Error {
        mind(&this).start_recording(&path)
    }

    #[func]
    fn stop_recording(&self) {
        self.mind.stop_recording();
    }

    /// Its `body`, or else its parent.
    #[func]
    fn find_body(&self) -> Option<Gd<Node>> {
        self.mind.body()
    }

    #[func]
    fn get_cast(&self) -> Option<Gd<EthogramCast>> {
        self.mind.settings.borrow().cast.clone()
    }

    #[func]
    fn set_cast(&mut self, cast: Option<Gd<EthogramCast>>) {
        self.edit(|settings| settings.cast = cast);
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn get_behaviour(&self) -> GString {
        GString::from(&self.mind.settings.borrow().behaviour)
    }

    #[func]
    fn set_behaviour(&mut self, behaviour: GString) {
        self.edit(|settings| settings.behaviour = behaviour.to_string());
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn get_variant(&self) -> GString {
        GString::from(&self.mind.settings.borrow().variant)
    }

    #[func]
    fn set_variant(&mut self, variant: GString) {
        self.mind.switch_variant(variant.to_string());
        self.mind.invalidate();
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn get_body(&self) -> Option<Gd<Node>> {
        found(self.mind.settings.borrow().body)
    }

    #[func]
    fn set_body(&mut self, body: Option<Gd<Node>>) {
        self.edit(|settings| settings.body = body.map(|body| body.instance_id()));
    }

    #[func]
    fn get_tile_size(&self) -> f32 {
        self.mind.settings.borrow().tile_size
    }

    #[func]
    fn set_tile_size(&mut self, size: f32) {
        self.edit(|settings| settings.tile_size = size.max(f32::EPSILON));
    }

    #[func]
    fn get_team(&self) -> Option<Gd<EthogramTeam>> {
        found(self.mind.settings.borrow().team)
    }

    #[func]
    fn set_team(&mut self, team: Option<Gd<EthogramTeam>>) {
        self.edit(|settings| settings.team = team.map(|team| team.instance_id()));
    }

    #[func]
    fn get_crowd(&self) -> Option<Gd<EthogramCrowd>> {
        found(self.mind.settings.borrow().crowd)
    }

    #[func]
    fn set_crowd(&mut self, crowd: Option<Gd<EthogramCrowd>>) {
        self.edit(|settings| settings.crowd = crowd.map(|crowd| crowd.instance_id()));
    }

    #[func]
    fn get_poll_every(&self) -> i64 {
        self.mind.settings.borrow().poll_every.into()
    }

    #[func]
    fn set_poll_every(&mut self, ticks: i64) {
        self.edit(|settings| settings.poll_every = ticks.clamp(1, u16::MAX.into()) as u16);
    }

    #[func]
    fn get_tick_mode(&self) -> i64 {
        self.mind.settings.borrow().tick_mode
    }

    #[func]
    fn set_tick_mode(&mut self, mode: i64) {
        self.edit(|settings| settings.tick_mode = mode);
    }

    #[func]
    fn get_random_seed(&self) -> i64 {
        self.mind.settings.borrow().seed
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        self.edit(|settings| settings.seed = seed);
    }
}
