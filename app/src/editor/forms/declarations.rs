//! Lists of variables, parameters and events, for the inspector and the game model.

use egui::Ui;
use ethogram_core::project::*;
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::{tuning, words};
use ethogram_runtime::internal::limits::{MAX_PARAMETERS, MAX_THINGS_KEPT};

use super::builder::{self, Wanted};
use super::{Form, name};
use crate::editor::context::{naming, type_name};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, ListRow, Shown};

/// A row that unfolds into a form, one of a list at a time. True if the designer asked to delete it.
pub fn entry(
    form: &mut Form<'_, '_>,
    ui: &mut Ui,
    ((list, place), present, detail): ((&str, usize), &str, String),
    name: &Name,
    is_new: bool,
    contents: impl FnOnce(&mut Form<'_, '_>, &mut Ui),
) -> bool {
    if is_new {
        widgets::offer_to_name(ui, present);
    }
    let id = ui.make_persistent_id((list, "unfolded"));
    let was_open = is_new || ui.data(|data| data.get_temp(id)) == Some(place);
    let caret = if was_open { icon::CARET_DOWN } else { icon::CARET_RIGHT };
    let mut open = was_open;
    let row = |ui: &mut Ui| {
        open ^= ListRow { icon: caret, text: present, detail: &detail, ..ListRow::default() }.show(ui).clicked()
    };
    let deleted = widgets::line_with(ui, row, |ui| {
        let deleted = widgets::icon_button(ui, icon::TRASH, &format!("Delete {present}")).clicked();
        name::uses_button(ui, form.workspace, name, present);
        deleted
    });
    if open || was_open {
        ui.data_mut(|data| data.insert_temp(id, if open && !deleted { place } else { usize::MAX }));
        let card = ui.push_id((list, place), |ui| widgets::card(ui, |ui| contents(form, ui)));
        if is_new || !was_open {
            card.response.scroll_to_me(None);
        }
    }
    deleted
}

impl Form<'_, '_> {
    /// True if it changed. Only a sensor can give a list.
    pub fn type_row(&self, ui: &mut Ui, label: &str, ty: &mut Type, lists: bool) -> bool {
        let items = || {
            let plain = [Type::YesNo, Type::Number, Type::Whole, Type::Thing, Type::Position, Type::Text];
            let choices = self.vocabulary.model().choices.iter().map(|choice| Type::Choice(choice.name.clone()));
            let item = |ty: Type| {
                let (text, group) =
                    (type_name(&ty), if matches!(ty, Type::Choice(_)) { "One of a choice" } else { "" });
                Item::new(ty, text).group(group)
            };
            plain.into_iter().chain(lists.then_some(Type::Things)).chain(choices).map(item).collect()
        };
        let exists = !matches!(&*ty, Type::Choice(name) if self.vocabulary.choice(name).is_none());
        let chosen = widgets::property(ui, label, |ui| {
            widgets::pick_shown(ui, label, Shown::checked(&type_name(ty), exists), items)
        });
        chosen.filter(|chosen| chosen != ty).map(|chosen| *ty = chosen).is_some()
    }

    pub fn range_rows(&self, ui: &mut Ui, ty: &Type, range: &mut Option<Range>, unit: Option<&mut String>) {
        if !matches!(ty, Type::Whole | Type::Number) && range.is_none() {
            return;
        }
        widgets::property(ui, "Range", |ui| {
            let mut limited = range.is_some();
            if widgets::checkbox(ui, "Limited", &mut limited).changed() {
                *range = limited.then_some(Range(0.0, 100.0));
            }
            if let Some(Range(least, most)) = range {
                let any = f64::from(f32::MIN)..=f64::from(f32::MAX);
                if widgets::number_field(ui, "Least", least, any.clone(), "").changed() {
                    *most = most.max(*least);
                }
                ui.label("to");
                if widgets::number_field(ui, "Most", most, any, "").changed() {
                    *least = least.min(*most);
                }
            }
        });
        if let Some(unit) = unit {
            widgets::property(ui, "Unit", |ui| widgets::text_field(ui, "Unit", unit, "such as m or s"));
        }
    }

    pub fn variables(&mut self, ui: &mut Ui, heading: &str, variables: &mut Vec<Variable>, owner: Option<Id>) {
        let added = widgets::section_adding(ui, heading, "Add a variable").clicked();
        if added {
            variables.push(Variable {
                name: self.unused_value_name("variable"),
                ty: Type::Number,
                ..Variable::default()
            });
        }
        let count = variables.len();
        for (place, variable) in variables.iter_mut().enumerate() {
            let present = variable.name.clone();
            let name = Name::Variable { behaviour: owner, name: present.clone() };
            let mark = if variable.output && owner.is_some() { ", an output" } else { "" };
            let heading = (("variable", place), present.as_str(), type_name(&variable.ty) + mark);
            if entry(self, ui, heading, &name, added && place + 1 == count, |form, ui| {
                form.variable(ui, variable, &name)
            }) {
                self.workspace.ask_to_delete(name, &present, move |project| {
                    let list = match owner.and_then(|id| project.behaviour_mut(id)) {
                        Some(behaviour) => &mut behaviour.variables,
                        None => &mut project.variables,
                    };
                    list.remove(place);
                });
            }
        }
    }

    fn variable(&mut self, ui: &mut Ui, variable: &mut Variable, name: &Name) {
        name::row(ui, self.workspace, name.clone(), &variable.name);
        if self.type_row(ui, "Holds", &mut variable.ty, false) {
            (variable.initial, variable.range, variable.rate) = Default::default();
        }
        if matches!(name, Name::Variable { behaviour: None, .. }) || variable.per_thing.is_some() {
            per_thing_rows(ui, &mut variable.per_thing);
        }
        let usual = match variable.ty {
            Type::YesNo => "no",
            Type::Whole | Type::Number | Type::Position => "zero",
            Type::Choice(_) => "the first option",
            _ => "nothing",
        };
        let wanted = Wanted::of(variable.ty.clone()).within(variable.range).constant().or_blank(usual);
        self.formula(ui, "Starts as", &mut variable.initial, wanted);
        self.range_rows(ui, &variable.ty, &mut variable.range, None);
        if variable.ty == Type::Number || !variable.rate.is_blank() {
            let wanted = Wanted::of(Type::Number).unit("a second").or_blank("nothing by itself");
            let considering = variable.per_thing.map(|_| self.vocabulary.considering());
            builder::property(
                ui,
                "Changes by",
                &mut variable.rate,
                &wanted,
                considering.as_ref().unwrap_or(self.vocabulary),
            );
        }
        if matches!(name, Name::Variable { behaviour: Some(_), .. }) {
            widgets::property(ui, "Output", |ui| {
                widgets::checkbox(ui, "Give it to the caller", &mut variable.output)
                    .on_hover_text("A call of this behaviour can put it into a variable, when the behaviour succeeds.")
            });
        }
        self.note(ui, &mut variable.note);
        self.silenced(ui, &mut variable.silenced);
    }

    /// The parameters of a behaviour, sensor or action, or the fields of an event.
    pub fn parameters(&mut self, ui: &mut Ui, heading: &str, parameters: &mut Vec<Parameter>, owner: &Owner) {
        let word = if matches!(owner, Owner::Event(_)) { "field" } else { "parameter" };
        let added = widgets::section(ui, heading, |ui| {
            let has_room = parameters.len() < MAX_PARAMETERS || matches!(owner, Owner::Behaviour(_));
            has_room && widgets::icon_button(ui, icon::PLUS, &format!("Add a {word}")).clicked()
        });
        if added {
            let name = match owner {
                Owner::Behaviour(_) | Owner::Expression(_) => self.unused_value_name(word),
                _ => naming::unused(word, parameters.iter().map(|parameter| &parameter.name)),
            };
            parameters.push(Parameter::new(&name, Type::Number));
        }
        let count = parameters.len();
        for (place, parameter) in parameters.iter_mut().enumerate() {
            let present = parameter.name.clone();
            let name = Name::Parameter { of: owner.clone(), name: present.clone() };
            let heading = ((word, place), present.as_str(), summary(parameter));
            if entry(self, ui, heading, &name, added && place + 1 == count, |form, ui| {
                form.parameter(ui, parameter, &name)
            }) {
                let owner = owner.clone();
                let deleted = present.clone();
                self.workspace.ask_to_delete(name, &present, move |project| match owner {
                    Owner::Behaviour(id) => tuning::delete_parameter(project, id, &deleted),
                    _ => _ = parameters_of(project, &owner).map(|all| all.remove(place)),
                });
            }
        }
    }

    fn parameter(&mut self, ui: &mut Ui, parameter: &mut Parameter, name: &Name) {
        name::row(ui, self.workspace, name.clone(), &parameter.name);
        if self.type_row(ui, "Takes", &mut parameter.ty, false) {
            (parameter.default, parameter.range, parameter.unit) = Default::default();
        }
        let wanted = Wanted::parameter(parameter).constant().or_blank("none: it must be given");
        self.formula(ui, "Default", &mut parameter.default, wanted);
        self.range_rows(ui, &parameter.ty, &mut parameter.range, Some(&mut parameter.unit));
    }

    pub fn event_kind(&mut self, ui: &mut Ui, event: &mut Event) {
        name::row(ui, self.workspace, Name::Event(event.name.clone()), &event.name);
        widgets::property(ui, "Help", |ui| widgets::note_field(ui, "Help", &mut event.help));
        self.parameters(ui, "Fields", &mut event.fields, &Owner::Event(event.name.clone()));
    }
}

/// What a folded parameter shows: its default, or with none, its type.
fn summary(parameter: &Parameter) -> String {
    match parameter.default.is_blank() {
        true => type_name(&parameter.ty),
        false => format!("{} {}", words::formula(&parameter.default), parameter.unit).trim_end().to_owned(),
    }
}

fn per_thing_rows(ui: &mut Ui, capacity: &mut Option<u32>) {
    const USUAL_CAPACITY: u32 = 16;
    let mut is_per_thing = capacity.is_some();
    let checkbox = widgets::property(ui, "", |ui| widgets::checkbox(ui, "A value for each thing", &mut is_per_thing));
    if checkbox.on_hover_text("Such as trust or a grudge, which differs from one character to the next.").changed() {
        *capacity = is_per_thing.then_some(USUAL_CAPACITY);
    }
    if let Some(capacity) = capacity {
        let help = "With more, it forgets the one whose value is nearest to the start, and reports that.";
        widgets::property(ui, "Up to", |ui| {
            widgets::number_field(ui, "Up to", capacity, 1..=MAX_THINGS_KEPT, "things").on_hover_text(help)
        });
    }
}

fn parameters_of<'a>(project: &'a mut Project, owner: &Owner) -> Option<&'a mut Vec<Parameter>> {
    Some(match owner {
        Owner::Behaviour(id) => &mut project.behaviour_mut(*id)?.parameters,
        Owner::Expression(id) => &mut project.expression_mut(*id)?.parameters,
        Owner::Sensor(name) => &mut project.own_model_mut().sensors.iter_mut().find(|it| it.name == *name)?.parameters,
        Owner::Action(name) => &mut project.own_model_mut().actions.iter_mut().find(|it| it.name == *name)?.parameters,
        Owner::Event(name) => match project.events.iter().position(|it| it.name == *name) {
            Some(place) => &mut project.events[place].fields,
            None => &mut project.own_model_mut().events.iter_mut().find(|it| it.name == *name)?.fields,
        },
    })
}
