import { EthogramError, shown } from "./error.js";
import { VALUE } from "./layout.js";
import type { Address } from "./library.js";
import { allocateText, readLong, readText, readWord, view, writeWord } from "./memory.js";

/** How a tick or an action stands. */
export const Status = { Running: "running", Success: "success", Failure: "failure" } as const;
export type Status = (typeof Status)[keyof typeof Status];

/** Something in the world, as a safe integer of the game's choosing. Other engines see its 64 bits. */
export type Thing = number;

/** Tells apart the runs of an agent's actions. */
export type Handle = bigint;

export interface Position {
  x: number;
  y: number;
  z: number;
}

/** A position as a game gives it. A flat game can leave out `z`. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
}

/** What an argument, a field or a variable holds. An option is its name, and `null` is no thing. */
export type Value = boolean | number | string | Position | null;

/** A value as a game gives it. */
export type Given<Held = Value> = Held extends Position ? Point : Held;

export interface Choice {
  readonly name: string;
  readonly options: readonly string[];
}

export type Type = "yesNo" | "whole" | "number" | "text" | "thing" | "position" | "things" | Choice;

/** Anything that has a value of one type. */
export interface Declared {
  readonly name: string;
  readonly type: Type;
}

/** @internal By their numbers in the C interface. */
export const STATUSES = [Status.Running, Status.Success, Status.Failure] as const;

/** @internal */
export const TYPE_NUMBERS = {
  nothing: 0,
  yesNo: 1,
  whole: 2,
  number: 3,
  choice: 4,
  text: 5,
  thing: 6,
  position: 7,
  things: 8,
} as const;

const NOUNS = {
  yesNo: "true or false",
  whole: "a number",
  number: "a number",
  text: "a string",
  thing: "a thing, which is a safe integer, or else null",
  position: "a position, with x and y",
  things: "an iterable of things, which are safe integers",
};

const WORD_RANGE = 2 ** 32;

/** @internal For a place that the library gave, which only a mistake of ours could put out of range. */
export function itemAt<Item>(items: readonly Item[], place: number): Item {
  const item = items[place];
  if (item === undefined) throw new EthogramError("internal", `The package has no item ${String(place)} of a list.`);
  return item;
}

/** @internal */
export function wrongType({ name, type }: Declared, given: unknown): EthogramError {
  const needed = typeof type === "string" ? NOUNS[type] : `one of ${type.options.map(shown).join(", ")}`;
  return new EthogramError("wrongType", `“${name}” needs ${needed}, and was given ${shown(given)}.`);
}

/** @internal */
export function isThing(value: unknown): value is Thing {
  return Number.isSafeInteger(value);
}

/** @internal As an argument of the library's. */
export function thingArgument(thing: Thing): bigint {
  if (isThing(thing)) return BigInt(thing);
  throw new EthogramError("wrongArgument", `A thing is a safe integer, and ${shown(thing)} was given.`);
}

/** @internal In halves, since a bigint would be garbage. */
export function writeThing(address: Address, thing: Thing): void {
  writeWord(address, thing >>> 0);
  writeWord(address + 4, Math.floor(thing / WORD_RANGE));
}

/** @internal */
export function readThing(address: Address): Thing {
  const thing = readWord(address) + (readWord(address + 4) | 0) * WORD_RANGE;
  if (isThing(thing)) return thing;
  const message = `The thing ${String(readLong(address))} is too large for JavaScript. Give it another with mapThings.`;
  throw new EthogramError("wrongType", message);
}

/** @internal */
export function readValue(address: Address, type: Type): Value {
  const memory = view();
  const data = address + VALUE.data;
  switch (memory.getUint32(address + VALUE.type, true)) {
    case TYPE_NUMBERS.yesNo:
      return memory.getInt32(data, true) !== 0;
    case TYPE_NUMBERS.whole:
      return memory.getInt32(data, true);
    case TYPE_NUMBERS.number:
      return memory.getFloat32(data, true);
    case TYPE_NUMBERS.choice:
      return itemAt(typeof type === "string" ? [] : type.options, readWord(data));
    case TYPE_NUMBERS.text:
      return readText(readWord(data));
    case TYPE_NUMBERS.thing:
      return readThing(data);
    case TYPE_NUMBERS.position:
      return {
        x: memory.getFloat32(data, true),
        y: memory.getFloat32(data + 4, true),
        z: memory.getFloat32(data + 8, true),
      };
    default:
      return null;
  }
}

/** @internal A text is put in scratch. */
export function writeValue(address: Address, value: unknown, declared: Declared): void {
  const typeNumber = writeData(address + VALUE.data, value, declared.type);
  if (typeNumber === undefined) throw wrongType(declared, value);
  writeWord(address + VALUE.type, typeNumber);
}

/** Answers the number of the type that it wrote, or nothing if the value does not fit. */
function writeData(data: Address, value: unknown, type: Type): number | undefined {
  switch (type) {
    case "yesNo":
      if (typeof value !== "boolean") return undefined;
      writeWord(data, value ? 1 : 0);
      return TYPE_NUMBERS.yesNo;
    case "whole":
    case "number":
      if (typeof value !== "number") return undefined;
      // Any other is rounded by the runtime, as in every engine.
      if (type === "whole" && value === (value | 0)) {
        writeWord(data, value);
        return TYPE_NUMBERS.whole;
      }
      view().setFloat32(data, value, true);
      return TYPE_NUMBERS.number;
    case "text":
      if (typeof value !== "string") return undefined;
      writeWord(data, allocateText(value));
      return TYPE_NUMBERS.text;
    case "thing":
      if (value === null) return TYPE_NUMBERS.nothing;
      if (!isThing(value)) return undefined;
      writeThing(data, value);
      return TYPE_NUMBERS.thing;
    case "position":
      return typeof value === "object" && value !== null ? writePoint(data, value) : undefined;
    case "things":
      return undefined;
    default: {
      const option = typeof value === "string" ? type.options.indexOf(value) : -1;
      if (option < 0) return undefined;
      writeWord(data, option);
      return TYPE_NUMBERS.choice;
    }
  }
}

/** The axes are read before the view is taken, since a getter can grow the memory. */
function writePoint(data: Address, { x, y, z = 0 }: Partial<Record<keyof Point, unknown>>): number | undefined {
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return undefined;
  const memory = view();
  memory.setFloat32(data, x, true);
  memory.setFloat32(data + 4, y, true);
  memory.setFloat32(data + 8, z, true);
  return TYPE_NUMBERS.position;
}
