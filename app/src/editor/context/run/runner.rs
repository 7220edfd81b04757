//! The run in one venue, and the compiling that keeps it in step with the project.

use std::sync::Arc;

use egui::Context;
use ethogram_core::bench::{Bench, Reading};
use ethogram_core::finding::Finding;
use ethogram_core::project::{Given, Intervention, Project, Venue};
use ethogram_core::recording::{Edition, ON_BENCH, Recording, given};
use ethogram_runtime::{SensorId, Type, Value};

use crate::editor::context::background::Background;

/// The seed that a run in the arena has until the designer chooses another.
const USUAL_SEED: u64 = 1;

/// A revision of the document, and where to run it.
type Version = (u64, Venue);

#[derive(Default)]
pub(super) struct Runner {
    pub recording: Option<Recording>,
    /// Why the present version cannot run.
    pub errors: Vec<Finding>,
    /// The step of the watched agent's tick that "Step node" has come to.
    pub step: Option<usize>,
    /// How often what is recorded has changed, and for each of the last few, after which tick.
    changes: (usize, Vec<u32>),
    /// Set when an edit could not be carried on with, until the designer has been told.
    pub has_restarted: bool,
    /// The same run simulated again, while a recording from a file is on show that went differently.
    pub rerun: Option<Recording>,
    asked: Option<Version>,
    pub job: Background<(Venue, Result<Edition, Vec<Finding>>)>,
}

impl Runner {
    pub fn has_begun(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.journal().end() > 0)
    }

    pub fn venue(&self) -> Option<Venue> {
        self.recording.as_ref().map(|recording| recording.edition().venue)
    }

    pub fn generation(&self) -> usize {
        self.changes.0
    }

    /// The earliest tick that has changed since a generation.
    pub fn changed_since(&self, generation: usize) -> Option<u32> {
        let (count, ticks) = (self.changes.0.wrapping_sub(generation), &self.changes.1);
        ticks.len().checked_sub(count).map_or(Some(0), |from| ticks[from..].iter().copied().min())
    }

    pub fn note_change(&mut self, tick: u32) {
        const REMEMBERED: usize = 64;
        let (count, ticks) = &mut self.changes;
        ticks.drain(..ticks.len().saturating_sub(REMEMBERED));
        ticks.push(tick);
        *count += 1;
    }

    pub fn replace(&mut self, recording: Option<Recording>) {
        (self.recording, self.step, self.rerun) = (recording, None, None);
        self.note_change(0);
    }

    /// Takes a run that was made elsewhere. What is being compiled is for the one that it replaces.
    pub fn adopt(&mut self, recording: Recording) {
        (self.asked, self.job, self.errors) = Default::default();
        self.replace(Some(recording));
    }

    pub fn follow(&mut self, ctx: &Context, project: &Arc<Project>, wanted: Option<Version>) {
        if let Some(prepared) = self.job.poll() {
            self.take_in(prepared);
        }
        let Some((_, venue)) = wanted else {
            if self.asked.take().is_some() {
                (self.job, self.errors) = Default::default();
                self.replace(None);
            }
            return;
        };
        if !self.job.is_busy() && std::mem::replace(&mut self.asked, wanted) != wanted {
            let project = project.clone();
            self.job.start(ctx, move || (venue, Edition::new(&project, venue)));
        }
    }

    pub fn take_in(&mut self, (venue, edition): (Venue, Result<Edition, Vec<Finding>>)) {
        if self.venue() != Some(venue) {
            self.replace(None);
        }
        self.errors.clear();
        match (edition, &mut self.recording) {
            (Ok(edition), None) => {
                let seed = if matches!(venue, Venue::Bench(_)) { ethogram_core::bench::BENCH_SEED } else { USUAL_SEED };
                self.replace(Some(Recording::new(edition, seed, Vec::new())));
            }
            (Ok(edition), Some(recording)) => {
                if !recording.adopt(&edition) {
                    self.has_restarted = !recording.edit(edition);
                    let tick = recording.tick();
                    self.rerun = None;
                    self.note_change(tick);
                }
            }
            (Err(errors), _) => {
                self.errors = errors;
                if !self.has_begun() {
                    self.restart(None);
                }
            }
        }
        self.preset_sensors();
    }

    /// Before a run on the bench, a number with a range that nobody has set is at its top: full health, and far away.
    fn preset_sensors(&mut self) {
        let Some(recording) = self.recording.as_mut().filter(|it| it.journal().end() == 0) else { return };
        let Some(Bench { host, .. }) = recording.now().bench() else { return };
        let full = host.program().definition().sensors.iter().zip(0..).filter_map(|(sensor, id)| {
            let is_unset = sensor.parameters.is_empty() && host.reading(SensorId(id), &[]).is_none();
            let [_, most] = sensor.range.filter(|_| is_unset)?;
            let top = if sensor.ty == Type::Whole { Value::Whole(most as i32) } else { Value::Number(most as f32) };
            Some(given::sensor(host.program(), SensorId(id), &[], &Reading::Value(top)))
        });
        Vec::from_iter(full).into_iter().for_each(|given| _ = recording.give(ON_BENCH, given));
    }

    /// The bench's sensors go back to what they were set to before the run, and any other stays as it was last set.
    /// So does its variant. That holds even while the behaviour has errors.
    pub fn restart(&mut self, seed: Option<u64>) {
        let can_run = |old: &&Recording| self.errors.is_empty() || old.now().bench().is_some();
        let new = self.recording.as_ref().filter(can_run).map(|old| {
            let mut settings: Vec<Intervention> = Vec::new();
            for input in old.script().iter().filter(|input| old.now().bench().is_some() && input.after <= old.tick()) {
                if let Given::Sensor(name, _) = &input.give {
                    let is_same = |it: &Intervention| matches!(&it.give, Given::Sensor(other, _) if other == name);
                    if input.after > 0 && old.script().iter().take_while(|it| it.after == 0).any(is_same) {
                        continue;
                    }
                    settings.retain(|known| !is_same(known));
                    settings.push(Intervention { after: 0, ..input.clone() });
                }
            }
            let variant =
                old.script().iter().rfind(|input| matches!(input.give, Given::Variant(_)) && input.after <= old.tick());
            settings.extend(variant.map(|input| Intervention { after: 0, ..input.clone() }));
            Recording::new(old.edition().clone(), seed.unwrap_or(old.seed()), settings)
        });
        self.replace(new);
    }
}
