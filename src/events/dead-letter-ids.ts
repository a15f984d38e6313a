// Apart from the letter's schema, so that writing a letter loads no schema library.
import { idInText } from '../input/records/json.ts';

interface Letter {
  readonly topic: string;
  readonly partition: number;
  readonly offset: number;
  readonly id?: string;
  readonly key: string | null;
  readonly value: string | null;
  readonly encoding: string;
}

/** The ids by which a letter's record can be deleted. A letter of 0.1.1 has no `id`, so its record is searched. */
export function idsOf({ topic, partition, offset, id, key, value, encoding }: Letter): string[] {
  const own = id ?? (encoding === 'utf8' ? (idInText(value ?? '', 'id') ?? key) : null);
  return [`${topic}:${partition}:${offset}`, ...(own === null ? [] : [own])];
}
