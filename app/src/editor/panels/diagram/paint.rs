//! Paints what is in view, and nothing else.

use egui::{Align2, Color32, Mesh, Pos2, Rect, StrokeKind, Ui, Vec2, pos2, vec2};
use ethogram_core::layout::{self, Asking, Card, CardShape, Curve, Ink, Line, Link, Pen, Tie};
use ethogram_core::project::{Graph, Id};

use super::gesture::Drag;
use super::moving::Landing;
use super::target::Target;
use super::{Canvas, open_graph};
use crate::editor::context::Workspace;
use crate::editor::widgets::diagram::{Badge, Light, ScreenPen};
use crate::editor::widgets::theme;

/// From afar, more marks than this would only be a blur.
const MOST_FAR_MARKS: usize = 1000;

/// Its colour, and what a screen reader calls it.
pub fn status(light: Light) -> (Ink, &'static str) {
    match light {
        Light::Running => (Ink::Running, "running"),
        Light::True => (Ink::True, "true"),
        Light::False => (Ink::False, "false"),
        Light::Stopped => (Ink::FaintText, "stopped"),
    }
}

/// Stepping through an execution order takes the place of the run.
pub fn light(workspace: &Workspace, id: Id) -> Option<Light> {
    if let Some(order_step) = &workspace.highlights.order_step {
        return order_step.lights.get(&id).copied();
    }
    let light = workspace.run.light(workspace.location?.behaviour, id)?;
    match open_graph(workspace)? {
        Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_) => Some(light),
        // A drive's card says in words how it stands, so its last result is not lit.
        Graph::Drives(_) => (light == Light::Running).then_some(light),
    }
}

fn lit(workspace: &Workspace, id: Id) -> Option<Ink> {
    light(workspace, id).map(|light| status(light).0)
}

impl Canvas {
    pub(super) fn paint(&mut self, ui: &Ui, workspace: &Workspace, hovered: Option<Target>) {
        let mut pen =
            ScreenPen { painter: ui.painter_at(self.camera.area), camera: self.camera, tokens: theme::tokens(ui) };
        if self.camera.is_far() {
            self.far.paint(&pen, &self.diagram, 8000);
            self.paint_far_marks(&pen, workspace);
        } else {
            paint_dots(&pen);
            self.paint_near(&mut pen, workspace, hovered);
        }
        if self.diagram.cards.is_empty() && self.search.is_none() {
            let first = match open_graph(workspace) {
                Some(Graph::Tree(_) | Graph::Table(_)) | None => "a goal",
                Some(Graph::Machine(_)) => "a state",
                Some(Graph::Drives(_)) => "a drive",
            };
            let advice = format!("Press Space or double-click to add {first}");
            let font = theme::regular(theme::TEXT_SIZE);
            pen.painter.text(self.camera.area.center(), Align2::CENTER_CENTER, advice, font, pen.tokens.text_faint);
        }
        self.paint_drag(&mut pen, ui);
    }

    fn paint_near(&self, pen: &mut ScreenPen, workspace: &Workspace, hovered: Option<Target>) {
        let (view, look) = (self.camera.view(), |id: Id| lit(workspace, id));
        let cards: Vec<(usize, &Card)> = self.diagram.cards_in(view).map(|at| (at, &self.diagram.cards[at])).collect();
        let with_ink = |at: usize| (&self.diagram.links[at], self.link_ink(at, workspace, hovered));
        let mut links: Vec<(&Link, Option<Ink>)> =
            self.diagram.links_worth_drawing(view).into_iter().map(with_ink).collect();
        links.sort_by_key(|link| link.1.is_some());
        let (frames, solid): (Vec<_>, Vec<_>) =
            cards.iter().copied().partition(|(_, card)| card.shape == CardShape::Frame);
        frames.iter().for_each(|(_, frame)| layout::draw_card(pen, frame, &look));
        self.paint_bonds(pen, workspace);
        links.iter().for_each(|&(link, ink)| layout::draw_link(pen, link, ink));
        links.iter().for_each(|&(link, ink)| layout::draw_label(pen, link, ink));
        solid.iter().for_each(|(_, card)| layout::draw_card(pen, card, &look));
        for &(index, card) in &cards {
            let selected = self.wire.is_none() && workspace.selection.contains(&card.id);
            self.arbitration.iter().for_each(|report| super::drives::paint_live(pen, card, report));
            self.paint_marks(pen, card, selected, workspace);
            self.paint_handles(pen, index, selected, hovered, workspace);
        }
        for (link, _) in links.iter().filter(|(link, _)| link.is_transition()) {
            let label = layout::label_as_set(pen, link).1;
            let clear = vec2((pen.badge_radius() * 1.15 + 2.0) / self.camera.zoom, 0.0);
            self.paint_over(&pen.painter, workspace, link.id, self.camera.rect_on_screen(label), 4.0);
            self.paint_problem(pen, link.id, label.left_center() - clear, workspace);
            if let Some(light) = light(workspace, link.id) {
                pen.badge(label.right_center() + clear, Badge::Light(light));
            }
        }
        for (target, at) in self.ends(view, workspace).filter(|_| self.drag.is_none()) {
            paint_handle(pen, at, hovered == Some(target), false);
        }
    }

    fn link_ink(&self, index: usize, workspace: &Workspace, hovered: Option<Target>) -> Option<Ink> {
        let link = &self.diagram.links[index];
        let selected = match link.tie {
            Tie::Transition { .. } => workspace.selection.contains(&link.id),
            _ => self.wire == Some((self.diagram.cards[link.from].id, self.diagram.cards[link.to].id)),
        };
        let is_landing =
            matches!(&self.drag, Some(Drag::Move(moving)) if moving.landing == Some(Ok(Landing::Wire(index))));
        let hover = (hovered == Some(Target::Link(index))).then_some(Ink::Text);
        let live = || match link.tie {
            Tie::Asks(Asking::Needs | Asking::Occupies) => self.wire_ink(link, self.arbitration.as_ref()),
            Tie::Asks(Asking::Switches) => None,
            Tie::Asks(Asking::Uses) => [link.from, link.to]
                .iter()
                .all(|&end| lit(workspace, self.diagram.cards[end].id) == Some(Ink::Running))
                .then_some(Ink::Running),
            _ => lit(workspace, link.id),
        };
        (selected || is_landing).then_some(Ink::Accent).or_else(live).or(hover)
    }

    /// The children of an AND stand or fall together, so an order that has reached them shows them tied.
    fn paint_bonds(&self, pen: &mut ScreenPen, workspace: &Workspace) {
        for members in workspace.highlights.order_step.iter().flat_map(|order_step| &order_step.bonds) {
            let rects: Vec<Rect> =
                members.iter().filter_map(|&id| self.diagram.card(id)).map(|card| card.rect).collect();
            for pair in rects.windows(2).filter(|pair| pair[0].union(pair[1]).intersects(self.camera.view())) {
                let (from, to) = (pair[0].center(), pair[1].center());
                for side in [-2.5, 2.5] {
                    let aside = (to - from).normalized().rot90() * side;
                    pen.curve(Curve::arc(from + aside, to + aside, Vec2::ZERO), Line::solid(Ink::Accent));
                }
            }
        }
    }

    fn paint_marks(&self, pen: &mut ScreenPen, card: &Card, selected: bool, workspace: &Workspace) {
        let gap = if card.double_outline { 9.0 } else { 5.0 };
        let (around, radius) = (card.rect.expand(gap), card.corner_radius() + gap);
        if self.followed == Some(card.id) {
            pen.rect(around, radius, None, Some(Line { width: 2.5, ..Line::solid(Ink::Accent) }));
        } else if selected {
            pen.rect(around, radius, None, Some(Line::dashed(Ink::Accent)));
        }
        let on_screen = (self.camera.rect_on_screen(card.rect), card.corner_radius() * self.camera.zoom);
        self.paint_over(&pen.painter, workspace, card.id, on_screen.0, on_screen.1);
        let inset = if card.shape == CardShape::Tag { 2.0 } else { card.corner_radius() * 0.22 };
        if let Some(light) = light(workspace, card.id) {
            pen.badge(card.rect.right_top() + vec2(-inset, inset), Badge::Light(light));
        }
        self.paint_problem(pen, card.id, card.rect.left_top() + vec2(inset, inset), workspace);
        if !workspace.differences_at(card.id).is_empty() {
            pen.badge(card.rect.left_bottom() + vec2(inset, -inset), Badge::Differs);
        }
    }

    fn paint_problem(&self, pen: &ScreenPen, id: Id, corner: Pos2, workspace: &Workspace) {
        let own = super::help::findings(workspace, id).into_iter().map(|finding| finding.is_error());
        match own.chain(self.hidden_problems.get(&id).copied()).max() {
            Some(true) => pen.badge(corner, Badge::Error),
            Some(false) => pen.badge(corner, Badge::Warning),
            None => {}
        }
    }

    /// Handles show on the card in hand, and an empty socket always invites a child.
    fn paint_handles(
        &self,
        pen: &ScreenPen,
        index: usize,
        selected: bool,
        hovered: Option<Target>,
        workspace: &Workspace,
    ) {
        let is_hovered =
            hovered == Some(Target::Card(index)) || self.handles(index, &[]).any(|(it, _)| hovered == Some(it));
        let in_hand = self.drag.is_none() && (is_hovered || selected && workspace.selection.len() == 1);
        let card = &self.diagram.cards[index];

        let ends = if in_hand { self.ends(self.camera.view(), workspace).collect() } else { Vec::new() };
        for (target, at) in self.handles(index, &ends) {
            let (shown, adds) = match target {
                Target::Socket(..) => (in_hand || card.childless, true),
                Target::Plug(_) => (hovered == Some(target) || in_hand && card.idle, false),
                Target::Fold(_) => (false, false),
                _ => (in_hand, matches!(target, Target::Outlet(_))),
            };
            if shown {
                // A handle keeps its size as the card shrinks, so it moves out to keep off the text.
                let is_tight = card.shape == CardShape::Tag || self.camera.zoom < 0.8 && card.shape != CardShape::Frame;
                let outwards =
                    if is_tight { (at.y - card.rect.center().y).signum() * 4.0 / self.camera.zoom } else { 0.0 };
                paint_handle(pen, at + Vec2::Y * outwards, hovered == Some(target), adds);
            }
        }
    }

    fn paint_far_marks(&self, pen: &ScreenPen, workspace: &Workspace) {
        let mark = |card: &Card, ink: Ink| {
            let rect = self.camera.rect_on_screen(card.rect).expand(1.5);
            pen.painter.rect_stroke(rect, 1, (1.5, pen.colour(ink)), StrokeKind::Middle);
        };
        if workspace.highlights.order_step.is_some() || workspace.run.tick() > 0 {
            let in_view = self.diagram.cards_in(self.camera.view()).map(|index| &self.diagram.cards[index]);
            let lit = in_view.filter_map(|card| Some((card, lit(workspace, card.id)?)));
            lit.take(MOST_FAR_MARKS).for_each(|(card, ink)| mark(card, ink));
        }
        let selected = workspace.selection.iter().filter_map(|&id| self.diagram.card(id));
        selected.take(MOST_FAR_MARKS).for_each(|card| mark(card, Ink::Accent));
    }

    fn paint_drag(&self, pen: &mut ScreenPen, ui: &Ui) {
        let ring = |pen: &mut ScreenPen, index: usize, ink: Ink| {
            let card = &self.diagram.cards[index];
            pen.rect(card.rect.expand(5.0), card.corner_radius() + 5.0, None, Some(Line::solid(ink)));
        };
        let drop_hint = match &self.drag {
            Some(Drag::Box { span, .. }) => {
                pen.rect(Rect::from_points(span), 0.0, Some(Ink::FrameWash), Some(Line::solid(Ink::Accent).thin()));
                None
            }
            Some(Drag::Move(moving)) => {
                for &[from, to] in &moving.guides {
                    pen.curve(Curve::arc(from, to, Vec2::ZERO), Line::dashed(Ink::Accent).thin());
                }
                if let Some(Ok(Landing::Inside(card))) = moving.landing {
                    ring(pen, card, Ink::Accent);
                }
                moving.drop_hint(&self.diagram)
            }
            Some(Drag::Link(linking)) => {
                let ink = if matches!(linking.over, Some((_, _, Err(_)))) { Ink::False } else { Ink::Accent };
                let curve = linking.curve(&self.diagram);
                pen.curve(curve, Line::solid(ink));
                pen.triangle(curve.arrowhead(), ink);
                linking.over.iter().for_each(|over| ring(pen, over.0, ink));
                linking.drop_hint()
            }
            _ => None,
        };
        if let Some(drop_hint) = drop_hint {
            super::help::show_drop_hint(ui, drop_hint);
        }
    }
}

fn paint_handle(pen: &ScreenPen, at: Pos2, hovered: bool, adds: bool) {
    let (centre, tokens) = (pen.camera.on_screen(at), pen.tokens);
    let (fill, ink) = if hovered { (tokens.accent, tokens.on_accent) } else { (tokens.canvas, tokens.accent) };
    let radius = if adds { 6.5 } else { 4.0 } * pen.camera.zoom.clamp(0.8, 1.2);
    pen.painter.circle(centre, radius, fill, (1.2, tokens.accent));
    for arm in [Vec2::X, Vec2::Y].into_iter().filter(|_| adds) {
        pen.painter.line_segment([centre - arm * radius * 0.5, centre + arm * radius * 0.5], (1.2, ink));
    }
}

fn paint_dots(pen: &ScreenPen) {
    let camera = pen.camera;
    let pitch = 24.0 * camera.zoom * (0.9 / camera.zoom).log2().ceil().max(0.0).exp2();
    let first = camera.on_screen((camera.view().min * camera.zoom / pitch).ceil() * pitch / camera.zoom);
    let colour: Color32 = pen.tokens.canvas.lerp_to_gamma(pen.tokens.outline, 0.6);
    let (mut mesh, counts) = (Mesh::default(), camera.area.size() / pitch);
    for row in 0..=counts.y as usize {
        for column in 0..=counts.x as usize {
            let dot = pos2(first.x + column as f32 * pitch, first.y + row as f32 * pitch).round();
            mesh.add_colored_rect(Rect::from_min_size(dot, Vec2::splat(1.0)), colour);
        }
    }
    pen.painter.add(mesh);
}
