//! The editor's imports run one way, and no folders of a crate import each other.

mod source;

use std::collections::BTreeSet;
use std::path::Path;

use self::source::{ModulePath, Source};

/// From the bottom. Each may import itself and those before it, except that no panel imports another.
const LAYERS: [&str; 5] = ["widgets", "context", "forms", "panels", "shell"];

/// The place in [`LAYERS`] of a path into the editor, and what follows the layer's name.
fn layer_of(path: &[String]) -> Option<(usize, Option<&String>)> {
    let layer = LAYERS.iter().position(|layer| path.get(1).is_some_and(|name| name == layer))?;
    Some((layer, path.get(2)))
}

fn is_in_editor(path: &[String]) -> bool {
    path.first().is_some_and(|name| name == "editor")
}

fn may_import(module: &[String], path: &[String]) -> bool {
    // The editor's root only hands on what the layers offer, the shell's `Editor` among it.
    let (Some((own, panel)), Some((other, other_panel))) = (layer_of(module), layer_of(path)) else { return false };
    other < own || (other == own && (LAYERS[own] != "panels" || panel == other_panel))
}

/// A sentence for each thing in the editor that breaks its layers.
fn breaches(sources: &[Source]) -> BTreeSet<String> {
    let mut breaches = BTreeSet::new();
    for source in sources.iter().filter(|it| is_in_editor(&it.module) && it.module.len() > 1) {
        let file = &source.file;
        let Some((layer, _)) = layer_of(&source.module) else {
            breaches.insert(format!("{file} is in no layer"));
            continue;
        };
        let wrong = source.paths.iter().filter(|path| is_in_editor(path) && !may_import(&source.module, path));
        breaches.extend(wrong.map(|path| format!("{file} imports {}", path.join("::"))));
        // A method needs no import, so one panel could call another's this way.
        if LAYERS[layer] != "context" && source.extended.iter().any(|ty| ty == "Workspace") {
            breaches.insert(format!("{file} adds methods to Workspace"));
        }
    }
    breaches
}

/// Each import from one folder into another beside it that leads back, by however many steps.
fn circles(sources: &[Source]) -> BTreeSet<(String, String)> {
    let has_files = |path: &[String]| sources.iter().any(|it| it.file.starts_with(&format!("{}/", path.join("/"))));
    let between = |module: &ModulePath, path: &ModulePath| {
        let depth = module.iter().zip(path).position(|(a, b)| a != b)?;
        let (from, to) = (&module[..=depth], &path[..=depth]);
        (has_files(from) && has_files(to)).then(|| (from.join("/"), to.join("/")))
    };
    let imports = sources.iter().flat_map(|it| it.paths.iter().filter_map(|path| between(&it.module, path)));
    let mut imports: BTreeSet<(String, String)> = imports.collect();
    // A folder that imports none, or that none imports, is in no circle.
    loop {
        let before = imports.clone();
        imports.retain(|(from, to)| before.iter().any(|it| it.0 == *to) && before.iter().any(|it| it.1 == *from));
        if imports.len() == before.len() {
            return imports;
        }
    }
}

fn app() -> Vec<Source> {
    Source::all_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

#[test]
fn the_editors_imports_run_one_way() {
    let sources = app();
    for layer in LAYERS {
        let is_in_it = |path: &ModulePath| path.get(1).is_some_and(|name| name == layer);
        assert!(sources.iter().flat_map(|it| &it.paths).any(is_in_it), "nothing was read that imports {layer}");
    }
    assert_eq!(breaches(&sources), BTreeSet::new());
}

#[test]
fn no_folders_import_each_other() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for folder in
        ["app", "codegen", "core", "core/authoring", "core/compiler", "core/model", "core/runtime", "core/sim"]
    {
        let sources = Source::all_in(&workspace.join(folder).join("src"));
        assert_eq!(circles(&sources), BTreeSet::new(), "in {folder}");
    }
}

#[test]
fn a_wrong_import_is_caught_however_it_is_written() {
    let log = |text: &str| Vec::from_iter(breaches(&[Source::parse("editor/panels/log/mod.rs", text)]));
    for (text, path) in [
        ("use crate::editor::panels::arena::Tool;", "editor::panels::arena::Tool"),
        ("use super::arena::Tool as Brush;", "editor::panels::arena::Tool"),
        ("use super::super::{widgets, shell::{self}};", "editor::shell"),
        ("use super::*;", "editor::panels"),
        ("use crate::editor::Editor;", "editor::Editor"),
        ("fn draw() { super::arena::draw() }", "editor::panels::arena::draw"),
        ("fn draw() { assert!(f([crate::editor::shell::OPEN])) }", "editor::shell::OPEN"),
        ("mod inner { fn draw(_: Vec<super::super::why::Why>) {} }", "editor::panels::why::Why"),
        ("use crate as app; type Whole = app::editor::shell::Editor;", "editor::shell::Editor"),
    ] {
        assert_eq!(log(text), [format!("editor/panels/log/mod.rs imports {path}")], "{text}");
    }
    assert_eq!(log("impl Workspace {}"), ["editor/panels/log/mod.rs adds methods to Workspace"]);
    assert!(log("use crate::editor::{context::Workspace, forms}; pub(super) mod tests { use super::*; }").is_empty());

    let upwards = Source::parse("editor/widgets/rows.rs", "use crate::editor::context::Workspace;");
    let astray = Source::parse("editor/outline.rs", "");
    let expected = ["editor/outline.rs is in no layer", "editor/widgets/rows.rs imports editor::context::Workspace"];
    assert_eq!(Vec::from_iter(breaches(&[upwards, astray])), expected);
}

#[test]
fn a_circle_of_folders_is_caught_and_a_child_may_use_its_parent() {
    let sources = [
        Source::parse("a/mod.rs", "use self::b::B;"),
        Source::parse("a/b/mod.rs", "use super::{A, c::C};"),
        Source::parse("a/c/deep/file.rs", "use crate::a::b::B;"),
        Source::parse("a/d/mod.rs", "use super::b::B;"),
    ];
    let pair = |from: &str, to: &str| (from.to_owned(), to.to_owned());
    assert_eq!(Vec::from_iter(circles(&sources)), [pair("a/b", "a/c"), pair("a/c", "a/b")]);
}
