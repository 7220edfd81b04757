//! The game model that the arena offers to a project. It follows from the project's characters and scenarios.

mod actions;
mod relations;
mod sensors;

use std::collections::{BTreeMap, HashSet};

pub use actions::Verb;
pub use relations::{Placeholder, Relation};
pub use sensors::Sense;

use super::{Choice, Event, GameModel, Parameter, Project, Range, Sensor, Type};

pub const KIND: &str = "Kind";
pub const ZONE: &str = "Zone";
pub const ROUTE: &str = "Route";
pub const PROPERTY: &str = "Property";
const SPEED: &str = "Speed";
pub const MARK: &str = "Mark";

/// The kinds that follow the characters' names.
pub const GROUPS: [&str; 3] = [ANYTHING, "Enemy", "Friend"];
pub const ANYTHING: &str = "Anything";
/// The first zone, which is the whole map.
pub const ANYWHERE: &str = "Anywhere";
/// The first route, which is the one given to the placed character.
pub const OWN_ROUTE: &str = "Own";
/// Each speed, as a multiple of the character's.
pub const SPEEDS: [(&str, f32); 3] = [("Walk", 1.0), ("Run", 1.5), ("Creep", 0.5)];
pub const NOISE: &str = "noise";
pub const HIT: &str = "hit";
pub const IS_NIGHT: &str = "is_night";

/// The arena's game model, with what each of its sensors means. Its actions are in the order of [`Verb::all`].
#[derive(Clone, Debug)]
pub struct Offer {
    pub model: GameModel,
    pub senses: Vec<Sense>,
    /// The names of all characters' properties, which [`Sense::Own`] and [`Sense::Of`] count through.
    pub properties: Vec<String>,
}

impl Offer {
    /// What behaviours can use.
    pub fn new(project: &Project) -> Self {
        let properties = project.characters.iter().flat_map(|character| &character.properties);
        let property_choice = choice(PROPERTY, properties.map(|property| (&*property.name, &*property.formerly)));
        let zones = project.scenarios.iter().flat_map(|scenario| &scenario.zones);
        let routes = project.scenarios.iter().flat_map(|scenario| &scenario.routes);
        let characters = project.characters.iter().map(|character| (&*character.name, &*character.formerly));
        let choices = vec![
            choice(KIND, characters.chain(fixed(GROUPS))),
            choice(ZONE, fixed([ANYWHERE]).chain(zones.map(|zone| (&*zone.name, &*zone.formerly)))),
            choice(ROUTE, fixed([OWN_ROUTE]).chain(routes.map(|route| (&*route.name, &*route.formerly)))),
            choice(SPEED, fixed(SPEEDS.map(|speed| speed.0))),
            choice(MARK, fixed(["Visited", "Danger", "Goal", "Home"])),
        ];
        let has_properties = !property_choice.options.is_empty();
        let actions = Verb::all().filter(|&verb| has_properties || verb != Verb::Change).map(Verb::action).collect();
        let model = GameModel { name: "Arena".into(), choices, actions, events: events(), ..GameModel::default() };
        let mut offer = Self { model, senses: Vec::new(), properties: property_choice.options.clone() };
        offer.model.descriptors = super::descriptor::for_arena();
        sensors::for_agents().for_each(|(sense, sensor)| offer.add(sense, sensor));
        offer.add_properties(project, &property_choice);
        offer.model.choices.extend(has_properties.then_some(property_choice));
        offer
    }

    /// The same, with what only a scenario's rules and measures can ask.
    pub fn for_rules<'a>(mut self, measures: impl Iterator<Item = &'a str>) -> Self {
        let has_properties = !self.properties.is_empty();
        let offered = sensors::for_rules().filter(|(sense, _)| has_properties || *sense != Sense::Total);
        offered.for_each(|(sense, sensor)| self.add(sense, sensor));
        for (name, number) in measures.zip(0..) {
            let help = "What rules have added to this measure so far.";
            self.add(Sense::Measure(number), sensors::sensor(name, Type::Number, &[], "Measures", help));
        }
        self
    }

    /// Whether a property or measure cannot have this name, because one of the arena's sensors does.
    pub fn reserves(name: &str) -> bool {
        sensors::names().any(|reserved| reserved == name)
    }

    pub fn options(&self, choice: &str) -> &[String] {
        self.model.choices.iter().find(|each| each.name == choice).map_or(&[], |choice| &choice.options)
    }

    /// The number of an option, by its present name or a former one.
    pub fn option(&self, choice: &str, name: &str) -> Option<usize> {
        let choice = self.model.choices.iter().find(|each| each.name == choice)?;
        let place = |name: &str| choice.options.iter().position(|option| option == name);
        place(name).or_else(|| place(choice.renamed.get(name)?))
    }

    /// The property that the sensor of this name reads, the agent's own or another thing's.
    pub fn property_read_by(&self, sensor: &str) -> Option<&str> {
        let place = self.model.sensors.iter().position(|each| each.name == sensor)?;
        let (Sense::Own(number) | Sense::Of(number)) = self.senses[place] else { return None };
        Some(&self.properties[number as usize])
    }

    /// A name that is taken is left out, so that one clash does not stop every behaviour from compiling.
    fn add(&mut self, sense: Sense, sensor: Sensor) {
        if !sensor.name.trim().is_empty() && self.model.sensors.iter().all(|other| other.name != sensor.name) {
            self.senses.push(sense);
            self.model.sensors.push(sensor);
        }
    }

    fn add_properties(&mut self, project: &Project, choice: &Choice) {
        for (name, number) in choice.options.iter().zip(0..).filter(|(name, _)| !Self::reserves(name)) {
            let all = project.characters.iter().flat_map(|character| &character.properties);
            let ranges = all.filter(|property| property.name == *name).map(|property| property.range);
            let range = ranges.fold(Range(0.0, 0.0), |a, b| Range(a.0.min(b.0), a.1.max(b.1)));
            let former = || choice.renamed.iter().filter(|(_, present)| *present == name).map(|(former, _)| former);
            let own = sensors::sensor(name, Type::Number, &[], "Properties", &format!("Its own {name}."));
            self.add(Sense::Own(number), Sensor { range: Some(range), formerly: former().cloned().collect(), ..own });
            let help = format!("A thing's {name} when it was last seen, or 0.");
            let of = sensors::sensor(&format!("{name}_of"), Type::Number, &[Takes::Thing], "Properties", &help);
            let formerly = former().map(|former| format!("{former}_of")).collect();
            self.add(Sense::Of(number), Sensor { range: Some(range), formerly, ..of });
        }
    }
}

fn fixed<const N: usize>(names: [&str; N]) -> impl Iterator<Item = (&str, &[String])> {
    names.into_iter().map(|name| (name, &[][..]))
}

fn choice<'a>(name: &str, options: impl Iterator<Item = (&'a str, &'a [String])>) -> Choice {
    let mut choice = Choice { name: name.into(), options: Vec::new(), renamed: BTreeMap::new() };
    let mut seen = HashSet::new();
    for (option, formerly) in options.filter(|(option, _)| !option.trim().is_empty()) {
        if seen.insert(option) {
            choice.options.push(option.into());
        }
        choice.renamed.extend(formerly.iter().map(|former| (former.clone(), option.into())));
    }
    choice.renamed.retain(|former, _| !seen.contains(former.as_str()));
    choice
}

fn events() -> Vec<Event> {
    let event = |name: &str, field: Parameter, help: &str| Event {
        name: name.into(),
        fields: vec![field],
        category: "Perceiving".into(),
        help: help.into(),
        ..Event::default()
    };
    vec![
        event(NOISE, Parameter::new("place", Type::Thing), "It heard a noise."),
        event(HIT, Parameter::new("damage", Type::Number), "It was attacked, by the sender."),
    ]
}

/// A parameter in the tables of sensors and actions.
#[derive(Clone, Copy)]
enum Takes {
    Kind,
    Thing,
    Target,
    /// A thing with another name.
    Named(&'static str),
    /// A thing with a name, which is nothing unless it is given.
    Optional(&'static str),
    Position,
    Zone,
    Route,
    Speed,
    Mark,
    Property,
    Text,
    /// Its name, default, least, greatest and unit.
    Number(&'static str, f64, f64, f64, &'static str),
}

impl Takes {
    fn parameter(self) -> Parameter {
        let with = |name, ty, default: &str| Parameter { default: default.into(), ..Parameter::new(name, ty) };
        let option = |name, choice: &str, default| with(name, Type::Choice(choice.into()), default);
        match self {
            Self::Kind => option("kind", KIND, ANYTHING),
            Self::Thing => Parameter::new("thing", Type::Thing),
            Self::Target => Parameter::new("target", Type::Thing),
            Self::Named(name) => Parameter::new(name, Type::Thing),
            Self::Optional(name) => with(name, Type::Thing, "nothing"),
            Self::Position => Parameter::new("position", Type::Position),
            Self::Zone => option("zone", ZONE, ANYWHERE),
            Self::Route => option("route", ROUTE, OWN_ROUTE),
            Self::Speed => option("speed", SPEED, "Walk"),
            Self::Mark => option("mark", MARK, "Visited"),
            Self::Property => option("property", PROPERTY, ""),
            Self::Text => with("text", Type::Text, "\"Hello\""),
            Self::Number(name, default, least, most, unit) => Parameter {
                range: Some(Range(least, most)),
                unit: unit.into(),
                ..with(name, Type::Number, &default.to_string())
            },
        }
    }
}
