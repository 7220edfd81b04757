//! Points, halved again and again, so that those near a place are found without looking at the rest.

use super::geometry::{Area, Point};

/// So few are quicker to go through than to split.
const LEAF: usize = 8;
/// More than rounding can take from a distance.
const MARGIN: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    least: Point,
    most: Point,
}

impl Rectangle {
    pub fn at(point: Point) -> Self {
        Self { least: point, most: point }
    }

    pub fn over(Area(first, last): Area) -> Self {
        let half = Point::new(0.5, 0.5);
        Self { least: Point::centre_of(first) - half, most: Point::centre_of(last) + half }
    }

    fn with(self, Point { x, y }: Point) -> Self {
        let least = Point::new(self.least.x.min(x), self.least.y.min(y));
        let most = Point::new(self.most.x.max(x), self.most.y.max(y));
        Self { least, most }
    }

    fn gap(self, other: Self) -> f32 {
        let (before, after) = (self.least - other.most, other.least - self.most);
        Point::new(before.x.max(after.x).max(0.0), before.y.max(after.y).max(0.0)).length()
    }
}

/// Each point has a number, which is all that a search gives back.
pub(super) struct KdTree {
    bounds: Rectangle,
    content: Content,
}

enum Content {
    Numbers(Vec<usize>),
    Halves(Box<[KdTree; 2]>),
}

impl KdTree {
    pub fn new(points: &mut [(Point, usize)]) -> Self {
        let first = Rectangle::at(points.first().map_or_else(Point::default, |point| point.0));
        let bounds = points.iter().fold(first, |bounds, point| bounds.with(point.0));
        if points.len() <= LEAF {
            return Self { bounds, content: Content::Numbers(points.iter().map(|point| point.1).collect()) };
        }
        let size = bounds.most - bounds.least;
        let along = |point: Point| if size.x >= size.y { point.x } else { point.y };
        let middle = points.len() / 2;
        points.select_nth_unstable_by(middle, |a, b| along(a.0).total_cmp(&along(b.0)));
        let (low, high) = points.split_at_mut(middle);
        Self { bounds, content: Content::Halves(Box::new([Self::new(low), Self::new(high)])) }
    }

    /// Visits every point within a distance of a rectangle, and a few more. Each visit may shorten the distance.
    pub fn search(&self, around: Rectangle, distance: &mut f32, visit: &mut impl FnMut(usize, &mut f32)) {
        if self.bounds.gap(around) > *distance + MARGIN {
            return;
        }
        match &self.content {
            Content::Numbers(numbers) => numbers.iter().for_each(|&number| visit(number, distance)),
            Content::Halves(halves) => {
                let nearer = usize::from(halves[1].bounds.gap(around) < halves[0].bounds.gap(around));
                halves[nearer].search(around, distance, visit);
                halves[1 - nearer].search(around, distance, visit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_visits_what_is_near_and_little_else() {
        let point = |number: usize| Point::new((number % 100) as f32, (number / 100) as f32);
        let tree = KdTree::new(&mut Vec::from_iter((0..10_000).map(|number| (point(number), number))));
        for centre in (0..10_000).step_by(397).map(point) {
            let mut visited = Vec::new();
            tree.search(Rectangle::at(centre), &mut 3.0, &mut |number, _| visited.push(number));
            let mut near = (0..10_000).filter(|&number| point(number).distance(centre) <= 3.0);
            assert!(near.all(|number| visited.contains(&number)) && visited.len() < 100, "{centre:?}: {visited:?}");
        }
    }
}
