//! Why the selected node, state or transition did what it did at the tick on show, or why it did nothing.

use egui::{RichText, Ui};
use ethogram_core::project::{Graph, Id};
use ethogram_core::why::{self, Answer};
use ethogram_runtime::Thing;

use crate::editor::context::run::{VenueKind, values};
use crate::editor::context::{PanelState, Workspace, testing};
use crate::editor::forms::fact;
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

type Part = (Id, Id);
/// The recording's generation, the agent, the tick and the part.
type Question = ((VenueKind, usize), Thing, u32, Part);

#[derive(Default)]
pub struct WhyPanel {
    /// With none, it is about whatever the agent is doing.
    about: Option<Part>,
    /// The selection as last seen. Following a link changes that, and keeps the question.
    selected: Option<Part>,
    answered: Option<(Question, Option<Answer>)>,
}

impl PanelState for WhyPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if std::mem::replace(&mut self.selected, workspace.selected_part()) != self.selected {
            self.about = self.selected;
        }
        let Some((recording, agent)) =
            workspace.run.recording().zip(workspace.run.agent()).filter(|it| it.0.tick() > 0)
        else {
            return widgets::empty(
                ui,
                icon::QUESTION,
                "Play, then select any node or state to see why it ran, or why not.",
            );
        };
        let (journal, tick) = (recording.journal(), recording.tick());
        let who = journal.label(agent).unwrap_or("The agent");
        let Some(look) = journal.look(agent, tick) else {
            return widgets::empty(ui, icon::QUESTION, &format!("{who} is not in the run at this tick."));
        };
        let doing = || look.outline().locate(look.turn.doing.or(look.turn.happenings().next().map(|it| it.0))?)?.ids();
        let question = self.about.or_else(doing).map(|part| (workspace.run.generation(), agent, tick, part));
        if self.answered.as_ref().map(|answered| answered.0) != question {
            self.answered =
                question.map(|it @ (.., (behaviour, part))| (it, why::ask(journal, agent, tick, behaviour, part)));
        }
        let (answer, trouble) = (self.answered.as_ref().and_then(|it| it.1.clone()), values::trouble(recording, agent));
        let version = answer.as_ref().and_then(|answer| answer.version_note(recording, tick));
        let about = self.about.and_then(|(behaviour, _)| workspace.document.project().behaviour(behaviour));
        let missing = match about.map(|behaviour| &behaviour.graph) {
            None => format!("Select a node, state or drive to see why {who} ran it, or why not."),
            Some(Graph::Drives(_)) => format!(
                "Select a drive in the behaviour that {who} runs, where its inherited drives are too. A resource’s card \
                 says who holds it."
            ),
            Some(Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_)) => format!(
                "This is no part of what {who} runs at this tick. Watch another agent, or carry on past your edit."
            ),
        };
        widgets::scrolled(ui, |ui| {
            let heading = answer.as_ref().map_or("Why?", |answer| &answer.question);
            let heading =
                |ui: &mut Ui| _ = ui.add(egui::Label::new(RichText::new(heading).font(theme::strong(14.0))).truncate());
            let project = workspace.project();
            let other = widgets::line_with(ui, heading, |ui| {
                let button = widgets::icon_button(ui, icon::MAGNIFYING_GLASS, "Ask about something else");
                if let Some((.., part)) = question.filter(|_| answer.is_some())
                    && widgets::icon_button(ui, icon::FLASK, "Add a test that this happens by now").clicked()
                {
                    testing::expect_part(ui.ctx(), workspace, part);
                }
                widgets::pick_from(&button, "", || fact::parts(&project))
            });
            self.about = other.or(self.about);
            if let Some(note) = version {
                ui.label(RichText::new(note).size(12.0).color(tokens(ui).warning));
            }
            match &answer {
                Some(answer) => self.answer(ui, workspace, answer),
                None => _ = widgets::faint(ui, &missing),
            }
            trouble.inspect(|trouble| widgets::notice(ui, icon::WARNING, tokens(ui).warning, trouble));
        });
    }
}

impl WhyPanel {
    fn answer(&mut self, ui: &mut Ui, workspace: &mut Workspace, answer: &Answer) {
        for sentence in &answer.sentences {
            ui.label(RichText::new(&sentence.text).color(tokens(ui).text_weak));
        }
        let (mut parts, mut ticks) = (Vec::new(), Vec::new());
        for sentence in answer.sentences.iter().rev() {
            parts.extend(sentence.about.as_ref().filter(|part| !parts.contains(part)));
            ticks.extend(sentence.tick.filter(|tick| !ticks.contains(tick)));
        }
        ui.horizontal_wrapped(|ui| {
            for tick in ticks {
                if widgets::button(ui, icon::CLOCK_COUNTER_CLOCKWISE, &format!("Go to tick {tick}")).clicked() {
                    self.about = self.answered.as_ref().map(|answered| answered.0.3);
                    workspace.run.seek(tick);
                }
            }
            for why::Link { behaviour, part, name } in parts {
                if widgets::button(ui, icon::CROSSHAIR, &format!("Show “{name}”")).clicked() {
                    self.about = self.answered.as_ref().map(|answered| answered.0.3);
                    workspace.arena_is_large = false;
                    workspace.follow_to(*behaviour, *part);
                    self.selected = workspace.selected_part();
                }
            }
        });
    }
}
