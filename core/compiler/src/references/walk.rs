//! The one walk over every name that is written in a project.

use ethogram_model::expression::quote_name;
use ethogram_model::project::offer::{KIND, PROPERTY, ROUTE, Sense, ZONE};
use ethogram_model::project::{
    Arguments, Audience, Behaviour, DONE_PREFIX, Formula, Graph, Id, Invocation, ModelSource, Parameter, Project,
    Sending, Test, Type, Variable, Venue, find_named,
};

use super::mentions::{end_of_call, mentions};
use super::{Owner, Reference, Replacement, StageName, Subject, Usage};
use crate::finding::Site;
use crate::vocabulary::{Meaning, Origin, Vocabulary};

pub(super) type Visit<'v> = dyn FnMut(&Reference<'_>) -> Option<Replacement> + 'v;

/// Names are resolved in `original`, and replaced in `draft`, which starts as its copy.
pub(super) fn project(original: &Project, draft: &mut Project, visit: &mut Visit<'_>) {
    let vocabulary = Vocabulary::new(original);
    let mut walker = Walker::new(original, &vocabulary, visit);
    draft.main.iter_mut().for_each(|main| _ = walker.behaviour_name(main));
    let model = draft.own_model_mut();
    model.sensors.iter_mut().for_each(|sensor| walker.ty(&mut sensor.ty));
    let sensors = model.sensors.iter_mut().map(|sensor| &mut sensor.parameters);
    let actions = model.actions.iter_mut().flat_map(|action| [&mut action.parameters, &mut action.outputs]);
    let events = model.events.iter_mut().map(|event| &mut event.fields);
    sensors.chain(actions).chain(events).for_each(|parameters| walker.parameters(parameters));
    draft.events.iter_mut().for_each(|event| walker.parameters(&mut event.fields));
    walker.variables(&mut draft.variables);
    for (named, draft) in original.expressions.iter().zip(&mut draft.expressions) {
        Walker::new(original, &vocabulary.within_expression(named), visit).named_expression(draft);
    }
    for (behaviour, draft) in original.behaviours.iter().zip(&mut draft.behaviours) {
        Walker::new(original, &vocabulary.within(behaviour), visit).behaviour(draft);
    }
    super::stage::walk(&vocabulary, draft, visit);
    draft.tests.iter_mut().for_each(|each| test(&vocabulary, each, visit));
}

pub(super) fn test(vocabulary: &Vocabulary<'_>, test: &mut Test, visit: &mut Visit<'_>) {
    let project = vocabulary.project;
    let main = if let Venue::Bench(id) = test.venue { project.behaviour(id) } else { project.main_behaviour() };
    let vocabulary = main.map_or_else(|| vocabulary.clone(), |main| vocabulary.within(main));
    Walker::new(project, &vocabulary, visit).test(test);
}

pub(super) struct Walker<'a, 'p, 'v> {
    project: &'a Project,
    pub vocabulary: &'a Vocabulary<'p>,
    /// Whose parameters are in scope.
    pub owner: Option<Owner>,
    /// How many of the vocabulary's choices are the arena's, if its sensors and actions are.
    pub arena_choices: Option<usize>,
    /// The scenario whose measures are among the vocabulary's sensors.
    pub scenario: Option<Id>,
    pub site: Site,
    visit: &'a mut Visit<'v>,
}

impl<'a, 'p, 'v> Walker<'a, 'p, 'v> {
    pub fn new(project: &'a Project, vocabulary: &'a Vocabulary<'p>, visit: &'a mut Visit<'v>) -> Self {
        let behaviour = vocabulary.behaviour.map(|behaviour| behaviour.id);
        let unadded = || vocabulary.model().choices.len().saturating_sub(project.additions.choices.len());
        let arena_choices = (project.model == ModelSource::Arena).then(unadded);
        let (owner, site) = (behaviour.map(Owner::Behaviour), Site { behaviour, ..Site::default() });
        Self { project, vocabulary, owner, arena_choices, scenario: None, site, visit }
    }

    /// The same place, seen with other names.
    pub fn scoped<'s>(&'s mut self, scope: &'s Vocabulary<'p>) -> Walker<'s, 'p, 'v> {
        let site = self.site.clone();
        Walker { site, ..Walker::new(self.project, scope, self.visit) }
    }

    /// Whether the vocabulary's sensors and actions are those of the project's own game model.
    fn speaks_model(&self) -> bool {
        self.arena_choices.is_none() || self.project.model == ModelSource::Arena
    }

    fn ask(&mut self, subject: Option<Subject>, written: &str, present: &str, usage: Usage) -> Option<Replacement> {
        (self.visit)(&Reference { subject, on_stage: None, written, present, usage, site: &self.site })
    }

    /// Shows a name that the vocabulary has resolved.
    pub fn ask_about(&mut self, meaning: Meaning, written: &str) -> Option<Replacement> {
        let reference = Reference {
            subject: self.subject(meaning),
            on_stage: self.on_stage(meaning),
            written,
            present: self.vocabulary.name_of(meaning),
            usage: Usage::Plain,
            site: &self.site,
        };
        (self.visit)(&reference)
    }

    /// Shows a name that stands outside any expression, and for nothing in a game model.
    pub fn stage_name(&mut self, name: &mut String, meant: StageName<'_>) {
        let reference = Reference {
            subject: None,
            on_stage: Some(meant),
            written: name,
            present: meant.name(),
            usage: Usage::Plain,
            site: &self.site,
        };
        if let Some(Replacement::Name(new)) = (self.visit)(&reference) {
            *name = new;
        }
    }

    pub fn name(&mut self, name: &mut String, subject: Option<Subject>, present: &str, usage: Usage) {
        if let Some(Replacement::Name(new)) = self.ask(subject, name, present, usage) {
            *name = new;
        }
    }

    pub fn subject(&self, meaning: Meaning) -> Option<Subject> {
        let vocabulary = self.vocabulary;
        let (name, behaviour) = (vocabulary.name_of(meaning).to_owned(), vocabulary.behaviour.map(|own| own.id));
        match meaning {
            Meaning::Parameter(_) => Some(Subject::Parameter { of: self.owner.clone()?, name }),
            Meaning::Variable(_) => Some(Subject::Variable { behaviour, name }),
            Meaning::Bound(place) => Some(match vocabulary.bound()[place].origin {
                Origin::Part(id) => Subject::Part { behaviour: behaviour?, id },
                Origin::Variable(from) => Subject::Variable { behaviour: Some(from), name },
                Origin::Parameter(from) => Subject::Parameter { of: Owner::Behaviour(from), name },
                Origin::Argument(of) => Subject::Parameter { of: Owner::Expression(of), name },
                Origin::Measure(_) => return None,
            }),
            Meaning::AgentVariable(_) => Some(Subject::Variable { behaviour: None, name }),
            Meaning::Expression(place) => Some(Subject::Expression(vocabulary.project.expressions[place].id)),
            Meaning::Sensor(_) => self.speaks_model().then_some(Subject::Sensor(name)),
            Meaning::Event(_) => Some(Subject::Event(name)),
            Meaning::Field(event, _) => {
                Some(Subject::Parameter { of: Owner::Event(vocabulary.event_at(event).name.clone()), name })
            }
            Meaning::Part(id) => Some(Subject::Part { behaviour: behaviour?, id }),
            Meaning::Option(place, _) => {
                let choice = vocabulary.model().choices[place].name.clone();
                let is_arenas = self.arena_choices.is_some_and(|count| place < count);
                match find_named(&self.project.characters, &name).filter(|_| is_arenas && choice == KIND) {
                    Some(character) => Some(Subject::Character(character.id)),
                    None => (!is_arenas || self.speaks_model()).then_some(Subject::Option { choice, name }),
                }
            }
        }
    }

    fn on_stage(&self, meaning: Meaning) -> Option<StageName<'a>> {
        let vocabulary = self.vocabulary;
        let name = vocabulary.name_of(meaning);
        match meaning {
            Meaning::Sensor(place) => match vocabulary.sense(place)? {
                Sense::Own(number) | Sense::Of(number) => {
                    Some(StageName::Property(vocabulary.choice(PROPERTY)?.options.get(number as usize)?))
                }
                Sense::Measure(_) => Some(StageName::Measure { scenario: self.scenario?, name }),
                _ => None,
            },
            Meaning::Option(place, _) if place < self.arena_choices? => {
                match vocabulary.model().choices[place].name.as_str() {
                    PROPERTY => Some(StageName::Property(name)),
                    ZONE => Some(StageName::Zone(name)),
                    ROUTE => Some(StageName::Route(name)),
                    _ => None,
                }
            }
            Meaning::Bound(place) => match vocabulary.bound()[place].origin {
                Origin::Measure(scenario) => Some(StageName::Measure { scenario, name }),
                Origin::Part(_) | Origin::Variable(_) | Origin::Parameter(_) | Origin::Argument(_) => None,
            },
            _ => None,
        }
    }

    /// All but the replaced names is kept as it was typed.
    pub fn formula(&mut self, formula: &mut Formula, expected: Option<&Type>) {
        if formula.is_blank() {
            return;
        }
        let (vocabulary, mut text, mut copied) = (self.vocabulary, String::new(), 0);
        let resolved = vocabulary.resolve(formula, expected);
        if resolved.locates {
            self.implied_locator();
        }
        for mut mention in mentions(vocabulary, formula, resolved) {
            if mention.span.start < copied {
                continue;
            }
            let new = match self.ask_about(mention.meaning, &mention.written) {
                Some(Replacement::Name(name)) => quote_name(&name),
                Some(Replacement::Value(value)) => value.0,
                Some(Replacement::Whole(value)) => {
                    mention.span.end = end_of_call(formula, mention.span.end);
                    value.0
                }
                Some(Replacement::Action(_)) | None => continue,
            };
            text.push_str(&formula.0[copied..mention.span.start]);
            // Backticks can touch a keyword, and a plain word cannot.
            let joins = |letter: char| letter.is_alphanumeric() || letter == '_';
            text.extend((text.ends_with(joins) && new.starts_with(joins)).then_some(' '));
            text.push_str(&new);
            copied = mention.span.end;
            text.extend((text.ends_with(joins) && formula.0[copied..].starts_with(joins)).then_some(' '));
        }
        if copied > 0 {
            formula.0 = text + &formula.0[copied..];
        }
    }

    /// Shows the sensor through which a thing stands for its position. It is not written, so it cannot be replaced.
    pub fn implied_locator(&mut self) {
        if let Some(sensor) = self.vocabulary.locator().map(Meaning::Sensor) {
            self.ask_about(sensor, self.vocabulary.name_of(sensor));
        }
    }

    pub fn formulas<'f>(&mut self, formulas: impl IntoIterator<Item = &'f mut Formula>) {
        formulas.into_iter().for_each(|formula| self.formula(formula, None));
    }

    pub fn ty(&mut self, ty: &mut Type) {
        if let Type::Choice(name) = ty {
            let present = name.clone();
            self.name(name, Some(Subject::Choice(present.clone())), &present, Usage::Plain);
        }
    }

    pub fn parameters(&mut self, parameters: &mut [Parameter]) {
        for parameter in parameters {
            self.formula(&mut parameter.default, Some(&parameter.ty));
            self.ty(&mut parameter.ty);
        }
    }

    fn variables(&mut self, variables: &mut [Variable]) {
        for variable in variables {
            self.site.variable = Some(variable.name.clone());
            self.formula(&mut variable.initial, Some(&variable.ty));
            let considering = variable.per_thing.map(|_| self.vocabulary.considering());
            let scope = considering.as_ref().unwrap_or(self.vocabulary);
            self.scoped(scope).formula(&mut variable.rate, None);
            self.ty(&mut variable.ty);
        }
        self.site.variable = None;
    }

    /// Goes in the order of the parameters, which a rename does not change.
    pub fn arguments(&mut self, arguments: &mut Arguments, owner: Option<Owner>, parameters: &[Parameter]) {
        let mut undeclared = std::mem::take(arguments);
        for parameter in parameters {
            if let Some((mut key, mut value)) = undeclared.remove_entry(&parameter.name) {
                let subject = owner.clone().map(|of| Subject::Parameter { of, name: key.clone() });
                self.name(&mut key, subject, &parameter.name, Usage::Plain);
                self.formula(&mut value, Some(&parameter.ty));
                arguments.extend((!key.is_empty() || parameter.name.is_empty()).then_some((key, value)));
            }
        }
        for (key, mut value) in undeclared {
            self.formula(&mut value, None);
            arguments.entry(key).or_insert(value);
        }
    }

    pub fn action(&mut self, invocation: &mut Invocation) {
        let Some(action) = self.vocabulary.action(&invocation.name) else {
            self.action_outputs(invocation, None);
            return self.formulas(invocation.arguments.values_mut());
        };
        let name = self.speaks_model().then(|| action.name.clone());
        let new = self.ask(name.clone().map(Subject::Action), &invocation.name, &action.name, Usage::Plain);
        self.action_outputs(invocation, name.as_ref());
        self.arguments(&mut invocation.arguments, name.map(Owner::Action), &action.parameters);
        match new {
            Some(Replacement::Name(name)) => invocation.name = name,
            Some(Replacement::Action(mut other)) => {
                other.arguments.append(&mut invocation.arguments);
                invocation.name = other.name;
                invocation.arguments = other.arguments;
            }
            _ => {}
        }
    }

    pub fn behaviour_name(&mut self, name: &mut String) -> Option<&'p Behaviour> {
        let called = self.vocabulary.called(name)?;
        self.name(name, Some(Subject::Behaviour(called.id)), &called.name, Usage::Plain);
        Some(called)
    }

    pub fn call(&mut self, invocation: &mut Invocation) {
        self.call_outputs(invocation);
        let called = self.behaviour_name(&mut invocation.name);
        let owner = called.map(|called| Owner::Behaviour(called.id));
        self.arguments(&mut invocation.arguments, owner, called.map_or(&[], |called| &called.parameters));
    }

    pub fn event(&mut self, invocation: &mut Invocation, usage: Usage) {
        let Some(event) = self.vocabulary.event(&invocation.name) else {
            return self.formulas(invocation.arguments.values_mut());
        };
        self.name(&mut invocation.name, Some(Subject::Event(event.name.clone())), &event.name, usage);
        self.arguments(&mut invocation.arguments, Some(Owner::Event(event.name.clone())), &event.fields);
    }

    /// A name that nothing declares is shown too, since it can be `*` or the start of dotted names.
    pub fn heard(&mut self, name: &mut String) {
        let finished = name.strip_prefix(DONE_PREFIX).filter(|_| self.vocabulary.event(name).is_none());
        if let Some(written) = finished
            && let Some(&id) = self.vocabulary.parts_named(written).first()
        {
            let (mut state, meaning) = (written.to_owned(), Meaning::Part(id));
            self.name(&mut state, self.subject(meaning), self.vocabulary.name_of(meaning), Usage::Plain);
            *name = format!("{DONE_PREFIX}{state}");
        } else if !name.is_empty() {
            let present = self.vocabulary.event(name).map_or(&*name, |event| &event.name).clone();
            self.name(name, Some(Subject::Event(present.clone())), &present, Usage::Plain);
        }
    }

    pub fn audience(&mut self, audience: &mut Audience) {
        if let Audience::Thing(formula) | Audience::Within(formula) = audience {
            self.formula(formula, None);
        }
    }

    pub fn sending(&mut self, sending: &mut Sending) {
        self.event(&mut sending.event, if sending.to == Audience::Myself { Usage::SentToSelf } else { Usage::SentOut });
        self.audience(&mut sending.to);
        self.formula(&mut sending.after, None);
    }

    pub fn assignment(&mut self, variable: &mut String, of: &mut Formula, value: &mut Formula) {
        let stored = self.vocabulary.meaning(variable, None).and_then(|meaning| self.vocabulary.stored_as(meaning));
        if let Some(stored) = stored {
            self.name(variable, self.subject(stored.meaning), stored.name, Usage::Set);
        }
        self.formula(of, Some(&Type::Thing));
        self.formula(value, stored.map(|stored| stored.ty));
    }

    fn behaviour(&mut self, behaviour: &mut Behaviour) {
        self.parameters(&mut behaviour.parameters);
        self.variables(&mut behaviour.variables);
        self.variants(&mut behaviour.variants);
        match &mut behaviour.graph {
            Graph::Drives(drives) => self.drives(drives),
            Graph::Tree(tree) => tree.nodes.values_mut().for_each(|node| self.node(node)),
            Graph::Table(table) => self.table(table),
            Graph::Machine(machine) => machine.states.values_mut().for_each(|state| self.state(state)),
        }
    }

    pub fn character_name(&mut self, name: &mut String) {
        if let Some(character) = find_named(&self.project.characters, name) {
            self.name(name, Some(Subject::Character(character.id)), &character.name, Usage::Plain);
        }
    }
}
