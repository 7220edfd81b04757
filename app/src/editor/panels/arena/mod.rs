//! The arena: editing a scenario, and watching or playing its run.

mod controls;
mod editing;
mod ghost;
mod overlays;
mod paint;
mod playing;
mod preview;
mod warnings;

use egui::{Pos2, Rect, Sense, Ui, WidgetInfo, WidgetType};
use ethogram_core::arena::{Grid, Point};
use ethogram_core::project::stage::{Map, Tile};
use ethogram_core::project::{Id, Project, Scenario};

use self::editing::Tool;
use self::overlays::Overlays;
use self::preview::Preview;
use crate::editor::context::commands::{self, KeyScope, Menu, PLAIN};
use crate::editor::context::{AnyCommand, ArenaRequest, Panel, PanelCommand, PanelState, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::map::{Camera, Sprite, sprite};
use crate::editor::widgets::theme::{self, icon};

const FIT: PanelCommand<ArenaPanel> =
    PanelCommand::<ArenaPanel>::on_panel("Fit the map", icon::ARROWS_OUT, |arena, _, _| arena.camera.fit())
        .key(PLAIN, egui::Key::Home)
        .scope(KeyScope::Panel(Panel::Arena));
const REMOVE: PanelCommand<ArenaPanel> =
    PanelCommand::on_panel("Remove from the scenario", icon::TRASH, |_, workspace, _| workspace.remove_picked())
        .key(PLAIN, egui::Key::Delete)
        .key(PLAIN, egui::Key::Backspace)
        .scope(KeyScope::Panel(Panel::Arena))
        .when(|_, workspace| workspace.picked.is_some() && workspace.running_world().is_none());
const TAKE_CONTROL: PanelCommand<ArenaPanel> = PanelCommand::on_panel(
    "Take control of the selected character, or release it",
    icon::GAME_CONTROLLER,
    |_, workspace, _| playing::toggle_driving(workspace),
)
.menu(Menu::Run, 9)
.when(|_, workspace| workspace.running_world().is_some());

pub const COMMANDS: &[&AnyCommand] = &[&commands::IMPORT_MAP, &FIT, &REMOVE, &TAKE_CONTROL];

#[derive(Default)]
pub struct ArenaPanel {
    /// A stored behaviour that is shown in place of the scenario.
    pub preview: Option<Preview>,
    camera: Camera,
    tool: Tool,
    overlays: Overlays,
    drag: Option<editing::Drag>,
    play: playing::Play,
    /// The map takes the focus when it is next drawn.
    wants_focus: bool,
    /// The scenario that the camera and the selection belong to.
    shown: Option<Id>,
    /// The map that was last drawn, ready to be looked up.
    grid: Option<(Map, Grid)>,
}

impl PanelState for ArenaPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        // Opening a scenario or starting its run ends a preview.
        if let Some(mut preview) =
            self.preview.take().filter(|_| !workspace.arena_is_large && !workspace.run.is_playing())
        {
            self.preview = widgets::padded(ui, |ui| preview.ui(ui, workspace)).then_some(preview);
            return;
        }
        let project = workspace.project();
        let Some(scenario) = workspace.scenario_in(&project) else { return controls::no_scenario(ui, workspace) };
        if self.shown.replace(scenario.id) != Some(scenario.id) {
            (self.camera, self.drag, self.play) = Default::default();
            workspace.picked = None;
        }
        self.follow_run(ui.ctx(), workspace);
        widgets::padded(ui, |ui| {
            self.controls(ui, workspace, &project, scenario);
            let rect = ui.available_rect_before_wrap();
            ui.advance_cursor_after_rect(rect);
            self.map(ui, rect, workspace, &project, scenario);
            // It lies over the map, which must not move from under the pointer as the line comes and goes.
            let foot = rect.with_min_y(rect.bottom() - theme::ROW_HEIGHT);
            warnings::show(&mut ui.new_child(egui::UiBuilder::new().max_rect(foot)), workspace, &project, scenario);
        });
    }
}

impl ArenaPanel {
    pub fn receive(&mut self, request: ArenaRequest, workspace: &mut Workspace) {
        match request {
            ArenaRequest::FocusMap => self.wants_focus = true,
            ArenaRequest::Place(character) => self.tool = Tool::Place(Some(character)),
            ArenaRequest::ExtendRoute(place) => self.tool = Tool::Route(Some(place)),
            ArenaRequest::Preview(case) => {
                workspace.run.pause();
                self.preview = Some(Preview::of(case));
            }
            ArenaRequest::ClosePreview => self.preview = None,
        }
    }

    /// Where a tile's centre was last drawn.
    pub fn position_of(&self, tile: Tile) -> Pos2 {
        self.camera.to_screen(Point::centre_of(tile))
    }

    fn map(&mut self, ui: &mut Ui, rect: Rect, workspace: &mut Workspace, project: &Project, scenario: &Scenario) {
        let surface = ui.interact(rect, Panel::Arena.focus_id(), Sense::click_and_drag());
        surface.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Arena map"));
        if std::mem::take(&mut self.wants_focus) || surface.is_pointer_button_down_on() {
            surface.request_focus();
        }
        // The run keeps its own copy of the scenario, which may be older than the project's.
        let stage = workspace.running_world().map(|world| world.stage().clone());
        let sprites = match &stage {
            Some(stage) => sprite::in_run(stage, workspace.running_world(), self.play.progress(ui, workspace)),
            None => sprite::in_scenario(project, scenario, workspace.run.world()),
        };
        let shown = stage.as_ref().map_or(scenario, |stage| stage.scenario());
        let focus = sprites.iter().find(|sprite| is_selected(sprite, workspace));
        let followed = focus.filter(|_| self.overlays.follow && stage.is_some() && self.drag.is_none());
        self.grid.take_if(|(map, _)| *map != shown.map);
        let (_, grid) = self.grid.get_or_insert_with(|| (shown.map.clone(), Grid::new(&shown.map)));
        self.camera.update(ui, &surface, grid, followed.map(|sprite| sprite.at));
        self.paint(ui, workspace, shown, &sprites, focus);
        if stage.is_some() {
            self.play_with(ui, &surface, workspace, &sprites);
        } else {
            self.edit_with(ui, &surface, workspace, scenario, &sprites);
        }
    }
}

fn is_selected(sprite: &Sprite<'_>, workspace: &Workspace) -> bool {
    match workspace.running_world() {
        Some(world) => sprite.thing == workspace.selected_thing(world),
        None => Some(sprite.picked) == workspace.picked,
    }
}
