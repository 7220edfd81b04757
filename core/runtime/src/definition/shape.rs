//! Hashes of a behaviour's structure, which tell whether a state that was made for one version fits another.

use super::table::Table;
use super::{Behaviour, Definition, NodeKind, Role, Scope, Task, Trigger, Variable};
use crate::Type;
use crate::portable::save::{key_of, stir};

/// A hash of all that a saved state depends on. Saved states hold it, so what goes into it must never change.
pub fn shape_of(definition: &Definition) -> u64 {
    let hash = |parts: &mut dyn Iterator<Item = u64>| parts.fold(1, stir);
    let variables = |scope: &Scope| {
        let kind = |ty| {
            [Type::YesNo, Type::Whole, Type::Number, Type::Text, Type::Thing, Type::Position]
                .iter()
                .position(|&one| one == ty)
        };
        let each = |variable: &Variable| {
            let plain = stir(key_of(&variable.name), kind(variable.ty).map_or(6, |kind| kind as u64));
            variable.per_thing.map_or(plain, |_| stir(plain, key_of("for each thing")))
        };
        scope.variables.iter().map(each).fold(0, u64::wrapping_add)
    };
    let mut shapes = vec![0; definition.behaviours.len()];
    for (index, behaviour) in definition.behaviours.iter().enumerate().rev() {
        let nodes = behaviour.nodes.iter().map(|node| {
            let (kind, detail) = match &node.kind {
                NodeKind::Action(call) => {
                    let action = &definition.actions[call.action.index()];
                    (
                        if action.lasting { "lasting" } else { "instant" },
                        if action.lasting { key_of(&action.name) } else { 0 },
                    )
                }
                NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) => ("instant", 0),
                NodeKind::Goal { condition, .. } => ("goal", u64::from(condition.is_some())),
                NodeKind::Group { together, order, resumes, .. } => {
                    ("group", u64::from(*together) | (*order as u64) << 1 | u64::from(*resumes) << 3)
                }
                NodeKind::ForEach(each) => ("for each", each.at_most.into()),
                NodeKind::Priority(_) => ("priority", 0),
                NodeKind::Call { behaviour, .. } => ("call", shapes[*behaviour as usize]),
                NodeKind::Not(_) => ("not", 0),
                NodeKind::Task(task) => ("task", shape_of_task(behaviour, task)),
                NodeKind::Wait { .. } => ("wait", 0),
                NodeKind::Repeat { .. } => ("repeat", 0),
                NodeKind::TimeLimit { .. } => ("time limit", 0),
                NodeKind::Cooldown { .. } => ("cooldown", 0),
                NodeKind::WeightedChoice(_) => ("weighted choice", 0),
            };
            let settings = u64::from(node.continuous.is_some()) | u64::from(node.settings.uninterruptible) << 1;
            let own = [key_of(&node.id), key_of(kind), detail, settings];
            hash(&mut own.into_iter().chain(node.kind.children().into_iter().map(u64::from)))
        });
        let states = behaviour.states.iter().map(|state| {
            let kind = state.kind as u64 | u64::from(state.uninterruptible) << 8;
            hash(&mut [key_of(&state.id), state.parent.into(), kind].into_iter())
        });
        let timers = behaviour.transitions.iter().filter(|transition| matches!(transition.trigger, Trigger::After(_)));
        let parts = nodes.chain(states).chain(timers.map(|transition| key_of(&transition.id)));
        let parts = parts.chain(behaviour.table.as_deref().map(shape_of_table));
        shapes[index] = hash(&mut parts.chain([key_of(&behaviour.id), variables(&behaviour.scope)]));
    }
    stir(shapes[0], variables(&definition.agent))
}

/// A hash of what the words of a task's cell mean.
pub(crate) fn shape_of_task(behaviour: &Behaviour, task: &Task) -> u64 {
    let role = match &task.role {
        Role::Arbiter(_) => [0, 0],
        Role::Generator { .. } => [1, 0],
        Role::Goal(aim) => [2, aim.views.len() as u64],
        Role::Plan { style, .. } => [3, *style as u64],
        Role::Step { .. } => [4, 0],
    };
    let resources = task.needs.iter().filter_map(|need| behaviour.resources()?.get(need.resource as usize));
    let needs = resources.map(|resource| key_of(&resource.id) ^ u64::from(resource.among.is_some()));
    role.into_iter().chain(needs).fold(1, stir)
}

/// A hash of what the numbers in a saved thought depend on.
fn shape_of_table(table: &Table) -> u64 {
    let ids = table.intentions.iter().chain(&table.levels).map(|heading| key_of(&heading.id));
    ids.fold(u64::from(table.reading.is_some()), stir)
}
