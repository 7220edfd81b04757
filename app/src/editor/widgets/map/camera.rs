//! Which part of the map is shown.

use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};
use ethogram_core::arena::{Grid, Point};
use ethogram_core::project::stage::Tile;

const LARGEST_FITTED: f32 = 56.0;
const LARGEST: f32 = 160.0;
const LEAST_WHEN_FOLLOWING: f32 = 24.0;

pub struct Camera {
    pub rect: Rect,
    /// The point of the map, in tiles, that is in the middle.
    centre: Vec2,
    /// The side of a tile on the screen.
    pub scale: f32,
    /// Until the designer pans or zooms, the whole map stays in view.
    fitted: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { rect: Rect::ZERO, centre: Vec2::ZERO, scale: 1.0, fitted: true }
    }
}

impl Camera {
    /// Fills `rect` with the whole map.
    pub fn showing(rect: Rect, grid: &Grid) -> Self {
        let size = vec2(grid.width().max(1) as f32, grid.height().max(1) as f32);
        Self { rect, centre: size / 2.0, scale: (rect.size() / size).min_elem().max(0.01), fitted: true }
    }

    pub fn fit(&mut self) {
        self.fitted = true;
    }

    pub fn pan(&mut self, by: Vec2) {
        self.centre -= by / self.scale;
        self.fitted &= by == Vec2::ZERO;
    }

    pub fn update(&mut self, ui: &Ui, surface: &Response, grid: &Grid, followed: Option<Point>) {
        self.rect = surface.rect;
        let size = vec2(grid.width().max(1) as f32, grid.height().max(1) as f32);
        let fitting = (self.rect.size() / size).min_elem().clamp(0.01, LARGEST_FITTED);
        if self.fitted {
            (self.centre, self.scale) = (size / 2.0, fitting);
        }
        if surface.dragged_by(PointerButton::Middle) {
            self.pan(surface.drag_delta());
        }
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if let Some(pointer) = surface.hover_pos().filter(|_| zoom != 1.0) {
            let offset = pointer - self.rect.center();
            let anchor = self.centre + offset / self.scale;
            self.scale = (self.scale * zoom).clamp(fitting / 2.0, LARGEST);
            (self.centre, self.fitted) = (anchor - offset / self.scale, false);
        }
        if let Some(point) = followed {
            self.scale = if self.fitted { self.scale.max(LEAST_WHEN_FOLLOWING) } else { self.scale };
            (self.centre, self.fitted) = (vec2(point.x, point.y), false);
        }
        self.centre = self.centre.clamp(Vec2::ZERO, size);
    }

    pub fn to_screen(&self, point: Point) -> Pos2 {
        self.rect.center() + (vec2(point.x, point.y) - self.centre) * self.scale
    }

    pub fn to_map(&self, position: Pos2) -> Point {
        let point = self.centre + (position - self.rect.center()) / self.scale;
        Point::new(point.x, point.y)
    }

    /// From a top left tile to a bottom right one.
    pub fn cover(&self, [first, last]: [Tile; 2]) -> Rect {
        let corner = |Tile(x, y), past: f32| self.to_screen(Point::new(x as f32 + past, y as f32 + past));
        Rect::from_min_max(corner(first, 0.0), corner(last, 1.0))
    }

    /// The top left and bottom right tiles in view, of a map of this size.
    pub fn visible(&self, width: usize, height: usize) -> [Tile; 2] {
        let (first, last) = (self.to_map(self.rect.min).tile(), self.to_map(self.rect.max).tile());
        [Tile(first.0.max(0), first.1.max(0)), Tile(last.0.min(width as i32 - 1), last.1.min(height as i32 - 1))]
    }
}
