//! A file on the command line, which can name one of its behaviours as `FILE#NAME`.

use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub(crate) struct FileArgument {
    pub path: PathBuf,
    pub behaviour: Option<String>,
}

/// The file is the longest beginning that is one, so both its name and the behaviour's can hold a `#`.
impl From<OsString> for FileArgument {
    fn from(written: OsString) -> Self {
        let text = written.to_str().filter(|_| !Path::new(&written).exists()).unwrap_or_default();
        let mut splits = text.rmatch_indices('#').map(|(mark, _)| (Path::new(&text[..mark]), &text[mark + 1..]));
        match splits.find(|(path, _)| path.exists() && !path.is_dir()) {
            Some((path, name)) => Self { path: path.into(), behaviour: Some(name.into()) },
            None => Self { path: written.into(), behaviour: None },
        }
    }
}

impl Deref for FileArgument {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for FileArgument {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}
