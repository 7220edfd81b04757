//! How a node whose children each have a guard is stored: as the list of them alone while its one setting is off,
//! and otherwise as an object with both.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

enum Form<List, Settings> {
    List(List),
    Settings(Settings),
}

/// Unlike `serde(untagged)`, it keeps the place and the cause of an error.
fn read<'de, List: Deserialize<'de>, Settings: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Form<List, Settings>, D::Error> {
    deserializer.deserialize_any(FormVisitor(PhantomData))
}

struct FormVisitor<List, Settings>(PhantomData<Form<List, Settings>>);

impl<'de, List: Deserialize<'de>, Settings: Deserialize<'de>> Visitor<'de> for FormVisitor<List, Settings> {
    type Value = Form<List, Settings>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        List::deserialize(SeqAccessDeserializer::new(list)).map(Form::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self::Value, A::Error> {
        Settings::deserialize(MapAccessDeserializer::new(object)).map(Form::Settings)
    }
}

macro_rules! list_or_settings {
    ($module:ident, $name:literal, $list:ident: $item:ident, #[doc = $help:literal] $setting:ident) => {
        pub(super) mod $module {
            use schemars::JsonSchema;
            use serde::{Deserialize, Deserializer, Serialize, Serializer};

            use super::Form;
            use crate::project::$item;

            #[derive(Serialize, JsonSchema)]
            #[serde(untagged, rename = $name)]
            pub enum Stored {
                List(Vec<$item>),
                Settings(Settings),
            }

            #[derive(Serialize, Deserialize, JsonSchema)]
            #[serde(deny_unknown_fields)]
            #[schemars(inline)]
            pub struct Settings {
                #[doc = $help]
                #[serde(default)]
                $setting: bool,
                $list: Vec<$item>,
            }

            pub fn serialize<S: Serializer>(list: &[$item], is_on: &bool, serializer: S) -> Result<S::Ok, S::Error> {
                let $list = list.to_vec();
                let stored =
                    if *is_on { Stored::Settings(Settings { $setting: true, $list }) } else { Stored::List($list) };
                stored.serialize(serializer)
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(Vec<$item>, bool), D::Error> {
                Ok(match super::read(deserializer)? {
                    Form::List(list) => (list, false),
                    Form::Settings(Settings { $setting, $list }) => ($list, $setting),
                })
            }
        }
    };
}

list_or_settings! {
    priority, "Priority", rows: Row,
    #[doc = "When a row fails, it tries the next."]
    falls_through
}

list_or_settings! {
    weighted_choice, "WeightedChoice", options: Weighted,
    #[doc = "After a failure, it draws among those that it has not yet tried."]
    draws_again
}
