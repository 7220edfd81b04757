//! One level of a state machine as cards and arrows.
//!
//! An end of a transition that lies deeper is drawn on the state that holds it, and one that lies outside is drawn
//! on a portal. So a transition that crosses levels is seen from both ends.

use std::collections::{HashMap, HashSet};

use emath::{Pos2, Rect, pos2, vec2};
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Id, Machine, State, StateKind, Transition};

use super::card::{MINIATURE, Miniature};
use super::tidy::place;
use super::{Card, Diagram, Link, Tie, tidy_machine, to_point, union};

const MOST_IN_MINIATURE: usize = 40;

/// The states of a level, and which of them holds each state below.
pub(super) struct Level<'a> {
    pub states: Vec<&'a State>,
    pub holder: HashMap<Id, usize>,
    pub is_parallel: bool,
    /// Indices of the states in which the level starts.
    pub initial: Vec<usize>,
}

impl<'a> Level<'a> {
    /// The outermost level also gets the states that nothing holds, so that a broken machine can be mended.
    pub fn of(machine: &'a Machine, level: Option<Id>) -> Self {
        let owner = level.and_then(|id| machine.states.get(&id));
        let mut listed = machine.children(level).to_vec();
        if level.is_none() {
            let parents = machine.parents();
            listed.extend(machine.states.keys().filter(|id| !parents.contains_key(id)).chain(machine.states.keys()));
        }
        let (mut states, mut holder) = (Vec::new(), HashMap::new());
        for state in listed.iter().filter(|&&id| Some(id) != level).filter_map(|id| machine.states.get(id)) {
            if holder.contains_key(&state.id) {
                continue;
            }
            let mut pending = vec![state.id];
            while let Some(id) = pending.pop() {
                if Some(id) != level && !holder.contains_key(&id) {
                    holder.insert(id, states.len());
                    pending.extend(machine.children(Some(id)));
                }
            }
            states.push(state);
        }
        let is_parallel = owner.is_some_and(|owner| owner.kind == StateKind::Parallel);
        let named = owner.map_or(&machine.initial, |owner| &owner.initial);
        let mut initial: Vec<usize> = named.iter().filter_map(|id| holder.get(id).copied()).collect();
        initial.retain(|&index| !states[index].disabled);
        if initial.is_empty() && !is_parallel {
            initial.extend(states.iter().position(|state| !state.kind.is_history() && !state.disabled));
        }
        Self { states, holder, is_parallel, initial }
    }

    pub fn cards(&self, behaviour: &Behaviour, words: Words<'_, '_>) -> Vec<Card> {
        let is_collapsed = |state: &State| behaviour.markup.collapsed.contains(&state.id);
        let card = |state: &&State| Card::of_state(state, self.is_parallel, is_collapsed(state), words);
        let mut cards: Vec<_> = self.states.iter().map(card).collect();
        self.initial.iter().for_each(|&index| cards[index].initial = true);
        cards
    }
}

pub(super) fn fill(
    diagram: &mut Diagram,
    behaviour: &Behaviour,
    machine: &Machine,
    level_id: Option<Id>,
    words: Words<'_, '_>,
) {
    let level = Level::of(machine, level_id);
    let mut cards = level.cards(behaviour, words);
    place(&mut cards, &behaviour.layout, |cards| tidy_machine::arrange(machine, &level, cards));
    for (mut card, state) in cards.into_iter().zip(&level.states) {
        if let Some(picture) = &mut card.miniature {
            **picture = miniature(behaviour, machine, state);
        }
        diagram.push(card);
    }
    let mut arrows = Arrows { diagram, machine, level: &level, level_id, words };
    for state in machine.document_order().iter().filter_map(|id| machine.states.get(id)) {
        let holder = level.holder.get(&state.id).map(|&index| level.states[index].id).filter(|&id| id != state.id);
        arrows.diagram.hidden_in.extend(holder.map(|holder| (state.id, holder)));
        arrows.add_default(state);
        for (rank, transition) in state.transitions.iter().enumerate() {
            let bend = behaviour.markup.bends.get(&transition.id).map(|&bend| to_point(bend).to_vec2());
            let drawn = arrows.diagram.links.len();
            arrows.add(state, transition, rank, bend);
            if arrows.diagram.links.len() == drawn {
                arrows.diagram.hidden_in.extend(holder.map(|holder| (transition.id, holder)));
            }
        }
    }
    place_portals(diagram, level.states.len());
    let disabled = machine.disabled();
    if !disabled.is_empty() {
        let idle = machine.clone().remove(&disabled);
        diagram.cards.iter_mut().for_each(|card| card.idle = idle.contains(&card.id));
        diagram.links.iter_mut().for_each(|link| link.idle = idle.contains(&link.id));
    }
}

struct Arrows<'a, 'p> {
    diagram: &'a mut Diagram,
    machine: &'a Machine,
    level: &'a Level<'a>,
    level_id: Option<Id>,
    words: Words<'a, 'p>,
}

impl Arrows<'_, '_> {
    fn add_default(&mut self, state: &State) {
        let Some(from) = self.diagram.index_of(state.id).filter(|_| state.kind.is_history()) else { return };
        if let Some(&to) = state.initial.iter().find_map(|id| self.level.holder.get(id)) {
            self.diagram.links.push(Link::new(state.id, Tie::Default, (from, to), "the first time"));
        }
    }

    fn add(&mut self, source: &State, transition: &Transition, rank: usize, bend: Option<emath::Vec2>) {
        let holder = |id: Id| self.level.holder.get(&id).copied();
        let is_deep = |id: Id| holder(id).is_some_and(|index| self.level.states[index].id != id);
        let mut targets: Vec<&State> = transition.targets.iter().filter_map(|id| self.machine.states.get(id)).collect();
        let stays = targets.is_empty();
        if stays {
            targets.push(source);
        }
        let mut reached = HashSet::new();
        for target in &targets {
            let (from, to) = (holder(source.id), holder(target.id));
            let elsewhere = from == to && (from.is_none() || is_deep(source.id) && is_deep(target.id));
            if elsewhere || to.is_some() && !reached.insert(to) {
                continue;
            }
            let mut label = self.words.transition(transition);
            if is_deep(source.id) {
                label = format!("from {}: {label}", source.name);
            } else if source.transitions.len() > 1 {
                label = format!("{} · {label}", rank + 1);
            }
            let inner = targets.iter().filter(|each| holder(each.id) == to && is_deep(each.id));
            let inner: Vec<&str> = inner.map(|each| each.name.as_str()).collect();
            if !inner.is_empty() {
                label = format!("{label} → {}", inner.join(" and "));
            }
            if stays || transition.internal {
                label.push_str(if stays { " (stays)" } else { " (internal)" });
            }
            if transition.disabled {
                label.insert_str(0, "(disabled) ");
            }
            let ends = (from.unwrap_or_else(|| self.portal(source)), to.unwrap_or_else(|| self.portal(target)));
            let tie = Tie::Transition { target: (!stays).then_some(target.id) };
            let can_bend = from.is_some() && to.is_some() && reached.len() == 1;
            self.diagram.links.push(Link {
                bend: bend.filter(|_| can_bend),
                can_bend,
                ..Link::new(transition.id, tie, ends, &label)
            });
        }
    }

    fn portal(&mut self, state: &State) -> usize {
        let detail = if Some(state.id) == self.level_id { "this whole state" } else { "outside" };
        self.diagram.index_of(state.id).unwrap_or_else(|| self.diagram.push(Card::portal(state, detail)))
    }
}

/// Ways in stand before the level and ways out after it, each abreast of a state that it joins. They go above and
/// below a wide level, and beside a tall one, so that the whole keeps the shape of a panel.
fn place_portals(diagram: &mut Diagram, first: usize) {
    let states = union(diagram.cards[..first].iter().map(Card::bounds));
    let is_wide = states.width() > states.height();
    let (along, out) = if is_wide { (0, 1) } else { (1, 0) };
    let (inside, gap) = if is_wide { (states.expand(96.0), 72.0) } else { (states.expand(176.0), 56.0) };
    let mut wishes: Vec<(usize, bool, f32)> = Vec::new();
    for link in diagram.links.iter().filter(|link| link.from.max(link.to) >= first) {
        // Portals were made in the order of their first links.
        let (portal, state) = (link.from.max(link.to), link.from.min(link.to));
        if portal == first + wishes.len() {
            // An arrow straight from the left would run through the start dot.
            let aside = if diagram.cards[state].initial && !is_wide { 112.0 } else { 0.0 };
            wishes.push((portal, portal == link.to, diagram.cards[state].rect.center()[along] - aside));
        }
    }
    wishes.sort_by(|a, b| a.2.total_cmp(&b.2));
    let mut free_from = [f32::NEG_INFINITY; 2];
    for (portal, is_way_out, wished) in wishes {
        let (size, mut centre) = (diagram.cards[portal].rect.size(), Pos2::ZERO);
        centre[out] = if is_way_out { inside.max[out] + size[out] / 2.0 } else { inside.min[out] - size[out] / 2.0 };
        centre[along] = wished.max(free_from[usize::from(is_way_out)] + size[along] / 2.0);
        free_from[usize::from(is_way_out)] = centre[along] + size[along] / 2.0 + gap;
        diagram.set_rect(portal, Rect::from_center_size(centre, size));
    }
}

fn miniature(behaviour: &Behaviour, machine: &Machine, state: &State) -> Miniature {
    let inside: Vec<&State> =
        state.children.iter().take(MOST_IN_MINIATURE).filter_map(|id| machine.states.get(id)).collect();
    let spot = |(index, state): (usize, &&State)| {
        behaviour.layout.get(&state.id).map_or(pos2(index as f32 * 200.0, 0.0), |&spot| to_point(spot))
    };
    let spots: Vec<Pos2> = inside.iter().enumerate().map(spot).collect();
    let (span, size) = (Rect::from_points(&spots), vec2(26.0, 10.0) / (inside.len() as f32 / 6.0).max(1.0).sqrt());
    let scale = ((MINIATURE - size - vec2(12.0, 10.0)) / span.size().max(vec2(1.0, 1.0))).min(vec2(0.2, 0.2));
    let centres: Vec<Pos2> = spots.iter().map(|&spot| ((spot - span.center()) * scale).to_pos2()).collect();
    let mut picture = Miniature::default();
    for (state, &centre) in inside.iter().zip(&centres) {
        picture.states.push((state.id, Rect::from_center_size(centre, size)));
        let targets = state.transitions.iter().flat_map(|transition| &transition.targets).take(MOST_IN_MINIATURE);
        let reached = targets.filter_map(|&target| inside.iter().position(|each| each.id == target));
        picture.transitions.extend(reached.map(|to| [centre, centres[to]]));
    }
    picture
}
