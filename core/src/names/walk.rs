//! The one walk over every name that is written in a project.

use super::mentions::{end_of_call, mentions};
use super::{Owner, Reference, Replacement, Subject, Usage};
use crate::compile::{Meaning, Origin, Vocabulary};
use crate::expression::quote_name;
use crate::finding::Site;
use crate::project::offer::KIND;
use crate::project::{
    Arguments, Audience, Behaviour, Formula, Graph, Invocation, ModelSource, Node, NodeKind, Parameter, Project,
    Sending, State, Step, Test, Trigger, Type, Variable, Venue, Work, find_named,
};

pub(super) const DONE_PREFIX: &str = "done.state.";

pub(super) type Visit<'v> = dyn FnMut(&Reference<'_>) -> Option<Replacement> + 'v;

/// Names are resolved in `original`, and replaced in `draft`, which starts as its copy.
pub(super) fn project(original: &Project, draft: &mut Project, visit: &mut Visit<'_>) {
    let vocabulary = Vocabulary::new(original);
    let mut walker = Walker::new(original, &vocabulary, visit);
    draft.main.iter_mut().for_each(|main| _ = walker.behaviour_name(main));
    if let ModelSource::Own(model) | ModelSource::File { model, .. } = &mut draft.model {
        model.sensors.iter_mut().for_each(|sensor| walker.ty(&mut sensor.ty));
        let sensors = model.sensors.iter_mut().map(|sensor| &mut sensor.parameters);
        let actions = model.actions.iter_mut().map(|action| &mut action.parameters);
        let events = model.events.iter_mut().map(|event| &mut event.fields);
        sensors.chain(actions).chain(events).for_each(|parameters| walker.parameters(parameters));
    }
    draft.events.iter_mut().for_each(|event| walker.parameters(&mut event.fields));
    walker.variables(&mut draft.variables);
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
    pub site: Site,
    visit: &'a mut Visit<'v>,
}

impl<'a, 'p, 'v> Walker<'a, 'p, 'v> {
    pub fn new(project: &'a Project, vocabulary: &'a Vocabulary<'p>, visit: &'a mut Visit<'v>) -> Self {
        let behaviour = vocabulary.behaviour.map(|behaviour| behaviour.id);
        let arena_choices = (project.model == ModelSource::Arena).then(|| vocabulary.model().choices.len());
        let (owner, site) = (behaviour.map(Owner::Behaviour), Site { behaviour, ..Site::default() });
        Self { project, vocabulary, owner, arena_choices, site, visit }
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
        (self.visit)(&Reference { subject, written, present, usage, site: &self.site })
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
            }),
            Meaning::AgentVariable(_) => Some(Subject::Variable { behaviour: None, name }),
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

    /// All but the replaced names is kept as it was typed.
    pub fn formula(&mut self, formula: &mut Formula, expected: Option<&Type>) {
        if formula.is_blank() {
            return;
        }
        let (vocabulary, mut text, mut copied) = (self.vocabulary, String::new(), 0);
        for mut mention in mentions(vocabulary, formula, expected) {
            if mention.span.start < copied {
                continue;
            }
            let present = vocabulary.name_of(mention.meaning);
            let new = match self.ask(self.subject(mention.meaning), &mention.written, present, Usage::Plain) {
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

    pub fn formulas<'f>(&mut self, formulas: impl IntoIterator<Item = &'f mut Formula>) {
        formulas.into_iter().for_each(|formula| self.formula(formula, None));
    }

    fn ty(&mut self, ty: &mut Type) {
        if let Type::Choice(name) = ty {
            let present = name.clone();
            self.name(name, Some(Subject::Choice(present.clone())), &present, Usage::Plain);
        }
    }

    fn parameters(&mut self, parameters: &mut [Parameter]) {
        for parameter in parameters {
            self.formula(&mut parameter.default, Some(&parameter.ty));
            self.ty(&mut parameter.ty);
        }
    }

    fn variables(&mut self, variables: &mut [Variable]) {
        for variable in variables {
            self.site.variable = Some(variable.name.clone());
            self.formula(&mut variable.initial, Some(&variable.ty));
            self.formula(&mut variable.rate, None);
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
            return self.formulas(invocation.arguments.values_mut());
        };
        let name = self.speaks_model().then(|| action.name.clone());
        let new = self.ask(name.clone().map(Subject::Action), &invocation.name, &action.name, Usage::Plain);
        self.arguments(&mut invocation.arguments, name.map(Owner::Action), &action.parameters);
        match new {
            Some(Replacement::Name(name)) => invocation.name = name,
            Some(Replacement::Action(mut other)) => {
                other.arguments.append(&mut invocation.arguments);
                *invocation = other;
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
    fn heard(&mut self, name: &mut String) {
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

    pub fn assignment(&mut self, variable: &mut String, value: &mut Formula) {
        let stored = self.vocabulary.meaning(variable, None).and_then(|meaning| self.vocabulary.stored_as(meaning));
        if let Some(stored) = stored {
            self.name(variable, self.subject(stored.meaning), stored.name, Usage::Set);
        }
        self.formula(value, stored.map(|stored| stored.ty));
    }

    fn behaviour(&mut self, behaviour: &mut Behaviour) {
        self.parameters(&mut behaviour.parameters);
        self.variables(&mut behaviour.variables);
        match &mut behaviour.graph {
            Graph::Drives(drives) => self.drives(drives),
            Graph::Tree(tree) => tree.nodes.values_mut().for_each(|node| self.node(node)),
            Graph::Table(table) => self.table(table),
            Graph::Machine(machine) => machine.states.values_mut().for_each(|state| self.state(state)),
        }
    }

    fn node(&mut self, node: &mut Node) {
        self.site.part = Some(node.id);
        self.formulas(node.continuous.as_mut().map(|continuous| &mut continuous.until));
        match &mut node.kind {
            NodeKind::Condition(formula)
            | NodeKind::Goal { only_while: formula, .. }
            | NodeKind::Repeat { times: formula, .. }
            | NodeKind::TimeLimit { seconds: formula, .. }
            | NodeKind::Cooldown { seconds: formula, .. } => self.formula(formula, None),
            NodeKind::Action(invocation) => self.action(invocation),
            NodeKind::Call(invocation) => self.call(invocation),
            NodeKind::Priority(rows) => self.formulas(rows.iter_mut().map(|row| &mut row.when)),
            NodeKind::WeightedChoice(options) => self.formulas(options.iter_mut().map(|option| &mut option.weight)),
            NodeKind::Set { variable, value } => self.assignment(variable, value),
            NodeKind::Send(sending) => self.sending(sending),
            NodeKind::Wait { seconds, up_to, event } => {
                self.formulas([seconds, up_to]);
                self.heard(event);
            }
            NodeKind::Group { .. } | NodeKind::Not(_) => {}
        }
    }

    fn state(&mut self, state: &mut State) {
        self.site.part = Some(state.id);
        [&mut state.initial_steps, &mut state.entry, &mut state.exit].into_iter().for_each(|steps| self.steps(steps));
        match state.body.as_mut().map(|body| &mut body.work) {
            Some(Work::Action(invocation)) => self.action(invocation),
            Some(Work::Call(invocation)) => self.call(invocation),
            None => {}
        }
        for transition in &mut state.transitions {
            self.site.part = Some(transition.id);
            match &mut transition.trigger {
                Trigger::Events(names) => names.iter_mut().for_each(|name| self.heard(name)),
                Trigger::After(seconds) => self.formula(seconds, None),
                _ => {}
            }
            self.formula(&mut transition.when, None);
            self.steps(&mut transition.steps);
        }
    }

    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Do(invocation) => self.action(invocation),
                Step::Set { variable, value } => self.assignment(variable, value),
                Step::Raise(invocation) => self.event(invocation, Usage::SentToSelf),
                Step::Send(sending) => self.sending(sending),
                Step::Log { value, .. } => self.formula(value, None),
                Step::If(branches) => {
                    for branch in branches {
                        self.formula(&mut branch.when, None);
                        self.steps(&mut branch.steps);
                    }
                }
            }
        }
    }

    pub fn character_name(&mut self, name: &mut String) {
        if let Some(character) = find_named(&self.project.characters, name) {
            self.name(name, Some(Subject::Character(character.id)), &character.name, Usage::Plain);
        }
    }
}
