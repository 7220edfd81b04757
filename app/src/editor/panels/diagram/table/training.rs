//! Training a team ahead, on another thread.

use egui::Ui;
use ethogram_core::arena::{Experience, Stage, Training};
use ethogram_core::project::{Behaviour, Id, Project, Scenario};
use ethogram_core::words::{counted, list};
use ethogram_core::{Finding, Refusal};

use crate::editor::context::Workspace;
use crate::editor::context::progress::{Batch, Progress};
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

const MOST_RUNS: u64 = 1000;

pub struct Trainer {
    /// With none, it is the one that is open in the arena.
    scenario: Option<Id>,
    runs: u64,
    afresh: bool,
    batch: Batch<Result<Vec<Experience>, String>>,
}

impl Default for Trainer {
    fn default() -> Self {
        Self { scenario: None, runs: 10, afresh: false, batch: Batch::default() }
    }
}

impl Trainer {
    pub fn is_busy(&self) -> bool {
        self.batch.is_busy()
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, table: &Behaviour) {
        widgets::section(ui, "Train ahead", |_| ());
        if self.batch.is_busy() {
            ui.horizontal(|ui| self.batch.ui(ui, "Cancel the training"));
            return;
        }
        let project = workspace.project();
        let find = |id: Option<Id>| project.scenarios.iter().find(|scenario| Some(scenario.id) == id);
        let runs_it = |scenario: &&Scenario| {
            scenario.things.iter().any(|placed| project.behaviour_of(placed).is_some_and(|run| run.id == table.id))
        };
        let candidates = || find(workspace.scenario).into_iter().chain(&project.scenarios);
        let Some(scenario) = find(self.scenario).or_else(|| candidates().find(runs_it)).or(candidates().next()) else {
            widgets::faint(ui, "Add a scenario in which the team meets its opponents, to train it there.");
            return;
        };
        let mut chosen = scenario.id;
        let options: Vec<(Id, &str)> = project.scenarios.iter().map(|it| (it.id, it.name.as_str())).collect();
        if widgets::property(ui, "Scenario", |ui| widgets::choose(ui, "Scenario to train in", &mut chosen, &options)) {
            self.scenario = Some(chosen);
        }
        widgets::property(ui, "Runs", |ui| {
            widgets::number_field(ui, "Runs to train for", &mut self.runs, 1..=MOST_RUNS, "")
                .on_hover_text("Each starts with what was learnt in those before it.");
            widgets::checkbox(ui, "Start afresh", &mut self.afresh)
                .on_hover_text("Do not build on the saved experience.");
        });
        let button = widgets::property(ui, "", |ui| widgets::button(ui, icon::GRADUATION_CAP, "Train and save"));
        if button.clicked() {
            let job = TrainingJob {
                project: Project::clone(&project),
                scenario: scenario.clone(),
                table: table.id,
                runs: self.runs,
                afresh: self.afresh,
            };
            self.batch.start(ui.ctx(), self.runs as usize, move |progress| job.run(progress));
        }
    }

    /// Once the training is over, saves what was learnt as one undo step.
    pub fn save_result(&mut self, workspace: &mut Workspace) {
        let learnt = match self.batch.poll() {
            None => return,
            Some(Err(why)) => return workspace.notify(why),
            Some(Ok(learnt)) => learnt,
        };
        let saved = workspace.document.try_edit("train the team", |project, _| {
            learnt.iter().for_each(|experience| experience.save_in(project));
            let names: Vec<_> =
                learnt.iter().filter_map(|it| Some(format!("“{}”", project.behaviour(it.table)?.name))).collect();
            if names.is_empty() { Err(Refusal::gone()) } else { Ok(names) }
        });
        if let Ok(names) = saved {
            workspace.notify(format!(
                "Trained {}. New teams start with what was learnt, and exports carry it.",
                list(names)
            ));
        }
    }
}

struct TrainingJob {
    project: Project,
    scenario: Scenario,
    table: Id,
    runs: u64,
    afresh: bool,
}

impl TrainingJob {
    fn run(&self, progress: &Progress) -> Result<Vec<Experience>, String> {
        let first_of = |errors: Vec<Finding>| match errors.first() {
            Some(error) if errors.len() > 1 => format!("{error} There are {} in all.", counted(errors.len(), "error")),
            first => first.map(Finding::to_string).unwrap_or_default(),
        };
        let stage = Stage::new(&self.project, &self.scenario).map_err(first_of)?;
        if stage.programs().all(|program| program.definition().behaviours[0].id != self.table.as_str()) {
            return Err(format!("Nobody in “{}” runs this table. Choose another scenario.", self.scenario.name));
        }
        let mut training = Training::new(&self.project, &self.scenario, None, self.afresh).map_err(first_of)?;
        for seed in (1..=self.runs).take_while(|_| progress.goes_on()) {
            training.run(seed, || progress.goes_on()).map_err(first_of)?;
            progress.count_one();
        }
        training.finish()
    }
}
