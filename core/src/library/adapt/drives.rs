//! Taking over a card of one set of drives into another.

use std::collections::BTreeMap;

use ethogram_model::project::{Deed, Drives, Id};

use super::put;

/// Every id by which a card is known, or names another.
fn each_id(drives: &mut Drives, mut visit: impl FnMut(&mut Id)) {
    let mut steps = Vec::new();
    for drive in &mut drives.drives {
        drive.needs.iter_mut().map(|need| &mut need.resource).chain([&mut drive.id]).for_each(&mut visit);
        steps.extend(drive.plans.iter_mut().flat_map(|plan| &mut plan.steps));
    }
    for program in &mut drives.programs {
        visit(&mut program.id);
        steps.extend(&mut program.rules);
    }
    for step in steps {
        step.needs.iter_mut().for_each(|need| visit(&mut need.resource));
        if let Deed::Delegate(Some(id)) | Deed::Switch { drive: Some(id), .. } = &mut step.deed {
            visit(id);
        }
    }
    drives.resources.iter_mut().for_each(|resource| visit(&mut resource.id));
}

/// A card that has no new id keeps its own. So does a channel, which is the same in every set of drives.
pub(super) fn renumber(drives: &mut Drives, new_ids: &BTreeMap<Id, Id>) {
    let cards: Vec<Id> = drives.cards().map(|card| card.0).collect();
    each_id(drives, |id| *id = *new_ids.get(id).filter(|_| cards.contains(id)).unwrap_or(id));
}

/// Makes one card what it is in the sketch, and brings those that it names.
pub(super) fn adopt(goal: &Drives, id: Id, own: &mut Drives) {
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        let mut alone = Drives::default();
        for drives in [&mut *own, &mut alone] {
            put(&goal.drives, &mut drives.drives, id, |it| it.id);
            put(&goal.programs, &mut drives.programs, id, |it| it.id);
            put(&goal.resources, &mut drives.resources, id, |it| it.id);
        }
        each_id(&mut alone, |&mut named| pending.extend(own.cards().all(|card| card.0 != named).then_some(named)));
    }
}
