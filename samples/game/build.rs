use std::path::Path;

fn main() {
    // The file beside this one is a link, which puts a copy in the package but is not a link in every checkout.
    let original = Path::new("../dungeon.ethogram.json");
    let project = if original.exists() { original } else { Path::new("dungeon.ethogram.json") };

    let monsters = ethogram_codegen::Export::of(project).all().with_adapter();
    monsters.build_rust("monsters.rs");
    monsters.build_json("monsters.json");
}
