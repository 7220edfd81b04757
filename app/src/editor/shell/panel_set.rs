//! The state of every panel, and the delivery of requests to them.

use crate::editor::context::{Panel, PanelRequest, PanelState, Workspace};
use crate::editor::panels;

/// Declares [`PanelSet`]. A [`Panel`] that is left out of `docked` does not compile.
macro_rules! panel_set {
    (docked { $($tab:ident => $docked:ident: $docked_state:ty,)* } others { $($other:ident: $other_state:ty,)* }) => {
        #[derive(Default)]
        pub struct PanelSet {
            $(pub $docked: $docked_state,)*
            $(pub $other: $other_state,)*
        }

        impl PanelSet {
            pub(super) fn docked(&mut self, panel: Panel) -> &mut dyn PanelState {
                match panel {
                    $(Panel::$tab => &mut self.$docked,)*
                }
            }

            pub(super) fn all(&self) -> Vec<&dyn PanelState> {
                vec![$(&self.$docked,)* $(&self.$other,)*]
            }

            pub(super) fn all_mut(&mut self) -> Vec<&mut dyn PanelState> {
                vec![$(&mut self.$docked,)* $(&mut self.$other,)*]
            }
        }
    };
}

panel_set! {
    docked {
        Diagram => diagram: panels::diagram::Canvas,
        GameModel => game_model: panels::game_model::ModelPanel,
        Tuning => tuning: panels::tuning::TuningPanel,
        Library => library: panels::library::LibraryPanel,
        Changes => changes: panels::changes::ChangesPanel,
        Arena => arena: panels::arena::ArenaPanel,
        Bench => bench: panels::bench::BenchPanel,
        Inspector => inspector: panels::inspector::InspectorPanel,
        Problems => problems: panels::problems::ProblemsPanel,
        Orders => orders: panels::orders::OrdersPanel,
        Watch => watch: panels::watch::WatchPanel,
        Log => log: panels::log::LogPanel,
        Uses => uses: panels::uses::UsesPanel,
        Timeline => timeline: panels::timeline::TimelinePanel,
        Why => why: panels::why::WhyPanel,
        Tests => testing: panels::testing::TestingPanel,
        Experiments => experiments: panels::experiments::ExperimentsPanel,
        Breakpoints => breakpoints: panels::breakpoints::BreakpointsPanel,
    }
    others {
        lesson: panels::lesson::LessonBanner,
    }
}

impl PanelSet {
    pub(super) fn deliver(&mut self, request: PanelRequest, workspace: &mut Workspace) {
        match request {
            PanelRequest::CentreOn(part) => self.diagram.centre_on(part),
            PanelRequest::ShowBinding(name) => self.inspector.show_binding(name),
            PanelRequest::ShowInModel { kind, place } => {
                self.game_model.show(kind, place);
                workspace.show(Panel::GameModel);
            }
            PanelRequest::FindUses { name, present } => {
                self.uses.look_for(name, &present);
                workspace.show(Panel::Uses);
            }
            PanelRequest::ListChanges { adaptation, temporary_sketch } => {
                self.changes.compare(*adaptation, temporary_sketch)
            }
            PanelRequest::Arena(request) => self.arena.receive(request, workspace),
            PanelRequest::Library(request) => self.library.receive(request, workspace),
        }
    }
}
