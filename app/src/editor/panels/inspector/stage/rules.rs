//! A scenario's rules, as cards that read as sentences.

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::arena::limits;
use ethogram_core::project::offer::{ANYTHING, ANYWHERE, GROUPS, Verb};
use ethogram_core::project::stage::{Effect, Occasion, Rule, Scenario};
use ethogram_core::project::{Audience, Formula, Sending, Type};

use super::{cards, choose_name, choose_optional, field};
use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, readable};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

/// What a rule's drop-downs offer.
struct Names<'a> {
    characters: Vec<&'a str>,
    properties: Vec<&'a str>,
    zones: Vec<&'a str>,
    measures: Vec<&'a str>,
}

fn first(names: &[&str]) -> String {
    names.first().copied().unwrap_or_default().to_owned()
}

pub(super) fn show(
    ui: &mut Ui,
    form: &mut Form<'_, '_>,
    project: &Project,
    scenario: &Scenario,
    rules: &mut Vec<Rule>,
) {
    let properties =
        project.characters.iter().flat_map(|character| &character.properties).map(|property| &*property.name);
    let names = Names {
        characters: project.characters.iter().map(|character| &*character.name).collect(),
        properties: properties.collect::<std::collections::BTreeSet<_>>().into_iter().collect(),
        zones: [ANYWHERE].into_iter().chain(scenario.zones.iter().map(|zone| &*zone.name)).collect(),
        measures: scenario.measures.iter().map(|measure| &*measure.name).collect(),
    };
    if widgets::section_adding(ui, "Rules", "Add a rule").clicked() {
        let present = project.characters.iter().find(|character| scenario.can_hold(project, character));
        let who = present.map_or_else(|| first(&names.characters), |character| character.name.clone());
        rules.push(Rule::new(&who, Occasion::Touches(String::new()), Vec::new()));
    }
    if rules.is_empty() {
        widgets::faint(ui, "A rule says what happens on a contact, in a zone, on a timer or when a condition holds.");
    }
    cards(ui, "rule", rules, |ui, place, rule| {
        widgets::property(ui, &format!("Rule {}", place + 1), |ui| occasion(ui, rule, &names));
        let wanted =
            if rule.on == Occasion::Holds { Wanted::condition() } else { Wanted::condition().or_blank("always") };
        builder::property(ui, "Only if", &mut rule.when, &wanted, form.vocabulary);
        cards(ui, "effect", &mut rule.then, |ui, _, each| effect(ui, form, each, &names));
        let add = widgets::labelled(
            widgets::flat_button(ui, icon::PLUS, "Then…"),
            &format!("Add an effect to rule {}", place + 1),
        );
        let items = || effects(&names).into_iter().map(|(effect, text)| Item::new(effect, text)).collect();
        rule.then.extend(widgets::pick_from(&add, "", items));
        if !rule.note.is_empty() {
            widgets::note_field(ui, "Note on the rule", &mut rule.note);
        }
    });
}

fn occasion(ui: &mut Ui, rule: &mut Rule, names: &Names<'_>) {
    let (characters, mut who) =
        (names.characters.iter().copied(), Some(rule.who.clone()).filter(|who| !who.is_empty()));
    choose_optional(ui, "Who", &mut who, "The scenario", characters.clone().chain([ANYTHING]));
    rule.who = who.unwrap_or_default();
    let occasions = [
        (Occasion::Touches(String::new()), "touches"),
        (Occasion::Enters(String::new()), "enters"),
        (Occasion::Does(String::new()), "succeeds in"),
        (Occasion::Holds, "meets a condition"),
        (Occasion::Start, "at the start"),
        (Occasion::Every(5.0), "every"),
        (Occasion::After(10.0), "after"),
    ];
    let is_timed = |on: &Occasion| matches!(on, Occasion::Start | Occasion::Every(_) | Occasion::After(_));
    let is_untouched = rule.on == Occasion::Touches(String::new()) && rule.then.is_empty();
    if widgets::choose_kind(ui, "Occasion", &mut rule.on, &occasions) && is_untouched && is_timed(&rule.on) {
        // About a character, a timer would fire once for each of them.
        rule.who.clear();
    }
    match &mut rule.on {
        Occasion::Touches(kind) => choose_name(ui, "What it touches", kind, characters.chain(GROUPS)),
        Occasion::Enters(zone) => choose_name(ui, "Zone entered", zone, names.zones.iter().copied().skip(1)),
        Occasion::Does(action) => {
            let items = || Verb::all().map(|verb| Item::new(verb.name(), readable(verb.name()))).collect();
            widgets::pick(ui, "Action done", &readable(action), items)
                .into_iter()
                .for_each(|name| *action = name.into());
        }
        Occasion::Every(seconds) | Occasion::After(seconds) => field(ui, "Seconds", seconds, limits::SECONDS, "s"),
        Occasion::Start | Occasion::Holds => {}
    }
}

fn effects(names: &Names<'_>) -> [(Effect, &'static str); 8] {
    let (whom, property, zone) = (Formula::default, || first(&names.properties), || first(&names.zones));
    [
        (Effect::Add { measure: first(&names.measures), amount: "1".into() }, "Add to a measure"),
        (Effect::Change { whom: whom(), property: property(), by: "10".into() }, "Change a property"),
        (Effect::Set { whom: whom(), property: property(), to: "0".into() }, "Set a property"),
        (Effect::Spawn { character: String::new(), count: "1".into(), zone: zone() }, "Spawn"),
        (Effect::Remove { whom: whom() }, "Remove"),
        (Effect::Move { whom: whom(), zone: zone() }, "Move to a zone"),
        (Effect::Send { event: Default::default(), to: Audience::Everyone }, "Send an event"),
        (Effect::End, "End the run"),
    ]
}

fn effect(ui: &mut Ui, form: &mut Form<'_, '_>, effect: &mut Effect, names: &Names<'_>) {
    ui.horizontal_wrapped(|ui| {
        widgets::choose_kind(ui, "Effect", effect, &effects(names));
        let mut choose = |label, name, names: &[&str]| choose_name(ui, label, name, names.iter().copied());
        match effect {
            Effect::Add { measure, .. } => choose("Measure", measure, &names.measures),
            Effect::Change { property, .. } | Effect::Set { property, .. } => {
                choose("Property", property, &names.properties)
            }
            Effect::Spawn { character, zone, .. } => {
                choose("Character to spawn", character, &names.characters);
                choose("Zone to spawn in", zone, &names.zones);
            }
            Effect::Move { zone, .. } => choose("Zone to move to", zone, &names.zones),
            Effect::Remove { .. } | Effect::Send { .. } | Effect::End => {}
        }
    });
    let (thing, number) = (Wanted::of(Type::Thing).or_blank("itself"), Wanted::of(Type::Number));
    let rows = match effect {
        Effect::Add { amount, .. } => vec![("Amount", amount, &number)],
        Effect::Change { whom, by, .. } => vec![("Of", whom, &thing), ("By", by, &number)],
        Effect::Set { whom, to, .. } => vec![("Of", whom, &thing), ("To", to, &number)],
        Effect::Spawn { count, .. } => vec![("How many", count, &number)],
        Effect::Move { whom, .. } | Effect::Remove { whom } => vec![("Whom", whom, &thing)],
        Effect::Send { event, to } => {
            let mut sending = Sending { event: event.clone(), to: to.clone(), ..Sending::default() };
            form.event_and_audience(ui, &mut sending);
            (*event, *to) = (sending.event, sending.to);
            Vec::new()
        }
        Effect::End => Vec::new(),
    };
    rows.into_iter()
        .for_each(|(label, formula, wanted)| _ = builder::property(ui, label, formula, wanted, form.vocabulary));
}
