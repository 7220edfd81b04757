//! The kinds of JSON file that Ethogram keeps, and the header that tells them apart.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserializer;
use serde::de::value::{MapAccessDeserializer, StringDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use super::error::quoted;
use super::text::refuse_unreadable;
use super::{FileError, Kind, explain_json};

pub(super) const HEADER_KEYS: [&str; 3] = ["format", "version", "$schema"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The value of the file's `format` key.
    pub name: &'static str,
    /// The newest version, which is the one that is written.
    pub version: u64,
    pub(super) kind: Kind,
}

impl Format {
    pub const PROJECT: Self = Self { name: "ethogram-project", version: 2, kind: Kind::Project };
    pub const MODEL: Self = Self { name: "ethogram-game-model", version: 2, kind: Kind::GameModel };

    fn named(name: &str) -> Option<Self> {
        [Self::PROJECT, Self::MODEL].into_iter().find(|format| format.name == name)
    }

    pub(super) fn read<T: DeserializeOwned>(self, text: &str) -> Result<T, FileError> {
        self.version_of(text)?;
        read_body(text, &[])
    }

    /// Refuses all but well-formed JSON of this format, in a version that can be read.
    pub(super) fn version_of(self, text: &str) -> Result<u64, FileError> {
        refuse_unreadable(text)?;
        let (header, syntax) = Header::read(text);
        header.refuse_newer()?;
        if !text.trim_start().starts_with('{') {
            let cause = "This is not valid JSON: something stands before the opening {. Remove it.";
            return Err(match text.contains(&format!("\"{}\"", self.name)) {
                true => FileError::at(text, text.len() - text.trim_start().len(), cause),
                false => self.foreign("it does not begin with {"),
            });
        }
        if header.format.is_none() {
            syntax.as_ref().map_err(|error| explain_json(text, error))?;
        }
        self.check_name(&header, text)?;
        syntax.map_err(|error| explain_json(text, &error))?;
        self.check_version(&header, text)
    }

    fn foreign(self, why: &str) -> FileError {
        FileError::new(format!("This is not {}: {why}. Choose another file.", self.kind.noun()))
    }

    fn check_name(self, header: &Header, text: &str) -> Result<(), FileError> {
        match header.format.as_ref().map(|name| name.as_str().unwrap_or_default()) {
            Some(name) if name == self.name => Ok(()),
            Some(name) => Err(match Self::named(name) {
                Some(other) => self.foreign(&format!("it is {}", other.kind.noun())),
                None if name.starts_with("ethogram") => self.foreign(&format!(
                    "its format is {}, not “{}”. An exported behaviour is for a game to load",
                    quoted(name),
                    self.name
                )),
                None => self.foreign(&format!("its format is {}, not “{}”", quoted(name), self.name)),
            }),
            None => Err(header.misspelling("format", text).unwrap_or_else(|| self.foreign("it has no “format” key"))),
        }
    }

    fn check_version(self, header: &Header, text: &str) -> Result<u64, FileError> {
        let remedy = match self.version {
            1 => "This Ethogram reads version 1.".to_owned(),
            newest => format!("This Ethogram reads up to version {newest}."),
        };
        if let Some(number) = header.version.as_ref().and_then(Value::as_f64)
            && number >= 1.0
            && number.fract() == 0.0
        {
            return Ok(number as u64);
        }
        match &header.version {
            Some(version) => {
                let cause = format!(
                    "The version must be a whole number from 1, without quotes, not {}.",
                    quoted(&version.to_string())
                );
                Err(FileError::at(text, text.find("\"version\"").unwrap_or(0), format!("{cause} {remedy}")))
            }
            None => Err(header
                .misspelling("version", text)
                .unwrap_or_else(|| FileError::new(format!("The key “version” is missing. {remedy}")))),
        }
    }
}

/// What a file says of itself, as far as it can be read.
#[derive(Default)]
pub(super) struct Header {
    format: Option<Value>,
    version: Option<Value>,
    other_keys: Vec<String>,
}

impl Header {
    pub(super) fn read(text: &str) -> (Self, serde_json::Result<()>) {
        let (mut header, mut json) = (Self::default(), serde_json::Deserializer::from_str(text));
        let syntax = json.deserialize_map(&mut header).and_then(|()| json.end());
        (header, syntax)
    }

    pub(super) fn format(&self) -> Option<Format> {
        Format::named(self.format_name()?)
    }

    pub(super) fn format_name(&self) -> Option<&str> {
        self.format.as_ref()?.as_str()
    }

    pub(super) fn refuse_newer(&self) -> Result<(), FileError> {
        match (self.format(), &self.version) {
            (Some(format), Some(version)) if version.as_f64().is_some_and(|found| found > format.version as f64) => {
                Err(FileError::new(format!(
                    "This file is from a newer Ethogram: its format is version {version}, and this one reads up to \
                     version {}. It has been left as it is. Update Ethogram to use it.",
                    format.version
                )))
            }
            _ => Ok(()),
        }
    }

    fn misspelling(&self, key: &str, text: &str) -> Option<FileError> {
        let written = self.other_keys.iter().find(|other| strsim::osa_distance(&other.to_lowercase(), key) <= 1)?;
        let offset = text.find(&format!("\"{written}\""))?;
        Some(FileError::at(text, offset, format!("The key {} is not known. Did you mean “{key}”?", quoted(written))))
    }
}

impl<'de> Visitor<'de> for &mut Header {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        const MOST_KEYS_KEPT: usize = 64;
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "format" => self.format = Some(map.next_value()?),
                "version" => self.version = Some(map.next_value()?),
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    if self.other_keys.len() < MOST_KEYS_KEPT && key.len() < "version".len() + 2 {
                        self.other_keys.push(key);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Reads a file's keys as a `T`, but for the header's and `skipped`.
pub(super) fn read_body<T: DeserializeOwned>(text: &str, skipped: &'static [&'static str]) -> Result<T, FileError> {
    let mut json = serde_json::Deserializer::from_str(text);
    json.deserialize_map(Body { skipped, read_as: PhantomData }).map_err(|error| explain_json(text, &error))
}

/// Unlike `serde(flatten)`, it keeps the place of an error.
struct Body<T> {
    skipped: &'static [&'static str],
    read_as: PhantomData<T>,
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Body<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(WithoutHeader { map, skipped: self.skipped }))
    }
}

struct WithoutHeader<A> {
    map: A,
    skipped: &'static [&'static str],
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for WithoutHeader<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.map.next_key::<String>()? {
            if !HEADER_KEYS.contains(&key.as_str()) && !self.skipped.contains(&key.as_str()) {
                return seed.deserialize(StringDeserializer::new(key)).map(Some);
            }
            self.map.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
