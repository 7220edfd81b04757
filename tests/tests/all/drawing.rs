//! What diagrams say, and that edits and Tidy leave them legible.

use ethogram_core::compile::compile;
use ethogram_core::edit::Document;
use ethogram_core::layout::{Diagram, Pos2, Vec2};
use ethogram_core::project::*;
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::Words;
use ethogram_core::{check, edit, file, layout};

fn xman() -> Project {
    file::from_text(include_str!("../../../samples/xman.ethogram.json")).unwrap()
}

fn drawn(project: &Project) -> Diagram {
    Diagram::of(&project.behaviours[0], None, Words::new(&Vocabulary::new(project)))
}

#[track_caller]
fn assert_apart(project: &Project) {
    let cards = drawn(project).cards;
    for (index, card) in cards.iter().enumerate() {
        let under = cards[..index].iter().find(|other| other.rect.intersects(card.rect));
        assert_eq!(under.map(|other| &other.name), None, "under {}", card.name);
    }
}

#[test]
fn a_node_that_grows_or_is_wrapped_keeps_its_place_and_covers_nothing() {
    let eat = xman().behaviours.swap_remove(0);
    for &id in eat.tree().unwrap().nodes.keys() {
        let mut document = Document::new(xman(), 1);
        let name = "A name that is long enough to fill all three of the lines that a card has";
        let rename = |it: &mut Behaviour, _: &mut Ids| edit::node_mut(it, id).map(|node| node.name = name.into());
        document.edit_behaviour("rename", eat.id, rename).unwrap();
        assert_apart(document.project());
        assert_eq!(document.project().behaviours[0].layout[&id], eat.layout[&id]);
        document.undo();
        assert_eq!(**document.project(), xman());

        let wrap = |it: &mut Behaviour, ids: &mut Ids| edit::wrap(it, ids, &[id], NodeKind::goal(None, None));
        let goal = document.edit_behaviour("wrap", eat.id, wrap).unwrap();
        assert_apart(document.project());
        assert_eq!(document.project().behaviours[0].layout[&goal], eat.layout[&id]);
    }
}

#[test]
fn a_row_that_is_lined_up_in_a_column_is_spread_out() {
    let mut project = xman();
    let row = drawn(&project).cards.into_iter().filter(|card| card.rect.center().y == 424.0);
    let row: Vec<_> = row.map(|card| (card.id, card.rect)).collect();
    layout::line_up(&mut project.behaviours[0], None, row.clone(), Vec2::X);
    assert_apart(&project);
    let x = |id: Id| project.behaviours[0].layout[&id].0;
    assert!(row.len() == 4 && row.iter().all(|card| x(card.0) == x(row[0].0)));
}

fn machine(count: usize, arrows: &[(usize, usize)]) -> (Project, Vec<Id>, Vec<Id>) {
    let (mut project, ids) = (xman(), &mut Ids::seeded(1));
    let mut life = Behaviour::new(ids.fresh(), "Life", Graph::Machine(Machine::default()));
    let add = |_| edit::add_state(&mut life, ids, None, StateKind::Plain, "", Pos2::ZERO).unwrap();
    let states: Vec<Id> = (0..count).map(add).collect();
    let link = |(number, &(from, to)): (usize, &(usize, usize))| {
        let id = edit::link(&mut life, ids, states[from], Some(states[to])).unwrap();
        let transition = edit::transition_mut(&mut life, id).unwrap();
        transition.trigger = Trigger::After((number + 1).to_string().as_str().into());
        transition.when = ["sees(Food)", "power < 30 and not sees(Food)", "touching(Food)"][number % 3].into();
        id
    };
    let transitions = arrows.iter().enumerate().map(link).collect();
    project.behaviours.insert(0, life);
    (project, states, transitions)
}

#[test]
fn tidy_leaves_nothing_on_anything_else_in_a_dense_machine() {
    let from = [0, 1, 1, 2, 3, 3, 2, 4, 5, 2, 6, 6, 0, 3, 4, 2, 3, 5];
    let to = [1, 0, 2, 3, 2, 4, 4, 5, 0, 6, 1, 2, 2, 7, 7, 7, 3, 4];
    let (mut project, ..) = machine(8, &from.into_iter().zip(to).collect::<Vec<_>>());
    layout::tidy(&mut project.behaviours[0]);
    assert_apart(&project);
    assert_eq!(drawn(&project).clutter(), 0.0);
}

#[test]
fn what_is_disabled_compiles_and_is_checked_as_if_it_were_deleted() {
    let (project, states, transitions) = machine(3, &[(0, 1), (1, 2), (2, 0), (1, 0)]);
    for id in states.into_iter().chain(transitions) {
        let (mut disabled, mut deleted) = (project.clone(), project.clone());
        edit::toggle_disabled(&mut disabled.behaviours[0], id).unwrap();
        edit::delete(&mut deleted.behaviours[0], &[id]).unwrap();
        let program = |project: &Project| ethogram_codegen::to_json(&compile(project, Some("Life")).unwrap());
        assert_eq!(program(&disabled), program(&deleted));
        assert_ne!(program(&disabled), program(&project));
        assert_eq!(check::check(&disabled), check::check(&deleted));
        assert_eq!(file::from_text(&file::to_text(&disabled)).unwrap(), disabled);
    }
}

#[test]
fn labels_have_units_and_read_as_sentences() {
    let project = xman();
    let vocabulary = Vocabulary::new(&project);
    let says = |kind| Words::new(&vocabulary).does(&kind);
    let with = |name: &str, parameter: &str, value: &str| Invocation::new(name, &[(parameter, value)]);
    assert_eq!(says(NodeKind::Action(with("look_around", "seconds", "2.5"))), "Look around for 2.5 s");
    assert_eq!(says(NodeKind::Action(with("make_noise", "loudness", "8"))), "Make noise 8 tiles");
    assert_eq!(says(NodeKind::Call(with("Search a place", "spot", "clue"))), "Search a place (spot: clue)");
    assert_eq!(says(NodeKind::Condition("time_since_seen(Food) > 1".into())), "Time since Food was seen above 1 s");
    assert_eq!(says(NodeKind::Condition("hero != nothing".into())), "Hero exists");
    assert_eq!(says(NodeKind::Condition("hero == nothing".into())), "Hero does not exist");
}

#[test]
fn a_level_with_ways_in_stays_compact_and_its_histories_are_marked() {
    let scxml = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" initial="off">
        <state id="on"><history id="hd" type="deep"/><history id="hs"/><state id="idle"/>
            <transition event="again" target="idle"/></state>
        <state id="off"><transition event="deep" target="hd"/><transition event="shallow" target="hs"/></state>
    </scxml>"#;
    let behaviour = &ethogram_core::import::from_scxml(scxml).unwrap().behaviours[0];
    let on = behaviour.machine().unwrap().states.values().find(|state| state.name == "on").unwrap();
    let inside = Diagram::of(behaviour, Some(on.id), Words::plain());
    let titles: Vec<&str> = inside.cards.iter().map(|card| card.title.lines[0].as_str()).collect();
    assert_eq!(titles[..3], ["H* · hd", "H · hs", "idle"]);
    assert!(inside.clutter() == 0.0 && inside.bounds().width() < 900.0);
}

/// A pen that sets labels as large as the canvas does at 40% zoom.
struct FromAfar;

impl layout::Pen for FromAfar {
    fn rect(&mut self, _: layout::Rect, _: f32, _: Option<layout::Ink>, _: Option<layout::Line>) {}
    fn curve(&mut self, _: layout::Curve, _: layout::Line) {}
    fn triangle(&mut self, _: [Pos2; 3], _: layout::Ink) {}
    fn text(&mut self, _: Pos2, _: f32, _: &str, _: layout::Face, _: layout::Ink) {}
    fn scale(&self, _: layout::Face) -> f32 {
        1.7
    }
}

#[test]
fn a_label_that_is_set_large_is_shortened_to_keep_its_place() {
    let link = &drawn(&machine(2, &[(0, 1), (1, 0)]).0).links[1];
    let (label, place) = layout::label_as_set(&FromAfar, link);
    assert!(label.lines[0].starts_with("after 2 s") && label.lines.last().unwrap().ends_with('…'));
    assert!(place.width() < link.label_rect.width() * 1.4 && place.height() < link.label_rect.height() * 1.7);
}
