//! Compares scenarios, variants, or values of one number, over many seeds.

mod variants;

use egui::emath::remap;
use egui::{Context, Grid, RichText, Sense, Ui, pos2, vec2};
use ethogram_core::experiment::{Compared, Estimate, Experiment, Factor, Plan, Table, Variants};
use ethogram_core::project::{Id, Project, Venue};
use ethogram_core::words::titled;
use rayon::prelude::*;

use self::variants::VariantsForm;
use crate::editor::context::progress::Batch;
use crate::editor::context::{FileRequest, PanelState, Workspace};
use crate::editor::forms::runs;
use crate::editor::widgets::theme::{self, ROW_HEIGHT, icon, tokens};
use crate::editor::widgets::{self, Item};

const MOST_VALUES: usize = 20;

#[derive(Clone, Default)]
enum Varied {
    #[default]
    Scenarios,
    /// Those of this behaviour.
    Variants(Id),
    Number(Factor),
}

impl Varied {
    fn name(&self, project: &Project) -> String {
        match self {
            Self::Scenarios => "Scenarios".into(),
            Self::Variants(id) => {
                project.behaviour(*id).map(|it| format!("Variants of {}", it.name)).unwrap_or_default()
            }
            Self::Number(factor) => factor.name(project),
        }
    }
}

pub struct ExperimentsPanel {
    varied: Varied,
    variants: VariantsForm,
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
        Self {
            varied: Varied::default(),
            variants: VariantsForm::default(),
            values: vec![0.5, 1.0, 2.0],
            venue: None,
            left_out: Vec::new(),
            seeds: (1, 30),
            seconds: 60.0,
            batch: Batch::default(),
            result: None,
        }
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
        let items = || {
            let item = |varied: Varied| Item::new(varied.clone(), varied.name(project));
            let with_variants = project.behaviours.iter().filter(|behaviour| !behaviour.variants.is_empty());
            let variants = with_variants.map(|behaviour| item(Varied::Variants(behaviour.id)));
            let factors = Factor::all(project).into_iter().map(|it| item(Varied::Number(it)).group("Values of"));
            [item(Varied::Scenarios)].into_iter().chain(variants).chain(factors).collect()
        };
        let shown = self.varied.name(project);
        if let Some(varied) = widgets::property(ui, "Compare", |ui| widgets::pick(ui, "What to compare", &shown, items))
        {
            if let Varied::Number(factor) = &varied {
                let present = factor.value(project).filter(|&value| value != 0.0).unwrap_or(2.0);
                self.values = vec![0.0, present, present * 2.0];
            }
            self.varied = varied;
        }
        match self.varied.clone() {
            Varied::Variants(id) if let Some(behaviour) = project.behaviour(id) => {
                let venue = self.venue(ui, project, usual.unwrap_or(Venue::Bench(id)));
                Compared::Variants(self.variants.ui(ui, project, behaviour, venue))
            }
            Varied::Number(factor)
                if let Some(usual) = usual.or(project.main_behaviour().map(|main| Venue::Bench(main.id))) =>
            {
                widgets::property(ui, "Values", |ui| self.values(ui));
                Compared::Values(self.venue(ui, project, usual), factor, self.values.clone())
            }
            _ => widgets::property(ui, "", |ui| self.scenarios(ui, project)),
        }
    }

    fn venue(&mut self, ui: &mut Ui, project: &Project, usual: Venue) -> Venue {
        let venue = self.venue.get_or_insert(usual);
        widgets::property(ui, "In", |ui| runs::venue(ui, "Where the experiment runs", project, venue));
        *venue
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
        let is_its_bench = |venue| match &compared {
            Compared::Values(own, ..) | Compared::Variants(Variants { venue: own, .. }) => {
                *own == venue && matches!(venue, Venue::Bench(_))
            }
            Compared::Venues(_) => false,
        };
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
