//! The list that opens on the canvas, of whatever fits the place that it was opened for.

use egui::{Popup, PopupCloseBehavior, Pos2, SetOpenCommand, Ui};
use ethogram_core::edit;
use ethogram_core::layout::sockets;
use ethogram_core::project::{Behaviour, Graph, Id, Machine, NodeKind, Project, Side, Slot, StateKind, Tree};
use ethogram_core::words::Words;

use super::catalogue::{self, Addition};
use super::linking::Join;
use super::{Canvas, level, presets};
use crate::editor::context::Workspace;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

/// A list of every node or state of a larger behaviour is narrowed to what has been typed before it is checked.
const MOST_CANDIDATES: usize = 200;

/// With no `at`, a place is found.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchFor {
    Add {
        at: Pos2,
    },
    /// With no slot, it follows from what is chosen.
    Child {
        parent: Id,
        slot: Option<Slot>,
        at: Option<Pos2>,
    },
    Insert {
        child: Id,
        at: Pos2,
    },
    Transition {
        from: Id,
        at: Option<Pos2>,
    },
    Wrap,
    ChangeKind(Id),
    Attach(Id),
    Retarget {
        transition: Id,
        leaving: Option<Id>,
    },
    MoveInto,
    Compose(super::refactoring::Composition),
}

impl SearchFor {
    fn hint(self) -> &'static str {
        match self {
            Self::Add { .. } | Self::Child { .. } | Self::Insert { .. } => "Search for what to add",
            Self::Wrap => "Search for what to wrap it in",
            Self::ChangeKind(_) => "Search for another kind",
            Self::Attach(_) => "Search for a node",
            Self::Transition { .. } | Self::Retarget { .. } | Self::MoveInto => "Search for a state",
            Self::Compose(_) => "Search for a behaviour",
        }
    }
}

pub struct SearchPopup {
    purpose: SearchFor,
    query: String,
    /// On the screen. It is found as the list opens.
    anchor: Option<Pos2>,
}

impl Canvas {
    pub(super) fn ask(&mut self, purpose: SearchFor) {
        self.search = Some(SearchPopup { purpose, query: String::new(), anchor: None });
    }

    pub(super) fn search_popup(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let Some(mut search) = self.search.take() else { return };
        let (id, opening) = (ui.id().with("search"), search.anchor.is_none());
        let anchor = *search.anchor.get_or_insert_with(|| self.anchor(search.purpose, workspace));
        let popup = Popup::new(id, ui.ctx().clone(), anchor, ui.layer_id())
            .open_memory(opening.then_some(SetOpenCommand::Bool(true)))
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.show(|ui| {
            ui.set_width(264.0);
            widgets::faint(ui, &self.heading(search.purpose));
            let items = |query: &str| self.items(search.purpose, query, workspace);
            widgets::item_list(ui, Some(search.purpose.hint()), &mut search.query, opening.then_some(0), items)
        });
        match shown.map(|shown| shown.inner) {
            Some(Some(addition)) => {
                Popup::close_id(ui, id);
                ui.memory_mut(|memory| memory.stop_text_input());
                self.place(addition, search.purpose, workspace);
                ui.request_repaint();
            }
            Some(None) => self.search = Some(search),
            None => {}
        }
    }

    fn anchor(&self, purpose: SearchFor, workspace: &Workspace) -> Pos2 {
        let below = |id: Option<Id>| id.and_then(|id| self.diagram.rect_of(id)).map(|rect| rect.left_bottom());
        let point = match purpose {
            SearchFor::Add { at } | SearchFor::Insert { at, .. } => Some(at),
            SearchFor::Child { parent: id, at, .. } | SearchFor::Transition { from: id, at } => at.or(below(Some(id))),
            _ => below(workspace.selection.first().copied()),
        };
        self.camera.area.clamp(self.camera.on_screen(point.unwrap_or(self.camera.centre)) + egui::vec2(0.0, 8.0))
    }

    fn heading(&self, purpose: SearchFor) -> String {
        let name =
            |id: Id| self.diagram.card(id).and_then(|card| card.title.lines.first()).cloned().unwrap_or_default();
        match purpose {
            SearchFor::Add { .. } => "Add here".into(),
            SearchFor::Child { parent, slot: Some(Slot::Side(Side::Condition)), .. } => {
                format!("“{}” applies when", name(parent))
            }
            SearchFor::Child { parent, slot: Some(Slot::Side(Side::Action)), .. } => {
                format!("For “{}”, do", name(parent))
            }
            SearchFor::Child { parent, .. } => format!("Add below “{}”", name(parent)),
            SearchFor::Insert { child, .. } if self.diagram.card(child).is_none() => "Insert on this transition".into(),
            SearchFor::Insert { child, .. } => format!("Insert above “{}”", name(child)),
            SearchFor::Transition { from, .. } => format!("From “{}” to", name(from)),
            SearchFor::Wrap => "Wrap in".into(),
            SearchFor::ChangeKind(id) => format!("Change “{}” to", name(id)),
            SearchFor::Attach(id) => format!("Attach “{}” to", name(id)),
            SearchFor::Retarget { leaving: Some(_), .. } => "Lead to".into(),
            SearchFor::Retarget { .. } => "Also lead to".into(),
            SearchFor::MoveInto => "Move into".into(),
            SearchFor::Compose(composition) => composition.heading().into(),
        }
    }

    fn items(&self, purpose: SearchFor, query: &str, workspace: &Workspace) -> Vec<Item<Addition>> {
        let (project, Some(behaviour)) = (workspace.document.project(), workspace.behaviour()) else {
            return Vec::new();
        };
        if let SearchFor::Compose(composition) = purpose {
            return composition.items(project, behaviour);
        }
        let mut items = match &behaviour.graph {
            Graph::Drives(_) => super::drives::items(project, behaviour, purpose),
            Graph::Tree(tree) => node_items(project, behaviour, tree, purpose, query),
            Graph::Table(_) => Vec::new(),
            Graph::Machine(machine) => state_items(behaviour, machine, purpose, query, workspace),
        };
        items.retain(|item| !matches!(item.value, Addition::Join(join) if join.check(behaviour).is_err()));
        items.extend(presets::settings(behaviour, purpose, &self.selected(workspace)));
        if matches!(purpose, SearchFor::Add { .. }) {
            items.extend(catalogue::remarks());
        }
        // A preset's text is so long that it holds the letters of many a name.
        let is_preset = |item: &Item<Addition>| [presets::VARIATIONS, presets::SETTINGS].contains(&item.group.as_str());
        let is_named = |item: &Item<Addition>| match is_preset(item) {
            true => query.trim().contains(' ') && item.text.to_lowercase().contains(&query.trim().to_lowercase()),
            false => widgets::fuzzy_score(query, &item.text).is_some(),
        };
        if items.iter().any(|item| matches!(item.value, Addition::State(StateKind::Plain, None)))
            && matches!(purpose, SearchFor::Add { .. } | SearchFor::Insert { .. } | SearchFor::Transition { .. })
            && !items.iter().any(is_named)
        {
            let name = query.trim();
            items.push(Item::new(Addition::Named(name.into()), format!("New state “{name}”")).icon(icon::PLUS));
        }
        let goal = NodeKind::goal(None, None);
        let offers_goal = items.iter().any(|item| matches!(&item.value, Addition::Node(kind, _) if *kind == goal));
        let is_new = matches!(purpose, SearchFor::Add { .. } | SearchFor::Child { .. });
        if offers_goal && is_new && !items.iter().any(is_named) {
            let name = query.trim();
            items.push(Item::new(Addition::Node(goal, name.into()), format!("New goal “{name}”")).icon(icon::PLUS));
        }
        items
    }
}

fn node_items(
    project: &Project,
    behaviour: &Behaviour,
    tree: &Tree,
    purpose: SearchFor,
    query: &str,
) -> Vec<Item<Addition>> {
    if let SearchFor::Attach(child) = purpose {
        let nodes = tree.document_order().into_iter().map(|id| &tree.nodes[&id]);
        let places = nodes.flat_map(|node| sockets(&node.kind).iter().map(move |&slot| (node, slot)));
        let items = places.map(|(node, slot)| {
            let side = match slot {
                Slot::Side(Side::Condition) => ", as a condition",
                Slot::Side(Side::Action) => ", as an action",
                _ => "",
            };
            Item::new(Addition::Join(Join::Connect { parent: node.id, slot, child }), Words::plain().node(node) + side)
        });
        return candidates(items, query);
    }
    let mut items = catalogue::nodes(project, behaviour);
    let kind_is = |item: &Item<Addition>, test: fn(&NodeKind) -> bool| matches!(&item.value, Addition::Node(kind, _) if test(kind));
    match purpose {
        SearchFor::Wrap | SearchFor::Insert { .. } => {
            items.retain(|item| kind_is(item, |kind| !sockets(kind).is_empty()))
        }
        SearchFor::Child { parent, slot: None, .. }
            if tree.nodes.get(&parent).is_some_and(|it| sockets(&it.kind).len() == 2) =>
        {
            let sides = [(Side::Condition, "When…", "its left side"), (Side::Action, "Do…", "its right side")];
            let item = |(side, text, detail): (Side, &str, &str)| {
                Item::new(Addition::Side(parent, side), text)
                    .icon(icon::ARROW_RIGHT)
                    .group("Choose the side")
                    .detail(detail)
            };
            items.splice(0..0, sides.map(item));
        }
        // Anything may hang on either side, so what is usual there comes first.
        SearchFor::Child { slot: Some(Slot::Side(side)), .. } => {
            let usual = if side == Side::Condition { catalogue::SENSORS } else { catalogue::ACTIONS };
            items.sort_by_key(|item| (item.group != catalogue::BASICS, item.group != usual));
        }
        _ => {}
    }
    items
}

fn state_items(
    behaviour: &Behaviour,
    machine: &Machine,
    purpose: SearchFor,
    query: &str,
    workspace: &Workspace,
) -> Vec<Item<Addition>> {
    let existing = |addition: &dyn Fn(Id) -> Addition| {
        let parents = machine.parents();
        let item = |id: Id| {
            let within = parents.get(&id).map(|parent| format!("in {}", machine.states[parent].name));
            let item =
                Item::new(addition(id), &machine.states[&id].name).icon(icon::ARROW_RIGHT).group("Existing states");
            item.detail(within.unwrap_or_default())
        };
        candidates(machine.document_order().into_iter().map(item), query)
    };
    let mut new = catalogue::states(workspace.document.project(), behaviour);
    new.retain(|item| match item.value {
        Addition::State(kind, ref body) => {
            let fits = match purpose {
                SearchFor::Wrap => body.is_none() && matches!(kind, StateKind::Plain | StateKind::Parallel),
                SearchFor::ChangeKind(_) => body.is_none(),
                SearchFor::Insert { .. } => !kind.is_final() && !kind.is_history(),
                _ => true,
            };
            fits && edit::can_hold(machine, level(workspace), kind).is_ok()
        }
        _ => false,
    });
    match purpose {
        SearchFor::Transition { from, at } => {
            let mut old = existing(&|to| Addition::Join(Join::Link { from, to: Some(to) }));
            let stay = Item::new(Addition::Join(Join::Link { from, to: None }), "Stay, and only run steps");
            old.push(stay.icon(icon::ARROW_U_DOWN_LEFT).group("Existing states"));
            // A state that is named in full is meant, rather than the action or behaviour that it was named after.
            if at.is_some() && query.is_empty() { [new, old].concat() } else { [old, new].concat() }
        }
        SearchFor::Retarget { transition, leaving } => {
            existing(&|target| Addition::Join(Join::Retarget { transition, leaving, target }))
        }
        SearchFor::MoveInto => {
            let states: Vec<Id> =
                workspace.selection.iter().copied().filter(|id| machine.states.contains_key(id)).collect();
            let mut levels = existing(&|id| Addition::Level(Some(id)));
            levels.insert(0, Item::new(Addition::Level(None), "The outermost level").icon(icon::ARROW_UP));
            let is_open = |to: Option<Id>| to != level(workspace) && edit::can_reparent(machine, &states, to).is_ok();
            levels.retain(|item| matches!(item.value, Addition::Level(to) if is_open(to)));
            levels
        }
        _ => new,
    }
}

fn candidates(items: impl Iterator<Item = Item<Addition>>, query: &str) -> Vec<Item<Addition>> {
    let mut scored: Vec<_> = items.filter_map(|item| Some((widgets::fuzzy_score(query, &item.text)?, item))).collect();
    if !query.is_empty() {
        scored.sort_by_key(|entry| -entry.0);
    }
    scored.into_iter().take(MOST_CANDIDATES).map(|entry| entry.1).collect()
}
