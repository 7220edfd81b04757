//! What the editor remembers from one launch to the next.

use std::path::{Path, PathBuf};

use egui::{Context, ThemePreference};
use ethogram_core::file::write_atomically;
use ethogram_core::project::Id;
use serde::{Deserialize, Serialize};

use super::dock::Dock;

const FILE_NAME: &str = "preferences.json";
const MOST_RECENT: usize = 8;
const MOST_SCENARIOS: usize = 64;
const SCALES: [f32; 8] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: ThemePreference,
    pub scale: f32,
    /// The newest first.
    pub recent: Vec<PathBuf>,
    /// The scenarios of saved projects that were last on show, the newest first.
    pub scenarios: Vec<Id>,
    pub dock: Dock,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: ThemePreference::Dark,
            scale: 1.0,
            recent: Vec::new(),
            scenarios: Vec::new(),
            dock: Dock::default(),
        }
    }
}

impl Preferences {
    /// A file that is missing or damaged gives the usual ones, since nothing in it is anybody's work.
    pub fn load(folder: Option<&Path>) -> Self {
        let bytes = folder.and_then(|folder| std::fs::read(folder.join(FILE_NAME)).ok());
        let mut loaded: Self = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        if !SCALES.contains(&loaded.scale) {
            loaded.scale = 1.0;
        }
        loaded.dock.add_missing_tabs();
        if !loaded.dock.is_complete() {
            loaded.dock = Dock::default();
        }
        loaded
    }

    pub fn store(&self, folder: &Path) {
        if let (Ok(()), Ok(bytes)) = (std::fs::create_dir_all(folder), serde_json::to_vec(self)) {
            _ = write_atomically(&folder.join(FILE_NAME), &bytes);
        }
    }

    pub fn apply(&self, ctx: &Context) {
        ctx.set_theme(self.theme);
        ctx.set_zoom_factor(self.scale);
    }

    pub fn step_scale(&mut self, steps: isize) {
        let place = SCALES.iter().position(|&scale| scale == self.scale).unwrap_or(2);
        self.scale = SCALES[place.saturating_add_signed(steps).min(SCALES.len() - 1)];
    }

    pub fn note_scenario(&mut self, scenario: Id) {
        self.scenarios.retain(|&other| other != scenario);
        self.scenarios.insert(0, scenario);
        self.scenarios.truncate(MOST_SCENARIOS);
    }

    pub fn note_recent(&mut self, path: &Path) {
        self.recent.retain(|other| other != path);
        // JSON cannot hold a path that is not Unicode.
        self.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
    }
}
