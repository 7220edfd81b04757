//! Checks and lowers a state machine.

use std::collections::{HashMap, HashSet};

use ethogram_model::project::{DONE_PREFIX, Id, Machine, State, StateKind, Step, Transition, Trigger, Type, Work};
use ethogram_runtime::EventId;
use ethogram_runtime::internal::definition::{self as program, OTHER_EVENT, Recipient, StateIx};
use ethogram_runtime::internal::limits::{MAX_NESTING, MAX_STEP_DEPTH};

use super::lowering::Lowering;
use crate::source_map::{BehaviourMap, NodeSource};
use crate::vocabulary::prefixes;

/// The states in document order. Number 0 stands for the whole machine.
struct NumberedStates<'m> {
    states: Vec<Option<&'m State>>,
    parents: Vec<StateIx>,
    /// Each state's event for when its inside finishes, if anything listens.
    done: Vec<Option<EventId>>,
    /// The done events under each name that a trigger can give.
    done_by_name: HashMap<String, Vec<EventId>>,
}

impl NumberedStates<'_> {
    fn kind(&self, state: StateIx) -> StateKind {
        self.states[state as usize].map_or(StateKind::Plain, |state| state.kind)
    }

    fn name(&self, state: StateIx) -> &str {
        self.states[state as usize].map_or("", |state| &state.name)
    }

    /// The innermost state that is or holds both.
    fn common(&self, mut a: StateIx, mut b: StateIx) -> StateIx {
        while a != b {
            (a, b) = (a.min(b), self.parents[a.max(b) as usize]);
        }
        a
    }
}

fn can_finish(machine: &Machine, state: &State) -> bool {
    let is_final = |child: &Id| machine.states.get(child).is_some_and(|child| child.kind.is_final());
    state.kind == StateKind::Parallel || state.children.iter().any(is_final)
}

impl Lowering<'_, '_> {
    pub(super) fn machine(&mut self, machine: &Machine, lowered: &mut program::Behaviour, map: &mut BehaviourMap) {
        let Some(mut numbered) = self.numbered(machine) else { return };
        self.find_done_events(machine, &mut numbered);
        self.focus(None);
        if !numbered.states.iter().flatten().zip(&numbered.parents[1..]).any(|(s, &p)| p == 0 && !s.kind.is_history()) {
            self.error("missing-part", "This state machine has no states.", "Add one, or enable one.");
        }
        let initial = self.starts(&numbered, 0, &machine.initial);
        let (id, name) = (format!("{}/machine", lowered.id), lowered.name.clone());
        lowered.states.reserve(numbered.states.len());
        lowered.transitions.reserve(numbered.states.iter().flatten().map(|state| state.transitions.len()).sum());
        lowered.states.push(program::State { id, name, initial, ..program::State::default() });
        map.states.push(None);
        let states = Vec::from_iter(numbered.states.iter().flatten().copied());
        for (&state, number) in states.iter().zip(1..) {
            let compiled = self.state(machine, &numbered, state, number, &mut lowered.nodes);
            map.states.push(Some(state.id));
            map.nodes.extend(compiled.body.map(|_| NodeSource::Body(state.id)));
            lowered.states.push(compiled);
            for transition in &state.transitions {
                self.site.part = Some(transition.id);
                lowered.transitions.push(self.transition(machine, &numbered, state, number, transition));
                map.transitions.push(transition.id);
            }
        }
    }

    /// `None` if the machine is too deep to go on with.
    fn numbered<'m>(&mut self, machine: &'m Machine) -> Option<NumberedStates<'m>> {
        let mut numbered =
            NumberedStates { states: vec![None], parents: vec![0], done: Vec::new(), done_by_name: HashMap::new() };
        self.numbers.reserve(machine.states.len());
        let mut pending: Vec<(Id, StateIx, usize)> = machine.top.iter().rev().map(|&id| (id, 0, 1)).collect();
        while let Some((id, parent, depth)) = pending.pop() {
            self.focus(numbered.states[parent as usize].map(|parent| parent.id));
            let Some(state) = machine.states.get(&id) else {
                self.error("broken-link", "This holds a state that no longer exists.", "Remove the link.");
                continue;
            };
            if let Some(&earlier) = self.numbers.get(&id) {
                let code = if numbered.common(earlier, parent) == earlier { "cycle" } else { "two-parents" };
                self.error(
                    code,
                    format!("“{}” lies in more than one place, or inside itself.", state.name),
                    "Move it.",
                );
                continue;
            }
            if depth > MAX_NESTING {
                let message = format!("States here lie deeper than the limit of {MAX_NESTING} levels.");
                self.error("over-limit", message, "Make the machine shallower.");
                return None;
            }
            let number = numbered.states.len() as StateIx;
            self.numbers.insert(id, number);
            numbered.states.push(Some(state));
            numbered.parents.push(parent);
            pending.extend(state.children.iter().rev().map(|&child| (child, number, depth + 1)));
        }
        if numbered.states[1..].len() == machine.states.len() {
            return Some(numbered);
        }
        for state in machine.states.values() {
            if !self.numbers.contains_key(&state.id) {
                self.focus(Some(state.id));
                self.warn(
                    "broken-link",
                    format!("“{}” lies in no part of the machine.", state.name),
                    "Move or delete it.",
                );
            }
        }
        Some(numbered)
    }

    fn find_done_events(&mut self, machine: &Machine, numbered: &mut NumberedStates<'_>) {
        let triggers =
            machine.states.values().flat_map(|state| &state.transitions).map(|transition| &transition.trigger);
        let named = triggers.flat_map(|trigger| if let Trigger::Events(names) = trigger { &names[..] } else { &[] });
        let heard: HashSet<&str> = named.map(String::as_str).collect();
        numbered.done = vec![None; numbered.states.len()];
        for (state, done) in numbered.states.iter().zip(&mut numbered.done) {
            let Some(state) = state.filter(|state| can_finish(machine, state)) else { continue };
            let name = format!("{DONE_PREFIX}{}", state.name);
            let former = state.formerly.iter().map(|former| format!("{DONE_PREFIX}{former}"));
            let names = prefixes(&name).map(str::to_owned).chain([name.clone()]).chain(former);
            let names: Vec<String> = names.filter(|name| heard.contains(name.as_str())).collect();
            let own_listener = state.transitions.iter().any(|transition| transition.trigger == Trigger::Finished);
            if own_listener || heard.contains(OTHER_EVENT) || !names.is_empty() {
                let declared = self.vocabulary.shared.events.get(&name).map(|place| EventId(place as u32));
                let event = *done.insert(declared.unwrap_or_else(|| self.tables.add_event(name)));
                names.into_iter().for_each(|name| numbered.done_by_name.entry(name).or_default().push(event));
            }
        }
    }

    /// Several targets must lie in different regions.
    fn targets(&mut self, numbered: &NumberedStates<'_>, ids: &[Id]) -> Vec<StateIx> {
        let mut targets: Vec<StateIx> = ids.iter().filter_map(|id| self.numbers.get(id).copied()).collect();
        if targets.len() < ids.len() {
            self.error("broken-link", "This leads to a state that no longer exists.", "Choose another target.");
        }
        targets.sort_unstable();
        targets.dedup();
        let stands_for =
            |state: StateIx| if numbered.kind(state).is_history() { numbered.parents[state as usize] } else { state };
        let mut places: Vec<(StateIx, StateIx)> = targets.iter().map(|&target| (stands_for(target), target)).collect();
        places.sort_unstable();
        for pair in places.windows(2) {
            let common = numbered.common(pair[0].0, pair[1].0);
            if common == pair[0].0 || numbered.kind(common) != StateKind::Parallel {
                let (a, b) = (numbered.name(pair[0].1), numbered.name(pair[1].1));
                let message =
                    format!("“{a}” and “{b}” cannot both be targets, since they are not in different regions.");
                self.error("bad-targets", message, "Remove one of them.");
            }
        }
        targets
    }

    /// Where the inside of `outer` starts.
    fn starts(&mut self, numbered: &NumberedStates<'_>, outer: StateIx, ids: &[Id]) -> Vec<StateIx> {
        let targets = self.targets(numbered, ids);
        for &target in targets.iter().filter(|&&target| target == outer || numbered.common(outer, target) != outer) {
            let message = format!(
                "“{}” cannot be the start, since it is not inside “{}”.",
                numbered.name(target),
                numbered.name(outer)
            );
            self.error("bad-targets", message, "Choose a state inside it.");
        }
        targets
    }

    fn state(
        &mut self,
        machine: &Machine,
        numbered: &NumberedStates<'_>,
        state: &State,
        number: StateIx,
        bodies: &mut Vec<program::Node>,
    ) -> program::State {
        self.focus(Some(state.id));
        let parent = numbered.parents[number as usize];
        let initial = self.starts(numbered, if state.kind.is_history() { parent } else { number }, &state.initial);
        if !state.children.is_empty() && (state.kind.is_final() || state.kind.is_history()) {
            self.error(
                "misplaced",
                "A final or history state cannot hold other states.",
                "Move them out, or make it plain.",
            );
        }
        if state.kind.is_history() {
            let is_history = |id: &Id| machine.states.get(id).is_some_and(|state| state.kind.is_history());
            if machine.children(numbered.states[parent as usize].map(|parent| parent.id)).iter().all(is_history) {
                self.error(
                    "missing-part",
                    "This history has no states beside it to remember.",
                    "Add some, or delete it.",
                );
            }
            if initial.iter().any(|&to| numbered.kind(to).is_history() && numbered.parents[to as usize] == parent) {
                self.error(
                    "bad-targets",
                    "A history cannot lead to a history of the same state.",
                    "Choose a plain state.",
                );
            }
            if state.body.is_some()
                || !state.transitions.is_empty()
                || !state.entry.is_empty()
                || !state.exit.is_empty()
            {
                let message = "A history is never active, so its steps, “While active” and transitions do nothing.";
                self.warn("misplaced", message, "Remove them, or make it plain.");
            }
        }
        let body = state.body.as_ref().map(|body| {
            let (Work::Action(invocation) | Work::Call(invocation)) = &body.work;
            let id = format!("{}/body", state.id.as_str());
            bodies.push(self.work_node(&body.work, id, invocation.name.clone(), String::new()));
            bodies.len() as u32 - 1
        });
        program::State {
            id: state.id.as_str().to_owned(),
            name: state.name.clone(),
            kind: match state.kind {
                StateKind::Plain => program::StateKind::Plain,
                StateKind::Parallel => program::StateKind::Parallel,
                StateKind::Final => program::StateKind::Final,
                StateKind::Failure => program::StateKind::Failure,
                StateKind::ShallowHistory => program::StateKind::ShallowHistory,
                StateKind::DeepHistory => program::StateKind::DeepHistory,
            },
            parent,
            initial,
            initial_steps: self.steps(&state.initial_steps, 0),
            entry: self.steps(&state.entry, 0),
            body,
            repeat_body: state.body.as_ref().is_some_and(|body| body.repeat),
            exit: self.steps(&state.exit, 0),
            uninterruptible: state.uninterruptible,
            done: numbered.done[number as usize],
            note: state.note.clone(),
        }
    }

    fn transition(
        &mut self,
        machine: &Machine,
        numbered: &NumberedStates<'_>,
        state: &State,
        source: StateIx,
        transition: &Transition,
    ) -> program::Transition {
        let trigger = match &transition.trigger {
            Trigger::None => program::Trigger::None,
            Trigger::Events(names) => self.events(numbered, names),
            Trigger::After(seconds) => program::Trigger::After(self.required(seconds, &Type::Number, "The delay")),
            Trigger::BodyTrue => program::Trigger::BodyEnded(Some(true)),
            Trigger::BodyFalse => program::Trigger::BodyEnded(Some(false)),
            Trigger::BodyEnded => program::Trigger::BodyEnded(None),
            Trigger::Finished => program::Trigger::Events(numbered.done[source as usize].into_iter().collect()),
        };
        if matches!(trigger, program::Trigger::BodyEnded(_)) && state.body.is_none() {
            let message = format!("This waits for what “{}” does to end, and it does nothing.", state.name);
            self.warn("never-triggered", message, "Set the state’s “While active”, or choose another trigger.");
        }
        if transition.trigger == Trigger::Finished && !can_finish(machine, state) {
            let message = format!("This waits for “{}” to finish, and it holds no final state.", state.name);
            self.warn("never-triggered", message, "Add a final state inside it, or choose another trigger.");
        }
        program::Transition {
            id: transition.id.as_str().to_owned(),
            source,
            trigger,
            when: self.optional(&transition.when, &Type::YesNo),
            targets: self.targets(numbered, &transition.targets),
            internal: transition.internal,
            steps: self.steps(&transition.steps, 0),
            note: transition.note.clone(),
        }
    }

    fn events(&mut self, numbered: &NumberedStates<'_>, names: &[String]) -> program::Trigger {
        if names.iter().any(|name| name == OTHER_EVENT) {
            self.tables.admit_unknown_events();
            return program::Trigger::AnyEvent;
        }
        if names.is_empty() {
            self.event("");
        }
        let mut events = Vec::new();
        for name in names {
            let (found, vocabulary) = (events.len(), self.vocabulary.clone());
            let declared = vocabulary.shared.events.get(name);
            let present = declared.map_or(name, |place| &vocabulary.event_at(place).name);
            self.note_name(name, present);
            events.extend(declared.map(|place| EventId(place as u32)));
            events.extend(vocabulary.family(present));
            events.extend(numbered.done_by_name.get(name).into_iter().flatten());
            if events.len() > found {
                continue;
            }
            if name == "done" || name.starts_with("done.") {
                let message = format!("This waits for “{name}”, and no such state can finish.");
                self.warn("never-triggered", message, "Add a final state, or choose another trigger.");
            } else {
                self.event(name);
            }
        }
        events.sort_unstable();
        events.dedup();
        program::Trigger::Events(events)
    }

    pub(super) fn steps(&mut self, steps: &[Step], depth: usize) -> Vec<program::Step> {
        if depth > MAX_STEP_DEPTH {
            let message = format!("If/else steps nest deeper than the limit of {MAX_STEP_DEPTH} levels.");
            self.error("over-limit", message, "Join their conditions with “and”.");
            return Vec::new();
        }
        steps.iter().map(|step| self.step(step, depth)).collect()
    }

    fn step(&mut self, step: &Step, depth: usize) -> program::Step {
        match step {
            Step::Do(invocation) => {
                if self.vocabulary.action(&invocation.name).is_some_and(|action| action.lasting) {
                    let message =
                        format!("“{}” takes time, and a step must be instant.", crate::words::titled(&invocation.name));
                    self.error("misplaced", message, "Give it to a state, as its “While active”.");
                }
                program::Step::Do(self.action(invocation))
            }
            Step::Set { variable, of, value } => {
                let (variable, value) = self.assignment_for(variable, of, value);
                program::Step::Set(variable, value)
            }
            Step::Raise(event) => {
                if !self.vocabulary.behaviour.is_some_and(|behaviour| behaviour.graph.has_states()) {
                    self.error("misplaced", "Only a state machine can raise an event.", "Send it to the agent itself.");
                }
                program::Step::Send(self.event_to(event, Recipient::Machine))
            }
            Step::Send(sending) => program::Step::Send(self.sending(sending)),
            Step::Log { text, value } => {
                let value =
                    (!value.is_blank()).then(|| self.typed(value, |typer| typer.formula(value, None))).flatten();
                program::Step::Log(self.tables.text(text), value.map(|typed| typed.at))
            }
            Step::If(branches) => program::Step::If(
                branches
                    .iter()
                    .map(|branch| (self.optional(&branch.when, &Type::YesNo), self.steps(&branch.steps, depth + 1)))
                    .collect(),
            ),
        }
    }
}
