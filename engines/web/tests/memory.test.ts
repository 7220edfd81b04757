import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { Cast, Crowd, memoryBytes } from "ethogram";

import { events, load } from "../generated/dungeon.js";
import * as squads from "../generated/squads.js";
import { dungeon, exported, Goblin, HERO } from "./support.js";

async function collect(): Promise<void> {
  assert.ok(globalThis.gc, "run Node with --expose-gc");
  for (let pass = 0; pass < 3; pass += 1) {
    globalThis.gc();
    await setTimeout(5);
  }
}

/** The memory may grow at first, until what is freed serves the next round. */
async function assertLevelsOff(round: () => unknown): Promise<void> {
  const sizes = [];
  for (let count = 0; count < 8; count += 1) {
    await round();
    sizes.push(memoryBytes());
  }
  assert.equal(sizes.at(-1), sizes[3], sizes.join());
}

// These come first, while the memory has no spare room to hide a leak in.
test("what is disposed is freed, and calls leave nothing behind", async () => {
  const json = exported("dungeon");
  await assertLevelsOff(() => {
    using cast = load(json);
    using crowd = Crowd.make();
    for (let count = 0; count < 300; count += 1) {
      const goblin = new Goblin(count, cast);
      using agent = goblin.agent;
      agent.tick(0.1, [events.alarm.make(cast, { place: { x: 1, y: 2 } })]);
      cast.restore(agent.save()).dispose();
      goblin.meddle = () => assert.fail("tripped");
      assert.throws(() => agent.tick(0.1, [cast.makeEvent("alarm")]), /tripped/);
      crowd.add(agent);
    }
  });
});

test("what is dropped is freed, even an agent and a body that hold each other, in a crowd", async () => {
  const json = exported("dungeon");
  const litter = () => {
    const cast = load(json);
    const crowd = Crowd.make();
    for (let count = 0; count < 500; count += 1) {
      new Goblin(count, cast).agent.tick(0.1);
      crowd.add(new Goblin(count, cast).agent);
    }
    crowd.tick(0.1);
  };
  await assertLevelsOff(async () => {
    litter();
    await collect();
  });
});

test("a crowd keeps its agents, and an agent its body", async () => {
  using crowd = Crowd.make();
  const join = (goblin: Goblin) => (crowd.add(goblin.agent), goblin.deeds);
  const deeds = join(new Goblin());
  await collect();
  crowd.tick(0.1);
  assert.equal(deeds.length, 1);
});

test("use after disposal throws, and what was made from a cast goes on", () => {
  const cast = squads.load(exported("squads"));
  const agent = cast.agent();
  const team = cast.team();
  const crowd = Crowd.make();
  const uses = [
    [cast, () => cast.describe()],
    [team, () => team.save()],
    [crowd, () => crowd.tick(0.1)],
    [agent, () => agent.variable("flanker")],
  ] as const;
  for (const [resource, use] of uses) {
    use();
    resource[Symbol.dispose]();
    resource.dispose();
    assert.ok(resource.isDisposed);
    assert.throws(use, { name: "EthogramError", code: "disposed" });
  }
});

test("the memory can grow in any callback, and in a getter of an answer", () => {
  const grow = () => {
    const before = memoryBytes();
    while (memoryBytes() === before) hoard.push(Cast.load(exported("dungeon")));
  };
  const hoard: Cast[] = [];
  const [steady, greedy] = [new Goblin(), new Goblin()] as const;
  greedy.meddle = grow;
  greedy.goblins = function* () {
    grow();
    yield 2;
  };
  greedy.positionOf = () => ({
    x: 4,
    get y() {
      grow();
      return 2;
    },
    z: 0.5,
  });
  const saved = steady.agent.save();
  for (const goblin of [steady, greedy]) {
    goblin.agent.tick(0.1);
    goblin.seen = HERO;
    goblin.agent.tick(0.1);
  }
  assert.deepEqual(greedy.deeds, steady.deeds);
  assert.deepEqual(greedy.agent.save(), steady.agent.save());
  assert.deepEqual(dungeon.restore(saved).save(), saved);
  assert.ok(hoard.length > 0);
});
