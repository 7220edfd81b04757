//! The walk over what is running.
