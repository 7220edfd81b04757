//! How cards and links look, told to a [`Pen`] so that the canvas and exported pictures cannot drift apart.

use std::borrow::Cow;

use emath::{Pos2, Rect, Vec2, pos2, vec2};
use ethogram_model::project::Id;

use super::card::{MINIATURE, Miniature};
use super::diagram::LABEL_WIDTH;
use super::text::{Block, Face};
use super::{Asking, Card, CardShape, Curve, Link, Tie};

/// How much larger than usual a label can be set before it would cover what is around it.
pub const LABEL_SLACK: f32 = 1.15;

/// A colour by its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Background,
    Card,
    NotePaper,
    FrameWash,
    Outline,
    Text,
    SoftText,
    FaintText,
    Accent,
    Running,
    True,
    False,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub ink: Ink,
    pub width: f32,
    pub dashed: bool,
}

impl Line {
    pub fn solid(ink: Ink) -> Self {
        Self { ink, width: 1.5, dashed: false }
    }

    pub fn dashed(ink: Ink) -> Self {
        Self { dashed: true, ..Self::solid(ink) }
    }

    pub fn thin(self) -> Self {
        Self { width: 1.0, ..self }
    }
}

/// Draws in canvas points.
pub trait Pen {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Ink>, outline: Option<Line>);
    fn curve(&mut self, curve: Curve, line: Line);
    fn triangle(&mut self, corners: [Pos2; 3], ink: Ink);
    /// One line of text, centred on a point, and no wider than `room`.
    fn text(&mut self, centre: Pos2, room: f32, text: &str, face: Face, ink: Ink);
    /// Lines of one size, centred on a point, and together no larger than `room`.
    fn lines(&mut self, centre: Pos2, room: Vec2, block: &Block, ink: Ink) {
        for (index, line) in block.lines.iter().enumerate() {
            let down = (index as f32 + 0.5) * block.face.line_height() - block.size.y / 2.0;
            self.text(centre + vec2(0.0, down), room.x, line, block.face, ink);
        }
    }
    /// How much larger than usual a face is set. Text too small to read is left out, as 0.
    fn scale(&self, _: Face) -> f32 {
        1.0
    }
}

/// The colour of whatever is lit, by its id.
pub type Look<'a> = &'a dyn Fn(Id) -> Option<Ink>;

pub fn draw_card(pen: &mut impl Pen, card: &Card, look: Look<'_>) {
    let (rect, radius) = (card.rect, card.corner_radius());
    let dashed = card.idle || matches!(card.shape, CardShape::Region | CardShape::Portal);
    let line = Line { dashed, ..Line::solid(look(card.id).unwrap_or(Ink::Outline)) };
    match card.shape {
        CardShape::Frame => {
            pen.rect(rect, radius, Some(Ink::FrameWash), Some(line.thin()));
            let corner = rect.left_top() + vec2(12.0, 8.0);
            pen.lines(corner + card.title.size / 2.0, rect.size() - vec2(24.0, 0.0), &card.title, Ink::SoftText);
            return;
        }
        CardShape::Note => pen.rect(rect, radius, Some(Ink::NotePaper), None),
        _ if card.shape == CardShape::Portal || card.inherited => {
            pen.rect(rect, radius, Some(Ink::Background), Some(line))
        }
        _ => pen.rect(rect, radius, Some(Ink::Card), Some(line)),
    }
    if card.double_outline {
        pen.rect(rect.expand(4.0), radius + 4.0, None, Some(line.thin()));
    }
    let mut area = rect.with_max_y(rect.bottom() - card.foot());
    card.gauge.into_iter().for_each(|gauge| super::drives_diagram::draw_gauge(pen, card, gauge));
    if let Some(miniature) = &card.miniature {
        area.max.y -= MINIATURE.y + 8.0;
        draw_miniature(pen, miniature, pos2(rect.center().x, rect.bottom() - 10.0 - MINIATURE.y / 2.0), look);
    }
    draw_caption(pen, card, area);
    if card.initial {
        let tip = rect.left_center() - vec2(if card.double_outline { 5.0 } else { 1.0 }, 0.0);
        let arrow = Curve::arc(tip - vec2(32.0, 0.0), tip, Vec2::ZERO);
        pen.rect(Rect::from_center_size(arrow.start(), vec2(11.0, 11.0)), 5.5, Some(Ink::SoftText), None);
        pen.curve(arrow, Line::solid(Ink::SoftText));
        pen.triangle(arrow.arrowhead(), Ink::SoftText);
    }
    if card.folded > 0 {
        let text = format!("+{}", card.folded);
        let tab =
            Rect::from_center_size(rect.center_bottom() + vec2(0.0, 14.0), vec2(Face::Tag.width(&text) + 18.0, 18.0));
        pen.rect(tab, 9.0, Some(Ink::Card), Some(line.thin()));
        pen.text(tab.center(), tab.width(), &text, Face::Tag, Ink::SoftText);
    }
}

fn draw_caption(pen: &mut impl Pen, card: &Card, area: Rect) {
    let faded = card.idle || card.shape == CardShape::Portal;
    let details_height = card.details.size.y * pen.scale(Face::Detail);
    let (centre, room) = (area.center(), area.size() - vec2(14.0, 8.0));
    let title_ink = if faded { Ink::SoftText } else { Ink::Text };
    pen.lines(centre - vec2(0.0, details_height / 2.0), room, &card.title, title_ink);
    let details_ink = if faded || card.details.lines == [card.kind] { Ink::FaintText } else { Ink::SoftText };
    pen.lines(centre + vec2(0.0, card.title.size.y / 2.0), room, &card.details, details_ink);
}

fn draw_miniature(pen: &mut impl Pen, miniature: &Miniature, centre: Pos2, look: Look<'_>) {
    pen.rect(Rect::from_center_size(centre, MINIATURE), 6.0, Some(Ink::Background), None);
    let by = centre.to_vec2();
    for &[from, to] in &miniature.transitions {
        pen.curve(Curve::arc(from + by, to + by, Vec2::ZERO), Line::solid(Ink::Outline).thin());
    }
    for &(id, rect) in &miniature.states {
        let lit = look(id);
        let outline = Line::solid(lit.unwrap_or(Ink::FaintText)).thin();
        pen.rect(rect.translate(by), 3.0, Some(lit.unwrap_or(Ink::Card)), Some(outline));
    }
}

pub fn draw_link(pen: &mut impl Pen, link: &Link, lit: Option<Ink>) {
    let ink = lit.unwrap_or(if link.is_transition() && !link.idle { Ink::FaintText } else { Ink::Outline });
    let dashed = link.idle
        || matches!(
            link.tie,
            Tie::Default | Tie::Transition { target: None } | Tie::Asks(Asking::Occupies | Asking::Switches)
        );
    pen.curve(link.curve, Line { dashed, ..Line::solid(ink) });
    match link.tie {
        Tie::Wire { upwards: true, .. } => pen.triangle(link.curve.reversed().arrowhead(), ink),
        Tie::Transition { target: None } => {}
        _ => pen.triangle(link.curve.arrowhead(), ink),
    }
}

/// A label as a pen sets it, and the place that it takes. One that is set large is shortened to keep to its place.
pub fn label_as_set<'a>(pen: &impl Pen, link: &'a Link) -> (Cow<'a, Block>, Rect) {
    let scale = pen.scale(Face::Label);
    if scale <= LABEL_SLACK {
        return (Cow::Borrowed(&link.label), link.label_rect.scale_from_center(scale));
    }
    let share = LABEL_SLACK / scale;
    let lines = (link.label.lines.len() as f32 * share).round().max(1.0) as usize;
    let block = Block::wrapped(Face::Label, &link.label.lines.join(" "), (LABEL_WIDTH + 8.0) * share, lines);
    let backing = Rect::from_center_size(link.label_rect.center(), block.size * scale + vec2(6.0, 0.0));
    (Cow::Owned(block), backing)
}

/// Labels are drawn after all lines, so that no line runs through one.
pub fn draw_label(pen: &mut impl Pen, link: &Link, lit: Option<Ink>) {
    if link.label.lines.is_empty() {
        return;
    }
    let outline = lit.filter(|_| link.is_transition()).map(|ink| Line::solid(ink).thin());
    let (label, backing) = label_as_set(pen, link);
    pen.rect(backing, 5.0, Some(Ink::Background), outline);
    let ink = match (outline, !link.idle && (link.is_transition() || link.label.size.x > 40.0)) {
        (Some(_), _) => Ink::Text,
        (None, true) => Ink::SoftText,
        (None, false) => Ink::FaintText,
    };
    pen.lines(backing.center(), backing.size() + vec2(0.0, 4.0), &label, ink);
}
