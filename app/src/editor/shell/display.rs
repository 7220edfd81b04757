//! What the window needs from each kind of desktop.

use eframe::{EventLoopBuilder, UserEvent};

/// Whether there is a display to try.
pub fn exists() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

#[cfg(windows)]
pub fn configure(_: &mut EventLoopBuilder<UserEvent>) {}

/// winit's own menu takes ⌘Q and ends the program with no chance to ask. Without it, ⌘Q is the editor's Quit.
#[cfg(target_os = "macos")]
pub fn configure(event_loop: &mut EventLoopBuilder<UserEvent>) {
    use winit::platform::macos::EventLoopBuilderExtMacOS;

    event_loop.with_default_menu(false);
}

/// winit 0.30 hears of dropped files only through X11, so a Wayland desktop's Xwayland is used if it works.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn configure(event_loop: &mut EventLoopBuilder<UserEvent>) {
    use winit::platform::x11::EventLoopBuilderExtX11;

    // An event loop can be made only once, so X11 cannot simply be tried first.
    let on_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some();
    if on_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_some() && x11rb::connect(None).is_ok() {
        event_loop.with_x11();
    }
}
