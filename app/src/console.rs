//! Keeps Windows from showing a console beside the editor.
//!
//! The executable is a console program, since a shell neither waits for any other kind nor takes its exit status.
//! Its manifest asks for no console unless one is inherited. Windows before 11 24H2 opens one all the same.

#[expect(unsafe_code, reason = "the standard library cannot close a console")]
mod system {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(list: &mut u32, count: u32) -> u32;
        pub safe fn FreeConsole() -> i32;
    }

    /// How many processes share this one's console. It is 0 with no console.
    pub fn console_users() -> u32 {
        // SAFETY: it writes at most one id, and is given room for one.
        unsafe { GetConsoleProcessList(&mut 0, 1) }
    }
}

/// Closes a console that was opened for this process alone, and leaves a shell's.
pub(crate) fn close_own() {
    if system::console_users() == 1 {
        system::FreeConsole();
    }
}

/// Shows a message in a box if there is no console to print it on.
pub(crate) fn show_unseen(message: &str) {
    if system::console_users() == 0 {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Ethogram").set_description(message).show();
    }
}
