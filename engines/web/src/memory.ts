// Reading and writing the module's memory. It can grow in any call or callback, which detaches every view of it. So no
// view is kept across one: ask for it again.

import { EthogramError, shown } from "./error.js";
import { type Address, library, libraryIfRunning } from "./library.js";

const encoder = new TextEncoder();
// A name can begin with the letter that also marks byte order.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

let byteView = new Uint8Array(0);
let dataView = new DataView(byteView.buffer);

/** @internal */
export function bytes(): Uint8Array {
  if (byteView.length === 0) {
    byteView = new Uint8Array(library().memory.buffer);
    dataView = new DataView(byteView.buffer);
  }
  return byteView;
}

/** @internal */
export function view(): DataView {
  bytes();
  return dataView;
}

/** The size of the WebAssembly memory. What is freed is used again, but the memory never shrinks. */
export function memoryBytes(): number {
  return bytes().length;
}

/** @internal */
export function readWord(address: Address): number {
  return view().getUint32(address, true);
}

/** @internal */
export function writeWord(address: Address, word: number): void {
  view().setUint32(address, word, true);
}

/** @internal */
export function readLong(address: Address): bigint {
  return view().getBigUint64(address, true);
}

/** @internal */
export function readFlag(address: Address): boolean {
  return view().getUint8(address) !== 0;
}

/** @internal It ends at a zero, unless its length is given. */
export function readText(address: Address, length = bytes().indexOf(0, address) - address): string {
  return decoder.decode(bytes().subarray(address, address + length));
}

/** @internal */
export function readEach<Item>(first: Address, count: number, size: number, read: (item: Address) => Item): Item[] {
  return Array.from({ length: count }, (_, place) => read(first + place * size));
}

const scratch: { block: Address; size: number }[] = [];

/** @internal */
export function scratchMark(): number {
  return scratch.length;
}

/** @internal Frees all that has been allocated since the mark. */
export function freeScratch(mark: number): void {
  while (scratch.length > mark) {
    const last = scratch.pop();
    if (last) libraryIfRunning()?.web_free(last.block, last.size);
  }
}

/** @internal Frees all that the work allocates. A callback's own scratch ends before that of the call around it. */
export function withScratch<Result>(work: () => Result): Result {
  const mark = scratchMark();
  try {
    return work();
  } finally {
    freeScratch(mark);
  }
}

/** @internal Zeroed scratch. */
export function allocate(size: number): Address {
  const block = size < 2 ** 31 ? library().web_allocate(size) : 0;
  if (block === 0) throw new EthogramError("wrongArgument", `There is no room for ${String(size)} more bytes.`);
  scratch.push({ block, size });
  return block;
}

/** @internal A copy in scratch, with a zero after it. */
export function allocateBytes(source: Uint8Array): Address {
  if (!ArrayBuffer.isView(source)) {
    throw new EthogramError("wrongArgument", `A Uint8Array is needed, and ${shown(source)} was given.`);
  }
  const block = allocate(source.length + 1);
  bytes().set(source, block);
  return block;
}

/** @internal */
export function allocateText(text: string): Address {
  if (typeof text !== "string" || text.includes("\0")) {
    throw new EthogramError("wrongArgument", `A text with no zero in it is needed, and ${shown(text)} was given.`);
  }
  return allocateBytes(encoder.encode(text));
}

/** @internal */
export function allocateEach<Item>(
  items: readonly Item[],
  size: number,
  write: (address: Address, item: Item, place: number) => void,
): Address {
  const first = allocate(items.length * size);
  for (const [place, item] of items.entries()) write(first + place * size, item, place);
  return first;
}
