//! One box that finds anything in the project, and runs any command.

use egui::{Align2, Context, Frame, Modal, Ui};
use ethogram_core::finding::Site;
use ethogram_core::project::{Behaviour, Graph, Id, Project, Step};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{self, Words};
use ethogram_samples::Sample;

use super::{Editor, command_table};
use crate::editor::context::{AnyCommand, FileRequest, ModelKind, PanelRequest, named};
use crate::editor::panels::welcome;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

const MOST_FOUND: usize = 60;

#[derive(Clone)]
enum Entry {
    Command(&'static AnyCommand),
    Sample(Sample),
    Site(Site),
    Model(ModelKind, usize),
}

pub struct Palette {
    label: &'static str,
    query: String,
    entries: Vec<Item<Entry>>,
    /// A query and its best matches, so that a large project is searched once for each key.
    found: Option<(String, Vec<Item<Entry>>)>,
}

impl Palette {
    pub fn new(editor: &Editor, ctx: &Context, with_commands: bool) -> Self {
        let usable = command_table::all().filter(|command| with_commands && editor.can_run(command));
        let item = |command: &'static AnyCommand| {
            Item::new(Entry::Command(command), command.label)
                .icon(command.icon)
                .group("Commands")
                .detail(command.shortcut_text(ctx))
        };
        let mut entries = if editor.has_project { contents(&editor.workspace.project()) } else { Vec::new() };
        entries.splice(..0, usable.map(item));
        let samples = ethogram_samples::ALL.iter().filter(|_| with_commands).map(|&sample| {
            let text = format!("Open the sample {}", welcome::title(&sample));
            Item::new(Entry::Sample(sample), text).icon(icon::PLAY_CIRCLE).only_in_search()
        });
        entries.extend(samples);
        let label = if with_commands { "Search, or type a command" } else { "Search the project" };
        Self { label, query: String::new(), entries, found: None }
    }

    fn list(&mut self, ui: &mut Ui) -> Option<Entry> {
        ui.set_width(560.0_f32.min(ui.content_rect().width() - 64.0));
        let (entries, found) = (&self.entries, &mut self.found);
        widgets::item_list(ui, Some(self.label), &mut self.query, found.is_none().then_some(0), |query| {
            found.take_if(|found| found.0 != query);
            found.get_or_insert_with(|| (query.to_owned(), best(entries, query))).1.clone()
        })
    }
}

fn best(entries: &[Item<Entry>], query: &str) -> Vec<Item<Entry>> {
    if query.trim().is_empty() {
        return entries.iter().filter(|entry| !entry.only_in_search).take(4 * MOST_FOUND).cloned().collect();
    }
    let mut scored: Vec<_> =
        entries.iter().filter_map(|entry| Some((widgets::fuzzy_score(query, &entry.text)?, entry))).collect();
    scored.sort_by_key(|entry| -entry.0);
    scored.into_iter().take(MOST_FOUND).map(|entry| entry.1.clone()).collect()
}

pub fn ui(ctx: &Context, editor: &mut Editor) {
    let Some(mut palette) = editor.palette.take() else { return };
    let id = egui::Id::new("palette");
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 72.0]);
    let modal = Modal::new(id)
        .area(area)
        .frame(Frame::window(&ctx.global_style()).inner_margin(10))
        .show(ctx, |ui| palette.list(ui));
    let workspace = &mut editor.workspace;
    match modal.inner {
        Some(Entry::Command(command)) => workspace.request_command(command),
        Some(Entry::Sample(sample)) => workspace.request(FileRequest::OpenSample(sample)),
        Some(Entry::Site(site)) => workspace.visit(&site),
        Some(Entry::Model(kind, place)) => workspace.request(PanelRequest::ShowInModel { kind, place }),
        None if modal.should_close() => {}
        None => return editor.palette = Some(palette),
    }
    ctx.request_repaint();
}

fn at(behaviour: Option<Id>, part: Option<Id>, text: &str) -> Item<Entry> {
    Item::new(Entry::Site(Site { behaviour, part, ..Site::default() }), text)
}

fn contents(project: &Project) -> Vec<Item<Entry>> {
    let vocabulary = Vocabulary::new(project);
    let behaviours = project
        .behaviours
        .iter()
        .map(|it| at(Some(it.id), None, &it.name).icon(widgets::icon_of(it)).group("Behaviours"));
    let mut items: Vec<_> = behaviours.collect();
    for it in &project.expressions {
        items.push(at(None, Some(it.id), &it.name).icon(named::icon_of(&it.means)).group("Conditions and queries"));
    }
    items.extend(
        project.characters.iter().map(|it| at(None, Some(it.id), &it.name).icon(icon::PERSON).group("Characters")),
    );
    items.extend(
        project.scenarios.iter().map(|it| at(None, Some(it.id), &it.name).icon(icon::MAP_TRIFOLD).group("Scenarios")),
    );

    let mut deeper: Vec<_> = project.behaviours.iter().flat_map(|it| parts(it, Words::new(&vocabulary))).collect();
    deeper
        .extend(project.variables.iter().map(|it| at(None, None, &it.name).icon(icon::HASH).detail("Shared variable")));
    deeper.extend(project.events.iter().map(|it| at(None, None, &it.name).icon(icon::BROADCAST).detail("Event")));
    for kind in ModelKind::ALL {
        let listed = kind.listed(vocabulary.model()).into_iter().enumerate();
        let detail = format!("Game model {}", kind.word());
        deeper
            .extend(listed.map(|(place, (name, _))| {
                Item::new(Entry::Model(kind, place), name).icon(kind.icon()).detail(&detail)
            }));
    }
    items.extend(deeper.into_iter().map(Item::only_in_search));
    items
}

/// Everything that is written in a behaviour, each as its own line that leads to its part.
fn parts(behaviour: &Behaviour, words: Words<'_, '_>) -> Vec<Item<Entry>> {
    let mut lines: Vec<(Option<Id>, &'static str, String)> = vec![(None, icon::NOTE, behaviour.note.clone())];
    let stored = behaviour.parameters.iter().map(|it| &it.name).chain(behaviour.variables.iter().map(|it| &it.name));
    lines.extend(stored.map(|name| (None, icon::HASH, name.clone())));
    lines.extend(behaviour.markup.remarks.iter().map(|(&id, remark)| (Some(id), icon::NOTE, remark.text.clone())));
    match &behaviour.graph {
        Graph::Drives(_) => {
            let family = ethogram_core::vocabulary::Family::of(behaviour, None);
            lines.extend(family.lines(words).into_iter().map(|(id, line)| (Some(id), icon::GAUGE, line)));
        }
        Graph::Tree(tree) => {
            for node in tree.nodes.values() {
                let mut said = vec![node.name.clone(), words.does(&node.kind)];
                said.extend(
                    [words.node_settings(node), words.kind_settings(&node.kind), row_conditions(&node.kind)].concat(),
                );
                said.retain(|part| !part.is_empty());
                lines.extend([
                    (Some(node.id), icon::TREE_STRUCTURE, said.join(", ")),
                    (Some(node.id), icon::NOTE, node.note.clone()),
                ]);
                let clean_up = step_lines(&node.clean_up, words).into_iter();
                lines.extend(
                    clean_up.map(|line| (Some(node.id), icon::LIGHTNING, format!("{}: {line}", words.node(node)))),
                );
            }
        }
        Graph::Table(table) => lines.extend(table.parts().map(|(id, part)| {
            let said = [vec![words.table_part(table, part)], words.table_details(table, part)].concat();
            (Some(id), icon::TABLE, said.join(", "))
        })),
        Graph::Machine(machine) => {
            for state in machine.states.values() {
                let id = Some(state.id);
                lines.extend([(id, icon::GRAPH, state.name.clone()), (id, icon::NOTE, state.note.clone())]);
                let steps = [&state.entry, &state.exit, &state.initial_steps]
                    .into_iter()
                    .flat_map(|steps| step_lines(steps, words));
                let does =
                    state.body.iter().map(|body| words.body(body)).chain(steps).chain(words.state_settings(state));
                lines.extend(does.map(|line| (id, icon::LIGHTNING, format!("{}: {line}", state.name))));
                for transition in &state.transitions {
                    let said = [words.transition(transition)].into_iter().chain(step_lines(&transition.steps, words));
                    lines.extend(
                        said.map(|line| {
                            (Some(transition.id), icon::ARROW_RIGHT, format!("From {}: {line}", state.name))
                        }),
                    );
                    lines.push((Some(transition.id), icon::NOTE, transition.note.clone()));
                }
            }
        }
    }
    lines.retain(|line| !line.2.is_empty());
    lines
        .into_iter()
        .map(|(part, icon, text)| at(Some(behaviour.id), part, &text).icon(icon).detail(&behaviour.name))
        .collect()
}

fn row_conditions(kind: &ethogram_core::project::NodeKind) -> Vec<String> {
    let ethogram_core::project::NodeKind::Priority { rows, .. } = kind else { return Vec::new() };
    rows.iter().filter(|row| !row.when.is_blank()).map(|row| format!("when {}", words::formula(&row.when))).collect()
}

fn step_lines(steps: &[Step], words: Words<'_, '_>) -> Vec<String> {
    let lines = |step: &Step| match step {
        Step::If(branches) => branches
            .iter()
            .flat_map(|branch| {
                step_lines(&branch.steps, words).into_iter().chain([format!("if {}", words::formula(&branch.when))])
            })
            .collect(),
        _ => vec![words.step(step)],
    };
    steps.iter().flat_map(lines).collect()
}
