//! What a formula holds until the designer has chosen it.

use ethogram_core::expression::Expr;
use ethogram_core::project::{Formula, Sensor, Type};
use ethogram_core::vocabulary::Vocabulary;

/// A part that has not been chosen yet. It is stored as the empty name.
pub fn hole() -> Expr {
    Expr::name("")
}

/// A formula that the designer has yet to choose, where a blank one would mean something.
pub fn unchosen() -> Formula {
    Formula::from(&hole())
}

/// The likeliest way to say where the agent is: the arena's “myself”, or else the only plain sensor of a position.
pub fn own_place(vocabulary: &Vocabulary<'_>) -> Formula {
    let is_plain = |sensor: &&Sensor| sensor.parameters.is_empty();
    let myself = vocabulary.sensor("myself").filter(is_plain).filter(|sensor| sensor.ty == Type::Thing);
    let mut positions = vocabulary.model().sensors.iter().filter(is_plain).filter(|sensor| sensor.ty == Type::Position);
    let only = positions.next().filter(|_| positions.next().is_none());
    myself.or(only).map(|sensor| Formula::from(&Expr::name(&sensor.name))).unwrap_or_default()
}
