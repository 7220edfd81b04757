//! The names that are written in an intention table.

use ethogram_model::project::{Table, Work};

use super::Usage;
use super::walk::Walker;

impl Walker<'_, '_, '_> {
    pub(super) fn table(&mut self, table: &mut Table) {
        table.external.iter_mut().chain(&mut table.internal).for_each(|name| self.sensor(name));
        for heading in table.intentions.iter_mut().chain(&mut table.levels) {
            self.site.part = Some(heading.id);
            self.formulas([&mut heading.when, &mut heading.stay]);
        }
        for goal in &mut table.goals {
            self.site.part = Some(goal.id);
            match &mut goal.work {
                Work::Action(action) => self.action(action),
                Work::Call(call) => self.call(call),
            }
        }
        if let Some(reading) = &mut table.reading {
            self.site.part = Some(reading.id);
            let ty = self.vocabulary.type_of_action(reading);
            self.formulas([&mut reading.action, &mut reading.when, &mut reading.only_while]);
            reading.counters.iter_mut().for_each(|counter| self.formula(&mut counter.action, Some(&ty)));
        }
        let Some(team) = &mut table.team else { return };
        self.site.part = Some(team.id);
        self.formulas(team.transfer.iter_mut().flat_map(|it| [&mut it.reward, &mut it.only_while]));
        team.shared.iter_mut().for_each(|name| self.variable(name, Usage::Plain));
        for strategy in &mut team.strategies {
            self.site.part = Some(strategy.id);
            self.formulas([&mut strategy.when, &mut strategy.test]);
        }
        for role in &mut team.roles {
            self.site.part = Some(role.id);
            // A strategy for a role reads it, and the team sets it.
            if team.strategies.iter().any(|strategy| strategy.role == Some(role.id)) {
                self.variable(&mut role.variable.clone(), Usage::Plain);
            }
            self.variable(&mut role.variable, Usage::Set);
            self.formulas([&mut role.claim, &mut role.give_up]);
        }
    }

    fn sensor(&mut self, name: &mut String) {
        if let Some(sensor) = self.vocabulary.sensor(name) {
            self.name(name, Some(super::Subject::Sensor(sensor.name.clone())), &sensor.name, Usage::Plain);
        }
    }

    fn variable(&mut self, name: &mut String, usage: Usage) {
        if let Some(stored) = self.vocabulary.meaning(name, None).and_then(|meaning| self.vocabulary.stored_as(meaning))
        {
            self.name(name, self.subject(stored.meaning), stored.name, usage);
        }
    }
}
