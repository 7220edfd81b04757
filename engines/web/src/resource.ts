/// <reference lib="esnext.disposable" preserve="true" />

import { attempt, call } from "./calls.js";
import { EthogramError } from "./error.js";
import { libraryIfRunning } from "./library.js";

type Kind = "cast" | "agent" | "team" | "crowd";

/** Where a browser lacks the symbol, this is what compilers of `using` look for. */
const disposal: typeof Symbol.dispose = ((Symbol as Partial<SymbolConstructor>).dispose ??
  Symbol.for("Symbol.dispose")) as typeof Symbol.dispose;

// It runs between tasks, when nothing is in a call.
const finalizer = new FinalizationRegistry<{ kind: Kind; id: bigint }>(({ kind, id }) => {
  if (libraryIfRunning()) attempt(`ethogram_${kind}_free`, id);
});

/** Something that holds WebAssembly memory. One that is never disposed is freed some time after it is collected. */
export abstract class Resource implements Disposable {
  readonly #kind: Kind;
  #id: bigint | undefined;

  /** @internal */
  protected constructor(kind: Kind, id: bigint) {
    this.#kind = kind;
    this.#id = id;
    finalizer.register(this, { kind, id }, this);
  }

  /** @internal */
  get id(): bigint {
    if (this.#id === undefined) throw new EthogramError("disposed", `The ${this.#kind} has been disposed.`);
    return this.#id;
  }

  get isDisposed(): boolean {
    return this.#id === undefined;
  }

  /** Frees its memory. To do so again does nothing, and any other use throws. */
  dispose(): void {
    if (this.#id === undefined) return;
    if (libraryIfRunning()) call(`ethogram_${this.#kind}_free`, this.#id);
    this.#id = undefined;
    finalizer.unregister(this);
  }

  [disposal](): void {
    this.dispose();
  }
}
