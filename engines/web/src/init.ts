import { EthogramError } from "./error.js";
import { hostCallbacks } from "./host.js";
import { type Address, fail, type Library, start } from "./library.js";
import { readText } from "./memory.js";
import { visitingCallbacks } from "./visiting.js";

/** The address of `ethogram.wasm`, a response with it, its bytes, or it compiled. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

interface NodeProcess {
  getBuiltinModule?(name: "node:fs/promises"): { readFile(file: URL): Promise<BufferSource> };
}

let starting: Promise<void> | undefined;

/**
 * Loads the WebAssembly module, which lies beside this file unless another source is given. Await it before any other
 * use. Once it has succeeded, further calls do nothing.
 */
export function init(source?: ModuleSource): Promise<void> {
  // Bundlers know this very expression, and copy the file.
  starting ??= instantiate(source ?? new URL("./ethogram.wasm", import.meta.url)).catch((cause: unknown) => {
    starting = undefined;
    const remedy = "Serve ethogram.wasm, and give `init` its address.";
    throw new EthogramError("notReady", `Ethogram could not be loaded. ${remedy} ${String(cause)}`, { cause });
  });
  return starting;
}

async function instantiate(source: ModuleSource): Promise<void> {
  const panicked = (message: Address, length: number) => {
    fail(readText(message, length));
  };
  const game = { ...hostCallbacks, ...visitingCallbacks, panicked };
  const instance = await WebAssembly.instantiate(await compile(source), { game });
  start(instance.exports as unknown as Library);
}

async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source as BufferSource);
  if (typeof source === "string" || source instanceof URL) return compile(await read(source));
  if (source instanceof WebAssembly.Module) return source;
  return compileResponse(source);
}

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  if (!response.ok) throw new Error(`${response.url} answered ${String(response.status)}.`);
  // Streaming refuses any other type, and many small servers do not know this one.
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

function read(address: string | URL): Promise<Response | BufferSource> {
  // Node cannot fetch a file. Its module is not imported, since a bundler for browsers would stop at that.
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.("node:fs/promises");
  return files && String(address).startsWith("file:") ? files.readFile(new URL(address)) : fetch(address);
}
