//! The rules that reach across nodes: time, events, interruptions and the settings.

mod called_machines;
mod choosing;
mod events;
mod protection;
mod settings;
mod time;

use ethogram_core::project::*;
use ethogram_tests::draw::{Branch, *};

use crate::semantics::Run;

const LOOK_ENDS: &str = "'finish': {'look': 'success'}";
const WALK_FAILS: &str = "'finish': {'walk': 'failure'}";
const ALARM: &str = "'events': ['alarm']";

/// Noises with these levels, in one tick.
fn noises(levels: &[u32]) -> String {
    let noise = |level| format!("{{'name': 'noise', 'fields': {{'level': {level}}}}}");
    format!("'events': [{}]", levels.iter().map(noise).collect::<Vec<_>>().join(", "))
}

/// An instant action that shows a number in the trace, as `say("",7)`.
fn show(number: &str) -> Branch {
    action_with("say", &[("text", "\"\""), ("times", number)])
}

fn show_level() -> Branch {
    show("round(noise.level)")
}

fn cooldown(seconds: &str, child: Branch) -> Branch {
    above(child, |child| NodeKind::Cooldown { seconds: seconds.into(), after_success: false, child })
}

fn time_limit(seconds: &str, child: Branch) -> Branch {
    above(child, |child| NodeKind::TimeLimit { seconds: seconds.into(), child })
}

fn repeat(times: &str, retry: bool, child: Branch) -> Branch {
    above(child, |child| NodeKind::Repeat { times: times.into(), retry, child })
}

fn together(children: Vec<Branch>) -> Branch {
    group(GroupOp::And, Pace::Together, false, children)
}

/// A Priority that tries the next row when one fails.
fn selector(rows: Vec<(&str, Branch)>) -> Branch {
    priority(rows).with(|node| {
        if let NodeKind::Priority { falls_through, .. } = &mut node.kind {
            *falls_through = true;
        }
    })
}

fn with_first_row(priority: Branch, change: impl FnOnce(&mut Row)) -> Branch {
    priority.with(|node| {
        if let NodeKind::Priority { rows, .. } = &mut node.kind {
            change(&mut rows[0]);
        }
    })
}

fn protected(node: Branch) -> Branch {
    node.with(|node| node.uninterruptible = true)
}

/// The calls of some ticks with the same input, end to end.
fn calls(run: &mut Run, input: &str, ticks: usize) -> Vec<String> {
    (0..ticks).flat_map(|_| run.trace(input).calls).collect()
}
