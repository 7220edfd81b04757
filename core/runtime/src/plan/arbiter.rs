//! The tables through which the arbiter reads a set of drives, derived at load.

use crate::definition::{self, Behaviour, NodeIx, PlanStyle, Resource, Role, Task};
use crate::portable::save::key_of;
use crate::portable::society::*;

#[derive(Debug, Default)]
pub struct ArbiterLayout {
    cells: Vec<Cell>,
    needs: Vec<Need>,
    views: Vec<View>,
    ranks: Vec<u32>,
    entries: usize,
    next_word: u32,
}

impl ArbiterLayout {
    /// The behaviour must be valid. There is none unless it is a set of drives.
    pub fn of(behaviour: &Behaviour) -> Option<Self> {
        let resources = behaviour.resources()?;
        let mut layout = Self::default();
        layout.add_cell(behaviour, resources, 0, 0);
        // A need can hold one thing as a tick begins, and another as it ends.
        let things = layout.needs.iter().filter(|need| need.among.is_some() && !need.shared).count();
        layout.entries = (2 * things + resources.len()) * 5 / 4 + 1;
        Some(layout)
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

    fn add_cell(&mut self, behaviour: &Behaviour, resources: &[Resource], node: NodeIx, parent: usize) {
        let Some(task) = behaviour.task(node) else { return };
        let (cell, first_need) = (self.cells.len(), self.needs.len() as u32);
        let first_word = self.reserve(CELL_WORDS + task.aim().map_or(0, |_| GOAL_WORDS)) as u32;
        for need in &task.needs {
            let resource = &resources[need.resource as usize];
            let first_rank = self.ranks.len() as u32;
            self.ranks.extend(&need.ranks);
            let slot = self.reserve(NEED_WORDS);
            self.needs.push(Need {
                slot,
                resource: need.resource,
                among: resource.among,
                quantity: resource.quantity,
                shared: resource.shared,
                variable: need.variable,
                amount: need.amount,
                channel: need.channel,
                required: need.required,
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
        task.children.iter().for_each(|&child| self.add_cell(behaviour, resources, child, cell));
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
                    let definition::View { variable, reading, available, filter, .. } = *view;
                    let slot = self.reserve(VIEW_WORDS);
                    self.views.push(View {
                        slot,
                        variable,
                        reading,
                        available,
                        filter,
                        smoothing: amount(view.smoothing),
                        extrapolate: amount(view.extrapolate),
                        significant: amount(view.significant),
                    });
                }
                Duty::Goal(Aim {
                    standing: aim.standing,
                    about: aim.about,
                    views: [first_view, self.views.len() as u32],
                    urgency: aim.urgency,
                    threshold: amount(aim.threshold),
                    stays_above: amount(aim.stays_above),
                    met: aim.met,
                    maintain: aim.maintain,
                    compete: aim.compete,
                    finishes: aim.finishes,
                    rests: [aim.retry, aim.rest].map(amount),
                })
            }
        }
    }
}

fn amount(amount: definition::Amount) -> Amount {
    match amount {
        definition::Amount::Fixed(number) => Amount::Fixed(number),
        definition::Amount::Computed { expression } => Amount::Computed(expression),
    }
}
