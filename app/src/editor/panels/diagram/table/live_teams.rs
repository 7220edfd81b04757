//! Each of a table's teams in the run, with its members and what it has learnt.

use egui::{RichText, Ui};
use ethogram_core::Refusal;
use ethogram_core::arena::{Experience, experience_of};
use ethogram_core::bench::FIRST_MEMBER;
use ethogram_core::project::{Given, Team};
use ethogram_core::recording::Simulation;
use ethogram_core::words::spaced;
use ethogram_runtime::internal::table::{TeamTable, variable_of};
use ethogram_runtime::{Agent, Coordinator, Thing, Value};

use super::TableView;
use super::experience::columns;
use super::mind::{chips, goal_name};
use crate::editor::context::run::{VenueKind, values};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

/// What the designer asked of a team in the run.
enum TeamAction {
    Watch(Thing),
    Clear(Thing),
    Keep(Experience),
}

struct LiveTeam<'a> {
    name: &'a str,
    coordinator: &'a Coordinator,
    /// By seat.
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    thing: Thing,
    label: String,
    agent: &'a Agent,
}

fn teams_in(simulation: &Simulation) -> Vec<LiveTeam<'_>> {
    fn seated(coordinator: &Coordinator) -> impl Iterator<Item = Thing> {
        coordinator.council().seats.iter().flatten().map(|seat| Thing(seat.member))
    }
    let in_arena = simulation.world().into_iter().flat_map(|world| {
        world.squads().iter().map(move |squad| {
            let member = |thing| Some(Member { thing, label: world.label(thing), agent: world.agent(thing)? });
            let members = seated(&squad.coordinator).filter_map(member).collect();
            LiveTeam { name: world.squad_name(squad), coordinator: &squad.coordinator, members }
        })
    });
    let on_bench = simulation.bench().and_then(|bench| {
        let team = bench.team.as_deref()?;
        let all = [(FIRST_MEMBER, bench)].into_iter().chain(team.teammates.iter().map(|(thing, it)| (*thing, it)));
        let members = all.map(|(thing, it)| Member { thing, label: it.member_name(thing), agent: &it.agent }).collect();
        Some(LiveTeam { name: "The bench’s team", coordinator: &team.coordinator, members })
    });
    in_arena.chain(on_bench).collect()
}

impl TableView<'_, '_> {
    pub(super) fn live_teams(&mut self, ui: &mut Ui, team: &Team) {
        let Some(action) = self.team_cards(ui, team) else { return };
        let venue = self.workspace.run.venue();
        match action {
            TeamAction::Watch(member) if venue == VenueKind::Arena => self.workspace.run.watched = Some(member),
            TeamAction::Watch(_) => {}
            TeamAction::Clear(member) => self.workspace.give(venue, member, Given::ClearExperience),
            TeamAction::Keep(experience) => {
                let _ = self.workspace.document.try_edit("save the experience", |project, _| {
                    experience.save_in(project);
                    Ok::<_, Refusal>(())
                });
                self.workspace.notify("New teams now start with this experience, and exports carry it.");
            }
        }
    }

    fn team_cards(&self, ui: &mut Ui, team: &Team) -> Option<TeamAction> {
        let now = self.workspace.run.recording().map(|recording| recording.now());
        let mut action = None;
        let mut is_shown = false;
        for (key, live) in now.into_iter().flat_map(teams_in).enumerate() {
            let mut tables = live.coordinator.programs().iter().map(|program| &program.definition().behaviours[0].id);
            if let Some((table, now)) = tables.position(|id| id == self.behaviour.id.as_str()).zip(now) {
                let card = |ui: &mut Ui| self.team_card(ui, now, &live, table, team);
                action = ui.push_id(key, |ui| widgets::card(ui, card)).inner.or(action);
                is_shown = true;
            }
        }
        if !is_shown {
            widgets::faint(
                ui,
                "To watch a team here, play a scenario whose characters have this table, or use the bench.",
            );
        }
        action
    }

    /// `table` is this one's place among the team's.
    fn team_card(
        &self,
        ui: &mut Ui,
        now: &Simulation,
        live: &LiveTeam<'_>,
        table: usize,
        team: &Team,
    ) -> Option<TeamAction> {
        let rounds = live.coordinator.state().rounds[table].judged;
        let stage = match team.transfer.as_ref().filter(|transfer| transfer.means.is_none() && rounds > 0) {
            Some(it) if rounds < it.accumulation => {
                format!("Accumulating: round {} of {}", rounds + 1, it.accumulation)
            }
            Some(_) => "Applying its experience".into(),
            None => String::new(),
        };
        widgets::title(ui, live.name, &stage);
        let mut action = members(ui, live, self.workspace.run.agent()).map(TeamAction::Watch);
        shared(ui, now, live);
        let learnt = experience_of(live.coordinator).into_iter().find(|it| it.table == self.behaviour.id);
        let Some(learnt) = learnt.filter(|it| !it.is_empty()) else { return action };
        self.experience(ui, team, &learnt.records, &learnt.means);
        ui.horizontal_wrapped(|ui| {
            let keep = widgets::button(ui, icon::FLOPPY_DISK, "Save in the project");
            if widgets::labelled(keep, &format!("Save the experience of {}", live.name)).clicked() {
                action = Some(TeamAction::Keep(learnt));
            }
            let Some(member) = live.members.first() else { return };
            let clear = widgets::button(ui, icon::ERASER, "Clear");
            if widgets::labelled(clear, &format!("Clear the experience of {}", live.name)).clicked() {
                action = Some(TeamAction::Clear(member.thing));
            }
        });
        action
    }
}

/// Answers a member that was clicked.
fn members(ui: &mut Ui, live: &LiveTeam<'_>, watched: Option<Thing>) -> Option<Thing> {
    let mut clicked = None;
    let has_roles = !live.coordinator.layout().role_rules.is_empty();
    let headings = ["Member", "Planned", "Revised", "Final", "Role"];
    columns(ui, "members", &headings[..if has_roles { 5 } else { 4 }], |ui| {
        for Member { thing, label, agent } in &live.members {
            let Some(own) = TeamTable::of(agent.program().definition()) else { continue };
            let Some(thought) = agent.mindsets().first().map(|(.., mindset)| mindset.thought) else { continue };
            if ui.add(egui::Button::selectable(watched == Some(*thing), label).small()).clicked() {
                clicked = Some(*thing);
            }
            let goals = [thought.planned_goal(), thought.revised_goal(), thought.final_goal()];
            for (step, goal) in goals.into_iter().enumerate() {
                let name = goal_name(own.behaviour, goal);
                if step > 0 && goal != goals[step - 1] {
                    let mark =
                        if step == 1 && thought.followed.explores != 0 { icon::FLASK } else { icon::ARROW_RIGHT };
                    let label = ui.label(RichText::new(format!("{mark} {name}")).color(tokens(ui).running));
                    if mark == icon::FLASK {
                        label.on_hover_text("It is trying this goal out.");
                    }
                } else {
                    ui.label(name);
                }
            }
            let mut roles =
                own.team.roles.iter().map(|role| &variable_of(own.definition, own.behaviour, role.variable).name);
            if let Some(held) = roles.find(|name| agent.variable(name).is_some_and(Value::as_yes_no)) {
                ui.label(spaced(held));
            }
            ui.end_row();
        }
    });
    clicked
}

fn shared(ui: &mut Ui, now: &Simulation, live: &LiveTeam<'_>) {
    let Some(Member { agent, .. }) = live.members.first() else { return };
    let Some(own) = TeamTable::of(agent.program().definition()).filter(|own| !own.team.shared.is_empty()) else {
        return;
    };
    let variables = own.team.shared.iter().map(|&shared| variable_of(own.definition, own.behaviour, shared));
    let shown = variables.filter_map(|variable| {
        let value = agent.variable(&variable.name)?;
        let thing = now.world().zip(value.as_thing()).map(|(world, thing)| world.label(thing));
        let text = thing.unwrap_or_else(|| values::value_words(own.definition, variable.ty, value));
        Some((format!("{}: {text}", spaced(&variable.name)), Default::default()))
    });
    chips(ui, "Shared", shown, "");
}
