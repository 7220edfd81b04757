import type { Cast } from "ethogram";

import { behaviours, type Game } from "../generated/dungeon.js";
import { type Spot, stepTowards } from "./geometry.js";
import { HERO, Monster, type Surroundings } from "./monster.js";

const HERO_METRES_A_SECOND = 5;

const { goblin, ogre } = behaviours;
const LAIRS = [
  { x: 10, y: 4, behaviour: goblin.name, variant: "" },
  { x: 17, y: 3, behaviour: goblin.name, variant: goblin.variants.elite },
  { x: 11, y: 13, behaviour: goblin.name, variant: "" },
  { x: 21, y: 12, behaviour: ogre.name, variant: "" },
];

export class World implements Surroundings {
  readonly hero: Spot = { x: 2, y: 8 };
  heroGoal: Spot = { ...this.hero };
  readonly monsters: readonly Monster[];

  constructor(cast: Cast<Game>) {
    this.monsters = LAIRS.map(({ x, y, behaviour, variant }, place) => {
      const agent = cast.agent(behaviour, { variant, seed: place });
      return new Monster(this, HERO + 1 + place, { x, y }, agent);
    });
  }

  advance(seconds: number): void {
    stepTowards(this.hero, this.heroGoal, HERO_METRES_A_SECOND * seconds);
    for (const monster of this.monsters) monster.advance(seconds);
  }

  reload(cast: Cast<Game>): void {
    for (const monster of this.monsters) monster.agent.reload(cast);
  }
}
