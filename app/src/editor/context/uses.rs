//! What "Where is it used?" asks about.

use ethogram_core::project::{Behaviour, Id, Invoked, NodeKind, Part, Project, Trigger};
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::vocabulary::{Meaning, Vocabulary};
use ethogram_core::words::Words;

use super::{Subject, Workspace};

/// Something to look for, and what it is called.
pub type Sought = (Name, String);

/// Asks about what the inspector shows: a character, what the selected part uses, or else the open behaviour.
pub fn of_selection(workspace: &mut Workspace) {
    let project = workspace.project();
    let character = project.characters.iter().find(|character| workspace.subject == Subject::Character(character.id));
    let in_diagram = |behaviour: &Behaviour| {
        let of_part = workspace.selection.first().and_then(|&id| behind(&project, behaviour, id));
        of_part.unwrap_or_else(|| (Name::Behaviour(behaviour.id), behaviour.name.clone()))
    };
    let sought = character.map(|character| (Name::Character(character.id), character.name.clone()));
    let named = project.expressions.iter().find(|named| workspace.subject == Subject::Expression(named.id));
    let sought = sought.or(named.map(|named| (Name::Expression(named.id), named.name.clone())));
    if let Some((name, present)) = sought.or_else(|| workspace.behaviour().map(in_diagram)) {
        workspace.find_uses(name, &present);
    }
}

/// The first name that a node or transition is about, or failing that the part itself.
fn behind(project: &Project, behaviour: &Behaviour, id: Id) -> Option<Sought> {
    let vocabulary = Vocabulary::new(project).within(behaviour);
    let meant = |meaning: Meaning| {
        let name = vocabulary.name_of(meaning).to_owned();
        let subject = match meaning {
            Meaning::Sensor(_) => Name::Sensor(name.clone()),
            Meaning::Expression(place) => Name::Expression(project.expressions[place].id),
            Meaning::Event(_) => Name::Event(name.clone()),
            Meaning::Parameter(_) => Name::Parameter { of: Owner::Behaviour(behaviour.id), name: name.clone() },
            Meaning::Variable(_) => Name::Variable { behaviour: Some(behaviour.id), name: name.clone() },
            Meaning::AgentVariable(_) => Name::Variable { behaviour: None, name: name.clone() },
            _ => return None,
        };
        Some((subject, name))
    };
    let first_in = |formula| vocabulary.resolve(formula, None).mentions.iter().find_map(|it| meant(it.meaning));
    let event = |name: &String| Some((Name::Event(name.clone()), name.clone()));
    let invoked = |part: Part<'_>| match part.invoked()? {
        Invoked::Action(action) => Some((Name::Action(action.name.clone()), action.name.clone())),
        Invoked::Call(call) => vocabulary.called(&call.name).map(|it| (Name::Behaviour(it.id), it.name.clone())),
    };
    let named = behaviour.part(id).and_then(|part| match part {
        Part::Node(node) => match &node.kind {
            NodeKind::Condition(formula) | NodeKind::ForEach { things: formula, .. } => first_in(formula),
            NodeKind::Action(_) | NodeKind::Call(_) => invoked(part),
            NodeKind::Set { variable, .. } => meant(vocabulary.meaning(variable, None)?),
            NodeKind::Send(sending) => event(&sending.event.name),
            NodeKind::Goal { .. }
            | NodeKind::Group { .. }
            | NodeKind::Priority { .. }
            | NodeKind::WeightedChoice { .. } => None,
            NodeKind::Not(_) | NodeKind::Wait { .. } => None,
            NodeKind::Repeat { .. } | NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } => None,
        },
        Part::Transition { transition, .. } => match &transition.trigger {
            Trigger::Events(names) => event(names.first()?),
            _ => first_in(&transition.when),
        },
        Part::InTable { .. } => invoked(part),
        Part::State(_) | Part::Drive(_) | Part::Program(_) | Part::Resource(_) => None,
    });
    named.or_else(|| Some((Name::Part { behaviour: behaviour.id, id }, Words::plain().part(behaviour, id)?)))
}
