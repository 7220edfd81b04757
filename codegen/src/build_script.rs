//! Exporting from a game's `build.rs`.

use std::path::{Path, PathBuf};

use ethogram_compiler::compile::compile;
use ethogram_compiler::finding::Finding;
use ethogram_model::file::{model_path, write_output};

use crate::stack::with_large_stack;
use crate::target::{JSON, RUST, Refusal, Source, Target};

/// One behaviour of a project, or [all](Self::all) of them, to be exported whenever a game is built.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # std::env::set_current_dir(&folder)?;
/// # unsafe { std::env::set_var("OUT_DIR", folder.path()) };
/// # let project = ethogram_authoring::import::from_gobt("(bored, Patrol, walk)")?;
/// # ethogram_model::file::save(&project, "guard.ethogram.json".as_ref())?;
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
    choice: Choice,
    adapter: bool,
}

/// Which behaviours to export.
#[derive(Clone, Debug)]
enum Choice {
    Main,
    Named(String),
    All,
}

impl Export {
    /// The main behaviour of the project at this path. In a build script, a relative path starts at its `Cargo.toml`.
    pub fn of(project: impl AsRef<Path>) -> Self {
        Self { project: project.as_ref().to_owned(), choice: Choice::Main, adapter: false }
    }

    /// Another behaviour than the main one.
    pub fn behaviour(self, name: &str) -> Self {
        Self { choice: Choice::Named(name.to_owned()), ..self }
    }

    /// Every behaviour, with its variants, in one file that has one `Game`, one `Event` and one `Agent`.
    ///
    /// The runtime loads the JSON as a `Cast`, and so does the adapter's `load_json`.
    pub fn all(self) -> Self {
        Self { choice: Choice::All, ..self }
    }

    /// Adds `load_json` and `JsonAgent` to the Rust export, which run the JSON export through the same `Game`.
    ///
    /// The file then needs `std` and the crate `ethogram-runtime`. Otherwise it needs neither.
    pub fn with_adapter(self) -> Self {
        Self { adapter: true, ..self }
    }

    /// Writes the Rust export to this file in `OUT_DIR`. Each error in the behaviour fails the build, naming its node.
    ///
    /// So does an agent that is too large for a game's stack.
    pub fn build_rust(&self, file_name: &str) {
        self.build(file_name, &RUST);
    }

    /// Writes the JSON export to this file in `OUT_DIR`, and fails the build in the same way.
    pub fn build_json(&self, file_name: &str) {
        self.build(file_name, &JSON);
    }

    fn build(&self, file_name: &str, target: &Target) {
        let folder = std::env::var_os("OUT_DIR").map(PathBuf::from);
        let directives = with_large_stack(|| self.directives(folder.as_deref(), file_name, target));
        directives.iter().for_each(|directive| println!("{directive}"));
    }

    /// What to tell Cargo. Each is one line, so that a designer's name cannot become a directive.
    fn directives(&self, folder: Option<&Path>, file_name: &str, target: &Target) -> Vec<String> {
        let mut watched = vec![self.project.clone()];
        let written = self.make(target, &mut watched).and_then(|text| {
            let path = folder
                .ok_or_else(|| vec!["OUT_DIR is not set. Call this from a build script.".to_owned()])?
                .join(file_name);
            write_output(&path, target.kind, text.as_bytes()).map_err(|error| vec![error.to_string()])
        });
        let watched = watched.iter().map(|path| format!("cargo::rerun-if-changed={}", path.display()));
        let errors = written.err().into_iter().flatten().map(|error| format!("cargo::error={error}"));
        watched.chain(errors).map(|line| line.replace(char::is_control, " ")).collect()
    }

    fn make(&self, target: &Target, watched: &mut Vec<PathBuf>) -> Result<String, Vec<String>> {
        let project = ethogram_authoring::import::open(&self.project).map_err(|error| vec![error.to_string()])?;
        watched.extend(model_path(&project, &self.project));
        let lines = |errors: Vec<Finding>| errors.iter().map(|error| error.line(&self.project, &project)).collect();
        let explain = |refusal| match refusal {
            Refusal::Errors(errors) => lines(errors),
            Refusal::Unusable(unusable) => vec![format!("{}: {unusable}", self.project.display())],
        };
        let name = match &self.choice {
            Choice::Main => None,
            Choice::Named(name) => Some(name.as_str()),
            Choice::All => return target.make_all(&project, self.adapter).map_err(explain),
        };
        let Some(behaviour) = name.map_or(project.main_behaviour(), |name| project.behaviour_named(name)) else {
            // The compiler says what is missing.
            return Err(lines(compile(&project, name).err().unwrap_or_default()));
        };
        let source = Source { adapter: self.adapter, ..Source::new(&project, behaviour) };
        target.make(&source).map_err(explain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_no_export_fails_the_build_and_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("eat.gobt");
        std::fs::write(&path, "(hungry, Eat, chew)").unwrap();
        std::fs::write(folder.path().join("main.rs"), "fn main() {}").unwrap();
        let directives = Export::of(&path).directives(Some(folder.path()), "main.rs", &RUST);
        assert!(directives[1].starts_with("cargo::error=") && directives[1].contains("main.rs"), "{directives:?}");
        assert_eq!(std::fs::read_to_string(folder.path().join("main.rs")).unwrap(), "fn main() {}");
    }

    #[test]
    fn an_agent_too_large_for_the_stack_fails_the_build_and_a_missing_behaviour_does_too() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("echo.ethogram.json");
        let chart = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
            <state id="calling"><onentry><send event="echo" delay="1s"/></onentry></state>
        </scxml>"#;
        let mut project = ethogram_authoring::import::from_scxml(chart).unwrap();
        project.queue_capacity = 4096;
        ethogram_model::file::save(&project, &path).unwrap();
        let directives = Export::of(&path).with_adapter().directives(Some(folder.path()), "echo.rs", &RUST);
        assert!(directives[1].starts_with("cargo::error=") && directives[1].contains("limit"), "{directives:?}");
        assert!(!folder.path().join("echo.rs").exists());
        assert_eq!(Export::of(&path).directives(Some(folder.path()), "echo.json", &JSON).len(), 1);

        let directives = Export::of(&path).behaviour("Shout").directives(Some(folder.path()), "echo.json", &JSON);
        assert!(directives[1].starts_with("cargo::error=") && directives[1].contains("Shout"), "{directives:?}");
    }

    #[test]
    fn a_broken_behaviour_is_a_build_error_that_names_the_node() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("broken.ethogram.json");
        let mut project = ethogram_authoring::import::from_gobt("(\"hun\\ngry\", Eat, chew)").unwrap();
        ethogram_model::file::save(&project, &path).unwrap();
        let watch = format!("cargo::rerun-if-changed={}", path.display());
        assert_eq!(Export::of(&path).directives(Some(folder.path()), "eat.rs", &RUST), std::slice::from_ref(&watch));
        assert!(std::fs::read_to_string(folder.path().join("eat.rs")).unwrap().contains("fn chew(&mut self) -> bool;"));

        project.model = ethogram_model::project::ModelSource::Own(Default::default());
        ethogram_model::file::save(&project, &path).unwrap();
        let directives = Export::of(&path).directives(Some(folder.path()), "eat.rs", &RUST);
        assert_eq!((directives.len(), &directives[0]), (3, &watch));
        assert!(
            directives[1].starts_with("cargo::error=") && directives[1].contains("Eat › hun gry"),
            "{directives:?}"
        );
    }
}
