//! Checks characters, and makes a breed of each.

use ethogram_compiler::compile::ArenaScope;
use ethogram_model::project::offer::{GROUPS, KIND, Offer};
use ethogram_model::project::stage::{Character, Senses, View};
use ethogram_model::project::{Behaviour, Ids};

use super::scope::Names;
use super::{Preparer, limits};
use crate::arena::geometry::Point;
use crate::arena::stage::{Breed, Cone, Family, Kind, Tuning};

impl<'a> Preparer<'a> {
    pub(super) fn breeds(&mut self) -> Vec<Breed> {
        let all = &self.project.characters;
        if all.len() > limits::MAX_CHARACTERS {
            let message = format!("There are more than the limit of {} characters.", limits::MAX_CHARACTERS);
            self.error("over-limit", message, "Remove some.");
        }
        self.distinct("character", all.iter().map(|character| (Some(character.id), &*character.name)));
        let checked = all.iter().take(limits::MAX_CHARACTERS).enumerate();
        let mut breeds: Vec<Breed> =
            checked.map(|(place, each)| self.checked_breed(each, self.families[place])).collect();
        self.part = None;
        breeds.push(self.breed(Character::new(Ids::seeded(0).fresh(), ""), self.families[breeds.len()]));
        breeds
    }

    /// What each option of the game model's kinds stands for.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        self.offer.options(KIND).iter().map(|name| self.kind_named(name)).collect()
    }

    fn kind_named(&self, name: &str) -> Kind {
        let mut characters = self.project.characters.iter().take(limits::MAX_CHARACTERS);
        match (characters.position(|character| character.name == name), GROUPS.iter().position(|group| *group == name))
        {
            (Some(place), _) => Kind::Character(self.families[place]),
            (None, Some(1)) => Kind::Enemy,
            (None, Some(2)) => Kind::Friend,
            _ => Kind::Anything,
        }
    }

    pub(super) fn kind(&mut self, name: &str) -> Option<Kind> {
        self.option(KIND, "character", name).map(|option| self.kind_named(&self.offer.options(KIND)[option]))
    }

    /// One character, and not a group of them.
    pub(super) fn character(&mut self, name: &str) -> Option<u16> {
        match self.kind(name)? {
            Kind::Character(family) => Some(family.kind),
            _ => self.found(None, "character", name, std::iter::empty()),
        }
    }

    pub(super) fn behaviour(&mut self, name: &str) -> Option<&'a Behaviour> {
        let known = self.project.behaviours.iter().map(|behaviour| behaviour.name.as_str());
        self.found(self.project.behaviour_named(name), "behaviour", name, known)
    }

    fn checked_breed(&mut self, character: &'a Character, family: Family) -> Breed {
        self.part = Some(character.id);
        self.check_parent(character);
        character.behaviour.iter().for_each(|name| _ = self.behaviour(name));
        self.within("The size", character.size, limits::SIZE);
        self.within("The speed", character.speed, limits::SPEED);
        self.check_senses(&character.senses);
        self.check_properties(character);
        let mut breed = self.breed(character.clone(), family);
        breed.team = self.team(&character.team);
        breed.tuning = self.usual_tuning(character);
        for field in &character.fields {
            self.within("The strength of a field", field.strength, limits::STRENGTH);
            self.within("The reach of a field", field.reach, limits::SIGHT);
            self.within("The time in which a field fades", field.fade, limits::SECONDS);
            breed.fields.extend(self.kind(&field.kind).map(|kind| (kind, field.clone())));
        }
        if !character.keys.is_empty() {
            let scope = ArenaScope::new(self.project, self.offer.clone(), &[]);
            let names = Names::of(&scope);
            for binding in &character.keys {
                self.context = format!("For the key {}: ", binding.key);
                breed.keys.extend(self.order(&names, &binding.action).map(|order| (binding.key.clone(), order)));
            }
            self.context.clear();
        }
        breed
    }

    fn check_senses(&mut self, senses: &Senses) {
        for view in &senses.views {
            self.within("The angle of a field of view", view.angle, limits::ANGLE);
            self.within("The range of a field of view", view.range, limits::SIGHT);
            self.within("The direction of a field of view", view.direction, limits::DIRECTION);
        }
        for ray in &senses.rays {
            self.within("The range of a ray", ray.range, limits::SIGHT);
            self.within("The direction of a ray", ray.direction, limits::DIRECTION);
        }
        self.within("The radius of perception", senses.radius, limits::SIGHT);
        self.within("The range of hearing", senses.hearing, limits::HEARING);
        senses
            .forgets_after
            .into_iter()
            .for_each(|seconds| self.within("The time to forget", seconds, limits::SECONDS));
    }

    fn check_properties(&mut self, character: &Character) {
        self.distinct("property", character.properties.iter().map(|property| (None, &*property.name)));
        for property in &character.properties {
            let (name, range) = (&property.name, property.range);
            if Offer::reserves(name) {
                let message = format!("The property “{name}” has the name of one of the arena's sensors.");
                self.error("duplicate-name", message, "Rename it.");
            }
            self.within(&format!("The least “{name}”"), range.0, limits::PROPERTY);
            self.within(&format!("The greatest “{name}”"), range.1, range.0..=*limits::PROPERTY.end());
            self.within(&format!("The rate of “{name}”"), property.rate, limits::PROPERTY);
        }
    }

    fn breed(&self, character: Character, family: Family) -> Breed {
        let (senses, properties) = (&character.senses, &character.properties);
        let cones = senses.views.iter().map(|view| Cone {
            direction: Point::towards(view.direction as f32),
            cosine_of_half: Point::towards(view.angle as f32 / 2.0).x,
            range: view.range as f32,
        });
        let widest = self.project.characters.iter().map(|other| other.size).fold(0.0, f64::max);
        let any_is_solid = self.project.characters.iter().any(|other| other.solid);
        let felt = ((character.size + widest) / 2.0 + 0.05).max(if any_is_solid { 1.5 } else { 0.0 });
        let ranges = senses.views.iter().map(|view| view.range).chain(senses.rays.iter().map(|ray| ray.range + 0.5));
        let edges = senses
            .views
            .iter()
            .map(|view| Point::towards(view.direction as f32).heading().abs() + view.angle as f32 / 2.0);
        // A ray can strike what lies beside its line, and a margin covers rounding.
        let widest_angle = if senses.rays.is_empty() { edges.fold(0.0, f32::max).min(180.0) } else { 180.0 };
        let ahead = senses.views.iter().find(|view| view.direction == 0.0);
        let plain =
            |view: &View| (view.range as f32 * 0.999, Point::towards(view.angle as f32 / 2.0).x.max(0.0) + 0.001);
        Breed {
            plain_view: ahead.map_or((0.0, 1.0), plain),
            all_round: senses.radius.max(felt) as f32 * 1.001,
            widest_cosine: Point::towards(widest_angle).x - 0.01,
            family,
            program: None,
            tuning: Tuning::default(),
            team: 0,
            radius: character.size as f32 / 2.0,
            slots: self
                .offer
                .properties
                .iter()
                .map(|name| properties.iter().position(|own| own.name == *name))
                .collect(),
            properties: properties.iter().map(|each| each.initial.max(each.range.0).min(each.range.1) as f32).collect(),
            has_rates: properties.iter().any(|property| property.rate != 0.0),
            cones: cones.collect(),
            rays: senses.rays.iter().map(|ray| (Point::towards(ray.direction as f32), ray.range as f32)).collect(),
            range: ranges.fold(senses.radius.max(felt), f64::max) as f32,
            fields: Vec::new(),
            keys: Vec::new(),
            character,
        }
    }
}
