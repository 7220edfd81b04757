// All that an export holds and needs, as plain data.

import type { Choice, Declared, Value } from "./value.js";

export interface Description {
  /** The name of the game model. */
  readonly game: string;
  readonly choices: readonly Choice[];
  /** Of a bound cast, these and the actions are in the offer's order. */
  readonly sensors: readonly SensorDescription[];
  readonly actions: readonly ActionDescription[];
  readonly events: readonly EventDescription[];
  /** The project's main one is first. */
  readonly behaviours: readonly BehaviourDescription[];
}

export interface SensorDescription extends Declared {
  readonly parameters: readonly Declared[];
  /** Whether the game must report its changes to a crowd. */
  readonly isReported: boolean;
  /** Whether any behaviour uses it. */
  readonly isNeeded: boolean;
}

export interface ActionDescription {
  readonly name: string;
  readonly isLasting: boolean;
  readonly parameters: readonly Declared[];
  readonly outputs: readonly OutputDescription[];
  /** Whether the game must report its end to a crowd. */
  readonly isReported: boolean;
  /** Whether any behaviour uses it. */
  readonly isNeeded: boolean;
}

export interface OutputDescription extends Declared {
  /** Whether any behaviour uses it. */
  readonly isNeeded: boolean;
}

export interface EventDescription {
  readonly name: string;
  readonly fields: readonly Declared[];
  /** Whether it is the project's own, which a game need only pass on. */
  readonly isOwn: boolean;
  /** Whether the game must offer it. */
  readonly isNeeded: boolean;
}

export interface BehaviourDescription {
  readonly name: string;
  readonly variants: readonly string[];
  /** Its own, and then those that all behaviours share. */
  readonly variables: readonly VariableDescription[];
  /** Whether it is an intention table with a team. */
  readonly hasTeam: boolean;
}

export interface VariableDescription extends Declared {
  /** What it starts as, with no variant. */
  readonly initial: Value;
  /** The ends are infinite if it has none. */
  readonly range: readonly [least: number, most: number];
  /** Whether variants can give it values. */
  readonly isParameter: boolean;
  /** Whether it has a value for each thing. */
  readonly isPerThing: boolean;
}
