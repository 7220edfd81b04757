// The cost of a tick, beside the same behaviour written by hand.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Crowd, init } from "ethogram";

import { load, sensors } from "../generated/soldier.js";
import { HandWritten, Soldier } from "./soldier.js";

const AGENTS = 1000;
const FRAMES = 200;
const CHANGES_A_FRAME = AGENTS / 20;
const FRAME_SECONDS = 1 / 60;
const ROUNDS = Number(process.argv[2] ?? 9);

interface Army extends Disposable {
  changed?(soldier: number): void;
  tick(): void;
}

await init();
const cast = load(readFileSync("generated/soldier.json"));
const sensorNumbers = Object.values(sensors);

function byHand(bodies: Soldier[]): Army {
  const minds = bodies.map((body) => new HandWritten(body));
  return {
    tick() {
      for (const mind of minds) mind.tick();
    },
    [Symbol.dispose]: () => undefined,
  };
}

function oneByOne(bodies: Soldier[]) {
  const agents = bodies.map((body) => cast.agent().attach(body));
  return {
    agents,
    tick() {
      for (const agent of agents) agent.tick(FRAME_SECONDS);
    },
    [Symbol.dispose]() {
      for (const agent of agents) agent.dispose();
    },
  };
}

function inCrowd(bodies: Soldier[]): Army {
  const army = oneByOne(bodies);
  const crowd = Crowd.make();
  for (const agent of army.agents) crowd.add(agent);
  return {
    changed(soldier) {
      for (const sensor of sensorNumbers) army.agents[soldier]?.reportChange(sensor);
    },
    tick: () => crowd.tick(FRAME_SECONDS),
    [Symbol.dispose]() {
      crowd.dispose();
      army[Symbol.dispose]();
    },
  };
}

function run(raise: (bodies: Soldier[]) => Army): { nanoseconds: number; checksums: number[] } {
  const bodies = Array.from({ length: AGENTS }, () => new Soldier());
  using army = raise(bodies);
  let state = 1;
  const draw = () => (state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 12;

  const start = process.cpuUsage();
  for (let frame = 0; frame < FRAMES; frame += 1) {
    for (let change = 0; change < CHANGES_A_FRAME; change += 1) {
      const soldier = draw() % AGENTS;
      bodies[soldier]?.give(draw());
      army.changed?.(soldier);
    }
    army.tick();
  }
  // The processor's time, which other programs disturb less than the clock's.
  const { user, system } = process.cpuUsage(start);
  const nanoseconds = ((user + system) * 1000) / (AGENTS * FRAMES);
  return { nanoseconds, checksums: bodies.map((body) => body.checksum) };
}

const handWritten = { title: "Hand-written JavaScript", raise: byHand, least: Infinity };
const contenders = [
  handWritten,
  { title: "`agent.tick`", raise: oneByOne, least: Infinity },
  { title: "In a crowd, with every sensor reported", raise: inCrowd, least: Infinity },
];
const expected = run(byHand).checksums;
for (let round = 0; round < ROUNDS; round += 1) {
  for (const contender of contenders) {
    const { nanoseconds, checksums } = run(contender.raise);
    assert.deepEqual(checksums, expected, `${contender.title} did something else`);
    contender.least = Math.min(contender.least, nanoseconds);
  }
}

console.log("| Contender | ns | ÷ hand-written |\n|---|--:|--:|");
for (const { title, least } of contenders) {
  console.log(`| ${title} | ${least.toFixed(1)} | ${(least / handWritten.least).toFixed(1)} |`);
}
