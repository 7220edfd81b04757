//! The tables through which the arbiter reads a set of drives, derived at load.

use crate::definition::{Behaviour, NodeIx, PlanStyle, Role, Supply, Task};
use crate::portable::maths::milliseconds;
use crate::portable::save::{key_of, stir};
use crate::portable::society::*;

#[derive(Debug, Default)]
pub struct Seating {
    cells: Vec<Cell>,
    needs: Vec<Need>,
    views: Vec<View>,
    ranks: Vec<u32>,
    entries: usize,
    next_word: u32,
}

impl Seating {
    /// The behaviour must be valid. There is none unless it is a set of drives.
    pub fn of(behaviour: &Behaviour) -> Option<Self> {
        let (mut seating, supplies) = (Self::default(), behaviour.supplies()?);
        seating.seat(behaviour, supplies, 0, 0);
        // A need can hold one thing as a tick begins, and another as it ends.
        let things = seating.needs.iter().filter(|need| need.among.is_some() && !need.shared).count();
        seating.entries = (2 * things + supplies.len()) * 5 / 4 + 1;
        Some(seating)
    }

    pub fn society(&self) -> Society<'_> {
        let Self { cells, needs, views, ranks, entries, .. } = self;
        Society { cells, needs, views, ranks, entries: *entries }
    }

    /// How many words the arbiter needs.
    pub fn size(&self) -> usize {
        let goals = self.cells.iter().filter(|cell| matches!(cell.duty, Duty::Goal(_))).count();
        self.society().order_start() + 2 * goals
    }

    fn reserve(&mut self, words: u32) -> usize {
        self.next_word += words;
        (self.next_word - words) as usize
    }

    fn seat(&mut self, behaviour: &Behaviour, supplies: &[Supply], node: NodeIx, parent: usize) {
        let Some(task) = behaviour.task(node) else { return };
        let (cell, first_need) = (self.cells.len(), self.needs.len() as u32);
        let first_word = self.reserve(CELL_WORDS + task.aim().map_or(0, |_| GOAL_WORDS)) as u32;
        for claim in &task.needs {
            let (supply, first_rank) = (&supplies[claim.resource as usize], self.ranks.len() as u32);
            self.ranks.extend(&claim.ranks);
            let slot = self.reserve(NEED_WORDS);
            self.needs.push(Need {
                slot,
                resource: claim.resource,
                among: supply.among,
                quantity: supply.quantity,
                shared: supply.shared,
                variable: claim.variable,
                amount: claim.amount,
                channel: claim.channel,
                required: claim.required,
                ranks: [first_rank, self.ranks.len() as u32],
            });
        }
        let duty = self.duty(behaviour, task);
        self.cells.push(Cell {
            node,
            key: key_of(&behaviour.nodes[node as usize].id),
            parent,
            end: 0,
            words: [first_word, self.next_word],
            needs: [first_need, self.needs.len() as u32],
            duty,
        });
        task.children.iter().for_each(|&child| self.seat(behaviour, supplies, child, cell));
        self.cells[cell].end = self.cells.len();
    }

    fn duty(&mut self, behaviour: &Behaviour, task: &Task) -> Duty {
        match task.role {
            Role::Arbiter(_) => Duty::Everything,
            Role::Generator { standing, things, filter } => Duty::Generator { standing, things, filter },
            Role::Plan { score, style: PlanStyle::Sequence } => Duty::Plan { score, style: Style::Sequence },
            Role::Plan { score, style: PlanStyle::Parallel } => Duty::Plan { score, style: Style::Parallel },
            Role::Plan { score, style: PlanStyle::Rules } => Duty::Plan { score, style: Style::Rules },
            Role::Step { before, after } => {
                let work = task.children.first().copied().filter(|&child| behaviour.task(child).is_none());
                Duty::Step { before, after, work }
            }
            Role::Goal(ref aim) => {
                let first_view = self.views.len() as u32;
                for view in &aim.views {
                    let crate::definition::Outlook { variable, reading, available, filter, .. } = *view;
                    let (smoothing, extrapolate, significant) = (view.smoothing, view.extrapolate, view.significant);
                    let slot = self.reserve(VIEW_WORDS);
                    self.views.push(View {
                        slot,
                        variable,
                        reading,
                        available,
                        filter,
                        smoothing,
                        extrapolate,
                        significant,
                    });
                }
                Duty::Goal(Aim {
                    standing: aim.standing,
                    about: aim.about,
                    views: [first_view, self.views.len() as u32],
                    urgency: aim.urgency,
                    threshold: aim.threshold,
                    stays_above: aim.stays_above,
                    met: aim.met,
                    maintain: aim.maintain,
                    compete: aim.compete,
                    rests: [aim.retry, aim.rest].map(milliseconds),
                })
            }
        }
    }
}

/// A hash of what the words of a task's cell mean.
pub(crate) fn shape_of_task(behaviour: &Behaviour, task: &Task) -> u64 {
    let role = match &task.role {
        Role::Arbiter(_) => [0, 0],
        Role::Generator { .. } => [1, 0],
        Role::Goal(aim) => [2, aim.views.len() as u64],
        Role::Plan { style, .. } => [3, *style as u64],
        Role::Step { .. } => [4, 0],
    };
    let supplies = task.needs.iter().filter_map(|need| behaviour.supplies()?.get(need.resource as usize));
    let needs = supplies.map(|supply| key_of(&supply.id) ^ u64::from(supply.among.is_some()));
    role.into_iter().chain(needs).fold(1, stir)
}
