//! The panels by name, and what the shell asks of each.

use std::any::Any;

use egui::{Context, Ui};
use serde::{Deserialize, Serialize};

use super::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Panel {
    Diagram,
    GameModel,
    Tuning,
    Library,
    Changes,
    Arena,
    Bench,
    Inspector,
    Problems,
    Orders,
    Watch,
    Log,
    Uses,
    Timeline,
    Why,
    Tests,
    Experiments,
    Breakpoints,
}

impl Panel {
    pub const ALL: [Self; 18] = {
        use Panel::*;
        [
            Diagram,
            GameModel,
            Tuning,
            Library,
            Changes,
            Arena,
            Bench,
            Inspector,
            Problems,
            Orders,
            Watch,
            Log,
            Uses,
            Timeline,
            Why,
            Tests,
            Experiments,
            Breakpoints,
        ]
    };

    pub fn title(self) -> &'static str {
        match self {
            Self::Diagram => "Diagram",
            Self::GameModel => "Game model",
            Self::Tuning => "Tuning",
            Self::Library => "Library",
            Self::Changes => "Changes",
            Self::Arena => "Arena",
            Self::Bench => "Bench",
            Self::Inspector => "Inspector",
            Self::Problems => "Problems",
            Self::Orders => "Orders",
            Self::Watch => "Watch",
            Self::Log => "Log",
            Self::Uses => "Uses",
            Self::Timeline => "Timeline",
            Self::Why => "Why?",
            Self::Tests => "Tests",
            Self::Experiments => "Experiments",
            Self::Breakpoints => "Breakpoints",
        }
    }

    /// The id for a panel's own surface, which can hold the focus without taking the panel's keys away.
    pub fn focus_id(self) -> egui::Id {
        egui::Id::new(("surface", self))
    }
}

/// A panel's own state. The shell makes it afresh for each project.
pub trait PanelState: Any {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace);

    /// Runs after each round of requests, whether or not the panel is seen.
    fn catch_up(&mut self, _ctx: &Context, _workspace: &mut Workspace) {}

    /// Shows any form of its own in front of the whole window. It is not called while a dialog is open.
    fn modal(&mut self, _ctx: &Context, _workspace: &mut Workspace) {}

    /// Whether it waits for another thread before it can show what was asked for.
    fn is_busy(&self) -> bool {
        false
    }
}
