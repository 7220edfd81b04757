//! Between agents an event is known by its name, whichever export each of them runs.

mod project;

mod chief {
    include!(concat!(env!("OUT_DIR"), "/Chief.rs"));
}
mod soldier {
    include!(concat!(env!("OUT_DIR"), "/Soldier.rs"));
}

mod cast {
    include!(concat!(env!("OUT_DIR"), "/orders.rs"));
}

use ethogram_core::bench::BenchHost;
use ethogram_core::project::{self as drawn, Parameter, Type};
use ethogram_core::{Project, compile};
use ethogram_runtime::{Agent, Event, Program};
use ethogram_tests::draw;

use self::project::project;

/// Keeps what is sent.
#[derive(Default)]
struct Messenger(Vec<chief::Message>);

impl chief::Game for Messenger {
    fn send(&mut self, event: chief::Event, _: chief::Audience) {
        self.0.push(event.into());
    }
}

impl soldier::Game for Messenger {}

#[derive(Default)]
struct CastMessenger(Vec<cast::Message>);

impl cast::Game for CastMessenger {
    fn send(&mut self, event: cast::Event, _: cast::Audience) {
        self.0.push(event.into());
    }
}

fn program(project: &Project, behaviour: &str) -> Program {
    compile(project, Some(behaviour)).unwrap()
}

/// The designer has since put another event first in the list.
fn with_another_event() -> Project {
    let mut project = project();
    project.events.insert(0, drawn::Event { name: "halt".into(), ..drawn::Event::default() });
    project
}

fn interpreted_order(chief: &Program) -> Event {
    let mut host = BenchHost::new(chief);
    Agent::new(chief, 0).tick(20, &[], &mut host);
    host.sent[0].0
}

fn compiled_order() -> chief::Message {
    let mut messenger = Messenger::default();
    chief::Agent::new(0).tick(20, &[], &mut messenger);
    messenger.0[0]
}

fn walked_by_interpreted(soldier: &Program, order: Event) -> i32 {
    let mut agent = Agent::new(soldier, 0);
    let mut host = BenchHost::new(soldier);
    agent.tick(20, &[], &mut host);
    agent.tick(20, &[order], &mut host);
    agent.variable("walked").unwrap().as_whole()
}

fn walked_by_compiled(packed: &[[u64; 3]; 9]) -> i32 {
    let mut agent = soldier::Agent::new(0);
    agent.tick(20, &[], &mut Messenger::default());
    agent.tick(20, &[soldier::Event::unpack(packed).unwrap().into()], &mut Messenger::default());
    agent.walked()
}

#[test]
fn programs_that_number_an_event_differently_still_agree_on_it() {
    for [senders, hearers] in [[project(), with_another_event()], [with_another_event(), project()]] {
        let order = interpreted_order(&program(&senders, "Chief"));
        assert_eq!(walked_by_interpreted(&program(&hearers, "Soldier"), order), 7);
    }
}

#[test]
fn an_unknown_event_is_not_taken_for_the_one_in_its_place() {
    let mut other = project();
    other.events[0].name = "retreat".into();
    other.behaviours =
        vec![draw::tree("Soldier", draw::sequence(vec![draw::wait("", "", "retreat"), draw::set("walked", "-1")]))];
    let order = interpreted_order(&program(&project(), "Chief"));
    assert_eq!(walked_by_interpreted(&program(&other, "Soldier"), order), 0);
}

/// The designer has also rearranged the order's fields, and added one.
fn with_other_fields() -> Project {
    let mut later = with_another_event();
    later.events[1].fields.reverse();
    later.events[1].fields.insert(0, Parameter { default: "no".into(), ..Parameter::new("urgent", Type::YesNo) });
    later
}

#[test]
fn fields_and_options_go_by_their_names_too() {
    let mut later = with_other_fields();
    later.own_model_mut().choices[0].options.reverse();
    for [senders, hearers] in [[project(), later.clone()], [later, project()]] {
        let order = interpreted_order(&program(&senders, "Chief"));
        assert_eq!(walked_by_interpreted(&program(&hearers, "Soldier"), order), 7);
    }
}

#[test]
fn in_a_cast_a_compiled_agent_hears_a_loaded_one_of_another_age() {
    let json = ethogram_codegen::target::JSON.make_all(&with_other_fields(), false).unwrap();
    let loaded = cast::load_json(&json).unwrap();
    let mut messenger = CastMessenger::default();
    cast::JsonAgent::from(loaded.agent("Chief", "", 0).unwrap()).tick(20, &[], &mut messenger);
    cast::Agent::new("Chief", "", 0).unwrap().tick(20, &[], &mut messenger);
    for order in std::mem::take(&mut messenger.0) {
        let mut compiled = cast::Agent::new("Soldier", "", 0).unwrap();
        let mut interpreted = cast::JsonAgent::from(loaded.agent("Soldier", "", 0).unwrap());
        for events in [&[][..], &[order]] {
            compiled.tick(20, events, &mut messenger);
            interpreted.tick(20, events, &mut messenger);
        }
        assert_eq!(compiled.walked(), 7);
        assert_eq!(interpreted.agent.variable("walked"), Some(7.into()));
    }
    let unknown = cast::Agent::new("Cook", "", 0).unwrap_err().to_string();
    assert!(unknown.starts_with("The export has no behaviour called “Cook”."), "{unknown}");
}

#[test]
fn a_packed_event_passes_between_any_two_exports() {
    let later = with_other_fields();
    let from_rust = compiled_order().event.pack();
    let later_chief = program(&later, "Chief");
    let from_json = later_chief.pack_event(&interpreted_order(&later_chief));
    for packed in [from_rust, from_json] {
        assert_eq!(walked_by_compiled(&packed), 7);
        for soldier in [program(&project(), "Soldier"), program(&later, "Soldier")] {
            assert_eq!(walked_by_interpreted(&soldier, soldier.unpack_event(&packed).unwrap()), 7);
        }
    }
    let halt = later_chief.pack_event(&Event::new(later_chief.event("halt").unwrap(), &[]));
    assert_eq!(soldier::Event::unpack(&halt), None);
}

#[test]
fn the_adapter_passes_events_between_compiled_and_loaded_agents() {
    let load = |behaviour| chief::load_json(&ethogram_codegen::to_json(&program(&with_another_event(), behaviour)));
    let mut messenger = Messenger::default();
    chief::JsonAgent::new(&load("Chief").unwrap(), 0).tick(20, &[], &mut messenger);
    assert_eq!(messenger.0, [compiled_order()]);

    let mut soldier = chief::JsonAgent::new(&load("Soldier").unwrap(), 0);
    soldier.tick(20, &[], &mut messenger);
    soldier.tick(20, &[compiled_order()], &mut messenger);
    assert_eq!(soldier.agent.variable("walked"), Some(7.into()));
}
