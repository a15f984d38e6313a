// What the first lines of a text say about its format.

import { type FieldOptions, hasDefaultText } from '../records/field.ts';
import { startsAsJson } from '../records/json.ts';
import { listNames } from '../records/limits.ts';
import { xmlRoot } from './format.ts';
import { headerOf, knownColumns, mentionsText, splitsOf } from './header.ts';
import type { SourceOptions } from './reading.ts';

const HEADER_LINES = 10;
const LEAST_REPEATS = 3;

/** `lines` are whole and not blank. */
export function detectFormat(
  lines: readonly string[],
  { fields, named, prose }: SourceOptions,
): 'json' | 'csv' | 'text' | 'lines' {
  if (named === 'json' || named === 'csv' || named === 'lines') return named;
  if (lines.length === 0) return named === 'text' ? named : 'lines';
  // People save tables and JSON as .txt, but an essay may start with a brace or with "Title", so this takes more proof.
  if (named === 'text') return isJsonRecords(lines) ? 'json' : hasHeader(lines, fields, true) ? 'csv' : 'text';
  if (startsAsJson(lines[0])) return 'json';
  return hasHeader(lines, fields, false) ? 'csv' : prose;
}

function isJsonRecords(lines: readonly string[]): boolean {
  if (/^\s*\[\s*\{\s*"[^"]+"\s*:/.test(lines.slice(0, 3).join(''))) return true;
  return lines.length > 1 && lines.slice(0, HEADER_LINES).every((line) => /^\s*\{\s*".*\}\s*$/.test(line));
}

function hasHeader(lines: readonly string[], fields: FieldOptions, needsRows: boolean): boolean {
  if (!mentionsText(lines.slice(0, HEADER_LINES).join('\n'), fields)) return false;
  const isAsked = !hasDefaultText(fields);
  return lines.slice(0, HEADER_LINES).some((line, index) =>
    splitsOf(line).some(({ delimiter, names }) => {
      const header = headerOf({ delimiter, names }, fields);
      if (!header) return false;
      const hasText = header.texts.some((columns) => columns.length > 0);
      const next = lines[index + 1] ?? '';
      const fits = next.includes('"') || next.split(delimiter).length === names.length;
      if (needsRows && (!fits || (delimiter === '|' && names[0] === '') || (!isAsked && /[,;] /.test(line))))
        return false;
      if (knownColumns(header) > 1 || (isAsked && hasText && fits && (index === 0 || names.length > 1))) return true;
      // A sentence may hold ", text," too. So a header must have more known column names, or only short names.
      return index === 0 && names.length > 1 && !/[,;] /.test(line) && (hasText || !needsRows);
    }),
  );
}

/** The column names, if the lines look like a table whatever its columns are called. */
function tableColumns(lines: readonly string[]): readonly string[] | undefined {
  if (lines.length < LEAST_REPEATS || !/\t|[,;|]\S/.test(lines[0])) return undefined;
  return splitsOf(lines[0]).find(({ names, delimiter }, kind) => {
    const areNames = names.length > 1 && names.every((name) => /^(?!\d).{1,40}$/.test(name));
    if (!areNames || (delimiter !== '\t' && lines[0].includes(`${delimiter} `))) return false;
    // A quote that does not close on its line may start a cell of several lines.
    const rows = lines.slice(1, HEADER_LINES);
    const open = rows.findIndex((row) => row.split('"').length % 2 === 0);
    if (open === 0) return rows[0].includes(`${delimiter}"`);
    return rows.slice(0, open < 0 ? undefined : open).every((row) => splitsOf(row)[kind].names.length === names.length);
  })?.names;
}

/** What starts each item, and the least number of such lines. */
const COLLECTIONS: readonly (readonly [kind: string, start: RegExp, least: number])[] = [
  ['a mailbox', /^From \S+ +\w{3},? (?:\w{3}|\d\d?) +\w/, 1],
  ['a calendar or an address book', /^BEGIN:(?:VEVENT|VCARD)/, 2],
  ['a list of citations', /^(?:@\w+\{\S+,|TY {2}- |PMID- )/, 2],
  ['a list in YAML', /^ {0,4}- (?:id|title|subject|text|body|content|message|date|제목|본문|내용): /, 2],
  ['a list in YAML', /^(?:text|body|content|본문): /, 2],
  ['JSON in a script', /^(?:window\.[\w.]+|(?:var|let|const) \w+) ?= ?\[\s*(?:\{|$)/, 1],
  ['a list in TOML', /^\[\[[a-z_.]+\]\]\s*$/, 2],
  ['a database dump', /^INSERT INTO /i, 2],
];
const CHAT_LINE = /^(?:\[[^\]]+\] \[[^\]]*\d:\d\d|\W?\d{1,4}[-/.년] ?\d\d?[-/.월] ?\d{1,4}\D{1,8}\d\d?:\d\d)/;
const HTML_ROOT = /^(?:html|head|body|p|div|h\d|[ou]l|article|section|span|[abi])$/;

function markupKind(head: string): string | undefined {
  const root = xmlRoot(head);
  if (!root) return undefined;
  if (root === 'table' || head.includes('urn:schemas-microsoft-com:office:excel')) return 'a table in HTML or XML';
  const hasSiblings = /<\/([\w:-]+)>\s*<\1[\s>]/.test(head);
  return !HTML_ROOT.test(root) && (hasSiblings || head.includes('<?xml')) ? 'XML that is no feed' : undefined;
}

/** Says what a text looks like, if that is a collection whose items the format does not take apart. */
export function collectionNotice(lines: readonly string[], format: 'text' | 'lines'): string | undefined {
  const reading = format === 'text' ? 'is read as one document' : 'each line is read as a document';
  const notice = (kind: string, remedy: string): string => `it looks like ${kind}, and ${reading}; ${remedy}`;
  const columns = tableColumns(lines);
  if (columns) return notice('a table', `for its rows, set --text-field to one of ${listNames(columns)}`);
  const count = (start: RegExp): number => lines.filter((line) => start.test(line)).length;
  const kind = markupKind(lines.join('\n')) ?? COLLECTIONS.find(([, start, least]) => count(start) >= least)?.[0];
  if (kind) return notice(kind, 'for its items, convert it to JSON Lines or CSV');
  if (format === 'lines') return undefined;
  const isChat = count(CHAT_LINE) >= Math.max(LEAST_REPEATS, lines.length / 3);
  return isChat ? notice('a chat or a log', '--format lines makes a document of each line') : undefined;
}
