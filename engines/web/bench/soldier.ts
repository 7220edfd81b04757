// A soldier's body, and its behaviour written by hand.

import { Status } from "ethogram";

import type { Game } from "../generated/soldier.js";

export class Soldier implements Game {
  /** Of the actions that it has started and stopped, in order. */
  checksum = 0;
  #inputs = 0xff;

  /** The bits say what it senses from now on. */
  give(inputs: number): void {
    this.#inputs = inputs;
  }

  health(): number {
    return this.#inputs & 0x7f;
  }

  ammo(): number {
    return (this.#inputs >> 7) & 7;
  }

  seesEnemy(): boolean {
    return ((this.#inputs >> 10) & 3) === 3;
  }

  hearsNoise(): boolean {
    return ((this.#inputs >> 12) & 3) === 3;
  }

  #note(call: number): Status {
    this.checksum = (this.checksum * 31 + call) & 0xff_ffff;
    return Status.Running;
  }

  startFlee(): Status {
    return this.#note(1);
  }

  updateFlee(): Status {
    return Status.Running;
  }

  stopFlee(): void {
    this.#note(2);
  }

  startReload(): Status {
    return this.#note(3);
  }

  updateReload(): Status {
    return Status.Running;
  }

  stopReload(): void {
    this.#note(4);
  }

  startShoot(): Status {
    return this.#note(5);
  }

  updateShoot(): Status {
    return Status.Running;
  }

  stopShoot(): void {
    this.#note(6);
  }

  startSearch(): Status {
    return this.#note(7);
  }

  updateSearch(): Status {
    return Status.Running;
  }

  stopSearch(): void {
    this.#note(8);
  }

  startPatrol(): Status {
    return this.#note(9);
  }

  updatePatrol(): Status {
    return Status.Running;
  }

  stopPatrol(): void {
    this.#note(10);
  }
}

type Task = "flee" | "reload" | "shoot" | "search" | "patrol";

export class HandWritten {
  readonly #body: Game;
  #task: Task | undefined;

  constructor(body: Game) {
    this.#body = body;
  }

  tick(): Status {
    const task = this.#choose();
    const goesOn = task === this.#task;
    if (!goesOn) this.#stop();
    this.#task = task;
    switch (task) {
      case "flee":
        return goesOn ? this.#body.updateFlee(0n) : this.#body.startFlee(0n);
      case "reload":
        return goesOn ? this.#body.updateReload(0n) : this.#body.startReload(0n);
      case "shoot":
        return goesOn ? this.#body.updateShoot(0n) : this.#body.startShoot(0n);
      case "search":
        return goesOn ? this.#body.updateSearch(0n) : this.#body.startSearch(0n);
      case "patrol":
        return goesOn ? this.#body.updatePatrol(0n) : this.#body.startPatrol(0n);
    }
  }

  #choose(): Task {
    if (this.#body.health() < 20) return "flee";
    if (this.#body.ammo() === 0) return "reload";
    if (this.#body.seesEnemy()) return "shoot";
    return this.#body.hearsNoise() ? "search" : "patrol";
  }

  #stop(): void {
    if (this.#task === "flee") this.#body.stopFlee(0n);
    else if (this.#task === "reload") this.#body.stopReload(0n);
    else if (this.#task === "shoot") this.#body.stopShoot(0n);
    else if (this.#task === "search") this.#body.stopSearch(0n);
    else if (this.#task === "patrol") this.#body.stopPatrol(0n);
  }
}
