//! A program's structure, as much of it as decides what goes on after a patch.

use super::basics::call_path;
use super::save::{key_of, stir};

/// What both engines know of a program when they save and restore.
#[derive(Clone, Copy, Debug)]
pub struct Outline<'a> {
    /// The key of the main behaviour's id.
    pub behaviour: u64,
    /// The hash of its structure that version 1 has.
    pub shape: u64,
    /// A hash of that and of all the pieces.
    pub layout: u64,
    /// The first is the main behaviour's root. A behaviour has one set, however often it is called.
    pub pieces: &'a [Piece],
    /// The keys of the names of the lasting actions that the game offers.
    pub lasting_actions: &'a [u64],
    /// The keys of the names of the events that it sends to itself.
    pub mailed: &'a [u64],
    /// Those of them that it sends with a delay.
    pub delayed: &'a [u64],
    /// The keys of its variants' ids.
    pub variants: &'a [u64],
    /// The keys of a former name and the present one, for options, actions and events.
    pub renames: &'a [[u64; 2]],
}

/// How a piece keeps track of what runs inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceKind {
    /// A node with nothing inside.
    Leaf,
    /// Its form is the key of the action's name.
    Action,
    /// Its action side is the child with [`ON_ACTION_SIDE`].
    Goal,
    /// A group that runs one child at a time.
    InOrder,
    /// A group that runs them all.
    Together,
    /// It may have no row running.
    Priority,
    /// A Weighted choice.
    Drawing,
    /// It runs for as long as its one child does.
    Wrapper,
    /// A Repeat or a For each.
    Rounds,
    /// Its child is the called behaviour's root.
    Call,
    /// The root of a set of drives. Its first child is its wording.
    Drives,
    /// Its form is a hash of the expressions of a set of drives.
    Wording,
    /// A drive, whose own words take so many entries. Its form is a hash of all its cells.
    Drive(u32),
    /// A goal, plan or step in a drive, and its entries.
    Task(u32),
    /// The state that stands for a whole machine.
    Machine,
    /// Its children are its body, its transitions and its states.
    State,
    /// The same, where the states are regions.
    Parallel,
    /// One that has a delay, or that can be kept waiting.
    Transition,
}

/// A node that goes round.
pub const IS_CONTINUOUS: u16 = 1;
/// One round of it can be running when a tick ends.
pub const ROUND_LASTS: u16 = 1 << 1;
/// It keeps a mark for each child.
pub const KEEPS_MARKS: u16 = 1 << 2;
/// Its marks count in its next run too.
pub const MARKS_OUTLIVE: u16 = 1 << 3;
/// A group that ends with the first child that decides it.
pub const STOPS_EARLY: u16 = 1 << 4;
/// A group that can be decided while children still run.
pub const CAN_CLOSE: u16 = 1 << 5;
/// A group whose children run as they are drawn.
pub const RUNS_AS_DRAWN: u16 = 1 << 6;
/// A goal's action side.
pub const ON_ACTION_SIDE: u16 = 1 << 7;
/// A state whose body begins again once it has ended.
pub const REPEATS_BODY: u16 = 1 << 8;
/// A transition with a delay.
pub const IS_TIMED: u16 = 1 << 9;

/// A node, a state or a transition.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// What it is.
    pub kind: PieceKind,
    /// Of its id.
    pub key: u64,
    /// A hash of where it stands. One that has moved does not go on.
    pub seat: u64,
    /// A hash of what its state means. One that has become something else begins afresh.
    pub form: u64,
    /// Some of the flags above.
    pub flags: u16,
    /// The first of its children, and the piece after the last.
    pub children: [u32; 2],
}

impl Piece {
    /// It spares generated code a line for each field.
    pub const fn of(kind: PieceKind, [key, seat, form]: [u64; 3], flags: u16, children: [u32; 2]) -> Self {
        Self { kind, key, seat, form, flags, children }
    }

    /// Whether it has a flag.
    pub const fn has_flag(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// Whether it is a state of any kind.
    pub const fn is_state(&self) -> bool {
        matches!(self.kind, PieceKind::Machine | PieceKind::State | PieceKind::Parallel)
    }

    /// Whether it is a node that a parent ticks.
    pub const fn is_node(&self) -> bool {
        use PieceKind::*;
        !self.is_state() && !matches!(self.kind, Wording | Drive(_) | Task(_) | Transition)
    }

    /// The key under which a save says that it was running. A node may have the id of its state.
    pub const fn trail_key(&self) -> u64 {
        match self.kind {
            PieceKind::Machine => MACHINE_KEY,
            PieceKind::State | PieceKind::Parallel => stir(self.key, 1),
            PieceKind::Transition => stir(self.key, 2),
            _ => stir(!self.key, 3),
        }
    }
}

/// A call path has one machine at most, whichever that is.
pub const MACHINE_KEY: u64 = key_of("machine");

/// A piece at one call path.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    /// The call path.
    pub path: u64,
    /// Its place in the outline.
    pub index: usize,
    /// How many pieces lie above it, but for tasks, which the trail does not name.
    pub depth: usize,
    /// What stands there.
    pub piece: &'a Piece,
}

impl<'a> Outline<'a> {
    /// The main behaviour's root.
    pub fn root_site(&self) -> Site<'a> {
        Site { path: 0, index: 0, depth: 0, piece: &self.pieces[0] }
    }

    /// A piece's children.
    pub fn sites_in(&self, parent: Site<'a>) -> impl ExactSizeIterator<Item = Site<'a>> + 'a {
        let Site { path, depth, piece, .. } = parent;
        let path = if piece.kind == PieceKind::Call { call_path(path, piece.key) } else { path };
        let depth = depth + usize::from(!matches!(piece.kind, PieceKind::Task(_)));
        let pieces = self.pieces;
        let places = piece.children[0] as usize..piece.children[1] as usize;
        places.map(move |index| Site { path, index, depth, piece: &pieces[index] })
    }
}
