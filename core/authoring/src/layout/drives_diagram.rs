//! A set of drives as cards: resources in the middle, drives on both sides of them, and programs on the left.

use std::collections::{BTreeSet, HashSet};

use emath::{Pos2, Rect, Vec2, pos2, vec2};
use ethogram_compiler::vocabulary::{Family, Source};
use ethogram_compiler::words::{Words, resource_lines};
use ethogram_model::project::{Amount, Behaviour, Bend, Deed, Id, Standing};

use super::text::{Block, Face};
use super::{Card, CardShape, Curve, Diagram, Ink, Line, Link, Pen, Tie, to_point};

const COLUMN: f32 = 304.0;
const GAP: f32 = 24.0;
const MOST_LINES: usize = 7;
/// More drives than this stand on both sides of the resources.
const MOST_ON_ONE_SIDE: usize = 3;

/// What a drive's card shows of its urgency before it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauge {
    pub threshold: f32,
    pub shape: Bend,
    pub falls: bool,
}

/// What a card asks of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asking {
    Needs,
    /// One of its actions occupies the resource.
    Occupies,
    Uses,
    Switches,
}

impl Card {
    fn of_drives(id: Id, shape: CardShape, name: &str, mut lines: Vec<String>, source: Source<'_>) -> Self {
        let (kind, width) = match shape {
            CardShape::Drive => ("Drive", 240.0),
            CardShape::Program => ("Program", 288.0),
            _ => ("Resource", 168.0),
        };
        if lines.len() > MOST_LINES {
            let more = lines.split_off(MOST_LINES - 1).len();
            lines.push(format!("and {more} more"));
        }
        let mut card = Self::new(id, shape, name.to_owned(), kind, &[]);
        card.title = Block::wrapped(Face::Title, name, width - 24.0, 2);
        for line in source.words().iter().chain(&lines) {
            card.details.append(line, width - 20.0, if shape == CardShape::Drive { 1 } else { 2 });
        }
        let height = card.title.size.y + card.details.size.y + 16.0 + card.foot();
        card.rect = Rect::from_center_size(Pos2::ZERO, vec2(width, (height / 2.0).ceil() * 2.0));
        card.inherited = matches!(source, Source::Inherited(_));
        card
    }

    /// The height below its text that is kept for what happens in a run.
    pub(super) fn foot(&self) -> f32 {
        match self.shape {
            CardShape::Drive => 42.0,
            CardShape::Resource => 16.0,
            _ => 0.0,
        }
    }

    /// Where a drive's urgency is drawn.
    pub fn bar(&self) -> Rect {
        Rect::from_min_max(self.rect.left_bottom() + vec2(44.0, -37.0), self.rect.right_bottom() + vec2(-44.0, -29.0))
    }

    /// The middle of the line that says how a drive or resource stands in a run.
    pub fn status_line(&self) -> Pos2 {
        self.rect.center_bottom() - vec2(0.0, 15.0)
    }
}

pub(super) fn draw_gauge(pen: &mut impl Pen, card: &Card, gauge: Gauge) {
    let bar = card.bar();
    pen.rect(bar, 4.0, Some(Ink::Background), Some(Line::solid(Ink::Outline).thin()));
    let mark = pos2(bar.left() + gauge.threshold * bar.width(), bar.center().y);
    pen.rect(Rect::from_center_size(mark, vec2(2.0, 14.0)), 0.0, Some(Ink::SoftText), None);
    let plot = Rect::from_center_size(bar.left_center() - vec2(21.0, 0.0), vec2(22.0, 14.0));
    let at = |step: u8| {
        let along = f32::from(step) / 8.0;
        plot.lerp_inside(vec2(if gauge.falls { 1.0 - along } else { along }, 1.0 - gauge.shape.at(along)))
    };
    (0..8).for_each(|step| pen.curve(Curve::arc(at(step), at(step + 1), Vec2::ZERO), Line::solid(Ink::FaintText)));
}

/// Each card with the column that it goes to while it has no spot.
fn unplaced(family: &Family<'_>, words: Words<'_, '_>) -> Vec<(Card, f32)> {
    let mut cards = Vec::new();
    let has_program = |drive| !family.programs_for(drive).is_empty();
    let on_left = if family.drives.len() > MOST_ON_ONE_SIDE { family.drives.len().div_ceil(2) } else { usize::MAX };
    let mut room = on_left.saturating_sub(family.drives.iter().filter(|member| has_program(member.item)).count());
    for member in &family.drives {
        let (drive, standing) = (member.item, member.standing());
        let mut card = Card::of_drives(
            drive.id,
            CardShape::Drive,
            &drive.name,
            family.drive_lines(drive, standing, words),
            member.source,
        );
        let usual = |amount| words.vocabulary().map_or(Amount::fixed(amount), |vocabulary| vocabulary.usual(amount));
        let threshold = usual(&drive.threshold).unwrap_or(0.0).clamp(0.0, 1.0) as f32;
        let falls = usual(&drive.curve.to).zip(usual(&drive.curve.from)).is_some_and(|(to, from)| to < from);
        (card.gauge, card.idle) =
            (Some(Gauge { threshold, shape: drive.curve.shape, falls }), standing == Standing::Excluded);
        let is_left = has_program(drive) || room.checked_sub(1).map(|rest| room = rest).is_some();
        cards.push((card, if is_left { -COLUMN } else { COLUMN }));
    }
    for member in &family.programs {
        let (program, lines) = (member.item, family.program_lines(member.item, words));
        let idle = !family.drives.iter().any(|drive| ethogram_compiler::vocabulary::matches_goal(program, drive.item));
        cards.push((
            Card { idle, ..Card::of_drives(program.id, CardShape::Program, &program.name, lines, member.source) },
            -2.0 * COLUMN - 16.0,
        ));
    }
    let wanted: HashSet<usize> =
        family.drives.iter().flat_map(|it| family.demands(it.item)).map(|it| it.resource).collect();
    for (place, member) in family.resources.iter().enumerate() {
        if member.source != Source::Channel || wanted.contains(&place) {
            let resource = &member.item;
            cards.push((
                Card::of_drives(
                    resource.id,
                    CardShape::Resource,
                    &resource.name,
                    resource_lines(resource),
                    member.source,
                ),
                0.0,
            ));
        }
    }
    cards
}

/// A card with no spot goes to the foot of its column.
pub(super) fn cards(behaviour: &Behaviour, family: &Family<'_>, words: Words<'_, '_>) -> Vec<Card> {
    let mut cards = unplaced(family, words);
    let mut taken: Vec<Rect> = Vec::new();
    for (card, _) in &mut cards {
        if let Some(&spot) = behaviour.layout.get(&card.id) {
            card.rect.set_center(to_point(spot));
            taken.push(card.rect);
        }
    }
    let is_untouched = taken.is_empty();
    let placed = cards.iter().filter(|(card, _)| behaviour.layout.contains_key(&card.id));
    let moved: Vec<(f32, f32)> = placed.map(|(card, column)| (*column, card.rect.center().x - column)).collect();
    for (card, x) in cards.iter_mut().filter(|(card, _)| !behaviour.layout.contains_key(&card.id)) {
        // A column lies where the designer has put its cards, or else as far aside as the first card.
        *x += moved.iter().rfind(|other| other.0 == *x).or(moved.first()).map_or(0.0, |other| other.1);
        let above = taken.iter().filter(|rect| (rect.center().x - *x).abs() < (rect.width() + card.rect.width()) / 2.0);
        let top = above.map(|rect| rect.bottom() + GAP).reduce(f32::max).unwrap_or(0.0);
        card.rect.set_center(pos2(*x, top + card.rect.height() / 2.0));
        taken.push(card.rect);
    }
    if is_untouched {
        let foot = |x: f32| taken.iter().filter(|rect| rect.center().x == x).map(Rect::bottom).fold(0.0, f32::max);
        cards.iter_mut().for_each(|(card, x)| card.rect = card.rect.translate(vec2(0.0, (-foot(*x) / 2.0).round())));
    }
    cards.into_iter().map(|(card, _)| card).collect()
}

pub(super) fn fill(diagram: &mut Diagram, behaviour: &Behaviour, words: Words<'_, '_>) {
    let family = Family::of(behaviour, words.vocabulary().map(|all| all.outermost()).as_ref());
    cards(behaviour, &family, words).into_iter().for_each(|card| _ = diagram.push(card));
    for drive in family.drives.iter().map(|member| member.item) {
        let mut asked: Vec<(Id, Asking, String)> = Vec::new();
        for demand in family.demands(drive) {
            let label = demand
                .need
                .filter(|need| !need.amount.is_blank())
                .map(|need| ethogram_compiler::words::formula(&need.amount));
            let asking = if demand.need.is_some() { Asking::Needs } else { Asking::Occupies };
            asked.push((family.resources[demand.resource].item.id, asking, label.unwrap_or_default()));
        }
        asked.extend(family.programs_for(drive).into_iter().map(|program| (program.id, Asking::Uses, String::new())));
        asked.extend(family.steps_of(drive).into_iter().filter_map(|step| match step.deed {
            Deed::Delegate(to) => Some((to?, Asking::Uses, "delegates".to_owned())),
            Deed::Switch { drive, .. } => Some((drive?, Asking::Switches, "switches".to_owned())),
            _ => None,
        }));
        let mut drawn = BTreeSet::from([drive.id]);
        for (id, asking, label) in asked.into_iter().filter(|asked| drawn.insert(asked.0)) {
            let ends = diagram.index_of(drive.id).zip(diagram.index_of(id));
            diagram.links.extend(ends.map(|ends| Link::new(id, Tie::Asks(asking), ends, &label)));
        }
    }
}

/// From side to side, or round the outside between two cards of one column.
pub(super) fn sideways(from: Rect, to: Rect) -> (Curve, Pos2) {
    let side = |rect: Rect, way: f32| rect.center() + vec2(way * rect.width() / 2.0, 0.0);
    let apart = to.center().x - from.center().x;
    let curve = if apart.abs() > (from.width() + to.width()) / 2.0 {
        let (start, mut end) = (side(from, apart.signum()), side(to, -apart.signum()));
        end.y += ((start.y - end.y) / 16.0).clamp(-to.height() / 3.0, to.height() / 3.0);
        let pull = vec2((end.x - start.x) / 2.0, 0.0);
        Curve([start, start + pull, end - pull, end])
    } else {
        let way = if from.center().x > 0.0 { 1.0 } else { -1.0 };
        let (start, end) = (side(from, way), side(to, way));
        let pull = vec2(way * (48.0 + (end.y - start.y).abs() / 10.0), 0.0);
        Curve([start, start + pull, end + pull, end])
    };
    // A label stays in the gap beside its drive, clear of the cards that a long wire passes behind.
    let is_near = |point: &Pos2| (point.x - curve.start().x).abs() <= 48.0;
    (curve, (1..=20).map(|step| curve.at(step as f32 / 40.0)).take_while(is_near).last().unwrap_or(curve.start()))
}

/// The behaviour's own cards, and a stand-in for each other one that has a spot.
pub(super) fn own_cards(behaviour: &Behaviour) -> Vec<Card> {
    let mut cards = cards(behaviour, &Family::of(behaviour, None), Words::plain());
    let own: HashSet<Id> = cards.iter().map(|card| card.id).collect();
    let stand_in =
        |(&id, &spot)| Card::of_drives(id, CardShape::Drive, "", vec![" ".into()], Source::Channel).at(to_point(spot));
    cards.extend(behaviour.layout.iter().filter(|(id, _)| !own.contains(id)).map(stand_in));
    cards
}
