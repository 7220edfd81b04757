//! One character's turn: the arena as the runtime sees it, and a player's commands.

use std::fmt;

use ethogram_model::project::offer::Verb;
use ethogram_model::project::stage::Command;
use ethogram_runtime::{
    ActionId, Audience, Coordinator, Event, Fault, Handle, Host, Observer, Program, SensorId, Status, Thing, Value,
};

use super::actions::{Actor, Arguments, Doing, Intent, Task};
use super::itself::Decider;
use super::{HandSet, Mind, set_by_hand};
use crate::arena::TICK_MS;
use crate::arena::body::Body;
use crate::arena::geometry::Point;
use crate::arena::note::{Message, Missed};
use crate::arena::path::Pathfinder;
use crate::arena::script::Script;
use crate::arena::stage::{ActionWire, Order, SensorWire, Stage};

impl Mind {
    pub(in crate::arena) fn reload(
        &mut self,
        new: &Program,
        turn: (&Stage, u32, &Body),
        paths: &mut Pathfinder,
        intents: &mut Vec<(Thing, Intent)>,
    ) {
        let Some(agent) = self.agent.as_mut().filter(|agent| agent.program() != new) else { return };
        let decider = Decider::new(turn, &mut self.knowledge, &mut self.doing, paths, intents);
        let old = agent.program().clone();
        agent.reload(new, &mut Arena { decider, program: &old, by_hand: &self.by_hand });
    }

    /// Plans for its team. False if that has no seat for it.
    pub(in crate::arena) fn report(
        &mut self,
        team: &mut Coordinator,
        turn: (&Stage, u32, &Body),
        paths: &mut Pathfinder,
        intents: &mut Vec<(Thing, Intent)>,
    ) -> bool {
        let Some(agent) = &mut self.agent else { return false };
        let decider = Decider::new(turn, &mut self.knowledge, &mut self.doing, paths, intents);
        let program = agent.program().clone();
        let (_, _, body) = turn;
        let mut host = Arena { decider, program: &program, by_hand: &self.by_hand };
        team.consult(body.figure.id, agent, &self.inbox, &mut host)
    }

    pub(in crate::arena) fn decide(
        &mut self,
        turn: (&Stage, u32, &Body),
        paths: &mut Pathfinder,
        intents: &mut Vec<(Thing, Intent)>,
        observer: &mut impl Observer,
    ) {
        let mut decider = Decider::new(turn, &mut self.knowledge, &mut self.doing, paths, intents);
        decider.actor().carry_on_alone();
        if let Some(agent) = &mut self.agent {
            let program = agent.program().clone();
            let mut host = Arena { decider, program: &program, by_hand: &self.by_hand };
            if self.driven {
                agent.stop_observed(&mut host, observer);
            } else {
                agent.tick_observed(TICK_MS, &self.inbox, &mut host, observer);
            }
            decider = host.decider;
        }
        self.inbox.clear();
        self.commands.drain(..).for_each(|command| decider.obey(&command));
        let (right, down) = decider.doing.steering;
        if (right, down) != (0, 0) {
            // A player who walks into a wall can see why.
            let _ = decider.actor().steer(Point::new(right.into(), down.into()).unit(), 1.0);
        }
    }
}

impl Decider<'_> {
    fn obey(&mut self, command: &Command) {
        let stop_walking = |doing: &mut Doing| doing.tasks.retain(|task| task.travel.ahead().is_empty());
        match command {
            Command::Steer(right, down) => {
                stop_walking(self.doing);
                self.doing.steering = (right.signum(), down.signum());
            }
            Command::GoTo(tile) => {
                stop_walking(self.doing);
                self.doing.steering = (0, 0);
                let mut actor = self.actor();
                let task = actor.task(Some(Verb::MoveTo), &[Point::centre_of(*tile).as_place().into()]);
                actor.begin(task, None);
            }
            Command::Press(key) => {
                for (_, order) in self.breed().keys.iter().filter(|binding| binding.0 == *key) {
                    let mut actor = self.actor();
                    let task = actor.ordered(order, &[]);
                    actor.begin(task, order.text());
                    self.take_in_changes();
                }
            }
            Command::Release => {
                self.doing.tasks.retain(|task| task.action.is_some());
                self.doing.steering = (0, 0);
            }
        }
    }
}

impl Actor<'_> {
    /// Gives a turn to each task that no behaviour waits for.
    fn carry_on_alone(&mut self) {
        for place in (0..self.doing.tasks.len()).rev() {
            if self.doing.tasks[place].handle.is_none() {
                self.resume(place);
            }
        }
    }

    fn ordered(&mut self, order: &Order, given: &[Value]) -> Task {
        let mut arguments = Arguments::default();
        for (argument, script) in arguments.iter_mut().zip(&order.arguments) {
            *argument = script.value(self.view, self.paths, given);
        }
        self.task(Some(order.verb), &arguments)
    }
}

impl Order {
    fn text(&self) -> Option<&str> {
        if let Some(Script::Text(text)) = self.arguments.first() { Some(text) } else { None }
    }
}

struct Arena<'a, 'p> {
    decider: Decider<'a>,
    program: &'p Program,
    by_hand: &'a [HandSet],
}

impl Arena<'_, '_> {
    fn place_of(&self, handle: Handle) -> Option<usize> {
        self.decider.doing.tasks.iter().position(|task| task.handle == Some(handle))
    }
}

impl Host for Arena<'_, '_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let Actor { view, paths, .. } = self.decider.actor();
        match &view.stage.sensors[sensor.index()] {
            SensorWire::Arena(sense) => view.sense(*sense, arguments, paths),
            SensorWire::Bound(script) => script.value(view, paths, arguments),
            SensorWire::ByHand => {
                let value = set_by_hand(self.by_hand, sensor, arguments);
                self.decider.actor().commit(Intent::Missed(Missed::SensorBinding { sensor, was_set: value.is_some() }));
                value.unwrap_or_default()
            }
        }
    }

    fn list_all(&mut self, sensor: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        let Actor { view, paths, intents, .. } = self.decider.actor();
        let things = match &view.stage.sensors[sensor.index()] {
            SensorWire::Arena(sense) => view.list(*sense, arguments),
            SensorWire::Bound(script) => script.list(view, paths, arguments),
            SensorWire::ByHand => {
                intents.push((view.me().id, Intent::Missed(Missed::SensorBinding { sensor, was_set: false })));
                Vec::new()
            }
        };
        things.into_iter().for_each(each);
    }

    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        let mut actor = self.decider.actor();
        let (task, lasting, text) = match &actor.view.stage.actions[action.index()].1 {
            ActionWire::Arena(verb) => (actor.task(Some(*verb), arguments), true, None),
            ActionWire::Bound { order, lasting } => (actor.ordered(order, arguments), *lasting, order.text()),
            ActionWire::Takes { seconds, lasting: true } => {
                let seconds = seconds.value(actor.view, actor.paths, arguments);
                (actor.task(Some(Verb::Stand), &[seconds]), true, None)
            }
            ActionWire::ByHand { lasting: true } => {
                actor.commit(Intent::Missed(Missed::ActionBinding(action)));
                (actor.task(None, &[]), true, None)
            }
            ActionWire::Takes { .. } | ActionWire::ByHand { .. } => return Status::Success,
        };
        let given_text = || matches!(task.arguments[0], Value::Text(_)).then(|| self.program.text(task.arguments[0]));
        let text = text.or_else(given_text);
        // An instant action that is bound to a lasting one is over at once, and the arena finishes the work.
        let status = actor.begin(Task { handle: lasting.then_some(handle), action: Some(action), ..task }, text);
        self.decider.take_in_changes();
        status
    }

    fn update(&mut self, _: ActionId, handle: Handle) -> Status {
        self.place_of(handle).map_or(Status::Failure, |place| self.decider.actor().resume(place))
    }

    fn stop(&mut self, _: ActionId, handle: Handle) {
        self.decider.doing.tasks.retain(|task| task.handle != Some(handle));
    }

    fn output(&mut self, action: ActionId, _: Handle, index: usize) -> Value {
        let Actor { view, paths, doing, .. } = self.decider.actor();
        let found = Value::from(doing.found);
        if matches!(view.stage.actions[action.index()].1, ActionWire::Arena(_)) {
            return found;
        }
        match view.stage.outputs.get(action.index()).and_then(|scripts| scripts.get(index)) {
            Some(Some(script)) => script.value(view, paths, &[found]),
            _ => self.program.definition().actions[action.index()].outputs[index].default,
        }
    }

    fn send(&mut self, event: &Event, to: Audience) {
        let (event, fields) = (self.program.event_name(event.id()).into(), event.fields().to_vec());
        self.decider.actor().commit(Intent::Send { event, fields, to });
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        self.decider.actor().commit(Intent::Note(Message::Log(message.to_string())));
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.decider.actor().commit(Intent::Note(Message::Fault(fault.to_string())));
    }
}
