//! `ethogram completions`.

use std::io::{Write, stdout};

use clap::CommandFactory;

use super::{Call, Outcome};

#[derive(clap::Args)]
pub(super) struct Completions {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // The generator panics if it cannot write, as when a pipe closes.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Call::command(), "ethogram", &mut script);
        Ok(stdout().write_all(&script)?)
    }
}
