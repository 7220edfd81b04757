//! The commands that export, one or two for each of the code generator's targets.

use std::sync::LazyLock;

use egui::{Context, Key};
use ethogram_codegen::target::{TARGETS, Target};
use ethogram_core::file::Kind;

use super::{AnyCommand, CTRL, Command, Menu, Shared, SharedAction, has_behaviour};
use crate::editor::context::{Dialog, Edit, Export, Workspace};
use crate::editor::widgets::theme::icon;

/// Those that export once.
pub static EXPORTS: LazyLock<Vec<Command>> = LazyLock::new(|| TARGETS.iter().copied().map(export_once).collect());

static EXPORTS_ON_SAVE: LazyLock<Vec<Command>> =
    LazyLock::new(|| TARGETS.iter().copied().filter(|target| target.kept_as.is_some()).map(export_on_save).collect());

const KEEP_NONE: Command = Command::on_workspace("Stop exporting on save…", icon::PROHIBIT, stop_exporting_on_save)
    .menu(Menu::File, 2)
    .when(|workspace| !workspace.project().exports.is_empty());

pub fn exporting() -> impl Iterator<Item = &'static AnyCommand> + Clone {
    let commands = EXPORTS.iter().chain(EXPORTS_ON_SAVE.iter()).chain([&KEEP_NONE]);
    commands.map(|command| command as &AnyCommand)
}

fn export_once(target: &'static Target) -> Command {
    let label = format!("Export as {}…", target.title);
    let export = Export { target, on_every_save: false };
    match target.kind {
        Kind::RustExport => command(label, icon::FILE_RS, export),
        Kind::JsonExport => command(label, icon::BRACKETS_CURLY, export).key(CTRL, Key::E),
        Kind::Picture => command(label, icon::IMAGE, export),
        _ => command(label, icon::EXPORT, export),
    }
}

fn export_on_save(target: &'static Target) -> Command {
    let label = format!("Export as {} on every save…", target.title);
    command(label, icon::ARROWS_CLOCKWISE, Export { target, on_every_save: true })
}

/// Each is made once and lasts as long as the program, so its label can too.
fn command(label: String, icon: &'static str, export: Export) -> Command {
    let effect = Shared { applies: has_behaviour, action: SharedAction::Export(export) };
    Command::new(label.leak(), icon, effect).menu(Menu::File, 2)
}

fn stop_exporting_on_save(workspace: &mut Workspace, _: &Context) {
    let paths = workspace.project().exports.iter().map(|kept| kept.path.clone()).collect();
    let question = Dialog::question("Stop exporting on save?", "These files stay, but are no longer kept current:");
    let stop = Edit::new("Stop exporting on save", |project| project.exports.clear());
    workspace.ask(question.listing(paths).answer("Stop", stop));
}
