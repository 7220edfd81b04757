//! The rows of an agent's inspector that follow from its cast.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::Variable;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

use crate::mind::Mind;
use crate::mind::variables::parameters_of;
use crate::values::Converter;

const PARAMETERS: &str = "parameters/";

pub fn parameter_in(property: &StringName) -> Option<String> {
    property.to_string().strip_prefix(PARAMETERS).map(str::to_owned)
}

pub fn suggest_names(mind: &Mind, property: &mut PropertyInfo) {
    let settings = mind.settings.borrow();
    let Some(cast) = &settings.cast else { return };
    let names = match &*property.property_name.to_string() {
        "behaviour" => cast.bind().get_behaviours(),
        "variant" => cast.bind().get_variants(GString::from(&settings.behaviour)),
        _ => return,
    };
    property.hint_info = suggestions(names.as_slice().iter().map(GString::to_string));
}

/// Godot's lists cannot hold a name with a comma or a colon, but with suggestions it can still be typed.
fn suggestions(names: impl Iterator<Item = String>) -> PropertyHintInfo {
    let listed = Vec::from_iter(names.filter(|name| !name.contains([',', ':']))).join(",");
    PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string: GString::from(&listed) }
}

/// A scene keeps only the parameters that were set, so the rest follow the designer's changes.
pub fn parameter_rows(mind: &Mind) -> Vec<PropertyInfo> {
    let row = |name: &str, variant_type, hint_info| {
        let is_set = mind.settings.borrow().parameters.contains_key(name);
        PropertyInfo {
            variant_type,
            class_name: StringName::default(),
            property_name: StringName::from(&format!("{PARAMETERS}{name}")),
            hint_info,
            usage: if is_set { PropertyUsageFlags::DEFAULT } else { PropertyUsageFlags::EDITOR },
        }
    };
    let program = mind.wanted().ok().map(|(_, program)| program);
    let mut rows = Vec::new();
    let mut strays = mind.settings.borrow().parameters.clone();
    for program in program.iter() {
        let converter = Converter { program, is_flat: mind.is_flat() };
        for parameter in parameters_of(program) {
            let (ty, hint) = editor_of(parameter, converter);
            rows.push(row(&parameter.name, ty, hint));
            strays.remove(&parameter.name);
        }
    }
    // A value whose parameter is gone is shown until it is reverted, so that a broken export costs a scene nothing.
    rows.extend(strays.iter().map(|(name, value)| row(name, value.get_type(), PropertyHintInfo::none())));
    rows
}

fn editor_of(parameter: &Variable, converter: Converter<'_>) -> (VariantType, PropertyHintInfo) {
    let range = |step: f64| {
        parameter.range.map_or_else(PropertyHintInfo::none, |[least, most]| PropertyHintInfo {
            hint: PropertyHint::RANGE,
            hint_string: GString::from(&format!("{least},{most},{step}")),
        })
    };
    match parameter.ty {
        Type::YesNo => (VariantType::BOOL, PropertyHintInfo::none()),
        Type::Whole => (VariantType::INT, range(1.0)),
        Type::Number => (VariantType::FLOAT, range(0.001)),
        Type::Choice(_) => (VariantType::STRING_NAME, suggestions(converter.options(parameter.ty).iter().cloned())),
        Type::Text => (VariantType::STRING, suggestions(converter.program.definition().texts.iter().cloned())),
        Type::Position if converter.is_flat => (VariantType::VECTOR2, PropertyHintInfo::none()),
        Type::Position => (VariantType::VECTOR3, PropertyHintInfo::none()),
        _ => (VariantType::NODE_PATH, PropertyHintInfo::none()),
    }
}
