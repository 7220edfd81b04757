//! One sensor, action, event or choice of the game model.

use egui::Ui;
use ethogram_core::project::{Action, Choice, GameModel, Parameter, Range, Sensor, Type};
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::words::{self, capitalised};

use crate::editor::context::{ModelKind, Request, naming, type_name};
use crate::editor::forms::{Form, bindings, name};
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

pub(super) fn ui(ui: &mut Ui, form: &mut Form<'_, '_>, kind: ModelKind, place: usize, is_readable: bool) {
    let whole = form.vocabulary.model();
    let project = form.vocabulary.project;
    let listed = kind.listed(whole);
    let present = listed[place].0;
    let own_place = place.checked_sub(listed.len() - kind.listed(project.own_model()).len());
    let editable = own_place.filter(|_| is_readable);
    widgets::title(ui, present, &capitalised(kind.word()));
    match editable {
        Some(own_place) => edit(ui, form, kind, own_place),
        None => describe(ui, whole, kind, place),
    }
    if own_place.is_some() && !project.scenarios.is_empty() {
        match kind {
            ModelKind::Sensor => bindings::of_one(ui, form.workspace, project, |ui, workspace, all| {
                bindings::bind_sensor(ui, workspace, project, &whole.sensors[place], all)
            }),
            ModelKind::Action => bindings::of_one(ui, form.workspace, project, |ui, _, all| {
                bindings::bind_action(ui, project, &whole.actions[place], all)
            }),
            ModelKind::Event | ModelKind::Choice => {}
        }
    }
    ui.add_space(8.0);
    ui.horizontal_wrapped(|ui| {
        if widgets::button(ui, icon::LIST_MAGNIFYING_GLASS, "Where is it used?").clicked() {
            form.workspace.find_uses(kind.name(present), present);
        }
        if let Some(place) = editable
            && widgets::button(ui, icon::TRASH, &format!("Delete this {}", kind.word())).clicked()
        {
            form.workspace.ask_to_delete(kind.name(present), present, move |project| {
                let model = project.own_model_mut();
                match kind {
                    ModelKind::Sensor => _ = model.sensors.remove(place),
                    ModelKind::Action => _ = model.actions.remove(place),
                    ModelKind::Event => _ = model.events.remove(place),
                    ModelKind::Choice => _ = model.choices.remove(place),
                }
            });
        }
    });
}

/// The place is among the entries that are not the arena's.
fn edit(ui: &mut Ui, form: &mut Form<'_, '_>, kind: ModelKind, place: usize) {
    let original = form.vocabulary.project.own_model();
    let mut model = original.clone();
    match kind {
        ModelKind::Sensor => {
            sensor(ui, form, &mut model.sensors[place]);
            if model.sensors[place].locates && !original.sensors[place].locates {
                model.sensors.iter_mut().enumerate().for_each(|(other, sensor)| sensor.locates = other == place);
            }
        }
        ModelKind::Action => action(ui, form, &mut model.actions[place]),
        ModelKind::Event => form.event_kind(ui, &mut model.events[place]),
        ModelKind::Choice => choice(ui, form, &mut model.choices[place], place),
    }
    if model != *original {
        form.commit("change the game model", |project| *project.own_model_mut() = model);
    }
}

fn category_and_help(ui: &mut Ui, category: &mut String, help: &mut String) {
    widgets::property(ui, "Category", |ui| widgets::text_field(ui, "Category", category, "Its heading in drop-downs"));
    widgets::property(ui, "Help", |ui| widgets::note_field(ui, "Help", help));
}

fn reported(ui: &mut Ui, label: &str, is_reported: &mut bool) {
    let help = "Agents that wait for it can then sleep. Tick this only if your programmer has the game report it.";
    widgets::property(ui, "In a crowd", |ui| widgets::checkbox(ui, label, is_reported).on_hover_text(help));
}

fn sensor(ui: &mut Ui, form: &mut Form<'_, '_>, sensor: &mut Sensor) {
    name::row(ui, form.workspace, Name::Sensor(sensor.name.clone()), &sensor.name);
    if form.type_row(ui, "Gives", &mut sensor.ty, true) {
        (sensor.range, sensor.unit) = Default::default();
    }
    form.range_rows(ui, &sensor.ty, &mut sensor.range, Some(&mut sensor.unit));
    // The arena has its own sensor for that.
    if (sensor.can_locate() && form.vocabulary.project.model.of_team().is_some()) || sensor.locates {
        let help = "Wherever a position is wanted, a thing can be chosen, and this sensor says where it is.";
        let checkbox = |ui: &mut Ui| widgets::checkbox(ui, "Gives a thing’s position", &mut sensor.locates);
        widgets::property(ui, "", checkbox).on_hover_text(help);
    }
    reported(ui, "The game reports its changes", &mut sensor.reported);
    category_and_help(ui, &mut sensor.category, &mut sensor.help);
    form.parameters(ui, "Parameters", &mut sensor.parameters, &Owner::Sensor(sensor.name.clone()));
}

fn action(ui: &mut Ui, form: &mut Form<'_, '_>, action: &mut Action) {
    name::row(ui, form.workspace, Name::Action(action.name.clone()), &action.name);
    widgets::property(ui, "Lasts", |ui| {
        widgets::choose(ui, "Lasts", &mut action.lasting, &[(true, "Until it is done"), (false, "An instant")]);
        widgets::checkbox(ui, "Can fail", &mut action.can_fail);
    });
    if action.lasting {
        reported(ui, "The game reports its end", &mut action.reported);
    }
    widgets::property(ui, "Occupies", |ui| {
        if let Some(channels) = widgets::name_field(ui, "Occupies", &action.channels.join(", ")) {
            action.channels =
                channels.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
        }
    });
    widgets::property(ui, "", |ui| {
        widgets::faint(ui, "Such as “legs, voice”. You are warned if two actions need one at once.")
    });
    category_and_help(ui, &mut action.category, &mut action.help);
    form.parameters(ui, "Parameters", &mut action.parameters, &Owner::Action(action.name.clone()));
    form.declared_outputs(ui, action);
}

fn choice(ui: &mut Ui, form: &mut Form<'_, '_>, choice: &mut Choice, place: usize) {
    name::row(ui, form.workspace, Name::Choice(choice.name.clone()), &choice.name);
    if widgets::section_adding(ui, "Options", "Add an option").clicked() {
        let name = naming::unused("Option", choice.options.iter());
        widgets::offer_to_name(ui, &name);
        choice.options.push(name);
    }
    for (number, option) in choice.options.iter().enumerate() {
        let name = Name::Option { choice: choice.name.clone(), name: option.clone() };
        let mut renamed = None;
        let field = |ui: &mut Ui| renamed = widgets::name_field(ui, &format!("Option {}", number + 1), option);
        if widgets::line_with(ui, field, |ui| widgets::icon_button(ui, icon::TRASH, &format!("Delete {option}")))
            .clicked()
        {
            form.workspace.ask_to_delete(name, option, move |project| {
                project.own_model_mut().choices[place].options.remove(number);
            });
        } else if let Some(to) = renamed {
            form.workspace.request(Request::Rename { name, to });
        }
    }
}

/// For a model that cannot be edited, plain sentences read better than greyed fields.
fn describe(ui: &mut Ui, model: &GameModel, kind: ModelKind, place: usize) {
    let mut facts: Vec<(String, String)> = Vec::new();
    let (help, parameters): (&str, &[Parameter]) = match kind {
        ModelKind::Sensor => {
            let sensor = &model.sensors[place];
            facts.push(("Gives".into(), value_words(&sensor.ty, sensor.range, &sensor.unit)));
            facts.extend(sensor.locates.then(|| ("Used for".into(), "A thing, wherever a position is wanted".into())));
            (&sensor.help, &sensor.parameters)
        }
        ModelKind::Action => {
            let action = &model.actions[place];
            facts.push((
                "Lasts".into(),
                if action.lasting { "Until it ends or is stopped" } else { "An instant" }.into(),
            ));
            facts.extend((!action.channels.is_empty()).then(|| ("Occupies".into(), action.channels.join(", "))));
            for output in &action.outputs {
                let value = value_words(&output.ty, output.range, &output.unit);
                facts.push((format!("Gives {}", words::spaced(&output.name)), value));
            }
            (&action.help, &action.parameters)
        }
        ModelKind::Event => (&model.events[place].help, &model.events[place].fields),
        ModelKind::Choice => {
            facts.push(("Options".into(), model.choices[place].options.join(", ")));
            ("", &[])
        }
    };
    facts.extend(parameters.iter().map(|it| {
        let usual =
            if it.default.is_blank() { String::new() } else { format!("; usually {}", words::formula(&it.default)) };
        (capitalised(&words::spaced(&it.name)), value_words(&it.ty, it.range, &it.unit) + &usual)
    }));
    ui.label(help);
    for (label, fact) in facts {
        widgets::property(ui, &label, |ui| ui.label(fact));
    }
}

fn value_words(ty: &Type, range: Option<Range>, unit: &str) -> String {
    let range = range.map(|Range(least, most)| format!("from {least} to {most}"));
    let parts = [Some(type_name(ty)), range, Some(format!("in {unit}")).filter(|_| !unit.is_empty())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
