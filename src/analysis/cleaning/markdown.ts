import { REMOVED } from './removed.ts';
import { sign } from './sign.ts';

/** A target is an address, a path or a file, unlike what follows the brackets in `[속보](종합)` or `items[0](x)`. */
const TARGET = String.raw`<?(?:[a-z]+:|[/#]|\.\.?/|[\w%-]+(?:/|\.[a-z]))[^\s()[\]]*(?:\([^\s()[\]]*\)[^\s()[\]]*)?`;
const LINK = new RegExp(String.raw`(!?)\[([^[\]]*)\]\(${TARGET}(?: +"[^"\n[]*")?\)(?=( ?!?\[)?)`, 'g');
const DEFINITION = /^ {0,3}\[([^[\]\n^]{1,100})\]: +<?(?:https?:|[/#.])\S*(?: +["(][^\n]*)?$/gm;
const REFERENCE = /\]\[([^[\]\n]{1,100})\]/g;
/** A footnote, a ticked box or the kind of a GitHub alert. */
const MARK = /\[(?:\^[\w-]{1,40}|(?<=[-*+] \[)[xX]|!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION))\]/g;
/** The code itself stays, since it is often the error that a ticket is about. */
const FENCE_LANGUAGE = /(?<=^|\s)(```|~~~)[\w+#-]{1,20}(?=[ \t]*\r?\n)/g;
const UNDERLINED = /(?<![\w.])__(?=[^\s_])([^_\n]*[^\s_])__(?![\w(]|\.\w)/g;
const PROGRAM_NAME = /^(?:init|main|name|proto|file|dict|str|repr|call|class|all|new|doc|future|pycache|tests)$/;
/** The word reader takes single underscores off a word's ends, but here a particle follows. */
const BEFORE_PARTICLE = /(?<![\w가-힣])_([^_\n]{1,80})_(?=[가-힣]{1,3}(?![\w가-힣]))/g;
/** A page's settings, at its start or under its title. Of their values, only the title and the description are text. */
const FRONT_MATTER = /^((?:[^\n]{1,300}\n)?)---\r?\n(\w+:[\s\S]{0,2000}?)\n---(?=\r?\n|$)/;
const TEXT_SETTING = /(?<=^(?:title|description|summary):)[^\n]*/gm;
const hasBracketMarkup = sign('[', /\[(?:[/^!]|[xX]\])/);
const hasTarget = sign(']', /\](?:\(|: +<?[h/#.])/);
const hasDefinition = sign(']', /\]: +<?[h/#.]/);
const hasUnderscoreMarkup = sign('_', /__|(?<=\\)_|_[가-힣]/);
const hasFrontMatter = sign('---', /---\r?\n\w+:/);
const BBCODE_SIGN = /\[\/(?:b|i|u|url|img|quote|code|color|size|list)\]/i;
const BBCODE = /\[\/?(?:[bius*]|url|img|quote|code|color|size|font|list|center|spoiler)(?:=[^[\]\n]*)?\]/gi;

/** Markdown, and the BBCode of forums. Marks such as `*` and `#` stay, because they are punctuation in any case. */
export function withoutMarkdown(given: string): string {
  let text = hasTarget(given) || hasBracketMarkup(given) ? withoutBrackets(given) : given;
  if (text.includes('```') || text.includes('~~~')) text = text.replace(FENCE_LANGUAGE, '$1');
  if (hasFrontMatter(text))
    text = text.replace(
      FRONT_MATTER,
      (_, title: string, settings: string) => title + (settings.match(TEXT_SETTING)?.join('\n') ?? ''),
    );
  if (!hasUnderscoreMarkup(text)) return text;
  return text
    .replaceAll('\\_', '_')
    .replace(UNDERLINED, (whole, words: string) => (PROGRAM_NAME.test(words) ? whole : words))
    .replace(BEFORE_PARTICLE, '$1');
}

function withoutBrackets(given: string): string {
  let text = given;
  // Twice, for an image within a link.
  for (let depth = 0; depth < 2 && text.includes(']('); depth++) {
    text = text.replace(LINK, (_, image: string, label: string, next?: string) =>
      image || next ? `${label}|` : label,
    );
  }
  if (hasDefinition(text)) {
    const defined = new Set(Array.from(text.matchAll(DEFINITION), ([, name]) => name.toLowerCase()));
    text = text
      .replace(DEFINITION, '')
      .replace(REFERENCE, (whole, name: string) => (defined.has(name.toLowerCase()) ? ']' : whole));
  }
  return (BBCODE_SIGN.test(text) ? text.replace(BBCODE, REMOVED) : text).replace(MARK, REMOVED);
}
