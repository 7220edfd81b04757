// Calls into the module, in the few shapes that the C interface has. A code becomes a thrown error.

import { errorOf, OK, TOO_SMALL } from "./error.js";
import { ID_SIZE, WORD_SIZE } from "./layout.js";
import { type Address, escaped, type Functions, library, type Name, type Signatures } from "./library.js";
import { allocate, bytes, readEach, readLong, readText, readWord, withScratch } from "./memory.js";

/** Most lists fit, and so are made only once. */
const USUAL_LIST_BYTES = 1024;

export function attempt<Called extends Name>(name: Called, ...values: Signatures[Called]): number {
  const functions: Functions = library();
  try {
    return functions[name](...values);
  } catch (cause) {
    throw escaped(cause);
  }
}

/** The same for a tick, which an engine can inline only if the function is named here. */
export function attemptTick(agent: bigint, seconds: number, events: Address, count: number, status: Address): number {
  const functions = library();
  try {
    return functions.ethogram_agent_tick(agent, seconds, events, count, status);
  } catch (cause) {
    throw escaped(cause);
  }
}

export function check(code: number): void {
  if (code !== OK) throw errorOf(code, readText(library().ethogram_last_error()));
}

export function call<Called extends Name>(name: Called, ...values: Signatures[Called]): void {
  check(attempt(name, ...values));
}

/** Has `write` fill a result of that size, and reads it. */
export function written<Result>(
  size: number,
  read: (result: Address) => Result,
  write: (result: Address) => void,
): Result {
  return withScratch(() => {
    const result = allocate(size);
    write(result);
    return read(result);
  });
}

export function writtenId(write: (id: Address) => void): bigint {
  return written(ID_SIZE, readLong, write);
}

/** It answers the code of its attempt. */
type Fill = (list: Address, room: number, count: Address) => number;

function filled<Result>(size: number, read: (list: Address, count: number) => Result, fill: Fill): Result {
  return withScratch(() => {
    const count = allocate(WORD_SIZE);
    for (let room = USUAL_LIST_BYTES / size; ; room = readWord(count)) {
      const list = allocate(room * size);
      const code = fill(list, room, count);
      if (code === TOO_SMALL) continue;
      check(code);
      return read(list, readWord(count));
    }
  });
}

export function listed<Item>(size: number, read: (item: Address) => Item, fill: Fill): Item[] {
  return filled(size, (list, count) => readEach(list, count, size, read), fill);
}

/** The bytes are a copy, so they outlast the memory's growth. */
export function listedBytes(fill: Fill): Uint8Array {
  return filled(1, (list, count) => bytes().slice(list, list + count), fill);
}

export function listedText(fill: Fill): string {
  return filled(1, (list) => readText(list), fill);
}
