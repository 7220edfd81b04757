//! Points at a control. It finds one as a screen reader does, by its label, so no panel knows of the tour.

use std::collections::BTreeMap;

use egui::accesskit::{Action, ActionRequest, NodeId, Role, TreeId};
use egui::{
    Align2, Context, Event, FullOutput, LayerId, Order, RawInput, Rect, Shape, Stroke, StrokeKind, Vec2, WidgetRect,
    vec2,
};

use crate::editor::widgets::theme::{self, tokens};

/// A control at least this wide has room for the caption inside it.
const WIDE: f32 = 180.0;

/// A control to point at, and what to do there.
pub(super) struct Hint {
    label: String,
    caption: &'static str,
    is_in_list: bool,
}

pub(super) fn hint(label: impl Into<String>, caption: &'static str) -> Hint {
    Hint { label: label.into(), caption, is_in_list: false }
}

/// In an open list or menu, and not a namesake in the sidebar.
pub(super) fn listed(label: impl Into<String>, caption: &'static str) -> Hint {
    Hint { is_in_list: true, ..hint(label, caption) }
}

/// The labels of a frame's controls are known only once it has ended, so each answer is for the frame after.
#[derive(Default)]
struct Finder {
    wanted: Vec<String>,
    found: BTreeMap<NodeId, String>,
    /// A control is scrolled to once, when it becomes the first, and the designer can then scroll away.
    scrolled_to: Option<NodeId>,
    to_scroll_to: Option<NodeId>,
}

impl egui::Plugin for Finder {
    fn debug_name(&self) -> &'static str {
        "tour"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        input.events.extend(self.to_scroll_to.take().map(|target_node| {
            let (action, target_tree) = (Action::ScrollIntoView, TreeId::ROOT);
            Event::AccessKitActionRequest(ActionRequest { action, target_tree, target_node, data: None })
        }));
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let nodes = output.platform_output.accesskit_update.as_ref().map_or(&[][..], |update| &update.nodes);
        let wanted = std::mem::take(&mut self.wanted);
        let controls = nodes.iter().filter(|(_, node)| node.role() != Role::Label);
        let named =
            controls.filter_map(|(id, node)| Some((*id, wanted.iter().find(|it| node.label() == Some(it))?.clone())));
        let found = named.collect();
        if std::mem::replace(&mut self.found, found) != self.found {
            ctx.request_repaint();
        }
    }
}

/// Marks the first of these controls that is on show. It comes after all the panels and their lists are drawn.
pub(super) fn point_at(ctx: &Context, hints: &[Hint]) {
    ctx.enable_accesskit();
    let finder = ctx.plugin_or_default::<Finder>();
    let found = finder.lock().found.clone();
    // An open list may lie over any control of the panels, so only its own count then.
    let has_list = egui::Popup::is_any_open(ctx);
    let control = |hint: &Hint| {
        let mut namesakes = found.iter().filter(|it| *it.1 == hint.label).filter_map(|(&node, _)| widget(ctx, node));
        namesakes.find(|widget| (widget.layer_id.order != Order::Background) == has_list)
    };
    let usable = hints.iter().filter(|hint| hint.is_in_list == has_list);
    let drawn: Vec<_> = usable.filter_map(|hint| Some((hint, control(hint)?))).collect();
    let is_in_view = |widget: &WidgetRect| widget.interact_rect.contains(widget.rect.center());

    let first = drawn.first().map(|first| first.1);
    let node = first.map(|first| first.id.accesskit_id());
    let mut finder = finder.lock();
    finder.wanted = hints.iter().map(|hint| hint.label.clone()).collect();
    if std::mem::replace(&mut finder.scrolled_to, node) != node && first.is_some_and(|first| !is_in_view(&first)) {
        finder.to_scroll_to = node;
        ctx.request_repaint();
    }
    drop(finder);

    if let Some((hint, widget)) = drawn.iter().find(|it| is_in_view(&it.1)) {
        mark(ctx, widget.interact_rect, hint);
    }
}

fn widget(ctx: &Context, node: NodeId) -> Option<WidgetRect> {
    ctx.viewport(|viewport| {
        let mut widgets = viewport.this_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        widgets.find(|widget| widget.id.accesskit_id() == node).copied()
    })
}

fn mark(ctx: &Context, control: Rect, Hint { label, caption, .. }: &Hint) {
    let (tokens, id) = (tokens(ctx), egui::Id::new("tour pointer"));
    let is_surface = control.height() > 4.0 * theme::ROW_HEIGHT;
    let ring = match is_surface {
        true => Rect::from_center_size(control.lerp_inside(vec2(0.55, 0.15)), Vec2::splat(32.0)),
        false => Rect::from_center_size(control.center(), (control.size() + Vec2::splat(4.0)).max(Vec2::splat(20.0))),
    };
    // It is no widget, since one would keep clicks from the control under it.
    ctx.accesskit_node_builder(id, |node| {
        let [x0, y0, x1, y1] = [ring.min.x, ring.min.y, ring.max.x, ring.max.y].map(f64::from);
        node.set_role(Role::Image);
        node.set_label(format!("The tour points at {label}"));
        node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
    });

    let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, id));
    let radius = if ring.width() == ring.height() { 16 } else { 8 };
    painter.rect_stroke(ring, radius, (6.0, tokens.accent.gamma_multiply(0.25)), StrokeKind::Outside);
    painter.rect_stroke(ring, radius, (2.0, tokens.accent), StrokeKind::Outside);
    let text = painter.layout_no_wrap(caption.to_string(), theme::strong(12.0), tokens.on_accent);
    let size = text.size() + vec2(16.0, 6.0);
    let tag = if ring.width() >= WIDE {
        Align2::RIGHT_CENTER.anchor_size(ring.right_center() - vec2(6.0, 0.0), size)
    } else {
        let tip = ring.center_bottom() + vec2(0.0, 4.0);
        let arrow = vec![tip, tip + vec2(7.0, 8.0), tip + vec2(-7.0, 8.0)];
        painter.add(Shape::convex_polygon(arrow, tokens.accent, Stroke::NONE));
        let (tag, window) = (Align2::CENTER_TOP.anchor_size(tip + vec2(0.0, 7.0), size), ctx.content_rect());
        tag.translate((window.min - tag.min).max(Vec2::ZERO) + (window.max - tag.max).min(Vec2::ZERO))
    };
    painter.rect_filled(tag, theme::RADIUS, tokens.accent);
    painter.galley(tag.center() - text.size() / 2.0, text, tokens.on_accent);
}
