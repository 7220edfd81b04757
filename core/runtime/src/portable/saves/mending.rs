//! Puts what was running back into a patched program.
