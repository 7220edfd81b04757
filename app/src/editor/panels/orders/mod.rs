//! A goal tree's execution orders and traversals, stepped through on the canvas with nothing running.

mod chips;
mod order_step;

use std::sync::Arc;

use egui::{Key, RichText, Ui};
use ethogram_core::orders::{Order, Orders};
use ethogram_core::project::{Graph, Id, Tree};

use crate::editor::context::commands::{KeyScope, PLAIN};
use crate::editor::context::{AnyCommand, OrderStep, Panel, PanelCommand, PanelState, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

const fn command(
    label: &'static str,
    icon: &'static str,
    key: Key,
    run: fn(&mut OrdersPanel, &mut Workspace, &egui::Context),
) -> PanelCommand<OrdersPanel> {
    PanelCommand::on_panel(label, icon, run).key(PLAIN, key).scope(KeyScope::Panel(Panel::Orders)).when(has_tree)
}

fn has_tree(_: &OrdersPanel, workspace: &Workspace) -> bool {
    open_tree(workspace).is_some()
}

/// The open behaviour, if it is of a kind that has orders.
fn open_tree(workspace: &Workspace) -> Option<&Tree> {
    match &workspace.behaviour()?.graph {
        Graph::Tree(tree) => Some(tree),
        Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_) => None,
    }
}

fn apply(panel: &mut OrdersPanel, workspace: &mut Workspace, change: impl FnOnce(&mut OrdersPanel)) {
    panel.sync(workspace);
    change(panel);
    workspace.show(Panel::Orders);
}

const BACKWARDS: PanelCommand<OrdersPanel> =
    command("Previous step of the order", icon::SKIP_BACK, Key::ArrowLeft, |panel, workspace, _| {
        apply(panel, workspace, |panel| panel.step_to(panel.step.and_then(|step| step.checked_sub(1))));
    });
const FORWARDS: PanelCommand<OrdersPanel> =
    command("Next step of the order", icon::SKIP_FORWARD, Key::ArrowRight, |panel, workspace, _| {
        apply(panel, workspace, |panel| panel.step_to(Some(panel.step.map_or(0, |step| step + 1))));
    });
const STOP: PanelCommand<OrdersPanel> =
    command("Stop stepping through the order", icon::STOP, Key::Home, |panel, workspace, _| {
        apply(panel, workspace, |panel| panel.step_to(None));
    });
const PREVIOUS: PanelCommand<OrdersPanel> =
    command("Previous order", icon::CARET_LEFT, Key::ArrowUp, |panel, workspace, _| {
        apply(panel, workspace, |panel| panel.choose(panel.view, panel.index.saturating_sub(1)));
    });
const NEXT: PanelCommand<OrdersPanel> =
    command("Next order", icon::CARET_RIGHT, Key::ArrowDown, |panel, workspace, _| {
        apply(panel, workspace, |panel| panel.choose(panel.view, panel.index.saturating_add(1)));
    });

pub const COMMANDS: &[&AnyCommand] = &[&BACKWARDS, &FORWARDS, &STOP, &PREVIOUS, &NEXT];

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    Execution,
    Level,
    Depth,
}

#[derive(Default)]
pub struct OrdersPanel {
    /// The behaviour that the orders are of, at a revision of the document.
    made_from: Option<(Id, u64)>,
    orders: Option<Orders>,
    view: View,
    index: u64,
    order: Order,
    step: Option<usize>,
    /// Made from the step when it is first shown.
    order_step: Option<Arc<OrderStep>>,
    /// The run's tick and node. When it moves on, it takes the canvas back.
    run_at: (u64, Option<Id>),
}

impl PanelState for OrdersPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.sync(workspace);
        if self.orders.is_none() {
            return widgets::empty(ui, icon::LIST_NUMBERS, "Open a goal tree to see the orders in which it can run.");
        }
        if self.count() == 0 {
            return widgets::empty(
                ui,
                icon::LIST_NUMBERS,
                "Add a goal to this tree to see the order in which it runs.",
            );
        }
        let run_at = (workspace.run.tick(), workspace.run.current().map(|moment| moment.part));
        if std::mem::replace(&mut self.run_at, run_at) != run_at {
            self.step_to(None);
        }
        widgets::padded(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.controls(ui, workspace));
            if let Some(step) = chips::show(ui, &self.order, self.step, self.view, self.order_step.is_none(), workspace)
            {
                self.step_to(Some(step));
            }
        });
        let tree = open_tree(workspace);
        if let (None, Some(step), Some(tree)) = (&self.order_step, self.step, tree) {
            self.order_step = Some(Arc::new(order_step::at(tree, &self.order, step, self.view == View::Execution)));
            ui.request_repaint();
        }
        workspace.highlights.order_step = self.order_step.clone();
    }
}

impl OrdersPanel {
    fn sync(&mut self, workspace: &Workspace) {
        let now = workspace.behaviour().map(|behaviour| (behaviour.id, workspace.document.revision()));
        if self.made_from != now {
            if self.made_from.map(|from| from.0) != now.map(|from| from.0) {
                (self.index, self.step) = (0, None);
            }
            self.made_from = now;
            self.orders = open_tree(workspace).map(Orders::of);
            let step = self.step;
            self.choose(self.view, self.index);
            self.step_to(step);
        }
    }

    fn count(&self) -> u64 {
        self.orders.as_ref().map_or(0, Orders::count)
    }

    fn choose(&mut self, view: View, index: u64) {
        (self.view, self.index) = (view, index.min(self.count().saturating_sub(1)));
        let order = |orders: &Orders| match view {
            View::Execution => orders.nth(self.index),
            View::Level => Some(Order { steps: orders.by_level(), bonds: Vec::new() }),
            View::Depth => Some(Order { steps: orders.by_depth(), bonds: Vec::new() }),
        };
        self.order = self.orders.as_ref().and_then(order).unwrap_or_default();
        self.step_to(self.step.map(|_| 0));
    }

    fn step_to(&mut self, step: Option<usize>) {
        self.step = step.zip(self.order.steps.len().checked_sub(1)).map(|(step, last)| step.min(last));
        self.order_step = None;
    }

    fn controls(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (mut view, mut number, count) = (self.view, self.index + 1, self.count());
        let mut button = |ui: &mut Ui, command: &'static AnyCommand, enabled: bool| {
            if ui.add_enabled_ui(enabled, |ui| widgets::icon_button(ui, command.icon, command.label)).inner.clicked() {
                workspace.request_command(command);
            }
        };
        let faint = |ui: &mut Ui, text: String| {
            ui.label(RichText::new(text).size(theme::SMALL_SIZE).color(tokens(ui).text_faint))
        };
        let views =
            [(View::Execution, "Execution order"), (View::Level, "Level traversal"), (View::Depth, "Depth traversal")];
        widgets::choose(ui, "Kind of order", &mut view, &views);
        if view == View::Execution && count > 1 {
            button(ui, &PREVIOUS, number > 1);
            // The field holds a float, which counts exactly only so far. The buttons go on from there.
            let mut typed = number.min(1 << 53);
            if widgets::labelled(ui.add(egui::DragValue::new(&mut typed).range(1..=count.min(1 << 53))), "Order number")
                .changed()
            {
                number = typed;
            }
            button(ui, &NEXT, number < count);
        }
        if view == View::Execution {
            faint(ui, if count == 1 { "1 of 1".to_owned() } else { format!("of {}", count_in_words(count)) });
        }
        ui.add_space(theme::GRID);
        let steps = self.order.steps.len();
        button(ui, &BACKWARDS, self.step.is_some());
        button(ui, &FORWARDS, self.step.map_or(0, |step| step + 1) < steps);
        button(ui, &STOP, self.step.is_some());
        self.step.into_iter().for_each(|step| _ = faint(ui, format!("Step {} of {steps}", step + 1)));
        if (view, number) != (self.view, self.index + 1) {
            self.choose(view, number - 1);
        }
    }
}

/// The count saturates, so its greatest value is only a lower bound.
fn count_in_words(count: u64) -> String {
    if count == u64::MAX {
        return "more than 18 quintillion".to_owned();
    }
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
