//! A program of one machine, alone or with a few that it calls, so that a fuzzer costs nothing for the rest.

use std::collections::HashMap;

use ethogram_compiler::compile::lower_unlinked;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::{Behaviour, Id};
use ethogram_runtime::internal::definition::{
    self as program, Action, ActionCall, Expr, ExprIx, NodeKind, Op, Output, Parameter, Recipient, Step, VariableRef,
};
use ethogram_runtime::internal::limits::MAX_PARAMETERS;
use ethogram_runtime::{ActionId, Program, Type, Value};

/// The most called machines that are run together with their caller.
const MOST_MEMBERS: usize = 8;

pub(super) struct Isolated {
    pub program: Program,
    /// The drawn transitions, by the ids under which an observer hears of them.
    pub transitions: HashMap<String, Id>,
}

/// The nearest machines that take their turns with the vocabulary's, each before those that it calls.
pub(super) fn members<'p>(vocabulary: &Vocabulary<'p>) -> Vec<&'p Behaviour> {
    fn visit<'p>(
        vocabulary: &Vocabulary<'p>,
        caller: &'p Behaviour,
        seen: &mut Vec<Id>,
        done: &mut Vec<&'p Behaviour>,
    ) {
        for called in caller.parts().filter_map(|part| vocabulary.called(&part.call()?.name)) {
            if called.graph.has_states() && seen.len() <= MOST_MEMBERS && !seen.contains(&called.id) {
                seen.push(called.id);
                visit(vocabulary, called, seen, done);
                done.push(called);
            }
        }
    }
    let mut members = Vec::new();
    if let Some(head) = vocabulary.behaviour {
        visit(vocabulary, head, &mut vec![head.id], &mut members);
    }
    members.reverse();
    members
}

/// There is none if the vocabulary's behaviour or a member has an error.
pub(super) fn machine<'p>(
    vocabulary: &Vocabulary<'p>,
    members: &[&'p Behaviour],
    hears_itself_at_once: bool,
) -> Option<Isolated> {
    let (mut definition, map) = lower_unlinked(vocabulary, members)?;
    let number_of = |place: u32| {
        let called = vocabulary.project.behaviours.get(place as usize)?;
        members.iter().zip(1..).find(|(member, _)| member.id == called.id).map(|(_, number)| number)
    };
    for machine in &mut definition.behaviours {
        link_calls(machine, &definition.agent.variables, &mut definition.actions, number_of);
        // What a machine below a tree sends waits for the next tick.
        if !hears_itself_at_once {
            let soon = machine.scope.expressions.len() as ExprIx;
            machine.scope.expressions.push(Expr { ty: Type::Number, op: Op::Constant(Value::Number(0.01)) });
            let states = machine.states.iter_mut().flat_map(|it| [&mut it.initial_steps, &mut it.entry, &mut it.exit]);
            let transitions = machine.transitions.iter_mut().map(|it| &mut it.steps);
            states.chain(transitions).for_each(|steps| put_off(steps, soon));
        }
    }
    let lowered = definition.behaviours[0].transitions.iter().map(|lowered| lowered.id.clone());
    let transitions = lowered.zip(map.transitions).collect();
    Some(Isolated { program: Program::new(definition).ok()?, transitions })
}

/// A call to anything but a member becomes a lasting action, whose outputs have the types of the variables that
/// take the call's.
fn link_calls(
    machine: &mut program::Behaviour,
    agent_variables: &[program::Variable],
    actions: &mut Vec<Action>,
    number_of: impl Fn(u32) -> Option<u32>,
) {
    for node in &mut machine.nodes {
        let NodeKind::Call { behaviour, outputs, .. } = &mut node.kind else { continue };
        if let Some(number) = number_of(*behaviour) {
            *behaviour = number;
            continue;
        }
        let declare = |output: &Output| {
            let variable = match output.into {
                VariableRef::Agent(place) | VariableRef::Entry { variable: place, .. } => {
                    &agent_variables[place as usize]
                }
                VariableRef::Local(place) => &machine.scope.variables[place as usize],
            };
            Parameter { name: variable.name.clone(), ty: variable.ty, range: variable.range, default: Value::Nothing }
        };
        let outputs = &outputs[..outputs.len().min(MAX_PARAMETERS)];
        let stand_in = Action { lasting: true, outputs: outputs.iter().map(declare).collect(), ..Action::default() };
        node.kind = NodeKind::Action(ActionCall {
            action: ActionId(actions.len() as u32),
            arguments: Vec::new(),
            outputs: outputs.iter().zip(0..).map(|(output, from)| Output { from, ..*output }).collect(),
        });
        actions.push(stand_in);
    }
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
