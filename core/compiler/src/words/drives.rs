//! How drives, plans, needs and rules read.

use ethogram_model::project::*;

use crate::vocabulary::{Family, Source};
use crate::words::{Words, formula, spaced};

impl Source<'_> {
    pub fn words(self) -> Option<String> {
        match self {
            Self::Own => None,
            Self::Inherited(from) => Some(format!("inherited from {}", from.name)),
            Self::Overrides(from) => Some(format!("overrides {}’s", from.name)),
            Self::Channel => Some("occupied by actions".into()),
        }
    }
}

impl Family<'_> {
    pub fn deed_words(&self, deed: &Deed, words: Words<'_, '_>) -> String {
        let name = |id: &Option<Id>| id.and_then(|id| self.name_of(id)).unwrap_or("…");
        match deed {
            Deed::Delegate(drive) => format!("Delegate to {}", name(drive)),
            Deed::Switch { drive, to } => format!("Make {} {}", name(drive), to.word()),
            _ => deed.as_node().map(|node| super::with_outputs(words.does(&node), node.invoked())).unwrap_or_default(),
        }
    }

    /// Its name, or else its steps.
    pub fn plan_words(&self, plan: &Plan, words: Words<'_, '_>) -> String {
        let steps: Vec<String> = plan.steps.iter().take(6).map(|step| self.deed_words(&step.deed, words)).collect();
        match (plan.name.trim(), &steps[..]) {
            ("", []) => "Do nothing".into(),
            ("", _) => steps.join(if plan.parallel { " + " } else { " → " }),
            (name, _) => name.to_owned(),
        }
    }

    /// "weapon and can see enemy → Shoot enemy".
    pub fn rule_words(&self, rule: &PlanStep, words: Words<'_, '_>) -> String {
        let when = (!rule.when.is_blank()).then(|| formula(&rule.when));
        let tests: Vec<String> = rule.needs.iter().map(|need| self.need_words(need)).chain(when).collect();
        let tests = if tests.is_empty() { "otherwise".into() } else { tests.join(" and ") };
        format!("{tests} → {}", self.deed_words(&rule.deed, words))
    }

    /// "weapon", "Legs" or "0.3 of Attention".
    pub fn need_words(&self, need: &Need) -> String {
        let resource = || self.name_of(need.resource).unwrap_or("…").to_owned();
        let what = if need.name.is_empty() { resource() } else { spaced(&need.name) };
        if need.amount.is_blank() { what } else { format!("{} of {what}", formula(&need.amount)) }
    }

    pub fn drive_lines(&self, drive: &Drive, standing: Standing, words: Words<'_, '_>) -> Vec<String> {
        let mut lines = Vec::new();
        if drive.permanent && standing == drive.standing {
            lines.push(format!("permanently {}", standing.word()));
        } else if standing != Standing::Animate {
            lines.push(standing.word().to_owned());
        }
        lines.extend(
            drive.for_each.iter().map(|each| format!("for each {}: {}", spaced(&each.name), formula(&each.among))),
        );
        if !drive.urgency.is_blank() {
            lines.push(format!("urgency: {}", formula(&drive.urgency)));
        }
        if !drive.goal.is_blank() {
            lines.push(format!("{}: {}", if drive.maintain { "maintain" } else { "achieve" }, formula(&drive.goal)));
        }
        lines.extend(drive.finishes.then(|| super::FINISHES.to_owned()));
        lines.extend(drive.plans.iter().map(|plan| format!("plan: {}", self.plan_words(plan, words))));
        lines
    }

    /// Everything that is written on its cards, for a search.
    pub fn lines(&self, words: Words<'_, '_>) -> Vec<(Id, String)> {
        let mut lines = Vec::new();
        let mut add = |id: Id, name: &str, note: &str, said: Vec<String>| {
            lines.extend([(id, name.to_owned()), (id, note.to_owned())]);
            lines.extend(said.into_iter().map(|line| (id, format!("{name}: {line}"))));
        };
        for (drive, standing) in self.drives.iter().map(|it| (it.item, it.standing())) {
            add(drive.id, &drive.name, &drive.note, self.drive_lines(drive, standing, words));
        }
        self.programs
            .iter()
            .for_each(|it| add(it.item.id, &it.item.name, &it.item.note, self.program_lines(it.item, words)));
        self.resources.iter().for_each(|it| add(it.item.id, &it.item.name, &it.item.note, resource_lines(&it.item)));
        lines
    }

    pub fn program_lines(&self, program: &RuleProgram, words: Words<'_, '_>) -> Vec<String> {
        let rules = program.rules.iter().map(|rule| self.rule_words(rule, words));
        let all = [format!("{} → done", formula(&program.success))].into_iter().chain(rules);
        all.zip(1..).map(|(line, number)| format!("{number}. {line}")).collect()
    }
}

pub fn resource_lines(resource: &Resource) -> Vec<String> {
    let lines = [
        (!resource.among.is_blank()).then(|| format!("each of {}", formula(&resource.among))),
        (!resource.quantity.is_blank()).then(|| format!("quantity: {}", formula(&resource.quantity))),
        resource.shared.then(|| "shared".to_owned()),
    ];
    lines.into_iter().flatten().collect()
}
