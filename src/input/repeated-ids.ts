import type { Notice } from './survey.ts';

/** 16 MiB, for 1.5 million ids. Later ones are compared with those, and not remembered. */
const MAX_SLOTS = 2 ** 21;
const MAX_LOAD = 0.75;

/** Counts the documents whose id came before, which shows an id column that is no key. It keeps 52 bits of each id. */
export class RepeatedIds {
  documents = 0;
  repeated = 0;
  #slots = new Float64Array(16);
  #size = 0;
  #example: string | undefined;

  add(id: string): void {
    this.documents++;
    const hash = hashOf(id);
    const slot = this.#slotOf(hash);
    if (this.#slots[slot] === hash) {
      this.repeated++;
      this.#example ??= id;
    } else if (this.#size < MAX_SLOTS * MAX_LOAD) {
      this.#slots[slot] = hash;
      if (++this.#size > this.#slots.length * MAX_LOAD) this.#grow();
    }
  }

  notice(): Notice | undefined {
    if (this.repeated === 0) return undefined;
    const count = `${this.#size < MAX_SLOTS * MAX_LOAD ? '' : 'at least '}${this.repeated} of ${this.documents} documents`;
    const example = JSON.stringify(this.#example?.slice(0, 60));
    return {
      code: 'REPEATED_IDS',
      message: `${count} had the id of an earlier one, such as ${example}, and replaced it as edits; if the ids are no key, set --id-field to another field or to none`,
    };
  }

  #slotOf(hash: number): number {
    const mask = this.#slots.length - 1;
    let slot = hash & mask;
    while (this.#slots[slot] !== 0 && this.#slots[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Float64Array(old.length * 2);
    for (const hash of old) if (hash !== 0) this.#slots[this.#slotOf(hash)] = hash;
  }
}

function hashOf(id: string): number {
  let low = 0x811c9dc5;
  let high = id.length;
  for (let at = 0; at < id.length; at++) {
    low = Math.imul(low ^ id.charCodeAt(at), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ id.charCodeAt(at), 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}
