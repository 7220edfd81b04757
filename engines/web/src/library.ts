// The functions of the WebAssembly module. `ethogram.h` documents those of the C interface.

import { EthogramError } from "./error.js";

export type Address = number;
type Id = bigint;
type Room = [list: Address, room: number, count: Address];
type Span = [items: Address, count: number];
type Callback = [callback: number, user: number];

/** The parameters of each function that answers a code. */
export interface Signatures {
  ethogram_cast_load: [...json: Span, cast: Address];
  ethogram_cast_describe: [cast: Id, description: Address];
  ethogram_cast_bind: [cast: Id, offer: Address, bound: Address];
  ethogram_cast_free: [cast: Id];

  ethogram_event_make: [cast: Id, name: Address, ...fields: Span, event: Address];
  ethogram_event_read: [cast: Id, event: Address, fields: Address];

  ethogram_agent_new: [cast: Id, behaviour: Address, variant: Address, seed: bigint, agent: Address];
  ethogram_agent_copy: [agent: Id, copy: Address];
  ethogram_agent_attach: [agent: Id, host: Address, body: number];
  ethogram_agent_tick: [agent: Id, seconds: number, ...events: Span, status: Address];
  ethogram_agent_status: [agent: Id, status: Address];
  ethogram_agent_stop: [agent: Id];
  ethogram_agent_reload: [agent: Id, cast: Id];
  ethogram_agent_running_actions: [agent: Id, ...Room];
  ethogram_agent_free: [agent: Id];

  ethogram_agent_get: [agent: Id, name: Address, value: Address];
  ethogram_agent_set: [agent: Id, name: Address, value: Address];
  ethogram_agent_get_for: [agent: Id, name: Address, thing: bigint, value: Address];
  ethogram_agent_set_for: [agent: Id, name: Address, thing: bigint, value: Address];
  ethogram_agent_things_of: [agent: Id, name: Address, ...Room];
  ethogram_agent_reset_parameter: [agent: Id, name: Address];
  ethogram_agent_switch_variant: [agent: Id, variant: Address];
  ethogram_agent_behaviour_name: [agent: Id, ...Room];
  ethogram_agent_variant_name: [agent: Id, ...Room];

  ethogram_agent_save: [agent: Id, ...Room];
  ethogram_agent_restore: [cast: Id, ...bytes: Span, ...report: Callback, agent: Address];
  ethogram_agent_map_things: [agent: Id, ...map: Callback];
  ethogram_agent_start_recording: [agent: Id];
  ethogram_agent_take_recording: [agent: Id, ...Room];
  ethogram_agent_stop_recording: [agent: Id];

  ethogram_agent_report_change: [agent: Id, sensor: number];
  ethogram_agent_report_end: [agent: Id, handle: bigint, succeeded: 0 | 1];
  ethogram_agent_send: [agent: Id, event: Address];
  ethogram_agent_poll_every: [agent: Id, ticks: number];
  ethogram_agent_waits: [agent: Id, waits: Address];
  ethogram_agent_leave_crowd: [agent: Id];

  ethogram_crowd_new: [crowd: Address];
  ethogram_crowd_add: [crowd: Id, agent: Id, key: Address];
  ethogram_crowd_members: [crowd: Id, ...Room];
  ethogram_crowd_set_limit: [crowd: Id, agents: number];
  ethogram_crowd_report_change: [crowd: Id, sensor: number];
  ethogram_crowd_tick: [crowd: Id, seconds: number, jobs: Address, turns: Address];
  ethogram_crowd_save: [crowd: Id, ...Room];
  ethogram_crowd_restore: [cast: Id, ...bytes: Span, ...report: Callback, crowd: Address];
  ethogram_crowd_map_things: [crowd: Id, ...map: Callback];
  ethogram_crowd_free: [crowd: Id];

  ethogram_team_new: [cast: Id, behaviour: Address, seed: bigint, team: Address];
  ethogram_team_consult: [team: Id, member: bigint, agent: Id, ...events: Span];
  ethogram_team_revise: [team: Id, seconds: number];
  ethogram_team_instruct: [team: Id, member: bigint, agent: Id];
  ethogram_team_see_off: [team: Id, member: bigint, agent: Id];
  ethogram_team_experience: [team: Id, ...visit: Callback];
  ethogram_team_clear_experience: [team: Id];
  ethogram_team_save: [team: Id, ...Room];
  ethogram_team_restore: [cast: Id, behaviour: Address, ...bytes: Span, team: Address];
  ethogram_team_map_things: [team: Id, ...map: Callback];
  ethogram_team_free: [team: Id];
}

export type Name = keyof Signatures;

export type Functions = { readonly [Called in Name]: (...values: Signatures[Called]) => number };

export interface Library extends Functions {
  readonly memory: WebAssembly.Memory;
  ethogram_last_error(): Address;
  web_start(): void;
  web_allocate(bytes: number): Address;
  web_free(block: Address, bytes: number): void;
  web_host(isObserved: boolean): Address;
  web_visitor(): number;
  web_thing_map(): number;
}

let running: Library | undefined;
let refusal = "Ethogram is not ready. Call `await init()` first.";
let hasFailed = false;

export function start(started: Library): void {
  started.web_start();
  running = started;
}

export function library(): Library {
  if (running) return running;
  throw new EthogramError(hasFailed ? "internal" : "notReady", refusal);
}

/** There is none before it has started, or after it has failed. */
export function libraryIfRunning(): Library | undefined {
  return running;
}

/** A trap leaves locks held and objects half changed, so nothing may run after one. The first cause is kept. */
export function fail(cause: string): void {
  if (!hasFailed) refusal = `Ethogram has failed, and cannot go on: ${cause}`;
  hasFailed = true;
  running = undefined;
}

/** What to throw for something that came out of a call into the module. */
export function escaped(cause: unknown): EthogramError {
  // An argument could not be converted, so the function never began.
  if (cause instanceof TypeError) return new EthogramError("wrongArgument", cause.message, { cause });
  fail(String(cause));
  return new EthogramError("internal", refusal, { cause });
}
