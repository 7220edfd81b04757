//! Runs an export inside a game engine, against the same bench as the interpreter.
//!
//! Each engine has a *puppet*: a small game, written on what that engine's users get, which passes every call of its
//! agent to the bench. So there is one reader of inputs and one writer of traces. `puppets/ENGINE build` builds one,
//! and ends with status 3 if the engine cannot be installed. `puppets/ENGINE run EXPORT` starts it, with an agent of the
//! export's first behaviour and the seed 0. If that has a team, the agent is its only member, as the thing 1.
//!
//! The two speak in lines of words, over the puppet's standard input and output. The puppet's begin with `@`, since an
//! engine prints lines of its own. Sensors, actions and events go by their places in the export.
//!
//! | The bench says | The puppet |
//! |---|---|
//! | `event EVENT SENDER FIELD…` | Keeps it for the next tick |
//! | `tick NANOSECONDS` | Ticks, and says `@ done STATUS` |
//! | `save` | Saves the agent and its team, replaces them with restored ones, and says `@ done 0` |
//! | `reload PATH` | Reloads from that export, and says `@ done 0` |
//! | Nothing more | Ends |
//!
//! | Meanwhile, the puppet says | The bench answers |
//! |---|---|
//! | `@ sense SENSOR ARGUMENT…` | A value |
//! | `@ list SENSOR ARGUMENT…` | Any number of things |
//! | `@ start ACTION HANDLE ARGUMENT…`, `@ update ACTION HANDLE` | A status |
//! | `@ output ACTION HANDLE OUTPUT` | A value |
//! | `@ stop ACTION HANDLE`, `@ send EVENT FIELD…` | Nothing |
//!
//! A status is 0 for running, 1 for success and 2 for failure. A handle is a 64-bit number, signed or not. [`words`] has
//! the form of a value.

mod puppet;
pub mod words;

pub use self::puppet::{Puppet, puppet_script};
