import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Cursor } from '../runtime/subscription.ts';
import { checkFormat } from '../storage/errors.ts';

const FORMAT = 1;

/** Where `subscribe --resume` keeps the offset to read next in each partition. */
export class PlaceFile {
  /** Undefined on the first run. */
  readonly cursor: Cursor | undefined;
  private readonly path: string;
  private readonly topic: string;
  private saved: string;

  constructor(path: string, topic: string) {
    this.path = path;
    this.topic = topic;
    this.saved = contentsOf(path);
    if (this.saved.trim() === '') return;
    const place = parsePlace(this.saved);
    if (!place) throw new Error(`--resume: ${path} is not a file that subscribe wrote. Name a new one.`);
    checkFormat(path, place.v, FORMAT);
    if (place.topic !== topic)
      throw new Error(`--resume: ${path} holds a place in ${place.topic}, and not in ${topic}.`);
    this.cursor = place.cursor;
  }

  /** A rename, so that a crash leaves the old place or the new one. */
  save(cursor: Cursor): void {
    const json = `${JSON.stringify({ v: FORMAT, topic: this.topic, cursor })}\n`;
    if (json === this.saved) return;
    try {
      writeFileSync(`${this.path}.new`, json);
      renameSync(`${this.path}.new`, this.path);
    } catch (error) {
      throw new Error(`--resume: ${this.path} cannot be written: ${(error as Error).message}`);
    }
    this.saved = json;
  }
}

function contentsOf(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw new Error(`--resume: ${path} cannot be read: ${(error as Error).message}`);
  }
}

function parsePlace(json: string): { v: unknown; topic: string; cursor: Cursor } | undefined {
  try {
    const place = JSON.parse(json);
    return typeof place.topic === 'string' && place.cursor.every(Number.isSafeInteger) ? place : undefined;
  } catch {
    return undefined;
  }
}
