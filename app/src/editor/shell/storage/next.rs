//! What takes the place of the open project.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, ViewportCommand};
use ethogram_core::library::Case;
use ethogram_core::project::stage::Map;
use ethogram_core::project::{Behaviour, GameModel, Graph, Ids, ModelSource, Project, Tree};
use ethogram_core::recording::Recording;
use ethogram_samples::Sample;

use super::Origin;
use super::recovery::AbandonedCopy;
use crate::editor::context::{Dialog, Panel};
use crate::editor::shell::Editor;

/// It waits until unsaved work has been saved or given up.
#[derive(Clone)]
pub enum Next {
    Quit,
    Welcome,
    NewProject { for_arena: bool },
    Sample(Sample),
    Tour,
    File(PathBuf),
    Map { path: PathBuf, map: Map },
    Recording { name: String, recording: Box<Recording> },
    Case(Arc<Case>),
    Recovery(AbandonedCopy),
}

impl Editor {
    /// Drops whatever is open, without asking.
    pub(super) fn go_on_to(&mut self, ctx: &Context, next: Next) {
        match next {
            Next::Quit => {
                self.close_project();
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Next::Welcome => self.close_project(),
            Next::NewProject { for_arena } => self.begin_new_project(for_arena),
            Next::Sample(sample) => self.begin_sample(sample),
            Next::Tour => self.begin_tour(),
            Next::File(path) => self.read(&path),
            Next::Map { path, map } => self.begin_with_map(&path, map),
            Next::Recording { name, recording } => {
                let mut copy = Project::clone(&recording.edition().project);
                // The game's files are the original project's to keep current.
                copy.exports.clear();
                self.begin(copy, Origin::named(&name));
                self.workspace.view_recording(ctx, *recording);
            }
            Next::Case(case) => self.begin(case.project.clone(), Origin::named(case.name())),
            Next::Recovery(abandoned) => self.recover(&abandoned),
        }
    }
}

/// One empty goal tree and, with the arena's game model, somebody to run it and somewhere to do so.
fn empty_project(model: ModelSource, behaviour: &str, seed: u64) -> Project {
    let (mut project, mut ids) = (Project::new(model), Ids::seeded(seed));
    project.behaviours.push(Behaviour::new(ids.fresh(), behaviour, Graph::Tree(Tree::default())));
    if project.model == ModelSource::Arena {
        project.furnish(&mut ids);
    }
    project
}

impl Editor {
    fn begin_new_project(&mut self, for_arena: bool) {
        let own = ModelSource::Own(GameModel { name: "Game".into(), ..GameModel::default() });
        let seed = self.next_seed();
        self.start(empty_project(if for_arena { ModelSource::Arena } else { own }, "Main", seed));
        self.workspace.show(if for_arena { Panel::Diagram } else { Panel::GameModel });
    }

    fn begin_tour(&mut self) {
        let project = empty_project(ModelSource::Arena, "Eat", self.next_seed());
        self.start(project);
        self.panels.lesson.begin_tour(&self.workspace.project());
    }

    fn begin_sample(&mut self, sample: Sample) {
        match ethogram_core::file::from_text(sample.text) {
            Ok(project) => {
                self.begin(project, Origin::named(sample.name));
                self.panels.lesson.say_what_to_watch_for();
            }
            Err(error) => self.ask(Dialog::message("The sample could not be opened", error)),
        }
    }
}
