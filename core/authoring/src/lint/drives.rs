//! Drives and programs that can never act.

use ethogram_compiler::vocabulary::{Family, matches_goal};
use ethogram_model::expression::ExprKind;
use ethogram_model::project::{Behaviour, Deed, Drive, Id, Need, Standing};

use super::channels::Channels;
use super::{Linter, Summary};

/// What a formula gives, if it is a plain number.
fn constant(formula: &ethogram_model::project::Formula) -> Option<f64> {
    match formula.parse().ok()?.kind {
        ExprKind::Whole(whole) => Some(whole.into()),
        ExprKind::Number(number) => Some(number.into()),
        _ => None,
    }
}

impl<'p> Linter<'_, 'p> {
    pub(super) fn drives(&mut self, behaviour: &'p Behaviour) -> Summary {
        let vocabulary = self.vocabulary.clone();
        let family = Family::of(behaviour, Some(&vocabulary));
        // A drive or program may be there for those that inherit it.
        let inherits = |other: &&Behaviour| vocabulary.ancestors(other).iter().any(|it| it.id == behaviour.id);
        let heirs = vocabulary.project.behaviours.iter().filter(inherits).chain(vocabulary.ancestors(behaviour));
        let kin: Vec<_> = heirs.chain([behaviour]).filter_map(Behaviour::drives).collect();
        let named = kin.iter().flat_map(|drives| drives.steps()).filter_map(|step| match step.deed {
            Deed::Delegate(drive) | Deed::Switch { drive, .. } => drive,
            _ => None,
        });
        let named: Vec<Id> = named.collect();
        for drive in family.drives.iter().filter(|it| it.is_own()).map(|it| it.item) {
            if !named.contains(&drive.id) {
                self.never_activated(drive);
            }
            let steps = drive.plans.iter().flat_map(|plan| &plan.steps).flat_map(|step| &step.needs);
            drive.needs.iter().chain(steps).for_each(|need| self.too_much(&family, drive.id, need));
        }
        for program in family.programs.iter().filter(|it| it.is_own()).map(|it| it.item) {
            if !kin.iter().flat_map(|drives| &drives.drives).any(|drive| matches_goal(program, drive)) {
                let message =
                    format!("No drive’s goal is the success condition of “{}”, so it never runs.", program.name);
                self.warn("unused-program", program.id, message, "Drag from a drive to it, or delete it.");
            }
            program.rules.iter().flat_map(|rule| &rule.needs).for_each(|need| self.too_much(&family, program.id, need));
            let always = program.rules.iter().position(|rule| rule.needs.is_empty() && rule.when.is_blank());
            if let Some(place) = always.filter(|place| place + 1 < program.rules.len()) {
                let message = format!("Rule {} always applies, so the rules after it never run.", place + 2);
                self.warn("shadowed-rule", program.id, message, "Move it down, or give it a condition.");
            }
        }
        let channels = family.drives.iter().flat_map(|member| {
            let invoked = family.steps_of(member.item).into_iter().filter_map(|step| step.deed.invoked());
            invoked.map(|invoked| self.channels_of(invoked, member.item.id))
        });
        Summary { can_fail: false, channels: Channels::of_any(channels) }
    }

    fn never_activated(&mut self, drive: &Drive) {
        let curve = &drive.curve;
        let ends = curve.from.fixed().zip(curve.to.fixed());
        let along = constant(&drive.urgency)
            .zip(ends)
            .map(|(input, (from, to))| ((input - from) / (to - from)).clamp(0.0, 1.0));
        let highest = along.map_or(1.0, |along| curve.shape.at(along as f32));
        let (why, remedy) = match drive.standing {
            Standing::Animate if drive.threshold.fixed().is_some_and(|it| it <= 1.0 && highest <= it as f32) => (
                "its urgency is never above its threshold",
                "Raise the urgency, lower the threshold, or make it activated.",
            ),
            Standing::Inanimate if drive.permanent => (
                "it is permanently inanimate, and nothing delegates to it",
                "Delegate to it from a plan, or make it animate.",
            ),
            _ => return,
        };
        self.warn("never-activated", drive.id, format!("“{}” never acts: {why}.", drive.name), remedy);
    }

    fn too_much(&mut self, family: &Family<'_>, card: Id, need: &Need) {
        let Some(resource) = family.resource(need.resource).map(|member| &member.item) else { return };
        let quantity = if resource.quantity.is_blank() { Some(1.0) } else { constant(&resource.quantity) };
        if let Some((amount, quantity)) = constant(&need.amount).zip(quantity).filter(|(amount, all)| amount > all) {
            let (amount, quantity) = (amount as f32, quantity as f32);
            let message = format!("It needs {amount} of “{}”, and there is only {quantity}.", resource.name);
            self.warn("need-too-large", card, message, "Ask for less, or raise the resource’s quantity.");
        }
    }
}
