//! The editor, driven with no display by pointer and keyboard.

mod canvas;
#[allow(dead_code)]
mod driver;
