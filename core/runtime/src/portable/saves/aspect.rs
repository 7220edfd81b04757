//! What a node, state or transition can keep.
