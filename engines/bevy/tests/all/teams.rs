use bevy_ecs::prelude::*;
use ethogram_bevy::*;
use serde_json::json;

use crate::saves::through_json;
use crate::yard::*;

/// A team has one leader, who must be hungry, and shares its friend.
fn table(gait: &str) -> String {
    export_of(json!({ "table": {
        "intentions": [{ "id": id(1), "name": "Any" }],
        "levels": [{ "id": id(2), "name": "All" }],
        "goals": [{ "id": id(3), "name": "Follow", "is": follow("friend", gait) }],
        "cells": [{ "id": id(4), "intention": id(1), "level": id(2), "goal": id(3), "priority": 1 }],
        "team": {
            "id": id(5),
            "roles": [{ "id": id(6), "variable": "leader", "places": 1, "claim": "hunger > 0" }],
            "shared": ["friend"],
        },
    } }))
}

fn leaders<const N: usize>(yard: &mut Yard, members: [Entity; N]) -> [bool; N] {
    yard.play(3);
    yard.agents(|agents| members.map(|member| agents.variable(member, "leader").unwrap()))
}

#[test]
fn each_team_fills_its_own_role_and_shares_its_own_variables() {
    let mut yard = Yard::new(&table("Run"));
    let members = [1, 1, 2].map(|team| yard.spawn((Team(team), Hunger(1.0))));
    assert_eq!(leaders(&mut yard, members), [true, false, true]);
    let hero = yard.world().spawn_empty().id();
    let friends = |yard: &mut Yard| {
        yard.play(2);
        yard.agents(|agents| members.map(|member| agents.variable::<Option<Entity>>(member, "friend").unwrap()))
    };
    yard.agents(|agents| agents.set_variable(members[0], "friend", Some(hero))).unwrap();
    assert_eq!(friends(&mut yard), [Some(hero), Some(hero), None]);
    yard.world().entity_mut(members[0]).remove::<Team>();
    assert_eq!(leaders(&mut yard, members), [false, true, true]);
    yard.world().despawn(hero);
    assert_eq!(friends(&mut yard), [None; 3]);
}

#[test]
fn a_role_stays_with_its_holder_across_a_reload_and_a_save() {
    let mut yard = Yard::new(&table("Run"));
    let members = [1, 2].map(|number| yard.spawn((ThingNumber(number), Team(1), Hunger(number as f32 - 1.0))));
    assert_eq!(leaders(&mut yard, members), [false, true]);
    yard.world().entity_mut(members[0]).insert(Hunger(1.0));
    yard.reload(&table("Creep"));
    assert_eq!(leaders(&mut yard, members), [false, true]);
    let saved = through_json(&mut yard);

    let mut yard = Yard::new(&table("Creep"));
    let members = [1, 2].map(|number| yard.spawn((ThingNumber(number), Team(1), Hunger(1.0))));
    yard.world().restore_agents(&saved, |_| None).unwrap();
    assert_eq!(leaders(&mut yard, members), [false, true]);
    yard.world().despawn(members[1]);
    assert_eq!(leaders(&mut yard, [members[0]]), [true]);
}
