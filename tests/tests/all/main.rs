//! Tests that cross crates, in one binary to keep builds short.

mod advice;
mod arena;
mod checking;
mod debugging;
mod drawing;
mod drives;
mod embedding;
mod engines;
mod formats;
mod instant_loops;
mod library;
mod limits;
mod merging;
mod minds;
mod mutation;
mod pictures;
mod refactor;
mod samples;
mod semantics;
