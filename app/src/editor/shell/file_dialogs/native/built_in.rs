//! The file dialogs of Windows and macOS.

use crate::editor::shell::file_dialogs::{Answer, NativeDialogs, PathRequest, PendingAnswer, SystemDialogs};

/// On Windows, `rfd` gives no file both for Cancel and for a failure.
const NO_FILE: Answer = if cfg!(windows) { Answer::Ended } else { Answer::Cancelled };

impl SystemDialogs for NativeDialogs {
    fn ask(&self, request: &PathRequest) -> PendingAnswer {
        let mut dialog =
            rfd::AsyncFileDialog::new().set_parent(&*self.0).set_title(&request.title).set_directory(&request.folder);
        if !request.wants_folder() {
            dialog = dialog.add_filter(request.filter_name(), &request.extensions());
        }
        match &request.new_name {
            Some(name) => answer(dialog.set_file_name(name).save_file()),
            None if request.wants_folder() => answer(dialog.pick_folder()),
            None => answer(dialog.pick_file()),
        }
    }
}

fn answer(choice: impl Future<Output = Option<rfd::FileHandle>> + 'static) -> PendingAnswer {
    Box::pin(async move { choice.await.map_or(NO_FILE, |file| Answer::Chosen(file.path().to_owned())) })
}
