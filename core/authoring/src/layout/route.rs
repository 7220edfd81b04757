//! The way that each link takes, and where its label sits.

use std::collections::HashMap;

use emath::{Pos2, Rect, Vec2, vec2};
use ethogram_model::project::Slot;

use super::clash::{Obstacles, Track};
use super::diagram::Lane;
use super::{Card, Curve, Link, Tie};

/// Steering round obstacles compares every link with every card and label, so past this many pairs links go direct.
const MOST_PAIRS_STEERED: usize = 500_000;
/// Among this few, a link that went early is steered again, once it can see all the others.
const MOST_STEERED_TWICE: usize = 60;
/// Each is tried to both sides.
const DETOURS: [f32; 9] = [0.0, 20.0, 40.0, 64.0, 92.0, 124.0, 170.0, 230.0, 310.0];
const REACH: f32 = 400.0;
/// How far along its line a label may sit.
const LABEL_PLACES: [f32; 5] = [0.5, 0.39, 0.61, 0.28, 0.72];
const LOOP_REACH: f32 = 40.0;

pub(super) fn assign_lanes(links: &mut [Link]) {
    let pair = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
    let mut lanes: HashMap<(usize, usize), Lane> = HashMap::new();
    let mut arrows: Vec<_> = links.iter_mut().filter(|link| !matches!(link.tie, Tie::Wire { .. })).collect();
    for link in &mut arrows {
        let lane = lanes.entry(pair(link)).or_default();
        link.lane.index = lane.count;
        lane.count += 1;
        lane.label = lane.label.max(link.label_size());
    }
    for link in arrows {
        link.lane = Lane { index: link.lane.index, ..lanes[&pair(link)] };
    }
}

pub(super) fn route(cards: &[Card], links: &mut [Link], chosen: &[usize]) {
    let steered = chosen.len() * (cards.len() + links.len()) <= MOST_PAIRS_STEERED;
    chosen.iter().for_each(|&index| links[index].label_rect = Rect::NOTHING);
    let is_free = |link: &Link| {
        link.from != link.to && link.bend.is_none() && !matches!(link.tie, Tie::Wire { .. } | Tie::Asks(_))
    };
    // Those with no choice go first, so that the others can keep clear of their labels.
    let (free, fixed): (Vec<usize>, Vec<usize>) = chosen.iter().partition(|&&index| is_free(&links[index]));
    let again = free.iter().filter(|_| steered && links.len() <= MOST_STEERED_TWICE).copied().collect();
    for index in [fixed, free, again].concat() {
        let link = &links[index];
        let (from, to) = (&cards[link.from], &cards[link.to]);
        let (curve, label_centre) = match (link.tie, link.bend) {
            (Tie::Wire { slot, siblings, .. }, _) => wire(link, from, to, slot, siblings),
            (Tie::Asks(_), _) => super::drives_diagram::sideways(from.rect, to.rect),
            _ if link.from == link.to => self_loop(link, from.rect),
            (_, Some(bend)) => bent(from.rect, to.rect, bend),
            (_, None) if steered => steer(link, cards, &Obstacles::around(index, cards, links, REACH)),
            (_, None) => arrow(link, cards, 0.0),
        };
        let link = &mut links[index];
        link.curve = curve;
        if !link.label.lines.is_empty() {
            link.label_rect = Rect::from_center_size(label_centre, link.label_size());
        }
    }
}

fn wire(link: &Link, parent: &Card, child: &Card, slot: Slot, siblings: usize) -> (Curve, Pos2) {
    let mut start = parent.socket(slot);
    let end = child.rect.center_top() - vec2(0.0, if child.double_outline { 4.0 } else { 0.0 });
    start.y += if parent.double_outline { 4.0 } else { 0.0 };
    let Slot::Nth(n) = slot else { return (Curve::hanging(start, end), start.lerp(end, 0.5)) };
    let pitch = ((parent.rect.width() - 30.0) / (siblings.max(2) - 1) as f32).min(28.0);
    start.x += (n as f32 - (siblings - 1) as f32 / 2.0) * pitch;
    let curve = Curve::hanging(start, end);
    // Siblings' wires run side by side at first, so a label sits near its child. A mere number sits on the line.
    let above_child = end - vec2(0.0, 13.0 + link.label_size().y / 2.0);
    let on_line = || (12..24).map(|step| curve.at(step as f32 / 24.0)).rfind(|point| point.distance(end) >= 24.0);
    let is_number = link.label.size.x < 24.0;
    (curve, is_number.then(on_line).flatten().unwrap_or(above_child))
}

/// Loops fan out down the right side, unless they have been pulled elsewhere.
fn self_loop(link: &Link, rect: Rect) -> (Curve, Pos2) {
    let Lane { index, count, label } = link.lane;
    let down = (index as f32 - (count - 1) as f32 / 2.0) * (label.y + 10.0).max(34.0);
    let usual = vec2(rect.width() / 2.0 + LOOP_REACH, down);
    let clear_of_card = |&bend: &Vec2| !rect.expand(12.0).contains(rect.center() + bend);
    let tip = rect.center() + link.bend.filter(clear_of_card).unwrap_or(usual);
    let root = rect.shrink(14.0).clamp(tip);
    let outwards = (tip - root).normalized();
    let (reach, across) = ((tip - root) * (4.0 / 3.0), outwards.rot90());
    let whole =
        Curve([root + across * 4.0, root + reach + across * 40.0, root + reach - across * 40.0, root - across * 4.0]);
    let on_border = |curve: Curve| curve.points(40).find(|&point| !rect.contains(point)).unwrap_or(root);
    let ends = [on_border(whole), on_border(whole.reversed())].map(|point| rect.clamp(point));
    let reach = (tip - ends[0].lerp(ends[1], 0.5)) * (4.0 / 3.0);
    let curve = Curve([ends[0], ends[0] + reach + across * 14.0, ends[1] + reach - across * 14.0, ends[1]]);
    let half = link.label_size() / 2.0 + vec2(2.0, 2.0);
    let beside = if outwards.x.abs() > 0.5 { vec2(outwards.x.signum(), 0.0) } else { vec2(0.0, outwards.y.signum()) };
    (curve, tip + beside * half)
}

/// The middle of the gap between two cards, from which a bend is measured.
fn gap_middle(from: Rect, to: Rect) -> Pos2 {
    Curve::arc(from.center(), to.center(), Vec2::ZERO).between(from, to).at(0.5)
}

impl Link {
    /// The bend that would take it through a point.
    pub fn bend_through(&self, cards: &[Card], point: Pos2) -> Vec2 {
        let (from, to) = (cards[self.from].rect, cards[self.to].rect);
        point - if self.from == self.to { from.center() } else { gap_middle(from, to) }
    }
}

fn bent(from: Rect, to: Rect, bend: Vec2) -> (Curve, Pos2) {
    let middle = gap_middle(from, to) + bend;
    // Each end slides towards the bend, so that arrows which share two cards do not share their ends.
    let anchor = |rect: Rect| rect.shrink2(vec2(24.0, 14.0)).clamp(rect.center() + bend * 0.45);
    let ends = Curve::arc(anchor(from), anchor(to), Vec2::ZERO);
    let ends = Curve::arc(ends.start(), ends.end(), middle - ends.at(0.5)).between(from.expand(1.0), to.expand(1.0));
    (Curve::arc(ends.start(), ends.end(), middle - ends.start().lerp(ends.end(), 0.5)), middle)
}

/// Lanes lie far enough apart for their labels to stand side by side.
fn arrow(link: &Link, cards: &[Card], detour: f32) -> (Curve, Pos2) {
    let centre = |index: usize| cards[index].rect.center();
    let across = (centre(link.from.max(link.to)) - centre(link.from.min(link.to))).normalized().rot90();
    let Lane { index, count, label } = link.lane;
    let pitch = ((label + vec2(6.0, 6.0)) / across.abs().max(vec2(0.01, 0.01))).min_elem().clamp(34.0, 150.0);
    let aside = (index as f32 - (count - 1) as f32 / 2.0) * pitch + detour;
    bent(cards[link.from].rect, cards[link.to].rect, across * aside)
}

/// The way with the fewest clashes for the least detour.
fn steer(link: &Link, cards: &[Card], obstacles: &Obstacles) -> (Curve, Pos2) {
    let mut best = (f32::INFINITY, Default::default());
    for detour in DETOURS.into_iter().flat_map(|detour| [detour, -detour]).skip(1) {
        let length = detour.abs() / 40.0;
        if length >= best.0 {
            break;
        }
        let (curve, _) = arrow(link, cards, detour);
        let of_line = length + obstacles.against_line(&Track::of(&curve));
        for along in LABEL_PLACES {
            if of_line < best.0 {
                let cost =
                    of_line + obstacles.against_label(Rect::from_center_size(curve.at(along), link.label_size()));
                best = if cost < best.0 { (cost, (curve, curve.at(along))) } else { best };
            }
        }
    }
    best.1
}
