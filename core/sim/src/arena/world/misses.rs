//! What a run has reached for and not found. Each is kept from the first time that it happened.

use ethogram_compiler::finding::Lack;
use ethogram_model::project::offer::ANYWHERE;
use ethogram_runtime::{ActionId, Thing};

use super::{Message, Note, World};
use crate::arena::geometry::Area;
use crate::arena::note::Missed;

#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    pub tick: u32,
    /// With none, a rule missed it.
    pub agent: Option<Thing>,
    pub lack: Lack,
}

#[derive(Clone, Default)]
pub(super) struct Misses {
    list: Vec<Miss>,
    /// What each character has missed already.
    by_agents: Vec<(u16, Missed)>,
    by_rules: Vec<(u16, Area)>,
    /// The bindings for which an input has stood in.
    made_good: Vec<Lack>,
}

impl World {
    /// In order of time.
    pub fn misses(&self) -> &[Miss] {
        &self.misses.list
    }

    /// Whether an agent has read a value that was set for this sensor, or had this action finished while it ran.
    pub fn was_made_good(&self, lack: &Lack) -> bool {
        self.misses.made_good.contains(lack)
    }

    fn lack_of_binding(&self, action: ActionId) -> Option<Lack> {
        self.stage.actions.get(action.index()).map(|it| Lack::ActionBinding { action: it.0.clone() })
    }

    pub(super) fn note_finished(&mut self, action: ActionId) {
        if let Some(lack) = self.lack_of_binding(action).filter(|lack| !self.was_made_good(lack)) {
            self.misses.made_good.push(lack);
        }
    }

    pub(super) fn miss(&mut self, place: usize, missed: Missed) {
        let figure = &self.bodies[place].figure;
        if self.misses.by_agents.contains(&(figure.kind, missed)) {
            return;
        }
        self.misses.by_agents.push((figure.kind, missed));
        let character = self.stage.character(figure.kind).name.clone();
        let lack = match missed {
            Missed::Route => Some(Lack::Route { character, route: None }),
            Missed::Zone => Some(Lack::Zone { character, zone: None }),
            Missed::SensorBinding { sensor, .. } => {
                let sensors = self.agent(figure.id).map(|agent| &agent.program().definition().sensors);
                sensors
                    .and_then(|all| all.get(sensor.index()))
                    .map(|it| Lack::SensorBinding { sensor: it.name.clone() })
            }
            Missed::ActionBinding(action) => self.lack_of_binding(action),
        };
        if let Missed::SensorBinding { was_set: true, .. } = missed {
            self.misses.made_good.extend(lack.clone());
        }
        if let Some(lack) = lack.filter(|lack| self.misses.list.iter().all(|known| known.lack != *lack)) {
            self.misses.list.push(Miss { tick: self.ticks, agent: Some(figure.id), lack });
        }
    }

    /// Notes it if a rule found fewer free tiles in a zone than it wanted for a character.
    pub(super) fn note_room(&mut self, kind: u16, area: Area, wanted: usize, free: usize) {
        if free >= wanted || self.misses.by_rules.contains(&(kind, area)) {
            return;
        }
        self.misses.by_rules.push((kind, area));
        let zone = self.stage.scenario.zones.iter().find(|zone| {
            let [first, last] = zone.corners();
            Area(first, last).within(self.stage.grid.area()) == area
        });
        let zone = zone.map_or(ANYWHERE, |zone| &zone.name).to_owned();
        let lack = Lack::Room { character: self.stage.character(kind).name.clone(), zone, wanted, free };
        self.notes.push(Note { thing: Thing(0), message: Message::Shortfall(lack.to_string()) });
        self.misses.list.push(Miss { tick: self.ticks, agent: None, lack });
    }
}
