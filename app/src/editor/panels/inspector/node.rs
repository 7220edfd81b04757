//! The settings of a goal tree's node.

use egui::Ui;
use ethogram_core::edit;
use ethogram_core::project::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::words::{Words, kind_name};

use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, name, order_buttons, readable};
use crate::editor::widgets::{self, Item, Shown};

/// A row's condition or an option's weight, with its label.
type Setting<'a> = (&'static str, &'a mut Formula, Wanted);

impl Form<'_, '_> {
    pub(super) fn node(&mut self, ui: &mut Ui, behaviour: &Behaviour, tree: &Tree, original: &Node) {
        let (mut node, id) = (original.clone(), original.id);
        let kind = kind_name(&node.kind);
        let kind = if node.continuous.is_some() { format!("{kind}, continuous") } else { kind.into() };
        widgets::title(ui, &Words::new(self.vocabulary).node(&node), &kind);
        name::row(ui, self.workspace, Name::Part { behaviour: behaviour.id, id }, &node.name);
        self.settings(ui, tree, &mut node);
        if node.kind.can_be_continuous() || node.continuous.is_some() {
            self.continuity(ui, &mut node.continuous);
        }
        self.children(ui, tree, &mut node.kind);
        self.note(ui, &mut node.note);
        widgets::property(ui, "", |ui| {
            widgets::checkbox(ui, "Disabled", &mut node.disabled)
                .on_hover_text("It runs as if this branch were not there.")
        });
        self.silenced(ui, &mut node.silenced);
        self.problems(ui, Some(behaviour.id), Some(id));
        if node != *original {
            self.commit_in("change a node", |behaviour| edit::node_mut(behaviour, id).map(|stored| *stored = node));
        }
    }

    fn settings(&mut self, ui: &mut Ui, tree: &Tree, node: &mut Node) {
        match &mut node.kind {
            NodeKind::Condition(test) => self.formula(ui, "True if", test, Wanted::condition()),
            NodeKind::Action(action) => self.action(ui, "Do", action, false),
            NodeKind::Call(call) => self.call(ui, call),
            NodeKind::Set { variable, value } => self.assignment(ui, variable, value),
            NodeKind::Send(sending) => self.sending(ui, sending),
            NodeKind::Goal { only_while, needs_action, .. } => {
                self.formula(ui, "Only while", only_while, Wanted::condition().or_blank("always"));
                let help = "It is false if its action fails. Otherwise it is true whatever the action’s result.";
                widgets::property(ui, "Result", |ui| {
                    widgets::checkbox(ui, "Needs its action", needs_action).on_hover_text(help)
                });
            }
            NodeKind::Group { op, pace, stop_early, .. } => {
                // Finding the side walks the whole tree, so it is done once for each edit.
                let (key, revision) = (egui::Id::new(("side", node.id)), self.workspace.document.revision());
                let known =
                    ui.data(|data| data.get_temp::<(u64, Option<Side>)>(key)).filter(|known| known.0 == revision);
                let side = known.map_or_else(|| side_of(tree, node.id), |known| known.1);
                ui.data_mut(|data| data.insert_temp(key, (revision, side)));
                group(ui, op, pace, stop_early, side);
            }
            NodeKind::Wait { seconds, up_to, event } => self.wait(ui, seconds, up_to, event),
            NodeKind::Repeat { times, .. } => {
                self.formula(ui, "Times", times, Wanted::of(Type::Whole).within(Some(Range(0.0, i32::MAX.into()))));
            }
            NodeKind::TimeLimit { seconds, .. } => self.formula(ui, "Limit", seconds, Wanted::seconds()),
            NodeKind::Cooldown { seconds, .. } => self.formula(ui, "Rest for", seconds, Wanted::seconds()),
            NodeKind::ForEach { things, .. } => self.formula(ui, "Among", things, Wanted::of(Type::Things)),
            NodeKind::Not(_) => _ = widgets::faint(ui, "True when its child is false, and false when it is true."),
            NodeKind::Priority { .. } => _ = widgets::faint(ui, "In every tick, the first row that applies runs."),
            NodeKind::WeightedChoice { .. } => {
                _ = widgets::faint(ui, "One child is drawn, the heavier ones more often.")
            }
        }
    }

    fn wait(&mut self, ui: &mut Ui, seconds: &mut Formula, up_to: &mut Formula, event: &mut String) {
        self.formula(ui, "Time", seconds, Wanted::seconds().or_blank("no time limit"));
        if !seconds.is_blank() || !up_to.is_blank() {
            self.formula(ui, "Or up to", up_to, Wanted::seconds().or_blank("exactly that time"));
        }
        let text = readable(event);
        let exists = self.vocabulary.event(event).is_some();
        let shown = if event.is_empty() { Shown::Unset("no event") } else { Shown::checked(&text, exists) };
        let items = || [Item::new(Some(String::new()), "no event")].into_iter().chain(self.event_items()).collect();
        if let Some(chosen) = widgets::property(ui, "Or event", |ui| widgets::pick_shown(ui, "Event", shown, items)) {
            *event = chosen.unwrap_or_else(|| self.new_event());
        }
    }

    fn continuity(&mut self, ui: &mut Ui, continuous: &mut Option<Continuous>) {
        let mut on = continuous.is_some();
        let checkbox = widgets::property(ui, "Repeat", |ui| widgets::checkbox(ui, "Continuous", &mut on));
        if checkbox.on_hover_text("It goes on, beginning afresh if it ends, until a condition holds.").changed() {
            *continuous = on.then(Continuous::default);
        }
        if let Some(Continuous { until, keep_trying }) = continuous {
            self.formula(ui, "Until", until, Wanted::condition().or_blank("without end"));
            let answers = [(false, "Give up"), (true, "Keep trying")];
            widgets::property(ui, "If it fails", |ui| widgets::choose(ui, "If it fails", keep_trying, &answers));
        }
    }

    /// The children in their order, each with its row's condition or its weight.
    fn children(&mut self, ui: &mut Ui, tree: &Tree, kind: &mut NodeKind) {
        const MOST_LISTED: usize = 50;
        let children: Vec<(Id, Option<Setting<'_>>)> = match kind {
            NodeKind::Group { children, .. } => children.iter().map(|&child| (child, None)).collect(),
            NodeKind::Priority { rows, .. } => {
                let wanted = Wanted::condition().or_blank("otherwise");
                rows.iter_mut().map(|row| (row.child, Some(("When", &mut row.when, wanted.clone())))).collect()
            }
            NodeKind::WeightedChoice { options, .. } => {
                let wanted = Wanted::seconds().unit("");
                options.iter_mut().map(|it| (it.child, Some(("Weight", &mut it.weight, wanted.clone())))).collect()
            }
            NodeKind::Condition(_) | NodeKind::Action(_) | NodeKind::Call(_) => return,
            NodeKind::Set { .. } | NodeKind::Send(_) | NodeKind::Wait { .. } => return,
            // Their children have no order to change.
            NodeKind::Goal { .. } | NodeKind::Not(_) => return,
            NodeKind::Repeat { .. }
            | NodeKind::TimeLimit { .. }
            | NodeKind::Cooldown { .. }
            | NodeKind::ForEach { .. } => return,
        };
        widgets::section(ui, "Children", |_| ());
        let count = children.len();
        if count == 0 {
            widgets::faint(ui, "Drag from its socket on the diagram to add one.");
        }
        for (place, (child, setting)) in children.into_iter().enumerate().take(MOST_LISTED) {
            let name = tree.nodes.get(&child).map_or("Missing".into(), |node| Words::new(self.vocabulary).node(node));
            ui.push_id((child, place), |ui| {
                let text = |ui: &mut Ui| _ = ui.add(egui::Label::new(format!("{}.  {name}", place + 1)).truncate());
                if let Some(to) = widgets::line_with(ui, text, |ui| order_buttons(ui, &name, place, count)) {
                    self.edit_graph("reorder", move |behaviour, _| edit::reorder(behaviour, child, to));
                }
                if let Some((label, formula, wanted)) = setting {
                    widgets::property(ui, label, |ui| {
                        let label = format!("{label} for row {}", place + 1);
                        builder::formula(ui, &label, formula, &wanted, self.vocabulary)
                    });
                }
            });
        }
        if count > MOST_LISTED {
            widgets::faint(ui, &format!("Only the first {MOST_LISTED} of {count} are listed."));
        }
    }
}

fn group(ui: &mut Ui, op: &mut GroupOp, pace: &mut Option<Pace>, stop_early: &mut bool, side: Option<Side>) {
    let ops = [(GroupOp::And, "All children are (AND)"), (GroupOp::Or, "Any child is (OR)")];
    widgets::property(ui, "True if", |ui| widgets::choose(ui, "True if", op, &ops));
    let usual =
        if Pace::usual(*op, side) == Pace::Together { "As usual here: together" } else { "As usual here: in order" };
    let paces = [(None, usual), (Some(Pace::InOrder), "In order"), (Some(Pace::Together), "Together")];
    widgets::property(ui, "Run them", |ui| {
        widgets::choose(ui, "Run the children", pace, &paces);
        widgets::checkbox(ui, "Stop early", stop_early).on_hover_text("It ends with the first child that decides it.");
    });
}

/// Which part of the nearest goal above it a node belongs to.
fn side_of(tree: &Tree, mut id: Id) -> Option<Side> {
    let mut parents = tree.parents();
    loop {
        match parents.remove(&id)? {
            (_, Slot::Side(side)) => return Some(side),
            (parent, _) => id = parent,
        }
    }
}
