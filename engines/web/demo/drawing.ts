import { HEIGHT, type Spot, WIDTH } from "./geometry.js";
import { FULL_HEALTH, type Monster, SIGHT_METRES } from "./monster.js";
import type { World } from "./world.js";

type Colour = "page" | "raised" | "text" | "quiet" | "accent" | "monster" | "warning";

const BODY_METRES = 0.4;

/** Draws the world on a canvas, in the page's own colours. */
export class Drawing {
  readonly #context: CanvasRenderingContext2D;
  readonly #style: CSSStyleDeclaration;
  readonly #pixelsAMetre: number;

  constructor(canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("This browser cannot draw on a canvas.");
    this.#context = context;
    this.#style = getComputedStyle(canvas);
    this.#pixelsAMetre = canvas.width / WIDTH;
  }

  draw(world: World): void {
    this.#context.reset();
    this.#context.font = `${this.#pixelsAMetre * 0.42}px ${this.#style.fontFamily}`;
    this.#context.textAlign = "center";
    for (let x = 1; x < WIDTH; x += 1) this.#line({ x, y: 0 }, { x, y: HEIGHT }, "raised", 0.02);
    for (let y = 1; y < HEIGHT; y += 1) this.#line({ x: 0, y }, { x: WIDTH, y }, "raised", 0.02);
    for (const monster of world.monsters) this.#floorOf(monster);
    for (const monster of world.monsters) this.#monster(monster);
    this.#disc(world.hero, BODY_METRES, "accent");
    this.#text("Hero", world.hero, 0.95, "accent");
  }

  #floorOf(monster: Monster): void {
    this.#disc(monster.spot, SIGHT_METRES, "monster", 0.035);
    this.#disc(monster.home, 0.8, "page");
    if (monster.errand) this.#line(monster.spot, monster.errand.place, "quiet", 0.03);
  }

  #monster({ spot, hitPoints, doing, shouted }: Monster): void {
    this.#disc(spot, BODY_METRES, "monster");
    const left = { x: spot.x - 0.5, y: spot.y - 0.65 };
    this.#line(left, { x: left.x + 1, y: left.y }, "raised", 0.12);
    this.#line(left, { x: left.x + hitPoints / FULL_HEALTH, y: left.y }, "monster", 0.12);
    this.#text(doing, spot, 0.95, "text");
    if (shouted.secondsLeft > 0) this.#text(shouted.words, spot, -0.95, "warning");
  }

  #begin(colour: Colour, opacity = 1): CanvasRenderingContext2D {
    const context = this.#context;
    context.fillStyle = context.strokeStyle = this.#style.getPropertyValue(`--${colour}`);
    context.globalAlpha = opacity;
    context.beginPath();
    return context;
  }

  #pixels({ x, y }: Spot): [number, number] {
    return [x * this.#pixelsAMetre, y * this.#pixelsAMetre];
  }

  #disc(centre: Spot, metres: number, colour: Colour, opacity = 1): void {
    const context = this.#begin(colour, opacity);
    context.arc(...this.#pixels(centre), metres * this.#pixelsAMetre, 0, 2 * Math.PI);
    context.fill();
  }

  #line(from: Spot, to: Spot, colour: Colour, metres: number): void {
    const context = this.#begin(colour);
    context.lineWidth = metres * this.#pixelsAMetre;
    context.moveTo(...this.#pixels(from));
    context.lineTo(...this.#pixels(to));
    context.stroke();
  }

  #text(text: string, { x, y }: Spot, metresBelow: number, colour: Colour): void {
    this.#begin(colour).fillText(text, ...this.#pixels({ x, y: y + metresBelow }));
  }
}
