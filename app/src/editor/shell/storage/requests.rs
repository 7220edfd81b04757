//! What the panels can ask of storage, and what the answers to its own questions ask.

use std::path::PathBuf;

use egui::Context;

use super::recovery::AbandonedCopy;
use super::{Next, PathPurpose};
use crate::editor::context::FileRequest;
use crate::editor::shell::Editor;

/// The next step of opening or saving, which waits for an answer.
pub enum StorageStep {
    /// Unsaved work is asked about first.
    AskToGoOn(Next),
    GoOn(Next),
    Save(Option<Next>),
    SaveAs(Option<Next>),
    Write {
        path: PathBuf,
        next: Option<Next>,
    },
    /// The game model's file is overwritten too, whatever it holds.
    WriteWithModel {
        path: PathBuf,
        next: Option<Next>,
    },
    /// Whatever the file holds is asked about first.
    TakePath {
        purpose: PathPurpose,
        path: PathBuf,
        system_has_asked: bool,
    },
    UsePath {
        purpose: PathPurpose,
        path: PathBuf,
    },
    Reload(PathBuf),
    ReloadModel,
    Discard(AbandonedCopy),
}

impl Editor {
    pub(in crate::editor::shell) fn carry_out_for_files(&mut self, ctx: &Context, request: FileRequest) {
        match request {
            FileRequest::NewProject { for_arena } => self.before_dropping_work(ctx, Next::NewProject { for_arena }),
            FileRequest::TakeTour => self.before_dropping_work(ctx, Next::Tour),
            FileRequest::OpenSample(sample) => self.before_dropping_work(ctx, Next::Sample(sample)),
            FileRequest::OpenCase(case) => self.before_dropping_work(ctx, Next::Case(case)),
            FileRequest::Open(path) => self.open(ctx, path),
            FileRequest::OpenRecorded { name, recording } => {
                self.before_dropping_work(ctx, Next::Recording { name, recording })
            }
            FileRequest::ChooseProject => self.ask_to_open(ctx),
            FileRequest::ChooseImport => self.ask_to_import(ctx),
            FileRequest::ChooseMap => self.ask_for_map(ctx),
            FileRequest::ChooseRecording => self.ask_for_recording(ctx),
            FileRequest::ChooseLibrary => self.ask_for_library(ctx),
            FileRequest::ChooseModel => self.ask_to_link_model(ctx),
            FileRequest::MoveModelOut => self.ask_to_move_model_out(ctx),
            FileRequest::Save => self.save(ctx, None),
            FileRequest::SaveAs => self.save_as(ctx, None),
            FileRequest::SaveRecording => self.save_recording(ctx),
            FileRequest::SaveCsv(csv) => self.export_csv(ctx, csv),
            FileRequest::Export(export) => self.export(ctx, export),
            FileRequest::Close => self.before_dropping_work(ctx, Next::Welcome),
            FileRequest::Quit => self.before_dropping_work(ctx, Next::Quit),
        }
    }

    pub(in crate::editor::shell) fn take_step(&mut self, ctx: &Context, step: StorageStep) {
        match step {
            StorageStep::AskToGoOn(next) => self.before_dropping_work(ctx, next),
            StorageStep::GoOn(next) => self.go_on_to(ctx, next),
            StorageStep::Save(next) => self.save(ctx, next),
            StorageStep::SaveAs(next) => self.save_as(ctx, next),
            StorageStep::Write { path, next } => self.write(ctx, path, next),
            StorageStep::WriteWithModel { path, next } => {
                self.accept_model_on_disk();
                self.write(ctx, path, next);
            }
            StorageStep::TakePath { purpose, path, system_has_asked } => {
                self.take_path(ctx, purpose, path, system_has_asked)
            }
            StorageStep::UsePath { purpose, path } => self.use_path(ctx, purpose, path),
            StorageStep::Reload(path) => self.reload(&path),
            StorageStep::ReloadModel => self.reload_model(),
            StorageStep::Discard(abandoned) => abandoned.discard(),
        }
    }
}
