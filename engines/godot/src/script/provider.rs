//! Reading a script's property, and calling its method.
//!
//! This goes straight to Godot's C interface. The bindings' safe calls take a global lock and look the node up a second
//! time, which came to a fifth of a tick, and their quicker way to call a method panics on a script's mistake.
#![allow(unsafe_code)]

use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};

/// A node that has a script. It may have been freed.
pub struct Provider {
    pub id: InstanceId,
    node: Variant,
}

impl Provider {
    pub fn new(node: &Gd<Node>) -> Self {
        Self { id: node.instance_id(), node: node.to_variant() }
    }

    /// There is none if the node or the property is gone.
    pub fn read(&self, property: &StringName) -> Option<Variant> {
        let get_named = interface_fn!(variant_get_named);
        let mut is_valid = 0;
        // SAFETY: both pointers are to live values of the types that Godot expects. It looks the node up by its id, and
        // writes the answer whether or not it finds one.
        let answer = unsafe {
            Variant::new_with_uninit(|answer| {
                get_named(self.node.sys().cast(), property.sys().cast(), answer.cast(), &mut is_valid);
            })
        };
        (is_valid != 0).then_some(answer)
    }

    /// There is no outcome if the node is gone. The error ends a sentence.
    pub fn call(&self, method: &StringName, arguments: &[Variant]) -> Option<Result<Variant, String>> {
        if !self.id.lookup_validity() {
            return None;
        }
        let call = interface_fn!(variant_call);
        let pointers = Vec::from_iter(arguments.iter().map(|argument| argument.sys().cast()));
        let count = pointers.len() as i64;
        let mut error = sys::default_call_error();
        // SAFETY: the node is alive, and all pointers are to live values of the types that Godot expects. It does not
        // change a variant that holds an object, and it writes the answer whether or not the call succeeds.
        let answer = unsafe {
            Variant::new_with_uninit(|answer| {
                let node = self.node.sys().cast_mut().cast();
                call(node, method.sys().cast(), pointers.as_ptr(), count, answer.cast(), &mut error);
            })
        };
        Some(match error.error {
            sys::GDEXTENSION_CALL_OK => Ok(answer),
            sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
                let given = arguments.get(error.argument as usize).cloned().unwrap_or_default();
                Err(format!("it cannot take “{given}”, which is of another type"))
            }
            _ => Err("its script has changed".into()),
        })
    }
}
