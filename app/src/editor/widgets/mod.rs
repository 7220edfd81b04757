//! The controls that every panel is made of. Each takes the label that a screen reader announces.

mod buttons;
mod fields;
mod picker;
mod rows;

pub use buttons::{button, flat_button, icon_button, menu_button, primary_button, toggle};
pub use fields::{
    FIELD_MARGIN, checkbox, focus_and_select, name_field, note_field, number_field, offer_to_name, search_field,
    switch, text_field,
};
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
