//! A kind of thing in the arena.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Trait;
use crate::project::{Id, Invocation, Range, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Character {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// The name of another character. It counts as that one, and has whatever of that one's it does not override.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind_of: Option<String>,
    /// The settings that a kind has of its own. One that differs from a new character's need not be listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overrides: BTreeSet<Trait>,
    /// The name of its behaviour, if it acts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Option<String>,
    /// The name of one of its behaviour's variants.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variant: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Shape,
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: Colour,
    /// The name of one of the editor's icons.
    #[serde(default, skip_serializing_if = "is_default")]
    pub icon: String,
    /// Its width.
    #[serde(default = "usual_size")]
    pub size: f64,
    /// Those of one team are friends, and those of two teams are enemies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: String,
    /// Tiles a second, at a walk.
    #[serde(default = "usual_speed")]
    pub speed: f64,
    /// Whether it plans with four neighbours to a tile, and not eight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_diagonals: bool,
    /// Whether others cannot enter its tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solid: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub senses: Senses,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Vec<Property>,
    /// What keys do while a player drives it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keys: Vec<KeyBinding>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

fn usual_size() -> f64 {
    0.7
}

fn usual_speed() -> f64 {
    3.0
}

impl Character {
    /// A new one, in the colour that the others use least, and then the shape that those of this colour do.
    pub fn unlike(others: &[Self], id: Id, name: &str) -> Self {
        let wearing = |colour: Colour| others.iter().filter(move |other| other.colour == colour);
        let colour = Colour::ALL.into_iter().min_by_key(|&colour| wearing(colour).count()).unwrap_or_default();
        let shape = Shape::ALL.into_iter().min_by_key(|&shape| wearing(colour).filter(|it| it.shape == shape).count());
        Self { colour, shape: shape.unwrap_or_default(), ..Self::new(id, name) }
    }

    pub fn new(id: Id, name: &str) -> Self {
        Self {
            id,
            name: name.to_owned(),
            formerly: Vec::new(),
            kind_of: None,
            overrides: BTreeSet::new(),
            behaviour: None,
            variant: None,
            shape: Shape::default(),
            colour: Colour::default(),
            icon: String::new(),
            size: usual_size(),
            team: String::new(),
            speed: usual_speed(),
            no_diagonals: false,
            solid: false,
            senses: Senses::default(),
            fields: Vec::new(),
            properties: Vec::new(),
            keys: Vec::new(),
            note: String::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Circle,
    Square,
    Diamond,
    Triangle,
}

impl Shape {
    pub const ALL: [Self; 4] = [Self::Circle, Self::Square, Self::Diamond, Self::Triangle];
}

/// Named, so that each theme can choose its own shade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    #[default]
    Blue,
    Green,
    Red,
    Yellow,
    Purple,
    Orange,
    Teal,
    Pink,
    Grey,
}

impl Colour {
    pub const ALL: [Self; 9] = {
        use Colour::*;
        [Blue, Green, Red, Yellow, Purple, Orange, Teal, Pink, Grey]
    };
}

/// How it perceives and remembers. It always notices what it touches, and the tiles next to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Senses {
    pub views: Vec<View>,
    #[serde(skip_serializing_if = "is_default")]
    pub rays: Vec<Ray>,
    /// It perceives all within this distance, through walls too.
    #[serde(skip_serializing_if = "is_default")]
    pub radius: f64,
    /// It hears no noise from further away.
    pub hearing: f64,
    /// Whether zones tell it nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub ignores_zones: bool,
    /// Whether it begins with the map's walls and ground, though not what stands there.
    #[serde(skip_serializing_if = "is_default")]
    pub knows_layout: bool,
    /// Seconds after which it forgets a thing that is out of sight. With none, it never does.
    #[serde(skip_serializing_if = "is_default")]
    pub forgets_after: Option<f64>,
}

impl Default for Senses {
    fn default() -> Self {
        Self {
            views: vec![View::default()],
            rays: Vec::new(),
            radius: 0.0,
            hearing: 10.0,
            ignores_zones: false,
            knows_layout: false,
            forgets_after: None,
        }
    }
}

/// A field of view, which walls block.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    pub angle: f64,
    pub range: f64,
    /// From straight ahead.
    #[serde(skip_serializing_if = "is_default")]
    pub direction: f64,
}

impl Default for View {
    fn default() -> Self {
        Self { angle: 140.0, range: 7.0, direction: 0.0 }
    }
}

/// A line of sight, which ends at a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ray {
    /// From straight ahead.
    pub direction: f64,
    pub range: f64,
}

/// A pull or push around each place where the character last saw a thing of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub kind: String,
    /// Otherwise it repels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attracts: bool,
    /// At its centre, while the thing is in sight.
    pub strength: f64,
    /// The distance at which it has fallen to nothing.
    pub reach: f64,
    /// The seconds out of sight after which it has faded to nothing.
    pub fade: f64,
}

impl Field {
    pub fn threat(kind: &str) -> Self {
        Self { kind: kind.to_owned(), attracts: false, strength: 10.0, reach: 5.0, fade: 4.0 }
    }
}

/// A number that each thing of the kind has. Consuming a thing adds its properties to those of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Property {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    pub initial: f64,
    pub range: Range,
    /// The change per second.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: f64,
    /// Whether attacks lower it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vital: bool,
}

impl Property {
    pub fn new(name: &str) -> Self {
        let (name, range) = (name.to_owned(), Range(0.0, 100.0));
        Self { name, formerly: Vec::new(), initial: 100.0, range, rate: 0.0, vital: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyBinding {
    pub key: String,
    /// One of the arena's actions.
    #[serde(rename = "do")]
    pub action: Invocation,
}
