//! Actions that go somewhere.

use std::sync::Arc;

use ethogram_model::project::offer::SPEEDS;
use ethogram_model::project::stage::Tile;
use ethogram_runtime::Value;

use super::actions::{Actor, DONE, GOING_ON, Progress, Task};
use super::terrain::Source;
use crate::arena::TICK_SECONDS;
use crate::arena::geometry::{Area, Point, beside, first_block};
use crate::arena::note::{Missed, Reason};
use crate::arena::path::Terrain;

/// How long a path is trusted while what it was planned on may be changing.
const TRUSTED_TICKS: u32 = 15;
const WANDER_RADIUS: f32 = 8.0;
const ROAM_RADIUS: f32 = 30.0;
/// It looks back in the last part of each period.
const LOOK_BACK_TICKS: (u32, u32) = (20, 75);
/// How many tiles it considers fleeing to.
const REFUGES: usize = 600;

#[derive(Clone, Debug, Default)]
pub(in crate::arena) struct Travel {
    path: Option<Arc<[Tile]>>,
    next: usize,
    goal: Tile,
    planned_at: u32,
    /// Whether it was planned around fields or solid things, or stops short of its goal.
    provisional: bool,
    /// Where its target was last known to be.
    target: Option<Point>,
}

impl Travel {
    pub fn ahead(&self) -> &[Tile] {
        self.path.as_deref().map_or(&[], |path| &path[self.next..])
    }
}

/// All that decides whether a plan can take a step.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::arena) struct DeadEnd {
    from: Tile,
    goal: Tile,
    tiles_seen: u32,
    blocked: Vec<Tile>,
}

fn pace(speed: Value) -> f32 {
    SPEEDS.get(speed.as_choice() as usize).map_or(1.0, |speed| speed.1)
}

impl Actor<'_> {
    fn here(&self) -> Tile {
        self.view.me().at.tile()
    }

    fn stride(&self, pace: f32) -> f32 {
        let ground = f32::from(self.view.stage.grid.cost(self.here()).max(1));
        self.view.breed().character.speed as f32 * pace * TICK_SECONDS / ground
    }

    fn adopt(&self, travel: &mut Travel, goal: Tile, path: Vec<Tile>, provisional: bool) {
        let (planned_at, target) = (self.view.now, travel.target);
        *travel = Travel { path: Some(path.into()), next: 0, goal, planned_at, provisional, target };
    }

    fn is_stale(&self, travel: &Travel) -> bool {
        let here = self.here();
        let has_strayed =
            travel.ahead().first().is_some_and(|next| next.0.abs_diff(here.0).max(next.1.abs_diff(here.1)) > 1);
        let is_old = self.view.now - travel.planned_at >= TRUSTED_TICKS;
        // Fields and solid things come into sight at any time, so look for them once in each period.
        let is_due = is_old && (self.view.now - travel.planned_at).is_multiple_of(TRUSTED_TICKS);
        let is_disturbed = || {
            let belief = self.view.belief();
            !belief.sources.is_empty() || !belief.blocked.is_empty()
        };
        travel.path.is_none() || has_strayed || (is_old && travel.provisional) || (is_due && is_disturbed())
    }

    fn plan(&mut self, travel: &mut Travel, goal: Tile) {
        let (here, belief) = (self.here(), self.view.belief());
        let tiles_seen = self.view.knowledge.seen.count;
        let attempt = Some(DeadEnd { from: here, goal, tiles_seen, blocked: belief.blocked.clone() });
        let path = if self.doing.dead_end == attempt { Vec::new() } else { belief.path_towards(goal, self.paths) };
        let falls_short = *path.last().unwrap_or(&here) != goal;
        if falls_short && path.is_empty() {
            self.doing.dead_end = attempt;
        }
        let may_learn = falls_short && !self.view.knowledge.seen.is_everything();
        self.adopt(travel, goal, path, may_learn || !belief.sources.is_empty());
    }

    /// Takes one tick's steps along the path, and then towards `end`.
    fn walk(&mut self, travel: &mut Travel, pace: f32, end: Option<Point>) {
        let (mut at, mut stride) = (self.view.me().at, self.stride(pace));
        while stride > 0.0 {
            let waypoint = match (travel.ahead(), end) {
                ([], None) => break,
                ([], Some(end)) => end,
                ([last], Some(end)) if at.tile() == *last => end,
                ([next, ..], _) => Point::centre_of(*next),
            };
            let distance = at.distance(waypoint);
            at = if distance > stride { at + (waypoint - at) * (stride / distance) } else { waypoint };
            if distance > stride || travel.ahead().is_empty() {
                break;
            }
            (stride, travel.next) = (stride - distance, travel.next + 1);
        }
        self.doing.step = Some(at);
    }

    /// Is done on arriving.
    fn approach(&mut self, travel: &mut Travel, point: Point, pace: f32) -> Progress {
        let (goal, at) = (point.tile(), self.view.me().at);
        if at.distance(point) < 0.01 {
            return DONE;
        }
        let has_run_out = travel.ahead().is_empty() && at.tile() != goal;
        if travel.goal != goal || has_run_out || self.is_stale(travel) {
            self.plan(travel, goal);
        }
        let arrives = *travel.ahead().last().unwrap_or(&at.tile()) == goal;
        if !arrives && travel.ahead().is_empty() {
            return Err(if self.view.knowledge.seen.is_everything() { Reason::NoWay } else { Reason::NoWayYet });
        }
        self.walk(travel, pace, arrives.then_some(point));
        GOING_ON
    }

    /// With a distance to keep, it follows and is never done.
    pub(super) fn go_to(&mut self, task: &mut Task, keep: Option<f32>, speed: Value) -> Progress {
        let (view, target) = (self.view, task.arguments[0]);
        let point =
            self.target(target).map_err(|why| if task.travel.target.is_some() { Reason::TargetGone } else { why })?;
        task.travel.target = Some(point);
        let is_place = target.as_thing().and_then(Point::of_place).is_some();
        let is_with = view.touched(target).is_some()
            || target.as_thing().is_some_and(|thing| view.carries(thing) || thing == view.me().id);
        let is_near =
            |keep: f32| (is_place || view.perceived(target).is_some()) && point.distance(view.me().at) <= keep;
        if is_with || keep.is_some_and(is_near) {
            self.doing.gaze = self.doing.gaze.or(keep.map(|_| (point - view.me().at).heading()));
            return Ok(keep.is_none());
        }
        match self.approach(&mut task.travel, point, pace(speed))? {
            true if is_place => Ok(keep.is_none()),
            true => Err(Reason::TargetGone),
            false => GOING_ON,
        }
    }

    pub(super) fn explore(&mut self, travel: &mut Travel, speed: Value) -> Progress {
        let (view, known) = (self.view, Some(self.view.knowledge.seen.count));
        let was_exploring = self.doing.explored != known;
        let is_spent = travel.ahead().is_empty() || (was_exploring && !view.borders_unknown(travel.goal));
        if was_exploring && (is_spent || self.is_stale(travel)) {
            if let Some(goal) = view.frontier(self.paths) {
                let path = self.paths.path(&view.stage.grid, self.here(), goal);
                self.adopt(travel, goal, path, false);
            } else {
                (self.doing.explored, *travel) = (known, Travel::default());
            }
        }
        if self.doing.explored == known {
            return self.roam(travel, Area::around(view.me().at, ROAM_RADIUS), pace(speed));
        }
        self.walk(travel, pace(speed), None);
        GOING_ON
    }

    pub(super) fn wander(&mut self, travel: &mut Travel, zone: Value, speed: Value) -> Progress {
        let zone = self.view.stage.zone(zone).ok_or_else(|| self.miss(Missed::Zone, Reason::NoSuchZone))?;
        let is_inside = zone.contains(self.here());
        let area = if is_inside { zone.within(Area::around(self.view.me().at, WANDER_RADIUS)) } else { zone };
        self.roam(travel, area, pace(speed))
    }

    /// Goes from one tile drawn from an area to the next.
    fn roam(&mut self, travel: &mut Travel, area: Area, pace: f32) -> Progress {
        const TRIES: usize = 12;
        if !travel.ahead().is_empty() && self.is_stale(travel) {
            self.plan(travel, travel.goal);
        }
        let Area(first, last) = area.within(self.view.stage.grid.area());
        for tries_left in (0..TRIES).rev() {
            if !travel.ahead().is_empty() {
                break;
            }
            let mut draw =
                |least: i32, most: i32| self.doing.random.between(least.max(0) as u64, most.max(0) as u64) as i32;
            let goal = Tile(draw(first.0, last.0), draw(first.1, last.1));
            // The last tries settle for heading towards ground that it does not know.
            if self.view.knows_open(goal) || tries_left < 3 {
                self.plan(travel, goal);
            }
        }
        if travel.ahead().is_empty() {
            let belief = self.view.belief();
            let can_step = beside(self.here()).any(|tile| belief.is_open(tile));
            return if can_step && area.contains(self.here()) { GOING_ON } else { Err(Reason::NowhereToGo) };
        }
        self.walk(travel, pace, None);
        GOING_ON
    }

    pub(super) fn patrol(&mut self, travel: &mut Travel, route: Value, speed: Value) -> Progress {
        let (view, at) = (self.view, self.view.me().at);
        let number = Some(route.as_choice()).filter(|&number| number > 0).or(view.body.route);
        let number = number.ok_or_else(|| self.miss(Missed::Route, Reason::NoRouteGiven))?;
        let route = view.stage.routes.get(number as usize).and_then(Option::as_ref);
        let route = route
            .filter(|route| !route.points.is_empty())
            .ok_or_else(|| self.miss(Missed::Route, Reason::NoSuchRoute))?;
        let count = route.points.len();
        let period = if route.back_and_forth { (2 * count - 2).max(1) } else { count };
        let point =
            |passed: usize| Point::centre_of(route.points[if passed < count { passed } else { period - passed }]);
        let nearest = || (0..count).min_by(|&a, &b| point(a).distance(at).total_cmp(&point(b).distance(at)));
        let resumed = self.doing.patrol.filter(|patrol| patrol.0 == number).map(|patrol| patrol.1);
        let mut passed = resumed.or_else(nearest).unwrap_or(0);
        if at.distance(point(passed)) < 0.01 {
            passed = (passed + 1) % period;
        }
        let progress = self.approach(travel, point(passed), pace(speed));
        // After a point that it cannot reach, its next patrol tries the following one.
        self.doing.patrol = Some((number, (passed + usize::from(progress.is_err())) % period));
        progress.map(|_| false)
    }

    pub(super) fn flee(&mut self, task: &mut Task) -> Progress {
        let ([from, distance, speed, _], view) = (task.arguments, self.view);
        let threat = self.target(from).or_else(|why| task.travel.target.ok_or(why))?;
        let (at, wanted, travel) = (view.me().at, distance.as_number(), &mut task.travel);
        travel.target = Some(threat);
        if at.distance(threat) >= wanted {
            return DONE;
        }
        if travel.ahead().is_empty() || self.is_stale(travel) {
            let (refuge, path) = self.refuge(threat, wanted);
            self.adopt(travel, refuge, path, true);
        }
        if travel.ahead().is_empty() {
            return Err(Reason::Cornered);
        }
        let (glance, period) = LOOK_BACK_TICKS;
        if (view.now - task.began) % period >= period - glance {
            self.doing.gaze = Some((threat - at).heading());
        }
        self.walk(travel, pace(speed), None);
        GOING_ON
    }

    /// The nearest tile that is far enough from a threat, or else the furthest, by a way that does not pass it.
    fn refuge(&mut self, threat: Point, wanted: f32) -> (Tile, Vec<Tile>) {
        let (here, mut belief) = (self.here(), self.view.belief());
        let gap = |tile| Point::centre_of(tile).distance(threat);
        belief.sources.push(Source { at: threat, strength: 12.0, reach: wanted.max(2.0) });
        belief.blocked.extend(Area::around(threat, 2.0).tiles().filter(|&tile| gap(tile) < gap(here).min(1.5)));
        belief.blocked.sort_unstable();
        let (mut furthest, mut considered) = (here, 0);
        self.paths.nearest(&belief, here, |tile| {
            furthest = if gap(tile) > gap(furthest) { tile } else { furthest };
            considered += 1;
            (gap(tile) >= wanted && tile != here) || considered >= REFUGES
        });
        (furthest, self.paths.path(belief.grid(), here, furthest))
    }

    /// Goes straight, and slides along a wall that it meets at an angle.
    pub(super) fn steer(&mut self, direction: Point, pace: f32) -> Progress {
        let (view, stride) = (self.view, self.stride(pace));
        let (at, belief) = (view.me().at, view.belief());
        let margin = view.breed().radius.min(0.45);
        let is_free = |step: Point| {
            let lead = at + step + step.unit() * margin;
            let blocks = |tile: Tile| view.stage.grid.is_wall(tile) || belief.blocked.binary_search(&tile).is_ok();
            first_block(at, lead, blocks).is_none()
        };
        let along = |step: Point| if step.length() > stride * 0.01 && is_free(step) { step } else { Point::default() };
        let whole = direction * stride;
        let (across, down) = (along(Point::new(whole.x, 0.0)), along(Point::new(0.0, whole.y)));
        let step = if is_free(across + down) { across + down } else { across };
        self.doing.gaze = self.doing.gaze.or(Some(direction.heading()));
        self.doing.step = Some(at + step);
        if stride > 0.0 && step == Point::default() { Err(Reason::Blocked) } else { GOING_ON }
    }
}
