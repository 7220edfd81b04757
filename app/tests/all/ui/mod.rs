//! The editor, driven with no display by pointer and keyboard.

mod arena;
mod builder;
mod canvas;
mod debugging;
mod desktop;
mod driver;
mod drives;
mod export_on_save;
mod finding_the_way;
mod forms;
mod game_model;
mod keeping_work;
mod learning;
mod library;
mod main_job;
mod monkey;
mod named;
mod outputs;
mod sentry;
mod tables;
mod tour;
mod tuning;
mod version_1;
mod walks;
