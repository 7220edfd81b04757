//! The arena: staging a scenario, and watching or playing its run.

mod camera;
mod controls;
mod import;
pub(super) mod inspector;
mod lacks;
mod look;
mod overlays;
mod paint;
mod parts;
mod playing;
mod preview;
mod staging;
mod thumbnail;

use egui::{Pos2, Rect, Sense, Ui, WidgetInfo, WidgetType};
use ethogram_core::arena::{Grid, Point, World};
use ethogram_core::project::stage::{Map, Tile};
use ethogram_core::project::{Id, Project, Scenario};
use ethogram_runtime::Thing;

use self::camera::Camera;
use self::look::Sprite;
use self::overlays::Overlays;
pub(super) use self::playing::hand_keyboard_to_player;
pub use self::preview::Preview;
use self::staging::Tool;
pub(super) use self::thumbnail::paint_thumbnail;
use super::commands::{Command, Menu, PLAIN, Scope};
use super::theme::icon;
use super::{Panel, Subject, Workspace, widgets};

pub const COMMANDS: &[Command] = &[
    import::IMPORT,
    Command::new("Fit the map", icon::ARROWS_OUT, |editor, _| editor.arena.camera.fit())
        .key(PLAIN, egui::Key::Home)
        .scope(Scope::Panel(Panel::Arena)),
    Command::new("Remove from the scenario", icon::TRASH, |editor, _| {
        editor.arena.remove_picked(&mut editor.workspace)
    })
    .key(PLAIN, egui::Key::Delete)
    .key(PLAIN, egui::Key::Backspace)
    .scope(Scope::Panel(Panel::Arena))
    .when(|editor| editor.arena.picked.is_some() && running(&editor.workspace).is_none()),
    Command::new("Take control of the selected character, or release it", icon::GAME_CONTROLLER, |editor, _| {
        editor.arena.toggle_driving(&mut editor.workspace);
    })
    .menu(Menu::Run, 9)
    .when(|editor| running(&editor.workspace).is_some()),
];

/// What is selected on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Picked {
    Placement(Id),
    /// It exists only in the run.
    Spawned(Thing),
    Route(usize),
    Zone(usize),
}

#[derive(Default)]
pub struct ArenaPanel {
    /// A stored behaviour that is shown in place of the scenario.
    pub preview: Option<Preview>,
    camera: Camera,
    tool: Tool,
    picked: Option<Picked>,
    overlays: Overlays,
    drag: Option<staging::Drag>,
    play: playing::Play,
    importing: Option<import::Importing>,
    /// The scenario that the camera and the selection belong to.
    shown: Option<Id>,
    /// The map that was last drawn, ready to be looked up.
    grid: Option<(Map, Grid)>,
}

/// The world, once its run has begun. Until then the panel shows the scenario itself, which can be edited.
fn running(workspace: &Workspace) -> Option<&World> {
    let is_playing = workspace.run.is_playing() && workspace.run.venue() == super::run::Venue::Arena;
    workspace.run.world().filter(|world| world.ticks() > 0 || is_playing)
}

fn open_scenario<'a>(project: &'a Project, workspace: &Workspace) -> Option<&'a Scenario> {
    project.scenarios.iter().find(|scenario| Some(scenario.id) == workspace.scenario)
}

/// Edits the open scenario. Changes with one label join into one undo step while a drag or typing goes on.
fn edit_scenario(workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut Scenario)) {
    let id = workspace.scenario;
    workspace.document.edit_merging(label, egui::Id::new((label, id)).value(), |project, _| {
        project.scenarios.iter_mut().find(|scenario| Some(scenario.id) == id).map(change);
    });
}

impl ArenaPanel {
    /// Where a tile's centre was last drawn.
    pub fn position_of(&self, tile: Tile) -> Pos2 {
        self.camera.to_screen(Point::centre_of(tile))
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.import_dialog(ui.ctx(), workspace);
        // Staging a scenario or starting its run ends a preview.
        if let Some(mut preview) = self.preview.take().filter(|_| !workspace.staging && !workspace.run.is_playing()) {
            self.preview = widgets::padded(ui, |ui| preview.ui(ui, workspace)).then_some(preview);
            return;
        }
        let project = workspace.project();
        let Some(scenario) = open_scenario(&project, workspace) else { return controls::no_scenario(ui, workspace) };
        if self.shown.replace(scenario.id) != Some(scenario.id) {
            (self.camera, self.picked, self.drag, self.play) = Default::default();
        }
        self.follow_run(ui.ctx(), workspace);
        widgets::padded(ui, |ui| {
            self.controls(ui, workspace, &project, scenario);
            let rect = ui.available_rect_before_wrap();
            ui.advance_cursor_after_rect(rect);
            self.map(ui, rect, workspace, &project, scenario);
            // It lies over the map, which must not move from under the pointer as the line comes and goes.
            let foot = rect.with_min_y(rect.bottom() - super::theme::ROW_HEIGHT);
            lacks::show(&mut ui.new_child(egui::UiBuilder::new().max_rect(foot)), workspace, &project, scenario);
        });
    }

    fn map(&mut self, ui: &mut Ui, rect: Rect, workspace: &mut Workspace, project: &Project, scenario: &Scenario) {
        let surface = ui.interact(rect, Panel::Arena.focus_id(), Sense::click_and_drag());
        surface.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Arena map"));
        if std::mem::take(&mut workspace.map_wants_focus) || surface.is_pointer_button_down_on() {
            surface.request_focus();
        }
        // The run keeps its own copy of the scenario, which may be older than the project's.
        let stage = running(workspace).map(|world| world.stage().clone());
        let sprites = match &stage {
            Some(stage) => look::in_run(stage, running(workspace), self.play.progress(ui, workspace)),
            None => look::in_scenario(project, scenario, workspace.run.world()),
        };
        let shown = stage.as_ref().map_or(scenario, |stage| stage.scenario());
        let focus = sprites.iter().find(|sprite| self.is_selected(sprite, workspace));
        let followed = focus.filter(|_| self.overlays.follow && stage.is_some() && self.drag.is_none());
        self.grid.take_if(|(map, _)| *map != shown.map);
        let (_, grid) = self.grid.get_or_insert_with(|| (shown.map.clone(), Grid::new(&shown.map)));
        self.camera.update(ui, &surface, grid, followed.map(|sprite| sprite.at));
        self.paint(ui, workspace, shown, &sprites, focus);
        if stage.is_some() {
            self.play_with(ui, &surface, workspace, &sprites);
        } else {
            self.stage_with(ui, &surface, workspace, scenario, &sprites);
        }
    }

    /// In a run, the watched agent is selected unless something without a behaviour has been picked.
    fn is_selected(&self, sprite: &Sprite<'_>, workspace: &Workspace) -> bool {
        match running(workspace) {
            Some(world) => sprite.thing == self.subject(world, workspace),
            None => Some(sprite.picked) == self.picked,
        }
    }

    fn subject(&self, world: &World, workspace: &Workspace) -> Option<Thing> {
        let picked = match self.picked {
            Some(Picked::Spawned(thing)) => Some(thing),
            Some(Picked::Placement(id)) => {
                world.stage().scenario().things.iter().position(|it| it.id == id).map(World::placed)
            }
            _ => None,
        };
        let exists = |thing: &Thing| world.body(*thing).is_some();
        let without_behaviour = picked.filter(|&thing| exists(&thing) && world.agent(thing).is_none());
        without_behaviour.or(workspace.run.watched.filter(exists)).or_else(|| world.agents().next())
    }

    fn pick(&mut self, picked: Option<Picked>, workspace: &mut Workspace) {
        self.picked = picked;
        if let Some(Picked::Placement(id)) = picked {
            let project = workspace.project();
            let things = open_scenario(&project, workspace).map_or(&[][..], |scenario| &scenario.things);
            let thing = things.iter().position(|thing| thing.id == id).map(World::placed);
            let acts = |&thing: &Thing| workspace.run.world().is_some_and(|world| world.agent(thing).is_some());
            workspace.run.watched = thing.filter(acts).or(workspace.run.watched);
        }
        match (picked, workspace.subject) {
            (Some(_), _) => workspace.inspect(Subject::Arena),
            (None, Subject::Arena) => {
                workspace.subject = workspace.scenario.map_or(Subject::Diagram, Subject::Scenario)
            }
            _ => {}
        }
    }
}
