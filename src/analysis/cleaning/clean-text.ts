import { composed } from '../auto/names.ts';
import { withoutChatMarkup } from './chat.ts';
import { withoutHtml } from './html.ts';
import { joinBrokenWords } from './hyphenation.ts';
import { withoutLinks } from './links.ts';
import { withoutMailParts } from './mail.ts';
import { SUBJECT_PREFIX } from './mail-headers.ts';
import { withoutMarkdown } from './markdown.ts';
import { withoutPersonalNumbers } from './personal-numbers.ts';
import { withoutEscapes } from './terminal.ts';
import { withoutWikiMarkup } from './wiki.ts';

/** Most headlines and short messages have none of these, and need no step. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes start with them
const MARKUP_SIGN = /[\n<@/[{`_\x1b\x08]|[&:][^ ]/;

/** Combining accents and Hangul vowels, as macOS may write them, and wide digits. The steps know only the usual forms. */
const UNUSUAL_FORM = /[\u0300-\u036f\u1161-\u1175０-９]/;
const WIDE_DIGITS = /[０-９]+/g;

/** The order matters: mail is recognised by its addresses, and markup by its links, so links go last. */
const STEPS = [
  withoutEscapes,
  withoutChatMarkup,
  withoutHtml,
  withoutMailParts,
  withoutWikiMarkup,
  withoutMarkdown,
  joinBrokenWords,
  withoutLinks,
];

/**
 * What the author wrote, as a reader would see it: no markup, links, quoted replies, marked signatures or personal numbers.
 *
 * Every step takes linear time. So in these files, an unbounded repetition in a pattern stops at the character that starts
 * the pattern, and it repeats a plain character class: V8 needs stack for each round of a group, or of a class under /u.
 */
export function cleanText(given: string): string {
  let text = UNUSUAL_FORM.test(given)
    ? composed(given).replace(WIDE_DIGITS, (digits) => digits.normalize('NFKC'))
    : given;
  if (MARKUP_SIGN.test(text) || SUBJECT_PREFIX.test(text)) for (const step of STEPS) text = step(text);
  else if (text.includes('.')) text = withoutLinks(text);
  return withoutPersonalNumbers(text);
}
