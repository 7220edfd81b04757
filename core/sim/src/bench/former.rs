//! Puts present names in place of former ones in a tick of a script, which a program would not know.

use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::Type;
use serde_json::{Map, Value as Json};

pub(super) fn use_present_names(tick: &mut Json, vocabulary: &Vocabulary<'_>) {
    if let Some(Json::Object(set)) = tick.get_mut("set") {
        *set = std::mem::take(set).into_iter().map(|(key, value)| setting(key, value, vocabulary)).collect();
    }
    if let Some(Json::Object(finish)) = tick.get_mut("finish") {
        let present = |name: String| vocabulary.action(&name).map_or(name, |action| action.name.clone());
        *finish = std::mem::take(finish).into_iter().map(|(name, how)| (present(name), how)).collect();
    }
    if let Some(Json::Object(outputs)) = tick.get_mut("outputs") {
        let present = |(action, values)| action_outputs(action, values, vocabulary);
        *outputs = std::mem::take(outputs).into_iter().map(present).collect();
    }
    if let Some(Json::Array(events)) = tick.get_mut("events") {
        events.iter_mut().for_each(|each| event(each, vocabulary));
    }
}

fn present_option<'a>(name: &str, ty: &Type, vocabulary: &'a Vocabulary<'_>) -> Option<&'a String> {
    let Type::Choice(choice) = ty else { return None };
    vocabulary.choice(choice).filter(|choice| choice.options.iter().all(|option| option != name))?.renamed.get(name)
}

fn option(value: &mut Json, ty: &Type, vocabulary: &Vocabulary<'_>) {
    if let Some(present) = value.as_str().and_then(|name| present_option(name, ty, vocabulary)) {
        *value = present.as_str().into();
    }
}

fn setting(key: String, mut value: Json, vocabulary: &Vocabulary<'_>) -> (String, Json) {
    let mut splits = [(&*key, "")].into_iter().chain(key.match_indices('(').map(|(at, _)| key.split_at(at)));
    let Some((sensor, bracketed)) = splits.find_map(|(name, rest)| Some((vocabulary.sensor(name)?, rest))) else {
        return (key.clone(), value);
    };
    option(&mut value, &sensor.ty, vocabulary);
    let mut bracketed = bracketed.to_owned();
    if let Some(inside) = bracketed.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        let argument = |(place, written): (usize, &str)| {
            let (name, parameter) = (written.trim().trim_matches(['"', '`']), sensor.parameters.get(place));
            let present = parameter.and_then(|parameter| present_option(name, &parameter.ty, vocabulary));
            present.map_or(written.to_owned(), |present| Json::from(present.as_str()).to_string())
        };
        bracketed = format!("({})", Vec::from_iter(inside.split(',').enumerate().map(argument)).join(","));
    }
    (format!("{}{bracketed}", sensor.name), value)
}

fn action_outputs(name: String, mut values: Json, vocabulary: &Vocabulary<'_>) -> (String, Json) {
    let Some(action) = vocabulary.action(&name) else { return (name, values) };
    for output in &action.outputs {
        values.get_mut(&output.name).into_iter().for_each(|value| option(value, &output.ty, vocabulary));
    }
    (action.name.clone(), values)
}

fn event(json: &mut Json, vocabulary: &Vocabulary<'_>) {
    let name = json.as_str().or_else(|| json.get("name")?.as_str());
    let Some(declared) = name.and_then(|name| vocabulary.event(name)) else { return };
    let Json::Object(entry) = json else { return *json = declared.name.as_str().into() };
    entry.insert("name".into(), declared.name.as_str().into());
    for (key, value) in entry.get_mut("fields").and_then(Json::as_object_mut).into_iter().flat_map(Map::iter_mut) {
        declared
            .fields
            .iter()
            .filter(|field| field.name == *key)
            .for_each(|field| option(value, &field.ty, vocabulary));
    }
}
