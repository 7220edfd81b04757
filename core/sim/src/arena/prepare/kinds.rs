//! Checks which character is a kind of which, and ranks them so that being one is quick to test.

use ethogram_model::project::stage::MAX_ANCESTORS;
use ethogram_model::project::{Character, Project, find_named};

use super::{Preparer, limits};
use crate::arena::stage::Family;

/// One for each character, and a last for the scenario itself.
pub(super) fn families(project: &Project) -> Vec<Family> {
    let all = &project.characters[..project.characters.len().min(limits::MAX_CHARACTERS)];
    let path = |character: &Character| {
        let mut path = Vec::from_iter(project.lineage(character).filter_map(|it| all.element_offset(it)));
        path.reverse();
        path
    };
    let paths: Vec<Vec<usize>> = all.iter().map(path).chain([vec![all.len()]]).collect();
    // In the order of their paths, each character is followed by all its kinds.
    let mut ranked = Vec::from_iter(&paths);
    ranked.sort();
    let family = |(path, kind): (&Vec<usize>, u16)| {
        let first = ranked.partition_point(|other| *other < path);
        let count = ranked[first..].partition_point(|other| other.starts_with(path));
        Family { kind, first: first as u16, last: (first + count - 1) as u16 }
    };
    paths.iter().zip(0..).map(family).collect()
}

impl Preparer<'_> {
    pub(super) fn check_parent(&mut self, character: &Character) {
        let Some(name) = &character.kind_of else { return };
        let all = &self.project.characters;
        let known = all.iter().map(|other| other.name.as_str());
        let Some(parent) = self.found(find_named(all, name), "character", name, known) else { return };
        if self.project.counts_as(parent, character.id) {
            let message = format!("“{}” is a kind of “{}”, which leads back to it.", character.name, parent.name);
            self.error("recursion", message, "Have one of them be a kind of nothing.");
        } else if self.project.lineage(parent).count() > MAX_ANCESTORS {
            let message =
                format!("“{}” is a kind of more than the limit of {MAX_ANCESTORS} characters.", character.name);
            self.error("over-limit", message, "Make it a kind of one that is further up.");
        }
    }
}
