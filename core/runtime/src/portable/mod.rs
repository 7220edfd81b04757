//! Code that every engine shares. Generated Rust includes its text, so it uses nothing beyond `core`.

pub mod accrual;
#[path = "drives/appraisal.rs"]
pub mod appraisal;
#[path = "drives/arbiter.rs"]
pub mod arbiter;
#[path = "saves/aspect.rs"]
pub mod aspect;
pub mod basics;
pub mod by_thing;
#[path = "saves/carrying.rs"]
pub mod carrying;
#[path = "teams/charter.rs"]
#[allow(missing_docs, reason = "internal")]
pub mod charter;
pub mod clock;
pub mod conflicts;
#[path = "teams/coordination.rs"]
#[allow(missing_docs, reason = "internal")]
pub mod coordination;
pub mod fault;
#[path = "drives/flags.rs"]
pub mod flags;
pub mod flow;
#[allow(missing_docs, reason = "internal")]
pub mod intend;
#[path = "drives/ledger.rs"]
pub mod ledger;
#[path = "teams/lessons.rs"]
#[allow(missing_docs, reason = "internal")]
pub mod lessons;
#[path = "saves/loss.rs"]
pub mod loss;
pub mod mail;
pub mod marks;
pub mod maths;
#[path = "teams/means.rs"]
#[allow(missing_docs, reason = "internal")]
pub mod means;
#[path = "saves/mending.rs"]
pub mod mending;
pub mod observe;
#[path = "saves/outline.rs"]
pub mod outline;
pub mod parcel;
#[allow(missing_docs, reason = "internal")]
pub mod pattern;
pub mod random;
pub mod ranking;
pub mod reaction;
#[path = "saves/restoring.rs"]
pub mod restoring;
pub mod save;
pub mod scene;
#[allow(missing_docs, reason = "internal")]
pub mod sharing;
#[path = "drives/society.rs"]
#[allow(missing_docs, reason = "internal")]
pub mod society;
pub mod tape;
#[path = "teams/team.rs"]
#[allow(missing_docs, reason = "internal")]
pub mod team;
#[path = "saves/trail.rs"]
pub mod trail;
pub mod tuning;
pub mod visits;

/// Each module's name and text.
pub const PORTABLE_SOURCES: &[(&str, &str)] = &[
    ("accrual", include_str!("accrual.rs")),
    ("basics", include_str!("basics.rs")),
    ("by_thing", include_str!("by_thing.rs")),
    ("charter", include_str!("teams/charter.rs")),
    ("clock", include_str!("clock.rs")),
    ("conflicts", include_str!("conflicts.rs")),
    ("coordination", include_str!("teams/coordination.rs")),
    ("fault", include_str!("fault.rs")),
    ("flow", include_str!("flow.rs")),
    ("intend", include_str!("intend.rs")),
    ("lessons", include_str!("teams/lessons.rs")),
    ("mail", include_str!("mail.rs")),
    ("marks", include_str!("marks.rs")),
    ("maths", include_str!("maths.rs")),
    ("means", include_str!("teams/means.rs")),
    ("observe", include_str!("observe.rs")),
    ("parcel", include_str!("parcel.rs")),
    ("pattern", include_str!("pattern.rs")),
    ("random", include_str!("random.rs")),
    ("ranking", include_str!("ranking.rs")),
    ("reaction", include_str!("reaction.rs")),
    ("save", include_str!("save.rs")),
    ("scene", include_str!("scene.rs")),
    ("sharing", include_str!("sharing.rs")),
    ("tape", include_str!("tape.rs")),
    ("team", include_str!("teams/team.rs")),
    ("tuning", include_str!("tuning.rs")),
    ("visits", include_str!("visits.rs")),
    ("aspect", include_str!("saves/aspect.rs")),
    ("carrying", include_str!("saves/carrying.rs")),
    ("flags", include_str!("drives/flags.rs")),
    ("loss", include_str!("saves/loss.rs")),
    ("mending", include_str!("saves/mending.rs")),
    ("outline", include_str!("saves/outline.rs")),
    ("restoring", include_str!("saves/restoring.rs")),
    ("trail", include_str!("saves/trail.rs")),
];

/// Those that only drives need.
pub const ARBITER_SOURCES: [(&str, &str); 4] = [
    ("appraisal", include_str!("drives/appraisal.rs")),
    ("arbiter", include_str!("drives/arbiter.rs")),
    ("ledger", include_str!("drives/ledger.rs")),
    ("society", include_str!("drives/society.rs")),
];
