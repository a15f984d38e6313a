import { type HeaderBlock, headerBlockAt, SUBJECT_PREFIX } from './mail-headers.ts';
import { REMOVED } from './removed.ts';
import { sign } from './sign.ts';
import { mayHaveSignature, withoutSignature } from './signature.ts';

/** A quotation that is introduced, nested or last. Any other is no reply's, unless the text has a header too. */
const hasQuote = sign('>', />(?<=(?:^|\n) {0,3}>)(?:(?<=:\s{1,40}>)| ?> |[^\n]*(?![^\n])\s*$)/);
const hasHeader = sign(
  ':',
  /:(?<=(?:From|Subject|wrote|schrieb|écrit ?|작성|작성함|작성했습니다|보낸 ?사람 ?|^(?:R[Ee]|F[Ww][Dd]?|회신|답장|전달) ?|\[(?:cid|image)):)/,
);
const hasDivider = sign('--', /--[- ]?(?:Original|Forwarded|원본|전달)/i);

const FORWARD_PREFIX = /^(?:F[Ww][Dd]?|전달) ?:/;
const EMBEDDED_IMAGE = /\[(?:cid:|image: )[^[\]\n]*\]/g;
const REPLY_DIVIDER = /^-{2,} ?(?:Original (?:Message|Mail)|원본 ?(?:메시지|메일|이메일)) ?-{2,}$/i;
const FORWARD_DIVIDER = /^(?:-{2,} ?(?:Forwarded message|전달된 ?(?:메시지|메일)) ?-{2,}|Begin forwarded message:)$/i;
const ATTRIBUTION = /(?:wrote|writes|schrieb[^:]*|a écrit|작성|작성함|작성했습니다) ?:$/;
const ATTRIBUTION_START = /^(?:On|Am|Le|\d{4}[년.]) /;
/** "In 1820 Keats wrote:" has neither a time of day nor an address. */
const TIME = /\d:\d\d/;
const QUOTED = /^ {0,3}>(?![=<_.]| ?[\d$]|>> )/;
const SENTENCE_END = /[.!?다요]/;
/** An envelope, another header, or a sentence that goes on. */
const NO_BREAK_BEFORE_HEADER = /^From |^[\w-]+: |[a-z:]$/;
const LETTER = /[\p{L}\p{N}]/u;
const MARKDOWN = /^#{1,6} |\]\(|\*\*|```/m;
/** No mail program writes a longer divider or attribution on one line. */
const LONGEST_LINE = 1000;
const MOST_REPLY_LINES = 200;

/** Takes out quoted replies, headers and marked signatures. A forwarded message stays, since it is what the mail is about. */
export function withoutMailParts(given: string): string {
  if (!hasHeader(given) && !hasQuote(given) && !hasDivider(given) && !mayHaveSignature(given)) return given;
  const lines = given.replace(EMBEDDED_IMAGE, REMOVED).split(/\r?\n/);
  return withoutSignature(new QuoteRemover(lines, MARKDOWN.test(given)).run())
    .join('\n')
    .replace(SUBJECT_PREFIX, '');
}

/** Goes through a text's lines once. Where the author added nothing to a quotation, the quotation is the text, and stays. */
class QuoteRemover {
  private readonly lines: readonly string[];
  private readonly isMarkdown: boolean;
  private readonly lastUnquoted: number;
  private readonly kept: string[] = [];
  private isReply: boolean;
  private isForwarded: boolean;
  /** The latest line of the author's own, or -1. */
  private lastOwn = -1;

  constructor(lines: readonly string[], isMarkdown: boolean) {
    this.lines = lines;
    this.isMarkdown = isMarkdown;
    this.lastUnquoted = lines.findLastIndex((line) => line.trim() !== '' && !line.trimStart().startsWith('>'));
    this.isReply = SUBJECT_PREFIX.test(lines[0]);
    this.isForwarded = FORWARD_PREFIX.test(lines[0]);
  }

  run(): string[] {
    for (let at = 0; at < this.lines.length; ) at = this.take(at);
    return this.kept;
  }

  /** Deals with what starts at a line, and returns the line to go on from. */
  private take(at: number): number {
    const { lines } = this;
    if (lines[at] === '') return this.keep(at, at + 1);
    if (QUOTED.test(lines[at])) return this.takeQuoted(at);
    const header = headerBlockAt(lines, at);
    if (header) return header.isMail ? this.takeHeader(at, header) : this.keep(at, header.end);
    const line = lines[at].length > LONGEST_LINE ? '' : lines[at].trim();
    if (FORWARD_DIVIDER.test(line)) {
      this.isForwarded = true;
      return at + 1;
    }
    const end = REPLY_DIVIDER.test(line) ? at + 1 : line === '' ? at : afterAttribution(lines, at, this.isMarkdown);
    if (end === at) return this.keep(at, at + 1);
    this.isReply = true;
    this.isForwarded ||= isForwardAt(lines, end);
    if (!this.hasOwnText(REPLY_DIVIDER.test(line) ? at : end)) this.lastOwn = -1;
    const quotesTheRest = !isQuoteAt(lines, end) && !this.isForwarded && this.lastOwn >= 0;
    return quotesTheRest ? lines.length : end;
  }

  private takeHeader(at: number, { end, isDated, subject }: HeaderBlock): number {
    const { lines } = this;
    // Otherwise it is the mail's own header, under its title or its envelope, or one that an article shows.
    const isOwn =
      (this.lastOwn === 0 && lines[0].includes(subject)) || NO_BREAK_BEFORE_HEADER.test(lines[at - 1] ?? '');
    if (isDated && at < MOST_REPLY_LINES && !isOwn && !this.isForwarded && this.hasOwnText(at)) return lines.length;
    this.kept.push(subject);
    this.lastOwn = -1;
    this.isForwarded = false;
    return end;
  }

  private takeQuoted(at: number): number {
    const { lines, lastUnquoted, isMarkdown } = this;
    let end = at;
    while (lines[end]?.trimStart().startsWith('>')) end++;
    const hasOwnText = this.hasOwnText(at);
    const endsMail = hasOwnText && lastUnquoted < at && !lines[lastUnquoted].trimEnd().endsWith(':');
    const isNested = end - at > 1 && lines.slice(at, end).some((quoted) => /^> ?> /.test(quoted));
    const isMail = this.isReply || (!isMarkdown && (endsMail || isNested));
    if (!isMail || this.isForwarded || !(hasOwnText || lastUnquoted >= end)) {
      for (let i = at; i < end; i++) this.kept.push(lines[i]);
    } else this.kept.push('');
    return end;
  }

  private keep(from: number, to: number): number {
    for (let i = from; i < to; i++) {
      this.kept.push(this.lines[i]);
      if (this.lines[i] !== '' && LETTER.test(this.lines[i])) this.lastOwn = i;
    }
    return to;
  }

  /** The first line is only a title if it starts with "Re:", or if it is no sentence and a quotation follows it directly. */
  private hasOwnText(at: number): boolean {
    if (this.lastOwn !== 0) return this.lastOwn > 0;
    const [first] = this.lines;
    return !SUBJECT_PREFIX.test(first) && (at > 1 || SENTENCE_END.test(first.trimEnd().slice(-1)));
  }
}

/** The line after "On Monday, Ana wrote:", which may be wrapped once; or `at`, if that is not what starts there. */
function afterAttribution(lines: readonly string[], at: number, isMarkdown: boolean): number {
  const line = lines[at].trim();
  const isWrapped = !ATTRIBUTION.test(line) && ATTRIBUTION_START.test(line) && !/[.!?]$/.test(line);
  const whole = isWrapped ? `${line} ${lines[at + 1]?.slice(0, LONGEST_LINE).trim()}` : line;
  const end = at + (isWrapped ? 2 : 1);
  if (!ATTRIBUTION.test(whole) || whole.startsWith('>')) return at;
  const isDated = ATTRIBUTION_START.test(whole) && /\d/.test(whole);
  const isBare = !isMarkdown && whole.split(' ').length <= 3;
  const isMail = /\w@\w/.test(whole) || (isDated && TIME.test(whole)) || ((isDated || isBare) && isQuoteAt(lines, end));
  return isMail ? end : at;
}

/** The first line with text, of the few that start at an index. */
function textAt(lines: readonly string[], at: number): string {
  return lines.slice(at, at + 6).find((line) => line.trim() !== '') ?? '';
}

function isQuoteAt(lines: readonly string[], at: number): boolean {
  return textAt(lines, at).trimStart().startsWith('>');
}

function isForwardAt(lines: readonly string[], at: number): boolean {
  return FORWARD_DIVIDER.test(textAt(lines, at).slice(0, LONGEST_LINE).trim());
}
