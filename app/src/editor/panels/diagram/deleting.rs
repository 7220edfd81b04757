//! Deleting from a diagram, which first lists any uses that cannot be seen there.

use ethogram_core::Refusal;
use ethogram_core::edit::Losses;
use ethogram_core::project::{Behaviour, Graph, Id};
use ethogram_core::words::{Words, counted};

use super::{laid_out, level};
use crate::editor::context::{Dialog, Edit, FollowUp, Workspace};
use crate::editor::widgets::dialog::Line;

const MOST_LISTED: usize = 200;

pub fn delete(workspace: &mut Workspace, parts: Vec<Id>, edit: fn(&mut Behaviour, &[Id]) -> Result<(), Refusal>) {
    let Some((before, location)) = workspace.behaviour().zip(workspace.location) else { return };
    let mut after = before.clone();
    if let Err(refusal) = edit(&mut after, &parts) {
        return workspace.notify(refusal.0);
    }
    let losses = Losses::between(workspace.document.project(), before, &after, level(workspace));
    let name = parts.first().filter(|_| parts.len() == 1).and_then(|&id| Words::plain().part(before, id));
    let what = name.map_or_else(|| counted(parts.len(), "thing"), |name| format!("“{name}”"));
    let part = match before.graph {
        Graph::Machine(_) => "inner state",
        Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => "more node",
    };
    let others = [(&losses.parts, part), (&losses.transitions, "transition")];
    let others = others.map(|(ids, thing)| (ids.len() - parts.iter().filter(|id| ids.contains(id)).count(), thing));
    let others: Vec<String> =
        others.iter().filter(|it| it.0 > 0).map(|&(count, thing)| counted(count, thing)).collect();
    let done =
        (!others.is_empty()).then(|| format!("Deleted {what}, with {}. Undo brings them back.", others.join(" and ")));
    let deletion = Edit::with_follow_ups("delete", move |project, _| {
        edit(laid_out(project, location)?, &parts)?;
        Ok([FollowUp::Select(Vec::new())].into_iter().chain(done.map(FollowUp::Notify)).collect())
    });
    if losses.unseen.is_empty() {
        return workspace.apply(deletion);
    }
    let text = format!("This is used in {} besides what you can see here.", counted(losses.unseen.len(), "place"));
    let question = Dialog::question(format!("Delete {what}?"), text).cautious();
    let listed = losses.unseen.into_iter().take(MOST_LISTED);
    let lines = listed.map(|unseen| Line { text: unseen.place, detail: Some(unseen.fate.into()) }).collect();
    workspace.ask(question.listing_lines(lines).answer("Delete", deletion));
}
