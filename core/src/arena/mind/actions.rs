//! Actions. They only decide: what they do to the world is written down, and applied when all have decided.

use std::sync::Arc;

use ethogram_runtime::internal::Random;
use ethogram_runtime::{ActionId, Audience, Handle, Status, Thing, Value};

use super::View;
use super::travel::Travel;
use crate::arena::Stage;
use crate::arena::geometry::{Point, wrapped};
use crate::arena::path::Pathfinder;
use crate::arena::stage::Kind;
use crate::arena::world::NoteKind;
use crate::arena::{TICK_SECONDS, ticks_in};
use crate::project::offer::Verb;
use crate::project::stage::Tile;
use crate::words::titled;

/// Whether an action is done, or else why it failed.
pub(super) type Progress = Result<bool, &'static str>;
pub(super) const DONE: Progress = Ok(true);
pub(super) const GOING_ON: Progress = Ok(false);

pub(super) const NO_TARGET: &str = "it has no target";
pub(super) const UNKNOWN: &str = "it does not know where the target is";
const APART: &str = "it is not touching the target";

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
    /// From where to where it found no way, and how many tiles it knew then. It saves searching again.
    pub dead_end: Option<(Tile, Tile, u32)>,
    /// How many tiles it knew when it found none left to explore.
    pub explored: Option<u32>,
    pub speech: Option<(Arc<str>, u32)>,
    /// The last action that failed, why, and when.
    pub failure: Option<(Attempt, &'static str, u32)>,
}

impl Doing {
    pub fn last_failed_for_no_target(&self) -> bool {
        self.failure.is_some_and(|(_, why, _)| why == NO_TARGET)
    }
}

/// What a character does to the world, or to its own memory.
#[derive(Clone, Debug)]
pub(in crate::arena) enum Deed {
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
    Mark(Tile, u32),
    Unmark(Option<Tile>, u32),
    Forget(Kind),
    Change {
        slot: usize,
        by: f32,
    },
    Succeeded(Verb, Option<Thing>),
    Note(NoteKind, String),
}

pub(in crate::arena) fn failure_sentence(stage: &Stage, (verb, action): Attempt, why: &str) -> String {
    let own_name = action.and_then(|action| stage.actions.get(action.index())).map(|action| action.0.as_str());
    format!("“{}” failed, because {why}.", titled(own_name.unwrap_or(verb.name())))
}

/// One character in its turn to decide.
pub(in crate::arena) struct Actor<'a> {
    pub view: View<'a>,
    pub doing: &'a mut Doing,
    pub paths: &'a mut Pathfinder,
    pub deeds: &'a mut Vec<(Thing, Deed)>,
}

impl Actor<'_> {
    pub(super) fn commit(&mut self, deed: Deed) {
        self.deeds.push((self.view.me().id, deed));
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
                // The world has already recorded a claim that won.
                if task.answer.is_none() {
                    self.commit(Deed::Succeeded(verb, task.arguments[0].as_thing()));
                }
                Status::Success
            }
            Err(why) => {
                let attempt = (verb, task.action);
                let earlier = self.doing.failure.replace((attempt, why, self.view.now));
                // A behaviour may fail in every tick, but a player is answered each time.
                if task.action.is_none() || earlier.is_none_or(|earlier| (earlier.0, earlier.1) != (attempt, why)) {
                    self.commit(Deed::Note(NoteKind::Failure, failure_sentence(self.view.stage, attempt, why)));
                }
                Status::Failure
            }
        }
    }

    fn perform(&mut self, verb: Verb, task: &mut Task) -> Progress {
        let (view, [a, b, c, _]) = (self.view, task.arguments);
        let (me, elapsed) = (view.me(), view.now - task.began);
        let has_lasted = |seconds: Value| elapsed >= ticks_in(seconds.as_number().into());
        let deed = match verb {
            Verb::MoveTo => return self.go_to(task, None, b),
            Verb::Follow => return self.go_to(task, Some(b.as_number()), c),
            Verb::Explore => return self.explore(&mut task.travel, a),
            Verb::Wander => return self.wander(&mut task.travel, a, b),
            Verb::Patrol => return self.patrol(&mut task.travel, a, b),
            Verb::Flee => return self.flee(task),
            Verb::Steer => return self.steer(Point::towards(a.as_number()), b.as_number()),
            Verb::Advance => return self.steer(Point::towards(me.heading), a.as_number()).or(GOING_ON),
            Verb::Turn => {
                self.doing.gaze = Some(wrapped(a.as_number()));
                // It outlasts its first tick, and so replaces any turn that the arena is still finishing.
                return Ok(elapsed > 0 && wrapped(a.as_number() - me.heading).abs() < 1.0);
            }
            Verb::Stand => return Ok(has_lasted(a)),
            Verb::Face => {
                let offset = self.target(a)? - me.at;
                let heading = if offset == Point::default() { me.heading } else { offset.heading() };
                self.doing.gaze = Some(heading);
                return Ok(wrapped(heading - me.heading).abs() < 1.0);
            }
            Verb::LookAround => {
                self.doing.gaze = (!has_lasted(a)).then(|| me.heading + 360.0 * TICK_SECONDS / a.as_number());
                return Ok(has_lasted(a));
            }
            Verb::Consume | Verb::PickUp | Verb::Push => return self.claim(verb, task),
            Verb::Attack => {
                a.as_thing().ok_or(NO_TARGET)?;
                let other = view.perceived(a).ok_or("the target is out of sight")?;
                let reach = view.stage.touching_distance(me, other) + c.as_number();
                if other.at.distance(me.at) > reach || !view.stage.grid.is_clear(me.at, other.at) {
                    return Err("the target is out of reach");
                }
                self.doing.gaze = Some((other.at - me.at).heading());
                if !has_lasted(task.arguments[3]) {
                    return GOING_ON;
                }
                Deed::Hit { target: other.id, damage: b.as_number() }
            }
            Verb::Kick => {
                a.as_thing().ok_or(NO_TARGET)?;
                let other = view.touched(a).ok_or(APART)?;
                let direction = view.locate(b).map_or(Point::towards(me.heading), |to| (to - other.at).unit());
                Deed::Kick { target: other.id, velocity: direction * c.as_number() }
            }
            Verb::Drop => {
                let thing = a.as_thing().or(view.knowledge.carried.last().map(|figure| figure.id));
                Deed::Drop(thing.filter(|&thing| view.carries(thing)).ok_or("it does not carry that")?)
            }
            Verb::Say => return DONE,
            Verb::MakeNoise => Deed::Noise { loudness: a.as_number() },
            Verb::Mark => Deed::Mark(self.target(a)?.tile(), b.as_choice()),
            Verb::Unmark if b.as_thing().is_some() && view.locate(b).is_none() => return DONE,
            Verb::Unmark => Deed::Unmark(view.locate(b).map(Point::tile), a.as_choice()),
            Verb::Forget => Deed::Forget(view.stage.kind(a)),
            Verb::Change => {
                let slot = view.breed().slots.get(a.as_choice() as usize).copied().flatten();
                Deed::Change { slot: slot.ok_or("it has no such property")?, by: b.as_number() }
            }
        };
        self.commit(deed);
        DONE
    }

    pub(super) fn target(&self, target: Value) -> Result<Point, &'static str> {
        target.as_thing().ok_or(NO_TARGET)?;
        self.view.locate(target).ok_or(UNKNOWN)
    }

    fn claim(&mut self, verb: Verb, task: &Task) -> Progress {
        if let Some(won) = task.answer {
            return if won { DONE } else { Err("another got there first, or the target could not be moved") };
        }
        let (view, given) = (self.view, task.arguments[0]);
        let target = given.as_thing().ok_or(NO_TARGET)?;
        let within_reach = match verb {
            Verb::Push => view.perceived(given).is_some_and(|other| other.at.distance(view.me().at) <= 1.5),
            _ => view.touched(given).is_some() || (verb == Verb::Consume && view.carries(target)),
        };
        if !within_reach {
            return Err(APART);
        }
        self.commit(Deed::Claim { serial: task.serial, verb, target });
        GOING_ON
    }
}
