//! Drawings that run as the rules say, and seldom as their designer meant. Each warning here comes with a fix.
//!
//! Unlike the other lints these claim no "never". They go by what usually happens: a lasting action takes time, and
//! does not fail.

mod at_once;
mod draws;
mod endless;
mod large_numbers;
mod reactions;
mod starving;

use std::collections::{HashMap, HashSet};

use ethogram_compiler::finding::Finding;
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Graph, Id, Invocation, Node, Side, Slot};

use self::at_once::AtOnce;
use self::endless::Course;
pub(super) use self::large_numbers::large_numbers;
use super::Linter;
use super::tree::{children, enabled};

/// What the behaviours that have been looked at mean for their callers.
#[derive(Default)]
pub(super) struct Traps<'p> {
    courses: HashMap<Id, Course>,
    at_once: HashMap<Id, AtOnce<'p>>,
    /// The draws that have been warned of, since several loops can hold one.
    repeated_draws: HashSet<(Id, Id)>,
}

/// Looks for traps in one behaviour.
struct TrapFinder<'l, 'a, 'p> {
    linter: &'l mut Linter<'a, 'p>,
    known: &'l mut Traps<'p>,
}

impl<'p> Traps<'p> {
    /// The behaviours that it calls come before it.
    pub fn look_in(&mut self, behaviour: &'p Behaviour, linter: &mut Linter<'_, 'p>) {
        let mut finder = TrapFinder { linter, known: self };
        let (course, at_once) = match &behaviour.graph {
            Graph::Tree(tree) => {
                let Some(root) = tree.root.and_then(|root| enabled(tree, root)) else { return };
                (finder.course_of_tree(tree, root), finder.tree_at_once(tree, root))
            }
            Graph::Machine(machine) => {
                let repeated = machine.states.values().filter_map(|state| Some((state.id, state.body.as_ref()?)));
                for (state, body) in repeated.filter(|(_, body)| body.repeat) {
                    finder.repeated_work(state, &body.work);
                }
                (Course::of_machine(behaviour, machine), AtOnce::default())
            }
            Graph::Table(table) => {
                table.goals.iter().for_each(|goal| finder.repeated_work(goal.id, &goal.work));
                finder.table_reactions(table);
                (Course::unknown(), AtOnce::default())
            }
            Graph::Drives(drives) => {
                drives.drives.iter().for_each(|drive| finder.drive_reaction(drive));
                (Course::without_end(behaviour.id, &behaviour.name), AtOnce::default())
            }
        };
        self.courses.insert(behaviour.id, course);
        self.at_once.insert(behaviour.id, at_once);
    }
}

impl TrapFinder<'_, '_, '_> {
    fn name(&self, node: &Node) -> String {
        Words::new(&self.linter.vocabulary).node(node)
    }

    fn called(&self, call: &Invocation) -> Option<Id> {
        self.linter.vocabulary.called(&call.name).map(|called| called.id)
    }

    fn warn(&mut self, code: &'static str, part: Id, message: String, remedy: &str) -> &mut Finding {
        self.linter.warn(code, part, message, remedy)
    }
}

/// The side that a child in this slot is on.
fn side_below(side: Option<Side>, slot: Slot) -> Option<Side> {
    if let Slot::Side(side) = slot { Some(side) } else { side }
}
