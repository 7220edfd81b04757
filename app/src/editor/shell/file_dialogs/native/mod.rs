//! The file dialogs of the desktop that the window is on.

#[cfg(any(windows, target_os = "macos"))]
mod built_in;
#[cfg(not(any(windows, target_os = "macos")))]
mod portal;

use std::sync::Arc;

use winit::window::Window;

/// Its dialogs stay in front of this window.
#[derive(Debug)]
pub struct NativeDialogs(pub Arc<Window>);
