/** In the order of the C interface's codes, from 1. */
const CODES = [
  "wrongArgument",
  "disposed",
  "busy",
  "badExport",
  "mismatch",
  "unknownName",
  "wrongType",
  "badSave",
  "tooSmall",
  "abandoned",
  "internal",
] as const;

/** The package deals with a list that is too small itself, and for an abandoned call throws what the game threw. */
export type ErrorCode = Exclude<(typeof CODES)[number], "tooSmall" | "abandoned"> | "notReady";

/** What Ethogram itself throws. */
export class EthogramError extends Error {
  override readonly name = "EthogramError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** @internal */
export const OK = 0;
/** @internal */
export const TOO_SMALL = CODES.indexOf("tooSmall") + 1;
/** @internal */
export const ABANDONED = CODES.indexOf("abandoned") + 1;
/** @internal */
export const UNKNOWN_NAME = CODES.indexOf("unknownName") + 1;

/** @internal */
export function errorOf(number: number, message: string): EthogramError {
  const code = CODES[number - 1] ?? "internal";
  return new EthogramError(code === "tooSmall" || code === "abandoned" ? "internal" : code, message);
}

/** @internal How a message names something that the game gave. It runs none of the game's code. */
export function shown(value: unknown): string {
  switch (typeof value) {
    case "string":
      return `“${value}”`;
    case "bigint":
      return `${String(value)}n`;
    case "function":
      return "a function";
    case "object":
      return value === null ? "null" : value instanceof Promise ? "a promise" : "an object";
    default:
      return String(value);
  }
}

/** @internal WebAssembly would silently round or wrap any other. */
export function wholeUpTo(most: number, value: number, name: string): number {
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  const message = `The ${name} must be a whole number from 0 to ${String(most)}, and is ${shown(value)}.`;
  throw new EthogramError("wrongArgument", message);
}
