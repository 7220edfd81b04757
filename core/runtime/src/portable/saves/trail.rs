//! The walk over what is running in an agent of either engine. A save holds its findings by id, as its trail.

use super::aspect::{ACTING, Aspect, BODY_ENDED, BODY_RUNNING, CHILD_TO_BEGIN, mark_key};
use super::basics::Handle;
use super::flags::{LIVE, OCCUPIED, WORKING};
use super::marks::{HAS_DECIDED, HAS_RUN};
use super::outline::{
    IS_CONTINUOUS, IS_TIMED, KEEPS_MARKS, MARKS_OUTLIVE, ON_ACTION_SIDE, Outline, PieceKind, ROUND_LASTS, Site,
};
use super::save::{Transfer, stir};

/// An agent of either engine, as the shared code saves and restores it.
pub trait Saveable {
    /// Whether it has begun and not ended.
    fn running_flag(&mut self) -> &mut bool;

    /// Lists all its state but that flag and its queues.
    fn transfer_state(&mut self, transfer: &mut Transfer<'_>);

    /// Lists what is kept for one piece, also by its parent. It may list more.
    fn transfer_site(&mut self, transfer: &mut Transfer<'_>, site: Site<'_>);

    /// See [`Transfer::waiting_letter`].
    fn transfer_letter(&mut self, _transfer: &mut Transfer<'_>, _place: usize) -> bool {
        false
    }

    /// See [`Transfer::held_event`].
    fn transfer_held(&mut self, _transfer: &mut Transfer<'_>, _place: usize) -> bool {
        false
    }

    /// The name of one of the outline's lasting actions.
    fn lasting_action_name(&self, action: usize) -> &str;

    /// One of the actions that it is to stop in its next tick.
    fn orphan_at(&self, place: usize) -> Option<(usize, Handle)>;

    /// Adds one after the others. False if there is no room.
    fn adopt_orphan(&mut self, action: usize, handle: Handle) -> bool;
}

/// What the walk finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// It is running.
    Runs,
    /// It is continuous, and between two rounds.
    Rests,
    /// Its running parent has this mark for it.
    Marked(u64),
    /// It is the body of an active state, and has ended.
    Ended,
}

impl Standing {
    /// The key of its entry.
    pub fn key_at(self, site: Site<'_>) -> u64 {
        let key = site.piece.trail_key();
        match self {
            Self::Runs | Self::Rests => key,
            Self::Marked(_) => stir(key, 1),
            Self::Ended => stir(key, 2),
        }
    }

    /// The words of its entry.
    pub fn words_at(self, site: Site<'_>) -> [u64; 2] {
        let detail = match self {
            Self::Runs | Self::Ended => site.piece.form,
            Self::Rests => 0,
            Self::Marked(mark) => mark,
        };
        [site.piece.seat, detail]
    }

    /// Whether it says that a node is running, or a state active.
    pub fn is_part_at(self, site: Site<'_>) -> bool {
        matches!(self, Self::Runs | Self::Rests) && (site.piece.is_node() || site.piece.is_state())
    }
}

/// Is told each finding, a parent's before its children's, from left to right.
pub type TrailVisitor<'a, 'o> = &'a mut dyn FnMut(Site<'o>, Standing);

/// Reads and writes an agent's state by its outline.
pub struct Tracker<'a, 'o> {
    /// Of the agent's program.
    pub outline: &'a Outline<'o>,
    /// Whose state it is.
    pub agent: &'a mut dyn Saveable,
}

/// The key of a node's mark for a child.
pub fn key_of_mark(parent: Site<'_>, child: Site<'_>) -> u64 {
    mark_key(parent.piece.key, child.piece.key, parent.piece.has_flag(MARKS_OUTLIVE))
}

impl<'o> Tracker<'_, 'o> {
    /// What the agent does not keep reads as zero, and is not written.
    pub fn reach(&mut self, site: Site<'_>, key: u64, given: Option<[u64; 2]>) -> u64 {
        Transfer::probe(site.path, key, given, |transfer| self.agent.transfer_site(transfer, site))[0]
    }

    fn aspect_of(&mut self, site: Site<'_>, aspect: Aspect) -> u32 {
        self.reach(site, aspect.key_in(site.piece.key), None) as u32
    }

    /// Visits all that is running.
    pub fn walk_trail(&mut self, visit: TrailVisitor<'_, 'o>) {
        if *self.agent.running_flag() {
            self.walk_from(self.outline.root_site(), visit);
        }
    }

    /// Whether something that is running passes a test.
    pub fn runs_any(&mut self, test: impl Fn(Site<'_>) -> bool) -> bool {
        let mut is_found = false;
        self.walk_trail(&mut |site, standing| is_found |= standing == Standing::Runs && test(site));
        is_found
    }

    /// Visits the running actions, each with its place among the outline's.
    pub fn walk_actions(&mut self, visit: &mut dyn FnMut(usize, Handle)) {
        let actions = self.outline.lasting_actions;
        self.walk_trail(&mut |Site { path, piece, .. }, standing| {
            let is_running_action = standing == Standing::Runs && piece.kind == PieceKind::Action;
            if let Some(action) = actions.iter().position(|&key| is_running_action && key == piece.form) {
                visit(action, Handle(path ^ piece.key));
            }
        });
    }

    fn walk_from(&mut self, site: Site<'o>, visit: TrailVisitor<'_, 'o>) {
        let piece = site.piece;
        if piece.has_flag(IS_CONTINUOUS) && !(piece.has_flag(ROUND_LASTS) && self.aspect_of(site, Aspect::Running) != 0)
        {
            return visit(site, Standing::Rests);
        }
        visit(site, Standing::Runs);
        let mut children = self.outline.sites_in(site);
        if piece.has_flag(KEEPS_MARKS) {
            self.walk_marks(site, visit);
        }
        let running = match piece.kind {
            PieceKind::Leaf | PieceKind::Action | PieceKind::Wording | PieceKind::Transition => None,
            PieceKind::Goal => {
                let side = self.aspect_of(site, Aspect::Acting);
                children.find(|child| side == if child.piece.has_flag(ON_ACTION_SIDE) { ACTING } else { 0 })
            }
            PieceKind::InOrder if !piece.has_flag(KEEPS_MARKS) => self.walk_done(site, visit),
            PieceKind::InOrder | PieceKind::Priority | PieceKind::Drawing => {
                children.nth(self.aspect_of(site, Aspect::Child) as usize)
            }
            PieceKind::Wrapper | PieceKind::Call => children.next(),
            PieceKind::Rounds => children.next().filter(|_| self.aspect_of(site, Aspect::UnderWay) != 0),
            PieceKind::Together | PieceKind::Drives => {
                for child in children {
                    if piece.kind == PieceKind::Drives || self.aspect_of(child, Aspect::Unfinished) != 0 {
                        self.walk_from(child, visit);
                    }
                }
                None
            }
            PieceKind::Drive(_) | PieceKind::Task(_) => return self.walk_task(site, visit),
            PieceKind::Machine | PieceKind::State | PieceKind::Parallel => return self.walk_state(site, visit),
        };
        if let Some(child) = running {
            self.walk_from(child, visit);
        }
    }

    fn walk_marks(&mut self, site: Site<'o>, visit: TrailVisitor<'_, 'o>) {
        for child in self.outline.sites_in(site) {
            let mark = self.reach(child, key_of_mark(site, child), None);
            if mark != 0 {
                visit(child, Standing::Marked(mark));
            }
        }
    }

    /// Tells of the children that have had their turn as marks would, and answers the one that runs.
    fn walk_done(&mut self, site: Site<'o>, visit: TrailVisitor<'_, 'o>) -> Option<Site<'o>> {
        let cursor = self.aspect_of(site, Aspect::Child);
        let mark = if self.aspect_of(site, Aspect::Decided) == 0 { HAS_RUN } else { HAS_DECIDED };
        let mut children = self.outline.sites_in(site);
        for child in children.by_ref().take((cursor & !CHILD_TO_BEGIN) as usize) {
            visit(child, Standing::Marked(mark.into()));
        }
        children.next().filter(|_| cursor & CHILD_TO_BEGIN == 0)
    }

    fn walk_task(&mut self, site: Site<'o>, visit: TrailVisitor<'_, 'o>) {
        let flags = self.reach(site, stir(site.piece.key, 0), None) as u32;
        // A generator is never live itself.
        if flags & (LIVE | OCCUPIED) == 0 && !matches!(site.piece.kind, PieceKind::Drive(_)) {
            return;
        }
        for child in self.outline.sites_in(site) {
            if !child.piece.is_node() {
                self.walk_task(child, visit);
            } else if flags & WORKING != 0 {
                self.walk_from(child, visit);
            }
        }
    }

    fn walk_state(&mut self, site: Site<'o>, visit: TrailVisitor<'_, 'o>) {
        let is_parallel = site.piece.kind == PieceKind::Parallel;
        let active = self.aspect_of(site, if is_parallel { Aspect::Regions } else { Aspect::State });
        let mut number = 0;
        for child in self.outline.sites_in(site) {
            let runs = if child.piece.is_state() {
                number += 1;
                number == active || (is_parallel && number < active)
            } else if child.piece.is_node() {
                let body = self.aspect_of(site, Aspect::Body);
                if body == BODY_ENDED {
                    visit(child, Standing::Ended);
                }
                body == BODY_RUNNING
            } else {
                child.piece.has_flag(IS_TIMED) || self.is_put_off(child)
            };
            if runs {
                self.walk_from(child, visit);
            }
        }
    }

    fn is_put_off(&mut self, transition: Site<'_>) -> bool {
        self.aspect_of(transition, Aspect::Pending) != 0
    }
}
