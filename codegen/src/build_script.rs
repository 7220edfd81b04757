//! Exporting from a game's `build.rs`.

use std::path::{Path, PathBuf};

use ethogram_core::file::model_path;
use ethogram_runtime::Program;

use crate::stack::with_large_stack;
use crate::{to_json, to_rust, to_rust_with_adapter};

/// One behaviour of a project, to be exported whenever a game is built.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # std::env::set_current_dir(&folder)?;
/// # unsafe { std::env::set_var("OUT_DIR", folder.path()) };
/// # let project = ethogram_core::import::from_gobt("(bored, Patrol, walk)")?;
/// # ethogram_core::file::save(&project, "guard.ethogram.json".as_ref())?;
/// // In build.rs:
/// let patrol = ethogram_codegen::Export::of("guard.ethogram.json").behaviour("Patrol");
/// patrol.build_rust("patrol.rs");
/// patrol.build_json("patrol.json");
/// # assert!(std::fs::read_to_string("patrol.rs")?.contains("pub trait Game"));
/// # ethogram_runtime::Program::from_json(&std::fs::read_to_string("patrol.json")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The game then has `mod patrol { include!(concat!(env!("OUT_DIR"), "/patrol.rs")); }`. Cargo exports again when
/// the project or its game model changes. The same project always gives the same bytes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Export {
    project: PathBuf,
    behaviour: Option<String>,
    adapter: bool,
}

impl Export {
    /// The main behaviour of the project at this path. In a build script, a relative path starts at its `Cargo.toml`.
    pub fn of(project: impl AsRef<Path>) -> Self {
        Self { project: project.as_ref().to_owned(), behaviour: None, adapter: false }
    }

    /// Another behaviour than the main one.
    pub fn behaviour(self, name: &str) -> Self {
        Self { behaviour: Some(name.to_owned()), ..self }
    }

    /// Adds `load_json` and `JsonAgent` to the Rust export, which run the JSON export through the same `Game`.
    ///
    /// The file then needs `std` and the crate `ethogram-runtime`. Otherwise it needs neither.
    pub fn with_adapter(self) -> Self {
        Self { adapter: true, ..self }
    }

    /// Writes the Rust export to this file in `OUT_DIR`. Each error in the behaviour fails the build, naming its node.
    pub fn build_rust(&self, file_name: &str) {
        self.build(file_name, if self.adapter { to_rust_with_adapter } else { to_rust });
    }

    /// Writes the JSON export to this file in `OUT_DIR`, and fails the build in the same way.
    pub fn build_json(&self, file_name: &str) {
        self.build(file_name, to_json);
    }

    fn build(&self, file_name: &str, export: fn(&Program) -> String) {
        let folder = std::env::var_os("OUT_DIR").map(PathBuf::from);
        let directives = with_large_stack(|| self.directives(folder.as_deref(), file_name, export));
        directives.iter().for_each(|directive| println!("{directive}"));
    }

    /// What to tell Cargo. Each is one line, so that a designer's name cannot become a directive.
    fn directives(&self, folder: Option<&Path>, file_name: &str, export: fn(&Program) -> String) -> Vec<String> {
        let mut watched = vec![self.project.clone()];
        let written = self.compile(&mut watched).and_then(|program| {
            let path = folder
                .ok_or_else(|| vec!["OUT_DIR is not set. Call this from a build script.".to_owned()])?
                .join(file_name);
            std::fs::write(&path, export(&program)).map_err(|error| vec![format!("{}: {error}", path.display())])
        });
        let watched = watched.iter().map(|path| format!("cargo::rerun-if-changed={}", path.display()));
        let errors = written.err().into_iter().flatten().map(|error| format!("cargo::error={error}"));
        watched.chain(errors).map(|line| line.replace(char::is_control, " ")).collect()
    }

    fn compile(&self, watched: &mut Vec<PathBuf>) -> Result<Program, Vec<String>> {
        let project = ethogram_core::import::open(&self.project).map_err(|error| vec![error.to_string()])?;
        watched.extend(model_path(&project, &self.project));
        let errors = |findings: Vec<ethogram_core::Finding>| {
            findings.iter().map(|finding| finding.line(&self.project, &project)).collect()
        };
        ethogram_core::compile(&project, self.behaviour.as_deref()).map_err(errors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_behaviour_is_a_build_error_that_names_the_node() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("broken.ethogram.json");
        let mut project = ethogram_core::import::from_gobt("(\"hun\\ngry\", Eat, chew)").unwrap();
        ethogram_core::file::save(&project, &path).unwrap();
        let watch = format!("cargo::rerun-if-changed={}", path.display());
        assert_eq!(Export::of(&path).directives(Some(folder.path()), "eat.rs", to_rust), std::slice::from_ref(&watch));
        assert!(std::fs::read_to_string(folder.path().join("eat.rs")).unwrap().contains("fn chew(&mut self) -> bool;"));

        project.model = ethogram_core::project::ModelSource::Own(Default::default());
        ethogram_core::file::save(&project, &path).unwrap();
        let directives = Export::of(&path).directives(Some(folder.path()), "eat.rs", to_rust);
        assert_eq!((directives.len(), &directives[0]), (3, &watch));
        assert!(
            directives[1].starts_with("cargo::error=") && directives[1].contains("Eat › hun gry"),
            "{directives:?}"
        );
    }
}
