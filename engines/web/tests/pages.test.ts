// The demo, and the manual's game as a bundler leaves it, in a real browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { serve } from "./browser.js";

const DEMO = "target/demo";
const FRAME_MILLISECONDS = 50;

/** The page's frames then come only from `play`, so that it runs alike on any machine. */
async function openPaced(page: Page, address: string): Promise<void> {
  await page.addInitScript((milliseconds) => {
    let now = 0;
    window.requestAnimationFrame = (callback) => {
      addEventListener("frame", () => callback((now += milliseconds)), { once: true });
      return 0;
    };
  }, FRAME_MILLISECONDS);
  await page.goto(address);
  await page.getByText("Edit the dungeon sample").waitFor();
}

function play(page: Page, seconds: number): Promise<void> {
  return page.evaluate(
    async (frames) => {
      for (let frame = 0; frame < frames; frame += 1) {
        dispatchEvent(new Event("frame"));
        await Promise.resolve();
      }
    },
    (seconds * 1000) / FRAME_MILLISECONDS,
  );
}

function column(page: Page, number: number): Promise<string[]> {
  return page.locator(`td:nth-child(${number})`).allTextContents();
}

function loadExport(page: Page, text: string): Promise<void> {
  return page.locator("input").setInputFiles({ name: "new.json", mimeType: "text/json", buffer: Buffer.from(text) });
}

test("the demo's goblins prowl, raise the alarm, fight and flee", async () => {
  await using site = await serve(DEMO);
  const { page } = site;
  const canvas = page.getByRole("img", { name: "The dungeon" });
  const picture = () => canvas.evaluate((element: HTMLCanvasElement) => element.toDataURL());
  await openPaced(page, site.address);
  await play(page, 0.5);
  assert.deepEqual(await column(page, 1), ["Goblin", "Goblin, Elite", "Goblin", "Ogre"]);
  assert.deepEqual((await column(page, 2)).slice(0, 3), ["Prowl", "Prowl", "Prowl"]);

  await canvas.click({ position: { x: 260, y: 170 }, force: true });
  const before = await picture();
  await play(page, 1.3);
  assert.deepEqual((await column(page, 2)).slice(0, 3), ["Attack", "Search", "Search"]);
  assert.ok((await picture()) !== before, "the canvas stood still");
  await page.screenshot({ path: "target/demo.png" });

  await page.getByRole("button", { name: "Pause" }).click({ force: true });
  const paused = await picture();
  await play(page, 0.2);
  assert.ok((await picture()) === paused, "the canvas moved");
  await page.getByRole("button", { name: "Play" }).click({ force: true });
  await play(page, 5);
  assert.equal((await column(page, 2))[0], "Hurt");
  assert.deepEqual(site.problems, []);
});

test("the demo reloads an export, whose names stay text, and says why it refuses another", async () => {
  await using site = await serve(DEMO);
  const { page } = site;
  const markup = "<b>Bold</b>";
  const json = readFileSync("generated/dungeon.json", "utf8");
  await openPaced(page, site.address);
  await play(page, 0.2);

  await loadExport(page, json.replaceAll('"health"', `"${markup}"`));
  await page.getByText(`does not offer the sensor “${markup}”`).waitFor();
  assert.equal(await page.locator("b").count(), 0);

  await loadExport(page, json.replaceAll('"Attack"', `"${markup}"`));
  await page.getByText("carry on with new.json").waitFor();
  for (let step = 0; step < 7; step += 1) {
    await page.keyboard.press("ArrowRight");
    await play(page, 0.2);
  }
  assert.ok((await column(page, 2)).includes(markup));
  assert.equal(await page.locator("b").count(), 0);
  assert.deepEqual(site.problems, []);
});

test("the manual's game runs from a bundle", async () => {
  await using site = await serve(process.env.BUNDLED_GAME ?? assert.fail("engines/web/test names the folder"));
  const said = site.page.waitForEvent("console", (message) => message.type() === "log");
  await site.page.goto(site.address);
  assert.equal((await said).text(), "Going to 4, 2");
});
