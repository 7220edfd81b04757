// Serves a folder on loopback, and opens it in a real browser.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { after } from "node:test";

import { chromium, type Page } from "playwright-core";

const CONTENT_TYPES = new Map([
  [".css", "text/css"],
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".wasm", "application/wasm"],
]);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "chromium",
  // No name resolves, so the browser reaches nothing but the test's own server.
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
after(() => browser.close());

export interface Site extends AsyncDisposable {
  page: Page;
  address: string;
  /** What the page has thrown, or logged as an error. */
  problems: string[];
}

export async function serve(folder: string): Promise<Site> {
  const server = createServer((request, response) => {
    const file = join(folder, new URL(request.url ?? "/", "http://127.0.0.1").pathname);
    const type = CONTENT_TYPES.get(extname(file)) ?? "application/octet-stream";
    readFile(file).then(
      (bytes) => response.writeHead(200, { "Content-Type": type }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const page = await browser.newPage({ viewport: { width: 1128, height: 600 } });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  return {
    page,
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/index.html`,
    problems,
    async [Symbol.asyncDispose]() {
      await page.close();
      server.closeAllConnections();
      server.close();
    },
  };
}
