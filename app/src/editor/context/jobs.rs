//! Slow work that the designer waits for, such as opening a recording. What it comes to is a value.

use egui::Context;
use ethogram_core::file::FileError;
use ethogram_core::project::Test;
use ethogram_core::recording::Recording;
use ethogram_runtime::Thing;

use super::background::Background;
use super::run::VenueKind;
use super::{Dialog, FileRequest, Workspace, testing};

/// One at a time. Starting another drops the result of the one under way.
#[derive(Default)]
pub struct Job {
    thread: Background<JobResult>,
    status: &'static str,
    /// A file that is being written. It has a thread of its own, since its result must never be dropped.
    saving: Background<JobResult>,
}

pub enum JobResult {
    TestMade(Box<Test>),
    /// A test's failing run, at the failing tick.
    Replayed {
        recording: Box<Recording>,
        agent: Option<Thing>,
    },
    /// A recording of the open project.
    RecordingRead(Box<Recording>),
    /// A recording of another project, which then has to be opened.
    OtherRecordingRead {
        name: String,
        recording: Box<Recording>,
    },
    /// The film of this generation of the run, simulated again.
    Rerun {
        generation: (VenueKind, usize),
        recording: Box<Recording>,
    },
    Notice(String),
    Failed {
        title: &'static str,
        error: FileError,
    },
}

impl Job {
    /// `status` is what the status bar says meanwhile.
    pub fn start(&mut self, ctx: &Context, status: &'static str, work: impl FnOnce() -> JobResult + Send + 'static) {
        self.thread.start(ctx, work);
        self.status = status;
    }

    pub fn status(&self) -> Option<&'static str> {
        self.thread.is_busy().then_some(self.status).or(self.is_saving().then_some("Saving…"))
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_busy()
    }
}

impl Workspace {
    /// Takes in the job's result, if it has come.
    pub fn finish_job(&mut self, ctx: &Context) {
        for result in [self.job.thread.poll(), self.job.saving.poll()].into_iter().flatten() {
            self.take_result(ctx, result);
        }
    }

    pub fn start_saving(&mut self, ctx: &Context, work: impl FnOnce() -> JobResult + Send + 'static) {
        self.finish_saving(ctx);
        self.job.saving.start(ctx, work);
    }

    /// Waits for the file that is being written, if there is one. False if that fails, which the designer is told.
    pub fn finish_saving(&mut self, ctx: &Context) -> bool {
        let Some(result) = self.job.saving.finish() else { return true };
        let has_failed = matches!(result, JobResult::Failed { .. });
        self.take_result(ctx, result);
        !has_failed
    }

    fn take_result(&mut self, ctx: &Context, result: JobResult) {
        match result {
            JobResult::TestMade(test) => testing::add_made(ctx, self, *test),
            JobResult::Replayed { recording, agent } => self.adopt_run(*recording, agent),
            JobResult::RecordingRead(recording) => self.view_recording(ctx, *recording),
            JobResult::OtherRecordingRead { name, recording } => {
                self.request(FileRequest::OpenRecorded { name, recording });
            }
            JobResult::Rerun { generation, recording } => self.run.offer_rerun(generation, *recording),
            JobResult::Notice(message) => self.notify(message),
            JobResult::Failed { title, error } => self.ask(Dialog::message(title, error)),
        }
        ctx.request_repaint();
    }

    /// A film is shown at once, and meanwhile simulated again, so that it can be carried on.
    pub fn view_recording(&mut self, ctx: &Context, recording: Recording) {
        let film = (recording.is_film() && recording.cutoff().is_none()).then(|| recording.clone());
        let agent = recording.journal().agents().next().map(|agent| agent.0);
        self.adopt_run(recording, agent);
        let Some(film) = film else { return };
        let generation = self.run.generation();
        self.job.start(ctx, "Checking that this recording can be carried on…", move || match film.resumed() {
            Some(rerun) => JobResult::Rerun { generation, recording: Box::new(rerun) },
            None => {
                JobResult::Notice("Its project cannot run in this release, so the recording can only be viewed.".into())
            }
        });
    }
}
