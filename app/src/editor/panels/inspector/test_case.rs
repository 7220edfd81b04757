//! A test in the inspector.

use egui::Ui;
use ethogram_core::project::{Assertion, Expectation, Fact, Id, Project, Test, Venue};
use ethogram_core::recording::ProbeScope;
use ethogram_core::testing::SECONDS;
use ethogram_core::words::spaced;

use crate::editor::context::formulas::unchosen;
use crate::editor::context::{Workspace, testing};
use crate::editor::forms::{fact, runs};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

/// A script can hold thousands of steps, of which the first few say enough.
const MOST_INPUTS_SHOWN: usize = 30;

pub fn ui(ui: &mut Ui, workspace: &mut Workspace, id: Id) {
    let project = workspace.project();
    let Some(original) = project.tests.iter().find(|test| test.id == id) else { return };
    let mut test = original.clone();
    widgets::title(ui, &test.name, "Test");
    if let Some(name) = widgets::property(ui, "Name", |ui| widgets::name_field(ui, "Name of the test", &test.name)) {
        test.name = Some(name).filter(|name| !name.is_empty()).unwrap_or(test.name);
    }
    widgets::property(ui, "Runs in", |ui| runs::venue(ui, "Where the test runs", &project, &mut test.venue));
    runs::size(ui, "test", &mut test.seconds, &mut test.seeds);
    expectations(ui, &project, &mut test);
    script(ui, &mut test);
    ui.separator();
    let buttons = |ui: &mut Ui| {
        [(icon::PLAY, "Run this test"), (icon::TRASH, "Delete this test")]
            .map(|it| widgets::button(ui, it.0, it.1).clicked())
    };
    let [runs, deletes] = ui.horizontal(buttons).inner;
    if deletes {
        workspace.document.edit("delete a test", |project, _| project.tests.retain(|test| test.id != id));
        workspace.notify(format!("Deleted “{}”. Undo brings it back.", test.name));
    } else if test != *original {
        workspace.document.edit_merging("change a test", egui::Id::new(id).value(), |project, _| {
            project.tests.iter_mut().find(|old| old.id == id).map(|old| *old = test)
        });
    } else if runs {
        testing::run(ui.ctx(), workspace, Some(id));
    }
}

fn expectations(ui: &mut Ui, project: &Project, test: &mut Test) {
    if widgets::section_adding(ui, "Expect", "Add an expectation").clicked() {
        let of = test.expect.last().and_then(|last| last.of);
        test.expect.push(Expectation { of, ..Assertion::Never(Fact::Holds(unchosen())).into() });
    }
    let (scope, venue, mut place) = (ProbeScope::new(project, test.venue), test.venue, 0);
    test.expect.retain_mut(|expectation| {
        place += 1;
        let form = ExpectationForm { project, scope: &scope, venue, label: format!("Expectation {place}") };
        ui.push_id(place, |ui| widgets::card(ui, |ui| form.ui(ui, expectation))).inner
    });
}

struct ExpectationForm<'a> {
    project: &'a Project,
    scope: &'a ProbeScope,
    venue: Venue,
    label: String,
}

impl ExpectationForm<'_> {
    fn label(&self, what: &str) -> String {
        format!("{}, {what}", self.label)
    }

    /// False if it is to be removed.
    fn ui(&self, ui: &mut Ui, expectation: &mut Expectation) -> bool {
        let remove = |ui: &mut Ui| widgets::icon_button(ui, icon::X, &self.label("remove")).clicked();
        let removed = widgets::line_with(ui, |ui| self.claim(ui, &mut expectation.that), remove);
        for (place, fact) in expectation.that.facts_mut().into_iter().enumerate() {
            if place > 0 {
                widgets::faint(ui, "before");
            }
            let label = if place > 0 { self.label("second") } else { self.label.clone() };
            ui.push_id(place, |ui| fact::ui(ui, &label, fact, self.project, &self.scope.vocabulary()));
        }
        ui.horizontal_wrapped(|ui| {
            if matches!(self.venue, Venue::Scenario(_)) && !expectation.that.facts().is_empty() {
                widgets::faint(ui, "for");
                widgets::choose(
                    ui,
                    &self.label("for how many"),
                    &mut expectation.any,
                    &[(false, "every"), (true, "at least one")],
                );
                let characters = self.project.characters.iter().map(|it| (Some(it.id), it.name.as_str()));
                let options: Vec<_> = [(None, "agent")].into_iter().chain(characters).collect();
                widgets::choose(ui, &self.label("of whom"), &mut expectation.of, &options);
            }
            widgets::faint(ui, "in at least");
            widgets::number_field(ui, &self.label("share of runs"), &mut expectation.percent, 0.0..=100.0, "%");
            widgets::faint(ui, "of runs");
        });
        !removed
    }

    fn claim(&self, ui: &mut Ui, claim: &mut Assertion) {
        let blank = || Fact::Holds(unchosen());
        let measures = self.project.outcome_names(self.venue);
        let fact = claim.facts().first().map_or_else(blank, |&fact| fact.clone());
        let (measure, bound) = match claim {
            Assertion::AtLeast { measure, bound } | Assertion::AtMost { measure, bound } => (measure.clone(), *bound),
            _ => (measures.first().cloned().unwrap_or_default(), 1.0),
        };
        let kinds = [
            (Assertion::Always(fact.clone()), "Always"),
            (Assertion::Never(fact.clone()), "Never"),
            (Assertion::Within { seconds: 10.0, fact: fact.clone() }, "Within"),
            (Assertion::Before(fact, blank()), "One before another"),
            (Assertion::AtLeast { measure: measure.clone(), bound }, "Ends with at least"),
            (Assertion::AtMost { measure, bound }, "Ends with at most"),
        ];
        widgets::choose_kind(ui, &self.label("kind"), claim, &kinds);
        match claim {
            Assertion::Within { seconds, .. } => {
                _ = widgets::number_field(ui, &self.label("time"), seconds, SECONDS, "s")
            }
            Assertion::AtLeast { measure, bound } | Assertion::AtMost { measure, bound } => {
                widgets::number_field(ui, &self.label("bound"), bound, -1e9..=1e9, "");
                let (name, exists) = (spaced(measure), measures.contains(measure));
                let items = || measures.iter().map(|it| Item::new(it.clone(), spaced(it))).collect();
                let chosen = widgets::pick_shown(ui, &self.label("measure"), Shown::checked(&name, exists), items);
                chosen.into_iter().for_each(|chosen| *measure = chosen);
            }
            _ => {}
        }
    }
}

fn script(ui: &mut Ui, test: &mut Test) {
    if test.script.is_empty() {
        if matches!(test.venue, Venue::Bench(_)) {
            widgets::faint(ui, "To give it a script, work the bench by hand and choose “Make a test from this run”.");
        }
        return;
    }
    if widgets::section(ui, "Script", |ui| widgets::icon_button(ui, icon::TRASH, "Remove the whole script")).clicked() {
        test.script.clear();
    }
    let (count, mut place) = (test.script.len(), 0);
    test.script.retain_mut(|input| {
        place += 1;
        let text = ethogram_core::words::given(&input.give);
        let controls = |ui: &mut Ui| {
            let removed = widgets::icon_button(ui, icon::X, &format!("Remove input {place}")).clicked();
            widgets::number_field(ui, &format!("Tick of input {place}"), &mut input.after, 0..=u32::MAX, "");
            widgets::faint(ui, "after tick");
            !removed
        };
        let label = |ui: &mut Ui| _ = ui.add(egui::Label::new(text).truncate());
        place > MOST_INPUTS_SHOWN || ui.push_id(("input", place), |ui| widgets::line_with(ui, label, controls)).inner
    });
    if count > MOST_INPUTS_SHOWN {
        widgets::faint(ui, &format!("And {} more.", count - MOST_INPUTS_SHOWN));
    }
}
