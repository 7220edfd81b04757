//! Actions that run together but need the same channel.

use ethogram_compiler::finding::Finding;
use ethogram_model::project::{Id, Invocation, Invoked};

use super::Linter;

/// The most channels that are followed through one branch.
const MOST_CHANNELS: usize = 32;

#[derive(Clone)]
struct Occupation {
    channel: String,
    action: String,
    /// The node or state that performs the action, or calls what does.
    part: Id,
}

/// The channels that something may occupy, each with one action that does.
#[derive(Clone, Default)]
pub(super) struct Channels(Vec<Occupation>);

impl Channels {
    /// The channels of things that do not run at once.
    pub fn of_any(all: impl IntoIterator<Item = Self>) -> Self {
        let mut joined = Self::default();
        all.into_iter().for_each(|channels| joined.add(channels));
        joined
    }

    fn add(&mut self, other: Self) {
        for occupation in other.0 {
            if self.0.len() < MOST_CHANNELS && self.of(&occupation.channel).is_none() {
                self.0.push(occupation);
            }
        }
    }

    fn of(&self, channel: &str) -> Option<&Occupation> {
        self.0.iter().find(|occupation| occupation.channel == channel)
    }
}

impl Linter<'_, '_> {
    pub fn channels_of(&self, invoked: Invoked<'_>, part: Id) -> Channels {
        match invoked {
            Invoked::Action(action) => self.channels_of_action(action, part),
            Invoked::Call(call) => self.channels_of_call(call, part),
        }
    }

    fn channels_of_action(&self, invocation: &Invocation, part: Id) -> Channels {
        let Some(action) = self.vocabulary.action(&invocation.name) else { return Channels::default() };
        let occupation = |channel: &String| Occupation { channel: channel.clone(), action: action.name.clone(), part };
        Channels(action.channels.iter().take(MOST_CHANNELS).map(occupation).collect())
    }

    fn channels_of_call(&self, invocation: &Invocation, part: Id) -> Channels {
        let channels = self.summary_of(invocation).into_iter().flat_map(|summary| &summary.channels.0);
        Channels(channels.map(|occupation| Occupation { part, ..occupation.clone() }).collect())
    }

    /// Joins the channels of things that run at once, and warns on `part` of the first clash between them.
    pub fn run_together(&mut self, part: Id, all: Vec<Channels>, remedy: &str) -> (Channels, Option<&mut Finding>) {
        let (mut joined, mut clash) = (Channels::default(), None);
        for channels in all {
            let with_earlier = |own: &Occupation| Some((joined.of(&own.channel)?.clone(), own.clone()));
            clash = clash.or_else(|| channels.0.iter().find_map(with_earlier));
            joined.add(channels);
        }
        let finding = clash.map(|(first, second)| {
            let message = format!(
                "“{}” and “{}” can run together, and both need the {}.",
                ethogram_compiler::words::titled(&first.action),
                ethogram_compiler::words::titled(&second.action),
                first.channel
            );
            let finding = self.warn("channel-clash", part, message, remedy);
            finding.related = vec![first.part, second.part];
            finding
        });
        (joined, finding)
    }
}
