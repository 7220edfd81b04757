// A game in TypeScript that passes every call of its agent to the bench.

import { readFileSync } from "node:fs";

import { type Agent, type Body, Cast, type EventDescription, init, type PackedEvent, type Team } from "ethogram";

import { hear, say } from "./lines.js";
import { offerOf, STATUSES, wordsOf } from "./offer.js";
import { valueOf } from "./words.js";

const MEMBER = 1;

interface Release {
  cast: Cast;
  /** In the export's order, which the bench goes by and binding does not keep. */
  events: readonly EventDescription[];
}

function load(path: string): Release {
  using loaded = Cast.load(readFileSync(path));
  const description = loaded.describe();
  return { cast: loaded.bind(offerOf(description)), events: description.events };
}

class Puppet implements Body {
  #release: Release;
  #agent: Agent;
  #team: Team | undefined;
  #inbox: PackedEvent[] = [];

  constructor(path: string) {
    this.#release = load(path);
    const { cast } = this.#release;
    this.#agent = cast.agent().attach(this);
    if (cast.describe().behaviours[0]?.hasTeam) this.#team = cast.team();
  }

  keepEvent([place, senderWord = "n", ...words]: string[]): void {
    const kind = this.#release.events[Number(place)];
    if (!kind) throw new Error(`There is no event ${String(place)}.`);
    const fields = kind.fields.map((field, index) => valueOf(words[index] ?? "n", field.type));
    const event = this.#release.cast.makeEvent(kind.name, fields);
    const sender = valueOf(senderWord, "thing");
    this.#inbox.push(typeof sender === "number" ? event.sentBy(sender) : event);
  }

  tick(seconds: number): number {
    const events = this.#inbox.splice(0);
    this.#team?.consult(MEMBER, this.#agent, events);
    this.#team?.revise(seconds);
    this.#team?.instruct(MEMBER, this.#agent);
    return STATUSES.indexOf(this.#agent.tick(seconds, events));
  }

  saveAndRestore(): void {
    using saved = this.#agent;
    this.#agent = this.#release.cast.restore(saved.save()).attach(this);
    this.#restoreTeam();
  }

  reload(path: string): void {
    const patched = load(path);
    this.#agent.reload(patched.cast);
    this.#release.cast.dispose();
    this.#release = patched;
    this.#restoreTeam();
  }

  send(event: PackedEvent): void {
    const { cast, events } = this.#release;
    const opened = cast.readEvent(event);
    const place = events.findIndex((kind) => kind.name === opened?.name);
    say("send", place, ...wordsOf(opened?.fields ?? [], events[place]?.fields ?? []));
  }

  #restoreTeam(): void {
    using saved = this.#team;
    if (saved) this.#team = this.#release.cast.restoreTeam("", saved.save());
  }
}

await init();
const puppet = new Puppet(process.argv[2] ?? "");
for (let line = hear(); line !== undefined; line = hear()) {
  const [order, ...words] = line.split(" ");
  if (order === "event") {
    puppet.keepEvent(words);
  } else if (order === "tick") {
    say("done", puppet.tick(Number(words[0]) / 1e9));
  } else {
    if (order === "save") puppet.saveAndRestore();
    else puppet.reload(words.join(" "));
    say("done", 0);
  }
}
