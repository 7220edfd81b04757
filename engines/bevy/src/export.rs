//! An export as an asset.

use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoadFailedEvent, AssetLoader, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use ethogram_runtime::{Cast, LoadError, RunsIn};

use crate::Problem;
use crate::compiled::{Body, Restorer, restorer};

/// The behaviours of one export. When the asset changes, its agents carry on with the new ones.
///
/// `AssetServer::load` reads a JSON export of any file name, of one behaviour or of all.
#[derive(Asset, TypePath, Clone)]
pub struct Export(pub(crate) Arc<Contents>);

pub(crate) struct Contents {
    /// For a compiled export, its sensors are numbered as the generated code numbers them.
    pub cast: Cast,
    pub restorer: Option<Restorer>,
}

impl Export {
    /// Reads a JSON export that does not come from the asset server.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        Ok(Self(Arc::new(Contents { cast: Cast::from_json(json)?, restorer: None })))
    }

    /// A Rust export of all behaviours, whose `Game` is implemented by [`compiled_game!`](crate::compiled_game).
    ///
    /// `cast` is what its `load_json` makes of the JSON export of the same build, which supplies the names and types.
    /// `restore` is its `Agent::restore`.
    pub fn compiled<A, E>(cast: Cast, restore: fn(&[u8]) -> Result<A, E>) -> Self
    where
        A: for<'a> RunsIn<Body<'a>> + Send + Sync + 'static,
        E: 'static,
    {
        Self(Arc::new(Contents { cast, restorer: Some(restorer(restore)) }))
    }
}

#[derive(TypePath)]
pub(crate) struct ExportLoader;

impl AssetLoader for ExportLoader {
    type Asset = Export;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<Export> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Export::from_json(str::from_utf8(&bytes)?)?)
    }

    // Plain `json` belongs to no one loader. A typed load does not need the extension.
    fn extensions(&self) -> &[&str] {
        &["behaviours.json"]
    }
}

pub(crate) fn report_failed_loads(
    mut failures: MessageReader<AssetLoadFailedEvent<Export>>,
    mut problems: MessageWriter<Problem>,
) {
    problems.write_batch(failures.read().map(|failure| Problem::new(None, &failure.error)));
}
