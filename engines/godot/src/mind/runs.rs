//! One run of an action, from its start to its end.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use ethogram_runtime::internal::definition::Action;
use ethogram_runtime::{ActionId, Handle, Status, Value};
use godot::prelude::*;

use super::Mind;
use crate::classes::action::EthogramAction;
use crate::drivers::crowd::Seat;
use crate::later;
use crate::script::binding::{Binding, SignalNames};
use crate::script::members::is_spelt_alike;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Running,
    /// The behaviour has yet to be told whether it succeeded.
    Ended(bool),
    Over,
}

pub struct Run {
    /// The `EthogramAction` that the script holds.
    pub object: Gd<RefCounted>,
    pub handle: Handle,
    /// That of the program which started it, in whose terms its arguments are.
    pub binding: Rc<Binding>,
    pub arguments: Vec<Value>,
    /// Whether it goes on after its method has returned.
    pub outlasts_method: Cell<bool>,
    id: ActionId,
    mind: Weak<Mind>,
    stage: Cell<Stage>,
    outputs: RefCell<BTreeMap<String, Variant>>,
}

/// An action fails by returning false, or an `Error` other than `OK`.
pub fn is_success(answer: &Variant) -> bool {
    match answer.get_type() {
        VariantType::BOOL => answer.booleanize(),
        VariantType::INT => !answer.booleanize(),
        _ => true,
    }
}

/// A method that comes to an `await` returns its own state.
pub fn coroutine_in(answer: &Variant) -> Option<Gd<Object>> {
    Gd::try_from_instance_id(answer.object_id_unchecked()?).ok().filter(is_coroutine)
}

fn is_coroutine(object: &Gd<Object>) -> bool {
    object.get_class() == "GDScriptFunctionState"
}

impl Run {
    pub fn new(
        mind: &Rc<Mind>,
        binding: &Rc<Binding>,
        id: ActionId,
        handle: Handle,
        arguments: &[Value],
        is_resumed: bool,
    ) -> Rc<Self> {
        Rc::new_cyclic(|run| Self {
            object: EthogramAction::of(run.clone(), handle, is_resumed).upcast(),
            handle,
            binding: binding.clone(),
            arguments: arguments.to_vec(),
            outlasts_method: Cell::new(false),
            id,
            mind: Rc::downgrade(mind),
            stage: Cell::new(Stage::Running),
            outputs: RefCell::default(),
        })
    }

    pub fn action(&self) -> &Action {
        &self.binding.program.definition().actions[self.id.index()]
    }

    pub fn is_running(&self) -> bool {
        self.stage.get() == Stage::Running
    }

    /// Whether it succeeded, if it has ended and the behaviour has yet to hear.
    pub fn untold_end(&self) -> Option<bool> {
        if let Stage::Ended(succeeded) = self.stage.get() { Some(succeeded) } else { None }
    }

    /// Has it end when its method does. There is no answer from one that could not be called.
    pub fn follow(self: &Rc<Self>, answer: Option<Variant>) {
        let Some(answer) = answer else { return self.finish(false) };
        let Some(mut coroutine) = coroutine_in(&answer) else { return self.hear_return(&answer) };
        let run = Rc::downgrade(self);
        let listener = Callable::from_fn("Ethogram", move |answer| {
            run.upgrade().inspect(|run| run.hear_return(answer.first().copied().unwrap_or(&Variant::nil())));
        });
        coroutine.connect("completed", &listener);
    }

    fn hear_return(self: &Rc<Self>, answer: &Variant) {
        let succeeded = is_success(answer);
        if !(succeeded && self.outlasts_method.get()) {
            self.finish(succeeded);
        }
    }

    pub fn finish(self: &Rc<Self>, succeeded: bool) {
        if !self.is_running() {
            return;
        }
        self.stage.set(Stage::Ended(succeeded));
        self.release_listeners();
        if let Some(mind) = self.mind.upgrade() {
            let run = self.clone();
            // By then the tick may have taken this end, and begun another run with the same handle.
            later::run(move || {
                mind.with_seat(|seat| run.report_end_to(seat));
            });
        }
    }

    pub fn report_end_to(&self, seat: &Seat) {
        if let Some(succeeded) = self.untold_end() {
            let handle = self.handle;
            seat.tell(move |crowd, id| crowd.report_end(id, handle, succeeded));
        }
    }

    pub fn take_status(&self) -> Status {
        match self.stage.get() {
            Stage::Running => Status::Running,
            Stage::Ended(succeeded) => {
                self.stage.set(Stage::Over);
                succeeded.into()
            }
            Stage::Over => Status::Failure,
        }
    }

    pub fn stop(&self) {
        if self.stage.replace(Stage::Over) == Stage::Running {
            self.object.clone().emit_signal(&self.binding.signal_names.stopped, &[]);
            self.release_listeners();
        }
    }

    /// A listener often holds the action, so none may stay. A coroutine is resumed one last time, to return, since Godot
    /// 4.6 leaks the variables of one that is dropped.
    fn release_listeners(&self) {
        let mut object = self.object.clone();
        let SignalNames { ticked, stopped, continued, .. } = &self.binding.signal_names;
        for (signal, last_value) in [(stopped, Variant::nil()), (ticked, 0.0.to_variant()), (continued, Variant::nil())]
        {
            if object.has_connections(signal) {
                self.disconnect(signal, |listener| listener.object().is_none_or(|owner| !is_coroutine(&owner)));
                object.emit_signal(signal, &[last_value]);
                self.disconnect(signal, |_| true);
            }
        }
    }

    fn disconnect(&self, signal: &StringName, is_meant: impl Fn(&Callable) -> bool) {
        for connection in self.object.get_signal_connection_list(signal).iter_shared() {
            if let Some(listener) = connection.get("callable").and_then(|it| it.try_to().ok()).filter(&is_meant) {
                self.object.clone().disconnect(signal, &listener);
            }
        }
    }

    /// False if the action has no such output.
    pub fn set_output(&self, name: &str, value: Variant) -> bool {
        let names = self.action().outputs.iter().map(|output| &output.name);
        let named = names.filter(|known| *known == name || is_spelt_alike(known, name));
        let Some(known) = named.min_by_key(|known| *known != name) else { return false };
        self.outputs.borrow_mut().insert(known.clone(), value);
        true
    }

    pub fn output(&self, name: &str) -> Option<Variant> {
        let given = self.outputs.borrow().get(name).cloned()?;
        Some(given.try_to::<Callable>().map_or(given, |callable| callable.callv(&VarArray::new())))
    }
}

impl Mind {
    pub(super) fn stop_runs(&self) {
        self.runs.take().values().for_each(|run| run.stop());
    }
}
