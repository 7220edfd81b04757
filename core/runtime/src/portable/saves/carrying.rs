//! Carries values over a patch.
