import type { Cast } from "./cast.js";
import type { PackedEvent } from "./event.js";
import type { Given, Value } from "./value.js";

/** One kind of event, with its fields as an object. A game model's TypeScript has one for each. */
export class TypedEvent<Fields extends Record<string, Value>> {
  readonly name: string;
  readonly #keys: readonly (keyof Fields)[];

  /** The keys are in the fields' declared order. */
  constructor(name: string, keys: readonly (keyof Fields)[]) {
    this.name = name;
    this.#keys = keys;
  }

  make(cast: Cast, fields: { readonly [Key in keyof Fields]: Given<Fields[Key]> }): PackedEvent {
    const values = this.#keys.map((key) => fields[key]);
    return cast.makeEvent(this.name, values);
  }

  /** There is none if it is another event. */
  read(cast: Cast, event: PackedEvent): Fields | undefined {
    const opened = cast.readEvent(event);
    if (opened?.name !== this.name) return undefined;
    return Object.fromEntries(this.#keys.map((key, place) => [key, opened.fields[place]])) as Fields;
  }
}
