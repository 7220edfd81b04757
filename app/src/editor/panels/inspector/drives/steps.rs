//! A plan's steps and a program's rules.

use egui::Ui;
use ethogram_core::project::*;
use ethogram_core::vocabulary::Family;
use ethogram_core::words::{Words, capitalised};

use super::{RowEdits, fold};
use crate::editor::forms::Form;
use crate::editor::forms::builder::Wanted;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

impl<'p> Form<'_, 'p> {
    /// A program's rules are numbered from 2, after its success condition.
    pub(super) fn plan_steps(
        &mut self,
        ui: &mut Ui,
        family: &Family<'p>,
        (original, steps): (&'p [PlanStep], &mut Vec<PlanStep>),
        are_rules: bool,
    ) {
        let (noun, count) = (if are_rules { "rule" } else { "step" }, original.len());
        let mut edits = RowEdits::default();
        for (place, (was, step)) in original.iter().zip(steps.iter_mut()).enumerate() {
            let (number, words) = (place + 1 + usize::from(are_rules), Words::new(self.vocabulary));
            let (title, text) =
                (format!("{noun} {number}"), format!("{number}.  {}", family.deed_words(&was.deed, words)));
            let is_unfinished = was.deed == Deed::Action(Invocation::default());
            let contents = |ui: &mut Ui| {
                let open =
                    fold(ui, was.id, &text, count == 1 || is_unfinished, |ui| edits.buttons(ui, &title, place, count));
                if open {
                    self.plan_step(ui, family, (was, step), (&title, are_rules));
                }
            };
            ui.push_id(was.id, |ui| widgets::card(ui, contents));
        }
        edits.apply(steps);
        if widgets::flat_button(ui, icon::PLUS, &format!("Add a {noun}")).clicked() {
            steps.push(PlanStep::new(self.fresh_id(), Deed::Action(Invocation::default())));
        }
    }

    fn plan_step(
        &mut self,
        ui: &mut Ui,
        family: &Family<'p>,
        (was, step): (&'p PlanStep, &mut PlanStep),
        (title, is_rule): (&str, bool),
    ) {
        let adding = widgets::property(ui, "Needs", |ui| {
            let taken =
                family.channels_of(&was.deed).into_iter().map(|place| family.resources[place].item.name.as_str());
            let taken: Vec<&str> = taken.collect();
            if !taken.is_empty() {
                widgets::faint(ui, &taken.join(", ")).on_hover_text("What it does occupies this.");
            }
            widgets::icon_button(ui, icon::PLUS, &format!("Add a need to {title}"))
        });
        self.needs(ui, family, (&was.needs, &mut step.needs), &adding);
        self.in_scope(&self.vocabulary.with_needs(&was.needs), |form| {
            form.formula(
                ui,
                if is_rule { "When" } else { "Only while" },
                &mut step.when,
                Wanted::condition().or_blank("always"),
            );
            form.deed(ui, family, &mut step.deed);
        });
    }

    fn deed(&mut self, ui: &mut Ui, family: &Family<'p>, deed: &mut Deed) {
        let kinds = [
            (Deed::Action(Invocation::default()), "Do an action"),
            (Deed::Call(Invocation::default()), "Run a behaviour"),
            (Deed::Delegate(None), "Delegate to a drive"),
            (Deed::Switch { drive: None, to: Standing::Animate }, "Switch a drive"),
            (Deed::Wait("1".into()), "Wait"),
            (
                Deed::Set { variable: String::new(), of: Default::default(), value: Formula::default() },
                "Set a variable",
            ),
            (Deed::Send(Sending::default()), "Send an event"),
        ];
        widgets::property(ui, "Then", |ui| widgets::choose_kind(ui, "Kind of step", deed, &kinds));
        match deed {
            Deed::Action(action) => self.running_action(ui, "Action", action),
            Deed::Call(call) => self.call(ui, call),
            Deed::Delegate(drive) => pick_drive(ui, family, drive, |drive| drive.for_each.is_none()),
            Deed::Switch { drive, to } => {
                pick_drive(ui, family, drive, |drive| !drive.permanent);
                let words = Standing::ALL.map(|standing| capitalised(standing.word()));
                let standings: Vec<_> = Standing::ALL.into_iter().zip(words.iter().map(String::as_str)).collect();
                widgets::property(ui, "To", |ui| widgets::choose(ui, "Switch it to", to, &standings));
            }
            Deed::Wait(seconds) => self.formula(ui, "Time", seconds, Wanted::seconds().drawing()),
            Deed::Set { variable, of, value } => self.assignment(ui, variable, of, value),
            Deed::Send(sending) => self.sending(ui, sending),
        }
    }
}

fn pick_drive(ui: &mut Ui, family: &Family<'_>, drive: &mut Option<Id>, fits: impl Fn(&Drive) -> bool) {
    let shown =
        drive.map_or(Shown::Chosen(""), |id| family.name_of(id).map_or(Shown::Broken("deleted"), Shown::Chosen));
    let items = || {
        let drives = family.drives.iter().filter(|member| fits(member.item));
        drives.map(|it| Item::new(it.item.id, &it.item.name).detail(it.standing().word()).help(&it.item.note)).collect()
    };
    *drive = widgets::property(ui, "Drive", |ui| widgets::pick_shown(ui, "Drive", shown, items)).or(*drive);
}
