//! `ethogram similar`, and how any command compares shapes.

use std::io::{Write, stdout};

use ethogram_core::Project;
use ethogram_core::library::{Costs, LabelledGraph, Measure};
use serde_json::json;

use super::{FileArgument, Outcome, Subject};

#[derive(clap::Args)]
pub(super) struct Similar {
    /// The query: a project or anything that `import` reads, or one behaviour of it as FILE#NAME
    a: FileArgument,
    /// The case that it is compared with, given in the same way
    b: FileArgument,
    #[command(flatten)]
    comparing: Comparing,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparing shapes")]
pub(super) struct Comparing {
    /// How to compare them [default: overlap]
    #[arg(long, value_enum)]
    measure: Option<MeasureName>,
    /// Take all labels to match
    #[arg(long)]
    pub shape_only: bool,
    /// The cost of adding or deleting a node, with its edges
    #[arg(long, value_name = "COST", default_value = "1", value_parser = amount)]
    node_cost: f64,
    /// The cost of adding or deleting an edge
    #[arg(long, value_name = "COST", default_value = "1", value_parser = amount)]
    edge_cost: f64,
    /// The cost of giving a node a wholly different label
    #[arg(long, value_name = "COST", default_value = "1", value_parser = amount)]
    node_label_cost: f64,
    /// The cost of giving an edge a wholly different label
    #[arg(long, value_name = "COST", default_value = "1", value_parser = amount)]
    edge_label_cost: f64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MeasureName {
    /// The least cost of the edits that turn one into the other
    Edit,
    /// The nodes and edges that they share, less one for each node that is split
    Overlap,
    /// The share of the first that is found in the second
    Weighted,
}

/// A cost or a weight.
pub(super) fn amount(text: &str) -> Result<f64, String> {
    let amount = text.trim().parse().ok().filter(|amount| (0.0..=Costs::GREATEST).contains(amount));
    amount.ok_or_else(|| format!("give a number from 0 to {}", Costs::GREATEST))
}

impl Comparing {
    pub fn measure(&self) -> Measure {
        self.measure.map_or_else(Measure::default, |name| Measure::ALL[name as usize].0)
    }

    pub fn costs(&self) -> Costs {
        let (relabel_node, relabel_edge) = (self.node_label_cost, self.edge_label_cost);
        Costs { node: self.node_cost, edge: self.edge_cost, relabel_node, relabel_edge }
    }
}

/// A behaviour need not be free of errors to have a shape.
pub(super) fn shape_of(file: &FileArgument) -> Result<(LabelledGraph, Project), super::Failure> {
    let subject = Subject { file: file.clone(), behaviour: None };
    let project = subject.open()?;
    Ok((LabelledGraph::of(&project, subject.behaviour(&project)?), project))
}

/// Without the noise that adding fractions leaves in the last digits.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e12).round() / 1e12
}

impl Similar {
    pub fn run(self) -> Outcome {
        let ((a, _), (b, _), comparing) = (shape_of(&self.a)?, shape_of(&self.b)?, &self.comparing);
        let best = a.compare(&b, comparing.measure(), comparing.shape_only, comparing.costs());
        let mut out = stdout().lock();
        if self.json {
            let mut result = json!({ "similarity": rounded(best.similarity), "exact": best.exact });
            if let Some(distance) = best.distance {
                result["distance"] = super::run::number(rounded(distance));
            }
            return Ok(writeln!(out, "{result}")?);
        }
        let distance = best.distance.map(|it| format!(", edit distance {it:.3}")).unwrap_or_default();
        writeln!(
            out,
            "Similarity {:.3}{distance} ({})",
            best.similarity,
            if best.exact { "exact" } else { "approximate" }
        )?;
        for (part, partner) in a.parts.iter().zip(&best.partners) {
            writeln!(out, "  {} → {}", part.name, partner.map_or("nothing", |other| &b.parts[other].name))?;
        }
        Ok(())
    }
}
