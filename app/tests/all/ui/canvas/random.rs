//! Seeded gestures at random.

use ethogram_runtime::internal::Random;

use super::*;

const GESTURES: usize = 80;
const WORDS: [&str; 12] =
    ["goal", "state", "or", "not", "prio", "history", "final", "parallel", "note", "frame", "a", "日本"];
const KEYS: [Key; 22] = {
    use Key::*;
    [Space, Space, Enter, Backspace, Delete, F2, Escape, W, K, L, M, S, D, C, E, U, T, Q, N, ArrowLeft, ArrowDown, Home]
};

struct Monkey {
    driver: Driver,
    random: Random,
    clipboard: String,
}

impl Monkey {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.bits() as usize % items.len()]
    }

    /// Mostly on something that is drawn.
    fn point(&mut self) -> Pos2 {
        use egui_kittest::kittest::Queryable;
        let area = self.driver.editor().panels.diagram.area().shrink(16.0);
        let buttons = self.driver.harness.query_all_by_role(egui::accesskit::Role::Button);
        let mut points: Vec<Pos2> = buttons.map(|node| node.rect().center()).filter(|&at| area.contains(at)).collect();
        for _ in 0..=points.len() / 5 {
            let [x, y] = [0; 2].map(|_| (self.random.bits() % 100) as f32 / 100.0);
            points.push(area.lerp_inside(vec2(x, y)));
        }
        self.pick(&points)
    }

    fn gesture(&mut self) {
        let modifiers = self.pick(&[Modifiers::NONE, Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT]);
        let (from, to, key, word) = (self.point(), self.point(), self.pick(&KEYS), self.pick(&WORDS));
        let driver = &mut self.driver;
        match self.random.bits() % 16 {
            0..=2 => driver.click_at(from),
            3 => driver.double_click_at(from),
            4..=7 => driver.drag_with(modifiers, from, to),
            8 => {
                driver.hold(from, to, modifiers);
                driver.ctrl(Key::Z);
                driver.let_go(to);
            }
            9 => self.clipboard = driver.clipboard_after(Event::Copy).unwrap_or_default(),
            10 => driver.paste(&self.clipboard),
            _ => {
                driver.click_at(from);
                driver.keys(modifiers, key);
            }
        }
        if driver.shows("besides what you can see here") {
            driver.click("Delete");
        }
        while driver.labels().iter().any(|label| label.starts_with("Search for "))
            || driver.has("New name")
            || driver.has("Text of the note")
        {
            driver.enter(word);
            if driver.shows("Nothing matches.") {
                driver.key(Key::Escape);
            }
        }
    }
}

fn survives(project: Project, seed: u64) {
    let mut monkey = Monkey {
        driver: Driver::with_project(project.clone()),
        random: Random::seeded(seed),
        clipboard: String::new(),
    };
    for gesture in 0..GESTURES {
        monkey.gesture();
        assert_eq!(monkey.driver.project().behaviours.iter().find_map(broken_invariant), None, "gesture {gesture}");
    }
    let drawn = monkey.driver.project();
    assert!(ethogram_core::file::from_text(&ethogram_core::file::to_text(&drawn)).unwrap() == *drawn);
    let document = &mut monkey.driver.editor_mut().workspace.document;
    let steps = std::iter::from_fn(|| document.undo().then_some(())).count();
    assert!(steps > GESTURES / 8, "only {steps} gestures changed anything");
    assert!(**document.project() == project);
}

#[test]
fn random_gestures_never_break_a_tree() {
    survives(from_gobt("(A & B | C, Top, (D, Inner, E && F))").unwrap(), 1);
}

#[test]
fn random_gestures_never_break_a_machine() {
    survives(guard(), 2);
}
