//! Named conditions, values and queries, and variables with a value for each thing, for random projects.

use ethogram_core::Project;
use ethogram_core::project::*;

use super::{Dice, mood};
use crate::draw::{named, query, variable};

/// Each use with its type, and how many lists inside each other it goes through. Letters stand for expressions.
const USES: [(&str, Type, usize); 22] = [
    ("wary(N)", Type::YesNo, 0),
    ("wary", Type::YesNo, 0),
    ("`very wary`(W, B)", Type::YesNo, 0),
    ("liking(T) = Angry", Type::YesNo, 0),
    ("met(T)", Type::YesNo, 0),
    ("`last at`(T)", Type::Position, 0),
    ("nickname(T)", Type::Text, 0),
    ("outsized(T)", Type::YesNo, 1),
    ("debts(T)", Type::Whole, 0),
    ("count(notable(M), debts(it) >= 0)", Type::Whole, 1),
    ("count(others, outsized(it))", Type::Whole, 2),
    ("count(others, between(it) != it)", Type::Whole, 3),
    ("trust(T)", Type::Number, 0),
    ("distance(T, P)", Type::Number, 0),
    ("`friend of`(T)", Type::Thing, 0),
    ("notable(M)", Type::Thing, 1),
    ("closest(P)", Type::Thing, 1),
    ("favourite", Type::Thing, 1),
    ("between(target)", Type::Thing, 2),
    ("best(notable(Calm), B, trust(it))", Type::Thing, 1),
    ("(T) + (P)", Type::Position, 0),
    ("beside(T)", Type::Position, 0),
];

/// They keep so few things that they are often full.
fn per_thing_variables() -> Vec<Variable> {
    let keeping = |name, ty, capacity| Variable { per_thing: Some(capacity), ..variable(name, ty) };
    vec![
        Variable { range: Some(Range(-10.0, 60.0)), initial: "5".into(), ..keeping("trust", Type::Number, 2) },
        keeping("debts", Type::Whole, 3),
        Variable { initial: "Angry".into(), ..keeping("liking", mood(), 1) },
        keeping("friend of", Type::Thing, 2),
        keeping("met", Type::YesNo, 2),
        keeping("last at", Type::Position, 2),
        keeping("nickname", Type::Text, 1),
    ]
}

fn expressions() -> Vec<NamedExpression> {
    use Preference::*;
    let level =
        Parameter { default: "20".into(), range: Some(Range(0.0, 90.0)), ..Parameter::new("level", Type::Number) };
    let thing = || Parameter::new("who", Type::Thing);
    let condition = |text: &str| Means::Condition(text.into());
    let beside = Means::Value { ty: Type::Position, formula: "who + position(1, who.y)".into() };
    vec![
        named("wary", vec![level], condition("power < level or (b and fear > level / 9)")),
        named(
            "very wary",
            vec![Parameter::new("ammo", Type::Whole), Parameter::new("sure", Type::YesNo)],
            condition("wary(ammo * ammo) and (sure or not wary)"),
        ),
        named("outsized", vec![thing()], condition("count(others, `size of`(it) > `size of`(who)) > 0")),
        named("beside", vec![thing()], beside),
        named(
            "notable",
            vec![Parameter::new("kind", mood())],
            query("others(kind)", &["it != seen", "trust(it) < 40"], &[]),
        ),
        named(
            "closest",
            vec![Parameter::new("place", Type::Position)],
            query("notable(Calm)", &[], &[(Nearer, "place", "")]),
        ),
        named(
            "favourite",
            Vec::new(),
            query(
                "others",
                &["it != target"],
                &[
                    (Further, "here", "2"),
                    (Higher, "trust(it)", "fear - 1"),
                    (Lower, "`size of`(it)", ""),
                    (Higher, "it = seen", "0.5"),
                ],
            ),
        ),
        named(
            "between",
            vec![thing()],
            query(
                "others",
                &["outsized(who) or outsized(it)"],
                &[(Nearer, "who", ""), (Lower, "count(others, it != who)", "")],
            ),
        ),
    ]
}

impl Dice {
    pub(super) fn add_names(&mut self, project: &mut Project) {
        let mut variables = per_thing_variables();
        variables[0].rate =
            self.pick(&["", "-7", "`size of`(it) - trust(it) + trust(target)", "`size of`(between(it))"]).into();
        project.variables.extend(variables);
        let with_id = |named| NamedExpression { id: self.ids.fresh(), ..named };
        project.expressions = expressions().into_iter().map(with_id).collect();
    }

    /// Now and then, a form that uses one of them, within a depth that bounds the lists inside each other.
    pub(super) fn named_form(&mut self, ty: &Type, depth: usize) -> Option<&'static str> {
        let fitting: Vec<&str> = USES.iter().filter(|it| it.1 == *ty && it.2 <= depth).map(|it| it.0).collect();
        (!fitting.is_empty() && self.one_in(4)).then(|| self.pick(&fitting))
    }

    /// A variable, the thing that it is set for if it has a value for each, and a value.
    pub(super) fn any_assignment(&mut self) -> (String, Formula, Formula) {
        if self.one_in(2) {
            let (variable, value) = self.assignment();
            return (variable, Formula::default(), value);
        }
        let variable = self.pick(&per_thing_variables());
        let thing = if self.one_in(2) { "target".into() } else { self.formula(&Type::Thing) };
        (variable.name, thing, self.formula(&variable.ty))
    }
}
