//! What a game did to an agent between two ticks, worked out from the agent before and after.

use ethogram_compiler::words;
use ethogram_model::project::Given;
use ethogram_runtime::Agent;

use crate::bench::to_json;

#[derive(Default)]
pub(super) struct Difference {
    /// They do the same on the bench.
    pub inputs: Vec<Given>,
    /// Lines for the log.
    pub remarks: Vec<String>,
}

impl Difference {
    pub fn reloaded(after: &Agent) -> Self {
        Self { inputs: vec![Given::state(&after.save())], remarks: vec!["The game reloaded or restored it".into()] }
    }

    /// Variables go by name, so that a test that is made from the run can be read and edited.
    pub fn between(before: &Agent, after: &Agent) -> Self {
        let definition = after.program().definition();
        let mut difference = Self::default();
        let mut imitation = before.clone();
        for variable in definition.behaviours[0].scope.variables.iter().chain(&definition.agent.variables) {
            let name = &variable.name;
            let Some(value) = after.variable(name).filter(|&value| imitation.variable(name) != Some(value)) else {
                continue;
            };
            let _ = imitation.set_variable(name, value);
            let input = Given::Variable(name.clone(), to_json(definition, variable.ty, value));
            difference.remarks.push(format!("From the game: {}", words::given(&input)));
            difference.inputs.push(input);
        }
        if imitation.save() != after.save() {
            difference.inputs = vec![Given::state(&after.save())];
            difference.remarks.extend(other_change(before, after));
        }
        difference
    }
}

fn other_change(before: &Agent, after: &Agent) -> Option<String> {
    if before.is_running() && !after.is_running() {
        Some("The game stopped it".into())
    } else if before.variant_name() != after.variant_name() {
        Some(match after.variant_name() {
            "" => "The game took its variant away".into(),
            name => format!("The game gave it the variant “{name}”"),
        })
    } else {
        // A team gives its orders before every tick, and the diagram shows them.
        (!after.program().has_team()).then(|| "The game changed it between two ticks".into())
    }
}
