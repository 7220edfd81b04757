//! A program of one machine alone, so that a fuzzer costs nothing for what the machine calls.

use std::collections::HashMap;

use ethogram_compiler::compile::lower_alone;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::Id;
use ethogram_runtime::internal::definition::{
    Action, ActionCall, Expr, ExprIx, NodeKind, Op, Output, Parameter, Recipient, Step, VariableRef,
};
use ethogram_runtime::internal::limits::MAX_PARAMETERS;
use ethogram_runtime::{ActionId, Program, Type, Value};

pub(super) struct Isolated {
    pub program: Program,
    /// The drawn transitions, by the ids under which an observer hears of them.
    pub transitions: HashMap<String, Id>,
}

/// There is none if the vocabulary's behaviour has an error.
pub(super) fn machine(vocabulary: &Vocabulary<'_>, hears_itself_at_once: bool) -> Option<Isolated> {
    let (mut definition, map) = lower_alone(vocabulary)?;
    let machine = &mut definition.behaviours[0];
    // Each call becomes a lasting action, whose outputs have the types of the variables that take the call's.
    for node in &mut machine.nodes {
        let NodeKind::Call { outputs, .. } = &node.kind else { continue };
        let declare = |output: &Output| {
            let variable = match output.into {
                VariableRef::Agent(place) | VariableRef::Entry { variable: place, .. } => {
                    &definition.agent.variables[place as usize]
                }
                VariableRef::Local(place) => &machine.scope.variables[place as usize],
            };
            Parameter { name: variable.name.clone(), ty: variable.ty, range: variable.range, default: Value::Nothing }
        };
        let outputs = &outputs[..outputs.len().min(MAX_PARAMETERS)];
        let stand_in = Action { lasting: true, outputs: outputs.iter().map(declare).collect(), ..Action::default() };
        node.kind = NodeKind::Action(ActionCall {
            action: ActionId(definition.actions.len() as u32),
            arguments: Vec::new(),
            outputs: outputs.iter().zip(0..).map(|(output, from)| Output { from, ..*output }).collect(),
        });
        definition.actions.push(stand_in);
    }
    // What a machine below a tree sends waits for the next tick.
    if !hears_itself_at_once {
        let soon = machine.scope.expressions.len() as ExprIx;
        machine.scope.expressions.push(Expr { ty: Type::Number, op: Op::Constant(Value::Number(0.01)) });
        let states = machine.states.iter_mut().flat_map(|it| [&mut it.initial_steps, &mut it.entry, &mut it.exit]);
        states.chain(machine.transitions.iter_mut().map(|it| &mut it.steps)).for_each(|steps| put_off(steps, soon));
    }
    let transitions = machine.transitions.iter().map(|lowered| lowered.id.clone()).zip(map.transitions).collect();
    Some(Isolated { program: Program::new(definition).ok()?, transitions })
}

fn put_off(steps: &mut [Step], delay: ExprIx) {
    for step in steps {
        match step {
            Step::Send(sending) if matches!(sending.to, Recipient::Myself | Recipient::MyselfAfter(_)) => {
                sending.to = Recipient::MyselfAfter(delay);
            }
            Step::If(branches) => branches.iter_mut().for_each(|(_, steps)| put_off(steps, delay)),
            _ => {}
        }
    }
}
