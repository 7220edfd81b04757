import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { Cast, type Loss, PackedEvent, Status } from "ethogram";

import { behaviours, events, load, offer } from "../generated/dungeon.js";
import { dungeon, exported, Goblin, HERO, patchedDungeon } from "./support.js";

test("an export says what it holds and needs", () => {
  using cast = Cast.load(new TextEncoder().encode(exported("dungeon")));
  const description = cast.describe();
  const gait = { name: "Gait", options: ["Creep", "Run"] };
  assert.equal(description.game, "Dungeon");
  assert.deepEqual(description.sensors[5], {
    name: "distance_to",
    type: "number",
    parameters: [{ name: "thing", type: "thing" }],
    isReported: false,
    isNeeded: true,
  });
  assert.deepEqual(description.actions[0], {
    name: "go_to",
    isLasting: true,
    parameters: [
      { name: "place", type: "position" },
      { name: "gait", type: gait },
    ],
    outputs: [],
    isReported: true,
    isNeeded: true,
  });
  assert.deepEqual(description.events, [
    { name: "alarm", fields: [{ name: "place", type: "position" }], isOwn: false, isNeeded: true },
  ]);
  const [goblin, ogre] = description.behaviours;
  assert.deepEqual([goblin?.variants, goblin?.hasTeam, ogre?.name], [["Elite"], false, "Ogre"]);
  assert.deepEqual(goblin?.variables[0], {
    name: "flees at",
    type: "number",
    initial: 35,
    range: [0, 100],
    isParameter: true,
    isPerThing: false,
  });
});

test("all that a game lacks is reported together", () => {
  using cast = Cast.load(exported("dungeon"));
  const lacking = { ...offer, sensors: offer.sensors?.slice(1) ?? [], events: [] };
  assert.throws(() => cast.bind(lacking), { code: "mismatch", message: /event “alarm”.*\n.*sensor “health”/ });
  assert.throws(() => cast.agent(), { code: "wrongArgument", message: /bound to no game/ });
});

test("an offer can have another order than the export", () => {
  // The export's second option, with which a goblin answers an alarm, is then the offer's first.
  using cast = Cast.load(exported("dungeon").replace(/"Creep",\s*"Run"/, '"Run", "Creep"'));
  using bound = cast.bind({
    ...offer,
    sensors: [...(offer.sensors ?? [])].reverse(),
    actions: [...(offer.actions ?? [])].reverse(),
  });
  const goblin = new Goblin(7, bound);
  goblin.agent.tick(0.1, [events.alarm.make(bound, { place: { x: 8, y: 9 } })]);
  assert.equal(goblin.deeds.at(-1), "Creep to 8, 9, 0");
});

test("variants and parameters go by name", () => {
  const { name, variants, parameters } = behaviours.goblin;
  using agent = dungeon.agent(name, { variant: variants.elite, seed: 2n ** 63n });
  assert.deepEqual([agent.behaviourName(), agent.variantName()], ["Goblin", "Elite"]);
  assert.equal(agent.variable(parameters.fleesAt), 10);
  agent.setVariable(parameters.fleesAt, 500);
  agent.switchVariant();
  assert.deepEqual([agent.variable(parameters.fleesAt), agent.variantName()], [100, ""]);
  agent.resetParameter(parameters.fleesAt);
  assert.equal(agent.variable(parameters.fleesAt), 35);
});

test("an event that one agent sends moves another", () => {
  const sentry = new Goblin();
  sentry.agent.tick(0.1);
  sentry.seen = HERO;
  assert.equal(sentry.agent.tick(0.1), Status.Running);
  assert.ok(sentry.sent[0]);
  const [event, audience] = sentry.sent[0];
  assert.deepEqual(audience, { reach: "nearby", distance: 15 });
  assert.deepEqual(events.alarm.read(dungeon, event), { place: { x: 4, y: 2, z: 0.5 } });

  const carried = new PackedEvent(event.sentBy(-3).bytes);
  assert.deepEqual([event.sender, carried.sender], [null, -3]);
  const friend = new Goblin();
  friend.agent.tick(0.1, [carried]);
  assert.equal(friend.deeds.at(-1), "Run to 4, 2, 0.5");
});

test("an event's name can be taken for a shorter one", () => {
  const event = dungeon.makeEvent("alarm.loud", [{ x: 1, y: 2 }]);
  assert.deepEqual(dungeon.readEvent(event), { name: "alarm", fields: [{ x: 1, y: 2, z: 0 }] });
});

test("a restored agent and a copy carry on as the first does", () => {
  const first = new Goblin();
  first.agent.tick(0.1);
  assert.deepEqual(first.agent.runningActions(), [{ name: "go_to", handle: first.errand }]);
  const twins = [dungeon.restore(first.agent.save()), first.agent.copy()].map((agent) =>
    Object.assign(new Goblin(), { agent }),
  );
  first.deeds.length = 0;
  for (const goblin of [first, ...twins]) {
    goblin.hitPoints = 5;
    goblin.agent.attach(goblin).tick(0.1);
    assert.deepEqual(goblin.deeds, ["stop", "Ouch!", "Run to 1, 1, 0"]);
    assert.deepEqual(goblin.agent.save(), first.agent.save());
  }
});

test("a restore tells what a patch has taken away", () => {
  const goblin = new Goblin();
  goblin.agent.tick(0.1);
  using patched = load(patchedDungeon);
  const losses: Loss[] = [];
  patched.restore(goblin.agent.save(), losses).dispose();
  const loss = losses.find(({ kind }) => kind === "action");
  assert.deepEqual([loss?.handle, loss?.member], [goblin.errand, 0]);
  assert.match(loss?.message ?? "", /go_to/);
});

test("a reload stops what is gone, and runs what is new", () => {
  const goblin = new Goblin();
  goblin.agent.tick(0.1);
  using patched = load(patchedDungeon);
  goblin.agent.reload(patched);
  assert.equal(goblin.deeds.at(-1), "stop");
  goblin.seen = HERO;
  goblin.agent.tick(0.1);
  assert.ok(goblin.deeds.includes("Supper!"));
});

test("the editor opens a recording", () => {
  const { agent } = new Goblin();
  agent.startRecording();
  const pieces = [1, 200].map((ticks) => {
    for (let tick = 0; tick < ticks; tick += 1) agent.tick(0.1);
    return agent.takeRecording();
  });
  agent.stopRecording();
  agent.tick(0.1);
  assert.equal(agent.takeRecording().length, 0);

  const file = "target/goblin.recording";
  writeFileSync(file, Buffer.concat(pieces));
  const command = ["check", file, "--project", "../../samples/dungeon.ethogram.json", "--json"];
  assert.match(execFileSync(process.env.ETHOGRAM ?? "ethogram", command, { encoding: "utf8" }), /"ticks": *201/);
});
