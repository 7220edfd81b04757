//! Composing behaviours and taking them apart, after She's editing operations. Adding and deleting are in `edit`.
//!
//! An operation that is refused changes nothing.

mod compose;
mod deeds;
mod extract_states;
mod inline_states;
mod locals;
mod naming;
mod tree;

pub use compose::{compose_in_order, compose_matching};
use ethogram_compiler::words::free_name;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Graph, Id, Ids, Invocation, Project};
pub use naming::named_from;

/// Makes a behaviour of a node's branch or of some states of one level, and puts a call to it in their place.
/// Gives the node or state that calls it.
pub fn extract(project: &mut Project, ids: &mut Ids, behaviour: Id, parts: &[Id]) -> Result<Id, Refusal> {
    without_new_errors(project, |draft| match &find(draft, behaviour)?.graph {
        Graph::Drives(_) => Err(Refusal::new("Drives stay together. Make a set of drives that extends this one.")),
        Graph::Tree(tree) => match tree.tops(parts)[..] {
            [top] => tree::extract(draft, ids, behaviour, top),
            _ => Err(Refusal::new("Only one branch can become a behaviour. Wrap these in a group first.")),
        },
        Graph::Table(_) => Err(Refusal::new("A table’s goals are behaviours already. Open one to change it.")),
        Graph::Machine(_) => extract_states::extract(draft, ids, behaviour, parts),
    })
}

/// Puts a copy of what a node or state calls in the place of the call. The called behaviour is deleted if nothing
/// else uses it. Gives the outermost of the parts that are now there.
pub fn inline(project: &mut Project, ids: &mut Ids, behaviour: Id, call: Id) -> Result<Vec<Id>, Refusal> {
    without_new_errors(project, |draft| {
        let (called, parts) = match find(draft, behaviour)?.graph {
            Graph::Drives(_) => return Err(Refusal::gone()),
            Graph::Tree(_) => tree::inline(draft, ids, behaviour, call).map(|(called, top)| (called, vec![top]))?,
            Graph::Table(_) => return Err(Refusal::new("A table’s goals stay behaviours of their own.")),
            Graph::Machine(_) => inline_states::inline(draft, ids, behaviour, call)?,
        };
        let is_main = draft.main_behaviour().is_some_and(|main| main.id == called);
        if !is_main
            && ethogram_compiler::references::uses(draft, &ethogram_compiler::references::Subject::Behaviour(called))
                .is_empty()
        {
            draft.behaviours.retain(|each| each.id != called);
        }
        Ok(parts)
    })
}

/// The call that a node is, or that a state has as its body.
pub fn call_at(behaviour: &Behaviour, part: Id) -> Option<&Invocation> {
    behaviour.part(part)?.call()
}

fn without_new_errors<T>(
    project: &mut Project,
    change: impl FnOnce(&mut Project) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let errors = |project: &Project| {
        Vec::from_iter(ethogram_compiler::compile::findings(project).into_iter().filter(|f| f.is_error()))
    };
    let before = errors(project);
    if let Some(error) = before.iter().find(|error| crate::lint::MISSHAPEN.contains(&error.code)) {
        return Err(Refusal(format!("Repair this first: {error}")));
    }
    let mut draft = project.clone();
    let result = change(&mut draft)?;
    match errors(&draft).into_iter().find(|error| before.iter().all(|known| known.message != error.message)) {
        Some(error) => Err(Refusal(format!("That would cause a problem: {error}"))),
        None => {
            *project = draft;
            Ok(result)
        }
    }
}

fn find(project: &Project, id: Id) -> Result<&Behaviour, Refusal> {
    project.behaviour(id).ok_or_else(Refusal::gone)
}

fn find_mut(project: &mut Project, id: Id) -> Result<&mut Behaviour, Refusal> {
    project.behaviour_mut(id).ok_or_else(Refusal::gone)
}

fn new_behaviour(project: &Project, ids: &mut Ids, name: &str, graph: Graph) -> Behaviour {
    Behaviour::new(ids.fresh(), &free_name(name, ' ', |name| project.behaviour_named(name).is_some()), graph)
}
