use bevy_ecs::prelude::*;
use ethogram_bevy::*;
use serde_json::{Value, json};

use crate::yard::*;

/// A hungry one sends an alarm about its target. One that hears it keeps that as its friend, and says “Now”.
fn alarming(audience: Value) -> Yard {
    let send = json!({ "send": { "event": { "name": "alarm", "with": { "about": "target" } }, "to": audience } });
    let keep = json!({ "set": { "variable": "friend", "value": "alarm.about" } });
    let states = json!([
        { "id": id(1), "name": "Calm", "transitions": [
            { "id": id(4), "when": "hunger > 0", "to": [id(3)], "steps": [send] },
            { "id": id(5), "on": { "events": ["alarm"] }, "to": [id(2)], "steps": [keep] },
        ] },
        { "id": id(2), "name": "Alarmed", "entry": [{ "do": say("Now")["action"] }] },
        { "id": id(3), "name": "Hoarse" },
    ]);
    Yard::new(&export_of(json!({ "machine": { "top": [id(1), id(2), id(3)], "states": states } })))
}

#[test]
fn the_game_tells_one_agent() {
    let mut yard = alarming(json!("everyone"));
    let [told, other] = [(); 2].map(|()| yard.spawn(()));
    yard.play(5);
    yard.world().trigger(Tell::new(told, Alarm(Some(other))).sent_by(other));
    assert_eq!(yard.speakers(1), [told]);
    assert_eq!(yard.agents(|agents| agents.variable(told, "friend")), Ok(Some(other)));
}

#[derive(Resource)]
struct Overheard(Entity, Audience, Alarm);

#[test]
fn an_agents_event_reaches_just_its_audience_and_the_game() {
    let audiences = [json!("everyone"), json!("team"), json!({ "within": "5" }), json!({ "thing": "target" })];
    for (case, audience) in audiences.into_iter().enumerate() {
        let mut yard = alarming(audience);
        yard.app.locate_agents(|place: &Place| place.0).add_observer(
            |sent: On<Sent<Alarm>>, mut commands: Commands| {
                commands.insert_resource(Overheard(sent.entity, sent.audience, sent.event.clone()));
            },
        );
        let mate = yard.spawn((Team(1), Place([9.0, 0.0, 0.0])));
        let near = yard.spawn((Team(2), Place([0.0, 3.0, 4.0])));
        let target = yard.spawn(());
        let sender = yard.spawn((Team(1), Place([0.0; 3]), Hunger(1.0), Target(Some(target))));
        let (audience, listeners) = match case {
            0 => (Audience::Everyone, vec![mate, near, target]),
            1 => (Audience::Team, vec![mate]),
            2 => (Audience::Within(5.0), vec![near]),
            _ => (Audience::Thing(Some(target)), vec![target]),
        };
        assert_eq!(yard.speakers(4), listeners);
        let Overheard(by, to, alarm) = yard.world().resource();
        assert_eq!((*by, *to, alarm), (sender, audience, &Alarm(Some(target))));
    }
}

#[test]
fn a_distance_needs_the_game_to_locate_its_agents() {
    let mut yard = alarming(json!({ "within": "5" }));
    yard.spawn(Hunger(1.0));
    let problems = [yard.problems(), yard.problems()].concat();
    assert_eq!(problems, ["“alarm” is sent over a distance, so the game must call locate_agents."]);
}
