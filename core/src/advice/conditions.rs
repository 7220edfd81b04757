//! Conditions that cannot go both ways, and choices that earlier ones cover.

use super::Adviser;
use super::logic::Claim;
use crate::expression::ExprKind;
use crate::project::{Formula, Id, Step};
use crate::words;
use crate::words::list;

/// The most earlier rows or transitions that one is compared with, which keeps the work linear.
pub(super) const MOST_EARLIER: usize = 32;

pub(super) enum Verdict {
    /// It has an error, which the compiler reports.
    Unreadable,
    Never,
    Possible(Claim),
}

impl<'p> Adviser<'_, 'p> {
    /// Warns on `part` if its condition is always or never true. `effect` ends the sentence for never.
    pub fn judge(&mut self, condition: &'p Formula, part: Id, here: Id, effect: &str) -> Verdict {
        let Some(claim) = self.logic.claim(condition, here) else { return Verdict::Unreadable };
        let is_plain_yes =
            || condition.is_blank() || condition.parse().is_ok_and(|yes| yes.kind == ExprKind::YesNo(true));
        let said = || words::formula(condition);
        let (code, message, verdict) = if self.logic.never(&claim) {
            ("never-true", format!("“{}” is never true{effect}.", said()), Verdict::Never)
        } else if self.logic.always(&claim) && !is_plain_yes() {
            ("always-true", format!("“{}” is always true.", said()), Verdict::Possible(claim))
        } else {
            return Verdict::Possible(claim);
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
                if let Verdict::Possible(claim) = self.judge(&branch.when, part, here, ", so its steps never run") {
                    if self.logic.cover(&claim, &earlier).is_some() {
                        let name =
                            if branch.when.is_blank() { "otherwise".into() } else { words::formula(&branch.when) };
                        let message =
                            format!("The steps under “{name}” never run: an earlier branch always applies first.");
                        self.warn("covered", part, message, "Move that branch up, or delete it.").site.formula =
                            Some((branch.when.clone(), 0..branch.when.0.len()));
                    }
                    earlier.extend((earlier.len() < MOST_EARLIER).then_some(claim));
                }
                self.judge_steps(&branch.steps, part, here);
            }
        }
    }
}

/// The end of a sentence about what covers a row or a transition.
pub(super) fn applies_first(names: Vec<String>) -> String {
    let one_of = if names.len() > 1 { "one of " } else { "" };
    format!("{one_of}{}, above it, always applies first", list(names.into_iter().map(|name| format!("“{name}”"))))
}
