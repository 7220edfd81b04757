//! Answers to sensors, from one thing's body and knowledge.

use ethogram_runtime::internal::Random;
use ethogram_runtime::{Thing, Value};

use super::perceive::Eyes;
use super::{Figure, Knowledge};
use crate::arena::TICK_SECONDS;
use crate::arena::geometry::{Area, Point, first_block, wrapped};
use crate::arena::path::{Pathfinder, Terrain, path_length};
use crate::arena::stage::{Breed, Kind, Stage};
use crate::arena::world::Body;
use crate::project::offer::Sense;
use crate::project::stage::Tile;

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

    fn everything(self, kind: Kind) -> impl Iterator<Item = &'a Figure> {
        let bodies = self.whole.into_iter().flat_map(|whole| whole.bodies).filter(|body| !body.gone);
        bodies.map(|body| &body.figure).filter(move |figure| figure.is(kind, self.me()))
    }

    fn known(self, kind: Value) -> impl Iterator<Item = &'a Figure> {
        let kind = self.stage.kind(kind);
        let sightings = if self.whole.is_some() { &[][..] } else { &self.knowledge.sightings };
        let remembered = sightings.iter().filter(|seen| !seen.missing).map(|seen| &seen.figure);
        let remembered = remembered.filter(move |figure| figure.is(kind, self.me()));
        remembered.chain(self.everything(kind).filter(move |figure| figure.id != self.me().id))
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
        let mut belief = tiles.first().map(|_| self.belief())?;
        belief.blocked.retain(|&tile| at(tile).is_none());
        paths.nearest(&belief, self.me().at.tile(), |tile| at(tile).is_some()).and_then(at)
    }

    fn path_length(self, target: Value, paths: &mut Pathfinder) -> Option<f32> {
        let (from, to) = (self.me().at.tile(), self.locate(target)?.tile());
        let path = self.knows_open(to).then(|| paths.towards(&self.belief().opening(to), from, to))?;
        (*path.last().unwrap_or(&from) == to).then(|| path_length(from, &path) as f32)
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
            Sense::Touching if self.whole.is_some() => self.known(a).any(|other| self.stage.touch(me, other)).into(),
            Sense::Touching => self.in_sight(a).any(|other| self.stage.touch(me, other)).into(),
            Sense::Nearest => self.nearest_figure(self.known(a)),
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
            Sense::Safest => self.safest(a, paths).map_or_else(|| self.nearest_figure(self.known(a)), Value::from),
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
            Sense::CanReach => self.path_length(a, paths).is_some().into(),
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
            Sense::NumberOf => (self.everything(self.stage.kind(a)).count() as i32).into(),
            Sense::Total => {
                self.everything(self.stage.kind(b)).map(|each| self.property(each, a.as_choice())).sum::<f32>().into()
            }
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
        paths.nearest(&belief, self.me().at.tile(), |tile| self.borders_unknown(tile))
    }
}
