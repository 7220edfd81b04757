//! Stable identities for behaviours, nodes, states and transitions.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use ethogram_runtime::internal::Random;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const MAX_LENGTH: usize = 24;
const NEW_LENGTH: usize = 10;

/// Up to 24 ASCII letters, digits, `_` and `-`. The designer never sees one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id([u8; MAX_LENGTH]);

/// The order of their texts. Every lookup of a node compares many, and their first eight bytes nearly always decide.
impl Ord for Id {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let head = |id: &Self| id.0.first_chunk().map_or(0, |&bytes| u64::from_be_bytes(bytes));
        head(self).cmp(&head(other)).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Id {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Id {
    pub fn parse(text: &str) -> Option<Self> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        if text.is_empty() || text.len() > MAX_LENGTH || !text.bytes().all(allowed) {
            return None;
        }
        let mut bytes = [0; MAX_LENGTH];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Some(Self(bytes))
    }

    pub fn as_str(&self) -> &str {
        let length = self.0.iter().position(|&byte| byte == 0).unwrap_or(MAX_LENGTH);
        std::str::from_utf8(&self.0[..length]).unwrap_or_default()
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| {
            de::Error::custom(format!("{text:?} is not an id, which is 1 to {MAX_LENGTH} letters, digits, _ or -"))
        })
    }
}

impl JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^[A-Za-z0-9_-]{1,24}$" })
    }
}

/// Makes new ids. The editor seeds it at random, so that two designers' additions do not collide.
#[derive(Clone, Debug)]
pub struct Ids(Random);

impl Ids {
    pub fn seeded(seed: u64) -> Self {
        Self(Random::seeded(seed))
    }

    pub fn fresh(&mut self) -> Id {
        const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        let bits = self.0.bits();
        let mut bytes = [0; MAX_LENGTH];
        for (index, byte) in bytes[..NEW_LENGTH].iter_mut().enumerate() {
            *byte = DIGITS[(bits >> (5 * index)) as usize & 31];
        }
        Id(bytes)
    }
}
