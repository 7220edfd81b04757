//! Which part of the diagram is seen, and how large.

use egui::{Pos2, Rect, Vec2};

const LEAST_ZOOM: f32 = 0.0002;
const GREATEST_ZOOM: f32 = 2.5;
/// Below this, cards are plain shapes with no text or handles.
pub const FAR_ZOOM: f32 = 0.3;
/// Below this, cards show only their titles.
pub const DETAIL_ZOOM: f32 = 0.56;
const MARGIN: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// On the screen.
    pub area: Rect,
    /// The canvas point in the middle of the area.
    pub centre: Pos2,
    pub zoom: f32,
    /// Until it is moved by hand, a fitted view stays fitted when its panel is resized.
    fitted: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let area = Rect::from_min_size(Pos2::ZERO, Vec2::new(640.0, 400.0));
        Self { area, centre: Pos2::ZERO, zoom: 1.0, fitted: false }
    }
}

impl Camera {
    /// Shows everything if that can be read, and otherwise the start.
    pub fn opening(area: Rect, bounds: Option<Rect>, start: Option<Rect>) -> Self {
        let mut camera = Self { area, ..Self::default() };
        bounds.into_iter().for_each(|bounds| camera.fit(bounds));
        match start.filter(|_| camera.zoom < FAR_ZOOM) {
            Some(start) => {
                let centre = start.center() + Vec2::new(0.0, area.height() * 0.45);
                Self { area, centre, zoom: 0.75, fitted: false }
            }
            None => Self { fitted: bounds.is_some(), ..camera },
        }
    }

    /// Fills `area` with `bounds`, however small that makes it.
    pub fn showing(area: Rect, bounds: Rect) -> Self {
        Self { area, centre: bounds.center(), zoom: (area.size() / bounds.size()).min_elem(), fitted: false }
    }

    pub fn resize(&mut self, area: Rect, bounds: Option<Rect>) {
        let before = self.view();
        let resized = std::mem::replace(&mut self.area, area).size() != area.size();
        // A diagram that was seen whole is not cut off by a smaller panel.
        let is_cut_off = |bounds: &Rect| before.contains_rect(*bounds) && !self.view().contains_rect(*bounds);
        if let Some(bounds) = bounds.filter(|bounds| resized && (self.fitted || is_cut_off(bounds))) {
            self.fit_all(bounds);
        }
    }

    pub fn on_screen(&self, point: Pos2) -> Pos2 {
        self.area.center() + (point - self.centre) * self.zoom
    }

    pub fn on_canvas(&self, point: Pos2) -> Pos2 {
        self.centre + (point - self.area.center()) / self.zoom
    }

    pub fn rect_on_screen(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.on_screen(rect.min), self.on_screen(rect.max))
    }

    pub fn view(&self) -> Rect {
        Rect::from_center_size(self.centre, self.area.size() / self.zoom)
    }

    pub fn is_far(&self) -> bool {
        self.zoom < FAR_ZOOM
    }

    pub fn look_at(&mut self, centre: Pos2) {
        (self.centre, self.fitted) = (centre, false);
    }

    /// Moves the diagram by some points of the screen.
    pub fn pan(&mut self, by: Vec2) {
        if by != Vec2::ZERO {
            self.look_at(self.centre - by / self.zoom);
        }
    }

    /// What is under `anchor` stays there.
    pub fn zoom_by(&mut self, factor: f32, anchor: Pos2) {
        if factor != 1.0 {
            let held = self.on_canvas(anchor);
            self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, GREATEST_ZOOM);
            self.pan(anchor - self.on_screen(held));
        }
    }

    fn zoom_to_fit(&self, rect: Rect) -> f32 {
        ((self.area.size() - Vec2::splat(2.0 * MARGIN)) / rect.size().max(Vec2::splat(1.0))).min_elem()
    }

    /// Never enlarges past 100%.
    pub fn fit(&mut self, rect: Rect) {
        self.zoom = self.zoom_to_fit(rect).clamp(LEAST_ZOOM, 1.0);
        self.look_at(rect.center());
    }

    pub fn fit_all(&mut self, bounds: Rect) {
        self.fit(bounds);
        self.fitted = true;
    }

    /// Does nothing if it is seen already. It shows the whole diagram where that stays readable.
    pub fn bring_into_view(&mut self, rect: Rect, bounds: Option<Rect>) {
        if self.is_far() {
            return self.fit(rect);
        }
        let (view, rect) = (self.view(), rect.expand(MARGIN));
        if view.contains_rect(rect) {
            return;
        }
        match bounds.filter(|&bounds| self.zoom_to_fit(bounds) >= DETAIL_ZOOM) {
            Some(bounds) => self.fit_all(bounds),
            None if view.intersects(rect.expand(120.0)) => {
                let overhang = (rect.max - view.max).max(Vec2::ZERO) + (rect.min - view.min).min(Vec2::ZERO);
                self.look_at(self.centre + overhang);
            }
            None => self.look_at(rect.center()),
        }
    }
}
