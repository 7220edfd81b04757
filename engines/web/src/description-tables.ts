// Reads a description from the tables of the C interface.

import type { BehaviourDescription, Description, VariableDescription } from "./description.js";
import {
  ACTION,
  BEHAVIOUR,
  CHOICE,
  DECLARED,
  DESCRIPTION,
  EVENT_KIND,
  MODEL,
  PARAMETER,
  SENSOR,
  VARIABLE,
  WORD_SIZE,
} from "./layout.js";
import type { Address } from "./library.js";
import { readEach, readFlag, readText, readWord, view } from "./memory.js";
import { type Choice, type Declared, itemAt, readValue, TYPE_NUMBERS } from "./value.js";

const PLAIN_TYPES = ["yesNo", "whole", "number", "text", "thing", "position", "things"] as const;

/** It is frozen, since the package goes by it too. */
function readList<Item>(list: Address, size: number, read: (item: Address) => Item): readonly Item[] {
  return Object.freeze(readEach(readWord(list), readWord(list + WORD_SIZE), size, (item) => Object.freeze(read(item))));
}

function readName(address: Address): string {
  return readText(readWord(address));
}

function readDeclared(address: Address, choices: readonly Choice[]): Declared {
  const number = readWord(address + DECLARED.type);
  const plain = PLAIN_TYPES.find((type) => TYPE_NUMBERS[type] === number);
  const type = plain ?? itemAt(choices, readWord(address + DECLARED.choice));
  return { name: readName(address + DECLARED.name), type };
}

function readVariable(address: Address, choices: readonly Choice[]): VariableDescription {
  const declared = readDeclared(address, choices);
  return {
    ...declared,
    initial: readValue(address + VARIABLE.initial, declared.type),
    range: [view().getFloat64(address + VARIABLE.least, true), view().getFloat64(address + VARIABLE.most, true)],
    isParameter: readFlag(address + VARIABLE.isParameter),
    isPerThing: readFlag(address + VARIABLE.isPerThing),
  };
}

function readBehaviour(address: Address, choices: readonly Choice[]): BehaviourDescription {
  return {
    name: readName(address + BEHAVIOUR.name),
    variants: readList(address + BEHAVIOUR.variants, WORD_SIZE, readName),
    variables: readList(address + BEHAVIOUR.variables, VARIABLE.size, (variable) => readVariable(variable, choices)),
    hasTeam: readFlag(address + BEHAVIOUR.hasTeam),
  };
}

export function readDescription(address: Address): Description {
  const model = address + DESCRIPTION.model;
  const choices = readList(model + MODEL.choices, CHOICE.size, (choice) => ({
    name: readName(choice + CHOICE.name),
    options: readList(choice + CHOICE.options, WORD_SIZE, readName),
  }));
  const readParameters = (list: Address) => readList(list, PARAMETER.size, (each) => readDeclared(each, choices));

  return Object.freeze({
    game: readName(address + DESCRIPTION.game),
    choices,
    sensors: readList(model + MODEL.sensors, SENSOR.size, (sensor) => ({
      ...readDeclared(sensor, choices),
      parameters: readParameters(sensor + SENSOR.parameters),
      isReported: readFlag(sensor + SENSOR.isReported),
      isNeeded: readFlag(sensor + SENSOR.isNeeded),
    })),
    actions: readList(model + MODEL.actions, ACTION.size, (action) => ({
      name: readName(action + ACTION.name),
      isLasting: readFlag(action + ACTION.isLasting),
      parameters: readParameters(action + ACTION.parameters),
      outputs: readList(action + ACTION.outputs, PARAMETER.size, (output) => ({
        ...readDeclared(output, choices),
        isNeeded: readFlag(output + PARAMETER.isNeeded),
      })),
      isReported: readFlag(action + ACTION.isReported),
      isNeeded: readFlag(action + ACTION.isNeeded),
    })),
    events: readList(model + MODEL.events, EVENT_KIND.size, (event) => ({
      name: readName(event + EVENT_KIND.name),
      fields: readParameters(event + EVENT_KIND.fields),
      isOwn: readFlag(event + EVENT_KIND.isOwn),
      isNeeded: readFlag(event + EVENT_KIND.isNeeded),
    })),
    behaviours: readList(address + DESCRIPTION.behaviours, BEHAVIOUR.size, (each) => readBehaviour(each, choices)),
  });
}
