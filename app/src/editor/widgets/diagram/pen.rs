//! Draws a diagram's shapes on the screen. Text is set at its final size, so it is sharp at every zoom.

use std::f32::consts::FRAC_PI_2;

use egui::epaint::CubicBezierShape;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};
use ethogram_core::layout::{Block, Curve, Face, Ink, LABEL_SLACK, Line, Pen};

use super::camera::DETAIL_ZOOM;
use super::{Camera, Light};
use crate::editor::widgets::bidi;
use crate::editor::widgets::theme::{self, Tokens};

/// Dashes cost by length, and a line this long on the screen is mostly off it.
const LONGEST_DASHED: f32 = 6000.0;
/// Labels are never set smaller than at this zoom.
const LEAST_LABEL_ZOOM: f32 = 0.68;

#[derive(Clone, Copy)]
pub enum Badge {
    Light(Light),
    Error,
    Warning,
    /// It differs from the query that found its behaviour.
    Differs,
}

pub struct ScreenPen {
    pub painter: Painter,
    pub camera: Camera,
    pub tokens: &'static Tokens,
}

pub fn colour(tokens: &Tokens, ink: Ink) -> Color32 {
    match ink {
        Ink::Background => tokens.canvas,
        // Cards are lighter than the canvas in both themes.
        Ink::Card if tokens.panel.intensity() > tokens.raised.intensity() => tokens.panel,
        Ink::Card => tokens.raised,
        // The light theme's own yellow is darkened for text, and would make muddy paper.
        Ink::NotePaper => tokens.canvas.lerp_to_gamma(theme::DARK.running, 0.2),
        Ink::FrameWash => tokens.accent.gamma_multiply(0.05),
        Ink::Outline => tokens.outline,
        Ink::Text => tokens.text,
        Ink::SoftText => tokens.text_weak,
        Ink::FaintText => tokens.text_faint,
        Ink::Accent => tokens.accent,
        Ink::Running => tokens.running,
        Ink::True => tokens.success,
        Ink::False => tokens.failure,
    }
}

impl ScreenPen {
    pub fn colour(&self, ink: Ink) -> Color32 {
        colour(self.tokens, ink)
    }

    fn stroke(&self, line: Line) -> Stroke {
        Stroke::new((line.width * self.camera.zoom).clamp(1.0, 2.5), self.colour(line.ink))
    }

    fn dashes(&self, points: &[Pos2], stroke: Stroke) {
        if Rect::from_points(points).size().max_elem() > LONGEST_DASHED {
            self.painter.line(points.to_vec(), stroke);
        } else {
            self.painter.extend(Shape::dashed_line(points, stroke, 5.0, 3.5));
        }
    }

    /// In screen points.
    pub fn badge_radius(&self) -> f32 {
        (9.0 * self.camera.zoom).clamp(7.0, 12.0)
    }

    /// Each has a shape of its own as well as a colour. They are too small for the icon font's thin strokes.
    pub fn badge(&self, at: Pos2, badge: Badge) {
        let (centre, radius) = (self.camera.on_screen(at), self.badge_radius());
        let (tokens, ink) = (self.tokens, self.tokens.on_accent);
        let points = |units: &[[f32; 2]]| units.iter().map(|&unit| centre + Vec2::from(unit) * radius).collect();
        let polygon = |units: &[[f32; 2]], fill| Shape::convex_polygon(points(units), fill, Stroke::NONE);
        let line = |units: &[[f32; 2]]| Shape::line(points(units), (radius * 0.2, ink));
        let disc = |fill| Shape::circle_filled(centre, radius, fill);
        let exclamation = || [line(&[[0.0, -0.5], [0.0, 0.15]]), line(&[[0.0, 0.32], [0.0, 0.55]])];
        self.painter.extend(match badge {
            Badge::Light(Light::Running) => {
                vec![disc(tokens.running), polygon(&[[-0.32, -0.5], [0.55, 0.0], [-0.32, 0.5]], ink)]
            }
            Badge::Light(Light::True) => {
                vec![disc(tokens.success), line(&[[-0.42, 0.02], [-0.12, 0.32], [0.44, -0.3]])]
            }
            Badge::Light(Light::False) => {
                vec![disc(tokens.failure), line(&[[-0.36, -0.36], [0.36, 0.36]]), line(&[[0.36, -0.36], [-0.36, 0.36]])]
            }
            Badge::Light(Light::Stopped) => {
                vec![
                    disc(tokens.text_faint),
                    Shape::rect_filled(Rect::from_center_size(centre, Vec2::splat(radius * 0.8)), 0, ink),
                ]
            }
            Badge::Differs => vec![
                disc(tokens.warning),
                line(&[[-0.5, -0.2], [0.5, -0.2]]),
                line(&[[-0.5, 0.2], [0.5, 0.2]]),
                line(&[[0.25, -0.55], [-0.25, 0.55]]),
            ],
            Badge::Error => [disc(tokens.failure)].into_iter().chain(exclamation()).collect(),
            Badge::Warning => [polygon(&[[0.0, -1.2], [1.15, 0.8], [-1.15, 0.8]], tokens.warning)]
                .into_iter()
                .chain(exclamation())
                .collect(),
        });
    }
}

impl Pen for ScreenPen {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Ink>, outline: Option<Line>) {
        let (rect, radius) = (self.camera.rect_on_screen(rect), radius * self.camera.zoom);
        let fill = fill.map_or(Color32::TRANSPARENT, |ink| self.colour(ink));
        let solid = outline.filter(|line| !line.dashed).map_or(Stroke::NONE, |line| self.stroke(line));
        self.painter.rect(rect, radius, fill, solid, StrokeKind::Middle);
        if let Some(line) = outline.filter(|line| line.dashed) {
            self.dashes(&rounded_outline(rect, radius), self.stroke(line));
        }
    }

    fn curve(&mut self, curve: Curve, line: Line) {
        let curve = Curve(curve.0.map(|point| self.camera.on_screen(point)));
        if line.dashed {
            self.dashes(&curve.points(24).collect::<Vec<_>>(), self.stroke(line));
        } else if curve.bounds().size().max_elem() > LONGEST_DASHED {
            self.painter.line(curve.points(48).collect(), self.stroke(line));
        } else {
            let stroke = self.stroke(line);
            self.painter.add(CubicBezierShape::from_points_stroke(curve.0, false, Color32::TRANSPARENT, stroke));
        }
    }

    fn triangle(&mut self, corners: [Pos2; 3], ink: Ink) {
        let corners = corners.map(|point| self.camera.on_screen(point));
        self.painter.add(Shape::convex_polygon(corners.into(), self.colour(ink), Stroke::NONE));
    }

    fn text(&mut self, centre: Pos2, room: f32, text: &str, face: Face, ink: Ink) {
        self.lines(centre, Vec2::new(room, f32::INFINITY), &Block::wrapped(face, text, f32::INFINITY, 1), ink);
    }

    fn lines(&mut self, centre: Pos2, room: Vec2, block: &Block, ink: Ink) {
        let (face, colour, zoom) = (block.face, self.colour(ink), self.camera.zoom);
        if block.lines.is_empty() || self.scale(face) == 0.0 {
            return;
        }
        let set = |size: f32| -> Vec<_> {
            // Each size needs glyphs of its own, so there are few sizes.
            let size = ((size * 2.0).round() / 2.0).max(3.0);
            let font = if face.is_strong() { theme::strong(size) } else { theme::regular(size) };
            let set_line = |line: &String| {
                self.painter.layout_no_wrap(
                    bidi::as_seen_below(&block.lines[0], line).into_owned(),
                    font.clone(),
                    colour,
                )
            };
            block.lines.iter().map(set_line).collect()
        };
        let mut size = face.size() * self.scale(face).min((room.y / block.size.y).max(1.0)) * zoom;
        let mut galleys = set(size);
        let widest = galleys.iter().map(|galley| galley.size().x).fold(0.0, f32::max);
        if widest > room.x * zoom {
            size = size * room.x * zoom / widest - 0.25;
            galleys = set(size);
        }
        let (pitch, middle) = (face.line_height() * size / face.size(), (galleys.len() - 1) as f32 / 2.0);
        for (index, galley) in galleys.into_iter().enumerate() {
            let centre = self.camera.on_screen(centre) + Vec2::Y * (index as f32 - middle) * pitch;
            self.painter.galley(centre - galley.size() / 2.0, galley, colour);
        }
    }

    fn scale(&self, face: Face) -> f32 {
        match face {
            // A label never goes, and is shortened when it must be set larger than its place.
            Face::Label => (0.85 / self.camera.zoom).clamp(1.0, LABEL_SLACK).max(LEAST_LABEL_ZOOM / self.camera.zoom),
            // Small text uses up its card's margins before it shrinks.
            Face::Detail if self.camera.zoom >= DETAIL_ZOOM => (0.85 / self.camera.zoom).clamp(1.0, 1.15),
            _ if self.camera.zoom >= DETAIL_ZOOM => 1.0,
            Face::Detail => 0.0,
            Face::Note => 1.0,
            Face::Title | Face::Tag => 1.35,
        }
    }
}

fn rounded_outline(rect: Rect, radius: f32) -> Vec<Pos2> {
    let radius = radius.min(rect.size().min_elem() / 2.0);
    let inner = rect.shrink(radius);
    let corners = [inner.right_bottom(), inner.left_bottom(), inner.left_top(), inner.right_top()];
    let arc = |(quarter, centre): (usize, Pos2)| {
        (0..=5).map(move |step| centre + Vec2::angled((quarter as f32 + step as f32 / 5.0) * FRAC_PI_2) * radius)
    };
    corners.into_iter().enumerate().flat_map(arc).chain([corners[0] + Vec2::X * radius]).collect()
}
