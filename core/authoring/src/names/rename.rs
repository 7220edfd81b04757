//! Changes a name and all its uses, or refuses if that would change what anything means.

use ethogram_compiler::references::{Owner, Reference, Replacement, Subject, each_reference, rewrite};
use ethogram_model::Refusal;
use ethogram_model::expression::Function;
use ethogram_model::project::offer::GROUPS;
use ethogram_model::project::{Drives, Event, Graph, Id, ModelSource, Parameter, Project};

/// Renames something wherever it is used, and keeps its former name so that a merged use of it still resolves.
/// Events whose names go on from a renamed one after a dot follow it. A refusal changes nothing.
pub fn rename(project: &mut Project, subject: &Subject, new_name: &str) -> Result<(), Refusal> {
    let (mut draft, new_name) = (project.clone(), new_name.trim());
    if let Subject::Event(old_name) = subject {
        for ending in endings(project, old_name) {
            rename_one(&mut draft, &Subject::Event(format!("{old_name}{ending}")), &format!("{new_name}{ending}"))?;
        }
        refuse_leaving_family(project, old_name, new_name)?;
    }
    rename_one(&mut draft, subject, new_name)?;
    *project = draft;
    Ok(())
}

/// `.loud`, for `noise` and `noise.loud`.
fn endings(project: &Project, event: &str) -> Vec<String> {
    let model = project.game_model();
    let rests = model.events.iter().chain(&project.events).filter_map(|each| each.name.strip_prefix(event));
    rests.filter(|rest| rest.starts_with('.')).map(str::to_owned).collect()
}

fn refuse_leaving_family(project: &Project, old_name: &str, new_name: &str) -> Result<(), Refusal> {
    let starts = old_name.match_indices('.').map(|(dot, _)| &old_name[..=dot]);
    for family in starts.filter(|start| !new_name.starts_with(start)).map(|start| start.trim_end_matches('.')) {
        if let Some(site) = ethogram_compiler::references::uses(project, &Subject::Event(family.to_owned())).pop() {
            return Err(Refusal(format!(
                "{} uses “{family}”, which includes this event. Choose a name that begins with “{family}.”.",
                site.place(project)
            )));
        }
    }
    Ok(())
}

fn rename_one(project: &mut Project, subject: &Subject, new_name: &str) -> Result<(), Refusal> {
    let (mut meanings, mut is_mentioned) = (Vec::new(), false);
    rewrite(project, |reference| {
        let is_renamed = reference.subject.as_ref() == Some(subject);
        is_mentioned |= is_renamed;
        let name = if is_renamed { new_name } else { reference.present };
        meanings.push((Meaning::of(reference, name), reference.site.clone()));
        // The new name may be what something else used to be called, and is still written as.
        (is_renamed || reference.written == new_name).then(|| Replacement::Name(name.to_owned()))
    });
    let is_used = !matches!(subject, Subject::Part { .. }) || meanings.iter().any(|(meaning, _)| meaning.is(subject));
    redeclare(project, subject, new_name, is_used)?;
    super::silenced::follow_rename(project, subject, new_name);
    if !is_mentioned && let Some(formerly) = former_names(project, subject, new_name) {
        formerly.pop_if(|name| is_stand_in(name));
    }

    let mut expected = meanings.into_iter().peekable();
    each_reference(project, |reference| {
        _ = expected.next_if(|next| next.0 == Meaning::of(reference, reference.present))
    });
    match expected.next() {
        None => Ok(()),
        Some((_, site)) => Err(Refusal(format!(
            "“{new_name}” would be mistaken for something else of that name in {}. Choose another name.",
            site.place(project)
        ))),
    }
}

/// Whether it is a name that something gets as it is made, such as "State 2". Unused, it is not worth keeping.
fn is_stand_in(name: &str) -> bool {
    const STEMS: [&str; 10] = [
        "State",
        "Group",
        "Parallel state",
        "Final state",
        "Failure state",
        "History",
        "Deep history",
        "variable",
        "event",
        "parameter",
    ];
    STEMS.contains(&name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end())
}

fn former_names<'a>(project: &'a mut Project, subject: &Subject, present: &str) -> Option<&'a mut Vec<String>> {
    let variables = match *subject {
        Subject::Part { behaviour, id } => {
            return match &mut project.behaviour_mut(behaviour)?.graph {
                Graph::Machine(machine) => Some(&mut machine.states.get_mut(&id)?.formerly),
                Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => None,
            };
        }
        Subject::Event(_) => return Some(&mut project.events.iter_mut().find(|it| it.name == present)?.formerly),
        Subject::Parameter { of: Owner::Behaviour(id), .. } => {
            return Some(&mut project.behaviour_mut(id)?.parameters.iter_mut().find(|it| it.name == present)?.formerly);
        }
        Subject::Variable { behaviour: Some(id), .. } => &mut project.behaviour_mut(id)?.variables,
        Subject::Variable { behaviour: None, .. } => &mut project.variables,
        _ => return None,
    };
    Some(&mut variables.iter_mut().find(|it| it.name == present)?.formerly)
}

/// What a reference stands for, in terms that a rename keeps.
#[derive(PartialEq)]
struct Meaning {
    kind: Option<std::mem::Discriminant<Subject>>,
    scope: Option<Id>,
    name: String,
    at: Option<Id>,
}

impl Meaning {
    fn of(reference: &Reference<'_>, name: &str) -> Self {
        let scope = match reference.subject {
            Some(Subject::Variable { behaviour, .. }) => behaviour,
            Some(Subject::Part { id, .. }) => Some(id),
            _ => None,
        };
        let kind = reference.subject.as_ref().map(std::mem::discriminant);
        Self { kind, scope, name: name.to_owned(), at: reference.site.part }
    }

    fn is(&self, part: &Subject) -> bool {
        matches!(part, Subject::Part { id, .. } if self.scope == Some(*id))
    }
}

/// A declaration's name, and its former ones if it keeps them.
type Entry<'a> = (&'a mut String, Option<&'a mut Vec<String>>);

macro_rules! entries {
    ($items:expr) => {
        $items.map(|item| (&mut item.name, Some(&mut item.formerly))).collect::<Vec<Entry<'_>>>()
    };
}

fn parameters(parameters: &mut [Parameter]) -> Vec<Entry<'_>> {
    parameters.iter_mut().map(|parameter| (&mut parameter.name, None)).collect()
}

fn events(project: &mut Project) -> impl Iterator<Item = &mut Event> {
    let offered = match &mut project.model {
        ModelSource::Arena => &mut project.additions,
        ModelSource::Own(model) | ModelSource::File { model, .. } => model,
    };
    offered.events.iter_mut().chain(&mut project.events)
}

/// Whether the arena declares it, or what it is part of.
fn is_arenas(project: &Project, subject: &Subject) -> bool {
    if project.model != ModelSource::Arena {
        return false;
    }
    let own = &project.additions;
    match subject {
        Subject::Sensor(name) | Subject::Parameter { of: Owner::Sensor(name), .. } => {
            own.sensors.iter().all(|sensor| sensor.name != *name)
        }
        Subject::Action(name) | Subject::Parameter { of: Owner::Action(name), .. } => {
            own.actions.iter().all(|action| action.name != *name)
        }
        Subject::Event(name) | Subject::Parameter { of: Owner::Event(name), .. } => {
            own.events.iter().chain(&project.events).all(|event| event.name != *name)
        }
        Subject::Choice(name) | Subject::Option { choice: name, .. } => {
            own.choices.iter().all(|choice| choice.name != *name)
        }
        _ => false,
    }
}

fn found<T>(item: Option<T>) -> Result<T, Refusal> {
    item.ok_or_else(Refusal::gone)
}

fn taken(name: &str) -> Refusal {
    Refusal(format!("The name “{name}” is taken. Choose another."))
}

fn redeclare(project: &mut Project, subject: &Subject, new_name: &str, is_used: bool) -> Result<(), Refusal> {
    if is_arenas(project, subject) {
        return Err(Refusal::new("This belongs to the arena, so it keeps its name."));
    }
    refuse_reserved(project, subject, new_name)?;
    let by_name = |entries: Vec<Entry<'_>>, name: &str| {
        let place = entries.iter().position(|entry| entry.0 == name);
        change(entries, place, new_name)
    };
    match subject {
        Subject::Sensor(name) => by_name(entries!(project.own_model_mut().sensors.iter_mut()), name),
        Subject::Action(name) => by_name(entries!(project.own_model_mut().actions.iter_mut()), name),
        Subject::Event(name) => by_name(entries!(events(project)), name),
        Subject::Choice(name) => {
            by_name(project.own_model_mut().choices.iter_mut().map(|each| (&mut each.name, None)).collect(), name)
        }
        Subject::Option { choice, name } => {
            let choice = found(project.own_model_mut().choices.iter_mut().find(|each| each.name == *choice))?;
            by_name(choice.options.iter_mut().map(|option| (option, None)).collect(), name)?;
            choice.renamed.insert(name.clone(), name.clone());
            choice.renamed.remove(new_name);
            choice
                .renamed
                .values_mut()
                .filter(|present| *present == name)
                .for_each(|present| *present = new_name.into());
            Ok(())
        }
        Subject::Variable { behaviour: None, name } => by_name(entries!(project.variables.iter_mut()), name),
        Subject::Variable { behaviour: Some(id), name } | Subject::Parameter { of: Owner::Behaviour(id), name } => {
            let behaviour = found(project.behaviour_mut(*id))?;
            let mut locals = entries!(behaviour.parameters.iter_mut());
            locals.extend(entries!(behaviour.variables.iter_mut()));
            by_name(locals, name)
        }
        Subject::Parameter { of: Owner::Sensor(owner), name } => {
            let sensor = project.own_model_mut().sensors.iter_mut().find(|each| each.name == *owner);
            by_name(parameters(&mut found(sensor)?.parameters), name)
        }
        Subject::Parameter { of: Owner::Action(owner), name } => {
            let action = project.own_model_mut().actions.iter_mut().find(|each| each.name == *owner);
            let action = found(action)?;
            let mut values = parameters(&mut action.parameters);
            values.extend(parameters(&mut action.outputs));
            by_name(values, name)
        }
        Subject::Parameter { of: Owner::Event(owner), name } => {
            by_name(parameters(&mut found(events(project).find(|each| each.name == *owner))?.fields), name)
        }
        Subject::Behaviour(id) => {
            let place = project.behaviours.iter().position(|each| each.id == *id);
            change(entries!(project.behaviours.iter_mut()), place, new_name)
        }
        Subject::Variant { behaviour, id } => {
            let variants = &mut found(project.behaviour_mut(*behaviour))?.variants;
            let place = variants.iter().position(|each| each.id == *id);
            change(entries!(variants.iter_mut()), place, new_name)
        }
        Subject::Expression(id) => {
            let place = project.expressions.iter().position(|each| each.id == *id);
            change(entries!(project.expressions.iter_mut()), place, new_name)
        }
        Subject::Parameter { of: Owner::Expression(id), name } => {
            by_name(parameters(&mut found(project.expression_mut(*id))?.parameters), name)
        }
        Subject::Character(id) => {
            let place = project.characters.iter().position(|each| each.id == *id);
            change(entries!(project.characters.iter_mut()), place, new_name)
        }
        Subject::Part { behaviour, id } => {
            rename_part(&mut found(project.behaviour_mut(*behaviour))?.graph, *id, new_name, is_used)
        }
    }
}

fn refuse_reserved(project: &Project, subject: &Subject, new_name: &str) -> Result<(), Refusal> {
    let model = project.game_model();
    let reserved = match subject {
        Subject::Character(_) => GROUPS.contains(&new_name),
        Subject::Variant { .. } => crate::tuning::is_heading(new_name),
        Subject::Event(name) if name != new_name => {
            new_name == "*" || model.events.iter().any(|event| event.name == new_name)
        }
        Subject::Expression(_) => {
            Function::named(new_name).is_some()
                || project.variables.iter().any(|variable| variable.name == new_name)
                || model.sensors.iter().any(|sensor| sensor.name == new_name)
        }
        Subject::Variable { behaviour: None, .. } | Subject::Sensor(_)
            if project.expressions.iter().any(|named| named.name == new_name) =>
        {
            true
        }
        Subject::Parameter { of: Owner::Event(_), .. } => new_name == "sender",
        Subject::Sensor(name) if name != new_name => {
            let takes_values = model.sensors.iter().any(|sensor| sensor.name == *name && !sensor.parameters.is_empty());
            (takes_values && Function::named(new_name).is_some())
                || model.sensors.iter().any(|sensor| sensor.name == new_name)
        }
        Subject::Action(name) if name != new_name => model.actions.iter().any(|action| action.name == new_name),
        Subject::Choice(name) if name != new_name => model.choices.iter().any(|choice| choice.name == new_name),
        _ => false,
    };
    if reserved { Err(taken(new_name)) } else { Ok(()) }
}

/// Nodes and states may share a name, and a node may have none, as long as nothing asks for it by name.
fn rename_part(graph: &mut Graph, id: Id, new_name: &str, is_used: bool) -> Result<(), Refusal> {
    match graph {
        Graph::Drives(drives) => rename_in_drives(drives, id, new_name),
        Graph::Tree(tree) if !is_used => {
            found(tree.nodes.get_mut(&id))?.name = new_name.to_owned();
            Ok(())
        }
        Graph::Tree(tree) => {
            let place = tree.nodes.keys().position(|each| *each == id);
            change(tree.nodes.values_mut().map(|node| (&mut node.name, None)).collect(), place, new_name)
        }
        Graph::Table(table) => match table.goals.iter().position(|goal| goal.id == id) {
            Some(place) if !is_used => {
                table.goals[place].name = new_name.to_owned();
                Ok(())
            }
            place => change(table.goals.iter_mut().map(|goal| (&mut goal.name, None)).collect(), place, new_name),
        },
        Graph::Machine(machine) if !is_used => {
            change(entries!(machine.states.get_mut(&id).into_iter()), Some(0), new_name)
        }
        Graph::Machine(machine) => {
            let place = machine.states.keys().position(|each| *each == id);
            change(entries!(machine.states.values_mut()), place, new_name)
        }
    }
}

/// Renames one of a list of declarations whose names must differ.
fn change(mut entries: Vec<Entry<'_>>, place: Option<usize>, new_name: &str) -> Result<(), Refusal> {
    let (name, formerly) = entries.swap_remove(found(place.filter(|&place| place < entries.len()))?);
    if name == new_name {
        return Ok(());
    } else if new_name.is_empty() {
        return Err(Refusal::new("This needs a name. Type one."));
    } else if entries.iter().any(|other| other.0 == new_name) {
        return Err(taken(new_name));
    }
    let old_name = std::mem::replace(name, new_name.to_owned());
    let is_free = |former: &String| former != new_name && *former != old_name;
    entries.into_iter().filter_map(|other| other.1).for_each(|formerly| formerly.retain(is_free));
    if let Some(formerly) = formerly {
        formerly.retain(is_free);
        formerly.extend(Some(old_name).filter(|name| !name.is_empty()));
    }
    Ok(())
}

/// Changes a declaration's name, and none of its uses.
fn rename_in_drives(drives: &mut Drives, id: Id, new_name: &str) -> Result<(), Refusal> {
    if new_name.is_empty() {
        return Err(Refusal::new("This needs a name. Type one."));
    }
    let is_card = drives.cards().any(|card| card.0 == id);
    if is_card && drives.cards().any(|card| card.0 != id && card.1 == new_name) {
        return Err(Refusal(format!("The name “{new_name}” is taken. Choose another.")));
    }
    let mut found = false;
    let mut rename = |own: &mut Id, name: &mut String| {
        if *own == id {
            (*name, found) = (new_name.to_owned(), true);
        }
    };
    drives.drives.iter_mut().for_each(|it| rename(&mut it.id, &mut it.name));
    drives.programs.iter_mut().for_each(|it| rename(&mut it.id, &mut it.name));
    drives.resources.iter_mut().for_each(|it| rename(&mut it.id, &mut it.name));
    drives.each_binder(rename);
    if found { Ok(()) } else { Err(Refusal::inherited()) }
}
