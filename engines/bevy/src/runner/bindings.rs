//! Fitting each export to the game, and following its changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_asset::{AssetId, AssetServer, Assets};
use bevy_ecs::prelude::*;
use ethogram_runtime::{Agent, Cast, SensorId};

use super::Runner;
use crate::compiled::Restorer;
use crate::game::Game;
use crate::mind::Mind;
use crate::session::Session;
use crate::{Export, Problem};

/// An export that fits the game.
pub(super) struct Binding {
    pub export: AssetId<Export>,
    /// It calls the game with the game's own ids.
    pub cast: Cast,
    /// The generated code's id for each of the game's.
    pub compiled_sensors: BTreeMap<SensorId, SensorId>,
    restorer: Option<Restorer>,
}

impl Binding {
    fn new(id: AssetId<Export>, Export(contents): &Export, game: &Game) -> Result<Self, String> {
        let bound = game.declarations.offer.bind_cast(&contents.cast);
        let mut lines = game.mistakes.clone();
        lines.extend(bound.as_ref().err().map(ToString::to_string));
        let cast = bound.ok().filter(|_| lines.is_empty()).ok_or_else(|| lines.join("\n"))?;
        if let Some(restore) = &contents.restorer {
            for program in cast.programs() {
                let compiled = restore(&Agent::new(program, 0).save());
                if compiled.is_none_or(|compiled| Agent::restore(program, &compiled.saved()).is_err()) {
                    return Err(format!("The Rust export lacks “{}”. Export it with the JSON.", program.name()));
                }
            }
        }
        let own_id = |name: &str| contents.cast.programs().first()?.sensor(name);
        let compiled_sensors = game.sensor_ids.iter().filter_map(|(name, &id)| Some((id, own_id(name)?))).collect();
        Ok(Self { export: id, cast, compiled_sensors, restorer: contents.restorer.clone() })
    }

    pub fn mind(&self, agent: Agent) -> Mind {
        Mind::new(agent, self.restorer.as_ref())
    }
}

#[derive(Default)]
pub(super) struct Bindings {
    /// The version of each that was tried last.
    seen: BTreeMap<AssetId<Export>, Export>,
    /// The last version that fitted.
    bound: BTreeMap<AssetId<Export>, Arc<Binding>>,
}

impl Bindings {
    pub fn of(&self, export: AssetId<Export>) -> Option<&Arc<Binding>> {
        self.bound.get(&export)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Binding>> {
        self.bound.values()
    }

    /// It compares, since Bevy's messages about assets come a frame late.
    fn take_changed(&mut self, exports: &Assets<Export>) -> Vec<(AssetId<Export>, Export)> {
        self.seen.retain(|&id, _| exports.contains(id));
        self.bound.retain(|&id, _| exports.contains(id));
        let is_new = |id, export: &Export| self.seen.get(&id).is_none_or(|seen| !Arc::ptr_eq(&seen.0, &export.0));
        let changed = exports.iter().filter(|&(id, export)| is_new(id, export));
        let changed = Vec::from_iter(changed.map(|(id, export)| (id, export.clone())));
        self.seen.extend(changed.iter().cloned());
        changed
    }
}

impl Runner {
    pub(super) fn follow_exports(&mut self, world: &mut World) {
        for (id, export) in self.bindings.take_changed(world.resource()) {
            match Binding::new(id, &export, &self.game).map(Arc::new) {
                Ok(binding) => {
                    self.reload(world, &binding);
                    self.bindings.bound.insert(id, binding);
                    self.waiting.append(&mut self.refused);
                }
                Err(lines) => {
                    let path = world.get_resource::<AssetServer>().and_then(|server| server.get_path(id));
                    let name = path.map_or("The export".into(), |path| path.to_string());
                    let meanwhile = if self.bindings.of(id).is_some() { "run on as before" } else { "wait" };
                    let text = format!("{name} does not fit the game, so its agents {meanwhile}.\n{lines}");
                    world.write_message(Problem::new(None, text));
                }
            }
        }
    }

    fn reload(&mut self, world: &mut World, binding: &Arc<Binding>) {
        for member in self.members.iter_mut().filter(|member| member.binding.export == binding.export) {
            let Some(program) = binding.cast.successor_of(&member.program) else {
                let text = format!("The export no longer has “{}”, which runs on as before.", member.program.name());
                world.write_message(Problem::new(Some(member.entity), text));
                continue;
            };
            let Some(mind) = self.crowd.agent_mut(member.id) else { continue };
            let mut agent = mind.interpreted().into_owned();
            agent.reload(program, &mut Session { world, game: &mut self.game, member });
            *mind = binding.mind(agent);
            member.program = program.clone();
            member.binding = binding.clone();
            member.is_compiled = matches!(mind, Mind::Compiled { .. });
        }
        self.reload_squads(binding);
    }
}
