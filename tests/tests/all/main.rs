//! Tests that cross crates, in one binary to keep builds short.

mod advice;
mod engines;
mod pictures;
mod refactor;
