//! A program's structure, as a save depends on it.
