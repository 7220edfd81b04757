//! What the arena's sensors say of each other, as implications between the terms of one behaviour.

use std::cell::OnceCell;
use std::collections::HashMap;

use ethogram_compiler::compile::{ArenaScope, Resolved};
use ethogram_model::project::offer::{Placeholder, Relation};
use ethogram_model::project::{Id, ModelSource, Project, Type};

use super::terms::{Form, Term};
use super::{Logic, Proposition, translate};

#[derive(Clone)]
pub(crate) struct Implication {
    pub when: Proposition,
    pub then: Proposition,
}

/// The relations, typed in one project's words when they are first needed. A team's own game model has none.
pub(in crate::lint) struct TypedRelations<'p> {
    project: &'p Project,
    typed: OnceCell<Vec<(Placeholder, [Resolved; 2])>>,
}

impl<'p> TypedRelations<'p> {
    pub fn of(project: &'p Project) -> Self {
        Self { project, typed: OnceCell::new() }
    }

    fn apply(&self) -> bool {
        self.project.model == ModelSource::Arena
    }

    fn all(&self) -> &[(Placeholder, [Resolved; 2])] {
        self.typed.get_or_init(|| {
            let placeholders = [Placeholder::Kind, Placeholder::Thing].map(Placeholder::parameter);
            let scope = ArenaScope::of_binding(self.project, &Vec::from_iter(placeholders.into_iter().flatten()));
            let vocabulary = scope.vocabulary();
            let resolve = |text: &str| vocabulary.resolve(&text.into(), Some(&Type::YesNo));
            let typed = Relation::all().into_iter().map(|it| (it.about, [it.when, it.then].map(resolve)));
            typed.filter(|(_, sides)| sides.iter().all(|side| side.ty.is_ok())).collect()
        })
    }
}

/// By the term of the kind or thing that they are about, if they are about one.
pub(super) type Implications = HashMap<Option<Term>, Vec<Implication>>;

impl Logic<'_> {
    /// Works out the relations for each kind and thing that a new proposition asks a sensor about.
    pub(super) fn learn_relations(&mut self, proposition: &Proposition, here: Id) {
        for (subject, about) in self.sensor_subjects(proposition) {
            if self.implications.contains_key(&subject) {
                continue;
            }
            let relations = self.relations.clone();
            let mut implications = Vec::new();
            for (_, sides) in relations.all().iter().filter(|relation| relation.0 == about) {
                let [when, then] = sides
                    .each_ref()
                    .map(|side| translate::proposition(&self.vocabulary, &mut self.terms, side, here, subject));
                implications.push(Implication { when, then });
            }
            self.implications.insert(subject, implications);
        }
    }

    /// Those that can bear on a proposition. It takes two readings for one to contradict another.
    pub(super) fn implications_for(&self, proposition: &Proposition) -> Vec<&Implication> {
        if self.implications.is_empty() {
            return Vec::new();
        }
        let mut terms = Vec::new();
        proposition.each_term(&mut |term| terms.push(term));
        if terms.iter().all(|&term| term == terms[0]) {
            return Vec::new();
        }
        let subjects = self.sensor_subjects(proposition);
        subjects.iter().filter_map(|(subject, _)| self.implications.get(subject)).flatten().collect()
    }

    /// What the sensors in a proposition are asked about, each once.
    fn sensor_subjects(&self, proposition: &Proposition) -> Vec<(Option<Term>, Placeholder)> {
        const MOST_SUBJECTS: usize = 12;
        let mut subjects = Vec::new();
        let mut note = |term: Term, form: &Form| {
            let Form::Sensor(place) = *form else { return };
            let taken = self.vocabulary.model().sensors[place].parameters.first().map(|it| &it.ty);
            let fits = |about: &Placeholder| about.parameter().map(|it| it.ty).as_ref() == taken;
            let about = [Placeholder::None, Placeholder::Thing, Placeholder::Kind].into_iter().find(fits);
            let subject = about.map(|about| (self.terms[term].operands.first().copied(), about));
            subjects.extend(subject.filter(|it| subjects.len() < MOST_SUBJECTS && !subjects.contains(it)));
        };
        if self.relations.apply() {
            proposition.each_term(&mut |term| self.terms.each_form(term, &mut note));
        }
        subjects
    }

    /// Whether the arena can never make all of these conditions hold at once.
    pub fn contradict_the_arena(&mut self, conditions: &[String], here: Id) -> bool {
        if !self.relations.apply() {
            return false;
        }
        let each = conditions.iter().filter_map(|text| {
            let resolved = self.vocabulary.resolve(&text.as_str().into(), Some(&Type::YesNo));
            self.translate(&resolved, here)
        });
        let all = Proposition::all(Vec::from_iter(each));
        self.never(&all)
    }
}
