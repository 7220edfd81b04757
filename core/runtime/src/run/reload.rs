//! A live reload is a save and a restore. Since the old program is still there, it stops what is gone by itself.

use std::collections::HashMap;

use super::{Frame, Memory, Run};
use crate::portable::outline::Site;
use crate::portable::save::Saved;
use crate::portable::trail::{Standing, Tracker};
use crate::program::{Linked, Origin};
use crate::{Agent, Fault, Happening, Host, Loss, Program};

/// A running node or an active state of the old program that does not go on, though all above it does.
struct Gone<'a> {
    site: Site<'a>,
    /// It is continuous, and only its present round is lost.
    goes_round: bool,
}

impl Agent {
    /// Switches to a changed program, and carries over what [`restore`](Self::restore) does.
    ///
    /// The rest is stopped first, with its exit and clean-up steps, so the host is called with the old program's ids.
    pub fn reload(&mut self, program: &Program, host: &mut (impl Host + ?Sized)) {
        self.stop_orphans(host);
        let old = self.program.clone();
        let mut next = self.carried_to(program, &mut |loss| {
            if let Loss::Things { variable, capacity } = loss {
                host.fault(Fault::VariableFull { variable, capacity });
            }
        });
        let gone = self.gone_from(&old, &mut next, program);
        if !gone.is_empty() {
            let untouched = self.memory.clone();
            let observer = &mut ();
            let mut run = Run::new(self, &[], host, observer);
            run.stopping = true;
            gone.iter().rev().for_each(|gone| run.stop_gone(gone));
            self.memory = untouched.with_variables_of(&self.memory, &old.0);
            next = self.carried_to(program, &mut |_| {});
        }
        *self = next;
        self.orphans = None;
    }

    fn carried_to(&self, program: &Program, on_loss: &mut dyn FnMut(Loss<'_>)) -> Self {
        let mut next = Self::new(program, 0);
        let bytes = self.save();
        let outcome =
            Saved::open_save(&bytes).and_then(|saved| program.outline().carry_over(&mut next, saved, on_loss));
        debug_assert_eq!(outcome, Ok(()), "it has only just been saved");
        if program.outline().behaviour != self.program.outline().behaviour {
            // Another behaviour's parameters have not been set, even where they have the same names.
            next.memory.words_mut()[program.0.tuning.clone()].fill(0);
        }
        next
    }

    /// From left to right.
    fn gone_from<'a>(&mut self, old: &'a Program, next: &mut Self, new: &Program) -> Vec<Gone<'a>> {
        let identity = |site: Site<'_>| (site.path, site.piece.trail_key());
        let mut kept = HashMap::new();
        Tracker { outline: &new.outline(), agent: next }.walk_trail(&mut |site, standing| {
            if standing.is_part_at(site) {
                kept.insert(identity(site), standing);
            }
        });
        let mut gone: Vec<Gone<'a>> = Vec::new();
        let mut gone_below = None;
        Tracker { outline: &old.outline(), agent: self }.walk_trail(&mut |site, standing| {
            if gone_below.is_some_and(|depth| site.depth > depth) {
                return;
            }
            let now = kept.get(&identity(site));
            let is_gone = now.is_none() || (standing, now) == (Standing::Runs, Some(&Standing::Rests));
            gone_below = (standing.is_part_at(site) && is_gone).then_some(site.depth);
            gone.extend(gone_below.map(|_| Gone { site, goes_round: now.is_some() }));
        });
        gone
    }
}

impl<H: Host + ?Sized> Run<'_, H, ()> {
    fn stop_gone(&mut self, gone: &Gone<'_>) {
        let Some(frame) = &Frame::at(self.program, gone.site.path) else { return };
        match self.program.keeping().outlined.origins[gone.site.index] {
            Origin::Node(node, _) if gone.goes_round => self.stop_inside(frame, node),
            Origin::Node(node, _) => self.stop_node(frame, node),
            Origin::State(0) => self.stop_behaviour(frame),
            Origin::State(state) => {
                self.leave_inside(frame, frame.behaviour.states[state as usize].parent, Happening::Stopped);
            }
            Origin::Transition(_) | Origin::Wording => {}
        }
    }
}

impl Memory {
    /// What steps have set is kept. A stop's other traces are not, since a restore leaves none either.
    fn with_variables_of(mut self, other: &Self, program: &Linked) -> Self {
        let frames = program.keeping().frames.keys().filter_map(|&path| Frame::at(program, path));
        let variables = frames.flat_map(|frame| {
            let slots = frame.scope.variables.iter().zip(&frame.plan.variables);
            slots.map(move |(variable, slot)| (frame.base + slot, variable.ty))
        });
        variables.for_each(|(slot, ty)| self.set_value(slot, other.value(slot, ty)));
        self.words_mut()[..program.agent.size].copy_from_slice(&other.words()[..program.agent.size]);
        self
    }
}
