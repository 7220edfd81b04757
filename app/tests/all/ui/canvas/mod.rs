//! Every gesture on the canvas, each with its undo.

mod composing;
mod machines;
mod orders;
mod random;
mod safety;
mod settings;
mod trees;
mod view;

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Vec2, vec2};
use egui_kittest::kittest::NodeT;
use ethogram_core::edit::broken_invariant;
use ethogram_core::import::from_gobt;
use ethogram_core::project::*;
use ethogram_core::words::Words;
use ethogram_core::{edit, layout};

use super::driver::Driver;

fn open_tree(gobt: &str) -> Driver {
    Driver::with_project(from_gobt(gobt).unwrap())
}

/// Calm ⇄ Alert, which holds Look → Chase; and Rest, on its own. There is also a tree, to be called.
fn guard() -> Project {
    let (mut project, ids) = (from_gobt("(Hungry, Eat, Chew)").unwrap(), &mut Ids::seeded(99));
    let mut mind = Behaviour::new(ids.fresh(), "Mind", Graph::Machine(Machine::default()));
    let mut add = |name, level| edit::add_state(&mut mind, ids, level, StateKind::Plain, name, Pos2::ZERO).unwrap();
    let [calm, alert, _] = ["Calm", "Alert", "Rest"].map(|name| add(name, None));
    let [look, chase] = ["Look", "Chase"].map(|name| add(name, Some(alert)));
    for (from, to) in [(calm, alert), (alert, calm), (look, chase)] {
        let transition = edit::link(&mut mind, ids, from, Some(to)).unwrap();
        edit::transition_mut(&mut mind, transition).unwrap().trigger = Trigger::After("1".into());
    }
    layout::tidy(&mut mind);
    project.main = Some(mind.name.clone());
    project.behaviours.insert(0, mind);
    project
}

impl Driver {
    fn open_behaviour(&self) -> &Behaviour {
        self.editor().workspace.behaviour().unwrap()
    }

    /// Makes a gesture, and shows that it is one step, which is undone and redone exactly.
    #[track_caller]
    fn undoably(&mut self, gesture: impl FnOnce(&mut Self)) {
        let before = self.project();
        gesture(self);
        let after = self.project();
        assert!(before != after, "nothing changed. On show: {:#?}", self.labels());
        assert_eq!(after.behaviours.iter().find_map(broken_invariant), None);
        self.ctrl(Key::Z);
        assert!(self.project() == before, "one undo does not take it back");
        self.ctrl(Key::Y);
        assert!(self.project() == after, "redo does not bring it back");
    }

    #[track_caller]
    fn part(&self, name: &str) -> Id {
        let behaviour = self.open_behaviour();
        *behaviour.layout.keys().find(|&&id| Words::plain().part(behaviour, id).unwrap() == name).unwrap()
    }

    #[track_caller]
    fn spot(&self, name: &str) -> Pos2 {
        edit::centre_of(self.open_behaviour(), self.part(name))
    }

    fn selected_names(&self) -> Vec<String> {
        let names =
            self.editor().workspace.selection.iter().filter_map(|&id| Words::plain().part(self.open_behaviour(), id));
        let mut names: Vec<String> = names.collect();
        names.sort();
        names
    }

    #[track_caller]
    fn middle(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    #[track_caller]
    fn description(&self, label: &str) -> String {
        self.find(label).accesskit_node().description().unwrap_or_default()
    }

    /// Near the bottom left corner of the canvas.
    fn empty_space(&self) -> Pos2 {
        self.rect("Canvas").left_bottom() + vec2(100.0, -50.0)
    }

    #[track_caller]
    fn drag_onto(&mut self, from: &str, to: &str) {
        self.drag(self.middle(from), self.middle(to));
    }

    #[track_caller]
    fn drag_by(&mut self, label: &str, by: Vec2) {
        self.drag(self.middle(label), self.middle(label) + by);
    }

    /// Begins a drag and does not let go.
    fn hold(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.hover_at(from);
        self.harness.event(Event::PointerButton {
            pos: from,
            button: PointerButton::Primary,
            pressed: true,
            modifiers,
        });
        (1..=4).for_each(|step| self.harness.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.harness.run_steps(3);
    }

    fn let_go(&mut self, at: Pos2) {
        self.button(at, PointerButton::Primary, false);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    fn drag_with(&mut self, modifiers: Modifiers, from: Pos2, to: Pos2) {
        self.hold(from, to, modifiers);
        self.let_go(to);
    }

    pub fn double_click_at(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        self.harness.run_steps(8);
        for _ in 0..2 {
            let event = |pressed| Event::PointerButton {
                pos: at,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            };
            self.harness.input_mut().events.extend([event(true), event(false)]);
            self.harness.step();
        }
        self.settle();
    }

    /// Selects a part and presses a key. If that opens a list, it chooses from it.
    #[track_caller]
    fn with_selected(&mut self, label: &str, key: Key, choice: &str) {
        self.click(label);
        self.key(key);
        if !choice.is_empty() {
            self.enter(choice);
        }
    }

    /// What the window would put on the system's clipboard.
    fn clipboard_after(&mut self, event: Event) -> Option<String> {
        self.harness.event(event);
        self.harness.step();
        let copied = self.harness.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        self.settle();
        copied
    }

    fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }
}
