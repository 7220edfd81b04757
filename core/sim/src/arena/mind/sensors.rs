//! Answers to sensors, from one thing's body and knowledge.

use std::rc::Rc;

use ethogram_model::project::offer::Sense;
use ethogram_model::project::stage::Tile;
use ethogram_runtime::internal::Random;
use ethogram_runtime::{Thing, Value};

use super::perceive::Eyes;
use super::{Figure, Knowledge};
use crate::arena::body::Body;
use crate::arena::census::{Census, Group, Members};
use crate::arena::geometry::{Area, Point, first_block, wrapped};
use crate::arena::kd_tree::Rectangle;
use crate::arena::path::{Pathfinder, Terrain, path_length};
use crate::arena::stage::{Breed, Stage};
use crate::arena::{TICK_SECONDS, limits};

/// The distance to what is unknown, and the time since what never happened.
const FAR: f32 = 9999.0;
const NOISE_LASTS_TICKS: u32 = 25;
/// A place is touched from this near.
const AT_A_PLACE: f32 = 0.5;

/// The world from one thing's point of view.
#[derive(Clone, Copy)]
pub(in crate::arena) struct View<'a> {
    pub stage: &'a Stage,
    pub now: u32,
    pub body: &'a Body,
    pub knowledge: &'a Knowledge,
    /// Only a scenario's rules and measures have this.
    pub whole: Option<&'a Whole<'a>>,
}

pub(in crate::arena) struct Whole<'a> {
    pub bodies: &'a [Body],
    pub census: &'a Census,
    pub other: Option<Thing>,
    pub tallies: &'a [f64],
    /// Differs between ticks, rules and subjects.
    pub luck: u64,
}

impl<'a> View<'a> {
    pub fn me(self) -> &'a Figure {
        &self.body.figure
    }

    pub fn breed(self) -> &'a Breed {
        self.stage.breed(self.me().kind)
    }

    pub fn recall(self, thing: Thing) -> Option<&'a Figure> {
        match self.whole {
            _ if thing == self.me().id => Some(self.me()),
            Some(whole) => Body::find(whole.bodies, thing).map(|place| &whole.bodies[place].figure),
            None => {
                let sighted = self.knowledge.sighting(thing).map(|sighting| &sighting.figure);
                sighted.or_else(|| self.knowledge.carried.iter().find(|figure| figure.id == thing))
            }
        }
    }

    pub fn carries(self, thing: Thing) -> bool {
        self.knowledge.carried.iter().any(|figure| figure.id == thing)
    }

    /// Where it believes a thing or place to be.
    pub fn locate(self, target: Value) -> Option<Point> {
        let thing = target.as_thing()?;
        let carried = || self.carries(thing).then_some(self.me().at);
        Point::of_place(thing).or_else(carried).or_else(|| Some(self.recall(thing)?.at))
    }

    /// The thing, if it perceives it now.
    pub fn perceived(self, target: Value) -> Option<&'a Figure> {
        let thing = target.as_thing().filter(|&thing| self.whole.is_some() || self.knowledge.perceives(thing))?;
        self.recall(thing)
    }

    pub fn touched(self, target: Value) -> Option<&'a Figure> {
        self.perceived(target).filter(|other| self.stage.touch(self.me(), other))
    }

    fn group(self, kind: Value) -> Group {
        Group::of(self.stage.kind(kind), self.me().team)
    }

    fn members(self, whole: &Whole<'_>, kind: Value) -> Rc<Members> {
        whole.census.members(whole.bodies, self.group(kind))
    }

    fn known(self, kind: Value) -> impl Iterator<Item = &'a Figure> {
        let everything = self.whole.into_iter().flat_map(move |whole| {
            let members = self.members(whole, kind);
            (0..members.places.len()).map(move |member| &whole.bodies[members.places[member]].figure)
        });
        let kind = self.stage.kind(kind);
        let sightings = if self.whole.is_some() { &[][..] } else { &self.knowledge.sightings };
        let remembered = sightings.iter().filter(|seen| !seen.missing).map(|seen| &seen.figure);
        let remembered = remembered.filter(move |figure| figure.is(kind, self.me()));
        remembered.chain(everything.filter(move |figure| figure.id != self.me().id))
    }

    fn nearest_known(self, kind: Value) -> Value {
        let Some(whole) = self.whole else { return self.nearest_figure(self.known(kind)) };
        self.members(whole, kind).nearest(whole.bodies, self.me()).map(|place| whole.bodies[place].figure.id).into()
    }

    fn is_touching_any(self, kind: Value) -> bool {
        let me = self.me();
        let Some(whole) = self.whole else { return self.in_sight(kind).any(|other| self.stage.touch(me, other)) };
        let furthest = self.breed().radius + *limits::SIZE.end() as f32;
        let touches = |other: &Body| other.figure.id != me.id && self.stage.touch(me, &other.figure);
        !self.members(whole, kind).near(whole.bodies, Rectangle::at(me.at), furthest, touches).is_empty()
    }

    fn total(self, property: u32, kind: Value) -> f32 {
        let read = |figure: &Figure| self.property(figure, property);
        self.whole.map_or(0.0, |whole| whole.census.total(whole.bodies, self.group(kind), property, read))
    }

    fn in_sight(self, kind: Value) -> impl Iterator<Item = &'a Figure> {
        let (kind, figures) = (self.stage.kind(kind), self.knowledge.in_sight.iter());
        figures.filter_map(move |&thing| self.recall(thing)).filter(move |figure| figure.is(kind, self.me()))
    }

    fn carried(self, kind: Value) -> impl Iterator<Item = &'a Figure> {
        self.knowledge.carried.iter().filter(move |figure| figure.is(self.stage.kind(kind), self.me()))
    }

    fn nearest<T>(self, things: impl Iterator<Item = (Point, T)>) -> Option<T> {
        let measured = things.map(|(at, thing)| (at.distance(self.me().at), thing));
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
    }

    fn nearest_figure(self, figures: impl Iterator<Item = &'a Figure>) -> Value {
        self.nearest(figures.map(|figure| (figure.at, figure.id))).into()
    }

    fn property(self, figure: &Figure, property: u32) -> f32 {
        let slot = self.stage.breed(figure.kind).slots.get(property as usize).copied().flatten();
        slot.map_or(0.0, |slot| figure.properties[slot])
    }

    fn safest(self, kind: Value, paths: &mut Pathfinder) -> Option<Thing> {
        let mut tiles: Vec<(Tile, Thing)> = self.known(kind).map(|figure| (figure.at.tile(), figure.id)).collect();
        tiles.sort_unstable();
        let at = |tile: Tile| tiles.binary_search_by_key(&tile, |entry| entry.0).ok().map(|place| tiles[place].1);
        let goals: Vec<Tile> = tiles.iter().map(|entry| entry.0).collect();
        tiles.first().and_then(|_| self.belief().nearest_of(&goals, paths)).and_then(at)
    }

    fn path_length(self, target: Value, paths: &mut Pathfinder) -> Option<f32> {
        let goal = self.locate(target)?.tile();
        let path = self.belief().path_to(goal, paths)?;
        Some(path_length(self.me().at.tile(), &path) as f32)
    }

    /// The push of its repelling fields at a point, and the pull of its attracting ones.
    pub fn fields_at(self, point: Point) -> (f32, f32) {
        let felt = self.sources().map(|source| source.felt_at(point));
        felt.fold((0.0, 0.0), |(push, pull), felt| (push + felt.max(0.0), pull - felt.min(0.0)))
    }

    pub fn list(self, sense: Sense, arguments: &[Value]) -> Vec<Thing> {
        let first = arguments.first().copied().unwrap_or_default();
        match sense {
            Sense::InSight => self.in_sight(first).map(|figure| figure.id).collect(),
            Sense::Known => self.known(first).map(|figure| figure.id).collect(),
            Sense::Carried => self.carried(first).map(|figure| figure.id).collect(),
            Sense::TilesWithin => {
                let (belief, here, radius) = (self.belief(), self.me().at, first.as_number());
                let open = Area::around(here, radius).tiles().filter(|&tile| belief.is_open(tile));
                open.map(Point::centre_of)
                    .filter(|centre| centre.distance(here) <= radius)
                    .map(Point::as_place)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn sense(self, sense: Sense, arguments: &[Value], paths: &mut Pathfinder) -> Value {
        let [a, b] = [0, 1].map(|place| arguments.get(place).copied().unwrap_or_default());
        let (me, knowledge) = (self.me(), self.knowledge);
        let place = |point: Option<Point>| Value::from(point.map(Point::as_place));
        let figure = || a.as_thing().and_then(|thing| self.recall(thing));
        let tile = || self.locate(a).map(Point::tile);
        let is_place = || a.as_thing().and_then(Point::of_place);
        let latest = || {
            let of_kind = knowledge.sightings.iter().filter(|seen| seen.figure.is(self.stage.kind(a), me));
            of_kind.max_by_key(|seen| seen.tick)
        };
        let seconds_since = |tick: u32| self.now.saturating_sub(tick) as f32 * TICK_SECONDS;
        match sense {
            Sense::Sees => self.in_sight(a).next().is_some().into(),
            Sense::Notices => {
                self.in_sight(a).any(|other| knowledge.sighting(other.id).is_some_and(|seen| seen.is_fresh)).into()
            }
            Sense::Touching => self.is_touching_any(a).into(),
            Sense::Nearest => self.nearest_known(a),
            Sense::NearestInSight => self.nearest_figure(self.in_sight(a)),
            Sense::CanSee => match is_place() {
                Some(point) => Eyes::new(self.stage, me).see(point, AT_A_PLACE).into(),
                None => a.as_thing().is_some_and(|thing| knowledge.perceives(thing)).into(),
            },
            Sense::IsTouching => match is_place() {
                Some(point) => (point.distance(me.at) <= AT_A_PLACE).into(),
                None => self.touched(a).is_some().into(),
            },
            Sense::IsA => figure().is_some_and(|figure| figure.is(self.stage.kind(b), me)).into(),
            Sense::HearsNoise => knowledge.noise.is_some_and(|(_, tick)| self.now - tick <= NOISE_LASTS_TICKS).into(),
            Sense::LastNoise => place(knowledge.noise.map(|noise| noise.0)),

            Sense::KnowsOf => self.known(a).next().is_some().into(),
            Sense::Safest => self.safest(a, paths).map_or_else(|| self.nearest_known(a), Value::from),
            Sense::LastSeen => place(latest().map(|seen| seen.figure.at)),
            Sense::TimeSinceSeen => latest().map_or(FAR, |seen| seconds_since(seen.tick)).into(),
            Sense::HasSeen => tile().is_some_and(|tile| knowledge.has_seen(tile)).into(),
            Sense::AllExplored => self.frontier(paths).is_none().into(),
            Sense::Marked => {
                let marked = knowledge.marks.iter().filter(|mark| mark.1 == a.as_choice());
                place(self.nearest(marked.map(|mark| Point::centre_of(mark.0)).map(|centre| (centre, centre))))
            }
            Sense::IsMarked => {
                tile().is_some_and(|tile| knowledge.marks.binary_search(&(tile, b.as_choice())).is_ok()).into()
            }
            Sense::Threat => self.fields_at(me.at).0.into(),
            Sense::ThreatAt => self.locate(a).map_or(0.0, |point| self.fields_at(point).0).into(),
            Sense::AttractionAt => self.locate(a).map_or(0.0, |point| self.fields_at(point).1).into(),

            Sense::DistanceTo => self.locate(a).map_or(FAR, |point| point.distance(me.at)).into(),
            Sense::PathLengthTo => self.path_length(a, paths).unwrap_or(FAR).into(),
            Sense::CanReach => tile().is_some_and(|goal| self.belief().can_reach(goal, paths)).into(),
            Sense::BearingTo => self.locate(a).map_or(0.0, |to| wrapped((to - me.at).heading() - me.heading)).into(),
            Sense::HeadingOf => figure().map_or(0.0, |figure| figure.heading).into(),
            Sense::PositionOf => self.locate(a).unwrap_or(me.at).position().into(),
            Sense::Place => place(Some(Point::new(a.as_position()[0], a.as_position()[1]))),
            Sense::Behind => place(figure().map(|other| other.at - Point::towards(other.heading) * b.as_number())),
            Sense::StartingPlace => place(Some(self.body.home)),
            Sense::CentreOf => place(self.stage.zone(a).map(Area::centre)),
            Sense::Inside => self.stage.zone(a).is_some_and(|zone| zone.contains(me.at.tile())).into(),
            Sense::IsInside => self.stage.zone(b).zip(tile()).is_some_and(|(zone, tile)| zone.contains(tile)).into(),
            Sense::HiddenFrom => {
                let known_wall = |tile| self.stage.grid.is_wall(tile) && knowledge.has_seen(tile);
                let ends = self.locate(a).zip(self.locate(b));
                ends.is_some_and(|(place, other)| first_block(other, place, known_wall).is_some()).into()
            }
            Sense::RoomAhead => {
                let range = self.breed().range;
                let end = me.at + Point::towards(me.heading + a.as_number()) * range;
                (first_block(me.at, end, |tile| !self.knows_open(tile)).unwrap_or(1.0) * range).into()
            }

            Sense::Myself => me.id.into(),
            Sense::Carrying => self.carried(a).next().is_some().into(),
            Sense::Time => seconds_since(0).into(),
            Sense::IsNight => self.stage.is_night(self.now).into(),
            Sense::Own(property) => self.property(me, property).into(),
            Sense::Of(property) => figure().map_or(0.0, |figure| self.property(figure, property)).into(),

            Sense::Other => self.whole.and_then(|whole| whole.other).into(),
            Sense::NumberOf => self.whole.map_or(0, |whole| self.members(whole, a).places.len() as i32).into(),
            Sense::Total => self.total(a.as_choice(), b).into(),
            Sense::Chance => {
                let drawn = self.whole.map_or(1.0, |whole| Random::seeded(whole.luck).fraction());
                (drawn * 100.0 < f64::from(a.as_number())).into()
            }
            Sense::Measure(number) => self.whole.map_or(0.0, |whole| whole.tallies[number as usize] as f32).into(),
            Sense::InSight | Sense::Known | Sense::Carried | Sense::TilesWithin => Value::Nothing,
        }
    }

    /// The nearest known tile that borders on an unknown one. The search can be asked for the path to it.
    pub(super) fn frontier(self, paths: &mut Pathfinder) -> Option<Tile> {
        let belief = (!self.knowledge.seen.is_everything()).then(|| self.belief())?;
        belief.frontier(paths)
    }
}
