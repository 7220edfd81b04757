//! How an inserted case differs from the query that found it, and the edits that would make it more like the query.
//!
//! Which part stands for which is settled once, by the edit distance. The rest is worked out anew from the behaviour
//! as it is, so a change that is made by hand leaves the list, and one that is undone comes back.

mod drives;
mod machine;
mod table;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use ethogram_authoring::edit::Clip;
use ethogram_authoring::layout::{to_spot, vec2};
use ethogram_authoring::{edit, layout};
use ethogram_compiler::words::titled;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Graph, Id, Ids, Project};

use super::text::folded;
use super::{Costs, Criteria, LabelledGraph, Measure};

/// A part is marked if it is less alike than this to what was asked of it.
const CLOSE_ENOUGH: f64 = 0.75;

/// One step of the edit sequence. Its parts go by their ids in the inserted behaviour, even before they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    /// It brings its links to the parts that are there.
    Add(Id),
    /// It takes its links with it.
    Remove(Id),
    Relabel(Id),
    /// Adds the link from one part to another, or changes when it is followed.
    Link(Id, Id),
    Unlink(Id, Id),
    /// Moves a part to where it is in the query: into a state, or to a place below a node.
    Move(Id),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub text: String,
    /// What to mark on the canvas.
    pub part: Option<Id>,
    /// There is none if only the designer can tell what to do.
    pub change: Option<Change>,
}

impl Difference {
    fn new(change: Change, part: Option<Id>, text: String) -> Self {
        Self { text, part, change: Some(change) }
    }
}

#[derive(Clone, Debug)]
pub struct Adaptation {
    /// The inserted behaviour.
    pub behaviour: Id,
    /// The query's parts, with the ids of those that they stand for.
    goal: Option<Behaviour>,
    /// The same as a shape.
    asked: LabelledGraph,
    /// The parts that were inserted. Those that the designer adds later are left alone.
    inserted: BTreeSet<Id>,
    criteria: Criteria,
    part_criteria: BTreeMap<Id, Criteria>,
}

impl Adaptation {
    /// For a case that was found by what it does.
    pub fn to_criteria(behaviour: Id, criteria: Criteria) -> Self {
        Self {
            behaviour,
            goal: None,
            asked: LabelledGraph::default(),
            inserted: BTreeSet::new(),
            criteria,
            part_criteria: BTreeMap::new(),
        }
    }

    /// Also compares it with `shape`, which is all or some of the behaviour `query`, with `part_criteria` attached.
    pub fn with_sketch(
        mut self,
        project: &Project,
        (query, shape, part_criteria): (&Behaviour, &LabelledGraph, &BTreeMap<Id, Criteria>),
        costs: Costs,
        ids: &mut Ids,
    ) -> Self {
        let Some(own) = project.behaviour(self.behaviour).map(|own| LabelledGraph::of(project, own)) else {
            return self;
        };
        let mut partners = shape.compare(&own, Measure::Edit, false, costs).partners;
        // A row cannot be made into a goal, nor a drive into a resource.
        for (part, partner) in shape.parts.iter().zip(&mut partners) {
            partner.take_if(|other| part.label.card != own.parts[*other].label.card);
        }
        let pairs = shape.parts.iter().zip(partners);
        let new_ids: BTreeMap<Id, Id> =
            pairs.map(|(part, other)| (part.id, other.map_or_else(|| ids.fresh(), |it| own.parts[it].id))).collect();
        let mut goal = Behaviour { layout: Default::default(), markup: Default::default(), ..query.clone() };
        match &mut goal.graph {
            Graph::Tree(tree) => tree::renumber(tree, &new_ids),
            Graph::Machine(machine) => machine::renumber(machine, &new_ids),
            Graph::Drives(drives) => drives::renumber(drives, &new_ids),
            Graph::Table(table) => table::renumber(table, &new_ids),
        }
        self.part_criteria =
            part_criteria.iter().filter_map(|(id, criteria)| Some((*new_ids.get(id)?, criteria.clone()))).collect();
        self.inserted = own.parts.iter().map(|part| part.id).collect();
        self.asked = shape.clone();
        self.asked.parts.iter_mut().for_each(|part| part.id = new_ids[&part.id]);
        Self { goal: Some(goal), ..self }
    }

    pub fn differences(&self, project: &Project) -> Vec<Difference> {
        let Some(own) = project.behaviour(self.behaviour) else { return Vec::new() };
        let (shape, mut found) = (LabelledGraph::of(project, own), Vec::new());
        match self.goal.as_ref().map(|goal| (&goal.graph, &own.graph)) {
            Some((Graph::Tree(goal), Graph::Tree(own))) => tree::compare(goal, own, &self.inserted, &mut found),
            Some((Graph::Machine(goal), Graph::Machine(own))) => {
                machine::compare(goal, own, &self.inserted, &mut found)
            }
            Some((Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_), _)) => {
                self.compare_labels(own, &shape, &mut found)
            }
            None => {}
        }
        // Additions come first and removals last, so that nothing is left hanging on the way.
        found.sort_by_key(|it| {
            (matches!(it.change, Some(Change::Remove(_))), !matches!(it.change, Some(Change::Add(_))))
        });
        for (asked, part) in shape.clone().sketched(&self.part_criteria).parts.iter().zip(&shape.parts) {
            let similarity = asked.label.criteria.as_ref().map_or(1.0, |_| asked.label.similarity(&part.label));
            if similarity < CLOSE_ENOUGH {
                let text = format!("“{}” is only {:.0}% like what was asked of it", part.name, similarity * 100.0);
                found.push(Difference { text, part: Some(part.id), change: None });
            }
        }
        self.compare_ratings(project, own, &shape, &mut found);
        found
    }

    /// Card by card. Between two kinds of behaviour no edit can be made for the designer, so parts are only marked.
    fn compare_labels(&self, own: &Behaviour, shape: &LabelledGraph, found: &mut Vec<Difference>) {
        let Some(goal) = &self.goal else { return };
        let if_possible =
            |change: Change| Some(change).filter(|_| changed(goal, change, own).is_some_and(|it| it != *own));
        let is_same_kind = std::mem::discriminant(&goal.graph) == std::mem::discriminant(&own.graph);
        for asked in &self.asked.parts {
            let (id, part) = (asked.id, shape.parts.iter().find(|part| part.id == asked.id));
            let similarity = part.map_or(0.0, |part| asked.label.similarity(&part.label));
            let change = if_possible(if part.is_some() { Change::Relabel(id) } else { Change::Add(id) });
            let text = match (part, change) {
                (Some(part), Some(_)) if part.name == asked.name => {
                    format!("Give “{}” its settings from the sketch", part.name)
                }
                (Some(part), Some(_)) => format!("Change “{}” to “{}”", part.name, asked.name),
                (None, Some(_)) => format!("Add “{}”", asked.name),
                _ if is_same_kind || similarity >= CLOSE_ENOUGH => continue,
                (Some(part), None) => format!("“{}” stands for “{}”, but differs from it", part.name, asked.name),
                (None, None) => format!("Nothing stands for “{}”", asked.name),
            };
            found.push(Difference { text, part: part.map(|_| id), change });
        }
        let is_extra = |id: Id| self.inserted.contains(&id) && self.asked.parts.iter().all(|asked| asked.id != id);
        for part in shape.parts.iter().filter(|part| is_extra(part.id)) {
            let change = if_possible(Change::Remove(part.id));
            let text = match change {
                Some(_) => format!("Remove “{}”, which is not in the sketch", part.name),
                None => format!("“{}” is not in the sketch", part.name),
            };
            found.push(Difference { text, part: Some(part.id), change });
        }
    }

    /// The paper's own aid: where descriptors differ from the query's, those nodes are the ones to change.
    fn compare_ratings(&self, project: &Project, own: &Behaviour, shape: &LabelledGraph, found: &mut Vec<Difference>) {
        let whole = super::criteria::Rated::all(&own.descriptors, &project.game_model().descriptors);
        let parts = shape.parts.iter().map(|part| (Some(part.id), &part.name, &part.label.ratings));
        for (part, name, ratings) in [(None, &own.name, &whole)].into_iter().chain(parts) {
            for asked in self.criteria.descriptors.iter().filter(|asked| asked.weight > 0.0) {
                let rated = ratings.iter().find(|rated| rated.name == folded(&asked.name));
                if let Some(rated) = rated.filter(|_| asked.score(rated) < CLOSE_ENOUGH) {
                    let (descriptor, closeness) = (titled(&asked.name), asked.closeness.words());
                    let text =
                        format!("{descriptor} of “{name}” is {}, wanted {closeness} {}", rated.value, asked.value);
                    found.push(Difference { text, part, change: None });
                }
            }
        }
    }

    /// Run it in a transaction: one that is refused may have done part of its work.
    pub fn accept(&self, change: Change, project: &mut Project, ids: &mut Ids) -> Result<(), Refusal> {
        let goal = self.goal.as_ref().ok_or_else(Refusal::gone)?;
        if let Change::Add(id) | Change::Relabel(id) | Change::Link(id, _) | Change::Move(id) = change {
            let parents = goal.tree().map(|tree| tree.parents());
            let holder =
                parents.and_then(|parents| Some(parents.get(&id)?.0)).filter(|_| matches!(change, Change::Move(_)));
            // The sketch's own variables and parameters come with whatever reads them.
            if let Some(clip) = Clip::of(project, goal, &[holder.unwrap_or(id)]) {
                clip.bring_along(project, self.behaviour, ids);
            }
        }
        let own = project.behaviour_mut(self.behaviour).ok_or_else(Refusal::gone)?;
        match &goal.graph {
            Graph::Machine(goal) => machine::accept(goal, change, (project, self.behaviour), ids),
            Graph::Tree(goal) => tree::accept(goal, change, own),
            Graph::Table(_) | Graph::Drives(_) => {
                *own = changed(goal, change, own).ok_or_else(Refusal::gone)?;
                Ok(())
            }
        }
    }
}

/// A behaviour that is made of cards, after one change. There is none if the sketch is of another kind.
fn changed(goal: &Behaviour, change: Change, own: &Behaviour) -> Option<Behaviour> {
    if std::mem::discriminant(&goal.graph) != std::mem::discriminant(&own.graph) {
        return None;
    }
    let mut own = own.clone();
    match change {
        Change::Remove(id) => edit::delete(&mut own, &[id]).ok()?,
        Change::Add(id) | Change::Relabel(id) => match &goal.graph {
            Graph::Drives(goal) => drives::adopt(goal, id, own.drives_mut()?),
            Graph::Table(goal) => table::adopt(goal, id, own.table_mut()?),
            Graph::Tree(_) | Graph::Machine(_) => return None,
        },
        Change::Link(..) | Change::Unlink(..) | Change::Move(_) => return None,
    }
    Some(own)
}

/// Copies the item with this id, if the sketch has one: over its like, or else to the place that it has there.
fn put<T: Clone>(goal: &[T], own: &mut Vec<T>, id: Id, id_of: fn(&T) -> Id) {
    let Some(place) = goal.iter().position(|item| id_of(item) == id) else { return };
    match own.iter_mut().find(|item| id_of(item) == id) {
        Some(item) => item.clone_from(&goal[place]),
        None => own.insert(place.min(own.len()), goal[place].clone()),
    }
}

/// Puts a new part near another, clear of the rest.
fn place_near(behaviour: &mut Behaviour, level: Option<Id>, new: Id, near: Option<Id>) {
    let beside = near.map(|near| edit::centre_of(behaviour, near)).unwrap_or_default();
    behaviour.layout.insert(new, to_spot(beside + vec2(0.0, 136.0)));
    layout::make_room(behaviour, level, &[new]);
}
