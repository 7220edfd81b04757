//! Checks the shape that the arbiter relies on.

use crate::definition::{Aim, Amount, Behaviour, Node, Role, Task};
use crate::portable::society::{MAX_GOALS, MAX_NEEDS, MAX_RANKS};

/// What is wrong with where a node or its children stand among drives, or with a task's own numbers.
pub(super) fn mistake(behaviour: &Behaviour, index: usize, node: &Node) -> Option<&'static str> {
    let children = node.kind.children();
    let mut roles = children.iter().map(|&child| behaviour.task(child).map(|task| &task.role));
    let Some(task) = node.kind.task() else {
        return roles.any(|role| role.is_some()).then_some("part of a drive is below another kind of node");
    };
    let children_fit = match &task.role {
        Role::Arbiter(_) => roles.all(|role| matches!(role, Some(Role::Generator { .. } | Role::Goal(_)))),
        Role::Generator { .. } => children.len() <= MAX_GOALS && roles.all(|role| matches!(role, Some(Role::Goal(_)))),
        Role::Goal(_) => roles.all(|role| matches!(role, Some(Role::Plan { .. }))),
        Role::Plan { .. } => roles.all(|role| matches!(role, Some(Role::Step { .. }))),
        Role::Step { .. } => children.len() == 1 && roles.all(|role| matches!(role, None | Some(Role::Goal(_)))),
    };
    let (is_root, resources) = (matches!(task.role, Role::Arbiter(_)), behaviour.resources().map_or(0, <[_]>::len));
    let rules = [
        (!behaviour.is_machine() && is_root == (index == 0), "drives do not start at an arbiter that is the root"),
        (is_root || node.continuous.is_none(), "part of a drive is continuous"),
        (children_fit, "its children are too many, or of the wrong kind"),
        (task.needs.is_empty() || matches!(task.role, Role::Goal(_) | Role::Step { .. }), "it cannot have needs"),
        (task.needs.len() <= MAX_NEEDS, "it needs too many resources"),
        (task.needs.iter().all(|need| need.ranks.len() <= MAX_RANKS), "a need ranks things in too many ways"),
        (task.needs.iter().all(|need| (need.resource as usize) < resources), "a resource is missing"),
        (task.needs.is_sorted_by_key(|need| need.channel), "a channel comes before another need"),
        (
            task.variables().all(|variable| (variable as usize) < behaviour.scope.variables.len()),
            "a variable is missing",
        ),
        (settings(task).all(|setting| setting.is_finite() && setting >= 0.0), "a setting is negative or too large"),
    ];
    rules.into_iter().find(|rule| !rule.0).map(|rule| rule.1)
}

fn settings(task: &Task) -> impl Iterator<Item = f32> {
    task.aim().into_iter().flat_map(Aim::amounts).filter_map(Amount::fixed)
}
