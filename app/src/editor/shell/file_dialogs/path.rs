//! What file is asked for, and our own box that asks for it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{ScrollArea, Ui};

use super::PathOutcome;
use crate::editor::widgets;
use crate::editor::widgets::dialog::{buttons, entry};
use crate::editor::widgets::theme::{ROW_HEIGHT, icon};

#[derive(Clone, Debug)]
pub struct PathRequest {
    pub title: String,
    /// What the button says.
    pub verb: &'static str,
    pub folder: PathBuf,
    /// The name to suggest for a file to write. With none, an existing file is asked for.
    pub new_name: Option<String>,
    /// How the names of suitable files end. The first is added to a new name that lacks it. With none, a folder is
    /// asked for.
    pub endings: &'static [&'static str],
}

impl PathRequest {
    pub(super) fn wants_folder(&self) -> bool {
        self.endings.is_empty()
    }

    /// The system's dialogs filter by what follows the last dot.
    pub(super) fn extensions(&self) -> Vec<&'static str> {
        self.endings.iter().filter_map(|ending| ending.rsplit('.').next()).collect()
    }

    pub(super) fn filter_name(&self) -> String {
        let named = self.endings.iter().map(|&ending| if ending.is_empty() { "any file" } else { ending });
        named.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn completed(&self, path: &Path) -> PathBuf {
        let has_ending =
            || path.extension().is_some_and(|own| self.endings[0].ends_with(&format!(".{}", own.display())));
        let mut completed = path.as_os_str().to_owned();
        if self.new_name.is_some() && !has_ending() {
            completed.push(self.endings[0]);
        }
        completed.into()
    }
}

pub(super) struct PathBox {
    request: PathRequest,
    text: String,
    refusal: String,
    /// A folder, and its folders and suitable files. Each says whether it is a file.
    listed: Option<(PathBuf, Vec<(bool, String)>)>,
}

impl PathBox {
    pub fn new(request: PathRequest) -> Self {
        let text = request.folder.join(request.new_name.as_deref().unwrap_or("")).display().to_string();
        Self { request, text, refusal: String::new(), listed: None }
    }

    pub fn ui(&mut self, ui: &mut Ui, opening: bool) -> Option<PathOutcome> {
        let entered = entry(ui, "File path", &mut self.text, &mut self.refusal, opening);
        let double_clicked = self.browse(ui);
        match buttons(ui, &[self.request.verb, "Cancel"], None).or((entered || double_clicked).then_some(0)) {
            Some(0) => self.accept(),
            Some(_) => Some(PathOutcome::Cancelled),
            None => None,
        }
    }

    /// A name with no folder is in the one that was suggested.
    fn path(&self) -> PathBuf {
        let text = self.text.trim();
        let in_home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        in_home.unwrap_or_else(|| self.request.folder.join(text))
    }

    fn accept(&mut self) -> Option<PathOutcome> {
        let (writing, path) = (self.request.new_name.is_some(), self.path());
        let folder = path.parent().unwrap_or(&path);
        if self.request.wants_folder() {
            // A new folder is made inside one that exists.
            if path.is_dir() || std::fs::create_dir(&path).is_ok() {
                return Some(PathOutcome::Chosen { path, system_has_asked: false });
            }
            self.refusal = format!("{} is not a folder, and cannot be made one. Choose another.", path.display());
            return None;
        }
        self.refusal = if path.is_dir() {
            "That is a folder. Add the name of a file.".into()
        } else if !folder.is_dir() || self.text.trim().ends_with(std::path::is_separator) {
            format!("There is no folder for {}. Choose another.", path.display())
        } else if !writing && !path.exists() {
            format!("There is no file {}. Choose another.", path.display())
        } else {
            return Some(PathOutcome::Chosen { path: self.request.completed(&path), system_has_asked: false });
        };
        None
    }

    /// True if a file was double-clicked.
    fn browse(&mut self, ui: &mut Ui) -> bool {
        let path = self.path();
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path).to_owned();
        let name = if folder == path { "".into() } else { path.file_name().unwrap_or_default().to_string_lossy() };
        self.listed.take_if(|listed| listed.0 != folder);
        let (_, entries) = self.listed.get_or_insert_with(|| (folder.clone(), list(&folder, self.request.endings)));
        let kept_name = if self.request.new_name.is_some() { &*name } else { "" };
        let mut chosen = false;
        widgets::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let into = |folder: &Path| {
                format!("{}{MAIN_SEPARATOR}{kept_name}", folder.display().to_string().trim_end_matches(MAIN_SEPARATOR))
            };
            if let Some(parent) = folder.parent()
                && widgets::list_row(ui, icon::ARROW_ELBOW_LEFT_UP, "Up one folder", false).clicked()
            {
                self.text = into(parent);
            }
            let height = (ROW_HEIGHT * 8.0).min(ui.content_rect().height() * 0.3);
            let area = ScrollArea::vertical().id_salt(&folder).max_height(height).min_scrolled_height(height);
            area.auto_shrink(false).show_rows(ui, ROW_HEIGHT, entries.len(), |ui, shown| {
                for (is_file, entry) in &entries[shown] {
                    let row =
                        widgets::list_row(ui, if *is_file { icon::FILE } else { icon::FOLDER }, entry, *entry == name);
                    if row.clicked() {
                        chosen = *is_file && *entry == name && row.double_clicked();
                        self.text =
                            if *is_file { folder.join(entry).display().to_string() } else { into(&folder.join(entry)) };
                    }
                }
            });
        });
        chosen
    }
}

fn list(folder: &Path, endings: &[&str]) -> Vec<(bool, String)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut listed: Vec<_> = entries
        .filter_map(|entry| Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?)))
        .filter(|(is_file, name)| {
            !name.starts_with('.') && (!is_file || endings.iter().any(|ending| name.to_lowercase().ends_with(ending)))
        })
        .collect();
    listed.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    listed
}
