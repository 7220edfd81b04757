// One monster's body: the sensors and actions of the dungeon's game model.

import { type Agent, type Audience, type Handle, type Happening, type PackedEvent, type Part } from "ethogram";
import { type Position, Status, type Thing } from "ethogram";

import { type Game, Gait } from "../generated/dungeon.js";
import { distance, type Spot, stepTowards, withinWalls } from "./geometry.js";

export const HERO = 0;
export const SIGHT_METRES = 5;
export const FULL_HEALTH = 100;
const REACH_METRES = 1.5;
const ARRIVAL_METRES = 1;
const NOWHERE_METRES = 100;
const METRES_A_SECOND = { [Gait.Creep]: 1.2, [Gait.Run]: 3 };
const HEALING_A_SECOND = 15;
const COUNTERBLOW = 14;
const SHOUT_SECONDS = 2;

export interface Surroundings {
  readonly hero: Spot;
  readonly monsters: readonly Monster[];
}

export class Monster implements Game {
  readonly thing: Thing;
  readonly agent: Agent<Game>;
  readonly home: Spot;
  readonly spot: Spot;
  readonly inbox: PackedEvent[] = [];
  hitPoints = FULL_HEALTH;
  /** The designer's name for its state, or for its action if it has no states. */
  doing = "";
  shouted = { words: "", secondsLeft: 0 };
  errand: { place: Spot; gait: Gait } | undefined;
  #isResting = false;
  #hasStates = false;
  readonly #world: Surroundings;

  constructor(world: Surroundings, thing: Thing, home: Spot, agent: Agent<Game>) {
    this.#world = world;
    this.thing = thing;
    this.home = home;
    this.spot = { ...home };
    this.agent = agent.attach(this);
  }

  advance(seconds: number): void {
    this.agent.tick(seconds, this.inbox.splice(0));
    if (this.errand) stepTowards(this.spot, this.errand.place, METRES_A_SECOND[this.errand.gait] * seconds);
    if (this.#isResting) this.hitPoints = Math.min(this.hitPoints + HEALING_A_SECOND * seconds, FULL_HEALTH);
    this.shouted.secondsLeft -= seconds;
  }

  health(): number {
    return this.hitPoints;
  }

  lair(): Spot {
    return this.home;
  }

  hero(): Thing | null {
    return this.distanceTo(HERO) <= SIGHT_METRES ? HERO : null;
  }

  goblins(): Thing[] {
    return this.#others().map((other) => other.thing);
  }

  positionOf(thing: Thing | null): Spot {
    if (thing === HERO) return this.#world.hero;
    return this.#world.monsters.find((monster) => monster.thing === thing)?.spot ?? this.spot;
  }

  distanceTo(thing: Thing | null): number {
    return thing === null ? NOWHERE_METRES : distance(this.spot, this.positionOf(thing));
  }

  startGoTo(_: Handle, place: Position, gait: Gait): Status {
    this.errand = { place: withinWalls(place), gait };
    return this.updateGoTo();
  }

  updateGoTo(): Status {
    if (this.errand && distance(this.spot, this.errand.place) > ARRIVAL_METRES) return Status.Running;
    this.stopGoTo();
    return Status.Success;
  }

  stopGoTo(): void {
    this.errand = undefined;
  }

  startRest(): Status {
    return this.updateRest();
  }

  updateRest(): Status {
    this.#isResting = this.hitPoints < FULL_HEALTH;
    return this.#isResting ? Status.Running : Status.Success;
  }

  stopRest(): void {
    this.#isResting = false;
  }

  /** The hero always parries, and strikes back. */
  strike(target: Thing | null): boolean {
    if (this.distanceTo(target) > REACH_METRES) return false;
    this.hitPoints = Math.max(this.hitPoints - COUNTERBLOW, 0);
    return true;
  }

  shout(words: string): boolean {
    this.shouted = { words, secondsLeft: SHOUT_SECONDS };
    return true;
  }

  send(event: PackedEvent, audience: Audience): void {
    const hears = (other: Monster) => {
      if (audience.reach === "nearby") return distance(this.spot, other.spot) <= audience.distance;
      return audience.reach === "thing" ? other.thing === audience.thing : audience.reach !== "nobody";
    };
    for (const other of this.#others().filter(hears)) other.inbox.push(event.sentBy(this.thing));
  }

  observe(happening: Happening, part: Part, name: string): void {
    if (happening !== "began") return;
    this.#hasStates ||= part === "innermostState";
    if (part === (this.#hasStates ? "innermostState" : "action")) this.doing = name;
  }

  #others(): Monster[] {
    return this.#world.monsters.filter((other) => other !== this);
  }
}
