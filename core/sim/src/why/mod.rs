//! "Why?" and "Why not?": a few sentences that follow the cause through a journal, with the values that it recorded.

mod drives;
mod grounds;
mod machine;
mod outputs;
mod settings;
mod table;
mod tree;

use ethogram_model::project::Id;
use ethogram_runtime::internal::definition::ExprIx;
use ethogram_runtime::{Happening, Thing, Value};
pub use grounds::values_behind;

use crate::arena::Reason;
use crate::recording::{Journal, Located, PartSite, Piece, Recording, TickView};

/// How many of several like reasons are given.
const MOST_ALIKE: usize = 3;
/// An answer stops branching out when it is this long.
const ENOUGH_SENTENCES: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub question: String,
    pub sentences: Vec<Sentence>,
    /// What the sentences blame, in their order.
    pub causes: Vec<Cause>,
    /// Every value that they quote.
    pub quotes: Vec<Quote>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub text: String,
    pub about: Option<Link>,
    /// An earlier tick that it names.
    pub tick: Option<u32>,
}

/// Where to look in the project.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub behaviour: Id,
    /// With none, it is the behaviour as a whole, such as a table that planned.
    pub part: Option<Id>,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// A condition gave this answer, which decided what became of a part.
    Test { tick: u32, path: u64, expr: ExprIx, held: bool, decided: PartSite },
    /// Something else is still running.
    Running { tick: u32, site: PartSite },
    /// Something began, ended or was stopped.
    Happened { tick: u32, site: PartSite, happening: Happening },
    /// One of the arena's actions failed.
    Failed { tick: u32, site: PartSite, reason: Reason },
    /// A time, a draw, an event that did not come, or the way in which the behaviour is drawn.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quote {
    pub tick: u32,
    pub path: u64,
    pub expr: ExprIx,
    pub value: Value,
    /// As the sentence has it: "power was 42".
    pub text: String,
}

impl Answer {
    pub fn text(&self) -> String {
        self.sentences.iter().map(|sentence| sentence.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// A sentence, if it tells of a version from before an edit. `tick` is the one that was asked about.
    pub fn version_note(&self, recording: &Recording, tick: u32) -> Option<String> {
        let edit = recording.edits().last()?;
        let is_older = |cause: &Cause| match *cause {
            Cause::Test { tick, .. } | Cause::Happened { tick, .. } | Cause::Failed { tick, .. } => tick <= edit,
            Cause::Running { .. } | Cause::Other => false,
        };
        let lead = match tick <= edit {
            true => "An older version was running at this tick",
            false => self.causes.iter().any(is_older).then_some("Part of this is about an older version")?,
        };
        Some(format!("{lead}. Your last edit applies from tick {}.", edit + 1))
    }
}

/// Why a node, state or transition did what it did in an agent's tick, or why it did nothing.
pub fn ask(journal: &Journal, thing: Thing, tick: u32, behaviour: Id, part: Id) -> Option<Answer> {
    let look = journal.look(thing, tick)?;
    let is_involved = |part: &Located<'_>| look.turn.last(part.site()).is_some();
    let distance = |part: &Located<'_>| {
        (part.upwards().take_while(|part| !is_involved(part)).count(), !look.turn.active.contains(&part.site()))
    };
    let found = look.outline().find(behaviour, part).chain(table::stand_ins(look, behaviour, part));
    let (id, part) = (part, found.min_by_key(distance)?);
    let mut inquiry = Inquiry { journal, thing, tick, answer: Answer::default(), followed: Vec::new() };
    let (who, name) = (journal.label(thing)?, quoted(part));
    if inquiry.why_heading(look, part, id, who) {
        return Some(inquiry.answer);
    }
    inquiry.answer.question = match (part.piece, look.turn.last(part.site())) {
        (Piece::Transition(_), Some(_)) => format!("Why did {who} take {name}?"),
        (Piece::Transition(_), None) => format!("Why did {who} not take {name}?"),
        (Piece::State(_), None) => format!("Why is {who} not in {name}?"),
        (Piece::State(_), Some(Happening::Began | Happening::Resumed)) => format!("Why is {who} in {name}?"),
        (Piece::State(_), Some(_)) => format!("Why did {who} leave {name}?"),
        (_, None) => format!("Why is {who} not running {name}?"),
        (_, Some(Happening::Ended(result))) => format!("Why did {name} end {result} for {who}?"),
        (_, Some(Happening::Stopped)) => format!("Why did {who} stop {name}?"),
        _ => format!("Why is {who} running {name}?"),
    };
    inquiry.account_for(look, part);
    Some(inquiry.answer)
}

fn quoted(part: Located<'_>) -> String {
    format!("“{}”", part.name())
}

struct Inquiry<'a> {
    journal: &'a Journal,
    thing: Thing,
    /// The tick that was asked about.
    tick: u32,
    answer: Answer,
    /// The states whose absence has been looked into, since machines have loops.
    followed: Vec<PartSite>,
}

impl<'a> Inquiry<'a> {
    fn say(&mut self, about: Located<'_>, tick: Option<u32>, text: String) {
        let part = about.ids().map(|(_, part)| part);
        let about = about.source_map().map(|map| Link { behaviour: map.id, part, name: about.name() });
        self.answer.sentences.push(Sentence { text, about, tick: tick.filter(|&tick| tick != self.tick) });
    }

    fn conclude(&mut self, about: Located<'_>, tick: Option<u32>, text: String, cause: Cause) {
        self.say(about, tick, text);
        self.answer.causes.push(cause);
    }

    fn has_room(&self) -> bool {
        self.answer.sentences.len() < ENOUGH_SENTENCES
    }

    /// " at tick 92", unless that is the tick in question.
    fn at(&self, look: TickView<'_>) -> String {
        if look.tick == self.tick { String::new() } else { format!(" at tick {}", look.tick) }
    }

    /// The last tick up to this one in which something happened to a part, and the part as it was then.
    fn last_time(
        &self,
        look: TickView<'_>,
        part: Located<'_>,
        wanted: impl Fn(Happening) -> bool,
    ) -> Option<(TickView<'a>, Located<'a>)> {
        let site = part.site();
        let then = self.journal.latest(self.thing, look.tick, |turn| {
            turn.happenings().any(|(other, happening)| other == site && wanted(happening))
        })?;
        Some((then, then.outline().locate(site)?))
    }

    fn beginning(&self, look: TickView<'_>, part: Located<'_>) -> Option<(TickView<'a>, Located<'a>)> {
        self.last_time(look, part, |happening| happening == Happening::Began)
    }

    fn ending(&self, look: TickView<'_>, part: Located<'_>) -> Option<(TickView<'a>, Located<'a>, bool)> {
        let (then, part) = self.last_time(look, part, |happening| matches!(happening, Happening::Ended(_)))?;
        Some((then, part, then.turn.result(part.site())?))
    }

    fn account_for(&mut self, look: TickView<'a>, part: Located<'a>) {
        if part.task().is_some()
            && part.upwards().any(|above| {
                above.piece == Piece::Node(0)
                    && above.path == part.path
                    && look.turn.ran(above.site())
                    && look.turn.result(above.site()).is_none()
            })
        {
            return self.about_task(look, part);
        }
        match (part.piece, look.turn.last(part.site())) {
            // A table chooses afresh in every tick, so the reason for a goal lies in this one.
            (Piece::Node(2..), None | Some(Happening::Began | Happening::Resumed | Happening::Stopped))
                if self.why_table_chose(look, part) => {}
            (_, None) => self.why_not(look, part),
            (Piece::Transition(_), _) => self.why_taken(look, part),
            (Piece::Node(_), Some(Happening::Ended(result))) => {
                self.why_ended(look, part, result);
                self.about_outputs(look, part, result);
            }
            (_, Some(Happening::Began | Happening::Resumed)) => match self.beginning(look, part) {
                Some((then, part)) => {
                    if then.tick < look.tick {
                        self.say(part, Some(then.tick), format!("{} began at tick {}.", quoted(part), then.tick));
                    }
                    self.why_began(then, part);
                    self.why_idle(look, part);
                    self.why_still_going(look, part);
                }
                None => {
                    self.conclude(part, None, format!("{} began before this recording.", quoted(part)), Cause::Other)
                }
            },
            _ => self.why_stopped(look, part),
        }
    }

    /// Climbs to the outermost part that did not run either, and asks what kept that one back.
    fn why_not(&mut self, look: TickView<'a>, part: Located<'a>) {
        let idle: Vec<_> = part.upwards().take_while(|part| !look.turn.ran(part.site())).collect();
        let top = idle.last().copied().unwrap_or(part);
        if top.site() != part.site() {
            let link = if matches!(part.piece, Piece::Transition(_)) { "needs" } else { "belongs to" };
            let state = if matches!(top.piece, Piece::State(_)) { "active" } else { "running" };
            self.say(top, None, format!("{} {link} {}, which is not {state}.", quoted(part), quoted(top)));
        }
        match (top.piece, top.above()) {
            _ if look.turn.happenings().all(|step| step.1 == Happening::Stopped) => {
                self.conclude(
                    top,
                    None,
                    "The behaviour is not running, as a player has taken over.".into(),
                    Cause::Other,
                );
            }
            (Piece::Transition(_), _) => self.why_not_taken(look, top),
            (_, Some(above)) if self.ended_by_until(look, above) => {}
            (Piece::State(_), _) => self.why_not_entered(look, top),
            (_, Some(above)) => self.why_passed_over(look, above, top),
            (_, None) => self.conclude(top, None, "The behaviour did not run in this tick.".into(), Cause::Other),
        }
    }

    /// Climbs to the outermost part that was stopped with it.
    fn why_stopped(&mut self, look: TickView<'a>, part: Located<'a>) {
        let was_cut_off = |part: &Located<'_>| {
            let mut own = look.turn.happenings().filter(|step| step.0 == part.site()).map(|step| step.1);
            own.any(|it| {
                matches!(
                    (part.piece, it),
                    (_, Happening::Stopped | Happening::Left) | (Piece::State(_), Happening::Ended(_))
                )
            })
        };
        let top = part.upwards().take_while(was_cut_off).last().unwrap_or(part);
        if top.site() != part.site() {
            self.say(top, None, format!("{} stopped with {}.", quoted(part), quoted(top)));
        }
        match top.above() {
            _ if look.turn.has(top.site(), Happening::Left) => self.why_left(look, top),
            _ if matches!(top.piece, Piece::State(_)) && look.turn.result(top.site()).is_some() => {
                self.why_finished(look, top)
            }
            Some(above) if self.ended_by_until(look, above) => {}
            Some(above) if matches!(top.piece, Piece::Node(_)) => self.why_passed_over(look, above, top),
            _ => self.conclude(top, None, "The whole behaviour was stopped.".into(), Cause::Other),
        }
    }

    /// Names the innermost part that is running below one.
    fn still_running(&mut self, look: TickView<'a>, part: Located<'a>, lead: &str) {
        let mut active = look.turn.active.iter().filter_map(|&site| look.outline().locate(site));
        let inner = active.rfind(|inner| inner.upwards().any(|above| above.site() == part.site()));
        let inner = inner.unwrap_or(part);
        let since = self.beginning(look, inner).map(|(then, _)| then.tick);
        let subject = if inner.site() == part.site() { "which".into() } else { format!("where {}", quoted(inner)) };
        let how_long = since.map_or("is still running".into(), |tick| format!("has been running since tick {tick}"));
        let cause = Cause::Running { tick: look.tick, site: inner.site() };
        self.conclude(inner, since, format!("{lead} {}, {subject} {how_long}.", quoted(part)), cause);
    }
}
