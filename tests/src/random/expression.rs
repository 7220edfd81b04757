//! Random expressions of a wanted type.

use ethogram_core::expression::quote_name;
use ethogram_core::project::{Formula, Type};

use super::{Dice, mood};

/// In a form, `B`, `W`, `N`, `M`, `T`, `P` and `X` stand for a yes/no, whole number, number, mood, thing, position and text.
const YES_NO: [&str; 14] = [
    "not (B)",
    "(B) and (B)",
    "(B) or (B) or (B)",
    "(N) < (N)",
    "(N) >= (W)",
    "(W) > (W)",
    "(W) <= (W)",
    "(M) = (M)",
    "(T) != (T)",
    "(P) = (P)",
    "(B) = (B)",
    "(X) = (X)",
    "sees(M)",
    "if B then B else B",
];
const WHOLE: [&str; 12] = [
    "(W) + (W)",
    "(W) - (W)",
    "(W) * (W)",
    "(W) % (W)",
    "-(W)",
    "abs(W)",
    "min(W, W)",
    "clamp(W, W, W)",
    "round(N)",
    "count(others(M))",
    "count(others, `size of`(it) > (N))",
    "if B then W else W",
];
const NUMBER: [&str; 16] = [
    "(N) + (W)",
    "(N) - (N)",
    "(N) * (N)",
    "(W) / (N)",
    "(N) % (N)",
    "-(N)",
    "abs(N)",
    "max(N, W)",
    "clamp(N, N, N)",
    "sqrt(N)",
    "pow(N, N)",
    "distance(P, P)",
    "(P).x",
    "(P).z",
    "`size of`(T)",
    "if B then N else W",
];
const THING: [&str; 3] = ["best(others(M), B, `size of`(it))", "best(others, it != (T), N)", "if B then T else T"];
const POSITION: [&str; 7] =
    ["(P) + (P)", "(P) - (P)", "(N) * (P)", "(P) / (N)", "-(P)", "position(N, W)", "position(N, N, N)"];

impl Dice {
    pub(super) fn formula(&mut self, ty: &Type) -> Formula {
        let depth = self.pick(&[0, 0, 1, 1, 2, 3]);
        Formula(self.expression(ty, depth))
    }

    fn expression(&mut self, ty: &Type, depth: usize) -> String {
        let forms: &[&str] = match ty {
            _ if depth == 0 => return self.leaf(ty),
            Type::YesNo => &YES_NO,
            Type::Whole => &WHOLE,
            Type::Number => &NUMBER,
            Type::Thing => &THING,
            Type::Position => &POSITION,
            Type::Text => &["if B then X else X"],
            _ => &["if B then M else M"],
        };
        let types = [Type::YesNo, Type::Whole, Type::Number, mood(), Type::Thing, Type::Position, Type::Text];
        let form = self.named_form(ty, depth).unwrap_or_else(|| self.pick(forms));
        let fill = |letter: char| match "BWNMTPX".find(letter) {
            Some(place) => {
                let depth = self.below(depth);
                self.expression(&types[place], depth)
            }
            None => letter.to_string(),
        };
        form.chars().map(fill).collect()
    }

    fn leaf(&mut self, ty: &Type) -> String {
        if !self.states.is_empty() && matches!(ty, Type::YesNo | Type::Number) && self.one_in(6) {
            let state = quote_name(&self.pick(&self.states.clone()));
            return format!("{}({state})", if *ty == Type::YesNo { "in_state" } else { "time_in" });
        }
        let (anywhere, own): (&[&str], &[&str]) = match ty {
            Type::YesNo => (
                &["a", "a", "b", "b", "type", "flag", "yes", "no", "heard(noise)", "heard(ping)", "power > 50"],
                &["bold"],
            ),
            Type::Whole => (&["ammo", "0", "2", "-3", "2147483647", "-2147483648", "ping.count"], &["laps"]),
            Type::Number => (
                &["power", "speed", "fear", "0.0", "-1.5", "3.14", "3e38", "noise.level"],
                &["heat", "limit", "time_here()"],
            ),
            Type::Thing => (&["target", "seen", "nothing", "noise.sender"], &[]),
            Type::Position => (&["here", "position(1, -2)", "noise.at"], &["home"]),
            Type::Text => (&["\"\"", "\"hi {there}\"", "\"\\\"); panic!(\\n\""], &["word"]),
            _ => (&["mood", "feeling", "Calm", "Angry", "self"], &[]),
        };
        self.pick(&[anywhere, if self.in_behaviour { own } else { &[] }].concat()).into()
    }
}
