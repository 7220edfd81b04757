//! The places in a behaviour that set a variable to the value of an expression.

use super::{Behaviour, Deed, Formula, Graph, Id, NodeKind, PlanStep, Step};

/// It is shown the part that holds one, the variable's name and the value.
type Visit<'v> = dyn FnMut(Id, &str, &mut Formula) + 'v;

impl Behaviour {
    pub fn each_assignment(&mut self, visit: &mut Visit<'_>) {
        match &mut self.graph {
            Graph::Tree(tree) => {
                for node in tree.nodes.values_mut() {
                    if let NodeKind::Set { variable, value, .. } = &mut node.kind {
                        visit(node.id, variable, value);
                    }
                    in_steps(node.id, &mut node.clean_up, visit);
                }
            }
            Graph::Machine(machine) => {
                for state in machine.states.values_mut() {
                    for steps in [&mut state.initial_steps, &mut state.entry, &mut state.exit] {
                        in_steps(state.id, steps, visit);
                    }
                    state.transitions.iter_mut().for_each(|it| in_steps(it.id, &mut it.steps, visit));
                }
            }
            Graph::Drives(drives) => {
                for drive in &mut drives.drives {
                    in_plan_steps(drive.id, drive.steps_mut(), visit);
                }
                drives.programs.iter_mut().for_each(|it| in_plan_steps(it.id, it.rules.iter_mut(), visit));
            }
            Graph::Table(_) => {}
        }
    }
}

fn in_steps(part: Id, steps: &mut [Step], visit: &mut Visit<'_>) {
    for step in steps {
        match step {
            Step::Set { variable, value, .. } => visit(part, variable, value),
            Step::If(branches) => branches.iter_mut().for_each(|branch| in_steps(part, &mut branch.steps, visit)),
            Step::Do(_) | Step::Raise(_) | Step::Send(_) | Step::Log { .. } => {}
        }
    }
}

fn in_plan_steps<'s>(card: Id, steps: impl Iterator<Item = &'s mut PlanStep>, visit: &mut Visit<'_>) {
    for step in steps {
        if let Deed::Set { variable, value, .. } = &mut step.deed {
            visit(card, variable, value);
        }
    }
}
