// Game models whose names and texts would break careless code. That their TypeScript compiles is half the test.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Status } from "ethogram";

import * as awkward from "../generated/awkward.js";
import * as treacherous from "../generated/treacherous.js";
import { dungeon, exported } from "./support.js";

function seeker(told: unknown[]): awkward.Game {
  return {
    class: () => true,
    class2: () => 0,
    send2: () => awkward.Noise.Loud,
    things: (reach) => Array(reach).keys(),
    startFind: () => ({ x: 0, y: 0 }),
    errno: () => null,
    startFind2: (_, words) => (told.push(words), Status.Running),
    updateFind: () => Status.Success,
    stopFind: () => undefined,
    findSpot: () => Number.MAX_SAFE_INTEGER,
    abandon: (howMany) => told.push(howMany) > 0,
  };
}

test("any names work with long lists, texts and outputs", () => {
  using cast = awkward.load(exported("awkward"));
  const { name, variants } = awkward.behaviours.nameE;
  const told: unknown[] = [];
  using agent = cast.agent(name, { variant: variants.name }).attach(seeker(told));
  assert.equal(agent.behaviourName(), 'name "??/" é');
  assert.deepEqual([agent.tick(0.1), agent.tick(0.1), agent.status()], ["running", "success", "success"]);
  assert.deepEqual(told, [1000, "é??/"]);
  assert.equal(agent.variable("found"), Number.MAX_SAFE_INTEGER);

  const noise = awkward.events.noise.make(cast, { make: awkward.Noise.Loud, event: -3 });
  assert.deepEqual(awkward.events.noise.read(cast, noise), { make: "Loud", event: -3 });
  assert.equal(awkward.events.new_.read(cast, noise), undefined);
  assert.equal(dungeon.readEvent(noise), undefined);
});

test("things get their present numbers, or all keep their old ones", () => {
  using cast = awkward.load(exported("awkward"));
  using agent = cast.agent();
  agent.setVariableFor("trust", 5, 2.5);
  agent.setVariableFor("trust", -6, 1);
  assert.throws(() => agent.setVariableFor("trust", 7, 1), /is full/);

  const clumsy = (saved: number) => (saved === 5 ? 50 : assert.fail("tripped"));
  assert.throws(() => agent.mapThings(clumsy), /tripped/);
  assert.deepEqual(agent.thingsOf("trust"), [5, -6]);

  const asked = new Map<number, bigint>();
  agent.mapThings((saved, exactly) => (asked.set(saved, exactly), saved === 5 ? 50 : null));
  assert.equal(asked.get(-6), 2n ** 64n - 6n);
  assert.deepEqual([agent.thingsOf("trust"), agent.variableFor("trust", 50)], [[50], 2.5]);
});

test("the names that every object has are ordinary ones", () => {
  const { behaviours, events, Object2, sensors } = treacherous;
  assert.deepEqual(Object.values(Object2), ["__proto__", "proto", "constructor", '"]; throw 1; //${0}']);
  assert.deepEqual(Object.keys(sensors), ["proto", "constructor_", "new_", "mood", "valueOf_"]);

  using cast = treacherous.load(exported("treacherous"));
  const told: unknown[] = [];
  const states: string[] = [];
  const { name, variants, parameters } = behaviours.proto;
  using agent = cast.agent(name, { variant: variants.constructor_ }).attach({
    proto: () => Object2.Proto,
    constructor_: (option, flag) => (told.push(option, flag), 2 ** 24 + 1),
    new_: () => 12,
    mood: () => Object2.Throw10,
    valueOf_: () => ({ x: 1, y: 2, z: 3 }),
    toString_: (...values) => told.push(...values) > 0,
    toStringProto: () => Object2.Constructor,
    log2: () => false,
    log: (message) => told.push(message),
    send: (event, audience) => told.push(events.proto.read(cast, event), audience),
    observe: (happening, part, state) => part === "innermostState" && states.push(`${state} ${happening}`),
  });
  assert.equal(agent.variable(parameters.prototype), 4);
  agent.tick(0.1);
  assert.deepEqual(told, [
    "Begun",
    { proto: "proto", constructor_: { x: 1, y: 2, z: 3 } },
    { reach: "thing", thing: 12 },
    "undefined",
    true,
    Object2.Throw10,
    2 ** 24 + 5,
  ]);
  assert.equal(states[0], "toString began");
  assert.equal(agent.variable("hasOwnProperty"), "constructor");
  agent.setVariable("hasOwnProperty", "__proto__");
  assert.equal(agent.variable("hasOwnProperty"), "__proto__");
  assert.throws(() => agent.setVariable("hasOwnProperty", "toString"), { code: "wrongType", message: /one of/ });
  assert.throws(() => agent.variable("__proto__"), { code: "unknownName" });
});
