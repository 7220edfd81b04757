//! The canvas's rows of the command table, and its context menus.

use egui::{Key, Ui, Vec2};
use ethogram_core::edit;
use ethogram_core::layout::{Card, CardShape};

use super::catalogue::Addition;
use super::refactoring::{Composition, can_inline};
use super::search::SearchFor;
use super::{Canvas, is_drawn, strip};
use crate::editor::context::commands::{
    ADD_TO_LIBRARY, BREAKPOINT, CTRL, CTRL_SHIFT, DELETE_KEY, FIND_SIMILAR, IS_MAC, KeyScope, Menu, PLAIN, SHIFT, WHY,
};
use crate::editor::context::{AnyCommand, Location, Panel, PanelCommand, Workspace};
use crate::editor::widgets::theme::icon;

type CanvasCommand = PanelCommand<Canvas>;

/// A command that works on an up-to-date canvas, and whose keys work while that has the keyboard.
macro_rules! command {
    ($label:literal, $icon:ident, |$canvas:ident, $workspace:pat_param, $ctx:pat_param| $body:expr) => {
        CanvasCommand::on_panel($label, icon::$icon, |canvas, workspace, $ctx| {
            canvas.sync(workspace);
            workspace.show(Panel::Diagram);
            let $canvas = canvas;
            let $workspace = workspace;
            $body
        })
        .scope(KeyScope::Panel(Panel::Diagram))
        .when(is_open)
    };
    ($label:literal, $icon:ident, |$canvas:ident, $workspace:pat_param| $body:expr) => {
        command!($label, $icon, |$canvas, $workspace, _| $body)
    };
    ($label:literal, $icon:ident, $method:ident) => {
        command!($label, $icon, |canvas, workspace| canvas.$method(workspace))
    };
}

fn is_table(workspace: &Workspace) -> bool {
    workspace.location.is_some() && !is_drawn(workspace)
}

/// A table is not drawn on the canvas, and shares only the clipboard and deleting with it.
fn is_open(canvas: &Canvas, workspace: &Workspace) -> bool {
    is_drawn(workspace) && canvas.drag.is_none()
}

fn has_table_parts(workspace: &Workspace) -> bool {
    is_table(workspace) && !workspace.selection.is_empty()
}

fn can_copy(canvas: &Canvas, workspace: &Workspace) -> bool {
    has_cards(canvas, workspace) || has_table_parts(workspace)
}

fn any(canvas: &Canvas, workspace: &Workspace, test: fn(&Card) -> bool) -> bool {
    is_open(canvas, workspace) && canvas.selected_cards(workspace).any(test)
}

fn one(canvas: &Canvas, workspace: &Workspace, test: fn(&Card) -> bool) -> bool {
    workspace.selection.len() == 1 && any(canvas, workspace, test)
}

fn is_part(card: &Card) -> bool {
    !card.shape.is_remark() && !card.shape.is_of_drives()
}

fn has_cards(canvas: &Canvas, workspace: &Workspace) -> bool {
    any(canvas, workspace, |_| true)
}

fn has_nodes(canvas: &Canvas, workspace: &Workspace) -> bool {
    any(canvas, workspace, |card| card.shape.is_node())
}

fn has_several(canvas: &Canvas, workspace: &Workspace) -> bool {
    workspace.selection.len() > 1 && has_cards(canvas, workspace)
}

fn has_selection(canvas: &Canvas, workspace: &Workspace) -> bool {
    is_open(canvas, workspace) && !workspace.selection.is_empty()
}

fn one_transition(canvas: &Canvas, workspace: &Workspace) -> bool {
    let machine = workspace.behaviour().and_then(|behaviour| behaviour.machine());
    let only = canvas.only_selected(workspace);
    is_open(canvas, workspace) && machine.zip(only).is_some_and(|(machine, id)| machine.transition(id).is_some())
}

fn one_part(canvas: &Canvas, workspace: &Workspace) -> bool {
    one(canvas, workspace, |card| is_part(card) || card.shape == CardShape::Drive) || one_transition(canvas, workspace)
}

const CUT: CanvasCommand = command!("Cut", SCISSORS, |canvas, workspace, ctx| {
    canvas.copy(ctx, workspace);
    canvas.delete(workspace);
})
.menu(Menu::Edit, 1)
.key(CTRL, Key::X)
.when(can_copy);
const COPY: CanvasCommand = command!("Copy", COPY, |canvas, workspace, ctx| canvas.copy(ctx, workspace))
    .menu(Menu::Edit, 1)
    .key(CTRL, Key::C)
    .when(can_copy);
const PASTE: CanvasCommand = command!("Paste", CLIPBOARD, |canvas, _, ctx| canvas.ask_for_paste(ctx))
    .menu(Menu::Edit, 1)
    .key(CTRL, Key::V)
    .when(|canvas, workspace| is_open(canvas, workspace) || is_table(workspace));
const DUPLICATE: CanvasCommand =
    command!("Duplicate", COPY_SIMPLE, duplicate).menu(Menu::Edit, 1).key(CTRL, Key::D).when(can_copy);
const DELETE: CanvasCommand = command!("Delete", TRASH, delete)
    .menu(Menu::Edit, 1)
    .key(PLAIN, DELETE_KEY)
    .when(|canvas, workspace| has_selection(canvas, workspace) || has_table_parts(workspace));
const DISSOLVE: CanvasCommand = command!("Delete, keeping the branch", ERASER, dissolve)
    .menu(Menu::Edit, 1)
    .key(CTRL, DELETE_KEY)
    .when(|canvas, workspace| one(canvas, workspace, |card| !card.sockets.is_empty()));
const SELECT_ALL: CanvasCommand =
    command!("Select all", SELECTION_ALL, select_all).menu(Menu::Edit, 2).key(CTRL, Key::A);
const RENAME: CanvasCommand = command!("Rename", PENCIL_SIMPLE, |canvas, workspace| {
    canvas.only_selected(workspace).into_iter().for_each(|id| canvas.begin_rename(id, workspace))
})
.menu(Menu::Edit, 2)
.key(PLAIN, Key::F2)
.when(|canvas, workspace| one(canvas, workspace, |_| true));

const ADD: CanvasCommand = command!("Add…", PLUS, ask_to_add).menu(Menu::Diagram, 0).key(PLAIN, Key::Space);
const ADD_NOTE: CanvasCommand = command!("Add a note to the diagram", NOTE, |canvas, workspace| canvas.place(
    Addition::Note,
    SearchFor::Wrap,
    workspace
))
.menu(Menu::Diagram, 0)
.key(PLAIN, Key::N);
const ADD_FRAME: CanvasCommand = command!("Add a frame", FRAME_CORNERS, |canvas, workspace| canvas.place(
    Addition::Frame,
    SearchFor::Wrap,
    workspace
))
.menu(Menu::Diagram, 0)
.key(SHIFT, Key::N);
const CONNECT: CanvasCommand = command!("Connect to…", FLOW_ARROW, |canvas, workspace| canvas
    .ask_to_connect(false, workspace))
.menu(Menu::Diagram, 1)
.key(PLAIN, Key::L)
.when(one_part);
const ADD_TARGET: CanvasCommand = command!("Add another target…", GIT_FORK, |canvas, workspace| canvas
    .ask_to_connect(true, workspace))
.menu(Menu::Diagram, 1)
.key(SHIFT, Key::L)
.when(one_transition);
const DETACH: CanvasCommand =
    command!("Detach", LINK_BREAK, |canvas, workspace| canvas.each(workspace, "detach", edit::disconnect))
        .menu(Menu::Diagram, 1)
        .key(PLAIN, Key::D)
        .when(has_nodes);
const MAKE_START: CanvasCommand = command!("Start here", FLAG, make_start)
    .menu(Menu::Diagram, 1)
    .key(PLAIN, Key::S)
    .when(|canvas, workspace| one(canvas, workspace, is_part));
const EARLIER: CanvasCommand = command!("Move earlier in the order", ARROW_LINE_LEFT, |canvas, workspace| canvas
    .change_rank(-1, workspace))
.menu(Menu::Diagram, 1)
.key(CTRL, Key::ArrowLeft)
.when(one_part);
const LATER: CanvasCommand = command!("Move later in the order", ARROW_LINE_RIGHT, |canvas, workspace| canvas
    .change_rank(1, workspace))
.menu(Menu::Diagram, 1)
.key(CTRL, Key::ArrowRight)
.when(one_part);
const CHANGE_KIND: CanvasCommand = command!("Change to…", SWAP, |canvas, workspace| {
    canvas.only_selected(workspace).into_iter().for_each(|id| canvas.ask(SearchFor::ChangeKind(id)))
})
.menu(Menu::Diagram, 2)
.key(PLAIN, Key::K)
.when(|canvas, workspace| one(canvas, workspace, is_part));
const WRAP: CanvasCommand = command!("Wrap in…", BRACKETS_SQUARE, |canvas, _| canvas.ask(SearchFor::Wrap))
    .menu(Menu::Diagram, 2)
    .key(PLAIN, Key::W)
    .when(|canvas, workspace| any(canvas, workspace, is_part));
const MOVE_INTO: CanvasCommand = command!("Move into…", SIGN_IN, |canvas, _| canvas.ask(SearchFor::MoveInto))
    .menu(Menu::Diagram, 2)
    .key(PLAIN, Key::M)
    .when(|canvas, workspace| any(canvas, workspace, |card| card.shape.is_state()));
const CONTINUOUS: CanvasCommand = command!("Make continuous, or not", INFINITY, |canvas, workspace| {
    canvas.each(workspace, "make continuous", edit::toggle_continuous)
})
.menu(Menu::Diagram, 2)
.key(PLAIN, Key::U)
.when(has_nodes);
const DISABLE: CanvasCommand = command!("Disable or enable", EYE_SLASH, toggle_disabled)
    .menu(Menu::Diagram, 2)
    .key(PLAIN, Key::E)
    .when(|canvas, workspace| any(canvas, workspace, is_part) || one_transition(canvas, workspace));
const COLLAPSE: CanvasCommand = command!("Collapse or expand", ARROWS_IN_LINE_VERTICAL, |canvas, workspace| {
    canvas.each(workspace, "collapse or expand", edit::toggle_collapsed)
})
.menu(Menu::Diagram, 2)
.key(PLAIN, Key::C)
.when(|canvas, workspace| {
    any(canvas, workspace, |card| !card.sockets.is_empty() || card.miniature.is_some() || card.folded > 0)
});

const EXTRACT: CanvasCommand = command!("Extract as a behaviour", EXPORT, extract)
    .menu(Menu::Diagram, 3)
    .key(PLAIN, Key::X)
    .when(|canvas, workspace| any(canvas, workspace, is_part));
const INLINE: CanvasCommand = command!("Inline the called behaviour", DOWNLOAD_SIMPLE, inline)
    .menu(Menu::Diagram, 3)
    .key(SHIFT, Key::X)
    .when(|canvas, workspace| one(canvas, workspace, is_part) && can_inline(canvas, workspace));
const COMPOSE_MATCHING: CanvasCommand = command!("Replace with a goal tree…", PUZZLE_PIECE, |canvas, workspace| {
    canvas.only_selected(workspace).into_iter().for_each(|id| canvas.ask(SearchFor::Compose(Composition::Matching(id))))
})
.menu(Menu::Diagram, 3)
.when(|canvas, workspace| {
    let has_candidates = |id| Composition::Matching(id).has_candidates(workspace);
    one(canvas, workspace, |card| card.shape.is_node()) && canvas.only_selected(workspace).is_some_and(has_candidates)
});
const COMPOSE_IN_ORDER: CanvasCommand = command!("Compose in order with…", GIT_MERGE, |canvas, _| canvas
    .ask(SearchFor::Compose(Composition::InOrder)))
.menu(Menu::Diagram, 3)
.when(|canvas, workspace| is_open(canvas, workspace) && Composition::InOrder.has_candidates(workspace));

pub const TIDY: CanvasCommand =
    command!("Tidy the diagram", TREE_STRUCTURE, tidy).menu(Menu::Diagram, 4).key(PLAIN, Key::T);
pub const TIDY_SELECTION: CanvasCommand =
    command!("Tidy the selection", BROOM, tidy_selection).menu(Menu::Diagram, 4).key(SHIFT, Key::T).when(
        |canvas, workspace| has_several(canvas, workspace) || any(canvas, workspace, |card| !card.sockets.is_empty()),
    );
const ALIGN_ROW: CanvasCommand = command!("Line up in a row", ALIGN_CENTER_VERTICAL, |canvas, workspace| canvas
    .align(Vec2::Y, workspace))
.menu(Menu::Diagram, 4)
.key(PLAIN, Key::Q)
.when(has_several);
const ALIGN_COLUMN: CanvasCommand =
    command!("Line up in a column", ALIGN_CENTER_HORIZONTAL, |canvas, workspace| canvas.align(Vec2::X, workspace))
        .menu(Menu::Diagram, 4)
        .key(SHIFT, Key::Q)
        .when(has_several);
const STRAIGHTEN: CanvasCommand =
    command!("Straighten", LINE_SEGMENT, straighten).menu(Menu::Diagram, 4).when(one_transition);

const OPEN: CanvasCommand = command!("Open the selection", ARROW_SQUARE_IN, open_selected)
    .menu(Menu::View, 1)
    .key(PLAIN, Key::Enter)
    .when(|canvas, workspace| {
        has_selection(canvas, workspace) && workspace.selection.len() == 1 && !one_transition(canvas, workspace)
    });
const OPEN_INSIDE: CanvasCommand = command!("Open the inside", SIGN_IN, |canvas, workspace| {
    let inside = canvas.only_selected(workspace);
    workspace.location.into_iter().for_each(|location| workspace.open(Location { inside, ..location }))
})
.key(CTRL, Key::Enter)
.when(|canvas, workspace| one(canvas, workspace, |card| matches!(card.shape, CardShape::State | CardShape::Region)));
const GO_UP: CanvasCommand = command!("Go up a level", ARROW_BEND_LEFT_UP, go_up)
    .menu(Menu::View, 1)
    .key(if IS_MAC { CTRL } else { PLAIN }, if IS_MAC { Key::ArrowUp } else { Key::Backspace })
    .when(|canvas, workspace| is_open(canvas, workspace) && strip::crumbs(workspace).len() > 1);
pub const FIT: CanvasCommand =
    command!("Fit the diagram", CORNERS_OUT, fit).menu(Menu::View, 2).key(PLAIN, Key::Home).key(SHIFT, Key::F);
const FIT_SELECTION: CanvasCommand =
    command!("Fit the selection", CORNERS_IN, fit_selection).menu(Menu::View, 2).key(PLAIN, Key::F);
pub const ACTUAL_SIZE: CanvasCommand = command!("Zoom to 100%", MAGNIFYING_GLASS, |canvas, _| canvas
    .zoom_by(1.0 / canvas.zoom()))
.menu(Menu::View, 2)
.key(PLAIN, Key::Num0);

pub const ON_TABLE_PARTS: &[&AnyCommand] = &[&CUT, &COPY, &PASTE, &DUPLICATE, &DELETE];

pub const COMMANDS: &[&AnyCommand] = &[
    &CUT,
    &COPY,
    &PASTE,
    &DUPLICATE,
    &DELETE,
    &DISSOLVE,
    &SELECT_ALL,
    &RENAME,
    &ADD,
    &ADD_NOTE,
    &ADD_FRAME,
    &CONNECT,
    &ADD_TARGET,
    &DETACH,
    &MAKE_START,
    &EARLIER,
    &LATER,
    &CHANGE_KIND,
    &WRAP,
    &MOVE_INTO,
    &CONTINUOUS,
    &DISABLE,
    &COLLAPSE,
    &EXTRACT,
    &INLINE,
    &COMPOSE_MATCHING,
    &COMPOSE_IN_ORDER,
    &TIDY,
    &TIDY_SELECTION,
    &ALIGN_ROW,
    &ALIGN_COLUMN,
    &STRAIGHTEN,
    &OPEN,
    &OPEN_INSIDE,
    &GO_UP,
    &FIT,
    &FIT_SELECTION,
    &ACTUAL_SIZE,
    &command!("Zoom in", MAGNIFYING_GLASS_PLUS, |canvas, _| canvas.zoom_by(1.25))
        .menu(Menu::View, 2)
        .key(PLAIN, Key::Plus)
        .key(PLAIN, Key::Equals),
    &command!("Zoom out", MAGNIFYING_GLASS_MINUS, |canvas, _| canvas.zoom_by(0.8))
        .menu(Menu::View, 2)
        .key(PLAIN, Key::Minus),
    &command!("Select nothing", SELECTION_SLASH, |_canvas, workspace| workspace.select([]))
        .key(CTRL_SHIFT, Key::A)
        .when(has_selection),
    &command!("Select to the left", ARROW_LEFT, |canvas, workspace| canvas.select_towards(Vec2::LEFT, workspace))
        .key(PLAIN, Key::ArrowLeft),
    &command!("Select to the right", ARROW_RIGHT, |canvas, workspace| canvas.select_towards(Vec2::RIGHT, workspace))
        .key(PLAIN, Key::ArrowRight),
    &command!("Select above", ARROW_UP, |canvas, workspace| canvas.select_towards(Vec2::UP, workspace))
        .key(PLAIN, Key::ArrowUp),
    &command!("Select below", ARROW_DOWN, |canvas, workspace| canvas.select_towards(Vec2::DOWN, workspace))
        .key(PLAIN, Key::ArrowDown),
    &command!("Nudge left", ARROW_LEFT, |canvas, workspace| canvas.nudge(Vec2::LEFT, workspace))
        .key(SHIFT, Key::ArrowLeft)
        .when(has_cards),
    &command!("Nudge right", ARROW_RIGHT, |canvas, workspace| canvas.nudge(Vec2::RIGHT, workspace))
        .key(SHIFT, Key::ArrowRight)
        .when(has_cards),
    &command!("Nudge up", ARROW_UP, |canvas, workspace| canvas.nudge(Vec2::UP, workspace))
        .key(SHIFT, Key::ArrowUp)
        .when(has_cards),
    &command!("Nudge down", ARROW_DOWN, |canvas, workspace| canvas.nudge(Vec2::DOWN, workspace))
        .key(SHIFT, Key::ArrowDown)
        .when(has_cards),
];

/// A context menu lists those of its commands that apply, with a line between groups.
type ContextMenu = &'static [&'static [&'static AnyCommand]];

const LIBRARY: &[&AnyCommand] = &[&FIND_SIMILAR, &ADD_TO_LIBRARY];
const ON_CANVAS: ContextMenu =
    &[&[&ADD, &ADD_NOTE, &ADD_FRAME, &PASTE], &[&COMPOSE_IN_ORDER], LIBRARY, &[&SELECT_ALL, &TIDY, &FIT, &GO_UP]];
const ON_WIRE: ContextMenu = &[&[&ADD, &DELETE]];
const DEBUG: &[&AnyCommand] = &[&WHY, &BREAKPOINT];
const ON_TRANSITION: ContextMenu =
    &[DEBUG, &[&CONNECT, &ADD_TARGET, &EARLIER, &LATER, &STRAIGHTEN], &[&DISABLE, &DELETE]];
const ON_NODES: ContextMenu = &[
    DEBUG,
    &[&RENAME, &CHANGE_KIND, &WRAP, &CONTINUOUS, &DISABLE, &COLLAPSE],
    &[&CONNECT, &DETACH, &MAKE_START],
    &[&EXTRACT, &INLINE, &COMPOSE_MATCHING, &FIND_SIMILAR],
    &[&TIDY_SELECTION, &ALIGN_ROW, &ALIGN_COLUMN, &ADD_FRAME],
    &[&CUT, &COPY, &DUPLICATE, &DELETE, &DISSOLVE],
];
const ON_STATES: ContextMenu = &[
    DEBUG,
    &[&OPEN, &RENAME, &CHANGE_KIND, &WRAP, &MOVE_INTO, &DISABLE, &COLLAPSE],
    &[&CONNECT, &MAKE_START, &EARLIER, &LATER],
    &[&EXTRACT, &INLINE, &FIND_SIMILAR],
    &[&TIDY_SELECTION, &ALIGN_ROW, &ALIGN_COLUMN, &ADD_FRAME],
    &[&CUT, &COPY, &DUPLICATE, &DELETE],
];

pub fn context_menu(ui: &mut Ui, canvas: &Canvas, workspace: &mut Workspace) {
    let menu = match () {
        () if canvas.wire.is_some() => ON_WIRE,
        () if one_transition(canvas, workspace) => ON_TRANSITION,
        () if any(canvas, workspace, |card| card.shape.is_state() || card.shape.is_of_drives()) => ON_STATES,
        () if has_cards(canvas, workspace) => ON_NODES,
        () => ON_CANVAS,
    };
    ui.set_min_width(240.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let applying = |group: &&[&'static AnyCommand]| {
        group.iter().copied().filter(|command| command.effect.applies(&[canvas], workspace)).collect()
    };
    let groups: Vec<Vec<&'static AnyCommand>> = menu.iter().map(applying).collect();
    let height = ui.content_rect().height() - 32.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (place, group) in groups.into_iter().filter(|group| !group.is_empty()).enumerate() {
            if place > 0 {
                ui.separator();
            }
            let chosen = group.into_iter().filter(|command| command.menu_line(ui, true)).last();
            chosen.into_iter().for_each(|command| workspace.request_command(command));
        }
    });
}
