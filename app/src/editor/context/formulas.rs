//! What a formula holds until the designer has chosen it.

use ethogram_core::expression::Expr;
use ethogram_core::project::Formula;

/// A part that has not been chosen yet. It is stored as the empty name.
pub fn hole() -> Expr {
    Expr::name("")
}

/// A formula that the designer has yet to choose, where a blank one would mean something.
pub fn unchosen() -> Formula {
    Formula::from(&hole())
}
