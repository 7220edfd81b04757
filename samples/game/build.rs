fn main() {
    let goblin = ethogram_codegen::Export::of("../dungeon.ethogram.json").with_adapter();
    goblin.build_rust("goblin.rs");
    goblin.build_json("goblin.json");
}
