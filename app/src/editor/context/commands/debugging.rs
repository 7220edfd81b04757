//! The commands that rewind a run and look into it.

use egui::Key;

use super::{AnyCommand, CTRL, Command, IS_MAC, KeyScope, Menu, PLAIN, SHIFT};
use crate::editor::context::run::{StepKind, breakpoints};
use crate::editor::context::{FileRequest, Overlay, Panel, WindowRequest, Workspace, testing};
use crate::editor::widgets::theme::icon;

fn can_rewind(workspace: &Workspace) -> bool {
    workspace.run.tick() > 0
}

fn has_begun(workspace: &Workspace) -> bool {
    workspace.run.has_begun()
}

fn has_breakpoints(workspace: &Workspace) -> bool {
    workspace.run.breakpoints.list.iter().any(|breakpoint| breakpoint.enabled)
}

fn has_part(workspace: &Workspace) -> bool {
    workspace.selected_part().is_some()
}

pub const BACK_A_TICK: Command =
    Command::on_workspace("Back a tick", icon::CARET_LEFT, |workspace, _| workspace.run.step_tick_back())
        .menu(Menu::Run, 1)
        .key(SHIFT, Key::F7)
        .when(can_rewind);
pub const BACK_A_NODE: Command =
    Command::on_workspace("Back a node", icon::ARROW_BEND_LEFT_UP, |workspace, _| workspace.step_node_back())
        .menu(Menu::Run, 1)
        .key(SHIFT, Key::F6)
        .when(can_rewind);
const STEP_OVER: Command = Command::on_workspace("Step over calls", icon::ARROW_ARC_RIGHT, |workspace, ctx| {
    workspace.step_by(ctx, StepKind::Over)
})
.menu(Menu::Run, 1)
.key(PLAIN, Key::F10);
const STEP_OUT: Command = Command::on_workspace("Step out of the call", icon::ARROW_UP_RIGHT, |workspace, ctx| {
    workspace.step_by(ctx, StepKind::Out)
})
.menu(Menu::Run, 1)
.key(CTRL, Key::F10)
.when(can_rewind);

pub const WHY: Command =
    Command::requesting("Why, or why not?", icon::QUESTION, || WindowRequest::Raise(Panel::Why).into())
        .menu(Menu::Run, 3)
        .key(PLAIN, Key::F3);
pub const BREAKPOINT: Command =
    Command::on_workspace("Add or remove a breakpoint", icon::RECORD, |workspace, _| breakpoints::toggle(workspace))
        .menu(Menu::Run, 3)
        .key(PLAIN, Key::F9)
        .scope(KeyScope::NotTyping)
        .when(has_part);
pub const NEXT_HIT: Command =
    Command::on_workspace("Run to the next breakpoint", icon::CARET_LINE_RIGHT, |workspace, ctx| {
        workspace.run_to_next_hit(ctx)
    })
    .menu(Menu::Run, 3)
    .key(CTRL, Key::F9)
    .when(has_breakpoints);
pub const PREVIOUS_HIT: Command =
    Command::on_workspace("Go back to the previous breakpoint", icon::CARET_LINE_LEFT, |workspace, _| {
        workspace.run_to_previous_hit()
    })
    .menu(Menu::Run, 3)
    .key(SHIFT, Key::F9)
    .when(|workspace| has_breakpoints(workspace) && can_rewind(workspace));
pub const HEAT: Command = Command::on_workspace("Show where the time went", icon::FIRE, |workspace, _| {
    workspace.highlights.toggle(Overlay::Heat);
})
.menu(Menu::Run, 3);

pub const MAKE_TEST: Command = Command::on_workspace("Make a test from this run", icon::FLASK, |workspace, ctx| {
    testing::make_from_run(ctx, workspace)
})
.menu(Menu::Run, 4)
.when(can_rewind);
pub const NEW_TEST: Command =
    Command::on_workspace("New test", icon::PLUS, |workspace, _| testing::add_blank(workspace)).menu(Menu::Run, 4);
pub const RUN_TESTS: Command =
    Command::on_workspace("Run the tests", icon::CHECKS, |workspace, ctx| testing::run(ctx, workspace, None))
        .menu(Menu::Run, 4)
        // On a Mac, Cmd+F5 starts the screen reader.
        .key(CTRL, if IS_MAC { Key::T } else { Key::F5 })
        .when(|workspace| !workspace.document.project().tests.is_empty());
const TUNING: Command =
    Command::on_workspace("Tuning table", icon::FADERS, |workspace, _| workspace.show(Panel::Tuning))
        .menu(Menu::Run, 4);
const EXPERIMENT: Command =
    Command::on_workspace("Experiments", icon::CHART_BAR, |workspace, _| workspace.show(Panel::Experiments))
        .menu(Menu::Run, 4);

const OPEN_RECORDING: Command =
    Command::requesting("Open a recording…", icon::FILM_STRIP, || FileRequest::ChooseRecording.into())
        .menu(Menu::Run, 5)
        .without_project();
pub const SAVE_RECORDING: Command =
    Command::requesting("Save this run as a recording…", icon::FLOPPY_DISK, || FileRequest::SaveRecording.into())
        .menu(Menu::Run, 5)
        .when(has_begun);

#[rustfmt::skip]
pub const DEBUGGING: &[&AnyCommand] = &[
    &BACK_A_NODE, &BACK_A_TICK, &STEP_OVER, &STEP_OUT, &WHY, &BREAKPOINT, &NEXT_HIT, &PREVIOUS_HIT, &HEAT,
    &MAKE_TEST, &NEW_TEST, &RUN_TESTS, &TUNING, &EXPERIMENT, &OPEN_RECORDING, &SAVE_RECORDING,
];
