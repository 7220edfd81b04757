//! Drop-downs that can be searched and worked from the keyboard.

use egui::{
    Button, Key, Modifiers, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, Ui, WidgetInfo, WidgetType,
};

use super::theme::{self, ROW_HEIGHT, icon, tokens};
use super::{ListRow, faint, search_field};

/// A list this short needs no search field.
const SHORT_LIST: usize = 8;
/// A longer list is narrowed by typing.
const MOST_SHOWN: usize = 300;

/// One entry of a drop-down.
#[derive(Clone, Debug)]
pub struct Item<T> {
    pub value: T,
    pub text: String,
    pub icon: &'static str,
    /// The heading over it and its neighbours.
    pub group: String,
    /// Faint, at the right.
    pub detail: String,
    pub help: String,
    /// Other words that find it, in lower case.
    pub synonyms: &'static [&'static str],
    /// It is left out until something is typed.
    pub only_in_search: bool,
}

impl<T> Item<T> {
    pub fn new(value: T, text: impl Into<String>) -> Self {
        let (group, detail, help) = Default::default();
        Self { value, text: text.into(), icon: "", group, detail, help, synonyms: &[], only_in_search: false }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Item<U> {
        let Self { value, text, icon, group, detail, help, synonyms, only_in_search } = self;
        Item { value: change(value), text, icon, group, detail, help, synonyms, only_in_search }
    }

    pub fn only_in_search(self) -> Self {
        Self { only_in_search: true, ..self }
    }

    pub fn icon(self, icon: &'static str) -> Self {
        Self { icon, ..self }
    }

    pub fn group(self, group: impl Into<String>) -> Self {
        Self { group: group.into(), ..self }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn synonyms(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    /// A synonym counts only once its start has been typed, and for less than a text that starts so.
    fn score(&self, query: &str) -> Option<i32> {
        const LEAST_TYPED: usize = 3;
        let typed = query.trim().to_lowercase();
        let begun = self.synonyms.iter().filter(|synonym| typed.len() >= LEAST_TYPED && synonym.starts_with(&typed));
        let by_synonym = begun.filter_map(|synonym| Some(fuzzy_score(query, synonym)? - 100));
        by_synonym.chain(fuzzy_score(query, &self.text)).max()
    }
}

/// How well a text matches what was typed, if it holds those letters in order. Higher is better.
pub fn fuzzy_score(query: &str, text: &str) -> Option<i32> {
    let plain = |text: &str| text.trim().to_lowercase().replace('_', " ");
    let (query, text) = (plain(query), plain(text));
    let spare = (text.len() as i32 - query.len() as i32).min(99);
    if let Some(at) = text.find(&query) {
        let starts_word = text[..at].chars().next_back().is_none_or(|before| !before.is_alphanumeric());
        return Some(1000 + 200 * i32::from(at == 0) + 200 * i32::from(starts_word) - spare);
    }
    let (mut rest, mut gaps) = (text.chars(), 0);
    for letter in query.chars().filter(|letter| !letter.is_whitespace()) {
        gaps += i32::from(rest.position(|other| other == letter)? > 0);
    }
    Some(500 - 20 * gaps - spare)
}

/// Chooses among a few fixed values. True if the value changed.
pub fn choose<T: Clone + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, options: &[(T, &str)]) -> bool {
    let shown = options.iter().find(|option| option.0 == *value).map_or("", |option| option.1);
    let items = || options.iter().map(|(value, text)| Item::new(value.clone(), *text)).collect();
    pick(ui, label, shown, items).filter(|chosen| chosen != value).map(|chosen| *value = chosen).is_some()
}

/// Like [`choose`], among the variants of an enum. Choosing the present one keeps what it holds.
pub fn choose_kind<T: Clone>(ui: &mut Ui, label: &str, value: &mut T, options: &[(T, &str)]) -> bool {
    let present = options.iter().position(|option| std::mem::discriminant(&option.0) == std::mem::discriminant(value));
    let places: Vec<_> = options.iter().enumerate().map(|(place, option)| (Some(place), option.1)).collect();
    let mut chosen = present;
    choose(ui, label, &mut chosen, &places) && chosen.map(|place| *value = options[place].0.clone()).is_some()
}

/// Brings the items of each group together, in the order in which the groups first appear.
pub fn grouped<T>(mut items: Vec<Item<T>>) -> Vec<Item<T>> {
    let mut groups = std::collections::HashMap::new();
    for item in &items {
        let next = groups.len();
        groups.entry(item.group.clone()).or_insert(next);
    }
    items.sort_by_key(|item| groups[&item.group]);
    items
}

/// What a closed drop-down says.
#[derive(Clone, Copy)]
pub enum Shown<'a> {
    /// An empty text shows as "Choose…".
    Chosen(&'a str),
    /// What it means that nothing is chosen.
    Unset(&'a str),
    /// A placeholder for something that no longer exists or fits.
    Broken(&'a str),
}

impl<'a> Shown<'a> {
    pub fn checked(text: &'a str, exists: bool) -> Self {
        if exists || text.is_empty() { Self::Chosen(text) } else { Self::Broken(text) }
    }
}

/// A drop-down. Its items are made only while it is open.
pub fn pick<T>(ui: &mut Ui, label: &str, shown: &str, items: impl FnOnce() -> Vec<Item<T>>) -> Option<T> {
    pick_shown(ui, label, Shown::Chosen(shown), items)
}

pub fn pick_shown<T>(ui: &mut Ui, label: &str, shown: Shown<'_>, items: impl FnOnce() -> Vec<Item<T>>) -> Option<T> {
    pick_typed(ui, label, shown, items, |_, _| None)
}

/// `typed` can make one more item from what is typed and the others.
pub fn pick_typed<T>(
    ui: &mut Ui,
    label: &str,
    shown: Shown<'_>,
    items: impl FnOnce() -> Vec<Item<T>>,
    typed: impl FnOnce(&str, &[Item<T>]) -> Option<Item<T>>,
) -> Option<T> {
    let tokens = tokens(ui);
    let (shown, text) = match shown {
        Shown::Chosen("") => ("", RichText::new("Choose…").color(tokens.accent)),
        Shown::Chosen(text) => (text, RichText::new(text)),
        Shown::Unset(text) => (text, RichText::new(text).color(tokens.text_faint)),
        Shown::Broken(text) => (text, RichText::new(format!("{} {text}", icon::WARNING)).color(tokens.failure)),
    };
    let caret = RichText::new(icon::CARET_DOWN).size(10.0).color(tokens.text_faint);
    // Truncating in a wrapped line would squeeze it onto that line, so only a text too wide for any line is cut.
    let width =
        ui.painter().layout_no_wrap(text.text().to_owned(), theme::regular(theme::TEXT_SIZE), tokens.text).size().x;
    let fits = width + 40.0 < ui.max_rect().width();
    let mode = if fits { egui::TextWrapMode::Extend } else { egui::TextWrapMode::Truncate };
    let response = ui.add(Button::new((text, caret)).gap(6.0).wrap_mode(mode));
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(shown.to_owned()),
        ..WidgetInfo::labeled(WidgetType::ComboBox, ui.is_enabled(), label)
    });
    list_under(&response, shown, items, typed)
}

/// The list of a drop-down, under any button. It opens at the item whose text is `current`.
pub fn pick_from<T>(button: &Response, current: &str, items: impl FnOnce() -> Vec<Item<T>>) -> Option<T> {
    list_under(button, current, items, |_, _| None)
}

fn list_under<T>(
    button: &Response,
    current: &str,
    items: impl FnOnce() -> Vec<Item<T>>,
    typed: impl FnOnce(&str, &[Item<T>]) -> Option<Item<T>>,
) -> Option<T> {
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (id, opening) = (popup.get_id(), button.clicked());
    let shown = popup.gap(4.0).show(|ui| {
        ui.set_width(264.0);
        let mut items = items();
        let mut query: String = ui.data(|data| data.get_temp(id)).filter(|_| !opening).unwrap_or_default();
        let start = opening.then(|| {
            items.iter().filter(|item| !item.only_in_search).position(|item| item.text == current).unwrap_or(0)
        });
        let search = (items.len() > SHORT_LIST).then_some("Search the list");
        let chosen = item_list(ui, search, &mut query, start, |query| {
            items.extend(typed(query, &items));
            items
        });
        ui.data_mut(|data| data.insert_temp(id, query));
        chosen
    });
    let chosen = shown?.inner?;
    Popup::close_id(&button.ctx, id);
    if button.ctx.input(|input| !input.pointer.any_released()) {
        button.request_focus();
    }
    Some(chosen)
}

/// A list that typing narrows, the arrows move in and Enter chooses from. `start` is given as it opens.
pub fn item_list<T>(
    ui: &mut Ui,
    search_label: Option<&str>,
    query: &mut String,
    start: Option<usize>,
    items: impl FnOnce(&str) -> Vec<Item<T>>,
) -> Option<T> {
    let id = ui.make_persistent_id("highlight");
    let pressed = |key| start.is_none() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (down, up, enter) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter));
    let mut at: usize = start.or_else(|| ui.data(|data| data.get_temp(id))).unwrap_or(0);

    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    let typed = match search_label {
        Some(label) => {
            // Typing asks to see the cursor, and would otherwise scroll the panel under the list.
            let field = ScrollArea::neither().id_salt("search").show(ui, |ui| search_field(ui, label, query)).inner;
            if !field.has_focus() {
                field.request_focus();
            }
            field.changed()
        }
        None => {
            ui.memory_mut(|memory| memory.stop_text_input());
            let typed = start.is_none() && type_into(ui, query);
            if !query.is_empty() {
                faint(ui, &format!("{}  {query}", icon::MAGNIFYING_GLASS));
            }
            typed
        }
    };
    let mut items = matching(items(query), query);
    if items.is_empty() {
        faint(ui, if query.is_empty() { "There is nothing to choose yet." } else { "Nothing matches." });
        return None;
    }
    at = if typed { 0 } else { (at + items.len() + usize::from(down) - usize::from(up)) % items.len() };
    ui.data_mut(|data| data.insert_temp(id, at));
    let clicked = rows(ui, &items, at, down || up || typed || start.is_some(), query.is_empty());
    clicked.or(enter.then_some(at)).map(|place| items.swap_remove(place).value)
}

/// A short list has no field, and takes the keys itself. True if the query changed.
fn type_into(ui: &Ui, query: &mut String) -> bool {
    let before = query.clone();
    ui.input(|input| {
        for event in &input.events {
            match event {
                egui::Event::Text(text) => query.push_str(text),
                egui::Event::Key { key: Key::Backspace, pressed: true, .. } => _ = query.pop(),
                _ => {}
            }
        }
    });
    *query != before
}

fn matching<T>(items: Vec<Item<T>>, query: &str) -> Vec<Item<T>> {
    if query.trim().is_empty() {
        return items.into_iter().filter(|item| !item.only_in_search).take(MOST_SHOWN).collect();
    }
    let mut scored: Vec<_> = items.into_iter().filter_map(|item| Some((item.score(query)?, item))).collect();
    scored.sort_by_key(|entry| -entry.0);
    scored.into_iter().take(MOST_SHOWN).map(|entry| entry.1).collect()
}

fn rows<T>(ui: &mut Ui, items: &[Item<T>], at: usize, follow: bool, grouped: bool) -> Option<usize> {
    let mut clicked = None;
    let height = (ROW_HEIGHT * 13.0).min(ui.content_rect().height() / 2.0 - 64.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).animated(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (place, item) in items.iter().enumerate() {
            if grouped && !item.group.is_empty() && (place == 0 || items[place - 1].group != item.group) {
                ui.horizontal(|ui| {
                    ui.add_space(theme::GRID);
                    ui.label(RichText::new(&item.group).font(theme::strong(11.0)).color(tokens(ui).text_faint));
                });
            }
            let (icon, text, detail) = (item.icon, &*item.text, &*item.detail);
            let row = ListRow { icon, text, detail, selected: place == at, ..ListRow::default() }.show(ui);
            if place == at && follow {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                clicked = Some(place);
            }
            if !item.help.is_empty() {
                row.on_hover_text(&item.help);
            }
        }
    });
    clicked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_match_comes_first() {
        let items =
            ["Remove tag", "Move to cover", "move_to", "Make obvious veto", "Wait"].map(|text| Item::new((), text));
        let texts: Vec<String> = matching(items.into(), "move t").into_iter().map(|item| item.text).collect();
        assert_eq!(texts, ["move_to", "Move to cover", "Remove tag", "Make obvious veto"]);
    }
}
