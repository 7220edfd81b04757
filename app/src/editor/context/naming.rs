//! Adding, renaming and deleting what is referred to by name, and finding where it is used.

use std::collections::HashSet;

use ethogram_core::finding::Site;
use ethogram_core::project::{Id, Project};
use ethogram_core::references::{self, Owner, Subject as Name};
use ethogram_core::words::free_name;
use ethogram_core::{Refusal, names};

use super::{Dialog, Edit, FollowUp, NameDialog, Naming, PanelRequest, Request, Retraction, Workspace};

pub const MARKED: &str = "whatever uses it has an error until you choose something else";

/// `base`, or failing that `base 2`, `base 3` and so on.
pub fn unused<'a>(base: &str, taken: impl Iterator<Item = &'a String>) -> String {
    let taken: HashSet<&str> = taken.map(String::as_str).collect();
    free_name(base, ' ', |name| taken.contains(name))
}

/// A line for each place, with how often it uses the name if that is more than once.
pub fn places_using(project: &Project, name: &Name) -> Vec<(Site, String)> {
    let sites = references::uses(project, name);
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
        Name::Expression(_) => forget!(project.expressions.iter_mut()),
        Name::Character(_) => forget!(project.characters.iter_mut()),
        Name::Variant { behaviour, .. } => {
            forget!(project.behaviour_mut(*behaviour).into_iter().flat_map(|owner| &mut owner.variants))
        }
        Name::Parameter { of: Owner::Behaviour(behaviour), .. } => {
            forget!(project.behaviour_mut(*behaviour).into_iter().flat_map(|owner| &mut owner.parameters))
        }
        Name::Variable { behaviour: None, .. } => forget!(project.variables.iter_mut()),
        Name::Sensor(_) => forget!(project.own_model_mut().sensors.iter_mut()),
        Name::Action(_) => forget!(project.own_model_mut().actions.iter_mut()),
        Name::Event(_) => {
            forget!(project.events.iter_mut());
            forget!(project.own_model_mut().events.iter_mut());
        }
        _ => {}
    }
}

impl Workspace {
    /// Takes what was typed into a dialog, or says in a sentence why not.
    pub fn give_name(&mut self, of: &Naming, to: &str) -> Result<(), Refusal> {
        match of {
            Naming::Existing(name) => self.rename_and(name, to, |_| ()),
            Naming::New(name) => self.rename_and(name, to, |project| forget_former_names(project, name, to)),
            Naming::Scenario(id) => self.document.try_edit("rename", |project, _| rename_scenario(project, *id, to)),
        }
    }

    /// A form asks with [`Request::Rename`] instead, or its copy of the old name would overwrite the new one.
    pub fn rename(&mut self, name: &Name, to: &str) {
        self.rename_and(name, to, |_| ()).unwrap_or_else(|Refusal(why)| self.notify(why));
    }

    fn rename_and(&mut self, name: &Name, to: &str, then: impl FnOnce(&mut Project)) -> Result<(), Refusal> {
        let to = to.trim();
        let other = names::once_called(&self.project(), name, to);
        self.document.try_edit("rename", |project, _| names::rename(project, name, to).map(|()| then(project)))?;
        if let Some(other) = other.filter(|other| names::once_called(&self.project(), name, to).as_ref() != Some(other))
        {
            let text = format!(
                "“{other}” used to be called that. If someone else’s copy of the project still says “{to}”, \
                 it will mean this one once the copies are merged."
            );
            let dialog = Dialog::question(format!("Use the name “{to}” again?"), text);
            self.ask(dialog.confirmation("Use it").on_cancel(Request::Retract(Box::default())));
        }
        Ok(())
    }

    pub fn ask_to_rename(&mut self, of: Naming, present: &str) {
        let dialog =
            NameDialog { title: format!("Rename “{present}”"), name: present.to_owned(), of, cancel: None };
        self.request(Request::AskForName(Box::new(dialog)));
    }

    /// For what the last step has made, whose stand-in name nobody has relied on. Cancel takes that step back.
    pub fn ask_to_name(&mut self, name: Name, stand_in: &str) {
        self.ask_to_name_or(name, stand_in, Retraction::default());
    }

    pub fn ask_to_name_or(&mut self, name: Name, stand_in: &str, cancel: Retraction) {
        let kind = match name {
            Name::Behaviour(_) => "behaviour",
            Name::Character(_) => "character",
            Name::Variant { .. } => "variant",
            Name::Sensor(_) => "sensor",
            Name::Action(_) => "action",
            Name::Event(_) => "event",
            Name::Choice(_) => "choice",
            _ => "variable",
        };
        self.ask_to_name_new(kind, Naming::New(name), stand_in, cancel);
    }

    pub(super) fn ask_to_name_new(&mut self, kind: &str, of: Naming, stand_in: &str, cancel: Retraction) {
        let title = format!("Name the new {kind}");
        let dialog = NameDialog { title, name: stand_in.to_owned(), of, cancel: Some(cancel) };
        self.request(Request::AskForName(Box::new(dialog)));
    }

    /// Deletes at once what is not used, and otherwise first lists its uses.
    pub fn ask_to_delete(&mut self, name: Name, present: &str, delete: impl FnOnce(&mut Project) + 'static) {
        let mut places = places_using(&self.project(), &name);
        places.retain(|(site, _)| !matches!(name, Name::Behaviour(own) if site.behaviour == Some(own)));
        if matches!(name, Name::Parameter { .. }) {
            // A variant's value goes with its parameter.
            places.retain(|(site, _)| site.variant(&self.project()).is_none());
        }
        let show = PanelRequest::FindUses { name, present: present.to_owned() };
        let lines = places.into_iter().map(|place| place.1).collect();
        self.confirm_deletion(present, lines, MARKED, delete, Some(show));
    }

    /// `outcome` finishes the sentence "If you delete it,".
    pub fn confirm_deletion(
        &mut self,
        present: &str,
        mut places: Vec<String>,
        outcome: &str,
        delete: impl FnOnce(&mut Project) + 'static,
        show_uses: Option<PanelRequest>,
    ) {
        let done = format!("Deleted “{present}”. Undo brings it back.");
        let delete = Edit::new("delete", delete).then(FollowUp::Notify(done));
        if places.is_empty() {
            return self.request(delete);
        }
        let count = if places.len() == 1 { "one place".into() } else { format!("{} places", places.len()) };
        let text = format!("It is used in {count}. If you delete it, {outcome}.");
        places.truncate(200);
        let question =
            Dialog::question(format!("Delete “{present}”?"), text).listing(places).cautious().answer("Delete", delete);
        self.ask(match show_uses {
            Some(request) => question.answer("Show the uses", request),
            None => question,
        });
    }

    pub fn find_uses(&mut self, name: Name, present: &str) {
        self.request(PanelRequest::FindUses { name, present: present.to_owned() });
    }
}

fn rename_scenario(project: &mut Project, id: Id, name: &str) -> Result<(), Refusal> {
    if name.is_empty() || project.scenario_named(name).is_some_and(|other| other.id != id) {
        return Err(Refusal::new("Give it a name that no other scenario has."));
    }
    project.scenarios.iter_mut().find(|scenario| scenario.id == id).ok_or_else(Refusal::gone)?.name = name.into();
    Ok(())
}
