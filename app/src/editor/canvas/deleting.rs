//! Deleting from a diagram, which first lists any uses that cannot be seen there.

use ethogram_core::edit::{Losses, Refusal};
use ethogram_core::project::{Behaviour, Id};
use ethogram_core::words::Words;

use super::{change, level};
use crate::editor::Workspace;
use crate::editor::dialogs::Dialog;

const MOST_LISTED: usize = 200;

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub fn delete(workspace: &mut Workspace, parts: Vec<Id>, edit: fn(&mut Behaviour, &[Id]) -> Result<(), Refusal>) {
    let Some(before) = workspace.behaviour() else { return };
    let mut after = before.clone();
    if let Err(refusal) = edit(&mut after, &parts) {
        return workspace.notify(refusal.0);
    }
    let losses = Losses::between(workspace.document.project(), before, &after, level(workspace));
    let name = parts.first().filter(|_| parts.len() == 1).and_then(|&id| Words::plain().part(before, id));
    let what = name.map_or_else(|| counted(parts.len(), "thing"), |name| format!("“{name}”"));
    let others = [
        (&losses.parts, if before.machine().is_some() { "inner state" } else { "more node" }),
        (&losses.transitions, "transition"),
    ];
    let others = others.map(|(ids, thing)| (ids.len() - parts.iter().filter(|id| ids.contains(id)).count(), thing));
    let others: Vec<String> =
        others.iter().filter(|it| it.0 > 0).map(|&(count, thing)| counted(count, thing)).collect();
    let done =
        (!others.is_empty()).then(|| format!("Deleted {what}, with {}. Undo brings them back.", others.join(" and ")));
    let go_ahead = move |workspace: &mut Workspace| {
        change(workspace, "delete", |behaviour, _| edit(behaviour, &parts));
        workspace.select([]);
        done.into_iter().for_each(|done| workspace.notify(done));
    };
    if losses.unseen.is_empty() {
        return go_ahead(workspace);
    }
    let text = format!("This is used in {} besides what you can see here.", counted(losses.unseen.len(), "place"));
    let question = Dialog::question(format!("Delete {what}?"), text).cautious();
    let lines = losses.unseen.into_iter().take(MOST_LISTED).collect();
    workspace.ask(question.listing(lines).answer("Delete", |editor, _| go_ahead(&mut editor.workspace)));
}
