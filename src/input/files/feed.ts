import { decodeHTMLStrict, escapeText } from 'entities';
import { Parser } from 'htmlparser2';
import { type FieldOptions, fieldReader } from '../records/field.ts';
import type { JsonObject } from '../records/json.ts';
import { KeptFields } from '../records/kept-fields.ts';
import { excerpt, MAX_RECORD_BYTES, RECORD_TOO_LARGE, Refusal } from '../records/limits.ts';
import type { Splitter } from '../records/lines.ts';
import { LABELS, type LabelName } from '../survey.ts';
import type { Reading } from './reading.ts';

/** The elements of RSS 1, RSS 2 and Atom that hold each part of a document, best first. */
const ELEMENTS: Record<LabelName | 'text' | 'url', readonly string[]> = {
  id: ['guid', 'id', 'rdf:about', 'link'],
  title: ['title', 'dc:title'],
  text: [
    'content:encoded',
    'content',
    'description',
    'summary',
    'media:description',
    'itunes:summary',
    'dc:description',
  ],
  group: ['source'],
  author: ['dc:creator', 'author', 'itunes:author'],
  timestamp: ['pubdate', 'published', 'dc:date', 'issued', 'updated', 'atom:updated', 'modified'],
  url: ['link'],
};
/** Of these elements, only the child counts. */
const CHILDREN = new Map(Object.entries({ author: 'name', source: 'title' }));
/** Each unclosed <br> of HTML in a feed is a level. */
const MAX_DEPTH = 2000;
const MAX_ELEMENTS = 1000;

const NOT_UTF8 = new Refusal(
  'INVALID_ENCODING',
  'the bytes do not decode as text; name the encoding of the feed with --encoding, such as cp949',
);
const BARE_BRACKET = new Refusal('INVALID_ROW', 'the item has a < that starts no element; write it as &lt;');
const NO_TEXT = new Refusal('MISSING_TEXT', 'the item has no title, description or content');

interface Item {
  readonly depth: number;
  /** The texts of its elements, by their names in lower case. */
  readonly values: Map<string, string[]>;
  size: number;
  isBroken?: boolean;
}

/** A child of an item, while it is open. */
interface Element {
  readonly name: string;
  readonly depth: number;
  readonly type: string | undefined;
  text: string;
  /** Where its child of `CHILDREN` starts in `text`, and what that holds. */
  childFrom?: number;
  child?: string;
}

/** Makes a document of each item of an RSS or Atom feed. The parser knows only the entities that XML itself defines. */
export class FeedSplitter implements Splitter {
  readonly #reading: Reading;
  readonly #parser: Parser;
  readonly #kept: KeptFields;
  readonly #decoder = new TextDecoder();
  readonly #validator = new TextDecoder('utf-8', { fatal: true });
  readonly #open: string[] = [];
  #root: string | undefined;
  /** That of the feed's own namespace, such as `atom:`. Most have none. */
  #prefix: string | undefined;
  #feedTitle = '';
  #item: Item | undefined;
  #element: Element | undefined;
  #count = 0;
  /** What the parser has taken without giving anything. It holds all of that. */
  #pendingBytes = 0;
  #hasBadBytes = false;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#kept = new KeptFields(reading.options.fields.keepFields);
    this.#parser = new Parser(
      {
        onopentag: (name, attributes) => this.#openTag(name, attributes),
        ontext: (text) => this.#text(text),
        onclosetag: () => this.#closeTag(),
        onprocessinginstruction: (_, declaration) => refuseEntities(declaration),
      },
      { xmlMode: true, lowerCaseTags: true },
    );
  }

  push(chunk: Buffer): void {
    try {
      if (!this.#hasBadBytes) this.#validator.decode(chunk, { stream: true });
    } catch {
      this.#hasBadBytes = true;
    }
    this.#pendingBytes += chunk.length;
    if (this.#pendingBytes > MAX_RECORD_BYTES) throw RECORD_TOO_LARGE;
    this.#parser.write(this.#decoder.decode(chunk, { stream: true }));
  }

  /** The parser is not ended, since it would close what a cut has left open. */
  end(): void {
    if (this.#root === undefined) throw notAFeed('it holds no XML in the expected encoding');
    if (this.#open.length === 0) return;
    throw new Refusal(
      'INVALID_FILE',
      `the feed is cut short after ${this.#count} items: <${this.#open.at(-1)?.slice(0, 60)}> does not close`,
    );
  }

  #openTag(written: string, attributes: Record<string, string>): void {
    this.#pendingBytes = 0;
    this.#root ??= written;
    if (!/^(?:rss|rdf:rdf|(?:\w+:)?feed)$/.test(this.#root))
      throw notAFeed(`it starts with ${excerpt(`<${written}>`)}`);
    this.#prefix ??= /^(\w+:|)(?:feed|channel)$/.exec(written)?.[1];
    const name = this.#prefix && written.startsWith(this.#prefix) ? written.slice(this.#prefix.length) : written;
    const depth = this.#open.push(name);
    if (depth > MAX_DEPTH)
      throw new Refusal('TOO_DEEP', `the feed is nested deeper than the limit of ${MAX_DEPTH} levels`);
    const [item, element] = [this.#item, this.#element];
    // The parser takes a bare < for a tag, and the text that follows for its attributes.
    if (item && (!/^[\p{L}_][\p{L}\d:._-]*$/u.test(name) || Object.keys(attributes).join().includes('<')))
      item.isBroken = true;
    if (element) {
      if (CHILDREN.get(element.name) === name) element.childFrom = element.text.length;
      else this.#append(element, `<${name}>`);
    } else if (name === 'item' || name === 'entry') {
      if (item) this.#finish(item);
      this.#item = { depth, values: new Map([['rdf:about', [attributes['rdf:about'] ?? '']]]), size: 0 };
    } else if (item && name !== 'media:group') {
      const { href, rel = 'alternate', term, type } = attributes;
      this.#element = { name, depth, type, text: (rel === 'alternate' ? (href ?? term) : undefined) ?? '' };
    }
  }

  #text(text: string): void {
    this.#pendingBytes = 0;
    const element = this.#element;
    // In XHTML, a character that was escaped must not turn into markup.
    if (element) this.#append(element, element.type === 'xhtml' ? escapeText(text) : text);
    else if (!this.#item && this.#open.at(-1) === 'title' && /^(?:channel|feed)$/.test(this.#open.at(-2) ?? '')) {
      this.#feedTitle = (this.#feedTitle + text).slice(0, 200);
    }
  }

  #append(element: Element, text: string): void {
    const item = this.#item as Item;
    item.size += text.length;
    if (item.size <= MAX_RECORD_BYTES) element.text += text;
  }

  #closeTag(): void {
    const depth = this.#open.length;
    const name = this.#open.pop();
    const [item, element] = [this.#item, this.#element];
    if (!item) return;
    if (element?.depth === depth) {
      const values = item.values.get(element.name) ?? [];
      const text = (element.child ?? element.text).trim();
      if (text && values.length < MAX_ELEMENTS)
        values.push(element.name === 'title' ? plainTitle(text, element.type) : text);
      if (item.values.size < MAX_ELEMENTS) item.values.set(element.name, values);
      this.#element = undefined;
    } else if (element) {
      if (CHILDREN.get(element.name) === name) element.child = element.text.slice(element.childFrom);
      else this.#append(element, `</${name}>`);
    } else if (item.depth === depth) this.#finish(item);
  }

  #finish({ values, size, isBroken }: Item): void {
    const { sink, findings, options } = this.#reading;
    this.#item = undefined;
    const row = ++this.#count;
    const item = fieldsOf(values, this.#feedTitle.trim());
    findings.survey.addObject(row, { row: item, scope: item });
    const document = documentOf(item, options.fields);
    const fields = this.#kept.read(item, () => item);
    const json = JSON.stringify({ ...document, fields: fields && JSON.parse(fields) });
    if (size > MAX_RECORD_BYTES) sink.reject(row, RECORD_TOO_LARGE, row);
    else if (isBroken) sink.reject(row, BARE_BRACKET, row);
    else if (this.#hasBadBytes && json.includes('\ufffd')) sink.reject(row, NOT_UTF8, row);
    else if (document.title === undefined && document.text === '') sink.reject(row, NO_TEXT, row);
    else sink.record(row, Buffer.from(json), true, row);
  }
}

/** An item's elements under their own names, and the parts of its document under ours. */
function fieldsOf(values: Item['values'], feedTitle: string): JsonObject {
  const first = (names: readonly string[]): string | undefined =>
    names.map((name) => values.get(name)?.[0]).find(Boolean);
  const parts = Object.entries(ELEMENTS).map(([part, names]) => [
    part,
    first(names) ?? (part === 'group' ? feedTitle : ''),
  ]);
  const elements = Array.from(values, ([name, texts]) => [name, texts.join(', ')]);
  return Object.fromEntries([...parts, ...elements, ...parts].filter(([, text]) => text !== ''));
}

/** A field setting that names no element leaves the usual one in force, since it was most likely made for other input. */
function documentOf(item: JsonObject, fields: FieldOptions): JsonObject {
  const read = (path: string): unknown => fieldReader(path)(item);
  const labels = LABELS.map((part) => {
    const path = fields[`${part}Field`] ?? part;
    return [part, path === '' || fields.textField.includes(path) ? undefined : (read(path) ?? item[part])];
  });
  const texts = fields.textField.map(read).filter(Boolean);
  return { ...Object.fromEntries(labels), text: texts.join('\n') || (fields.textField.length > 0 && item.text) || '' };
}

/** Titles are shown as text, and feeds often escape them twice. */
function plainTitle(title: string, type: string | undefined): string {
  return decodeHTMLStrict(type?.includes('html') ? title.replace(/<[^<>]*>/g, '') : title)
    .replace(/\s+/g, ' ')
    .trim();
}

/** Nothing expands such an entity here, so its text would be missing from the items. */
function refuseEntities(declaration: string): void {
  if (!/!ENTITY\s+[^%\s]/.test(declaration)) return;
  throw new Refusal(
    'INVALID_FILE',
    'the feed declares XML entities of its own, which are never expanded; expand them first, as xmllint --noent --dropdtd does',
  );
}

function notAFeed(cause: string): Refusal {
  return new Refusal('INVALID_FILE', `this is no RSS or Atom feed: ${cause}`);
}
