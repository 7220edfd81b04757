//! Actions. They only decide: what they do to the world is written down, and applied when all have decided.

use std::sync::Arc;

use ethogram_model::project::offer::Verb;
use ethogram_runtime::internal::Random;
use ethogram_runtime::{ActionId, Audience, Handle, Status, Thing, Value};

use super::View;
use super::itself::OwnChange;
use super::travel::{DeadEnd, Travel};
use crate::arena::geometry::{Point, wrapped};
use crate::arena::note::{FailedAction, Message, Missed, Reason};
use crate::arena::path::Pathfinder;
use crate::arena::{Stage, TICK_SECONDS, ticks_in};

/// Whether an action is done, or else why it failed.
pub(super) type Progress = Result<bool, Reason>;
pub(super) const DONE: Progress = Ok(true);
pub(super) const GOING_ON: Progress = Ok(false);

/// The most arguments of any of the arena's actions.
pub(super) type Arguments = [Value; 4];

/// What the arena did, and the game model's action that asked for it.
type Attempt = (Verb, Option<ActionId>);

/// An action under way.
#[derive(Clone, Debug)]
pub(in crate::arena) struct Task {
    /// Tells it from the character's other tasks.
    pub serial: u32,
    /// With none, no behaviour waits for it, and the arena carries it on.
    pub handle: Option<Handle>,
    /// With none, a player asked for it.
    pub action: Option<ActionId>,
    /// With none, it only waits for its answer.
    pub verb: Option<Verb>,
    pub arguments: Arguments,
    pub began: u32,
    pub travel: Travel,
    /// Given by the world to a contested action, or by hand to an unbound one.
    pub answer: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::arena) struct Doing {
    pub tasks: Vec<Task>,
    pub next_serial: u32,
    /// When its newest task began.
    pub last_began: u32,
    pub random: Random,
    /// Where it means to be after this tick.
    pub step: Option<Point>,
    /// Which way it means to face, if not the way that it goes.
    pub gaze: Option<f32>,
    /// The way that a player steers it.
    pub steering: (i8, i8),
    /// A route, and how many of its points it has passed. It outlasts the action, so that a patrol resumes.
    pub patrol: Option<(u32, usize)>,
    /// The last plan that could not take a single step. It saves searching again.
    pub dead_end: Option<DeadEnd>,
    /// How many tiles it knew when it found none left to explore.
    pub explored: Option<u32>,
    pub speech: Option<(Arc<str>, u32)>,
    /// The output of the last action that found a place. It is read straight afterwards, and never later.
    pub found: Option<Thing>,
    /// The last action that failed, why, and when.
    pub failure: Option<(Attempt, Reason, u32)>,
}

/// What a character does to the world.
#[derive(Clone, Debug)]
pub(in crate::arena) enum Intent {
    /// Only one claim on a thing can win.
    Claim {
        serial: u32,
        verb: Verb,
        target: Thing,
    },
    Hit {
        target: Thing,
        damage: f32,
    },
    Kick {
        target: Thing,
        velocity: Point,
    },
    Drop(Thing),
    Noise {
        loudness: f32,
    },
    Send {
        event: Arc<str>,
        fields: Vec<Value>,
        to: Audience,
    },
    Change {
        slot: usize,
        by: f32,
    },
    Succeeded(Verb, Option<Thing>),
    Missed(Missed),
    Note(Message),
}

pub(in crate::arena) fn failed_action(stage: &Stage, (verb, action): Attempt, reason: Reason) -> FailedAction {
    let own_name = action.and_then(|action| stage.actions.get(action.index())).map(|action| action.0.as_str());
    FailedAction { action: own_name.unwrap_or(verb.name()).to_owned(), reason }
}

/// One character in its turn to decide.
pub(in crate::arena) struct Actor<'a> {
    pub view: View<'a>,
    pub doing: &'a mut Doing,
    pub paths: &'a mut Pathfinder,
    pub intents: &'a mut Vec<(Thing, Intent)>,
    pub changes: &'a mut Vec<OwnChange>,
}

impl Actor<'_> {
    pub(super) fn commit(&mut self, intent: Intent) {
        self.intents.push((self.view.me().id, intent));
    }

    /// Tells the world what the scenario lacks, and passes on why the action fails.
    pub(super) fn miss(&mut self, missed: Missed, why: Reason) -> Reason {
        self.commit(Intent::Missed(missed));
        why
    }

    pub(super) fn task(&mut self, verb: Option<Verb>, given: &[Value]) -> Task {
        let arguments = std::array::from_fn(|place| given.get(place).copied().unwrap_or_default());
        let (serial, began) = (self.doing.next_serial, self.view.now);
        (self.doing.next_serial, self.doing.last_began) = (serial.wrapping_add(1), began);
        Task { serial, handle: None, action: None, verb, arguments, began, travel: Travel::default(), answer: None }
    }

    /// Takes a task's first turn, and keeps it if it goes on. `text` is what it says, if it speaks.
    pub(super) fn begin(&mut self, mut task: Task, text: Option<&str>) -> Status {
        if let (Some(Verb::Say), Some(text)) = (task.verb, text) {
            self.doing.speech = Some((text.into(), self.view.now));
        }
        let status = self.advance(&mut task);
        if status == Status::Running {
            self.doing.tasks.retain(|other| task.handle.is_some() || other.handle.is_some() || other.verb != task.verb);
            self.doing.tasks.push(task);
        }
        status
    }

    /// Takes a later turn of the task at this place, and removes it if it ends.
    pub(super) fn resume(&mut self, place: usize) -> Status {
        let mut task = self.doing.tasks.remove(place);
        let status = self.advance(&mut task);
        if status == Status::Running {
            self.doing.tasks.insert(place, task);
        }
        status
    }

    fn advance(&mut self, task: &mut Task) -> Status {
        let Some(verb) = task.verb else { return task.answer.map_or(Status::Running, Status::from) };
        match self.perform(verb, task) {
            Ok(false) => Status::Running,
            Ok(true) => {
                // The world has already recorded a claim that won, or the same drop.
                if task.answer.is_none() {
                    self.commit(Intent::Succeeded(verb, task.arguments[0].as_thing()));
                }
                Status::Success
            }
            Err(why) => {
                let attempt = (verb, task.action);
                let earlier = self.doing.failure.replace((attempt, why, self.view.now));
                // A behaviour may fail in every tick, but a player is answered each time.
                if task.action.is_none() || earlier.is_none_or(|earlier| (earlier.0, earlier.1) != (attempt, why)) {
                    self.commit(Intent::Note(Message::Failed(failed_action(self.view.stage, attempt, why))));
                }
                Status::Failure
            }
        }
    }

    fn perform(&mut self, verb: Verb, task: &mut Task) -> Progress {
        let view = self.view;
        let me = view.me();
        let elapsed = view.now - task.began;
        let has_lasted = |seconds: Value| elapsed >= ticks_in(seconds.as_number().into());
        let intent = match (verb, task.arguments) {
            (Verb::MoveTo, [_, speed, ..]) => return self.go_to(task, None, speed),
            (Verb::Follow, [_, distance, speed, _]) => return self.go_to(task, Some(distance.as_number()), speed),
            (Verb::Explore, [speed, ..]) => return self.explore(&mut task.travel, speed),
            (Verb::Wander, [zone, speed, ..]) => return self.wander(&mut task.travel, zone, speed),
            (Verb::Patrol, [route, speed, ..]) => return self.patrol(&mut task.travel, route, speed),
            (Verb::FindCover, [threat, distance, ..]) => return self.find_cover(threat, distance),
            (Verb::PickPlace, [zone, distance, ..]) => return self.pick_place(zone, distance),
            (Verb::Flee, _) => return self.flee(task),
            (Verb::Steer, [heading, pace, ..]) => {
                return self.steer(Point::towards(heading.as_number()), pace.as_number());
            }
            (Verb::Advance, [pace, ..]) => {
                return self.steer(Point::towards(me.heading), pace.as_number()).or(GOING_ON);
            }
            (Verb::Turn, [heading, ..]) => {
                self.doing.gaze = Some(wrapped(heading.as_number()));
                // It outlasts its first tick, and so replaces any turn that the arena is still finishing.
                return Ok(elapsed > 0 && wrapped(heading.as_number() - me.heading).abs() < 1.0);
            }
            (Verb::Stand, [seconds, ..]) => return Ok(has_lasted(seconds)),
            (Verb::Face, [target, ..]) => {
                let offset = self.target(target)? - me.at;
                let heading = if offset == Point::default() { me.heading } else { offset.heading() };
                self.doing.gaze = Some(heading);
                return Ok(wrapped(heading - me.heading).abs() < 1.0);
            }
            (Verb::LookAround, [seconds, ..]) => {
                self.doing.gaze =
                    (!has_lasted(seconds)).then(|| me.heading + 360.0 * TICK_SECONDS / seconds.as_number());
                return Ok(has_lasted(seconds));
            }
            (Verb::Consume | Verb::PickUp | Verb::Push, _) => return self.claim(verb, task),
            (Verb::Attack, [target, damage, reach, seconds]) => {
                target.as_thing().ok_or(Reason::NoTarget)?;
                let other = view.perceived(target).ok_or(Reason::OutOfSight)?;
                let reach = view.stage.touching_distance(me, other) + reach.as_number();
                if other.at.distance(me.at) > reach || !view.stage.grid.is_clear(me.at, other.at) {
                    return Err(Reason::OutOfReach);
                }
                self.doing.gaze = Some((other.at - me.at).heading());
                if !has_lasted(seconds) {
                    return GOING_ON;
                }
                Intent::Hit { target: other.id, damage: damage.as_number() }
            }
            (Verb::Kick, [target, towards, strength, _]) => {
                target.as_thing().ok_or(Reason::NoTarget)?;
                let other = view.touched(target).ok_or(Reason::NotTouching)?;
                let direction = view.locate(towards).map_or(Point::towards(me.heading), |to| (to - other.at).unit());
                Intent::Kick { target: other.id, velocity: direction * strength.as_number() }
            }
            (Verb::Drop, _) => return self.put_down(task),
            (Verb::Say, _) => return DONE,
            (Verb::MakeNoise, [loudness, ..]) => Intent::Noise { loudness: loudness.as_number() },
            (Verb::Mark, [place, mark, ..]) => {
                return self.do_to_itself(OwnChange::Mark(self.target(place)?.tile(), mark.as_choice()));
            }
            (Verb::Unmark, [_, place, ..]) if place.as_thing().is_some() && view.locate(place).is_none() => {
                return DONE;
            }
            (Verb::Unmark, [mark, place, ..]) => {
                return self.do_to_itself(OwnChange::Unmark(view.locate(place).map(Point::tile), mark.as_choice()));
            }
            (Verb::Forget, [kind, ..]) => return self.do_to_itself(OwnChange::Forget(view.stage.kind(kind))),
            (Verb::Change, [property, by, ..]) => {
                let slot = view.breed().slots.get(property.as_choice() as usize).copied().flatten();
                let slot = slot.ok_or(Reason::NoSuchProperty)?;
                return self.do_to_itself(OwnChange::Property { slot, by: by.as_number() });
            }
        };
        self.commit(intent);
        DONE
    }

    fn put_down(&mut self, task: &mut Task) -> Progress {
        let view = self.view;
        let wanted = task.arguments[0].as_thing().or(view.knowledge.carried.last().map(|figure| figure.id));
        if let Some(thing) = wanted.filter(|&thing| view.carries(thing)) {
            return self.do_to_itself(OwnChange::Drop(thing));
        }
        let mut this_tick = self.intents.iter().rev().take_while(|(who, _)| *who == view.me().id);
        let is_it = |thing| wanted.is_none_or(|wanted| wanted == thing);
        if !this_tick.any(|(_, intent)| matches!(intent, Intent::Drop(thing) if is_it(*thing))) {
            return Err(Reason::NotCarried);
        }
        // Two nodes wanted the same in one tick. Both have their way, and it counts once.
        task.answer = Some(true);
        DONE
    }

    fn do_to_itself(&mut self, change: OwnChange) -> Progress {
        self.changes.push(change);
        DONE
    }

    pub(super) fn target(&self, target: Value) -> Result<Point, Reason> {
        target.as_thing().ok_or(Reason::NoTarget)?;
        self.view.locate(target).ok_or(Reason::TargetUnknown)
    }

    fn claim(&mut self, verb: Verb, task: &Task) -> Progress {
        if let Some(won) = task.answer {
            return if won { DONE } else { Err(Reason::ClaimLost) };
        }
        let (view, given) = (self.view, task.arguments[0]);
        let target = given.as_thing().ok_or(Reason::NoTarget)?;
        let within_reach = match verb {
            Verb::Push => view.perceived(given).is_some_and(|other| other.at.distance(view.me().at) <= 1.5),
            _ => view.touched(given).is_some() || (verb == Verb::Consume && view.carries(target)),
        };
        if !within_reach {
            return Err(Reason::NotTouching);
        }
        self.commit(Intent::Claim { serial: task.serial, verb, target });
        GOING_ON
    }
}
