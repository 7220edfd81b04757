//! Named conditions, values and queries in the builder: using one, opening one, and making one of what is there.

use egui::{Context, Ui};
use ethogram_core::expression::{Expr, ExprKind};
use ethogram_core::project::{Id, Ids, NamedExpression, Parameter, Type, Variable};
use ethogram_core::refactor::named_from;
use ethogram_core::words::spaced;

use super::inference::{call, fits, gives, is_hole, obvious_argument, starting_argument};
use super::offers::{Offer, put};
use super::{Builder, Wanted};
use crate::editor::context::{Subject, Workspace, named};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

const GROUP: &str = "Named";

/// What a builder wants beyond a change to its formula. A builder has no workspace, so this waits in the context.
#[derive(Clone, Default)]
pub(super) enum Errand {
    #[default]
    None,
    Declare(Box<NamedExpression>),
    /// For the behaviour with this id.
    Parameter(Id, Box<Parameter>),
    Open(Id),
}

fn slot() -> egui::Id {
    egui::Id::new("builder errand")
}

pub(super) fn leave(ui: &Ui, errand: Errand) {
    ui.data_mut(|data| data.insert_temp(slot(), errand));
}

/// Lets the builders in `forms` add parameters and named expressions to the project, and open the latter.
pub fn with_naming(ui: &mut Ui, workspace: &mut Workspace, forms: impl FnOnce(&mut Ui, &mut Workspace)) {
    let before = workspace.project();
    leave(ui, Errand::None);
    forms(ui, workspace);
    match ui.data_mut(|data| data.remove_temp::<Errand>(slot())).unwrap_or_default() {
        Errand::None => {}
        Errand::Declare(named) => workspace.declare_expression(before, *named),
        Errand::Parameter(behaviour, parameter) => workspace.declare_parameter(&before, behaviour, *parameter),
        Errand::Open(id) => workspace.inspect(Subject::Expression(id)),
    }
}

/// Whether the builder stands within [`with_naming`].
pub(super) fn can_name(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp::<Errand>(slot()).is_some())
}

impl Builder<'_, '_> {
    pub(super) fn named_offers(&self, ty: Option<&Type>) -> Vec<Item<Offer>> {
        let own = self.vocabulary.expression.map(|own| own.id);
        let is_list = |named: &NamedExpression| ty == Some(&Type::Things) && named.query().is_some();
        let usable = |named: &&NamedExpression| Some(named.id) != own && (fits(named.means.ty(), ty) || is_list(named));
        let offer = |named: &NamedExpression| {
            let takes: Vec<String> = named.parameters.iter().map(|parameter| spaced(&parameter.name)).collect();
            let expr = self.applying(&named.name, &named.parameters);
            put(expr, spaced(&named.name), GROUP).detail(takes.join(", ")).help(&named.note)
        };
        self.vocabulary.project.expressions.iter().filter(usable).map(offer).collect()
    }

    pub(super) fn per_thing_offers(&self, ty: Option<&Type>) -> impl Iterator<Item = Item<Offer>> {
        let offer = |variable: &Variable| {
            let expr = self.applying(&variable.name, &[thing_parameter()]);
            put(expr, format!("{} for", spaced(&variable.name)), "Variables").detail("thing").help(&variable.note)
        };
        self.vocabulary.per_thing_variables().filter(move |variable| fits(&variable.ty, ty)).map(offer)
    }

    /// "New query…", and a name for the value that is there.
    pub(super) fn naming_offers(&self, present: &Expr, wanted: &Wanted, ty: Option<&Type>) -> Vec<Item<Offer>> {
        let mut items = Vec::new();
        if self.can_name && matches!(ty, Some(Type::Thing | Type::Things)) {
            let help = "Picks the best of some things, by rows that filter and rows that score.";
            items.push(Item::new(Offer::NewQuery, "New query…").icon(icon::PLUS).group(GROUP).help(help));
        }
        let is_value = ty.is_some_and(|ty| !matches!(ty, Type::YesNo | Type::Things));
        if is_value && self.is_worth_naming(present, wanted) {
            let help = "Gives this a name, by which any behaviour can use it.";
            items.push(Item::new(Offer::Name, "Name this value…").icon(icon::PLUS).group(GROUP).help(help));
        }
        items
    }

    pub(super) fn is_worth_naming(&self, expr: &Expr, wanted: &Wanted) -> bool {
        let is_unfinished = expr.descendants().any(is_hole);
        self.can_name && !is_unfinished && !matches!(expr.kind, ExprKind::It) && self.named(expr, wanted).is_some()
    }

    fn named(&self, expr: &Expr, wanted: &Wanted) -> Option<(NamedExpression, Expr)> {
        let ty = wanted.ty.clone().or_else(|| gives(self.vocabulary, expr).ty)?;
        let base = if ty == Type::YesNo { "condition" } else { "value" };
        named_from(self.vocabulary, expr, &ty, &named::unused_name(self.vocabulary.project, base))
    }

    /// Moves an expression into a new named one, and leaves a use of that in its place.
    pub(super) fn name_it(&mut self, ui: &Ui, expr: &mut Expr, wanted: &Wanted) {
        if let Some((named, usage)) = self.named(expr, wanted) {
            self.declare(ui, named);
            *expr = usage;
        }
    }

    pub(super) fn new_query(&mut self, ui: &Ui, expr: &mut Expr) {
        let means = named::blank_query();
        let name = named::unused_name(self.vocabulary.project, means.noun());
        self.declare(ui, NamedExpression::new(Ids::seeded(0).fresh(), &name, means));
        *expr = Expr::name(&name);
    }

    fn declare(&mut self, ui: &Ui, named: NamedExpression) {
        leave(ui, Errand::Declare(Box::new(named)));
        self.changed = true;
    }

    pub(super) fn open_button(&self, ui: &mut Ui, named: &NamedExpression) {
        if self.can_name && widgets::icon_button(ui, icon::ARROW_SQUARE_IN, &format!("Open {}", named.name)).clicked() {
            leave(ui, Errand::Open(named.id));
        }
    }

    /// A name, with a first value for each of its parameters.
    pub(super) fn applying(&self, name: &str, parameters: &[Parameter]) -> Expr {
        let start = |it| obvious_argument(self.vocabulary, it).unwrap_or_else(|| starting_argument(it));
        let mut arguments: Vec<Expr> = parameters.iter().map(start).collect();
        // Where a thing is under consideration, it is the likeliest to be asked about.
        if let Some(place) = parameters.iter().position(|it| it.ty == Type::Thing).filter(|_| self.in_filter) {
            arguments[place] = ExprKind::It.into();
        }
        if arguments.is_empty() { Expr::name(name) } else { call(name, arguments) }
    }
}

/// What a variable with a value for each thing takes.
pub(super) fn thing_parameter() -> Parameter {
    Parameter::new("thing", Type::Thing)
}
