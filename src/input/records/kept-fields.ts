import { type FieldReader, fieldReader } from './field.ts';
import { isObject, type JsonObject } from './json.ts';

/** They are copied into events, and kept for every document of a window. */
const MAX_LENGTH = 8192;
const EVERY_FIELD = '.*';
const NO_PAIRS: ReadonlyMap<string, unknown> = new Map();

type Pair = [name: string, value: unknown];

/** Reads `--keep-fields`. No value makes a record a dead letter: one that cannot be kept is left out. */
export class KeptFields {
  private readonly paths: readonly { readonly path: string; readonly read: FieldReader }[];

  constructor(paths: readonly string[] = []) {
    this.paths = paths.map((path) => ({
      path,
      read: fieldReader(path.endsWith(EVERY_FIELD) ? path.slice(0, -EVERY_FIELD.length) : path),
    }));
  }

  /** A JSON object, or undefined if there is nothing to keep. `exact` gives the record with its numbers as digits. */
  read(scope: JsonObject, exact: () => JsonObject): string | undefined {
    let json = '';
    for (const [name, value] of this.pairsIn(scope)) {
      if (value === '' || value === null || (name === 'url' && hasOtherScheme(value))) continue;
      const isRounded = Number.isInteger(value) && !Number.isSafeInteger(value);
      const kept = isRounded ? this.pairsIn(exact()).get(name) : value;
      const member = `${JSON.stringify(name)}:${JSON.stringify(kept)}`;
      if (json.length + member.length < MAX_LENGTH) json += (json ? ',' : '{') + member;
    }
    return json ? `${json}}` : undefined;
  }

  private pairsIn(scope: JsonObject): ReadonlyMap<string, unknown> {
    let pairs: Pair[] | undefined;
    for (const { path, read } of this.paths) {
      const value = read(scope);
      if (value === undefined) continue;
      pairs ??= [];
      if (!path.endsWith(EVERY_FIELD)) pairs.push([path, value]);
      else if (isObject(value)) pairs = pairs.concat(Object.entries(value));
    }
    return pairs ? new Map(pairs) : NO_PAIRS;
  }
}

/** Subscribers make a link of `url`, and a `javascript:` link would run in their page. */
function hasOtherScheme(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasOtherScheme);
  return typeof value === 'string' && !/^https?:\/\//i.test(value) && URL.canParse(value);
}
