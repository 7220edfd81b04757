//! Asking by shape: the query is something that is drawn in the project.

use std::collections::{BTreeMap, HashSet};

use egui::{Ui, vec2};
use ethogram_core::edit;
use ethogram_core::layout::Diagram;
use ethogram_core::library::{Costs, Criteria, LabelledGraph, Library, Measure, Sketch};
use ethogram_core::project::{Behaviour, Graph, Id, Machine, Project, Tree};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::Words;

use super::{LibraryPanel, form};
use crate::editor::context::commands::FIND_SIMILAR;
use crate::editor::context::{Location, Panel, Workspace, naming};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, ListRow, diagram};

/// A query can be attached to any of the first so many parts.
const MOST_LISTED: usize = 40;

pub(super) struct ShapeQuery {
    pub behaviour: Id,
    /// With none, all of them.
    parts: Option<HashSet<Id>>,
    pub part_criteria: BTreeMap<Id, Criteria>,
    pub sketch: Sketch,
    /// It was added to the project only to be searched with.
    pub is_temporary: bool,
    diagram: Diagram,
    /// The revision of the document and the criteria from which the shape was made.
    made_from: Option<(u64, BTreeMap<Id, Criteria>)>,
    /// The part whose query is on show.
    open: Option<Id>,
}

impl ShapeQuery {
    fn refresh(&mut self, project: &Project, behaviour: &Behaviour, revision: u64) {
        if self.made_from.as_ref().is_none_or(|made| made.0 != revision || made.1 != self.part_criteria) {
            let is_asked = |id: &Id| self.parts.as_ref().is_none_or(|parts| parts.contains(id));
            let shape = LabelledGraph::of(project, behaviour).only(|part| is_asked(&part.id));
            let level =
                behaviour.machine().zip(shape.parts.first()).and_then(|(all, it)| all.parents().get(&it.id).copied());
            self.diagram = Diagram::of(behaviour, level, Words::new(&Vocabulary::new(project)));
            self.sketch.shape = shape.sketched(&self.part_criteria);
            self.made_from = Some((revision, self.part_criteria.clone()));
        }
    }

    fn settings(&mut self, ui: &mut Ui) {
        let Sketch { measure, shape_only, costs, .. } = &mut self.sketch;
        widgets::property(ui, "Measure", |ui| widgets::choose(ui, "Measure of shape", measure, &Measure::ALL));
        widgets::checkbox(ui, "Shape only", shape_only)
            .on_hover_text("Ignore what the parts are called, and what they do.");
        if *measure == Measure::Edit {
            ui.collapsing("Costs of edits", |ui| {
                let Costs { node, edge, relabel_node, relabel_edge } = costs;
                let all =
                    [("Node", node), ("Link", edge), ("Node’s label", relabel_node), ("Link’s label", relabel_edge)];
                for (name, cost) in all {
                    let label = format!("Cost of an edit: {name}");
                    widgets::property(ui, name, |ui| {
                        widgets::number_field(ui, &label, cost, 0.0..=Costs::GREATEST, "")
                    });
                }
            });
        }
    }

    fn part_queries(&mut self, ui: &mut Ui, library: &Library) {
        widgets::faint(ui, "Choose a part to say what it should do.");
        for part in self.sketch.shape.parts.iter().take(MOST_LISTED) {
            let (selected, whose) = (self.open == Some(part.id), format!(" for {}", part.name));
            let detail = if self.part_criteria.get(&part.id).is_some_and(|criteria| !criteria.is_empty()) {
                "has a query"
            } else {
                ""
            };
            let icon = if selected { icon::CARET_DOWN } else { icon::CARET_RIGHT };
            let row = ListRow { icon, text: &part.name, detail, selected, ..ListRow::default() }.show(ui);
            if widgets::labelled(row, &format!("Query{whose}")).clicked() {
                self.open = (!selected).then_some(part.id);
            }
            if selected {
                let criteria = self.part_criteria.entry(part.id).or_default();
                let fields = |ui: &mut Ui| {
                    widgets::text_field(ui, &format!("Words{whose}"), &mut criteria.text, "What should it do?");
                    form::ui(ui, criteria, library, &whose);
                    form::scoring(ui, criteria, None, &whose);
                };
                ui.push_id(part.id, |ui| widgets::card(ui, fields));
            }
        }
    }
}

/// A single state that holds others stands for the machine inside it.
fn states_asked_for(machine: &Machine, chosen: &[Id]) -> HashSet<Id> {
    let mut states = machine.with_insides(chosen);
    if let [only] = chosen
        && states.len() > 1
    {
        states.remove(only);
    }
    states
}

#[derive(Clone, Copy)]
enum ShapeSource {
    NewMachine,
    NewTree,
    Drawn(Id),
}

impl LibraryPanel {
    /// It keeps how shapes are compared, and for the same behaviour, the queries that are attached.
    fn ask_by_shape(&mut self, behaviour: Id, parts: Option<HashSet<Id>>) -> &mut ShapeQuery {
        let before = self.by_shape.take();
        let sketch =
            before.as_ref().map_or_else(|| Sketch::new(LabelledGraph::default()), |by_shape| by_shape.sketch.clone());
        let (part_criteria, is_temporary) = before
            .filter(|it| it.behaviour == behaviour)
            .map(|it| (it.part_criteria, it.is_temporary))
            .unwrap_or_default();
        let diagram = Diagram::default();
        self.by_shape.insert(ShapeQuery {
            behaviour,
            parts,
            part_criteria,
            sketch,
            is_temporary,
            diagram,
            made_from: None,
            open: None,
        })
    }

    /// Asks for what is selected, with all that it holds, or else for the open behaviour.
    pub(super) fn find_similar(&mut self, workspace: &mut Workspace) {
        let project = workspace.project();
        let Some(behaviour) = workspace.location.and_then(|at| project.behaviour(at.behaviour)) else { return };
        let chosen = Vec::from_iter(workspace.selection.iter().copied());
        let shape = LabelledGraph::of(&project, behaviour);
        let parts: HashSet<Id> = match &behaviour.graph {
            Graph::Machine(machine) => states_asked_for(machine, &chosen),
            Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => {
                edit::with_branches(behaviour, &chosen).into_iter().collect()
            }
        };
        let is_same_sketch = self.by_shape.as_ref().is_some_and(|by_shape| by_shape.behaviour == behaviour.id);
        match &shape.only(|part| parts.contains(&part.id)).parts[..] {
            // One part has no shape to speak of, so it is asked for by its words.
            [only] if !(is_same_sketch && self.by_shape.as_ref().is_some_and(|by_shape| by_shape.is_temporary)) => {
                let body = behaviour.machine().and_then(|machine| machine.states.get(&only.id)?.body.as_ref());
                let does = body.map(|body| Words::plain().body(body)).unwrap_or_default();
                (self.criteria, self.by_shape) = (Criteria::of_text(format!("{} {does}", only.name).trim()), None);
            }
            chosen => {
                self.ask_by_shape(behaviour.id, (chosen.len() > 1).then_some(parts));
                if !is_same_sketch {
                    self.criteria = Criteria::default();
                }
            }
        }
        workspace.show(Panel::Library);
    }

    pub(super) fn shape_form(&mut self, ui: &mut Ui, workspace: &mut Workspace, library: &Library) {
        let project = workspace.project();
        let drawn = self.by_shape.as_ref().and_then(|by_shape| project.behaviour(by_shape.behaviour));
        let (Some(by_shape), Some(behaviour)) = (&mut self.by_shape, drawn) else {
            self.by_shape = None;
            let adder = widgets::section_adding(ui, "Shape", "Ask for a shape");
            let sources = || {
                let new = [
                    Item::new(ShapeSource::NewMachine, "Sketch a state machine"),
                    Item::new(ShapeSource::NewTree, "Sketch a goal tree"),
                ];
                let item = |it: &Behaviour| {
                    Item::new(ShapeSource::Drawn(it.id), format!("Like {}", it.name)).icon(widgets::icon_of(it))
                };
                new.map(|it| it.icon(icon::PENCIL_SIMPLE))
                    .into_iter()
                    .chain(project.behaviours.iter().map(item))
                    .collect()
            };
            return match widgets::pick_from(&adder, "", sources) {
                Some(ShapeSource::Drawn(id)) => _ = self.ask_by_shape(id, None),
                Some(ShapeSource::NewMachine) => self.begin_sketch(ui, workspace, Graph::Machine(Machine::default())),
                Some(ShapeSource::NewTree) => self.begin_sketch(ui, workspace, Graph::Tree(Tree::default())),
                None => {}
            };
        };
        by_shape.refresh(&project, behaviour, workspace.document.revision());
        let heading = format!("Shape of {}{}", if by_shape.parts.is_some() { "part of " } else { "" }, behaviour.name);
        let is_dropped = widgets::section(ui, &heading, |ui| {
            let is_dropped = widgets::icon_button(ui, icon::X, "Do not ask for a shape").clicked();
            if widgets::icon_button(ui, icon::PENCIL_SIMPLE, "Edit the sketch").clicked() {
                workspace.open(Location::top_of(behaviour.id));
            }
            is_dropped
        });
        diagram::thumbnail(ui, "The sketch", vec2(ui.available_width(), 104.0), || &by_shape.diagram);
        if by_shape.sketch.shape.parts.is_empty() {
            widgets::faint(ui, "Nothing is drawn yet. Edit the sketch, and come back.");
        } else {
            by_shape.settings(ui);
            ui.add_enabled_ui(!by_shape.sketch.shape_only, |ui| by_shape.part_queries(ui, library));
        }
        self.by_shape.take_if(|_| is_dropped);
    }

    fn begin_sketch(&mut self, ui: &Ui, workspace: &mut Workspace, graph: Graph) {
        let name = naming::unused("Sketch", workspace.project().behaviours.iter().map(|other| &other.name));
        let id = workspace.document.fresh_id();
        workspace.document.edit("add a sketch", |project, _| project.behaviours.push(Behaviour::new(id, &name, graph)));
        self.ask_by_shape(id, None).is_temporary = true;
        workspace.open(Location::top_of(id));
        workspace
            .notify(format!("Draw it roughly, and then choose Find similar ({}).", FIND_SIMILAR.shortcut_text(ui)));
    }
}
