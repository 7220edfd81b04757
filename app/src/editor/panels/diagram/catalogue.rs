//! All that can be added to a diagram, under the names that a designer searches for.

use ethogram_core::edit::{AT_THE_SAME_TIME, FIRST_THAT_WORKS, SEQUENCE, group};
use ethogram_core::expression::{Comparison, Expr, ExprKind};
use ethogram_core::layout::state_kind_name;
use ethogram_core::project::{
    Behaviour, Formula, GroupOp, Invocation, NodeKind, Pace, Parameter, Project, Range, Sending, StateKind, Type, Work,
};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{kind_name, titled};

use super::help;
use super::linking::Join;
use crate::editor::context::named;
use crate::editor::widgets::Item;
use crate::editor::widgets::theme::icon;

// The headings by which the search also puts its items in order.
pub const BASICS: &str = "Basics";
pub const SENSORS: &str = "Sensors";
pub const ACTIONS: &str = "Actions";

#[derive(Clone)]
pub enum Addition {
    /// With the name that it starts with.
    Node(NodeKind, String),
    /// With its body.
    State(StateKind, Option<Work>),
    /// A plain state, with the name that was typed into the search.
    Named(String),
    /// A drive, program or resource, with the name that it starts with.
    Card(ethogram_core::edit::drives::NewCard, String),
    /// For the part that the search was opened on, or else for a new one.
    Setting(ethogram_core::edit::Setting),
    Note,
    Frame,
    /// Not a new thing, but a link to one that is there.
    Join(Join),
    /// Another behaviour, to combine with the open one.
    Composed(super::refactoring::Composition, ethogram_core::project::Id),
    /// Not a thing, but the side of a goal on which to add one.
    Side(ethogram_core::project::Id, ethogram_core::project::Side),
    /// A level to move states to.
    Level(Option<ethogram_core::project::Id>),
}

fn node(kind: NodeKind, icon: &'static str, heading: &str) -> Item<Addition> {
    let (name, help) = (kind_name(&kind), help::of_node(&kind));
    Item::new(Addition::Node(kind, String::new()), name).icon(icon).group(heading).help(help)
}

fn ready_made(name: &'static str, op: GroupOp, pace: Pace, icon: &'static str, help: &str) -> Item<Addition> {
    let kind = NodeKind::group(op, Some(pace), pace == Pace::InOrder, Vec::new());
    Item::new(Addition::Node(kind, name.into()), name).icon(icon).group("Groups").help(help)
}

pub fn nodes(project: &Project, open: &Behaviour) -> Vec<Item<Addition>> {
    let (blank, one) = (Formula::default, || Formula::from("1"));
    let for_each =
        NodeKind::ForEach { things: blank(), filter: blank(), variable: String::new(), at_most: 16, child: None };
    let mut items = vec![
        node(NodeKind::goal(None, None), icon::TARGET, BASICS),
        node(NodeKind::Condition(blank()), icon::QUESTION, BASICS),
        node(NodeKind::Action(Invocation::default()), icon::LIGHTNING, BASICS)
            .synonyms(&["output", "put into", "query"]),
        ready_made(SEQUENCE, GroupOp::And, Pace::InOrder, icon::LIST_NUMBERS, "One after another, until one fails."),
        ready_made(AT_THE_SAME_TIME, GroupOp::And, Pace::Together, icon::EQUALS, "All together, until all have ended.")
            .synonyms(&["parallel", "together"]),
        ready_made(
            FIRST_THAT_WORKS,
            GroupOp::Or,
            Pace::InOrder,
            icon::LIST_CHECKS,
            "Tries each in turn until one works.",
        )
        .synonyms(&["selector", "fallback"]),
        node(group(GroupOp::And), icon::INTERSECT, "Groups"),
        node(group(GroupOp::Or), icon::UNITE, "Groups"),
        node(NodeKind::Priority { rows: Vec::new(), falls_through: true }, icon::SORT_DESCENDING, "Groups")
            .synonyms(&["reactive selector", "reactive fallback", "dynamic selector", "if else", "switch"]),
        node(NodeKind::WeightedChoice { options: Vec::new(), draws_again: false }, icon::DICE_FIVE, "Groups")
            .synonyms(&["random", "random choice", "probability"]),
        node(NodeKind::Not(None), icon::PROHIBIT, "Control").synonyms(&["invert", "inverter", "negate"]),
        node(NodeKind::Repeat { times: "2".into(), retry: false, child: None }, icon::REPEAT, "Control")
            .synonyms(&["loop"]),
        node(for_each, icon::STACK, "Control").synonyms(&["foreach", "visit each", "every", "iterate"]),
        node(NodeKind::TimeLimit { seconds: "5".into(), child: None }, icon::TIMER, "Control").synonyms(&["timeout"]),
        node(NodeKind::Cooldown { seconds: "5".into(), after_success: false, child: None }, icon::SNOWFLAKE, "Control"),
        node(NodeKind::Wait { seconds: one(), up_to: blank(), event: String::new() }, icon::HOURGLASS, "Control")
            .synonyms(&["delay", "pause"]),
        node(NodeKind::Set { variable: String::new(), of: blank(), value: blank() }, icon::PENCIL_SIMPLE, "Control"),
        node(NodeKind::Send(Sending::default()), icon::MEGAPHONE, "Control"),
        node(NodeKind::Call(Invocation::default()), icon::ARROW_SQUARE_OUT, "Control").synonyms(&["subtree"]),
    ];
    let vocabulary = Vocabulary::new(project);
    items.extend(project.expressions.iter().map(|expression| {
        let ty = expression.means.ty();
        let test = question(&expression.name, &expression.parameters, ty, None, &vocabulary);
        Item::new(Addition::Node(NodeKind::Condition(Formula::from(&test)), String::new()), titled(&expression.name))
            .icon(named::icon_of(&expression.means))
            .group(SENSORS)
            .detail(expression.means.noun())
            .help(&expression.note)
    }));
    items.extend(vocabulary.model().sensors.iter().map(|sensor| {
        let test = question(&sensor.name, &sensor.parameters, &sensor.ty, sensor.range, &vocabulary);
        let kind = NodeKind::Condition(Formula::from(&test));
        Item::new(Addition::Node(kind, String::new()), titled(&sensor.name))
            .icon(icon::EYE)
            .group(SENSORS)
            .help(&sensor.help)
    }));
    items.extend(work(project, open, |work| match work {
        Work::Action(action) => Addition::Node(NodeKind::Action(action), String::new()),
        Work::Call(call) => Addition::Node(NodeKind::Call(call), String::new()),
    }));
    items.extend(super::presets::variations());
    items
}

pub fn states(project: &Project, open: &Behaviour) -> Vec<Item<Addition>> {
    let kinds = [
        (StateKind::Plain, icon::RECTANGLE),
        (StateKind::Parallel, icon::COLUMNS),
        (StateKind::Final, icon::FLAG_CHECKERED),
        (StateKind::Failure, icon::X_CIRCLE),
        (StateKind::ShallowHistory, icon::CLOCK_COUNTER_CLOCKWISE),
        (StateKind::DeepHistory, icon::CLOCK_COUNTER_CLOCKWISE),
    ];
    let item = |(kind, icon)| {
        Item::new(Addition::State(kind, None), state_kind_name(kind))
            .icon(icon)
            .group("States")
            .help(help::of_state(kind))
    };
    kinds
        .map(item)
        .into_iter()
        .chain(work(project, open, |work| Addition::State(StateKind::Plain, Some(work))))
        .collect()
}

pub fn remarks() -> [Item<Addition>; 2] {
    [
        Item::new(Addition::Note, "Note").icon(icon::NOTE).group("Remarks").help(help::NOTE),
        Item::new(Addition::Frame, "Frame").icon(icon::FRAME_CORNERS).group("Remarks").help(help::FRAME),
    ]
}

/// The game's actions, and the project's other behaviours.
pub fn work(project: &Project, open: &Behaviour, addition: impl Fn(Work) -> Addition) -> Vec<Item<Addition>> {
    let model = project.game_model();
    let actions = model.actions.iter().map(|action| {
        let item = Item::new(addition(Work::Action(Invocation::new(&action.name, &[]))), titled(&action.name));
        item.icon(icon::LIGHTNING).group(ACTIONS).help(&action.help)
    });
    let calls = project.behaviours.iter().filter(|other| other.id != open.id).map(|other| {
        let item = Item::new(addition(Work::Call(Invocation::new(&other.name, &[]))), &other.name);
        item.icon(icon::ARROW_SQUARE_OUT).group("Behaviours").detail("behaviour").help(&other.note)
    });
    actions.chain(calls).collect()
}

/// A first question about a sensor or a named expression, for the designer to adjust.
fn question(
    name: &str,
    parameters: &[Parameter],
    ty: &Type,
    range: Option<Range>,
    vocabulary: &Vocabulary<'_>,
) -> Expr {
    let arguments = parameters.iter().map(|parameter| {
        parameter.default.parse().unwrap_or_else(|_| example(&parameter.ty, parameter.range, vocabulary))
    });
    let reading: Expr = match arguments.collect::<Vec<_>>() {
        none if none.is_empty() => Expr::name(name),
        arguments => ExprKind::Call(name.to_owned(), arguments).into(),
    };
    let comparison = match ty {
        Type::YesNo => return reading,
        Type::Things => {
            let count = Expr::from(ExprKind::Call("count".into(), vec![reading]));
            return ExprKind::Compare(Comparison::Greater, count.into(), Box::new(ExprKind::Whole(0).into())).into();
        }
        Type::Whole | Type::Number => Comparison::Less,
        Type::Thing => Comparison::NotEqual,
        _ => Comparison::Equal,
    };
    ExprKind::Compare(comparison, reading.into(), example(ty, range, vocabulary).into()).into()
}

fn example(ty: &Type, range: Option<Range>, vocabulary: &Vocabulary<'_>) -> Expr {
    let middle = range.map_or(1.0, |Range(least, greatest)| least.midpoint(greatest));
    Expr::from(match ty {
        Type::YesNo => ExprKind::YesNo(true),
        Type::Number if middle.fract() != 0.0 => ExprKind::Number(middle as f32),
        Type::Whole | Type::Number => ExprKind::Whole(middle.ceil() as i32),
        Type::Text => ExprKind::Text(String::new()),
        Type::Position => ExprKind::Call("position".into(), vec![ExprKind::Whole(0).into(); 3]),
        Type::Choice(name) => {
            let first = vocabulary.choice(name).and_then(|choice| choice.options.first());
            first.map_or(ExprKind::Nothing, |option| ExprKind::Name(option.clone()))
        }
        Type::Thing | Type::Things => ExprKind::Nothing,
    })
}
