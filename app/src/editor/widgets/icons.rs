//! How a behaviour's kind and a problem's gravity are shown, wherever they are listed.

use egui::{Color32, Ui};
use ethogram_core::finding::Finding;
use ethogram_core::project::{Behaviour, Graph};

use super::theme::{icon, tokens};

pub fn icon_of(behaviour: &Behaviour) -> &'static str {
    match behaviour.graph {
        Graph::Drives(_) => icon::GAUGE,
        Graph::Tree(_) => icon::TREE_STRUCTURE,
        Graph::Machine(_) => icon::GRAPH,
        Graph::Table(_) => icon::TABLE,
    }
}

pub fn kind_of(behaviour: &Behaviour) -> &'static str {
    match behaviour.graph {
        Graph::Drives(_) => "Set of drives",
        Graph::Tree(_) => "Goal tree",
        Graph::Machine(_) => "State machine",
        Graph::Table(_) => "Intention table",
    }
}

/// A shape as well as a colour, so that errors and warnings can be told apart without it.
pub fn finding_mark(ui: &Ui, finding: &Finding) -> (&'static str, Color32) {
    if finding.is_error() { (icon::X_CIRCLE, tokens(ui).failure) } else { (icon::WARNING, tokens(ui).warning) }
}
