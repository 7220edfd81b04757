//! Matching a program with scripts by name, once for all the agents that have both.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use ethogram_runtime::internal::definition::{Action, EventKind, Parameter, Sensor};
use ethogram_runtime::{EventId, Program, SensorId, Type};
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::members::{Declared, Member, Sort, is_spelt_alike, members_of};
use crate::values::{Converter, Form, type_name};

/// The member that stands for a sensor, an action or an event.
pub struct Link {
    /// Its place among the scripts.
    pub script: usize,
    pub identifier: StringName,
    pub sort: Sort,
    pub takes_action: bool,
    pub parameters: Vec<Form>,
    pub answer: Form,
}

pub struct Binding {
    pub program: Program,
    scripts: Vec<InstanceId>,
    /// By the program's ids. There is none for one that it does not use.
    pub sensors: Vec<Option<Link>>,
    pub actions: Vec<Option<Link>>,
    pub signals: Vec<(EventId, Link)>,
    /// Each of the game model's by its name, and those in use by their members' too.
    pub sensor_ids: FxHashMap<StringName, SensorId>,
    pub signal_names: SignalNames,
}

/// Making one takes about as long as a tick, and none may outlast the engine, so they are kept here.
pub struct SignalNames {
    pub ticked: StringName,
    pub stopped: StringName,
    pub continued: StringName,
    pub state_entered: StringName,
    pub state_exited: StringName,
}

thread_local! {
    static IN_USE: RefCell<Vec<Weak<Binding>>> = RefCell::default();
}

pub fn is_same_program(one: &Program, other: &Program) -> bool {
    std::ptr::eq(one.definition(), other.definition())
}

impl Binding {
    /// The error has a sentence for each thing that is missing or differs.
    pub fn of(program: &Program, scripts: &[Gd<Script>]) -> Result<Rc<Self>, Vec<String>> {
        let ids = Vec::from_iter(scripts.iter().map(Gd::instance_id));
        let fits = |known: &Rc<Self>| is_same_program(&known.program, program) && known.scripts == ids;
        if let Some(known) = IN_USE.with_borrow(|all| all.iter().filter_map(Weak::upgrade).find(fits)) {
            return Ok(known);
        }
        let binding = Rc::new(Binder::new(program, scripts).bind(ids)?);
        IN_USE.with_borrow_mut(|all| {
            all.retain(|known| known.strong_count() > 0);
            all.push(Rc::downgrade(&binding));
        });
        Ok(binding)
    }
}

struct Binder<'a> {
    converter: Converter<'a>,
    members: Vec<Vec<Member>>,
}

impl<'a> Binder<'a> {
    fn new(program: &'a Program, scripts: &[Gd<Script>]) -> Self {
        Self { converter: Converter { program, is_flat: false }, members: scripts.iter().map(members_of).collect() }
    }

    fn bind(&self, scripts: Vec<InstanceId>) -> Result<Binding, Vec<String>> {
        let program = self.converter.program;
        let definition = program.definition();
        let needs = program.needs();
        let mut problems = Vec::new();
        let mut noting = |link: Result<Link, String>| link.map_err(|problem| problems.push(problem)).ok();

        let mut sensors = Vec::from_iter(definition.sensors.iter().map(|_| None));
        for id in &needs.sensors {
            sensors[id.index()] = noting(self.sensor(&definition.sensors[id.index()]));
        }
        let mut actions = Vec::from_iter(definition.actions.iter().map(|_| None));
        for id in &needs.actions {
            actions[id.index()] = noting(self.action(&definition.actions[id.index()]));
        }
        let mut signals = Vec::new();
        for (place, event) in definition.events.iter().enumerate().filter(|(_, event)| !event.own) {
            let id = EventId::from_index(place);
            let link = self.signal(event).filter(|link| link.is_ok() || needs.events.contains(&id));
            signals.extend(link.and_then(&mut noting).map(|link| (id, link)));
        }
        if !problems.is_empty() {
            return Err(problems);
        }

        let by_member =
            sensors.iter().enumerate().filter_map(|(id, link)| Some((link.as_ref()?.identifier.clone(), id)));
        let by_name = definition.sensors.iter().enumerate().map(|(id, sensor)| (StringName::from(&sensor.name), id));
        let sensor_ids = by_member.chain(by_name).map(|(name, id)| (name, SensorId::from_index(id))).collect();
        let signal_names = SignalNames {
            ticked: "ticked".into(),
            stopped: "stopped".into(),
            continued: "continued".into(),
            state_entered: "state_entered".into(),
            state_exited: "state_exited".into(),
        };
        Ok(Binding { program: program.clone(), scripts, sensors, actions, signals, sensor_ids, signal_names })
    }

    /// The first script that has the name is taken. Within it, the exact name is best, and then the likelier sort.
    fn find(&self, name: &str, sorts: &[Sort], is_action: bool) -> Option<(usize, &Member)> {
        self.members.iter().enumerate().find_map(|(script, members)| {
            let is_named = |member: &&Member| {
                member.name() == name || (member.noted_name.is_none() && is_spelt_alike(&member.identifier, name))
            };
            let named = members.iter().filter(|member| sorts.contains(&member.sort)).filter(is_named);
            let best = named.min_by_key(|member| (member.name() != name, member.looks_like_action() != is_action))?;
            Some((script, best))
        })
    }

    fn sensor(&self, sensor: &Sensor) -> Result<Link, String> {
        let what = format!("sensor “{}”", sensor.name);
        let wanted = self.converter.wanted(sensor.ty);
        let Some((script, member)) = self.find(&sensor.name, &[Sort::Property, Sort::Method], false) else {
            let takes = self.takes(&sensor.parameters);
            return Err(match sensor.parameters[..] {
                [] => format!("No script has the {what}. Add a property or a method that gives {wanted}."),
                _ => format!("No script has the {what}. Add a method that takes {takes}, and gives {wanted}."),
            });
        };
        let link = self.link(&what, script, member, &sensor.parameters)?;
        let answer = self.form(sensor.ty, &member.answer, true);
        Ok(Link { answer: answer.map_err(|given| format!("The {what} has to give {wanted}, and {given}."))?, ..link })
    }

    fn action(&self, action: &Action) -> Result<Link, String> {
        let what = format!("action “{}”", action.name);
        let Some((script, member)) = self.find(&action.name, &[Sort::Method], true) else {
            let takes = match (action.lasting || !action.outputs.is_empty(), &action.parameters[..]) {
                (true, []) => "an EthogramAction".into(),
                (true, parameters) => format!("an EthogramAction; {}", self.takes(parameters)),
                (false, parameters) => self.takes(parameters),
            };
            return Err(format!("No script has the {what}. Add a method that takes {takes}."));
        };
        self.link(&what, script, member, &action.parameters)
    }

    /// An event needs no signal, since the game can send it by name.
    fn signal(&self, event: &EventKind) -> Option<Result<Link, String>> {
        let (script, member) = self.find(&event.name, &[Sort::Signal], false)?;
        Some(self.link(&format!("event “{}”", event.name), script, member, &event.fields))
    }

    fn link(&self, what: &str, script: usize, member: &Member, wanted: &[Parameter]) -> Result<Link, String> {
        let identifier = &member.identifier;
        let most = member.parameters.len();
        let place_of =
            |wanted: &Parameter| member.parameters.iter().position(|it| is_spelt_alike(&it.name, &wanted.name));
        let has_notes_of_them = member.notes.contains_key("parameters") || member.notes.contains_key("fields");
        let places: Option<Vec<_>> = wanted.iter().map(place_of).collect();
        let is_shuffled = !has_notes_of_them && places.is_some_and(|places| !places.is_sorted());
        if is_shuffled || !(most.saturating_sub(member.optional)..=most).contains(&wanted.len()) {
            let names = Vec::from_iter(member.parameters.iter().map(|declared| declared.name.as_str())).join(", ");
            return Err(format!("The {what} takes {}, and a script has {identifier}({names}).", self.takes(wanted)));
        }
        let forms = wanted.iter().zip(&member.parameters).map(|(parameter, declared)| {
            self.form(parameter.ty, declared, member.sort == Sort::Signal).map_err(|given| {
                let wanted = self.converter.wanted(parameter.ty);
                format!("In the {what}, “{}” has to be {wanted}, and {given}.", parameter.name)
            })
        });
        Ok(Link {
            script,
            identifier: identifier.into(),
            sort: member.sort,
            takes_action: member.takes_action,
            parameters: forms.collect::<Result<_, _>>()?,
            answer: Form::Usual,
        })
    }

    fn takes(&self, parameters: &[Parameter]) -> String {
        let each = parameters.iter().map(|it| format!("“{}” as {}", it.name, self.converter.wanted(it.ty)));
        if parameters.is_empty() { "no values".into() } else { Vec::from_iter(each).join("; ") }
    }

    /// The error ends a sentence with what the script has instead.
    fn form(&self, ty: Type, declared: &Declared, is_from_script: bool) -> Result<Form, String> {
        Ok(match (ty, declared.ty) {
            _ if declared.is_void => return Err("the script gives nothing".into()),
            (Type::Choice(_), VariantType::INT) => self.options(ty, declared)?,
            (Type::Position, VariantType::VECTOR2) => Form::Vector2,
            (Type::Position, VariantType::VECTOR3) => Form::Vector3,
            (Type::Thing, VariantType::OBJECT) => Form::Node,
            (Type::Number, VariantType::INT) | (Type::Thing, VariantType::VECTOR2 | VariantType::VECTOR3)
                if is_from_script =>
            {
                Form::Usual
            }
            (_, VariantType::NIL)
            | (Type::YesNo, VariantType::BOOL)
            | (Type::Whole, VariantType::INT)
            | (Type::Whole | Type::Number, VariantType::FLOAT)
            | (Type::Choice(_) | Type::Text, VariantType::STRING | VariantType::STRING_NAME)
            | (Type::Things, VariantType::ARRAY) => Form::Usual,
            (_, other) => return Err(format!("the script has the type {}", type_name(other))),
        })
    }

    /// An enum's constants go by name, so the designer can reorder the options. A plain int is an option's place.
    fn options(&self, ty: Type, declared: &Declared) -> Result<Form, String> {
        let options = self.converter.options(ty);
        let Some(enumeration) = &declared.enumeration else {
            return match &*declared.class {
                "" => Ok(Form::Options((0..options.len() as i64).collect())),
                class => Err(format!("the enum {class} is not at the top of a script")),
            };
        };
        let number_of = |option: &String| {
            let named = enumeration.options.iter().filter(|(name, _)| name == option || is_spelt_alike(name, option));
            let best = named.min_by_key(|(name, _)| name != option);
            best.map(|&(_, number)| number).ok_or_else(|| format!("the enum {} lacks “{option}”", enumeration.name))
        };
        options.iter().map(number_of).collect::<Result<_, _>>().map(Form::Options)
    }
}
