//! The names that a behaviour can use, and what each stands for.

mod bound;
mod expressions;
mod family;
mod outputs;

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use ethogram_model::project::offer::{Offer, Sense};
use ethogram_model::project::{
    Action, Behaviour, Choice, Event, GameModel, Id, Named, NamedExpression, Project, Range, Sensor, Type,
};
use ethogram_runtime::EventId;

pub use self::bound::{Bound, Origin, Tunable};
pub use self::family::{Demand, Family, Member, Source, channel_id, matches_goal};
pub use outputs::DeclaredOutput;

/// Places in a list, by present name and then by former name. The first of two namesakes wins.
#[derive(Default)]
pub struct Index(HashMap<String, usize>);

impl Index {
    fn of<'a, T: Named + 'a>(items: impl Iterator<Item = &'a T> + Clone) -> Self {
        let present = items.clone().enumerate().map(|(place, item)| (item.name(), place));
        let former =
            items.enumerate().flat_map(|(place, item)| item.former_names().iter().map(move |name| (&**name, place)));
        Self::of_pairs(present.chain(former))
    }

    fn of_pairs<'a>(pairs: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut index = HashMap::new();
        for (name, place) in pairs {
            index.entry(name.to_owned()).or_insert(place);
        }
        Self(index)
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }
}

pub(crate) struct Shared<'a> {
    model: Cow<'a, GameModel>,
    /// What each sensor means, if they are the arena's.
    senses: Vec<Sense>,
    pub sensors: Index,
    pub actions: Index,
    pub events: Index,
    pub choices: Index,
    pub behaviours: Index,
    pub variables: Index,
    pub expressions: Index,
    options: Vec<Index>,
    /// The declared events under each dotted prefix: `noise` has `noise.loud`.
    families: HashMap<String, Vec<EventId>>,
}

/// What a name stands for. Each number is a place in the list that declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Parameter(usize),
    Variable(usize),
    AgentVariable(usize),
    /// One of the names that only some places have.
    Bound(usize),
    /// A named condition, value or query.
    Expression(usize),
    Sensor(usize),
    /// A choice, and one of its options.
    Option(usize, usize),
    /// Among the game model's events followed by the project's.
    Event(usize),
    /// An event, and one of its fields.
    Field(usize, usize),
    /// A node or state.
    Part(Id),
}

/// A parameter or variable, as a drop-down offers it.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    pub name: &'a str,
    pub ty: &'a Type,
    pub range: Option<Range>,
    pub meaning: Meaning,
}

#[derive(Clone)]
pub struct Vocabulary<'a> {
    pub project: &'a Project,
    pub behaviour: Option<&'a Behaviour>,
    /// The named expression whose parameters are in scope.
    pub expression: Option<&'a NamedExpression>,
    pub(crate) shared: Rc<Shared<'a>>,
    local: Rc<Local<'a>>,
    pub bound: Rc<Vec<Bound<'a>>>,
    /// Whether `it` has a meaning outside a count or best.
    pub is_considering: bool,
}

#[derive(Default)]
struct Local<'a> {
    parameters: Index,
    variables: Index,
    /// Built when it is first asked for, since most behaviours name no part in an expression.
    parts: std::cell::OnceCell<HashMap<&'a str, Vec<Id>>>,
}

impl<'a> Vocabulary<'a> {
    /// The names that the whole project sees.
    pub fn new(project: &'a Project) -> Self {
        match project.model.of_team() {
            Some(model) => Self::of_model(project, Cow::Borrowed(model), Vec::new()),
            None => {
                let offer = Offer::new(project);
                Self::of_model(project, Cow::Owned(offer.model.followed_by(&project.additions)), offer.senses)
            }
        }
    }

    pub(crate) fn of_model(project: &'a Project, model: Cow<'a, GameModel>, senses: Vec<Sense>) -> Self {
        let options = |choice: &Choice| {
            let place = |name: &str| choice.options.iter().position(|option| option == name);
            let former = choice.renamed.iter().filter_map(|(old, new)| Some((old.as_str(), place(new)?)));
            Index::of_pairs(choice.options.iter().map(String::as_str).zip(0..).chain(former))
        };
        let mut families: HashMap<String, Vec<EventId>> = HashMap::new();
        for (event, id) in model.events.iter().chain(&project.events).zip(0..) {
            prefixes(&event.name).for_each(|prefix| families.entry(prefix.to_owned()).or_default().push(EventId(id)));
        }
        let shared = Shared {
            families,
            sensors: Index::of(model.sensors.iter()),
            actions: Index::of(model.actions.iter()),
            events: Index::of(model.events.iter().chain(&project.events)),
            choices: Index::of_pairs(model.choices.iter().map(|choice| choice.name.as_str()).zip(0..)),
            behaviours: Index::of(project.behaviours.iter()),
            variables: Index::of(project.variables.iter()),
            expressions: Index::of(project.expressions.iter()),
            options: model.choices.iter().map(options).collect(),
            model,
            senses,
        };
        Self {
            project,
            behaviour: None,
            expression: None,
            shared: Rc::new(shared),
            local: Rc::default(),
            bound: Rc::default(),
            is_considering: false,
        }
    }

    /// The same, with a behaviour's own parameters, variables, nodes and states.
    pub fn within(&self, behaviour: &'a Behaviour) -> Self {
        let local = Local {
            parameters: Index::of_pairs(behaviour.parameters.iter().map(|parameter| parameter.name.as_str()).zip(0..)),
            variables: Index::of(behaviour.variables.iter()),
            parts: Default::default(),
        };
        Self { behaviour: Some(behaviour), local: Rc::new(local), bound: self.inherited(behaviour), ..self.clone() }
    }

    /// The names that the whole project sees, for use beside a behaviour that may not last as long.
    pub fn outermost<'b>(&self) -> Vocabulary<'b>
    where
        'a: 'b,
    {
        let (project, shared) = (self.project, Rc::clone(&self.shared));
        Vocabulary {
            project,
            behaviour: None,
            expression: None,
            shared,
            local: Rc::default(),
            bound: Rc::default(),
            is_considering: false,
        }
    }

    pub fn model(&self) -> &GameModel {
        &self.shared.model
    }

    pub fn sensor(&self, name: &str) -> Option<&Sensor> {
        self.shared.sensors.get(name).map(|place| &self.model().sensors[place])
    }

    /// What the sensor in this place means, if it is one of the arena's.
    pub fn sense(&self, place: usize) -> Option<Sense> {
        self.shared.senses.get(place).copied()
    }

    pub fn action(&self, name: &str) -> Option<&Action> {
        self.shared.actions.get(name).map(|place| &self.model().actions[place])
    }

    pub fn choice(&self, name: &str) -> Option<&Choice> {
        self.shared.choices.get(name).map(|place| &self.model().choices[place])
    }

    /// The option of this type that has or had a name.
    pub fn option(&self, ty: &Type, name: &str) -> Option<Meaning> {
        let Type::Choice(choice) = ty else { return None };
        let choice = self.shared.choices.get(choice)?;
        Some(Meaning::Option(choice, self.shared.options[choice].get(name)?))
    }

    pub fn called(&self, name: &str) -> Option<&'a Behaviour> {
        self.shared.behaviours.get(name).map(|place| &self.project.behaviours[place])
    }

    /// The game model's events, and then the project's.
    pub fn events(&self) -> impl Iterator<Item = &Event> + Clone {
        self.model().events.iter().chain(&self.project.events)
    }

    pub fn event(&self, name: &str) -> Option<&Event> {
        self.shared.events.get(name).map(|place| self.event_at(place))
    }

    /// The declared events whose names go on from this one after a dot.
    pub fn family(&self, name: &str) -> &[EventId] {
        self.shared.families.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn event_at(&self, place: usize) -> &Event {
        let offered = &self.model().events;
        offered.get(place).unwrap_or_else(|| &self.project.events[place - offered.len()])
    }

    /// The behaviour's parameters and variables, and then those of the agent's variables that have one value.
    pub fn stored(&self) -> Vec<Stored<'a>> {
        let (parameters, variables) = self.behaviour.map_or((0, 0), |own| (own.parameters.len(), own.variables.len()));
        let agent = (0..self.project.variables.len()).map(Meaning::AgentVariable);
        let agent = agent.filter(|&meaning| self.per_thing(meaning).is_none());
        let own = (0..parameters).map(Meaning::Parameter).chain((0..variables).map(Meaning::Variable));
        let all = (0..self.bound.len()).rev().map(Meaning::Bound).chain(own).chain(agent);
        all.filter_map(|meaning| self.stored_as(meaning)).collect()
    }

    pub fn stored_as(&self, meaning: Meaning) -> Option<Stored<'a>> {
        let variable = match meaning {
            Meaning::Parameter(place) => {
                let parameter = self.behaviour?.parameters.get(place)?;
                return Some(Stored { name: &parameter.name, ty: &parameter.ty, range: parameter.range, meaning });
            }
            Meaning::Bound(place) => return self.stored_bound(place),
            Meaning::Variable(place) => self.behaviour?.variables.get(place)?,
            Meaning::AgentVariable(place) => self.project.variables.get(place)?,
            _ => return None,
        };
        Some(Stored { name: &variable.name, ty: &variable.ty, range: variable.range, meaning })
    }

    /// What a bare name stands for: a parameter, variable, agent's variable, named expression, sensor or option.
    ///
    /// They are looked for in that order, and present names before former ones. Where a choice is expected, its options come before names of
    /// other types.
    pub fn meaning(&self, name: &str, expected: Option<&Type>) -> Option<Meaning> {
        let values = [
            self.bound_named(name, true),
            self.local.parameters.get(name).map(Meaning::Parameter),
            self.local.variables.get(name).map(Meaning::Variable),
            self.bound_named(name, false),
            self.shared.variables.get(name).map(Meaning::AgentVariable),
            self.shared.expressions.get(name).map(Meaning::Expression),
            self.shared.sensors.get(name).map(Meaning::Sensor),
        ];
        let mut values = values.into_iter().flatten();
        let value = values.clone().find(|&meaning| self.name_of(meaning) == name).or_else(|| values.next());
        let option_of =
            |choice: usize| self.shared.options[choice].get(name).map(|option| Meaning::Option(choice, option));
        if let Some(option) = expected.and_then(|ty| self.option(ty, name))
            && value.and_then(|value| self.type_of_name(value)).as_ref() != expected
        {
            return Some(option);
        }
        value.or_else(|| (0..self.shared.options.len()).find_map(option_of))
    }

    pub fn type_of_name(&self, meaning: Meaning) -> Option<Type> {
        match meaning {
            Meaning::Expression(place) => Some(self.project.expressions[place].means.ty().clone()),
            Meaning::Sensor(place) => Some(self.model().sensors[place].ty.clone()),
            Meaning::Option(choice, _) => Some(Type::Choice(self.model().choices[choice].name.clone())),
            Meaning::Field(event, field) => Some(self.event_at(event).fields[field].ty.clone()),
            _ => self.stored_as(meaning).map(|stored| stored.ty.clone()),
        }
    }

    /// The present name.
    pub fn name_of(&self, meaning: Meaning) -> &str {
        match meaning {
            Meaning::Expression(place) => &self.project.expressions[place].name,
            Meaning::Sensor(place) => &self.model().sensors[place].name,
            Meaning::Option(choice, option) => &self.model().choices[choice].options[option],
            Meaning::Event(place) => &self.event_at(place).name,
            Meaning::Field(event, field) => &self.event_at(event).fields[field].name,
            Meaning::Part(id) => self.behaviour.and_then(|own| own.part(id)?.name_in_expressions()).unwrap_or(""),
            _ => self.stored_as(meaning).map_or("", |stored| stored.name),
        }
    }

    /// The behaviour's nodes or states with this name, or failing that, the states that once had it.
    pub fn parts_named(&self, name: &str) -> &[Id] {
        self.parts().get(name).map_or(&[], Vec::as_slice)
    }

    pub fn parts(&self) -> &HashMap<&'a str, Vec<Id>> {
        self.local.parts.get_or_init(|| {
            let mut parts: HashMap<&str, Vec<Id>> = HashMap::new();
            let all = || self.behaviour.into_iter().flat_map(Behaviour::parts);
            for (name, id) in all().filter_map(|part| Some((part.name_in_expressions()?, part.id()))) {
                parts.entry(name).or_default().push(id);
            }
            for part in all() {
                for former in part.former_names() {
                    parts.entry(former).or_insert_with(|| vec![part.id()]);
                }
            }
            parts
        })
    }
}

/// A remedy for an unknown name: the likeliest misspelling, or else `otherwise`.
pub fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>, otherwise: &str) -> String {
    // Bounded, so that a project full of unknown names is still checked in linear time.
    const MOST_COMPARED: usize = 300;
    let lowered = name.to_lowercase();
    let near = known.take(MOST_COMPARED).filter(|other| name.len() <= 100 && other.len().abs_diff(name.len()) <= 3);
    let distances = near.map(|other| (strsim::osa_distance(&lowered, &other.to_lowercase()), other));
    match distances.min() {
        Some((distance, other)) if distance <= name.chars().count() / 3 => format!("Did you mean “{other}”?"),
        _ => otherwise.to_owned(),
    }
}

/// `a.b.c` has `a.b` and `a`.
pub fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('.').map(|(dot, _)| &name[..dot])
}

/// The names by which a trigger can ask for an event: `a.b` and then `a`, for `a.b`.
pub fn family_names(event: &str) -> impl Iterator<Item = &str> {
    std::iter::once(event).chain(prefixes(event))
}
