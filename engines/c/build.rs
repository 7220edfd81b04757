//! Gives the shared library its own name, or a game would look for it by the path at which it was linked.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libethogram.so"),
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libethogram.dylib"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
