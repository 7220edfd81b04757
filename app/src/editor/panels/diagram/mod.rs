//! The diagram of the open behaviour. It owns no truth: a drag is shown in the picture, and edits the project once.

mod adding;
mod catalogue;
mod clipboard;
mod commands;
mod deleting;
mod drives;
mod editing;
mod gesture;
mod help;
mod keyboard;
mod linking;
mod moving;
mod overlays;
mod overview;
mod paint;
mod presets;
mod refactoring;
mod rename;
mod search;
mod strip;
mod table;
mod target;

use std::collections::HashMap;

use egui::{Pos2, Rect, Response, Sense, Ui, WidgetInfo, WidgetType};
use ethogram_core::Refusal;
use ethogram_core::layout::{self, Diagram};
use ethogram_core::project::{Behaviour, Graph, Id, Ids, Project};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::Words;

use self::gesture::Drag;
use self::overview::Overview;
use self::rename::Rename;
use self::search::SearchPopup;
use self::target::Target;
use crate::editor::context::{Location, Panel, PanelState, Workspace};
use crate::editor::widgets::diagram::Camera;
use crate::editor::widgets::{self, theme};
pub use commands::COMMANDS;

/// In cards.
const LARGE: usize = 1000;

#[derive(Default)]
pub struct Canvas {
    /// What the diagram was made from: a place, at a revision of the document.
    shown: Option<(Location, u64)>,
    diagram: Diagram,
    bounds: Option<Rect>,
    camera: Camera,
    /// The view that each diagram was left with.
    cameras: HashMap<Location, Camera>,
    drag: Option<Drag>,
    search: Option<SearchPopup>,
    rename: Option<Rename>,

    /// The parent and child of the selected wire. The parent is selected too, as the inspector edits its rows.
    wire: Option<(Id, Id)>,
    /// Where new things go: under the pointer, or where the context menu was opened.
    pointer: Option<Pos2>,
    /// The part that stepping last came to.
    followed: Option<Id>,
    to_centre: Option<Id>,
    awaiting_paste: bool,
    /// After a click or a key, no tooltip opens until the pointer moves.
    tooltips_suppressed: bool,
    crumbs: strip::Crumbs,
    /// The cards that have problems out of sight inside or below them, and whether any is an error.
    hidden_problems: HashMap<Id, bool>,
    /// The generation of the findings that those come from.
    hidden_problems_of: Option<u64>,
    /// How the open set of drives stands in the run.
    arbitration: Option<ethogram_core::recording::drives::Arbitration>,
    /// The share of the watched agent's time that each part took, while that is shown.
    heat: HashMap<(Id, Id), f32>,
    far: Overview,
    minimap: Overview,
    trainer: table::Trainer,
}

impl PanelState for Canvas {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(surface) = self.surface(ui, workspace) {
            surface.context_menu(|ui| commands::context_menu(ui, self, workspace));
        }
    }

    fn catch_up(&mut self, _: &egui::Context, workspace: &mut Workspace) {
        self.trainer.save_result(workspace);
    }

    fn is_busy(&self) -> bool {
        self.trainer.is_busy()
    }
}

impl Canvas {
    /// Brings a part into view when the diagram is next drawn.
    pub fn centre_on(&mut self, part: Id) {
        self.to_centre = Some(part);
    }

    /// Gives the surface that is drawn on, unless there is no behaviour or it is a table.
    fn surface(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Option<Response> {
        if workspace.behaviour().is_none() {
            widgets::empty(ui, theme::icon::TREE_STRUCTURE, "Add a behaviour to start drawing.");
            return None;
        }
        ui.painter().rect_filled(ui.max_rect(), 0, theme::tokens(ui).canvas);
        self.strip(ui, workspace);
        if !is_drawn(workspace) {
            // A table is laid out by its own panel. Its cards serve the clipboard and the selection.
            self.sync(workspace);
            self.take_paste(ui.ctx(), workspace);
            table::ui(ui, workspace, &mut self.trainer, self.to_centre.take());
            return None;
        }
        let area = ui.available_rect_before_wrap();
        let area = Rect::from_min_size(area.min, area.size().max(egui::Vec2::splat(64.0)));
        let surface = ui.interact(area, Panel::Diagram.focus_id(), Sense::click_and_drag());
        surface.widget_info(|| WidgetInfo::labeled(WidgetType::Panel, true, "Canvas"));
        self.camera.resize(area, self.bounds);
        let hovered = if self.can_wait(ui, &surface, workspace) { None } else { self.respond(&surface, workspace) };
        self.find_hidden_problems(workspace);
        self.arbitration = workspace.arbitration();
        self.measure_heat(workspace);
        self.paint(ui, workspace, hovered);
        self.describe(ui, &surface, workspace);
        self.explain(&surface, workspace, hovered);
        self.minimap(ui);
        self.rename_field(ui, workspace);
        self.search_popup(ui, workspace);

        // The orders panel offers it again for as long as that panel is seen.
        workspace.highlights.order_step = None;
        if self.shown.map(|shown| shown.1) != Some(workspace.document.revision()) {
            ui.request_repaint();
        }
        Some(surface)
    }

    /// A large diagram is not made anew for each step of a drag in another panel.
    fn can_wait(&self, ui: &Ui, surface: &Response, workspace: &Workspace) -> bool {
        let is_same_place = self.shown.map(|shown| shown.0) == workspace.location;
        is_same_place && self.diagram.cards.len() > LARGE && ui.dragged_id().is_some_and(|id| id != surface.id)
    }

    /// Returns what the pointer rests on.
    fn respond(&mut self, surface: &Response, workspace: &mut Workspace) -> Option<Target> {
        self.sync(workspace);
        self.take_paste(&surface.ctx, workspace);
        let (hovered, before) = (self.handle_pointer(surface, workspace), self.shown);
        self.sync(workspace);
        self.follow(workspace);
        hovered.filter(|_| self.shown == before)
    }

    fn find_hidden_problems(&mut self, workspace: &Workspace) {
        let (generation, behaviour) = (workspace.findings.generation(), workspace.location.map(|at| at.behaviour));
        if self.hidden_problems_of.replace(generation) != Some(generation) {
            self.hidden_problems.clear();
            for finding in workspace.findings.all().iter().filter(|finding| finding.site.behaviour == behaviour) {
                if let Some(&holder) = finding.site.part.and_then(|part| self.diagram.hidden_in.get(&part)) {
                    *self.hidden_problems.entry(holder).or_default() |= finding.is_error();
                }
            }
        }
    }

    /// Makes the diagram anew after an edit or a change of place.
    fn sync(&mut self, workspace: &mut Workspace) {
        let project = workspace.project();
        let Some((location, behaviour)) =
            workspace.location.and_then(|at| Some((at, project.behaviour(at.behaviour)?)))
        else {
            return;
        };
        let now = (location, workspace.document.revision());
        if self.shown != Some(now) {
            let vocabulary = Vocabulary::new(&project);
            self.diagram = Diagram::of(behaviour, location.inside, Words::new(&vocabulary));
            self.bounds = Some(self.diagram.bounds()).filter(Rect::is_positive);
            (self.drag, self.far, self.minimap, self.hidden_problems_of) = Default::default();
            let before = self.shown.replace(now).map(|shown| shown.0);
            if before != Some(location) {
                self.arrive(before, location);
            }
            // A node in a collapsed branch stays selected. A state inside another is on a level of its own.
            let is_folded = |id: Id| match behaviour.graph {
                Graph::Tree(_) => self.diagram.hidden_in.contains_key(&id),
                Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_) => false,
            };
            workspace.selection.retain(|&id| is_folded(id) || self.diagram.rect_of(id).is_some());
        }
        self.wire = self.wire.filter(|(parent, _)| workspace.selection.iter().eq([parent]));
    }

    fn arrive(&mut self, before: Option<Location>, location: Location) {
        self.cameras.extend(before.map(|before| (before, self.camera)));
        let area = self.camera.area;
        let start = self.diagram.cards.iter().find(|card| card.initial).or(self.diagram.cards.first());
        let opening = || Camera::opening(area, self.bounds, start.map(|card| card.rect));
        self.camera = self.cameras.get(&location).copied().unwrap_or_else(opening);
        self.camera.resize(area, self.bounds);
        (self.search, self.rename, self.wire, self.pointer) = Default::default();
    }

    /// Keeps in view what another panel has asked for, and what stepping has come to.
    fn follow(&mut self, workspace: &mut Workspace) {
        let behaviour = workspace.location.map(|location| location.behaviour);
        let stepped = workspace.run.current().filter(|moment| Some(moment.behaviour) == behaviour);
        let current = workspace
            .highlights
            .order_step
            .as_ref()
            .map(|order_step| order_step.current)
            .or(stepped.map(|moment| moment.part));
        let current = current.map(|id| self.diagram.hidden_in.get(&id).copied().unwrap_or(id));
        let newly_current = current.filter(|_| self.followed != current);
        self.followed = current;
        let asked = self.to_centre.take();
        if let Some(id) = asked.filter(|id| self.diagram.hidden_in.contains_key(id)) {
            editing::unfold_to(workspace, id);
            self.sync(workspace);
        }
        if let Some(rect) = asked.or(newly_current).and_then(|id| self.diagram.rect_of(id)) {
            self.camera.bring_into_view(rect, self.bounds);
        }
    }

    /// The selection, unless it is only there for a wire's sake.
    fn selected(&self, workspace: &Workspace) -> Vec<Id> {
        workspace.selection.iter().copied().filter(|_| self.wire.is_none()).collect()
    }

    /// Where to put something that was not dragged anywhere.
    fn free_spot(&self) -> Pos2 {
        let view = self.camera.view();
        let usual =
            if self.diagram.cards.is_empty() { view.center_top().lerp(view.center(), 0.3) } else { view.center() };
        layout::snapped(self.pointer.filter(|&point| view.contains(point)).unwrap_or(usual))
    }

    /// Where the diagram is on the screen.
    pub fn area(&self) -> Rect {
        self.camera.area
    }

    pub fn zoom(&self) -> f32 {
        self.camera.zoom
    }
}

fn level(workspace: &Workspace) -> Option<Id> {
    workspace.location?.inside
}

/// One undo step on the open behaviour. A refusal is shown to the designer.
fn change<R>(
    workspace: &mut Workspace,
    label: &str,
    edit: impl FnOnce(&mut Behaviour, &mut Ids) -> Result<R, Refusal>,
) -> Option<R> {
    let location = workspace.location?;
    let result = workspace.document.try_edit(label, |project, ids| edit(laid_out(project, location)?, ids));
    result.map_err(|refusal| workspace.notify(refusal.0)).ok()
}

/// A behaviour with a stored place for every card on one level, so that an edit moves none of them.
fn laid_out(project: &mut Project, location: Location) -> Result<&mut Behaviour, Refusal> {
    let spots = layout::spots_of_drives(project, location.behaviour);
    let behaviour = project.behaviour_mut(location.behaviour).ok_or_else(Refusal::gone)?;
    spots.into_iter().for_each(|spots| behaviour.layout = spots);
    layout::fill_in_spots(behaviour, location.inside);
    Ok(behaviour)
}

fn open_graph(workspace: &Workspace) -> Option<&Graph> {
    Some(&workspace.behaviour()?.graph)
}

/// Whether the open behaviour is drawn as cards and links. A table lays itself out.
fn is_drawn(workspace: &Workspace) -> bool {
    match open_graph(workspace) {
        Some(Graph::Tree(_) | Graph::Machine(_) | Graph::Drives(_)) => true,
        Some(Graph::Table(_)) | None => false,
    }
}
