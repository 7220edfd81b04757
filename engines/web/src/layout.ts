// Where the members of the C interface's structs lie in WebAssembly, in bytes. A list is its address and then its length.

export const WORD_SIZE = 4;
export const MOST_IN_WORD = 0xffff_ffff;
export const THING_SIZE = 8;
export const ID_SIZE = 8;

export const VALUE = { type: 0, data: 8, size: 24 } as const;
export const EVENT = { sender: 216, hasSender: 224, size: 232 } as const;
export const EVENT_FIELDS = { kind: 0, fields: 8, fieldCount: 200, size: 208 } as const;
export const AUDIENCE = { reach: 0, distance: 4, thing: 8 } as const;
export const RUNNING_ACTION = { handle: 0, action: 8, size: 16 } as const;
export const MEMBER = { agent: 0, key: 8, size: 16 } as const;
export const LOSS = { kind: 0, handle: 8, member: 16, message: 20 } as const;
export const WAITS = { rest: 0, dueInSeconds: 8, size: 16 } as const;
export const LESSON = { intention: 0, column: 4, goal: 8, seat: 12, reward: 16 } as const;

/** How a parameter, a sensor and a variable all begin. */
export const DECLARED = { name: 0, type: 4, choice: 8 } as const;
export const CHOICE = { name: 0, options: 4, size: 12 } as const;
export const PARAMETER = { isNeeded: 12, size: 16 } as const;
export const SENSOR = { parameters: 12, isReported: 20, isNeeded: 21, size: 24 } as const;
export const VARIABLE = { initial: 16, least: 40, most: 48, isParameter: 56, isPerThing: 57, size: 64 } as const;
export const ACTION = {
  name: 0,
  isLasting: 4,
  parameters: 8,
  outputs: 16,
  isReported: 24,
  isNeeded: 25,
  size: 28,
} as const;
export const EVENT_KIND = { name: 0, fields: 4, isOwn: 12, isNeeded: 13, size: 16 } as const;
export const MODEL = { choices: 0, sensors: 8, actions: 16, events: 24, size: 32 } as const;
export const BEHAVIOUR = { name: 0, variants: 4, variables: 12, hasTeam: 20, size: 24 } as const;
export const DESCRIPTION = { game: 0, model: 4, behaviours: 36 } as const;
