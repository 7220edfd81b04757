//! Renames a property, zone, route or measure, and finds its uses.

use ethogram_compiler::finding::Site;
use ethogram_compiler::references::{Replacement, StageName, rewrite, sites_where, use_present_names};
use ethogram_model::Refusal;
use ethogram_model::project::offer::{ANYWHERE, OWN_ROUTE, Offer};
use ethogram_model::project::{Id, Project, Topic};

use super::silenced::rename_topic;

/// By its place in the list of the character or scenario that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Property(usize),
    Zone(usize),
    Route(usize),
    Measure(usize),
}

impl Part {
    pub fn place(self) -> usize {
        let (Self::Property(place) | Self::Zone(place) | Self::Route(place) | Self::Measure(place)) = self;
        place
    }

    fn at(mut self, other: usize) -> Self {
        let (Self::Property(place) | Self::Zone(place) | Self::Route(place) | Self::Measure(place)) = &mut self;
        *place = other;
        self
    }

    /// How a reference knows it.
    fn known_as(self, owner: Id, name: &str) -> StageName<'_> {
        match self {
            Self::Property(_) => StageName::Property(name),
            Self::Zone(_) => StageName::Zone(name),
            Self::Route(_) => StageName::Route(name),
            Self::Measure(_) => StageName::Measure { scenario: owner, name },
        }
    }
}

/// The parts of other characters or scenarios that have the same name, which to a behaviour are the same thing.
///
/// Those of a character's own kinds are left out, since they follow it.
pub fn namesakes(project: &Project, owner: Id, part: Part) -> Vec<(Id, Part)> {
    all_namesakes(project, owner, part).into_iter().filter(|&(other, _)| !is_kind_of(project, other, owner)).collect()
}

fn is_kind_of(project: &Project, kind: Id, parent: Id) -> bool {
    project.character(kind).is_some_and(|kind| project.counts_as(kind, parent))
}

fn all_namesakes(project: &Project, owner: Id, part: Part) -> Vec<(Id, Part)> {
    let own = names(project, owner, part);
    let name = own.get(part.place()).filter(|_| !matches!(part, Part::Measure(_)));
    let owners = project.characters.iter().map(|it| it.id).chain(project.scenarios.iter().map(|it| it.id));
    let theirs = |other| Some((other, part.at(names(project, other, part).iter().position(|it| Some(it) == name)?)));
    owners.filter(|&other| other != owner).filter_map(theirs).collect()
}

/// The places that use a part's name, each once.
pub fn uses(project: &Project, owner: Id, part: Part) -> Vec<Site> {
    let Some(name) = names(project, owner, part).into_iter().nth(part.place()) else { return Vec::new() };
    sites_where(project, |reference| reference.on_stage == Some(part.known_as(owner, &name)))
}

/// Renames a part and its namesakes, so that every behaviour follows. A refusal changes nothing.
pub fn rename_everywhere(project: &mut Project, owner: Id, part: Part, new: &str) -> Result<(), Refusal> {
    let mut draft = project.clone();
    let mut all = namesakes(project, owner, part);
    all.push((owner, part));
    // A kind's override follows its parent's property, so the parents go first.
    all.sort_by_key(|&(owner, _)| project.character(owner).map(|character| project.lineage(character).count()));
    for (owner, part) in all {
        rename(&mut draft, owner, part, new)?;
    }
    *project = draft;
    Ok(())
}

/// Behaviours follow the new name, unless another character or scenario still has the old one.
pub fn rename(project: &mut Project, owner: Id, part: Part, new: &str) -> Result<(), Refusal> {
    let (siblings, place) = (names(project, owner, part), part.place());
    let Some(old) = siblings.get(place).filter(|old| *old != new) else { return Ok(()) };
    let is_reserved = match part {
        Part::Property(_) | Part::Measure(_) => Offer::reserves(new),
        Part::Zone(_) => new == ANYWHERE,
        Part::Route(_) => new == OWN_ROUTE,
    };
    if new.trim().is_empty() {
        return Err(Refusal("It needs a name.".into()));
    } else if is_reserved || siblings.iter().any(|name| name == new) || is_in_family(project, owner, new) {
        return Err(Refusal(format!("The name “{new}” is taken. Choose another.")));
    }
    if let Part::Measure(_) = part {
        // It keeps no former name by which its uses could be found afterwards.
        let measure = Some(part.known_as(owner, old));
        rewrite(project, |reference| (reference.on_stage == measure).then(|| Replacement::Name(new.to_owned())));
    }
    let topic = match part {
        Part::Property(_) => Topic::Property,
        Part::Zone(_) => Topic::Zone,
        Part::Route(_) => Topic::Route,
        Part::Measure(_) => Topic::Measure,
    };
    let behaviours_follow = !matches!(part, Part::Measure(_)) && namesakes(project, owner, part).is_empty();
    rename_topic(project, topic, [old, new], |key| behaviours_follow || key.at == Some(owner));
    let mut overrides = all_namesakes(project, owner, part);
    overrides.retain(|&(other, _)| is_kind_of(project, other, owner));
    for (owner, part) in overrides.into_iter().chain([(owner, part)]) {
        redeclare(project, owner, part, new).ok_or_else(Refusal::gone)?;
    }
    use_present_names(project);
    Ok(())
}

/// Whether a character inherits a property of this name, or one of its kinds has one.
fn is_in_family(project: &Project, owner: Id, property: &str) -> bool {
    let mut family = project.characters.iter().filter(|character| project.counts_as(character, owner));
    family.any(|character| project.completed(character).property(property).is_some())
}

fn redeclare(project: &mut Project, owner: Id, part: Part, new: &str) -> Option<()> {
    let character = project.characters.iter_mut().find(|character| character.id == owner);
    let scenario = project.scenarios.iter_mut().find(|scenario| scenario.id == owner);
    let (name, formerly) = match part {
        Part::Property(place) => character?.properties.get_mut(place).map(|it| (&mut it.name, Some(&mut it.formerly))),
        Part::Zone(place) => scenario?.zones.get_mut(place).map(|it| (&mut it.name, Some(&mut it.formerly))),
        Part::Route(place) => scenario?.routes.get_mut(place).map(|it| (&mut it.name, Some(&mut it.formerly))),
        Part::Measure(place) => scenario?.measures.get_mut(place).map(|it| (&mut it.name, None)),
    }?;
    let old = std::mem::replace(name, new.to_owned());
    if let Some(formerly) = formerly {
        formerly.retain(|former| former != new && *former != old);
        formerly.push(old);
    }
    Some(())
}

fn names(project: &Project, owner: Id, part: Part) -> Vec<String> {
    let characters = project.characters.iter().filter(|character| character.id == owner);
    let scenarios = project.scenarios.iter().filter(|scenario| scenario.id == owner);
    match part {
        Part::Property(_) => characters.flat_map(|it| &it.properties).map(|it| it.name.clone()).collect(),
        Part::Zone(_) => scenarios.flat_map(|it| &it.zones).map(|it| it.name.clone()).collect(),
        Part::Route(_) => scenarios.flat_map(|it| &it.routes).map(|it| it.name.clone()).collect(),
        Part::Measure(_) => scenarios.flat_map(|it| &it.measures).map(|it| it.name.clone()).collect(),
    }
}
