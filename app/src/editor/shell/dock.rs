//! How the designer has arranged the panels.

use egui::{Color32, Response, Sense, Stroke, Ui, Visuals, WidgetInfo, WidgetText, WidgetType, vec2};
use egui_tiles::{
    Behavior, Container, EditAction, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tabs, Tile,
    TileId, Tiles, Tree, UiResponse,
};
use serde::{Deserialize, Serialize};

use super::Editor;
use crate::editor::context::Panel;
use crate::editor::context::run::VenueKind;
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, Tokens, icon, tokens};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dock {
    tree: Tree<Panel>,
    /// Until the designer arranges the panels, this says which of the usual arrangements they are in.
    for_short_window: Option<bool>,
}

/// What the dock is to do when it is next drawn.
#[derive(Default)]
pub(super) struct DockRequests {
    pub raise: Vec<Panel>,
    pub focus: Option<Panel>,
}

/// Below this height, three panels above one another leave the inspector too little room.
const SHORT_WINDOW: f32 = 860.0;

/// These have no tab until they are asked for, so that a newcomer has few to take in.
const UNTIL_WANTED: [Panel; 6] =
    [Panel::Library, Panel::Experiments, Panel::Orders, Panel::Breakpoints, Panel::Changes, Panel::Uses];

impl Default for Dock {
    fn default() -> Self {
        Self::usual(false)
    }
}

impl Dock {
    fn usual(short: bool) -> Self {
        use Panel::*;
        let mut tiles = Tiles::default();
        let mut tabs = |panels: &[Panel]| {
            let panes = panels.iter().map(|&panel| tiles.insert_pane(panel)).collect();
            tiles.insert_tab_tile(panes)
        };
        let (main, stage) = (tabs(&[Diagram, GameModel, Tuning, Library, Experiments]), tabs(&[Arena, Bench]));
        let (below, inspector, answers) = if short {
            (
                tabs(&[Problems, Timeline, Orders, Watch, Log, Breakpoints, Changes]),
                tabs(&[Inspector, Why, Tests, Uses]),
                None,
            )
        } else {
            let answers = tabs(&[Problems, Why, Tests, Uses]);
            (tabs(&[Timeline, Orders, Watch, Log, Breakpoints, Changes]), tabs(&[Inspector]), Some(answers))
        };
        let mut split = |direction, parts, share| tiles.insert_container(Linear::new_binary(direction, parts, share));
        let left = split(LinearDir::Vertical, [main, below], 0.73);
        let upper = split(LinearDir::Vertical, [stage, inspector], if short { 0.47 } else { 0.45 });
        let right = answers.map_or(upper, |answers| split(LinearDir::Vertical, [upper, answers], 0.76));
        let root = split(LinearDir::Horizontal, [left, right], 0.62);
        for panel in UNTIL_WANTED {
            tiles.find_pane(&panel).into_iter().for_each(|tile| tiles.set_visible(tile, false));
        }
        Self { tree: Tree::new("dock", root, tiles), for_short_window: Some(short) }
    }

    pub fn is_complete(&self) -> bool {
        self.tree.root.is_some() && Panel::ALL.iter().all(|panel| self.tree.tiles.find_pane(panel).is_some())
    }

    /// An arrangement that another release remembered can lack a panel. That gets a tab beside its usual neighbour.
    pub fn add_missing_tabs(&mut self) {
        let usual = Self::usual(self.for_short_window == Some(true));
        for panel in Panel::ALL {
            let neighbours = usual.tabs_of(panel).map(|tabs| usual.tree.tiles.get_container(tabs));
            let neighbours = neighbours.into_iter().flatten().flat_map(Container::children);
            let mut neighbours = neighbours.filter_map(|tile| usual.tree.tiles.get_pane(tile));
            if self.tree.tiles.find_pane(&panel).is_none()
                && let Some(tabs) = neighbours.find_map(|&neighbour| self.tabs_of(neighbour))
            {
                let tile = self.tree.tiles.insert_pane(panel);
                self.tree.tiles.set_visible(tile, !UNTIL_WANTED.contains(&panel));
                if let Some(Tile::Container(tabs)) = self.tree.tiles.get_mut(tabs) {
                    tabs.add_child(tile);
                }
            }
        }
    }

    fn tabs_of(&self, panel: Panel) -> Option<TileId> {
        self.tree.tiles.parent_of(self.tree.tiles.find_pane(&panel)?)
    }

    pub fn show(&mut self, panel: Panel) {
        self.tree.tiles.find_pane(&panel).into_iter().for_each(|tile| self.tree.set_visible(tile, true));
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == panel));
    }
}

pub fn ui(ui: &mut Ui, editor: &mut Editor) {
    let lent = Dock { tree: Tree::empty("dock"), for_short_window: None };
    let mut dock = std::mem::replace(&mut editor.preferences.dock, lent);
    let short = ui.content_rect().height() < SHORT_WINDOW;
    if dock.for_short_window == Some(!short) {
        dock = Dock::usual(short);
        if editor.workspace.run.venue() == VenueKind::Bench {
            dock.show(Panel::Bench);
        }
    }
    let arena_is_large = editor.workspace.arena_is_large;
    for panel in editor.dock_requests.raise.drain(..) {
        dock.show(swapped(panel, arena_is_large));
    }
    let mut panels = DockView { tokens: tokens(ui), editor, arena_is_large, rearranged: false };
    dock.tree.ui(&mut panels, ui);
    dock.for_short_window.take_if(|_| panels.rearranged);
    editor.preferences.dock = dock;
}

struct DockView<'a> {
    editor: &'a mut Editor,
    tokens: &'static Tokens,
    arena_is_large: bool,
    rearranged: bool,
}

impl Behavior<Panel> for DockView<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel: &mut Panel) -> UiResponse {
        let panel = swapped(*panel, self.arena_is_large);
        ui.shrink_clip_rect(ui.max_rect());
        if self.editor.dock_requests.focus.take_if(|wanted| *wanted == panel).is_some() {
            // With nothing focused, a drawing surface has the keys, and "next" is the first control to be drawn.
            let has_surface = matches!(panel, Panel::Diagram | Panel::Arena);
            ui.memory_mut(|memory| {
                memory.stop_text_input();
                memory.move_focus(if has_surface { egui::FocusDirection::None } else { egui::FocusDirection::Next });
            });
        }
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect()) {
            self.editor.workspace.active_panel = panel;
        }
        self.editor.panels.docked(panel).ui(ui, &mut self.editor.workspace);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, panel: &Panel) -> WidgetText {
        swapped(*panel, self.arena_is_large).title().into()
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<Panel>, tile: TileId) -> WidgetText {
        let first = |tile: &TileId| tiles.get_container(*tile).map(Container::children_vec)?.first().copied();
        let panel = std::iter::successors(Some(tile), first).find_map(|tile| tiles.get_pane(&tile));
        panel.map_or("", |&panel| swapped(panel, self.arena_is_large).title()).into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Panel>,
        ui: &mut Ui,
        id: egui::Id,
        tile: TileId,
        tab: &TabState,
    ) -> Response {
        let title = self.tab_title_for_tile(tiles, tile).text().to_owned();
        let text = ui.painter().layout_no_wrap(title.clone(), theme::strong(12.5), Color32::PLACEHOLDER);
        let (_, rect) = ui.allocate_space(vec2(text.size().x + 24.0, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, tab.active, format!("{title} tab")));
        if let Some(&panel) = tiles.get_pane(&tile).filter(|_| response.clicked()) {
            self.editor.workspace.active_panel = swapped(panel, self.arena_is_large);
        }
        let colour = if tab.active || response.hovered() { self.tokens.text } else { self.tokens.text_faint };
        ui.painter().galley(rect.center() - text.size() / 2.0, text, colour);
        if response.has_focus() {
            ui.painter().rect_stroke(rect.shrink(3.0), 4, (1.0, self.tokens.accent), egui::StrokeKind::Inside);
        }
        if tab.active {
            ui.painter().hline(rect.x_range().shrink(12.0), rect.bottom() - 1.0, (2.0, self.tokens.accent));
        }
        response
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Panel>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        let hidden = tabs.children.iter().filter(|&&tile| !tiles.is_visible(tile));
        let hidden: Vec<Panel> = hidden.filter_map(|tile| tiles.get_pane(tile).copied()).collect();
        if !hidden.is_empty() {
            let titles: Vec<_> = hidden.iter().map(|panel| panel.title()).collect();
            ui.add_space(theme::GRID);
            widgets::menu_button(ui, icon::CARET_DOWN, &format!("More panels: {}", titles.join(", ")), |ui| {
                for panel in hidden.into_iter().filter(|panel| widgets::menu_line(ui, "", panel.title(), "", true)) {
                    self.editor.workspace.show(panel);
                }
            });
        }
    }

    fn on_edit(&mut self, action: EditAction) {
        self.rearranged |= matches!(action, EditAction::TileResized | EditAction::TileDropped);
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        32.0
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.tokens.panel
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::new(1.0, self.tokens.line)
    }

    fn resize_stroke(&self, _: &egui::Style, state: ResizeState) -> Stroke {
        if state == ResizeState::Idle {
            Stroke::new(1.0, self.tokens.line)
        } else {
            Stroke::new(2.0, self.tokens.accent)
        }
    }

    fn dragged_overlay_color(&self, _: &Visuals) -> Color32 {
        self.tokens.panel.gamma_multiply(0.5)
    }
}

/// What stands in a panel's place while the arena and the diagram may have changed places.
fn swapped(panel: Panel, arena_is_large: bool) -> Panel {
    match panel {
        Panel::Diagram if arena_is_large => Panel::Arena,
        Panel::Arena if arena_is_large => Panel::Diagram,
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_panel_has_a_tab_in_both_usual_arrangements() {
        assert!(Dock::usual(false).is_complete());
        assert!(Dock::usual(true).is_complete());
    }

    #[test]
    fn a_remembered_arrangement_gains_the_tab_that_it_lacks_and_keeps_the_rest() {
        let mut dock = Dock { for_short_window: None, ..Dock::default() };
        dock.show(Panel::Orders);
        dock.tree.remove_recursively(dock.tree.tiles.find_pane(&Panel::Tuning).unwrap());
        let mut dock: Dock = serde_json::from_str(&serde_json::to_string(&dock).unwrap()).unwrap();
        assert!(!dock.is_complete());

        dock.add_missing_tabs();
        assert!(dock.is_complete());
        assert_eq!(dock.tabs_of(Panel::Tuning), dock.tabs_of(Panel::Diagram));
        let is_active = |panel| dock.tree.active_tiles().contains(&dock.tree.tiles.find_pane(&panel).unwrap());
        assert!(is_active(Panel::Orders) && is_active(Panel::Diagram));
    }
}
