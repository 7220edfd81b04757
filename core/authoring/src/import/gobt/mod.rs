//! Goal trees in the bracket notation of She's thesis.

mod parse;

use std::collections::HashMap;

use ethogram_model::expression::quote_name;
use ethogram_model::file::{FileError, place_of, quoted, refuse_unreadable};
use ethogram_model::project::{
    Action, Behaviour, Continuous, Formula, GameModel, Graph, Id, Ids, Invocation, Node, NodeKind, Pace, Project,
    Sensor, Side, Tree,
};
use ethogram_runtime::internal::limits::MAX_NESTING;

use self::parse::{Name, Unit, UnitKind};

/// Makes a project of one goal, with a new game model that declares its sensors and actions.
pub fn from_gobt(text: &str) -> Result<Project, FileError> {
    refuse_unreadable(text)?;
    let goal = parse::parse(text)?;
    let (tree, model, roles) = Default::default();
    let mut builder = Builder { text, ids: super::fixed_ids(), tree, model, roles };
    let id = builder.ids.fresh();
    let root = builder.node(&goal, Side::Action, 1)?;
    let name = builder.tree.nodes[&root].name.clone();
    let graph = Graph::Tree(Tree { root: Some(root), ..builder.tree });
    Ok(super::project_of(Behaviour::new(id, &name, graph), builder.model))
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Sensor,
    Instant,
    Lasting,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Sensor => "a sensor",
            Self::Instant => "an instant action",
            Self::Lasting => "a lasting action",
        }
    }
}

struct Builder<'a> {
    text: &'a str,
    ids: Ids,
    tree: Tree,
    model: GameModel,
    /// What each name was first used for, and where.
    roles: HashMap<&'a str, (Role, usize)>,
}

impl<'a> Builder<'a> {
    fn node(&mut self, unit: &'a Unit, side: Side, depth: usize) -> Result<Id, FileError> {
        if depth > MAX_NESTING {
            return Err(parse::too_deep(self.text, unit.offset));
        }
        let id = self.ids.fresh();
        let mut child = |unit: &'a Unit, side| self.node(unit, side, depth + 1);
        let (name, kind) = match &unit.kind {
            UnitKind::Goal { condition, name, action } => {
                let condition = condition.as_ref().map(|unit| child(unit, Side::Condition)).transpose()?;
                let action = action.as_ref().map(|unit| child(unit, Side::Action)).transpose()?;
                (&*name.text, NodeKind::goal(condition, action))
            }
            &UnitKind::Group { op, stop_early, ref children } => {
                let children = children.iter().map(|unit| child(unit, side)).collect::<Result<_, _>>()?;
                ("", NodeKind::group(op, stop_early.then_some(Pace::InOrder), stop_early, children))
            }
            UnitKind::Leaf(name) => (&*name.text, self.leaf(name, side, unit.until.is_some())?),
        };
        let until = unit.until.as_ref().map(|until| self.sensor(until)).transpose()?;
        let continuous = until.map(|until| Continuous { until, keep_trying: false });
        Ok(self.tree.insert(Node { continuous, ..Node::new(id, name, kind) }))
    }

    fn leaf(&mut self, name: &'a Name, side: Side, lasting: bool) -> Result<NodeKind, FileError> {
        if side == Side::Condition && !lasting {
            return self.sensor(name).map(NodeKind::Condition);
        }
        if self.is_new(name, if lasting { Role::Lasting } else { Role::Instant })? {
            self.model.actions.push(Action { name: name.text.clone(), lasting, can_fail: true, ..Action::default() });
        }
        Ok(NodeKind::Action(Invocation::new(&name.text, &[])))
    }

    fn sensor(&mut self, name: &'a Name) -> Result<Formula, FileError> {
        if self.is_new(name, Role::Sensor)? {
            self.model.sensors.push(Sensor { name: name.text.clone(), ..Sensor::default() });
        }
        Ok(Formula(quote_name(&name.text)))
    }

    fn is_new(&mut self, name: &'a Name, role: Role) -> Result<bool, FileError> {
        let (first_role, offset) = *self.roles.entry(&name.text).or_insert((role, name.offset));
        if first_role != role {
            let (line, column) = place_of(self.text, offset);
            let cause = format!(
                "{} is {} here, but {} at line {line}, column {column}. Rename one of them.",
                quoted(&name.text),
                role.noun(),
                first_role.noun()
            );
            return Err(FileError::at(self.text, name.offset, cause));
        }
        Ok(offset == name.offset)
    }
}
