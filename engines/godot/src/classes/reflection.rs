//! A script's members as the binding sees them, for the writer of game models.

use godot::classes::Script;
use godot::prelude::*;

use crate::script::members::{Declared, Member, Sort, members_of};

/// Internal: `EthogramGameModel` is built on it.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
pub struct EthogramReflection;

#[godot_api]
impl EthogramReflection {
    #[func]
    fn members_of(script: Gd<Script>) -> Array<VarDictionary> {
        members_of(&script).iter().map(entry_of).collect()
    }
}

fn entry_of(member: &Member) -> VarDictionary {
    let list = match member.sort {
        Sort::Signal => "events",
        _ if member.looks_like_action() => "actions",
        _ => "sensors",
    };
    let parameters: Array<VarDictionary> = member.parameters.iter().map(declaration_of).collect();
    vdict! {
        "identifier" => member.identifier.as_str(),
        "list" => list,
        "takes_action" => member.takes_action,
        "parameters" => &parameters,
        "answer" => &declaration_of(&member.answer),
        "notes" => &member.notes,
    }
}

fn declaration_of(declared: &Declared) -> VarDictionary {
    let mut entry =
        vdict! { "name" => declared.name.as_str(), "type" => declared.ty.ord(), "is_void" => declared.is_void };
    if let Some(enumeration) = &declared.enumeration {
        let options: VarArray = enumeration.options.iter().map(|(name, _)| name.to_variant()).collect();
        entry.set("choice", &vdict! { "name" => enumeration.name.as_str(), "options" => &options });
    }
    entry
}
