//! What JavaScript needs beside the C interface, and cannot make itself: pointers to its callbacks, and memory.

mod callbacks;
mod memory;

#[link(wasm_import_module = "game")]
unsafe extern "C" {
    fn panicked(message: *const u8, length: usize);
}

/// A panic cannot be caught in WebAssembly, so its message is handed over before the trap.
#[unsafe(no_mangle)]
extern "C" fn web_start() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        // SAFETY: JavaScript only reads those bytes, before it returns.
        unsafe { panicked(message.as_ptr(), message.len()) };
    }));
}
