import { FORMATS } from '../input/files/format.ts';
import { TimeZone } from '../time/time-zone.ts';
import { choice, type SettingGroup, text, type Values } from './setting.ts';
import * as z from './zod.ts';

const paths = z
  .union([text.transform((list) => list.split(',')), z.array(text)], 'must be field names, separated by commas')
  .transform((names) => names.map((name) => name.trim()))
  .refine((names) => names.length > 0 && !names.includes(''), 'must be field names, separated by commas');

const zoneName = text.transform((name, context) => {
  try {
    return TimeZone.named(name).name;
  } catch {
    context.addIssue('must be the IANA name of a time zone, such as Asia/Seoul or Europe/London');
    return z.NEVER;
  }
});

export const timeZoneSetting = {
  timeZone: {
    value: 'ZONE',
    help: 'the zone of times that name none, and where a day begins, such as Asia/Seoul',
    schema: zoneName,
    fallback: 'UTC',
  },
} as const satisfies SettingGroup;

export const fieldSettings = {
  idField: {
    value: 'PATH',
    help: "field with a document's id, as a dotted path; @key takes the record's key, and none takes no id",
    schema: text.transform((path) => (path === 'none' ? '' : path)),
    fallback: 'id',
  },
  textField: {
    value: 'PATH,...',
    help: 'fields with the text, joined in this order; none reads titles alone',
    schema: paths.transform((names) => (names.join() === 'none' ? [] : names)),
    fallback: 'text',
  },
  titleField: { value: 'PATH', help: 'field with the title', schema: text, fallback: 'title' },
  groupField: {
    value: 'PATH',
    help: 'field with the group, such as a source or a product',
    schema: text,
    fallback: 'group',
  },
  authorField: {
    value: 'PATH',
    help: 'field with who wrote it; the same few words from two people are then no copy',
    schema: text,
    fallback: 'author',
  },
  timestampField: { value: 'PATH', help: "field with the document's time", schema: text, fallback: 'timestamp' },
  keepFields: {
    value: 'PATH,...',
    help: 'fields to pass on as "fields" in events and the API; meta.* takes all within meta, and none takes none',
    schema: paths
      .transform((names) => (names.join() === 'none' ? [] : names))
      // A checkpoint holds the last few values of it.
      .refine((names) => Buffer.byteLength(names.join()) <= 250, 'may have 250 bytes; PATH.* takes many fields'),
    fallback: 'url',
  },
  dateOrder: {
    value: 'ORDER',
    help: 'how to read a date such as 01/02/2026: dmy or mdy',
    schema: choice('dmy', 'mdy'),
  },
  ...timeZoneSetting,
} as const satisfies SettingGroup;

export const recordsFieldSetting = {
  recordsField: {
    value: 'PATH',
    help: 'where a JSON object in a file or a request holds its list of documents, such as hits.hits',
    schema: text,
  },
} as const satisfies SettingGroup;

export const fileSettings = {
  format: {
    value: 'FORMAT',
    help: 'json, csv, xlsx, parquet, feed (RSS or Atom), text (a document a file) or lines (a document a line); auto goes by name and contents',
    schema: choice('auto', ...FORMATS),
    fallback: 'auto',
  },
  encoding: {
    value: 'NAME',
    help: 'encoding of the files, such as cp949, utf-16 or windows-1252; without it, UTF-8 or what a feed declares',
    schema: text,
  },
  sheet: {
    value: 'NAME',
    help: 'the sheet of a workbook, by name or number; without it, the first that has the text column',
    schema: text,
  },
  ...recordsFieldSetting,
} as const satisfies SettingGroup;

/** What a command that reads files takes. */
export const inputSettings = { ...fieldSettings, ...fileSettings } as const satisfies SettingGroup;

export type InputSettings = Values<typeof inputSettings>;
