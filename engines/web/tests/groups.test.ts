// Crowds and teams.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Cast, Crowd, type Given, type Loss, type Offer, Status, type Type } from "ethogram";

import { events, load, sensors } from "../generated/dungeon.js";
import { dungeon, exported, Goblin, HERO } from "./support.js";

class Horde {
  crowd = Crowd.make();
  readonly goblins = [0, 1, 2].map((seed) => new Goblin(seed));
  readonly byKey = new Map(this.goblins.map((goblin) => [this.crowd.add(goblin.agent), goblin]));

  saveAndRestore(): void {
    using saved = this.crowd;
    const { crowd, agents } = dungeon.restoreCrowd(saved.save());
    crowd.mapThings((thing) => thing);
    this.crowd = crowd;
    for (const [key, goblin] of this.byKey) {
      goblin.agent.dispose();
      goblin.agent = agents.get(key)?.attach(goblin) ?? assert.fail("an agent is lost");
    }
  }
}

test("a crowd leaves out an agent whose behaviour is gone, and says which", () => {
  const { crowd, byKey } = new Horde();
  const ogre = crowd.add(dungeon.agent("Ogre"));
  const goblinsAlone = load(exported("goblin"));
  const losses: Loss[] = [];
  assert.deepEqual([...goblinsAlone.restoreCrowd(crowd.save(), losses).agents.keys()], [...byKey.keys()]);
  assert.deepEqual(
    losses.map(({ kind, handle }) => [kind, handle]),
    [["agent", ogre]],
  );
  const ogres = Crowd.make();
  ogres.add(dungeon.agent("Ogre"));
  assert.throws(() => goblinsAlone.restoreCrowd(ogres.save()), { code: "badSave" });
});

test("a crowd's agents sleep until they are told of something", () => {
  const { crowd, goblins } = new Horde();
  const [first, second, third] = goblins as [Goblin, Goblin, Goblin];
  const settle = () => [1, 2, 3].map(() => crowd.tick(0.01));
  assert.deepEqual(settle(), [3, 3, 0]);
  assert.deepEqual(first.agent.waits(), { rest: "asleep", dueInSeconds: Infinity });

  first.hitPoints = 5;
  first.agent.reportChange(sensors.health);
  second.agent.send(events.alarm.make(dungeon, { place: { x: 8, y: 9 } }));
  third.agent.reportEnd(third.errand, true);
  settle();
  assert.ok(first.deeds.includes("Ouch!"));
  assert.equal(second.deeds.at(-1), "Run to 8, 9, 0");
  assert.ok(third.agent.waits().dueInSeconds <= 2);

  third.seen = HERO;
  crowd.reportChangeToAll(sensors.hero);
  crowd.setLimit(1);
  assert.deepEqual(settle(), [1, 1, 1]);
  crowd.setLimit(0);
  settle();
  assert.equal(third.agent.waits().rest, "polling");
  third.agent.pollEvery(3);
  settle();
  assert.deepEqual(settle().sort(), [0, 0, 1]);
});

test("a crowd does the same across saves", () => {
  const plain = new Horde();
  const saved = new Horde();
  for (let frame = 0; frame < 30; frame += 1) {
    for (const goblin of [...plain.goblins, ...saved.goblins]) {
      if (frame % 4 === 3) goblin.agent.reportEnd(goblin.errand, true);
    }
    if (frame % 5 === 0) saved.saveAndRestore();
    plain.crowd.tick(0.5);
    saved.crowd.tick(0.5);
  }
  const deedsOf = (horde: Horde) => horde.goblins.map((goblin) => goblin.deeds);
  assert.deepEqual(deedsOf(saved), deedsOf(plain));
  assert.ok(deedsOf(plain).every((deeds) => deeds.length > 3));
});

test("one body that throws costs the rest of a crowd nothing", () => {
  const { crowd, goblins } = new Horde();
  const [clumsy] = goblins as [Goblin];
  const counts = () => goblins.map((goblin) => goblin.deeds.length);
  clumsy.meddle = () => assert.fail("tripped");
  assert.throws(() => crowd.tick(0.1), /tripped/);
  assert.deepEqual(counts(), [0, 1, 1]);
  clumsy.meddle = undefined;
  crowd.tick(0.1);
  assert.deepEqual(counts(), [1, 1, 1]);
});

test("an agent leaves its crowd when it or the crowd is disposed, even in a tick", () => {
  const { crowd, goblins } = new Horde();
  const [killer, victim, witness] = goblins as [Goblin, Goblin, Goblin];
  killer.meddle = () => victim.agent.dispose();
  crowd.tick(0.1);
  assert.deepEqual([victim.deeds.length, witness.deeds.length], [0, 1]);

  assert.throws(() => killer.agent.tick(0.1), /in a crowd/);
  killer.agent.leaveCrowd();
  assert.equal(killer.agent.tick(0.1), "running");
  crowd.dispose();
  assert.equal(witness.agent.tick(0.1), "running");
});

/** For a member that always sees the monster, and has 80 of every number. */
function ninjaOffer(cast: Cast): Offer<object> {
  const answers = new Map<Type, Given | number[]>([
    ["yesNo", true],
    ["thing", 9],
    ["things", []],
    ["position", { x: 0, y: 0 }],
  ]);
  const description = cast.describe();
  const succeed = () => Status.Success;
  const lasting = { start: succeed, update: succeed, stop: succeed };
  return {
    sensors: description.sensors.map((sensor) => ({
      ...sensor,
      read: () => answers.get(sensor.type) ?? (sensor.name === "stance_of" ? 0 : 80),
    })),
    actions: description.actions.map(({ name, parameters, isLasting }) => ({
      name,
      parameters,
      ...(isLasting ? lasting : { perform: () => true }),
    })),
    events: description.events.filter((event) => !event.isOwn),
  };
}

test("a team learns, and keeps that in a save", () => {
  using loaded = Cast.load(exported("squads"));
  using cast = loaded.bind(ninjaOffer(loaded));
  const table = "Learning member";
  assert.throws(() => cast.team("Fight"), { code: "unknownName" });
  using team = cast.team(table, { seed: 3 });
  using agent = cast.agent(table).attach({});
  team.clearExperience();
  assert.deepEqual(team.experience(), []);

  agent.setVariable("uses_learning", true);
  for (let frame = 0; frame < 40; frame += 1) {
    team.consult(1, agent);
    team.revise(0.5);
    team.instruct(1, agent);
    agent.tick(0.5);
  }
  team.seeOff(1, agent);
  const mean = team.experience().find((lesson) => lesson.column !== null);
  assert.deepEqual([mean?.intention, mean?.column], ["Monster is secure", "High power"]);

  using restored = cast.restoreTeam(table, team.save());
  const asked: number[] = [];
  restored.mapThings((saved) => (asked.push(saved), saved + 1));
  assert.ok(asked.includes(1));
  assert.deepEqual(restored.experience(), team.experience());
});
