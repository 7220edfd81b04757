//! A save survives a patch.

mod cases;
mod edits;
mod games;
mod project;
mod random_patches;
mod things;
mod version_1;

use ethogram_tests::draw;
