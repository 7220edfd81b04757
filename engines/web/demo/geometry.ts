/** In metres, from the top left of the dungeon. */
export interface Spot {
  x: number;
  y: number;
}

export const WIDTH = 24;
export const HEIGHT = 16;

export function distance(from: Spot, to: Spot): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

export function stepTowards(mover: Spot, goal: Spot, metres: number): void {
  const left = distance(mover, goal);
  const share = left <= metres ? 1 : metres / left;
  mover.x += (goal.x - mover.x) * share;
  mover.y += (goal.y - mover.y) * share;
}

export function withinWalls({ x, y }: Spot): Spot {
  return { x: Math.min(Math.max(x, 0.5), WIDTH - 0.5), y: Math.min(Math.max(y, 0.5), HEIGHT - 0.5) };
}
