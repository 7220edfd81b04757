//! Undo and redo, which go to the diagram that they change, and say what they did.

use ethogram_core::edit::{Document, changed_levels};
use ethogram_core::project::{Behaviour, Project};

use super::{Location, Panel, Workspace};

impl Workspace {
    pub fn undo(&mut self) {
        let said = format!("Undone: {}", self.document.undo_label().unwrap_or_default());
        self.travel(Document::undo, &said);
    }

    pub fn redo(&mut self) {
        let said = format!("Redone: {}", self.document.redo_label().unwrap_or_default());
        self.travel(Document::redo, &said);
    }

    fn travel(&mut self, step: fn(&mut Document) -> bool, said: &str) {
        let then = self.project();
        if !step(&mut self.document) {
            return;
        }
        let now = self.project();
        let changed: Vec<&Behaviour> = now.behaviours.iter().filter(|&it| then.behaviour(it.id) != Some(it)).collect();
        // A step that reaches further than one behaviour, such as a sensor's new name, has no one diagram.
        let place = match (subject(&then, &now), &changed[..]) {
            (None, [behaviour]) => {
                self.go_to_change(then.behaviour(behaviour.id), behaviour);
                Some(format!("“{}”", behaviour.name))
            }
            (place, _) => place,
        };
        self.notify(place.map_or_else(|| format!("{said}."), |place| format!("{said}, in {place}.")));
    }

    fn go_to_change(&mut self, then: Option<&Behaviour>, now: &Behaviour) {
        let levels = then.map(|then| changed_levels(then, now)).unwrap_or_default();
        let shows_it = |at: Location| at.behaviour == now.id && (levels.is_empty() || levels.contains(&at.inside));
        if self.location.is_some_and(shows_it) {
            if !levels.is_empty() {
                self.raise(Panel::Diagram);
            }
        } else {
            self.open(Location { behaviour: now.id, inside: levels.first().copied().flatten() });
        }
    }
}

/// What differs besides the behaviours.
fn subject(then: &Project, now: &Project) -> Option<String> {
    fn differing<'a, T: PartialEq>(then: &'a [T], now: &'a [T]) -> Option<&'a T> {
        now.iter().find(|it| !then.contains(it)).or_else(|| then.iter().find(|it| !now.contains(it)))
    }
    let shares_differ = (&then.variables, &then.events) != (&now.variables, &now.events);
    let places = [
        (then.model != now.model).then(|| "the game model".to_owned()),
        shares_differ.then(|| "the variables and events".to_owned()),
        differing(&then.expressions, &now.expressions).map(|it| format!("the {} “{}”", it.means.noun(), it.name)),
        differing(&then.characters, &now.characters).map(|it| format!("the character “{}”", it.name)),
        differing(&then.scenarios, &now.scenarios).map(|it| format!("the scenario “{}”", it.name)),
        differing(&then.tests, &now.tests).map(|it| format!("the test “{}”", it.name)),
    ];
    places.into_iter().flatten().next()
}
