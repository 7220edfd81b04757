import type { Agent } from "./agent.js";
import { attempt, call, listedBytes } from "./calls.js";
import { allocateEvents, type PackedEvent } from "./event.js";
import { callBack } from "./host.js";
import { LESSON } from "./layout.js";
import type { Address } from "./library.js";
import { readText, readWord, view } from "./memory.js";
import { Resource } from "./resource.js";
import { mapThings, type ThingMap } from "./saving.js";
import { type Thing, thingArgument } from "./value.js";
import { visited } from "./visiting.js";

/** Something that a team has learnt of a goal. */
export interface Lesson {
  /** The name of the row. */
  readonly intention: string;
  /** For a mean, the name of the column. It is null for a seat's part in a best joint choice. */
  readonly column: string | null;
  readonly goal: string;
  /** For a joint choice, the seat, from 0. */
  readonly seat: number;
  /** The mean reward, or that of the whole joint choice. */
  readonly reward: number;
}

function readLesson(address: Address): Lesson {
  const column = readWord(address + LESSON.column);
  return {
    intention: readText(readWord(address + LESSON.intention)),
    column: column === 0 ? null : readText(column),
    goal: readText(readWord(address + LESSON.goal)),
    seat: readWord(address + LESSON.seat),
    reward: view().getFloat32(address + LESSON.reward, true),
  };
}

/**
 * The shared state of agents that run intention tables. In each frame, `consult` every member, `revise`, and then
 * `instruct` and tick each.
 */
export class Team extends Resource {
  /** @internal */
  constructor(id: bigint) {
    super("team", id);
  }

  /** Has a member plan, with the events of its coming tick. It reads sensors, and starts no action. A new member joins. */
  consult(member: Thing, agent: Agent, events: readonly PackedEvent[] = []): void {
    callBack(agent, () =>
      attempt("ethogram_team_consult", this.id, thingArgument(member), agent.id, allocateEvents(events), events.length),
    );
  }

  /** Revises the plans of those who were consulted since the last time. Any other member has left the team. */
  revise(seconds: number): void {
    call("ethogram_team_revise", this.id, seconds);
  }

  /** Gives a member its goal for its next tick, its role and the shared variables. */
  instruct(member: Thing, agent: Agent): void {
    call("ethogram_team_instruct", this.id, thingArgument(member), agent.id);
  }

  /** Takes what a member did to the shared variables in its last tick, when it dies or leaves. */
  seeOff(member: Thing, agent: Agent): void {
    call("ethogram_team_see_off", this.id, thingArgument(member), agent.id);
  }

  experience(): Lesson[] {
    return visited(readLesson, (...visit) => {
      call("ethogram_team_experience", this.id, ...visit);
    });
  }

  clearExperience(): void {
    call("ethogram_team_clear_experience", this.id);
  }

  /** Its members, roles, shared variables and experience, between two frames. */
  save(): Uint8Array {
    return listedBytes((...room) => attempt("ethogram_team_save", this.id, ...room));
  }

  /** Gives a restored team's members, and the things that they share, their present numbers. */
  mapThings(map: ThingMap): void {
    mapThings("ethogram_team_map_things", this, map);
  }
}
