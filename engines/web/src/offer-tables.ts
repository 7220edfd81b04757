// Writes an offer as the tables that the C interface binds to.

import { EthogramError, shown } from "./error.js";
import { ACTION, CHOICE, DECLARED, EVENT_KIND, MODEL, PARAMETER, SENSOR, WORD_SIZE } from "./layout.js";
import type { Address } from "./library.js";
import { allocate, allocateEach, allocateText, view, writeWord } from "./memory.js";
import type { Offer } from "./offer.js";
import { type Choice, type Declared, TYPE_NUMBERS } from "./value.js";

function writeList<Item>(
  list: Address,
  items: readonly Item[] | undefined,
  size: number,
  write: (address: Address, item: Item) => void,
): void {
  writeWord(list, allocateEach(items ?? [], size, write));
  writeWord(list + WORD_SIZE, items?.length ?? 0);
}

function writeName(address: Address, name: string): void {
  writeWord(address, allocateText(name));
}

/** The tables are in scratch. */
export function allocateOffer<Game>(offer: Offer<Game>): Address {
  const choices: Choice[] = [];

  const writeDeclared = (address: Address, { name, type }: Declared) => {
    writeName(address + DECLARED.name, name);
    if (typeof type === "object") {
      const known = choices.findIndex((choice) => choice.name === type.name);
      writeWord(address + DECLARED.type, TYPE_NUMBERS.choice);
      writeWord(address + DECLARED.choice, known < 0 ? choices.push(type) - 1 : known);
    } else if (Object.hasOwn(TYPE_NUMBERS, type)) {
      writeWord(address + DECLARED.type, TYPE_NUMBERS[type]);
    } else {
      throw new EthogramError("wrongArgument", `“${name}” is offered as ${shown(type)}, which is no type.`);
    }
  };
  const writeParameters = (list: Address, parameters: readonly Declared[] | undefined) => {
    writeList(list, parameters, PARAMETER.size, writeDeclared);
  };

  const model = allocate(MODEL.size);
  writeList(model + MODEL.sensors, offer.sensors, SENSOR.size, (address, sensor) => {
    writeDeclared(address, sensor);
    writeParameters(address + SENSOR.parameters, sensor.parameters);
  });
  writeList(model + MODEL.actions, offer.actions, ACTION.size, (address, action) => {
    writeName(address + ACTION.name, action.name);
    view().setUint8(address + ACTION.isLasting, "perform" in action ? 0 : 1);
    writeParameters(address + ACTION.parameters, action.parameters);
    writeParameters(address + ACTION.outputs, action.outputs);
  });
  writeList(model + MODEL.events, offer.events, EVENT_KIND.size, (address, event) => {
    writeName(address + EVENT_KIND.name, event.name);
    writeParameters(address + EVENT_KIND.fields, event.fields);
  });
  writeList(model + MODEL.choices, choices, CHOICE.size, (address, choice) => {
    writeName(address + CHOICE.name, choice.name);
    writeList(address + CHOICE.options, choice.options, WORD_SIZE, writeName);
  });
  return model;
}
