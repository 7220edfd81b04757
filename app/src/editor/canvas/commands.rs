//! The canvas's rows of the command table, and its context menus.

use egui::{Key, Ui, Vec2};
use ethogram_core::edit;
use ethogram_core::layout::{Card, Shape};

use super::catalogue::Piece;
use super::refactoring::{Composition, can_inline};
use super::search::Purpose;
use super::strip;
use crate::editor::commands::{CTRL, CTRL_SHIFT, Command, DELETE_KEY, IS_MAC, Menu, PLAIN, SHIFT, Scope};
use crate::editor::theme::icon;
use crate::editor::{Editor, Location, Panel, menus};

/// A command that works on an up-to-date canvas, and whose keys work while that has the keyboard.
macro_rules! command {
    ($label:literal, $icon:ident, |$canvas:ident, $workspace:pat_param, $ctx:pat_param| $body:expr) => {
        Command::new($label, icon::$icon, |editor, $ctx| {
            editor.canvas.sync(&mut editor.workspace);
            editor.workspace.show(Panel::Diagram);
            let ($canvas, $workspace) = (&mut editor.canvas, &mut editor.workspace);
            $body
        })
        .scope(Scope::Panel(Panel::Diagram))
        .when(is_open)
    };
    ($label:literal, $icon:ident, |$canvas:ident, $workspace:pat_param| $body:expr) => {
        command!($label, $icon, |$canvas, $workspace, _| $body)
    };
    ($label:literal, $icon:ident, $method:ident) => {
        command!($label, $icon, |canvas, workspace| canvas.$method(workspace))
    };
}

fn is_table(editor: &Editor) -> bool {
    editor.workspace.behaviour().is_some_and(|behaviour| behaviour.table().is_some())
}

/// A table is not drawn on the canvas, and shares only the clipboard and deleting with it.
fn is_open(editor: &Editor) -> bool {
    editor.workspace.location.is_some() && editor.canvas.drag.is_none() && !is_table(editor)
}

fn has_table_parts(editor: &Editor) -> bool {
    is_table(editor) && !editor.workspace.selection.is_empty()
}

fn can_copy(editor: &Editor) -> bool {
    has_cards(editor) || has_table_parts(editor)
}

fn any(editor: &Editor, test: fn(&Card) -> bool) -> bool {
    is_open(editor) && editor.canvas.selected_cards(&editor.workspace).any(test)
}

fn one(editor: &Editor, test: fn(&Card) -> bool) -> bool {
    editor.workspace.selection.len() == 1 && any(editor, test)
}

fn is_part(card: &Card) -> bool {
    !card.shape.is_remark() && !card.shape.is_of_drives()
}

fn has_cards(editor: &Editor) -> bool {
    any(editor, |_| true)
}

fn has_nodes(editor: &Editor) -> bool {
    any(editor, |card| card.shape.is_node())
}

fn has_several(editor: &Editor) -> bool {
    editor.workspace.selection.len() > 1 && has_cards(editor)
}

fn has_selection(editor: &Editor) -> bool {
    is_open(editor) && !editor.workspace.selection.is_empty()
}

fn one_transition(editor: &Editor) -> bool {
    let machine = editor.workspace.behaviour().and_then(|behaviour| behaviour.machine());
    let only = editor.canvas.only_selected(&editor.workspace);
    is_open(editor) && machine.zip(only).is_some_and(|(machine, id)| machine.transition(id).is_some())
}

fn one_part(editor: &Editor) -> bool {
    one(editor, |card| is_part(card) || card.shape == Shape::Drive) || one_transition(editor)
}

const CUT: Command = command!("Cut", SCISSORS, |canvas, workspace, ctx| {
    canvas.copy(ctx, workspace);
    canvas.delete(workspace);
})
.menu(Menu::Edit, 1)
.key(CTRL, Key::X)
.when(can_copy);
const COPY: Command = command!("Copy", COPY, |canvas, workspace, ctx| canvas.copy(ctx, workspace))
    .menu(Menu::Edit, 1)
    .key(CTRL, Key::C)
    .when(can_copy);
const PASTE: Command = command!("Paste", CLIPBOARD, |canvas, _, ctx| canvas.ask_for_paste(ctx))
    .menu(Menu::Edit, 1)
    .key(CTRL, Key::V)
    .when(|editor| is_open(editor) || is_table(editor));
const DUPLICATE: Command =
    command!("Duplicate", COPY_SIMPLE, duplicate).menu(Menu::Edit, 1).key(CTRL, Key::D).when(can_copy);
const DELETE: Command = command!("Delete", TRASH, delete)
    .menu(Menu::Edit, 1)
    .key(PLAIN, DELETE_KEY)
    .when(|editor| has_selection(editor) || has_table_parts(editor));
const DISSOLVE: Command = command!("Delete, keeping the branch", ERASER, dissolve)
    .menu(Menu::Edit, 1)
    .key(CTRL, DELETE_KEY)
    .when(|editor| one(editor, |card| !card.sockets.is_empty()));
const SELECT_ALL: Command = command!("Select all", SELECTION_ALL, select_all).menu(Menu::Edit, 2).key(CTRL, Key::A);
const RENAME: Command = command!("Rename", PENCIL_SIMPLE, |canvas, workspace| {
    canvas.only_selected(workspace).into_iter().for_each(|id| canvas.begin_rename(id, workspace))
})
.menu(Menu::Edit, 2)
.key(PLAIN, Key::F2)
.when(|editor| one(editor, |_| true));

const ADD: Command = command!("Add…", PLUS, ask_to_add).menu(Menu::Diagram, 0).key(PLAIN, Key::Space);
const ADD_NOTE: Command = command!("Add a note to the diagram", NOTE, |canvas, workspace| canvas.place(
    Piece::Note,
    Purpose::Wrap,
    workspace
))
.menu(Menu::Diagram, 0)
.key(PLAIN, Key::N);
const ADD_FRAME: Command =
    command!("Add a frame", FRAME_CORNERS, |canvas, workspace| canvas.place(Piece::Frame, Purpose::Wrap, workspace))
        .menu(Menu::Diagram, 0)
        .key(SHIFT, Key::N);
const CONNECT: Command = command!("Connect to…", FLOW_ARROW, |canvas, workspace| canvas
    .ask_to_connect(false, workspace))
.menu(Menu::Diagram, 1)
.key(PLAIN, Key::L)
.when(one_part);
const ADD_TARGET: Command = command!("Add another target…", GIT_FORK, |canvas, workspace| canvas
    .ask_to_connect(true, workspace))
.menu(Menu::Diagram, 1)
.key(SHIFT, Key::L)
.when(one_transition);
const DETACH: Command =
    command!("Detach", LINK_BREAK, |canvas, workspace| canvas.each(workspace, "detach", edit::disconnect))
        .menu(Menu::Diagram, 1)
        .key(PLAIN, Key::D)
        .when(has_nodes);
const MAKE_START: Command = command!("Start here", FLAG, make_start)
    .menu(Menu::Diagram, 1)
    .key(PLAIN, Key::S)
    .when(|editor| one(editor, is_part));
const EARLIER: Command = command!("Move earlier in the order", ARROW_LINE_LEFT, |canvas, workspace| canvas
    .change_rank(-1, workspace))
.menu(Menu::Diagram, 1)
.key(CTRL, Key::ArrowLeft)
.when(one_part);
const LATER: Command = command!("Move later in the order", ARROW_LINE_RIGHT, |canvas, workspace| canvas
    .change_rank(1, workspace))
.menu(Menu::Diagram, 1)
.key(CTRL, Key::ArrowRight)
.when(one_part);
const CHANGE_KIND: Command = command!("Change to…", SWAP, |canvas, workspace| {
    canvas.only_selected(workspace).into_iter().for_each(|id| canvas.ask(Purpose::ChangeKind(id)))
})
.menu(Menu::Diagram, 2)
.key(PLAIN, Key::K)
.when(|editor| one(editor, is_part));
const WRAP: Command = command!("Wrap in…", BRACKETS_SQUARE, |canvas, _| canvas.ask(Purpose::Wrap))
    .menu(Menu::Diagram, 2)
    .key(PLAIN, Key::W)
    .when(|editor| any(editor, is_part));
const MOVE_INTO: Command = command!("Move into…", SIGN_IN, |canvas, _| canvas.ask(Purpose::MoveInto))
    .menu(Menu::Diagram, 2)
    .key(PLAIN, Key::M)
    .when(|editor| any(editor, |card| card.shape.is_state()));
const CONTINUOUS: Command = command!("Make continuous, or not", INFINITY, |canvas, workspace| {
    canvas.each(workspace, "make continuous", edit::toggle_continuous)
})
.menu(Menu::Diagram, 2)
.key(PLAIN, Key::U)
.when(has_nodes);
const DISABLE: Command = command!("Disable or enable", EYE_SLASH, toggle_disabled)
    .menu(Menu::Diagram, 2)
    .key(PLAIN, Key::E)
    .when(|editor| any(editor, is_part) || one_transition(editor));
const COLLAPSE: Command = command!("Collapse or expand", ARROWS_IN_LINE_VERTICAL, |canvas, workspace| {
    canvas.each(workspace, "collapse or expand", edit::toggle_collapsed)
})
.menu(Menu::Diagram, 2)
.key(PLAIN, Key::C)
.when(|editor| any(editor, |card| !card.sockets.is_empty() || card.miniature.is_some() || card.folded > 0));

const EXTRACT: Command = command!("Extract as a behaviour", EXPORT, extract)
    .menu(Menu::Diagram, 3)
    .key(PLAIN, Key::X)
    .when(|editor| any(editor, is_part));
const INLINE: Command = command!("Inline the called behaviour", DOWNLOAD_SIMPLE, inline)
    .menu(Menu::Diagram, 3)
    .key(SHIFT, Key::X)
    .when(|editor| one(editor, is_part) && can_inline(editor));
const COMPOSE_MATCHING: Command = command!("Replace with a goal tree…", PUZZLE_PIECE, |canvas, workspace| {
    canvas.only_selected(workspace).into_iter().for_each(|id| canvas.ask(Purpose::Compose(Composition::Matching(id))))
})
.menu(Menu::Diagram, 3)
.when(|editor| {
    let trees = editor.workspace.document.project().behaviours.iter().filter_map(|behaviour| behaviour.tree());
    one(editor, |card| card.shape.is_node()) && trees.count() > 1
});
const COMPOSE_IN_ORDER: Command = command!("Compose in order with…", GIT_MERGE, |canvas, _| canvas
    .ask(Purpose::Compose(Composition::InOrder)))
.menu(Menu::Diagram, 3)
.when(|editor| is_open(editor) && editor.workspace.document.project().behaviours.len() > 1);

pub const TIDY: Command = command!("Tidy the diagram", TREE_STRUCTURE, tidy).menu(Menu::Diagram, 4).key(PLAIN, Key::T);
pub const TIDY_SELECTION: Command = command!("Tidy the selection", BROOM, tidy_selection)
    .menu(Menu::Diagram, 4)
    .key(SHIFT, Key::T)
    .when(|editor| has_several(editor) || any(editor, |card| !card.sockets.is_empty()));
const ALIGN_ROW: Command = command!("Line up in a row", ALIGN_CENTER_VERTICAL, |canvas, workspace| canvas
    .align(Vec2::Y, workspace))
.menu(Menu::Diagram, 4)
.key(PLAIN, Key::Q)
.when(has_several);
const ALIGN_COLUMN: Command = command!("Line up in a column", ALIGN_CENTER_HORIZONTAL, |canvas, workspace| canvas
    .align(Vec2::X, workspace))
.menu(Menu::Diagram, 4)
.key(SHIFT, Key::Q)
.when(has_several);
const STRAIGHTEN: Command =
    command!("Straighten", LINE_SEGMENT, straighten).menu(Menu::Diagram, 4).when(one_transition);

const OPEN: Command = command!("Open the selection", ARROW_SQUARE_IN, open_selected)
    .menu(Menu::View, 1)
    .key(PLAIN, Key::Enter)
    .when(|editor| has_selection(editor) && editor.workspace.selection.len() == 1 && !one_transition(editor));
const OPEN_INSIDE: Command = command!("Open the inside", SIGN_IN, |canvas, workspace| {
    let inside = canvas.only_selected(workspace);
    workspace.location.into_iter().for_each(|location| workspace.open(Location { inside, ..location }))
})
.key(CTRL, Key::Enter)
.when(|editor| one(editor, |card| matches!(card.shape, Shape::State | Shape::Region)));
const GO_UP: Command = command!("Go up a level", ARROW_BEND_LEFT_UP, go_up)
    .menu(Menu::View, 1)
    .key(if IS_MAC { CTRL } else { PLAIN }, if IS_MAC { Key::ArrowUp } else { Key::Backspace })
    .when(|editor| is_open(editor) && strip::crumbs(&editor.workspace).len() > 1);
pub const FIT: Command =
    command!("Fit the diagram", CORNERS_OUT, fit).menu(Menu::View, 2).key(PLAIN, Key::Home).key(SHIFT, Key::F);
const FIT_SELECTION: Command =
    command!("Fit the selection", CORNERS_IN, fit_selection).menu(Menu::View, 2).key(PLAIN, Key::F);
pub const ACTUAL_SIZE: Command = command!("Zoom to 100%", MAGNIFYING_GLASS, |canvas, _| canvas
    .zoom_by(1.0 / canvas.zoom()))
.menu(Menu::View, 2)
.key(PLAIN, Key::Num0);

pub const ON_TABLE_PARTS: &[Command] = &[CUT, COPY, PASTE, DUPLICATE, DELETE];

pub const COMMANDS: &[Command] = &[
    CUT,
    COPY,
    PASTE,
    DUPLICATE,
    DELETE,
    DISSOLVE,
    SELECT_ALL,
    RENAME,
    ADD,
    ADD_NOTE,
    ADD_FRAME,
    CONNECT,
    ADD_TARGET,
    DETACH,
    MAKE_START,
    EARLIER,
    LATER,
    CHANGE_KIND,
    WRAP,
    MOVE_INTO,
    CONTINUOUS,
    DISABLE,
    COLLAPSE,
    EXTRACT,
    INLINE,
    COMPOSE_MATCHING,
    COMPOSE_IN_ORDER,
    TIDY,
    TIDY_SELECTION,
    ALIGN_ROW,
    ALIGN_COLUMN,
    STRAIGHTEN,
    OPEN,
    OPEN_INSIDE,
    GO_UP,
    FIT,
    FIT_SELECTION,
    ACTUAL_SIZE,
    command!("Zoom in", MAGNIFYING_GLASS_PLUS, |canvas, _| canvas.zoom_by(1.25))
        .menu(Menu::View, 2)
        .key(PLAIN, Key::Plus)
        .key(PLAIN, Key::Equals),
    command!("Zoom out", MAGNIFYING_GLASS_MINUS, |canvas, _| canvas.zoom_by(0.8))
        .menu(Menu::View, 2)
        .key(PLAIN, Key::Minus),
    command!("Select nothing", SELECTION_SLASH, |_canvas, workspace| workspace.select([]))
        .key(CTRL_SHIFT, Key::A)
        .when(has_selection),
    command!("Select to the left", ARROW_LEFT, |canvas, workspace| canvas.select_towards(Vec2::LEFT, workspace))
        .key(PLAIN, Key::ArrowLeft),
    command!("Select to the right", ARROW_RIGHT, |canvas, workspace| canvas.select_towards(Vec2::RIGHT, workspace))
        .key(PLAIN, Key::ArrowRight),
    command!("Select above", ARROW_UP, |canvas, workspace| canvas.select_towards(Vec2::UP, workspace))
        .key(PLAIN, Key::ArrowUp),
    command!("Select below", ARROW_DOWN, |canvas, workspace| canvas.select_towards(Vec2::DOWN, workspace))
        .key(PLAIN, Key::ArrowDown),
    command!("Nudge left", ARROW_LEFT, |canvas, workspace| canvas.nudge(Vec2::LEFT, workspace))
        .key(SHIFT, Key::ArrowLeft)
        .when(has_cards),
    command!("Nudge right", ARROW_RIGHT, |canvas, workspace| canvas.nudge(Vec2::RIGHT, workspace))
        .key(SHIFT, Key::ArrowRight)
        .when(has_cards),
    command!("Nudge up", ARROW_UP, |canvas, workspace| canvas.nudge(Vec2::UP, workspace))
        .key(SHIFT, Key::ArrowUp)
        .when(has_cards),
    command!("Nudge down", ARROW_DOWN, |canvas, workspace| canvas.nudge(Vec2::DOWN, workspace))
        .key(SHIFT, Key::ArrowDown)
        .when(has_cards),
];

/// A context menu lists those of its commands that apply, with a line between groups.
type ContextMenu = &'static [&'static [Command]];

const LIBRARY: &[Command] = &[crate::editor::library::FIND_SIMILAR, crate::editor::library::ADD];
const ON_CANVAS: ContextMenu =
    &[&[ADD, ADD_NOTE, ADD_FRAME, PASTE], &[COMPOSE_IN_ORDER], LIBRARY, &[SELECT_ALL, TIDY, FIT, GO_UP]];
const ON_WIRE: ContextMenu = &[&[ADD, DELETE]];
const DEBUG: &[Command] = &[crate::editor::run::WHY, crate::editor::run::BREAKPOINT];
const ON_TRANSITION: ContextMenu = &[DEBUG, &[CONNECT, ADD_TARGET, EARLIER, LATER, STRAIGHTEN], &[DISABLE, DELETE]];
const ON_NODES: ContextMenu = &[
    DEBUG,
    &[RENAME, CHANGE_KIND, WRAP, CONTINUOUS, DISABLE, COLLAPSE],
    &[CONNECT, DETACH, MAKE_START],
    &[EXTRACT, INLINE, COMPOSE_MATCHING, LIBRARY[0]],
    &[TIDY_SELECTION, ALIGN_ROW, ALIGN_COLUMN, ADD_FRAME],
    &[CUT, COPY, DUPLICATE, DELETE, DISSOLVE],
];
const ON_STATES: ContextMenu = &[
    DEBUG,
    &[OPEN, RENAME, CHANGE_KIND, WRAP, MOVE_INTO, DISABLE, COLLAPSE],
    &[CONNECT, MAKE_START, EARLIER, LATER],
    &[EXTRACT, INLINE, LIBRARY[0]],
    &[TIDY_SELECTION, ALIGN_ROW, ALIGN_COLUMN, ADD_FRAME],
    &[CUT, COPY, DUPLICATE, DELETE],
];

pub fn context_menu(ui: &mut Ui, editor: &mut Editor) {
    let menu = match () {
        () if editor.canvas.wire.is_some() => ON_WIRE,
        () if one_transition(editor) => ON_TRANSITION,
        () if any(editor, |card| card.shape.is_state() || card.shape.is_of_drives()) => ON_STATES,
        () if has_cards(editor) => ON_NODES,
        () => ON_CANVAS,
    };
    ui.set_min_width(240.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let applying = |group: &&'static [Command]| group.iter().filter(|command| command.is_enabled(editor)).collect();
    let groups: Vec<Vec<&'static Command>> = menu.iter().map(applying).collect();
    let height = ui.content_rect().height() - 32.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (place, group) in groups.into_iter().filter(|group| !group.is_empty()).enumerate() {
            if place > 0 {
                ui.separator();
            }
            let chosen = group.into_iter().filter(|command| menus::entry(ui, command, true)).last();
            chosen.into_iter().for_each(|command| editor.workspace.request(command));
        }
    });
}
