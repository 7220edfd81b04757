//! What a behaviour does at once: starting actions, sending events, and a machine's steps.

use std::fmt;

use super::{Frame, Run};
use crate::definition::{ActionCall, Definition, Recipient, Sending, Step};
use crate::portable::mail::{Letter, Queue};
use crate::portable::scene::{Address, Raised};
use crate::{Audience, Event, Fault, Handle, Host, Observer, Status, Type, Value};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline]
    pub(super) fn start(&mut self, frame: &Frame<'a>, call: &ActionCall, handle: Handle) -> Status {
        self.note_deed();
        let action = &self.program.definition.actions[call.action.index()];
        let start = |run: &mut Self, values: &[Value]| run.host.start(call.action, handle, values);
        let status = match self.with_arguments(frame, &call.arguments, &action.parameters, start) {
            Status::Running if !action.lasting => Status::Success,
            status => status,
        };
        self.put_action_outputs(frame, call, handle, status)
    }

    #[inline]
    pub(super) fn update(&mut self, frame: &Frame<'a>, call: &ActionCall, handle: Handle) -> Status {
        let status = self.host.update(call.action, handle);
        self.put_action_outputs(frame, call, handle, status)
    }

    #[inline]
    pub(super) fn run_steps(&mut self, frame: &Frame<'a>, steps: &[Step]) {
        for step in steps {
            self.run_step(frame, step);
        }
    }

    fn run_step(&mut self, frame: &Frame<'a>, step: &Step) {
        let definition = &self.program.definition;
        match step {
            Step::Do(call) => {
                self.start(frame, call, Handle(frame.path));
            }
            Step::Set(variable, expr) => {
                self.note_deed();
                self.set(frame, *variable, *expr);
            }
            Step::Draw => {
                self.note_deed();
                self.step_seed = self.random.bits();
            }
            Step::Send(sending) => self.send(frame, sending),
            Step::Log(text, None) => self.host.log(format_args!("{}", definition.texts[text.0 as usize])),
            Step::Log(text, Some(expr)) => {
                let ty = frame.scope.expressions[*expr as usize].ty;
                let value = Shown { definition, ty, value: self.evaluate(frame, *expr) };
                let text = &definition.texts[text.0 as usize];
                self.host.log(format_args!("{text}{}{value}", if text.is_empty() { "" } else { " " }));
            }
            Step::If(branches) => {
                if let Some((_, steps)) = branches.iter().find(|branch| self.applies(frame, branch.0)) {
                    self.run_steps(frame, steps);
                }
            }
        }
    }

    pub(super) fn send(&mut self, frame: &Frame<'a>, sending: &Sending) {
        self.note_deed();
        let fields = &self.program.definition.events[sending.event.index()].fields;
        let event = self.with_arguments(frame, &sending.fields, fields, |_, values| Event::new(sending.event, values));
        let audience = match sending.to {
            Recipient::Machine => return self.raise(event, Address::Family),
            Recipient::Myself => return self.send_to_self(frame, event, 0),
            Recipient::MyselfAfter(seconds) => {
                let delay_ms = self.milliseconds(frame, seconds);
                return self.send_to_self(frame, event, delay_ms);
            }
            Recipient::Everyone => Audience::Everyone,
            Recipient::Team => Audience::Team,
            Recipient::Thing(thing) => Audience::Thing(self.evaluate(frame, thing).as_thing()),
            Recipient::Within(distance) => Audience::Within(self.evaluate(frame, distance).as_number()),
        };
        self.host.send(&self.program.addressed(event), audience);
    }

    pub(super) fn raise(&mut self, event: Event, address: Address) {
        if !self.stopping && !self.post.as_mut().is_some_and(|post| post.raised.add(Raised { event, address })) {
            self.report_overflow(event);
        }
    }

    fn send_to_self(&mut self, frame: &Frame<'a>, event: Event, delay_ms: u64) {
        let Some(post) = &mut self.post else { return };
        let due = (delay_ms > 0).then(|| post.due_at(self.scene.flow.time_after(self.now, delay_ms)));
        let letter = Letter { event, due, owner: frame.path };
        let queued = match self.taken {
            Some(taken) if due.is_none() => post.inbox.append(letter, taken, self.from_game),
            _ => post.waiting.add(letter),
        };
        if !queued {
            self.report_overflow(event);
        }
    }

    #[cold]
    pub(super) fn report_overflow(&mut self, event: Event) {
        let definition = &self.program.definition;
        let event = &definition.events[event.id().index()].name;
        self.host.fault(Fault::QueueFull { event, capacity: definition.queue_capacity as usize });
    }
}

/// A value as a log step writes it.
struct Shown<'a> {
    definition: &'a Definition,
    ty: Type,
    value: Value,
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |names: &[String], index: u32, f: &mut fmt::Formatter<'_>| {
            f.write_str(names.get(index as usize).map_or("", String::as_str))
        };
        match (self.value, self.ty) {
            (Value::Choice(option), Type::Choice(choice)) => {
                named(&self.definition.choices[choice as usize].options, option, f)
            }
            (Value::Text(text), _) => named(&self.definition.texts, text.0, f),
            (Value::YesNo(yes), _) => f.write_str(if yes { "yes" } else { "no" }),
            (Value::Whole(whole), _) => write!(f, "{whole}"),
            (Value::Number(number), _) => write!(f, "{number}"),
            (Value::Position(position), _) => write!(f, "{position:?}"),
            (value, _) => write!(f, "{:?}", value.as_thing()),
        }
    }
}
