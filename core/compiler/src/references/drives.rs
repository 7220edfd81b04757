//! The names that are written in a set of drives, each in the scope that the compiler gives it.

use ethogram_model::project::{Amount, Deed, Drive, Drives, Formula, Need, PlanStep};

use super::Usage;
use super::walk::Walker;
use crate::vocabulary::Vocabulary;

impl<'p> Walker<'_, 'p, '_> {
    /// Scopes follow from the original, whose lists are as long as the draft's.
    pub(super) fn drives(&mut self, draft: &mut Drives) {
        let outside = self.vocabulary;
        let Some(original) = outside.behaviour.and_then(|behaviour| behaviour.drives()) else { return };
        if let Some(parent) = outside.called(&draft.extends) {
            self.name(&mut draft.extends, Some(super::Subject::Behaviour(parent.id)), &parent.name, Usage::Plain);
        }
        self.formula(&mut draft.until, None);
        for resource in &mut draft.resources {
            self.site.part = Some(resource.id);
            self.formula(&mut resource.among, Some(&ethogram_model::project::Type::Things));
            self.in_scope(&outside.considering(), [&mut resource.quantity]);
        }
        original.drives.iter().zip(&mut draft.drives).for_each(|(drive, draft)| self.drive(drive, draft));
        for (program, draft) in original.programs.iter().zip(&mut draft.programs) {
            self.site.part = Some(program.id);
            let scope = program.about.iter().fold(outside.clone(), |scope, it| scope.with_thing(it.id, &it.name, 0));
            self.in_scope(&scope, [&mut draft.success]);
            self.plan_steps(&scope, &program.rules, &mut draft.rules);
        }
    }

    fn in_scope<'f>(&mut self, scope: &Vocabulary<'p>, formulas: impl IntoIterator<Item = &'f mut Formula>) {
        self.scoped(scope).formulas(formulas);
    }

    fn drive(&mut self, drive: &'p Drive, draft: &mut Drive) {
        self.site.part = Some(drive.id);
        let mut scope = self.vocabulary.clone();
        if let Some((each, draft)) = drive.for_each.as_ref().zip(draft.for_each.as_mut()) {
            self.formula(&mut draft.among, Some(&ethogram_model::project::Type::Things));
            self.in_scope(&scope.considering(), [&mut draft.filter]);
            scope = scope.with_thing(each.id, &each.name, 0);
        }
        for (view, draft) in drive.views.iter().zip(&mut draft.views) {
            self.in_scope(&scope, [&mut draft.reading, &mut draft.available]);
            scope = scope.with_view(view, 0);
            self.in_scope(&scope, [&mut draft.filter]);
            let amounts = [&mut draft.smoothing, &mut draft.extrapolate, &mut draft.significant];
            self.in_scope(&scope, amounts.into_iter().filter_map(Amount::formula_mut));
        }
        self.in_scope(&scope, [&mut draft.urgency, &mut draft.goal]);
        let amounts =
            [&mut draft.curve.from, &mut draft.curve.to, &mut draft.threshold, &mut draft.retry, &mut draft.rest];
        self.in_scope(&scope, amounts.into_iter().chain(&mut draft.stays_above).filter_map(Amount::formula_mut));
        let scope = self.needs(&scope, &drive.needs, &mut draft.needs);
        for (plan, draft) in drive.plans.iter().zip(&mut draft.plans) {
            self.in_scope(&scope, [&mut draft.score]);
            self.plan_steps(&scope, &plan.steps, &mut draft.steps);
        }
    }

    fn needs(&mut self, outer: &Vocabulary<'p>, needs: &'p [Need], drafts: &mut [Need]) -> Vocabulary<'p> {
        needs.iter().zip(drafts).fold(outer.clone(), |scope, (need, draft)| {
            self.in_scope(&scope, [&mut draft.amount]);
            let ranges = draft.ranges.iter_mut().flat_map(|span| [&mut span.value, &mut span.least, &mut span.most]);
            self.in_scope(&scope.considering(), draft.required.iter_mut().chain(&mut draft.preferred).chain(ranges));
            scope.with_thing(need.id, &need.name, 0)
        })
    }

    fn plan_steps(&mut self, outer: &Vocabulary<'p>, steps: &'p [PlanStep], drafts: &mut [PlanStep]) {
        for (step, draft) in steps.iter().zip(drafts) {
            let scope = self.needs(outer, &step.needs, &mut draft.needs);
            let mut walker = self.scoped(&scope);
            walker.formula(&mut draft.when, None);
            match &mut draft.deed {
                Deed::Action(action) => walker.action(action),
                Deed::Call(call) => walker.call(call),
                Deed::Set { variable, of, value } => walker.assignment(variable, of, value),
                Deed::Send(sending) => walker.sending(sending),
                Deed::Wait(seconds) => walker.formula(seconds, None),
                Deed::Delegate(_) | Deed::Switch { .. } => {}
            }
        }
    }
}
