//! Points and angles. Trigonometry comes from `libm`, which gives the same bits on every platform.

use std::ops::{Add, Mul, Sub};

use ethogram_model::project::stage::Tile;
use ethogram_runtime::{Position, Thing};

/// In tiles from the map's top left corner, x to the right and y downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// A thing with this bit is a place, and its other bits are two fixed-point numbers.
const PLACE: u64 = 1 << 63;
const STEPS_IN_A_TILE: f32 = 1024.0;
const FURTHEST: f32 = 8000.0;

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn centre_of(Tile(x, y): Tile) -> Self {
        Self::new(x as f32 + 0.5, y as f32 + 0.5)
    }

    /// One tile long. 0° is to the right, and 90° is down.
    pub fn towards(degrees: f32) -> Self {
        let (y, x) = libm::sincosf(degrees.to_radians());
        Self { x, y }
    }

    pub fn tile(self) -> Tile {
        let floor = |value: f32| (value as i32).saturating_sub(i32::from(value < 0.0));
        Tile(floor(self.x), floor(self.y))
    }

    pub fn heading(self) -> f32 {
        libm::atan2f(self.y, self.x).to_degrees()
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// One tile long, unless it has no length.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { self }
    }

    /// As seen by one who faces `forward`: x is ahead, and y is to the right.
    pub(super) fn relative_to(self, forward: Self) -> Self {
        Self::new(self.dot(forward), self.y * forward.x - self.x * forward.y)
    }

    pub(super) fn position(self) -> Position {
        [self.x, self.y, 0.0]
    }

    pub(super) fn as_place(self) -> Thing {
        let fixed = |value: f32| u64::from(((value.clamp(-FURTHEST, FURTHEST) + FURTHEST) * STEPS_IN_A_TILE) as u32);
        Thing(PLACE | fixed(self.x) << 24 | fixed(self.y))
    }

    pub fn of_place(thing: Thing) -> Option<Self> {
        let value = |bits: u64| (bits & 0xff_ffff) as f32 / STEPS_IN_A_TILE - FURTHEST;
        (thing.0 & PLACE != 0).then(|| Self::new(value(thing.0 >> 24), value(thing.0)))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The same direction, from -180° to 180°.
pub(super) fn wrapped(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// A rectangle of tiles, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Area(pub Tile, pub Tile);

impl Area {
    pub fn around(point: Point, radius: f32) -> Self {
        let reach = Point::new(radius, radius);
        Self((point - reach).tile(), (point + reach).tile())
    }

    pub fn within(self, other: Self) -> Self {
        let (Self(a, b), Self(c, d)) = (self, other);
        Self(Tile(a.0.max(c.0), a.1.max(c.1)), Tile(b.0.min(d.0), b.1.min(d.1)))
    }

    pub fn contains(self, Tile(x, y): Tile) -> bool {
        (self.0.0..=self.1.0).contains(&x) && (self.0.1..=self.1.1).contains(&y)
    }

    pub fn centre(self) -> Point {
        (Point::centre_of(self.0) + Point::centre_of(self.1)) * 0.5
    }

    /// Row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        (self.0.1..=self.1.1).flat_map(move |y| (self.0.0..=self.1.0).map(move |x| Tile(x, y)))
    }
}

/// The four sides, and then the four corners.
pub(super) const NEIGHBOURS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

pub(super) fn beside(Tile(x, y): Tile) -> impl Iterator<Item = Tile> {
    NEIGHBOURS[..4].iter().map(move |(right, down)| Tile(x + right, y + down))
}

/// How far along a line, from 0 to 1, it first enters a tile that blocks. The tile that it starts in never does.
pub(super) fn first_block(from: Point, to: Point, blocks: impl Fn(Tile) -> bool) -> Option<f32> {
    let (Tile(mut x, mut y), end, line) = (from.tile(), to.tile(), to - from);
    let axis = |start: f32, tile: i32, length: f32| match length {
        0.0 => (0, f32::INFINITY, f32::INFINITY),
        ..0.0 => (-1, (tile as f32 - start) / length, -1.0 / length),
        _ => (1, (tile as f32 + 1.0 - start) / length, 1.0 / length),
    };
    let ((step_x, mut next_x, each_x), (step_y, mut next_y, each_y)) =
        (axis(from.x, x, line.x), axis(from.y, y, line.y));
    while Tile(x, y) != end {
        // A line that ends on a corner must not step past its last column or row.
        if x == end.0 {
            next_x = f32::INFINITY;
        } else if y == end.1 {
            next_y = f32::INFINITY;
        }
        let along = next_x.min(next_y);
        if along > 1.0 {
            break;
        }
        let through_corner = (next_x - next_y).abs() < 1e-5;
        if through_corner && blocks(Tile(x + step_x, y)) && blocks(Tile(x, y + step_y)) {
            return Some(along);
        }
        if through_corner || next_x == along {
            (x, next_x) = (x + step_x, next_x + each_x);
        }
        if through_corner || next_y == along {
            (y, next_y) = (y + step_y, next_y + each_y);
        }
        if blocks(Tile(x, y)) {
            return Some(along);
        }
    }
    None
}
