//! Keeps the header true to the source.

use std::path::Path;

fn generated() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_header_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/ethogram.h");
    if std::env::var_os("ETHOGRAM_UPDATE").is_some() {
        std::fs::write(&path, generated()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().lines().eq(generated().lines());
    assert!(is_current, "ethogram.h is stale. Run this test with ETHOGRAM_UPDATE=1.");
}

#[test]
fn every_function_states_its_ownership_and_its_threads() {
    let header = generated();
    let functions =
        Vec::from_iter(header.split_once("extern \"C\" {").unwrap().1.split("\n\n").filter(|it| it.ends_with(");")));
    assert!(functions.len() > 50);
    for function in functions {
        assert!(function.contains("Ownership:") && function.contains("Threads:"), "{function}");
    }
}

#[test]
fn the_version_is_that_of_the_release() {
    let version = env!("CARGO_PKG_VERSION");
    assert!(include_str!("../../../Cargo.toml").contains(&format!("\nversion = \"{version}\"")));
    assert_eq!(
        version.split('.').fold(0, |number, part| number * 100 + part.parse::<u32>().unwrap()),
        crate::ETHOGRAM_VERSION
    );
}
