//! Compares scenarios, or values of one number, over many seeds.

use egui::emath::remap;
use egui::{Context, Grid, RichText, Sense, Ui, pos2, vec2};
use ethogram_core::experiment::{Compared, Estimate, Experiment, Factor, Plan, Table};
use ethogram_core::project::{Project, Venue};
use ethogram_core::words::titled;
use rayon::prelude::*;

use crate::editor::context::progress::Batch;
use crate::editor::context::{FileRequest, PanelState, Workspace};
use crate::editor::forms::runs;
use crate::editor::widgets::theme::{self, ROW_HEIGHT, icon, tokens};
use crate::editor::widgets::{self, Item};

const MOST_VALUES: usize = 20;

pub struct ExperimentsPanel {
    /// With none, scenarios are compared.
    factor: Option<Factor>,
    values: Vec<f64>,
    venue: Option<Venue>,
    /// The scenarios that are not to be compared.
    left_out: Vec<Venue>,
    seeds: (u64, u64),
    seconds: f64,
    batch: Batch<Option<Table>>,
    /// Otherwise why it could not be run.
    result: Option<Result<Table, String>>,
}

impl Default for ExperimentsPanel {
    fn default() -> Self {
        let (factor, venue, left_out, batch, result) = Default::default();
        Self { factor, values: vec![0.5, 1.0, 2.0], venue, left_out, seeds: (1, 30), seconds: 60.0, batch, result }
    }
}

impl PanelState for ExperimentsPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(table) = self.batch.poll() {
            self.result = table.map(Ok);
        }
        widgets::scrolled(ui, |ui| {
            let compared = self.form(ui, &workspace.project(), workspace.scenario.map(Venue::Scenario));
            runs::size(ui, "experiment", &mut self.seconds, &mut self.seeds);
            ui.horizontal(|ui| {
                if self.batch.is_busy() {
                    self.batch.ui(ui, "Cancel the experiment");
                } else if widgets::primary_button(ui, icon::PLAY, "Run the experiment").clicked() {
                    self.start(ui.ctx(), workspace, compared);
                }
            });
            match &self.result {
                Some(Ok(table)) => results(ui, workspace, table),
                Some(Err(problem)) => widgets::notice(ui, icon::WARNING, tokens(ui).warning, problem),
                None => {
                    _ = widgets::faint(ui, "Each measure’s mean over the seeds will show here, with its 95% interval.")
                }
            }
        });
    }
}

impl ExperimentsPanel {
    fn form(&mut self, ui: &mut Ui, project: &Project, usual: Option<Venue>) -> Compared {
        let shown = self.factor.as_ref().map_or("Scenarios".into(), |factor| factor.name(project));
        let items = || {
            let factors = Factor::all(project)
                .into_iter()
                .map(|it| Item::new(Some(it.clone()), it.name(project)).group("Values of"));
            [Item::new(None, "Scenarios")].into_iter().chain(factors).collect()
        };
        if let Some(factor) = widgets::property(ui, "Compare", |ui| widgets::pick(ui, "What to compare", &shown, items))
        {
            let present =
                factor.as_ref().and_then(|factor| factor.value(project)).filter(|&value| value != 0.0).unwrap_or(2.0);
            (self.values, self.factor) = (vec![0.0, present, present * 2.0], factor);
        }
        let usual = usual.or(project.main_behaviour().map(|main| Venue::Bench(main.id)));
        let Some((factor, mut venue)) = self.factor.clone().zip(self.venue.or(usual)) else {
            return widgets::property(ui, "", |ui| self.scenarios(ui, project));
        };
        widgets::property(ui, "Values", |ui| self.values(ui));
        widgets::property(ui, "In", |ui| runs::venue(ui, "Where the experiment runs", project, &mut venue));
        self.venue = Some(venue);
        Compared::Values(venue, factor, self.values.clone())
    }

    fn scenarios(&mut self, ui: &mut Ui, project: &Project) -> Compared {
        let mut chosen = Vec::new();
        for (venue, name) in project.scenarios.iter().map(|it| (Venue::Scenario(it.id), &it.name)) {
            let mut is_in = !self.left_out.contains(&venue);
            widgets::labelled(widgets::checkbox(ui, name, &mut is_in), &format!("Compare {name}"));
            self.left_out.retain(|&other| other != venue);
            if is_in { chosen.push(venue) } else { self.left_out.push(venue) }
        }
        Compared::Venues(chosen)
    }

    fn values(&mut self, ui: &mut Ui) {
        for (value, place) in self.values.iter_mut().zip(1..) {
            widgets::number_field(ui, &format!("Value {place}"), value, -1e9..=1e9, "");
        }
        if self.values.len() > 1 && widgets::icon_button(ui, icon::MINUS, "One value fewer").clicked() {
            self.values.pop();
        }
        if self.values.len() < MOST_VALUES && widgets::icon_button(ui, icon::PLUS, "One value more").clicked() {
            let next =
                if let [.., before, last] = self.values[..] { 2.0 * last - before } else { self.values[0] + 1.0 };
            self.values.push(next);
        }
    }

    fn start(&mut self, ctx: &Context, workspace: &Workspace, compared: Compared) {
        // On the bench, each run repeats what the designer has done in the one on show.
        let is_its_bench = |venue| matches!(compared, Compared::Values(own @ Venue::Bench(_), ..) if own == venue);
        let on_show = workspace.run.recording().filter(|recording| is_its_bench(recording.edition().venue));
        let script = on_show.map(|recording| recording.script().to_vec()).unwrap_or_default();
        match Experiment::new(&workspace.project(), Plan { compared, seeds: self.seeds, seconds: self.seconds, script })
        {
            Err(problem) => self.result = Some(Err(problem)),
            Ok(experiment) => {
                self.result = None;
                self.batch.start(ctx, experiment.run_count(), move |progress| {
                    experiment.table(|runs| {
                        let outcomes = runs.par_iter().map(|&run| experiment.run(run, || progress.goes_on()));
                        outcomes.inspect(|_| progress.count_one()).collect()
                    })
                });
            }
        }
    }
}

fn bounds(estimate: &Estimate) -> (f64, f64) {
    let margin = estimate.margin.unwrap_or(0.0);
    (estimate.mean - margin, estimate.mean + margin)
}

fn results(ui: &mut Ui, workspace: &mut Workspace, table: &Table) {
    if widgets::section(ui, "Results", |ui| widgets::button(ui, icon::EXPORT, "Export CSV…")).clicked() {
        workspace.request(FileRequest::SaveCsv(table.to_csv()));
    }
    let plot_width = (ui.available_width() - 420.0).clamp(100.0, 420.0);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    Grid::new("results").min_row_height(ROW_HEIGHT).spacing([24.0, 0.0]).show(ui, |ui| {
        for (place, measure) in table.measures.iter().enumerate() {
            let rows = || table.rows.iter().filter_map(|(name, estimates)| Some((name, estimates[place]?)));
            let extent = rows()
                .map(|row| bounds(&row.1))
                .fold((0.0_f64, 0.0_f64), |all, one| (all.0.min(one.0), all.1.max(one.1)));
            ui.label(RichText::new(titled(measure)).font(theme::strong(13.0)));
            for heading in ["Mean", "95% interval"] {
                ui.label(RichText::new(heading).size(12.0).color(tokens(ui).text_faint));
            }
            ui.end_row();
            for (name, estimate) in rows() {
                let (low, high) = bounds(&estimate);
                ui.label(RichText::new(name).color(tokens(ui).text_weak));
                ui.label(format!("{:.2}", estimate.mean));
                ui.label(estimate.margin.map_or("needs two seeds".into(), |_| format!("{low:.2} to {high:.2}")));
                whisker(ui, plot_width, &estimate, extent);
                ui.end_row();
            }
        }
    });
}

/// A bar from zero to the mean, with the interval across it.
fn whisker(ui: &mut Ui, width: f32, estimate: &Estimate, (least, most): (f64, f64)) {
    let (response, painter) = ui.allocate_painter(vec2(width, ROW_HEIGHT), Sense::hover());
    let (rect, tokens) = (response.rect.shrink(5.0), tokens(ui));
    let x = |value: f64| remap(value, least..=most.max(least + 1e-9), rect.left().into()..=rect.right().into()) as f32;
    let bar = egui::Rect::from_two_pos(pos2(x(0.0), rect.top()), pos2(x(estimate.mean), rect.bottom()));
    painter.rect_filled(bar, 2, tokens.accent.gamma_multiply(0.4));
    painter.vline(x(0.0), response.rect.y_range(), (1.0, tokens.outline));
    let (low, high) = bounds(estimate);
    painter.hline(x(low)..=x(high), rect.center().y, (1.5, tokens.text));
    [low, high].into_iter().for_each(|end| _ = painter.vline(x(end), rect.y_range().shrink(4.0), (1.5, tokens.text)));
    painter.circle_filled(pos2(x(estimate.mean), rect.center().y), 3.0, tokens.text);
}
