//! A whole diagram in a small space, to be looked at and not edited.

use egui::{Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use ethogram_core::layout::{self, Curve, Diagram, Face, Ink, Line, Pen};

use super::camera::DETAIL_ZOOM;
use super::{Camera, ScreenPen};
use crate::editor::widgets::theme::{self, RADIUS};

/// More cards or links than this would only be a blur.
const MOST_DRAWN: usize = 400;
const SMALLEST_TEXT: f32 = 4.0;
const ENLARGED: Vec2 = Vec2::new(640.0, 420.0);

/// Leaves out text that is too small even to suggest words.
struct SmallPen(ScreenPen);

impl Pen for SmallPen {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Ink>, outline: Option<Line>) {
        self.0.rect(rect, radius, fill, outline);
    }

    fn curve(&mut self, curve: Curve, line: Line) {
        self.0.curve(curve, line);
    }

    fn triangle(&mut self, corners: [Pos2; 3], ink: Ink) {
        self.0.triangle(corners, ink);
    }

    fn text(&mut self, centre: Pos2, room: f32, text: &str, face: Face, ink: Ink) {
        if face.size() * self.scale(face) * self.0.camera.zoom >= SMALLEST_TEXT {
            self.0.text(centre, room, text, face, ink);
        }
    }

    fn scale(&self, face: Face) -> f32 {
        self.0.scale(face)
    }
}

/// It grows while the pointer rests on it. `diagram` is asked for only once it is in view.
pub fn thumbnail<'a>(ui: &mut Ui, label: &str, size: Vec2, diagram: impl FnOnce() -> &'a Diagram) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, label));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let diagram = diagram();
    paint_thumbnail(ui, rect, diagram);
    response.on_hover_ui(|ui| {
        let (_, rect) = ui.allocate_space(ENLARGED.min(ui.content_rect().size() * 0.6));
        paint_thumbnail(ui, rect, diagram);
    })
}

pub fn paint_thumbnail(ui: &Ui, area: Rect, diagram: &Diagram) {
    let (tokens, bounds) = (theme::tokens(ui), diagram.bounds());
    ui.painter().rect_filled(area, RADIUS, tokens.canvas);
    if !bounds.is_positive() {
        return;
    }
    let mut camera = Camera::showing(area, bounds);
    (camera.centre, camera.zoom) = (bounds.center(), (area.shrink(6.0).size() / bounds.size()).min_elem().min(1.0));
    let mut pen = SmallPen(ScreenPen { painter: ui.painter_at(area), camera, tokens });
    let links = || diagram.links.iter().take(MOST_DRAWN);
    links().for_each(|link| layout::draw_link(&mut pen, link, None));
    // A label keeps its size at any zoom, and would bury a small picture.
    links().filter(|_| camera.zoom >= DETAIL_ZOOM).for_each(|link| layout::draw_label(&mut pen, link, None));
    let cards = diagram.cards.iter().take(MOST_DRAWN).filter(|card| !card.shape.is_remark());
    cards.for_each(|card| layout::draw_card(&mut pen, card, &|_| Some(Ink::FaintText)));
}
