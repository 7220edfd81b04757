import { Agent } from "./agent.js";
import { type Binding, bindingOf } from "./binding.js";
import { attempt, call, check, written, writtenId } from "./calls.js";
import { Crowd } from "./crowd.js";
import type { Description, EventDescription } from "./description.js";
import { readDescription } from "./description-tables.js";
import { EthogramError, shown, UNKNOWN_NAME, wholeUpTo } from "./error.js";
import { allocateEvents, type EventFields, type PackedEvent, readEvent } from "./event.js";
import { EVENT, EVENT_FIELDS, VALUE, WORD_SIZE } from "./layout.js";
import type { Address } from "./library.js";
import { allocate, allocateBytes, allocateEach, allocateText, readWord, withScratch } from "./memory.js";
import type { Offer } from "./offer.js";
import { allocateOffer } from "./offer-tables.js";
import { Resource } from "./resource.js";
import { type Loss, restore } from "./saving.js";
import { Team } from "./team.js";
import { type Given, itemAt, readValue, writeValue } from "./value.js";

export interface AgentOptions {
  /** Without one, it has its parameters' defaults. */
  readonly variant?: string;
  /** Its random choices follow from this. It is 0 unless it is given. */
  readonly seed?: number | bigint;
}

export interface RestoredCrowd<Game extends object> {
  readonly crowd: Crowd;
  /** By the keys that `add` gave them, in the order of their turns. Attach a body to each. */
  readonly agents: Map<bigint, Agent<Game>>;
}

function seedOf(seed: number | bigint): bigint {
  return typeof seed === "bigint" ? seed : BigInt(wholeUpTo(Number.MAX_SAFE_INTEGER, seed, "seed"));
}

/** The behaviours of one export. It never changes, and what is made from it goes on after it is disposed. */
export class Cast<Game extends object = object> extends Resource {
  #description: Description | undefined;
  #binding: Binding | undefined;

  private constructor(id: bigint) {
    super("cast", id);
  }

  /** Reads a JSON export, of one behaviour or of all. Bind it before you make agents. */
  static load(json: string | Uint8Array): Cast {
    if (typeof json !== "string" && !ArrayBuffer.isView(json)) {
      throw new EthogramError("wrongArgument", `An export's text or bytes are needed, and ${shown(json)} was given.`);
    }
    const encoded = typeof json === "string" ? new TextEncoder().encode(json) : json;
    return new Cast(
      writtenId((id) => {
        call("ethogram_cast_load", allocateBytes(encoded), encoded.length, id);
      }),
    );
  }

  /** Makes a cast of the same behaviours for a game. All that they need and it lacks is reported together. */
  bind<Bound extends object>(offer: Offer<Bound>): Cast<Bound> {
    const bound = new Cast<Bound>(
      writtenId((id) => {
        call("ethogram_cast_bind", this.id, allocateOffer(offer), id);
      }),
    );
    try {
      bound.#binding = bindingOf(offer, bound.describe());
    } catch (error) {
      bound.dispose();
      throw error;
    }
    return bound;
  }

  /** @internal */
  get binding(): Binding {
    if (this.#binding) return this.#binding;
    throw new EthogramError("wrongArgument", "The cast is bound to no game. Use the one that `bind` gives.");
  }

  /** Says what it holds, and what it needs of a game. */
  describe(): Description {
    const { id } = this;
    this.#description ??= readDescription(
      written(WORD_SIZE, readWord, (description) => {
        call("ethogram_cast_describe", id, description);
      }),
    );
    return this.#description;
  }

  /** Makes an agent, which begins on its first tick. With no name, it runs the export's first behaviour. */
  agent(behaviour = "", { variant = "", seed = 0 }: AgentOptions = {}): Agent<Game> {
    const { binding } = this;
    const id = writtenId((made) => {
      call("ethogram_agent_new", this.id, allocateText(behaviour), allocateText(variant), seedOf(seed), made);
    });
    return new Agent(id, binding);
  }

  /** Makes a team for an intention table and all that it teams up with. The seed decides what it explores. */
  team(behaviour = "", { seed = 0 }: Pick<AgentOptions, "seed"> = {}): Team {
    return new Team(
      writtenId((id) => {
        call("ethogram_team_new", this.id, allocateText(behaviour), seedOf(seed), id);
      }),
    );
  }

  /** Makes an agent that carries on as the saved one would have. What a patch has taken away is added to `losses`. */
  restore(saved: Uint8Array, losses?: Loss[]): Agent<Game> {
    const { binding } = this;
    return new Agent(restore("ethogram_agent_restore", this, saved, losses), binding);
  }

  /** The same for a crowd and its agents. */
  restoreCrowd(saved: Uint8Array, losses?: Loss[]): RestoredCrowd<Game> {
    const { binding } = this;
    const crowd = new Crowd(restore("ethogram_crowd_restore", this, saved, losses));
    return { crowd, agents: crowd.adoptMembers(binding) };
  }

  /** The same for a team. It is also how a team follows a reload. */
  restoreTeam(behaviour: string, saved: Uint8Array): Team {
    return new Team(
      writtenId((id) => {
        call("ethogram_team_restore", this.id, allocateText(behaviour), allocateBytes(saved), saved.length, id);
      }),
    );
  }

  /** Makes an event from its name and its first fields. Those that are left out take their defaults. */
  makeEvent(name: string, fields: readonly Given[] = []): PackedEvent {
    return written(EVENT.size, readEvent, (event) => {
      const text = allocateText(name);
      call("ethogram_event_make", this.id, text, 0, 0, event);
      if (fields.length === 0) return;

      // Only the library knows what a name is taken for, as `noise.loud` can be for `noise`.
      const opened = allocate(EVENT_FIELDS.size);
      call("ethogram_event_read", this.id, event, opened);
      const kind = this.#kindOf(opened);
      const values = allocateEach(fields, VALUE.size, (address, value, place) => {
        // One too many is left as nothing, for the library to refuse.
        const declared = kind.fields[place];
        if (declared) writeValue(address, value, declared);
      });
      call("ethogram_event_make", this.id, text, values, fields.length, event);
    });
  }

  /** Opens an event, such as one that an agent has sent. There is none if the export does not know it. */
  readEvent(event: PackedEvent): EventFields | undefined {
    return withScratch(() => {
      const opened = allocate(EVENT_FIELDS.size);
      const code = attempt("ethogram_event_read", this.id, allocateEvents([event]), opened);
      if (code === UNKNOWN_NAME) return undefined;
      check(code);
      const { name, fields } = this.#kindOf(opened);
      const given = fields.slice(0, readWord(opened + EVENT_FIELDS.fieldCount));
      const first = opened + EVENT_FIELDS.fields;
      return { name, fields: given.map((field, place) => readValue(first + place * VALUE.size, field.type)) };
    });
  }

  #kindOf(opened: Address): EventDescription {
    return itemAt(this.describe().events, readWord(opened + EVENT_FIELDS.kind));
  }
}
