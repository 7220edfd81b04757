//! How a saved run holds the uses of named conditions, values and queries. Files depend on every name here.

use ethogram_compiler::source_map::{FilterRow, NamedUse, QueryRows};
use ethogram_model::project::Id;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct StoredUse {
    at: u32,
    id: Id,
    name: String,
    arguments: Vec<Option<u32>>,
    rows: Option<StoredRows>,
}

#[derive(Serialize, Deserialize)]
struct StoredRows {
    list: u32,
    filters: Vec<StoredFilter>,
    scores: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredFilter {
    at: u32,
    query: Id,
    row: usize,
}

impl From<NamedUse> for StoredUse {
    fn from(NamedUse { at, id, name, arguments, rows }: NamedUse) -> Self {
        let filter = |FilterRow { at, query, row }| StoredFilter { at, query, row };
        let rows = rows.map(|QueryRows { list, filters, scores }| StoredRows {
            list,
            filters: filters.into_iter().map(filter).collect(),
            scores,
        });
        Self { at, id, name, arguments, rows }
    }
}

impl From<StoredUse> for NamedUse {
    fn from(StoredUse { at, id, name, arguments, rows }: StoredUse) -> Self {
        let filter = |StoredFilter { at, query, row }| FilterRow { at, query, row };
        let rows = rows.map(|StoredRows { list, filters, scores }| QueryRows {
            list,
            filters: filters.into_iter().map(filter).collect(),
            scores,
        });
        Self { at, id, name, arguments, rows }
    }
}
