// The callbacks by which the library goes through losses, lessons and things. They cannot abandon their call, so none
// of a game's code runs in them.

import { type Address, library } from "./library.js";
import { view } from "./memory.js";

type Visit = (callback: number, user: number) => void;

let visitor: ((item: Address) => void) | undefined;
let renumber: ((saved: bigint) => bigint | null) | undefined;

export const visitingCallbacks = {
  on_visit(_: number, item: Address): void {
    visitor?.(item);
  },

  on_map(_: number, saved: bigint, present: Address): boolean {
    const thing = renumber?.(BigInt.asUintN(64, saved)) ?? null;
    if (thing !== null) view().setBigUint64(present, thing, true);
    return thing !== null;
  },
};

export function visited<Item>(read: (item: Address) => Item, visit: Visit): Item[] {
  const items: Item[] = [];
  visitor = (item) => items.push(read(item));
  try {
    visit(library().web_visitor(), 0);
  } finally {
    visitor = undefined;
  }
  return items;
}

export function renumbering(map: (saved: bigint) => bigint | null, visit: Visit): void {
  renumber = map;
  try {
    visit(library().web_thing_map(), 0);
  } finally {
    renumber = undefined;
  }
}
