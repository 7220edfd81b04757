//! Actions that run together but need the same channel.

use super::Adviser;
use crate::finding::Finding;
use crate::project::{Id, Invocation};

/// The most channels that are followed through one branch.
const MOST_CHANNELS: usize = 32;

#[derive(Clone)]
struct Need {
    channel: String,
    action: String,
    /// The node or state that performs the action, or calls what does.
    part: Id,
}

/// The channels that something may occupy, each with one action that does.
#[derive(Clone, Default)]
pub(super) struct Needs(Vec<Need>);

impl Needs {
    /// The needs of things that do not run at once.
    pub fn of_any(all: impl IntoIterator<Item = Self>) -> Self {
        let mut joined = Self::default();
        all.into_iter().for_each(|needs| joined.add(needs));
        joined
    }

    fn add(&mut self, other: Self) {
        for need in other.0 {
            if self.0.len() < MOST_CHANNELS && self.of(&need.channel).is_none() {
                self.0.push(need);
            }
        }
    }

    fn of(&self, channel: &str) -> Option<&Need> {
        self.0.iter().find(|need| need.channel == channel)
    }
}

impl Adviser<'_, '_> {
    pub fn needs_of_action(&self, invocation: &Invocation, part: Id) -> Needs {
        let Some(action) = self.vocabulary.action(&invocation.name) else { return Needs::default() };
        let need = |channel: &String| Need { channel: channel.clone(), action: action.name.clone(), part };
        Needs(action.channels.iter().take(MOST_CHANNELS).map(need).collect())
    }

    pub fn needs_of_call(&self, invocation: &Invocation, part: Id) -> Needs {
        let needs = self.summary_of(invocation).into_iter().flat_map(|summary| &summary.needs.0);
        Needs(needs.map(|need| Need { part, ..need.clone() }).collect())
    }

    /// Joins the needs of things that run at once, and warns on `part` of the first clash between them.
    pub fn run_together(&mut self, part: Id, all: Vec<Needs>, remedy: &str) -> (Needs, Option<&mut Finding>) {
        let (mut joined, mut clash) = (Needs::default(), None);
        for needs in all {
            clash = clash
                .or_else(|| needs.0.iter().find_map(|need| Some((joined.of(&need.channel)?.clone(), need.clone()))));
            joined.add(needs);
        }
        let finding = clash.map(|(first, second)| {
            let message = format!(
                "“{}” and “{}” can run together, and both need the {}.",
                crate::words::titled(&first.action),
                crate::words::titled(&second.action),
                first.channel
            );
            let finding = self.warn("channel-clash", part, message, remedy);
            finding.related = vec![first.part, second.part];
            finding
        });
        (joined, finding)
    }
}
