//! What the canvas does only for drives: what can be added, wiring, and how each drive and resource stands in a run.

use egui::{Pos2, Rect, vec2};
use ethogram_core::edit::drives as change_drives;
use ethogram_core::edit::drives::NewCard;
use ethogram_core::expression::{Expr, ExprKind};
use ethogram_core::layout::{self, Card, CardShape, Face, Ink, Link, Pen, Tie};
use ethogram_core::project::{Behaviour, Deed, Formula, Id, Project, Type, Work};
use ethogram_core::recording::drives::{Arbitration, Verdict};
use ethogram_core::vocabulary::{Family, Source, Vocabulary};
use ethogram_core::words::titled;

use super::catalogue::{self, Addition};
use super::linking::Join;
use super::search::SearchFor;
use super::{Canvas, change};
use crate::editor::context::Workspace;
use crate::editor::widgets::Item;
use crate::editor::widgets::diagram::ScreenPen;
use crate::editor::widgets::theme::icon;

pub const DRIVE: &str = "A drive acts while it is urgent enough, and has what it needs. Several can act at once.";
pub const PROGRAM: &str = "A program serves each drive whose goal is its first rule. The first rule that applies runs.";
pub const RESOURCE: &str = "A resource goes to the most urgent drives that need it, whole or in shares.";

pub fn items(project: &Project, open: &Behaviour, purpose: SearchFor) -> Vec<Item<Addition>> {
    let vocabulary = Vocabulary::new(project);
    if let SearchFor::Transition { from, .. } = purpose {
        let family = Family::of(open, Some(&vocabulary));
        let item =
            |to, name: &str, group| Item::new(Addition::Join(Join::Link { from, to: Some(to) }), name).group(group);
        let resources = family.resources.iter().map(|it| item(it.item.id, &it.item.name, "Needs"));
        let programs = family.programs.iter().map(|it| item(it.item.id, &it.item.name, "Is served by"));
        let drives = family.drives.iter().filter(|it| it.item.id != from);
        return resources
            .chain(programs)
            .chain(drives.map(|it| item(it.item.id, &it.item.name, "Delegates to")))
            .collect();
    }
    let new = |card, name: &str, icon, help: &str| {
        Item::new(Addition::Card(card, name.to_owned()), name).icon(icon).group(catalogue::BASICS).help(help)
    };
    let mut items = vec![
        new(NewCard::Drive(None), "Drive", icon::GAUGE, DRIVE),
        new(NewCard::Resource(Formula::default()), "Resource", icon::CUBE, RESOURCE),
        new(NewCard::Program, "Program", icon::LIST_NUMBERS, PROGRAM),
    ];
    for sensor in vocabulary.model().sensors.iter().filter(|sensor| sensor.ty == Type::Things) {
        let unchosen = vec![Expr::name(""); sensor.parameters.len()];
        let among = if unchosen.is_empty() {
            Expr::name(&sensor.name)
        } else {
            ExprKind::Call(sensor.name.clone(), unchosen).into()
        };
        let item = new(NewCard::Resource(Formula::from(&among)), &titled(&sensor.name), icon::CUBE, &sensor.help);
        items.push(item.group("A resource of things"));
    }
    items.extend(catalogue::work(project, open, |work| {
        let (Work::Action(named) | Work::Call(named)) = &work;
        let name = titled(&named.name);
        let deed = match work {
            Work::Action(action) => Deed::Action(action),
            Work::Call(call) => Deed::Call(call),
        };
        Addition::Card(NewCard::Drive(Some(deed)), name)
    }));
    items
}

pub fn wire(from: Id, to: Id, workspace: &mut Workspace) {
    let Some(behaviour) = workspace.location.map(|location| location.behaviour) else { return };
    let wired =
        workspace.document.try_edit("connect", |project, ids| change_drives::wire(project, ids, behaviour, from, to));
    wired.unwrap_or_else(|refusal| workspace.notify(refusal.0));
    workspace.select([from]);
}

impl Canvas {
    pub(super) fn add_card(&self, card: NewCard, name: &str, at: Pos2, workspace: &mut Workspace) -> Option<Id> {
        let taken: Vec<String> = self.diagram.cards.iter().map(|card| card.name.clone()).collect();
        change(workspace, "add a card", |behaviour, ids| {
            let id = change_drives::add(behaviour, ids, (card, name), &taken, at)?;
            layout::make_room(behaviour, None, &[id]);
            Ok(id)
        })
    }

    /// An inherited drive is excluded. Nothing else that is inherited can go.
    pub(super) fn delete_cards(&mut self, parts: &[Id], workspace: &mut Workspace) {
        if let Some((from, to)) = self.wire.take() {
            change(workspace, "detach", |behaviour, _| change_drives::unwire(behaviour, from, to));
            return;
        }
        let project = workspace.project();
        let Some(open) = workspace.location.and_then(|location| project.behaviour(location.behaviour)) else { return };
        let family = Family::of(open, Some(&Vocabulary::new(&project)));
        let is_inherited = |id: &Id| family.drive(*id).is_some_and(|it| matches!(it.source, Source::Inherited(_)));
        let is_fixed = |id: &Id| {
            family.program(*id).is_some_and(|it| !it.is_own()) || family.resource(*id).is_some_and(|it| !it.is_own())
        };
        let inherited: Vec<Id> = parts.iter().copied().filter(is_inherited).collect();
        let (fixed, going): (Vec<Id>, Vec<Id>) = parts.iter().copied().partition(is_fixed);
        change(workspace, "delete", |behaviour, _| {
            going.iter().for_each(|id| _ = behaviour.markup.remarks.remove(id));
            change_drives::delete(behaviour, &going, &inherited)
        });
        if !fixed.is_empty() {
            workspace
                .notify("What is inherited, or occupied by the game’s actions, stays. It costs nothing while unused.");
        } else if !inherited.is_empty() {
            workspace.notify("An inherited drive is excluded, and not deleted. The inspector brings it back.");
        }
    }

    /// A wire is lit while its resource is held, and red while it is waited for.
    pub(super) fn wire_ink(&self, link: &Link, report: Option<&Arbitration>) -> Option<Ink> {
        let (Tie::Asks(_), goals) = (link.tie, report?.of_drive(self.diagram.cards[link.from].id)) else { return None };
        let holds = goals.iter().any(|goal| goal.held.iter().any(|grant| grant.resource == Some(link.id)));
        let waits = goals.iter().any(|goal| goal.obstacle().is_some_and(|lack| lack.resource == Some(link.id)));
        holds.then_some(Ink::Running).or(waits.then_some(Ink::False))
    }
}

/// How a drive or resource stands: a line of text, and its colour.
pub fn standing(card: &Card, report: &Arbitration) -> Option<(String, Ink)> {
    if card.shape == CardShape::Resource {
        let mut names: Vec<&str> = report.holders(card.id).map(|holder| holder.0.name.as_str()).collect();
        names.dedup();
        let held = (!names.is_empty()).then(|| (format!("held by {}", names.join(", ")), Ink::Running));
        return held.or(Some(("free".into(), Ink::FaintText)));
    }
    let goals = report.of_drive(card.id);
    let Some(first) = goals.first() else {
        return (card.shape == CardShape::Drive).then(|| ("no goal".into(), Ink::FaintText));
    };
    let ink = match first.verdict {
        _ if first.is_acting() => Ink::Running,
        Some(Verdict::Waiting | Verdict::Failed) => Ink::False,
        Some(Verdict::Achieved | Verdict::Maintained) => Ink::True,
        _ => Ink::FaintText,
    };
    let status = report.status(first);
    Some((if goals.len() > 1 { format!("{} goals · {status}", goals.len()) } else { status }, ink))
}

pub fn paint_live(pen: &mut ScreenPen, card: &Card, report: &Arbitration) {
    let Some((mut text, ink)) = standing(card, report) else { return };
    if let Some((urgency, gauge)) = report.of_drive(card.id).first().and_then(|goal| goal.urgency).zip(card.gauge) {
        let bar = card.bar();
        pen.rect(bar.with_max_x(bar.left() + urgency * bar.width()), 4.0, Some(ink), None);
        let own = report.of_drive(card.id).first().and_then(|goal| goal.threshold);
        let mark = bar.left_center() + vec2(own.unwrap_or(gauge.threshold).min(1.0) * bar.width(), 0.0);
        pen.rect(Rect::from_center_size(mark, vec2(2.0, 14.0)), 0.0, Some(Ink::Text), None);
        if pen.scale(Face::Detail) > 0.0 {
            pen.text(bar.right_center() + vec2(21.0, 0.0), 38.0, &format!("{urgency:.2}"), Face::Detail, Ink::Text);
        }
    }
    // Who holds and who waits is what the designer watches for, so it stays when other details go.
    let face = if pen.scale(Face::Detail) > 0.0 { Face::Detail } else { Face::Label };
    let (room, scale) = (card.rect.width() - 12.0, pen.scale(face));
    while face.width(&text) * scale > room && text.chars().count() > 2 {
        text = text.chars().take(text.chars().count() - 2).chain(['…']).collect();
    }
    pen.text(card.status_line(), room, &text, face, ink);
}
