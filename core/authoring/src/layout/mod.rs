//! Where everything in a graph is drawn. There is no UI here, so the canvas, imports and pictures all agree.

mod card;
mod clash;
mod curve;
mod diagram;
mod draw;
mod drives_diagram;
mod machine_diagram;
mod route;
mod spacing;
mod table_diagram;
#[cfg(test)]
mod tests;
mod text;
mod tidy;
mod tidy_machine;
mod tidy_tree;
mod tree_diagram;
mod untangle;

pub use card::{Card, CardShape, sockets, state_kind_name};
pub use curve::Curve;
pub use diagram::{Diagram, Link, Tie};
pub use draw::{Ink, LABEL_SLACK, Line, Look, Pen, draw_card, draw_label, draw_link, label_as_set};
pub use drives_diagram::{Asking, Gauge};
pub use emath::{Pos2, Rect, Vec2, pos2, vec2};
use ethogram_model::project::{Behaviour, Id, Spot};
pub use spacing::line_up;
pub(crate) use spacing::{keep_apart, push_aside};
pub use text::{Block, Face};
pub use tidy::{cards, fill_in_spots, make_room, spots_of_drives, tidy, tidy_level, tidy_parts};

/// Dragged parts settle on multiples of this.
pub const GRID: f32 = 8.0;

pub fn to_point(spot: Spot) -> Pos2 {
    pos2(spot.0 as f32, spot.1 as f32)
}

pub fn to_spot(point: Pos2) -> Spot {
    Spot(point.x.round() as i32, point.y.round() as i32)
}

pub fn snapped(point: Pos2) -> Pos2 {
    (point / GRID).round() * GRID
}

/// The smallest rectangle around all of these. Around none, it is not positive.
pub fn union(rects: impl IntoIterator<Item = Rect>) -> Rect {
    rects.into_iter().fold(Rect::NOTHING, Rect::union)
}

/// Moves nodes, states, notes and frames.
pub fn shift(behaviour: &mut Behaviour, parts: &[Id], by: Vec2) {
    for id in parts {
        let remark = behaviour.markup.remarks.get_mut(id).map(|remark| &mut remark.at);
        if let Some(spot) = remark.or(behaviour.layout.get_mut(id)) {
            *spot = to_spot(to_point(*spot) + by);
        }
    }
}
