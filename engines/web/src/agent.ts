import type { Binding } from "./binding.js";
import type { Body } from "./body.js";
import { attempt, attemptTick, call, listed, listedBytes, listedText, written, writtenId } from "./calls.js";
import type { Cast } from "./cast.js";
import type { Crowd } from "./crowd.js";
import type { VariableDescription } from "./description.js";
import { ABANDONED, EthogramError, OK, shown, wholeUpTo } from "./error.js";
import { allocateEvents, type PackedEvent } from "./event.js";
import { callBack } from "./host.js";
import { MOST_IN_WORD, RUNNING_ACTION, THING_SIZE, VALUE, WAITS, WORD_SIZE } from "./layout.js";
import { type Address, library } from "./library.js";
import { allocate, allocateText, readLong, readWord, view, withScratch } from "./memory.js";
import { Resource } from "./resource.js";
import { mapThings, type ThingMap } from "./saving.js";
import {
  type Given,
  type Handle,
  itemAt,
  readThing,
  readValue,
  type Status,
  STATUSES,
  type Thing,
  thingArgument,
  type Value,
  writeValue,
} from "./value.js";

const RESTS = ["asleep", "busy", "following", "polling"] as const;
const NO_EVENTS: readonly PackedEvent[] = [];
const NO_BODY: Body = {};

/** An action that has been started and has not ended. */
export interface RunningAction {
  readonly name: string;
  readonly handle: Handle;
}

/** What an agent of a crowd waits for, as of its last tick. */
export interface Waits {
  /** Whether it sleeps, or why not. */
  readonly rest: (typeof RESTS)[number];
  /** How long it sleeps at the most. It is infinite if it is awake, or if no timer or rate will wake it. */
  readonly dueInSeconds: number;
}

let lastNumber = 0;
let statusCell: Address | undefined;

/** All agents share it, since it is written after a tick's last callback and read at once. */
function statusAddress(): Address {
  return (statusCell ??= library().web_allocate(WORD_SIZE));
}

/** One character's running behaviour. To dispose it stops none of its actions, so call `stop` first if they should end. */
export class Agent<Game extends object = object> extends Resource {
  /** @internal What its callbacks know it by. */
  readonly number = (lastNumber = (lastNumber + 1) | 0);
  /** @internal */
  body = NO_BODY;
  /** @internal */
  binding: Binding;
  /** @internal It keeps its crowd from being collected. */
  crowd: Crowd | undefined = undefined;
  #variables: readonly VariableDescription[] | undefined;

  /** @internal */
  constructor(id: bigint, binding: Binding) {
    super("agent", id);
    this.binding = binding;
  }

  /** Gives it the object that answers its sensors and performs its actions. */
  attach(body: Game): this {
    if (Object(body) !== body) {
      throw new EthogramError("wrongArgument", `A body is an object, and ${shown(body)} was given.`);
    }
    const isObserved = "observe" in body && typeof body.observe === "function";
    call("ethogram_agent_attach", this.id, library().web_host(isObserved), this.number);
    this.body = body;
    return this;
  }

  /**
   * Advances its clock by the frame's own time, and runs it with the events that have arrived.
   *
   * If the body throws, the agent is put back as it was, what the tick started is stopped, and this throws the same.
   */
  tick(seconds: number, events = NO_EVENTS): Status {
    const status = statusAddress();
    callBack(this, () => {
      const first = events.length === 0 ? 0 : allocateEvents(events);
      return attemptTick(this.id, seconds, first, events.length, status);
    });
    return itemAt(STATUSES, readWord(status));
  }

  /** How its last tick ended, in a crowd or by itself. It is running before the first. */
  status(): Status {
    call("ethogram_agent_status", this.id, statusAddress());
    return itemAt(STATUSES, readWord(statusAddress()));
  }

  /** Stops its running actions and leaves its states, even if the body throws. It begins afresh if it is ticked again. */
  stop(): void {
    callBack(this, () => attempt("ethogram_agent_stop", this.id));
  }

  /**
   * Switches to its behaviour in another cast, and keeps all that still exists. What is gone is stopped.
   *
   * If the body throws then, it is reloaded all the same.
   */
  reload(cast: Cast<Game>): void {
    const { binding } = cast;
    callBack(this, () => {
      const code = attempt("ethogram_agent_reload", this.id, cast.id);
      if (code === OK || code === ABANDONED) {
        this.binding = binding;
        this.#variables = undefined;
      }
      return code;
    });
  }

  /** Makes an agent that carries on exactly as this one would, as for a rollback. It has no body, and is in no crowd. */
  copy(): Agent<Game> {
    const id = writtenId((copy) => {
      call("ethogram_agent_copy", this.id, copy);
    });
    return new Agent(id, this.binding);
  }

  override dispose(): void {
    super.dispose();
    this.crowd?.forget(this);
    this.body = NO_BODY;
  }

  behaviourName(): string {
    return listedText((...room) => attempt("ethogram_agent_behaviour_name", this.id, ...room));
  }

  /** It is blank if it has none. */
  variantName(): string {
    return listedText((...room) => attempt("ethogram_agent_variant_name", this.id, ...room));
  }

  /** Gives it another variant, or with no name none. Parameters that were set stay set. */
  switchVariant(variant = ""): void {
    withScratch(() => {
      call("ethogram_agent_switch_variant", this.id, allocateText(variant));
    });
  }

  /** Has a parameter that was set follow its variant and its default again. */
  resetParameter(name: string): void {
    withScratch(() => {
      call("ethogram_agent_reset_parameter", this.id, allocateText(name));
    });
  }

  /** Reads a variable or a parameter. */
  variable(name: string): Value {
    return this.#readVariable(name, false, (value) => {
      call("ethogram_agent_get", this.id, allocateText(name), value);
    });
  }

  /** Sets one, within its range. A parameter then no longer follows its variant. */
  setVariable(name: string, value: Given): void {
    withScratch(() => {
      call("ethogram_agent_set", this.id, allocateText(name), this.#allocateValue(name, false, value));
    });
  }

  /** Reads one thing's value, in a variable that has one for each. */
  variableFor(name: string, thing: Thing): Value {
    return this.#readVariable(name, true, (value) => {
      call("ethogram_agent_get_for", this.id, allocateText(name), thingArgument(thing), value);
    });
  }

  /** Sets it. It is refused if another thing's value would have to be forgotten. */
  setVariableFor(name: string, thing: Thing, value: Given): void {
    withScratch(() => {
      const given = this.#allocateValue(name, true, value);
      call("ethogram_agent_set_for", this.id, allocateText(name), thingArgument(thing), given);
    });
  }

  /** The things for which such a variable has been set, from the one that was set longest ago. */
  thingsOf(name: string): Thing[] {
    return listed(THING_SIZE, readThing, (...room) =>
      attempt("ethogram_agent_things_of", this.id, allocateText(name), ...room),
    );
  }

  /** Its state, as bytes that every engine can restore. */
  save(): Uint8Array {
    return listedBytes((...room) => attempt("ethogram_agent_save", this.id, ...room));
  }

  /** Gives every thing that a restored agent remembers its present number. Call it before the first tick. */
  mapThings(map: ThingMap): void {
    mapThings("ethogram_agent_map_things", this, map);
  }

  /** The actions that it has started and will go on with, as after a restore. */
  runningActions(): RunningAction[] {
    const read = (address: Address) => ({
      name: itemAt(this.binding.actions, readWord(address + RUNNING_ACTION.action)).name,
      handle: readLong(address + RUNNING_ACTION.handle),
    });
    return listed(RUNNING_ACTION.size, read, (...room) => attempt("ethogram_agent_running_actions", this.id, ...room));
  }

  /** Begins a recording for the editor, in place of any that has not been taken. */
  startRecording(): void {
    call("ethogram_agent_start_recording", this.id);
  }

  /** Hands over what has been recorded since the last time. Append each such piece to one file. */
  takeRecording(): Uint8Array {
    return listedBytes((...room) => attempt("ethogram_agent_take_recording", this.id, ...room));
  }

  /** Records no further ticks. What has been recorded can still be taken. */
  stopRecording(): void {
    call("ethogram_agent_stop_recording", this.id);
  }

  /** In a crowd, says that a reported sensor may now give another answer. It goes by its place in the offer. */
  reportChange(sensor: number): void {
    call("ethogram_agent_report_change", this.id, wholeUpTo(MOST_IN_WORD, sensor, "sensor"));
  }

  /** In a crowd, says that an action has ended. It is ignored if none with that handle is running. */
  reportEnd(handle: Handle, succeeded: boolean): void {
    call("ethogram_agent_report_end", this.id, handle, succeeded ? 1 : 0);
  }

  /** In a crowd, gives it an event for its next tick. It sleeps on if it is not listening for that. */
  send(event: PackedEvent): void {
    withScratch(() => {
      call("ethogram_agent_send", this.id, allocateEvents([event]));
    });
  }

  /** In a crowd, sets its level of detail: while it is awake, it is ticked once in so many ticks. */
  pollEvery(ticks: number): void {
    call("ethogram_agent_poll_every", this.id, wholeUpTo(0xffff, ticks, "number of ticks"));
  }

  /** In a crowd, says whether it sleeps, and for how long. */
  waits(): Waits {
    const read = (address: Address) => ({
      rest: itemAt(RESTS, readWord(address + WAITS.rest)),
      dueInSeconds: view().getFloat64(address + WAITS.dueInSeconds, true),
    });
    return written(WAITS.size, read, (waits) => {
      call("ethogram_agent_waits", this.id, waits);
    });
  }

  /** Takes it out of its crowd, without the events and ends that it has yet to hear of. Its actions go on. */
  leaveCrowd(): void {
    call("ethogram_agent_leave_crowd", this.id);
    this.crowd?.forget(this);
  }

  #declared(name: string, isPerThing: boolean): VariableDescription | undefined {
    if (!this.#variables) {
      const own = this.behaviourName();
      this.#variables = this.binding.description.behaviours.find((behaviour) => behaviour.name === own)?.variables;
    }
    return this.#variables?.find((variable) => variable.name === name && variable.isPerThing === isPerThing);
  }

  #readVariable(name: string, isPerThing: boolean, get: (value: Address) => void): Value {
    // The type matters only for a choice.
    return written(VALUE.size, (value) => readValue(value, this.#declared(name, isPerThing)?.type ?? "thing"), get);
  }

  /** For an unknown variable it is nothing, and the library says what is wrong. */
  #allocateValue(name: string, isPerThing: boolean, value: Given): Address {
    const address = allocate(VALUE.size);
    const declared = this.#declared(name, isPerThing);
    if (declared) writeValue(address, value, declared);
    return address;
  }
}
