// The page: its controls, its table and its frames. A designer's names are only ever set as text.

import { init } from "ethogram";

import { load } from "../generated/dungeon.js";
import { Drawing } from "./drawing.js";
import { HEIGHT, type Spot, WIDTH, withinWalls } from "./geometry.js";
import { World } from "./world.js";

/** A hidden tab gets no frames, and the world should not leap when it is shown again. */
const LONGEST_FRAME_SECONDS = 0.1;
const ARROWS = new Map<string, Spot>([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

function element<Found extends Element>(selector: string, kind: new () => Found): Found {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${selector}.`);
}

function report(message: string, isProblem = false): void {
  const status = element("[role=status]", HTMLElement);
  status.textContent = message;
  status.classList.toggle("problem", isProblem);
}

function reportError(error: unknown): void {
  report(error instanceof Error ? error.message : String(error), true);
}

function fillTable(world: World): void {
  const table = element("tbody", HTMLTableSectionElement);
  for (const [place, { agent, doing, hitPoints }] of world.monsters.entries()) {
    const row = table.rows[place] ?? table.insertRow();
    const name = [agent.behaviourName(), agent.variantName()].filter(Boolean).join(", ");
    for (const [column, text] of [name, doing, hitPoints.toFixed()].entries()) {
      const cell = row.cells[column] ?? row.insertCell();
      if (cell.textContent !== text) cell.textContent = text;
    }
  }
}

function steerHero(world: World, canvas: HTMLCanvasElement): void {
  canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
    const x = (offsetX / canvas.clientWidth) * WIDTH;
    const y = (offsetY / canvas.clientHeight) * HEIGHT;
    world.heroGoal = withinWalls({ x, y });
  });
  addEventListener("keydown", (event) => {
    const step = ARROWS.get(event.key);
    if (!step) return;
    event.preventDefault();
    world.heroGoal = withinWalls({ x: world.hero.x + step.x, y: world.hero.y + step.y });
  });
}

function offerReloads(world: World): void {
  const input = element("input", HTMLInputElement);
  const reload = async (file: File) => {
    using cast = load(await file.text());
    world.reload(cast);
    report(`The monsters carry on with ${file.name}.`);
  };
  element("#choose", HTMLButtonElement).addEventListener("click", () => {
    input.click();
  });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    // The same file can then be chosen again, after another export.
    input.value = "";
    if (file) reload(file).catch(reportError);
  });
}

async function play(): Promise<void> {
  const [response] = await Promise.all([fetch("dungeon.json"), init()]);
  using cast = load(await response.text());
  const world = new World(cast);
  const canvas = element("canvas", HTMLCanvasElement);
  const drawing = new Drawing(canvas);
  steerHero(world, canvas);
  offerReloads(world);

  const playback = { isPaused: false };
  const pause = element("#pause", HTMLButtonElement);
  pause.addEventListener("click", () => {
    playback.isPaused = !playback.isPaused;
    pause.textContent = playback.isPaused ? "Play" : "Pause";
  });

  report("Edit the dungeon sample, export all of it as JSON, and load that here.");
  let last = await new Promise(requestAnimationFrame);
  for (;;) {
    const now = await new Promise(requestAnimationFrame);
    if (!playback.isPaused) world.advance(Math.min((now - last) / 1000, LONGEST_FRAME_SECONDS));
    last = now;
    drawing.draw(world);
    fillTable(world);
  }
}

play().catch(reportError);
