//! The interpreter as the arbiter's engine.

use std::ops::Range;

use super::{Frame, Run};
use crate::definition::{Op, VariableRef};
use crate::portable::arbiter::Arbiter;
use crate::portable::flow::Flow;
use crate::portable::reaction::Reacting;
use crate::portable::society::{Engine, Reader, Remark, Visitor};
use crate::{Fault, Happening, Host, Observer, Status, Thing, Type, Value};

pub(super) struct Interpreting<'r, 'a, H: ?Sized, O> {
    run: &'r mut Run<'a, H, O>,
    frame: Frame<'a>,
    words: Range<usize>,
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline(never)]
    pub(super) fn arbitrate<T>(
        &mut self,
        frame: &Frame<'a>,
        then: impl FnOnce(&mut Arbiter<'_, Interpreting<'_, 'a, H, O>>) -> T,
    ) -> Option<T> {
        let society = frame.plan.arbiter.as_ref()?.society();
        let mut engine = Interpreting { run: self, frame: *frame, words: frame.arbiter_words() };
        Some(then(&mut Arbiter::new(society, &mut engine)))
    }
}

impl Frame<'_> {
    /// The arbiter is the first node, and its words end where those of the next part begin.
    pub(crate) fn arbiter_words(&self) -> Range<usize> {
        self.base + self.plan.nodes[0].slot..self.base + self.plan.nodes[0].inside
    }
}

impl<H: Host + ?Sized, O: Observer> Reader for Interpreting<'_, '_, H, O> {
    #[inline]
    fn words(&self) -> &[u32] {
        &self.run.memory.words()[self.words.clone()]
    }

    fn number(&mut self, expression: u32, it: Option<Thing>) -> f32 {
        self.run.it = it;
        let number = self.run.number(&self.frame, expression);
        self.run.it = None;
        number
    }
}

impl<H: Host + ?Sized, O: Observer> Engine for Interpreting<'_, '_, H, O> {
    #[inline]
    fn words_mut(&mut self) -> &mut [u32] {
        &mut self.run.memory.words_mut()[self.words.clone()]
    }

    fn now(&self) -> u64 {
        self.run.now
    }

    fn has_come(&self, time: u64) -> bool {
        self.run.has_come(time)
    }

    fn vector(&mut self, expression: u32) -> [f32; 3] {
        match self.run.evaluate(&self.frame, expression) {
            Value::Position(position) => position,
            value => [value.as_number(), 0.0, 0.0],
        }
    }

    fn survey(&mut self, things: u32, visit: Visitor<'_>) {
        let (frame, words) = (self.frame, self.words.clone());
        let Op::Sensor(id, arguments) = &frame.scope.expressions[things as usize].op else { return };
        let parameters = &self.run.program.definition.sensors[id.index()].parameters;
        self.run.with_arguments(&frame, arguments, parameters, |run, values| {
            let mut reader = Interpreting { run, frame, words };
            let list = reader.run.host.open_list(*id, values);
            for place in list.places.clone() {
                if !reader.run.host.listed(place).is_some_and(|thing| visit(&mut reader, thing)) {
                    break;
                }
            }
            reader.run.host.close_list(list);
        });
    }

    fn set_thing(&mut self, variable: u32, thing: Option<Thing>) {
        self.run.assign(&self.frame, VariableRef::Local(variable), thing.into());
    }

    fn set_vector(&mut self, variable: u32, value: [f32; 3]) {
        let is_position = self.frame.scope.variables[variable as usize].ty == Type::Position;
        let value = if is_position { value.into() } else { value[0].into() };
        self.run.assign(&self.frame, VariableRef::Local(variable), value);
    }

    fn run(&mut self, node: u32, begin: bool) -> Status {
        self.run.tick_node(&self.frame, node, begin)
    }

    fn stop(&mut self, node: u32) {
        self.run.stop_node(&self.frame, node);
    }

    #[inline]
    fn report(&mut self, node: u32, happening: Happening) {
        if happening == Happening::Began {
            self.run.note_beginning(&self.frame, self.frame.plan.nodes[node as usize].began);
        }
        self.run.report_node(&self.frame, &self.frame.behaviour.nodes[node as usize], happening);
    }

    fn overflow(&mut self, generator: u32) {
        let drive = &self.frame.behaviour.nodes[generator as usize].name;
        let capacity = self.frame.plan.nodes[generator as usize].children.len();
        self.run.host.fault(Fault::TooManyGoals { drive, capacity });
    }

    fn flow(&mut self) -> &mut Flow {
        &mut self.run.scene.flow
    }

    fn listens(&self, expression: u32) -> bool {
        !self.frame.plan.kinds_heard(expression).is_empty()
    }

    fn judge(&mut self, expression: u32, key: u64, floor: f32) -> f32 {
        self.run.judge(&self.frame, expression, self.frame.path ^ key, floor)
    }

    fn attend(&mut self, expression: u32, key: u64, floor: f32) {
        self.run.attend(&self.frame, expression, self.frame.path ^ key, floor);
    }

    fn go_under(&mut self, key: u64) {
        self.run.go_under(self.frame.path ^ key);
    }

    fn come_out(&mut self, key: u64, goes_on: bool) {
        self.run.come_out(self.frame.path ^ key, goes_on);
    }

    fn protects(&self) -> bool {
        self.frame.plan.nodes[0].traits.protects
    }

    fn is_protected(&mut self, node: u32) -> bool {
        self.run.is_protected(&self.frame, node)
    }

    fn run_protected(&mut self, node: u32) -> Status {
        self.run.blocking(true, |run| run.tick_node(&self.frame, node, false))
    }

    #[inline]
    fn remark(&mut self, node: u32, remark: Remark) {
        if O::EXPLAINING {
            self.run.observer.remarked(self.frame.path, node, remark);
        }
    }
}
