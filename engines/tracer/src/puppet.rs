//! The bench's end of the talk with a puppet.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use ethogram_runtime::internal::Engine;
use ethogram_runtime::{
    ActionId, Audience, Event, EventId, Handle, Host, Observer, Program, SensorId, Status, Type, Value,
};

use crate::words::{value_of, word_of};

const STATUSES: [Status; 3] = [Status::Running, Status::Success, Status::Failure];

/// The script that builds and runs an engine's puppet, in the checkout's folder `engines`.
pub fn puppet_script(engines: &Path, engine: &str) -> PathBuf {
    engines.join("tracer/puppets").join(engine)
}

/// An agent that runs inside an engine, in a process of its own.
pub struct Puppet {
    program: Program,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Drop for Puppet {
    fn drop(&mut self) {
        // It holds nothing worth keeping, and has perhaps ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Puppet {
    /// The program is that of the export's first behaviour.
    pub fn start(script: &Path, export: &Path, program: &Program) -> io::Result<Self> {
        let mut command = Command::new(script);
        command.arg("run").arg(std::path::absolute(export)?).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { program: program.clone(), child, input, output: BufReader::new(output) })
    }

    pub fn save_and_restore(&mut self, host: &mut impl Host) -> io::Result<()> {
        self.say("save")?;
        self.serve(host).map(drop)
    }

    /// The host is called with the numbers of the earlier export.
    pub fn reload(&mut self, export: &Path, program: &Program, host: &mut impl Host) -> io::Result<()> {
        self.say(&format!("reload {}", std::path::absolute(export)?.display()))?;
        self.serve(host)?;
        self.program = program.clone();
        Ok(())
    }

    fn say(&mut self, line: &str) -> io::Result<()> {
        self.input.write_all(format!("{line}\n").as_bytes())
    }

    /// Answers the puppet's calls until it is done.
    fn serve(&mut self, host: &mut impl Host) -> io::Result<Status> {
        loop {
            let mut line = String::new();
            if self.output.read_line(&mut line)? == 0 {
                return Err(io::Error::other("The engine ended before it had answered."));
            }
            let words = Vec::from_iter(line.split_whitespace());
            let reply = match words[..] {
                ["@", "done", status] => match status.parse().ok().and_then(|place: usize| STATUSES.get(place)) {
                    Some(&status) => return Ok(status),
                    None => None,
                },
                ["@", call, subject, ref rest @ ..] => self.answer(call, subject, rest, host),
                _ => continue,
            };
            let strange = || io::Error::other(format!("The engine said “{}”, which makes no sense.", line.trim()));
            if let Some(reply) = reply.ok_or_else(strange)? {
                self.say(&reply)?;
            }
        }
    }

    /// There is none if the call cannot be read, and none inside if it needs no answer.
    fn answer(&self, call: &str, subject: &str, rest: &[&str], host: &mut impl Host) -> Option<Option<String>> {
        let program = &self.program;
        let definition = program.definition();
        let place: usize = subject.parse().ok()?;
        let values = |words: &[&str]| words.iter().map(|word| value_of(program, word)).collect::<Option<Vec<_>>>();
        let typed = |value: Value, ty: Type| Some(word_of(program, value.conform(ty, None)));
        let action = || definition.actions.get(place).map(|_| ActionId(place as u32));
        let handle = || Some(Handle(rest.first()?.parse::<i128>().ok()? as u64));
        let status = |status: Status| Some((status as u8).to_string());
        Some(match call {
            "sense" => {
                let ty = definition.sensors.get(place)?.ty;
                typed(host.sense(SensorId::from_index(place), &values(rest)?), ty)
            }
            "list" => {
                definition.sensors.get(place)?;
                let mut things = Vec::new();
                let each = &mut |thing| things.push(word_of(program, Value::Thing(thing)));
                host.list_all(SensorId::from_index(place), &values(rest)?, each);
                Some(things.join(" "))
            }
            "start" => status(host.start(action()?, handle()?, &values(rest.get(1..)?)?)),
            "update" => status(host.update(action()?, handle()?)),
            "output" => {
                let output: usize = rest.get(1)?.parse().ok()?;
                let ty = definition.actions.get(place)?.outputs.get(output)?.ty;
                typed(host.output(action()?, handle()?, output), ty)
            }
            "stop" => {
                host.stop(action()?, handle()?);
                None
            }
            "send" => {
                definition.events.get(place)?;
                host.send(&Event::new(EventId::from_index(place), &values(rest)?), Audience::Everyone);
                None
            }
            _ => return None,
        })
    }

    fn line_of(&self, event: &Event) -> String {
        let declared = self.program.definition().events[event.id().index()].fields.iter().enumerate();
        let fields = declared
            .map(|(place, field)| event.fields().get(place).copied().unwrap_or(field.default).conform(field.ty, None));
        let values = [event.sender().into()].into_iter().chain(fields);
        let words = Vec::from_iter(values.map(|value| word_of(&self.program, value)));
        format!("event {} {}", event.id().index(), words.join(" "))
    }
}

impl Engine for Puppet {
    type Error = io::Error;

    fn run_tick(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut impl Host,
        _: &mut impl Observer,
    ) -> io::Result<Status> {
        events.iter().try_for_each(|event| self.say(&self.line_of(event)))?;
        self.say(&format!("tick {}", elapsed.as_nanos()))?;
        self.serve(host)
    }
}
