//! Importing a map as a new scenario, and asking what blocks in a Tiled one.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Context, Frame, Modal, RichText, ScrollArea, Sense, Ui, vec2};
use ethogram_core::arena::Grid;
use ethogram_core::import::map::{self, Blocking, Layered, MapFile};
use ethogram_core::project::Scenario;
use ethogram_core::project::stage::{Colour, Map, Tile};

use super::ArenaPanel;
use super::camera::Camera;
use super::paint::Scene;
use crate::editor::commands::{Command, Menu};
use crate::editor::dialogs::{Dialog, PathRequest};
use crate::editor::theme::{self, icon, tokens};
use crate::editor::{Editor, Panel, Workspace, naming, widgets};

pub(super) const IMPORT: Command = Command::new("Import a map…", icon::MAP_TRIFOLD, ask).menu(Menu::File, 0);

/// The commonest are listed. Any other can be clicked on the picture.
const MOST_LISTED_TILES: usize = 60;

pub(super) struct Importing {
    name: String,
    file: Layered,
    counts: BTreeMap<u32, usize>,
    topmost: Vec<u32>,
    blocking: Blocking,
    preview: Grid,
    camera: Camera,
}

fn ask(editor: &mut Editor, ctx: &Context) {
    let (title, folder) = ("Import a map".into(), editor.origin.folder());
    let request = PathRequest { title, verb: "Import", folder, new_name: None, endings: &[".tmx", ".tmj", ".map"] };
    editor.ask_path(ctx, request, |editor, _, path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        match map::read(&path) {
            Ok(MapFile::Ready(map)) => add_scenario(&mut editor.workspace, &name, Some(map)),
            Ok(MapFile::Layered(file)) => {
                let (blocking, camera) = Default::default();
                let (preview, counts) = (Grid::new(&file.to_map(&blocking)), file.tile_counts());
                editor.arena.importing =
                    Some(Importing { name, topmost: file.topmost(), file, counts, blocking, preview, camera });
                editor.workspace.show(Panel::Arena);
            }
            Err(error) => editor.workspace.ask(Dialog::message("The map could not be imported", error)),
        }
    });
}

pub(super) fn add_scenario(workspace: &mut Workspace, name: &str, map: Option<Map>) {
    let id = workspace.document.edit("add a scenario", |project, ids| {
        let name = naming::unused(name, project.scenarios.iter().map(|scenario| &scenario.name));
        let id = ids.fresh();
        let empty = Scenario::new(id, &name);
        project.scenarios.push(Scenario { map: map.unwrap_or(empty.map), ..empty });
        id
    });
    workspace.open_scenario(id);
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}

impl ArenaPanel {
    pub(super) fn import_dialog(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Some(importing) = &mut self.importing else { return };
        let frame = Frame::window(&ctx.global_style()).inner_margin(20);
        let answer = Modal::new(egui::Id::new("what blocks")).frame(frame).show(ctx, |ui| importing.ui(ui)).inner;
        if answer == Some(true) {
            add_scenario(workspace, &importing.name, Some(importing.file.to_map(&importing.blocking)));
        }
        if answer.is_some() || ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.importing = None;
        }
    }
}

impl Importing {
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
            self.preview = Grid::new(&self.file.to_map(&self.blocking));
        }
        let size = |ui: &mut Ui| _ = widgets::faint(ui, &format!("{} by {} tiles", self.file.width, self.file.height));
        widgets::line_with(ui, size, |ui| {
            ui.spacing_mut().item_spacing.x = theme::GRID;
            let imports = widgets::primary_button(ui, "", "Import").clicked().then_some(true);
            widgets::button(ui, "", "Cancel").clicked().then_some(false).or(imports)
        })
    }

    fn choices(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::section(ui, "Layers", |_| ());
        for name in self.file.layers.iter().map(|layer| &layer.name).collect::<BTreeSet<_>>() {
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
