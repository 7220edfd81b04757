// The talk with the bench. It blocks, since a sensor must answer at once.

import { readSync, writeSync } from "node:fs";

const INPUT = 0;
const OUTPUT = 1;
const chunk = Buffer.alloc(1 << 16);
let unread = Buffer.alloc(0);

export function say(...words: (string | number | bigint)[]): void {
  writeSync(OUTPUT, `@ ${words.join(" ")}\n`);
}

/** There is none once the bench has ended. */
export function hear(): string | undefined {
  while (!unread.includes("\n")) {
    const length = readSync(INPUT, chunk);
    if (length === 0) return undefined;
    unread = Buffer.concat([unread, chunk.subarray(0, length)]);
  }
  const end = unread.indexOf("\n");
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return line;
}

export function ask(...words: (string | number | bigint)[]): string {
  say(...words);
  const answer = hear();
  if (answer === undefined) throw new Error("The bench ended before it had answered.");
  return answer;
}
