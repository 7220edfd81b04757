//! Two releases of a small game. The build script exports the second.

use ethogram_core::Project;
use ethogram_core::project::*;

use super::draw::{self, Branch, *};

/// How many actions “Swarm” runs at once in the first release.
pub const SWARM: usize = 12;

fn known_as(name: &str, branch: Branch) -> Branch {
    branch.with(|node| node.id = id(name))
}

fn together(name: &str, children: Vec<Branch>) -> Branch {
    known_as(name, group(GroupOp::And, Pace::Together, false, children))
}

fn behaviour(name: &str, root: Branch) -> Behaviour {
    Behaviour { id: id(name), ..tree(name, root) }
}

/// Its parameter `keen` changes its type, and `motto` its texts. The variant gives each another value than the default.
fn tuned(is_patched: bool) -> Behaviour {
    let (ty, [usual, keen]) = if is_patched { (Type::YesNo, ["no", "yes"]) } else { (Type::Whole, ["1", "2"]) };
    let motto = if is_patched { "\"Onward\"" } else { "\"Forward\"" };
    let parameter = |name, ty, default: &str| Parameter { default: default.into(), ..Parameter::new(name, ty) };
    let values = [("keen", keen), ("motto", "\"Charge\""), ("pace", "2")];
    let values = values.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
    Behaviour {
        parameters: vec![
            parameter("keen", ty, usual),
            parameter("motto", Type::Text, motto),
            parameter("pace", Type::Whole, "1"),
        ],
        variants: vec![Variant { values, ..Variant::new(id("elite"), "Elite") }],
        ..behaviour("Tuned", known_as("march", action("walk")))
    }
}

/// The patch takes away the guard's watch, its text and its variable `spare`, renames `foe`, and thins the swarm.
pub fn release(is_patched: bool) -> Project {
    let foe = if is_patched { "enemy" } else { "foe" };
    let mut duties = vec![known_as("walk", action("walk"))];
    duties.extend((!is_patched).then(|| known_as("watch", action("watch"))));
    let remark = if is_patched { "\"All quiet!\"" } else { "\"All quiet.\"" };
    let steps = vec![
        known_as("notice", set(foe, "nearest")),
        known_as("remark", set("remark", remark)),
        together("duties", duties),
    ];
    let buzzing =
        (0..if is_patched { 1 } else { SWARM }).map(|number| known_as(&format!("buzz{number}"), action("watch")));
    let model = GameModel {
        name: "Patched".into(),
        sensors: vec![sensor("nearest", Type::Thing)],
        actions: vec![offered("walk", true, vec![]), offered("watch", true, vec![])],
        ..GameModel::default()
    };
    let guard = behaviour("Guard", known_as("steps", sequence(steps)));
    let swarm = behaviour("Swarm", together("all", buzzing.collect()));
    let mut project = draw::project(model, vec![guard, swarm, tuned(is_patched)]);
    let formerly = Vec::from_iter(is_patched.then(|| "foe".to_owned()));
    project.variables = vec![Variable { formerly, ..variable(foe, Type::Thing) }, variable("remark", Type::Text)];
    project.variables.extend((!is_patched).then(|| variable("spare", Type::Whole)));
    project
}
