//! Warnings that the designer has seen and accepted, each on its own node, state, transition or variable,
//! or else in the project.

use std::collections::HashSet;

use crate::edit;
use crate::finding::Finding;
use crate::project::{Graph, Id, Project, Silenced, Variable};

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
            Graph::Drives(drives) => all.extend(drives.silenced().map(|(id, codes)| (owner, Holder::Part(id), codes))),
            Graph::Tree(tree) => {
                all.extend(tree.nodes.values().map(|node| (owner, Holder::Part(node.id), &node.silenced[..])))
            }
            Graph::Table(table) => {
                all.extend(table.silenced.iter().map(|(&id, codes)| (owner, Holder::Part(id), &codes[..])))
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
    if !project.silenced.is_empty() {
        let accepted: HashSet<&Silenced> = project.silenced.iter().collect();
        findings.retain(|finding| finding.is_error() || !accepted.contains(&entry(finding)));
    }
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

/// How the project itself keeps a warning that nothing else can.
fn entry(finding: &Finding) -> Silenced {
    let quoted = finding.message.split('“').skip(1).filter_map(|rest| Some(rest.split_once('”')?.0.to_owned()));
    let about = finding.site.variable.iter().cloned().chain(quoted).collect();
    Silenced { code: finding.code.to_owned(), at: finding.site.part.or(finding.site.behaviour), about }
}

/// Hides this kind of warning where this one stands. An error cannot be hidden.
pub fn silence(project: &mut Project, finding: &Finding) {
    fn add<T: PartialEq>(all: &mut Vec<T>, one: T) {
        all.extend((!all.contains(&one)).then_some(one));
    }
    match silenced_codes(project, finding) {
        Some(codes) => add(codes, finding.code.to_owned()),
        None if finding.is_error() => {}
        None => add(&mut project.silenced, entry(finding)),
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
        (Holder::Part(id), Graph::Drives(_)) => behaviour.drives_mut()?.silenced_mut(id),
        (Holder::Part(id), Graph::Tree(_)) => Some(&mut edit::node_mut(behaviour, id).ok()?.silenced),
        (Holder::Part(id), Graph::Table(_)) => Some(behaviour.table_mut()?.silenced.entry(id).or_default()),
        (Holder::Part(id), Graph::Machine(machine)) if machine.states.contains_key(&id) => {
            Some(&mut edit::state_mut(behaviour, id).ok()?.silenced)
        }
        (Holder::Part(id), _) => Some(&mut edit::transition_mut(behaviour, id).ok()?.silenced),
    }
}
