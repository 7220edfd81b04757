use emath::{Pos2, pos2};
use ethogram_compiler::words::Words;
use ethogram_model::project::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::import::from_gobt;
use crate::layout;
use crate::layout::Diagram;

const WHEN: Slot = Slot::Side(Side::Condition);
const DO: Slot = Slot::Side(Side::Action);

fn project(gobt: &str) -> Project {
    from_gobt(gobt).unwrap()
}

fn tree(gobt: &str) -> Behaviour {
    project(gobt).behaviours.remove(0)
}

fn named(behaviour: &Behaviour, name: &str) -> Id {
    let parts = behaviour.layout.keys().copied();
    parts.into_iter().find(|&id| Words::plain().part(behaviour, id).unwrap() == name).unwrap()
}

/// `G(A, AND(B, C))`, from the root.
fn outline(behaviour: &Behaviour) -> String {
    fn write(tree: &Tree, id: Id) -> String {
        let children: Vec<_> = tree.nodes[&id].kind.children().iter().map(|&(_, child)| write(tree, child)).collect();
        let name = Words::plain().node(&tree.nodes[&id]);
        if children.is_empty() { name } else { format!("{name}({})", children.join(", ")) }
    }
    assert_eq!(broken_invariant(behaviour), None);
    let tree = behaviour.tree().unwrap();
    tree.root.map(|root| write(tree, root)).unwrap_or_default()
}

fn machine(ids: &mut Ids, states: &[(&str, Option<&str>, StateKind)]) -> Behaviour {
    let mut behaviour = Behaviour::new(ids.fresh(), "Mind", Graph::Machine(Machine::default()));
    for &(name, inside, kind) in states {
        let level = inside.map(|name| named(&behaviour, name));
        add_state(&mut behaviour, ids, level, kind, name, Pos2::ZERO).unwrap();
    }
    behaviour
}

#[test]
fn deleting_follows_the_thesis() {
    let after = |name: &str| {
        let mut behaviour = tree("((A & B, Inner, C) | D | E, Top, F)");
        let part = named(&behaviour, name);
        delete(&mut behaviour, &[part]).unwrap();
        assert_eq!(
            behaviour.layout.len(),
            behaviour.tree().unwrap().root.map_or(0, |root| behaviour.tree().unwrap().branch(root).len())
        );
        outline(&behaviour)
    };
    assert_eq!(after("Top"), "");
    assert_eq!(after("Inner"), "Top(OR(D, E), F)");
    assert_eq!(after("A"), "Top(OR(Inner(B, C), D, E), F)");
    assert_eq!(after("F"), "Top(OR(Inner(AND(A, B), C), D, E))");
}

#[test]
fn a_second_child_on_one_side_joins_the_first_under_and() {
    let (mut behaviour, ids) = (tree("(A, Top, B)"), &mut Ids::seeded(9));
    for name in ["x", "y"] {
        let new = add_node(&mut behaviour, ids, NodeKind::Condition(name.into()), pos2(5000.0, 0.0)).unwrap();
        let top = named(&behaviour, "Top");
        connect(&mut behaviour, ids, top, WHEN, new).unwrap();
    }
    assert_eq!(outline(&behaviour), "Top(AND(A, X, Y), B)");
}

#[test]
fn a_connection_that_is_refused_says_why() {
    let behaviour = tree("((A, Inner, _), Top, B)");
    let why = |parent, child| {
        can_connect(behaviour.tree().unwrap(), named(&behaviour, parent), DO, named(&behaviour, child)).unwrap_err().0
    };
    assert_eq!(why("Inner", "Top"), "“Top” is above “Inner”, so this would make a loop. Detach it first.");
    assert_eq!(why("A", "B"), "Nothing can hang below “A”. Wrap it in a goal or a group first.");
    assert_eq!(why("Top", "B"), "“B” already hangs there.");
}

#[test]
fn hanging_the_root_below_a_new_node_makes_that_the_root() {
    let (mut behaviour, ids) = (tree("(A, Top, B)"), &mut Ids::seeded(9));
    let (not, top) =
        (add_node(&mut behaviour, ids, NodeKind::Not(None), Pos2::ZERO).unwrap(), named(&behaviour, "Top"));
    connect(&mut behaviour, ids, not, Slot::Only, top).unwrap();
    assert_eq!(outline(&behaviour), "Not(Top(A, B))");
}

#[test]
fn a_transition_has_several_targets_only_in_different_regions() {
    let (plain, ids) = (StateKind::Plain, &mut Ids::seeded(1));
    let states = [
        ("Idle", None, plain),
        ("Both", None, StateKind::Parallel),
        ("Legs", Some("Both"), plain),
        ("Voice", Some("Both"), plain),
        ("Walk", Some("Legs"), plain),
        ("Run", Some("Legs"), plain),
        ("Shout", Some("Voice"), plain),
    ];
    let mut behaviour = machine(ids, &states);
    let [idle, both, walk, run, shout] = ["Idle", "Both", "Walk", "Run", "Shout"].map(|name| named(&behaviour, name));
    let transition = link(&mut behaviour, ids, idle, Some(walk)).unwrap();
    for target in [idle, both, walk, run] {
        assert!(retarget(&mut behaviour, transition, None, target).is_err());
    }
    retarget(&mut behaviour, transition, None, shout).unwrap();
    delete(&mut behaviour, &[walk]).unwrap();
    assert_eq!(transition_mut(&mut behaviour, transition).unwrap().targets, [shout]);
    delete(&mut behaviour, &[both]).unwrap();
    assert!(state_mut(&mut behaviour, idle).unwrap().transitions.is_empty());
}

#[test]
fn wrapping_and_reordering_states_keep_where_the_machine_starts() {
    let ids = &mut Ids::seeded(1);
    let mut behaviour = machine(ids, &["A", "B", "C"].map(|name| (name, None, StateKind::Plain)));
    let [a, b, c] = ["A", "B", "C"].map(|name| named(&behaviour, name));
    change_rank(&mut behaviour, a, 1).unwrap();
    let wrapper = wrap_states(&mut behaviour, ids, &[a, b], StateKind::Plain).unwrap();
    let machine = behaviour.machine().unwrap();
    assert_eq!((&machine.top[..], &machine.initial[..]), (&[wrapper, c][..], &[wrapper][..]));
    assert_eq!(
        (&machine.states[&wrapper].children[..], &machine.states[&wrapper].initial[..]),
        (&[b, a][..], &[a][..])
    );
}

#[test]
fn a_clip_brings_along_only_what_it_uses_and_the_target_lacks() {
    let (source, mut target) = (project("((A & B, Inner, C), Top, D)"), project("(A, Other, _)"));
    let copied = Clip::of(&source, &source.behaviours[0], &[named(&source.behaviours[0], "Inner")]).unwrap();
    let (clip, into, ids) = (Clip::from_text(&copied.to_text()).unwrap(), target.behaviours[0].id, &mut Ids::seeded(9));
    assert_eq!(clip.bring_along(&mut target, into, ids).brought, ["the sensor “B”", "the action “C”"]);
    assert_eq!(clip.lacking(&target, into), Lacking::default());
    let behaviour = &mut target.behaviours[0];
    let (pasted, other) = (clip.paste(behaviour, ids, None, Pos2::ZERO).unwrap(), named(behaviour, "Other"));
    connect(behaviour, ids, other, DO, pasted[0]).unwrap();
    assert_eq!(outline(behaviour), "Other(A, Inner(AND(A, B), C))");
    assert!(ethogram_compiler::compile::compile(&target, None).is_ok());
    assert!(Clip::from_text(&ethogram_model::file::to_text(&source)).is_err());
}

#[test]
fn copied_states_speak_of_each_other_and_not_of_their_originals() {
    let (mut project, ids) = (starting_project(), &mut Ids::seeded(3));
    let [a, b] = ["A", "B"].map(|name| named(&project.behaviours[1], name));
    let transition = link(&mut project.behaviours[1], ids, b, Some(a)).unwrap();
    transition_mut(&mut project.behaviours[1], transition).unwrap().when = "in_state(C) or in_state(A)".into();
    let clip = Clip::of(&project, &project.behaviours[1], &[b]).unwrap();
    let pasted = clip.paste(&mut project.behaviours[1], ids, None, Pos2::ZERO).unwrap();
    let copy = &state_mut(&mut project.behaviours[1], pasted[0]).unwrap().transitions[0];
    assert_eq!((copy.when.0.as_str(), &copy.targets[..]), ("in_state(`C 2`) or in_state(A)", &[a][..]));
}

#[test]
fn typing_is_one_step_and_a_change_that_comes_to_nothing_is_none() {
    let mut document = Document::new(project("(A, Top, B)"), 0);
    let write = |document: &mut Document, text: &str| {
        document.edit_merging("write", 1, |project, _| project.behaviours[0].note = text.into());
    };
    ["", "a", "ab", ""].into_iter().for_each(|text| write(&mut document, text));
    assert_eq!((document.undo_label(), document.is_dirty()), (None, false));
    ["a", "ab"].into_iter().for_each(|text| write(&mut document, text));
    assert!(document.is_dirty() && document.undo() && !document.is_dirty() && !document.undo());
}

/// The numbers choose an operation and what it works on.
fn random_edit(project: &mut Project, ids: &mut Ids, [operation, a, b, c]: [usize; 4]) -> Result<(), Refusal> {
    let source = project.clone();
    let behaviour = &mut project.behaviours[operation % 2];
    let transitions = behaviour.machine().into_iter().flat_map(|it| it.states.values()).flat_map(|it| &it.transitions);
    let parts: Vec<Id> = behaviour.layout.keys().copied().chain(transitions.map(|it| it.id)).collect();
    let [first, second, third] = [a, b, c].map(|n| parts.get(n % parts.len().max(1)).copied().unwrap_or(behaviour.id));
    let (at, slot) = (
        pos2((b % 900) as f32, (c % 900) as f32),
        [WHEN, DO, Slot::Only, Slot::Nth(c % 3), Slot::Nth(usize::MAX)][c % 5],
    );
    let kinds = [
        NodeKind::goal(None, None),
        group(GroupOp::Or),
        NodeKind::Priority { rows: Vec::new(), falls_through: true },
        NodeKind::WeightedChoice { options: Vec::new(), draws_again: false },
        NodeKind::Not(None),
        NodeKind::Condition("A".into()),
    ];
    let node = kinds[b % kinds.len()].clone();
    let state = [StateKind::Parallel, StateKind::Final, StateKind::DeepHistory].get(b % 6).copied().unwrap_or_default();
    let level = Some(third).filter(|id| c % 2 == 0 && behaviour.machine().is_some_and(|it| it.states.contains_key(id)));
    match (operation / 2 % 14, behaviour.tree().is_some()) {
        (0, _) => delete(behaviour, &[first]),
        (1, _) => match Clip::of(&source, behaviour, &[first, second]) {
            Some(clip) => clip.paste(behaviour, ids, level, at).map(drop),
            None => Ok(()),
        },
        (2, _) => {
            layout::tidy_parts(behaviour, level, &[first, second]);
            Ok(())
        }
        (3, true) => add_node(behaviour, ids, node, at).map(drop),
        (4, true) => disconnect(behaviour, first),
        (5, true) => reorder(behaviour, first, b % 4),
        (6, true) => dissolve(behaviour, first),
        (7, true) => change_kind(behaviour, first, node),
        (8, true) => wrap(behaviour, ids, &[first, third][..1 + c % 2], node).map(drop),
        (9, true) => insert_above(behaviour, first, second),
        (10, true) => make_root(behaviour, first),
        (11, true) => toggle_collapsed(behaviour, first),
        (_, true) => connect(behaviour, ids, first, slot, second),
        (3 | 4, _) => add_state(behaviour, ids, level, state, "", at).map(drop),
        (5, _) => retarget(behaviour, first, None, second),
        (6, _) => change_source(behaviour, first, second),
        (7, _) => change_state_kind(behaviour, first, state),
        (8, _) => wrap_states(behaviour, ids, &[first, third], state).map(drop),
        (9, _) => reparent(behaviour, &[first, second], level),
        (10, _) => make_initial(behaviour, first),
        (11, _) => change_rank(behaviour, first, b as isize % 3 - 1),
        (_, _) => link(behaviour, ids, first, Some(second)).map(drop),
    }
}

fn starting_project() -> Project {
    let mut project = project("((A & B, Inner, C) | D, Top, E && F)");
    let states = [("A", None), ("B", None), ("C", Some("B"))].map(|(name, inside)| (name, inside, StateKind::Plain));
    project.behaviours.push(machine(&mut Ids::seeded(5), &states));
    project
}

fn edits() -> impl proptest::strategy::Strategy<Value = Vec<[usize; 4]>> {
    proptest::collection::vec(proptest::array::uniform4(0..10_000_usize), 1..40)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_series_of_edits_keeps_the_invariants_and_undoes_exactly(edits in edits()) {
        let mut document = Document::new(starting_project(), 77);
        let mut history = vec![Project::clone(document.project())];
        for numbers in edits {
            _ = document.try_edit("edit", |project, ids| random_edit(project, ids, numbers));
            prop_assert_eq!(document.project().behaviours.iter().find_map(broken_invariant), None);
            history.push(Project::clone(document.project()));
        }
        history.dedup();
        for earlier in history.iter().rev().skip(1) {
            prop_assert!(document.undo() && **document.project() == *earlier);
        }
        prop_assert!(!document.undo() && !document.is_dirty());
        for later in &history[1..] {
            prop_assert!(document.redo() && **document.project() == *later);
        }
    }

    #[test]
    fn a_broken_graph_is_drawn_whole_and_can_be_edited(edits in edits(), damage in proptest::array::uniform6(0..100_usize)) {
        let mut project = starting_project();
        for (behaviour, pairs) in project.behaviours.iter_mut().zip([damage; 2]) {
            let parts: Vec<Id> = std::mem::take(&mut behaviour.layout).into_keys().chain([behaviour.id]).collect();
            for pair in pairs.chunks(2) {
                let (parent, child) = (parts[pair[0] % (parts.len() - 1)], parts[pair[1] % parts.len()]);
                match &mut behaviour.graph {
                    Graph::Drives(_) => {}
Graph::Tree(tree) => tree.nodes.get_mut(&parent).unwrap().kind = NodeKind::goal(Some(child), tree.root),
                    Graph::Machine(machine) => machine.states.get_mut(&parent).unwrap().children.push(child),
                    _ => {}
                }
            }
            if let Some(tree) = behaviour.tree() {
                prop_assert_eq!(Diagram::of(behaviour, None, Words::plain()).cards.len(), tree.nodes.len());
            }
            layout::tidy(behaviour);
        }
        let mut document = Document::new(project.clone(), 77);
        for numbers in edits {
            _ = document.try_edit("edit", |project, ids| random_edit(project, ids, numbers));
            document.project().behaviours.iter().for_each(|behaviour| _ = Diagram::of(behaviour, None, Words::plain()));
        }
        while document.undo() {}
        prop_assert!(**document.project() == project);
    }
}
