import type { PackedEvent } from "./event.js";
import type { Thing } from "./value.js";

/** Who should get an event that an agent sends. It is for nobody if it was for a thing, and there was none. */
export type Audience =
  | { readonly reach: "nobody" | "everyone" | "team" }
  | { readonly reach: "thing"; readonly thing: Thing }
  | { readonly reach: "nearby"; readonly distance: number };

/** @internal By their numbers in the C interface, as the next two are. */
export const REACHES = ["nobody", "everyone", "team", "thing", "nearby"] as const;

export const HAPPENINGS = ["began", "resumed", "endedTrue", "endedFalse", "stopped", "left"] as const;
export type Happening = (typeof HAPPENINGS)[number];

export const PARTS = ["node", "goal", "condition", "action", "innermostState", "outerState", "transition"] as const;
export type Part = (typeof PARTS)[number];

/** What any body can have, beside its sensors and actions. */
export interface Body {
  /** Takes an event to pass to other agents. */
  send?(event: PackedEvent, audience: Audience): void;
  /** Takes the message of a log step. */
  log?(message: string): void;
  /** Is told of a mistake in the behaviour. The agent carries on. */
  fault?(message: string): void;
  /** Is told each step that the agent takes, which makes a tick slower. It must be there when the body is attached. */
  observe?(happening: Happening, part: Part, name: string): void;
}
