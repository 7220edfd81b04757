//! Whole jobs that a newcomer does by pointer and keyboard alone, from an empty project.

mod boss;
mod shopkeeper;
mod snags;

use egui::{Key, vec2};
use ethogram_core::recording::Recording;

use super::driver::Driver;

impl Driver {
    /// Adds what a search finds, at a place given in shares of the canvas.
    fn add_here(&mut self, [across, down]: [f32; 2], search: &str) {
        self.click_at(self.rect("Canvas").lerp_inside(vec2(across, down)));
        self.key(Key::Space);
        self.enter(search);
    }

    /// It is selected afterwards.
    fn draw_transition(&mut self, from: &str, to: &str) {
        let outlet = self.rect(&format!("Add a transition from {from}")).center();
        self.drag(outlet, self.rect(&format!("State: {to}")).center());
    }

    /// It is in the inspector afterwards.
    fn place_new_character(&mut self, name: &str, [x, y]: [i32; 2]) {
        self.click("Add a character");
        self.enter(name);
        self.click("Place in the arena");
        self.click_at(self.tile(x, y));
    }

    fn play_to_tick(&mut self, tick: u64) {
        self.click("Play");
        self.wait_until("the run to get there", |driver| driver.editor().workspace.run.tick() >= tick);
        self.click("Pause");
        self.fill("Go to tick", &tick.to_string());
    }

    fn recorded(&self) -> &Recording {
        self.editor().workspace.run.recording().unwrap()
    }

    /// What an agent's lane on the timeline shows up to the tick on show, each with its first tick.
    fn lane_of(&self, who: &str) -> Vec<(String, u32)> {
        let journal = self.recorded().journal();
        let agent = journal.agents().find(|agent| agent.1 == who).unwrap().0;
        let stretches = journal.stretches(agent, 0..=self.recorded().tick());
        let mut lane: Vec<_> =
            stretches.filter_map(|(ticks, turn)| Some((turn.doing_name()?, *ticks.start()))).collect();
        lane.dedup_by(|later, earlier| later.0 == earlier.0);
        lane
    }

    fn states_of(&self, who: &str) -> Vec<String> {
        self.lane_of(who).into_iter().map(|stretch| stretch.0).collect()
    }

    #[track_caller]
    pub(super) fn expect_text(&self, text: &str) {
        assert!(self.shows(text), "{text:?} is not among {:#?}", self.labels());
    }
}
