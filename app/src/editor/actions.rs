//! The commands of the window as a whole.

use egui::{Context, Key, ThemePreference};
use ethogram_core::project::{Graph, Machine, Table, Tree};

use super::commands::{self, ALT, CTRL, CTRL_SHIFT, Command, Menu, PLAIN, SHIFT, Scope};
use super::dialogs::Dialog;
use super::dock::Dock;
use super::palette::Palette;
use super::run::transport::step_speed;
use super::storage::Export;
use super::theme::icon;
use super::{Editor, Panel, Subject, problems, sidebar, uses};
use ethogram_core::project::ExportFormat;

fn has_behaviour(editor: &Editor) -> bool {
    editor.workspace.location.is_some()
}

pub const NEW: Command = Command::new("New project", icon::FILE_PLUS, |editor, ctx| editor.new_project(ctx, true))
    .menu(Menu::File, 0)
    .key(CTRL, Key::N)
    .without_project();
pub const NEW_FOR_GAME: Command =
    Command::new("New project for my game", icon::GAME_CONTROLLER, |editor, ctx| editor.new_project(ctx, false))
        .menu(Menu::File, 0)
        .without_project();
pub const OPEN: Command = Command::new("Open…", icon::FOLDER_OPEN, Editor::ask_to_open)
    .menu(Menu::File, 0)
    .key(CTRL, Key::O)
    .without_project();
const IMPORT: Command = Command::new("Import .gobt or SCXML…", icon::DOWNLOAD_SIMPLE, Editor::ask_to_import)
    .menu(Menu::File, 0)
    .without_project();
const SAVE: Command = Command::new("Save", icon::FLOPPY_DISK, |editor, ctx| editor.save(ctx, Box::new(|_, _| {})))
    .menu(Menu::File, 1)
    .key(CTRL, Key::S);
const SAVE_AS: Command =
    Command::new("Save as…", icon::FLOPPY_DISK_BACK, |editor, ctx| editor.save_as(ctx, Box::new(|_, _| {})))
        .menu(Menu::File, 1)
        .key(CTRL_SHIFT, Key::S);
pub const EXPORT_RUST: Command =
    Command::new("Export as Rust…", icon::FILE_RS, |editor, ctx| editor.export(ctx, Export::For(ExportFormat::Rust)))
        .menu(Menu::File, 2)
        .when(has_behaviour);
pub const EXPORT_JSON: Command = Command::new("Export as JSON…", icon::BRACKETS_CURLY, |editor, ctx| {
    editor.export(ctx, Export::For(ExportFormat::Json))
})
.menu(Menu::File, 2)
.key(CTRL, Key::E)
.when(has_behaviour);
pub const EXPORT_SVG: Command =
    Command::new("Export as a picture (SVG)…", icon::IMAGE, |editor, ctx| editor.export(ctx, Export::Svg))
        .menu(Menu::File, 2)
        .when(has_behaviour);
const KEEP_RUST: Command = Command::new("Export as Rust on every save…", icon::ARROWS_CLOCKWISE, |editor, ctx| {
    editor.export_on_save(ctx, ExportFormat::Rust)
})
.menu(Menu::File, 2)
.when(has_behaviour);
const KEEP_JSON: Command = Command::new("Export as JSON on every save…", icon::ARROWS_CLOCKWISE, |editor, ctx| {
    editor.export_on_save(ctx, ExportFormat::Json)
})
.menu(Menu::File, 2)
.when(has_behaviour);
const KEEP_NONE: Command =
    Command::new("Stop exporting on save…", icon::PROHIBIT, |editor, _| editor.stop_exporting_on_save())
        .menu(Menu::File, 2)
        .when(|editor| !editor.workspace.project().exports.is_empty());
const CLOSE: Command = Command::new("Close the project", icon::X, |editor, ctx| {
    editor.before_dropping_work(ctx, |editor, _| editor.close_project())
})
.menu(Menu::File, 3)
.key(CTRL, Key::W);
pub const QUIT: Command =
    Command::new("Quit", icon::SIGN_OUT, Editor::quit).menu(Menu::File, 3).key(CTRL, Key::Q).without_project();

pub const UNDO: Command = Command::new("Undo", icon::ARROW_U_UP_LEFT, |editor, _| editor.workspace.undo())
    .menu(Menu::Edit, 0)
    .key(CTRL, Key::Z)
    .scope(Scope::NotTyping)
    .when(|editor| editor.workspace.document.undo_label().is_some());
pub const REDO: Command = Command::new("Redo", icon::ARROW_U_UP_RIGHT, |editor, _| editor.workspace.redo())
    .menu(Menu::Edit, 0)
    .key(CTRL_SHIFT, Key::Z)
    .key(CTRL, Key::Y)
    .scope(Scope::NotTyping)
    .when(|editor| editor.workspace.document.redo_label().is_some());
pub const NEW_DRIVES: Command = Command::new("New set of drives", icon::GAUGE, |editor, _| {
    sidebar::new_behaviour(&mut editor.workspace, "Drives", Graph::Drives(Box::default()));
})
.menu(Menu::Edit, 7);
pub const NEW_TREE: Command = Command::new("New goal tree", icon::TREE_STRUCTURE, |editor, _| {
    sidebar::new_behaviour(&mut editor.workspace, "Goal tree", Graph::Tree(Tree::default()));
})
.menu(Menu::Edit, 6);
pub const NEW_MACHINE: Command = Command::new("New state machine", icon::GRAPH, |editor, _| {
    sidebar::new_behaviour(&mut editor.workspace, "State machine", Graph::Machine(Machine::default()));
})
.menu(Menu::Edit, 6);
pub const NEW_TABLE: Command = Command::new("New intention table", icon::TABLE, |editor, _| {
    let table = Table::starter([(); 2].map(|()| editor.workspace.document.fresh_id()));
    sidebar::new_behaviour(&mut editor.workspace, "Intention table", Graph::Table(Box::new(table)));
})
.menu(Menu::Edit, 7);
pub const NEW_CHARACTER: Command =
    Command::new("New character", icon::PERSON, |editor, _| sidebar::add_character(&mut editor.workspace, None))
        .menu(Menu::Edit, 6);
pub const NEW_SCENARIO: Command =
    Command::new("New scenario", icon::MAP_TRIFOLD, |editor, _| sidebar::add_scenario(&mut editor.workspace, None))
        .menu(Menu::Edit, 6);
const FIND: Command = Command::new("Search the project…", icon::MAGNIFYING_GLASS, |editor, ctx| {
    editor.palette = Some(Palette::new(editor, ctx, false))
})
.menu(Menu::Edit, 8)
.key(CTRL, Key::F);
const FIND_USES: Command = Command::new("Where is it used?", icon::LIST_MAGNIFYING_GLASS, |editor, _| {
    uses::of_selection(&mut editor.workspace)
})
.menu(Menu::Edit, 8)
.key(SHIFT, Key::F12);
const NEXT_PROBLEM: Command =
    Command::new("Go to the next problem", icon::WARNING, |editor, _| problems::visit_next(&mut editor.workspace))
        .menu(Menu::Edit, 8)
        .key(PLAIN, Key::F8)
        .when(|editor| !editor.workspace.findings.all().is_empty());

pub const PALETTE: Command = Command::new("Search or run a command…", icon::COMMAND, |editor, ctx| {
    editor.palette = Some(Palette::new(editor, ctx, true))
})
.menu(Menu::View, 0)
.key(CTRL, Key::K)
.key(CTRL_SHIFT, Key::P)
.without_project();
pub const BACK: Command = Command::new("Go back", icon::ARROW_LEFT, |editor, _| editor.workspace.go_back())
    .menu(Menu::View, 1)
    .key(ALT, Key::ArrowLeft)
    .scope(Scope::NotTyping)
    .when(|editor| !editor.workspace.back.is_empty());
pub const FORWARD: Command = Command::new("Go forward", icon::ARROW_RIGHT, |editor, _| editor.workspace.go_forward())
    .menu(Menu::View, 1)
    .key(ALT, Key::ArrowRight)
    .scope(Scope::NotTyping)
    .when(|editor| !editor.workspace.forward.is_empty());
pub const TO_DIAGRAM: Command =
    Command::new("Go to the diagram", icon::TREE_STRUCTURE, |editor, _| editor.workspace.focus(Panel::Diagram))
        .menu(Menu::View, 6)
        .key(CTRL, Key::Num1);
pub const TO_INSPECTOR: Command =
    Command::new("Go to the inspector", icon::SLIDERS, |editor, _| editor.workspace.focus(Panel::Inspector))
        .menu(Menu::View, 6)
        .key(CTRL, Key::Num2);
pub const TO_ARENA: Command =
    Command::new("Go to the arena", icon::MAP_TRIFOLD, |editor, _| editor.workspace.focus(Panel::Arena))
        .key(CTRL, Key::Num3);
const TO_BENCH: Command =
    Command::new("Go to the bench", icon::SLIDERS_HORIZONTAL, |editor, _| editor.workspace.focus(Panel::Bench))
        .key(CTRL, Key::Num4);
const TO_PROBLEMS: Command =
    Command::new("Go to the problems", icon::WARNING, |editor, _| editor.workspace.focus(Panel::Problems))
        .key(CTRL, Key::Num5);
const TO_MODEL: Command =
    Command::new("Go to the game model", icon::PUZZLE_PIECE, |editor, _| editor.workspace.focus(Panel::GameModel))
        .key(CTRL, Key::Num6);
const TO_ORDERS: Command =
    Command::new("Go to the execution orders", icon::LIST_NUMBERS, |editor, _| editor.workspace.focus(Panel::Orders));
const TO_PROJECT: Command = Command::new("Go to the variables and events", icon::BROADCAST, |editor, _| {
    editor.workspace.inspect(Subject::Project)
});
const SWAP: Command = Command::new("Swap the arena and the diagram", icon::SWAP, |editor, _| {
    editor.workspace.staging ^= true;
    editor.workspace.panels_to_show.extend([Panel::Diagram, Panel::Arena]);
})
.menu(Menu::View, 6)
.key(PLAIN, Key::F4);
const RESET_PANELS: Command =
    Command::new("Reset the panels", icon::LAYOUT, |editor, _| editor.preferences.dock = Dock::default())
        .menu(Menu::View, 6);
const DARK: Command =
    Command::new("Dark theme", icon::MOON, |editor, _| editor.preferences.theme = ThemePreference::Dark)
        .menu(Menu::View, 7)
        .without_project();
const LIGHT: Command =
    Command::new("Light theme", icon::SUN, |editor, _| editor.preferences.theme = ThemePreference::Light)
        .menu(Menu::View, 7)
        .without_project();
const SYSTEM: Command =
    Command::new("The system’s theme", icon::DESKTOP, |editor, _| editor.preferences.theme = ThemePreference::System)
        .menu(Menu::View, 7)
        .without_project();
const LARGER: Command = Command::new("Larger interface", icon::TEXT_AA, |editor, _| editor.preferences.step_scale(1))
    .menu(Menu::View, 8)
    .key(CTRL, Key::Plus)
    .key(CTRL, Key::Equals)
    .without_project();
const SMALLER: Command =
    Command::new("Smaller interface", icon::TEXT_AA, |editor, _| editor.preferences.step_scale(-1))
        .menu(Menu::View, 8)
        .key(CTRL, Key::Minus)
        .without_project();
const USUAL_SIZE: Command =
    Command::new("Usual interface size", icon::TEXT_AA, |editor, _| editor.preferences.scale = 1.0)
        .menu(Menu::View, 8)
        .key(CTRL, Key::Num0)
        .without_project();

pub const PLAY: Command = Command::new("Play or pause", icon::PLAY, |editor, ctx| editor.workspace.play_or_pause(ctx))
    .menu(Menu::Run, 0)
    .key(PLAIN, Key::F5)
    .key(CTRL, Key::P);
pub const RESET: Command = Command::new("Reset the run", icon::SKIP_BACK, |editor, _| editor.workspace.run.reset())
    .menu(Menu::Run, 0)
    .key(SHIFT, Key::F5);
pub const STEP_NODE: Command =
    Command::new("Step node", icon::ARROW_BEND_RIGHT_DOWN, |editor, ctx| editor.workspace.step_node(ctx))
        .menu(Menu::Run, 1)
        .key(PLAIN, Key::F6);
pub const STEP_TICK: Command =
    Command::new("Step tick", icon::SKIP_FORWARD, |editor, ctx| editor.workspace.step_tick(ctx))
        .menu(Menu::Run, 1)
        .key(PLAIN, Key::F7);
const FASTER: Command = Command::new("Faster", icon::FAST_FORWARD, |editor, _| step_speed(&mut editor.workspace, 1))
    .menu(Menu::Run, 2)
    .key(CTRL, Key::Period);
const SLOWER: Command = Command::new("Slower", icon::REWIND, |editor, _| step_speed(&mut editor.workspace, -1))
    .menu(Menu::Run, 2)
    .key(CTRL, Key::Comma);

const SHORTCUTS: Command =
    Command::new("Keyboard shortcuts", icon::KEYBOARD, shortcuts).menu(Menu::Help, 1).without_project();
const ABOUT: Command = Command::new("About Ethogram", icon::INFO, about).menu(Menu::Help, 1).without_project();

#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    NEW, NEW_FOR_GAME, OPEN, IMPORT, SAVE, SAVE_AS, EXPORT_RUST, EXPORT_JSON, EXPORT_SVG,
    KEEP_RUST, KEEP_JSON, KEEP_NONE, CLOSE, QUIT,
    UNDO, REDO, NEW_TREE, NEW_MACHINE, NEW_TABLE, NEW_DRIVES, NEW_CHARACTER, NEW_SCENARIO,
    FIND, FIND_USES, NEXT_PROBLEM,
    PALETTE, BACK, FORWARD, TO_DIAGRAM, TO_INSPECTOR, TO_ARENA, TO_BENCH, TO_PROBLEMS, TO_MODEL, TO_ORDERS, TO_PROJECT,
    SWAP, RESET_PANELS, DARK, LIGHT, SYSTEM, LARGER, SMALLER, USUAL_SIZE,
    PLAY, RESET, STEP_NODE, STEP_TICK, FASTER, SLOWER,
    SHORTCUTS, ABOUT,
];

fn shortcuts(editor: &mut Editor, ctx: &Context) {
    let bound = commands::all().filter(|command| command.keys[0].is_some());
    let lines = bound.map(|command| format!("{}\t{}", command.label, command.shortcut_text(ctx))).collect();
    editor.dialogs.push(Dialog::message("Keyboard shortcuts", "").listing(lines));
}

fn about(editor: &mut Editor, _: &Context) {
    let text = "Free software under the MIT or Apache 2.0 licence.\n\nThe text is set in Inter, by The Inter Project Authors \
                (SIL Open Font License 1.1). The icons are Phosphor (MIT licence).";
    editor.dialogs.push(Dialog::message(concat!("Ethogram ", env!("CARGO_PKG_VERSION")), text));
}
