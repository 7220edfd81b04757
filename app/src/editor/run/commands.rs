//! The commands that rewind a run and look into it.

use egui::Key;

use super::moving::Stride;
use crate::editor::commands::{CTRL, Command, IS_MAC, Menu, PLAIN, SHIFT, Scope};
use crate::editor::theme::icon;
use crate::editor::watch::{Overlay, breakpoints};
use crate::editor::{Editor, Panel, tests};

fn can_rewind(editor: &Editor) -> bool {
    editor.workspace.run.tick() > 0
}

fn has_begun(editor: &Editor) -> bool {
    editor.workspace.run.has_begun()
}

fn has_breakpoints(editor: &Editor) -> bool {
    editor.workspace.run.breakpoints.list.iter().any(|breakpoint| breakpoint.enabled)
}

fn has_part(editor: &Editor) -> bool {
    editor.workspace.selected_part().is_some()
}

pub const BACK_A_TICK: Command =
    Command::new("Back a tick", icon::CARET_LEFT, |editor, _| editor.workspace.run.step_tick_back())
        .menu(Menu::Run, 1)
        .key(SHIFT, Key::F7)
        .when(can_rewind);
pub const BACK_A_NODE: Command =
    Command::new("Back a node", icon::ARROW_BEND_LEFT_UP, |editor, _| editor.workspace.step_node_back())
        .menu(Menu::Run, 1)
        .key(SHIFT, Key::F6)
        .when(can_rewind);
const STEP_OVER: Command =
    Command::new("Step over calls", icon::ARROW_ARC_RIGHT, |editor, ctx| editor.workspace.step_by(ctx, Stride::Over))
        .menu(Menu::Run, 1)
        .key(PLAIN, Key::F10);
const STEP_OUT: Command = Command::new("Step out of the call", icon::ARROW_UP_RIGHT, |editor, ctx| {
    editor.workspace.step_by(ctx, Stride::Out)
})
.menu(Menu::Run, 1)
.key(CTRL, Key::F10)
.when(can_rewind);

pub const WHY: Command = Command::new("Why, or why not?", icon::QUESTION, |editor, _| {
    editor.workspace.panels_to_show.push(Panel::Why);
})
.menu(Menu::Run, 3)
.key(PLAIN, Key::F3);
pub const BREAKPOINT: Command =
    Command::new("Add or remove a breakpoint", icon::RECORD, |editor, _| breakpoints::toggle(&mut editor.workspace))
        .menu(Menu::Run, 3)
        .key(PLAIN, Key::F9)
        .scope(Scope::NotTyping)
        .when(has_part);
pub const NEXT_HIT: Command = Command::new("Run to the next breakpoint", icon::CARET_LINE_RIGHT, |editor, ctx| {
    editor.workspace.run_to_next_hit(ctx)
})
.menu(Menu::Run, 3)
.key(CTRL, Key::F9)
.when(has_breakpoints);
pub const PREVIOUS_HIT: Command =
    Command::new("Go back to the previous breakpoint", icon::CARET_LINE_LEFT, |editor, _| {
        editor.workspace.run_to_previous_hit()
    })
    .menu(Menu::Run, 3)
    .key(SHIFT, Key::F9)
    .when(|editor| has_breakpoints(editor) && can_rewind(editor));
pub const HEAT: Command = Command::new("Show where the time went", icon::FIRE, |editor, _| {
    editor.workspace.watching.toggle(Overlay::Heat);
})
.menu(Menu::Run, 3);

pub const MAKE_TEST: Command = Command::new("Make a test from this run", icon::FLASK, |editor, ctx| {
    tests::make_from_run(ctx, &mut editor.workspace)
})
.menu(Menu::Run, 4)
.when(can_rewind);
pub const NEW_TEST: Command =
    Command::new("New test", icon::PLUS, |editor, _| tests::add_blank(&mut editor.workspace)).menu(Menu::Run, 4);
pub const RUN_TESTS: Command =
    Command::new("Run the tests", icon::CHECKS, |editor, ctx| tests::run(ctx, &mut editor.workspace, None))
        .menu(Menu::Run, 4)
        // On a Mac, Cmd+F5 starts the screen reader.
        .key(CTRL, if IS_MAC { Key::T } else { Key::F5 })
        .when(|editor| !editor.workspace.document.project().tests.is_empty());
const EXPERIMENT: Command =
    Command::new("Experiments", icon::CHART_BAR, |editor, _| editor.workspace.show(Panel::Experiments))
        .menu(Menu::Run, 4);

const OPEN_RECORDING: Command =
    Command::new("Open a recording…", icon::FILM_STRIP, Editor::ask_for_recording).menu(Menu::Run, 5).without_project();
pub const SAVE_RECORDING: Command =
    Command::new("Save this run as a recording…", icon::FLOPPY_DISK, Editor::save_recording)
        .menu(Menu::Run, 5)
        .when(has_begun);

#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    BACK_A_NODE, BACK_A_TICK, STEP_OVER, STEP_OUT, WHY, BREAKPOINT, NEXT_HIT, PREVIOUS_HIT, HEAT,
    MAKE_TEST, NEW_TEST, RUN_TESTS, EXPERIMENT, OPEN_RECORDING, SAVE_RECORDING,
];
