//! A designer at the editor. Controls are found by their accessible labels, and worked with real input events.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use ethogram::editor::{Editor, Surroundings};
use ethogram_core::Project;
use tempfile::TempDir;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

thread_local! {
    /// So that a test has the same luck every time, and its editors do not make the same ids.
    static NEXT_SEED: Cell<u64> = const { Cell::new(1000) };
}

pub struct Driver {
    pub harness: Harness<'static, Option<Editor>>,
    /// For the test's files. It outlives the editor.
    folder: TempDir,
}

impl Driver {
    /// At the welcome view.
    pub fn new() -> Self {
        Self::with_data_folder(None)
    }

    pub fn with_data_folder(data_folder: Option<&Path>) -> Self {
        Self::with_surroundings(Surroundings { data_folder: data_folder.map(Path::to_owned), ..Default::default() })
    }

    pub fn with_surroundings(mut surroundings: Surroundings) -> Self {
        surroundings.seed = Some(NEXT_SEED.replace(NEXT_SEED.get() + 1000));
        let frame = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| match editor {
            Some(editor) => {
                let whole = egui::UiBuilder::new().max_rect(ui.content_rect());
                let mut window = egui::Ui::new(ui.ctx().clone(), egui::Id::new("window"), whole);
                editor.ui(&mut window);
            }
            None => *editor = Some(Editor::new(ui.ctx(), surroundings.clone())),
        };
        let harness = Harness::builder().with_size([1600.0, 1000.0]).with_step_dt(0.1).build_ui_state(frame, None);
        let mut driver = Self { harness, folder: TempDir::new().unwrap() };
        driver.settle();
        driver
    }

    pub fn with_project(project: Project) -> Self {
        let mut driver = Self::new();
        driver.editor_mut().start(project);
        driver.settle();
        driver
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state().as_ref().unwrap()
    }

    pub fn editor_mut(&mut self) -> &mut Editor {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn project(&self) -> Arc<Project> {
        self.editor().workspace.project()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs frames until the checker has caught up and the layout has come to rest.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.wait_until("the editor to catch up", |driver| !driver.editor().is_busy());
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !done(self) {
            assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}. On show: {:#?}", self.labels());
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
    }

    /// Every label and text on show.
    pub fn labels(&self) -> Vec<String> {
        self.harness.query_all_by(|node| node.role() != Role::TextRun).filter_map(|node| text_of(&node)).collect()
    }

    /// Where this text was drawn in the last frame, whether or not it is a control's.
    pub fn painted(&self, text: &str) -> Vec<Rect> {
        let place = |shape: &egui::epaint::ClippedShape| match &shape.shape {
            egui::Shape::Text(drawn) if drawn.galley.text() == text => {
                Some(drawn.galley.rect.translate(drawn.pos.to_vec2()))
            }
            _ => None,
        };
        self.harness.output().shapes.iter().filter_map(place).collect()
    }

    pub fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.contains(text))
    }

    /// The control with this label. Of several it is the last, which is the one in an open menu or dialog.
    #[track_caller]
    pub fn find<'a>(&'a self, label: &'a str) -> Node<'a> {
        let mut controls =
            self.harness.query_all_by_label(label).filter(|node| node.accesskit_node().role() != Role::Label);
        let Some(control) = controls.next_back() else {
            panic!("no control is labelled {label:?} among {:#?}", self.labels())
        };
        control
    }

    /// What a field or drop-down holds.
    #[track_caller]
    pub fn value(&self, label: &str) -> String {
        self.find(label).value().unwrap_or_default()
    }

    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.find(label).rect()
    }

    /// Scrolls to the control first, if it is in something that scrolls.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.find(label).scroll_to_me();
        self.harness.run_steps(3);
        self.click_at(self.rect(label).center());
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.press_at(at, PointerButton::Primary);
    }

    #[track_caller]
    pub fn right_click(&mut self, label: &str) {
        self.press_at(self.rect(label).center(), PointerButton::Secondary);
    }

    fn press_at(&mut self, at: Pos2, button: PointerButton) {
        self.harness.hover_at(at);
        self.button(at, button, true);
        self.button(at, button, false);
        self.settle();
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, PointerButton::Primary, true);
        (1..=4).for_each(|step| self.harness.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.keys(Modifiers::NONE, key);
    }

    pub fn ctrl(&mut self, key: Key) {
        self.keys(Modifiers::COMMAND, key);
    }

    pub fn keys(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Tabs to a control, as somebody with no pointer would.
    #[track_caller]
    pub fn tab_to(&mut self, label: &str) {
        for _ in 0..20 {
            if self.find(label).is_focused() {
                return;
            }
            self.key(Key::Tab);
        }
        panic!("Tab does not reach {label}");
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    /// Types, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.key(Key::Enter);
    }

    /// Replaces what a text or number field holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.ctrl(Key::A);
        self.enter(text);
    }

    /// Opens a drop-down and clicks an item, searching for it if the list is long.
    #[track_caller]
    pub fn choose(&mut self, drop_down: &str, item: &str) {
        self.click(drop_down);
        if self.has("Search the list") {
            self.type_text(item);
        }
        self.click_at(self.rect(item).center());
    }

    /// Through the palette.
    pub fn command(&mut self, label: &str) {
        self.ctrl(Key::K);
        self.enter(label);
    }

    /// Answers the path box with a file in the test's folder.
    pub fn give_path(&mut self, name: &str) -> PathBuf {
        assert!(self.has("File path"), "no path is asked for among {:#?}", self.labels());
        let path = self.path(name);
        self.enter(path.to_str().unwrap());
        path
    }
}

fn text_of(node: &Node<'_>) -> Option<String> {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value() } else { node.label() }
}
