//! How a drive's goals, or a resource's holders, stand at the tick on show.

use egui::Ui;
use ethogram_core::project::Id;
use ethogram_core::recording::drives::GoalReport;

use crate::editor::context::Workspace;
use crate::editor::widgets;

const MOST_LISTED: usize = 24;

pub fn urgency(workspace: &Workspace, drive: Id) -> Option<f32> {
    workspace.arbitration()?.of_drive(drive).first()?.urgency
}

pub fn goals(ui: &mut Ui, workspace: &Workspace, card: Id) {
    let Some((report, recording)) = workspace.arbitration().zip(workspace.run.recording()) else { return };
    let concerns = |goal: &&GoalReport| {
        goal.drive == Some(card)
            || goal.held.iter().any(|grant| grant.resource == Some(card))
            || goal.obstacle().is_some_and(|lack| lack.resource == Some(card))
    };
    let mut goals: Vec<_> = report.goals.iter().filter(concerns).collect();
    goals.sort_by(|a, b| b.urgency.unwrap_or(0.0).total_cmp(&a.urgency.unwrap_or(0.0)));
    if !goals.is_empty() {
        widgets::section(ui, "In this tick", |_| ());
    }
    for goal in goals.into_iter().take(MOST_LISTED) {
        let urgency = goal.urgency.map(|urgency| format!(", urgency {urgency:.2}")).unwrap_or_default();
        ui.label(format!("{}{urgency}: {}", goal.title(recording.journal()), report.status(goal)));
        let mut held: Vec<String> = goal.held.iter().map(|grant| grant.words(recording.journal())).collect();
        held.dedup();
        if !held.is_empty() {
            widgets::faint(ui, &format!("Holds {}.", held.join(", ")));
        }
    }
}
