//! The pipe between `ethogram` and a compiled export: a stream of 64-bit words. Both ends use this text.

use std::io::{Read, Result, Write};

/// What the compiled side says. Each is followed by its details.
pub const SENSE: u64 = 0;
pub const LIST: u64 = 1;
pub const START: u64 = 2;
pub const UPDATE: u64 = 3;
pub const STOP: u64 = 4;
pub const SEND: u64 = 5;
pub const LOG: u64 = 6;
pub const LOOP: u64 = 7;
pub const QUEUE_FULL: u64 = 8;
pub const TOO_MANY_GOALS: u64 = 20;
pub const VARIABLE_FULL: u64 = 40;
pub const TOO_MANY_THINGS: u64 = 41;
pub const OBSERVE: u64 = 9;
pub const DONE: u64 = 10;
pub const OUTPUT: u64 = 30;

/// What the compiled side is told to do.
pub const TICK_AGENT: u64 = 0;
pub const STOP_AGENT: u64 = 1;
pub const SAVE_AGENT: u64 = 2;
pub const RESTORE_AGENT: u64 = 3;
pub const RECORD_AGENT: u64 = 4;
pub const ASK_TEAM: u64 = 5;
pub const SWITCH_VARIANT: u64 = 50;

/// A happening goes by its place in this list. Each end names its own type.
macro_rules! happenings {
    ($type:ty) => {
        [<$type>::Began, <$type>::Resumed, <$type>::Ended(true), <$type>::Ended(false), <$type>::Stopped, <$type>::Left]
    };
}

/// The same for the kinds of part.
macro_rules! parts {
    ($type:ty) => {
        [
            <$type>::Goal,
            <$type>::Condition,
            <$type>::Action,
            <$type>::Node,
            <$type>::InnermostState,
            <$type>::OuterState,
            <$type>::Transition,
        ]
    };
}

pub(crate) use {happenings, parts};

pub struct Wire<R, W> {
    pub input: R,
    pub output: W,
}

impl<R: Read, W: Write> Wire<R, W> {
    pub fn put(&mut self, word: u64) -> Result<()> {
        self.output.write_all(&word.to_le_bytes())
    }

    pub fn put_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.put(bytes.len() as u64)?;
        self.output.write_all(bytes)
    }

    /// Sends what was put first, since the other end may be waiting for it.
    pub fn get(&mut self) -> Result<u64> {
        let mut bytes = [0; 8];
        self.output.flush()?;
        self.input.read_exact(&mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }

    pub fn get_text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.get_bytes()?).into_owned())
    }

    pub fn get_bytes(&mut self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.get()? as usize];
        self.input.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
