//! The line of a wire or a transition.

use emath::{Pos2, Rect, Vec2, vec2};

/// A cubic Bézier curve.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Curve(pub [Pos2; 4]);

impl Curve {
    /// Leaves `from` downwards and reaches `to` from above.
    pub fn hanging(from: Pos2, to: Pos2) -> Self {
        let drop = to.y - from.y;
        let pull = vec2(0.0, if drop > 0.0 { (drop * 0.55).max(16.0) } else { (16.0 - drop * 0.4).min(120.0) });
        Self([from, from + pull, to - pull, to])
    }

    /// An even arc whose middle is `bend` away from the straight line's.
    pub fn arc(from: Pos2, to: Pos2, bend: Vec2) -> Self {
        let lift = bend * (4.0 / 3.0);
        Self([from, from.lerp(to, 1.0 / 3.0) + lift, from.lerp(to, 2.0 / 3.0) + lift, to])
    }

    pub fn start(&self) -> Pos2 {
        self.0[0]
    }

    pub fn end(&self) -> Pos2 {
        self.0[3]
    }

    pub fn at(&self, t: f32) -> Pos2 {
        self.blossom([t; 3])
    }

    fn blossom(&self, [u, v, w]: [f32; 3]) -> Pos2 {
        let [a, b, c, d] = self.0;
        let (a, b, c) = (a.lerp(b, u), b.lerp(c, u), c.lerp(d, u));
        a.lerp(b, v).lerp(b.lerp(c, v), w)
    }

    pub fn reversed(&self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d, c, b, a])
    }

    /// The part that lies between the borders of two rectangles, when it begins in one and ends in the other.
    pub(super) fn between(&self, from: Rect, to: Rect) -> Self {
        let (s, t) = (self.leaves(from), 1.0 - self.reversed().leaves(to));
        let (s, t) = if s < t { (s, t) } else { (0.4, 0.6) };
        Self([[s, s, s], [s, s, t], [s, t, t], [t, t, t]].map(|weights| self.blossom(weights)))
    }

    fn leaves(&self, rect: Rect) -> f32 {
        let (mut inside, mut outside) = (0.0, 1.0);
        for _ in 0..16 {
            let middle = (inside + outside) / 2.0;
            *if rect.contains(self.at(middle)) { &mut inside } else { &mut outside } = middle;
        }
        outside
    }

    pub fn points(&self, segments: usize) -> impl Iterator<Item = Pos2> {
        (0..=segments).map(move |step| self.at(step as f32 / segments as f32))
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_points(&self.0)
    }

    pub fn distance(&self, point: Pos2) -> f32 {
        let to_segment = |(from, to): (Pos2, Pos2)| {
            let along = (point - from).dot(to - from) / (to - from).length_sq().max(f32::EPSILON);
            point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
        };
        self.points(24).zip(self.points(24).skip(1)).map(to_segment).fold(f32::INFINITY, f32::min)
    }

    /// The triangle at its end.
    pub fn arrowhead(&self) -> [Pos2; 3] {
        let along = (self.end() - self.0[2]).normalized();
        let base = self.end() - along * 9.0;
        [self.end(), base + along.rot90() * 4.5, base - along.rot90() * 4.5]
    }
}
