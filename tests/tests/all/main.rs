//! Tests that cross crates, in one binary to keep builds short.

mod arena;
mod checking;
mod debugging;
mod drawing;
mod drives;
mod embedding;
mod engines;
mod formats;
mod instant_loops;
mod kinds;
mod library;
mod limits;
mod lints;
mod merging;
mod minds;
mod mutation;
mod pictures;
mod refactor;
mod renaming;
mod samples;
mod scxml;
mod semantics;
mod settings;
mod silencing;
mod targets;
mod version_1;
