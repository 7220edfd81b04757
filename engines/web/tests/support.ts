// What the tests share: the exports, and a goblin that notes all that it is told.

import { readFileSync } from "node:fs";

import { type Agent, type Audience, type Cast, type Handle, init, type PackedEvent } from "ethogram";
import { type Point, type Position, Status, type Thing } from "ethogram";

import { type Gait, type Game, load } from "../generated/dungeon.js";

await init();

export const HERO = 9;

export function exported(name: string): string {
  return readFileSync(`generated/${name}.json`, "utf8");
}

export const dungeon = load(exported("dungeon"));

/** Its goblins shout something else, and the two ways in which they prowl are other nodes. */
export const patchedDungeon = exported("dungeon")
  .replace("Intruder!", "Supper!")
  .replaceAll("f0y3m7ce5q", "f0y3m7ce5z")
  .replaceAll("j8v2b6tw1h", "j8v2b6tw1z");

export class Goblin implements Game {
  agent: Agent<Game>;
  hitPoints = 100;
  seen: Thing | null = null;
  errand: Handle = 0n;
  readonly deeds: string[] = [];
  readonly sent: [PackedEvent, Audience][] = [];
  /** Is run first in each sensor and action. */
  meddle: ((call: string) => void) | undefined;

  constructor(seed = 7, cast: Cast<Game> = dungeon) {
    this.agent = cast.agent("Goblin", { seed }).attach(this);
  }

  #answer<Answer>(call: string, answer: Answer): Answer {
    this.meddle?.(call);
    return answer;
  }

  #do<Answer>(deed: string, answer: Answer): Answer {
    this.meddle?.(deed);
    this.deeds.push(deed);
    return answer;
  }

  health(): number {
    return this.#answer("health", this.hitPoints);
  }

  lair(): Point {
    return this.#answer("lair", { x: 1, y: 1 });
  }

  hero(): Thing | null {
    return this.#answer("hero", this.seen);
  }

  goblins(): Iterable<Thing> {
    return this.#answer("goblins", [2]);
  }

  positionOf(): Point {
    return this.#answer("position of", { x: 4, y: 2, z: 0.5 });
  }

  distanceTo(): number {
    return this.#answer("distance to", 10);
  }

  startGoTo(handle: Handle, { x, y, z }: Position, gait: Gait): Status {
    this.errand = handle;
    return this.#do(`${gait} to ${x}, ${y}, ${z}`, Status.Running);
  }

  updateGoTo(): Status {
    return this.#answer("update", Status.Running);
  }

  stopGoTo(): void {
    this.#do("stop", undefined);
  }

  startRest(): Status {
    return this.#do("rest", Status.Success);
  }

  updateRest(): Status {
    return Status.Success;
  }

  stopRest(): void {
    this.#do("stop resting", undefined);
  }

  strike(): boolean {
    return this.#do("strike", true);
  }

  shout(words: string): boolean {
    return this.#do(words, true);
  }

  send(event: PackedEvent, audience: Audience): void {
    this.sent.push(this.#answer("send", [event, audience]));
  }
}
