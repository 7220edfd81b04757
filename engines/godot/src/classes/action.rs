//! What an action's method is given.

use std::rc::Weak;

use ethogram_runtime::Handle;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::mind::runs::Run;

/// One run of an action.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct EthogramAction {
    /// Tells apart the actions that one agent runs at once. It is the same after a restore.
    #[var(no_set)]
    handle: i64,
    /// Whether it was running in a saved game, and its method is now called again.
    #[var(no_set)]
    is_resumed: bool,
    /// False once it has ended or been stopped.
    #[var(no_set, get = get_is_running)]
    is_running: PhantomVar<bool>,
    run: Weak<Run>,
    base: Base<RefCounted>,
}

impl EthogramAction {
    pub fn of(run: Weak<Run>, handle: Handle, is_resumed: bool) -> Gd<Self> {
        let is_running = PhantomVar::default();
        Gd::from_init_fn(|base| Self { handle: handle.0 as i64, is_resumed, is_running, run, base })
    }
}

#[godot_api]
impl EthogramAction {
    /// In each later tick of its agent. A coroutine that awaits it also gets a 0 once the action is over.
    #[signal]
    fn ticked(delta: f64);

    /// The behaviour has interrupted it, or its agent has left the tree.
    #[signal]
    fn stopped();

    /// What `until` waits for has come.
    #[signal]
    fn continued(value: Variant);

    #[func]
    fn get_is_running(&self) -> bool {
        self.run.upgrade().is_some_and(|run| run.is_running())
    }

    /// Has it go on after its method returns, until `finish`.
    #[func]
    fn keep_running(&self) {
        self.run.upgrade().inspect(|run| run.outlasts_method.set(true));
    }

    #[func(gd_self)]
    fn finish(this: Gd<Self>, #[opt(default = true)] succeeded: bool) {
        let run = this.bind().run.upgrade();
        run.inspect(|run| run.finish(succeeded));
    }

    /// The value can be a `Callable`, which is called only if the behaviour uses the output.
    #[func]
    fn set_output(&self, name: GString, value: Variant) {
        if let Some(run) = self.run.upgrade().filter(|run| !run.set_output(&name.to_string(), value)) {
            let sentence = format!("The action “{}” has no output “{name}”.", run.action().name);
            godot::global::push_error(&[sentence.to_variant()]);
        }
    }

    /// A signal to await in place of another. It gives that one's first argument, or null if the action is over first.
    #[func(gd_self)]
    fn until(this: Gd<Self>, awaited: Signal) -> Signal {
        let id = this.instance_id();
        let relay = Callable::from_linked_fn("Ethogram", &this, move |arguments| {
            let value = arguments.first().copied().cloned().unwrap_or_default();
            Gd::<Object>::try_from_instance_id(id).map(|mut action| action.emit_signal("continued", &[value])).ok();
        });
        if let Some(mut source) = awaited.object().filter(|_| this.bind().get_is_running()) {
            source.connect_flags(&awaited.name(), &relay, ConnectFlags::ONE_SHOT);
        }
        Signal::from_object_signal(&this, "continued")
    }
}
