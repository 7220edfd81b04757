//! The commands that export, up to four for each of the code generator's targets.

use std::sync::LazyLock;

use egui::{Context, Key};
use ethogram_codegen::target::TARGETS;
use ethogram_core::file::Kind;

use super::{AnyCommand, CTRL, Command, Menu, Shared, SharedAction, has_behaviour};
use crate::editor::context::{Dialog, Edit, Export, Workspace};
use crate::editor::widgets::theme::icon;

/// Those that export once.
pub static EXPORTS: LazyLock<Vec<Command>> = LazyLock::new(|| exports(false).map(command).collect());

static EXPORTS_ON_SAVE: LazyLock<Vec<Command>> = LazyLock::new(|| exports(true).map(command).collect());

const KEEP_NONE: Command = Command::on_workspace("Stop exporting on save…", icon::PROHIBIT, stop_exporting_on_save)
    .menu(Menu::File, 2)
    .when(|workspace| !workspace.project().exports.is_empty());

pub fn exporting() -> impl Iterator<Item = &'static AnyCommand> + Clone {
    let commands = EXPORTS.iter().chain(EXPORTS_ON_SAVE.iter()).chain([&KEEP_NONE]);
    commands.map(|command| command as &AnyCommand)
}

/// Those of the open behaviour, and then those of all.
fn exports(on_every_save: bool) -> impl Iterator<Item = Export> {
    let each = move |all| TARGETS.iter().map(move |&target| Export { target, all, on_every_save });
    let is_possible = |export: &Export| {
        (!export.all || (export.target.takes_all() && !export.target.is_interface))
            && (!export.on_every_save || export.target.kept_as.is_some())
    };
    each(false).chain(each(true)).filter(is_possible)
}

/// Each is made once and lasts as long as the program, so its label can too.
fn command(export: Export) -> Command {
    let what = match export.all {
        _ if export.target.is_interface => " the game model",
        true => " all behaviours",
        false => "",
    };
    let when = if export.on_every_save { " on every save" } else { "" };
    let label = format!("Export{what} as {}{when}…", export.target.title);
    let icon = match export.target.kind {
        _ if export.on_every_save => icon::ARROWS_CLOCKWISE,
        Kind::RustExport => icon::FILE_RS,
        Kind::JsonExport => icon::BRACKETS_CURLY,
        Kind::Picture => icon::IMAGE,
        _ => icon::EXPORT,
    };
    let applies = if export.all { has_any_behaviour } else { has_behaviour };
    let command = Command::new(label.leak(), icon, Shared { applies, action: SharedAction::Export(export) });
    let has_shortcut = export.target.kind == Kind::JsonExport && !export.all && !export.on_every_save;
    if has_shortcut { command.key(CTRL, Key::E) } else { command }.menu(Menu::File, 2)
}

fn has_any_behaviour(workspace: &Workspace) -> bool {
    !workspace.project().behaviours.is_empty()
}

fn stop_exporting_on_save(workspace: &mut Workspace, _: &Context) {
    let paths = workspace.project().exports.iter().map(|kept| kept.path.clone()).collect();
    let question = Dialog::question("Stop exporting on save?", "These files stay, but are no longer kept current:");
    let stop = Edit::new("Stop exporting on save", |project| project.exports.clear());
    workspace.ask(question.listing(paths).answer("Stop", stop));
}
