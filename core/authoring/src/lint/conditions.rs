//! Conditions that cannot go both ways, and choices that earlier ones cover.

use ethogram_compiler::words;
use ethogram_compiler::words::list;
use ethogram_model::expression::ExprKind;
use ethogram_model::project::{Formula, Id, Step};

use super::Linter;
use super::logic::Proposition;

/// The most earlier rows or transitions that one is compared with, which keeps the work linear.
pub(super) const MOST_EARLIER: usize = 32;

pub(super) enum Verdict {
    /// It has an error, which the compiler reports.
    Unreadable,
    Never,
    Possible(Proposition),
}

impl<'p> Linter<'_, 'p> {
    /// Warns on `part` if its condition is always or never true. `effect` ends the sentence for never.
    pub fn judge(&mut self, condition: &'p Formula, part: Id, here: Id, effect: &str) -> Verdict {
        let Some(proposition) = self.logic.proposition(condition, here) else { return Verdict::Unreadable };
        let is_plain_yes =
            || condition.is_blank() || condition.parse().is_ok_and(|yes| yes.kind == ExprKind::YesNo(true));
        let said = || words::formula(condition);
        let (code, message, verdict) = if self.logic.never(&proposition) {
            ("never-true", format!("“{}” is never true{effect}.", said()), Verdict::Never)
        } else if self.logic.always(&proposition) && !is_plain_yes() {
            ("always-true", format!("“{}” is always true.", said()), Verdict::Possible(proposition))
        } else {
            return Verdict::Possible(proposition);
        };
        let remedy = "Check its comparisons, its “and” and “or”, and the ranges of what it reads.";
        self.warn(code, part, message, remedy).site.formula = Some((condition.clone(), 0..condition.0.len()));
        verdict
    }

    /// Judges the branches of if/else steps.
    pub fn judge_steps(&mut self, steps: &'p [Step], part: Id, here: Id) {
        for step in steps {
            let Step::If(branches) = step else { continue };
            let mut earlier = Vec::new();
            for branch in branches {
                if let Verdict::Possible(proposition) = self.judge(&branch.when, part, here, ", so its steps never run")
                {
                    if self.logic.cover(&proposition, &earlier).is_some() {
                        let name =
                            if branch.when.is_blank() { "otherwise".into() } else { words::formula(&branch.when) };
                        let message =
                            format!("The steps under “{name}” never run: an earlier branch always applies first.");
                        self.warn("covered", part, message, "Move that branch up, or delete it.").site.formula =
                            Some((branch.when.clone(), 0..branch.when.0.len()));
                    }
                    earlier.extend((earlier.len() < MOST_EARLIER).then_some(proposition));
                }
                self.judge_steps(&branch.steps, part, here);
            }
        }
    }
}

/// The end of a sentence about what covers a row or a transition.
pub(super) fn applies_first(names: Vec<String>, is_above: bool) -> String {
    let place = if is_above { ", above it," } else { "" };
    let one_of = if names.len() > 1 { "one of " } else { "" };
    format!("{one_of}{}{place} always applies first", list(names.into_iter().map(|name| format!("“{name}”"))))
}
