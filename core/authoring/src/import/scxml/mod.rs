//! State machines in W3C SCXML 1.0.

mod cancel;
mod data;
mod log;
mod number;
mod script;
mod steps;
mod subset;
mod unset;

use std::collections::{HashMap, HashSet};

use ethogram_model::file::{FileError, quoted, refuse_unreadable};
use ethogram_model::project::{
    Behaviour, Event, Formula, GameModel, Graph, Id, Ids, Machine, Project, State, StateKind, Step, Transition, Trigger,
};
use ethogram_runtime::internal::limits::MAX_QUEUE_CAPACITY;
use roxmltree::{Node, NodeId};

use self::cancel::Cancels;
use self::subset::{STATES, all_tagged, attribute, attribute_error, descendants, elements, one_of, required, tag};
use super::xml::error;

const DONE: &str = "done.state";
/// SCXML's queues have no bound, so an import gets far more room than a drawn machine starts with.
const LEAST_QUEUE_CAPACITY: usize = 256;
const MOST_COPIES: usize = 100_000;
const MOST_COPIED_BYTES: usize = 10_000_000;

/// Makes a project of one statechart, with a new game model that declares its events.
pub fn from_scxml(text: &str) -> Result<Project, FileError> {
    refuse_unreadable(text)?;
    let document = subset::parse(text)?;
    let root = document.root_element();
    one_of(root, "version", &["1.0", "1"])?;
    one_of(root, "datamodel", &["ecmascript", "null"])?;
    // Late binding differs only for data that stands inside a state.
    let has_inner_data = all_tagged(root, "datamodel").any(|model| model.parent() != Some(root));
    one_of(root, "binding", if has_inner_data { &["early"] } else { &["early", "late"] })?;

    let mut reader = Reader::new(root)?;
    let mut variables = data::declare(root, &mut reader.names)?;
    let mut machine = reader.machine(root)?;
    unset::refuse_early_use(root, &reader.names)?;
    variables.extend(reader.cancels.variables());
    reader.cancels.ignore_stale_events(&mut machine, &mut reader.events, &mut reader.ids)?;

    let name = attribute(root, "name").unwrap_or("Machine");
    let behaviour = Behaviour { variables, ..Behaviour::new(reader.ids.fresh(), name, Graph::Machine(machine)) };
    let mut project = super::project_of(behaviour, GameModel { events: reader.events, ..GameModel::default() });
    let senders = descendants(root).filter(|node| is_sender(*node)).count();
    let room = (2 * senders).saturating_add(reader.cancels.room_for_stale_events());
    project.queue_capacity = room.clamp(LEAST_QUEUE_CAPACITY, MAX_QUEUE_CAPACITY as usize) as u32;
    Ok(project)
}

fn is_state(node: &Node<'_, '_>) -> bool {
    STATES.contains(&tag(*node))
}

fn is_sender(node: Node<'_, '_>) -> bool {
    matches!(tag(node), "raise" | "send")
}

struct Reader<'a> {
    ids: Ids,
    names: script::Names<'a>,
    state_ids: HashMap<NodeId, Id>,
    /// Names that `done.state.NAME` matches besides that state's own end: `a` when there is a state `a.1`.
    shared_done_names: HashSet<&'a str>,
    events: Vec<Event>,
    declared: HashSet<&'a str>,
    cancels: Cancels<'a>,
    /// Whether a transition would notice that an expression failed.
    hears_errors: bool,
}

impl<'a> Reader<'a> {
    fn new(root: Node<'a, '_>) -> Result<Self, FileError> {
        let (names, state_ids, shared_done_names, events, declared) = Default::default();
        let ids = super::fixed_ids();
        let cancels = Cancels::plan(root)?;
        let mut heard = all_tagged(root, "transition").flat_map(descriptors);
        let hears_errors = heard.any(|heard| descriptors_matching("error.execution").any(|name| name == heard));
        let mut reader = Self { ids, names, state_ids, shared_done_names, events, declared, cancels, hears_errors };
        for element in descendants(root).filter(is_state) {
            let id = reader.ids.fresh();
            reader.state_ids.insert(element.id(), id);
            let Some(name) = own_name(element) else { continue };
            if reader.names.states.insert(name, id).is_some() {
                let cause = format!("The id {} is used for two states. Rename one.", quoted(name));
                return Err(attribute_error(element, "id", cause));
            }
            reader.shared_done_names.extend(prefixes(name));
        }
        let sent = descendants(root).filter(|node| is_sender(*node)).filter_map(|node| attribute(node, "event"));
        for name in sent.filter_map(finished_state) {
            reader.shared_done_names.extend(prefixes(name).chain([name]));
        }
        Ok(reader)
    }

    fn declare(&mut self, event: &'a str) {
        if self.declared.insert(event) {
            self.events.push(Event { name: event.to_owned(), ..Event::default() });
        }
    }

    fn machine(&mut self, root: Node<'a, '_>) -> Result<Machine, FileError> {
        let (initial, steps) = self.start(root)?;
        if !steps.is_empty() {
            return Err(error(
                root,
                "Ethogram does not read steps in the <initial> of <scxml>. Move them to <onentry>.",
            ));
        }
        let mut machine = Machine { initial, ..Machine::default() };
        for (element, number) in descendants(root).filter(is_state).zip(1..) {
            let parent = element.parent().and_then(|parent| self.state_ids.get(&parent.id()).copied());
            machine.insert(parent, self.state(element, number)?);
        }
        if machine.top.is_empty() {
            return Err(error(root, "This <scxml> holds no states. Add one."));
        }
        self.share_transitions(root, &mut machine)?;
        Ok(machine)
    }

    /// A transition of `<scxml>` itself applies everywhere and comes last, so each outermost state gets a copy.
    fn share_transitions(&mut self, root: Node<'a, '_>, machine: &mut Machine) -> Result<(), FileError> {
        let mut copied_bytes = 0;
        for element in elements(root).filter(|element| tag(*element) == "transition") {
            copied_bytes += element.range().len().max(MOST_COPIED_BYTES / MOST_COPIES) * machine.top.len();
            if copied_bytes > MOST_COPIED_BYTES {
                let cause = "Giving each outermost state this transition passes the limit of 100,000 copies or 10 MB.";
                return Err(error(element, format!("{cause} Put the states inside one that has it.")));
            }
            let trigger = self.trigger(element, "")?;
            let shared = Transition { internal: false, ..self.transition(element, trigger)? };
            for id in &machine.top {
                if let Some(state) = machine.states.get_mut(id).filter(|state| !state.kind.is_final()) {
                    state.transitions.push(Transition { id: self.ids.fresh(), ..shared.clone() });
                }
            }
        }
        Ok(())
    }

    fn state(&mut self, element: Node<'a, '_>, number: usize) -> Result<State, FileError> {
        // A valid id holds no space, so a made-up name is free.
        let name = own_name(element).map_or_else(|| format!("State {number}"), str::to_owned);
        let mut state = State::new(self.state_ids[&element.id()], &name);
        state.kind = match (tag(element), one_of(element, "type", &["shallow", "deep"])?) {
            ("parallel", _) => StateKind::Parallel,
            ("final", _) => StateKind::Final,
            ("history", Some("deep")) => StateKind::DeepHistory,
            ("history", _) => StateKind::ShallowHistory,
            _ => StateKind::Plain,
        };
        if state.kind.is_history() {
            (state.initial, state.initial_steps) = self.default_transition(element)?;
            return Ok(state);
        }
        (state.initial, state.initial_steps) = self.start(element)?;
        for inner in elements(element) {
            match tag(inner) {
                "onentry" => state.entry.extend(self.steps(inner)?),
                "onexit" => state.exit.extend(self.steps(inner)?),
                "transition" => self.add_transition(inner, &mut state)?,
                _ => {}
            }
        }
        Ok(state)
    }

    fn add_transition(&mut self, element: Node<'a, '_>, state: &mut State) -> Result<(), FileError> {
        let timer = self.cancels.timer_of(element);
        if timer.is_none_or(|timer| timer.keeps_event) {
            let trigger = self.trigger(element, &state.name)?;
            state.transitions.push(self.transition(element, trigger)?);
        }
        if let Some(timer) = timer {
            state.transitions.push(self.transition(element, Trigger::After(Formula(timer.seconds.to_string())))?);
        }
        Ok(())
    }

    /// Where the inside of an element starts, and the steps on the way there.
    fn start(&mut self, element: Node<'a, '_>) -> Result<(Vec<Id>, Vec<Step>), FileError> {
        let mut initials = elements(element).filter(|inner| tag(*inner) == "initial");
        match (attribute(element, "initial").is_some(), initials.next(), initials.next()) {
            (true, Some(second), _) | (_, _, Some(second)) => {
                Err(error(second, "This state says twice where it starts. Keep one “initial”."))
            }
            (_, Some(initial), _) => self.default_transition(initial),
            _ => Ok((self.targets(element, "initial")?, Vec::new())),
        }
    }

    /// The one plain transition in an `<initial>` or a `<history>`.
    fn default_transition(&mut self, owner: Node<'a, '_>) -> Result<(Vec<Id>, Vec<Step>), FileError> {
        let Some(transition) = elements(owner).next() else { return Ok(Default::default()) };
        if let Some(second) = elements(owner).nth(1) {
            return Err(error(second, format!("<{}> holds only one <transition>. Remove this one.", tag(owner))));
        }
        if let Some(extra) = ["event", "cond"].into_iter().find(|name| attribute(transition, name).is_some()) {
            let cause = format!("The <transition> in <{}> cannot have “{extra}”. Remove it.", tag(owner));
            return Err(attribute_error(transition, extra, cause));
        }
        required(transition, "target")?;
        Ok((self.targets(transition, "target")?, self.steps(transition)?))
    }

    fn targets(&self, element: Node<'_, '_>, key: &str) -> Result<Vec<Id>, FileError> {
        let target = |name: &str| {
            let cause = || format!("There is no state {}. Correct the {key}.", quoted(name));
            self.names.states.get(name).copied().ok_or_else(|| attribute_error(element, key, cause()))
        };
        attribute(element, key).unwrap_or_default().split_whitespace().map(target).collect()
    }

    fn transition(&mut self, element: Node<'a, '_>, trigger: Trigger) -> Result<Transition, FileError> {
        let mut transition = Transition::new(self.ids.fresh(), trigger, self.targets(element, "target")?);
        if let Some(text) = attribute(element, "cond") {
            transition.when = self.condition(element, text)?;
        }
        transition.internal = one_of(element, "type", &["external", "internal"])? == Some("internal");
        transition.steps = self.steps(element)?;
        Ok(transition)
    }

    fn trigger(&mut self, element: Node<'a, '_>, source: &str) -> Result<Trigger, FileError> {
        let mut names = Vec::new();
        for name in descriptors(element) {
            let is_built_in = name == DONE || finished_state(name).is_some_and(|state| self.is_state_or_prefix(state));
            if name != "*" && name.contains('*') {
                let cause =
                    format!("Ethogram does not read the event {}: a star stands last, after a dot.", quoted(name));
                return Err(attribute_error(element, "event", cause));
            } else if name != "*" && !is_built_in {
                self.declare(name);
            }
            names.push(name);
        }
        Ok(match names[..] {
            [] => Trigger::None,
            [only] if finished_state(only) == Some(source) && !self.shared_done_names.contains(source) => {
                Trigger::Finished
            }
            _ => Trigger::Events(names.into_iter().map(str::to_owned).collect()),
        })
    }

    fn is_state_or_prefix(&self, name: &str) -> bool {
        self.names.states.contains_key(name) || self.shared_done_names.contains(name)
    }
}

fn own_name<'a>(state: Node<'a, '_>) -> Option<&'a str> {
    attribute(state, "id")
}

/// The events that a transition names, without the `.*` that changes nothing.
fn descriptors<'a>(transition: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    attribute(transition, "event").unwrap_or_default().split_whitespace().map(|descriptor| {
        let name = descriptor.strip_suffix(".*").unwrap_or(descriptor).trim_end_matches('.');
        if name.is_empty() { "*" } else { name }
    })
}

fn descriptors_matching(event: &str) -> impl Iterator<Item = &str> {
    prefixes(event).chain([event, "*"])
}

/// `a` and `a.b`, for `a.b.c`.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(dot, _)| &name[..dot]).take(64)
}

/// The state in `done.state.NAME`.
fn finished_state(event: &str) -> Option<&str> {
    event.strip_prefix(DONE)?.strip_prefix('.')
}
