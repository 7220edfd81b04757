import assert from "node:assert/strict";
import { test } from "node:test";

import { Cast, type ErrorCode, EthogramError, PackedEvent } from "ethogram";

import { load, offer } from "../generated/dungeon.js";
import { dungeon, exported, Goblin, HERO, patchedDungeon } from "./support.js";

function thrownBy(work: () => unknown): unknown {
  try {
    work();
  } catch (thrown) {
    return thrown;
  }
  return assert.fail("nothing was thrown");
}

function throwing(thrown: unknown): never {
  throw thrown;
}

/** One that is about to stop, shout, send, list and start. */
function startled(): Goblin {
  const goblin = new Goblin();
  goblin.agent.tick(0.1);
  goblin.seen = HERO;
  return goblin;
}

test("what any callback throws reaches the caller, and the agent carries on", () => {
  const calls: string[] = [];
  const steady = startled();
  steady.meddle = (call) => calls.push(call);
  steady.agent.tick(0.1);
  for (const call of ["health", "stop", "Intruder!", "send", "goblins", "Run to 4, 2, 0.5"]) {
    assert.ok(calls.includes(call), call);
  }

  for (const clumsyCall of calls) {
    const goblin = startled();
    const before = goblin.agent.save();
    const error = new Error(clumsyCall);
    goblin.meddle = (call) => call === clumsyCall && throwing(error);
    assert.equal(
      thrownBy(() => goblin.agent.tick(0.1)),
      error,
    );
    assert.deepEqual(goblin.agent.save(), before);
    goblin.meddle = undefined;
    goblin.agent.tick(0.1);
    assert.equal(goblin.deeds.at(-1), "Run to 4, 2, 0.5");
  }
});

test("anything can be thrown, and many thousands of times", () => {
  const goblin = new Goblin();
  // Each unwinding would lose some of the module's stack.
  for (let round = 0; round < 5000; round += 1) {
    const thrown = [undefined, null, 0, "tripped"][round % 4];
    goblin.meddle = () => throwing(thrown);
    assert.equal(
      thrownBy(() => goblin.agent.tick(0.1)),
      thrown,
    );
  }
  const recurse = (): number => recurse() + 1;
  goblin.meddle = recurse;
  assert.throws(() => goblin.agent.tick(0.1), RangeError);
  goblin.meddle = undefined;
  assert.equal(goblin.agent.tick(0.1), "running");
});

test("a stop and a reload are completed though the body throws", () => {
  const stopped = startled();
  stopped.meddle = () => throwing(new Error("tripped"));
  assert.throws(() => stopped.agent.stop(), /tripped/);
  assert.deepEqual(stopped.agent.runningActions(), []);

  // The new offer has other numbers, so the agent must have taken it up.
  using patch = Cast.load(patchedDungeon);
  using patched = patch.bind({ ...offer, actions: [...(offer.actions ?? [])].reverse() });
  const reloaded = startled();
  reloaded.meddle = stopped.meddle;
  assert.throws(() => reloaded.agent.reload(patched), /tripped/);
  reloaded.meddle = undefined;
  reloaded.agent.tick(0.1);
  assert.ok(reloaded.deeds.includes("Supper!"));
});

test("a callback can tick another agent, and catch what that throws", () => {
  const outer = startled();
  const inner = startled();
  const clumsy = startled();
  clumsy.meddle = () => throwing(new Error("tripped"));
  outer.meddle = () => {
    inner.agent.tick(0.1, [dungeon.makeEvent("alarm")]);
    assert.throws(() => clumsy.agent.tick(0.1), /tripped/);
  };
  const alone = startled();
  alone.agent.tick(0.1);
  outer.agent.tick(0.1);
  assert.deepEqual(outer.deeds, alone.deeds);
  assert.ok(inner.deeds.includes("Intruder!"));

  outer.meddle = () => clumsy.agent.tick(0.1);
  assert.throws(() => outer.agent.tick(0.1), /tripped/);
});

test("a callback cannot use or dispose its own agent", () => {
  const goblin = new Goblin();
  const { agent } = goblin;
  for (const meddle of [() => agent.tick(0.1), () => agent.variable("last_seen"), () => agent.dispose()]) {
    goblin.meddle = meddle;
    assert.throws(() => agent.tick(0.1), { code: "busy" });
  }
  goblin.meddle = undefined;
  assert.equal(agent.tick(0.1), "running");
});

test("an answer of the wrong type names the sensor or action", () => {
  const answers: [string, unknown, RegExp][] = [
    ["health", "100", /“health” needs a number, and was given “100”/],
    ["health", Promise.resolve(100), /a promise/],
    ["hero", undefined, /“hero” needs a thing/],
    ["hero", 1.5, /“hero” needs a thing/],
    ["positionOf", [4, 2], /“position_of” needs a position/],
    ["goblins", 2, /“goblins” needs an iterable/],
    ["goblins", [{}], /“goblins” needs an iterable/],
    ["shout", undefined, /“shout” needs true or false/],
    ["startGoTo", true, /“go_to” must answer a Status/],
  ];
  for (const [method, answer, message] of answers) {
    const goblin = Object.assign(startled(), { [method]: () => answer });
    assert.throws(() => goblin.agent.tick(0.1), { code: "wrongType", message });
  }
});

test("a wrong argument is refused, and does no harm", () => {
  const { agent } = new Goblin();
  const wrong = (value: unknown) => value as never;
  const mistakes: [ErrorCode, () => unknown][] = [
    ["badExport", () => load("<!doctype html>")],
    ["badExport", () => load("")],
    ["badExport", () => load("[".repeat(100_000))],
    ["mismatch", () => load(exported("awkward"))],
    ["wrongArgument", () => load(wrong({}))],
    ["wrongArgument", () => dungeon.bind({ sensors: [{ name: "a", type: wrong("toString"), read: () => 0 }] })],
    ["wrongArgument", () => dungeon.bind({ ...offer, actions: [...(offer.actions ?? []), wrong({ name: "a" })] })],
    ["unknownName", () => dungeon.agent("Dragon")],
    ["unknownName", () => dungeon.agent("Goblin", { variant: "Timid" })],
    ["wrongArgument", () => dungeon.agent("Goblin\0")],
    ["wrongArgument", () => dungeon.agent("Goblin", { seed: 0.5 })],
    ["wrongArgument", () => dungeon.agent().tick(0.1)],
    ["badSave", () => dungeon.restore(agent.save().subarray(1))],
    ["wrongArgument", () => dungeon.restore(wrong("save"))],
    ["unknownName", () => dungeon.makeEvent("silence")],
    ["wrongType", () => dungeon.makeEvent("alarm", [3])],
    ["wrongArgument", () => dungeon.makeEvent("alarm", [{ x: 0, y: 0 }, 3])],
    ["wrongArgument", () => new PackedEvent(new Uint8Array(3))],
    ["wrongArgument", () => agent.attach(wrong(null))],
    ["wrongArgument", () => agent.tick(-1)],
    ["wrongArgument", () => agent.tick(NaN)],
    ["wrongArgument", () => agent.tick(wrong(1n))],
    ["wrongArgument", () => agent.tick(0.1, [wrong("alarm")])],
    ["wrongArgument", () => agent.reportEnd(wrong(1), true)],
    ["wrongArgument", () => agent.pollEvery(70_000)],
    ["unknownName", () => agent.setVariable("courage", 1)],
    ["wrongType", () => agent.setVariable("flees at", NaN)],
  ];
  for (const [code, mistake] of mistakes) {
    assert.throws(mistake, (error) => error instanceof EthogramError && error.code === code, String(mistake));
  }
  assert.equal(agent.tick(0.1), "running");
});
