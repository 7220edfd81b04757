//! The settings of a set of drives, and of its resources and programs.

mod drive;
mod live;
mod needs;
mod steps;

use egui::Ui;
use ethogram_core::Refusal;
use ethogram_core::edit::drives;
use ethogram_core::project::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::vocabulary::{Family, Source, Vocabulary, matches_goal};
use ethogram_core::words::capitalised;

use crate::editor::context::Edit;
use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, name, order_buttons};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, ListRow, Shown};

/// A row that unfolds, with controls at its right. It answers whether it is open.
fn fold(ui: &mut Ui, key: Id, text: &str, starts_open: bool, controls: impl FnOnce(&mut Ui)) -> bool {
    let key = ui.make_persistent_id(("open", key));
    let mut open = ui.data(|data| data.get_temp(key)).unwrap_or(starts_open);
    let row = ListRow { icon: if open { icon::CARET_DOWN } else { icon::CARET_RIGHT }, text, ..ListRow::default() };
    widgets::line_with(ui, |ui| open ^= row.show(ui).clicked(), controls);
    ui.data_mut(|data| data.insert_temp(key, open));
    open
}

/// What the buttons on a list's rows have asked for in this frame.
#[derive(Default)]
struct RowEdits {
    moved: Option<(usize, usize)>,
    removed: Option<usize>,
}

impl RowEdits {
    fn buttons(&mut self, ui: &mut Ui, title: &str, place: usize, count: usize) {
        if widgets::icon_button(ui, icon::TRASH, &format!("Delete {title}")).clicked() {
            self.removed = Some(place);
        }
        self.moved = self.moved.or(order_buttons(ui, title, place, count).map(|to| (place, to)));
    }

    fn apply<T>(self, rows: &mut Vec<T>) {
        self.moved.into_iter().for_each(|(from, to)| rows.swap(from, to));
        self.removed.into_iter().for_each(|place| _ = rows.remove(place));
    }
}

impl<'p> Form<'_, 'p> {
    fn amount(&self, ui: &mut Ui, label: &str, amount: &mut Amount, wanted: Wanted, help: &str) {
        let mut formula = amount.to_formula();
        let row = ui.scope(|ui| builder::property(ui, label, &mut formula, &wanted, self.vocabulary));
        if row.inner {
            *amount = formula.into();
        }
        row.response.on_hover_text(help);
    }

    fn in_scope<R>(&mut self, scope: &Vocabulary<'p>, rows: impl FnOnce(&mut Form<'_, 'p>) -> R) -> R {
        rows(&mut Form { workspace: self.workspace, vocabulary: scope })
    }

    fn fresh_id(&mut self) -> Id {
        self.workspace.document.edit("", |_, ids| ids.fresh())
    }

    fn name_of_part(&mut self, ui: &mut Ui, id: Id, present: &str) {
        if let Some(behaviour) = self.vocabulary.behaviour.map(|behaviour| behaviour.id) {
            ui.push_id(id, |ui| name::row(ui, self.workspace, Name::Part { behaviour, id }, present));
        }
    }

    fn commit_drives(&mut self, label: &str, change: impl FnOnce(&mut Drives)) {
        self.commit_in(label, |behaviour| behaviour.drives_mut().map(change).ok_or_else(Refusal::gone));
    }

    /// What the whole set inherits from, and when it ends.
    pub(super) fn drives_settings(&mut self, ui: &mut Ui) {
        let vocabulary = self.vocabulary;
        let Some((behaviour, drives)) = vocabulary.behaviour.and_then(|it| Some((it, it.drives()?))) else { return };
        let (mut extends, mut until) = (drives.extends.clone(), drives.until.clone());
        let items = || {
            let inherits = |other: &Behaviour| vocabulary.ancestors(other).iter().any(|it| it.id == behaviour.id);
            let others = vocabulary.project.behaviours.iter();
            let can_be_extended = |other: &Behaviour| match other.graph {
                Graph::Drives(_) => true,
                Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_) => false,
            };
            let others = others.filter(|it| can_be_extended(it) && it.id != behaviour.id && !inherits(it));
            let others = others.map(|it| Item::new(it.name.clone(), &it.name).help(&it.note));
            [Item::new(String::new(), "nothing")].into_iter().chain(others).collect()
        };
        let parent = vocabulary.called(&drives.extends);
        let shown = if extends.is_empty() {
            Shown::Unset("nothing")
        } else {
            Shown::checked(&drives.extends, parent.is_some())
        };
        widgets::property(ui, "Extends", |ui| {
            extends = widgets::pick_shown(ui, "Extends", shown, items).unwrap_or(drives.extends.clone());
            if let Some(parent) = parent
                .filter(|it| widgets::icon_button(ui, icon::ARROW_SQUARE_IN, &format!("Open {}", it.name)).clicked())
            {
                self.workspace.reveal(parent.id, None);
            }
        });
        let inherited: Vec<&str> = vocabulary.bound().iter().map(|bound| bound.name).collect();
        if !inherited.is_empty() {
            widgets::faint(ui, &format!("It also inherits these values: {}.", inherited.join(", ")));
        }
        self.formula(ui, "Ends when", &mut until, Wanted::condition().or_blank("never"));
        if (&extends, &until) != (&drives.extends, &drives.until) {
            self.commit_drives("change a behaviour", |drives| (drives.extends, drives.until) = (extends, until));
        }
    }

    /// False if it is no drive, program or resource.
    pub(super) fn drives_card(&mut self, ui: &mut Ui, id: Id) -> bool {
        let Some(behaviour) = self.vocabulary.behaviour else { return false };
        let family = Family::of(behaviour, Some(self.vocabulary));
        if let Some(member) = family.drive(id) {
            widgets::title(ui, &member.item.name, "Drive");
            self.source(ui, id, member.source, Some(member.excluded));
            ui.add_enabled_ui(member.is_own(), |ui| self.drive(ui, &family, member.item));
        } else if let Some(member) = family.program(id) {
            widgets::title(ui, &member.item.name, "Program");
            self.source(ui, id, member.source, None);
            ui.add_enabled_ui(member.is_own(), |ui| self.program(ui, &family, member.item));
        } else if let Some(member) = family.resource(id) {
            widgets::title(ui, &member.item.name, "Resource");
            self.source(ui, id, member.source, None);
            ui.add_enabled_ui(member.is_own(), |ui| self.resource(ui, &member.item));
        } else {
            return false;
        }
        self.problems(ui, Some(behaviour.id), Some(id));
        live::goals(ui, self.workspace, id);
        true
    }

    /// Where a card comes from, and what can be done about that. Only a drive can be excluded.
    fn source(&mut self, ui: &mut Ui, id: Id, source: Source<'_>, excluded: Option<bool>) {
        let (Some(words), Some(behaviour)) = (source.words(), self.vocabulary.behaviour) else { return };
        let own = behaviour.id;
        let follows = if matches!(source, Source::Inherited(_)) { ", and follows changes there" } else { "" };
        widgets::faint(ui, &format!("{}{follows}.", capitalised(&words)));
        ui.horizontal_wrapped(|ui| {
            if let Source::Overrides(_) = source {
                if widgets::button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Inherit it again").clicked() {
                    self.edit_graph("inherit again", move |behaviour, _| drives::delete(behaviour, &[id], &[]));
                }
            } else if widgets::button(ui, icon::PENCIL_SIMPLE, "Override")
                .on_hover_text("Makes a copy that can be changed here.")
                .clicked()
            {
                let take_over = Edit::refusable("override", move |project, _| drives::take_over(project, own, id));
                self.workspace.request(take_over);
            }
            if let (Source::Inherited(_), Some(mut excluded)) = (source, excluded) {
                let is_from_above = excluded && behaviour.drives().is_some_and(|it| !it.excluded.contains(&id));
                if ui
                    .add_enabled_ui(!is_from_above, |ui| widgets::checkbox(ui, "Excluded", &mut excluded))
                    .inner
                    .changed()
                {
                    self.commit_drives("exclude a drive", |drives| {
                        drives.excluded.retain(|&other| other != id);
                        drives.excluded.extend(excluded.then_some(id));
                    });
                }
            }
            if let Source::Inherited(from) | Source::Overrides(from) = source
                && widgets::icon_button(ui, icon::ARROW_SQUARE_IN, &format!("Show it in {}", from.name)).clicked()
            {
                self.workspace.reveal(from.id, Some(id));
            }
        });
    }

    fn resource(&mut self, ui: &mut Ui, original: &Resource) {
        let mut resource = original.clone();
        self.name_of_part(ui, resource.id, &resource.name);
        self.formula(ui, "Each of", &mut resource.among, Wanted::of(Type::Things).or_blank("part of the character"));
        let scope = if original.among.is_blank() { self.vocabulary.clone() } else { self.vocabulary.considering() };
        let quantity = Wanted::seconds().unit("").or_blank("one");
        self.in_scope(&scope, |form| form.formula(ui, "Quantity", &mut resource.quantity, quantity));
        let uses = [(false, "Exclusive: whole or in shares"), (true, "Shared by any number")];
        widgets::property(ui, "Use", |ui| widgets::choose(ui, "Use", &mut resource.shared, &uses));
        self.note(ui, &mut resource.note);
        if resource != *original {
            self.commit_drives("change a resource", |drives| {
                drives.resources.iter_mut().filter(|it| it.id == original.id).for_each(|it| *it = resource.clone());
            });
        }
    }

    fn program(&mut self, ui: &mut Ui, family: &Family<'p>, original: &'p RuleProgram) {
        let mut program = original.clone();
        self.name_of_part(ui, program.id, &program.name);
        let served = family.drives.iter().filter(|it| matches_goal(original, it.item)).map(|it| it.item.name.as_str());
        let served: Vec<&str> = served.collect();
        widgets::property(ui, "Serves", |ui| {
            ui.label(if served.is_empty() { "no drive yet".into() } else { served.join(", ") })
        });
        let mut is_about = program.about.is_some();
        let help = "For a drive that has a goal for each thing. The name stands for that thing.";
        if widgets::property(ui, "", |ui| widgets::checkbox(ui, "About one thing", &mut is_about))
            .on_hover_text(help)
            .changed()
        {
            program.about = is_about.then(|| About { id: self.fresh_id(), name: self.unused_value_name("thing") });
        }
        let mut scope = self.vocabulary.clone();
        if let Some(about) = &original.about {
            self.name_of_part(ui, about.id, &about.name);
            scope = scope.with_thing(about.id, &about.name, 0);
        }
        self.in_scope(&scope, |form| {
            widgets::section(ui, "Rules, of which the first that applies runs", |_| ());
            widgets::card(ui, |ui| {
                ui.label("1.  Success: nothing is left to do");
                form.formula(ui, "When", &mut program.success, Wanted::condition());
            });
            form.plan_steps(ui, family, (&original.rules, &mut program.rules), true);
        });
        self.note(ui, &mut program.note);
        self.silenced(ui, &mut program.silenced);
        if program != *original {
            self.commit_drives("change a program", |drives| {
                drives.programs.iter_mut().filter(|it| it.id == original.id).for_each(|it| *it = program.clone());
            });
        }
    }
}
