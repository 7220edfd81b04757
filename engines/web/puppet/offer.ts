// An offer of all that an export declares, in its own order, which passes each call to the bench.

import { type ActionDescription, type Declared, type Description, type Handle, type Offer } from "ethogram";
import { type OfferedAction, type OfferedSensor, type SensorDescription, Status, type Value } from "ethogram";

import { ask, say } from "./lines.js";
import { thingOf, valueOf, wordOf } from "./words.js";

export const STATUSES = [Status.Running, Status.Success, Status.Failure];

export function wordsOf(values: readonly Value[], declared: readonly Declared[]): string[] {
  return values.map((value, place) => wordOf(value, declared[place]?.type ?? "thing"));
}

function statusOf(word: string): Status {
  const status = STATUSES[Number(word)];
  if (!status) throw new Error(`“${word}” is no status.`);
  return status;
}

function offeredSensor(sensor: SensorDescription, place: number): OfferedSensor<object> {
  const read = (_: object, ...values: Value[]) => {
    const words = wordsOf(values, sensor.parameters);
    if (sensor.type !== "things") return valueOf(ask("sense", place, ...words), sensor.type);
    const things = ask("list", place, ...words).split(" ");
    return things.filter(Boolean).map(thingOf);
  };
  return { ...sensor, read };
}

function offeredAction({ name, parameters, ...action }: ActionDescription, place: number): OfferedAction<object> {
  const outputs = action.outputs.map((output, index) => ({
    ...output,
    read: (_: object, handle: Handle) => valueOf(ask("output", place, handle, index), output.type),
  }));
  const start = (_: object, handle: Handle, ...values: Value[]) =>
    statusOf(ask("start", place, handle, ...wordsOf(values, parameters)));
  if (!action.isLasting)
    return { name, parameters, outputs, perform: (...given) => start(...given) !== Status.Failure };
  return {
    name,
    parameters,
    outputs,
    start,
    update: (_, handle) => statusOf(ask("update", place, handle)),
    stop: (_, handle) => {
      say("stop", place, handle);
    },
  };
}

export function offerOf(description: Description): Offer<object> {
  return {
    sensors: description.sensors.map(offeredSensor),
    actions: description.actions.map(offeredAction),
    events: description.events.filter((event) => !event.isOwn),
  };
}
