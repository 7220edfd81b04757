//! Why a state was entered or left, and why a transition was or was not taken.

use ethogram_compiler::words::spaced;
use ethogram_model::project::DONE_PREFIX;
use ethogram_runtime::Happening;
use ethogram_runtime::internal::definition::{StateIx, Transition, Trigger};

use super::grounds::phrases;
use super::{Cause, Inquiry, MOST_ALIKE, quoted};
use crate::recording::{Located, Piece, Step, TickView, Turn};

fn transition_of(part: Located<'_>) -> Option<&Transition> {
    if let Piece::Transition(index) = part.piece { part.behaviour().transitions.get(index as usize) } else { None }
}

fn state_of(part: Located<'_>) -> StateIx {
    if let Piece::State(state) = part.piece { state } else { 0 }
}

fn encloses(part: Located<'_>, outer: StateIx, inner: StateIx) -> bool {
    part.chart().holds(outer, inner)
}

/// The transitions that the machine at a part's call site took, each with its place among the tick's steps.
fn taken<'a>(look: TickView<'a>, path: u64) -> impl DoubleEndedIterator<Item = (usize, Located<'a>)> {
    look.turn.steps.iter().enumerate().filter_map(move |(place, step)| match *step {
        Step::Happened(site, _) if site.path == path => {
            look.outline().locate(site).filter(|&part| transition_of(part).is_some()).map(|part| (place, part))
        }
        _ => None,
    })
}

/// Whether a transition leaves and enters states around this one, and so can have left or entered it.
fn sweeps(transition: Located<'_>, state: StateIx) -> bool {
    let Piece::Transition(index) = transition.piece else { return false };
    transition.chart().domains[index as usize]
        .is_some_and(|domain| domain != state && encloses(transition, domain, state))
}

fn place_of(look: TickView<'_>, part: Located<'_>, happening: Happening) -> usize {
    look.turn.steps.iter().rposition(|step| *step == Step::Happened(part.site(), happening)).unwrap_or(0)
}

/// Whether a transition's targets lead into a state: to it, into it, or to a state or history that starts there.
fn leads_to(part: Located<'_>, targets: &[StateIx], state: StateIx) -> bool {
    let states = &part.behaviour().states;
    let starts_there = |target: StateIx| {
        let own = &states[target as usize];
        let holder = if own.kind.is_history() { own.parent } else { target };
        let first = part.chart().children[holder as usize].first() == Some(&state) && own.initial.is_empty();
        states[state as usize].parent == holder
            && (own.kind.is_history() || first || own.initial.iter().any(|&start| encloses(part, state, start)))
    };
    targets.iter().any(|&target| encloses(part, state, target) || starts_there(target))
}

impl<'a> Inquiry<'a> {
    /// False if no transition did it: the machine began there.
    pub(super) fn why_entered(&mut self, look: TickView<'a>, state: Located<'a>) -> bool {
        let place = place_of(look, state, Happening::Began);
        let found = taken(look, state.path).rfind(|&(at, it)| at < place && sweeps(it, state_of(state)));
        found.map(|(_, transition)| self.why_taken(look, transition)).is_some()
    }

    /// Adds that an active state waits with nothing to do, since what it does has failed.
    pub(super) fn why_idle(&mut self, look: TickView<'a>, state: Located<'a>) {
        let Some(body) = state.body().filter(|body| !look.turn.active.contains(&body.site())) else { return };
        let began = self.beginning(look, state).map_or(0, |(then, _)| then.tick);
        if let Some((then, body, false)) = self.ending(look, body).filter(|end| end.0.tick >= began) {
            self.say(state, Some(then.tick), format!("What {} does has failed.", quoted(state)));
            self.why_ended(then, body, false);
        }
    }

    pub(super) fn why_left(&mut self, look: TickView<'a>, state: Located<'a>) {
        let place = place_of(look, state, Happening::Left);
        match taken(look, state.path).find(|&(at, it)| at > place && sweeps(it, state_of(state))) {
            Some((_, transition)) => self.why_taken(look, transition),
            None => self.conclude(state, None, format!("{} was left.", quoted(state)), Cause::Other),
        }
    }

    pub(super) fn why_finished(&mut self, look: TickView<'a>, state: Located<'a>) {
        let text = format!("“{}” ended in {}{}.", state.behaviour().name, quoted(state), self.at(look));
        self.say(state, Some(look.tick), text);
        if !self.why_entered(look, state) {
            self.answer.causes.push(Cause::Other);
        }
    }

    pub(super) fn why_taken(&mut self, look: TickView<'a>, part: Located<'a>) {
        let (Some(transition), name, at) = (transition_of(part), quoted(part), self.at(look)) else { return };
        if transition.trigger != Trigger::None && self.was_taken_late(look, part) {
            return;
        }
        let body = part.above().and_then(Located::body);
        let body = body.and_then(|body| Some((body, look.turn.result(body.site())?)));
        let reason = match &transition.trigger {
            Trigger::None if transition.when.is_some() => None,
            Trigger::None => Some("it has no condition".to_owned()),
            Trigger::After(_) => Some("its time was up".to_owned()),
            Trigger::BodyEnded(_) => Some(format!("what {} does ended", part.above().map_or(name.clone(), quoted))),
            Trigger::AnyEvent | Trigger::Events(_) => {
                let steps = look.turn.steps[..place_of(look, part, Happening::Began)].iter().rev();
                let event = steps.filter_map(|step| offer(step, part.path)).next();
                let event = event.and_then(|event| look.outline().definition().events.get(event as usize));
                Some(event.map_or("its event arrived".into(), |event| format!("{} arrived", event_words(&event.name))))
            }
        };
        if let Some(reason) = &reason {
            let cause = Cause::Happened { tick: look.tick, site: part.site(), happening: Happening::Began };
            self.conclude(part, Some(look.tick), format!("{name} was taken{at}, because {reason}."), cause);
        }
        if let Some(test) = transition.when {
            let lead = reason.map_or(format!("{name} was taken, because it needs"), |_| "It also needs".into());
            self.blame_last_pass(look, part, test, &lead);
        }
        if let (Trigger::BodyEnded(_), Some((body, result))) = (&transition.trigger, body) {
            self.why_ended(look, body, result);
        }
    }

    /// A machine tests a condition again as it settles, so this looks only as far as the transition was taken.
    fn blame_last_pass(&mut self, look: TickView<'a>, part: Located<'a>, test: u32, lead: &str) {
        self.blame_test(look.up_to(place_of(look, part, Happening::Began)), part, test, part.site(), lead);
    }

    /// The state's parent was active in this tick, and it was not.
    pub(super) fn why_not_entered(&mut self, look: TickView<'a>, state: Located<'a>) {
        self.followed.push(state.site());
        if self.was_passed_through(look, state) {
            return;
        }
        let (name, index) = (quoted(state), state_of(state));
        let all = state.behaviour().transitions.iter().zip(0..);
        let ways = all.filter(|(it, _)| !encloses(state, index, it.source) && leads_to(state, &it.targets, index));
        let ways: Vec<_> = ways.map(|(_, index)| state.beside(Piece::Transition(index))).collect();
        let is_open = |way: &&Located<'_>| way.above().is_some_and(|source| look.turn.ran(source.site()));
        let is_untaken = |way: &&Located<'_>| !look.turn.ran(way.site());
        let open: Vec<_> = ways.iter().filter(is_open).filter(is_untaken).take(MOST_ALIKE).collect();
        for (place, &&way) in open.iter().enumerate() {
            if place == 0 || self.has_room() {
                self.why_not_taken(look, way);
            }
        }
        if !open.is_empty() {
            return;
        }
        let sources: Vec<_> = ways.iter().filter_map(|way| way.above()).collect();
        let mut names: Vec<String> = sources.iter().copied().map(quoted).collect();
        names.dedup();
        let next = sources.into_iter().find(|it| !self.followed.contains(&it.site()) && !look.turn.ran(it.site()));
        let text = match names.is_empty() {
            true => format!("No transition leads to {name}."),
            false => format!("{name} is reached only from {}.", names.join(" or ")),
        };
        self.say(state, None, text);
        let left = self.last_time(look, state, |happening| happening == Happening::Left);
        match (next.filter(|_| self.has_room()), left) {
            (Some(source), _) => {
                self.followed.push(source.site());
                self.why_not(look, source);
            }
            (None, Some((then, state))) => self.why_left(then, state),
            (None, None) => self.answer.causes.push(Cause::Other),
        }
    }

    /// Explains, if the machine came to be where it is by entering this state and leaving it at once.
    fn was_passed_through(&mut self, look: TickView<'a>, state: Located<'a>) -> bool {
        let has_moved = |turn: &Turn| turn.happenings().any(|it| it.0.path == state.path && it.1 == Happening::Left);
        let then = self.journal.latest(self.thing, look.tick, has_moved);
        let then = then.filter(|then| std::ptr::eq(then.outline(), look.outline()));
        let Some(then) = then.filter(|then| then.turn.passed_through(state)) else { return false };
        let text = format!("{} was entered{}, and left at once.", quoted(state), self.at(then));
        self.say(state, Some(then.tick), text);
        self.why_left(then, state);
        true
    }

    /// Its source was active in this tick.
    pub(super) fn why_not_taken(&mut self, look: TickView<'a>, part: Located<'a>) {
        let (Some(transition), Some(source), name) = (transition_of(part), part.above(), quoted(part)) else { return };
        if self.was_held_up(look, part) {
            return;
        }
        let entered = self.beginning(look, source).map(|(then, _)| then);
        let since = entered.map_or(self.journal.start() + 1, |then| then.tick);
        if let Some(test) = transition.when {
            let is_tested = |turn: &Turn| turn.evaluation(part.path, test, usize::MAX).is_some();
            let tested = self.journal.latest(self.thing, look.tick, is_tested);
            let tested = tested.filter(|then| then.tick >= since && std::ptr::eq(then.outline(), look.outline()));
            let then = tested.filter(|_| transition.trigger != Trigger::None).unwrap_or(look);
            if then.held(part.path, test) == Some(false) {
                return self.blame_test(
                    then,
                    part,
                    test,
                    part.site(),
                    &format!("{name} was not taken, because it needs"),
                );
            }
        }
        if self.lost_to_another(look, part, since) {
            return;
        }
        let (text, state) = (format!("{name} waits for"), quoted(source));
        let text = match &transition.trigger {
            Trigger::BodyEnded(wanted) => return self.why_body_holds_back(look, part, *wanted, since),
            Trigger::After(seconds) => {
                let then = entered.filter(|then| std::ptr::eq(then.outline(), look.outline()));
                let time = then.and_then(|then| self.quote(then, part, *seconds));
                let time = time.unwrap_or_else(|| phrases(self.journal, part).expression(*seconds));
                format!("{text} {time} s to pass in {state}, which was entered at tick {since}.")
            }
            // Only the end of a state lowers to no event, when there is no final state to bring it about.
            Trigger::Events(events) if events.is_empty() => {
                format!("{text} a state to finish, and that holds no final state, so it never will.")
            }
            Trigger::Events(events) => {
                let names = events.iter().map(|&event| event_words(phrases(self.journal, part).event(event)));
                let names = names.take(MOST_ALIKE).collect::<Vec<_>>().join(" or ");
                format!("{text} {names}, which has not come since {state} was entered at tick {since}.")
            }
            Trigger::AnyEvent => {
                format!("{text} an event, and none has come since {state} was entered at tick {since}.")
            }
            Trigger::None => format!("{name} was not tested before {state} was left."),
        };
        self.conclude(part, Some(since), text, Cause::Other);
    }

    /// Explains, if another transition left its state in this tick, or took its event since the state was entered.
    fn lost_to_another(&mut self, look: TickView<'a>, part: Located<'a>, since: u32) -> bool {
        let Some(own) = transition_of(part) else { return false };
        let is_its_event = |event: u32| match &own.trigger {
            Trigger::Events(events) => events.iter().any(|known| known.0 == event),
            trigger => *trigger == Trigger::AnyEvent,
        };
        let offered =
            |turn: &Turn| turn.steps.iter().rposition(|step| offer(step, part.path).is_some_and(is_its_event));
        let then = self.journal.latest(self.thing, look.tick, |turn| offered(turn).is_some());
        let then = then.filter(|then| then.tick > since && std::ptr::eq(then.outline(), look.outline()));
        let took_event = then.and_then(|then| {
            let place = offered(then.turn)?;
            taken(then, part.path).find(|it| it.0 > place).map(|it| (then, it.1))
        });
        let is_related = |other: Located<'_>| {
            let is_inner = |it: &Transition| it.trigger == own.trigger && encloses(part, own.source, it.source);
            sweeps(other, own.source) || transition_of(other).is_some_and(is_inner)
        };
        let was_left = part.above().is_some_and(|source| look.turn.last(source.site()) == Some(Happening::Left));
        let rival = taken(look, part.path).rfind(|it| (was_left || own.trigger == Trigger::None) && is_related(it.1));
        let Some((then, winner)) = rival.map(|it| (look, it.1)).or(took_event) else { return false };
        let text = format!("{} won instead of {}{}.", quoted(winner), quoted(part), self.at(then));
        self.say(winner, Some(then.tick), text);
        self.why_taken(then, winner);
        true
    }

    fn why_body_holds_back(&mut self, look: TickView<'a>, part: Located<'a>, wanted: Option<bool>, since: u32) {
        let name = quoted(part);
        let Some(body) = part.above().and_then(Located::body) else {
            return self.conclude(
                part,
                None,
                format!("{name} waits for what its state does to end, and the state does nothing."),
                Cause::Other,
            );
        };
        if look.turn.active.contains(&body.site()) {
            return self.still_running(look, body, &format!("{name} waits for the end of"));
        }
        match self.ending(look, body).filter(|end| end.0.tick >= since && wanted.is_some_and(|it| it != end.2)) {
            Some((then, body, result)) => {
                let text = format!("{name} needs {} to end {}, and it ended {result}.", quoted(body), !result);
                self.say(part, None, text);
                self.why_ended(then, body, result);
            }
            None => {
                let text = format!("{name} is offered only as {} ends, and was not chosen then.", quoted(body));
                self.conclude(part, None, text, Cause::Other);
            }
        }
    }
}

fn offer(step: &Step, machine: u64) -> Option<u32> {
    if let Step::Offered { path, event } = *step { (path == machine).then_some(event) } else { None }
}

fn event_words(name: &str) -> String {
    match name.strip_prefix(DONE_PREFIX) {
        Some(state) => format!("the end of “{state}”"),
        None => format!("the event “{}”", spaced(name)),
    }
}
