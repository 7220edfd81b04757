//! How the parts of a project read as sentences: "Move to Food, until touching Food".

mod drives;
mod given;
mod outputs;
mod settings;
mod table;

use ethogram_model::expression::{Arithmetic, Comparison, Expr, ExprKind};
use ethogram_model::project::*;

pub use self::drives::resource_lines;
pub use self::given::given;
pub use self::outputs::outputs;
use self::outputs::with_outputs;
pub use self::settings::FINISHES;
pub use self::table::{heading, table_part_kind};
use crate::spelling::BLANK;
pub use crate::spelling::{capitalised, spaced, titled};
use crate::vocabulary::{Family, Vocabulary};

const SECONDS: &str = "seconds";

/// "1 test", "3 tests".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// `wanted`, or failing that the first of "wanted 2", "wanted 3" and so on that is free.
pub fn free_name(wanted: &str, separator: char, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{separator}{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// “A”, “B” and “C”, with any beyond a few left out.
pub fn list(names: impl IntoIterator<Item = String>) -> String {
    const MOST_NAMED: usize = 6;
    let mut names = Vec::from_iter(names);
    if names.len() > MOST_NAMED {
        let more = format!("{} more", names.len() - MOST_NAMED + 1);
        names.splice(MOST_NAMED - 1.., [more]);
    }
    list_in_full(&names)
}

pub fn list_in_full(names: &[String]) -> String {
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The name of a node's kind: "Time limit".
pub fn kind_name(kind: &NodeKind) -> &'static str {
    match kind {
        NodeKind::Condition(_) => "Condition",
        NodeKind::Action(_) => "Action",
        NodeKind::Goal { .. } => "Goal",
        NodeKind::Group { op: GroupOp::And, .. } => "AND",
        NodeKind::Group { op: GroupOp::Or, .. } => "OR",
        NodeKind::Priority { .. } => "Priority",
        NodeKind::Call(_) => "Call",
        NodeKind::Not(_) => "Not",
        NodeKind::Set { .. } => "Set variable",
        NodeKind::Send(_) => "Send event",
        NodeKind::Wait { .. } => "Wait",
        NodeKind::Repeat { retry: false, .. } => "Repeat",
        NodeKind::Repeat { retry: true, .. } => "Retry",
        NodeKind::TimeLimit { .. } => "Time limit",
        NodeKind::Cooldown { .. } => "Cooldown",
        NodeKind::WeightedChoice { .. } => "Weighted choice",
        NodeKind::ForEach { .. } => "For each",
    }
}

pub fn comparison(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "is",
        Comparison::NotEqual => "is not",
        Comparison::Less => "below",
        Comparison::AtMost => "at most",
        Comparison::Greater => "above",
        Comparison::AtLeast => "at least",
    }
}

/// Without the units of the game model.
pub fn formula(formula: &Formula) -> String {
    Words::plain().formula(formula)
}

pub fn expression(expr: &Expr) -> String {
    worded(expr, Words::plain())
}

/// A number with its unit. Anything else, such as a variable, stands alone.
fn measured(text: String, unit: &str) -> String {
    match unit {
        _ if unit.is_empty() || !text.trim_start_matches('−').chars().all(|it| it.is_ascii_digit() || it == '.') => {
            text
        }
        "°" | "×" | "%" => text + unit,
        "tiles" if text == "1" => "1 tile".into(),
        _ => format!("{text} {unit}"),
    }
}

fn worded(expr: &Expr, words: Words<'_, '_>) -> String {
    let own = expr.binding();
    let expression = |expr: &Expr| worded(expr, words);
    let part = |part: &Expr, binding: u8| {
        if part.binding() < binding { format!("({})", expression(part)) } else { expression(part) }
    };
    let join = |parts: &[Expr], word: &str| parts.iter().map(|each| part(each, 3)).collect::<Vec<_>>().join(word);
    match &expr.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Text(text) => format!("“{text}”"),
        ExprKind::Name(name) => spaced(name),
        ExprKind::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            (_, []) => spaced(name),
            ("in_state", [state]) => format!("in {}", expression(state)),
            ("time_since_seen", [kind]) => format!("time since {} was seen", part(kind, 7)),
            ("random", [low, high]) if words.is_function(name) => {
                format!("random ({} to {})", expression(low), expression(high))
            }
            // The arena's rules have a `chance` in percent, and only a vocabulary tells the two apart.
            ("chance", [probability]) if words.0.is_some() && words.is_function(name) => match probability.kind {
                ExprKind::Number(share) => format!("{}% chance", (f64::from(share) * 1e6).round() / 1e4),
                ExprKind::Whole(share @ 0..=1) => format!("{}% chance", share * 100),
                _ => format!("a chance of {}", part(probability, 7)),
            },
            (_, [thing]) if words.is_per_thing(name) => format!("{} for {}", spaced(name), part(thing, 7)),
            (_, [only]) => format!("{} {}", spaced(name), part(only, 7)),
            _ => format!("{} ({})", spaced(name), arguments.iter().map(expression).collect::<Vec<_>>().join(", ")),
        },
        ExprKind::Field(owner, field) => format!("{}’s {}", part(owner, own), spaced(field)),
        ExprKind::Not(inner) => match &inner.kind {
            // A verb such as "sees" reads better with "no" after it.
            ExprKind::Call(verb, objects)
                if objects.len() == 1 && verb.ends_with('s') && verb.len() > 2 && !verb.contains('_') =>
            {
                format!("{verb} no {}", part(&objects[0], 7))
            }
            ExprKind::Name(name) | ExprKind::Call(name, _) if name.starts_with("is_") => {
                part(inner, 5).replacen("is ", "is not ", 1)
            }
            _ => format!("not {}", part(inner, 5)),
        },
        ExprKind::Negate(inner) => format!("−{}", part(inner, 9)),
        ExprKind::All(parts) => join(parts, " and "),
        ExprKind::Any(parts) => join(parts, " or "),
        ExprKind::Compare(op, left, right) => match (op, &right.kind) {
            (Comparison::NotEqual, ExprKind::Nothing) => format!("{} exists", part(left, own + 1)),
            (Comparison::Equal, ExprKind::Nothing) => format!("{} does not exist", part(left, own + 1)),
            _ => {
                let side = |side: &Expr, other: &Expr| measured(part(side, own + 1), words.unit_of(other));
                format!("{} {} {}", side(left, right), comparison(*op), side(right, left))
            }
        },
        ExprKind::Arithmetic(op, left, right) => {
            let symbol = match op {
                Arithmetic::Subtract => "−",
                Arithmetic::Multiply => "×",
                other => other.symbol(),
            };
            format!("{} {symbol} {}", part(left, own), part(right, own + 1))
        }
        ExprKind::If(test, then, otherwise) => {
            format!("{} if {}, else {}", part(then, 1), part(test, 1), expression(otherwise))
        }
        ExprKind::YesNo(_) | ExprKind::Whole(_) | ExprKind::Nothing | ExprKind::It => expr.to_string(),
    }
}

/// With a vocabulary, arguments come in their declared order. Without, they may be in another, and lack units.
#[derive(Clone, Copy)]
pub struct Words<'a, 'p>(Option<&'a Vocabulary<'p>>);

impl<'a, 'p> Words<'a, 'p> {
    pub fn new(vocabulary: &'a Vocabulary<'p>) -> Self {
        Self(Some(vocabulary))
    }

    pub fn vocabulary(self) -> Option<&'a Vocabulary<'p>> {
        self.0
    }

    pub fn plain() -> Self {
        Self(None)
    }

    /// Text that cannot be read as an expression stays as it is.
    pub fn formula(self, formula: &Formula) -> String {
        match formula.parse() {
            _ if formula.is_blank() => BLANK.into(),
            Ok(expr) => worded(&expr, self),
            Err(_) => formula.0.clone(),
        }
    }

    /// Whether no sensor is known to hide the function of this name.
    fn is_function(self, name: &str) -> bool {
        self.0.and_then(|all| all.sensor(name)).is_none_or(|sensor| sensor.parameters.is_empty())
    }

    fn unit_of(self, expr: &Expr) -> &'a str {
        let (ExprKind::Name(name) | ExprKind::Call(name, _)) = &expr.kind else { return "" };
        match self.0.and_then(|all| all.sensor(name)) {
            Some(sensor) => &sensor.unit,
            None if ["time_in", "time_here", "time_since_seen"].contains(&name.as_str()) => "s",
            None => "",
        }
    }

    /// What a node is called: its name, or else what it does.
    pub fn node(self, node: &Node) -> String {
        if node.name.trim().is_empty() { self.does(&node.kind) } else { node.name.clone() }
    }

    /// What a node does, leaving out its name and whether it is continuous.
    pub fn does(self, kind: &NodeKind) -> String {
        let manner = settings::manner_of(kind);
        capitalised(&match kind {
            NodeKind::Condition(test) if !test.is_blank() => self.formula(test),
            NodeKind::Action(action) if !action.name.is_empty() => self.action(action),
            NodeKind::Call(call) if !call.name.is_empty() => self.call(call),
            NodeKind::Set { variable, of, value } if !variable.is_empty() => self.assignment(variable, of, value),
            NodeKind::Send(sending) if !sending.event.name.is_empty() => self.sending(sending),
            NodeKind::Wait { seconds, up_to, event } => {
                let time =
                    if up_to.is_blank() { time(seconds) } else { format!("{} to {}", formula(seconds), time(up_to)) };
                match (event.is_empty(), seconds.is_blank()) {
                    (true, _) => format!("wait {time}"),
                    (false, true) => format!("wait for {}", spaced(event)),
                    (false, false) => format!("wait for {}, or {time}", spaced(event)),
                }
            }
            NodeKind::Group { .. } if manner == Some(Manner::TakingTurns) => "take turns".into(),
            NodeKind::Group { .. } if manner == Some(Manner::EndingWithFirst) => "together, until child 1 ends".into(),
            NodeKind::Repeat { times, retry: true, .. } => format!("try up to {} times", formula(times)),
            NodeKind::Repeat { times, .. } => format!("repeat {} times", formula(times)),
            NodeKind::TimeLimit { seconds, .. } => format!("time limit {}", time(seconds)),
            NodeKind::Cooldown { seconds, .. } => format!("cooldown {}", time(seconds)),
            NodeKind::ForEach { things, variable, .. } if !things.is_blank() => {
                format!("for each {} in {}", spaced(variable), self.formula(things))
            }
            // Those that are not filled in yet.
            NodeKind::Condition(_)
            | NodeKind::Action(_)
            | NodeKind::Call(_)
            | NodeKind::Set { .. }
            | NodeKind::Send(_)
            | NodeKind::ForEach { .. } => kind_name(kind).into(),
            NodeKind::Goal { .. }
            | NodeKind::Group { .. }
            | NodeKind::Priority { .. }
            | NodeKind::Not(_)
            | NodeKind::WeightedChoice { .. } => kind_name(kind).into(),
        })
    }

    /// "until touching Food".
    pub fn until(self, continuous: &Continuous) -> String {
        if continuous.until.is_blank() {
            "without end".into()
        } else {
            format!("until {}", self.formula(&continuous.until))
        }
    }

    fn assignment(self, variable: &str, of: &Formula, value: &Formula) -> String {
        let whose = if of.is_blank() { String::new() } else { format!(" for {}", self.formula(of)) };
        format!("set {}{whose} to {}", spaced(variable), self.formula(value))
    }

    fn is_per_thing(self, name: &str) -> bool {
        self.0.is_some_and(|all| all.applied(name).is_some_and(|meaning| all.per_thing(meaning).is_some()))
    }

    fn action(self, action: &Invocation) -> String {
        invocation(action, self.0.and_then(|all| all.action(&action.name)).map(|action| &action.parameters[..]))
    }

    fn call(self, call: &Invocation) -> String {
        // A behaviour's name is a whole phrase, so no value can follow it as its object.
        let parameters = self.0.and_then(|all| all.called(&call.name)).map(|called| &called.parameters[..]);
        let given = arguments(call, parameters).into_iter().map(|(name, value)| format!("{}: {value}", spaced(name)));
        match given.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => spaced(&call.name),
            given => format!("{} ({given})", spaced(&call.name)),
        }
    }

    fn event(self, event: &Invocation) -> String {
        invocation(event, self.0.and_then(|all| all.event(&event.name)).map(|event| &event.fields[..]))
    }

    fn sending(self, sending: &Sending) -> String {
        let to = match &sending.to {
            Audience::Myself if sending.after.is_blank() => String::new(),
            Audience::Myself => format!(" after {}", time(&sending.after)),
            Audience::Everyone => " to everyone".into(),
            Audience::Team => " to the team".into(),
            Audience::Thing(thing) => format!(" to {}", formula(thing)),
            Audience::Within(distance) => format!(" to all within {}", formula(distance)),
        };
        format!("send {}{to}", self.event(&sending.event))
    }

    pub fn body(self, body: &Body) -> String {
        capitalised(&match &body.work {
            Work::Action(action) => self.action(action),
            Work::Call(call) => self.call(call),
        })
    }

    pub fn step(self, step: &Step) -> String {
        capitalised(&match step {
            Step::Do(action) => with_outputs(self.action(action), Some(Invoked::Action(action))),
            Step::Set { variable, of, value } => self.assignment(variable, of, value),
            Step::Raise(event) => format!("raise {}", self.event(event)),
            Step::Send(sending) => self.sending(sending),
            Step::Log { text, value } if value.is_blank() => format!("log “{text}”"),
            Step::Log { text, value } if text.is_empty() => format!("log {}", formula(value)),
            Step::Log { text, value } => format!("log “{text}” {}", formula(value)),
            Step::If(branches) => {
                format!("if {} …", branches.first().map_or_else(String::new, |first| self.formula(&first.when)))
            }
        })
    }

    /// The label on a transition's arrow: "on alarm, if power above 70".
    pub fn transition(self, transition: &Transition) -> String {
        let trigger = match &transition.trigger {
            Trigger::None if transition.when.is_blank() => return "at once".into(),
            Trigger::None => return self.formula(&transition.when),
            Trigger::Events(names) if names.is_empty() => format!("on {BLANK}"),
            Trigger::Events(names) => {
                format!("on {}", names.iter().map(|name| event_name(name)).collect::<Vec<_>>().join(" or "))
            }
            Trigger::After(seconds) => format!("after {}", time(seconds)),
            Trigger::BodyTrue => "when it succeeds".into(),
            Trigger::BodyFalse => "when it fails".into(),
            Trigger::BodyEnded => "when it ends".into(),
            Trigger::Finished => "when finished".into(),
        };
        if transition.when.is_blank() { trigger } else { format!("{trigger}, if {}", self.formula(&transition.when)) }
    }

    /// What a part is called. With a vocabulary, it can be one that the behaviour inherits.
    pub fn part(self, behaviour: &Behaviour, id: Id) -> Option<String> {
        Some(match behaviour.part(id) {
            Some(Part::Node(node)) => self.node(node),
            Some(Part::State(state)) => state.name.clone(),
            Some(Part::Transition { source, transition }) => self.arrow(behaviour, source, transition),
            Some(Part::InTable { table, part }) => self.table_part(table, part),
            Some(Part::Drive(drive)) => drive.name.clone(),
            Some(Part::Program(program)) => program.name.clone(),
            Some(Part::Resource(resource)) => resource.name.clone(),
            None => {
                let heir = self.0?.project.behaviour(behaviour.id).filter(|_| behaviour.graph.can_inherit())?;
                Family::of(heir, self.0).name_of(id)?.to_owned()
            }
        })
    }

    /// "Patrol → Chase", with its trigger if that does not tell it from the others.
    fn arrow(self, behaviour: &Behaviour, source: &State, transition: &Transition) -> String {
        let name = |&id: &Id| behaviour.part(id).and_then(Part::name).unwrap_or(BLANK);
        let targets = Vec::from_iter(transition.targets.iter().map(name)).join(", ");
        let is_twin = |other: &Transition| other.id != transition.id && other.targets == transition.targets;
        if targets.is_empty() {
            format!("{}, {}", source.name, self.transition(transition))
        } else if source.transitions.iter().any(is_twin) {
            format!("{} → {targets} ({})", source.name, self.transition(transition))
        } else {
            format!("{} → {targets}", source.name)
        }
    }
}

/// What a part is called, even one that a set of drives inherits.
pub fn part_name(project: &Project, behaviour: &Behaviour, id: Id) -> Option<String> {
    let own = Words::plain().part(behaviour, id);
    if own.is_none() && behaviour.graph.can_inherit() {
        return Words::new(&Vocabulary::new(project)).part(behaviour, id);
    }
    own
}

/// "Never sent: curfew".
pub fn silenced_warning(project: &Project, key: &FindingKey) -> String {
    let names = Vec::from_iter(key.about.iter().map(|topic| topic.name(project).unwrap_or("something deleted")));
    format!("{}: {}", capitalised(&key.code.replace('-', " ")), names.join(", "))
}

pub fn event_name(name: &str) -> String {
    match name.strip_prefix(DONE_PREFIX) {
        Some(state) => format!("{state} finishing"),
        None if name == "*" => "any event".into(),
        None => spaced(name),
    }
}

fn time(seconds: &Formula) -> String {
    format!("{} s", formula(seconds))
}

/// The values that are given, each with its parameter's name and unit.
fn arguments<'a>(invocation: &'a Invocation, parameters: Option<&[Parameter]>) -> Vec<(&'a str, String)> {
    let declared = |name: &str| parameters.unwrap_or_default().iter().enumerate().find(|(_, it)| it.name == name);
    let mut given: Vec<_> = invocation.arguments.iter().filter(|(_, value)| !value.is_blank()).collect();
    given.sort_by_key(|(name, _)| declared(name).map_or(usize::MAX, |found| found.0));
    let unit =
        |name: &str| if name == SECONDS { "s" } else { declared(name).map_or("", |found| found.1.unit.as_str()) };
    given.into_iter().map(|(name, value)| (name.as_str(), measured(formula(value), unit(name)))).collect()
}

/// The first parameter's value follows the name, and the others come with their own names.
fn invocation(invocation: &Invocation, parameters: Option<&[Parameter]>) -> String {
    let is_first = |name: &str| parameters.is_none_or(|all| all.first().is_some_and(|first| first.name == name));
    let given = arguments(invocation, parameters).into_iter().enumerate();
    given.fold(spaced(&invocation.name), |text, (index, (name, value))| match name {
        SECONDS => format!("{text}{} for {value}", if index == 0 { "" } else { "," }),
        _ if index == 0 && is_first(name) => format!("{text} {value}"),
        _ => format!("{text}, {} {value}", spaced(name)),
    })
}
