//! A character that is a kind of another, and has whatever of that one's it does not override.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Character, Placement, Property};
use crate::project::{Behaviour, Id, Project, Variant, find_named};

/// The most characters that one can be a kind of, each through the last.
pub const MAX_ANCESTORS: usize = 16;

macro_rules! traits {
    ($($name:ident: $($field:ident).+, $words:literal;)*) => {
        /// A setting that a kind inherits or overrides as a whole.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum Trait {
            $($name,)*
        }

        impl Trait {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Reads within a sentence.
            pub fn words(self) -> &'static str {
                match self {
                    $(Self::$name => $words,)*
                }
            }

            fn differs(self, first: &Character, second: &Character) -> bool {
                match self {
                    $(Self::$name => first.$($field).+ != second.$($field).+,)*
                }
            }

            fn copy(self, from: &Character, to: &mut Character) {
                match self {
                    $(Self::$name => to.$($field).+.clone_from(&from.$($field).+),)*
                }
            }
        }
    };
}

traits! {
    Behaviour: behaviour, "behaviour";
    Variant: variant, "variant";
    Colour: colour, "colour";
    Shape: shape, "shape";
    Icon: icon, "icon";
    Team: team, "team";
    Speed: speed, "speed";
    NoDiagonals: no_diagonals, "diagonals";
    Size: size, "size";
    Solid: solid, "blocking the way";
    Views: senses.views, "fields of view";
    Rays: senses.rays, "rays";
    Radius: senses.radius, "radius";
    Hearing: senses.hearing, "hearing";
    IgnoresZones: senses.ignores_zones, "ignoring zones";
    KnowsLayout: senses.knows_layout, "knowing the layout";
    ForgetsAfter: senses.forgets_after, "forgetting";
    Fields: fields, "fields";
    Keys: keys, "keys";
}

impl Character {
    /// What it has of its own, if it is a kind of another.
    pub fn overridden(&self) -> Vec<Trait> {
        let usual = Self::new(self.id, "");
        Trait::ALL.iter().copied().filter(|it| self.overrides.contains(it) || it.differs(self, &usual)).collect()
    }

    /// Gives up its own value, for that of the character that it is a kind of.
    pub fn inherit(&mut self, what: Trait) {
        self.overrides.remove(&what);
        what.copy(&Self::new(self.id, ""), self);
    }

    /// Itself, with all that it inherits from a parent that is complete already.
    fn over(&self, parent: &Self) -> Self {
        let own = self.overridden();
        let mut complete = self.clone();
        // A variant belongs to one behaviour.
        let runs_another = own.contains(&Trait::Behaviour) && self.behaviour != parent.behaviour;
        let is_inherited = |it: &&Trait| !(own.contains(it) || (**it == Trait::Variant && runs_another));
        Trait::ALL.iter().filter(is_inherited).for_each(|it| it.copy(parent, &mut complete));
        let inherited = parent.properties.iter().map(|theirs| self.property(&theirs.name).unwrap_or(theirs));
        let added = self.properties.iter().filter(|own| parent.property(&own.name).is_none());
        complete.properties = inherited.chain(added).cloned().collect();
        complete.overrides = BTreeSet::from_iter(Trait::ALL.iter().copied());
        complete
    }

    /// Keeps of a complete character only what differs from its parent.
    fn reduced(&self, parent: &Self) -> Self {
        let mut reduced = self.clone();
        reduced.overrides = Trait::ALL.iter().copied().filter(|it| it.differs(self, parent)).collect();
        if reduced.overrides.contains(&Trait::Behaviour) {
            match self.variant {
                Some(_) => reduced.overrides.insert(Trait::Variant),
                None => reduced.overrides.remove(&Trait::Variant),
            };
        }
        for &what in Trait::ALL {
            if !reduced.overrides.contains(&what) {
                reduced.inherit(what);
            }
        }
        reduced.properties.retain(|own| parent.property(&own.name) != Some(own));
        reduced
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    /// Gives it another behaviour, which the variant of the last one does not fit.
    pub fn run(&mut self, behaviour: Option<String>) {
        if self.behaviour != behaviour {
            self.behaviour = behaviour;
            self.inherit(Trait::Variant);
        }
    }
}

#[doc(hidden)]
impl Project {
    pub fn character(&self, id: Id) -> Option<&Character> {
        self.characters.iter().find(|character| character.id == id)
    }

    pub fn character_mut(&mut self, id: Id) -> Option<&mut Character> {
        self.characters.iter_mut().find(|character| character.id == id)
    }

    /// A character, and then those that it is a kind of, the nearest first. A circle is followed once.
    pub fn lineage<'a>(&'a self, character: &'a Character) -> impl Iterator<Item = &'a Character> {
        let mut seen = HashSet::new();
        let parent = move |kind: &&'a Character| {
            let parent = find_named(&self.characters, kind.kind_of.as_ref()?)?;
            seen.insert(kind.id);
            (!seen.contains(&parent.id)).then_some(parent)
        };
        // One past the limit shows that it is passed.
        std::iter::successors(Some(character), parent).take(MAX_ANCESTORS + 2)
    }

    /// Whether a character is this one, or a kind of it.
    pub fn counts_as(&self, character: &Character, named: Id) -> bool {
        self.lineage(character).any(|it| it.id == named)
    }

    /// A character with all that it inherits.
    pub fn completed<'a>(&'a self, character: &'a Character) -> Cow<'a, Character> {
        if character.kind_of.is_none() {
            return Cow::Borrowed(character);
        }
        let mut lineage = Vec::from_iter(self.lineage(character));
        let first = Cow::Borrowed(lineage.pop().unwrap_or(character));
        lineage.into_iter().rev().fold(first, |parent, kind| Cow::Owned(kind.over(&parent)))
    }

    /// The same for one that is named.
    pub fn completed_named(&self, name: &str) -> Option<Cow<'_, Character>> {
        find_named(&self.characters, name).map(|character| self.completed(character))
    }

    /// The project in which each kind has all that it inherits written out, for whatever only reads it.
    pub fn with_completed_kinds(&self) -> Cow<'_, Self> {
        if self.characters.iter().all(|character| character.kind_of.is_none()) {
            return Cow::Borrowed(self);
        }
        let characters = self.characters.iter().map(|character| self.completed(character).into_owned()).collect();
        Cow::Owned(Self { characters, ..self.clone() })
    }

    /// Stores a [`completed`](Self::completed) character that was edited. What was changed becomes an override, unless
    /// it is now as the parent has it.
    pub fn store_completed(&mut self, edited: Character) {
        let Some(stored) = self.character(edited.id) else { return };
        let new = match self.lineage(stored).nth(1).map(|parent| self.completed(parent)) {
            None => edited,
            Some(parent) => {
                let before = self.completed(stored);
                let mut new = edited.reduced(&parent);
                // An override that the parent has come to equal is still one.
                for what in stored.overridden().into_iter().filter(|it| !it.differs(&before, &edited)) {
                    new.overrides.insert(what);
                    what.copy(&edited, &mut new);
                }
                let is_own = |it: &&Property| stored.properties.contains(it) || new.properties.contains(it);
                new.properties = edited.properties.iter().filter(is_own).cloned().collect();
                new
            }
        };
        self.replace_character(new);
    }

    /// Makes a character a kind of another. What was set on it stays, as overrides. With none, it keeps all that it had.
    pub fn make_kind_of(&mut self, id: Id, parent: Option<Id>) {
        let Some(stored) = self.character(id) else { return };
        let new = match parent.and_then(|parent| self.character(parent)) {
            None => self.standing_alone(stored),
            Some(parent) => {
                let complete = self.completed(parent);
                Character { kind_of: Some(parent.name.clone()), ..stored.over(&complete).reduced(&complete) }
            }
        };
        self.replace_character(new);
    }

    /// A character that is the same, and a kind of nothing.
    pub fn standing_alone(&self, character: &Character) -> Character {
        Character { kind_of: None, overrides: BTreeSet::new(), ..self.completed(character).into_owned() }
    }

    fn replace_character(&mut self, new: Character) {
        if let Some(old) = self.character_mut(new.id) {
            *old = new;
        }
    }

    /// The behaviour that a placed thing runs.
    pub fn behaviour_of(&self, placement: &Placement) -> Option<&Behaviour> {
        match &placement.behaviour {
            Some(own) => self.behaviour_named(own),
            None => self.behaviour_named(self.completed_named(&placement.character)?.behaviour.as_ref()?),
        }
    }

    /// The variant that a placed thing takes from its character, unless it has its own.
    pub fn usual_variant_of(&self, placement: &Placement) -> Option<&Variant> {
        let character = self.completed_named(&placement.character)?;
        let behaviour = self.behaviour_named(character.behaviour.as_ref()?)?;
        let runs_it = self.behaviour_of(placement).is_some_and(|run| run.id == behaviour.id);
        behaviour.variant_named(character.variant.as_ref().filter(|_| runs_it)?)
    }

    /// The variant with which a placed thing runs.
    pub fn variant_of(&self, placement: &Placement) -> Option<&Variant> {
        match &placement.variant {
            Some(own) => self.behaviour_of(placement)?.variant_named(own),
            None => self.usual_variant_of(placement),
        }
    }
}
