//! A recording of version 1 was made before some rules were corrected, so its replay can part from it with no edit.

use ethogram_compiler::words::spaced;
use ethogram_runtime::internal::definition::{BehaviourKind, Definition, NodeKind, Op, Trigger};
use ethogram_runtime::{ActionId, Status};

use super::replay::Divergence;

/// Why the diagram is not lit from the tick at which the replay parted.
pub(super) fn explain(definition: &Definition, divergence: &Divergence) -> String {
    let name = &definition.behaviours[0].name;
    let tick = divergence.tick;
    let suspects = match &corrected_rules(definition)[..] {
        [] => String::new(),
        rules => format!(": {}", rules.join("; ")),
    };
    format!(
        "The diagram is not lit from tick {tick} on. {} Release 0.1.0 made this recording, so unless “{name}” has \
         been edited, the cause is a rule that has since been corrected{suspects}.",
        what_differs(definition, divergence)
    )
}

fn what_differs(definition: &Definition, divergence: &Divergence) -> String {
    let actions = |actions: &[ActionId]| {
        let names = actions.iter().map(|action| format!("“{}”", spaced(&definition.actions[action.index()].name)));
        if actions.is_empty() { "no action".to_owned() } else { Vec::from_iter(names).join(", then ") }
    };
    let result = |status| match status {
        Status::Running => "running",
        Status::Success => "true",
        Status::Failure => "false",
    };
    let Divergence { recorded, replayed, .. } = divergence;
    if recorded.actions == replayed.actions {
        format!("In that tick it was {}, and would now be {}.", result(recorded.status), result(replayed.status))
    } else {
        format!("In that tick it ran {}, and would now run {}.", actions(&recorded.actions), actions(&replayed.actions))
    }
}

/// Those that are about something that the program has.
fn corrected_rules(definition: &Definition) -> Vec<&'static str> {
    let behaviours = &definition.behaviours;
    let has_node =
        |test: fn(&NodeKind) -> bool| behaviours.iter().flat_map(|it| &it.nodes).any(|node| test(&node.kind));
    let has_cooldown = has_node(|kind| matches!(kind, NodeKind::Cooldown { .. }));
    let mut transitions = behaviours.iter().flat_map(|behaviour| &behaviour.transitions);
    let has_timer = has_cooldown
        || has_node(|kind| matches!(kind, NodeKind::Wait { .. }))
        || has_node(|kind| matches!(kind, NodeKind::TimeLimit { .. }))
        || transitions.any(|transition| matches!(transition.trigger, Trigger::After(_)));
    let scopes = || behaviours.iter().map(|behaviour| &behaviour.scope).chain([&definition.agent]);
    let hears =
        scopes().flat_map(|scope| &scope.expressions).any(|expr| matches!(expr.op, Op::Heard(_) | Op::Field(..)));
    let has_rate = scopes().flat_map(|scope| &scope.variables).any(|variable| variable.rate.is_some());
    let calls_machine = behaviours[1..].iter().any(|behaviour| behaviour.is_machine());
    let has_drives = behaviours.iter().any(|behaviour| behaviour.kind() == BehaviourKind::Drives);
    let rules = [
        (has_timer, "no time is lost between timers"),
        (has_cooldown, "a Cooldown gives way while it counts, and a failed test does not spend it"),
        (hears, "each event has its own turn, and a reaction runs to its end"),
        (calls_machine, "a called machine hears events in turn and keeps its history"),
        (has_rate, "a rate is summed exactly"),
        (has_drives, "an achieved goal is pursued again"),
    ];
    rules.into_iter().filter(|(applies, _)| *applies).map(|(_, rule)| rule).collect()
}
