//! The export's `Coordinator`, whose member is whichever state the one agent has been given.

use std::io;
use std::time::Duration;

use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Event, Host, Observer, Status, Thing};
use proc_macro2::TokenStream;
use quote::quote;

use super::{CompiledAgent, wire};

const CONSULT: u64 = 0;
const REVISE: u64 = 1;
const INSTRUCT: u64 = 2;
const SAVE: u64 = 3;
const RESTORE: u64 = 4;
const SEE_OFF: u64 = 5;

/// The driver's team, and its arm for a request to it.
pub(super) fn driver(has_team: bool) -> (TokenStream, TokenStream) {
    let arm = quote! {
        wire::ASK_TEAM => export::Status::from(match (get(), get()) {
            (#CONSULT, member) => {
                let events: Vec<export::Message> = (0..get()).filter_map(|_| message()).collect();
                team.consult(export::Thing(member), &mut agent, &events, &mut Piped)
            }
            (#REVISE, seconds) => { team.revise(std::time::Duration::new(seconds, get() as u32)); true }
            (#SEE_OFF, member) => { team.see_off(export::Thing(member), &agent); true }
            (#INSTRUCT, member) => { team.instruct(export::Thing(member), &mut agent); true }
            (#SAVE, _) => {
                let mut bytes = Vec::new();
                team.save(&mut |part| bytes.extend(part));
                put_bytes(&bytes);
                continue;
            }
            _ => export::Coordinator::restore(&get_bytes()).map(|restored| team = restored).is_ok(),
        }),
    };
    if has_team { (quote!(let mut team = export::Coordinator::new();), arm) } else { Default::default() }
}

/// A compiled agent as the one member of its team, if its behaviour has a team.
struct SoleMember(CompiledAgent, Thing);

impl Engine for SoleMember {
    type Error = io::Error;

    fn run_tick(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut impl Host,
        observer: &mut impl Observer,
    ) -> io::Result<Status> {
        let Self(agent, member) = self;
        if agent.program.has_team() {
            agent.consult(*member, events, host)?;
            agent.revise(elapsed)?;
            agent.instruct(*member)?;
        }
        agent.run_tick(elapsed, events, host, observer)
    }
}

impl CompiledAgent {
    /// Has its team, if it has one, consult and instruct it before each tick.
    pub fn in_team_as(self, member: Thing) -> impl Engine<Error = io::Error> {
        SoleMember(self, member)
    }

    fn ask_team(&mut self, request: u64, word: u64) -> io::Result<()> {
        [wire::ASK_TEAM, request, word].into_iter().try_for_each(|word| self.wire.put(word))
    }

    fn has_succeeded(&mut self) -> io::Result<bool> {
        Ok([self.wire.get()?, self.wire.get()?] == [wire::DONE, Status::Success as u64])
    }

    pub fn consult(&mut self, member: Thing, events: &[Event], host: &mut impl Host) -> io::Result<bool> {
        self.ask_team(CONSULT, member.0)?;
        self.put_events(events)?;
        Ok(self.serve(host, &mut ())? == Status::Success)
    }

    pub fn revise(&mut self, elapsed: Duration) -> io::Result<bool> {
        self.ask_team(REVISE, elapsed.as_secs())?;
        self.wire.put(elapsed.subsec_nanos().into())?;
        self.has_succeeded()
    }

    pub fn see_off(&mut self, member: Thing) -> io::Result<bool> {
        self.ask_team(SEE_OFF, member.0)?;
        self.has_succeeded()
    }

    pub fn instruct(&mut self, member: Thing) -> io::Result<bool> {
        self.ask_team(INSTRUCT, member.0)?;
        self.has_succeeded()
    }

    pub fn save_team(&mut self) -> io::Result<Vec<u8>> {
        self.ask_team(SAVE, 0)?;
        self.wire.get_bytes()
    }

    pub fn restore_team(&mut self, bytes: &[u8]) -> io::Result<bool> {
        self.ask_team(RESTORE, 0)?;
        self.wire.put_bytes(bytes)?;
        self.has_succeeded()
    }
}
