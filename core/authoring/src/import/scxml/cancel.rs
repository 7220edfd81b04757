//! `<cancel>`, said with what a drawn machine has.
//!
//! A send that lasts as long as its state becomes a transition's delay. Any other carries a ticket, which a cancel
//! puts out of date, and an event whose ticket is out of date is ignored when it arrives.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ethogram_model::expression::quote_name;
use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::{Event, Formula, Ids, Machine, Parameter, Step, Transition, Trigger, Type, Variable};
use roxmltree::{Node, NodeId};

use super::steps::delay;
use super::subset::{all_tagged, attribute, descendants, required, tag};
use super::{MOST_COPIES, descriptors, descriptors_matching, is_sender, is_state, prefixes};

/// The field of a cancellable event. It is 0 if the event was sent in any other way.
const TICKET: &str = "ticket";
/// itemis has this in the names that it makes up for `after` and `every`. No game sends those.
const ITEMIS_TIME_EVENT: &str = "_timeEvent_";
/// The queue gets room for a send to be cancelled and made again this often.
const RESTARTS_PER_SECOND: f32 = 60.0;

/// A transition's delay, which stands for a `<send>` and its `<cancel>`.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    pub seconds: f32,
    /// The event can also come from elsewhere, so the transition on it stays too.
    pub keeps_event: bool,
}

#[derive(Default)]
pub(super) struct Cancels<'a> {
    /// By their `<transition>`.
    timers: HashMap<NodeId, Timer>,
    replaced_sends: HashSet<NodeId>,
    /// The `sendid` of each `<send>` that carries a ticket.
    ticketed_sends: HashMap<NodeId, &'a str>,
    /// Each has a variable that holds its valid ticket.
    send_ids: BTreeSet<&'a str>,
    events: BTreeMap<&'a str, TicketedEvent<'a>>,
    longest_delay_seconds: f32,
}

struct TicketedEvent<'a> {
    send_ids: BTreeSet<&'a str>,
    /// The byte at which it is first sent.
    offset: usize,
    text: &'a str,
}

struct DelayedSend<'a, 'input> {
    element: Node<'a, 'input>,
    event: &'a str,
    seconds: f32,
}

/// The parts of a chart that bear on cancelling.
#[derive(Default)]
struct Survey<'a, 'input> {
    /// By the `sendid` that would cancel them.
    sends: BTreeMap<&'a str, Vec<DelayedSend<'a, 'input>>>,
    cancels: HashMap<&'a str, Vec<Node<'a, 'input>>>,
    /// Transitions, by each of their descriptors.
    listeners: HashMap<&'a str, Vec<Node<'a, 'input>>>,
    /// How many steps send or raise each event.
    senders: HashMap<&'a str, usize>,
    /// How many sends of each state wait for each time, which is given by its bits.
    equal_delays: HashMap<(NodeId, u32), usize>,
}

impl<'a, 'input> Survey<'a, 'input> {
    fn of(root: Node<'a, 'input>) -> Result<Self, FileError> {
        let mut survey = Self::default();
        let ids: HashSet<&str> = all_tagged(root, "send").filter_map(|send| attribute(send, "id")).collect();
        for element in all_tagged(root, "send") {
            let (event, seconds) = (required(element, "event")?, delay(element)?);
            if seconds == 0.0 {
                continue;
            }
            if let Some(state) = element.ancestors().find(is_state) {
                *survey.equal_delays.entry((state.id(), seconds.to_bits())).or_default() += 1;
            }
            // itemis gives a send no id, and cancels it by the name of its event.
            if let Some(send_id) = attribute(element, "id").or(Some(event).filter(|event| !ids.contains(event))) {
                survey.sends.entry(send_id).or_default().push(DelayedSend { element, event, seconds });
            }
        }
        for sender in descendants(root).filter(|element| is_sender(*element)) {
            *survey.senders.entry(required(sender, "event")?).or_default() += 1;
        }
        for cancel in all_tagged(root, "cancel") {
            survey.cancels.entry(required(cancel, "sendid")?).or_default().push(cancel);
        }
        for transition in all_tagged(root, "transition") {
            descriptors(transition).for_each(|name| survey.listeners.entry(name).or_default().push(transition));
        }
        Ok(survey)
    }

    /// The transition whose delay would do exactly what the send and its cancels do.
    fn timed_transition(
        &self,
        send: &DelayedSend<'a, 'input>,
        cancels: &[Node<'a, 'input>],
    ) -> Option<Node<'a, 'input>> {
        let state = owner(send.element, "onentry")?;
        let lasts_as_the_state = cancels.iter().all(|&cancel| owner(cancel, "onexit") == Some(state));
        // Sends that are due together come in their own order, and delays in that of their transitions.
        let has_no_tie = self.equal_delays.get(&(state.id(), send.seconds.to_bits())) == Some(&1);
        let mut listeners = descriptors_matching(send.event).filter_map(|name| self.listeners.get(name)).flatten();
        let only = *listeners.next().filter(|_| listeners.next().is_none())?;
        (lasts_as_the_state && has_no_tie && only.parent() == Some(state) && descriptors(only).eq([send.event]))
            .then_some(only)
    }
}

/// The state in whose `block` a step stands, outside any `<if>`.
fn owner<'a, 'input>(step: Node<'a, 'input>, block: &str) -> Option<Node<'a, 'input>> {
    step.parent().filter(|parent| tag(*parent) == block)?.parent()
}

/// A valid id holds no space, so this is not the name of any `<data>`.
fn variable_name(send_id: &str) -> String {
    format!("{send_id} {TICKET}")
}

impl<'a> Cancels<'a> {
    pub fn plan(root: Node<'a, '_>) -> Result<Self, FileError> {
        let survey = Survey::of(root)?;
        let mut plan = Self::default();
        for (&send_id, sends) in &survey.sends {
            let Some(cancels) = survey.cancels.get(send_id) else { continue };
            if let [send] = &sends[..]
                && let Some(transition) = survey.timed_transition(send, cancels)
                && !plan.timers.contains_key(&transition.id())
            {
                let keeps_event = !send.event.contains(ITEMIS_TIME_EVENT) || survey.senders[send.event] > 1;
                plan.timers.insert(transition.id(), Timer { seconds: send.seconds, keeps_event });
                plan.replaced_sends.insert(send.element.id());
            } else {
                sends.iter().for_each(|send| plan.give_ticket(send_id, send));
            }
        }
        Ok(plan)
    }

    fn give_ticket(&mut self, send_id: &'a str, send: &DelayedSend<'a, '_>) {
        let offset = send.element.range().start;
        let text = send.element.document().input_text();
        let event = self.events.entry(send.event).or_insert(TicketedEvent { send_ids: BTreeSet::new(), offset, text });
        event.send_ids.insert(send_id);
        self.send_ids.insert(send_id);
        self.ticketed_sends.insert(send.element.id(), send_id);
        self.longest_delay_seconds = self.longest_delay_seconds.max(send.seconds);
    }

    pub fn timer_of(&self, transition: Node<'_, '_>) -> Option<Timer> {
        self.timers.get(&transition.id()).copied()
    }

    pub fn is_replaced(&self, send: Node<'_, '_>) -> bool {
        self.replaced_sends.contains(&send.id())
    }

    pub fn ticket_argument(&self, send: Node<'_, '_>) -> Option<(String, Formula)> {
        let send_id = self.ticketed_sends.get(&send.id())?;
        Some((TICKET.to_owned(), Formula(quote_name(&variable_name(send_id)))))
    }

    /// The variables start at 1, 2, 3… and each goes up by their number, so no two ever hold the same ticket.
    pub fn step(&self, send_id: &str) -> Option<Step> {
        let variable = variable_name(self.send_ids.get(send_id)?);
        let value = Formula(format!("{} + {}", quote_name(&variable), self.send_ids.len()));
        Some(Step::Set { variable, of: Default::default(), value })
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.send_ids.iter().zip(1..).map(|(send_id, first): (_, u32)| Variable {
            name: variable_name(send_id),
            ty: Type::Whole,
            initial: Formula(first.to_string()),
            note: format!("Changing it cancels what has been sent as “{send_id}”."),
            ..Variable::default()
        })
    }

    pub fn room_for_stale_events(&self) -> usize {
        (self.longest_delay_seconds * RESTARTS_PER_SECOND) as usize
    }

    /// Gives each state that hears a cancellable event a first transition, which takes a stale one and does nothing.
    pub fn ignore_stale_events(
        &self,
        machine: &mut Machine,
        events: &mut [Event],
        ids: &mut Ids,
    ) -> Result<(), FileError> {
        self.add_ticket_fields(events)?;
        let mut by_descriptor: HashMap<&str, Vec<&str>> = HashMap::new();
        for &event in self.events.keys() {
            descriptors_matching(event).for_each(|name| by_descriptor.entry(name).or_default().push(event));
        }
        let mut copies = 0;
        for state in machine.states.values_mut() {
            let names = state.transitions.iter().flat_map(|transition| match &transition.trigger {
                Trigger::Events(names) => &names[..],
                _ => &[],
            });
            let heard: BTreeSet<&str> =
                names.filter_map(|name| by_descriptor.get(&**name)).flatten().copied().collect();
            let mut ignoring = Vec::new();
            for name in heard {
                let event = &self.events[name];
                copies += event.send_ids.len();
                if copies > MOST_COPIES {
                    return Err(
                        event.error("Cancelling this passes the limit of 100,000 copies. Hear it in fewer states.")
                    );
                }
                ignoring.push(Transition {
                    when: event.is_stale(name),
                    note: "Ignores the event if it has been cancelled.".into(),
                    ..Transition::new(ids.fresh(), Trigger::Events(vec![name.to_owned()]), Vec::new())
                });
            }
            state.transitions.splice(..0, ignoring);
        }
        Ok(())
    }

    fn add_ticket_fields(&self, events: &mut [Event]) -> Result<(), FileError> {
        for event in events {
            // A transition that ignores `bell` would also take `bell.loud`.
            if let Some(shorter) = prefixes(&event.name).find_map(|name| self.events.get(name)) {
                return Err(shorter.error(format!(
                    "Ethogram cannot cancel this event, since the name of {} extends its own. Rename one of them.",
                    quoted(&event.name)
                )));
            }
            if self.events.contains_key(&*event.name) {
                event.fields.push(Parameter { default: "0".into(), ..Parameter::new(TICKET, Type::Whole) });
            }
        }
        Ok(())
    }
}

impl TicketedEvent<'_> {
    fn is_stale(&self, name: &str) -> Formula {
        let valid = self.send_ids.iter().map(|send_id| quote_name(&variable_name(send_id)));
        let differs = |ticket: String| format!("{}.{TICKET} != {ticket}", quote_name(name));
        Formula(valid.chain(["0".to_owned()]).map(differs).collect::<Vec<_>>().join(" and "))
    }

    fn error(&self, cause: impl Into<String>) -> FileError {
        FileError::at(self.text, self.offset, cause)
    }
}
