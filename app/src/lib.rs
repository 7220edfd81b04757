//! Internal: the editor and the command line, as a library for their own tests. It is free to change in any release.

#[doc(hidden)]
pub mod cli;
#[cfg(all(windows, feature = "gui"))]
mod console;
#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod editor;
mod home;
