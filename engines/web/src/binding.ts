// An offer's functions, by the numbers with which the library asks for them.

import type { Description } from "./description.js";
import { EthogramError } from "./error.js";
import type { Offer, OfferedAction } from "./offer.js";
import { type Declared, type Handle, itemAt, Status, type Value, wrongType } from "./value.js";

// The game's functions have been checked against the export, and their answers are checked as they come.
type Reader = (game: object, ...values: Value[]) => unknown;
type Runner = (game: object, handle: Handle, ...values: Value[]) => unknown;

export interface BoundSensor extends Declared {
  readonly parameters: readonly Declared[];
  readonly read: Reader;
}

export interface BoundAction {
  readonly name: string;
  readonly parameters: readonly Declared[];
  readonly outputs: readonly (Declared & { readonly read: Runner })[];
  readonly start: Runner;
  readonly update: Runner;
  readonly stop: Runner;
}

export interface Binding {
  readonly description: Description;
  readonly sensors: readonly BoundSensor[];
  readonly actions: readonly BoundAction[];
}

function offered(given: unknown, role: string, name: string): Reader & Runner {
  if (typeof given === "function") return given as Reader & Runner;
  throw new EthogramError("wrongArgument", `The offer has no function \`${role}\` for “${name}”.`);
}

function runnersOf(action: OfferedAction<never>): Pick<BoundAction, "start" | "update" | "stop"> {
  const { name } = action;
  if (!("perform" in action)) {
    return {
      start: offered(action.start, "start", name),
      update: offered(action.update, "update", name),
      stop: offered(action.stop, "stop", name),
    };
  }
  const perform = offered(action.perform, "perform", name);
  const start: Runner = (game, handle, ...values) => {
    const succeeded = perform(game, handle, ...values);
    if (typeof succeeded !== "boolean") throw wrongType({ name, type: "yesNo" }, succeeded);
    return succeeded ? Status.Success : Status.Failure;
  };
  return { start, update: () => Status.Failure, stop: () => undefined };
}

/** The description must be that of a cast that is bound to the offer. */
export function bindingOf(offer: Offer<never>, description: Description): Binding {
  const sensors = (offer.sensors ?? []).map((sensor, place) => {
    const { name, type, parameters } = itemAt(description.sensors, place);
    return { name, type, parameters: [...parameters], read: offered(sensor.read, "read", name) };
  });
  const actions = (offer.actions ?? []).map((action, place) => {
    const described = itemAt(description.actions, place);
    const outputs = (action.outputs ?? []).map((output, index) => {
      const { name, type } = itemAt(described.outputs, index);
      return { name, type, read: offered(output.read, "read", name) };
    });
    return { name: described.name, parameters: [...described.parameters], outputs, ...runnersOf(action) };
  });
  return { description, sensors, actions };
}
