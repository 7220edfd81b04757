//! Saves and restores a whole agent of either engine.
//!
//! A save holds the agent's state by position, and beside that its trail and its running actions by id. While the
//! structure is unchanged, the positions are read. After a patch they are left out, and the agent is mended.

use super::aspect::Aspect;
use super::basics::{Handle, Thing, call_path};
use super::carrying::{DUE_KEY, EVENT_KEY, FOR_TRANSITION_KEY, OWNER_KEY, Sort, held_path, letter_path};
use super::charter::Charter;
use super::loss::Loss;
use super::mending::Mender;
use super::outline::{IS_TIMED, MACHINE_KEY, Outline, PieceKind, Site};
use super::save::{Output, RestoreError, Restoring, Saved, ThingMap, Transfer, key_of, stir};
use super::team::{Council, Seat};
use super::trail::{Saveable, Standing, Tracker};

/// Of the key of the behaviour's id, and the hash of its outline.
const ORIGIN_KEY: u64 = key_of("behaviour");
const RUNNING_KEY: u64 = key_of("running");
/// Of how many parts are running, and how many variables there are.
const COUNTS_KEY: u64 = key_of("counts");
/// Of the key of an action's name, and its handle. Its place among them stands for a call path.
const ACTION_KEY: u64 = key_of("running action");
const WAITING_KEY: u64 = key_of("waiting");
const HELD_KEY: u64 = key_of("held");

/// How surely some saved bytes are of a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// They say that they are another's.
    Foreign,
    /// They are of version 1, which does not say, and name none of its parts.
    Unproven,
    /// They are of version 1, and name some.
    Likely,
    /// They say so, or have its structure.
    Certain,
}

/// The place of the behaviour that some bytes are of.
pub fn owner_among(kinships: impl ExactSizeIterator<Item = Kinship>) -> Result<usize, RestoreError> {
    let least = if kinships.len() == 1 { Kinship::Unproven } else { Kinship::Likely };
    let first_best = kinships.enumerate().min_by_key(|&(_, kinship)| core::cmp::Reverse(kinship));
    first_best.filter(|&(_, kinship)| kinship >= least).map(|(place, _)| place).ok_or(RestoreError::Changed)
}

/// Gives every thing that an agent remembers its present number.
pub fn map_things_in(agent: &mut dyn Saveable, map: ThingMap<'_>) {
    let transfer = &mut Transfer::mapping(map);
    agent.transfer_state(transfer);
    transfer_queues(agent, transfer);
}

/// The same for a team's members and shared variables. A member that is gone gives up its seat.
pub fn map_things_in_team(council: &mut Council, charter: &Charter<'_>, map: ThingMap<'_>) {
    for slot in &mut council.seats {
        *slot = slot.and_then(|seat| Some(Seat { member: map(Thing(seat.member))?.0, ..seat }));
    }
    let transfer = &mut Transfer::mapping(map);
    for (shared, rule) in council.shared.iter_mut().zip(charter.shared_rules) {
        if rule.type_key == key_of("thing") {
            *shared = shared.map(|words| transfer.mapped_words(Sort::Thing, words));
        }
    }
}

fn transfer_queues(agent: &mut dyn Saveable, transfer: &mut Transfer<'_>) {
    let waiting = (0..).take_while(|&place| agent.transfer_letter(transfer, place)).count();
    transfer.words(0, WAITING_KEY, [waiting as u64, 0]);
    let held = (0..).take_while(|&place| agent.transfer_held(transfer, place)).count();
    transfer.words(0, HELD_KEY, [held as u64, 0]);
}

impl<'o> Outline<'o> {
    /// Writes an agent's state. It changes nothing.
    pub fn save_agent(&self, agent: &mut dyn Saveable, output: Output<'_>) {
        Transfer::save(self.shape, output, |transfer| {
            transfer.words(0, ORIGIN_KEY, [self.behaviour, self.layout]);
            transfer.keyed(0, RUNNING_KEY, agent.running_flag());
            agent.transfer_state(transfer);
            transfer_queues(agent, transfer);

            let mut parts = 0;
            let mut actions = 0;
            Tracker { outline: self, agent }.walk_trail(&mut |site, standing| {
                transfer.words(site.path, standing.key_at(site), standing.words_at(site));
                parts += u64::from(standing.is_part_at(site));
                if site.piece.kind == PieceKind::Action && standing == Standing::Runs {
                    transfer.words(actions, ACTION_KEY, [site.piece.form, site.path ^ site.piece.key]);
                    actions += 1;
                }
            });
            // They are stopped from the last that is saved, and in their own order.
            let orphans = (0..).map_while(|place| agent.orphan_at(place)).count();
            for ((action, handle), place) in
                (0..orphans).rev().filter_map(|place| agent.orphan_at(place)).zip(actions..)
            {
                transfer.words(place, ACTION_KEY, [self.lasting_actions[action], handle.0]);
            }
            transfer.words(0, COUNTS_KEY, [parts, transfer.variables_met]);
        });
    }

    /// How surely a save is of this program's behaviour.
    pub fn kinship_with(&self, saved: Saved<'_>) -> Kinship {
        match saved.saved_words(0, ORIGIN_KEY)[0] {
            0 if saved.shape == self.shape => Kinship::Certain,
            0 if self.is_named_in(saved, self.root_site()) => Kinship::Likely,
            0 => Kinship::Unproven,
            behaviour if behaviour == self.behaviour => Kinship::Certain,
            _ => Kinship::Foreign,
        }
    }

    /// Whether a save of version 1 has an entry for a piece, or for any inside it.
    fn is_named_in(&self, saved: Saved<'_>, site: Site<'o>) -> bool {
        use Aspect::*;
        let Site { path, piece, .. } = site;
        let aspects = [Began, Running, Acting, Decided, Child, Unfinished, Due, Ready, Left, UnderWay, State, Body];
        let is_task_named = saved.has_entry(path, stir(piece.key, 0));
        let is_thought_named = saved.has_entry(call_path(path, piece.key), 0);
        is_task_named
            || is_thought_named
            || aspects.into_iter().any(|aspect| saved.has_entry(path, aspect.key_in(piece.key)))
            || self.sites_in(site).any(|child| self.is_named_in(saved, child))
    }

    /// Makes a new agent carry on from some bytes. Nothing is reported of those that are refused as another's.
    pub fn restore_agent(
        &self,
        agent: &mut dyn Saveable,
        bytes: &[u8],
        on_loss: &mut dyn FnMut(Loss<'_>),
    ) -> Result<(), RestoreError> {
        let saved = Saved::open_save(bytes)?;
        match self.kinship_with(saved) {
            Kinship::Foreign => Err(RestoreError::Changed),
            Kinship::Unproven if self.has_strange_entries(agent, saved) => Err(RestoreError::Changed),
            _ => self.carry_over(agent, saved, on_loss),
        }
    }

    /// Whether a save of version 1 holds more than any agent with these variables does.
    fn has_strange_entries(&self, agent: &mut dyn Saveable, saved: Saved<'_>) -> bool {
        let restoring =
            Restoring { saved, is_patched: true, renames: self.renames, on_loss: &mut |_| {}, explained: 0 };
        let transfer = &mut Transfer::reading(restoring);
        agent.transfer_state(transfer);
        let general = ["running", "now", "random", "delays"].into_iter().filter(|key| saved.has_entry(0, key_of(key)));
        general.count() + transfer.as_restoring().map_or(0, |restoring| restoring.explained) < saved.entries.len()
    }

    /// Gives a new agent all of a save that its program still has, whichever behaviour that is of.
    pub fn carry_over(
        &self,
        agent: &mut dyn Saveable,
        saved: Saved<'_>,
        on_loss: &mut dyn FnMut(Loss<'_>),
    ) -> Result<(), RestoreError> {
        let is_patched = match saved.is_positional {
            true => saved.shape != self.shape,
            false => saved.saved_words(0, ORIGIN_KEY) != [self.behaviour, self.layout],
        };
        let restoring = Restoring { saved, is_patched, renames: self.renames, on_loss, explained: 0 };
        let transfer = &mut Transfer::reading(restoring);
        agent.transfer_state(transfer);
        transfer.verdict()?;
        if is_patched && saved.is_positional {
            transfer.report_loss(Loss::Progress);
            return Ok(());
        }
        let mut mender = Mender { tracker: Tracker { outline: self, agent }, saved };
        let is_running = saved.has_entry(0, RUNNING_KEY) && (!is_patched || mender.keep_site(self.root_site()));
        let tracker = &mut mender.tracker;
        *tracker.agent.running_flag() = is_running;
        tracker.report_gone(saved, transfer);
        tracker.restore_letters(saved, transfer);
        tracker.restore_held(saved, transfer);
        tracker.find_orphans(saved, transfer);
        transfer.verdict()
    }
}

/// The places of the items that an entry counts. Each has an entry of its own, which bounds a count that is wrong.
fn counted_in(saved: Saved<'_>, key: u64) -> core::ops::Range<usize> {
    0..saved.saved_words(0, key)[0].min(saved.entries.len() as u64) as usize
}

/// The place among some keys of a name, or of what it has been renamed to.
fn place_since(transfer: &mut Transfer<'_>, keys: &[u64], key: u64) -> Option<usize> {
    transfer.as_restoring()?.keys_since(key).find_map(|key| keys.iter().position(|&other| other == key))
}

impl Tracker<'_, '_> {
    fn report_gone(&mut self, saved: Saved<'_>, transfer: &mut Transfer<'_>) {
        let [mut parts, variables] = saved.saved_words(0, COUNTS_KEY);
        if transfer.is_after_patch() {
            self.walk_trail(&mut |site, standing| parts = parts.saturating_sub(standing.is_part_at(site).into()));
            if parts > 0 {
                transfer.report_loss(Loss::Parts { count: parts as usize });
            }
        }
        if variables > transfer.variables_met {
            transfer.report_loss(Loss::Variables { count: (variables - transfer.variables_met) as usize });
        }
        let [_, variant] = saved.saved_words(0, const { key_of("variant") });
        if variant != 0 && !self.outline.variants.contains(&variant) {
            transfer.report_loss(Loss::Variant);
        }
    }

    fn has_lost_machine(&mut self, saved: Saved<'_>, path: u64) -> bool {
        saved.has_entry(path, MACHINE_KEY)
            && !self.runs_any(|site| site.path == path && site.piece.kind == PieceKind::Machine)
    }

    /// A letter is dropped if the program no longer sends such, and wherever a stop of its machine would drop it.
    fn restore_letters(&mut self, saved: Saved<'_>, transfer: &mut Transfer<'_>) {
        let mut count = 0;
        for place in counted_in(saved, WAITING_KEY) {
            let [event, due, owner] =
                [EVENT_KEY, DUE_KEY, OWNER_KEY].map(|key| saved.saved_words(letter_path(place), key)[0]);
            let sent = if due == 0 { self.outline.mailed } else { self.outline.delayed };
            let is_cancelled = transfer.is_after_patch()
                && (self.has_lost_machine(saved, 0) || (due != 0 && self.has_lost_machine(saved, owner)));
            let is_wanted = place_since(transfer, sent, event).is_some() && !is_cancelled;
            count += usize::from(!(is_wanted && self.agent.transfer_letter(transfer, place)));
        }
        if count > 0 {
            transfer.report_loss(Loss::Events { count });
        }
    }

    /// Any holder but a transition lets go by itself, by not claiming its event.
    fn restore_held(&mut self, saved: Saved<'_>, transfer: &mut Transfer<'_>) {
        for place in counted_in(saved, HELD_KEY) {
            let [holder, _] = saved.saved_words(held_path(place), OWNER_KEY);
            let is_holder = |site: Site<'_>| {
                let Site { path, piece, .. } = site;
                piece.kind == PieceKind::Transition && !piece.has_flag(IS_TIMED) && path ^ piece.key == holder
            };
            if !saved.has_entry(held_path(place), FOR_TRANSITION_KEY) || self.runs_any(is_holder) {
                self.agent.transfer_held(transfer, place);
            }
        }
    }

    /// The actions that were running and do not go on, from right to left.
    fn find_orphans(&mut self, saved: Saved<'_>, transfer: &mut Transfer<'_>) {
        let count = (0..).take_while(|&place| saved.has_entry(place, ACTION_KEY)).count();
        // One walk answers for this many, since there is nowhere to keep a list.
        const BATCH: usize = u64::BITS as usize;
        for first in (0..count).step_by(BATCH).rev() {
            let length = BATCH.min(count - first);
            let mut batch = [[0; 2]; BATCH];
            for (action, place) in batch[..length].iter_mut().zip(first as u64..) {
                *action = saved.saved_words(place, ACTION_KEY);
            }
            let mut goes_on = [false; BATCH];
            self.walk_actions(&mut |_, handle| {
                if let Some(place) = batch[..length].iter().position(|action| action[1] == handle.0) {
                    goes_on[place] = true;
                }
            });
            for place in (0..length).rev().filter(|&place| !goes_on[place]) {
                self.take_orphan(transfer, batch[place]);
            }
        }
    }

    fn take_orphan(&mut self, transfer: &mut Transfer<'_>, [key, handle]: [u64; 2]) {
        let handle = Handle(handle);
        let action = place_since(transfer, self.outline.lasting_actions, key);
        transfer.report_loss(match action.filter(|&action| self.agent.adopt_orphan(action, handle)) {
            Some(action) => Loss::Action { name: self.agent.lasting_action_name(action), handle },
            None => Loss::UnstoppedAction { handle },
        });
    }
}
