//! Internal: compiles Rust exports with `rustc`, and runs them against any [`Host`], to show what they do.

mod driver;
mod team;
mod wire;

use std::collections::BTreeSet;
use std::io::{self, BufReader, BufWriter};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use ethogram_runtime::internal::Engine;
use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::*;
use tempfile::TempDir;

use self::wire::Wire;
use crate::rust::interface::Interface;

/// Some exports, built into one executable in a temporary folder.
pub struct Build {
    folder: TempDir,
    programs: Vec<Program>,
    /// What `rustc` had to say although it succeeded.
    pub warnings: String,
}

impl Build {
    /// `rustc` is the one that the variable `RUSTC` names, or the one on the path.
    pub fn new(programs: &[Program]) -> io::Result<Self> {
        let mut build = Self { folder: tempfile::tempdir()?, programs: programs.to_vec(), warnings: String::new() };
        let write = |name: &str, text: &str| std::fs::write(build.folder.path().join(name), text);
        for (number, program) in programs.iter().enumerate() {
            write(&format!("export_{number}.rs"), &crate::rust::export(program, false).map_err(io::Error::other)?)?;
        }
        write("wire.rs", include_str!("wire.rs"))?;
        write("main.rs", &driver::main_file(programs))?;
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        rustc.args(["--edition", "2021", "-o"]).arg(build.executable()).arg(build.folder.path().join("main.rs"));
        let output = rustc.output().map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("rustc could not be started ({error}). Install Rust, or put it on the path."),
            )
        })?;
        build.warnings = String::from_utf8_lossy(&output.stderr).into_owned();
        if !output.status.success() {
            return Err(io::Error::other(format!("rustc could not compile the export:\n{}", build.warnings)));
        }
        Ok(build)
    }

    fn executable(&self) -> PathBuf {
        self.folder.path().join("exports").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// Starts an agent of the program at this place in the list.
    pub fn agent(&self, number: usize, seed: u64) -> io::Result<CompiledAgent> {
        let mut child = Command::new(self.executable())
            .arg(number.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = child.stdout.take().zip(child.stdin.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (program, mut wire) =
            (self.programs[number].clone(), Wire { input: BufReader::new(input), output: BufWriter::new(output) });
        wire.put(seed)?;
        let known_events = Interface::new(program.definition()).0.uses.events;
        Ok(CompiledAgent { program, known_events, child, wire })
    }
}

/// An agent that runs in a process of its own.
pub struct CompiledAgent {
    program: Program,
    /// Those that the export has a variant for.
    known_events: BTreeSet<EventId>,
    child: Child,
    wire: Wire<BufReader<ChildStdout>, BufWriter<ChildStdin>>,
}

impl Drop for CompiledAgent {
    fn drop(&mut self) {
        // It holds nothing worth keeping, and has perhaps ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Engine for CompiledAgent {
    type Error = io::Error;

    fn run_tick(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut impl Host,
        observer: &mut impl Observer,
    ) -> io::Result<Status> {
        [wire::TICK_AGENT, elapsed.as_secs(), elapsed.subsec_nanos().into()]
            .into_iter()
            .try_for_each(|word| self.wire.put(word))?;
        self.put_events(events)?;
        self.serve(host, observer)
    }
}

const STATUSES: [Status; 3] = [Status::Running, Status::Success, Status::Failure];

impl CompiledAgent {
    pub fn stop(&mut self, host: &mut impl Host, observer: &mut impl Observer) -> io::Result<()> {
        self.wire.put(wire::STOP_AGENT)?;
        self.serve(host, observer).map(drop)
    }

    pub fn save(&mut self) -> io::Result<Vec<u8>> {
        self.wire.put(wire::SAVE_AGENT)?;
        self.wire.get_bytes()
    }

    /// False if the state was refused.
    pub fn restore(&mut self, bytes: &[u8]) -> io::Result<bool> {
        self.wire.put(wire::RESTORE_AGENT)?;
        self.wire.put_bytes(bytes)?;
        Ok([self.wire.get()?, self.wire.get()?] == [wire::DONE, Status::Success as u64])
    }

    /// False if there is no such variant.
    pub fn switch_variant(&mut self, variant: &str) -> io::Result<bool> {
        self.wire.put(wire::SWITCH_VARIANT)?;
        self.wire.put_bytes(variant.as_bytes())?;
        Ok([self.wire.get()?, self.wire.get()?] == [wire::DONE, Status::Success as u64])
    }

    /// Answers the recording so far, and starts another. Nothing is observed from then on.
    pub fn record(&mut self) -> io::Result<Vec<u8>> {
        self.wire.put(wire::RECORD_AGENT)?;
        self.wire.get_bytes()
    }

    fn put_events(&mut self, events: &[Event]) -> io::Result<()> {
        let program = self.program.clone();
        let events: Vec<&Event> = events.iter().filter(|event| self.known_events.contains(&event.id())).collect();
        self.wire.put(events.len() as u64)?;
        for event in events {
            self.wire.put(event.id().0.into())?;
            for (place, field) in program.definition().events[event.id().index()].fields.iter().enumerate() {
                self.put_value(field.ty, event.fields().get(place).copied().unwrap_or(field.default))?;
            }
            self.put_value(Type::Thing, event.sender().into())?;
        }
        Ok(())
    }

    /// Answers the export's calls until it is done.
    fn serve(&mut self, host: &mut impl Host, observer: &mut impl Observer) -> io::Result<Status> {
        loop {
            match self.wire.get()? {
                wire::DONE => return Ok(STATUSES[self.wire.get()? as usize]),
                wire::OBSERVE => self.observe(observer)?,
                call @ (wire::SENSE | wire::LIST) => self.sense(call, host)?,
                call @ (wire::START | wire::UPDATE | wire::STOP) => self.act(call, host)?,
                wire::OUTPUT => self.output(host)?,
                wire::SEND => self.send(host)?,
                wire::LOG => host.log(format_args!("{}", self.wire.get_text()?)),
                wire::LOOP => {
                    let machine = self.wire.get_text()?;
                    let states = (0..self.wire.get()?).map(|_| self.wire.get_text()).collect::<io::Result<Vec<_>>>()?;
                    host.fault(Fault::Loop {
                        machine: &machine,
                        states: &Vec::from_iter(states.iter().map(String::as_str)),
                    });
                }
                wire::TOO_MANY_GOALS => host
                    .fault(Fault::TooManyGoals { drive: &self.wire.get_text()?, capacity: self.wire.get()? as usize }),
                wire::VARIABLE_FULL => {
                    let variable = &self.wire.get_text()?;
                    host.fault(Fault::VariableFull { variable, capacity: self.wire.get()? as usize })
                }
                wire::TOO_MANY_THINGS => {
                    let node = &self.wire.get_text()?;
                    host.fault(Fault::TooManyThings { node, capacity: self.wire.get()? as usize })
                }
                wire::QUEUE_FULL => {
                    host.fault(Fault::QueueFull { event: &self.wire.get_text()?, capacity: self.wire.get()? as usize })
                }
                _ => return Err(io::ErrorKind::InvalidData.into()),
            }
        }
    }

    fn sense(&mut self, call: u64, host: &mut impl Host) -> io::Result<()> {
        let (program, id) = (self.program.clone(), SensorId(self.wire.get()? as u32));
        let sensor = &program.definition().sensors[id.index()];
        let arguments = self.get_values(&sensor.parameters)?;
        let value = match call {
            wire::LIST => host.list(id, &arguments, self.wire.get()? as usize).into(),
            _ => host.sense(id, &arguments),
        };
        self.put_value(sensor.ty, value)
    }

    fn act(&mut self, call: u64, host: &mut impl Host) -> io::Result<()> {
        let (program, id, handle) = (self.program.clone(), ActionId(self.wire.get()? as u32), Handle(self.wire.get()?));
        let status = match call {
            wire::START => {
                host.start(id, handle, &self.get_values(&program.definition().actions[id.index()].parameters)?)
            }
            wire::UPDATE => host.update(id, handle),
            _ => {
                host.stop(id, handle);
                return Ok(());
            }
        };
        self.wire.put(status as u64)
    }

    fn output(&mut self, host: &mut impl Host) -> io::Result<()> {
        let id = ActionId(self.wire.get()? as u32);
        let index = self.wire.get()? as usize;
        let handle = Handle(self.wire.get()?);
        let ty = self.program.definition().actions[id.index()].outputs[index].ty;
        self.put_value(ty, host.output(id, handle, index))
    }

    fn send(&mut self, host: &mut impl Host) -> io::Result<()> {
        let (program, id) = (self.program.clone(), EventId(self.wire.get()? as u32));
        let event = Event::new(id, &self.get_values(&program.definition().events[id.index()].fields)?);
        let audience = match self.wire.get()? {
            0 => Audience::Everyone,
            1 => Audience::Team,
            2 => Audience::Thing(self.get_value(Type::Thing)?.as_thing()),
            _ => Audience::Within(self.get_value(Type::Number)?.as_number()),
        };
        host.send(&event, audience);
        Ok(())
    }

    fn observe(&mut self, observer: &mut impl Observer) -> io::Result<()> {
        let path = self.wire.get()?;
        let happening = self.get_one_of(&wire::happenings!(Happening))?;
        let part = self.get_one_of(&wire::parts!(Part))?;
        let (behaviour, id, name) = (self.wire.get_text()?, self.wire.get_text()?, self.wire.get_text()?);
        observer.observe(happening, Place::new(&behaviour, path, part, &id, &name));
        Ok(())
    }

    fn get_one_of<T: Copy>(&mut self, all: &[T]) -> io::Result<T> {
        all.get(self.wire.get()? as usize).copied().ok_or(io::ErrorKind::InvalidData.into())
    }

    /// A number goes as it is, so that the export does its own clamping.
    fn put_value(&mut self, ty: Type, value: Value) -> io::Result<()> {
        let bits = |number: f32| u64::from(number.to_bits());
        let words = match ty {
            Type::YesNo => vec![value.as_yes_no().into()],
            Type::Whole => vec![u64::from(value.as_whole() as u32)],
            Type::Number => vec![bits(value.as_number())],
            Type::Choice(_) => vec![value.as_choice().into()],
            Type::Position => value.as_position().map(bits).into(),
            _ => vec![value.as_thing().is_some().into(), value.as_thing().map_or(0, |thing| thing.0)],
        };
        words.into_iter().try_for_each(|word| self.wire.put(word))
    }

    fn get_values(&mut self, parameters: &[Parameter]) -> io::Result<Vec<Value>> {
        parameters.iter().map(|parameter| self.get_value(parameter.ty)).collect()
    }

    fn get_value(&mut self, ty: Type) -> io::Result<Value> {
        let (word, number) = (self.wire.get()?, |word: u64| f32::from_bits(word as u32));
        Ok(match ty {
            Type::YesNo => Value::YesNo(word != 0),
            Type::Whole => Value::Whole(word as i32),
            Type::Number => Value::Number(number(word)),
            Type::Choice(_) => Value::Choice(word as u32),
            Type::Text => Value::Text(TextId(word as u32)),
            Type::Position => Value::Position([word, self.wire.get()?, self.wire.get()?].map(number)),
            _ => (word != 0).then_some(Thing(self.wire.get()?)).into(),
        })
    }
}
