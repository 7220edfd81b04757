//! The flags of a cell.
