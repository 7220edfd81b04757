//! Choosing one of a behaviour's variants.

use egui::Ui;
use ethogram_core::project::{Behaviour, Variant};

use crate::editor::context::{Location, Panel, Workspace};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

const NONE: &str = "None: the defaults";

/// `usual` is what a placed thing takes from its character, which a blank name then turns down.
pub fn row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    behaviour: &Behaviour,
    name: &mut Option<String>,
    usual: Option<&Variant>,
) {
    if behaviour.parameters.is_empty() && behaviour.variants.is_empty() && name.is_none() {
        return;
    }
    let unset = usual.map_or(NONE.into(), |usual| format!("As its character: {}", usual.name));
    let shown = match name.as_deref() {
        None => Shown::Unset(&unset),
        Some("") => Shown::Chosen(NONE),
        Some(name) => Shown::checked(name, behaviour.variant_named(name).is_some()),
    };
    let items = || {
        let defaults = usual.map(|_| Item::new(Some(String::new()), NONE));
        let variants = behaviour.variants.iter().map(|variant| Item::new(Some(variant.name.clone()), &variant.name));
        [Item::new(None, &unset)].into_iter().chain(defaults).chain(variants).collect()
    };
    let chosen = widgets::property(ui, "Variant", |ui| {
        let chosen = widgets::pick_shown(ui, "Variant", shown, items);
        if widgets::icon_button(ui, icon::FADERS, &format!("Tune {}", behaviour.name)).clicked() {
            let subject = workspace.subject;
            workspace.open(Location::top_of(behaviour.id));
            workspace.subject = subject;
            workspace.show(Panel::Tuning);
        }
        chosen
    });
    if let Some(chosen) = chosen {
        *name = chosen;
    }
}
