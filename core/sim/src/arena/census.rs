//! Answers about many things at once. Each is worked out when it is first wanted, and shared by all who ask, so that
//! a rule with many subjects does not go through the world for each.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::body::{Body, Figure};
use super::kd_tree::{KdTree, Rectangle};
use super::stage::{Family, Kind};

/// Sorting things by where they are costs about as much as this many passes over them.
const SEARCHES_WORTH_A_TREE: usize = 16;

/// Some of the things that have not been removed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Group {
    All,
    /// Those that have a mind.
    Animate,
    /// Without its kinds.
    Character(u16),
    Family(Family),
    Team(u16),
    EnemiesOf(u16),
}

impl Group {
    pub fn of(kind: Kind, askers_team: u16) -> Self {
        match kind {
            Kind::Character(family) if family.first == family.last => Self::Character(family.kind),
            Kind::Character(family) => Self::Family(family),
            Kind::Anything => Self::All,
            Kind::Enemy => Self::EnemiesOf(askers_team),
            Kind::Friend => Self::Team(askers_team),
        }
    }

    fn has(self, figure: &Figure) -> bool {
        match self {
            Self::All => true,
            Self::Animate => figure.animate,
            Self::Character(kind) => figure.kind == kind,
            Self::Family(family) => family.has(figure.rank),
            Self::Team(team) => figure.team != 0 && figure.team == team,
            Self::EnemiesOf(team) => figure.team != 0 && figure.team != team,
        }
    }
}

#[derive(Default)]
pub(super) struct Members {
    /// In the world's list of bodies, in order.
    pub places: Vec<usize>,
    searches: Cell<usize>,
    tree: OnceCell<KdTree>,
}

impl Members {
    fn search(&self, bodies: &[Body], around: Rectangle, mut distance: f32, mut visit: impl FnMut(usize, &mut f32)) {
        self.searches.update(|searches| searches + 1);
        if self.searches.get() <= SEARCHES_WORTH_A_TREE {
            return self.places.iter().for_each(|&place| visit(place, &mut distance));
        }
        let points = self.places.iter().map(|&place| (bodies[place].figure.at, place));
        self.tree.get_or_init(|| KdTree::new(&mut Vec::from_iter(points))).search(around, &mut distance, &mut visit);
    }

    /// The places of those that pass a test, in no order. None may pass that is further than this from the rectangle.
    pub fn near(&self, bodies: &[Body], around: Rectangle, distance: f32, test: impl Fn(&Body) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        self.search(bodies, around, distance, |place, _| {
            if test(&bodies[place]) {
                found.push(place);
            }
        });
        found
    }

    /// The place of the nearest other thing. Of equals, it is the first.
    pub fn nearest(&self, bodies: &[Body], to: &Figure) -> Option<usize> {
        let mut nearest: Option<(f32, usize)> = None;
        self.search(bodies, Rectangle::at(to.at), f32::INFINITY, |place, within| {
            let other = &bodies[place].figure;
            let distance = other.at.distance(to.at);
            if other.id != to.id && nearest.is_none_or(|nearest| (distance, place) < nearest) {
                nearest = Some((distance, place));
                *within = distance;
            }
        });
        nearest.map(|nearest| nearest.1)
    }
}

/// It is true only until a thing comes, goes or moves. Then it takes a new one.
#[derive(Default)]
pub(super) struct Census {
    by_character: OnceCell<Vec<Rc<Members>>>,
    other_groups: RefCell<FxHashMap<Group, Rc<Members>>>,
    totals: RefCell<FxHashMap<(Group, u32), f32>>,
}

impl Census {
    pub fn members(&self, bodies: &[Body], group: Group) -> Rc<Members> {
        let remaining = bodies.iter().enumerate().filter(|(_, body)| !body.gone);
        if let Group::Character(kind) = group {
            let all = self.by_character.get_or_init(|| by_character(remaining));
            return all.get(usize::from(kind)).cloned().unwrap_or_default();
        }
        let places = remaining.filter(|(_, body)| group.has(&body.figure)).map(|(place, _)| place);
        let gather = || Rc::new(Members { places: places.collect(), ..Members::default() });
        Rc::clone(self.other_groups.borrow_mut().entry(group).or_insert_with(gather))
    }

    /// `read` gives a thing's value of the property.
    pub fn total(&self, bodies: &[Body], group: Group, property: u32, read: impl Fn(&Figure) -> f32) -> f32 {
        let add_up = || self.members(bodies, group).places.iter().map(|&place| read(&bodies[place].figure)).sum();
        *self.totals.borrow_mut().entry((group, property)).or_insert_with(add_up)
    }

    /// For when a property has changed.
    pub fn forget_totals(&mut self, property: u32) {
        self.totals.get_mut().retain(|&(_, totalled), _| totalled != property);
    }
}

fn by_character<'a>(bodies: impl Iterator<Item = (usize, &'a Body)>) -> Vec<Rc<Members>> {
    let mut all: Vec<Members> = Vec::new();
    for (place, body) in bodies {
        let kind = usize::from(body.figure.kind);
        if all.len() <= kind {
            all.resize_with(kind + 1, Members::default);
        }
        all[kind].places.push(place);
    }
    all.into_iter().map(Rc::new).collect()
}
