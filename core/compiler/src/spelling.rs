//! How a name is spelt for reading.

/// Stands where nothing has been chosen.
pub(crate) const BLANK: &str = "…";

/// `sees_food` reads "sees food".
pub fn spaced(name: &str) -> String {
    if name.is_empty() { BLANK.into() } else { name.replace('_', " ") }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}

/// `move_to` reads "Move to", as on its card.
pub fn titled(name: &str) -> String {
    capitalised(&spaced(name))
}
