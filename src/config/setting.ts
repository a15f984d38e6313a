import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from './zod.ts';

/** One flag, `TERMSTREAM_*` variable and key of the config file. Its schema takes text or a JSON value. */
export interface Setting<T = unknown> {
  /** The value's name in help, such as `FILE`. A switch has none. */
  readonly value?: string;
  readonly help: string;
  readonly schema: z.ZodType<T>;
  /** The default, as a user would type it. */
  readonly fallback?: string;
  /** Never shown in a message. */
  readonly secret?: boolean;
}

/** Settings by their names in camel case. */
export type SettingGroup = Record<string, Setting>;

export type Values<G extends SettingGroup> = {
  readonly [K in keyof G]: z.output<G[K]['schema']> | (G[K] extends { fallback: string } ? never : undefined);
};

export const text: z.ZodType<string> = z
  .union([z.string(), z.number()], 'must be text')
  .transform(String)
  .refine((value) => value !== '', 'must not be empty');

export const list: z.ZodType<string[]> = z
  .union([z.array(text), text.transform((items) => items.split(','))], 'must be a list with commas between')
  .transform((items) => items.map((item) => item.trim()));

export const toggle: z.ZodType<boolean> = z.union([z.boolean(), z.stringbool()], 'must be true or false');

export function choice<const T extends readonly [string, ...string[]]>(...names: T): z.ZodType<T[number]> {
  return text.pipe(z.enum(names, `must be one of ${names.join(', ')}`) as z.ZodType<T[number], string>);
}

export function decimal(least: number, most: number): z.ZodType<number> {
  return text.transform(Number).refine((n) => n >= least && n <= most, `must be a number from ${least} to ${most}`);
}

export function integer(least: number, most: number): z.ZodType<number> {
  return text
    .transform(Number)
    .refine((n) => Number.isInteger(n) && n >= least && n <= most, `must be a whole number from ${least} to ${most}`);
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** In milliseconds. */
export const duration: z.ZodType<number> = text
  .transform((value) => {
    const [, amount, unit] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(value) ?? [];
    return Math.round(Number(amount) * UNIT_MS[unit]);
  })
  .refine((ms) => ms >= 1000, 'must be a duration of a second or more, such as 30s, 5m, 1h, 7d or 2w');

/** A path, giving what `parse` makes of the file. Whatever `parse` throws becomes the message. */
export function file<T>(parse: (contents: Buffer) => T): z.ZodType<T> {
  return text.transform((path, context) => {
    try {
      return parse(readFileSync(path));
    } catch (error) {
      context.addIssue(`cannot be read: ${(error as Error).message}`);
      return z.NEVER;
    }
  });
}

export const pem: z.ZodType<string> = file((contents) => {
  if (!contents.includes('-----BEGIN ')) throw new Error('it is not in PEM format');
  return contents.toString();
});

/** The absolute path of a file that is read later. */
export const existingPath: z.ZodType<string> = text
  .transform((path) => resolve(path))
  .refine(existsSync, 'must be a file that exists');

/** Drops a byte order mark. */
export function utf8(contents: Buffer): string {
  if (!isUtf8(contents)) throw new Error('it is in another encoding; save it as UTF-8');
  return new TextDecoder().decode(contents);
}

/** Picks a schema by the value's form. A union would not say which form's check failed. */
export function either<T>(choose: (value: unknown) => z.ZodType<T>, hint = ''): z.ZodType<T> {
  return z.unknown().transform((value, context) => {
    const result = choose(value).safeParse(value);
    if (result.success) return result.data;
    context.addIssue(hint + result.error.issues[0].message);
    return z.NEVER;
  });
}
