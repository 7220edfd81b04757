//! What a script declares, by Godot's reflection and the script's own notes.

use godot::classes::{Engine, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

/// The constant in which a script says what its declarations cannot.
const NOTES: &str = "GAME_MODEL";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Property,
    Method,
    Signal,
}

/// A public property, method or signal.
pub struct Member {
    pub sort: Sort,
    pub identifier: String,
    /// What the game model calls it, if the notes say.
    pub noted_name: Option<String>,
    pub notes: VarDictionary,
    /// Whether its first parameter is an `EthogramAction`, which is not among `parameters`.
    pub takes_action: bool,
    pub parameters: Vec<Declared>,
    /// How many of the last parameters have defaults.
    pub optional: usize,
    pub answer: Declared,
}

/// A parameter, a property, or what a method returns.
pub struct Declared {
    pub name: String,
    /// It is nil for one that has no type.
    pub ty: VariantType,
    pub is_void: bool,
    pub class: String,
    pub enumeration: Option<Enumeration>,
}

pub struct Enumeration {
    pub name: String,
    /// By the names that the game model has for them.
    pub options: Vec<(String, i64)>,
}

impl Member {
    pub fn name(&self) -> &str {
        self.noted_name.as_deref().unwrap_or(&self.identifier)
    }

    /// A method that gives no answer, or an `Error`, is not a sensor.
    pub fn looks_like_action(&self) -> bool {
        self.sort == Sort::Method && (self.takes_action || self.answer.is_void || self.answer.class == "Error")
    }
}

/// Whether two names differ only in capitals, spaces and punctuation, as “Go to” and `go_to` do.
pub fn is_spelt_alike(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).next().is_some() && letters(one).eq(letters(other))
}

/// With those that it inherits from other scripts, but none of the engine's.
pub fn members_of(script: &Gd<Script>) -> Vec<Member> {
    let scope = Scope::of(script);
    let lists = [
        (Sort::Property, script.get_script_property_list()),
        (Sort::Method, script.get_script_method_list()),
        (Sort::Signal, script.get_script_signal_list()),
    ];
    let mut members: Vec<Member> = Vec::new();
    for (sort, list) in lists {
        for member in list.iter_shared().filter_map(|entry| scope.member(sort, &entry)) {
            // An override comes before what it overrides.
            if members.iter().all(|known| known.identifier != member.identifier) {
                members.push(member);
            }
        }
    }
    members
}

/// The constants of a script and of those that it extends, nearest first.
struct Scope(Vec<VarDictionary>);

impl Scope {
    fn of(script: &Gd<Script>) -> Self {
        let lineage = std::iter::successors(Some(script.clone()), |script| script.get_base_script());
        Self(lineage.map(|script| script.get_script_constant_map()).collect())
    }

    fn constant(&self, name: &str) -> Option<VarDictionary> {
        self.0.iter().find_map(|constants| field(constants, name))
    }

    /// There are none for a member that is noted as `false`, and so is not for behaviours.
    fn notes(&self, identifier: &str) -> Option<VarDictionary> {
        match self.constant(NOTES).and_then(|notes| notes.get(identifier)) {
            Some(notes) => notes.try_to().ok(),
            None => Some(VarDictionary::new()),
        }
    }

    fn member(&self, sort: Sort, entry: &VarDictionary) -> Option<Member> {
        let identifier = text(entry, "name").filter(|name| !name.starts_with(['_', '@']))?;
        if sort == Sort::Property && !has_usage(entry, PropertyUsageFlags::SCRIPT_VARIABLE) {
            return None;
        }
        let notes = self.notes(&identifier)?;
        let arguments = list(entry, "args").into_iter().filter_map(|argument| argument.try_to().ok());
        let mut parameters = Vec::from_iter(arguments.map(|argument| self.declared(&argument)));
        let takes_action = parameters.first().is_some_and(|first| first.class == "EthogramAction");
        parameters.drain(..usize::from(takes_action));
        Some(Member {
            sort,
            identifier,
            noted_name: text(&notes, "name"),
            notes,
            takes_action,
            parameters,
            optional: list(entry, "default_args").len(),
            answer: self.declared(&field(entry, "return").unwrap_or_else(|| entry.clone())),
        })
    }

    fn declared(&self, entry: &VarDictionary) -> Declared {
        let ty = field(entry, "type").and_then(VariantType::try_from_ord).unwrap_or(VariantType::NIL);
        let class = text(entry, "class_name").unwrap_or_default();
        let is_untyped = has_usage(entry, PropertyUsageFlags::NIL_IS_VARIANT | PropertyUsageFlags::SCRIPT_VARIABLE);
        Declared {
            name: text(entry, "name").unwrap_or_default(),
            ty,
            is_void: ty == VariantType::NIL && !is_untyped,
            enumeration: if ty == VariantType::INT { self.enumeration(&class) } else { None },
            class,
        }
    }

    /// Reflection calls it `Owner.Name`, where the owner is a class or a script's path.
    fn enumeration(&self, class: &str) -> Option<Enumeration> {
        let (owner, identifier) = class.rsplit_once('.')?;
        let elsewhere = script_called(owner).map(|script| Self::of(&script));
        let scope = elsewhere.as_ref().unwrap_or(self);
        let notes = scope.notes(identifier).unwrap_or_default();
        let noted = list(&notes, "options");
        let constant = scope.constant(identifier)?;
        let options = constant.iter_shared().enumerate().map(|(place, (key, number))| {
            let name = noted.get(place).map_or_else(|| key.stringify().capitalize(), Variant::stringify);
            Some((name.to_string(), number.try_to().ok()?))
        });
        let name = text(&notes, "name").unwrap_or_else(|| identifier.into());
        Some(Enumeration { name, options: options.collect::<Option<_>>()? })
    }
}

fn script_called(name: &str) -> Option<Gd<Script>> {
    if name.starts_with("res://") && name.ends_with(".gd") {
        return try_load(name).ok();
    }
    let mut settings = Engine::singleton().get_singleton("ProjectSettings")?;
    let classes: Array<VarDictionary> = settings.try_call("get_global_class_list", &[]).ok()?.try_to().ok()?;
    let class = classes.iter_shared().find(|class| text(class, "class").as_deref() == Some(name))?;
    try_load(&text(&class, "path")?).ok()
}

fn field<T: FromGodot>(entry: &VarDictionary, key: &str) -> Option<T> {
    entry.get(key)?.try_to().ok()
}

fn text(entry: &VarDictionary, key: &str) -> Option<String> {
    entry.get(key).map(|value| value.to_string())
}

fn list(entry: &VarDictionary, key: &str) -> Vec<Variant> {
    field::<AnyArray>(entry, key).map(|items| items.iter_shared().collect()).unwrap_or_default()
}

fn has_usage(entry: &VarDictionary, any_of: PropertyUsageFlags) -> bool {
    field::<i64>(entry, "usage").is_some_and(|usage| usage as u64 & any_of.ord() != 0)
}
