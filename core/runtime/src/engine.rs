//! What lets one bench drive either engine.

use std::convert::Infallible;
use std::time::Duration;

use crate::{Agent, Event, Host, Observer, Status};

/// One agent, whether it is interpreted or compiled.
pub trait Engine {
    /// Why it could not be reached.
    type Error;

    /// As [`Agent::tick_observed`].
    fn run_tick(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut impl Host,
        observer: &mut impl Observer,
    ) -> Result<Status, Self::Error>;
}

impl Engine for Agent {
    type Error = Infallible;

    fn run_tick(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut impl Host,
        observer: &mut impl Observer,
    ) -> Result<Status, Infallible> {
        Ok(self.tick_observed(elapsed, events, host, observer))
    }
}
