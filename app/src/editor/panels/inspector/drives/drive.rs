//! The settings of one drive.

use egui::{Align2, Sense, Shape, Ui, WidgetInfo, WidgetType, vec2};
use ethogram_core::edit::drives;
use ethogram_core::project::*;
use ethogram_core::vocabulary::{Family, Vocabulary};
use ethogram_core::words::{self, Words, spaced};
use ethogram_runtime::internal::arbitration::MAX_GOALS;

use super::{RowEdits, fold, live};
use crate::editor::context::naming;
use crate::editor::forms::builder::Wanted;
use crate::editor::forms::{Form, settings};
use crate::editor::widgets::theme::{self, icon, tokens};
use crate::editor::widgets::{self, Item};

impl<'p> Form<'_, 'p> {
    pub(super) fn drive(&mut self, ui: &mut Ui, family: &Family<'p>, original: &'p Drive) {
        let mut drive = original.clone();
        self.name_of_part(ui, drive.id, &drive.name);
        let standings = [
            (Standing::Animate, "Animate: acts when urgent"),
            (Standing::Activated, "Activated: always tries to act"),
            (Standing::Inanimate, "Inanimate: only when asked"),
            (Standing::Excluded, "Excluded"),
        ];
        widgets::property(ui, "Standing", |ui| {
            widgets::choose(ui, "Standing", &mut drive.standing, &standings);
            widgets::checkbox(ui, "Permanently", &mut drive.permanent).on_hover_text("No step can switch it.");
        });
        let scope = self.for_each(ui, original, &mut drive);
        let seen = original.views.iter().fold(scope.clone(), |scope, view| scope.with_view(view, 0));
        self.in_scope(&seen, |form| {
            form.urgency(ui, &mut drive);
            form.goal(ui, family, &mut drive);
            let adding = widgets::section(ui, "Needs, held while it is active", |ui| {
                widgets::icon_button(ui, icon::PLUS, "Add a need to the drive")
            });
            form.needs(ui, family, (&original.needs, &mut drive.needs), &adding);
        });
        self.in_scope(&seen.with_needs(&original.needs), |form| form.plans(ui, family, original, &mut drive));
        settings::switch(ui, "", "Finishes once begun", &mut drive.finishes, settings::FINISHES);
        self.views(ui, scope, original, &mut drive);
        widgets::section(ui, "Rests", |_| ());
        self.amount(
            ui,
            "If it fails",
            &mut drive.retry,
            Wanted::seconds(),
            "How long it waits after all its plans have failed.",
        );
        self.amount(
            ui,
            "If it works",
            &mut drive.rest,
            Wanted::seconds(),
            "How long it waits after a plan has succeeded.",
        );
        self.note(ui, &mut drive.note);
        self.silenced(ui, &mut drive.silenced);
        if drive != *original {
            self.commit_drives("change a drive", |drives| {
                drives.drives.iter_mut().filter(|it| it.id == original.id).for_each(|it| *it = drive.clone());
            });
        }
    }

    /// Answers the names with the generator's thing among them.
    fn for_each(&mut self, ui: &mut Ui, original: &'p Drive, drive: &mut Drive) -> Vocabulary<'p> {
        let (mut generates, counts) = (drive.for_each.is_some(), [(false, "One"), (true, "One for each thing")]);
        if widgets::property(ui, "Goals", |ui| widgets::choose(ui, "Goals", &mut generates, &counts)) {
            let (among, filter, name) = (Formula::default(), Formula::default(), self.unused_value_name("thing"));
            drive.for_each = generates.then(|| ForEach { id: self.fresh_id(), name, among, filter, capacity: 8 });
        }
        let Some((was, each)) = original.for_each.as_ref().zip(drive.for_each.as_mut()) else {
            return self.vocabulary.clone();
        };
        widgets::card(ui, |ui| {
            self.name_of_part(ui, was.id, &was.name);
            self.formula(ui, "Among", &mut each.among, Wanted::of(Type::Things));
            let filter = Wanted::condition().or_blank("all of them");
            self.in_scope(&self.vocabulary.considering(), |form| form.formula(ui, "Only if", &mut each.filter, filter));
            widgets::property(ui, "At most", |ui| {
                widgets::number_field(ui, "At most", &mut each.capacity, 1..=MAX_GOALS as u32, "goals")
            });
        });
        self.vocabulary.with_thing(was.id, &was.name, 0)
    }

    fn urgency(&mut self, ui: &mut Ui, drive: &mut Drive) {
        widgets::section(ui, "Urgency", |_| ());
        let wanted = Wanted::of(Type::Number);
        let wanted = if drive.standing == Standing::Animate { wanted } else { wanted.or_blank("none") };
        let before = drive.urgency.clone();
        self.formula(ui, "Follows", &mut drive.urgency, wanted);
        let range = |formula: &Formula| {
            self.vocabulary.sensor(formula.0.trim().trim_matches('`')).and_then(|sensor| sensor.range)
        };
        if let Some(Range(from, to)) =
            range(&drive.urgency).filter(|_| before != drive.urgency && drive.curve == Response::default())
        {
            drive.curve.from = from.into();
            drive.curve.to = to.into();
        }
        let shapes = [
            (Bend::Straight, "Straight"),
            (Bend::SlowStart, "Slow start"),
            (Bend::FastStart, "Fast start"),
            (Bend::SCurve, "S-curve"),
        ];
        widgets::property(ui, "Curve", |ui| {
            widgets::choose(ui, "Curve", &mut drive.curve.shape, &shapes);
            if widgets::icon_button(ui, icon::FLIP_HORIZONTAL, "Swap the ends").clicked() {
                std::mem::swap(&mut drive.curve.from, &mut drive.curve.to);
            }
        });
        self.amount(ui, "0 at", &mut drive.curve.from, Wanted::of(Type::Number), "The urgency is 0 at this value.");
        self.amount(ui, "1 at", &mut drive.curve.to, Wanted::of(Type::Number), "The urgency is 1 at this value.");
        curve(ui, self.vocabulary, drive, live::urgency(self.workspace, drive.id));
        self.amount(
            ui,
            "Threshold",
            &mut drive.threshold,
            urgency_level(),
            "It is activated when its urgency is above this.",
        );
        let help = "Once activated, it carries on until its urgency falls to this, so that it does not flicker.";
        let mut stays = drive.stays_above.is_some();
        if widgets::property(ui, "", |ui| widgets::checkbox(ui, "Stays active below that", &mut stays))
            .on_hover_text(help)
            .changed()
        {
            drive.stays_above = stays.then(|| (self.vocabulary.usual(&drive.threshold).unwrap_or(0.5) / 2.0).into());
        }
        if let Some(lower) = &mut drive.stays_above {
            self.amount(ui, "Stays above", lower, urgency_level(), help);
        }
    }

    fn goal(&mut self, ui: &mut Ui, family: &Family<'p>, drive: &mut Drive) {
        let chosen = widgets::section(ui, "Goal", |ui| {
            let button = widgets::icon_button(ui, icon::LIST_NUMBERS, "Take the goal of a program");
            let item = |program: &'p RuleProgram| Item::new(Some(program), &program.name).help(&program.note);
            let programs = family.programs.iter().map(|member| item(member.item));
            widgets::pick_from(&button, "", || {
                programs.chain([Item::new(None, "New program for this goal").icon(icon::PLUS)]).collect()
            })
        });
        match chosen {
            Some(Some(program)) => match drives::goal_for(program, drive) {
                Ok(goal) => drive.goal = goal,
                Err(refusal) => self.workspace.notify(refusal.0),
            },
            Some(None) => self.new_program(drive),
            None => {}
        }
        self.formula(ui, "Wants", &mut drive.goal, Wanted::condition().or_blank("just to run its plans"));
        if !drive.goal.is_blank() {
            let kinds = [(false, "Achieve it"), (true, "Maintain it")];
            widgets::property(ui, "To", |ui| widgets::choose(ui, "Achieve or maintain", &mut drive.maintain, &kinds));
        }
    }

    fn new_program(&mut self, drive: &Drive) {
        if drive.goal.is_blank() {
            return self.workspace.notify("Choose what the drive wants first. That becomes the program’s first rule.");
        }
        let (name, goal, thing) =
            (format!("How to {}", drive.name.to_lowercase()), drive.goal.clone(), drive.for_each.clone());
        self.edit_graph("add a program", move |behaviour, ids| {
            let drives = behaviour.drives_mut().ok_or_else(ethogram_core::Refusal::gone)?;
            let (name, about) = (
                naming::unused(&name, drives.cards().map(|card| card.1)),
                thing.map(|it| About { id: ids.fresh(), name: it.name }),
            );
            drives.programs.push(RuleProgram { about, ..RuleProgram::new(ids.fresh(), &name, goal) });
            Ok(())
        });
    }

    fn plans(&mut self, ui: &mut Ui, family: &Family<'p>, original: &'p Drive, drive: &mut Drive) {
        let added = widgets::section_adding(ui, "Plans", "Add a plan").clicked();
        let programs = family.programs_for(original);
        if original.plans.len() + programs.len() > 1 {
            let ways = [(false, "Best first, until one works"), (true, "Compete in every tick")];
            widgets::property(ui, "They go", |ui| {
                widgets::choose(ui, "How plans are chosen", &mut drive.compete, &ways)
            });
        }
        let (count, mut edits) = (original.plans.len(), RowEdits::default());
        for (place, (was, plan)) in original.plans.iter().zip(&mut drive.plans).enumerate() {
            let title = format!("plan {}", place + 1);
            let text = family.plan_words(was, Words::new(self.vocabulary));
            if fold(ui, was.id, &text, count <= 2 || was.name.is_empty(), |ui| edits.buttons(ui, &title, place, count))
            {
                ui.push_id(was.id, |ui| self.plan(ui, family, (was, plan), count + programs.len() > 1));
            }
        }
        for program in programs {
            if widgets::list_row(ui, icon::LIST_NUMBERS, &format!("Program: {}", program.name), false).clicked() {
                self.workspace.select([program.id]);
            }
        }
        edits.apply(&mut drive.plans);
        if added {
            drive
                .plans
                .push(self.workspace.document.edit("", |_, ids| Plan::new(ids, Deed::Action(Invocation::default()))));
        }
    }

    fn plan(&mut self, ui: &mut Ui, family: &Family<'p>, (was, plan): (&'p Plan, &mut Plan), has_rivals: bool) {
        if has_rivals || !was.score.is_blank() || !was.name.is_empty() {
            widgets::property(ui, "Called", |ui| {
                widgets::text_field(ui, "Name of the plan", &mut plan.name, "by its steps")
            });
            self.formula(ui, "Score", &mut plan.score, Wanted::of(Type::Number).or_blank("1"));
        }
        if was.steps.len() > 1 {
            let paces = [(false, "In sequence"), (true, "In parallel")];
            widgets::property(ui, "Steps run", |ui| widgets::choose(ui, "Steps run", &mut plan.parallel, &paces));
        }
        self.plan_steps(ui, family, (&was.steps, &mut plan.steps), false);
    }

    fn views(&mut self, ui: &mut Ui, mut scope: Vocabulary<'p>, original: &'p Drive, drive: &mut Drive) {
        let (added, mut removed) = (widgets::section_adding(ui, "Views of sensors", "Add a view").clicked(), None);
        for (place, (was, view)) in original.views.iter().zip(&mut drive.views).enumerate() {
            let (inner, label) = (scope.with_view(was, 0), format!("Delete {}", was.name));
            let delete = |ui: &mut Ui| {
                removed = removed.or(widgets::icon_button(ui, icon::TRASH, &label).clicked().then_some(place))
            };
            if fold(ui, was.id, &spaced(&was.name), was.reading.is_blank(), delete) {
                ui.push_id(was.id, |ui| widgets::card(ui, |ui| self.view(ui, [&scope, &inner], view)));
            }
            scope = inner;
        }
        removed.into_iter().for_each(|place| _ = drive.views.remove(place));
        if added {
            let name = naming::unused(&self.unused_value_name("view"), original.views.iter().map(|view| &view.name));
            drive.views.push(View::new(self.fresh_id(), &name, Formula::default()));
        }
    }

    fn view(&mut self, ui: &mut Ui, [outer, inner]: [&Vocabulary<'p>; 2], view: &mut View) {
        self.name_of_part(ui, view.id, &view.name);
        let ty = outer.type_of_view(view);
        let (mut is_position, kinds) = (*ty == Type::Position, [(false, "A number"), (true, "A position")]);
        if widgets::property(ui, "Of", |ui| widgets::choose(ui, "View of", &mut is_position, &kinds)) {
            (view.reading, view.filter) = (if is_position { "position(0, 0)" } else { "0" }.into(), Formula::default());
        }
        self.in_scope(outer, |form| {
            form.formula(ui, "Reads", &mut view.reading, Wanted::of(ty.clone()));
            form.formula(ui, "Available", &mut view.available, Wanted::condition().or_blank("always"));
        });
        self.in_scope(inner, |form| {
            form.formula(ui, "Filter", &mut view.filter, Wanted::of(ty.clone()).or_blank("as it is read"));
            form.amount(
                ui,
                "Smoothing",
                &mut view.smoothing,
                Wanted::seconds(),
                "It follows a change over about this time.",
            );
            let help = "While it is unavailable, its last trend goes on for this long.";
            form.amount(ui, "Extrapolate", &mut view.extrapolate, Wanted::seconds(), help);
            let help = "Above 0, the urgency is computed only when a view has changed by this much.";
            form.amount(ui, "Significant", &mut view.significant, Wanted::seconds().unit(""), help);
        });
    }
}

fn urgency_level() -> Wanted {
    Wanted::of(Type::Number).within(Some(Range(0.0, 1.0)))
}

/// The response curve from its lower input to its higher, with the threshold and the present urgency.
fn curve(ui: &mut Ui, vocabulary: &Vocabulary<'_>, drive: &Drive, urgency: Option<f32>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Response curve"));
    let painter = ui.painter_at(rect);
    let tokens = tokens(ui);
    let Response { shape, from, to } = &drive.curve;
    let falls = vocabulary.usual(to).zip(vocabulary.usual(from)).is_some_and(|(to, from)| to < from);
    painter.rect_filled(rect, 4, tokens.canvas);
    let plot = rect.shrink(8.0).with_max_y(rect.bottom() - 18.0);
    let at = |along: f32| plot.lerp_inside(vec2(if falls { 1.0 - along } else { along }, 1.0 - shape.at(along)));
    for level in drive.stays_above.iter().chain([&drive.threshold]).filter_map(|level| vocabulary.usual(level)) {
        let y = plot.bottom() - level as f32 * plot.height();
        let ends = [egui::pos2(plot.left(), y), egui::pos2(plot.right(), y)];
        painter.extend(Shape::dashed_line(&ends, (1.0, tokens.outline), 4.0, 3.0));
    }
    let steps = (0..=100_u8).map(|step| f32::from(step) / 100.0);
    painter.line(steps.clone().map(at).collect(), (2.0, tokens.accent));
    if let Some(along) = urgency.map(|urgency| steps.clone().find(|&along| shape.at(along) >= urgency).unwrap_or(1.0)) {
        painter.circle_filled(at(along), 4.5, tokens.running);
    }
    let (font, below) = (theme::regular(theme::SMALL_SIZE), vec2(0.0, 3.0));
    let [left, right] = if falls { [to, from] } else { [from, to] }.map(|end| words::formula(&end.to_formula()));
    painter.text(plot.left_bottom() + below, Align2::LEFT_TOP, left, font.clone(), tokens.text_faint);
    painter.text(plot.right_bottom() + below, Align2::RIGHT_TOP, right, font, tokens.text_faint);
}
