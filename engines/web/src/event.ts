import { EthogramError, shown } from "./error.js";
import { EVENT } from "./layout.js";
import type { Address } from "./library.js";
import { allocateEach, bytes } from "./memory.js";
import { type Thing, thingArgument, type Value } from "./value.js";

/**
 * Something that happened. It goes by its name, so any agent of any export can be given it, and one that does not know
 * it ignores it. It holds no WebAssembly memory.
 */
export class PackedEvent {
  /** To keep in a saved game, or send over a network. They are those of C's `EthogramEvent`. */
  readonly bytes: Uint8Array;

  /** The bytes are copied. */
  constructor(packed: Uint8Array) {
    if (packed.length !== EVENT.size) {
      const message = `An event has ${String(EVENT.size)} bytes, and this has ${shown(packed.length)}.`;
      throw new EthogramError("wrongArgument", message);
    }
    this.bytes = new Uint8Array(packed);
    // The padding can hold anything, and Rust allows only 0 or 1 in the flag.
    this.bytes[EVENT.hasSender] = packed[EVENT.hasSender] ? 1 : 0;
    this.bytes.fill(0, EVENT.hasSender + 1);
  }

  get sender(): Thing | null {
    const sender = new DataView(this.bytes.buffer).getBigInt64(EVENT.sender, true);
    return this.bytes[EVENT.hasSender] ? Number(sender) : null;
  }

  /** The same event, from a sender. Use it when you pass an agent's event on. */
  sentBy(sender: Thing): PackedEvent {
    const event = new PackedEvent(this.bytes);
    new DataView(event.bytes.buffer).setBigInt64(EVENT.sender, thingArgument(sender), true);
    event.bytes[EVENT.hasSender] = 1;
    return event;
  }
}

/** An event, opened. */
export interface EventFields {
  readonly name: string;
  /** In their declared order. */
  readonly fields: readonly Value[];
}

/** @internal */
export function readEvent(address: Address): PackedEvent {
  return new PackedEvent(bytes().subarray(address, address + EVENT.size));
}

/** @internal In scratch. */
export function allocateEvents(events: readonly PackedEvent[]): Address {
  const given: unknown = events;
  if (!Array.isArray(given)) {
    throw new EthogramError("wrongArgument", `An array of events is needed, and ${shown(given)} was given.`);
  }
  return allocateEach(events, EVENT.size, (address, event) => {
    if (!(event instanceof PackedEvent)) {
      throw new EthogramError("wrongArgument", `An event is needed, and ${shown(event)} was given. A cast makes one.`);
    }
    bytes().set(event.bytes, address);
  });
}
