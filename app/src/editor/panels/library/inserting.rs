//! Inserting a case: saying what stands in for whatever the project lacks, and then one edit.

use std::sync::Arc;

use egui::{Context, Ui};
use ethogram_core::library::{Adaptation, Answer, Case, Dependency, Insertion, Word};
use ethogram_core::project::{Id, Ids, Invocation, Project};
use ethogram_core::words::{self, spaced, titled};
use ethogram_core::{Finding, Refusal};

use super::LibraryPanel;
use crate::editor::context::{ArenaRequest, Location, Panel, PanelRequest, Workspace};
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item, Shown};

const MOST_ERRORS_SHOWN: usize = 3;

pub(super) struct Inserting {
    case: Arc<Case>,
    plan: Insertion,
    /// The character who is to run it.
    given_to: Option<Id>,
    /// The errors that it would have, and the plan for which they were found.
    foreseen: Option<(Insertion, Vec<Finding>)>,
}

impl LibraryPanel {
    pub(super) fn ask_to_insert(&mut self, case: Arc<Case>, workspace: &Workspace) {
        let plan = Insertion::new(&case.project, &workspace.project());
        self.inserting = Some(Inserting { case, plan, given_to: None, foreseen: None });
    }
}

fn answer_text(answer: &Answer) -> String {
    match answer {
        Answer::Bring => "Bring it into the project".into(),
        Answer::Use(name) | Answer::Perform(Invocation { name, .. }) => format!("Use {}", spaced(name)),
        Answer::Compute(_) => "Work it out from the arena".into(),
        Answer::Leave => "Leave it to fix later".into(),
    }
}

fn need_row(ui: &mut Ui, need: &mut Dependency) {
    let (mark, kind) = match &need.word {
        Word::Sensor => (icon::EYE, "sensor".to_owned()),
        Word::Action => (icon::LIGHTNING, "action".to_owned()),
        Word::Option(choice) => (icon::LIST_BULLETS, choice.to_lowercase()),
    };
    let name = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.colored_label(tokens(ui).text_faint, mark);
        let name = ui.label(titled(&need.name));
        (!need.help.is_empty()).then(|| name.on_hover_text(&need.help));
        widgets::faint(ui, &kind);
    };
    let item = |answer: &Answer| {
        let help = if let Answer::Compute(formula) = answer { words::formula(formula) } else { String::new() };
        Item::new(answer.clone(), answer_text(answer)).help(help)
    };
    let (label, text) = (format!("What to do about the {kind} {}", need.name), answer_text(&need.answer));
    let shown = if need.answer == Answer::Leave { Shown::Broken(&text) } else { Shown::Chosen(&text) };
    let items = || need.offers.iter().map(item).collect();
    if let Some(answer) = widgets::line_with(ui, name, |ui| widgets::pick_shown(ui, &label, shown, items)) {
        need.answer = answer;
    }
}

impl Inserting {
    fn form(&mut self, ui: &mut Ui, project: &Project) {
        if !self.plan.needs.is_empty() {
            let ours = project.game_model();
            let why = match self.case.game == ours.name {
                true => "It uses things that this project does not have.".into(),
                false => {
                    format!("It was made for “{}”, and uses things that “{}” does not have.", self.case.game, ours.name)
                }
            };
            widgets::faint(ui, &why);
            widgets::card(ui, |ui| self.plan.needs.iter_mut().for_each(|need| need_row(ui, need)));
        }
        if !project.characters.is_empty() {
            let characters = project.characters.iter().map(|character| (Some(character.id), character.name.as_str()));
            let options: Vec<_> = [(None, "Nobody yet")].into_iter().chain(characters).collect();
            widgets::property(ui, "Give it to", |ui| widgets::choose(ui, "Give it to", &mut self.given_to, &options));
        }
        if let Some(with_scenario) = &mut self.plan.with_scenario {
            widgets::property(ui, "", |ui| {
                widgets::checkbox(ui, "Bring the scenario of its preview too", with_scenario)
            });
        }
        let slowed = Vec::from_iter(self.plan.slowed(&self.case.project, project).into_iter().map(spaced));
        if !slowed.is_empty() {
            let names = slowed.join(", ");
            let text = format!(
                "These took no time, but what stands in for them lasts: {names}. Check that nothing waits for ever."
            );
            widgets::notice(ui, icon::HOURGLASS, tokens(ui).warning, &text);
        }
        self.foreseen.take_if(|(plan, _)| *plan != self.plan);
        let (_, errors) = self.foreseen.get_or_insert_with(|| {
            let mut draft = project.clone();
            let inserted = self.plan.insert(&self.case.project, &mut draft, &mut Ids::seeded(0)).ok();
            let name = inserted.and_then(|id| draft.behaviour(id)).map(|behaviour| behaviour.name.as_str());
            (self.plan.clone(), ethogram_core::compile(&draft, name).err().unwrap_or_default())
        });
        if errors.is_empty() {
            return widgets::notice(ui, icon::CHECK, tokens(ui).success, "It will have no errors.");
        }
        let mut messages: Vec<&str> = errors.iter().map(|error| error.message.as_str()).collect();
        messages.dedup();
        messages.truncate(MOST_ERRORS_SHOWN);
        let text = format!("It will have errors to fix: {}. {}", errors.len(), messages.join(" "));
        widgets::notice(ui, icon::WARNING, tokens(ui).warning, &text);
    }

    fn insert(&self, panel: &LibraryPanel, workspace: &mut Workspace) -> Result<(), Refusal> {
        let label = format!("insert “{}”", self.case.name());
        let adaptation = workspace.document.try_edit(&label, |project, ids| {
            let id = self.plan.insert(&self.case.project, project, ids)?;
            let name = project.behaviour(id).map(|behaviour| behaviour.name.clone());
            if let Some(character) = project.characters.iter_mut().find(|it| Some(it.id) == self.given_to) {
                character.run(name);
                // One that was placed with a behaviour of its own would otherwise carry on with that.
                let placed = project.scenarios.iter_mut().flat_map(|scenario| &mut scenario.things);
                for thing in placed.filter(|thing| thing.character == character.name) {
                    (thing.behaviour, thing.variant, thing.arguments) = Default::default();
                }
            }
            let adaptation = Adaptation::to_criteria(id, panel.criteria.clone());
            let by_shape = panel.by_shape.as_ref().filter(|by_shape| !by_shape.sketch.shape.parts.is_empty());
            Ok(match by_shape.and_then(|by_shape| Some((by_shape, project.behaviour(by_shape.behaviour)?))) {
                Some((by_shape, drawn)) => adaptation.with_sketch(
                    project,
                    (drawn, &by_shape.sketch.shape, &by_shape.part_criteria),
                    by_shape.sketch.costs,
                    ids,
                ),
                None => adaptation,
            })
        })?;
        workspace.open(Location::top_of(adaptation.behaviour));
        if panel.by_shape.is_some() || !adaptation.differences(&workspace.project()).is_empty() {
            workspace.raise(Panel::Changes);
        }
        let temporary_sketch =
            panel.by_shape.as_ref().filter(|by_shape| by_shape.is_temporary).map(|by_shape| by_shape.behaviour);
        workspace.request(PanelRequest::ListChanges { adaptation: Box::new(adaptation), temporary_sketch });
        Ok(())
    }
}

pub(super) fn ui(ctx: &Context, panel: &mut LibraryPanel, workspace: &mut Workspace) {
    let Some(mut inserting) = panel.inserting.take() else { return };
    let (title, project) = (format!("Insert “{}”", inserting.case.name()), workspace.project());
    let form = |ui: &mut Ui| {
        inserting.form(ui, &project);
        "Insert"
    };
    match super::modal(ctx, &title, form) {
        Some(true) => {
            workspace.request(ArenaRequest::ClosePreview);
            let result = inserting.insert(panel, workspace);
            result.unwrap_or_else(|Refusal(why)| workspace.notify(why));
        }
        Some(false) => {}
        None => panel.inserting = Some(inserting),
    }
}
