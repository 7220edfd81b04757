//! The settings of a state.

use egui::Ui;
use ethogram_core::edit;
use ethogram_core::project::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::words::Words;

use crate::editor::context::Location;
use crate::editor::forms::{Form, action_items, builder, name, order_buttons, settings};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

const KINDS: [(StateKind, &str); 6] = [
    (StateKind::Plain, "State"),
    (StateKind::Parallel, "Parallel regions"),
    (StateKind::Final, "Final state"),
    (StateKind::Failure, "Final state, failing"),
    (StateKind::ShallowHistory, "History"),
    (StateKind::DeepHistory, "Deep history"),
];

/// What the designer did to a list of states.
pub(super) enum Targeting {
    /// In place of one that is there, or as well as the others.
    Enter {
        leaving: Option<Id>,
        target: Id,
    },
    Drop(Id),
}

impl Targeting {
    pub fn apply(self, targets: &mut Vec<Id>) {
        match self {
            Self::Enter { target, .. } if targets.contains(&target) => {}
            Self::Enter { leaving, target } => match targets.iter_mut().find(|id| Some(**id) == leaving) {
                Some(place) => *place = target,
                None => targets.push(target),
            },
            Self::Drop(id) => targets.retain(|other| *other != id),
        }
    }
}

/// A drop-down for each target and a button for one more, among the states within `scope`.
pub(super) fn targets(
    ui: &mut Ui,
    label: &str,
    machine: &Machine,
    ids: &[Id],
    scope: Option<Id>,
    none: &str,
) -> Option<Targeting> {
    let items = || {
        let (parents, within) = (machine.parents(), scope.map(|scope| machine.with_insides(&[scope])));
        let offered = |id: &Id| Some(*id) != scope && within.as_ref().is_none_or(|within| within.contains(id));
        let item = |id: Id| {
            let parent = parents.get(&id).and_then(|parent| machine.states.get(parent));
            Item::new(Some(id), &machine.states[&id].name)
                .detail(parent.map_or(String::new(), |it| format!("in {}", it.name)))
        };
        machine.document_order().into_iter().filter(offered).map(item).collect::<Vec<_>>()
    };
    widgets::property(ui, label, |ui| {
        let mut change = None;
        for (place, &id) in ids.iter().enumerate() {
            let shown =
                machine.states.get(&id).map_or(Shown::Broken("A missing state"), |state| Shown::Chosen(&state.name));
            let (label, drop) = if ids.len() == 1 {
                (label.into(), none)
            } else {
                (format!("{label} {}", place + 1), "Remove this one")
            };
            let chosen =
                widgets::pick_shown(ui, &label, shown, || items().into_iter().chain([Item::new(None, drop)]).collect());
            let enter = |target| Targeting::Enter { leaving: Some(id), target };
            change = chosen.map(|chosen| chosen.map_or(Targeting::Drop(id), enter)).or(change);
        }
        let added = if ids.is_empty() {
            widgets::pick_shown(ui, label, Shown::Unset(none), items)
        } else if machine.states.values().any(|state| state.kind == StateKind::Parallel) {
            widgets::pick_from(&widgets::icon_button(ui, icon::PLUS, "Also enter a state of another region"), "", items)
        } else {
            None
        };
        added.flatten().map(|target| Targeting::Enter { leaving: None, target }).or(change)
    })
}

impl Form<'_, '_> {
    pub(super) fn state(&mut self, ui: &mut Ui, behaviour: &Behaviour, machine: &Machine, original: &State) {
        let (mut state, id) = (original.clone(), original.id);
        widgets::title(ui, &state.name, KINDS[state.kind as usize].1);
        name::row(ui, self.workspace, Name::Part { behaviour: behaviour.id, id }, &state.name);
        widgets::property(ui, "Kind", |ui| {
            let mut kind = state.kind;
            if widgets::choose(ui, "Kind of state", &mut kind, &KINDS) {
                self.edit_graph("change a state’s kind", move |behaviour, _| {
                    edit::change_state_kind(behaviour, id, kind)
                });
            }
            if matches!(kind, StateKind::Plain | StateKind::Parallel)
                && widgets::flat_button(ui, icon::ARROW_SQUARE_IN, "Open inside").clicked()
            {
                self.workspace.open(Location { behaviour: behaviour.id, inside: Some(id) });
            }
        });
        // What a kind has no use for is still shown while it holds something, so that it can be removed.
        let (is_history, is_final) = (state.kind.is_history(), state.kind.is_final());
        if !(is_history || is_final) || state.body.is_some() {
            self.body(ui, &mut state.body);
        }
        if !(is_history || is_final) || state.uninterruptible {
            settings::uninterruptible(ui, &mut state.uninterruptible);
        }
        self.start(ui, machine, &mut state);
        for (heading, steps) in [("On entry", &mut state.entry), ("On exit", &mut state.exit)] {
            if !is_history || !steps.is_empty() {
                self.steps(ui, heading, steps);
            }
        }
        if !is_history {
            self.transitions(ui, machine, original);
        }
        ui.separator();
        self.note(ui, &mut state.note);
        self.ratings(ui, &mut state.descriptors);
        widgets::property(ui, "", |ui| {
            widgets::checkbox(ui, "Disabled", &mut state.disabled)
                .on_hover_text("The machine runs as if this state, and the transitions to it, were not there.")
        });
        self.silenced(ui, &mut state.silenced);
        self.problems(ui, Some(behaviour.id), Some(id));
        if state != *original {
            self.commit_in("change a state", |behaviour| edit::state_mut(behaviour, id).map(|stored| *stored = state));
        }
    }

    fn body(&mut self, ui: &mut Ui, body: &mut Option<Body>) {
        let vocabulary = self.vocabulary;
        let shown = match body.as_ref().map(|body| &body.work) {
            None => "Does nothing",
            Some(Work::Action(_)) => "Does an action",
            Some(Work::Call(_)) => "Runs a behaviour",
        };
        let items = || {
            let kinds = [
                Item::new(None, "Does nothing"),
                Item::new(Some(Work::Action(Invocation::default())), "Does an action"),
                Item::new(Some(Work::Call(Invocation::default())), "Runs a behaviour"),
            ];
            let performed = |name: String| {
                let parameters = vocabulary.action(&name).map_or(&[][..], |action| &action.parameters);
                let arguments = builder::starting_arguments(&Arguments::default(), parameters);
                Some(Work::Action(Invocation { name, arguments, ..Invocation::default() }))
            };
            let actions = action_items(vocabulary, false).into_iter().map(|item| item.map(performed).only_in_search());
            kinds.into_iter().chain(actions).collect()
        };
        match (widgets::property(ui, "While active", |ui| widgets::pick(ui, "While active", shown, items)), &*body) {
            (Some(Some(Work::Call(_))), Some(Body { work: Work::Call(_), .. })) | (None, _) => {}
            (Some(Some(Work::Action(new))), Some(Body { work: Work::Action(_), .. })) if new.name.is_empty() => {}
            (Some(work), _) => *body = work.map(Body::usual),
        }
        let Some(Body { work, repeat }) = body else { return };
        match work {
            Work::Action(action) => self.running_action(ui, "Do", action),
            Work::Call(call) => self.call(ui, call),
        }
        let answers = [(false, "Wait"), (true, "Begin again")];
        widgets::property(ui, "When it ends", |ui| widgets::choose(ui, "When it ends", repeat, &answers));
    }

    fn start(&mut self, ui: &mut Ui, machine: &Machine, state: &mut State) {
        let nests = state.kind == StateKind::Plain && !state.children.is_empty();
        if !nests && !state.kind.is_history() && state.initial.is_empty() && state.initial_steps.is_empty() {
            return;
        }
        let (label, scope) = match state.kind.is_history() {
            true => ("At first", machine.parents().get(&state.id).copied()),
            false => ("Starts in", Some(state.id)),
        };
        if let Some(change) = targets(ui, label, machine, &state.initial, scope, "The first state") {
            change.apply(&mut state.initial);
        }
        self.steps(ui, "On the way there", &mut state.initial_steps);
    }

    fn transitions(&mut self, ui: &mut Ui, machine: &Machine, state: &State) {
        let source = state.id;
        if state.kind.is_final() && state.transitions.is_empty() {
            return;
        }
        let button = widgets::section_adding(ui, "Transitions, in the order they are tried", "Add a transition");
        let items = || {
            let states = machine
                .document_order()
                .into_iter()
                .map(|id| Item::new(Some(id), format!("To {}", machine.states[&id].name)));
            states.chain([Item::new(None, "Stay, and only run steps")]).collect()
        };
        if let Some(target) = widgets::pick_from(&button, "", items)
            && let Some(behaviour) = self.vocabulary.behaviour
        {
            let link = |behaviour: &mut Behaviour, ids: &mut Ids| edit::link(behaviour, ids, source, target);
            match self.workspace.document.edit_behaviour("add a transition", behaviour.id, link) {
                Ok(id) => self.workspace.select([id]),
                Err(refusal) => self.workspace.notify(refusal.0),
            }
        }
        for (place, transition) in state.transitions.iter().enumerate() {
            let names: Vec<&str> =
                transition.targets.iter().filter_map(|id| Some(&*machine.states.get(id)?.name)).collect();
            let to = if names.is_empty() { "Stay".into() } else { names.join(", ") };
            let (id, text) = (transition.id, format!("{to}, {}", Words::new(self.vocabulary).transition(transition)));
            let mut opened = false;
            let row = |ui: &mut Ui| opened = widgets::list_row(ui, icon::ARROW_RIGHT, &text, false).clicked();
            if let Some(to) = widgets::line_with(ui, row, |ui| order_buttons(ui, &text, place, state.transitions.len()))
            {
                self.edit_graph("reorder", move |behaviour, _| {
                    edit::change_rank(behaviour, id, to as isize - place as isize)
                });
            }
            if opened {
                self.workspace.select([id]);
            }
        }
    }
}
