//! Keeps the memory within 2 GiB, since JavaScript would be given any higher address as a negative number.

fn main() {
    println!("cargo::rustc-cdylib-link-arg=--max-memory={}", 1_u32 << 31);
    println!("cargo::rerun-if-changed=build.rs");
}
