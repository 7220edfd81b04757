//! What a program uses, so that the rest costs it nothing.

use std::collections::BTreeSet;

use ethogram_runtime::internal::Traits;
use ethogram_runtime::internal::definition::*;
use ethogram_runtime::{ActionId, EventId, SensorId, Type};

#[derive(Default)]
pub(crate) struct Uses {
    pub sensors: BTreeSet<SensorId>,
    pub actions: BTreeSet<ActionId>,
    pub events: BTreeSet<EventId>,
    pub choices: BTreeSet<u32>,
    pub fields: BTreeSet<(EventId, u32)>,
    /// The events that it sends to itself.
    pub mailed: BTreeSet<EventId>,
    pub clock: bool,
    pub random: bool,
    /// It sends events to itself.
    pub mail: bool,
    pub raising: bool,
    /// It has delays whose ties must be broken.
    pub order: bool,
    pub rates: bool,
    /// A step draws.
    pub step_seed: bool,
    /// Its ticks have a `Scene`, if only for its flow.
    pub flow: bool,
    pub traits: Traits,
}

impl Uses {
    pub fn of(definition: &Definition) -> Self {
        let mut uses = Self { traits: Traits::of(definition), ..Self::default() };
        uses.scope(&definition.agent);
        for behaviour in &definition.behaviours {
            uses.scope(&behaviour.scope);
            uses.clock |= behaviour.table.as_ref().is_some_and(|table| table.reading.is_some());
            behaviour.nodes.iter().for_each(|node| uses.node(node));
            for state in &behaviour.states {
                [&state.initial_steps, &state.entry, &state.exit].into_iter().for_each(|steps| uses.steps(steps));
                uses.events.extend(state.done);
                uses.raising |= state.done.is_some();
            }
            for transition in &behaviour.transitions {
                uses.steps(&transition.steps);
                match &transition.trigger {
                    Trigger::Events(events) => uses.events.extend(events),
                    Trigger::AnyEvent => uses.events.extend((0..definition.events.len() as u32).map(EventId)),
                    Trigger::After(_) => uses.order = true,
                    _ => {}
                }
            }
        }
        let features = uses.traits.features;
        uses.flow = features.flow() || features.event_data || features.held > 0;
        uses.clock |= features.timers || uses.order || uses.mail || uses.rates;
        uses
    }

    /// Widens the sets to what the generated interface offers: a team's whole model, or what is used of the arena's.
    pub fn offered(definition: &Definition) -> Self {
        let mut uses = Self::of(definition);
        if !definition.arena {
            uses.sensors.extend((0..definition.sensors.len() as u32).map(SensorId));
            uses.actions.extend((0..definition.actions.len() as u32).map(ActionId));
            uses.events.extend((0..definition.events.len() as u32).map(EventId));
            uses.choices.extend(0..definition.choices.len() as u32);
        }
        let sensors = uses.sensors.iter().map(|id| &definition.sensors[id.index()]);
        let parameters = (sensors.clone().flat_map(|sensor| &sensor.parameters))
            .chain(uses.actions.iter().flat_map(|id| &definition.actions[id.index()].parameters))
            .chain(uses.actions.iter().flat_map(|id| &definition.actions[id.index()].outputs))
            .chain(uses.events.iter().flat_map(|id| &definition.events[id.index()].fields));
        let types: Vec<Type> =
            sensors.map(|sensor| sensor.ty).chain(parameters.map(|parameter| parameter.ty)).collect();
        types.into_iter().for_each(|ty| uses.ty(ty));
        uses
    }

    fn ty(&mut self, ty: Type) {
        if let Type::Choice(choice) = ty {
            self.choices.insert(choice);
        }
    }

    fn scope(&mut self, scope: &Scope) {
        for variable in &scope.variables {
            self.ty(variable.ty);
            self.rates |= variable.has_rate();
        }
        for expr in &scope.expressions {
            self.ty(expr.ty);
            match &expr.op {
                Op::Sensor(id, _) => self.sensors.extend([id]),
                Op::Heard(events) => self.events.extend(events),
                Op::Field(id, _) | Op::Sender(id) => {
                    self.events.insert(*id);
                }
                Op::TimeInNode(_) | Op::TimeInState(_) => self.clock = true,
                Op::Draw { by, .. } => {
                    self.random = true;
                    self.step_seed |= *by == Drawer::Step;
                }
                _ => {}
            }
            if let Op::Field(id, field) = expr.op {
                self.fields.insert((id, field));
            }
        }
    }

    fn node(&mut self, node: &Node) {
        self.steps(&node.settings.clean_up);
        match &node.kind {
            NodeKind::Action(call) => self.actions.extend([call.action]),
            NodeKind::Send(sending) => self.sending(sending),
            NodeKind::Wait { seconds, up_to, .. } => {
                self.clock |= seconds.is_some();
                self.random |= up_to.is_some();
            }
            NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } | NodeKind::Task(_) => self.clock = true,
            NodeKind::WeightedChoice(_) | NodeKind::Group { order: Order::Shuffled, .. } => self.random = true,
            NodeKind::Condition(_)
            | NodeKind::Goal { .. }
            | NodeKind::Group { .. }
            | NodeKind::Priority(_)
            | NodeKind::Call { .. }
            | NodeKind::Not(_)
            | NodeKind::Set(..)
            | NodeKind::Repeat { .. }
            | NodeKind::ForEach(_) => {}
        }
    }

    fn sending(&mut self, sending: &Sending) {
        self.events.insert(sending.event);
        self.raising |= sending.to == Recipient::Machine;
        if matches!(sending.to, Recipient::Myself | Recipient::MyselfAfter(_)) {
            self.mail = true;
            self.mailed.insert(sending.event);
        }
        self.order |= matches!(sending.to, Recipient::MyselfAfter(_));
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Do(call) => self.actions.extend([call.action]),
                Step::Send(sending) => self.sending(sending),
                Step::If(branches) => branches.iter().for_each(|(_, steps)| self.steps(steps)),
                Step::Set(..) | Step::Log(..) | Step::Draw => {}
            }
        }
    }
}
