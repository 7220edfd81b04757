//! One folder for each panel. A panel owns its state, and knows neither another panel nor the shell.

pub mod arena;
pub mod bench;
pub mod breakpoints;
pub mod changes;
pub mod diagram;
pub mod experiments;
pub mod game_model;
pub mod inspector;
pub mod lesson;
pub mod library;
pub mod log;
pub mod orders;
pub mod problems;
pub mod sidebar;
pub mod testing;
pub mod timeline;
pub mod tuning;
pub mod uses;
pub mod watch;
pub mod welcome;
pub mod why;
