//! Two behaviours of one project, one of which passes an order to the other. The build script exports each.

use ethogram_core::Project;
use ethogram_core::project::*;

use super::draw::{self, Branch, sequence, set, tree, variable, wait};

pub fn project() -> Project {
    let options = ["Creep", "Run"].map(String::from).into();
    let gait = Choice { name: "Gait".into(), options, ..Choice::default() };
    let model = GameModel { name: "Orders".into(), choices: vec![gait], ..GameModel::default() };
    let order = Invocation::new("order", &[("paces", "7"), ("gait", "Run")]);
    let send = NodeKind::Send(Sending { event: order, to: Audience::Everyone, after: Formula::default() });
    let obey = sequence(vec![wait("", "", "order"), set("walked", "if order.gait = Run then order.paces else -1")]);
    let mut project = draw::project(model, vec![tree("Chief", Branch::leaf("", send)), tree("Soldier", obey)]);
    let fields = vec![Parameter::new("paces", Type::Whole), Parameter::new("gait", Type::Choice("Gait".into()))];
    project.events = vec![Event { name: "order".into(), fields, ..Event::default() }];
    project.variables = vec![variable("walked", Type::Whole)];
    project
}
