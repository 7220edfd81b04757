//! Changes to a set of drives: adding, overriding, wiring, deleting, copying and pasting.

use std::collections::{HashMap, HashSet};

use emath::Pos2;
use ethogram_compiler::vocabulary::{Family, Member, Vocabulary, channel_id};
use ethogram_compiler::words::free_name;
use ethogram_model::Refusal;
use ethogram_model::project::*;

use crate::layout::to_spot;

/// What can be added to the diagram.
#[derive(Clone, Debug, PartialEq)]
pub enum NewCard {
    Drive(Option<Deed>),
    Program,
    /// With the sensor that lists its things.
    Resource(Formula),
}

fn own(behaviour: &mut Behaviour) -> Result<&mut Drives, Refusal> {
    behaviour.drives_mut().ok_or_else(|| Refusal::new("These are drives and resources. Put them in a set of drives."))
}

/// `taken` are the names on the diagram, inherited ones too.
pub fn add(
    behaviour: &mut Behaviour,
    ids: &mut Ids,
    (card, name): (NewCard, &str),
    taken: &[String],
    at: Pos2,
) -> Result<Id, Refusal> {
    let (drives, id) = (own(behaviour)?, ids.fresh());
    let name = free_name(name, ' ', |name| taken.iter().any(|other| other == name));
    match card {
        NewCard::Drive(deed) => {
            let plans = deed.map(|deed| Plan::new(ids, deed)).into_iter().collect();
            drives.drives.push(Drive { plans, ..Drive::new(id, &name, "1") });
        }
        NewCard::Program => drives.programs.push(RuleProgram::new(id, &name, Formula::default())),
        NewCard::Resource(among) => drives.resources.push(Resource { among, ..Resource::new(id, &name) }),
    }
    behaviour.layout.insert(id, to_spot(at));
    Ok(id)
}

/// A name for a resource's variable, which nothing in sight has.
pub fn variable_name(resource: &Resource, vocabulary: &Vocabulary<'_>) -> String {
    let base = resource.name.trim().to_lowercase();
    let base = base.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with('s')).unwrap_or(&base);
    if resource.among.is_blank() {
        String::new()
    } else {
        free_name(base, ' ', |name| vocabulary.meaning(name, None).is_some())
    }
}

/// Gives a behaviour its own copy of an inherited drive, program or resource, or of a channel.
pub fn take_over(project: &mut Project, behaviour: Id, card: Id) -> Result<(), Refusal> {
    let mut copied = Drives::default();
    let original = project.behaviour(behaviour).ok_or_else(Refusal::gone)?;
    let family = Family::of(original, Some(&Vocabulary::new(project)));
    copied.drives.extend(family.drive(card).filter(|it| !it.is_own()).map(|it| it.item.clone()));
    copied.programs.extend(family.program(card).filter(|it| !it.is_own()).map(|it| it.item.clone()));
    copied.resources.extend(family.resource(card).filter(|it| !it.is_own()).map(|it| it.item.clone().into_owned()));
    let drives = own(project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?)?;
    drives.excluded.retain(|&id| id != card);
    drives.drives.extend(copied.drives);
    drives.programs.extend(copied.programs);
    drives.resources.extend(copied.resources);
    Ok(())
}

/// Has a drive need a resource, delegate to another drive, or take a program's success condition as its goal.
pub fn wire(project: &mut Project, ids: &mut Ids, behaviour: Id, from: Id, to: Id) -> Result<(), Refusal> {
    let (original, vocabulary) = (project.behaviour(behaviour).ok_or_else(Refusal::gone)?, Vocabulary::new(project));
    let family = Family::of(original, Some(&vocabulary));
    let mut drive = family.drive(from).filter(|it| it.is_own()).ok_or_else(Refusal::inherited)?.item.clone();
    if let Some(resource) = family.resource(to) {
        let name = variable_name(&resource.item, &vocabulary.within(original));
        let name = if name.is_empty() {
            name
        } else {
            free_name(&name, ' ', |name| drive.needs.iter().any(|it| it.name == name))
        };
        if name.is_empty() && drive.needs.iter().any(|need| need.resource == to) {
            return Err(Refusal::new("It needs that already. Change how much in the inspector."));
        }
        drive.needs.push(Need::new(ids.fresh(), to, &name));
    } else if let Some(program) = family.program(to) {
        drive.goal = goal_for(program.item, &drive)?;
    } else if from == to {
        return Err(Refusal::new("A drive cannot delegate to itself. Drop on another card."));
    } else {
        drive.plans.push(Plan::new(ids, Deed::Delegate(Some(to))));
    }
    let drives = own(project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?)?;
    drives.drives.iter_mut().filter(|it| it.id == from).for_each(|it| *it = drive.clone());
    Ok(())
}

/// A program's success condition, in a drive's own words.
pub fn goal_for(program: &RuleProgram, drive: &Drive) -> Result<Formula, Refusal> {
    fn replace(expr: &mut ethogram_model::expression::Expr, old: &str, new: &str) {
        match &mut expr.kind {
            ethogram_model::expression::ExprKind::Name(name) if name == old => new.clone_into(name),
            _ => expr.parts_mut().into_iter().for_each(|part| replace(part, old, new)),
        }
    }
    let unfinished = |_| Refusal::new("That program has no success condition yet. Fill it in first.");
    let mut goal = program.success.parse().map_err(unfinished)?;
    if let Some(about) = &program.about {
        let each = drive.for_each.as_ref();
        let each = each.ok_or_else(|| {
            Refusal::new("That program is about a thing. Give this drive a goal for each thing first.")
        })?;
        replace(&mut goal, &about.name, &each.name);
    }
    Ok(Formula::from(&goal))
}

/// Takes away what a drive's own needs and steps ask of another card.
pub fn unwire(behaviour: &mut Behaviour, from: Id, to: Id) -> Result<(), Refusal> {
    let drive = own(behaviour)?.drives.iter_mut().find(|it| it.id == from).ok_or_else(Refusal::inherited)?;
    let before = drive.clone();
    drive.needs.retain(|need| need.resource != to);
    drive.steps_mut().for_each(|step| step.needs.retain(|need| need.resource != to));
    drive.plans.retain_mut(|plan| {
        let had_steps = !plan.steps.is_empty();
        plan.steps
            .retain(|step| !matches!(step.deed, Deed::Delegate(id) | Deed::Switch { drive: id, .. } if id == Some(to)));
        !had_steps || !plan.steps.is_empty()
    });
    let follows = "This wire follows from the drive’s goal, its actions or its program. Change those in the inspector.";
    if *drive == before { Err(Refusal::new(follows)) } else { Ok(()) }
}

/// An override gives way to what it hid. Any other card that is not its own is excluded.
pub fn delete(behaviour: &mut Behaviour, cards: &[Id], inherited_drives: &[Id]) -> Result<(), Refusal> {
    let drives = own(behaviour)?;
    let is_gone = |it: &&Resource| cards.contains(&it.id) && drives.extends.is_empty() && it.id != channel_id(&it.name);
    let gone: Vec<Id> = drives.resources.iter().filter(is_gone).map(|it| it.id).collect();
    drives.each_list_of_needs(|needs| needs.retain(|need| !gone.contains(&need.resource)));
    drives.drives.retain(|it| !cards.contains(&it.id));
    drives.programs.retain(|it| !cards.contains(&it.id));
    drives.resources.retain(|it| !cards.contains(&it.id));
    drives.excluded.retain(|id| !inherited_drives.contains(id));
    drives.excluded.extend(inherited_drives);
    behaviour.layout.retain(|id, _| !cards.contains(id) || inherited_drives.contains(id));
    Ok(())
}

/// Moves a drive among the behaviour's own, which settles ties.
pub fn change_rank(behaviour: &mut Behaviour, drive: Id, places: isize) -> Result<(), Refusal> {
    let drives = &mut own(behaviour)?.drives;
    let from = drives.iter().position(|it| it.id == drive).ok_or_else(Refusal::inherited)?;
    let moved = drives.remove(from);
    drives.insert(from.saturating_add_signed(places).min(drives.len()), moved);
    Ok(())
}

/// These cards, inherited or not, with the behaviour's own resources that they need.
pub(crate) fn copy(project: &Project, behaviour: &Behaviour, cards: &[Id]) -> Drives {
    let family = Family::of(behaviour, Some(&Vocabulary::new(project)));
    let mut copied = Drives::default();
    copied.drives.extend(family.drives.iter().map(|it| it.item).filter(|it| cards.contains(&it.id)).cloned());
    copied.programs.extend(family.programs.iter().map(|it| it.item).filter(|it| cards.contains(&it.id)).cloned());
    let mut needed = HashSet::new();
    copied.each_list_of_needs(|needs| needed.extend(needs.iter().map(|need| need.resource)));
    let is_wanted = |it: &&Member<'_, std::borrow::Cow<'_, Resource>>| {
        cards.contains(&it.item.id) || (it.is_own() && needed.contains(&it.item.id))
    };
    copied.resources.extend(family.resources.iter().filter(is_wanted).map(|it| it.item.clone().into_owned()));
    copied
}

/// Pasted drives use the resources of the same names that are there. Answers the new cards.
pub(crate) fn paste(into: &mut Drives, mut copied: Drives, ids: &mut Ids, renamed: &mut HashMap<Id, Id>) -> Vec<Id> {
    let mut reused = HashMap::new();
    if !copied.drives.is_empty() || !copied.programs.is_empty() {
        copied.resources.retain(|resource| {
            let same = into.resources.iter().find(|own| own.id == resource.id || own.name == resource.name);
            same.map(|own| reused.insert(resource.id, own.id)).is_none()
        });
    }
    renamed.extend(copied.cards().map(|card| (card.0, ids.fresh())));
    let mut names: HashSet<String> = into.cards().map(|card| card.1.clone()).collect();
    let mut adopt = |id: &mut Id, name: &mut String| {
        (*id, *name) = (renamed[id], free_name(name, ' ', |name| names.contains(name)));
        names.insert(name.clone());
    };
    copied.drives.iter_mut().for_each(|it| adopt(&mut it.id, &mut it.name));
    copied.programs.iter_mut().for_each(|it| adopt(&mut it.id, &mut it.name));
    copied.resources.iter_mut().for_each(|it| adopt(&mut it.id, &mut it.name));
    let follow = |id: &mut Id| *id = renamed.get(id).or(reused.get(id)).copied().unwrap_or(*id);
    copied.each_binder(|id, _| *id = ids.fresh());
    copied.each_list_of_needs(|needs| needs.iter_mut().for_each(|need| follow(&mut need.resource)));
    for step in copied.steps_mut() {
        if let Deed::Delegate(Some(drive)) | Deed::Switch { drive: Some(drive), .. } = &mut step.deed {
            follow(drive);
        }
    }
    let placed = copied.cards().map(|card| card.0).collect();
    into.drives.extend(copied.drives);
    into.programs.extend(copied.programs);
    into.resources.extend(copied.resources);
    placed
}
