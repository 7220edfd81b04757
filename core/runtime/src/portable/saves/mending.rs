//! Puts what was running back into an agent of a patched program, by the trail in its save.
//!
//! It goes down from the root. A part goes on if it has its id, stands where it stood, and means what it meant.
//! Each `keep_` method answers whether one does, and changes nothing if it does not.

use super::aspect::{ACTING, ACTION_TO_BEGIN, Aspect, BODY_ENDED, BODY_RUNNING, CHILD_TO_BEGIN, TIMER_TO_START};
use super::flags::{RATED, SHOWN, WORKING};
use super::marks::{HAS_BEGUN, HAS_DECIDED, HAS_RUN, UNMARKED};
use super::outline::{
    CAN_CLOSE, IS_CONTINUOUS, IS_TIMED, KEEPS_MARKS, ON_ACTION_SIDE, PieceKind, REPEATS_BODY, ROUND_LASTS,
    RUNS_AS_DRAWN, STOPS_EARLY, Site,
};
use super::save::{Saved, Words, key_of, stir};
use super::trail::{Standing, Tracker, key_of_mark};

/// The agent must have nothing running.
pub struct Mender<'a, 'o> {
    /// Writes to the agent.
    pub tracker: Tracker<'a, 'o>,
    /// It must have a trail.
    pub saved: Saved<'a>,
}

impl<'o> Mender<'_, 'o> {
    /// Whether a part, or a whole behaviour, goes on.
    pub fn keep_site(&mut self, site: Site<'o>) -> bool {
        let piece = site.piece;
        let Some(form) = self.trail_at(site, Standing::Runs) else { return false };
        let goes_on = self.is_same_form(site, form) && self.keep_inside(site);
        if !goes_on && !piece.has_flag(IS_CONTINUOUS) {
            return false;
        }
        if piece.is_node() {
            self.put_aspect(site, Aspect::Running, (goes_on && piece.has_flag(IS_CONTINUOUS)).into());
            self.put_aspect(site, Aspect::Protected, 1);
            self.copy_aspect(site, Aspect::Carry);
        }
        self.start_clock(site);
        true
    }

    /// The detail of a finding, if the part stood where it stands now.
    fn trail_at(&self, site: Site<'_>, standing: Standing) -> Option<u64> {
        let [seat, detail] = self.saved.saved_words(site.path, standing.key_at(site));
        (seat == site.piece.seat).then_some(detail)
    }

    /// An action that the game model has renamed is the same action.
    fn is_same_form(&self, site: Site<'_>, form: u64) -> bool {
        form == site.piece.form || self.tracker.outline.renames.contains(&[form, site.piece.form])
    }

    fn saved_mark(&self, child: Site<'_>) -> u32 {
        self.trail_at(child, Standing::Marked(0)).map_or(UNMARKED, |mark| mark as u32)
    }

    fn saved_aspect(&self, site: Site<'_>, aspect: Aspect) -> [u64; 2] {
        self.saved.saved_words(site.path, aspect.key_in(site.piece.key))
    }

    fn put_words(&mut self, site: Site<'_>, key: u64, words: [u64; 2]) {
        if words != [0; 2] {
            self.tracker.reach(site, key, Some(words));
        }
    }

    fn put_aspect(&mut self, site: Site<'_>, aspect: Aspect, word: u32) {
        self.put_words(site, aspect.key_in(site.piece.key), word.to_words());
    }

    fn copy_aspect(&mut self, site: Site<'_>, aspect: Aspect) {
        self.put_words(site, aspect.key_in(site.piece.key), self.saved_aspect(site, aspect));
    }

    /// A clock that nothing asked about until now counts from now.
    fn start_clock(&mut self, site: Site<'_>) {
        if self.saved_aspect(site, Aspect::Began) == [0; 2] {
            let [now, _] = self.saved.saved_words(0, const { key_of("now") });
            self.put_words(site, Aspect::Began.key_in(site.piece.key), Some(now).to_words());
        }
    }

    /// The place of the child that goes on, in a node that runs one at a time.
    fn keep_one_child(&mut self, site: Site<'o>) -> Option<u32> {
        self.tracker.outline.sites_in(site).position(|child| self.keep_site(child)).map(|place| place as u32)
    }

    fn keep_inside(&mut self, site: Site<'o>) -> bool {
        // Generated code keeps nothing for a node that always ends at once.
        if site.piece.is_node() && !site.piece.has_flag(ROUND_LASTS) {
            return false;
        }
        match site.piece.kind {
            PieceKind::Leaf | PieceKind::Action | PieceKind::Wording => {}
            PieceKind::Goal => return self.keep_goal(site),
            PieceKind::InOrder => self.keep_in_order(site),
            PieceKind::Together => self.keep_together(site),
            PieceKind::Priority | PieceKind::Drawing => return self.keep_chosen(site),
            PieceKind::Wrapper | PieceKind::Call => return self.keep_one_child(site).is_some(),
            PieceKind::Rounds => {
                let is_under_way = self.keep_one_child(site).is_some();
                self.put_aspect(site, Aspect::UnderWay, is_under_way.into());
            }
            PieceKind::Drives => self.keep_drives(site),
            PieceKind::Machine | PieceKind::State | PieceKind::Parallel => self.keep_state(site),
            // Their parents see to these.
            PieceKind::Drive(_) | PieceKind::Task(_) | PieceKind::Transition => {}
        }
        true
    }

    /// A goal that was past its condition stays so, whatever has become of its action side.
    fn keep_goal(&mut self, site: Site<'o>) -> bool {
        let was_acting = self.saved_aspect(site, Aspect::Acting)[0] != 0;
        let mut sides = self.tracker.outline.sites_in(site);
        let is_kept = sides.any(|side| side.piece.has_flag(ON_ACTION_SIDE) == was_acting && self.keep_site(side));
        if was_acting {
            self.put_aspect(site, Aspect::Acting, if is_kept { ACTING } else { ACTION_TO_BEGIN });
        }
        was_acting || is_kept
    }

    /// If the running child is lost, the group goes on after the last child that has had its turn.
    fn keep_in_order(&mut self, site: Site<'o>) {
        let kept = self.keep_one_child(site);
        let children = self.tracker.outline.sites_in(site).zip(0_u32..);
        let done = children.filter(|&(child, _)| matches!(self.saved_mark(child), HAS_RUN | HAS_DECIDED));
        let cursor = kept.unwrap_or(done.fold(0, |_, (_, place)| place + 1));
        if !site.piece.has_flag(KEEPS_MARKS) {
            self.keep_decision(site);
            return self.put_aspect(site, Aspect::Child, kept.unwrap_or(cursor | CHILD_TO_BEGIN));
        }
        let children = self.tracker.outline.sites_in(site);
        self.put_aspect(site, Aspect::Child, kept.unwrap_or(children.len() as u32));
        for (child, place) in children.zip(0..) {
            let mark = match self.saved_mark(child) {
                _ if kept == Some(place) => HAS_BEGUN,
                UNMARKED if place < cursor && site.piece.has_flag(RUNS_AS_DRAWN) => HAS_RUN,
                mark => mark,
            };
            self.put_words(child, key_of_mark(site, child), mark.to_words());
        }
    }

    fn keep_decision(&mut self, site: Site<'o>) {
        let mut children = self.tracker.outline.sites_in(site);
        let is_decided = self.saved_aspect(site, Aspect::Decided)[0] != 0
            || children.any(|child| self.saved_mark(child) == HAS_DECIDED);
        self.put_aspect(site, Aspect::Decided, (is_decided && !site.piece.has_flag(STOPS_EARLY)).into());
    }

    fn keep_marks(&mut self, site: Site<'o>) {
        for child in self.tracker.outline.sites_in(site).filter(|_| site.piece.has_flag(KEEPS_MARKS)) {
            self.put_words(child, key_of_mark(site, child), self.saved_mark(child).to_words());
        }
    }

    /// A child that does not go on counts as ended.
    fn keep_together(&mut self, site: Site<'o>) {
        for child in self.tracker.outline.sites_in(site) {
            let is_kept = self.keep_site(child);
            self.put_aspect(child, Aspect::Unfinished, is_kept.into());
        }
        self.keep_decision(site);
        self.keep_marks(site);
        if site.piece.has_flag(CAN_CLOSE) {
            self.copy_aspect(site, Aspect::Closing);
        }
    }

    /// Without its child, a Priority chooses again, as does a Weighted choice that draws again after a failure.
    fn keep_chosen(&mut self, site: Site<'o>) -> bool {
        let kept = self.keep_one_child(site);
        if kept.is_none() && site.piece.kind == PieceKind::Drawing && !site.piece.has_flag(KEEPS_MARKS) {
            return false;
        }
        let none = self.tracker.outline.sites_in(site).len() as u32;
        self.put_aspect(site, Aspect::Child, kept.unwrap_or(none));
        self.keep_marks(site);
        true
    }

    /// A drive whose plans, steps and needs are as they were goes on.
    fn keep_drives(&mut self, site: Site<'o>) {
        let mut stale = 0;
        for child in self.tracker.outline.sites_in(site) {
            let is_same = self.trail_at(child, Standing::Runs) == Some(child.piece.form);
            match child.piece.kind {
                // An edit to an urgency counts at once, even where no view has changed.
                PieceKind::Wording if !is_same => stale = RATED,
                _ if is_same => self.keep_task(child, stale),
                _ => {}
            }
        }
    }

    fn keep_task(&mut self, site: Site<'o>, mut stale: u32) {
        let (PieceKind::Drive(entries) | PieceKind::Task(entries)) = site.piece.kind else { return };
        let mut is_working = false;
        for child in self.tracker.outline.sites_in(site) {
            self.keep_task(child, stale);
            is_working |= child.piece.is_node() && self.keep_site(child);
        }
        stale |= if is_working { 0 } else { WORKING };
        for place in 0..entries {
            let key = stir(site.piece.key, place.into());
            let mut words = self.saved.saved_words(site.path, key);
            if place == 0 {
                words[0] &= !u64::from(stale);
                if words[0] & u64::from(SHOWN) != 0 {
                    self.start_clock(site);
                }
            }
            self.put_words(site, key, words);
        }
    }

    /// A state whose active child is lost is left with none, and starts its inside again in the next tick.
    fn keep_state(&mut self, site: Site<'o>) {
        let mut number = 0;
        let mut active = 0;
        for child in self.tracker.outline.sites_in(site) {
            if child.piece.is_node() {
                self.keep_body(site, child);
            } else if child.piece.is_state() {
                number += 1;
                if self.keep_site(child) {
                    active = number;
                }
            } else {
                self.keep_transition(child);
            }
        }
        let is_parallel = site.piece.kind == PieceKind::Parallel;
        self.put_aspect(site, if is_parallel { Aspect::Regions } else { Aspect::State }, active);
        self.copy_aspect(site, Aspect::Protected);
    }

    fn keep_body(&mut self, state: Site<'o>, body: Site<'o>) {
        let has_ended = self.trail_at(body, Standing::Ended).is_some_and(|form| self.is_same_form(body, form));
        if self.keep_site(body) {
            self.put_aspect(state, Aspect::Body, BODY_RUNNING);
        } else if has_ended && !state.piece.has_flag(REPEATS_BODY) {
            self.put_aspect(state, Aspect::Body, BODY_ENDED);
        } else if self.saved_aspect(state, Aspect::Body) == [0; 2] {
            self.copy_aspect(state, Aspect::Carry);
        }
    }

    fn keep_transition(&mut self, site: Site<'o>) {
        if self.trail_at(site, Standing::Runs) == Some(site.piece.form) {
            self.copy_aspect(site, Aspect::Timer);
            self.copy_aspect(site, Aspect::Pending);
        } else if site.piece.has_flag(IS_TIMED) {
            self.put_words(site, Aspect::Timer.key_in(site.piece.key), [TIMER_TO_START, 0]);
        }
    }
}
