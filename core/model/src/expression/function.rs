//! The functions built into the expression language.

/// A sensor that takes parameters hides the function of the same name, so new functions break no project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    Clamp,
    Abs,
    Sqrt,
    Pow,
    Round,
    Position,
    Distance,
    Heard,
    InState,
    TimeIn,
    TimeHere,
    Count,
    Best,
    Random,
    Chance,
}

/// Each function's name, its parameters and what it gives.
const TABLE: [(Function, &str, &[&str], &str); 17] = [
    (Function::Min, "min", &["a", "b"], "The smaller of two numbers"),
    (Function::Max, "max", &["a", "b"], "The greater of two numbers"),
    (Function::Clamp, "clamp", &["value", "least", "most"], "A number kept within a range"),
    (Function::Abs, "abs", &["value"], "A number without its sign"),
    (Function::Sqrt, "sqrt", &["value"], "The square root of a number"),
    (Function::Pow, "pow", &["base", "exponent"], "A number raised to a power"),
    (Function::Round, "round", &["value"], "The nearest whole number"),
    (Function::Position, "position", &["x", "y", "z"], "A position made of numbers; z can be left out"),
    (Function::Distance, "distance", &["from", "to"], "The straight distance between two positions"),
    (Function::Heard, "heard", &["event"], "Whether the event arrived in this tick"),
    (Function::InState, "in_state", &["state"], "Whether a state of this machine is active"),
    (Function::TimeIn, "time_in", &["node or state"], "Seconds since a node or state of this behaviour began"),
    (Function::TimeHere, "time_here", &[], "Seconds since this node or state began"),
    (Function::Count, "count", &["things", "filter"], "How many things pass a filter, which can be left out"),
    (Function::Best, "best", &["things", "filter", "score"], "The thing that passes a filter and scores highest"),
    (Function::Random, "random", &["low", "high"], "A number drawn at random between two"),
    (Function::Chance, "chance", &["probability"], "Yes, with a probability from 0 to 1"),
];

impl Function {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|function| function.name() == name)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn parameters(self) -> &'static [&'static str] {
        TABLE[self as usize].2
    }

    /// How many of its parameters must be given.
    pub fn required(self) -> usize {
        self.parameters().len() - usize::from(matches!(self, Self::Position | Self::Count))
    }

    /// Whether it draws a random number.
    pub fn draws(self) -> bool {
        matches!(self, Self::Random | Self::Chance)
    }

    pub fn help(self) -> &'static str {
        TABLE[self as usize].3
    }
}
