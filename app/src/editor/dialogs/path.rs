//! Asking for a file: by the system's dialog, or by a box of our own where there is none.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Context, ScrollArea, Ui};

use super::native::{self, Answer};
use super::{Body, Dialog, Outcome, buttons, entry};
use crate::editor::theme::{ROW_HEIGHT, icon};
use crate::editor::{Editor, widgets};

type WithPath = Box<dyn FnOnce(&mut Editor, &Context, PathBuf)>;

pub(in crate::editor) struct PathRequest {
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
    fn completed(&self, path: &Path) -> PathBuf {
        let has_ending =
            || path.extension().is_some_and(|own| self.endings[0].ends_with(&format!(".{}", own.display())));
        let mut completed = path.as_os_str().to_owned();
        if self.new_name.is_some() && !has_ending() {
            completed.push(self.endings[0]);
        }
        completed.into()
    }
}

impl Editor {
    /// `then` runs only once a file is chosen and, if that replaces one, the designer has agreed.
    pub(in crate::editor) fn ask_path(
        &mut self,
        ctx: &Context,
        request: PathRequest,
        then: impl FnOnce(&mut Editor, &Context, PathBuf) + 'static,
    ) {
        match if self.surroundings.native_dialogs { native::ask(&request) } else { Answer::NoDialog } {
            // The system's dialog has asked about the name that it was given, but not about a longer one.
            Answer::Chosen(path) if request.completed(&path) == path => then(self, ctx, path),
            Answer::Chosen(path) => self.agree_to_replace(ctx, request.completed(&path), Box::new(then)),
            Answer::Cancelled => {}
            Answer::NoDialog => {
                let text = request.folder.join(request.new_name.as_deref().unwrap_or("")).display().to_string();
                let (title, then) = (request.title.clone(), Some(Box::new(then) as WithPath));
                let path_box = PathBox { request, text, refusal: String::new(), listed: None, then };
                self.dialogs.push(Dialog::new(title, "", Body::Path(path_box)));
            }
        }
    }

    fn agree_to_replace(&mut self, ctx: &Context, path: PathBuf, then: WithPath) {
        if path.exists() {
            let text = format!("{} already exists. What it holds will be lost.", path.display());
            let question = Dialog::question("Replace the file?", text).cautious();
            self.dialogs.push(question.answer("Replace", |editor, ctx| then(editor, ctx, path)));
        } else {
            then(self, ctx, path);
        }
    }
}

pub(super) struct PathBox {
    request: PathRequest,
    text: String,
    refusal: String,
    /// A folder, and its folders and suitable files. Each says whether it is a file.
    listed: Option<(PathBuf, Vec<(bool, String)>)>,
    then: Option<WithPath>,
}

impl PathBox {
    pub fn ui(&mut self, ui: &mut Ui, opening: bool) -> Outcome {
        let entered = entry(ui, "File path", &mut self.text, &mut self.refusal, opening);
        let double_clicked = self.browse(ui);
        match buttons(ui, &[self.request.verb, "Cancel"], None).or((entered || double_clicked).then_some(0)) {
            Some(0) => self.accept(),
            Some(_) => Outcome::Closed,
            None => Outcome::Open,
        }
    }

    /// A name with no folder is in the one that was suggested.
    fn path(&self) -> PathBuf {
        let text = self.text.trim();
        let in_home = text.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        in_home.unwrap_or_else(|| self.request.folder.join(text))
    }

    fn accept(&mut self) -> Outcome {
        let (writing, path) = (self.request.new_name.is_some(), self.path());
        let folder = path.parent().unwrap_or(&path);
        if self.request.endings.is_empty() {
            // A new folder is made inside one that exists.
            if path.is_dir() || std::fs::create_dir(&path).is_ok() {
                let answer = |then: WithPath| Outcome::Answered(Box::new(move |editor, ctx| then(editor, ctx, path)));
                return self.then.take().map_or(Outcome::Closed, answer);
            }
            self.refusal = format!("{} is not a folder, and cannot be made one. Choose another.", path.display());
            return Outcome::Open;
        }
        self.refusal = if path.is_dir() {
            "That is a folder. Add the name of a file.".into()
        } else if !folder.is_dir() || self.text.trim().ends_with(std::path::is_separator) {
            format!("There is no folder for {}. Choose another.", path.display())
        } else if !writing && !path.exists() {
            format!("There is no file {}. Choose another.", path.display())
        } else {
            let (path, Some(then)) = (self.request.completed(&path), self.then.take()) else { return Outcome::Closed };
            return Outcome::Answered(Box::new(move |editor, ctx| match writing {
                true => editor.agree_to_replace(ctx, path, then),
                false => then(editor, ctx, path),
            }));
        };
        Outcome::Open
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
