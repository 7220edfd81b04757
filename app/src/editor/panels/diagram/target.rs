//! What can be pointed at, and what a screen reader calls it.

use egui::accesskit::Action;
use egui::{Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use ethogram_core::layout::{Card, CardShape, Link, Tie};
use ethogram_core::project::{Side, Slot};

use super::Canvas;
use crate::editor::context::Workspace;

/// How near the pointer must be to a handle or a line, in screen points.
pub const REACH: f32 = 8.0;

/// The numbers are indices of the diagram's cards and links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Card(usize),
    Link(usize),
    /// Below a node, where children are attached.
    Socket(usize, Slot),
    /// On top of a node, where it is attached to its parent.
    Plug(usize),
    /// On a state's border, where transitions begin.
    Outlet(usize),
    Tail(usize),
    Head(usize),
    /// A frame's corner.
    Corner(usize),
    /// The count below a collapsed node.
    Fold(usize),
}

impl Canvas {
    /// A card's handles, with where they are. `ends` are those of the selected transitions.
    pub(super) fn handles(&self, index: usize, ends: &[(Target, Pos2)]) -> impl Iterator<Item = (Target, Pos2)> {
        let card = &self.diagram.cards[index];
        let sockets = card.sockets.iter().filter(|_| card.folded == 0);
        let others = [
            card.shape.is_node().then(|| (Target::Plug(index), card.rect.center_top())),
            has_outlet(card).then(|| (Target::Outlet(index), self.outlet(card, ends))),
            (card.shape == CardShape::Frame)
                .then(|| (Target::Corner(index), card.rect.right_bottom() - Vec2::splat(4.0))),
            (card.folded > 0).then(|| (Target::Fold(index), card.rect.center_bottom() + Vec2::new(0.0, 14.0))),
        ];
        sockets.map(move |&slot| (Target::Socket(index, slot), card.socket(slot))).chain(others.into_iter().flatten())
    }

    /// It steps aside for the end of a selected transition, or drawing a second one would move the first.
    fn outlet(&self, card: &Card, ends: &[(Target, Pos2)]) -> Pos2 {
        let (middle, room) = (card.rect.center_bottom(), 2.0 * REACH / self.camera.zoom);
        let is_clear = |at: &Pos2| ends.iter().all(|(_, end)| end.distance(*at) > room);
        let places = [0.0, 0.3, -0.3].map(|share| middle + Vec2::X * share * card.rect.width());
        places.into_iter().find(is_clear).unwrap_or(middle)
    }

    /// The two ends of each selected transition in an area.
    pub(super) fn ends(&self, area: Rect, workspace: &Workspace) -> impl Iterator<Item = (Target, Pos2)> {
        let links = self.diagram.links_in(area).map(|index| (index, &self.diagram.links[index]));
        links.filter(|(_, link)| link.is_transition() && workspace.selection.contains(&link.id)).flat_map(
            |(index, link)| [(Target::Head(index), link.curve.end()), (Target::Tail(index), link.curve.start())],
        )
    }

    pub(super) fn target_at(&self, point: Pos2, workspace: &Workspace) -> Option<Target> {
        let reach = REACH / self.camera.zoom;
        let card = self.diagram.card_at(point);
        if self.camera.is_far() {
            return card.map(Target::Card);
        }
        let near = Rect::from_pos(point).expand(reach);
        // A small node's handles must leave some of it to be held by.
        let is_deep_inside = card.is_some_and(|card| self.diagram.cards[card].rect.shrink(8.0).contains(point));
        let ends: Vec<_> = self.ends(self.camera.view(), workspace).collect();
        let handles =
            ends.iter().copied().chain(self.diagram.cards_in(near).flat_map(|card| self.handles(card, &ends)));
        let handle =
            handles.filter(|(_, at)| at.distance(point) <= reach && !is_deep_inside).map(|handle| handle.0).next();
        let link = || self.diagram.link_at(point, reach * 0.75, |_| true).map(Target::Link);
        let is_on_border = |card: &Card| has_outlet(card) && !card.rect.shrink(5.0).contains(point);
        let just_outside = || {
            let is_near = |card: &Card| has_outlet(card) && card.rect.expand(reach * 0.75).contains(point);
            self.diagram.cards_in(near).find(|&index| is_near(&self.diagram.cards[index])).map(Target::Outlet)
        };
        handle.or_else(|| match card.map(|index| (index, &self.diagram.cards[index])) {
            Some((index, card)) if is_on_border(card) => Some(Target::Outlet(index)),
            Some((index, card)) if card.shape != CardShape::Frame => Some(Target::Card(index)),
            _ => link().or_else(just_outside).or(card.map(Target::Card)),
        })
    }

    pub(super) fn label(&self, target: Target) -> String {
        let name = |index: usize| &self.diagram.cards[index].name;
        let ends = |link: &Link| format!("{} → {}", name(link.from), name(link.to));
        match target {
            Target::Card(index) => format!("{}: {}", self.diagram.cards[index].kind, name(index)),
            Target::Link(index) => match &self.diagram.links[index] {
                link @ Link { tie: Tie::Wire { .. } | Tie::Asks(_), .. } => format!("Wire: {}", ends(link)),
                link => format!("Transition: {}", ends(link)),
            },
            Target::Socket(index, Slot::Side(Side::Condition)) => format!("Add a condition to {}", name(index)),
            Target::Socket(index, Slot::Side(Side::Action)) => format!("Add an action to {}", name(index)),
            Target::Socket(index, _) => format!("Add a child to {}", name(index)),
            Target::Plug(index) => format!("Attach {}", name(index)),
            Target::Outlet(index) if self.diagram.cards[index].shape == CardShape::Drive => {
                format!("Add a wire from {}", name(index))
            }
            Target::Outlet(index) => format!("Add a transition from {}", name(index)),
            Target::Tail(index) => format!("Start of {}", ends(&self.diagram.links[index])),
            Target::Head(index) => format!("End of {}", ends(&self.diagram.links[index])),
            Target::Corner(index) => format!("Resize {}", name(index)),
            Target::Fold(index) => format!("Expand {}", name(index)),
        }
    }

    /// Tells a screen reader, if one is listening, about all that is in view.
    pub(super) fn describe(&mut self, ui: &Ui, surface: &Response, workspace: &mut Workspace) {
        if self.camera.is_far() || ui.accesskit_node_builder(surface.id, |_| ()).is_none() {
            return;
        }
        let (view, mut pressed) = (self.camera.view(), None);
        let ends: Vec<_> = self.ends(view, workspace).collect();
        let around = |(target, at)| (target, Rect::from_center_size(at, Vec2::splat(REACH)));
        let cards = self.diagram.cards_in(view).flat_map(|index| {
            let Card { rect, shape, .. } = self.diagram.cards[index];
            let held = if shape == CardShape::Frame { rect.with_max_y(rect.top() + 28.0) } else { rect };
            std::iter::once((Target::Card(index), held)).chain(self.handles(index, &ends).map(around))
        });
        let links = self.diagram.links_worth_drawing(view).into_iter().map(|index| match &self.diagram.links[index] {
            link if link.is_transition() => (Target::Link(index), link.label_rect),
            link => around((Target::Link(index), link.curve.at(0.5))),
        });
        for (target, rect) in cards.chain(links).chain(ends.iter().copied().map(around)) {
            let response = ui.interact(self.camera.rect_on_screen(rect), surface.id.with(target), Sense::hover());
            let selected = self.part(target).is_some_and(|id| workspace.selection.contains(&id));
            response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, selected, self.label(target)));
            ui.accesskit_node_builder(response.id, |node| {
                node.add_action(Action::Click);
                node.set_description(self.description(target, workspace));
            });
            if ui.input(|input| input.has_accesskit_action_request(response.id, Action::Click)) {
                pressed = Some(target);
            }
        }
        if pressed.is_some() {
            self.click(pressed, false, workspace);
        }
    }

    fn description(&self, target: Target, workspace: &Workspace) -> String {
        let lines = match target {
            Target::Card(index) => &self.diagram.cards[index].details.lines,
            Target::Link(index) => &self.diagram.links[index].label.lines,
            _ => return String::new(),
        };
        let status = self.part(target).and_then(|id| super::paint::light(workspace, id)).map(super::paint::status);
        let card = self.part(target).and_then(|id| self.diagram.card(id));
        let standing =
            card.zip(self.arbitration.as_ref()).and_then(|(card, report)| super::drives::standing(card, report));
        let status = standing.as_ref().map(|it| it.0.as_str()).or(status.map(|status| status.1));
        lines.iter().map(String::as_str).chain(status).collect::<Vec<_>>().join(" ")
    }

    /// The node, state, transition or remark that is selected by clicking here.
    pub(super) fn part(&self, target: Target) -> Option<ethogram_core::project::Id> {
        match target {
            Target::Card(index) => Some(self.diagram.cards[index].id),
            Target::Link(index) => Some(&self.diagram.links[index]).filter(|link| link.is_transition()).map(|it| it.id),
            _ => None,
        }
    }
}

fn has_outlet(card: &Card) -> bool {
    matches!(
        card.shape,
        CardShape::State | CardShape::Region | CardShape::History | CardShape::Portal | CardShape::Drive
    )
}
