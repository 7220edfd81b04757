//! The watched agent's beliefs, desires, intention and plan, at the tick on show.

use std::collections::HashMap;

use egui::{RichText, Ui};
use ethogram_core::project::Id;
use ethogram_core::recording::{Located, Piece, TickView};
use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::{Behaviour, NodeKind};
use ethogram_runtime::internal::table::{Cell, GOALS_NODE, Heading, Mindset, Table, Thought, numbered};

use super::TableView;
use super::tile::Outcome;
use crate::editor::context::run::{Run, values};
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

const MOST_STEPS: usize = 16;

/// The table as the watched agent runs it, which may be an earlier version than the one that is open.
pub(super) struct Live {
    pub who: String,
    pub program: Program,
    /// Which of the program's behaviours it is.
    place: usize,
    pub mindset: Mindset,
    pub outcomes: HashMap<Id, Outcome>,
    pub goal: Option<Id>,
    /// Each step of the goal's execution order, and whether it is running.
    plan: Vec<(String, bool)>,
}

impl Live {
    pub fn of(run: &Run, behaviour: Id) -> Option<Self> {
        let (recording, thing) = (run.recording()?, run.agent()?);
        let (agent, look) = (recording.now().agent(thing)?, recording.journal().look(thing, recording.tick())?);
        let planned = |path: u64| look.outline().tables().find(|root| root.path == path && look.turn.ran(root.site()));
        let mut mindsets = agent.mindsets().into_iter().filter(|it| it.0.id == behaviour.as_str());
        let (compiled, root, mindset) =
            mindsets.find_map(|(compiled, path, it)| Some((compiled, planned(path)?, it)))?;
        let (goal, mut plan) = (mindset.thought.final_goal(), Vec::new());
        if root.behaviour().goal(goal).is_some() {
            let chosen = root.beside(Piece::Node(GOALS_NODE + goal));
            let inside = chosen.children();
            (if inside.is_empty() { vec![chosen] } else { inside })
                .into_iter()
                .for_each(|it| steps(look, it, &mut plan));
        }
        Some(Self {
            who: recording.now().label(thing),
            program: agent.program().clone(),
            place: agent.program().definition().behaviours.element_offset(compiled)?,
            outcomes: outcomes(compiled.table.as_ref()?, mindset.thought),
            goal: compiled.goal(goal).and_then(|goal| Id::parse(&goal.id)),
            mindset,
            plan,
        })
    }

    pub fn behaviour(&self) -> &Behaviour {
        &self.program.definition().behaviours[self.place]
    }
}

pub(super) fn goal_name(behaviour: &Behaviour, number: u32) -> &str {
    behaviour.goal(number).map_or("none", |goal| &goal.name)
}

/// The chosen intention's queue, with what became of each cell.
fn queue(table: &Table, thought: Thought) -> Vec<(&Cell, Outcome)> {
    let cells: Vec<&Cell> = table.cells.iter().filter(|cell| cell.intention + 1 == thought.intention).collect();
    let taken = cells.iter().position(|cell| cell.level + 1 == thought.level).unwrap_or(cells.len().saturating_sub(1));
    let outcome =
        |place: usize| [Outcome::Popped, Outcome::Chosen, Outcome::Untouched][(place.cmp(&taken) as i8 + 1) as usize];
    cells.into_iter().enumerate().map(|(place, cell)| (cell, outcome(place))).collect()
}

fn outcomes(table: &Table, thought: Thought) -> HashMap<Id, Outcome> {
    let headings = [numbered(&table.intentions, thought.intention), numbered(&table.levels, thought.level)];
    let headings = headings.into_iter().flatten().map(|heading| (&heading.id, Outcome::Chosen));
    let cells = queue(table, thought).into_iter().map(|(cell, outcome)| (&cell.id, outcome));
    headings.chain(cells).filter_map(|(id, outcome)| Some((Id::parse(id)?, outcome))).collect()
}

/// The execution order that the run is on. Of a machine, it is the active states.
fn steps(look: TickView<'_>, part: Located<'_>, plan: &mut Vec<(String, bool)>) {
    let is_active = |part: &Located<'_>| look.turn.active.contains(&part.site());
    let own = |plan: &mut Vec<_>| plan.push((part.name(), is_active(&part)));
    match (part.kind(), part.piece) {
        _ if plan.len() >= MOST_STEPS => {}
        (None, Piece::State(state)) if is_active(&part) => {
            own(plan);
            part.chart().children[state as usize]
                .iter()
                .for_each(|&it| steps(look, part.beside(Piece::State(it)), plan));
        }
        (None, _) => {}
        (Some(&NodeKind::Goal { condition, action, .. }), _) => {
            let side = |side: Option<u32>, plan: &mut Vec<_>| {
                side.into_iter().for_each(|it| steps(look, part.beside(Piece::Node(it)), plan))
            };
            side(condition, plan);
            plan.push((part.name(), false));
            side(action, plan);
        }
        (
            Some(
                NodeKind::Priority(_)
                | NodeKind::WeightedChoice(_)
                | NodeKind::Group { any: true, together: false, .. },
            ),
            _,
        ) => {
            let children = part.children();
            children
                .iter()
                .find(|it| is_active(it))
                .or(children.first())
                .into_iter()
                .for_each(|&it| steps(look, it, plan));
        }
        (Some(NodeKind::Condition(_) | NodeKind::Action(_) | NodeKind::Call { .. }), _) => own(plan),
        (Some(NodeKind::Set(..) | NodeKind::Send(_) | NodeKind::Wait { .. }), _) => own(plan),
        (Some(kind @ (NodeKind::Group { .. } | NodeKind::Task(_))), _) if kind.children().is_empty() => own(plan),
        (
            Some(
                NodeKind::Group { .. }
                | NodeKind::Task(_)
                | NodeKind::Not(_)
                | NodeKind::Repeat { .. }
                | NodeKind::ForEach(_)
                | NodeKind::TimeLimit { .. }
                | NodeKind::Cooldown { .. },
            ),
            _,
        ) => part.children().into_iter().for_each(|child| steps(look, child, plan)),
    }
}

pub(super) fn chip(ui: &mut Ui, text: &str, outcome: Outcome) {
    let tokens = tokens(ui);
    let (text, outline) = match outcome {
        Outcome::Chosen => {
            (RichText::new(text).font(theme::strong(theme::TEXT_SIZE)).color(tokens.running), tokens.running)
        }
        Outcome::Popped => (RichText::new(text).strikethrough().color(tokens.text_faint), tokens.line),
        Outcome::Untouched => (RichText::new(text).color(tokens.text_weak), tokens.line),
    };
    ui.add(
        egui::Button::new(text)
            .fill(egui::Color32::TRANSPARENT)
            .stroke((1.0, outline))
            .sense(egui::Sense::hover())
            .wrap_mode(egui::TextWrapMode::Extend),
    );
}

pub(super) fn chips(ui: &mut Ui, label: &str, all: impl IntoIterator<Item = (String, Outcome)>, between: &str) {
    widgets::property(ui, label, |ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(4.0);
        for (place, (text, outcome)) in all.into_iter().enumerate() {
            if place > 0 && !between.is_empty() {
                ui.label(RichText::new(between).size(10.0).color(tokens(ui).text_faint));
            }
            chip(ui, &text, outcome);
        }
    });
}

impl TableView<'_, '_> {
    pub(super) fn mind(&self, ui: &mut Ui) {
        let Some((live, table)) = self.live.as_ref().and_then(|live| Some((live, live.behaviour().table.as_deref()?)))
        else {
            return;
        };
        let (behaviour, thought) = (live.behaviour(), live.mindset.thought);
        widgets::section(ui, &format!("{}’s beliefs, intention, desires and plan", live.who), |_| ());
        widgets::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            self.live_beliefs(ui, behaviour, table);
            let stayed = thought.stayed & Thought::STAYED_IN_INTENTION != 0;
            let intention = numbered(&table.intentions, thought.intention).map(|row| match stayed {
                true => (format!("{}, staying", row.name), Outcome::Chosen),
                false => (row.name.clone(), Outcome::Chosen),
            });
            chips(ui, "Intention", [intention.unwrap_or(("None applies".into(), Outcome::Untouched))], "");
            let desire = |(cell, outcome): (&Cell, Outcome)| {
                let remark = match outcome {
                    Outcome::Popped => ", popped",
                    Outcome::Chosen if thought.level == 0 => ", as nothing matched",
                    _ => "",
                };
                (format!("{} {}{remark}", cell.priority, goal_name(behaviour, cell.goal + 1)), outcome)
            };
            chips(ui, "Desires", queue(table, thought).into_iter().map(desire), "");
            if thought.final_goal() != thought.queued {
                let by = match thought.followed {
                    told if told.ordered != 0 => "by a strategy",
                    told if told.explores != 0 => "to try it out",
                    told if told.recalled != 0 => "from experience",
                    _ => "to counter a pattern",
                };
                chips(
                    ui,
                    "Instead",
                    [(format!("{}, {by}", goal_name(behaviour, thought.final_goal())), Outcome::Chosen)],
                    "",
                );
            }
            let plan = live
                .plan
                .iter()
                .map(|(name, runs)| (name.clone(), if *runs { Outcome::Chosen } else { Outcome::Untouched }));
            chips(ui, "Plan", plan, icon::CARET_RIGHT);
        });
    }

    fn live_beliefs(&self, ui: &mut Ui, behaviour: &Behaviour, table: &Table) {
        let read = |headings: &[Heading], is_external: bool| {
            let tests = headings.iter().flat_map(|heading| [heading.when, heading.stay]).flatten().collect();
            values::beliefs(&self.workspace.run, behaviour, tests).into_iter().map(move |belief| (belief, is_external))
        };
        let (marks, mut sides) = (self.marks(), [Vec::new(), Vec::new()]);
        for ((sensor, text), by_use) in read(&table.intentions, true).chain(read(&table.levels, false)) {
            let is_external = marks.iter().find(|mark| mark.0 == sensor).map_or(by_use, |mark| mark.1);
            let (side, belief) = (&mut sides[usize::from(!is_external)], (text, Outcome::Untouched));
            side.extend((!side.contains(&belief)).then_some(belief));
        }
        ["External", "Internal"].into_iter().zip(sides).for_each(|(label, side)| chips(ui, label, side, ""));
    }
}
