//! Gives those in a scenario the variant that one arm of an experiment tries.

use ethogram_model::project::{Behaviour, Character, Id, Project, Variant, Venue, find_named, is_name_of};

/// Some of one behaviour's variants, tried in one venue.
#[derive(Clone, Debug, PartialEq)]
pub struct Variants {
    pub venue: Venue,
    pub behaviour: Id,
    /// None stands for the defaults.
    pub tried: Vec<Option<Id>>,
    /// In a scenario, only this character and its kinds are given them. With none, all who run the behaviour are.
    pub given_to: Option<Id>,
}

impl Variants {
    /// The name of a variant, which is blank for the defaults, and the project in which it is tried.
    pub(super) fn arm(&self, project: &Project, tried: Option<Id>) -> Result<(String, Project), String> {
        let behaviour = project.behaviour(self.behaviour).ok_or("The behaviour no longer exists. Choose another.")?;
        let variant = tried.map(|id| behaviour.variant(id).ok_or("A variant no longer exists. Choose again."));
        let name = variant.transpose()?.map_or_else(String::new, |variant| variant.name.clone());
        let arranged = match self.venue {
            Venue::Bench(id) => (id == behaviour.id).then(|| project.clone()),
            Venue::Scenario(id) => self.in_scenario(project, id, behaviour, &name),
        };
        arranged.map(|project| (name, project)).ok_or_else(|| {
            let character = self.given_to.and_then(|id| project.character(id));
            let nobody = character.map_or("Nobody".into(), |character| format!("No “{}”", character.name));
            let place = project.venue_name(self.venue);
            format!(
                "{nobody} runs “{}” in “{place}”, so its variants would all do alike. Choose another place.",
                behaviour.name
            )
        })
    }

    /// There is none if nobody there is given the variant.
    fn in_scenario(&self, project: &Project, id: Id, behaviour: &Behaviour, variant: &str) -> Option<Project> {
        let project = &*project.with_completed_kinds();
        let is_chosen = |character: &Character| self.given_to.is_none_or(|id| project.counts_as(character, id));
        let runs_it = |name: &String| is_name_of(&project.behaviours, name, behaviour);
        let is_given = |character: &Character| is_chosen(character) && character.behaviour.iter().any(runs_it);
        let mut arranged = project.clone();
        for character in arranged.characters.iter_mut().filter(|character| is_given(character)) {
            character.variant = Some(variant.to_owned());
        }

        let scenario = arranged.scenarios.iter_mut().find(|scenario| scenario.id == id)?;
        let mut is_tried = scenario.cast().any(|(name, placement)| {
            placement.is_none() && find_named(&project.characters, name).is_some_and(is_given)
        });
        for placement in &mut scenario.things {
            if project.behaviour_of(placement).is_some_and(|run| run.id == behaviour.id)
                && find_named(&project.characters, &placement.character).is_some_and(is_chosen)
            {
                is_tried = true;
                placement.variant = Some(variant.to_owned());
                // A placed one's own value would hide the difference that is asked about.
                placement.arguments.retain(|parameter, _| !self.varies(behaviour, parameter));
            }
        }
        is_tried.then_some(arranged)
    }

    fn varies(&self, behaviour: &Behaviour, parameter: &str) -> bool {
        let gives_it = |variant: &Variant| behaviour.value_in(variant, parameter).is_some();
        self.tried.iter().flatten().filter_map(|&id| behaviour.variant(id)).any(gives_it)
    }
}
