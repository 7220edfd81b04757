//! Editing a scenario on its map. Each gesture is one undo step.

use egui::{CursorIcon, Key, PointerButton, Response, StrokeKind, Ui};
use ethogram_core::arena::Point;
use ethogram_core::project::stage::{Ground, Placement, Route, Tile, Zone};
use ethogram_core::project::{Id, Scenario};

use super::ArenaPanel;
use crate::editor::context::{Panel, Workspace, naming};
use crate::editor::widgets;
use crate::editor::widgets::map::sprite::under;
use crate::editor::widgets::map::{Picked, Sprite};
use crate::editor::widgets::theme::tokens;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Select,
    Wall,
    Ground,
    Slow(u8),
    Place(Option<Id>),
    /// With the route that the next click adds to.
    Route(Option<usize>),
    Zone,
    Erase,
}

/// A gesture under way.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    Pan,
    /// A tool's stroke, from its first tile to its latest.
    Stroke(Tile, Tile),
    Thing(Picked),
    Turn(Id),
    RoutePoint(usize, usize),
    /// A zone, and the tile by which it is held.
    Zone(usize, Tile),
}

impl Tool {
    fn hint(self) -> &'static str {
        match self {
            Self::Select => "Click to select\tDrag to move, or to pan\tDrag the dot to turn\tScroll to zoom",
            Self::Wall | Self::Ground | Self::Slow(_) => "Drag to paint\tShift and drag for a rectangle\tEsc to stop",
            Self::Place(_) => "Click or drag to place\tEsc to stop",
            Self::Route(_) => "Click each point of the route\tEsc to finish",
            Self::Zone => "Drag from corner to corner\tEsc to stop",
            Self::Erase => "Click or drag to remove characters\tEsc to stop",
        }
    }

    fn ground(self) -> Option<Ground> {
        match self {
            Self::Wall => Some(Ground::Wall),
            Self::Ground => Some(Ground::OPEN),
            Self::Slow(cost) => Some(Ground::Cost(cost)),
            _ => None,
        }
    }
}

/// The tiles from one to another, with no gap however fast the pointer moved.
fn line(from: Tile, to: Tile) -> impl Iterator<Item = Tile> {
    let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).max(1);
    let (from, to) = (Point::centre_of(from), Point::centre_of(to));
    (0..=steps).map(move |step| (from + (to - from) * (step as f32 / steps as f32)).tile())
}

fn rectangle(from: Tile, to: Tile) -> Zone {
    Zone { from, to, ..Zone::default() }
}

fn is_open(scenario: &Scenario, tile: Tile) -> bool {
    matches!(scenario.map.ground(tile), Some(Ground::Cost(_)))
}

fn placement(scenario: &mut Scenario, id: Id) -> Option<&mut Placement> {
    scenario.things.iter_mut().find(|thing| thing.id == id)
}

impl ArenaPanel {
    pub(super) fn edit_with(
        &mut self,
        ui: &Ui,
        surface: &Response,
        workspace: &mut Workspace,
        scenario: &Scenario,
        sprites: &[Sprite<'_>],
    ) {
        if surface.hovered() {
            workspace.hint(self.tool.hint());
        }
        let had_keys = workspace.has_keys(ui, Panel::Arena) || surface.lost_focus();
        if surface.secondary_clicked() || (had_keys && ui.input(|input| input.key_pressed(Key::Escape))) {
            (self.tool, self.drag) = (Tool::Select, None);
        }
        let handle = self.turning_handle(ui, workspace, sprites);
        let Some(pointer) = surface.interact_pointer_pos().or(surface.hover_pos()) else { return self.drag = None };
        let (pressed, down, origin) = ui.input(|input| {
            (input.pointer.primary_pressed(), input.pointer.primary_down(), input.pointer.press_origin())
        });
        let (point, limit) =
            (self.camera.to_map(pointer), Tile(scenario.map.width() as i32 - 1, scenario.map.height() as i32 - 1));
        let on_map = |Tile(x, y)| Tile(x.min(limit.0).max(0), y.min(limit.1).max(0));
        if pressed && (surface.is_pointer_button_down_on() || surface.clicked_by(PointerButton::Primary)) {
            let start = self.camera.to_map(origin.unwrap_or(pointer));
            self.drag = match handle.filter(|(_, at)| at.distance(start) * self.camera.scale < 9.0) {
                Some((id, _)) => Some(Drag::Turn(id)),
                None if self.tool == Tool::Select => Some(self.grab(start, workspace, scenario, sprites)),
                None => scenario.map.ground(start.tile()).map(|_| Drag::Stroke(start.tile(), start.tile())),
            };
        }
        match self.drag {
            Some(Drag::Pan) => self.camera.pan(surface.drag_delta()),
            // A press ends the last undo step when its frame is over, so a stroke begins in the next.
            Some(Drag::Stroke(..)) if pressed && down => ui.request_repaint(),
            Some(Drag::Stroke(first, last)) => {
                self.drag = Some(Drag::Stroke(first, on_map(point.tile())));
                self.stroke(ui, [first, last, on_map(point.tile())], !down, workspace, scenario);
            }
            Some(drag) if surface.dragged() => self.carry(drag, point, on_map(point.tile()), workspace, scenario),
            None if self.tool != Tool::Select && scenario.map.ground(point.tile()).is_some() => {
                self.outline(ui, [point.tile(); 2])
            }
            None if under(sprites, point).is_some() => ui.set_cursor_icon(CursorIcon::Grab),
            _ => {}
        }
        if !down && self.drag.take().is_some() {
            workspace.document.end_merge();
        }
    }

    fn outline(&self, ui: &Ui, corners: [Tile; 2]) {
        let (rect, accent) = (self.camera.cover(corners), tokens(ui).accent);
        ui.painter_at(self.camera.rect).rect(rect, 3, accent.gamma_multiply(0.15), (1.5, accent), StrokeKind::Inside);
    }

    /// Draws the dot by which the selected character is turned, and says where it is.
    fn turning_handle(&self, ui: &Ui, workspace: &Workspace, sprites: &[Sprite<'_>]) -> Option<(Id, Point)> {
        let Some(Picked::Placement(id)) = workspace.picked.filter(|_| self.tool == Tool::Select) else { return None };
        let sprite = sprites.iter().find(|sprite| Some(sprite.picked) == workspace.picked)?;
        let at = self.camera.to_screen(sprite.at) + sprite.forward() * (sprite.radius(self.camera.scale) * 1.5 + 14.0);
        ui.painter_at(self.camera.rect).circle(at, 4.0, tokens(ui).accent, (1.5, tokens(ui).text));
        Some((id, self.camera.to_map(at)))
    }

    fn grab(&mut self, point: Point, workspace: &mut Workspace, scenario: &Scenario, sprites: &[Sprite<'_>]) -> Drag {
        let tile = point.tile();
        let thing = || {
            let unknown =
                || scenario.things.iter().rfind(|thing| thing.at == tile).map(|thing| Picked::Placement(thing.id));
            under(sprites, point)
                .map(|sprite| sprite.picked)
                .or_else(unknown)
                .map(|picked| (picked, Drag::Thing(picked)))
        };
        let point_of = |route: usize| {
            let point = scenario.routes.get(route)?.points.iter().position(|&point| point == tile)?;
            Some((Picked::Route(route), Drag::RoutePoint(route, point)))
        };
        let of_picked_route = if let Some(Picked::Route(route)) = workspace.picked { point_of(route) } else { None };
        let zone = || {
            let holds =
                |[first, last]: [Tile; 2]| (first.0..=last.0).contains(&tile.0) && (first.1..=last.1).contains(&tile.1);
            let zone = scenario.zones.iter().rposition(|zone| holds(zone.corners()))?;
            // A zone can cover the whole view, so only one that is already selected is moved.
            Some((
                Picked::Zone(zone),
                if workspace.picked == Some(Picked::Zone(zone)) { Drag::Zone(zone, tile) } else { Drag::Pan },
            ))
        };
        let found =
            of_picked_route.or_else(thing).or_else(|| (0..scenario.routes.len()).find_map(point_of)).or_else(zone);
        workspace.pick(found.map(|found| found.0));
        found.map_or(Drag::Pan, |found| found.1)
    }

    fn carry(&mut self, drag: Drag, point: Point, tile: Tile, workspace: &mut Workspace, scenario: &Scenario) {
        match drag {
            Drag::Thing(Picked::Placement(id)) if is_open(scenario, tile) => {
                workspace.edit_scenario("move a character", |scenario| {
                    placement(scenario, id).into_iter().for_each(|thing| thing.at = tile)
                });
            }
            Drag::Turn(id) => workspace.edit_scenario("turn a character", |scenario| {
                let turn = |thing: &mut Placement| {
                    thing.facing = ((point - Point::centre_of(thing.at)).heading() / 15.0).round() as i32 * 15
                };
                placement(scenario, id).map(turn);
            }),
            Drag::RoutePoint(route, place) if is_open(scenario, tile) => {
                workspace.edit_scenario("move a route's point", |scenario| {
                    scenario
                        .routes
                        .get_mut(route)
                        .and_then(|route| route.points.get_mut(place))
                        .into_iter()
                        .for_each(|point| *point = tile);
                })
            }
            Drag::Zone(place, held) => {
                self.drag = Some(Drag::Zone(place, tile));
                workspace.edit_scenario("move a zone", |scenario| {
                    for corner in
                        scenario.zones.get_mut(place).into_iter().flat_map(|zone| [&mut zone.from, &mut zone.to])
                    {
                        *corner =
                            Tile(corner.0.saturating_add(tile.0 - held.0), corner.1.saturating_add(tile.1 - held.1));
                    }
                });
            }
            _ => {}
        }
    }

    /// Carries a tool's stroke on from the last frame's tile to this one's.
    fn stroke(
        &mut self,
        ui: &Ui,
        [first, last, now]: [Tile; 3],
        is_over: bool,
        workspace: &mut Workspace,
        scenario: &Scenario,
    ) {
        let spans =
            self.tool == Tool::Zone || (self.tool.ground().is_some() && ui.input(|input| input.modifiers.shift));
        let [top_left, bottom_right] = rectangle(first, now).corners();
        self.outline(ui, if spans { [top_left, bottom_right] } else { [now; 2] });
        match (self.tool, self.tool.ground()) {
            _ if spans && !is_over => {}
            (_, Some(ground)) => workspace.edit_scenario("paint the map", |scenario| {
                if spans {
                    scenario.map.fill([top_left, bottom_right], ground);
                } else {
                    line(last, now).for_each(|tile| scenario.map.paint(tile, ground));
                }
            }),
            (Tool::Place(character), _) => {
                let project = workspace.project();
                let Some(character) = project.characters.iter().find(|each| Some(each.id) == character) else {
                    return workspace
                        .notify("Choose a character to place. If there is none, add one under Characters.");
                };
                if is_over && first == now && !is_open(scenario, now) {
                    workspace.notify(format!("“{}” cannot stand in a wall. Click open ground.", character.name));
                }
                for tile in line(last, now).filter(|&tile| is_open(scenario, tile)) {
                    let thing = Placement::new(workspace.document.fresh_id(), &character.name, tile);
                    workspace.edit_scenario("place a character", |scenario| {
                        if scenario.things.iter().all(|other| other.at != tile) {
                            scenario.things.push(thing);
                        }
                    });
                }
            }
            (Tool::Erase, _) => workspace.edit_scenario("erase characters", |scenario| {
                line(last, now).for_each(|tile| scenario.things.retain(|thing| thing.at != tile));
            }),
            (Tool::Route(route), _) if is_over && is_open(scenario, now) => {
                self.extend_route(route, now, workspace, scenario)
            }
            (Tool::Zone, _) => {
                let name = naming::unused("Zone", scenario.zones.iter().map(|zone| &zone.name));
                widgets::offer_to_name(ui, &name);
                workspace.edit_scenario("draw a zone", |scenario| {
                    scenario.zones.push(Zone { name, ..rectangle(top_left, bottom_right) })
                });
                self.tool = Tool::Select;
                workspace.pick(Some(Picked::Zone(scenario.zones.len())));
            }
            _ => {}
        }
    }

    /// A new route becomes that of the selected character, if it has none.
    fn extend_route(&mut self, route: Option<usize>, tile: Tile, workspace: &mut Workspace, scenario: &Scenario) {
        let place = route.filter(|&route| route < scenario.routes.len()).unwrap_or(scenario.routes.len());
        let picked = workspace.picked;
        workspace.edit_scenario("draw a route", |scenario| {
            if place == scenario.routes.len() {
                let name = naming::unused("Round", scenario.routes.iter().map(|route| &route.name));
                let walker = scenario.things.iter_mut().find(|thing| picked == Some(Picked::Placement(thing.id)));
                walker.into_iter().for_each(|walker| _ = walker.route.get_or_insert_with(|| name.clone()));
                scenario.routes.push(Route { name, ..Route::default() });
            }
            let points = &mut scenario.routes[place].points;
            points.extend((points.last() != Some(&tile)).then_some(tile));
        });
        self.tool = Tool::Route(Some(place));
        workspace.pick(Some(Picked::Route(place)));
    }
}
