// What a game offers to behaviours. `ethogram export --format typescript` writes one for a game model.

import type { Declared, Given, Handle, Status, Thing } from "./value.js";

export type { Declared };

/** Each function is first given the body that is attached to the agent. Arguments come in their declared order. */
export interface Offer<Game> {
  readonly sensors?: readonly OfferedSensor<Game>[];
  readonly actions?: readonly OfferedAction<Game>[];
  readonly events?: readonly OfferedEvent[];
}

export interface OfferedSensor<Game> extends Declared {
  readonly parameters?: readonly Declared[];
  /** It must have no effects. A long list is asked for twice. */
  readonly read: (game: Game, ...values: never[]) => Given | Iterable<Thing>;
}

export type OfferedAction<Game> = InstantAction<Game> | LastingAction<Game>;

export interface ActionSignature<Game> {
  readonly name: string;
  readonly parameters?: readonly Declared[];
  readonly outputs?: readonly OfferedOutput<Game>[];
}

export interface InstantAction<Game> extends ActionSignature<Game> {
  /** Answers whether it succeeded. */
  readonly perform: (game: Game, handle: Handle, ...values: never[]) => boolean;
}

export interface LastingAction<Game> extends ActionSignature<Game> {
  readonly start: (game: Game, handle: Handle, ...values: never[]) => Status;
  /** Carries on with a run that was running in the last tick. */
  readonly update: (game: Game, handle: Handle) => Status;
  /** Interrupts a run. One that has answered success or failure is not stopped. */
  readonly stop: (game: Game, handle: Handle) => void;
}

export interface OfferedOutput<Game> extends Declared {
  /** It is asked of the run that has just succeeded. */
  readonly read: (game: Game, handle: Handle) => Given;
}

export interface OfferedEvent {
  readonly name: string;
  readonly fields?: readonly Declared[];
}
