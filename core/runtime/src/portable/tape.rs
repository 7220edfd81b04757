//! A recording of what a game told one agent, for the editor to replay.

/// The first word of a recording.
pub const TAPE_MARK: u64 = u64::from_le_bytes(*b"ETHOTAPE");
/// The second.
pub const TAPE_VERSION: u64 = 2;

/// The kind of an entry. After it come a key, a count, and that many values of two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Begins a tick. Its key is the whole milliseconds since the last, and its value, if any, the nanoseconds beyond.
    Tick,
    /// Its values are the sender and the fields.
    Event,
    /// Its values are the answer and the arguments.
    Sensor,
    /// Its values are a thing or nothing, its place in the list, and the arguments.
    Listed,
    /// An action's start or update. Its value is 0 for running, 1 for success and 2 for failure.
    Answer,
    /// Ends a tick. Its key is the status.
    End,
    /// An output of the action that has just answered. Its values are the output, and the key of the output's name.
    Output,
    /// An action has been stopped. After this or an answer, a sensor may give another value.
    Stop,
    /// The game has changed the agent between two ticks. Its key is the length of the saved state in its values.
    Changed,
    /// The same, where the agent is new, restored or reloaded, and so may run another version of its behaviour.
    Replaced,
}

/// Writes an agent's saved state.
pub type Saving<'a> = &'a dyn Fn(super::save::Output<'_>);

/// A hash of an agent as its last recorded tick left it, by which the next tells whether the game has changed it.
#[derive(Clone, Copy, Debug)]
pub struct Bookmark(u32);

/// It is no part of what an agent does.
impl PartialEq for Bookmark {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Bookmark {
    /// Of an agent that has had no recorded tick.
    pub const NONE: Self = Self(0);

    /// Of the agent that this saves.
    pub fn at(save: Saving<'_>) -> Self {
        let mut hash = 0x811c_9dc5_u32;
        save(&mut |bytes| bytes.iter().for_each(|&byte| hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)));
        Self(hash.max(1))
    }
}

/// Writes a recording. It is shared, since sensors are read through shared references.
pub struct Tape<'a>(core::cell::RefCell<super::save::Output<'a>>);

impl<'a> Tape<'a> {
    /// A tape that writes to this output.
    pub fn new(output: super::save::Output<'a>) -> Self {
        Self(output.into())
    }

    /// Begins a recording of the behaviour with this id. The agent's saved state follows, `length` bytes of it.
    pub fn begin(&self, behaviour: &str, length: usize) {
        self.write(&[TAPE_MARK, TAPE_VERSION, super::save::key_of(behaviour), length as u64]);
    }

    /// Adds an entry. The key of an event, sensor or action is that of its name.
    pub fn note(&self, entry: Entry, key: u64, values: &[[u64; 2]]) {
        self.write(&[entry as u64, key, values.len() as u64]);
        self.write(values.as_flattened());
    }

    /// Adds the agent's whole state, unless it is as its last recorded tick left it.
    pub fn catch_up(&self, last: Bookmark, save: Saving<'_>) {
        if Bookmark::at(save).0 == last.0 {
            return;
        }
        let mut length = 0;
        save(&mut |bytes| length += bytes.len());
        let entry = if last.0 == Bookmark::NONE.0 { Entry::Replaced } else { Entry::Changed };
        let values = length.div_ceil(16);
        self.write(&[entry as u64, length as u64, values as u64]);
        let mut output = self.0.borrow_mut();
        save(*output);
        output(&[0; 16][..values * 16 - length]);
    }

    /// Adds the entry that begins a tick.
    pub fn begin_tick(&self, elapsed: impl super::clock::Elapsed) {
        match elapsed.split() {
            (milliseconds, 0) => self.note(Entry::Tick, milliseconds, &[]),
            (milliseconds, nanoseconds) => self.note(Entry::Tick, milliseconds, &[[nanoseconds.into(), 0]]),
        }
    }

    /// Adds what an action answered, and passes it on.
    pub fn answer(&self, action: &str, status: super::basics::Status) -> super::basics::Status {
        self.note(Entry::Answer, super::save::key_of(action), &[[status as u64, 0]]);
        status
    }

    /// Adds an output of an action.
    pub fn output(&self, action: &str, output: &str, value: [u64; 2]) {
        self.note(Entry::Output, super::save::key_of(action), &[value, [super::save::key_of(output), 0]]);
    }

    fn write(&self, words: &[u64]) {
        words.iter().for_each(|word| self.0.borrow_mut()(&word.to_le_bytes()));
    }
}
