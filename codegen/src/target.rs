//! Internal: the table of all that a behaviour can be exported as.
//!
//! The command line, the editor, export on save and build scripts all read it. So a new target is one row here, and
//! a [`Kind`] by which its files are known again.

use ethogram_compiler::compile::{compile, compile_all};
use ethogram_compiler::finding::Finding;
use ethogram_model::file::Kind;
use ethogram_model::project::{Behaviour, ExportFormat, Id, Project};
use ethogram_runtime::Program;

use crate::interfaces::{cpp, csharp, gdscript, typescript};
use crate::unusable::Cause;
use crate::{Unusable, json, rust, svg};

/// In the order in which they are offered.
pub static TARGETS: &[&Target] = &[&RUST, &JSON, &SVG, &CPP, &GDSCRIPT, &CSHARP, &TYPESCRIPT];

/// Plain control flow, for a game to compile.
pub static RUST: Target = Target {
    name: "rust",
    title: "Rust",
    description: "One Rust file that needs no other crate",
    ending: ".rs",
    kind: Kind::RustExport,
    kept_as: Some(ExportFormat::Rust),
    takes_adapter: true,
    is_interface: false,
    make: |source| Ok(rust::export(&source.compile()?, source.adapter)?),
    make_cast: Some(|_, programs, adapter| rust::cast::export(programs, adapter)),
};

/// Data, for a game to load.
pub static JSON: Target = Target {
    name: "json",
    title: "JSON",
    description: "A file that ethogram-runtime loads",
    ending: ".json",
    kind: Kind::JsonExport,
    kept_as: Some(ExportFormat::Json),
    takes_adapter: false,
    is_interface: false,
    make: |source| Ok(json::export(&source.compile()?)?),
    make_cast: Some(|_, programs, _| json::export_cast(programs)),
};

/// A picture, which even a behaviour with errors has.
pub static SVG: Target = Target {
    name: "svg",
    title: "a picture (SVG)",
    description: "A picture of the diagram, with every level of a state machine",
    ending: ".svg",
    kind: Kind::Picture,
    kept_as: None,
    takes_adapter: false,
    is_interface: false,
    make: |source| Ok(svg::to_svg(source.project, source.behaviour, source.level)),
    make_cast: None,
};

/// A base class for a game in C++.
pub static CPP: Target = Target {
    name: "cpp",
    title: "a C++ header",
    description: "The game model as a C++ base class, for a game that loads the JSON export",
    ending: ".hpp",
    kind: Kind::CppHeader,
    kept_as: None,
    takes_adapter: false,
    is_interface: true,
    make: |source| Ok(cpp::export(&source.compile_project()?)),
    make_cast: Some(|_, programs, _| Ok(cpp::export(programs))),
};

/// A script for a game in Godot to fill in.
pub static GDSCRIPT: Target = Target {
    name: "gdscript",
    title: "a GDScript",
    description: "The game model as a GDScript to fill in, for a Godot game that loads the JSON export",
    ending: ".gd",
    kind: Kind::BlankScript,
    kept_as: None,
    takes_adapter: false,
    is_interface: true,
    make: |source| Ok(gdscript::export(&source.project.game_model(), &source.compile_project()?)),
    make_cast: Some(|project, programs, _| Ok(gdscript::export(&project.game_model(), programs))),
};

/// An interface for a game in C#.
pub static CSHARP: Target = Target {
    name: "csharp",
    title: "a C# interface",
    description: "The game model as a C# interface, for a game that loads the JSON export",
    ending: ".cs",
    kind: Kind::CSharpInterface,
    kept_as: None,
    takes_adapter: false,
    is_interface: true,
    make: |source| Ok(csharp::export(&source.compile_project()?)),
    make_cast: Some(|_, programs, _| Ok(csharp::export(programs))),
};

/// An interface for a game in TypeScript.
pub static TYPESCRIPT: Target = Target {
    name: "typescript",
    title: "a TypeScript interface",
    description: "The game model as a TypeScript interface, for a game that loads the JSON export",
    ending: ".ts",
    kind: Kind::TypeScriptInterface,
    kept_as: None,
    takes_adapter: false,
    is_interface: true,
    make: |source| Ok(typescript::export(&source.compile_project()?)),
    make_cast: Some(|_, programs, _| Ok(typescript::export(programs))),
};

/// One form of export.
#[derive(Debug)]
pub struct Target {
    /// What follows `--format`.
    pub name: &'static str,
    /// What follows "Export as".
    pub title: &'static str,
    /// One line of help.
    pub description: &'static str,
    /// Of its files, with the dot.
    pub ending: &'static str,
    /// What its files are known by, so that it replaces no others.
    pub kind: Kind,
    /// What a project calls it, if it can be kept current on every save.
    pub kept_as: Option<ExportFormat>,
    /// Whether [`Source::adapter`] means anything to it.
    pub takes_adapter: bool,
    /// Whether it holds the game model, for all behaviours, and none of them.
    pub is_interface: bool,
    make: fn(&Source<'_>) -> Result<String, Refusal>,
    make_cast: Option<MakeCast>,
}

/// Takes the project, its programs, and whether to add the adapter.
type MakeCast = fn(&Project, &[Program], bool) -> Result<String, Unusable>;

impl Target {
    /// The one that `--format` calls this.
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().copied().find(|target| target.name == name)
    }

    /// The one that a project means.
    pub fn kept(format: ExportFormat) -> Option<&'static Self> {
        TARGETS.iter().copied().find(|target| target.kept_as == Some(format))
    }

    /// The whole file, if a game could use it. The same source always gives the same bytes.
    pub fn make(&self, source: &Source<'_>) -> Result<String, Refusal> {
        (self.make)(source)
    }

    /// Whether one of its files can hold all behaviours.
    pub fn takes_all(&self) -> bool {
        self.make_cast.is_some()
    }

    /// One file of all the project's behaviours, with their variants. An error in any of them refuses it.
    pub fn make_all(&self, project: &Project, adapter: bool) -> Result<String, Refusal> {
        let make =
            self.make_cast.ok_or(Unusable { behaviour: None, cause: Cause::OneAtATime { title: self.title } })?;
        Ok(make(project, &compile_all(project).map_err(Refusal::Errors)?, adapter)?)
    }
}

/// What to export.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// It holds the behaviour, and all that it calls.
    pub project: &'a Project,
    /// One of the project's.
    pub behaviour: &'a Behaviour,
    /// For a picture of a machine, the state whose inside is drawn. With none, all of it is.
    pub level: Option<Id>,
    /// Whether to add the code that runs the JSON export through the same interface.
    pub adapter: bool,
}

impl<'a> Source<'a> {
    /// The whole behaviour, with no adapter.
    pub fn new(project: &'a Project, behaviour: &'a Behaviour) -> Self {
        Self { project, behaviour, level: None, adapter: false }
    }

    fn compile(&self) -> Result<Program, Refusal> {
        compile(self.project, Some(&self.behaviour.name)).map_err(Refusal::Errors)
    }

    /// The behaviour, and those of the project's others that have no errors.
    fn compile_project(&self) -> Result<Vec<Program>, Refusal> {
        let others = self.project.behaviours.iter().filter(|other| other.id != self.behaviour.id);
        let others = others.filter_map(|other| compile(self.project, Some(&other.name)).ok());
        Ok([self.compile()?].into_iter().chain(others).collect())
    }
}

/// Why there is nothing to write.
#[derive(Debug)]
pub enum Refusal {
    /// The behaviour has these errors.
    Errors(Vec<Finding>),
    /// It has none, but a game could not use it in this form.
    Unusable(Unusable),
}

impl From<Unusable> for Refusal {
    fn from(unusable: Unusable) -> Self {
        Self::Unusable(unusable)
    }
}
