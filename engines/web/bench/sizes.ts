// What a player downloads.

import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

const bundle = buildSync({ entryPoints: ["dist/index.js"], bundle: true, minify: true, format: "esm", write: false });
const files = {
  "`ethogram.wasm`": readFileSync("dist/ethogram.wasm"),
  "The JavaScript, minified": Buffer.concat(bundle.outputFiles.map((file) => file.contents)),
};

console.log("| File | KB | Gzipped | With Brotli |\n|---|--:|--:|--:|");
for (const [title, bytes] of Object.entries(files)) {
  const forms = [bytes, gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)];
  console.log(`| ${title} | ${forms.map((form) => Math.round(form.length / 1000)).join(" | ")} |`);
}
