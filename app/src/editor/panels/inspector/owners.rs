//! The settings of a whole behaviour, and of the project.

use egui::Ui;
use ethogram_core::project::stage::Character;
use ethogram_core::project::{Behaviour, Event, is_name_of};
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::words::silenced_warning;
use ethogram_runtime::internal::limits::MAX_QUEUE_CAPACITY;

use super::state::targets;
use crate::editor::context::{Panel, commands, creating, naming};
use crate::editor::forms::declarations::entry;
use crate::editor::forms::{Form, name};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

impl Form<'_, '_> {
    /// It copies only the fields that it edits, since a behaviour can be large.
    pub(super) fn behaviour(&mut self, ui: &mut Ui, behaviour: &Behaviour) {
        let id = behaviour.id;
        let initial = behaviour.machine().map(|machine| machine.initial.clone()).unwrap_or_default();
        let original = (behaviour.note.clone(), behaviour.parameters.clone(), behaviour.variables.clone(), initial);
        let mut edited = original.clone();
        let (note, parameters, variables, initial) = &mut edited;

        widgets::title(ui, &behaviour.name, widgets::kind_of(behaviour));
        name::row(ui, self.workspace, Name::Behaviour(id), &behaviour.name);
        self.note(ui, note);
        self.run_by(ui, behaviour);
        self.drives_settings(ui);
        if let Some(machine) = behaviour.machine().filter(|machine| !machine.states.is_empty())
            && let Some(change) = targets(ui, "Starts in", machine, initial, None, "The first state")
        {
            change.apply(initial);
        }
        widgets::property(ui, "", |ui| {
            if self.vocabulary.project.main_behaviour().is_some_and(|main| main.id == id) {
                widgets::faint(ui, "This is the main behaviour.");
            } else if widgets::button(ui, icon::STAR, "Make it the main behaviour").clicked() {
                creating::make_main(self.workspace, behaviour);
            }
            name::uses_button(ui, self.workspace, &Name::Behaviour(id), &behaviour.name);
        });
        self.parameters(ui, "Parameters", parameters, &Owner::Behaviour(id));
        if !behaviour.parameters.is_empty()
            && widgets::flat_button(ui, icon::FADERS, "Tune, and make variants").clicked()
        {
            self.workspace.show(Panel::Tuning);
        }
        self.variables(ui, "Variables of this behaviour", variables, Some(id));
        let mut ratings = behaviour.descriptors.clone();
        self.ratings(ui, &mut ratings);
        if ratings != behaviour.descriptors {
            self.commit("change a descriptor", |project| {
                _ = project.behaviour_mut(id).map(|it| it.descriptors = ratings)
            });
        }
        if widgets::flat_button(ui, icon::BOOKMARK_SIMPLE, "Add to library…").clicked() {
            self.workspace.request_command(&commands::ADD_TO_LIBRARY);
        }
        self.problems(ui, Some(id), None);
        if edited != original {
            self.commit_in("change a behaviour", |stored| {
                let initial;
                (stored.note, stored.parameters, stored.variables, initial) = edited;
                if let Some(machine) = stored.machine_mut() {
                    machine.initial = initial;
                }
                Ok(())
            });
        }
    }

    /// The characters that have this behaviour, and a way to give it to another.
    fn run_by(&mut self, ui: &mut Ui, behaviour: &Behaviour) {
        let project = self.vocabulary.project;
        let is_it =
            |name: &Option<String>| name.as_ref().is_some_and(|name| is_name_of(&project.behaviours, name, behaviour));
        let characters = Vec::from_iter(project.characters.iter().map(|it| project.completed(it).into_owned()));
        let (own, others): (Vec<_>, Vec<_>) = characters.iter().partition(|it| is_it(&it.behaviour));
        if own.is_empty() && others.is_empty() {
            return;
        }
        let placed = project.scenarios.iter().filter_map(|scenario| {
            let thing = scenario.things.iter().find(|thing| is_it(&thing.behaviour))?;
            Some(format!("{} in {}", thing.character, scenario.name))
        });
        let names = Vec::from_iter(own.iter().map(|character| character.name.clone()).chain(placed)).join(", ");
        let shown = if names.is_empty() { Shown::Unset("No character") } else { Shown::Chosen(&names) };
        let item = |it: &&Character| {
            let now = it.behaviour.as_ref().map(|present| format!("in place of {present}"));
            Item::new(it.id, &it.name).group("Give it to").detail(now.unwrap_or_default())
        };
        let items = || others.iter().map(item).collect();
        if let Some(id) = widgets::property(ui, "Run by", |ui| widgets::pick_shown(ui, "Run by", shown, items)) {
            self.commit("change a character", |project| {
                project.character_mut(id).into_iter().for_each(|chosen| chosen.run(Some(behaviour.name.clone())))
            });
        }
    }

    pub(super) fn project(&mut self, ui: &mut Ui) {
        let project = self.vocabulary.project;
        let original =
            (project.variables.clone(), project.events.clone(), project.queue_capacity, project.silenced.clone());
        let mut edited = original.clone();
        let (variables, events, capacity, silenced) = &mut edited;

        widgets::title(ui, "Variables and events", "Project");
        self.variables(ui, "Variables that all behaviours share", variables, None);
        let added = widgets::section_adding(ui, "Events between behaviours", "Add an event").clicked();
        if added {
            let name = naming::unused("event", self.vocabulary.events().map(|event| &event.name));
            events.push(Event { name, ..Event::default() });
        }
        let count = events.len();
        for (place, event) in events.iter_mut().enumerate() {
            let (present, name) = (event.name.clone(), Name::Event(event.name.clone()));
            let heading = (("event", place), present.as_str(), String::new());
            if entry(self, ui, heading, &name, added && place + 1 == count, |form, ui| form.event_kind(ui, event)) {
                self.workspace.ask_to_delete(name, &present, move |project| _ = project.events.remove(place));
            }
        }
        ui.add_space(4.0);
        widgets::property(ui, "Queue size", |ui| {
            widgets::number_field(ui, "Queue size", capacity, 1..=MAX_QUEUE_CAPACITY, "events")
                .on_hover_text("How many events can wait for one agent. Any more are dropped, and reported.")
        });
        if !silenced.is_empty() {
            widgets::section(ui, "Silenced warnings", |_| ());
        }
        silenced.retain(|warning| {
            let text = silenced_warning(project, warning);
            !widgets::button(ui, icon::BELL_SLASH, &text).on_hover_text("Click to be warned of this again").clicked()
        });
        self.problems(ui, None, None);
        if edited != original {
            self.commit("change the project", |project| {
                (project.variables, project.events, project.queue_capacity, project.silenced) = edited
            });
        }
    }
}
