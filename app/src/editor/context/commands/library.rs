//! The commands that lead to the library.

use egui::Key;

use super::{AnyCommand, CTRL, CTRL_SHIFT, Command, Menu, has_behaviour};
use crate::editor::context::LibraryRequest;
use crate::editor::widgets::theme::icon;

pub const SEARCH_LIBRARY: Command =
    Command::requesting("Find in the library…", icon::BOOKS, || LibraryRequest::Search.into())
        .menu(Menu::Edit, 9)
        .key(CTRL, Key::L);

pub const FIND_SIMILAR: Command =
    Command::requesting("Find similar", icon::APPROXIMATE_EQUALS, || LibraryRequest::FindSimilar.into())
        .menu(Menu::Edit, 9)
        .key(CTRL_SHIFT, Key::L)
        .when(has_behaviour);

pub const ADD_TO_LIBRARY: Command =
    Command::requesting("Add to library…", icon::BOOKMARK_SIMPLE, || LibraryRequest::AddOpenBehaviour.into())
        .menu(Menu::Edit, 9)
        .when(has_behaviour);

pub const LIBRARY: &[&AnyCommand] = &[&SEARCH_LIBRARY, &FIND_SIMILAR, &ADD_TO_LIBRARY];
