//! Repairs that the designer can apply with one click.

#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// Replace every former name in the project with the present one.
    UsePresentNames,
}
