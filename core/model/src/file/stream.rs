//! Paths that are written to and never replaced: terminals, pipes, and whatever a shell has opened for us.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub(super) enum Stream {
    StandardOutput,
    StandardError,
    Other,
}

impl Stream {
    /// `/dev/stdout` is a stream even when the shell has sent it to a file, which is then the shell's to empty or keep.
    pub(super) fn at(path: &Path) -> Option<Self> {
        if path == Path::new("-") {
            return Some(Self::StandardOutput);
        }
        let descriptor = link_chain(path).find(|step| is_output_descriptor(step));
        match descriptor.as_deref().and_then(Path::file_name) {
            Some(number) if number == "1" => Some(Self::StandardOutput),
            Some(number) if number == "2" => Some(Self::StandardError),
            Some(_) => Some(Self::Other),
            None => fs::metadata(path).is_ok_and(|found| is_pipe_or_terminal(found.file_type())).then_some(Self::Other),
        }
    }

    /// Opening a standard stream again would give it a second position, and what is printed next would land on this.
    pub(super) fn write(self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::StandardOutput => match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
                // The reader has all that it wants, as with `| head`.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
                written => written,
            },
            Self::StandardError => io::stderr().write_all(bytes),
            Self::Other => File::options().append(true).open(path)?.write_all(bytes),
        }
    }
}

/// Whether what is written there would be mixed with what is printed.
pub fn is_standard_output(path: &Path) -> bool {
    matches!(Stream::at(path), Some(Stream::StandardOutput))
}

/// One that is open only for reading, as in `-o /dev/stdin < notes.txt`, stands for its file.
fn is_output_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    cfg!(unix)
        && folder.is_some()
        && folder == Path::new("/dev/fd").canonicalize().ok()
        && path.symlink_metadata().is_ok_and(|descriptor| !descriptor.permissions().readonly())
}

/// A disk is a device too, but it holds what was written before.
#[cfg(unix)]
fn is_pipe_or_terminal(found: FileType) -> bool {
    use std::os::unix::fs::FileTypeExt;
    found.is_fifo() || found.is_char_device()
}

#[cfg(not(unix))]
fn is_pipe_or_terminal(found: FileType) -> bool {
    !found.is_file() && !found.is_dir()
}

/// The path, and each that its links lead to. Unlike `canonicalize`, it also reaches a file that does not exist yet.
pub(super) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS + 1)
}
