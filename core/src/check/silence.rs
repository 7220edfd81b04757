//! Warnings that the designer has seen and accepted, each on its own node, state, transition or variable.

use std::collections::HashSet;

use crate::edit;
use crate::finding::Finding;
use crate::project::{Graph, Id, Project, Variable};

#[derive(PartialEq, Eq, Hash)]
enum Holder<'a> {
    Part(Id),
    Variable(&'a str),
}

fn holder(finding: &Finding) -> Option<(Option<Id>, Holder<'_>)> {
    let site = &finding.site;
    let part = site.behaviour.and(site.part).map(Holder::Part);
    let holder = site.variable.as_deref().map(Holder::Variable).or(part).filter(|_| !finding.is_error())?;
    Some((site.behaviour, holder))
}

fn variables(owner: Option<Id>, variables: &[Variable]) -> impl Iterator<Item = (Option<Id>, Holder<'_>, &[String])> {
    variables.iter().map(move |variable| (owner, Holder::Variable(&variable.name), &variable.silenced[..]))
}

/// Everything that can hold silenced codes, with its behaviour and those codes.
fn holders(project: &Project) -> Vec<(Option<Id>, Holder<'_>, &[String])> {
    let mut all = Vec::from_iter(variables(None, &project.variables));
    for behaviour in &project.behaviours {
        let owner = Some(behaviour.id);
        all.extend(variables(owner, &behaviour.variables));
        match &behaviour.graph {
            Graph::Tree(tree) => {
                all.extend(tree.nodes.values().map(|node| (owner, Holder::Part(node.id), &node.silenced[..])))
            }
            Graph::Machine(machine) => {
                for state in machine.states.values() {
                    all.push((owner, Holder::Part(state.id), &state.silenced));
                    all.extend(state.transitions.iter().map(|each| (owner, Holder::Part(each.id), &each.silenced[..])));
                }
            }
        }
    }
    all
}

pub(super) fn drop_silenced(project: &Project, findings: &mut Vec<Finding>) {
    let holders = holders(project);
    let codes =
        holders.iter().flat_map(|(owner, holder, codes)| codes.iter().map(move |code| (*owner, holder, &**code)));
    let silenced: HashSet<(Option<Id>, &Holder<'_>, &str)> = codes.collect();
    if !silenced.is_empty() {
        findings.retain(|finding| {
            holder(finding).is_none_or(|(owner, holder)| !silenced.contains(&(owner, &holder, finding.code)))
        });
    }
}

/// Only a warning on a node, state, transition or variable can be silenced.
pub fn can_silence(project: &Project, finding: &Finding) -> bool {
    match holder(finding) {
        Some((Some(behaviour), Holder::Variable(name))) => {
            project.behaviour(behaviour).is_some_and(|own| own.variables.iter().any(|each| each.name == name))
        }
        holder => holder.is_some(),
    }
}

/// Hides this kind of warning where this one stands.
pub fn silence(project: &mut Project, finding: &Finding) {
    if let Some(codes) = silenced_codes(project, finding).filter(|codes| !codes.iter().any(|code| code == finding.code))
    {
        codes.push(finding.code.to_owned());
    }
}

fn silenced_codes<'a>(project: &'a mut Project, finding: &Finding) -> Option<&'a mut Vec<String>> {
    let named =
        |all: &'a mut [Variable], name: &str| Some(&mut all.iter_mut().find(|each| each.name == name)?.silenced);
    let (behaviour, holder) = match holder(finding)? {
        (None, Holder::Variable(name)) => return named(&mut project.variables, name),
        (behaviour, holder) => (project.behaviour_mut(behaviour?)?, holder),
    };
    match (holder, &behaviour.graph) {
        (Holder::Variable(name), _) => named(&mut behaviour.variables, name),
        (Holder::Part(id), Graph::Tree(_)) => Some(&mut edit::node_mut(behaviour, id).ok()?.silenced),
        (Holder::Part(id), Graph::Machine(machine)) if machine.states.contains_key(&id) => {
            Some(&mut edit::state_mut(behaviour, id).ok()?.silenced)
        }
        (Holder::Part(id), _) => Some(&mut edit::transition_mut(behaviour, id).ok()?.silenced),
    }
}
