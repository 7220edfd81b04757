import { call, writtenId } from "./calls.js";
import { LOSS } from "./layout.js";
import type { Address } from "./library.js";
import { allocateBytes, readLong, readText, readWord } from "./memory.js";
import type { Resource } from "./resource.js";
import { type Handle, itemAt, type Thing, thingArgument } from "./value.js";
import { renumbering, visited } from "./visiting.js";

const LOSS_KINDS = ["state", "action", "unstoppedAction", "progress", "agent"] as const;

/** Something in a save that was not carried over a patch. */
export interface Loss {
  /**
   * - `state`: a node, a value, an event or a variant is gone. Do nothing.
   * - `action`: the action with this handle gets its stop in the next tick. Do nothing.
   * - `unstoppedAction`: end the action with this handle, which the game no longer offers.
   * - `progress`: end all the agent's actions, since it begins afresh.
   * - `agent`: end all the actions of the crowd's agent whose key is the handle. Its behaviour is gone.
   */
  readonly kind: (typeof LOSS_KINDS)[number];
  /** For an action, or an agent's key. */
  readonly handle: Handle;
  /** For a crowd, the place of the agent among its members. Otherwise it is 0. */
  readonly member: number;
  /** It as a sentence. */
  readonly message: string;
}

/**
 * Gives a saved thing's number in this game, or null if it is gone. `exactly` is for a save from another engine, whose
 * things can be too large for a number.
 */
export type ThingMap = (saved: Thing, exactly: bigint) => Thing | null;

function readLoss(address: Address): Loss {
  return {
    kind: itemAt(LOSS_KINDS, readWord(address + LOSS.kind)),
    handle: readLong(address + LOSS.handle),
    member: readWord(address + LOSS.member),
    message: readText(readWord(address + LOSS.message)),
  };
}

/** @internal Answers the id of what it restored. */
export function restore(
  name: `ethogram_${"agent" | "crowd"}_restore`,
  cast: Resource,
  saved: Uint8Array,
  losses: Loss[] | undefined,
): bigint {
  return writtenId((id) => {
    const lost = visited(readLoss, (...report) => {
      call(name, cast.id, allocateBytes(saved), saved.length, ...report, id);
    });
    for (const loss of lost) losses?.push(loss);
  });
}

/** @internal The game is asked between two passes, so nothing has changed if it throws. */
export function mapThings(name: `ethogram_${"agent" | "crowd" | "team"}_map_things`, of: Resource, map: ThingMap) {
  const pass = (callback: number, user: number) => {
    call(name, of.id, callback, user);
  };
  const things = new Map<bigint, bigint | null>();
  renumbering((saved) => {
    things.set(saved, null);
    return saved;
  }, pass);
  for (const saved of things.keys()) {
    const present = map(Number(BigInt.asIntN(64, saved)), saved);
    things.set(saved, present === null ? null : thingArgument(present));
  }
  renumbering((saved) => things.get(saved) ?? null, pass);
}
