//! What cannot work in a scenario, although the scenario runs: those in it require something that it does not have.

mod crowding;
mod requirements;

use std::collections::{BTreeMap, BTreeSet};

use ethogram_compiler::finding::{Finding, Lack, Site};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::offer::{GROUPS, KIND, Offer, ROUTE, ZONE};
use ethogram_model::project::stage::Placement;
use ethogram_model::project::{Behaviour, Character, Id, Project, Scenario, Variant, find_named};

use self::requirements::{Collector, Requirement};

/// Warnings about these scenarios of the project, whose kinds of character must be complete.
pub fn lacks(vocabulary: &Vocabulary<'_>, scenarios: &[Scenario]) -> Vec<Finding> {
    if scenarios.is_empty() {
        return Vec::new();
    }
    let project = vocabulary.project;
    let offer = Offer::new(project);
    let mut collector = Collector::new(vocabulary, &offer);
    let everywhere = Presence::of(project, project.scenarios.iter().flat_map(|scenario| cast(project, scenario)));
    let mut findings = Vec::new();
    for scenario in scenarios {
        let cast = cast(project, scenario);
        let here = Presence::of(project, cast.iter().copied());
        let contents = Contents { scenario, offer: &offer, here: &here, everywhere: &everywhere };
        // Each lack is told once, with all the placed things that have it.
        let mut lacks = BTreeMap::<Lack, Vec<Id>>::new();
        for actor in &cast {
            let Some(behaviour) = actor.behaviour(vocabulary) else { continue };
            let requirements = collector.requirements(behaviour, actor.variant(project, behaviour), actor.placement);
            for lack in requirements.iter().filter_map(|&requirement| contents.lack(actor, requirement, &requirements))
            {
                lacks.entry(lack).or_default().extend(actor.placement.map(|placement| placement.id));
            }
        }
        lacks.extend(crowding::lacks(vocabulary, scenario, &cast).into_iter().map(|lack| (lack, Vec::new())));
        for (lack, mut related) in lacks {
            related.dedup();
            findings.push(Finding {
                related,
                ..lack.warning(project, Site { part: Some(scenario.id), ..Site::default() })
            });
        }
    }
    findings
}

/// A thing that is placed, or that a rule spawns.
#[derive(Clone, Copy)]
struct Actor<'p> {
    character: &'p Character,
    placement: Option<&'p Placement>,
}

fn cast<'p>(project: &'p Project, scenario: &'p Scenario) -> Vec<Actor<'p>> {
    let actor = |(name, placement): (&String, _)| {
        find_named(&project.characters, name).map(|character| Actor { character, placement })
    };
    scenario.cast().filter_map(actor).collect()
}

impl<'p> Actor<'p> {
    /// There is none for one that a player or a script drives.
    fn behaviour<'v>(&self, vocabulary: &Vocabulary<'v>) -> Option<&'v Behaviour> {
        if self.placement.is_some_and(|placement| placement.player || !placement.script.is_empty()) {
            return None;
        }
        let own = self.placement.and_then(|placement| placement.behaviour.as_ref());
        vocabulary.called(own.or(self.character.behaviour.as_ref())?)
    }

    fn variant(&self, project: &'p Project, behaviour: &'p Behaviour) -> Option<&'p Variant> {
        match self.placement {
            Some(placement) => project.variant_of(placement),
            None => behaviour.variant_named(self.character.variant.as_ref()?),
        }
    }

    /// It is blank for one that has none.
    fn team(&self) -> &'p str {
        self.placement.and_then(|placement| placement.team.as_deref()).unwrap_or(&self.character.team)
    }
}

/// The characters and teams that take part.
#[derive(Default)]
struct Presence<'p> {
    characters: BTreeSet<&'p str>,
    teams: BTreeSet<&'p str>,
}

impl<'p> Presence<'p> {
    fn of(project: &'p Project, cast: impl Iterator<Item = Actor<'p>>) -> Self {
        let mut presence = Self::default();
        for actor in cast {
            presence.characters.extend(project.lineage(actor.character).map(|character| character.name.as_str()));
            presence.teams.extend(Some(actor.team()).filter(|team| !team.is_empty()));
        }
        presence
    }

    /// Whether anything here can be of this kind, as the actor sees it.
    fn has(&self, kind: &str, actor: &Actor<'_>) -> bool {
        let [anything, enemy, friend] = GROUPS;
        self.characters.contains(kind)
            || kind == anything
            || (kind == enemy && self.teams.iter().any(|team| *team != actor.team()))
            || (kind == friend && !actor.team().is_empty())
    }
}

struct Contents<'a> {
    scenario: &'a Scenario,
    offer: &'a Offer,
    here: &'a Presence<'a>,
    everywhere: &'a Presence<'a>,
}

impl Contents<'_> {
    fn lack(&self, actor: &Actor<'_>, requirement: Requirement, all: &BTreeSet<Requirement>) -> Option<Lack> {
        let character = || actor.character.name.clone();
        let name = |choice: &str, option: u32| self.offer.options(choice).get(option as usize);
        let undrawn = |route: &String| {
            let is_drawn = find_named(&self.scenario.routes, route).is_some_and(|route| !route.points.is_empty());
            (!is_drawn).then(|| Lack::Route { character: character(), route: Some(route.clone()) })
        };
        match requirement {
            Requirement::OwnRoute => match actor.placement.and_then(|placement| placement.route.as_ref()) {
                None => Some(Lack::Route { character: character(), route: None }),
                // A name that is not here at all is an error already.
                Some(route) => find_named(&self.scenario.routes, route).and_then(|_| undrawn(route)),
            },
            Requirement::Route(option) => undrawn(name(ROUTE, option)?),
            Requirement::Zone(option) => {
                let zone = name(ZONE, option).filter(|zone| self.scenario.zones.iter().all(|it| it.name != **zone))?;
                Some(Lack::Zone { character: character(), zone: Some(zone.clone()) })
            }
            Requirement::ActsOn(option) | Requirement::LooksFor(option) => {
                let target = name(KIND, option).filter(|kind| !self.here.has(kind, actor))?;
                // One behaviour serves many scenarios, and may well ask first whether there is any.
                let asks =
                    [Requirement::LooksFor(option), Requirement::AsksFor(Some(option)), Requirement::AsksFor(None)];
                let is_careful = asks.iter().any(|requirement| all.contains(requirement));
                (!is_careful || !self.everywhere.has(target, actor))
                    .then(|| Lack::Target { character: character(), target: target.clone() })
            }
            Requirement::AsksFor(_) => None,
        }
    }
}
