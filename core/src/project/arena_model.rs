//! The game model that the arena offers to a project.

use super::{Choice, GameModel, Project};

pub(super) fn arena_model(project: &Project) -> GameModel {
    let options = project.characters.iter().map(|character| character.name.clone()).collect();
    let kinds = Choice { name: "Kind".into(), options, ..Choice::default() };
    GameModel { name: "Arena".into(), choices: vec![kinds], ..GameModel::default() }
}
