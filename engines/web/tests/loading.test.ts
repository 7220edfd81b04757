// The life of the module, in a process of its own. The tests follow on from each other.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Cast, Crowd, init, memoryBytes } from "ethogram";

import { load } from "../generated/dungeon.js";

const PAGE_BYTES = 2 ** 16;
const MOST_BYTES = 2 ** 31;

let memory: WebAssembly.Memory | undefined;

test("use before init says what to do", () => {
  assert.throws(() => Crowd.make(), { code: "notReady", message: /await init\(\)/ });
});

test("init can be tried again after a failure, and then does nothing", async (context) => {
  await assert.rejects(init(new Response("", { status: 404 })), { code: "notReady", message: /404/ });
  await assert.rejects(init(new TextEncoder().encode("<!doctype html>")), { code: "notReady" });
  await assert.rejects(init(new URL("missing.wasm", import.meta.url)), { code: "notReady", message: /ENOENT/ });

  const instantiate = context.mock.method(WebAssembly, "instantiate");
  // It has no content type.
  await Promise.all([init(new Response(readFileSync("dist/ethogram.wasm"))), init()]);
  await init();
  assert.equal(instantiate.mock.callCount(), 1);
  assert.equal(Crowd.make().tick(0.1), 0);

  const { exports } = await (instantiate.mock.calls[0]?.result as Promise<WebAssembly.Instance>);
  memory = exports.memory as WebAssembly.Memory;
});

test("once the memory has run out, every call says that Ethogram has failed", () => {
  const cast = load(readFileSync("generated/dungeon.json"));
  const crowd = Crowd.make();
  // Pages that are only reserved cost nothing.
  memory?.grow((MOST_BYTES - memoryBytes()) / PAGE_BYTES);
  assert.throws(() => Cast.load(new Uint8Array(1 << 24)), { code: "wrongArgument", message: /no room/ });
  const hoard = [];
  assert.throws(
    () => {
      for (;;) hoard.push(cast.agent());
    },
    { code: "internal", message: /has failed/ },
  );
  assert.throws(() => crowd.tick(0.1), { code: "internal" });
  crowd.dispose();
  assert.ok(crowd.isDisposed);
});
