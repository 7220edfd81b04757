//! The editor, driven with no display by pointer and keyboard.

#[allow(dead_code)]
mod driver;
