//! Saved agents, restored after their behaviour has changed.
