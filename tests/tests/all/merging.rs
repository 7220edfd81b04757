//! Separate edits to one project merge under git with no conflict.

use std::fs;
use std::path::Path;
use std::process::Command;

use ethogram_core::project::{Behaviour, Graph, Id, Ids, Invocation, NodeKind, Slot, Spot, StateKind, Tree};
use ethogram_core::{Project, check, edit, file, layout};
use ethogram_runtime::internal::Random;
use ethogram_tests::random;

const PAIRS: usize = 200;

/// One designer's work.
struct Designer {
    random: Random,
    ids: Ids,
}

impl Designer {
    fn new(seed: u64) -> Self {
        Self { random: Random::seeded(seed), ids: Ids::seeded(seed) }
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.between(0, items.len() as u64 - 1) as usize]
    }

    fn add_below(&mut self, behaviour: &mut Behaviour, group: Id, place: usize) {
        let (kind, slot) = (NodeKind::Action(Invocation::new("wave", &[])), Slot::Nth(place));
        let node = edit::add_node(behaviour, &mut self.ids, kind, edit::spot_below(behaviour, group, slot)).unwrap();
        layout::make_room(behaviour, None, &[node]);
        edit::connect(behaviour, &mut self.ids, group, slot, node).unwrap();
    }

    fn edit(&mut self, behaviour: &mut Behaviour) {
        let part = self.pick(&Vec::from_iter(behaviour.layout.keys().copied()));
        match (self.pick(&[0, 1, 2, 2]), &behaviour.graph) {
            (0, _) => _ = behaviour.layout.insert(part, Spot(-4000, 4000)),
            (1, _) | (_, Graph::Drives(_)) => behaviour.note = "Needs another look.".into(),
            (_, Graph::Tree(tree)) => match groups(tree).first() {
                Some(&group) => self.add_below(behaviour, group, 0),
                None => edit::node_mut(behaviour, part).unwrap().note = "Too slow?".into(),
            },
            (_, Graph::Table(_)) => unreachable!("a table has no layout"),
            (_, Graph::Machine(machine)) => {
                let (first, at) = (machine.top[0], edit::centre_of(behaviour, part));
                let state = edit::add_state(behaviour, &mut self.ids, None, StateKind::Plain, "", at).unwrap();
                edit::link(behaviour, &mut self.ids, state, Some(first)).unwrap();
                layout::tidy(behaviour);
            }
        }
    }
}

fn groups(tree: &Tree) -> Vec<Id> {
    let holds_a_list = |id: &Id| matches!(tree.nodes[id].kind, NodeKind::Group { .. } | NodeKind::Priority { .. });
    tree.document_order().into_iter().filter(holds_a_list).collect()
}

/// The base, each designer's version, and the project that has both their edits.
type Case = [Project; 4];

fn different_behaviours(mut base: Project, designers: &mut [Designer; 2]) -> Option<Case> {
    let first = designers[0].pick(&Vec::from_iter(1..base.behaviours.get(1).map(|_| base.behaviours.len())?)) - 1;
    base.behaviours[first..first + 2].iter_mut().for_each(layout::tidy);
    let mut case = [(); 4].map(|()| base.clone());
    for (side, designer) in designers.iter_mut().enumerate() {
        (0..3).for_each(|_| designer.edit(&mut case[1 + side].behaviours[first + side]));
        case[3].behaviours[first + side] = case[1 + side].behaviours[first + side].clone();
    }
    Some(case)
}

/// Where one branch holds the other, both add at the end. Otherwise they add anywhere.
fn different_branches(mut base: Project, designers: &mut [Designer; 2]) -> Option<Case> {
    let groups = Some(groups(base.behaviours[0].tree()?)).filter(|groups| groups.len() > 1)?;
    layout::tidy(&mut base.behaviours[0]);
    let tree = base.behaviours[0].tree()?;
    let first = designers[0].pick(&groups);
    let second = designers[1].pick(&Vec::from_iter(groups.into_iter().filter(|&other| other != first)));
    let nested = tree.branch(first).contains(&second) || tree.branch(second).contains(&first);
    let mut case = [(); 4].map(|()| base.clone());
    for (side, (designer, group)) in designers.iter_mut().zip([first, second]).enumerate() {
        for _ in 0..designer.pick(&[1, 2, 3]) {
            let place = if nested { 99 } else { designer.pick(&[0, 1, 99]) };
            designer.add_below(&mut case[1 + side].behaviours[0], group, place);
        }
        let edited = case[1 + side].behaviours[0].clone();
        let changed = edited.tree()?.nodes.iter().filter(|&(id, node)| tree.nodes.get(id) != Some(node));
        case[3].behaviours[0].tree_mut()?.nodes.extend(changed.map(|(&id, node)| (id, node.clone())));
        case[3].behaviours[0].layout.extend(edited.layout);
    }
    Some(case)
}

fn git(folder: &Path, arguments: &str) -> std::io::Result<()> {
    let mut command = Command::new("git");
    command.env("GIT_CONFIG_GLOBAL", folder.join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE").current_dir(folder);
    let output =
        command.args(["-c", "user.name=test", "-c", "user.email=test@invalid"]).args(arguments.split(' ')).output()?;
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "git {arguments}: {}",
        Vec::from_iter(said.lines().filter(|line| !line.starts_with("Auto-"))).join("\n")
    );
    Ok(())
}

#[test]
fn two_hundred_pairs_of_separate_edits_merge_into_valid_projects() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    if git(folder, "init -q").is_err() {
        return eprintln!("Skipped, because git is not installed.");
    }
    let cases = |make: fn(Project, &mut [Designer; 2]) -> Option<Case>| {
        (0..).filter_map(move |seed: u64| {
            make(random::project(seed), &mut [Designer::new(2 * seed + 1_000_000), Designer::new(2 * seed + 1_000_001)])
        })
    };
    let cases =
        Vec::from_iter(cases(different_behaviours).take(PAIRS / 2).chain(cases(different_branches).take(PAIRS / 2)));
    let path = |number: usize| folder.join(format!("{number}.ethogram.json"));
    for (version, checkout) in
        ["checkout -qb base", "checkout -qb ours base", "checkout -qb theirs base"].into_iter().enumerate()
    {
        git(folder, checkout).unwrap();
        cases
            .iter()
            .enumerate()
            .for_each(|(number, case)| fs::write(path(number), file::to_text(&case[version])).unwrap());
        git(folder, "add -A").and_then(|()| git(folder, "commit -qm edit")).unwrap();
    }
    git(folder, "merge -q --no-edit ours").unwrap();
    for (number, [base, ours, theirs, both]) in cases.iter().enumerate() {
        let merged = file::load(&path(number)).unwrap();
        assert!(ours != base && theirs != base && merged == *both, "pair {number}");
        assert_eq!(check(&merged).iter().find(|finding| finding.is_error()), None, "pair {number}");
    }
}
