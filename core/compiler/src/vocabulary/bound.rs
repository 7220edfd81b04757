//! Names that only some places have: a set of drives' inherited variables, things and views, and a test's measures.

use std::rc::Rc;

use ethogram_model::expression::ExprKind;
use ethogram_model::project::{Amount, Behaviour, Id, Need, Parameter, Range, Scenario, Type, View};

use super::{Meaning, Stored, Vocabulary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A generator's thing, a view or a resource variable, with its id.
    Part(Id),
    /// A variable of the behaviour with this id.
    Variable(Id),
    Parameter(Id),
    /// A measure of the scenario with this id.
    Measure(Id),
    /// A parameter of the named expression with this id.
    Argument(Id),
}

#[derive(Clone, Copy, Debug)]
pub struct Bound<'a> {
    pub name: &'a str,
    pub ty: &'a Type,
    pub range: Option<Range>,
    pub origin: Origin,
    /// Its number among the compiled behaviour's variables.
    pub slot: u32,
}

/// A parameter to which a behaviour's variants can give values.
#[derive(Clone, Copy, Debug)]
pub struct Tunable<'a> {
    pub parameter: &'a Parameter,
    pub declared_by: Id,
    /// Its number among the compiled behaviour's variables.
    pub slot: u32,
}

impl<'a> Vocabulary<'a> {
    /// The sets of drives that a behaviour inherits from, the nearest first. A cycle is followed once.
    pub fn ancestors(&self, behaviour: &Behaviour) -> Vec<&'a Behaviour> {
        let mut found: Vec<&'a Behaviour> = Vec::new();
        let mut next = behaviour.drives();
        while let Some(parent) = next.and_then(|drives| self.called(&drives.extends))
            && parent.graph.can_inherit()
            && parent.id != behaviour.id
            && found.iter().all(|known| known.id != parent.id)
        {
            found.push(parent);
            next = parent.drives();
        }
        found
    }

    /// The parameters and variables of a behaviour's ancestors, but for those that it declares again.
    pub fn inherited(&self, behaviour: &Behaviour) -> Rc<Vec<Bound<'a>>> {
        let mut found: Vec<Bound<'a>> = Vec::new();
        for from in self.ancestors(behaviour) {
            let parameters = from.parameters.iter().map(|it| (&it.name, &it.ty, it.range, Origin::Parameter(from.id)));
            let variables = from.variables.iter().map(|it| (&it.name, &it.ty, it.range, Origin::Variable(from.id)));
            for (name, ty, range, origin) in parameters.chain(variables) {
                let own =
                    behaviour.parameters.iter().map(|it| &it.name).chain(behaviour.variables.iter().map(|it| &it.name));
                let slot = (own.clone().count() + found.len()) as u32;
                if !own.map(String::as_str).chain(found.iter().map(|it| it.name)).any(|other| other == name) {
                    found.push(Bound { name, ty, range, origin, slot });
                }
            }
        }
        Rc::new(found)
    }

    /// The parameters that an agent of a behaviour has: its own, and then those that it inherits.
    pub fn parameters_of(&self, behaviour: &'a Behaviour) -> Vec<Tunable<'a>> {
        let own = behaviour.parameters.iter().zip(0..);
        let own = own.map(|(parameter, slot)| Tunable { parameter, declared_by: behaviour.id, slot });
        let inherited = self.inherited(behaviour);
        let inherited = inherited.iter().filter_map(|bound| {
            let Origin::Parameter(declared_by) = bound.origin else { return None };
            let parameter = self.project.behaviour(declared_by)?.parameters.iter().find(|it| it.name == bound.name)?;
            Some(Tunable { parameter, declared_by, slot: bound.slot })
        });
        own.chain(inherited).collect()
    }

    /// What a drive's setting is by default, if it is a number or just a parameter.
    pub fn usual(&self, amount: &Amount) -> Option<f64> {
        let Amount::Computed(formula) = amount else { return amount.fixed() };
        let ExprKind::Name(name) = formula.parse().ok()?.kind else { return None };
        let tunable = self.parameters_of(self.behaviour?).into_iter().find(|it| it.parameter.name == name)?;
        Amount::from(tunable.parameter.default.clone()).fixed()
    }

    pub fn bound(&self) -> &[Bound<'a>] {
        &self.bound
    }

    /// The innermost such name, among those that hide the behaviour's own or among those that it hides.
    pub(crate) fn bound_named(&self, name: &str, hides_own: bool) -> Option<Meaning> {
        let hides = |origin: Origin| matches!(origin, Origin::Part(_) | Origin::Measure(_));
        let fits = |bound: &Bound<'_>| bound.name == name && hides(bound.origin) == hides_own;
        self.bound.iter().rposition(fits).map(Meaning::Bound)
    }

    pub(crate) fn stored_bound(&self, place: usize) -> Option<Stored<'a>> {
        let Bound { name, ty, range, .. } = *self.bound.get(place)?;
        Some(Stored { name, ty, range, meaning: Meaning::Bound(place) })
    }

    /// Whether only a caller or the arbiter gives it a value.
    pub fn is_read_only(&self, meaning: Meaning) -> bool {
        match meaning {
            Meaning::Bound(place) => !matches!(self.bound[place].origin, Origin::Variable(_)),
            _ => matches!(meaning, Meaning::Parameter(_)),
        }
    }

    fn with(&self, id: Id, name: &'a str, ty: &'a Type, slot: u32) -> Self {
        let mut wider = self.clone();
        if !name.is_empty() {
            Rc::make_mut(&mut wider.bound).push(Bound { name, ty, range: None, origin: Origin::Part(id), slot });
        }
        wider
    }

    /// The same, with a name for a thing. Only the compiler needs to give a true slot.
    pub fn with_thing(&self, id: Id, name: &'a str, slot: u32) -> Self {
        self.with(id, name, &Type::Thing, slot)
    }

    /// The same, as a test in this scenario sees it. A name that the whole project sees hides a measure.
    pub(crate) fn with_measures(&self, scenario: &'a Scenario) -> Self {
        let outermost = self.outermost();
        let origin = Origin::Measure(scenario.id);
        let names = scenario.measures.iter().map(|measure| measure.name.as_str());
        let seen = names.filter(|name| outermost.meaning(name, None).is_none());
        let mut wider = self.clone();
        Rc::make_mut(&mut wider.bound).extend(seen.map(|name| Bound {
            name,
            ty: &Type::Number,
            range: None,
            origin,
            slot: 0,
        }));
        wider
    }

    pub fn with_needs(&self, needs: &'a [Need]) -> Self {
        needs.iter().fold(self.clone(), |scope, need| scope.with_thing(need.id, &need.name, 0))
    }

    pub fn with_view(&self, view: &'a View, slot: u32) -> Self {
        self.with(view.id, &view.name, self.type_of_view(view), slot)
    }

    pub fn type_of_view(&self, view: &View) -> &'static Type {
        if self.type_of(&view.reading, None) == Ok(Type::Position) { &Type::Position } else { &Type::Number }
    }

    /// The same, where `it` is a thing under consideration.
    pub fn considering(&self) -> Self {
        let mut inner = self.clone();
        inner.is_considering = true;
        inner
    }
}
