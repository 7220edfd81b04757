//! Outputs: declaring an action's, and choosing the variables that those of an action or a call are put into.

use std::collections::BTreeMap;

use egui::Ui;
use ethogram_core::project::{Action, Parameter, Type, Variable};
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::vocabulary::DeclaredOutput;
use ethogram_core::words::{spaced, titled};
use ethogram_runtime::internal::limits::MAX_PARAMETERS;

use super::builder::Wanted;
use super::declarations::entry;
use super::{Form, name, readable};
use crate::editor::context::{naming, type_name};
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item, Shown};

const NOWHERE: &str = "nowhere";

enum Destination {
    Nowhere,
    Variable(String),
    NewVariable,
}

impl Form<'_, '_> {
    /// A row for each output, which says where it is put.
    pub fn outputs(&mut self, ui: &mut Ui, puts: &mut BTreeMap<String, String>, declared: &[DeclaredOutput<'_>]) {
        let is_for = |name: &str, output: &DeclaredOutput<'_>| {
            DeclaredOutput::find(declared, name).is_some_and(|found| found.slot == output.slot)
        };
        for output in declared {
            let variable = puts.iter().find(|(name, _)| is_for(name, output)).map(|(_, variable)| variable.as_str());
            let Some(chosen) = self.pick_destination(ui, output, variable) else { continue };
            let variable = match chosen {
                Destination::Nowhere => None,
                Destination::Variable(name) => Some(name),
                Destination::NewVariable => Some(self.variable_for(output)),
            };
            puts.retain(|name, _| !is_for(name, output));
            puts.extend(variable.map(|variable| (output.name.to_owned(), variable)));
        }
        puts.retain(|name, variable| DeclaredOutput::find(declared, name).is_some() || !leftover(ui, name, variable));
    }

    fn pick_destination(
        &self,
        ui: &mut Ui,
        output: &DeclaredOutput<'_>,
        variable: Option<&str>,
    ) -> Option<Destination> {
        let takers = self.vocabulary.takers_of(output);
        let meaning = variable.and_then(|name| self.vocabulary.meaning(name, None));
        let text = variable.map(readable);
        let shown = match &text {
            Some(text) => Shown::checked(text, takers.iter().any(|taker| Some(taker.meaning) == meaning)),
            None => Shown::Unset(NOWHERE),
        };
        let items = || {
            let mut items = vec![Item::new(Destination::Nowhere, NOWHERE)];
            for taker in &takers {
                items.push(Item::new(Destination::Variable(taker.name.to_owned()), readable(taker.name)));
            }
            items.push(Item::new(Destination::NewVariable, "New variable…").icon(icon::PLUS));
            items
        };
        let label = format!("Put {} into", spaced(output.name));
        widgets::property(ui, &label, |ui| widgets::pick_shown(ui, &label, shown, items))
    }

    /// Adds a variable of the output's type, and asks what to call it.
    fn variable_for(&mut self, output: &DeclaredOutput<'_>) -> String {
        let name = self.unused_value_name(output.name);
        let variable = Variable { name: name.clone(), ty: output.ty.clone(), ..Variable::default() };
        let subject = Name::Variable { behaviour: None, name: name.clone() };
        self.declare("add a variable", subject, &name, |project| project.variables.push(variable));
        name
    }

    /// The list in the game model.
    pub fn declared_outputs(&mut self, ui: &mut Ui, action: &mut Action) {
        let added = widgets::section(ui, "Outputs", |ui| {
            action.outputs.len() < MAX_PARAMETERS && widgets::icon_button(ui, icon::PLUS, "Add an output").clicked()
        });
        if added {
            let taken = action.parameters.iter().chain(&action.outputs).map(|value| &value.name);
            action.outputs.push(Parameter::new(&naming::unused("output", taken), Type::Thing));
        }
        if action.outputs.is_empty() {
            widgets::faint(ui, "Add one if it gives something back when it succeeds, such as a place that it found.");
        }
        let count = action.outputs.len();
        for (place, output) in action.outputs.iter_mut().enumerate() {
            let present = output.name.clone();
            let name = Name::Parameter { of: Owner::Action(action.name.clone()), name: present.clone() };
            let heading = (("output", place), present.as_str(), type_name(&output.ty));
            let is_new = added && place + 1 == count;
            if entry(self, ui, heading, &name, is_new, |form, ui| form.declared_output(ui, output, &name)) {
                let owner = action.name.clone();
                self.workspace.ask_to_delete(name, &present, move |project| {
                    let actions = project.own_model_mut().actions.iter_mut();
                    actions.filter(|action| action.name == owner).for_each(|action| _ = action.outputs.remove(place));
                });
            }
        }
    }

    fn declared_output(&mut self, ui: &mut Ui, output: &mut Parameter, name: &Name) {
        name::row(ui, self.workspace, name.clone(), &output.name);
        if self.type_row(ui, "Gives", &mut output.ty, false) {
            *output = Parameter::new(&output.name, output.ty.clone());
        }
        self.range_rows(ui, &output.ty, &mut output.range, Some(&mut output.unit));
        if output.ty != Type::Thing {
            let wanted = Wanted::parameter(output).constant().or_blank("none");
            self.formula(ui, "Stand-in", &mut output.default, wanted);
            widgets::property(ui, "", |ui| {
                widgets::faint(ui, "The bench and the arena give this until you set another.")
            });
        }
    }
}

/// An output that is no longer declared stays, marked, until the designer removes it. True if they did.
fn leftover(ui: &mut Ui, name: &str, variable: &str) -> bool {
    widgets::property(ui, &format!("Put {} into", spaced(name)), |ui| {
        ui.colored_label(tokens(ui).failure, format!("{}  {}", icon::WARNING, titled(variable)))
            .on_hover_text("There is no longer an output with this name.");
        widgets::icon_button(ui, icon::TRASH, &format!("Remove {}", spaced(name))).clicked()
    })
}
