//! Data with no first value is `undefined` in ECMAScript, and zero or no here. This refuses a chart in which that could
//! show, by following every way through it on which the data has not been assigned. Any guard is taken to be able to hold.

use std::collections::{BTreeMap, HashMap, HashSet};

use ethogram_model::file::{FileError, quoted};
use roxmltree::{Node, NodeId};

use super::data::value_text;
use super::script::{self, Names, Term};
use super::subset::{all_tagged, attribute, descendants, elements, required, tag};
use super::{is_state, own_name};
use crate::import::xml::error;

/// For all of a chart's data together, so that a huge chart gets a quick answer.
const MOST_VISITS: usize = 5_000_000;

pub(super) fn refuse_early_use(root: Node<'_, '_>, names: &Names<'_>) -> Result<(), FileError> {
    let mut unset = Vec::new();
    for data in all_tagged(root, "data") {
        unset.extend(value_text(data)?.is_none().then_some(data));
    }
    if unset.is_empty() {
        return Ok(());
    }
    let states = descendants(root).filter(is_state).filter_map(|state| Some((own_name(state)?, state))).collect();
    let uses = descendants(root).filter_map(|element| Some((element.id(), term_of(element, names)?.uses))).collect();
    let mut flow = DataFlow { states, uses, visits: 0, data: root, name: "" };
    for data in unset {
        flow.data = data;
        flow.name = required(data, "id")?;
        flow.explore(root)?;
    }
    Ok(())
}

fn term_of(element: Node<'_, '_>, names: &Names<'_>) -> Option<Term> {
    match tag(element) {
        "assign" => script::read(&value_text(element).ok()??, names).ok(),
        _ => script::read(attribute(element, "cond")?, names).and_then(Term::truth).ok(),
    }
}

fn children<'a, 'input>(parent: Node<'a, 'input>, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    elements(parent).filter(move |child| tag(*child) == name)
}

fn substates<'a, 'input>(parent: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    elements(parent).filter(|child| is_state(child) && tag(*child) != "history")
}

struct DataFlow<'a, 'input> {
    states: HashMap<&'a str, Node<'a, 'input>>,
    /// The data whose values each guard or assignment uses.
    uses: HashMap<NodeId, Vec<String>>,
    visits: usize,
    /// The `<data>` that is being followed, and its id.
    data: Node<'a, 'input>,
    name: &'a str,
}

impl<'a, 'input> DataFlow<'a, 'input> {
    fn explore(&mut self, root: Node<'a, 'input>) -> Result<(), FileError> {
        let mut pending = self.enter(vec![root])?;
        let mut seen = HashSet::new();
        while let Some(state) = pending.pop() {
            if !seen.insert(state.id()) {
                continue;
            }
            let exit_assigns = self.any_assigns(children(state, "onexit"))?;
            for transition in children(state, "transition") {
                self.visit(transition)?;
                let targets = self.named(transition, "target");
                let leaves = !targets.is_empty() && attribute(transition, "type") != Some("internal");
                if !(leaves && exit_assigns || self.assigns(transition)?) {
                    pending.extend(self.enter(targets)?);
                }
            }
        }
        Ok(())
    }

    fn named(&self, element: Node<'a, 'input>, key: &str) -> Vec<Node<'a, 'input>> {
        let names = attribute(element, key).unwrap_or_default().split_whitespace();
        names.filter_map(|name| self.states.get(name).copied()).collect()
    }

    /// The states that are active after entering these, or none if the data is assigned on the way in.
    fn enter(&mut self, mut targets: Vec<Node<'a, 'input>>) -> Result<Vec<Node<'a, 'input>>, FileError> {
        // In document order, which is the order of entry. It holds the transitions of `<initial>` and `<history>` too.
        let mut entered = BTreeMap::new();
        let mut unfinished = BTreeMap::new();
        loop {
            for element in targets.iter().flat_map(Node::ancestors).filter(Node::is_element) {
                self.count_visit()?;
                if entered.insert(element.id().get(), element).is_none() {
                    unfinished.insert(element.id().get(), element);
                }
            }
            let Some((_, element)) = unfinished.pop_last() else { break };
            let has_begun = elements(element).any(|child| entered.contains_key(&child.id().get()));
            targets = match tag(element) {
                "parallel" => substates(element).collect(),
                "transition" => self.named(element, "target"),
                _ if has_begun => Vec::new(),
                "history" => {
                    elements(element).chain(element.parent().into_iter().flat_map(substates)).take(1).collect()
                }
                _ if attribute(element, "initial").is_some() => self.named(element, "initial"),
                _ => children(element, "initial").flat_map(elements).chain(substates(element)).take(1).collect(),
            };
        }
        let blocks = entered.values().flat_map(|&element| {
            children(element, "onentry").chain(Some(element).filter(|element| tag(*element) == "transition"))
        });
        if self.any_assigns(blocks)? {
            return Ok(Vec::new());
        }
        Ok(entered.into_values().filter(|element| !matches!(tag(*element), "initial" | "history")).collect())
    }

    fn any_assigns(&mut self, blocks: impl Iterator<Item = Node<'a, 'input>>) -> Result<bool, FileError> {
        for block in blocks {
            if self.assigns(block)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the steps are sure to assign the data. An `<if>` is, if it has an `<else>` and each branch is.
    fn assigns(&mut self, block: Node<'a, 'input>) -> Result<bool, FileError> {
        let mut earlier_branches_do = true;
        let mut this_branch_does = false;
        for step in elements(block) {
            if matches!(tag(step), "elseif" | "else") {
                earlier_branches_do &= std::mem::take(&mut this_branch_does);
            }
            if !this_branch_does {
                self.visit(step)?;
                this_branch_does = match tag(step) {
                    "if" => self.assigns(step)? && children(step, "else").next().is_some(),
                    _ => attribute(step, "location") == Some(self.name),
                };
            }
        }
        Ok(earlier_branches_do && this_branch_does)
    }

    fn visit(&mut self, element: Node<'a, 'input>) -> Result<(), FileError> {
        if self.uses.get(&element.id()).is_some_and(|uses| uses.iter().any(|name| name == self.name)) {
            let cause = format!("This can use {} before it has a value. Give its <data> an “expr”.", quoted(self.name));
            return Err(error(element, cause));
        }
        self.count_visit()
    }

    fn count_visit(&mut self) -> Result<(), FileError> {
        self.visits += 1;
        if self.visits > MOST_VISITS {
            let cause = "The chart is too large to tell whether this is used before it has a value. Give it an “expr”.";
            return Err(error(self.data, cause));
        }
        Ok(())
    }
}
