//! "Find cover, then go to what was found", in a game model whose actions have outputs.

use ethogram_core::Project;
use ethogram_core::project::*;

use crate::draw::{Branch, action_with, offered, project, sequence, tree, variable};

pub fn model() -> GameModel {
    let quality =
        Parameter { range: Some(Range(0.0, 10.0)), default: "5".into(), ..Parameter::new("quality", Type::Whole) };
    let outputs = vec![Parameter::new("spot", Type::Thing), quality, Parameter::new("unwanted", Type::YesNo)];
    let go_to = vec![Parameter::new("target", Type::Thing), Parameter::new("hurry", Type::Number)];
    GameModel {
        name: "Shelter".into(),
        actions: vec![Action { outputs, ..offered("find_cover", true, Vec::new()) }, offered("go_to", true, go_to)],
        ..GameModel::default()
    }
}

/// "Hide" calls "Scout", which finds cover and gives it back, and then goes there.
pub fn shelter() -> Project {
    let find = Invocation::new("find_cover", &[]).putting("spot", "found").putting("quality", "safety");
    let mut scout = tree("Scout", Branch::leaf("Search", NodeKind::Action(find)));
    scout.variables = vec![Variable { output: true, ..variable("found", Type::Thing) }];

    let ask = Branch::leaf("Ask", NodeKind::Call(Invocation::new("Scout", &[]).putting("found", "cover")));
    let go = action_with("go_to", &[("target", "cover"), ("hurry", "safety")]);
    let mut hide = tree("Hide", sequence(vec![ask, go]));
    hide.variables = vec![variable("cover", Type::Thing)];

    let mut project = project(model(), vec![hide, scout]);
    project.variables = vec![variable("safety", Type::Number)];
    project
}
