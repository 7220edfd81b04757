//! Variants for a behaviour that has the usual parameters.

use ethogram_core::project::{Ids, Variant};
use ethogram_runtime::Program;

use super::AWKWARD;

/// The second extends the first. They draw nothing from the dice, so they leave each seed's behaviour as it is.
pub(super) fn of_seed(seed: u64) -> Vec<Variant> {
    let mut ids = Ids::seeded(!seed);
    let mut elite = Variant::new(ids.fresh(), "Elite");
    elite.values.insert("limit".into(), (seed % 60).to_string().as_str().into());
    let awkward = AWKWARD[seed as usize % AWKWARD.len()];
    let mut bold = Variant { extends: Some(elite.name.clone()), ..Variant::new(ids.fresh(), &format!("{awkward}?")) };
    bold.values.insert("bold".into(), "true".into());
    vec![elite, bold]
}

/// The name of one of a program's variants, or a blank one.
pub fn variant(seed: u64, program: &Program) -> &str {
    program.variants().nth(seed as usize % 3).unwrap_or_default()
}
