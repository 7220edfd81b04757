//! The native part of Ethogram's add-on for Godot. `docs/godot.md` is its manual.
//!
//! A script that an agent calls can do anything, such as free that agent. So no Godot object is bound while a script
//! runs: the [`classes`] only pass their calls on to state that is counted apart from them, and whatever would change
//! an agent in mid-tick waits in [`later`].

mod classes;
mod drivers;
mod later;
mod mind;
mod script;
mod things;
mod values;

use godot::prelude::*;

/// Godot calls into a library through an entry point that the compiler cannot check.
#[allow(unsafe_code)]
mod entry {
    use super::*;

    struct Ethogram;

    // SAFETY: the trait asks only that scripts and the engine keep to the bindings' rules. No method is overridden.
    #[gdextension(entry_symbol = ethogram_init)]
    unsafe impl ExtensionLibrary for Ethogram {}
}

/// Puts an error in the debugger, and says whose it is.
fn complain(node: InstanceId, sentence: &str) {
    godot::global::push_error(&[with_name_of(node, sentence)]);
}

fn warn(node: InstanceId, sentence: &str) {
    godot::global::push_warning(&[with_name_of(node, sentence)]);
}

fn with_name_of(node: InstanceId, sentence: &str) -> Variant {
    let name = match living(node) {
        Some(node) if node.is_inside_tree() => node.get_path().to_string(),
        Some(node) => node.get_name().to_string(),
        None => "A freed node".into(),
    };
    format!("{name}: {sentence}").to_variant()
}

/// The node, unless it has been freed.
fn living(node: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(node).ok()
}
