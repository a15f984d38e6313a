import { z } from 'zod';
import { plain } from '../output/terminal-text.ts';

/** Every event's schema has this field. */
export const redactedSchema = z.literal(true).optional().describe('A deleted document was taken out of this event.');

export const fieldsSchema = z.record(z.string(), z.unknown()).optional().describe('What `--keep-fields` passes on.');

/** What a query is matched against: the terms of the event's document, or else the text that the event shows. */
export type Searchable = { readonly groups: readonly (string | undefined)[] } & (
  | { readonly id: string; readonly terms: readonly string[] }
  | { readonly title?: string; readonly text: string }
);

/** What the readers of a topic need to know of its events. */
export interface EventKind<E = unknown> {
  readonly schema: z.ZodType<E>;
  subject(json: string): Searchable;
  /**
   * The event without the words of deleted documents: `event` itself if it shows none, or undefined to leave it out.
   * `sources` are the ids in its record's `origin`.
   */
  redact(event: E, isDeleted: (id: string) => boolean, sources: readonly string[]): E | undefined;
  /** For a terminal: a heading, and the lines under it. */
  lines(event: E): string[];
}

/** An event for a person to read. */
export function formatEvent(kind: EventKind, json: string): string {
  return `${kind.lines(JSON.parse(json)).join('\n    ')}\n`;
}

export function shownTime(iso: string): string {
  return iso.replace('T', ' ').replace(/\.\d+Z$/, 'Z');
}

export function shownName({ id, group, title }: { id: string; group?: string; title?: string }): string {
  return [plain(id), group && `[${plain(group)}]`, title && plain(title)].filter(Boolean).join('  ');
}
