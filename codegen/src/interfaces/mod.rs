//! The game model as a typed interface in another language, for a game that loads the JSON export.

pub(crate) mod cpp;
pub(crate) mod csharp;
pub(crate) mod gdscript;
pub(crate) mod typescript;

use std::collections::BTreeSet;

use ethogram_runtime::internal::Needs;
use ethogram_runtime::internal::definition::{Action, Choice, EventKind, Parameter, Sensor};
use ethogram_runtime::{ActionId, Program, SensorId, Type};

/// What a game has to offer: all of its own model, or what the behaviours use of the arena's.
pub(crate) struct GameInterface<'a> {
    pub name: &'a str,
    /// Those that the rest mention, each with its number in a [`Type::Choice`].
    pub choices: Vec<(u32, &'a Choice)>,
    pub sensors: Vec<&'a Sensor>,
    pub actions: Vec<OfferedAction<'a>>,
    /// Without the project's own.
    pub events: Vec<&'a EventKind>,
    pub programs: &'a [Program],
}

pub(crate) struct OfferedAction<'a> {
    pub action: &'a Action,
    /// The places of the outputs that some behaviour puts into a variable.
    pub used_outputs: BTreeSet<usize>,
}

impl<'a> GameInterface<'a> {
    /// There must be at least one program, and all must be of one project.
    pub fn of(programs: &'a [Program]) -> Self {
        let model = programs[0].definition();
        let needs = Vec::from_iter(programs.iter().map(Program::needs));
        let is_offered = |is_needed: &dyn Fn(&Needs) -> bool| !model.arena || needs.iter().any(is_needed);

        let sensors = model.sensors.iter().zip((0..).map(SensorId));
        let sensors = sensors.filter(|(_, id)| is_offered(&|needs| needs.sensors.contains(id))).map(|it| it.0);
        let actions = model.actions.iter().zip((0..).map(ActionId));
        let actions = actions.filter(|(_, id)| is_offered(&|needs| needs.actions.contains(id))).map(|(action, id)| {
            let outputs = needs.iter().flat_map(|needs| &needs.outputs).filter(|output| output.0 == id);
            OfferedAction { action, used_outputs: outputs.map(|output| output.1).collect() }
        });
        let mut events: Vec<&EventKind> = Vec::new();
        for (program, needs) in programs.iter().zip(&needs) {
            for (place, event) in program.definition().events.iter().enumerate().filter(|(_, event)| !event.own) {
                let is_wanted = !model.arena || needs.events.iter().any(|id| id.index() == place);
                if is_wanted && events.iter().all(|known| known.name != event.name) {
                    events.push(event);
                }
            }
        }
        let mut interface = Self {
            name: &model.game,
            choices: Vec::new(),
            sensors: sensors.collect(),
            actions: actions.collect(),
            events,
            programs,
        };
        let mentioned = Vec::from_iter(interface.types());
        interface.choices =
            (0..).zip(&model.choices).filter(|(number, _)| mentioned.contains(&Type::Choice(*number))).collect();
        interface
    }

    fn types(&self) -> impl Iterator<Item = Type> {
        let of_sensors = self.sensors.iter().flat_map(|sensor| &sensor.parameters);
        let of_actions = self.actions.iter().flat_map(|it| it.action.parameters.iter().chain(&it.action.outputs));
        let of_events = self.events.iter().flat_map(|event| &event.fields);
        let parameters = of_sensors.chain(of_actions).chain(of_events).map(|parameter: &Parameter| parameter.ty);
        parameters.chain(self.sensors.iter().map(|sensor| sensor.ty))
    }

    /// Its place among [`choices`](Self::choices).
    pub fn place_of_choice(&self, number: u32) -> usize {
        self.choices.iter().position(|choice| choice.0 == number).unwrap_or_default()
    }
}
