//! What the plug-in adds to an app.

use bevy_app::{App, Last, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetServer, AssetTrackingSystems, Assets};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;

use crate::export::{ExportLoader, report_failed_loads};
use crate::game::Outputs;
use crate::inbox::Inbox;
use crate::lasting::Runs;
use crate::problem::log_problems;
use crate::runner::{RunnerSlot, run_agents};
use crate::things::Things;
use crate::{Export, Problem};

/// Ticks every [`Agent`](crate::Agent) that is due, once a frame. To load exports, add it after Bevy's `AssetPlugin`.
pub struct EthogramPlugin {
    schedule: InternedScheduleLabel,
}

/// The system that ticks the agents. Order against it any system of the same schedule that finishes actions.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentSystems;

/// It ticks in `PreUpdate`, so that systems in `Update` carry out an action in the frame in which it starts.
impl Default for EthogramPlugin {
    fn default() -> Self {
        Self::in_schedule(PreUpdate)
    }
}

impl EthogramPlugin {
    /// Ticks in another schedule, such as `FixedPreUpdate`, with that schedule's `Time`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Plugin for EthogramPlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<AssetServer>() {
            app.init_asset::<Export>().register_asset_loader(ExportLoader);
            app.add_systems(PreUpdate, report_failed_loads.after(AssetTrackingSystems));
        } else {
            app.init_resource::<Assets<Export>>();
        }
        app.init_resource::<Time>()
            .init_resource::<RunnerSlot>()
            .init_resource::<Inbox>()
            .init_resource::<Things>()
            .init_resource::<Runs>()
            .init_resource::<Outputs>()
            .add_message::<Problem>()
            .add_systems(self.schedule, run_agents.in_set(AgentSystems).after(AssetTrackingSystems))
            .add_systems(Last, log_problems);
    }
}
