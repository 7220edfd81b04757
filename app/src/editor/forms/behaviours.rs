//! A drop-down of behaviours, from which a new one can be made.

use ethogram_core::project::{Behaviour, Graph, Project};

use crate::editor::context::creating::Chosen;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

/// The behaviours that pass `offered`, and then the ways to make one.
pub fn items(project: &Project, offered: impl Fn(&Behaviour) -> bool) -> Vec<Item<Chosen>> {
    let existing = project.behaviours.iter().filter(|it| offered(it));
    let existing = existing
        .map(|it| Item::new(Chosen::Existing(it.name.clone()), &it.name).icon(widgets::icon_of(it)).help(&it.note));
    let new = [
        Item::new(Chosen::New("Goal tree", Graph::Tree(Default::default())), "New goal tree…"),
        Item::new(Chosen::New("State machine", Graph::Machine(Default::default())), "New state machine…"),
    ];
    existing.chain(new.map(|item| item.icon(icon::PLUS))).collect()
}
