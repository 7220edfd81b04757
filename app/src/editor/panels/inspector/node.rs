//! The settings of a goal tree's node.

use egui::Ui;
use ethogram_core::edit;
use ethogram_core::project::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::words::{Words, kind_name};

use crate::editor::forms::builder::Wanted;
use crate::editor::forms::{Form, name, readable, settings};
use crate::editor::widgets::{self, Item, Shown};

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
        self.running_and_ending(ui, &mut node);
        ui.separator();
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
            NodeKind::Condition(test) => self.formula(ui, "True if", test, Wanted::condition().drawing()),
            NodeKind::Action(action) => self.running_action(ui, "Do", action),
            NodeKind::Call(call) => self.call(ui, call),
            NodeKind::Set { variable, of, value } => self.assignment(ui, variable, of, value),
            NodeKind::Send(sending) => self.sending(ui, sending),
            NodeKind::Goal { only_while, needs_action, .. } => {
                self.formula(ui, "Only while", only_while, Wanted::condition().or_blank("always").drawing());
                let help = "It is false if its action fails. Otherwise it is true whatever the action’s result.";
                widgets::property(ui, "Result", |ui| {
                    widgets::checkbox(ui, "Needs its action", needs_action).on_hover_text(help)
                });
            }
            NodeKind::Group { .. } => {
                // Finding the side walks the whole tree, so it is done once for each edit.
                let (key, revision) = (egui::Id::new(("side", node.id)), self.workspace.document.revision());
                let known =
                    ui.data(|data| data.get_temp::<(u64, Option<Side>)>(key)).filter(|known| known.0 == revision);
                let side = known.map_or_else(|| side_of(tree, node.id), |known| known.1);
                ui.data_mut(|data| data.insert_temp(key, (revision, side)));
                group(ui, &mut node.kind, side);
            }
            NodeKind::Wait { seconds, up_to, event } => self.wait(ui, seconds, up_to, event),
            NodeKind::Repeat { times, retry, .. } => {
                let wanted = Wanted::of(Type::Whole).within(Some(Range(0.0, i32::MAX.into())));
                self.formula(ui, "Times", times, wanted.drawing());
                let endings = [(false, "A round is false"), (true, "A round is true (retry)")];
                widgets::property(ui, "Or until", |ui| widgets::choose(ui, "Or until", retry, &endings));
            }
            NodeKind::TimeLimit { seconds, .. } => self.formula(ui, "Limit", seconds, Wanted::seconds().drawing()),
            NodeKind::Cooldown { seconds, after_success, .. } => {
                self.formula(ui, "Rest for", seconds, Wanted::seconds().drawing());
                let occasions = [(false, "After any run"), (true, "Only after a success")];
                widgets::property(ui, "Counts", |ui| widgets::choose(ui, "Counts", after_success, &occasions));
            }
            NodeKind::ForEach { .. } => self.for_each_node(ui, &mut node.kind),
            NodeKind::Not(_) => _ = widgets::faint(ui, "True when its child is false, and false when it is true."),
            NodeKind::Priority { falls_through, .. } => {
                widgets::faint(ui, "In every tick, the first row that applies runs.");
                let answers = [(true, "Try the next row"), (false, "Be false")];
                widgets::property(ui, "If a row fails", |ui| {
                    widgets::choose(ui, "If a row fails", falls_through, &answers)
                });
            }
            NodeKind::WeightedChoice { draws_again, .. } => {
                widgets::faint(ui, "One child is drawn, the heavier ones more often.");
                let answers = [(false, "Be false"), (true, "Draw among the rest")];
                widgets::property(ui, "If one fails", |ui| widgets::choose(ui, "If one fails", draws_again, &answers));
            }
        }
    }

    fn wait(&mut self, ui: &mut Ui, seconds: &mut Formula, up_to: &mut Formula, event: &mut String) {
        self.formula(ui, "Time", seconds, Wanted::seconds().or_blank("no time limit").drawing());
        if !seconds.is_blank() || !up_to.is_blank() {
            self.formula(ui, "Or up to", up_to, Wanted::seconds().or_blank("exactly that time").drawing());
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
            self.formula(ui, "Until", until, Wanted::condition().or_blank("without end").drawing());
            let answers = [(false, "Give up"), (true, "Keep trying")];
            widgets::property(ui, "If it fails", |ui| widgets::choose(ui, "If it fails", keep_trying, &answers));
        }
    }

    /// The settings that a node of any kind can have.
    fn running_and_ending(&mut self, ui: &mut Ui, node: &mut Node) {
        widgets::section(ui, "How it runs and ends", |_| ());
        widgets::property(ui, "May run", |ui| {
            let mut is_limited = node.run_limit.is_some();
            if widgets::choose(ui, "May run", &mut is_limited, &[(false, "Any number of times"), (true, "At most")]) {
                node.run_limit = is_limited.then_some(1);
            }
            if let Some(limit) = &mut node.run_limit {
                let unit = if *limit == 1 { "time" } else { "times" };
                widgets::number_field(ui, "Run limit", limit, 1..=u32::MAX, unit).on_hover_text(settings::RUN_LIMIT);
            }
        });
        let results = [(None, "With its own result"), (Some(true), "Always true"), (Some(false), "Always false")];
        widgets::property(ui, "Ends", |ui| widgets::choose(ui, "Ends", &mut node.forced, &results));
        if node.uninterruptible || !node.kind.is_instant() {
            settings::uninterruptible(ui, &mut node.uninterruptible);
        }
        self.steps(ui, "To clean up", &mut node.clean_up);
    }
}

fn group(ui: &mut Ui, kind: &mut NodeKind, side: Option<Side>) {
    let manner = kind.manner(side);
    let follows_one_child = manner.is_some_and(Manner::follows_one_child);
    let NodeKind::Group { op, pace, stop_early, resumes, .. } = kind else { return };
    if *stop_early || !follows_one_child {
        let ops = [(GroupOp::And, "All children are (AND)"), (GroupOp::Or, "Any child is (OR)")];
        widgets::property(ui, "True if", |ui| widgets::choose(ui, "True if", op, &ops));
    }
    let usual =
        if Pace::usual(*op, side) == Pace::Together { "As usual here: together" } else { "As usual here: in order" };
    let manners = [
        (None, usual),
        (Some(Manner::InOrder), "In order"),
        (Some(Manner::Shuffled), "In shuffled order"),
        (Some(Manner::TakingTurns), "Taking turns, one each time"),
        (Some(Manner::Together), "Together"),
        (Some(Manner::EndingWithFirst), "Together, until child 1 ends"),
    ];
    let is_usual = pace.is_none() && matches!(manner, Some(Manner::InOrder | Manner::Together));
    let mut chosen = manner.filter(|_| !is_usual);
    let changed = widgets::property(ui, "Run them", |ui| {
        let changed = widgets::choose(ui, "Run the children", &mut chosen, &manners);
        if *stop_early || !follows_one_child {
            widgets::checkbox(ui, "Stop early", stop_early)
                .on_hover_text("It ends with the first child that decides it.");
        }
        changed
    });
    let help = "After an interruption, it carries on with what it had not finished. Otherwise it begins afresh.";
    settings::switch(ui, "If stopped", "Resume from there", resumes, help);
    if changed {
        kind.set_manner(chosen);
    }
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
