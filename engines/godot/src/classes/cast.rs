//! An export as a resource.

use std::time::{Duration, Instant};

use ethogram_runtime::{Cast, Program};
use godot::classes::{FileAccess, Os};
use godot::prelude::*;

use crate::mind::roster;

const WATCH_INTERVAL: Duration = Duration::from_millis(300);

/// The behaviours of one JSON export.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct EthogramCast {
    /// Setting it reloads every agent of this cast. A text that is no export changes nothing.
    #[var(set = set_json, usage_flags = [STORAGE])]
    json: GString,
    /// The file that it follows while the game is run from a project, and not from an exported pack.
    #[var(usage_flags = [STORAGE])]
    source_path: GString,
    cast: Option<Cast>,
    is_watched: bool,
    base: Base<Resource>,
}

impl EthogramCast {
    pub fn loaded(&self) -> Result<Cast, String> {
        self.cast.clone().ok_or_else(|| "Its cast is empty. Give it an export from Ethogram.".into())
    }

    /// It compares contents, since a file can be replaced twice within the second that Godot's times can tell apart.
    pub fn watch(&mut self, in_tree: &Gd<Node>) {
        if self.source_path.is_empty() || !Os::singleton().has_feature("editor") || self.is_watched {
            return;
        }
        self.is_watched = true;
        let id = self.to_gd().instance_id();
        let mut last_look = Instant::now();
        let mut last_text = self.json.clone();
        let look = Callable::from_linked_fn("Ethogram", &self.to_gd(), move |_| {
            if last_look.elapsed() < WATCH_INTERVAL {
                return;
            }
            last_look = Instant::now();
            let Ok(mut this) = Gd::<Self>::try_from_instance_id(id) else { return };
            let path = this.bind().source_path.clone();
            let Some(text) = FileAccess::file_exists(&path).then(|| FileAccess::get_file_as_string(&path)) else {
                return;
            };
            if !text.is_empty() && text != last_text {
                last_text = text.clone();
                this.bind_mut().set_json(text);
            }
        });
        in_tree.get_tree().connect("process_frame", &look);
    }

    fn program(&self, behaviour: &GString) -> Option<&Program> {
        let cast = self.cast.as_ref()?;
        if behaviour.is_empty() { cast.programs().first() } else { cast.program(&behaviour.to_string()) }
    }
}

#[godot_api]
impl EthogramCast {
    /// Like setting `json`. It answers why the text was refused, or else a blank.
    #[func]
    fn parse(&mut self, json: GString) -> GString {
        if self.cast.is_some() && json == self.json {
            return GString::new();
        }
        match Cast::from_json(&json.to_string()) {
            Ok(cast) => self.cast = Some(cast),
            Err(error) => return GString::from(&error.to_string()),
        }
        self.json = json;
        roster::note_change_of(self.to_gd().instance_id());
        self.base_mut().emit_changed();
        GString::new()
    }

    #[func]
    fn set_json(&mut self, json: GString) {
        // The editor blanks a resource before it copies a new import into it.
        let refusal = if json.is_empty() { json } else { self.parse(json) };
        if !refusal.is_empty() {
            let sentence = format!("The export {} was not loaded. {refusal}", self.source_path);
            godot::global::push_error(&[sentence.to_variant()]);
        }
    }

    /// The project's main one is first.
    #[func]
    pub fn get_behaviours(&self) -> PackedStringArray {
        self.cast.iter().flat_map(Cast::programs).map(|program| program.name().into()).collect()
    }

    #[func]
    pub fn get_variants(&self, behaviour: GString) -> PackedStringArray {
        self.program(&behaviour).into_iter().flat_map(Program::variants).map(GString::from).collect()
    }
}
