//! The settings of a table's team, its strategies and its roles.

use egui::Ui;
use ethogram_core::project::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::vocabulary::{Meaning, Stored};
use ethogram_core::{edit, words};
use ethogram_runtime::internal::limits::{MAX_TEAM_MEMBERS, MEANS_EVIDENCE};

use super::table::{count_row, name_row, order_row, seconds_field};
use crate::editor::context::Edit;
use crate::editor::forms::builder::Wanted;
use crate::editor::forms::{Form, name, readable};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

const MOST_ROUNDS: usize = 100_000;

fn by_means(ui: &mut Ui, settings: &mut ByMeans) {
    widgets::property(ui, "Explores", |ui| {
        widgets::number_field(ui, "Explores", &mut settings.exploration, 0.0..=100.0, "% of rounds")
            .on_hover_text("How often a member tries another goal than the best that it knows of.")
    });
    widgets::property(ui, "Tries", |ui| {
        let scopes = [(false, "The goals of its row"), (true, "The goals of any row")];
        widgets::choose(ui, "Tries", &mut settings.any_row, &scopes)
    });
    let help = "A goal replaces the planned one only once both have run for this many rounds in that cell.";
    count_row(ui, "Evidence", &mut settings.evidence, MEANS_EVIDENCE, "rounds", help);
}

fn protection(ui: &mut Ui, table: &Table) {
    let protected = table.levels.iter().chain(&table.intentions).filter(|heading| heading.protected);
    let names: Vec<String> = protected.map(|heading| format!("“{}”", words::heading(heading))).collect();
    let text = match names.is_empty() {
        true => {
            "Learning can change any cell. Protect a column, such as low health, where a wrong guess is fatal.".into()
        }
        false => format!("Learning leaves {} alone.", words::list(names)),
    };
    widgets::faint(ui, &text);
}

impl<'p> Form<'_, 'p> {
    /// Gives the part's new place in its list, if it was moved.
    pub(super) fn team_part(
        &mut self,
        ui: &mut Ui,
        table: &Table,
        team: &mut Team,
        part: TablePart<'_>,
    ) -> Option<usize> {
        let original = table.team.as_ref()?;
        match part {
            TablePart::Strategy(strategy) => {
                self.strategy(ui, table, &original.roles, team.strategies.iter_mut().find(|it| it.id == strategy.id)?);
                order_row(ui, "the strategy", &original.strategies, strategy)
            }
            TablePart::Role(role) => {
                self.role(ui, team.roles.iter_mut().find(|it| it.id == role.id)?);
                order_row(ui, "the role", &original.roles, role)
            }
            _ => {
                self.transfer(ui, &mut team.transfer);
                if team.transfer.is_some() {
                    protection(ui, table);
                }
                self.shared(ui, team);
                self.allies(ui);
                None
            }
        }
    }

    fn transfer(&mut self, ui: &mut Ui, transfer: &mut Option<Transfer>) {
        let mut learns = transfer.is_some();
        let help = "It finds out which goals earn most, and puts them in the place of those that were planned.";
        if widgets::property(ui, "Learning", |ui| {
            widgets::checkbox(ui, "Learns from experience", &mut learns).on_hover_text(help)
        })
        .changed()
        {
            *transfer = learns.then(Transfer::default);
        }
        let Some(transfer) = transfer else { return };
        widgets::property(ui, "Method", |ui| {
            let methods = [(Some(ByMeans::default()), "Best goal for each cell"), (None, "Best joint choice (thesis)")];
            widgets::choose_kind(ui, "Method", &mut transfer.means, &methods)
        });
        self.formula(ui, "Reward", &mut transfer.reward, Wanted::of(Type::Number));
        widgets::property(ui, "A round earns", |ui| {
            let kinds = [(false, "The reward’s rise per second"), (true, "The reward’s last value")];
            widgets::choose(ui, "A round earns", &mut transfer.by_value, &kinds)
        });
        let help = "How long a choice is tried before it is judged.";
        widgets::property(ui, "Round", |ui| seconds_field(ui, "Round", &mut transfer.round, help));
        if let Some(settings) = &mut transfer.means {
            by_means(ui, settings);
        } else {
            let help = "For this many rounds the team follows its plans, and only takes notes.";
            count_row(ui, "Accumulation", &mut transfer.accumulation, 0..=MOST_ROUNDS, "rounds", help);
        }
        self.formula(ui, "Only while", &mut transfer.only_while, Wanted::condition().or_blank("always"));
    }

    fn allies(&mut self, ui: &mut Ui) {
        let project = self.vocabulary.project;
        let Some(own) = self.vocabulary.behaviour else { return };
        let allies: Vec<&Behaviour> = project.allies_of(own).map(|(ally, _)| ally).collect();
        let adder = widgets::section_adding(ui, "Teams up with", "Team up with another table");
        let is_free = |other: &&Behaviour| match other.graph {
            Graph::Table(_) => other.id != own.id && allies.iter().all(|ally| ally.id != other.id),
            Graph::Tree(_) | Graph::Machine(_) | Graph::Drives(_) => false,
        };
        let items = || project.behaviours.iter().filter(is_free).map(|it| Item::new(it.id, &it.name)).collect();
        if let Some(other) = widgets::pick_from(&adder, "", items) {
            let tables = [own.id, other];
            self.workspace.request(Edit::refusable("team up", move |project, ids| edit::team_up(project, ids, tables)));
        }
        if allies.is_empty() {
            widgets::faint(ui, "Those who run another table can be of this team too, such as a healer among tanks.");
        }
        for &&Behaviour { id, ref name, .. } in &allies {
            let remove =
                |ui: &mut Ui| widgets::icon_button(ui, icon::X, &format!("Take {name} out of the team")).clicked();
            if widgets::line_with(ui, |ui| _ = ui.label(name), remove) {
                self.workspace
                    .request(Edit::refusable("part the tables", move |project, _| edit::leave_alliance(project, id)));
            }
        }
    }

    fn settable(&self) -> impl Iterator<Item = Stored<'p>> + use<'p> {
        self.vocabulary.stored().into_iter().filter(|stored| !matches!(stored.meaning, Meaning::Parameter(_)))
    }

    fn shared(&mut self, ui: &mut Ui, team: &mut Team) {
        let adder = widgets::section_adding(ui, "Shared variables", "Share a variable");
        let is_free = |it: &Stored<'_>| {
            team.shared.iter().chain(team.roles.iter().map(|it| &it.variable)).all(|name| name != it.name)
        };
        let items = || {
            let free = self.settable().filter(is_free).map(|it| Item::new(Some(it.name.to_owned()), readable(it.name)));
            free.chain([Item::new(None, "New variable…").icon(icon::PLUS)]).collect()
        };
        if let Some(chosen) = widgets::pick_from(&adder, "", items) {
            team.shared.push(chosen.unwrap_or_else(|| self.new_variable()));
        }
        if team.shared.is_empty() {
            widgets::faint(
                ui,
                "When one member sets a shared variable, all have that value from the next tick. Additions all count.",
            );
        }
        team.shared.retain(|name| {
            let remove = |ui: &mut Ui| widgets::icon_button(ui, icon::X, &format!("Stop sharing {name}")).clicked();
            !widgets::line_with(ui, |ui| _ = ui.label(readable(name)), remove)
        });
    }

    fn strategy(&mut self, ui: &mut Ui, table: &Table, roles: &[Role], strategy: &mut Strategy) {
        name_row(ui, &mut strategy.name);
        self.formula(ui, "If", &mut strategy.test, Wanted::condition().or_blank("it is a member"));
        widgets::property(ui, "Holds for", |ui| {
            let shares = [
                (Share::MoreThanHalf, "More than half"),
                (Share::All, "All members"),
                (Share::None, "No member"),
                (Share::AtLeast(1), "At least"),
            ];
            widgets::choose_kind(ui, "Holds for", &mut strategy.share, &shares);
            if let Share::AtLeast(least) = &mut strategy.share {
                widgets::number_field(ui, "Members", least, 1..=MAX_TEAM_MEMBERS as u32, "members");
            }
        });
        self.formula(ui, "And any finds", &mut strategy.when, Wanted::condition().or_blank("nothing more"));
        let names: Vec<String> =
            roles.iter().map(|role| format!("Each {}", readable(&role.variable).to_lowercase())).collect();
        let is_mixed =
            self.vocabulary.behaviour.is_some_and(|it| self.vocabulary.project.allies_of(it).next().is_some());
        let whom = [(None, if is_mixed { "Everyone with this table" } else { "Everyone" })]
            .into_iter()
            .chain(roles.iter().zip(&names).map(|(role, name)| (Some(role.id), &**name)));
        widgets::property(ui, "Then", |ui| {
            widgets::choose(ui, "Who follows it", &mut strategy.role, &whom.collect::<Vec<_>>())
        });
        let id = strategy.id;
        self.goal_row(ui, "Pursues", table, strategy.goal, move |table, goal| {
            table.team.as_mut()?.strategies.iter_mut().find(|it| it.id == id).map(|strategy| strategy.goal = Some(goal))
        });
    }

    fn role(&mut self, ui: &mut Ui, role: &mut Role) {
        let stored = self.settable().find(|stored| stored.name == role.variable);
        if let Some(stored) = stored {
            let behaviour =
                self.vocabulary.behaviour.filter(|_| matches!(stored.meaning, Meaning::Variable(_))).map(|it| it.id);
            name::row(ui, self.workspace, Name::Variable { behaviour, name: role.variable.clone() }, &role.variable);
        }
        let items = || {
            self.settable()
                .filter(|it| *it.ty == Type::YesNo)
                .map(|it| Item::new(it.name.to_owned(), readable(it.name)))
                .collect()
        };
        let text = readable(&role.variable);
        let chosen = widgets::property(ui, "Variable", |ui| {
            widgets::pick_shown(ui, "Variable", Shown::checked(&text, stored.is_some()), items)
        });
        chosen.into_iter().for_each(|name| role.variable = name);
        count_row(ui, "Places", &mut role.places, 1..=MAX_TEAM_MEMBERS, "", "How many members can hold it at once.");
        self.formula(ui, "Claimed when", &mut role.claim, Wanted::condition().or_blank("always"));
        self.formula(ui, "Given up when", &mut role.give_up, Wanted::condition().or_blank("the claim ends"));
        widgets::faint(ui, "The variable is yes while a member holds the role, so any condition can ask about it.");
    }
}
