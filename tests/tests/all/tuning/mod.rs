//! Variants, kinds of character, and the parameters that follow them.
