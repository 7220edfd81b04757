//! Adding, renaming and deleting what is referred to by name, and finding where it is used.

use egui::Ui;
use ethogram_core::check::Site;
use ethogram_core::edit::Refusal;
use ethogram_core::names::{self, Subject as Name};
use ethogram_core::project::Project;

use super::dialogs::Dialog;
use super::model::own_model;
use super::theme::icon;
use super::typing::Draft;
use super::{Editor, Panel, Subject, Workspace, widgets};

pub(super) const MARKED: &str = "whatever uses it has an error until you choose something else";

/// `base`, or failing that `base 2`, `base 3` and so on.
pub(super) fn unused<'a>(base: &str, taken: impl Iterator<Item = &'a String>) -> String {
    let taken: std::collections::HashSet<&String> = taken.collect();
    let numbered = (2..).map(|number| format!("{base} {number}"));
    std::iter::once(base.to_owned()).chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

/// A line for each place, with how often it uses the name if that is more than once.
pub(super) fn places_using(project: &Project, name: &Name) -> Vec<(Site, String)> {
    let sites = names::uses(project, name);
    let same_place = |a: &Site, b: &Site| (a.behaviour, a.part, &a.variable) == (b.behaviour, b.part, &b.variable);
    sites.chunk_by(same_place).map(|uses| (uses[0].clone(), uses[0].place(project))).collect()
}

fn forget_former_names(project: &mut Project, of: &Name, present: &str) {
    macro_rules! forget {
        ($items:expr) => {
            $items.filter(|item| item.name == present).for_each(|item| item.formerly.clear())
        };
    }
    match of {
        Name::Behaviour(_) => forget!(project.behaviours.iter_mut()),
        Name::Character(_) => forget!(project.characters.iter_mut()),
        Name::Variable { behaviour: None, .. } => forget!(project.variables.iter_mut()),
        Name::Sensor(_) => forget!(own_model(project).into_iter().flat_map(|model| &mut model.sensors)),
        Name::Action(_) => forget!(own_model(project).into_iter().flat_map(|model| &mut model.actions)),
        Name::Event(_) => {
            forget!(project.events.iter_mut());
            forget!(own_model(project).into_iter().flat_map(|model| &mut model.events));
        }
        _ => {}
    }
}

impl Editor {
    fn rename(&mut self, name: &Name, to: &str) -> Result<(), String> {
        self.rename_and(name, to, |_| ())
    }

    fn rename_and(&mut self, name: &Name, to: &str, then: impl FnOnce(&mut Project)) -> Result<(), String> {
        let (workspace, to) = (&mut self.workspace, to.trim());
        let other = names::once_called(&workspace.project(), name, to);
        let rename = |project: &mut Project, _: &mut _| names::rename(project, name, to).map(|()| then(project));
        workspace.document.try_edit("rename", rename).map_err(|Refusal(why)| why)?;
        if let Some(other) =
            other.filter(|other| names::once_called(&workspace.project(), name, to).as_ref() != Some(other))
        {
            let text = format!(
                "“{other}” used to be called that. If someone else’s copy of the project still says “{to}”, \
                 it will mean this one once the copies are merged."
            );
            let undo = |editor: &mut Editor, _: &egui::Context| editor.workspace.document.retract();
            let dialog = Dialog::question(format!("Use the name “{to}” again?"), text);
            workspace.ask(dialog.answer("Use it", |_, _| ()).on_cancel(undo));
        }
        Ok(())
    }
}

impl Workspace {
    /// A field for a name, whose every use follows it.
    pub fn name_row(&mut self, ui: &mut Ui, name: Name, present: &str) {
        let (ctx, field) = (ui.ctx().clone(), |ui: &mut Ui| widgets::name_field(ui, "Name", present));
        if let Some(to) = Draft::naming(&ctx, &name, || widgets::property(ui, "Name", field)) {
            self.rename(name, to);
        }
    }

    /// It waits for the end of the frame, so that a form's copy of the old name cannot overwrite it.
    pub fn rename(&mut self, name: Name, to: String) {
        self.later(move |editor, _| editor.rename(&name, &to).unwrap_or_else(|why| editor.workspace.notify(why)));
    }

    pub fn ask_to_rename(&mut self, name: Name, present: &str) {
        self.ask(Dialog::name(format!("Rename “{present}”"), present, move |editor, to| editor.rename(&name, to)));
    }

    /// For what the last step has made, whose stand-in name nobody has relied on. Cancel takes that step back.
    pub fn ask_to_name(&mut self, name: Name, stand_in: &str) {
        self.ask_to_name_or(name, stand_in, |workspace| workspace.document.retract());
    }

    pub(super) fn ask_to_name_or(&mut self, name: Name, stand_in: &str, cancel: impl FnOnce(&mut Self) + 'static) {
        let kind = match name {
            Name::Behaviour(_) => "behaviour",
            Name::Character(_) => "character",
            Name::Sensor(_) => "sensor",
            Name::Action(_) => "action",
            Name::Event(_) => "event",
            Name::Choice(_) => "choice",
            _ => "variable",
        };
        let accept = move |editor: &mut Editor, to: &str| {
            editor.rename_and(&name, to, |project| forget_former_names(project, &name, to))
        };
        let dialog = Dialog::name(format!("Name the new {kind}"), stand_in, accept);
        self.ask(dialog.on_cancel(|editor, _| cancel(&mut editor.workspace)));
    }

    /// Gives a way to take back the next step, and to return to what is on show now.
    pub(super) fn way_back(&self) -> impl FnOnce(&mut Self) + 'static + use<> {
        let shown = (self.location, self.trail.clone(), self.back.clone(), self.selection.clone());
        let beside = (self.subject, self.scenario, self.staging);
        move |workspace: &mut Self| {
            workspace.document.retract();
            (workspace.location, workspace.trail, workspace.back, workspace.selection) = shown;
            (workspace.subject, workspace.scenario, workspace.staging) = beside;
        }
    }

    /// Deletes at once what is not used, and otherwise first lists its uses.
    pub fn ask_to_delete(&mut self, name: Name, present: &str, delete: impl FnOnce(&mut Project) + 'static) {
        let mut places = places_using(&self.project(), &name);
        places.retain(|(site, _)| !matches!(name, Name::Behaviour(own) if site.behaviour == Some(own)));
        let sought = present.to_owned();
        let show = move |editor: &mut Editor, _: &egui::Context| editor.workspace.find_uses(name, &sought);
        let lines = places.into_iter().map(|place| place.1).collect();
        self.confirm_deletion(present, lines, MARKED, delete, |dialog| dialog.answer("Show the uses", show));
    }

    /// `outcome` finishes the sentence "If you delete it,".
    pub(super) fn confirm_deletion(
        &mut self,
        present: &str,
        mut places: Vec<String>,
        outcome: &str,
        delete: impl FnOnce(&mut Project) + 'static,
        more_answers: impl FnOnce(Dialog) -> Dialog,
    ) {
        let (title, done) = (format!("Delete “{present}”?"), format!("Deleted “{present}”. Undo brings it back."));
        let delete = move |editor: &mut Editor, _: &egui::Context| {
            editor.workspace.document.edit("delete", |project, _| delete(project));
            editor.workspace.notify(done);
        };
        if places.is_empty() {
            return self.later(delete);
        }
        let count = if places.len() == 1 { "one place".into() } else { format!("{} places", places.len()) };
        let text = format!("It is used in {count}. If you delete it, {outcome}.");
        places.truncate(200);
        self.ask(more_answers(Dialog::question(title, text).listing(places).cautious().answer("Delete", delete)));
    }

    pub fn find_uses(&mut self, name: Name, present: &str) {
        self.uses.look_for(name, present);
        self.show(Panel::Uses);
    }

    pub fn uses_button(&mut self, ui: &mut Ui, name: &Name, present: &str) {
        if widgets::icon_button(ui, icon::LIST_MAGNIFYING_GLASS, &format!("Where is {present} used?")).clicked() {
            self.find_uses(name.clone(), present);
        }
    }

    /// Shows the place of a problem or a use.
    pub fn visit(&mut self, site: &Site) {
        let project = self.project();
        let character = project.characters.iter().find(|character| Some(character.id) == site.part);
        let scenario = project.scenarios.iter().find(|scenario| Some(scenario.id) == site.part);
        match (site.behaviour, character, scenario) {
            (Some(behaviour), ..) if project.behaviour(behaviour).is_some() => self.reveal(behaviour, site.part),
            (_, Some(character), _) => self.inspect(Subject::Character(character.id)),
            (_, _, Some(scenario)) => self.open_scenario(scenario.id),
            _ if let Some(scenario) = self.scenario.filter(|_| site.binding.is_some()) => {
                self.open_scenario(scenario);
                self.binding_to_show.clone_from(&site.binding);
            }
            _ => self.inspect(Subject::Project),
        }
    }
}
