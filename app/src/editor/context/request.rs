//! What a panel or a command can ask for. Each is a value, which the shell carries out between panels' turns.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use egui::ThemePreference;
use ethogram_codegen::target::Target;
use ethogram_core::library::{Adaptation, Case};
use ethogram_core::project::Id;
use ethogram_core::recording::Recording;
use ethogram_core::references::Subject as Name;
use ethogram_samples::Sample;

use super::{AnyCommand, Dialog, Edit, ModelKind, NameDialog, Panel, Retraction, Workspace};

pub enum Request {
    Command(&'static AnyCommand),
    Edit(Edit),
    Rename { name: Name, to: String },
    Retract(Box<Retraction>),
    Show(Panel),
    Ask(Box<Dialog>),
    AskForName(Box<NameDialog>),
    File(FileRequest),
    Window(WindowRequest),
    Panel(PanelRequest),
}

/// Anything that reads or writes a file, or replaces the open project. Unsaved work is asked about first.
pub enum FileRequest {
    NewProject {
        for_arena: bool,
    },
    TakeTour,
    OpenSample(Sample),
    OpenCase(Arc<Case>),
    Open(PathBuf),
    /// A recording of another project than the open one.
    OpenRecorded {
        name: String,
        recording: Box<Recording>,
    },
    ChooseProject,
    ChooseImport,
    ChooseMap,
    ChooseRecording,
    ChooseLibrary,
    ChooseModel,
    MoveModelOut,
    Save,
    SaveAs,
    SaveRecording,
    SaveCsv(String),
    Export(Export),
    Close,
    Quit,
}

#[derive(Clone, Copy)]
pub struct Export {
    pub target: &'static Target,
    /// Whether it is of every behaviour, and not of the open one.
    pub all: bool,
    /// Whether to do it again at every save.
    pub on_every_save: bool,
}

pub enum WindowRequest {
    /// Brings a panel's tab to the front.
    Raise(Panel),
    /// Moves the focus to a panel's first control.
    Focus(Panel),
    ResetPanels,
    OpenPalette {
        with_commands: bool,
    },
    SetTheme(ThemePreference),
    StepScale(isize),
    ResetScale,
    ListShortcuts,
}

/// For a panel, from whoever may not know it.
pub enum PanelRequest {
    /// The diagram brings a part into view.
    CentreOn(Id),
    /// The inspector unfolds the binding of a sensor or action.
    ShowBinding(String),
    /// The game model's panel shows one of its entries.
    ShowInModel {
        kind: ModelKind,
        place: usize,
    },
    FindUses {
        name: Name,
        present: String,
    },
    /// The list of changes compares an inserted behaviour with what was asked for.
    ListChanges {
        adaptation: Box<Adaptation>,
        /// The sketch, if it was drawn only to be searched with.
        temporary_sketch: Option<Id>,
    },
    Arena(ArenaRequest),
    Library(LibraryRequest),
}

pub enum ArenaRequest {
    FocusMap,
    /// Clicks on the map place this character.
    Place(Id),
    /// Clicks on the map add to the route at this place in the scenario.
    ExtendRoute(usize),
    Preview(Arc<Case>),
    ClosePreview,
}

pub enum LibraryRequest {
    Search,
    FindSimilar,
    AddOpenBehaviour,
    Insert(Arc<Case>),
}

impl From<Edit> for Request {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl From<FileRequest> for Request {
    fn from(request: FileRequest) -> Self {
        Self::File(request)
    }
}

impl From<WindowRequest> for Request {
    fn from(request: WindowRequest) -> Self {
        Self::Window(request)
    }
}

impl From<PanelRequest> for Request {
    fn from(request: PanelRequest) -> Self {
        Self::Panel(request)
    }
}

impl From<ArenaRequest> for Request {
    fn from(request: ArenaRequest) -> Self {
        Self::Panel(PanelRequest::Arena(request))
    }
}

impl From<LibraryRequest> for Request {
    fn from(request: LibraryRequest) -> Self {
        Self::Panel(PanelRequest::Library(request))
    }
}

/// What waits for the shell.
#[derive(Default)]
pub struct Outbox {
    requests: VecDeque<Request>,
    /// These wait for all the others.
    last: VecDeque<Request>,
    hint: String,
    notice: Option<String>,
}

impl Outbox {
    pub fn has_requests(&self) -> bool {
        !self.requests.is_empty() || !self.last.is_empty()
    }

    pub fn take_request(&mut self) -> Option<Request> {
        self.requests.pop_front().or_else(|| self.last.pop_front())
    }

    pub fn take_hint(&mut self) -> String {
        std::mem::take(&mut self.hint)
    }

    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }
}

impl Workspace {
    /// It is carried out once all panels have been drawn, so no form's copy can overwrite what it changes.
    pub fn request(&mut self, request: impl Into<Request>) {
        self.outbox.requests.push_back(request.into());
    }

    /// It also waits for whatever a field hands over later in this frame.
    pub fn request_last(&mut self, request: impl Into<Request>) {
        self.outbox.last.push_back(request.into());
    }

    pub fn request_command(&mut self, command: &'static AnyCommand) {
        self.request_last(Request::Command(command));
    }

    pub fn ask(&mut self, dialog: Dialog) {
        self.request(Request::Ask(Box::new(dialog)));
    }

    /// Brings a panel to the front, and leaves the keyboard where it is.
    pub fn raise(&mut self, panel: Panel) {
        self.request(WindowRequest::Raise(panel));
    }

    /// Brings a panel to the front, and gives it the keyboard.
    pub fn show(&mut self, panel: Panel) {
        self.raise(panel);
        self.active_panel = panel;
    }

    /// Also moves the focus to the panel's first control.
    pub fn focus(&mut self, panel: Panel) {
        self.show(panel);
        self.request(WindowRequest::Focus(panel));
    }

    /// Has the diagram bring a part into view, if there is one.
    pub fn centre_on(&mut self, part: Option<Id>) {
        if let Some(part) = part {
            self.request(PanelRequest::CentreOn(part));
        }
    }

    /// What the status bar suggests in this frame. Tabs part one suggestion from the next.
    pub fn hint(&mut self, hint: impl Into<String>) {
        self.outbox.hint = hint.into();
    }

    /// Shows a sentence for a few seconds.
    pub fn notify(&mut self, message: impl Into<String>) {
        self.outbox.notice = Some(message.into());
    }
}
