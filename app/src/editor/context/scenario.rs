//! The scenario that the arena shows and the inspector edits, and what is picked on its map.

use egui::Key;
use ethogram_core::arena::{Change, World};
use ethogram_core::names::stage::Part;
use ethogram_core::project::{Project, Scenario};
use ethogram_runtime::Thing;

use super::run::VenueKind;
use super::{ArenaRequest, Panel, Subject, Workspace, parts};
use crate::editor::widgets::map::Picked;

/// The keys that walk: left, right, up and down.
pub const WALKING: [[Key; 2]; 4] =
    [[Key::ArrowLeft, Key::A], [Key::ArrowRight, Key::D], [Key::ArrowUp, Key::W], [Key::ArrowDown, Key::S]];

/// The placed thing that the keyboard drives from the start.
pub fn player(world: &World) -> Option<Thing> {
    let commanded = world.inputs().iter().rfind(|(_, input)| matches!(input.change, Change::Command(_)));
    let placed = world.stage().scenario().things.iter().position(|thing| thing.player).map(World::placed);
    commanded.map(|(_, input)| input.thing).into_iter().chain(placed).find(|&thing| world.is_driven(thing))
}

impl Workspace {
    /// The world, once its run has begun. Until then the arena shows the scenario itself, which can be edited.
    pub fn running_world(&self) -> Option<&World> {
        let is_playing = self.run.is_playing() && self.run.venue() == VenueKind::Arena;
        self.run.world().filter(|world| world.ticks() > 0 || is_playing)
    }

    pub fn scenario_in<'a>(&self, project: &'a Project) -> Option<&'a Scenario> {
        project.scenarios.iter().find(|scenario| Some(scenario.id) == self.scenario)
    }

    /// Edits the open scenario. Changes with one label join into one undo step while a drag or typing goes on.
    pub fn edit_scenario(&mut self, label: &str, change: impl FnOnce(&mut Scenario)) {
        let id = self.scenario;
        self.document.edit_merging(label, egui::Id::new((label, id)).value(), |project, _| {
            project.scenarios.iter_mut().find(|scenario| Some(scenario.id) == id).map(change);
        });
    }

    /// In a run, the watched agent is selected unless something without a behaviour has been picked.
    pub fn selected_thing(&self, world: &World) -> Option<Thing> {
        let picked = match self.picked {
            Some(Picked::Spawned(thing)) => Some(thing),
            Some(Picked::Placement(id)) => {
                world.stage().scenario().things.iter().position(|it| it.id == id).map(World::placed)
            }
            _ => None,
        };
        let exists = |thing: &Thing| world.body(*thing).is_some();
        let without_behaviour = picked.filter(|&thing| exists(&thing) && world.agent(thing).is_none());
        without_behaviour.or(self.run.watched.filter(exists)).or_else(|| world.agents().next())
    }

    pub fn pick(&mut self, picked: Option<Picked>) {
        self.picked = picked;
        if let Some(Picked::Placement(id)) = picked {
            let project = self.project();
            let things = self.scenario_in(&project).map_or(&[][..], |scenario| &scenario.things);
            let thing = things.iter().position(|thing| thing.id == id).map(World::placed);
            let acts = |&thing: &Thing| self.run.world().is_some_and(|world| world.agent(thing).is_some());
            self.run.watched = thing.filter(acts).or(self.run.watched);
        }
        match (picked, self.subject) {
            (Some(_), _) => self.inspect(Subject::Arena),
            (None, Subject::Arena) => self.subject = self.scenario.map_or(Subject::Diagram, Subject::Scenario),
            _ => {}
        }
    }

    pub fn remove_picked(&mut self) {
        let project = self.project();
        match (self.picked.take(), self.scenario_in(&project)) {
            (Some(Picked::Placement(id)), _) => {
                self.edit_scenario("remove from the scenario", |it| it.things.retain(|thing| thing.id != id));
                self.document.end_merge();
            }
            (Some(Picked::Zone(place)), Some(scenario)) if let Some(zone) = scenario.zones.get(place) => {
                parts::delete(self, scenario.id, Part::Zone(place), &zone.name)
            }
            (Some(Picked::Route(place)), Some(scenario)) if let Some(route) = scenario.routes.get(place) => {
                parts::delete(self, scenario.id, Part::Route(place), &route.name)
            }
            _ => {}
        }
        self.subject = self.scenario.map_or(Subject::Diagram, Subject::Scenario);
    }

    /// Watches an agent that was chosen outside the arena. It takes the place of whatever is picked there.
    pub fn watch(&mut self, agent: Thing) {
        self.run.watched = Some(agent);
        if let Some(world) = self.running_world().filter(|_| self.picked.is_some()) {
            self.picked = Some(world.placement(agent).map_or(Picked::Spawned(agent), |it| Picked::Placement(it.id)));
        }
    }

    /// The map takes the focus when it is next drawn. A screen reader cannot be given one that is behind another tab.
    pub fn give_keyboard_to_map(&mut self) {
        self.show(Panel::Arena);
        self.request(ArenaRequest::FocusMap);
    }

    /// As a run goes on, from wherever the designer has been meanwhile.
    pub(super) fn hand_keyboard_to_player(&mut self) {
        let is_driven =
            |world: &World| player(world).is_some() || self.run.watched.is_some_and(|it| world.is_driven(it));
        if self.run.venue() == VenueKind::Arena && self.run.world().is_some_and(is_driven) {
            self.give_keyboard_to_map();
        }
    }
}
