//! The file dialogs of Linux and the BSDs, which the desktop's portal shows.
//!
//! `rfd` is not used here, since it reports every failure as Cancel.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use ashpd::desktop::ResponseError;
use ashpd::desktop::file_chooser::{FileFilter, SelectedFiles};
use ashpd::{Error, WindowIdentifier, zbus};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

use crate::editor::shell::file_dialogs::{Answer, NativeDialogs, PathRequest, PendingAnswer, SystemDialogs};

impl SystemDialogs for NativeDialogs {
    fn ask(&self, request: &PathRequest) -> PendingAnswer {
        let parent = match self.0.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(handle)) => Some(WindowIdentifier::from_xid(handle.window)),
            _ => None,
        };
        let request = request.clone();
        Box::pin(async move { answer(choose(&request, parent).await) })
    }
}

async fn choose(request: &PathRequest, parent: Option<WindowIdentifier>) -> Result<SelectedFiles, Error> {
    // The portal closes a dialog when its connection goes, so each has one of its own.
    let connection = Some(zbus::Connection::session().await?);
    let sent = match &request.new_name {
        Some(name) => {
            let dialog = SelectedFiles::save_file()
                .connection(connection)
                .identifier(parent)
                .title(request.title.as_str())
                .filters(filter(request))
                .current_name(name.as_str())
                .current_folder(&request.folder)?;
            dialog.send().await?
        }
        None => {
            let dialog = SelectedFiles::open_file()
                .connection(connection)
                .identifier(parent)
                .title(request.title.as_str())
                .filters(filter(request))
                .directory(request.wants_folder())
                .current_folder(&request.folder)?;
            dialog.send().await?
        }
    };
    sent.response()
}

fn filter(request: &PathRequest) -> Option<FileFilter> {
    let add = |filter: FileFilter, extension: &str| match extension {
        "" => filter.glob("*"),
        _ => filter.glob(&format!("*.{extension}")),
    };
    let named = FileFilter::new(&request.filter_name());
    (!request.wants_folder()).then(|| request.extensions().into_iter().fold(named, add))
}

fn answer(response: Result<SelectedFiles, Error>) -> Answer {
    match response {
        Ok(files) => files.uris().first().and_then(|uri| path_of(uri.as_str())).map_or(Answer::Failed, Answer::Chosen),
        Err(Error::Response(ResponseError::Cancelled)) => Answer::Cancelled,
        // GTK's portal says this for Escape, and every portal for a dialog that it could not show.
        Err(Error::Response(ResponseError::Other)) => Answer::Ended,
        Err(_) => Answer::Failed,
    }
}

fn path_of(uri: &str) -> Option<PathBuf> {
    let bytes = percent_encoding::percent_decode_str(uri.strip_prefix("file://")?).collect();
    Some(OsString::from_vec(bytes).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cancel_is_taken_for_cancel() {
        assert_eq!(answer(Err(Error::Response(ResponseError::Cancelled))), Answer::Cancelled);
        assert_eq!(answer(Err(Error::Response(ResponseError::Other))), Answer::Ended);
        assert_eq!(answer(Err(Error::NoResponse)), Answer::Failed);
    }

    #[test]
    fn a_chosen_file_keeps_every_byte_of_its_name() {
        assert_eq!(path_of("file:///my%20game/caf%C3%A9%25.json"), Some("/my game/café%.json".into()));
        assert_eq!(path_of("file:///%FF"), Some(OsString::from_vec(vec![b'/', 0xFF]).into()));
        assert_eq!(path_of("sftp://server/guard.json"), None);
    }
}
