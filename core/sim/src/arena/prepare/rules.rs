//! Checks a scenario's rules, and makes a law of each.

use ethogram_model::project::offer::{PROPERTY, ZONE};
use ethogram_model::project::stage::{Effect, Occasion, Rule, Scenario};
use ethogram_model::project::{Audience, Formula, Invocation, Parameter, Topic, Type};

use super::scope::Names;
use super::{Preparer, limits};
use crate::arena::geometry::Area;
use crate::arena::script::Script;
use crate::arena::stage::{Act, Hearers, Kind, Law, Trigger};
use crate::arena::ticks_in;

/// What a rule can name.
#[derive(Clone, Copy)]
struct Setting<'a, 'n> {
    scenario: &'a Scenario,
    zones: &'a [Option<Area>],
    names: &'a Names<'n>,
    has_subject: bool,
}

impl Preparer<'_> {
    pub(super) fn laws(&mut self, scenario: &Scenario, zones: &[Option<Area>], names: &Names<'_>) -> Vec<Law> {
        let (setting, mut laws) = (Setting { scenario, zones, names, has_subject: true }, Vec::new());
        for (zone, event) in scenario.zones.iter().filter_map(|zone| Some((zone, zone.tells.as_ref()?))) {
            self.context = format!("In what the zone “{}” tells: ", zone.name);
            let [first, last] = zone.corners();
            let then = Vec::from_iter(self.sending(event, &Audience::Myself, setting));
            laws.push(Law { who: Some(Kind::Anything), on: Trigger::IsTold(Area(first, last)), when: None, then });
        }
        for (rule, number) in scenario.rules.iter().zip(1..) {
            self.context = format!("In rule {number}: ");
            laws.extend(self.law(rule, Setting { has_subject: !rule.who.is_empty(), ..setting }));
        }
        laws
    }

    fn law(&mut self, rule: &Rule, setting: Setting<'_, '_>) -> Option<Law> {
        let who = setting.has_subject.then(|| self.kind(&rule.who)).flatten();
        if matches!(who, Some(Kind::Enemy | Kind::Friend)) {
            self.error(
                "misplaced",
                format!("It cannot be about “{}”, since that depends on who asks.", rule.who),
                "Choose a character.",
            );
        }
        if let Some(Kind::Character(family)) = who {
            self.warn_if_absent(family.kind, setting.scenario);
        }
        if matches!(rule.on, Occasion::Touches(_) | Occasion::Enters(_) | Occasion::Does(_)) {
            self.needs_subject(setting);
        }
        let is_tested = !rule.when.is_blank() || rule.on == Occasion::Holds;
        let when = is_tested.then(|| self.script(setting.names, &rule.when, &Parameter::new("condition", Type::YesNo)));
        let on = match &rule.on {
            Occasion::Start => Some(Trigger::At(0)),
            Occasion::Touches(kind) => self.kind(kind).map(Trigger::Touches),
            Occasion::Enters(zone) => self.zone(zone, setting).map(Trigger::Enters),
            Occasion::Does(action) => self.verb(action).map(Trigger::Does),
            Occasion::Every(seconds) => Some(Trigger::Every(self.period_ms(*seconds))),
            Occasion::After(seconds) => Some(Trigger::At(self.ticks(*seconds))),
            Occasion::Holds => Some(Trigger::Holds),
        };
        if on.is_some() && rule.then.is_empty() {
            self.warn("empty-node", Vec::new(), "It has no effect.", "Add one with “Then…”, or delete the rule.");
        }
        let then = rule.then.iter().filter_map(|effect| self.effect(effect, setting)).collect();
        Some(Law { who, on: on?, when, then })
    }

    fn warn_if_absent(&mut self, kind: u16, scenario: &Scenario) {
        let Some(character) = self.project.characters.get(usize::from(kind)) else { return };
        if !scenario.can_hold(self.project, character) {
            let message = format!("It is about “{}”, and none is placed or spawned here.", character.name);
            let remedy = "Place one, or make the rule about another or about the scenario.";
            self.warn("never-triggered", vec![Topic::Character(character.id)], message, remedy);
        }
    }

    fn ticks(&mut self, seconds: f64) -> u32 {
        self.within("The number of seconds", seconds, limits::SECONDS);
        ticks_in(seconds).max(1)
    }

    fn period_ms(&mut self, seconds: f64) -> u64 {
        self.within("The number of seconds", seconds, limits::SECONDS);
        ((seconds * 1000.0).round() as u64).max(crate::arena::TICK_MS)
    }

    fn needs_subject(&mut self, setting: Setting<'_, '_>) {
        if !setting.has_subject {
            self.error("missing-part", "It does not say whom it is about.", "Choose a character for it.");
        }
    }

    fn zone(&mut self, name: &str, setting: Setting<'_, '_>) -> Option<Area> {
        let found = self.offer.option(ZONE, name).and_then(|option| setting.zones[option]);
        self.found(found, "zone", name, setting.scenario.zones.iter().map(|zone| &*zone.name))
    }

    fn whom(&mut self, whom: &Formula, setting: Setting<'_, '_>) -> Script {
        if whom.is_blank() {
            self.needs_subject(setting);
        }
        self.script(
            setting.names,
            whom,
            &Parameter { default: "myself".into(), ..Parameter::new("target", Type::Thing) },
        )
    }

    fn effect(&mut self, effect: &Effect, setting: Setting<'_, '_>) -> Option<Act> {
        let (names, amount) = (setting.names, Parameter::new("amount", Type::Number));
        Some(match effect {
            Effect::Change { whom, property, by: value } | Effect::Set { whom, property, to: value } => Act::Property {
                whom: self.whom(whom, setting),
                value: self.script(names, value, &amount),
                property: self.option(PROPERTY, "property", property)?,
                adds: matches!(effect, Effect::Change { .. }),
            },
            Effect::Spawn { character, count, zone } => {
                let (kind, zone) = (self.character(character), self.zone(zone, setting));
                Act::Spawn {
                    count: self.script(names, count, &Parameter::new("count", Type::Number)),
                    kind: kind?,
                    zone: zone?,
                }
            }
            Effect::Move { whom, zone } => {
                Act::Move { whom: self.whom(whom, setting), zone: self.zone(zone, setting)? }
            }
            Effect::Remove { whom } => Act::Remove(self.whom(whom, setting)),
            Effect::Send { event, to } => self.sending(event, to, setting)?,
            Effect::Add { measure, amount: value } => {
                let known = setting.scenario.measures.iter().map(|measure| measure.name.as_str());
                let found = self.found(known.clone().position(|name| name == measure), "measure", measure, known);
                let value = self.script(names, value, &amount);
                Act::Add(found?, value)
            }
            Effect::End => Act::End,
        })
    }

    fn sending(&mut self, given: &Invocation, to: &Audience, setting: Setting<'_, '_>) -> Option<Act> {
        let (names, vocabulary) = (setting.names, &setting.names.vocabulary);
        let known = vocabulary.events().map(|event| event.name.as_str());
        let event = self.found(vocabulary.event(&given.name), "event", &given.name, known)?;
        if matches!(to, Audience::Team | Audience::Within(_)) {
            self.needs_subject(setting);
        }
        let to = match to {
            Audience::Myself => Hearers::Thing(self.whom(&Formula::default(), setting)),
            Audience::Thing(thing) => Hearers::Thing(self.whom(thing, setting)),
            Audience::Everyone => Hearers::Everyone,
            Audience::Team => Hearers::Team,
            Audience::Within(distance) => {
                Hearers::Within(self.script(names, distance, &Parameter::new("distance", Type::Number)))
            }
        };
        Some(Act::Send { event: event.name.as_str().into(), fields: self.arguments(names, given, &event.fields), to })
    }
}
