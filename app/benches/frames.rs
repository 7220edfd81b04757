//! What a whole frame of the editor costs, UI and tessellation, with a small and a very large diagram open.

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, TouchPhase, vec2};
use ethogram::editor::{Editor, Surroundings};
use ethogram_core::layout;
use ethogram_core::project::*;

const FRAMES: usize = 240;
const SIZES: [usize; 2] = [200, 10_000];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Tree,
    Fan,
    Machine,
}

/// Goals over groups of four, with conditions for leaves.
fn tree(ids: &[Id]) -> Graph {
    let (mut tree, mut next) = (Tree { root: Some(ids[0]), ..Tree::default() }, 1);
    for (index, &id) in ids.iter().enumerate() {
        let children = &ids[next.min(ids.len())..(next + if index % 2 == 0 { 2 } else { 4 }).min(ids.len())];
        next += children.len();
        tree.insert(match *children {
            [] => Node::new(id, "", NodeKind::Condition(format!("level < {index}").as_str().into())),
            [when, then] => Node::new(id, &format!("Goal {index}"), NodeKind::goal(Some(when), Some(then))),
            _ => Node::new(id, "", NodeKind::group(GroupOp::And, None, false, children.into())),
        });
    }
    Graph::Tree(tree)
}

/// One group over all the rest, whose wires all pass through any view of it.
fn fan(ids: &[Id]) -> Graph {
    let mut tree = Tree { root: Some(ids[0]), ..Tree::default() };
    tree.insert(Node::new(ids[0], "", NodeKind::group(GroupOp::And, None, false, ids[1..].into())));
    ids[1..].iter().for_each(|&id| _ = tree.insert(Node::new(id, "", NodeKind::Condition("level < 5".into()))));
    Graph::Tree(tree)
}

/// A square of states on one level, each leading to the one beside it and the one below it.
fn machine(ids: &[Id], fresh: &mut Ids) -> (Graph, Layout) {
    let (mut machine, mut spots, side) = (Machine::default(), Layout::new(), ids.len().isqrt());
    for (index, &id) in ids.iter().enumerate() {
        let mut state = State::new(id, &format!("State {index}"));
        let beside = ids.get(index + 1).filter(|_| (index + 1) % side != 0);
        for (seconds, &target) in ["1", "2"].into_iter().zip(beside.into_iter().chain(ids.get(index + side))) {
            state.transitions.push(Transition::new(fresh.fresh(), Trigger::After(seconds.into()), vec![target]));
        }
        spots.insert(machine.insert(None, state), Spot((index % side) as i32 * 260, (index / side) as i32 * 130));
    }
    (Graph::Machine(machine), spots)
}

/// With a part in the thick of it.
fn project(shape: Shape, size: usize) -> (Project, Id) {
    let mut fresh = Ids::seeded(1);
    let ids: Vec<Id> = (0..size).map(|_| fresh.fresh()).collect();
    let is_tree = shape != Shape::Machine;
    let (graph, spots) = match shape {
        Shape::Tree => (tree(&ids), Layout::new()),
        Shape::Fan => (fan(&ids), Layout::new()),
        Shape::Machine => machine(&ids, &mut fresh),
    };
    let mut behaviour = Behaviour::new(fresh.fresh(), "Large", graph);
    behaviour.layout = spots;
    if is_tree {
        layout::tidy(&mut behaviour);
    }
    let level = Sensor { name: "level".into(), ty: Type::Number, ..Sensor::default() };
    let mut project = Project::new(ModelSource::Own(GameModel { sensors: vec![level], ..GameModel::default() }));
    project.behaviours.push(behaviour);
    let side = size.isqrt();
    (project, ids[if is_tree { size / 4 } else { side * (side / 2) + side / 2 }])
}

struct Window {
    ctx: Context,
    editor: Editor,
}

impl Window {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let began = Instant::now();
        let mut output =
            self.ctx.run_ui(RawInput { screen_rect, events, ..RawInput::default() }, |ui| self.editor.ui(ui));
        output.textures_delta.clear();
        black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        began.elapsed()
    }

    fn settle(&mut self) {
        (0..3).for_each(|_| _ = self.frame(Vec::new()));
        while self.editor.is_busy() {
            std::thread::sleep(Duration::from_millis(10));
            self.frame(Vec::new());
        }
    }

    fn press(&mut self, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        self.frame(vec![event(true), event(false)]);
        self.settle();
    }

    fn button(&mut self, pos: Pos2, pressed: bool) -> Duration {
        self.frame(vec![Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        }])
    }

    /// At 100% zoom, with the pointer on a selected part in the middle.
    fn open(shape: Shape, size: usize) -> Self {
        let (ctx, (project, part)) = (Context::default(), project(shape, size));
        let mut window = Self { editor: Editor::new(&ctx, Surroundings::default()), ctx };
        let behaviour = project.behaviours[0].id;
        window.editor.start(project);
        window.editor.workspace.reveal(behaviour, Some(part));
        window.settle();
        window.press(Key::F);
        assert_eq!(window.editor.panels.diagram.zoom(), 1.0);
        window.frame(vec![Event::PointerMoved(window.editor.panels.diagram.area().center())]);
        window
    }
}

/// The median and the slowest frame in milliseconds.
type Times = [f64; 2];

/// The windows take turns, to meet the same noise. `event` is given a number that swings between -1 and 1.
fn measure(windows: &mut [Window; 2], event: impl Fn(f32) -> Event) -> [Times; 2] {
    const TURN: usize = 10;
    let mut times = [Vec::new(), Vec::new()];
    for first in (0..FRAMES).step_by(TURN) {
        for (window, times) in windows.iter_mut().zip(&mut times) {
            times.extend((first..first + TURN).map(|frame| window.frame(vec![event((frame as f32 * 0.1).cos())])));
        }
    }
    times.map(|mut times| {
        times.sort();
        [times[FRAMES / 2], times[FRAMES - 1]].map(|time| time.as_secs_f64() * 1000.0)
    })
}

const CASES: [&str; 5] =
    ["panning at 100%", "dragging at 100%", "letting go (one edit)", "panning, fitted", "zooming, fitted"];

fn cases(shape: Shape) -> [[Times; 2]; 5] {
    let windows = &mut SIZES.map(|size| Window::open(shape, size));
    let middle = windows[0].editor.panels.diagram.area().center();
    let pan = |swing: f32| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(8.0 * swing, 0.0),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    let panning = measure(windows, pan);
    for window in &mut *windows {
        window.press(Key::F);
        window.button(middle, true);
    }
    let dragging = measure(windows, |swing| Event::PointerMoved(middle + vec2(24.0 + 8.0 * swing, 24.0)));
    let letting_go = windows.each_mut().map(|window| {
        let time = window.button(middle + vec2(24.0, 24.0), false);
        assert_eq!(window.editor.workspace.document.undo_label(), Some("move"));
        window.settle();
        window.press(Key::Home);
        [time.as_secs_f64() * 1000.0; 2]
    });
    [panning, dragging, letting_go, measure(windows, pan), measure(windows, |swing| Event::Zoom(1.0 + 0.04 * swing))]
}

fn main() {
    println!("| Diagram | Frame | 200 parts | 10,000 parts | Slowest of 10,000 | Ratio | Ratio to 200 at 100% |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for shape in [Shape::Tree, Shape::Fan, Shape::Machine] {
        let all = cases(shape);
        for (case, [[small, _], [large, slowest]]) in CASES.iter().zip(all) {
            let (ratio, to_working) = (large / small, large / all[0][0][0]);
            println!(
                "| {shape:?} | {case} | {small:.2} ms | {large:.2} ms | {slowest:.1} ms | {ratio:.1} | {to_working:.1} |"
            );
        }
    }
}
