//! The tuning table: a behaviour's parameters against its variants, and its way to a spreadsheet and back.

mod cells;
mod numbers;
mod paste;
mod sheet;

pub use cells::{range_text, read_range, read_value, value_text};
use ethogram_compiler::vocabulary::{Tunable, Vocabulary};
use ethogram_compiler::words::free_name;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Formula, Id, Parameter, Project, Variant};
use ethogram_runtime::internal::limits::MAX_VARIANTS;
pub use numbers::DecimalMark;
pub use paste::{Pasted, paste};
pub use sheet::copy;

const PARAMETER: &str = "Parameter";
const EXTENDS: &str = "Extends";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Range,
    Unit,
    Default,
    Variant(Id),
}

impl Column {
    const FIXED: [Self; 3] = [Self::Range, Self::Unit, Self::Default];

    /// From left to right, after the parameters' names.
    pub fn all(behaviour: &Behaviour) -> Vec<Self> {
        Self::FIXED.into_iter().chain(behaviour.variants.iter().map(|variant| Self::Variant(variant.id))).collect()
    }

    pub fn heading(self, behaviour: &Behaviour) -> &str {
        match self {
            Self::Variant(id) => behaviour.variant(id).map_or("", |variant| &variant.name),
            fixed => fixed.fixed_heading(),
        }
    }

    fn fixed_heading(self) -> &'static str {
        match self {
            Self::Range => "Range",
            Self::Unit => "Unit",
            Self::Default => "Default",
            Self::Variant(_) => "",
        }
    }
}

/// Whether a variant of this name would be mistaken for another column.
pub fn is_heading(name: &str) -> bool {
    let headings = Column::FIXED.map(Column::fixed_heading);
    headings.iter().chain(&[PARAMETER, EXTENDS]).any(|heading| heading.eq_ignore_ascii_case(name))
}

/// A behaviour's own parameters, and then those that it inherits.
pub fn rows<'a>(project: &'a Project, behaviour: &'a Behaviour) -> Vec<Tunable<'a>> {
    Vocabulary::new(project).parameters_of(behaviour)
}

/// What a parameter is in a variant, or with none, its default.
pub fn value<'a>(behaviour: &'a Behaviour, variant: Option<&'a Variant>, parameter: &'a Parameter) -> &'a Formula {
    variant.and_then(|variant| behaviour.value_in(variant, &parameter.name)).map_or(&parameter.default, |given| given.0)
}

/// The parameter where it is declared, which can be in a set of drives that the behaviour extends.
pub fn parameter_mut<'a>(project: &'a mut Project, declared_by: Id, name: &str) -> Option<&'a mut Parameter> {
    project.behaviour_mut(declared_by)?.parameters.iter_mut().find(|parameter| parameter.name == name)
}

/// A blank value leaves the variant with the one that it inherits.
pub fn set_in_variant(project: &mut Project, behaviour: Id, variant: Id, parameter: &str, value: Formula) {
    if let Some(variant) = project.behaviour_mut(behaviour).and_then(|behaviour| behaviour.variant_mut(variant)) {
        match value.is_blank() {
            true => variant.values.remove(parameter),
            false => variant.values.insert(parameter.to_owned(), value),
        };
    }
}

/// Adds a variant under the first name like its own that is free, and gives that name.
pub fn add_variant(behaviour: &mut Behaviour, variant: Variant) -> Result<String, Refusal> {
    if behaviour.variants.len() >= MAX_VARIANTS {
        return Err(Refusal(format!(
            "“{}” has the limit of {MAX_VARIANTS} variants. Delete one first.",
            behaviour.name
        )));
    }
    let name = free_name(&variant.name, ' ', |name| is_heading(name) || behaviour.variant_named(name).is_some());
    behaviour.variants.push(Variant { name: name.clone(), formerly: Vec::new(), ..variant });
    Ok(name)
}

/// Whether one variant can extend another without making a circle.
pub fn can_extend(behaviour: &Behaviour, variant: Id, parent: &Variant) -> bool {
    behaviour.lineage(parent).iter().all(|ancestor| ancestor.id != variant)
}

/// Deletes a parameter, with the values that variants and placed things give it.
pub fn delete_parameter(project: &mut Project, declared_by: Id, name: &str) {
    let vocabulary = Vocabulary::new(project);
    let is_it = |row: &Tunable<'_>| row.declared_by == declared_by && row.parameter.name == name;
    let owners = project.behaviours.iter().filter(|behaviour| vocabulary.parameters_of(behaviour).iter().any(is_it));
    let owners: Vec<Id> = owners.map(|behaviour| behaviour.id).collect();
    drop(vocabulary);

    let mut scenarios = std::mem::take(&mut project.scenarios);
    for placement in scenarios.iter_mut().flat_map(|scenario| &mut scenario.things) {
        if project.behaviour_of(placement).is_some_and(|run| owners.contains(&run.id)) {
            placement.arguments.remove(name);
        }
    }
    project.scenarios = scenarios;
    for behaviour in project.behaviours.iter_mut().filter(|behaviour| owners.contains(&behaviour.id)) {
        behaviour.variants.iter_mut().for_each(|variant| _ = variant.values.remove(name));
        behaviour.parameters.retain(|parameter| parameter.name != name);
    }
}

/// Finds a name as it is written, or failing that whatever its capitals and underscores.
fn find_loosely<'a, T>(items: impl Iterator<Item = (&'a str, T)> + Clone, written: &str) -> Option<T> {
    let plain = |name: &str| name.trim().to_lowercase().replace('_', " ");
    let wanted = Some(plain(written)).filter(|wanted| !wanted.is_empty())?;
    let exact = items.clone().find(|(name, _)| *name == written);
    exact.or_else(|| { items }.find(|(name, _)| plain(name) == wanted)).map(|(_, item)| item)
}
