//! The names that are written in a goal tree's nodes.

use ethogram_model::project::{Formula, Node, NodeKind};

use super::walk::Walker;

impl Walker<'_, '_, '_> {
    pub(super) fn node(&mut self, node: &mut Node) {
        self.site.part = Some(node.id);
        self.formulas(node.continuous.as_mut().map(|continuous| &mut continuous.until));
        self.steps(&mut node.clean_up);
        match &mut node.kind {
            NodeKind::Condition(formula)
            | NodeKind::Goal { only_while: formula, .. }
            | NodeKind::Repeat { times: formula, .. }
            | NodeKind::TimeLimit { seconds: formula, .. }
            | NodeKind::Cooldown { seconds: formula, .. } => self.formula(formula, None),
            NodeKind::Action(invocation) => self.action(invocation),
            NodeKind::Call(invocation) => self.call(invocation),
            NodeKind::Priority { rows, .. } => {
                self.formulas(rows.iter_mut().flat_map(|row| [&mut row.when, &mut row.stays_while]))
            }
            NodeKind::WeightedChoice { options, .. } => {
                self.formulas(options.iter_mut().map(|option| &mut option.weight))
            }
            NodeKind::Set { variable, of, value } => self.assignment(variable, of, value),
            NodeKind::ForEach { things, filter, variable, .. } => {
                self.formulas([things, filter]);
                self.assignment(variable, &mut Formula::default(), &mut Formula::default());
            }
            NodeKind::Send(sending) => self.sending(sending),
            NodeKind::Wait { seconds, up_to, event } => {
                self.formulas([seconds, up_to]);
                self.heard(event);
            }
            NodeKind::Group { .. } | NodeKind::Not(_) => {}
        }
    }
}
