//! The theme, and the controls and pictures that panels are made of. They know nothing of the open project.
//!
//! Each control takes the label that a screen reader announces.

mod bidi;
mod buttons;
pub mod diagram;
pub mod dialog;
mod fields;
pub mod fonts;
mod icons;
pub mod map;
mod menu;
mod picker;
mod rows;
pub mod theme;
pub mod typing;

pub use buttons::{button, flat_button, icon_button, menu_button, primary_button, toggle};
pub use fields::{
    FIELD_MARGIN, checkbox, focus_and_select, name_field, note_field, number_field, offer_to_name, search_field,
    switch, text_field,
};
pub use icons::{finding_mark, icon_of, kind_of};
pub use menu::menu_line;
pub use picker::{
    Item, Shown, choose, choose_kind, fuzzy_score, grouped, item_list, pick, pick_from, pick_shown, pick_typed,
};
pub use rows::{
    ListRow, card, empty, faint, line_with, list_row, notice, padded, property, scrolled, section, section_adding,
    title,
};

/// Gives a control the name that a screen reader announces.
pub fn labelled(response: egui::Response, label: &str) -> egui::Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}
