//! Generates the Rust that the crowd benchmark measures, and the exports that some tests include.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "src/draw.rs"]
mod draw;
#[path = "tests/all/saves/project.rs"]
mod patched;
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "src/random/mod.rs"]
mod random;
#[path = "tests/all/relaying/project.rs"]
mod relaying;
#[path = "src/shelter.rs"]
mod shelter;
#[path = "benches/crowd/town/workload.rs"]
mod town;
#[path = "benches/crowd/soldier/workload.rs"]
mod workload;

/// Exports random behaviours for the test of sleeping, and lists them as a call of its macro.
fn write_sleepers(folder: &std::path::Path) {
    println!("cargo::rerun-if-env-changed=ETHOGRAM_COMPILED_SLEEPERS");
    let count = std::env::var("ETHOGRAM_COMPILED_SLEEPERS").map_or(8, |count| count.parse().expect("it is a number"));
    let mut list = String::new();
    for seed in 0..count {
        let program = ethogram_core::compile(&random::reporting(seed), None).expect("a random project has no errors");
        std::fs::write(folder.join(format!("sleeper_{seed}.rs")), ethogram_codegen::to_rust_with_adapter(&program))
            .expect("OUT_DIR is writable");
        list += &format!("{seed}: sleeper_{seed} in \"/sleeper_{seed}.rs\",\n");
    }
    std::fs::write(folder.join("sleepers.rs"), format!("sleepers! {{\n{list}}}\n")).expect("OUT_DIR is writable");
}

fn main() {
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    // The large tree takes a while to compile, and only an optimised build is measured.
    let padding = if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") { workload::LARGE } else { 1 };
    let exports = [
        ("tree", workload::tree(0)),
        ("machine", workload::machine(0)),
        ("small", workload::tree(1)),
        ("large", workload::tree(padding)),
    ];
    for (name, project) in exports {
        let program = ethogram_core::compile(&project, None).expect("the workload has no errors");
        std::fs::write(folder.join(format!("{name}.rs")), ethogram_codegen::to_rust(&program))
            .expect("OUT_DIR is writable");
    }
    let program = ethogram_core::compile(&town::project(), None).expect("the town has no errors");
    std::fs::write(folder.join("town.rs"), ethogram_codegen::to_rust_with_adapter(&program))
        .expect("OUT_DIR is writable");
    write_sleepers(&folder);
    let relaying = relaying::project();
    for name in ["Chief", "Soldier"] {
        let program = ethogram_core::compile(&relaying, Some(name)).expect("the project has no errors");
        let export = if name == "Chief" { ethogram_codegen::to_rust_with_adapter } else { ethogram_codegen::to_rust };
        std::fs::write(folder.join(format!("{name}.rs")), export(&program)).expect("OUT_DIR is writable");
    }
    let cast = ethogram_codegen::target::RUST.make_all(&relaying, true).expect("the project has no errors");
    std::fs::write(folder.join("orders.rs"), cast).expect("OUT_DIR is writable");
    let cast =
        ethogram_codegen::target::RUST.make_all(&patched::release(true), true).expect("the project has no errors");
    std::fs::write(folder.join("patched.rs"), cast).expect("OUT_DIR is writable");
    let program = ethogram_core::compile(&shelter::shelter(), None).expect("the shelter has no errors");
    std::fs::write(folder.join("shelter.rs"), ethogram_codegen::to_rust_with_adapter(&program))
        .expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=src/shelter.rs");
    println!("cargo::rerun-if-changed=benches/crowd/soldier/workload.rs");
}
