//! Teams whose members differ, and how they learn.
