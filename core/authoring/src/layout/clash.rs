//! What lies on what: lines through cards, and labels on cards, lines and one another.

use emath::{Pos2, Rect};

use super::{Card, CardShape, Curve, Diagram, LABEL_SLACK, Link};

const SEGMENTS: usize = 12;
/// What each kind of clash weighs. A detour of 40 points weighs 1.
const THROUGH_CARD: f32 = 100.0;
const HIDDEN_LABEL: f32 = 60.0;
const THROUGH_START: f32 = 30.0;
const THROUGH_LABEL: f32 = 9.0;

/// Whether a straight line meets a rectangle.
pub(super) fn cuts([from, to]: [Pos2; 2], rect: Rect) -> bool {
    let side = |corner: Pos2| (to - from).rot90().dot(corner - from) > 0.0;
    Rect::from_two_pos(from, to).intersects(rect)
        && [rect.right_top(), rect.left_bottom(), rect.max].into_iter().any(|corner| side(corner) != side(rect.min))
}

/// A curve as straight pieces.
pub(super) struct Track {
    points: [Pos2; SEGMENTS + 1],
    bounds: Rect,
}

impl Track {
    pub fn of(curve: &Curve) -> Self {
        let points = std::array::from_fn(|step| curve.at(step as f32 / SEGMENTS as f32));
        Self { points, bounds: Rect::from_points(&points) }
    }

    fn cuts(&self, rect: Rect) -> bool {
        self.bounds.intersects(rect) && self.points.windows(2).any(|pair| cuts([pair[0], pair[1]], rect))
    }
}

/// What one link should keep clear of.
pub(super) struct Obstacles {
    /// Each with whether it is one of the link's own ends.
    cards: Vec<(Rect, bool)>,
    start_marks: Vec<Rect>,
    labels: Vec<Rect>,
    lines: Vec<Track>,
}

impl Obstacles {
    /// The cards and the labelled links within `reach` of the ends of one of the links.
    pub fn around(own: usize, cards: &[Card], links: &[Link], reach: f32) -> Self {
        let ends = [links[own].from, links[own].to];
        let near = cards[ends[0]].rect.union(cards[ends[1]].rect).expand(reach);
        let solid =
            cards.iter().enumerate().filter(|(_, card)| card.shape != CardShape::Frame && card.rect.intersects(near));
        let others = links.iter().enumerate().filter(|(index, link)| *index != own && link.label_rect.intersects(near));
        let (labels, lines) =
            others.map(|(_, link)| (link.label_rect.scale_from_center(LABEL_SLACK), Track::of(&link.curve))).unzip();
        let start_marks = solid.clone().filter_map(|(_, card)| card.start_mark()).collect();
        Self {
            cards: solid.map(|(index, card)| (card.rect, ends.contains(&index))).collect(),
            start_marks,
            labels,
            lines,
        }
    }

    pub fn against_line(&self, line: &Track) -> f32 {
        let cards = self.cards.iter().filter(|(rect, is_end)| !is_end && line.cuts(rect.expand(10.0))).count();
        let cut = |rects: &[Rect]| rects.iter().filter(|&&rect| line.cuts(rect)).count() as f32;
        THROUGH_CARD * cards as f32 + THROUGH_START * cut(&self.start_marks) + THROUGH_LABEL * cut(&self.labels)
    }

    pub fn against_label(&self, label: Rect) -> f32 {
        let label = label.scale_from_center(LABEL_SLACK);
        let cards = self.cards.iter().filter(|(rect, _)| rect.expand(8.0).intersects(label)).count();
        let marks = self.labels.iter().chain(&self.start_marks).filter(|rect| rect.intersects(label)).count();
        let lines = self.lines.iter().filter(|line| line.cuts(label)).count();
        HIDDEN_LABEL * (cards + marks) as f32 + THROUGH_LABEL * lines as f32
    }

    pub fn against(&self, link: &Link) -> f32 {
        self.against_line(&Track::of(&link.curve)) + self.against_label(link.label_rect)
    }
}

impl Diagram {
    /// How badly a machine's arrows and labels are placed. It is 0 when nothing lies on anything else.
    pub fn clutter(&self) -> f32 {
        let of_link = |(index, link)| Obstacles::around(index, &self.cards, &self.links, 1000.0).against(link);
        self.links.iter().enumerate().map(of_link).sum()
    }
}
