//! Where a value came from, when an action or a call puts it into a variable.

use ethogram_compiler::words::{list_in_full, spaced};
use ethogram_runtime::Happening;
use ethogram_runtime::internal::definition::{ExprIx, NodeKind, Op, VariableRef};

use super::{Inquiry, quoted};
use crate::recording::{Located, Piece, TickView};

fn variable_name(look: TickView<'_>, part: Located<'_>, variable: VariableRef) -> String {
    let variable = match variable {
        VariableRef::Agent(place) | VariableRef::Entry { variable: place, .. } => {
            &look.outline().definition().agent.variables[place as usize]
        }
        VariableRef::Local(place) => &part.behaviour().scope.variables[place as usize],
    };
    format!("“{}”", spaced(&variable.name))
}

/// The variables that these expressions read, each once.
fn variables_in(owner: Located<'_>, expressions: &[ExprIx]) -> Vec<VariableRef> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(expressions.iter().rev().copied());
    while let Some(expr) = pending.pop() {
        match &owner.behaviour().scope.expressions[expr as usize].op {
            Op::Variable(variable) if !found.contains(variable) => found.push(*variable),
            op => pending.extend(op.operands().into_iter().rev()),
        }
    }
    found
}

impl<'a> Inquiry<'a> {
    /// Says what became of the outputs of a node that has ended.
    pub(super) fn about_outputs(&mut self, look: TickView<'a>, part: Located<'a>, result: bool) {
        let outputs = part.kind().map_or(&[][..], NodeKind::outputs);
        if outputs.is_empty() || !self.has_room() {
            return;
        }
        let names = list_in_full(&Vec::from_iter(outputs.iter().map(|it| variable_name(look, part, it.into))));
        let text = match result {
            true => format!("So {} filled {names}.", quoted(part)),
            false => format!("So {} left {names} unchanged.", quoted(part)),
        };
        self.say(part, Some(look.tick), text);
    }

    /// For each variable in the expressions that a node of the same behaviour fills, says when that last succeeded.
    pub(super) fn about_sources(&mut self, look: TickView<'a>, owner: Located<'a>, expressions: &[ExprIx]) {
        for variable in variables_in(owner, expressions) {
            let nodes = owner.behaviour().nodes.iter().zip(0..);
            let fillers = nodes.filter(|(node, _)| node.kind.outputs().iter().any(|it| it.into == variable));
            let fillers = Vec::from_iter(fillers.map(|(_, node)| owner.beside(Piece::Node(node))));
            let Some(&first) = fillers.first().filter(|_| self.has_room()) else { continue };
            let succeeded = |&part: &Located<'a>| self.last_time(look, part, |it| it == Happening::Ended(true));
            let name = variable_name(look, owner, variable);
            match fillers.iter().filter_map(succeeded).max_by_key(|(then, _)| then.tick) {
                Some((then, part)) => {
                    let text = format!("{} last filled {name} at tick {}.", quoted(part), then.tick);
                    self.say(part, Some(then.tick), text);
                }
                None => {
                    let text =
                        format!("{} fills {name} when it succeeds, and has not in this recording.", quoted(first));
                    self.say(first, None, text);
                }
            }
        }
    }

    /// The same for what an action that has failed was given.
    pub(super) fn about_arguments(&mut self, look: TickView<'a>, part: Located<'a>) {
        if let Some(NodeKind::Action(call)) = part.kind() {
            self.about_sources(look, part, &call.arguments);
        }
    }
}
