//! Drawing a behaviour's diagram, on the canvas or as a small picture.

mod camera;
mod pen;
mod thumbnail;

pub use camera::Camera;
pub use pen::{Badge, ScreenPen};
pub use thumbnail::{paint_thumbnail, thumbnail};

/// How a part stands in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// A running node or an active state.
    Running,
    /// It last ended true, or it is a transition that has just been taken.
    True,
    False,
    /// It was interrupted.
    Stopped,
}
