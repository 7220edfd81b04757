//! One stored behaviour, made ready to be searched.

use std::path::PathBuf;

use ethogram_compiler::references::Subject;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::file::FileError;
use ethogram_model::project::{Behaviour, Project};

use super::LabelledGraph;
use super::criteria::Rated;
use super::shape::Enclosures;
use super::text::{Document, folded};

pub struct Case {
    /// The library that it is in.
    pub shelf: String,
    /// A built-in one has none.
    pub path: Option<PathBuf>,
    pub project: Project,
    /// The name of its game model.
    pub game: String,
    pub shape: LabelledGraph,
    /// The behaviours that it calls, and the actions that it or they do.
    pub calls: Vec<String>,
    pub actions: Vec<String>,
    place: usize,
    pub(super) document: Document,
    pub(super) ratings: Vec<Rated>,
    /// Its calls and actions, folded.
    pub(super) encloses: Vec<String>,
}

impl Case {
    /// The case is the project's main behaviour. Its note is the description.
    pub fn new(project: Project, shelf: &str, path: Option<PathBuf>) -> Result<Self, FileError> {
        let main = project.main_behaviour().and_then(|main| project.behaviours.element_offset(main));
        let place = main.ok_or_else(|| FileError::new("It has no main behaviour. Open it, and choose one."))?;
        let (behaviour, vocabulary) = (&project.behaviours[place], Vocabulary::new(&project));
        let enclosures = Enclosures::of(&project);
        let shape = LabelledGraph::knowing(&vocabulary, &enclosures, behaviour);
        let (mut calls, mut actions) = (Vec::new(), Vec::new());
        for (subject, name) in enclosures.within(behaviour.id, None) {
            if matches!(subject, Subject::Action(_)) { &mut actions } else { &mut calls }.push(name.to_owned());
        }
        let (game, mut document) = (vocabulary.model().name.clone(), Document::default());
        document.add(&behaviour.name, 6.0);
        document.add(&behaviour.note, 2.0);
        let inside = shape.parts.iter().map(|part| &part.name).chain(&calls).chain(&actions);
        inside.chain([&game]).for_each(|text| document.add(text, 0.5));
        let ratings = Rated::all(&behaviour.descriptors, &vocabulary.model().descriptors);
        let encloses = calls.iter().chain(&actions).map(|name| folded(name)).collect();
        drop(vocabulary);
        Ok(Self { shelf: shelf.into(), path, project, game, shape, calls, actions, place, document, ratings, encloses })
    }

    pub fn behaviour(&self) -> &Behaviour {
        &self.project.behaviours[self.place]
    }

    pub fn name(&self) -> &str {
        &self.behaviour().name
    }

    pub fn description(&self) -> &str {
        &self.behaviour().note
    }

    pub(super) fn rated(&self, folded_name: &str) -> Option<&Rated> {
        self.ratings.iter().find(|rated| rated.name == folded_name)
    }
}
