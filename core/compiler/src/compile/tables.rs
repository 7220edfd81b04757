//! The texts and events that a program's behaviours share, as they are gathered.

use std::collections::HashMap;

use ethogram_runtime::internal::definition::{Definition, EventKind, ExprIx, OTHER_EVENT};
use ethogram_runtime::{EventId, TextId};

use crate::source_map::NamedUse;
use crate::vocabulary::Vocabulary;

pub(super) struct Tables {
    /// The first is empty.
    pub texts: Vec<String>,
    text_ids: HashMap<String, TextId>,
    /// Those that nobody declared. They are numbered after the declared ones.
    pub extra_events: Vec<EventKind>,
    declared_events: usize,
    /// Those among the expressions of the behaviour under way.
    named_uses: Vec<NamedUse>,
    /// How many parts named expressions have added so far.
    pub inlined_parts: usize,
}

impl Tables {
    pub fn new(vocabulary: &Vocabulary<'_>) -> Self {
        Self {
            texts: vec![String::new()],
            text_ids: HashMap::from([(String::new(), TextId(0))]),
            extra_events: Vec::new(),
            declared_events: vocabulary.events().count(),
            named_uses: Vec::new(),
            inlined_parts: 0,
        }
    }

    pub fn put_in(self, definition: &mut Definition) {
        definition.texts = self.texts;
        definition.events.extend(self.extra_events);
    }

    pub fn text(&mut self, text: &str) -> TextId {
        *self.text_ids.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            TextId(self.texts.len() as u32 - 1)
        })
    }

    pub fn note_use(&mut self, named: NamedUse) {
        self.named_uses.push(named);
    }

    /// For when the expressions from this one on have been dropped.
    pub fn forget_uses_from(&mut self, first: usize) {
        while self.named_uses.pop_if(|named| named.at >= first as ExprIx).is_some() {}
    }

    /// Those among a finished behaviour's expressions, of which it has so many.
    pub fn take_uses(&mut self, expressions: usize) -> Vec<NamedUse> {
        self.forget_uses_from(expressions);
        std::mem::take(&mut self.named_uses)
    }

    pub fn add_event(&mut self, name: String) -> EventId {
        self.extra_events.push(EventKind { name, fields: Vec::new(), own: true, help: String::new() });
        EventId((self.declared_events + self.extra_events.len() - 1) as u32)
    }

    /// Makes room for events that the program does not know, which a transition on every event takes.
    pub fn admit_unknown_events(&mut self) {
        if !self.extra_events.iter().any(|event| event.name == OTHER_EVENT) {
            self.add_event(OTHER_EVENT.into());
        }
    }
}
