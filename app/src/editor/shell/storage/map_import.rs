//! Importing a map as a new scenario or project, and asking what blocks in a Tiled one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use egui::{Context, Frame, Modal, RichText, ScrollArea, Sense, Ui, vec2};
use ethogram_core::arena::Grid;
use ethogram_core::import::map::{self, Blocking, Layered, MapFile};
use ethogram_core::project::stage::{Colour, Tile};

use super::{Next, PathPurpose};
use crate::editor::context::{Dialog, creating};
use crate::editor::shell::{Editor, PathRequest};
use crate::editor::widgets;
use crate::editor::widgets::map::{Camera, Scene};
use crate::editor::widgets::theme::{self, tokens};

/// The commonest are listed. Any other can be clicked on the picture.
const MOST_LISTED_TILES: usize = 60;

/// What is done with the map, once its walls are known.
pub enum MapUse {
    Scenario,
    ProjectFrom(PathBuf),
}

pub struct MapImport {
    name: String,
    used_for: MapUse,
    /// No ground would be left, so there is nothing to import.
    is_all_wall: bool,
    file: Layered,
    counts: BTreeMap<u32, usize>,
    topmost: Vec<u32>,
    blocking: Blocking,
    preview: Grid,
    camera: Camera,
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}

impl Editor {
    pub(in crate::editor::shell) fn ask_for_map(&mut self, ctx: &Context) {
        let (title, folder) = ("Import a map".into(), self.origin.folder());
        let endings = &[".tmx", ".tmj", ".json", ".map"];
        let request = PathRequest { title, verb: "Import", folder, new_name: None, endings };
        self.ask_path(ctx, request, PathPurpose::ImportMap);
    }

    pub fn import_map(&mut self, path: &Path) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        match map::read(path) {
            Ok(MapFile::Ready(map)) => creating::add_named_scenario(&mut self.workspace, &name, Some(map)),
            Ok(MapFile::Layered(file)) => self.ask_what_blocks(name, file, MapUse::Scenario),
            Err(error) => self.workspace.ask(Dialog::message("The map could not be imported", error)),
        }
    }

    pub fn ask_what_blocks(&mut self, name: String, file: Layered, used_for: MapUse) {
        let blocking = Blocking::default();
        self.map_import = Some(MapImport {
            name,
            used_for,
            is_all_wall: false,
            counts: file.tile_counts(),
            topmost: file.topmost(),
            preview: Grid::new(&file.to_map(&blocking)),
            camera: Camera::default(),
            file,
            blocking,
        });
    }

    /// It is drawn over the whole window, since no project need be open.
    pub fn show_what_blocks(&mut self, ctx: &Context) {
        let Some(mut importing) = self.map_import.take() else { return };
        let frame = Frame::window(&ctx.global_style()).inner_margin(20);
        let answer = Modal::new(egui::Id::new("what blocks")).frame(frame).show(ctx, |ui| importing.ui(ui)).inner;
        if answer == Some(true) {
            let map = importing.file.to_map(&importing.blocking);
            match importing.used_for {
                MapUse::Scenario => creating::add_named_scenario(&mut self.workspace, &importing.name, Some(map)),
                MapUse::ProjectFrom(path) => self.before_dropping_work(ctx, Next::Map { path, map }),
            }
        } else if answer.is_none() && !ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.map_import = Some(importing);
        }
    }
}

impl MapImport {
    /// Whether to import, once that has been answered.
    fn ui(&mut self, ui: &mut Ui) -> Option<bool> {
        ui.set_width(600.0);
        ui.label(RichText::new(format!("What is wall in “{}”?", self.name)).font(theme::strong(16.0)));
        widgets::faint(ui, "Tick the layers or tiles that block. Clicking the picture ticks the topmost tile there.");
        let before = self.blocking.clone();
        ui.horizontal_top(|ui| {
            ui.allocate_ui(vec2(230.0, 340.0), |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| ui.vertical(|ui| self.choices(ui)));
            });
            self.picture(ui);
        });
        if self.blocking != before {
            let map = self.file.to_map(&self.blocking);
            self.is_all_wall = map.is_all_wall();
            self.preview = Grid::new(&map);
        }
        let summary = match self.is_all_wall {
            true => "That leaves no ground. Untick the floor.".to_owned(),
            false => format!("{} by {} tiles", self.file.width, self.file.height),
        };
        let summary = |ui: &mut Ui| _ = widgets::faint(ui, &summary);
        widgets::line_with(ui, summary, |ui| {
            ui.spacing_mut().item_spacing.x = theme::GRID;
            let button = ui.add_enabled_ui(!self.is_all_wall, |ui| widgets::primary_button(ui, "", "Import")).inner;
            let imports = button.clicked().then_some(true);
            widgets::button(ui, "", "Cancel").clicked().then_some(false).or(imports)
        })
    }

    fn choices(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::section(ui, "Layers", |_| ());
        for name in self.file.layers.iter().map(|layer| &layer.label) {
            if widgets::checkbox(ui, name, &mut self.blocking.layers.contains(name)).changed() {
                toggle(&mut self.blocking.layers, name.clone());
            }
        }
        widgets::section(ui, "Tiles, on any layer", |_| ());
        let mut counts = Vec::from_iter(&self.counts);
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        for (&number, count) in counts.into_iter().take(MOST_LISTED_TILES) {
            if widgets::checkbox(ui, &format!("Tile {number} (× {count})"), &mut self.blocking.tiles.contains(&number))
                .changed()
            {
                toggle(&mut self.blocking.tiles, number);
            }
        }
    }

    fn picture(&mut self, ui: &mut Ui) {
        let response =
            widgets::labelled(ui.allocate_response(vec2(360.0, 340.0), Sense::click_and_drag()), "Picture of the map");
        self.camera.update(ui, &response, &self.preview, None);
        let scene = Scene {
            painter: ui.painter_at(response.rect),
            camera: &self.camera,
            grid: &self.preview,
            tokens: tokens(ui),
        };
        let number_at = |Tile(x, y)| {
            let column = usize::try_from(x).ok().filter(|&x| x < self.file.width)?;
            self.topmost.get(usize::try_from(y).ok()? * self.file.width + column).copied().filter(|&number| number != 0)
        };
        // With no tileset to draw from, each tile gets a tint from its number.
        let tint = |number: u32| theme::character_colour(ui, Colour::ALL[number as usize % Colour::ALL.len()]);
        scene.fill(|tile| match number_at(tile) {
            _ if scene.grid.is_wall(tile) => scene.tokens.text_weak,
            Some(number) => scene.tokens.raised.lerp_to_gamma(tint(number), 0.3),
            None => scene.tokens.raised,
        });
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        if let Some(number) = clicked.and_then(|at| number_at(self.camera.to_map(at).tile())) {
            toggle(&mut self.blocking.tiles, number);
        }
    }
}
