//! A number keeps about seven digits, so adding a small amount to a large one leaves it as it was.

use std::collections::{HashMap, HashSet};

use ethogram_compiler::compile;
use ethogram_compiler::finding::{Finding, Fix, Site};
use ethogram_compiler::vocabulary::{Meaning, Vocabulary};
use ethogram_compiler::words::spaced;
use ethogram_model::expression::{Arithmetic, Expr, ExprKind};
use ethogram_model::project::{Formula, Id, Ids, Project, Range, Type, Variable};

use crate::edit::apply_fix;

/// A range that reaches this far stands for having none.
const UNLIMITED: f64 = 1e30;
/// Trying a variable as a whole number compiles the project, so only this many are tried.
const MOST_TRIED: usize = 8;

/// A variable by its behaviour, if it has one, and its name.
type Key = (Option<Id>, String);

/// A place that sets a variable to itself and a fixed amount.
struct Addition {
    variable: Key,
    declared: Variable,
    behaviour: Id,
    part: Id,
    value: Formula,
    /// The value, parsed.
    sum: Expr,
    amount: f32,
}

pub(in crate::lint) fn large_numbers(vocabulary: &Vocabulary<'_>) -> Vec<Finding> {
    let (additions, largest_set) = survey(vocabulary);
    let mut can_be_whole: HashMap<Key, bool> = HashMap::new();
    let mut reported = HashSet::new();
    let mut findings = Vec::new();
    for addition in additions {
        let Addition { variable, declared, amount, .. } = &addition;
        let first = declared.initial.parse().ok().as_ref().and_then(constant).unwrap_or_default();
        let held = first.abs().max(largest_set.get(variable).copied().unwrap_or_default());
        let ends = declared.range.into_iter().flat_map(|range| [range.0.abs(), range.1.abs()]);
        let allowed = ends.filter(|&end| end < UNLIMITED).fold(0.0, f64::max) as f32;
        let is_lost_at = |size: f32| size + amount == size;
        let Some(size) = [held, allowed].into_iter().find(|&size| is_lost_at(size)) else { continue };
        if !reported.insert((addition.behaviour, addition.part)) {
            continue;
        }
        let make_whole = Fix::MakeWhole { behaviour: variable.0, name: variable.1.clone() };
        if can_be_whole.len() < MOST_TRIED && size < i32::MAX as f32 && !can_be_whole.contains_key(variable) {
            can_be_whole.insert(variable.clone(), adds_no_error(vocabulary.project, &make_whole));
        }
        let (remedy, fix) = match can_be_whole.get(variable) {
            Some(true) => ("Make it a whole number, which counts exactly up to two billion.", make_whole),
            _ if is_lost_at(held) => {
                ("Add more at a time, or keep it smaller.", larger_amount(&addition, held.max(allowed)))
            }
            _ => ("Narrow its range, or add more at a time.", narrower_range(&addition)),
        };
        let message = format!(
            "“{}” can be as large as {size}, and a number that large is not changed by {amount}.",
            spaced(&variable.1)
        );
        let finding =
            Finding::warning("number-too-large", Site::at(addition.behaviour, Some(addition.part)), message, remedy);
        findings.push(Finding { fix: Some(fix), ..finding });
    }
    findings
}

/// Every addition to a number, and the largest fixed value that each number is set to.
fn survey(vocabulary: &Vocabulary<'_>) -> (Vec<Addition>, HashMap<Key, f32>) {
    let project = vocabulary.project;
    let mut additions = Vec::new();
    let mut largest_set: HashMap<Key, f32> = HashMap::new();
    let has_numbers = |variables: &[Variable]| variables.iter().any(|variable| variable.ty == Type::Number);
    for behaviour in
        project.behaviours.iter().filter(|it| has_numbers(&it.variables) || has_numbers(&project.variables))
    {
        let scope = vocabulary.within(behaviour);
        behaviour.clone().each_assignment(&mut |part, name, value| {
            let meaning = scope.meaning(name, None);
            let (owner, declared) = match meaning {
                Some(Meaning::Variable(place)) => (Some(behaviour.id), &behaviour.variables[place]),
                Some(Meaning::AgentVariable(place)) => (None, &project.variables[place]),
                _ => return,
            };
            let Some(expr) = value.parse().ok().filter(|_| declared.ty == Type::Number) else { return };
            let variable = (owner, declared.name.clone());
            let is_itself =
                |side: &Expr| matches!(&side.kind, ExprKind::Name(name) | ExprKind::Call(name, _) if scope.meaning(name, None) == meaning);
            let added = match &expr.kind {
                ExprKind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, left, right) if is_itself(left) => right,
                ExprKind::Arithmetic(Arithmetic::Add, left, right) if is_itself(right) => left,
                _ => {
                    let largest = largest_set.entry(variable).or_default();
                    *largest = largest.max(constant(&expr).unwrap_or_default().abs());
                    return;
                }
            };
            if let Some(amount) = constant(added).filter(|&amount| amount != 0.0) {
                additions.push(Addition {
                    variable,
                    declared: declared.clone(),
                    behaviour: behaviour.id,
                    part,
                    value: value.clone(),
                    amount: amount.abs(),
                    sum: expr,
                });
            }
        });
    }
    (additions, largest_set)
}

fn constant(expr: &Expr) -> Option<f32> {
    match expr.kind {
        ExprKind::Whole(whole) => Some(whole as f32),
        ExprKind::Number(number) => Some(number),
        _ => None,
    }
}

fn adds_no_error(project: &Project, fix: &Fix) -> bool {
    let errors = |project: &Project| compile::findings(project).iter().filter(|it| it.is_error()).count();
    let mut fixed = project.clone();
    apply_fix(&mut fixed, &mut Ids::seeded(0), fix).is_ok() && errors(&fixed) <= errors(project)
}

/// The least amount that changes a number of this size.
fn larger_amount(addition: &Addition, size: f32) -> Fix {
    let least = size.next_up() - size;
    let mut sum = addition.sum.clone();
    for side in sum.parts_mut() {
        if let Some(amount) = constant(side) {
            side.kind = ExprKind::Number(least.copysign(amount));
        }
    }
    Fix::AddMore { behaviour: addition.behaviour, part: addition.part, old: addition.value.clone(), new: (&sum).into() }
}

/// The part of its range in which the amount still counts.
fn narrower_range(addition: &Addition) -> Fix {
    let furthest = f64::from(addition.amount) * f64::from(1 << 23);
    let Range(least, most) = addition.declared.range.unwrap_or(Range(-furthest, furthest));
    let range = Range(least.clamp(-furthest, furthest), most.clamp(-furthest, furthest));
    Fix::NarrowRange { behaviour: addition.variable.0, name: addition.variable.1.clone(), range }
}
