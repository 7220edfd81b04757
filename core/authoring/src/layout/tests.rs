use ethogram_compiler::words::Words;
use ethogram_model::project::*;
use ethogram_runtime::internal::Random;

use super::text::Block;
use super::*;

const NAMES: [&str; 4] =
    ["Go", "Wait for the others to come back from the far side of the map", "見回りをして敵を探す", "Поиск еды"];

fn below(random: &mut Random, bound: usize) -> usize {
    random.bits() as usize % bound
}

fn random_tree(seed: u64, count: usize) -> Behaviour {
    let (mut random, mut ids, mut tree) = (Random::seeded(seed), Ids::seeded(seed), Tree::default());
    let mut loose: Vec<Id> = Vec::new();
    for _ in 0..count {
        let children = loose.split_off(loose.len().saturating_sub(below(&mut random, 7).saturating_sub(3)));
        let kind = match children[..] {
            [] => NodeKind::Condition("hungry".into()),
            [only] => NodeKind::goal(None, Some(only)),
            [first, second] => NodeKind::goal(Some(first), Some(second)),
            _ => NodeKind::Priority {
                rows: children.iter().map(|&child| Row::new("power > 10", child)).collect(),
                falls_through: true,
            },
        };
        loose.push(tree.insert(Node::new(ids.fresh(), NAMES[below(&mut random, 4)], kind)));
    }
    tree.root = loose.last().copied();
    Behaviour::new(ids.fresh(), "Tree", Graph::Tree(tree))
}

fn machine(states: &[(&str, Option<usize>)], arrows: &[(usize, usize)]) -> (Behaviour, Vec<Id>) {
    let (mut ids, mut machine, mut made) = (Ids::seeded(1), Machine::default(), Vec::<Id>::new());
    for &(name, inside) in states {
        made.push(machine.insert(inside.map(|index| made[index]), State::new(ids.fresh(), name)));
    }
    for &(from, to) in arrows {
        let transition = Transition::new(ids.fresh(), Trigger::Events(vec!["a_loud_noise".into()]), vec![made[to]]);
        machine.states.get_mut(&made[from]).unwrap().transitions.push(transition);
    }
    let mut behaviour = Behaviour::new(ids.fresh(), "Machine", Graph::Machine(machine));
    tidy(&mut behaviour);
    (behaviour, made)
}

fn diagram(behaviour: &Behaviour, level: Option<Id>) -> Diagram {
    Diagram::of(behaviour, level, Words::plain())
}

#[track_caller]
fn assert_apart(rects: impl IntoIterator<Item = Rect>) {
    let rects: Vec<Rect> = rects.into_iter().collect();
    for (index, first) in rects.iter().enumerate() {
        assert_eq!(rects[..index].iter().find(|second| first.intersects(**second)), None, "under {first}");
    }
}

fn cards_and_labels(diagram: &Diagram) -> impl Iterator<Item = Rect> {
    let worded = diagram.links.iter().filter(|link| link.label.size.x > 24.0);
    diagram.cards.iter().map(|card| card.rect).chain(worded.map(|link| link.label_rect))
}

#[test]
fn a_tidy_tree_has_no_overlaps_and_its_children_hang_in_order() {
    for seed in 0..40 {
        let mut behaviour = random_tree(seed, 60);
        tidy(&mut behaviour);
        assert_apart(cards_and_labels(&diagram(&behaviour, None)));
        for node in behaviour.tree().unwrap().nodes.values() {
            let spots: Vec<Spot> = node.kind.children().iter().map(|(_, child)| behaviour.layout[child]).collect();
            assert!(spots.is_sorted_by_key(|spot| spot.0));
            assert!(spots.iter().all(|spot| spot.1 > behaviour.layout[&node.id].1));
        }
    }
}

#[test]
fn tidying_a_branch_moves_nothing_else_and_covers_nothing() {
    for seed in 0..40 {
        let mut behaviour = random_tree(seed, 40);
        tidy(&mut behaviour);
        let tree = behaviour.tree().unwrap();
        let branch = tree.branch(tree.document_order()[seed as usize]);
        branch.iter().for_each(|&id| _ = behaviour.layout.insert(id, Spot(0, 100)));
        let before = behaviour.layout.clone();
        tidy_parts(&mut behaviour, None, &branch[..1]);
        assert_apart(diagram(&behaviour, None).cards.iter().map(|card| card.rect));
        assert!(before.iter().all(|(id, spot)| branch.contains(id) || behaviour.layout[id] == *spot));
    }
}

#[test]
fn a_tidy_machine_has_no_card_or_label_on_another() {
    for seed in 0..60 {
        let random = &mut Random::seeded(seed);
        let states: Vec<_> = (0..2 + below(random, 7)).map(|_| (NAMES[below(random, 4)], None)).collect();
        let count = states.len();
        let arrows: Vec<_> = (0..count * 3 / 2).map(|_| (below(random, count), below(random, count))).collect();
        assert_apart(cards_and_labels(&diagram(&machine(&states, &arrows).0, None)));
    }
}

#[test]
fn arrows_run_from_border_to_border_and_pairs_and_loops_lie_apart() {
    let drawn = diagram(&machine(&[("A", None), ("B", None)], &[(0, 1), (1, 0), (0, 0), (0, 0)]).0, None);
    for (index, link) in drawn.links.iter().enumerate() {
        for (end, card) in [(link.curve.start(), link.from), (link.curve.end(), link.to)] {
            assert!(drawn.cards[card].rect.signed_distance_to_pos(end).abs() < 2.0);
        }
        assert!(drawn.links[..index].iter().all(|other| other.curve.distance(link.curve.at(0.5)) > 16.0));
    }
}

#[test]
fn a_transition_across_levels_is_seen_from_both_ends() {
    let (behaviour, ids) = machine(&[("Calm", None), ("Alert", None), ("Sit", Some(0)), ("Chase", Some(1))], &[(2, 3)]);
    let seen = |level| {
        let diagram = diagram(&behaviour, level);
        let [link] = &diagram.links[..] else { panic!("one arrow is expected") };
        let ends = [link.from, link.to].map(|card| (diagram.cards[card].id, diagram.cards[card].shape));
        (ends, link.label.lines.join(" "))
    };
    let outer = [(ids[0], CardShape::State), (ids[1], CardShape::State)];
    assert_eq!(seen(None), (outer, "from Sit: on a loud noise → Chase".into()));
    assert_eq!(seen(Some(ids[0])).0, [(ids[2], CardShape::State), (ids[3], CardShape::Portal)]);
    assert_eq!(seen(Some(ids[1])).0, [(ids[2], CardShape::Portal), (ids[3], CardShape::State)]);
}

#[test]
fn a_very_deep_tree_is_laid_out_without_recursion() {
    let (mut ids, mut tree) = (Ids::seeded(0), Tree::default());
    for _ in 0..20_000 {
        tree.root = Some(tree.insert(Node::new(ids.fresh(), "", NodeKind::Not(tree.root))));
    }
    let mut behaviour = Behaviour::new(ids.fresh(), "Deep", Graph::Tree(tree));
    tidy(&mut behaviour);
    assert_eq!(behaviour.layout.len(), 20_000);
}

#[test]
fn text_wraps_at_spaces_and_ends_in_an_ellipsis_when_it_must() {
    let lines = |text: &str| Block::wrapped(Face::Title, text, 80.0, 2).lines;
    assert_eq!(lines("go_to_shelter"), ["go_to_", "shelter"]);
    assert_eq!(lines("Search for food"), ["Search for", "food"]);
    assert_eq!(lines("見回りをして敵を探してから帰る"), ["見回りをし", "て敵を探…"]);
    assert_eq!(lines("a\u{7}b\nc"), ["a b", "c"]);
}

#[test]
fn other_scripts_are_measured_and_broken_by_the_rules_of_unicode() {
    let lines = |text: &str| Block::wrapped(Face::Title, text, 80.0, 2).lines;
    // No line begins with a full stop, and none need end at a space.
    assert_eq!(lines("見回りをし。敵"), ["見回りを", "し。敵"]);
    assert_eq!(lines("A 見回りをして"), ["A 見回りを", "して"]);
    assert_eq!(lines("and/or/either"), ["and/or/eith", "er"]);
    let width = |text: &str| Face::Title.width(text);
    assert_eq!(width("שָׁלוֹם"), width("שלום"));
    assert_eq!(width("⌛"), width("敵"));
    assert!(width("ｱ") < width("ア"));
}
