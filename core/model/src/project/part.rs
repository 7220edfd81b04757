//! One way to go through what a behaviour is made of, whatever its kind.

use super::{
    Behaviour, Drive, Graph, Id, Invocation, Node, Resource, RuleProgram, State, Table, TablePart, Transition, Work,
};

/// Something in a behaviour that can be selected, and that a finding can stand on.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    Node(&'a Node),
    State(&'a State),
    Transition { source: &'a State, transition: &'a Transition },
    InTable { table: &'a Table, part: TablePart<'a> },
    Drive(&'a Drive),
    Program(&'a RuleProgram),
    Resource(&'a Resource),
}

/// An action that a part performs, or a behaviour that it calls.
#[derive(Clone, Copy, Debug)]
pub enum Invoked<'a> {
    Action(&'a Invocation),
    Call(&'a Invocation),
}

impl<'a> From<&'a Work> for Invoked<'a> {
    fn from(work: &'a Work) -> Self {
        match work {
            Work::Action(action) => Self::Action(action),
            Work::Call(call) => Self::Call(call),
        }
    }
}

impl Behaviour {
    /// Its own parts, without any that it inherits. The order is stable, and costs nothing to find.
    pub fn parts(&self) -> Box<dyn Iterator<Item = Part<'_>> + '_> {
        match &self.graph {
            Graph::Tree(tree) => Box::new(tree.nodes.values().map(Part::Node)),
            Graph::Machine(machine) => Box::new(machine.states.values().flat_map(with_transitions)),
            Graph::Table(table) => Box::new(table.parts().map(|(_, part)| Part::InTable { table, part })),
            Graph::Drives(own) => {
                let drives = own.drives.iter().map(Part::Drive);
                let programs = own.programs.iter().map(Part::Program);
                Box::new(drives.chain(programs).chain(own.resources.iter().map(Part::Resource)))
            }
        }
    }

    pub fn part(&self, id: Id) -> Option<Part<'_>> {
        match &self.graph {
            Graph::Tree(tree) => tree.nodes.get(&id).map(Part::Node),
            Graph::Machine(machine) => machine.states.get(&id).map(Part::State).or_else(|| {
                let (source, transition) = machine.transition(id)?;
                Some(Part::Transition { source, transition })
            }),
            Graph::Table(_) | Graph::Drives(_) => self.parts().find(|part| part.id() == id),
        }
    }

    /// The codes of the warnings that are silenced on a part, if it keeps any.
    pub fn silenced_mut(&mut self, id: Id) -> Option<&mut Vec<String>> {
        let part = self.part(id)?;
        let is_state = matches!(part, Part::State(_));
        match &mut self.graph {
            Graph::Tree(tree) => Some(&mut tree.nodes.get_mut(&id)?.silenced),
            Graph::Machine(machine) => Some(match is_state {
                true => &mut machine.states.get_mut(&id)?.silenced,
                false => &mut machine.transition_mut(id)?.silenced,
            }),
            Graph::Table(table) => Some(table.silenced.entry(id).or_default()),
            Graph::Drives(own) => {
                let drive = own.drives.iter_mut().find(|it| it.id == id).map(|it| &mut it.silenced);
                drive.or(own.programs.iter_mut().find(|it| it.id == id).map(|it| &mut it.silenced))
            }
        }
    }
}

fn with_transitions(source: &State) -> impl Iterator<Item = Part<'_>> {
    let transitions = source.transitions.iter().map(move |transition| Part::Transition { source, transition });
    std::iter::once(Part::State(source)).chain(transitions)
}

impl<'a> Part<'a> {
    pub fn id(self) -> Id {
        match self {
            Self::Node(node) => node.id,
            Self::State(state) => state.id,
            Self::Transition { transition, .. } => transition.id,
            Self::InTable { part, .. } => part.id(),
            Self::Drive(drive) => drive.id,
            Self::Program(program) => program.id,
            Self::Resource(resource) => resource.id,
        }
    }

    /// The name that the designer gave it, which may be blank. There is none for a part that cannot be given one.
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Node(node) => Some(&node.name),
            Self::State(state) => Some(&state.name),
            Self::Transition { .. } => None,
            Self::InTable { part, .. } => part.name(),
            Self::Drive(drive) => Some(&drive.name),
            Self::Program(program) => Some(&program.name),
            Self::Resource(resource) => Some(&resource.name),
        }
    }

    /// The name by which `time_in` and `in_state` ask about it, if they can.
    pub fn name_in_expressions(self) -> Option<&'a str> {
        match self {
            Self::Node(_) | Self::State(_) => self.name(),
            Self::InTable { part, .. } => self.name().filter(|_| matches!(part, TablePart::Goal(_))),
            Self::Transition { .. } | Self::Drive(_) | Self::Program(_) | Self::Resource(_) => None,
        }
    }

    pub fn former_names(self) -> &'a [String] {
        match self {
            Self::State(state) => &state.formerly,
            Self::Node(_)
            | Self::Transition { .. }
            | Self::InTable { .. }
            | Self::Drive(_)
            | Self::Program(_)
            | Self::Resource(_) => &[],
        }
    }

    /// The codes of the warnings that are silenced on it.
    pub fn silenced(self) -> &'a [String] {
        match self {
            Self::Node(node) => &node.silenced,
            Self::State(state) => &state.silenced,
            Self::Transition { transition, .. } => &transition.silenced,
            Self::InTable { table, part } => table.silenced.get(&part.id()).map_or(&[], Vec::as_slice),
            Self::Drive(drive) => &drive.silenced,
            Self::Program(program) => &program.silenced,
            Self::Resource(_) => &[],
        }
    }

    /// Whether the behaviour's layout says where it is. The others follow from their ends or from their table.
    pub fn has_spot(self) -> bool {
        match self {
            Self::Node(_) | Self::State(_) | Self::Drive(_) | Self::Program(_) | Self::Resource(_) => true,
            Self::Transition { .. } | Self::InTable { .. } => false,
        }
    }

    /// Whether it can hold up whatever would stop its behaviour.
    pub fn is_uninterruptible(self) -> bool {
        match self {
            Self::Node(node) => node.uninterruptible,
            Self::State(state) => state.uninterruptible,
            Self::Transition { .. } | Self::InTable { .. } | Self::Drive(_) | Self::Program(_) | Self::Resource(_) => {
                false
            }
        }
    }

    /// The one thing that it does while it runs. A cell or a strategy does what its goal does.
    pub fn invoked(self) -> Option<Invoked<'a>> {
        match self {
            Self::Node(node) => node.kind.invoked(),
            Self::State(state) => Some((&state.body.as_ref()?.work).into()),
            Self::InTable { table, part } => Some((&table.goal_of(part)?.work).into()),
            Self::Transition { .. } | Self::Drive(_) | Self::Program(_) | Self::Resource(_) => None,
        }
    }

    /// The behaviour that it calls while it runs.
    pub fn call(self) -> Option<&'a Invocation> {
        match self.invoked()? {
            Invoked::Call(call) => Some(call),
            Invoked::Action(_) => None,
        }
    }
}
