//! Copying and pasting. A clip is a small project: the copied parts as its first behaviour, and all that they use.

use std::collections::{HashMap, HashSet};

use emath::{Pos2, Rect};
use ethogram_compiler::references;
use ethogram_compiler::references::{Replacement, Subject};
use ethogram_model::file;
use ethogram_model::project::{Behaviour, Graph, Id, Ids, Machine, Project, Tree};

use super::machine::StateNames;
use super::{Refusal, can_hold, centre_of, relink, with_branches};
use crate::layout;
use crate::layout::shift;

/// Marks the first behaviour, so that a whole project's text is not taken for a clip.
const MARK: &str = "Copied in Ethogram";

#[derive(Clone, Debug)]
pub struct Clip(pub(super) Project);

impl Clip {
    /// Nodes come with their branches, and states with their insides. There is none if no such part is given.
    pub fn of(project: &Project, behaviour: &Behaviour, parts: &[Id]) -> Option<Self> {
        let mut fragment = Behaviour { note: MARK.to_owned(), variants: Vec::new(), ..behaviour.clone() };
        let mut kept: HashSet<Id> = match &mut fragment.graph {
            Graph::Drives(drives) => {
                **drives = crate::edit::drives::copy(project, behaviour, parts);
                drives.cards().map(|card| card.0).collect()
            }
            Graph::Tree(tree) => {
                let kept: HashSet<Id> = with_branches(behaviour, parts).into_iter().collect();
                tree.root = tree.tops(parts).first().copied();
                tree.nodes.retain(|id, _| kept.contains(id));
                kept
            }
            Graph::Table(table) => super::table::keep_parts(table, parts).into_iter().collect(),
            Graph::Machine(machine) => {
                let (mut kept, parents) = (machine.with_insides(parts), machine.parents());
                let is_top = |id: &Id| kept.contains(id) && parents.get(id).is_none_or(|parent| !kept.contains(parent));
                machine.top = machine.document_order().into_iter().filter(is_top).collect();
                machine.initial.clear();
                machine.states.retain(|id, _| kept.contains(id));
                kept.extend(machine.states.values().flat_map(|state| &state.transitions).map(|each| each.id));
                kept
            }
        };
        fragment.markup.remarks.retain(|id, remark| {
            remark.inside = remark.inside.filter(|level| kept.contains(level));
            parts.contains(id) || remark.inside.is_some()
        });
        kept.extend(fragment.markup.remarks.keys());
        fragment.layout.retain(|id, _| kept.contains(id));
        fragment.markup.collapsed.retain(|id| kept.contains(id));
        fragment.markup.bends.retain(|id, _| kept.contains(id));
        (!kept.is_empty()).then(|| Self(super::dependencies::gather(project, fragment)))
    }

    pub fn to_text(&self) -> String {
        file::to_text(&self.0)
    }

    pub fn from_text(text: &str) -> Result<Self, Refusal> {
        let project = file::from_text(text).ok().filter(|it| it.behaviours.first().is_some_and(|it| it.note == MARK));
        project.map(Self).ok_or_else(|| Refusal::new("The clipboard holds no nodes or states. Copy some first."))
    }

    pub(super) fn fragment(&self) -> &Behaviour {
        &self.0.behaviours[0]
    }

    /// Whether its parts are of the kind that a behaviour is made of.
    pub fn fits(&self, behaviour: &Behaviour) -> bool {
        std::mem::discriminant(&self.fragment().graph) == std::mem::discriminant(&behaviour.graph)
    }

    /// The fragment with names that a machine does not have. What its states say of each other follows.
    fn named_apart_from(&self, machine: &Machine) -> Behaviour {
        let (mut project, mut free) = (self.0.clone(), StateNames::of(machine));
        let Some(own) = self.fragment().machine() else { return self.fragment().clone() };
        let named: HashMap<Id, String> =
            own.document_order().into_iter().map(|id| (id, free.claim(&own.states[&id].name))).collect();
        references::rewrite(&mut project, |reference| match reference.subject {
            Some(Subject::Part { behaviour, id }) if behaviour == self.fragment().id => {
                named.get(&id).cloned().map(Replacement::Name)
            }
            _ => None,
        });
        let mut fragment = project.behaviours.swap_remove(0);
        for state in fragment.machine_mut().into_iter().flat_map(|own| own.states.values_mut()) {
            (state.name, state.formerly) = (named[&state.id].clone(), Vec::new());
        }
        fragment
    }

    /// Adds copies around a point, clear of what is there, and returns those that lie on this level.
    pub fn paste(
        &self,
        behaviour: &mut Behaviour,
        ids: &mut Ids,
        level: Option<Id>,
        at: Pos2,
    ) -> Result<Vec<Id>, Refusal> {
        let mut copy = match &behaviour.graph {
            Graph::Machine(machine) => self.named_apart_from(machine),
            Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => self.fragment().clone(),
        };
        layout::fill_in_spots(&mut copy, None);
        let mut renamed = HashMap::new();
        let mut placed = match (&mut behaviour.graph, copy.graph) {
            (Graph::Drives(drives), Graph::Drives(cards)) => {
                crate::edit::drives::paste(drives, *cards, ids, &mut renamed)
            }
            (_, Graph::Drives(cards)) if cards.cards().next().is_some() => {
                return Err(Refusal::new("These are drives and resources. Paste them into a set of drives."));
            }
            (Graph::Tree(tree), Graph::Tree(nodes)) => paste_nodes(tree, nodes, ids, &mut renamed),
            (Graph::Machine(machine), Graph::Machine(states)) => {
                paste_states(machine, level, states, ids, &mut renamed)?
            }
            (Graph::Table(table), Graph::Table(parts)) => return Ok(super::table::paste_parts(table, *parts, ids)),
            (_, Graph::Table(_)) => {
                return Err(Refusal::new("These are parts of an intention table. Paste them into one."));
            }
            (Graph::Table(_), _) => {
                return Err(Refusal::new("Only parts of an intention table can be pasted into one."));
            }
            (_, _) if copy.layout.is_empty() => Vec::new(),
            (Graph::Tree(_), _) => return Err(Refusal::new("These are states. Paste them into a state machine.")),
            (Graph::Machine(_), _) => return Err(Refusal::new("These are nodes. Paste them into a goal tree.")),
            (Graph::Drives(_), _) => {
                return Err(Refusal::new(
                    "Only drives, programs and resources go here. Put these in a behaviour, and run that from a plan.",
                ));
            }
        };
        let new = |id: &Id| renamed.get(id).copied();
        behaviour.layout.extend(copy.layout.iter().filter_map(|(id, &spot)| Some((new(id)?, spot))));
        behaviour.markup.collapsed.extend(copy.markup.collapsed.iter().filter_map(new));
        behaviour.markup.bends.extend(copy.markup.bends.iter().filter_map(|(id, &bend)| Some((new(id)?, bend))));
        for mut remark in copy.markup.remarks.into_values() {
            remark.inside = remark.inside.as_ref().and_then(new).or(level);
            let is_here = remark.inside == level;
            placed.extend(Some(super::add_remark(behaviour, ids, remark)).filter(|_| is_here));
        }
        let span = Rect::from_points(&placed.iter().map(|&id| centre_of(behaviour, id)).collect::<Vec<_>>());
        shift(behaviour, &placed, at - span.center_top());
        layout::make_room(behaviour, level, &placed);
        Ok(placed)
    }
}

fn paste_nodes(tree: &mut Tree, mut copied: Tree, ids: &mut Ids, renamed: &mut HashMap<Id, Id>) -> Vec<Id> {
    let order = copied.document_order();
    renamed.extend(order.iter().map(|&id| (id, ids.fresh())));
    for mut node in order.iter().filter_map(|id| copied.nodes.remove(id)) {
        node.id = renamed[&node.id];
        relink(&mut node.kind, |child| renamed.get(&child).copied());
        tree.root.get_or_insert(node.id);
        tree.insert(node);
    }
    order.iter().map(|id| renamed[id]).collect()
}

/// A transition to a state that was not copied stays if that state is in this machine.
fn paste_states(
    machine: &mut Machine,
    level: Option<Id>,
    copied: Machine,
    ids: &mut Ids,
    renamed: &mut HashMap<Id, Id>,
) -> Result<Vec<Id>, Refusal> {
    let outermost = copied.top.iter().filter_map(|id| copied.states.get(id));
    outermost.clone().try_for_each(|state| can_hold(machine, level, state.kind))?;
    renamed.extend(copied.states.keys().map(|&id| (id, ids.fresh())));
    let placed: Vec<Id> = outermost.map(|state| renamed[&state.id]).collect();
    let mut transitions = Vec::new();
    for mut state in copied.document_order().iter().map(|id| copied.states[id].clone()) {
        let copies = |list: &[Id]| list.iter().filter_map(|id| renamed.get(id).copied()).collect();
        (state.id, state.children, state.initial) =
            (renamed[&state.id], copies(&state.children), copies(&state.initial));

        state.transitions.retain_mut(|transition| {
            let here = |id: &Id| renamed.get(id).copied().or(Some(*id).filter(|id| machine.states.contains_key(id)));
            let had_targets = !transition.targets.is_empty();
            transition.targets = transition.targets.iter().filter_map(here).collect();
            let stays = !had_targets || !transition.targets.is_empty();
            let old = std::mem::replace(&mut transition.id, ids.fresh());
            transitions.extend(stays.then_some((old, transition.id)));
            stays
        });
        machine.states.insert(state.id, state);
    }
    renamed.extend(transitions);
    super::machine::lists(machine, level)?.0.extend(&placed);
    Ok(placed)
}
