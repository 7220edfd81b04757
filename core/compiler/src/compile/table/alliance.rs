//! What a table takes from those that it teams up with: their shared variables, and their strategies' questions.

use std::collections::BTreeSet;

use ethogram_model::project::{Behaviour, Formula, Strategy, Table, Team, Topic, Type};
use ethogram_runtime::internal::definition::{Expr, ExprIx, Op};
use ethogram_runtime::internal::limits::*;
use ethogram_runtime::internal::table as lowered;

use super::Lowering;
use super::team::mean_count;
use crate::vocabulary::{Meaning, Stored, Vocabulary};
use crate::words::Words;

fn variable_named<'p>(vocabulary: &Vocabulary<'p>, name: &str) -> Option<Stored<'p>> {
    let stored = vocabulary.stored_as(vocabulary.meaning(name, None)?)?;
    (!matches!(stored.meaning, Meaning::Parameter(_)) && vocabulary.per_thing(stored.meaning).is_none())
        .then_some(stored)
}

impl Lowering<'_, '_> {
    /// They hold for all the tables of a team together.
    pub(super) fn team_limits(&mut self, behaviour: &Behaviour, table: &Table, team: &Team) {
        let allies: Vec<_> = self.vocabulary.project.allies_of(behaviour).collect();
        let teams = || allies.iter().map(|ally| ally.1).chain([team]);
        let roles: BTreeSet<&String> = teams().flat_map(|it| &it.roles).map(|role| &role.variable).collect();
        let shared: BTreeSet<&String> = teams().flat_map(|it| &it.shared).collect();
        self.at_most("tables in one team", allies.len() + 1, MAX_TEAM_TABLES);
        self.at_most("strategies", teams().map(|it| it.strategies.len()).sum(), MAX_TEAM_RULES);
        self.at_most("roles", roles.len().max(team.roles.len()), MAX_TEAM_RULES);
        self.at_most("shared variables", shared.len().max(team.shared.len()), MAX_SHARED_VARIABLES);
        let means: usize = allies.iter().filter_map(|ally| ally.0.table()).chain([table]).map(mean_count).sum();
        if means > MAX_MEANS {
            let message = format!(
                "The team would keep {means} means, one for each row, column and goal, and the limit is {MAX_MEANS}."
            );
            self.error("over-limit", message, "Remove some rows, columns or goals, or learn by joint choices.");
        }
    }

    pub(super) fn alliance(&mut self, behaviour: &Behaviour, team: &Team, into: &mut lowered::Team) {
        into.alliance = team.alliance.map(|id| id.as_str().to_owned());
        let project = self.vocabulary.project;
        for (ally, theirs) in project.allies_of(behaviour).take(MAX_TEAM_TABLES) {
            self.share_with(ally, theirs, into);
            for strategy in theirs.strategies.iter().take(MAX_TEAM_RULES) {
                into.answers.push(self.answer(ally, strategy));
            }
            for role in &team.roles {
                if let Some(other) =
                    theirs.roles.iter().find(|it| it.variable == role.variable && it.places != role.places)
                {
                    self.focus(Some(role.id));
                    let message = format!(
                        "The role “{}” has another number of places in “{}”, which is of the same team: {}.",
                        role.variable, ally.name, other.places
                    );
                    self.error("bad-range", message, "Give it the same number in both tables.");
                    self.focus(Some(team.id));
                }
            }
        }
    }

    /// What an ally shares is shared here too, if this table has a variable of that name.
    fn share_with(&mut self, ally: &Behaviour, team: &Team, into: &mut lowered::Team) {
        let project = self.vocabulary.project;
        let Some(theirs) = project.behaviour(ally.id).map(|ally| self.vocabulary.within(ally)) else { return };
        for shared in team.shared.iter().filter_map(|name| variable_named(&theirs, name)) {
            let Some(own) = variable_named(&self.vocabulary, shared.name) else { continue };
            if own.ty != shared.ty || own.range != shared.range {
                let message = format!("“{}” shares “{}”, which has another type or range here.", ally.name, own.name);
                self.error("wrong-type", message, "Make the two alike, or rename one.");
            } else if *own.ty == Type::Text {
                let message =
                    format!("“{}” shares the text “{}”, and two tables cannot share a text.", ally.name, own.name);
                self.error("wrong-type", message, "Make it a choice.");
            }
            let variable = self.vocabulary.variable_ref(own.meaning);
            into.shared.extend(variable.filter(|variable| !into.shared.contains(variable)));
        }
    }

    fn answer(&mut self, ally: &Behaviour, strategy: &Strategy) -> lowered::Answer {
        let test = self.allys_test(&strategy.test);
        let when = self.allys_test(&strategy.when).unwrap_or_else(|| {
            self.expressions.push(Expr { ty: ethogram_runtime::Type::YesNo, op: Op::Constant(false.into()) });
            Some(self.expressions.len() as ExprIx - 1)
        });
        if let (None, Some(table)) = (test, ally.table()) {
            let message = format!(
                "The strategy “{}” of “{}” tests what this table cannot, so it does not count these members.",
                Words::new(&self.vocabulary).strategy(table, strategy),
                ally.name
            );
            let remedy = "Have it test only sensors, and variables that both tables have.";
            self.warn_about("not-counted", vec![Topic::Behaviour(ally.id)], message, remedy);
        }
        lowered::Answer {
            table: ally.id.as_str().to_owned(),
            strategy: strategy.id.as_str().to_owned(),
            when,
            test: test.flatten(),
            is_counted: test.is_some(),
        }
    }

    /// There is none if it means nothing here. Whatever else is found in it is reported where it is written.
    fn allys_test(&mut self, condition: &Formula) -> Option<Option<ExprIx>> {
        if !condition.is_blank() && self.vocabulary.type_of(condition, Some(&Type::YesNo)).is_err() {
            return None;
        }
        let reported = self.findings.len();
        let test = self.test(condition);
        let errors: Vec<_> = self.findings.drain(reported..).filter(|finding| finding.is_error()).collect();
        self.findings.extend(errors);
        Some(test)
    }
}
