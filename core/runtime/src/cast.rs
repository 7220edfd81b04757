//! All the behaviours that a game can run.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::portable::restoring::owner_among;
use crate::portable::save::Saved;
use crate::{Agent, BindError, LoadError, Loss, Offer, Program, RestoreError, UnknownName, load};

/// The programs of one export, by name. It never changes, and a clone shares it.
///
/// ```
/// use ethogram_runtime::{Cast, Offer, Type};
///
/// let mut offer = Offer::new();
/// offer.sensor("hungry", &[], Type::YesNo);
/// offer.instant_action("chew", &[]);
/// let cast = offer.bind_cast(&Cast::from_json(&std::fs::read_to_string("examples/eat.json")?)?)?;
///
/// let agent = cast.agent("Eat", "", 7)?;
/// assert_eq!(cast.restore(&agent.save())?.program().name(), "Eat");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Cast(Arc<[Program]>);

impl Cast {
    /// Reads an export of all behaviours, or of one. [`Offer::bind_cast`] then fits it to a game.
    ///
    /// It is checked as [`Program::from_json`] checks.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        load::cast::programs(json).map(|programs| Self(programs.into()))
    }

    /// One for each behaviour, the project's main one first.
    pub fn programs(&self) -> &[Program] {
        &self.0
    }

    /// That of the behaviour with this name.
    pub fn program(&self, behaviour: &str) -> Option<&Program> {
        self.0.iter().find(|program| program.name() == behaviour)
    }

    /// This export's version of a program, even if its behaviour has been renamed. It is what an agent reloads.
    pub fn successor_of(&self, program: &Program) -> Option<&Program> {
        let id = &program.definition().behaviours[0].id;
        self.0.iter().find(|other| other.definition().behaviours[0].id == *id)
    }

    /// An agent of a behaviour, with the values of one of its variants. A blank name is no variant.
    pub fn agent(&self, behaviour: &str, variant: &str, seed: u64) -> Result<Agent, UnknownName> {
        let program = self.program(behaviour).ok_or_else(|| UnknownName::of_behaviour(behaviour))?;
        Agent::with_variant(program, variant, seed)
    }

    /// An agent that carries on as the saved one would have. The bytes say which behaviour it runs.
    pub fn restore(&self, bytes: &[u8]) -> Result<Agent, RestoreError> {
        self.restore_reporting(bytes, &mut |_| {})
    }

    /// Like [`restore`](Self::restore), and tells of each thing that is not carried over a patch.
    pub fn restore_reporting(&self, bytes: &[u8], report: &mut dyn FnMut(Loss<'_>)) -> Result<Agent, RestoreError> {
        let saved = Saved::open_save(bytes)?;
        let owner = owner_among(self.0.iter().map(|program| program.outline().kinship_with(saved)))?;
        Agent::restore_reporting(&self.0[owner], bytes, report)
    }
}

impl Offer {
    /// Like [`bind`](Self::bind), for every behaviour. What several of them lack is reported once.
    pub fn bind_cast(&self, cast: &Cast) -> Result<Cast, BindError> {
        let mut bound = Vec::new();
        let mut problems = BTreeSet::new();
        for program in cast.programs() {
            match self.bind(program) {
                Ok(program) => bound.push(program),
                Err(error) => problems.extend(error.0),
            }
        }
        if problems.is_empty() { Ok(Cast(bound.into())) } else { Err(BindError(problems.into_iter().collect())) }
    }
}
