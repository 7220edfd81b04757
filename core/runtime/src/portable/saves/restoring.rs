//! Saving and restoring a whole agent.
