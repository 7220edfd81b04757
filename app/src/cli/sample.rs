//! `ethogram sample`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ethogram_core::file::{Kind, Occupant, read_text, write_output};
use ethogram_samples::{ALL, Sample};

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct WriteSample {
    /// The sample to write. With none, they are listed
    #[arg(value_parser = by_name())]
    name: Option<Sample>,
    /// The project to write, instead of NAME.ethogram.json
    #[arg(short, long, value_name = "PROJECT", requires = "name")]
    output: Option<PathBuf>,
}

fn by_name() -> impl TypedValueParser<Value = Sample> {
    let names = PossibleValuesParser::new(ALL.iter().map(|sample| sample.name));
    names.try_map(|name| ethogram_samples::named(&name).ok_or("there is no such sample"))
}

impl WriteSample {
    pub fn run(self) -> Outcome {
        let Some(sample) = self.name else { return list() };
        let path = self.output.unwrap_or_else(|| format!("{}.ethogram.json", sample.name).into());
        // A sample that has been changed is the designer's own work.
        if Occupant::of(&path).is_some() && !read_text(&path).is_ok_and(|there| there == sample.text) {
            return Err(Failure::about(
                &path,
                "Another file is here, and has been left as it is. Choose another with -o.",
            ));
        }
        write_output(&path, Kind::Project, sample.text.as_bytes())?;
        eprintln!("Wrote {}.", path.display());
        Ok(())
    }
}

fn list() -> Outcome {
    let width = ALL.iter().map(|sample| sample.name.len()).max().unwrap_or(0);
    Ok(ALL.iter().try_for_each(|sample| writeln!(stdout(), "{:width$}  {}", sample.name, sample.description))?)
}
