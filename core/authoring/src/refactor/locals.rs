//! What becomes of parameters and variables when parts move from one behaviour to another.

use std::collections::{HashMap, HashSet};

use ethogram_compiler::references::{Owner, Replacement, Subject, Usage, each_reference, rewrite};
use ethogram_compiler::vocabulary::{Meaning, Vocabulary};
use ethogram_compiler::words::{Words, free_name};
use ethogram_model::Refusal;
use ethogram_model::expression::{Expr, ExprKind, quote_name};
use ethogram_model::project::{
    Arguments, Behaviour, Formula, Id, Ids, Invocation, Parameter, Project, Variable, find_named,
};
use ethogram_runtime::Value;
use ethogram_runtime::internal::definition::Op;

use super::{call_at, find, find_mut};
use crate::names;

/// The name of the parameter or variable of `owner` that a subject is, if it is one.
fn local_of(subject: &Option<Subject>, owner: Id) -> Option<&str> {
    match subject.as_ref()? {
        Subject::Variable { behaviour: Some(id), name } | Subject::Parameter { of: Owner::Behaviour(id), name } => {
            (*id == owner).then_some(name)
        }
        _ => None,
    }
}

/// How a parameter or variable is used, with regard to the parts that move.
#[derive(Clone, Copy, Default)]
struct Use {
    inside: bool,
    outside: bool,
    set_inside: bool,
    set_outside: bool,
    /// Another variable's rate reads it.
    feeds_a_rate: bool,
    /// Its rate reads something else of its behaviour's.
    has_local_rate: bool,
}

/// It is refused if a name would have to reach across to a node or state on the other side.
fn survey(project: &Project, owner: &Behaviour, moving: &HashSet<Id>) -> Result<HashMap<String, Use>, Refusal> {
    let (mut uses, mut crossing) = (HashMap::<String, Use>::new(), None);
    each_reference(project, |reference| {
        let (site, local) = (reference.site, local_of(&reference.subject, owner.id));
        if site.behaviour != Some(owner.id) {
            return;
        }
        let is_inside = site.part.is_some_and(|part| moving.contains(&part));
        let part = if let Some(Subject::Part { id, .. }) = reference.subject { Some(id) } else { None };
        crossing = crossing.or(part.filter(|part| moving.contains(part) != is_inside));
        match (&site.variable, local) {
            (Some(variable), _) if part.is_some() || local.is_some_and(|local| local != variable) => {
                uses.entry(variable.clone()).or_default().has_local_rate = true;
                local.into_iter().for_each(|local| uses.entry(local.to_owned()).or_default().feeds_a_rate = true);
            }
            (None, Some(local)) => {
                let found = uses.entry(local.to_owned()).or_default();
                let (used, set) = match is_inside {
                    true => (&mut found.inside, &mut found.set_inside),
                    false => (&mut found.outside, &mut found.set_outside),
                };
                (*used, *set) = (true, *set || reference.usage == Usage::Set);
            }
            _ => {}
        }
    });
    match crossing.and_then(|part| Words::plain().part(owner, part)) {
        Some(name) => Err(Refusal(format!(
            "“{name}” is asked about from what would be another behaviour. Select both, or use a variable."
        ))),
        None => Ok(uses),
    }
}

/// Gives `new` what the moving parts use, and returns the call to it.
///
/// A variable that only they use goes with them. One that they only read, and that holds still while they run,
/// becomes a parameter. Any other becomes the agent's. `runs_alone` says that nothing else runs beside them.
pub(super) fn hand_over(
    project: &mut Project,
    source: Id,
    moving: &HashSet<Id>,
    runs_alone: bool,
    new: &mut Behaviour,
) -> Result<Invocation, Refusal> {
    use_present_names_in(project, source);
    let owner = find(project, source)?.clone();
    let uses = survey(project, &owner, moving)?;
    let use_of = |name: &str| uses.get(name).copied().unwrap_or_default();
    new.parameters.extend(owner.parameters.iter().filter(|each| use_of(&each.name).inside).cloned());
    for variable in owner.variables.iter().filter(|each| use_of(&each.name).inside) {
        let (used, name) = (use_of(&variable.name), &variable.name);
        let holds_still = !used.set_inside && variable.rate.is_blank() && (runs_alone || !used.set_outside);
        if !used.outside && !variable.output && !used.feeds_a_rate && !used.has_local_rate {
            new.variables.push(variable.clone());
            find_mut(project, source)?.variables.retain(|each| each.name != *name);
        } else if holds_still {
            new.parameters.push(Parameter { range: variable.range, ..Parameter::new(name, variable.ty.clone()) });
        } else if variable.output {
            return Err(Refusal(format!(
                "The variable “{name}” changes, and “{}” gives it as an output. Leave out the parts that use it.",
                owner.name
            )));
        } else if !used.has_local_rate && runs_once(project, source) {
            give_to_agent(project, source, name)?;
        } else {
            return Err(Refusal(format!(
                "The variable “{name}” changes, and both behaviours would need it. Share it with all behaviours first."
            )));
        }
    }
    let argument = |parameter: &Parameter| (parameter.name.clone(), Formula(quote_name(&parameter.name)));
    Ok(Invocation {
        name: new.name.clone(),
        arguments: new.parameters.iter().map(argument).collect(),
        ..Invocation::default()
    })
}

/// Former names do not travel with a parameter, so none may be left in use.
fn use_present_names_in(project: &mut Project, behaviour: Id) {
    rewrite(project, |reference| {
        let is_former = reference.site.behaviour == Some(behaviour) && reference.written != reference.present;
        is_former.then(|| Replacement::Name(reference.present.to_owned()))
    });
}

/// Whether an agent has at most one copy of the behaviour's variables.
fn runs_once(project: &Project, mut behaviour: Id) -> bool {
    let mut callers: HashMap<Id, Vec<Id>> = HashMap::new();
    each_reference(project, |reference| {
        if let Some(Subject::Behaviour(called)) = reference.subject {
            callers.entry(called).or_default().extend(reference.site.behaviour);
        }
    });
    loop {
        match callers.remove(&behaviour).unwrap_or_default()[..] {
            [] => return true,
            [caller] => behaviour = caller,
            _ => return false,
        }
    }
}

fn unused_name(project: &Project, behaviour: Id, like: &str) -> Result<String, Refusal> {
    let vocabulary = Vocabulary::new(project).within(find(project, behaviour)?);
    Ok(free_name(like, '_', |name| vocabulary.meaning(name, None).is_some()))
}

fn give_to_agent(project: &mut Project, source: Id, name: &str) -> Result<(), Refusal> {
    let free = match Vocabulary::new(project).meaning(name, None) {
        Some(_) => unused_name(project, source, name)?,
        None => name.to_owned(),
    };
    names::rename(project, &Subject::Variable { behaviour: Some(source), name: name.to_owned() }, &free)?;
    let variables = &mut find_mut(project, source)?.variables;
    let moved = Vec::from_iter(variables.extract_if(.., |each| each.name == free));
    project.variables.extend(moved.into_iter().map(|variable| Variable { formerly: Vec::new(), ..variable }));
    Ok(())
}

/// A copy of a called behaviour whose names all make sense in its caller.
pub(super) struct Callee {
    /// The id of the behaviour that it is a copy of.
    pub original: Id,
    pub copy: Behaviour,
    /// The variables that stand for its parameters, with the values to give them as it begins.
    pub assignments: Vec<(String, Formula)>,
    /// The variables that took its outputs, with the values to give them once it has succeeded.
    pub outputs: Vec<(String, Formula)>,
}

/// Moves the variables of what `call` calls into `host`. A parameter is replaced by its argument where that holds
/// still, and otherwise becomes a variable. `runs_alone` says that nothing else of the host runs beside the call.
pub(super) fn take_in(
    project: &mut Project,
    ids: &mut Ids,
    host: Id,
    call: Id,
    runs_alone: bool,
) -> Result<Callee, Refusal> {
    let name = &invocation(project, host, call)?.name;
    let unknown = || Refusal(format!("There is no behaviour called “{name}”. Choose one first."));
    let called = project.behaviour_named(name).ok_or_else(unknown)?;
    if called.id == host {
        return Err(Refusal::new("A behaviour cannot be put inside itself. Choose another."));
    }
    let (original, callee) = (called.id, ids.fresh());
    project.behaviours.push(Behaviour { id: callee, ..called.clone() });
    use_present_names_in(project, callee);
    uncover_shared_names(project, host, callee)?;

    let arguments = invocation(project, host, call)?.arguments.clone();
    let restarts = invocation(project, host, call)?.restarts;
    let values = fixed_arguments(project, host, callee, &arguments, runs_alone)?;
    let new_names = names_for_locals(project, host, callee, &values)?;
    rewrite(project, |reference| {
        let local = local_of(&reference.subject, callee)?;
        values
            .get(local)
            .cloned()
            .map(Replacement::Value)
            .or_else(|| Some(Replacement::Name(new_names.get(local)?.clone())))
    });
    let mut copy = project.behaviours.pop().ok_or_else(Refusal::gone)?;
    let outputs = outputs_as_assignments(invocation(project, host, call)?, &copy, &new_names)?;
    let (variables, mut assignments) = (&mut find_mut(project, host)?.variables, Vec::new());
    for parameter in copy.parameters.drain(..) {
        let Some(name) = new_names.get(&parameter.name).cloned() else { continue };
        let given = arguments.get(&parameter.name).filter(|given| !given.is_blank());
        assignments.extend(given.map(|given| (name.clone(), given.clone())));
        let (ty, initial, range) = (parameter.ty, parameter.default, parameter.range);
        variables.push(Variable { name, ty, initial, range, ..Variable::default() });
    }
    if restarts && !assignments.is_empty() {
        return Err(Refusal::new(
            "This call begins again when its values change, which only a call can do. Turn that off first.",
        ));
    }
    let renamed =
        |each: Variable| Variable { name: new_names[&each.name].clone(), formerly: Vec::new(), output: false, ..each };
    variables.extend(copy.variables.drain(..).map(renamed));
    Ok(Callee { original, copy, assignments, outputs })
}

/// `new_names` says what each of the called behaviour's variables is called in its caller.
fn outputs_as_assignments(
    call: &Invocation,
    called: &Behaviour,
    new_names: &HashMap<String, String>,
) -> Result<Vec<(String, Formula)>, Refusal> {
    let assignment = |(output, variable): (&String, &String)| {
        let source = find_named(&called.variables, output).filter(|source| source.output).ok_or_else(|| {
            Refusal(format!("“{}” has no output called “{output}”. Remove it from this call first.", called.name))
        })?;
        Ok((variable.clone(), Formula(quote_name(&new_names[&source.name]))))
    };
    call.outputs.iter().map(assignment).collect()
}

fn invocation(project: &Project, host: Id, call: Id) -> Result<&Invocation, Refusal> {
    call_at(find(project, host)?, call).ok_or_else(|| Refusal::new("This calls no behaviour. Select a call."))
}

/// Renames those of the host's parameters and variables that would hide something that the callee names.
fn uncover_shared_names(project: &mut Project, host: Id, callee: Id) -> Result<(), Refusal> {
    let mut shared = HashSet::new();
    each_reference(project, |reference| {
        let is_value = matches!(
            reference.subject,
            Some(
                Subject::Sensor(_)
                    | Subject::Expression(_)
                    | Subject::Option { .. }
                    | Subject::Character(_)
                    | Subject::Variable { behaviour: None, .. }
            )
        );
        shared.extend((is_value && reference.site.behaviour == Some(callee)).then(|| reference.written.to_owned()));
    });
    let owner = find(project, host)?.clone();
    let parameters =
        owner.parameters.iter().map(|each| Subject::Parameter { of: Owner::Behaviour(host), name: each.name.clone() });
    let variables =
        owner.variables.iter().map(|each| Subject::Variable { behaviour: Some(host), name: each.name.clone() });
    for subject in parameters.chain(variables).map(Some) {
        if let (Some(name), Some(subject)) = (local_of(&subject, host).filter(|name| shared.contains(*name)), &subject)
        {
            let free = unused_name(project, host, name)?;
            names::rename(project, subject, &free)?;
        }
    }
    Ok(())
}

/// The callee's parameters that can be replaced by their arguments, each with the text to put in its place.
fn fixed_arguments(
    project: &Project,
    host: Id,
    callee: Id,
    arguments: &Arguments,
    runs_alone: bool,
) -> Result<HashMap<String, Formula>, Refusal> {
    let (owner, called) = (find(project, host)?, find(project, callee)?);
    let (host_uses, callee_uses) =
        (survey(project, owner, &HashSet::new())?, survey(project, called, &HashSet::new())?);
    let vocabulary = Vocabulary::new(project).within(owner);
    let fixed = |parameter: &Parameter| {
        let given = arguments.get(&parameter.name).filter(|given| !given.is_blank()).unwrap_or(&parameter.default);
        let resolved = vocabulary.resolve(given, Some(&parameter.ty));
        match (&resolved.parts[..], &resolved.mentions[..], resolved.ty.is_ok()) {
            ([only], [mention], true) => {
                let holds_still = match mention.meaning {
                    Meaning::Parameter(_) => true,
                    Meaning::Variable(place) => {
                        let variable = &owner.variables[place];
                        variable.rate.is_blank() && (runs_alone || !host_uses.get(&variable.name)?.set_outside)
                    }
                    Meaning::Option(..) => matches!(only.op, Op::Constant(_)),
                    _ => false,
                };
                let range = vocabulary.stored_as(mention.meaning).and_then(|stored| stored.range);
                let is_plain = vocabulary.meaning(&mention.written, None) == Some(mention.meaning);
                (holds_still && is_plain && parameter.range.is_none_or(|own| Some(own) == range))
                    .then(|| Formula(quote_name(&mention.written)))
            }
            ([only], [], true) => match only.op {
                Op::Constant(value) => literal(value.conform(only.ty, parameter.range.map(|range| [range.0, range.1]))),
                _ => None,
            },
            _ => None,
        }
    };
    let free =
        called.parameters.iter().filter(|each| !callee_uses.get(&each.name).is_some_and(|used| used.feeds_a_rate));
    Ok(free.filter_map(|parameter| Some((parameter.name.clone(), fixed(parameter)?))).collect())
}

fn literal(value: Value) -> Option<Formula> {
    let text = Formula::from(&Expr::from(match value {
        Value::YesNo(yes) => ExprKind::YesNo(yes),
        Value::Whole(whole) => ExprKind::Whole(whole),
        Value::Number(number) => ExprKind::Number(number),
        Value::Nothing => ExprKind::Nothing,
        _ => return None,
    }));
    Some(if text.0.starts_with('-') { Formula(format!("({})", text.0)) } else { text })
}

/// A name that is free in the host, for each of the callee's locals that is not replaced by a value.
fn names_for_locals(
    project: &Project,
    host: Id,
    callee: Id,
    values: &HashMap<String, Formula>,
) -> Result<HashMap<String, String>, Refusal> {
    let (vocabulary, called) = (Vocabulary::new(project).within(find(project, host)?), find(project, callee)?);
    let locals = called.parameters.iter().map(|each| &each.name).chain(called.variables.iter().map(|each| &each.name));
    let (mut new_names, mut given) = (HashMap::new(), HashSet::new());
    for name in locals.filter(|name| !values.contains_key(*name)) {
        let free = free_name(name, '_', |name| vocabulary.meaning(name, None).is_some() || given.contains(name));
        given.insert(free.clone());
        new_names.insert(name.clone(), free);
    }
    Ok(new_names)
}
