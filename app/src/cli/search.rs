//! `ethogram search`.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write, stdout};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use ethogram_core::library::{Closeness, Combine, Criteria, DescriptorCriterion, Hit, Library, Query, Shelf, Sketch};
use ethogram_core::project::{Descriptor, Rating, Scale};
use serde_json::{Value as Json, json};

use super::similar::{Comparing, amount, rounded, shape_of};
use super::{Failure, FileArgument, Outcome};
use crate::home;

#[derive(clap::Args)]
pub(super) struct SearchLibraries {
    /// Search this folder, in place of the built-in and personal libraries. It can be given more than once
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
    /// What it should do, in a few words
    #[arg(long, value_name = "WORDS", num_args = 1..)]
    text: Vec<String>,
    /// The wanted value of a descriptor. It can be given more than once
    #[arg(long, value_name = "NAME=VALUE", value_parser = |text: &str| named(text, |value| Ok(value.to_owned())))]
    descriptor: Vec<(String, String)>,
    /// A behaviour that it should call, or an action that it should do. It can be given more than once
    #[arg(long, value_name = "NAME")]
    encloses: Vec<String>,
    /// A behaviour whose shape to look for: FILE, or FILE#NAME
    #[arg(long, value_name = "FILE")]
    like: Option<FileArgument>,
    /// How a descriptor is compared: near, at-least, at-most, exactly or not
    #[arg(long, value_name = "NAME=HOW", value_parser = |text: &str| named(text, closeness))]
    compare: Vec<(String, Closeness)>,
    /// How much a descriptor counts, or `text`, `encloses` or `shape`. Each is 1 unless it is given
    #[arg(long, value_name = "NAME=WEIGHT", value_parser = |text: &str| named(text, amount))]
    weight: Vec<(String, f64)>,
    /// How the parts of the query make one score
    #[arg(long, value_enum, default_value_t = CombineName::Arithmetic)]
    combine: CombineName,
    /// The most results to list. With no query, every case is listed
    #[arg(long, value_name = "N", default_value_t = 30)]
    limit: usize,
    /// Print one JSON object, with the results and any damaged files
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    comparing: Comparing,
}

#[derive(Clone, Copy, ValueEnum)]
enum CombineName {
    /// The weighted arithmetic mean
    Arithmetic,
    /// The weighted geometric mean, which is 0 if any part is
    Geometric,
    /// The best part
    Maximum,
}

fn named<T>(text: &str, read: fn(&str) -> Result<T, String>) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("write a name, then = and its value")?;
    Ok((name.trim().to_owned(), read(value.trim())?))
}

fn closeness(text: &str) -> Result<Closeness, String> {
    let found = Closeness::ALL.iter().find(|(_, words)| *words == text.replace('-', " "));
    found.map(|found| found.0).ok_or_else(|| "choose near, at-least, at-most, exactly or not".into())
}

/// The last value that is given for a name.
fn given<T: Copy>(values: &[(String, T)], name: &str) -> Option<T> {
    values.iter().rfind(|given| given.0 == name).map(|given| given.1)
}

impl SearchLibraries {
    pub fn run(self) -> Outcome {
        if let Some(folder) = self.library.iter().find(|folder| !folder.is_dir()) {
            return Err(Failure::about(folder, "There is no such folder. Give the folder that holds the library."));
        }
        let like = self.like.as_ref().map(shape_of).transpose()?;
        let mut shelves: Vec<Shelf> = self.library.iter().cloned().map(Shelf::Folder).collect();
        if shelves.is_empty() {
            shelves = home::usual_shelves(home::data_folder().as_deref());
            let folder = self.like.as_ref().and_then(|file| file.parent()).unwrap_or(Path::new(""));
            shelves.extend(like.iter().flat_map(|(_, project)| Shelf::named_by(project, folder)));
        }
        let library = Library::open(&shelves);
        library.damaged.iter().for_each(|error| eprintln!("Left out: {error}"));
        let sketch = like.map(|(shape, _)| Sketch {
            shape: shape.sketched(&BTreeMap::new()),
            measure: self.comparing.measure(),
            shape_only: self.comparing.shape_only,
            costs: self.comparing.costs(),
            weight: self.weight_of("shape"),
        });
        let query = Query { criteria: self.criteria(&library)?, sketch };
        let hits = library.search(&query, self.limit, || true).unwrap_or_default();

        let mut out = BufWriter::new(stdout().lock());
        if self.json {
            let damaged: Json = library.damaged.iter().map(ToString::to_string).collect();
            let results: Json = hits.iter().map(as_json).collect();
            writeln!(out, "{}", json!({ "results": results, "cases": library.cases.len(), "damaged": damaged }))?;
        } else if hits.is_empty() {
            eprintln!(
                "None of the {} stored behaviours matches. Try other words, or ask for less.",
                library.cases.len()
            );
        } else {
            hits.iter().try_for_each(|hit| print(&mut out, hit))?;
        }
        Ok(out.flush()?)
    }

    fn weight_of(&self, name: &str) -> f64 {
        given(&self.weight, name).unwrap_or(1.0)
    }

    fn criteria(&self, library: &Library) -> Result<Criteria, Failure> {
        let weighed =
            self.weight.iter().map(|it| &it.0).filter(|it| !["text", "encloses", "shape"].contains(&it.as_str()));
        let is_asked = |name: &&String| self.descriptor.iter().any(|asked| asked.0 == **name);
        if let Some(name) = weighed.chain(self.compare.iter().map(|it| &it.0)).find(|name| !is_asked(name)) {
            return Err(Failure::Input(format!("“{name}” is not part of the query. Add --descriptor {name}=VALUE.")));
        }
        let asked = |(name, value): &(String, String)| {
            let asked = DescriptorCriterion::new(name, rating(library, name, value)?);
            let closeness = given(&self.compare, name).unwrap_or(asked.closeness);
            Ok(DescriptorCriterion { closeness, weight: self.weight_of(name), ..asked })
        };
        Ok(Criteria {
            text: self.text.join(" "),
            text_weight: self.weight_of("text"),
            descriptors: self.descriptor.iter().map(asked).collect::<Result<_, Failure>>()?,
            encloses: self.encloses.clone(),
            encloses_weight: self.weight_of("encloses"),
            combine: Combine::ALL[self.combine as usize].0,
        })
    }
}

fn rating(library: &Library, name: &str, value: &str) -> Result<Rating, Failure> {
    let Some(Descriptor { scale, .. }) = library.descriptor(name) else {
        let known: Vec<String> = library.descriptors().into_iter().map(|known| known.name).collect();
        let remedy =
            if known.is_empty() { "Search by --text.".into() } else { format!("Choose from {}.", known.join(", ")) };
        return Err(Failure::Input(format!("No stored behaviour has the descriptor “{name}”. {remedy}")));
    };
    match (&scale, value.parse().ok().filter(|number: &f64| number.is_finite())) {
        (Scale::Number(range), Some(number)) => {
            if !(range.0..=range.1).contains(&number) {
                eprintln!("“{name}” is {scale}, so {value} counts as the nearer end.");
            }
            Ok(Rating::Number(number))
        }
        (Scale::Choice(_), _) if scale.place_of(&Rating::Choice(value.into())).is_some() => {
            Ok(Rating::Choice(value.into()))
        }
        _ => Err(Failure::Input(format!("“{name}” cannot be “{value}”. Give {scale}."))),
    }
}

fn print(out: &mut impl Write, Hit { case, score, exact, reasons }: &Hit) -> std::io::Result<()> {
    let score = score.map(|score| format!("{}{:.0}%  ", if *exact { "" } else { "about " }, score * 100.0));
    let place = case.path.as_ref().map_or_else(|| case.shelf.clone(), |path| path.display().to_string());
    writeln!(out, "{}{} ({place})", score.unwrap_or_default(), case.name())?;
    case.description().lines().try_for_each(|line| writeln!(out, "    {line}"))?;
    reasons.iter().try_for_each(|reason| writeln!(out, "    {:>3.0}%  {}", reason.score * 100.0, reason.text))
}

fn as_json(Hit { case, score, exact, reasons }: &Hit) -> Json {
    let reasons: Json = reasons.iter().map(|it| json!({ "score": rounded(it.score), "text": it.text })).collect();
    json!({
        "name": case.name(),
        "score": score.map(rounded),
        "exact": exact,
        "reasons": reasons,
        "description": case.description(),
        "descriptors": case.behaviour().descriptors,
        "game": case.game,
        "library": case.shelf,
        "file": case.path.as_ref().map(|path| path.to_string_lossy()),
    })
}
