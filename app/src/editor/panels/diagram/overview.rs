//! A diagram from afar, as one mesh that is kept from frame to frame, and the minimap that is made of one.

use std::collections::HashSet;
use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::{TessellationOptions, Tessellator};
use egui::{Color32, Mesh, Pos2, Rect, Sense, Shape, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use ethogram_core::layout::{self, Diagram, Ink};

use super::Canvas;
use crate::editor::widgets::diagram::{Camera, ScreenPen};
use crate::editor::widgets::theme;

/// Up to this many cards are drawn with smooth edges and curved links.
const FEW: usize = 400;
const MINIMAP: Vec2 = vec2(148.0, 96.0);

#[derive(Default)]
pub struct Overview(Option<Drawn>);

struct Drawn {
    /// The mesh is in this camera's screen points.
    camera: Camera,
    covers: Rect,
    background: Color32,
    mesh: Arc<Mesh>,
}

impl Overview {
    /// Draws at most `budget` cards and half as many links, by leaving out those that fall on the same pixels.
    pub fn paint(&mut self, pen: &ScreenPen, diagram: &Diagram, budget: usize) {
        let camera = pen.camera;
        let serves = |drawn: &Drawn| {
            let sharp = (0.75..1.33).contains(&(camera.zoom / drawn.camera.zoom));
            sharp && drawn.covers.contains_rect(camera.view()) && drawn.background == pen.tokens.canvas
        };
        let drawn = self.0.take().filter(serves).unwrap_or_else(|| draw(pen, diagram, budget));
        let mut shape = Shape::Mesh(drawn.mesh.clone());
        if camera != drawn.camera {
            let scaling = camera.zoom / drawn.camera.zoom;
            let origin = camera.on_screen(drawn.camera.centre) - drawn.camera.area.center() * scaling;
            shape.transform(TSTransform::new(origin, scaling));
        }
        pen.painter.add(shape);
        self.0 = Some(drawn);
    }
}

fn draw(pen: &ScreenPen, diagram: &Diagram, budget: usize) -> Drawn {
    let camera = pen.camera;
    let covers = camera.view().scale_from_center(2.0);
    let cards: Vec<usize> = diagram.cards_in(covers).collect();
    let smooth = cards.len() <= FEW;
    let options = TessellationOptions { feathering: smooth, round_rects_to_pixels: false, ..Default::default() };
    let mut tessellator = Tessellator::new(pen.painter.pixels_per_point(), options, [1, 1], Vec::new());
    let mut mesh = Mesh::default();
    let centre = |card: usize| camera.on_screen(diagram.cards[card].rect.center());
    let ends = |link: usize| [diagram.links[link].from, diagram.links[link].to].map(centre);
    for link in thinned(diagram.links_in(covers).collect(), budget / 2, ends) {
        let points = diagram.links[link].curve.points(if smooth { 8 } else { 1 }).map(|point| camera.on_screen(point));
        tessellator.tessellate_shape(Shape::line(points.collect(), (1.0, pen.colour(Ink::Outline))), &mut mesh);
    }
    for card in thinned(cards, budget, |card| [centre(card); 2]).into_iter().map(|index| &diagram.cards[index]) {
        let rect = camera.rect_on_screen(card.rect);
        let rect = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(1.5)));
        let fill = match card.shape {
            layout::CardShape::Frame => pen.colour(Ink::FrameWash),
            layout::CardShape::Note => pen.colour(Ink::NotePaper),
            _ => pen.colour(Ink::FaintText),
        };
        let radius = if smooth { card.corner_radius() * camera.zoom } else { 0.0 };
        tessellator.tessellate_shape(Shape::rect_filled(rect, radius, fill), &mut mesh);
    }
    Drawn { camera, covers, background: pen.tokens.canvas, mesh: Arc::new(mesh) }
}

/// Keeps one of those whose two points fall in the same cells, with ever larger cells until few enough are left.
fn thinned(mut items: Vec<usize>, budget: usize, points: impl Fn(usize) -> [Pos2; 2]) -> Vec<usize> {
    let mut cell = 1.0;
    while items.len() > budget.max(16) {
        let mut seen = HashSet::new();
        items.retain(|&item| seen.insert(points(item).map(|point| [(point.x / cell) as i32, (point.y / cell) as i32])));
        cell *= 1.5;
    }
    items
}

impl Canvas {
    /// Shown only while some of the diagram is out of view.
    pub(super) fn minimap(&mut self, ui: &Ui) {
        let (area, view, tokens) = (self.camera.area, self.camera.view(), theme::tokens(ui));
        let has_room = area.width() > 3.0 * MINIMAP.x && area.height() > 2.5 * MINIMAP.y;
        let id = ui.id().with("minimap");
        let is_needed = |bounds: &Rect| !view.contains_rect(bounds.shrink(12.0)) || ui.is_being_dragged(id);
        let Some(bounds) = self.bounds.filter(|bounds| has_room && is_needed(bounds)) else { return };
        let rect = Rect::from_min_size(area.max - MINIMAP - Vec2::splat(theme::GRID), MINIMAP);
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Minimap"));
        let camera = Camera::showing(rect.shrink(6.0), bounds);
        if let Some(point) = response.interact_pointer_pos() {
            self.camera.look_at(bounds.clamp(camera.on_canvas(point)));
            ui.request_repaint();
        }
        ui.painter().rect(rect, theme::RADIUS, tokens.panel, (1.0, tokens.line), StrokeKind::Outside);
        let pen = ScreenPen { painter: ui.painter_at(rect), camera, tokens };
        self.minimap.paint(&pen, &self.diagram, 1000);
        let seen = camera.rect_on_screen(view);
        let seen = Rect::from_min_max(rect.shrink(2.0).clamp(seen.min), rect.shrink(2.0).clamp(seen.max)).expand(1.0);
        pen.painter.rect(seen, 2, tokens.accent.gamma_multiply(0.12), (1.0, tokens.accent), StrokeKind::Middle);
    }
}
