//! A table's team: its settings, strategies and roles, and each team in the run with its members and experience.

use egui::{Grid, RichText, Ui};
use ethogram_core::arena::{Change, Input, Squad, World};
use ethogram_core::project::{Formula, Id, Record, Role, Share, Strategy, TablePart, Team, Variable};
use ethogram_core::references::Subject as Name;
use ethogram_core::words::{self, spaced};
use ethogram_core::{Refusal, edit};
use ethogram_runtime::internal::table::{numbered, variable_of};
use ethogram_runtime::{Coordinator, Thing};

use super::TableView;
use super::mind::goal_name;
use crate::editor::context::formulas::unchosen;
use crate::editor::context::run::{VenueKind, values};
use crate::editor::forms::Form;
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

/// What the designer asked of a team in the run.
enum TeamAction {
    Watch(Thing),
    Clear(Thing),
    Keep(Vec<Record>),
}

fn columns(ui: &mut Ui, key: impl std::hash::Hash + std::fmt::Debug, names: &[&str], rows: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::horizontal().id_salt((&key, "scroll")).show(ui, |ui| {
        Grid::new(key).min_col_width(72.0).min_row_height(20.0).spacing([16.0, 2.0]).show(ui, |ui| {
            names.iter().for_each(|name| {
                _ = ui.label(RichText::new(*name).size(theme::SMALL_SIZE).color(tokens(ui).text_faint))
            });
            ui.end_row();
            rows(ui);
        })
    });
}

fn experience<'a>(ui: &mut Ui, key: usize, records: impl Iterator<Item = (String, f64, Vec<String>)> + 'a) {
    columns(ui, ("experience", key), &["Situation", "Reward", "Best joint choice"], |ui| {
        for (situation, reward, goals) in records {
            [situation, format!("{reward:.2}"), goals.join(", ")].into_iter().for_each(|text| _ = ui.label(text));
            ui.end_row();
        }
    });
}

impl TableView<'_, '_> {
    pub(super) fn team(&mut self, ui: &mut Ui) {
        let Some(team) = &self.table.team else {
            widgets::faint(
                ui,
                "Characters of one side who run this table can form a team. A coordinator then revises their goals by experience and by strategies, and they can share variables and take roles.",
            );
            if widgets::primary_button(ui, icon::USERS_THREE, "Form a team").clicked() {
                self.change("form a team", |table, ids| Some(table.team.insert(Team::new(ids.fresh())).id));
            }
            return;
        };
        self.squads(ui, team);
        widgets::section(ui, "Learning and shared variables", |_| ());
        self.tiles(ui, [(team.id, TablePart::Team(team))].into_iter(), 420.0, None);
        if widgets::section_adding(
            ui,
            "Strategies, of which the first that applies has the last word",
            "Add a strategy",
        )
        .clicked()
        {
            self.change("add a strategy", |table, ids| {
                let (name, when, test) = (String::new(), Formula::default(), unchosen());
                let strategy =
                    Strategy { id: ids.fresh(), name, when, share: Share::MoreThanHalf, test, goal: None, role: None };
                Some(table.team.as_mut()?.strategies.push_mut(strategy).id)
            });
        }
        let followed = self.live.as_ref().and_then(|live| {
            let strategies = &live.behaviour().table.as_ref()?.team.as_ref()?.strategies;
            Id::parse(&numbered(strategies, live.mindset.thought.followed.strategy)?.id)
        });
        self.tiles(ui, team.strategies.iter().map(|it| (it.id, TablePart::Strategy(it))), 420.0, followed);
        if widgets::section_adding(ui, "Roles", "Add a role").clicked() {
            self.add_role();
        }
        self.tiles(ui, team.roles.iter().map(|role| (role.id, TablePart::Role(role))), 208.0, None);
        self.shipped(ui, team);
    }

    fn add_role(&mut self) {
        let (own, name) = (
            self.behaviour.id,
            Form { workspace: self.workspace, vocabulary: self.vocabulary }.unused_value_name("role"),
        );
        let added = self.workspace.document.try_edit("add a role", |project, ids| {
            project.variables.push(Variable { name: name.clone(), ..Variable::default() });
            let team = edit::table_of(project.behaviour_mut(own).ok_or_else(Refusal::gone)?)?.team.as_mut();
            let (variable, claim, give_up) = (name.clone(), Formula::default(), Formula::default());
            Ok::<_, Refusal>(
                team.ok_or_else(Refusal::gone)?
                    .roles
                    .push_mut(Role { id: ids.fresh(), variable, places: 1, claim, give_up })
                    .id,
            )
        });
        if let Ok(role) = added {
            self.select(role);
            self.workspace.ask_to_name(Name::Variable { behaviour: None, name: name.clone() }, &name);
        }
    }

    fn shipped(&mut self, ui: &mut Ui, team: &Team) {
        let remove = widgets::section(ui, "Experience that new teams and exports start with", |ui| {
            !team.experience.is_empty()
                && widgets::icon_button(ui, icon::TRASH, "Remove the saved experience").clicked()
        });
        if team.experience.is_empty() {
            widgets::faint(ui, "None. Play a scenario, and save what a team has learnt.");
        } else {
            let line = |record: &Record| {
                let situation = self.table.intentions.iter().find(|row| row.id == record.intention).map(words::heading);
                let goal =
                    |goal: &Option<Id>| goal.map_or("its own".into(), |_| self.words().goal_of(self.table, *goal));
                (situation.unwrap_or_default(), record.reward, record.goals.iter().map(goal).collect())
            };
            experience(ui, usize::MAX, team.experience.iter().map(line));
        }
        if remove {
            self.keep("remove the saved experience", Vec::new());
        }
    }

    fn keep(&mut self, label: &str, records: Vec<Record>) {
        self.change(label, |table, _| {
            table.team.as_mut()?.experience = records;
            None
        });
    }

    fn squads(&mut self, ui: &mut Ui, team: &Team) {
        let run = &self.workspace.run;
        let world = run.world().filter(|_| run.venue() == VenueKind::Arena);
        let is_ours =
            |squad: &&Squad| squad.coordinator.program().definition().behaviours[0].id == self.behaviour.id.as_str();
        let squads: Vec<&Squad> = world.into_iter().flat_map(World::squads).filter(is_ours).collect();
        let Some(world) = world.filter(|_| !squads.is_empty()) else {
            widgets::faint(ui, "Give this table to some characters and play a scenario, to watch their teams here.");
            return;
        };
        let mut action = None;
        for (key, squad) in squads.into_iter().enumerate() {
            ui.push_id(key, |ui| {
                widgets::card(ui, |ui| action = squad_card(ui, world, squad, team, run.agent()).or(action.take()))
            });
        }
        match action {
            Some(TeamAction::Watch(member)) => self.workspace.run.watched = Some(member),
            Some(TeamAction::Clear(thing)) => {
                self.workspace.give_in_arena(&Input { thing, change: Change::ClearExperience })
            }
            Some(TeamAction::Keep(records)) => {
                self.keep("save the experience", records);
                self.workspace.notify("New teams now start with this experience, and exports carry it.");
            }
            None => {}
        }
    }
}

fn squad_card(ui: &mut Ui, world: &World, squad: &Squad, team: &Team, watched: Option<Thing>) -> Option<TeamAction> {
    let (coordinator, name) = (&squad.coordinator, world.squad_name(squad));
    let council = coordinator.council();
    let stage = match &team.transfer {
        Some(transfer) if council.rounds > 0 && council.rounds < transfer.accumulation => {
            format!("Accumulating: round {} of {}", council.rounds + 1, transfer.accumulation)
        }
        Some(_) if council.rounds > 0 => "Applying its experience".into(),
        _ => String::new(),
    };
    widgets::title(ui, name, &stage);
    let mut action = members(ui, world, coordinator, watched).map(TeamAction::Watch);
    if coordinator.experience().next().is_some() {
        let line = |(situation, reward, goals): (&str, f32, _)| {
            let goals = Iterator::map(goals, |goal: Option<&str>| goal.unwrap_or("its own").to_owned());
            (situation.to_owned(), f64::from(reward), goals.collect())
        };
        experience(ui, 0, coordinator.experience().map(line));
        ui.horizontal_wrapped(|ui| {
            let keep = widgets::button(ui, icon::FLOPPY_DISK, "Save in the project");
            if widgets::labelled(keep, &format!("Save the experience of {name}")).clicked() {
                action = Some(TeamAction::Keep(ethogram_core::arena::experience_of(coordinator)));
            }
            if let Some(seat) = council.seats.iter().flatten().next()
                && widgets::labelled(
                    widgets::button(ui, icon::ERASER, "Clear"),
                    &format!("Clear the experience of {name}"),
                )
                .clicked()
            {
                action = Some(TeamAction::Clear(Thing(seat.member)));
            }
        });
    }
    action
}

/// Answers a member that was clicked.
fn members(ui: &mut Ui, world: &World, coordinator: &Coordinator, watched: Option<Thing>) -> Option<Thing> {
    let (definition, mut clicked) = (coordinator.program().definition(), None);
    let (main, seats) = (&definition.behaviours[0], coordinator.council().seats.iter().flatten());
    let team = main.table.as_ref()?.team.as_ref()?;
    let members: Vec<_> = seats.filter_map(|seat| Some((seat, world.agent(Thing(seat.member))?))).collect();
    let headings = ["Member", "Planned", "Revised", "Final", "Role"];
    columns(ui, "members", &headings[..if team.roles.is_empty() { 4 } else { 5 }], |ui| {
        for &(seat, agent) in &members {
            let (thing, Some(&(.., mindset))) = (Thing(seat.member), agent.mindsets().first()) else { continue };
            if ui.add(egui::Button::selectable(watched == Some(thing), world.label(thing)).small()).clicked() {
                clicked = Some(thing);
            }
            let goals = [mindset.thought.planned_goal(), mindset.thought.revised_goal(), mindset.thought.final_goal()];
            for (step, goal) in goals.into_iter().enumerate() {
                ui.label(match goal_name(main, goal) {
                    name if step > 0 && goal != goals[step - 1] => {
                        RichText::new(format!("{} {name}", icon::ARROW_RIGHT)).color(tokens(ui).running)
                    }
                    name => RichText::new(name),
                });
            }
            let role =
                numbered(&team.roles, seat.role).map(|role| spaced(&variable_of(definition, main, role.variable).name));
            role.into_iter().for_each(|role| _ = ui.label(role));
            ui.end_row();
        }
    });
    let shared = team.shared.iter().map(|&shared| variable_of(definition, main, shared)).filter_map(|variable| {
        let value = members.first()?.1.variable(&variable.name)?;
        let shown =
            value.as_thing().map_or_else(|| values::value_words(definition, variable.ty, value), |it| world.label(it));
        Some((format!("{}: {shown}", spaced(&variable.name)), Default::default()))
    });
    if !team.shared.is_empty() {
        super::mind::chips(ui, "Shared", shared, "");
    }
    clicked
}
