//! Which events are heard, and whose fields are read.

use super::post::List;
use super::{Frame, Run};
use crate::definition::{ExprIx, Op};
use crate::portable::reaction::{Held, Kinded, Listener, Reacting, Reactions};
use crate::{Event, EventId, Host, Observer, Type};

impl Kinded for Event {
    fn kind(&self) -> u32 {
        self.id().0
    }
}

impl<H: Host + ?Sized, O: Observer> Reacting for Run<'_, H, O> {
    type Event = Event;
    type Room = List<Held<Event>>;

    fn reactions(&mut self) -> Option<&mut Reactions<Self::Room>> {
        self.post.as_mut().map(|post| &mut post.reactions)
    }

    fn newly_heard(&self, kind: u32) -> Option<Event> {
        self.listen_for(&[EventId(kind)]);
        let latest = self.latest(|event| event.kind() == kind)?;
        Some(self.event_that_led_here(EventId(kind)).unwrap_or(latest))
    }

    fn report_dropped(&mut self, event: Event) {
        self.report_overflow(event);
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline]
    pub(super) fn next_event(&self, place: &mut usize) -> Option<Event> {
        if let Some(post) = &self.post {
            return post.inbox.next(place, self.from_game);
        }
        *place += 1;
        self.from_game.get(*place - 1).copied()
    }

    fn latest(&self, wanted: impl Fn(&Event) -> bool) -> Option<Event> {
        match &self.post {
            Some(post) => post.inbox.latest(self.from_game, wanted),
            None => self.from_game.iter().rfind(|event| wanted(event)).copied(),
        }
    }

    pub(super) fn hears(&self, kinds: &[EventId]) -> bool {
        self.listen_for(kinds);
        let wanted = |event: &Event| kinds.contains(&event.id());
        let is_in_tick = self.latest(wanted).is_some();
        self.post.as_ref().map_or(is_in_tick, |post| post.reactions.hears(wanted, is_in_tick))
    }

    /// The one that a machine or a Wait took on the way here.
    fn event_that_led_here(&self, id: EventId) -> Option<Event> {
        let flow = &self.scene.flow;
        let wanted = |event: &Event| event.id() == id;
        let current = self.scene.current.filter(|event| wanted(event) && !flow.is_superseded);
        current.or_else(|| flow.last_taken(&|place| self.next_event(place), wanted))
    }

    /// The event of a kind whose fields are read here.
    pub(super) fn event(&self, id: EventId) -> Option<Event> {
        self.listen_for(&[id]);
        let wanted = |event: &Event| event.id() == id;
        let led_here = self.event_that_led_here(id);
        let latest = self.latest(wanted);
        self.post.as_ref().map_or(led_here.or(latest), |post| post.reactions.event_read(wanted, led_here, latest))
    }

    /// Whether a Wait gets one of the events that an expression names.
    pub(super) fn take_event(&mut self, frame: &Frame<'a>, heard: ExprIx) -> bool {
        let Op::Heard(kinds) = &frame.scope.expressions[heard as usize].op else { return false };
        self.listen_for(kinds);
        let mut flow = self.scene.flow;
        let taken = flow.take_event(&|place| self.next_event(place), |event| kinds.contains(&event.id()));
        flow.is_superseded |= taken.zip(self.scene.current).is_some_and(|(taken, current)| taken.id() == current.id());
        self.scene.flow = flow;
        if O::EXPLAINING {
            self.observer.evaluated(frame.path, heard, taken.is_some().into());
        }
        taken.is_some()
    }

    /// An expression's number, with yes as 1.
    pub(super) fn number(&mut self, frame: &Frame<'a>, expr: ExprIx) -> f32 {
        match frame.scope.expressions[expr as usize].ty {
            Type::YesNo => f32::from(self.test(frame, expr)),
            _ => self.evaluate(frame, expr).as_number(),
        }
    }

    /// The number of a condition or an urgency, which hears the events that are kept for its holder.
    #[inline]
    pub(super) fn judge(&mut self, frame: &Frame<'a>, expr: ExprIx, holder: u64, floor: f32) -> f32 {
        match frame.plan.kinds_heard(expr) {
            [] => self.number(frame, expr),
            kinds => Listener { holder, kinds, floor }.judge(self, |run| run.number(frame, expr)),
        }
    }

    /// Keeps the events that make it hold, and goes under its holder. False if it asks about no event.
    #[inline]
    pub(super) fn attend(&mut self, frame: &Frame<'a>, expr: ExprIx, holder: u64, floor: f32) -> bool {
        let kinds = frame.plan.kinds_heard(expr);
        if !kinds.is_empty() {
            self.is_supposing = true;
            Listener { holder, kinds, floor }.attend(self, |run| run.number(frame, expr));
            self.is_supposing = false;
        }
        !kinds.is_empty()
    }
}
