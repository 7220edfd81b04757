//! The values given to an action, a behaviour or an event.

use egui::Ui;
use ethogram_core::project::{Arguments, Formula, Parameter};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{self, spaced, titled};

use super::Wanted;
use super::inference::{is_hole, obvious_argument, starter};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

/// A row for each parameter. One that is left out shows its default. True if any changed.
pub fn arguments(ui: &mut Ui, given: &mut Arguments, parameters: &[Parameter], vocabulary: &Vocabulary<'_>) -> bool {
    let mut changed = false;
    for parameter in parameters {
        let present = given.get(&parameter.name).filter(|value| !value.is_blank());
        let mut value = present.unwrap_or(&parameter.default).clone();
        let label = titled(&parameter.name);
        if super::property(ui, &label, &mut value, &Wanted::parameter(parameter).drawing(), vocabulary) {
            changed = true;
            if value.is_blank() {
                given.remove(&parameter.name);
            } else {
                given.insert(parameter.name.clone(), value);
            }
        }
    }
    given.retain(|name, value| {
        let kept = parameters.iter().any(|parameter| parameter.name == *name) || !leftover(ui, name, value);
        changed |= !kept;
        kept
    });
    changed
}

/// A value that nothing takes any more stays, marked, until the designer removes it. True if they did.
fn leftover(ui: &mut Ui, name: &str, value: &Formula) -> bool {
    widgets::property(ui, &titled(name), |ui| {
        ui.colored_label(tokens(ui).failure, format!("{}  {}", icon::WARNING, words::formula(value)))
            .on_hover_text("There is no longer a parameter with this name.");
        widgets::icon_button(ui, icon::TRASH, &format!("Remove {}", spaced(name))).clicked()
    })
}

/// For something newly chosen: the former values that it also takes, and a start for numbers with no default.
pub fn starting_arguments(former: &Arguments, parameters: &[Parameter]) -> Arguments {
    let value = |parameter: &Parameter| {
        let start = Some(starting_value(&Wanted::parameter(parameter)));
        let start = start.filter(|start| parameter.default.is_blank() && !start.is_blank());
        Some((parameter.name.clone(), former.get(&parameter.name).cloned().or(start)?))
    };
    parameters.iter().filter_map(value).collect()
}

/// Gives each parameter the behaviour's own that is plainly meant for it, if there is one.
pub fn pass_on_parameters(given: &mut Arguments, parameters: &[Parameter], vocabulary: &Vocabulary<'_>) {
    let obvious = |it: &Parameter| Some((it.name.clone(), Formula::from(&obvious_argument(vocabulary, it)?)));
    given.extend(parameters.iter().filter_map(obvious));
}

/// What a new value starts as. It is blank if the designer has to choose.
pub fn starting_value(wanted: &Wanted) -> Formula {
    Some(starter(wanted)).filter(|start| !is_hole(start)).map(|start| Formula::from(&start)).unwrap_or_default()
}
