//! What can go wrong in a tick. The agent carries on after each.

/// A mistake in a behaviour that only shows while it runs. It prints as a sentence with a remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault<'a> {
    /// A machine did not settle, and skipped the rest of its tick.
    Loop {
        /// The machine's name.
        machine: &'a str,
        /// The first few states of the loop.
        states: &'a [&'a str],
    },
    /// An event was dropped because too many were waiting.
    QueueFull {
        /// The event's name.
        event: &'a str,
        /// How many events a queue holds.
        capacity: usize,
    },
    /// A variable with a value for each thing was set for one more than it keeps, and forgot another's.
    VariableFull {
        /// The variable's name.
        variable: &'a str,
        /// How many things it keeps a value for.
        capacity: usize,
    },
    /// A drive found more things than it keeps goals for. The rest wait for a free place.
    TooManyGoals {
        /// The drive's name.
        drive: &'a str,
        /// How many goals it keeps.
        capacity: usize,
    },
    /// A For each found more things than it visits. The rest are left out.
    TooManyThings {
        /// The node's name.
        node: &'a str,
        /// How many things it visits.
        capacity: usize,
    },
}

impl core::fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Loop { machine, states } => {
                write!(f, "“{machine}” took {MAX_MICROSTEPS} transitions in one tick, looping through")?;
                for (index, state) in states.iter().enumerate() {
                    write!(f, "{} “{state}”", if index == 0 { "" } else { "," })?;
                }
                f.write_str(". Give one of those transitions a delay or a stricter condition.")
            }
            Self::TooManyGoals { drive, capacity } => write!(
                f,
                "“{drive}” keeps goals for {capacity} things, and found more. Narrow its filter, or let it keep more."
            ),
            Self::VariableFull { variable, capacity } => write!(
                f,
                "“{variable}” keeps a value for {capacity} things and was set for one more, so it forgot the one \
                 nearest to its starting value. Let it keep more."
            ),
            Self::TooManyThings { node, capacity } => write!(
                f,
                "“{node}” visits up to {capacity} things, and found more. Narrow its filter, or let it visit more."
            ),
            Self::QueueFull { event, capacity } => write!(
                f,
                "“{event}” was dropped, because {capacity} events were already waiting. \
                 Send fewer, or raise the project's queue size."
            ),
        }
    }
}

/// How many microsteps a machine may take in one tick.
const MAX_MICROSTEPS: u32 = 1000;

/// Counts a machine's microsteps in one tick, and remembers where the last ones began.
#[derive(Default)]
pub struct LoopWatch<'a> {
    microsteps: u32,
    machine: &'a str,
    states: Option<([&'a str; 6], usize)>,
}

impl<'a> LoopWatch<'a> {
    /// Whether one more microstep, from this state of this machine, may be taken.
    #[inline]
    pub fn allows(&mut self, machine: &'a str, state: &'a str) -> bool {
        self.microsteps += 1;
        if self.microsteps > MAX_MICROSTEPS - 100 {
            self.machine = machine;
            self.remember(state);
        }
        self.microsteps <= MAX_MICROSTEPS
    }

    /// How many have been taken.
    #[inline]
    #[allow(dead_code, reason = "only generated code asks")]
    pub fn microsteps_taken(&self) -> u32 {
        self.microsteps
    }

    #[cold]
    fn remember(&mut self, state: &'a str) {
        let (states, count) = self.states.get_or_insert_default();
        if *count < states.len() && !states[..*count].contains(&state) {
            states[*count] = state;
            *count += 1;
        }
    }

    /// The fault to report once a microstep has been refused.
    pub fn fault(&self) -> Fault<'_> {
        let states = self.states.as_ref().map_or(&[][..], |(states, count)| &states[..*count]);
        Fault::Loop { machine: self.machine, states }
    }
}
