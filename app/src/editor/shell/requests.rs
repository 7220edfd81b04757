//! Carrying out what panels, commands and dialogs ask for.

use egui::Context;

use super::dialogs::OpenDialog;
use super::dock::Dock;
use super::palette::Palette;
use super::{Editor, command_table};
use crate::editor::context::{Request, WindowRequest};

impl Editor {
    pub(super) fn carry_out(&mut self, ctx: &Context, request: Request) {
        match request {
            Request::Command(command) => {
                if self.can_run(command) {
                    command.effect.run(&mut self.panels.all_mut(), &mut self.workspace, ctx);
                }
            }
            Request::Edit(edit) => self.workspace.apply(edit),
            Request::Rename { name, to } => self.workspace.rename(&name, &to),
            Request::Retract(retraction) => self.workspace.retract(*retraction),
            Request::Show(panel) => self.workspace.show(panel),
            Request::Ask(dialog) => self.dialogs.push(OpenDialog::question(*dialog)),
            Request::AskForName(dialog) => self.dialogs.push(OpenDialog::name(*dialog)),
            Request::File(request) => self.carry_out_for_files(ctx, request),
            Request::Window(request) => self.carry_out_for_window(ctx, request),
            Request::Panel(request) => self.panels.deliver(request, &mut self.workspace),
        }
    }

    fn carry_out_for_window(&mut self, ctx: &Context, request: WindowRequest) {
        match request {
            WindowRequest::Raise(panel) => self.dock_requests.raise.push(panel),
            WindowRequest::Focus(panel) => self.dock_requests.focus = Some(panel),
            WindowRequest::ResetPanels => self.preferences.dock = Dock::default(),
            WindowRequest::OpenPalette { with_commands } => self.palette = Some(Palette::new(self, ctx, with_commands)),
            WindowRequest::SetTheme(theme) => self.preferences.theme = theme,
            WindowRequest::StepScale(steps) => self.preferences.step_scale(steps),
            WindowRequest::ResetScale => self.preferences.scale = 1.0,
            WindowRequest::ListShortcuts => self.workspace.ask(command_table::shortcuts(ctx)),
        }
    }
}
