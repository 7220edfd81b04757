//! Nodes that come with a setting turned on, and settings by themselves, as the search offers them.

use ethogram_core::edit::Setting;
use ethogram_core::project::{Behaviour, Graph, GroupOp, Id, Invocation, Manner, NodeKind, Pace, Part};

use super::catalogue::Addition;
use super::help;
use super::search::SearchFor;
use crate::editor::forms::settings;
use crate::editor::widgets::Item;
use crate::editor::widgets::theme::icon;

pub const VARIATIONS: &str = "Variations";
pub const SETTINGS: &str = "Settings";

pub fn sequence() -> NodeKind {
    NodeKind::group(GroupOp::And, Some(Pace::InOrder), true, Vec::new())
}

fn group(op: GroupOp, manner: Manner) -> NodeKind {
    let mut kind = NodeKind::group(op, None, true, Vec::new());
    kind.set_manner(Some(manner));
    kind
}

fn variation(kind: NodeKind, text: &str, icon: &'static str) -> Item<Addition> {
    let help = help::of_node(&kind);
    Item::new(Addition::Node(kind, String::new()), text).icon(icon).group(VARIATIONS).help(help)
}

pub fn variations() -> Vec<Item<Addition>> {
    let mut resuming = sequence();
    if let NodeKind::Group { resumes, .. } = &mut resuming {
        *resumes = true;
    }
    let retry = NodeKind::Repeat { times: "3".into(), retry: true, child: None };
    let drawing_again = NodeKind::WeightedChoice { options: Vec::new(), draws_again: true };
    let cooldown = NodeKind::Cooldown { seconds: "5".into(), after_success: true, child: None };
    vec![
        variation(NodeKind::Condition("chance(0.5)".into()), "Chance", icon::DICE_FIVE)
            .help("A condition that is true at random, this often.")
            .synonyms(&["sometimes", "odds", "maybe"]),
        variation(retry, "Retry", icon::ARROW_CLOCKWISE).synonyms(&["try again", "attempts", "until success"]),
        variation(group(GroupOp::And, Manner::Shuffled), "Shuffled sequence", icon::SHUFFLE)
            .help("One after another in a random order, until one fails.")
            .synonyms(&["random order", "random sequence"]),
        variation(group(GroupOp::Or, Manner::Shuffled), "Shuffled, until one works", icon::SHUFFLE)
            .help("Tries each in a random order until one works.")
            .synonyms(&["random selector"]),
        variation(group(GroupOp::And, Manner::TakingTurns), "Take turns", icon::ARROWS_LEFT_RIGHT).synonyms(&[
            "taking turns",
            "round robin",
            "alternate",
            "cycle",
            "rotate",
        ]),
        variation(group(GroupOp::And, Manner::EndingWithFirst), "Together, until child 1 ends", icon::EQUALS)
            .synonyms(&["while", "meanwhile", "ends with first", "simple parallel", "background"]),
        variation(resuming, "Sequence that resumes", icon::PLAY_PAUSE)
            .help("One after another. After an interruption, it carries on where it was stopped.")
            .synonyms(&["resume", "carry on", "memory", "continue"]),
        variation(drawing_again, "Weighted choice that draws again", icon::DICE_FIVE)
            .help("Runs one child at random. If that fails, it draws among those not yet tried.")
            .synonyms(&["draw again", "reroll"]),
        variation(cooldown, "Cooldown after success", icon::SNOWFLAKE)
            .help("A cooldown that counts only after its child has ended true."),
    ]
}

fn item(setting: Setting) -> Item<Addition> {
    let item = |text, icon, help| Item::new(Addition::Setting(setting), text).icon(icon).help(help).group(SETTINGS);
    match setting {
        Setting::OnlyOnce => item("Only once", icon::NUMBER_CIRCLE_ONE, settings::RUN_LIMIT).synonyms(&[
            "once",
            "do once",
            "run limit",
            "limit runs",
            "one shot",
            "first time",
        ]),
        Setting::Forced(true) => {
            item("Always true", icon::CHECK_CIRCLE, "It ends true, even if it fails.").synonyms(&[
                "never mind if it fails",
                "always succeed",
                "succeeder",
                "force success",
                "optional",
                "ignore failure",
            ])
        }
        Setting::Forced(false) => item("Always false", icon::X_CIRCLE, "It ends false, even if it works.").synonyms(&[
            "always fail",
            "failer",
            "force failure",
        ]),
        Setting::Uninterruptible => item("Cannot be interrupted", icon::SHIELD, settings::UNINTERRUPTIBLE).synonyms(&[
            "uninterruptible",
            "no interruption",
            "atomic",
            "lock",
        ]),
        Setting::CleanUp => item("Clean up", icon::BROOM, settings::CLEAN_UP).synonyms(&[
            "cleanup",
            "clean-up",
            "finally",
            "on exit",
            "on abort",
            "however it ends",
        ]),
        Setting::Restarts => item("Begin again on new values", icon::ARROWS_CLOCKWISE, settings::RESTARTS).synonyms(&[
            "restart",
            "retarget",
            "new target",
        ]),
        Setting::StaysWhile => item("Row stays while", icon::ANCHOR, settings::STAYS_WHILE).synonyms(&[
            "hysteresis",
            "flicker",
            "no flicker",
            "sticky",
        ]),
        Setting::Finishes => {
            item("Finishes once begun", icon::FLAG_CHECKERED, settings::FINISHES).synonyms(&["commit", "latch"])
        }
    }
}

/// The part that is given a setting which is chosen for this purpose. With none, a new part is made to carry it.
pub fn receiver(purpose: SearchFor, selected: &[Id]) -> Option<Id> {
    match (purpose, selected) {
        (SearchFor::ChangeKind(id) | SearchFor::Insert { child: id, .. }, _) | (SearchFor::Wrap, &[id]) => Some(id),
        _ => None,
    }
}

/// The node that is made to carry a setting.
pub fn carrier(setting: Setting) -> NodeKind {
    if setting == Setting::Restarts { NodeKind::Action(Invocation::default()) } else { sequence() }
}

/// The settings that fit the place. One that the part cannot have is refused with the reason, once it is chosen.
pub fn settings(behaviour: &Behaviour, purpose: SearchFor, selected: &[Id]) -> Vec<Item<Addition>> {
    use Setting::*;
    let of_any_node = [OnlyOnce, Forced(true), Forced(false), Uninterruptible, CleanUp];
    let is_added = matches!(purpose, SearchFor::Add { .. } | SearchFor::Child { .. });
    let is_wrapped = purpose == SearchFor::Wrap;
    let settings = match receiver(purpose, selected).and_then(|id| behaviour.part(id)) {
        Some(Part::Node(_)) => [&of_any_node[..], &[Restarts, StaysWhile, Finishes]].concat(),
        Some(Part::State(_)) => vec![Uninterruptible, Restarts],
        Some(Part::Drive(_)) => vec![Finishes],
        Some(Part::Transition { .. } | Part::InTable { .. } | Part::Program(_) | Part::Resource(_)) => Vec::new(),
        None => match behaviour.graph {
            Graph::Tree(_) if is_added => [&of_any_node[..], &[Restarts]].concat(),
            Graph::Tree(_) if is_wrapped => of_any_node.into(),
            Graph::Machine(_) if is_added => vec![Uninterruptible],
            Graph::Drives(_) if is_added => vec![Finishes],
            Graph::Tree(_) | Graph::Machine(_) | Graph::Drives(_) | Graph::Table(_) => Vec::new(),
        },
    };
    settings.into_iter().map(item).collect()
}
