import { Agent } from "./agent.js";
import type { Binding } from "./binding.js";
import { attempt, call, listed, listedBytes, written, writtenId } from "./calls.js";
import { wholeUpTo } from "./error.js";
import { callBack } from "./host.js";
import { MEMBER, MOST_IN_WORD, WORD_SIZE } from "./layout.js";
import type { Address } from "./library.js";
import { readLong, readWord } from "./memory.js";
import { Resource } from "./resource.js";
import { mapThings, type ThingMap } from "./saving.js";

/** Many agents, of which only those that are due are ticked. Once it is disposed, each is by itself again. */
export class Crowd extends Resource {
  /** By their numbers. */
  readonly #members = new Map<number, Agent>();

  /** @internal */
  constructor(id: bigint) {
    super("crowd", id);
  }

  /** Makes a crowd with nobody in it. */
  static make(): Crowd {
    return new Crowd(
      writtenId((id) => {
        call("ethogram_crowd_new", id);
      }),
    );
  }

  /** Ticks an agent from now on. Answers its key, which is the same after a restore. */
  add(agent: Agent): bigint {
    const key = writtenId((given) => {
      call("ethogram_crowd_add", this.id, agent.id, given);
    });
    this.#remember(agent);
    return key;
  }

  /**
   * Advances its clock by the frame's own time, ticks each agent that is due, and answers how many were.
   *
   * An agent whose body throws is put back, and is due again. The others have their turns, and then this throws the
   * first thing that was thrown.
   */
  tick(seconds: number): number {
    return written(WORD_SIZE, readWord, (turns) => {
      callBack(this.#members, () => attempt("ethogram_crowd_tick", this.id, seconds, 0, turns));
    });
  }

  /** Says that a reported sensor may now give every agent another answer, as when night falls. */
  reportChangeToAll(sensor: number): void {
    call("ethogram_crowd_report_change", this.id, wholeUpTo(MOST_IN_WORD, sensor, "sensor"));
  }

  /** Sets the most agents that have a turn in one tick, or with 0 lifts the limit. Nobody is starved. */
  setLimit(agents: number): void {
    call("ethogram_crowd_set_limit", this.id, wholeUpTo(MOST_IN_WORD, agents, "limit"));
  }

  /** Its agents, their keys and levels of detail, and what they have yet to hear of. */
  save(): Uint8Array {
    return listedBytes((...room) => attempt("ethogram_crowd_save", this.id, ...room));
  }

  /** Gives every thing that a restored crowd's agents remember, or have yet to hear of, its present number. */
  mapThings(map: ThingMap): void {
    mapThings("ethogram_crowd_map_things", this, map);
  }

  override dispose(): void {
    super.dispose();
    for (const agent of this.#members.values()) this.forget(agent);
  }

  /** @internal Gives each agent of a restored crowd its object. */
  adoptMembers<Game extends object>(binding: Binding): Map<bigint, Agent<Game>> {
    const adopt = (member: Address) => {
      const agent = new Agent<Game>(readLong(member + MEMBER.agent), binding);
      this.#remember(agent);
      return [readLong(member + MEMBER.key), agent] as const;
    };
    return new Map(listed(MEMBER.size, adopt, (...room) => attempt("ethogram_crowd_members", this.id, ...room)));
  }

  /** @internal */
  forget(agent: Agent): void {
    this.#members.delete(agent.number);
    agent.crowd = undefined;
  }

  #remember(agent: Agent): void {
    this.#members.set(agent.number, agent);
    agent.crowd = this;
  }
}
