//! Seeded edits, of the kinds that a designer makes between two releases of a game.

use ethogram_core::project::*;
use ethogram_core::references::Subject;
use ethogram_core::{Project, compile, edit, names};
use ethogram_runtime::internal::Random;
use ethogram_tests::draw::variable;

struct Editor {
    random: Random,
    ids: Ids,
}

/// The project after a few edits, each of which leaves it free of errors.
pub fn patched(project: &Project, seed: u64) -> Project {
    let mut editor = Editor { random: Random::seeded(seed), ids: Ids::seeded(seed ^ 0x9a7c4) };
    let mut project = project.clone();
    for _ in 0..2 + editor.below(7) {
        let mut draft = project.clone();
        if editor.edit(&mut draft).is_some() && compile(&draft, None).is_ok() {
            project = draft;
        }
    }
    project
}

impl Editor {
    fn below(&mut self, bound: usize) -> usize {
        self.random.between(0, bound as u64 - 1) as usize
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = Vec::from_iter(items);
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    fn action(&mut self) -> Invocation {
        Invocation::new(["walk", "look", "wave"][self.below(3)], &[])
    }

    /// There is none if the edit was refused.
    fn edit(&mut self, project: &mut Project) -> Option<()> {
        if self.below(5) == 0 {
            return self.edit_declarations(project);
        }
        let place = if self.below(2) == 0 { 0 } else { self.below(project.behaviours.len()) };
        let behaviour = &mut project.behaviours[place];
        match &mut behaviour.graph {
            Graph::Tree(_) => self.edit_tree(behaviour),
            Graph::Machine(_) => self.edit_machine(behaviour),
            Graph::Drives(drives) => self.edit_drives(drives),
            Graph::Table(table) => {
                match self.below(4) {
                    0 => table.goals.reverse(),
                    1 => table.levels.reverse(),
                    2 => table.intentions.reverse(),
                    _ => {
                        let part = self.pick(table.parts().map(|part| part.0))?;
                        edit::delete(behaviour, &[part]).ok()?;
                    }
                }
                Some(())
            }
        }
    }

    fn edit_declarations(&mut self, project: &mut Project) -> Option<()> {
        let fresh = format!("name{}", self.below(1000));
        let owner = self.pick(&project.behaviours)?;
        let subject = match self.below(9) {
            0 => Subject::Variable { behaviour: None, name: self.pick(&project.variables)?.name.clone() },
            1 => Subject::Variable { behaviour: Some(owner.id), name: self.pick(&owner.variables)?.name.clone() },
            2 => Subject::Option { choice: "Mood".into(), name: "Angry".into() },
            3 => Subject::Action("follow".into()),
            4 => Subject::Event("ping".into()),
            5 => {
                project.variables.insert(0, Variable { initial: "3".into(), ..variable(&fresh, Type::Whole) });
                return Some(());
            }
            6 => {
                let changed = self.pick(project.variables.iter_mut().filter(|it| it.ty == Type::Number))?;
                changed.range = Some(Range(1.0, 3.0));
                changed.per_thing = changed.per_thing.map(|_| 1);
                return Some(());
            }
            7 => {
                let variables = project.behaviours.iter_mut().flat_map(|behaviour| &mut behaviour.variables);
                self.pick(variables.filter(|it| it.ty == Type::Whole))?.ty = Type::Number;
                return Some(());
            }
            _ => {
                project.events.reverse();
                project.variables.reverse();
                return Some(());
            }
        };
        names::rename(project, &subject, &fresh).ok()
    }

    fn edit_tree(&mut self, behaviour: &mut Behaviour) -> Option<()> {
        let nodes = Vec::from_iter(behaviour.tree()?.nodes.keys().copied());
        let id = *self.pick(&nodes)?;
        match self.below(12) {
            0 | 1 => edit::delete(behaviour, &[id]).ok(),
            2 => edit::dissolve(behaviour, id).ok(),
            3 => edit::reorder(behaviour, id, self.below(3)).ok(),
            4 => edit::wrap(behaviour, &mut self.ids, &[id], edit::group(GroupOp::And)).ok().map(drop),
            5 => edit::toggle_continuous(behaviour, id).ok(),
            6 => edit::change_kind(behaviour, id, NodeKind::Action(self.action())).ok(),
            7 | 8 => {
                let kind = NodeKind::Action(self.action());
                let added = edit::add_node(behaviour, &mut self.ids, kind, Default::default()).ok()?;
                let slot = self.pick([Slot::Nth(0), Slot::Nth(1), Slot::Side(Side::Action), Slot::Only])?;
                edit::connect(behaviour, &mut self.ids, id, slot, added).ok()
            }
            9 => {
                let parent = *self.pick(&nodes)?;
                edit::disconnect(behaviour, id).ok()?;
                edit::connect(behaviour, &mut self.ids, parent, Slot::Nth(0), id).ok()
            }
            _ => {
                self.edit_settings(edit::node_mut(behaviour, id).ok()?);
                Some(())
            }
        }
    }

    fn edit_settings(&mut self, node: &mut Node) {
        match (self.below(6), &mut node.kind) {
            (0, NodeKind::Group { stop_early: setting, .. } | NodeKind::Priority { falls_through: setting, .. })
            | (1, NodeKind::Group { resumes: setting, .. } | NodeKind::WeightedChoice { draws_again: setting, .. })
            | (2, NodeKind::Group { ends_with_first: setting, .. }) => *setting ^= true,
            (3, NodeKind::Group { order, .. }) => {
                *order = [GroupOrder::Drawn, GroupOrder::Shuffled, GroupOrder::TakingTurns][self.below(3)];
            }
            (4, NodeKind::ForEach { at_most, .. }) => *at_most = 1,
            _ => node.uninterruptible ^= true,
        }
    }

    fn edit_machine(&mut self, behaviour: &mut Behaviour) -> Option<()> {
        let states = behaviour.machine()?.document_order();
        let id = *self.pick(&states)?;
        let other = *self.pick(&states)?;
        match self.below(10) {
            0 | 1 => edit::delete(behaviour, &[id]).ok()?,
            2 => edit::reparent(behaviour, &[id], self.pick([None, Some(other)])?).ok()?,
            3 => _ = edit::wrap_states(behaviour, &mut self.ids, &[id], StateKind::Plain).ok()?,
            4 => {
                let kinds = [StateKind::Plain, StateKind::Parallel, StateKind::DeepHistory];
                edit::change_state_kind(behaviour, id, self.pick(kinds)?).ok()?;
            }
            5 => {
                let added = self.ids.fresh();
                let Graph::Machine(machine) = &mut behaviour.graph else { return None };
                machine.insert(Some(id), State::new(added, &format!("new {}", self.below(1000))));
            }
            6 => {
                let delay = Transition::new(self.ids.fresh(), Trigger::After("0.05".into()), vec![other]);
                edit::state_mut(behaviour, id).ok()?.transitions.insert(0, delay);
            }
            7 => {
                let body = Body { work: Work::Action(self.action()), repeat: self.below(3) == 0 };
                edit::state_mut(behaviour, id).ok()?.body = Some(body);
            }
            8 => edit::state_mut(behaviour, id).ok()?.children.reverse(),
            _ => edit::state_mut(behaviour, id).ok()?.uninterruptible ^= true,
        }
        Some(())
    }

    fn edit_drives(&mut self, drives: &mut Drives) -> Option<()> {
        if self.below(4) == 0 {
            drives.drives.reverse();
            return Some(());
        }
        let drive = self.pick(&mut drives.drives)?;
        match self.below(4) {
            0 => drive.needs.clear(),
            1 => _ = drive.plans.pop(),
            _ => self.pick(drive.plans.iter_mut().flat_map(|plan| &mut plan.steps))?.deed = Deed::Action(self.action()),
        }
        Some(())
    }
}
