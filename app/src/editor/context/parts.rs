//! Renaming and deleting properties, zones, routes and measures, whose names several owners can share.

use ethogram_core::finding::Site;
use ethogram_core::names::stage::{self, Part};
use ethogram_core::project::Id;
use ethogram_core::{Project, Refusal, words};

use super::{Dialog, Edit, Workspace, naming};

type RenamePart = fn(&mut Project, Id, Part, &str) -> Result<(), Refusal>;

fn name_of(project: &Project, owner: Id) -> String {
    Site { part: Some(owner), ..Site::default() }.place(project)
}

/// The other characters or scenarios that have a part of the same name, if any do.
fn sharers(project: &Project, owner: Id, part: Part) -> Option<String> {
    let names = Vec::from_iter(stage::namesakes(project, owner, part).into_iter().map(|it| name_of(project, it.0)));
    (!names.is_empty()).then(|| words::list(names))
}

/// It waits for the end of the frame, so that a form's copy cannot overwrite it.
pub fn rename(workspace: &mut Workspace, owner: Id, part: Part, present: &str, to: String) {
    let (project, title) = (workspace.project(), format!("Rename “{present}” everywhere?"));
    let by = |rename: RenamePart| {
        let to = to.clone();
        Edit::refusable("rename", move |project, _| rename(project, owner, part, &to))
    };
    let is_used_outside =
        || stage::uses(&project, owner, part).iter().any(|site| !is_scenarios_own(&project, site, part));
    match sharers(&project, owner, part).filter(|_| is_used_outside()) {
        None => workspace.request(by(stage::rename)),
        Some(others) => {
            let text = format!(
                "It is also in {others}. If you rename it only in {}, whatever uses “{present}” no longer finds it there.",
                name_of(&project, owner)
            );
            let dialog = Dialog::question(title, text).answer("Rename everywhere", by(stage::rename_everywhere));
            workspace.ask(dialog.answer("Only here", by(stage::rename)));
        }
    }
}

/// A scenario's rules and placements mean its own zones and routes, and follow them.
fn is_scenarios_own(project: &Project, site: &Site, part: Part) -> bool {
    matches!(part, Part::Zone(_) | Part::Route(_)) && project.scenarios.iter().any(|it| site.part == Some(it.id))
}

/// Lists its uses first, if it has any.
pub fn delete(workspace: &mut Workspace, owner: Id, part: Part, present: &str) {
    let project = workspace.project();
    let mut uses = stage::uses(&project, owner, part);
    uses.retain(|site| site.part == Some(owner) || !is_scenarios_own(&project, site, part));
    let outcome = sharers(&project, owner, part).map_or(naming::MARKED.into(), |others| {
        format!("it is gone only from {}, and stays in {others}", name_of(&project, owner))
    });
    let places = uses.iter().map(|site| site.place(&project)).collect();
    workspace.confirm_deletion(present, places, &outcome, move |project| remove(project, owner, part), None);
}

fn remove(project: &mut Project, owner: Id, part: Part) {
    fn take<T>(items: &mut Vec<T>, place: usize) -> Option<T> {
        (place < items.len()).then(|| items.remove(place))
    }
    for character in project.characters.iter_mut().filter(|it| it.id == owner) {
        take(&mut character.properties, part.place());
    }
    for scenario in project.scenarios.iter_mut().filter(|it| it.id == owner) {
        match part {
            Part::Zone(place) => _ = take(&mut scenario.zones, place),
            Part::Measure(place) => _ = take(&mut scenario.measures, place),
            Part::Route(place) => {
                let name = take(&mut scenario.routes, place).map(|route| route.name);
                scenario.things.iter_mut().filter(|thing| thing.route == name).for_each(|thing| thing.route = None);
            }
            Part::Property(_) => {}
        }
    }
}
