//! One agent's binding, with the nodes whose scripts it calls.

use std::rc::Rc;

use ethogram_runtime::Program;
use godot::classes::{CanvasItem, Script};
use godot::prelude::*;

use super::binding::Binding;
use super::provider::Provider;
use crate::living;
use crate::values::Converter;

pub struct Wiring {
    pub binding: Rc<Binding>,
    /// One for each of the binding's scripts.
    pub providers: Vec<Provider>,
    pub is_flat: bool,
    connections: Vec<(Signal, Callable)>,
}

impl Wiring {
    /// It looks in the agent's own script, then in its body's, and then in its children's.
    pub fn new(program: &Program, agent: &Gd<Node>, body: Option<Gd<Node>>) -> Result<Self, Vec<String>> {
        let is_flat = body.clone().is_some_and(|body| body.try_cast::<CanvasItem>().is_ok());
        let children = agent.get_children();
        let nodes = [agent.clone()].into_iter().chain(body.filter(|body| body != agent)).chain(children.iter_shared());
        let (scripts, providers): (Vec<Gd<Script>>, _) =
            nodes.filter_map(|it| Some((it.get_script()?, Provider::new(&it)))).unzip();
        Ok(Self { binding: Binding::of(program, &scripts)?, providers, is_flat, connections: Vec::new() })
    }

    pub fn converter(&self) -> Converter<'_> {
        Converter { program: &self.binding.program, is_flat: self.is_flat }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let ids = |wiring: &Self| Vec::from_iter(wiring.providers.iter().map(|provider| provider.id));
        Rc::ptr_eq(&self.binding, &other.binding) && self.is_flat == other.is_flat && ids(self) == ids(other)
    }

    /// The connection lasts as long as the wiring does.
    pub fn listen(&mut self, node: InstanceId, signal: &StringName, listener: impl Fn(&[&Variant]) + 'static) {
        let Some(node) = living(node) else { return };
        let signal = Signal::from_object_signal(&node, signal);
        let callable = Callable::from_fn("Ethogram", listener);
        signal.connect(&callable);
        self.connections.push((signal, callable));
    }
}

impl Drop for Wiring {
    fn drop(&mut self) {
        for (signal, callable) in &self.connections {
            if signal.object_id().is_some_and(InstanceId::lookup_validity) && signal.is_connected(callable) {
                signal.disconnect(callable);
            }
        }
    }
}
