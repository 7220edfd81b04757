//! Choosing transitions, and taking them.

use super::machine::Halt;
use super::{Frame, Run};
use crate::definition::{StateIx, Trigger};
use crate::plan::Inside;
use crate::portable::conflicts;
use crate::portable::fault::LoopWatch;
use crate::{EventId, Happening, Host, Observer, Part};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Takes the transitions that an event, or the lack of one, enables. False if there are none.
    #[inline(always)]
    pub(super) fn take_enabled(
        &mut self,
        frame: &Frame<'a>,
        event: Option<EventId>,
        watch: &mut LoopWatch<'a>,
    ) -> Result<bool, Halt> {
        let choose = |run: &mut Self, state: StateIx| {
            let place = &frame.plan.states[state as usize];
            (place.inside == Inside::Nothing).then(|| match event {
                None if !O::EXPLAINING => run.decide(frame, place.eventless),
                _ => run.choose(frame, state, event),
            })
        };
        let Some(post) = self.post.as_mut().filter(|_| frame.plan.chart.width > 1) else {
            let chosen = self.find_active(frame, 0, &mut { choose }).flatten();
            return self.take_one(frame, chosen, watch);
        };
        let mut chosen = std::mem::take(&mut post.chosen);
        self.find_active(frame, 0, &mut |run, state| {
            chosen.extend(choose(run, state).filter(Option::is_some));
            None::<()>
        });
        for choice in &mut chosen {
            *choice = choice.filter(|&transition| self.lets_through(frame, transition));
        }
        conflicts::resolve(&mut chosen, |transition| frame.plan.chart.reach(frame.behaviour, transition));
        let taken = self.microstep(frame, &chosen, watch);
        chosen.clear();
        if let Some(post) = &mut self.post {
            post.chosen = chosen;
        }
        taken
    }

    /// False if there is none, or if it is blocked.
    #[inline]
    pub(super) fn take_one(
        &mut self,
        frame: &Frame<'a>,
        chosen: Option<u32>,
        watch: &mut LoopWatch<'a>,
    ) -> Result<bool, Halt> {
        match chosen {
            Some(transition) if self.lets_through(frame, transition) => self.microstep(frame, &[chosen], watch),
            _ => Ok(false),
        }
    }

    /// Takes a transition that was blocked and no longer is.
    #[inline]
    pub(super) fn take_pending(
        &mut self,
        frame: &Frame<'a>,
        on_body_end: bool,
        watch: &mut LoopWatch<'a>,
    ) -> Result<bool, Halt> {
        if frame.plan.protectors.is_empty() {
            return Ok(false);
        }
        let chosen = self.release_pending(frame, on_body_end);
        self.microstep(frame, &[chosen], watch)
    }

    /// The first enabled transition of an innermost state, or of the nearest state around it that has one.
    fn choose(&mut self, frame: &Frame<'a>, mut state: StateIx, event: Option<EventId>) -> Option<u32> {
        let triggered = |trigger: &Trigger| match (trigger, event) {
            (Trigger::None, None) | (Trigger::AnyEvent, Some(_)) => true,
            (Trigger::Events(events), Some(event)) => events.contains(&event),
            _ => false,
        };
        while state != 0 {
            if let Some(transition) = self.own_transition(frame, state, triggered) {
                return Some(transition);
            }
            state = frame.behaviour.states[state as usize].parent;
        }
        None
    }

    #[inline]
    pub(super) fn own_transition(
        &mut self,
        frame: &Frame<'a>,
        state: StateIx,
        triggered: impl Fn(&Trigger) -> bool,
    ) -> Option<u32> {
        frame.plan.chart.transitions[state as usize].iter().copied().find(|&index| {
            let transition = &frame.behaviour.transitions[index as usize];
            triggered(&transition.trigger) && self.applies(frame, transition.when)
        })
    }

    /// False if there was no transition to take.
    #[inline(never)]
    fn microstep(
        &mut self,
        frame: &Frame<'a>,
        chosen: &[Option<u32>],
        watch: &mut LoopWatch<'a>,
    ) -> Result<bool, Halt> {
        let machine = frame.behaviour;
        let domains = &frame.plan.chart.domains;
        let chosen =
            chosen.iter().flatten().map(|&index| (&machine.transitions[index as usize], domains[index as usize]));
        let Some((first, _)) = chosen.clone().next() else { return Ok(false) };
        if !watch.allows(&machine.name, &machine.states[first.source as usize].name) {
            return Err(Halt::Looping);
        }
        for domain in chosen.clone().rev().filter_map(|(_, domain)| domain) {
            self.leave_inside(frame, domain, Happening::Left);
        }
        for (transition, _) in chosen.clone() {
            if O::WATCHING {
                self.report(frame, Happening::Began, Part::Transition, &transition.id, "");
            }
            self.run_steps(frame, &transition.steps);
        }
        for (transition, domain) in chosen {
            if let Some(domain) = domain {
                self.enter_targets(frame, domain, &transition.targets);
            }
        }
        Ok(true)
    }
}
