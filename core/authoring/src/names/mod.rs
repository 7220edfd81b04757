//! Renaming things, wherever they are used.

mod rename;
mod silenced;
pub mod stage;

use ethogram_compiler::references::Subject;
use ethogram_model::project::{Named, Project};
pub use rename::rename;

/// The present name of something else of the same kind that used to have this name.
pub fn once_called(project: &Project, subject: &Subject, name: &str) -> Option<String> {
    fn among<'a, T: Named + 'a>(mut others: impl Iterator<Item = &'a T>, name: &str) -> Option<String> {
        others.find(|it| it.former_names().iter().any(|former| former == name)).map(|it| it.name().to_owned())
    }
    let model = project.game_model();
    match subject {
        Subject::Sensor(own) => among(model.sensors.iter().filter(|it| it.name != *own), name),
        Subject::Action(own) => among(model.actions.iter().filter(|it| it.name != *own), name),
        Subject::Event(own) => among(model.events.iter().chain(&project.events).filter(|it| it.name != *own), name),
        Subject::Variable { behaviour, name: own } => {
            let all = behaviour.map_or(Some(&project.variables), |id| Some(&project.behaviour(id)?.variables))?;
            among(all.iter().filter(|it| it.name != *own), name)
        }
        Subject::Behaviour(own) => among(project.behaviours.iter().filter(|it| it.id != *own), name),
        Subject::Variant { behaviour, id } => {
            among(project.behaviour(*behaviour)?.variants.iter().filter(|it| it.id != *id), name)
        }
        Subject::Expression(own) => among(project.expressions.iter().filter(|it| it.id != *own), name),
        Subject::Character(own) => among(project.characters.iter().filter(|it| it.id != *own), name),
        Subject::Part { behaviour, id } => {
            let mut others = project.behaviour(*behaviour)?.parts().filter(|part| part.id() != *id);
            others.find(|part| part.former_names().iter().any(|former| former == name))?.name().map(str::to_owned)
        }
        Subject::Choice(_) | Subject::Option { .. } | Subject::Parameter { .. } => None,
    }
}
