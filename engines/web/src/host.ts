// The callbacks of a tick. Nothing that a game throws may unwind through WebAssembly, which would skip Rust's cleaning
// up. So each keeps what was thrown and abandons the tick, and `callBack` throws it again once the library has returned.

import type { Binding } from "./binding.js";
import { type Audience, type Body, HAPPENINGS, PARTS, REACHES } from "./body.js";
import { check } from "./calls.js";
import { EthogramError, shown } from "./error.js";
import { readEvent } from "./event.js";
import { AUDIENCE, THING_SIZE, VALUE } from "./layout.js";
import type { Address } from "./library.js";
import { freeScratch, readText, readWord, scratchMark, view, writeWord } from "./memory.js";
import {
  type Declared,
  type Handle,
  isThing,
  itemAt,
  readThing,
  readValue,
  Status,
  STATUSES,
  type Value,
  writeThing,
  writeValue,
  wrongType,
} from "./value.js";

const ABANDON = -1;

/** An agent, as its callbacks need it. */
export interface Caller {
  readonly body: Body;
  readonly binding: Binding;
}

/** One agent, or those of a crowd by their numbers. */
type Callers = Caller | Map<number, Caller>;

// These are of the innermost call. No lasting table holds the bodies, or an agent that its body holds would never be
// collected.
let callers: Callers | undefined;
let failure: { thrown: unknown } | undefined;

/** Attempts a call in which agents can call their game, and frees its scratch. */
export function callBack(from: Callers, attempt: () => number): void {
  const outerCallers = callers;
  const outerFailure = failure;
  const mark = scratchMark();
  callers = from;
  failure = undefined;
  try {
    check(attempt());
  } catch (error) {
    throw firstThrown(error);
  } finally {
    callers = outerCallers;
    failure = outerFailure;
    freeScratch(mark);
  }
}

function firstThrown(otherwise: unknown): unknown {
  return failure ? failure.thrown : otherwise;
}

function abandon(thrown: unknown): false {
  failure ??= { thrown };
  return false;
}

function callerOf(number: number): Caller {
  const caller = callers instanceof Map ? callers.get(number) : callers;
  if (!caller) throw new EthogramError("internal", "An agent has called its game outside a tick.");
  return caller;
}

function readArguments(first: Address, parameters: readonly Declared[]): Value[] {
  return parameters.map((parameter, place) => readValue(first + place * VALUE.size, parameter.type));
}

function readAudience(address: Address): Audience {
  const reach = itemAt(REACHES, readWord(address + AUDIENCE.reach));
  if (reach === "thing") return { reach, thing: readThing(address + AUDIENCE.thing) };
  if (reach === "nearby") return { reach, distance: view().getFloat32(address + AUDIENCE.distance, true) };
  return { reach };
}

/** WebAssembly gives it as signed. */
function unsigned(handle: bigint): Handle {
  return BigInt.asUintN(64, handle);
}

function statusNumber(answer: unknown, action: string): number {
  if (answer === Status.Running) return 0;
  const number = STATUSES.findIndex((status) => status === answer);
  if (number >= 0) return number;
  throw new EthogramError("wrongType", `“${action}” must answer a Status, and answered ${shown(answer)}.`);
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

/** Each begins with the number of its agent. */
export const hostCallbacks = {
  on_sense(agent: number, place: number, values: Address, count: number, answer: Address): boolean {
    try {
      const { body, binding } = callerOf(agent);
      const sensor = itemAt(binding.sensors, place);
      const value = count === 0 ? sensor.read(body) : sensor.read(body, ...readArguments(values, sensor.parameters));
      writeValue(answer, value, sensor);
      return true;
    } catch (thrown) {
      return abandon(thrown);
    }
  },

  on_list(agent: number, place: number, values: Address, _: number, list: Address, room: number, count: Address) {
    try {
      const { body, binding } = callerOf(agent);
      const sensor = itemAt(binding.sensors, place);
      const things = sensor.read(body, ...readArguments(values, sensor.parameters));
      if (!isIterable(things)) throw wrongType(sensor, things);
      let length = 0;
      for (const thing of things) {
        if (!isThing(thing)) throw wrongType(sensor, thing);
        if (length < room) writeThing(list + length * THING_SIZE, thing);
        length += 1;
      }
      writeWord(count, length);
      return true;
    } catch (thrown) {
      return abandon(thrown);
    }
  },

  on_start(agent: number, place: number, handle: bigint, values: Address): number {
    try {
      const { body, binding } = callerOf(agent);
      const action = itemAt(binding.actions, place);
      const status = action.start(body, unsigned(handle), ...readArguments(values, action.parameters));
      return statusNumber(status, action.name);
    } catch (thrown) {
      abandon(thrown);
      return ABANDON;
    }
  },

  on_update(agent: number, place: number, handle: bigint): number {
    try {
      const { body, binding } = callerOf(agent);
      const action = itemAt(binding.actions, place);
      return statusNumber(action.update(body, unsigned(handle)), action.name);
    } catch (thrown) {
      abandon(thrown);
      return ABANDON;
    }
  },

  on_output(agent: number, place: number, handle: bigint, index: number, answer: Address): boolean {
    return tell(agent, ({ body, binding }) => {
      const output = itemAt(itemAt(binding.actions, place).outputs, index);
      writeValue(answer, output.read(body, unsigned(handle)), output);
    });
  },

  on_stop(agent: number, place: number, handle: bigint): boolean {
    return tell(agent, ({ body, binding }) => itemAt(binding.actions, place).stop(body, unsigned(handle)));
  },

  on_send(agent: number, event: Address, audience: Address): boolean {
    return tell(agent, ({ body }) => body.send?.(readEvent(event), readAudience(audience)));
  },

  on_log(agent: number, message: Address): boolean {
    return tell(agent, ({ body }) => body.log?.(readText(message)));
  },

  on_fault(agent: number, message: Address): boolean {
    return tell(agent, ({ body }) => body.fault?.(readText(message)));
  },

  on_observe(agent: number, happening: number, part: number, name: Address): boolean {
    return tell(agent, ({ body }) =>
      body.observe?.(itemAt(HAPPENINGS, happening), itemAt(PARTS, part), readText(name)),
    );
  },
};

/** For the callbacks that are rare enough to afford a closure. */
function tell(agent: number, work: (caller: Caller) => unknown): boolean {
  try {
    work(callerOf(agent));
    return true;
  } catch (thrown) {
    return abandon(thrown);
  }
}
