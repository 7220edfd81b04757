//! Links the executable as Windows needs it.

use std::env::var;

/// `src/console.rs` says what it is for.
const MANIFEST: &str = "assets/windows.manifest";

/// As on Linux and macOS. Windows gives 1 MB, and the compiler recurses as deeply as a behaviour nests.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={MANIFEST}");
    let link = |argument: &str| println!("cargo::rustc-link-arg-bins={argument}");
    if var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        link("/MANIFEST:EMBED");
        link(&format!("/MANIFESTINPUT:{}", std::path::absolute(MANIFEST)?.display()));
        link(&format!("/STACK:{STACK_BYTES}"));
    } else if var("CARGO_CFG_WINDOWS").is_ok() {
        link(&format!("-Wl,--stack,{STACK_BYTES}"));
    }
    Ok(())
}
