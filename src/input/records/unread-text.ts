import type { FieldOptions } from './field.ts';
import { plainText } from './field.ts';
import type { JsonObject } from './json.ts';
import { excerpt, Refusal } from './limits.ts';

const WORDS = 'body|contents?|text|selftext|description|summary|abstract|message|comments?|review|article|details?';
const KOREAN = '본문|내용|요약|설명|후기|리뷰|댓글';
/** `body`, `Mail Body`, `body_html` and `문의 내용`, but not `content_type`. */
const TEXT_NAME = new RegExp(`(?:(?:^|[^a-z])(?:${WORDS})(?:[^a-z]*(?:html|text|plain|encoded))?|${KOREAN})$`);
const BODY_NAME = /^(?:body|contents?|본문|내용)$/i;
const LONG_TEXT = /^(?:\S+\s+){30}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}，、。]{60}/u;

/** Whether a field holds a document's text, to judge by its name or by its length. */
export function looksLikeText(path: string, value: unknown): boolean {
  const text = plainText(value)?.slice(0, 2000).trim();
  if (!text) return false;
  if (BODY_NAME.test(path)) return true;
  const [name] = path.split('.', 1);
  const hasWords = /\p{L}\S{0,40}\s+\S|[\p{sc=Hangul}\p{sc=Han}]/u.test(text);
  return hasWords && (TEXT_NAME.test(name.replace(/(?<=[a-z])[A-Z]/g, ' $&').toLowerCase()) || LONG_TEXT.test(text));
}

const NAME_HINT = new RegExp(`${WORDS}|${KOREAN}`, 'i');

/** A quick test that spares a stream of headlines the walk through each record. */
export function mayHoldText(row: JsonObject, titleField: string): boolean {
  for (const name in row) {
    const value = row[name];
    const isLong = typeof value === 'string' ? value.length >= 60 : typeof value === 'object' && value !== null;
    if (name !== titleField && (isLong || NAME_HINT.test(name))) return true;
  }
  return false;
}

/** For a record with a title and no text field: the refusal that names the field whose text would be lost. */
export function unreadText(
  others: Iterable<readonly [path: string, value: unknown]>,
  fields: FieldOptions,
): Refusal | undefined {
  const { idField, titleField, groupField, authorField = 'author', keepFields = [] } = fields;
  const read = [idField, titleField, groupField, authorField, ...keepFields];
  for (const [path, value] of others) {
    if (read.includes(path) || !looksLikeText(path, value)) continue;
    if (read.some((each) => `${path}.`.toLowerCase().startsWith(`${each.replace(/\.\*$/, '').toLowerCase()}.`)))
      continue;
    return new Refusal(
      'MISSING_TEXT',
      `there is no "text", and the text in ${excerpt(path)} would be lost; set --text-field to ${excerpt(path)}, or to none to read titles alone`,
    );
  }
  return undefined;
}
