// Values as the bench spells them. `engines/tracer` has the forms.

import type { Thing, Type, Value } from "ethogram";

const converter = new DataView(new ArrayBuffer(4));

function bitsOf(number: number): number {
  converter.setFloat32(0, number);
  return converter.getUint32(0);
}

function numberOf(bits = 0): number {
  converter.setUint32(0, bits);
  return converter.getFloat32(0);
}

/** The package refuses one that is too large to be exact. */
export function thingOf(word: string): Thing {
  return Number(BigInt.asIntN(64, BigInt(word.slice(1))));
}

export function wordOf(value: Value, type: Type): string {
  if (value === null) return "n";
  switch (typeof value) {
    case "boolean":
      return value ? "y1" : "y0";
    case "number":
      return type === "thing"
        ? `h${BigInt.asUintN(64, BigInt(value))}`
        : type === "whole"
          ? `w${value}`
          : `f${bitsOf(value)}`;
    case "string":
      return typeof type === "object" ? `c${type.options.indexOf(value)}` : `t${Buffer.from(value).join()}`;
    default:
      return `p${[value.x, value.y, value.z].map(bitsOf).join()}`;
  }
}

export function valueOf(word: string, type: Type): Value {
  const numbers = word.slice(1).split(",").filter(Boolean).map(Number);
  const [first = 0, second, third] = numbers;
  switch (word[0]) {
    case "y":
      return first === 1;
    case "w":
      return first;
    case "h":
      return thingOf(word);
    case "f":
      return numberOf(first);
    case "c":
      return (typeof type === "object" ? type.options[first] : undefined) ?? null;
    case "t":
      return Buffer.from(numbers).toString();
    case "p":
      return { x: numberOf(first), y: numberOf(second), z: numberOf(third) };
    default:
      return null;
  }
}
