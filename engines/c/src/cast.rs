//! Loading an export, looking at it, and binding it to a game.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, OnceLock};

use ethogram_runtime::{Cast, Program, TextId};

use crate::arguments::{ZeroEnded, given, items};
use crate::description::Description;
use crate::error::{Error, EthogramCode, Result, guard};
use crate::handles::{self, EthogramCast, Object};
use crate::model::{EthogramDescription, EthogramModel};
use crate::offer::offer_of;

/// A program, with its texts as C reads them.
#[derive(Clone)]
pub(crate) struct Source {
    program: Program,
    texts: Arc<[ZeroEnded]>,
}

impl Source {
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn text(&self, text: TextId) -> *const c_char {
        self.texts.get(text.0 as usize).map_or(c"".as_ptr(), ZeroEnded::as_ptr)
    }
}

pub(crate) struct Loaded {
    pub cast: Cast,
    pub sources: Vec<Source>,
    description: OnceLock<Description>,
}

impl Object for Loaded {
    const NOUN: &str = "cast";
}

impl Loaded {
    fn register(cast: Cast) -> EthogramCast {
        let source = |program: &Program| Source {
            program: program.clone(),
            texts: program.definition().texts.iter().map(|text| ZeroEnded::new(text)).collect(),
        };
        let sources = cast.programs().iter().map(source).collect();
        EthogramCast { id: handles::add(Arc::new(Self { cast, sources, description: OnceLock::new() })) }
    }

    pub fn of(cast: EthogramCast) -> Result<Arc<Self>> {
        handles::get(cast.id)
    }

    /// The program must be one of its own.
    pub fn source_of(&self, program: &Program) -> Source {
        self.sources.iter().find(|source| source.program.name() == program.name()).unwrap_or(&self.sources[0]).clone()
    }

    pub fn description(&self) -> &EthogramDescription {
        &self.description.get_or_init(|| Description::of(&self.sources)).tables
    }

    /// A blank name is that of the first.
    pub fn behaviour<'a>(&'a self, name: &'a str) -> &'a str {
        if name.is_empty() { self.sources[0].program.name() } else { name }
    }
}

/// Reads a JSON export, of one behaviour or of all. The text need not end in a zero.
///
/// Until it is bound, its callbacks get the export's own numbers, which change when the designer edits the game model.
///
/// Ownership: the text is only read, and the cast is yours to free. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_cast_load(
    json: *const c_char,
    length: usize,
    cast: Option<&mut MaybeUninit<EthogramCast>>,
) -> EthogramCode {
    guard(|| {
        let cast = given(cast, "cast")?;
        let refuse = |cause: String| Error::new(EthogramCode::EthogramBadExport, cause);
        let json = str::from_utf8(unsafe { items(json.cast(), length, "json") }?)
            .map_err(|error| refuse(format!("This is not UTF-8, as an export is: {error}. Export it again.")))?;
        cast.write(Loaded::register(Cast::from_json(json).map_err(|error| refuse(error.to_string()))?));
        Ok(())
    })
}

/// Says what an export holds, and what it needs of a game.
///
/// Ownership: the tables are the cast's, until it is freed. Threads: any at once.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_cast_describe(
    cast: EthogramCast,
    description: Option<&mut MaybeUninit<*const EthogramDescription>>,
) -> EthogramCode {
    guard(|| {
        given(description, "description")?.write(Loaded::of(cast)?.description());
        Ok(())
    })
}

/// Makes a cast of the same behaviours, whose callbacks get the offer's numbers. Only what they use must be offered.
///
/// Ownership: the offer is only read, and both casts are yours to free. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_cast_bind(
    cast: EthogramCast,
    offer: Option<&EthogramModel>,
    bound: Option<&mut MaybeUninit<EthogramCast>>,
) -> EthogramCode {
    guard(|| {
        let bound = given(bound, "bound")?;
        let offer = unsafe { offer_of(given(offer, "offer")?) }?;
        let cast = offer.bind_cast(&Loaded::of(cast)?.cast);
        bound.write(Loaded::register(cast.map_err(|error| Error::new(EthogramCode::EthogramMismatch, error))?));
        Ok(())
    })
}

/// Frees a cast. Its agents and teams go on.
///
/// Ownership: the handle and its description end. Threads: any at once.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_cast_free(cast: EthogramCast) -> EthogramCode {
    guard(|| if cast.id == 0 { Ok(()) } else { handles::remove::<Loaded>(cast.id).map(drop) })
}
