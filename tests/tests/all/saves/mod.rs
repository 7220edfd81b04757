//! A save survives a patch.

mod edits;
mod random_patches;
