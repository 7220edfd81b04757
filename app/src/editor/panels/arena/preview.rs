//! A stored behaviour at work in its own scenario, which leaves the project and its run as they are.

use std::sync::Arc;

use egui::{RichText, Sense, Ui, WidgetInfo, WidgetType};
use ethogram_core::arena::{Stage, TICK_MS, World};
use ethogram_core::library::{Case, trial_of};
use ethogram_core::project::ModelSource;
use ethogram_core::words::spaced;

use crate::editor::context::{LibraryRequest, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::map::{Camera, Scene, sprite};
use crate::editor::widgets::theme::{self, icon, tokens};

/// After a slow frame it falls behind, and does not hurry to catch up.
const MOST_TICKS_A_FRAME: f32 = 5.0;

pub struct Preview {
    case: Arc<Case>,
    /// Otherwise why it cannot run.
    world: Result<World, String>,
    camera: Camera,
    is_paused: bool,
    /// The part of a tick that has passed and not been run.
    owed: f32,
}

impl Preview {
    pub fn of(case: Arc<Case>) -> Self {
        let (project, scenario) = trial_of(&case.project);
        let is_bound = project.model == ModelSource::Arena || project.bindings != Default::default();
        let world = match Stage::new(&project, &scenario) {
            Ok(stage) if is_bound => Ok(World::new(&stage, 1)),
            Ok(_) => Err(format!(
                "The game “{}” is not bound to the arena. Insert this, and try it on the bench.",
                case.game
            )),
            Err(errors) => Err(errors.first().map(ToString::to_string).unwrap_or_default()),
        };
        Self { case, world, camera: Camera::default(), is_paused: false, owed: 0.0 }
    }

    pub fn ticks(&self) -> u32 {
        self.world.as_ref().map_or(0, World::ticks)
    }

    /// False once it is closed.
    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let is_open = self.controls(ui, workspace);
        let world = match &mut self.world {
            Ok(world) => world,
            Err(why) => {
                widgets::notice(ui, icon::WARNING, tokens(ui).warning, &format!("It cannot be previewed. {why}"));
                return is_open;
            }
        };
        if !self.is_paused {
            self.owed =
                (self.owed + ui.input(|input| input.stable_dt) * 1000.0 / TICK_MS as f32).min(MOST_TICKS_A_FRAME);
            (0..self.owed as u32).for_each(|_| world.tick());
            self.owed = self.owed.fract();
            if world.is_over() {
                *world = World::new(world.stage(), world.seed() + 1);
            }
            ui.request_repaint();
        }
        let measures = world.measures().into_iter().map(|(name, value)| format!("  ·  {} {value}", spaced(name)));
        let seconds = u64::from(world.ticks()) * TICK_MS / 1000;
        widgets::faint(ui, &format!("{}  {seconds} s{}", world.stage().scenario().note, measures.collect::<String>()));
        paint(ui, world, &mut self.camera, self.owed);
        is_open
    }

    fn controls(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let title = RichText::new(format!("Preview of {}", self.case.name())).font(theme::strong(13.0));
        let buttons = |ui: &mut Ui| {
            let is_closed = widgets::icon_button(ui, icon::X, "Close the preview").clicked();
            if widgets::labelled(widgets::button(ui, icon::DOWNLOAD_SIMPLE, "Insert…"), "Insert what is previewed")
                .clicked()
            {
                workspace.request(LibraryRequest::Insert(self.case.clone()));
            }
            if let Ok(world) = &mut self.world {
                if widgets::icon_button(ui, icon::SKIP_BACK, "Preview it again, with another seed").clicked() {
                    *world = World::new(world.stage(), world.seed() + 1);
                }
                let (mark, label) =
                    if self.is_paused { (icon::PLAY, "Play the preview") } else { (icon::PAUSE, "Pause the preview") };
                self.is_paused ^= widgets::icon_button(ui, mark, label).clicked();
            }
            !is_closed
        };
        widgets::line_with(ui, |ui| _ = ui.add(egui::Label::new(title).truncate()), buttons)
    }
}

fn paint(ui: &mut Ui, world: &World, camera: &mut Camera, progress: f32) {
    let (stage, surface) = (world.stage(), ui.allocate_rect(ui.available_rect_before_wrap(), Sense::drag()));
    surface.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Preview map"));
    camera.update(ui, &surface, stage.grid(), None);
    let scene = Scene { painter: ui.painter_at(camera.rect), camera, grid: stage.grid(), tokens: tokens(ui) };
    let sprites = sprite::in_run(stage, Some(world), progress);
    scene.ground();
    scene.walls();
    scene.markings(stage.scenario(), None, true);
    sprites.iter().for_each(|sprite| sprite.paint(&scene.painter, camera.to_screen(sprite.at), camera.scale));
    scene.annotations(world, &Vec::from_iter(&sprites), None);
}
