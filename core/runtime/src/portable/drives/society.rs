//! A set of drives as the arbiter reads it, and what the arbiter asks of the engine that runs it.
//!
//! Expressions, variables and nodes go by their numbers in the behaviour. All state is an array of words: each cell's
//! own, then the ledger and the order of service, which last for one tick.

use super::basics::{Status, Thing};
use super::flags::OCCUPIED;
use super::flow::Flow;
use super::observe::Happening;
use super::save::{Transfer, stir};

/// The most goals that one generator keeps at once.
pub const MAX_GOALS: usize = 64;
/// The most resources that one drive or step needs, with its action's channels.
pub const MAX_NEEDS: usize = 16;
/// The most numbers by which one resource variable ranks things.
pub const MAX_RANKS: usize = 9;

/// Words for any cell's flags, its current child, and its urgency or score.
pub const CELL_WORDS: u32 = 3;
/// Further words for when a goal's rest is over or what its next round counts from, and the thing that it is about.
pub const GOAL_WORDS: u32 = 4;
/// Words for a need's flags, thing and amount.
pub const NEED_WORDS: u32 = 4;
/// Words for a view's flag, value, speed, time and last significant value.
pub const VIEW_WORDS: u32 = 12;
/// Words for one entry of the ledger.
pub const ENTRY_WORDS: usize = 7;

/// The first of some places in a list, and the one after the last.
pub type Places = [u32; 2];

/// Drives, goals, plans and steps, each before those inside it. The first cell stands for them all.
#[derive(Clone, Copy, Debug)]
pub struct Society<'a> {
    pub cells: &'a [Cell],
    pub needs: &'a [Need],
    pub views: &'a [View],
    pub ranks: &'a [u32],
    /// How many entries the ledger has. It is never full.
    pub entries: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub node: u32,
    /// Its words are saved under this.
    pub key: u64,
    pub parent: usize,
    /// The cell after the last that is inside it.
    pub end: usize,
    pub words: Places,
    pub needs: Places,
    pub duty: Duty,
}

#[derive(Clone, Copy, Debug)]
pub enum Duty {
    Everything,
    Generator {
        standing: u32,
        things: u32,
        filter: Option<u32>,
    },
    Goal(Aim),
    Plan {
        score: Option<u32>,
        style: Style,
    },
    /// `before` is tested before its needs are bound, and `after` afterwards. With no work, it delegates.
    Step {
        before: Option<u32>,
        after: Option<u32>,
        work: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub standing: u32,
    pub about: Option<u32>,
    pub views: Places,
    pub urgency: Option<u32>,
    pub threshold: Amount,
    pub stays_above: Amount,
    pub met: Option<u32>,
    pub maintain: bool,
    pub compete: bool,
    pub finishes: bool,
    /// Seconds of rest after failing, and after succeeding.
    pub rests: [Amount; 2],
}

#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Fixed(f32),
    /// By this expression.
    Computed(u32),
}

impl Amount {
    /// It is never negative.
    #[inline]
    pub fn read(self, reader: &mut impl Reader) -> f32 {
        match self {
            Self::Fixed(number) => number,
            Self::Computed(expression) => super::maths::max(reader.number(expression, None), 0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Sequence,
    Parallel,
    Rules,
}

#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub slot: usize,
    pub resource: u32,
    pub among: Option<u32>,
    pub quantity: Option<u32>,
    pub shared: bool,
    pub variable: Option<u32>,
    pub amount: Option<u32>,
    /// Whether an action occupies it. These come last among a step's needs.
    pub channel: bool,
    pub required: Option<u32>,
    pub ranks: Places,
}

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub slot: usize,
    pub variable: u32,
    pub reading: u32,
    pub available: Option<u32>,
    pub filter: Option<u32>,
    pub smoothing: Amount,
    pub extrapolate: Amount,
    pub significant: Amount,
}

/// What became of a goal in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Inanimate,
    Excluded,
    Weak,
    Achieved,
    Resting,
    Maintained,
    Waiting,
    Stuck,
    Acting,
    Succeeded,
    Failed,
}

/// What a debugger is told. A need goes by its place among its cell's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark {
    Urgency(f32),
    About(Thing),
    Verdict(Verdict),
    Holds {
        need: usize,
        thing: Option<Thing>,
        amount: f32,
    },
    /// With the node of the goal that has it, or none if nothing fits.
    Lacks {
        need: usize,
        holder: Option<u32>,
    },
}

/// What can be asked while a list is being read.
pub trait Reader {
    fn words(&self) -> &[u32];

    /// An expression's number, with yes as 1.
    fn number(&mut self, expression: u32, it: Option<Thing>) -> f32;
}

/// Answers false to see no more things.
pub type Visitor<'a> = &'a mut dyn FnMut(&mut dyn Reader, Thing) -> bool;

/// The interpreter, or generated code.
pub trait Engine: Reader {
    fn words_mut(&mut self) -> &mut [u32];

    fn now(&self) -> u64;
    /// Whether a time has come. A sleeping agent wakes when it does.
    fn has_come(&self, time: u64) -> bool;

    /// A position, or a number on the first axis.
    fn vector(&mut self, expression: u32) -> [f32; 3];

    fn survey(&mut self, things: u32, visit: Visitor<'_>);

    fn set_thing(&mut self, variable: u32, thing: Option<Thing>);

    fn set_vector(&mut self, variable: u32, value: [f32; 3]);

    fn run(&mut self, node: u32, begin: bool) -> Status;

    fn stop(&mut self, node: u32);

    fn report(&mut self, node: u32, happening: Happening);

    fn overflow(&mut self, generator: u32);

    fn remark(&mut self, _node: u32, _remark: Remark) {}

    fn flow(&mut self) -> &mut Flow;

    /// Whether an expression keeps the events that make it hold. The next four are as in `reaction`, and know a
    /// holder by its cell's key.
    fn listens(&self, _expression: u32) -> bool {
        false
    }

    fn judge(&mut self, expression: u32, _key: u64, _floor: f32) -> f32 {
        self.number(expression, None)
    }

    fn attend(&mut self, _expression: u32, _key: u64, _floor: f32) {}

    fn go_under(&mut self, _key: u64) {}

    fn come_out(&mut self, _key: u64, _goes_on: bool) {}

    /// Whether any work has something in it that cannot be interrupted.
    fn protects(&self) -> bool {
        false
    }

    /// Whether that is running in some work.
    fn is_protected(&mut self, _node: u32) -> bool {
        false
    }

    /// Ticks protected work, which begins nothing more once it is no longer so.
    fn run_protected(&mut self, node: u32) -> Status {
        self.run(node, false)
    }
}

pub fn within(places: Places) -> core::ops::Range<usize> {
    places[0] as usize..places[1] as usize
}

pub fn long_at(words: &[u32], slot: usize) -> u64 {
    u64::from(words[slot]) | u64::from(words[slot + 1]) << 32
}

pub fn set_long_at(words: &mut [u32], slot: usize, long: u64) {
    (words[slot], words[slot + 1]) = (long as u32, (long >> 32) as u32);
}

impl<'a> Society<'a> {
    pub fn children(self, cell: usize) -> impl Iterator<Item = usize> + 'a {
        let inside = move |child: usize| (child < self.cells[cell].end).then_some(child);
        core::iter::successors(inside(cell + 1), move |&child| inside(self.cells[child].end))
    }

    pub fn needs_of(self, cell: usize) -> &'a [Need] {
        &self.needs[within(self.cells[cell].needs)]
    }

    /// The word after those of a cell and of all inside it.
    pub fn words_end(self, cell: usize) -> usize {
        self.cells[self.cells[cell].end - 1].words[1] as usize
    }

    pub fn order_start(self) -> usize {
        self.words_end(0) + self.entries * ENTRY_WORDS
    }

    /// Where a generator's goal keeps the thing that it is about.
    pub fn goal_thing_slot(self, goal: usize) -> usize {
        (self.cells[goal].words[0] + CELL_WORDS) as usize + 2
    }

    fn map_held_things(self, words: &mut [u32], transfer: &mut Transfer<'_>) {
        let mut map = |words: &mut [u32], slot| set_long_at(words, slot, transfer.mapped_number(long_at(words, slot)));
        for need in self.needs.iter().filter(|need| need.among.is_some()) {
            match words[need.slot] {
                0 => set_long_at(words, need.slot + 1, 0),
                _ => map(words, need.slot + 1),
            }
        }
        for (goal, cell) in self.cells.iter().enumerate() {
            if words[cell.words[0] as usize] & OCCUPIED != 0 {
                map(words, self.goal_thing_slot(goal));
            }
        }
    }

    /// Saves or restores the words that outlast a tick.
    pub fn transfer(self, words: &mut [u32], transfer: &mut Transfer<'_>, path: u64) {
        if transfer.is_mapping() {
            return self.map_held_things(words, transfer);
        }
        for cell in self.cells {
            for (part, place) in words[within(cell.words)].chunks_mut(4).zip(0..) {
                let mut four = [0; 4];
                four[..part.len()].copy_from_slice(part);
                let [low, high] = transfer.words(path, stir(cell.key, place), [long_at(&four, 0), long_at(&four, 2)]);
                set_long_at(&mut four, 0, low);
                set_long_at(&mut four, 2, high);
                part.copy_from_slice(&four[..part.len()]);
            }
        }
    }
}
