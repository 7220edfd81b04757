//! `ethogram run --compare-variants`.

use std::io::{self, Write};
use std::path::Path;

use ethogram_core::Project;
use ethogram_core::experiment::{Estimate, Table, Variants};
use ethogram_core::project::{Id, Named, Scenario, Venue, find_named};
use ethogram_core::words::list;
use serde_json::{Map, Value, json};

use crate::cli::Failure;

#[derive(clap::Args)]
pub(super) struct Comparison {
    /// Run every seed with a behaviour's defaults and with each of its variants, and print each measure's mean
    #[arg(long, value_name = "BEHAVIOUR")]
    pub compare_variants: Option<String>,
    /// Compare only this variant with the defaults. It can be repeated
    #[arg(long, value_name = "NAME", requires = "compare_variants")]
    variant: Vec<String>,
    /// Give the variants only to this character and its kinds, instead of all who run the behaviour
    #[arg(long, value_name = "CHARACTER", requires = "compare_variants")]
    given_to: Option<String>,
    /// Print the comparison as CSV
    #[arg(long, requires = "compare_variants", conflicts_with = "json")]
    csv: bool,
}

impl Comparison {
    pub fn variants(
        &self,
        file: &Path,
        project: &Project,
        scenario: &Scenario,
        behaviour: &str,
    ) -> Result<Variants, Failure> {
        let behaviour = named(file, &project.behaviours, "behaviour", behaviour)?;
        if behaviour.variants.is_empty() {
            let message = format!("“{}” has no variants. Add some in the editor’s Tuning panel.", behaviour.name);
            return Err(Failure::about(file, message));
        }
        let kind = format!("variant of “{}”", behaviour.name);
        let chosen: Vec<Id> = match self.variant.is_empty() {
            true => behaviour.variants.iter().map(|variant| variant.id).collect(),
            false => self
                .variant
                .iter()
                .map(|name| Ok(named(file, &behaviour.variants, &kind, name)?.id))
                .collect::<Result<_, Failure>>()?,
        };
        let given_to = self.given_to.as_ref().map(|name| named(file, &project.characters, "character", name));
        Ok(Variants {
            venue: Venue::Scenario(scenario.id),
            behaviour: behaviour.id,
            tried: [None].into_iter().chain(chosen.into_iter().map(Some)).collect(),
            given_to: given_to.transpose()?.map(|character| character.id),
        })
    }

    pub fn print(&self, table: &Table, as_json: bool) -> io::Result<()> {
        if self.csv {
            return write!(io::stdout(), "{}", table.to_csv());
        }
        for (variant, estimates) in &table.rows {
            let measures =
                table.measures.iter().zip(estimates).filter_map(|(name, estimate)| Some((name, (*estimate)?)));
            if as_json {
                let entry =
                    |Estimate { runs, mean, margin }| json!({ "runs": runs, "mean": mean, "margin_95": margin });
                let measures: Map<String, Value> = measures.map(|(name, it)| (name.clone(), entry(it))).collect();
                writeln!(io::stdout(), "{}", json!({ "variant": variant, "measures": measures }))?;
            } else {
                let margin = |it: Estimate| it.margin.map(|margin| format!(" ± {margin:.3}")).unwrap_or_default();
                let means = Vec::from_iter(measures.map(|(name, it)| format!("{name} {:.3}{}", it.mean, margin(it))));
                writeln!(io::stdout(), "{variant}: {}", means.join(", "))?;
            }
        }
        Ok(())
    }
}

fn named<'a, T: Named>(file: &Path, all: &'a [T], kind: &str, name: &str) -> Result<&'a T, Failure> {
    find_named(all, name).ok_or_else(|| {
        let known = list(all.iter().map(|item| format!("“{}”", item.name())));
        let remedy = if all.is_empty() { "There are none.".into() } else { format!("Choose among {known}.") };
        Failure::about(file, format!("There is no {kind} called “{name}”. {remedy}"))
    })
}
