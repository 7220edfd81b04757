//! Puts what was chosen from the search where the search was opened for.

use egui::{Pos2, Rect, Vec2, vec2};
use ethogram_core::edit::Setting;
use ethogram_core::edit::drives::NewCard;
use ethogram_core::layout::{self, sockets, to_spot};
use ethogram_core::project::{Behaviour, Body, Graph, Id, Ids, NodeKind, Remark, Side, Slot, StateKind, Work};
use ethogram_core::words::titled;
use ethogram_core::{Refusal, edit};

use super::catalogue::Addition;
use super::search::SearchFor;
use super::{Canvas, change, level, presets};
use crate::editor::context::Workspace;

impl Canvas {
    /// On the selected wire, below the selected node, or else where the pointer is.
    pub(super) fn ask_to_add(&mut self, workspace: &mut Workspace) {
        let card = self.only_selected(workspace).and_then(|id| self.diagram.card(id));
        let wire = self.wire.and_then(|(_, child)| self.diagram.links.iter().find(|link| link.id == child));
        let only = self.only_selected(workspace);
        let arrow = self.diagram.links.iter().find(|link| link.is_transition() && Some(link.id) == only);
        self.ask(match (wire.filter(|link| self.diagram.cards[link.to].shape.is_node()).or(arrow), card) {
            (Some(link), _) => SearchFor::Insert { child: link.id, at: layout::snapped(link.curve.at(0.5)) },
            (_, Some(card)) if !card.sockets.is_empty() => SearchFor::Child { parent: card.id, slot: None, at: None },
            _ => SearchFor::Add { at: self.free_spot() },
        });
    }

    pub(super) fn place(&mut self, addition: Addition, purpose: SearchFor, workspace: &mut Workspace) {
        let (selected, level) = (self.selected(workspace), level(workspace));
        let is_new = !matches!(purpose, SearchFor::ChangeKind(_));
        let wants_name = match &addition {
            Addition::Node(kind, name) => is_new && name.is_empty() && is_known_by_name(kind),
            Addition::State(kind, body) => {
                is_new && body.is_none() && matches!(kind, StateKind::Plain | StateKind::Parallel)
            }
            Addition::Named(_) | Addition::Setting(_) => false,
            _ => true,
        };
        let label = match (purpose, &addition) {
            (SearchFor::ChangeKind(_), _) => "change the kind",
            (SearchFor::Wrap, _) => "wrap",
            (_, Addition::Node(..)) => "add a node",
            _ => "add a state",
        };
        let states = self.selected_states(workspace);
        let at = if let SearchFor::Add { at } = purpose { at } else { self.free_spot() };
        let placed = match addition {
            Addition::Join(join) => return join.apply(workspace),
            Addition::Side(parent, side) => {
                return self.ask(SearchFor::Child { parent, slot: Some(Slot::Side(side)), at: None });
            }
            Addition::Composed(composition, other) => return composition.apply(other, workspace),
            Addition::Level(to) => {
                change(workspace, "move into a state", |behaviour, _| edit::reparent(behaviour, &states, to));
                return;
            }
            Addition::Node(kind, name) => {
                change(workspace, label, |behaviour, ids| place_node(behaviour, ids, kind, &name, purpose, &selected))
            }
            Addition::State(kind, work) => change(workspace, label, |behaviour, ids| match purpose {
                SearchFor::Wrap => edit::wrap_states(behaviour, ids, &states, kind),
                SearchFor::ChangeKind(id) => edit::change_state_kind(behaviour, id, kind).map(|()| id),
                _ => {
                    let name = work.as_ref().map(|(Work::Action(it) | Work::Call(it))| titled(&it.name));
                    place_state(behaviour, ids, level, (kind, &name.unwrap_or_default(), work), purpose)
                }
            }),
            Addition::Named(name) => change(workspace, label, |behaviour, ids| {
                place_state(behaviour, ids, level, (StateKind::Plain, &name, None), purpose)
            }),
            Addition::Card(card, name) => self.add_card(card, &name, at, workspace),
            Addition::Setting(setting) => self.place_setting(setting, purpose, at, workspace),
            Addition::Note => add_remark(workspace, at, None),
            Addition::Frame => {
                let held = layout::union(selected.iter().filter_map(|&id| self.diagram.card(id)).map(|card| card.rect));
                let around = held.expand(24.0).with_min_y(held.top() - 48.0);
                let rect = if held.is_positive() { around } else { Rect::from_center_size(at, vec2(320.0, 208.0)) };
                add_remark(workspace, rect.center(), Some(rect.size()))
            }
        };
        if let Some(id) = placed {
            workspace.select([id]);
            self.to_centre = Some(id);
            if wants_name {
                self.begin_rename(id, workspace);
            }
        }
    }

    fn place_setting(&self, setting: Setting, purpose: SearchFor, at: Pos2, workspace: &mut Workspace) -> Option<Id> {
        let selected = self.selected(workspace);
        let level = level(workspace);
        let taken = Vec::from_iter(self.diagram.cards.iter().map(|card| card.name.clone()));
        change(workspace, "turn on a setting", |behaviour, ids| {
            if let Some(part) = presets::receiver(purpose, &selected) {
                return edit::turn_on(behaviour, part, setting);
            }
            let part = match behaviour.graph {
                Graph::Tree(_) | Graph::Table(_) => {
                    place_node(behaviour, ids, presets::carrier(setting), "", purpose, &selected)?
                }
                Graph::Machine(_) => place_state(behaviour, ids, level, (StateKind::Plain, "", None), purpose)?,
                Graph::Drives(_) => {
                    let id = edit::drives::add(behaviour, ids, (NewCard::Drive(None), "Drive"), &taken, at)?;
                    layout::make_room(behaviour, None, &[id]);
                    id
                }
            };
            edit::turn_on(behaviour, part, setting)
        })
    }
}

fn add_remark(workspace: &mut Workspace, at: Pos2, frame: Option<Vec2>) -> Option<Id> {
    let label = if frame.is_some() { "add a frame" } else { "add a note" };
    let frame = frame.map(|size| to_spot(size.to_pos2()));
    let remark = Remark { text: String::new(), at: to_spot(at), frame, inside: level(workspace) };
    change(workspace, label, |behaviour, ids| Ok(edit::add_remark(behaviour, ids, remark)))
}

fn place_node(
    behaviour: &mut Behaviour,
    ids: &mut Ids,
    kind: NodeKind,
    name: &str,
    purpose: SearchFor,
    selected: &[Id],
) -> Result<Id, Refusal> {
    let id = match purpose {
        SearchFor::Child { parent, slot, at } => {
            let slot = slot.map_or_else(|| slot_for(behaviour, parent, &kind), Ok)?;
            let id =
                edit::add_node(behaviour, ids, kind, at.unwrap_or_else(|| edit::spot_below(behaviour, parent, slot)))?;

            layout::make_room(behaviour, None, &[id]);
            edit::connect(behaviour, ids, parent, slot, id)?;
            if at.is_none() {
                // It goes last among any siblings, wherever room was found for it.
                _ = edit::reorder(behaviour, id, usize::MAX);
            }
            id
        }
        SearchFor::Insert { child, at } => {
            let id = edit::add_node(behaviour, ids, kind, at)?;
            edit::insert_above(behaviour, id, child)?;
            id
        }
        SearchFor::Add { at } => {
            let id = edit::add_node(behaviour, ids, kind, at)?;
            layout::make_room(behaviour, None, &[id]);
            id
        }
        SearchFor::ChangeKind(id) => edit::change_kind(behaviour, id, kind).map(|()| id)?,
        _ => edit::wrap(behaviour, ids, selected, kind)?,
    };
    edit::name_group(behaviour, id, name)?;
    Ok(id)
}

/// Under a goal, a condition or an action takes its own side, and anything else the first side that is free.
fn slot_for(behaviour: &mut Behaviour, parent: Id, child: &NodeKind) -> Result<Slot, Refusal> {
    let parent = &edit::node_mut(behaviour, parent)?.kind;
    let is_condition = match sockets(parent) {
        [] => return Err(Refusal::gone()),
        &[only] => return Ok(only),
        _ if sockets(child).is_empty() => is_question(child),
        _ => parent.children().iter().all(|(slot, _)| *slot != Slot::Side(Side::Condition)),
    };
    Ok(Slot::Side(if is_condition { Side::Condition } else { Side::Action }))
}

fn place_state(
    behaviour: &mut Behaviour,
    ids: &mut Ids,
    level: Option<Id>,
    (kind, name, work): (StateKind, &str, Option<Work>),
    purpose: SearchFor,
) -> Result<Id, Refusal> {
    let (from, at) = match purpose {
        SearchFor::Transition { from, at } => {
            (Some(from), at.unwrap_or(edit::centre_of(behaviour, from) + vec2(0.0, 168.0)))
        }
        SearchFor::Add { at } | SearchFor::Insert { at, .. } => (None, at),
        _ => return Err(Refusal::gone()),
    };
    let id = edit::add_state(behaviour, ids, level, kind, name, at)?;
    edit::state_mut(behaviour, id)?.body = work.map(Body::usual);
    layout::make_room(behaviour, level, &[id]);
    if let SearchFor::Insert { child: transition, .. } = purpose {
        edit::insert_state(behaviour, ids, id, transition)?;
    }
    from.map(|from| edit::link(behaviour, ids, from, Some(id))).transpose()?;
    Ok(id)
}

fn is_question(kind: &NodeKind) -> bool {
    use NodeKind::*;
    match kind {
        Condition(_) => true,
        Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => false,
        Goal { .. } | Group { .. } | Priority { .. } | WeightedChoice { .. } => false,
        Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => false,
    }
}

/// Its card says nothing until it has a name, so one is asked for.
fn is_known_by_name(kind: &NodeKind) -> bool {
    use NodeKind::*;
    match kind {
        Goal { .. } => true,
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => false,
        Group { .. } | Priority { .. } | WeightedChoice { .. } => false,
        Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => false,
    }
}
