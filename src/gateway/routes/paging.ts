import { z } from 'zod';

export const nextSchema = z
  .string()
  .nullable()
  .describe('Give it as `after` for the next page. It is null on the last.');

export const afterSchema = z
  .string()
  .regex(/^-?\d+_\w+$/, 'must be the `next` of an earlier answer')
  .optional();

/** Items are sorted by a number and then by a string. A cursor holds the two, so a page does not shift when items come. */
type SortKey = readonly [number, string];

const compareKeys = (a: SortKey, b: SortKey): number => a[0] - b[0] || (a[1] < b[1] ? -1 : Number(a[1] > b[1]));

export function pageOf<T>(
  items: readonly T[],
  keyOf: (item: T) => SortKey,
  limit: number,
  after?: string,
): { items: T[]; next: string | null } {
  const [number, name] = after?.split('_') ?? ['-Infinity', ''];
  const left = items
    .map((item) => ({ item, key: keyOf(item) }))
    .filter(({ key }) => compareKeys(key, [Number(number), name]) > 0);
  // Most items are far from the page. Numbers sort many times faster than keys.
  const cut = Float64Array.from(left, ({ key }) => key[0]).sort()[Math.min(limit, left.length) - 1];
  const page = left
    .filter(({ key }) => key[0] <= cut)
    .sort((a, b) => compareKeys(a.key, b.key))
    .slice(0, limit);
  return { items: page.map(({ item }) => item), next: left.length > limit ? page[limit - 1].key.join('_') : null };
}
