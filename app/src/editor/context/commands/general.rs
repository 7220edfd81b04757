//! The commands of the window as a whole.

use egui::{Context, Key, ThemePreference};
use ethogram_core::project::{Graph, Machine, Table, Tree};

use super::{ALT, AnyCommand, CTRL, CTRL_SHIFT, Command, KeyScope, Menu, PLAIN, SHIFT};
use crate::editor::context::run::step_speed;
use crate::editor::context::{
    Dialog, FileRequest, Panel, Subject, WindowRequest, Workspace, creating, findings, named, uses,
};
use crate::editor::widgets::theme::icon;

pub const NEW: Command =
    Command::requesting("New project", icon::FILE_PLUS, || FileRequest::NewProject { for_arena: true }.into())
        .menu(Menu::File, 0)
        .key(CTRL, Key::N)
        .without_project();
pub const NEW_FOR_GAME: Command = Command::requesting("New project for my game", icon::GAME_CONTROLLER, || {
    FileRequest::NewProject { for_arena: false }.into()
})
.menu(Menu::File, 0)
.without_project();
pub const OPEN: Command = Command::requesting("Open…", icon::FOLDER_OPEN, || FileRequest::ChooseProject.into())
    .menu(Menu::File, 0)
    .key(CTRL, Key::O)
    .without_project();
const IMPORT: Command =
    Command::requesting("Import .gobt or SCXML…", icon::DOWNLOAD_SIMPLE, || FileRequest::ChooseImport.into())
        .menu(Menu::File, 0)
        .without_project();
const SAVE: Command =
    Command::requesting("Save", icon::FLOPPY_DISK, || FileRequest::Save.into()).menu(Menu::File, 1).key(CTRL, Key::S);
const SAVE_AS: Command = Command::requesting("Save as…", icon::FLOPPY_DISK_BACK, || FileRequest::SaveAs.into())
    .menu(Menu::File, 1)
    .key(CTRL_SHIFT, Key::S);
const CLOSE: Command = Command::requesting("Close the project", icon::X, || FileRequest::Close.into())
    .menu(Menu::File, 3)
    .key(CTRL, Key::W);
pub const QUIT: Command = Command::requesting("Quit", icon::SIGN_OUT, || FileRequest::Quit.into())
    .menu(Menu::File, 3)
    .key(CTRL, Key::Q)
    .without_project();

pub const UNDO: Command = Command::on_workspace("Undo", icon::ARROW_U_UP_LEFT, |workspace, _| workspace.undo())
    .menu(Menu::Edit, 0)
    .key(CTRL, Key::Z)
    .scope(KeyScope::NotTyping)
    .when(|workspace| workspace.document.undo_label().is_some());
pub const REDO: Command = Command::on_workspace("Redo", icon::ARROW_U_UP_RIGHT, |workspace, _| workspace.redo())
    .menu(Menu::Edit, 0)
    .key(CTRL_SHIFT, Key::Z)
    .key(CTRL, Key::Y)
    .scope(KeyScope::NotTyping)
    .when(|workspace| workspace.document.redo_label().is_some());
pub const NEW_DRIVES: Command = Command::on_workspace("New set of drives", icon::GAUGE, |workspace, _| {
    creating::new_behaviour(workspace, "Drives", Graph::Drives(Box::default()));
})
.menu(Menu::Edit, 7);
pub const NEW_TREE: Command = Command::on_workspace("New goal tree", icon::TREE_STRUCTURE, |workspace, _| {
    creating::new_behaviour(workspace, "Goal tree", Graph::Tree(Tree::default()));
})
.menu(Menu::Edit, 6);
pub const NEW_MACHINE: Command = Command::on_workspace("New state machine", icon::GRAPH, |workspace, _| {
    creating::new_behaviour(workspace, "State machine", Graph::Machine(Machine::default()));
})
.menu(Menu::Edit, 6);
pub const NEW_TABLE: Command = Command::on_workspace("New intention table", icon::TABLE, |workspace, _| {
    let table = Table::starter([(); 2].map(|()| workspace.document.fresh_id()));
    creating::new_behaviour(workspace, "Intention table", Graph::Table(Box::new(table)));
})
.menu(Menu::Edit, 7);
pub const NEW_CONDITION: Command = Command::on_workspace("New named condition", icon::SEAL_QUESTION, |workspace, _| {
    workspace.add_expression(named::blank_condition())
})
.menu(Menu::Edit, 6);
pub const NEW_VALUE: Command = Command::on_workspace("New named value", icon::FUNCTION, |workspace, _| {
    workspace.add_expression(named::blank_value())
})
.menu(Menu::Edit, 6);
pub const NEW_QUERY: Command =
    Command::on_workspace("New query", icon::FUNNEL, |workspace, _| workspace.add_expression(named::blank_query()))
        .menu(Menu::Edit, 6);
pub const NEW_CHARACTER: Command =
    Command::on_workspace("New character", icon::PERSON, |workspace, _| creating::add_character(workspace, None))
        .menu(Menu::Edit, 6);
pub const NEW_SCENARIO: Command =
    Command::on_workspace("New scenario", icon::MAP_TRIFOLD, |workspace, _| creating::add_scenario(workspace, None))
        .menu(Menu::Edit, 6);
const FIND: Command = Command::requesting("Search the project…", icon::MAGNIFYING_GLASS, || {
    WindowRequest::OpenPalette { with_commands: false }.into()
})
.menu(Menu::Edit, 8)
.key(CTRL, Key::F);
const FIND_USES: Command = Command::on_workspace("Where is it used?", icon::LIST_MAGNIFYING_GLASS, |workspace, _| {
    uses::of_selection(workspace)
})
.menu(Menu::Edit, 8)
.key(SHIFT, Key::F12);
const NEXT_PROBLEM: Command =
    Command::on_workspace("Go to the next problem", icon::WARNING, |workspace, _| findings::visit_next(workspace))
        .menu(Menu::Edit, 8)
        .key(PLAIN, Key::F8)
        .when(|workspace| !workspace.findings.all().is_empty());

pub const PALETTE: Command = Command::requesting("Search or run a command…", icon::COMMAND, || {
    WindowRequest::OpenPalette { with_commands: true }.into()
})
.menu(Menu::View, 0)
.key(CTRL, Key::K)
.key(CTRL_SHIFT, Key::P)
.without_project();
pub const BACK: Command = Command::on_workspace("Go back", icon::ARROW_LEFT, |workspace, _| workspace.go_back())
    .menu(Menu::View, 1)
    .key(ALT, Key::ArrowLeft)
    .scope(KeyScope::NotTyping)
    .when(|workspace| workspace.history.can_go_back());
pub const FORWARD: Command =
    Command::on_workspace("Go forward", icon::ARROW_RIGHT, |workspace, _| workspace.go_forward())
        .menu(Menu::View, 1)
        .key(ALT, Key::ArrowRight)
        .scope(KeyScope::NotTyping)
        .when(|workspace| workspace.history.can_go_forward());
pub const TO_DIAGRAM: Command =
    Command::on_workspace("Go to the diagram", icon::TREE_STRUCTURE, |workspace, _| workspace.focus(Panel::Diagram))
        .menu(Menu::View, 6)
        .key(CTRL, Key::Num1);
pub const TO_INSPECTOR: Command =
    Command::on_workspace("Go to the inspector", icon::SLIDERS, |workspace, _| workspace.focus(Panel::Inspector))
        .menu(Menu::View, 6)
        .key(CTRL, Key::Num2);
pub const TO_ARENA: Command =
    Command::on_workspace("Go to the arena", icon::MAP_TRIFOLD, |workspace, _| workspace.focus(Panel::Arena))
        .key(CTRL, Key::Num3);
const TO_BENCH: Command =
    Command::on_workspace("Go to the bench", icon::SLIDERS_HORIZONTAL, |workspace, _| workspace.focus(Panel::Bench))
        .key(CTRL, Key::Num4);
const TO_PROBLEMS: Command =
    Command::on_workspace("Go to the problems", icon::WARNING, |workspace, _| workspace.focus(Panel::Problems))
        .key(CTRL, Key::Num5);
const TO_MODEL: Command =
    Command::on_workspace("Go to the game model", icon::PUZZLE_PIECE, |workspace, _| workspace.focus(Panel::GameModel))
        .key(CTRL, Key::Num6);
const TO_ORDERS: Command = Command::on_workspace("Go to the execution orders", icon::LIST_NUMBERS, |workspace, _| {
    workspace.focus(Panel::Orders)
});
const TO_PROJECT: Command = Command::on_workspace("Go to the variables and events", icon::BROADCAST, |workspace, _| {
    workspace.inspect(Subject::Project)
});
const SWAP: Command = Command::on_workspace("Swap the arena and the diagram", icon::SWAP, |workspace, _| {
    workspace.arena_is_large ^= true;
    workspace.raise(Panel::Diagram);
    workspace.raise(Panel::Arena);
})
.menu(Menu::View, 6)
.key(PLAIN, Key::F4);
const RESET_PANELS: Command =
    Command::requesting("Reset the panels", icon::LAYOUT, || WindowRequest::ResetPanels.into()).menu(Menu::View, 6);
const DARK: Command =
    Command::requesting("Dark theme", icon::MOON, || WindowRequest::SetTheme(ThemePreference::Dark).into())
        .menu(Menu::View, 7)
        .without_project();
const LIGHT: Command =
    Command::requesting("Light theme", icon::SUN, || WindowRequest::SetTheme(ThemePreference::Light).into())
        .menu(Menu::View, 7)
        .without_project();
const SYSTEM: Command = Command::requesting("The system’s theme", icon::DESKTOP, || {
    WindowRequest::SetTheme(ThemePreference::System).into()
})
.menu(Menu::View, 7)
.without_project();
const LARGER: Command = Command::requesting("Larger interface", icon::TEXT_AA, || WindowRequest::StepScale(1).into())
    .menu(Menu::View, 8)
    .key(CTRL, Key::Plus)
    .key(CTRL, Key::Equals)
    .without_project();
const SMALLER: Command =
    Command::requesting("Smaller interface", icon::TEXT_AA, || WindowRequest::StepScale(-1).into())
        .menu(Menu::View, 8)
        .key(CTRL, Key::Minus)
        .without_project();
const USUAL_SIZE: Command =
    Command::requesting("Usual interface size", icon::TEXT_AA, || WindowRequest::ResetScale.into())
        .menu(Menu::View, 8)
        .key(CTRL, Key::Num0)
        .without_project();

pub const PLAY: Command =
    Command::on_workspace("Play or pause", icon::PLAY, |workspace, ctx| workspace.play_or_pause(ctx))
        .menu(Menu::Run, 0)
        .key(PLAIN, Key::F5)
        .key(CTRL, Key::P);
pub const RESET: Command =
    Command::on_workspace("Reset the run", icon::SKIP_BACK, |workspace, _| workspace.run.reset())
        .menu(Menu::Run, 0)
        .key(SHIFT, Key::F5);
pub const STEP_NODE: Command =
    Command::on_workspace("Step node", icon::ARROW_BEND_RIGHT_DOWN, |workspace, ctx| workspace.step_node(ctx))
        .menu(Menu::Run, 1)
        .key(PLAIN, Key::F6);
pub const STEP_TICK: Command =
    Command::on_workspace("Step tick", icon::SKIP_FORWARD, |workspace, ctx| workspace.step_tick(ctx))
        .menu(Menu::Run, 1)
        .key(PLAIN, Key::F7);
const FASTER: Command = Command::on_workspace("Faster", icon::FAST_FORWARD, |workspace, _| step_speed(workspace, 1))
    .menu(Menu::Run, 2)
    .key(CTRL, Key::Period);
const SLOWER: Command = Command::on_workspace("Slower", icon::REWIND, |workspace, _| step_speed(workspace, -1))
    .menu(Menu::Run, 2)
    .key(CTRL, Key::Comma);

const SHORTCUTS: Command =
    Command::requesting("Keyboard shortcuts", icon::KEYBOARD, || WindowRequest::ListShortcuts.into())
        .menu(Menu::Help, 1)
        .without_project();
const ABOUT: Command = Command::on_workspace("About Ethogram", icon::INFO, about).menu(Menu::Help, 1).without_project();

pub const IMPORT_MAP: Command =
    Command::requesting("Import a map…", icon::MAP_TRIFOLD, || FileRequest::ChooseMap.into()).menu(Menu::File, 0);

pub const TAKE_TOUR: Command = Command::requesting("Take the tour", icon::SIGNPOST, || FileRequest::TakeTour.into())
    .menu(Menu::Help, 0)
    .key(PLAIN, Key::F1)
    .without_project();

#[rustfmt::skip]
pub const GENERAL: &[&AnyCommand] = &[
    &NEW, &NEW_FOR_GAME, &OPEN, &IMPORT, &SAVE, &SAVE_AS, &CLOSE, &QUIT,
    &UNDO, &REDO, &NEW_TREE, &NEW_MACHINE, &NEW_TABLE, &NEW_DRIVES, &NEW_CHARACTER, &NEW_SCENARIO,
    &NEW_CONDITION, &NEW_VALUE, &NEW_QUERY,
    &FIND, &FIND_USES, &NEXT_PROBLEM,
    &PALETTE, &BACK, &FORWARD, &TO_DIAGRAM, &TO_INSPECTOR, &TO_ARENA, &TO_BENCH, &TO_PROBLEMS, &TO_MODEL, &TO_ORDERS,
    &TO_PROJECT,
    &SWAP, &RESET_PANELS, &DARK, &LIGHT, &SYSTEM, &LARGER, &SMALLER, &USUAL_SIZE,
    &PLAY, &RESET, &STEP_NODE, &STEP_TICK, &FASTER, &SLOWER,
    &SHORTCUTS, &ABOUT,
];

fn about(workspace: &mut Workspace, _: &Context) {
    let text = "Free software under the MIT or Apache 2.0 licence.\n\nThe text is set in Inter, by The Inter Project Authors \
                (SIL Open Font License 1.1). The icons are Phosphor (MIT licence).";
    workspace.ask(Dialog::message(concat!("Ethogram ", env!("CARGO_PKG_VERSION")), text));
}
