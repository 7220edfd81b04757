//! Code that every engine shares. Generated Rust includes its text, so it uses nothing beyond `core`.

pub mod basics;
pub mod conflicts;
pub mod fault;
pub mod mail;
pub mod maths;
pub mod observe;
pub mod random;
pub mod save;
pub mod tape;

/// Each module's name and text.
pub const PORTABLE_SOURCES: [(&str, &str); 9] = [
    ("basics", include_str!("basics.rs")),
    ("conflicts", include_str!("conflicts.rs")),
    ("fault", include_str!("fault.rs")),
    ("mail", include_str!("mail.rs")),
    ("maths", include_str!("maths.rs")),
    ("observe", include_str!("observe.rs")),
    ("random", include_str!("random.rs")),
    ("save", include_str!("save.rs")),
    ("tape", include_str!("tape.rs")),
];
