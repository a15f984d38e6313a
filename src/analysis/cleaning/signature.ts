const CLOSINGS =
  '(?:(?:Best|Kind|Warm|With (?:best|kind)) )?[Rr]egards|Best(?: [Ww]ishes)?|(?:Yours )?[Ss]incerely|Yours (?:faithfully|truly)|Cheers|(?:Many t|T)hanks(?: (?:and|&) [Rr]egards)?|Thank you|감사합니다|고맙습니다';
const DEVICE =
  'Sent from (?:my [\\w ]{2,40}|(?:Outlook|Mail|Yahoo Mail)[\\w ]{0,30})|Get Outlook for \\w{3,10}(?: ?<https?://[\\w./]{1,25}>)?|(?:나의 |내 )?(?:iPhone|iPad|Galaxy|아이폰|갤럭시)에서 (?:보냄|보냈습니다)';
/** A common family name and a given name, then "from": unlike 가격 올림, a rise in price. */
const KOREAN_SENDER =
  '(?:[^\\s]{1,12} ){0,3}[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남노하][가-힣]{2} ?(?:드림|올림)';
const SIGN = new RegExp(
  `(?:--|${CLOSINGS}|(?=[^\\n]*림)${KOREAN_SENDER}|${DEVICE})[ \\u00a0,.!]{0,2}(?:\\r?\\n|$)`,
  'y',
);
const LONGEST_SIGN = 52;
/** RFC 3676 has a space after the dashes, which many programs trim. */
const DELIMITER = /^--[ \u00a0]?$/;
const CLOSING = new RegExp(`^(?:${CLOSINGS}|(${KOREAN_SENDER}))[ ,.!]{0,2}$`);
const DEVICE_LINE = new RegExp(`^(?:${DEVICE})\\.? ?$`);
const NAME =
  /^(?:-? ?\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|van|von|de)){0,3}(?<!\p{L}{3}\.)(?:$|,| [|/–-] )|.*[가-힣] ?(?:드림|올림|배상)\.?$|[가-힣]{3}(?:$| [|/]| [가-힣]{1,3}[장원리임]$))/u;
const POSTSCRIPT = /^(?:P\.? ?S\b|추신)/i;
const SENTENCE = /(?:\p{Ll}{4}|[다요까])[.?!]$|[다요]$/u;
const LONGEST_LINE = 100;
/** A mark with more than this after it divides a text, and starts no signature. */
const [MOST_LINES, MOST_CHARACTERS] = [15, 1500];

export function mayHaveSignature(text: string): boolean {
  for (let start = text.indexOf('\n', text.length - MOST_CHARACTERS) + 1; start > 0; ) {
    const next = text.indexOf('\n', start) + 1;
    const length = (next || text.length + 1) - start - 1;
    SIGN.lastIndex = start;
    if (length > 1 && length <= LONGEST_SIGN && text[start] !== ' ' && SIGN.test(text)) return true;
    start = next;
  }
  return false;
}

/** Takes out what follows `-- `, a closing such as "Best regards" with the name and address under it, and "Sent from my iPhone". */
export function withoutSignature(given: readonly string[]): readonly string[] {
  const lines = given.filter((line, i) => i === 0 || !DEVICE_LINE.test(line));
  const firstText = lines.findIndex((line) => line.trim() !== '');
  const tail: number[] = [];
  for (let i = lines.length - 1, length = 0; i > firstText && tail.length <= MOST_LINES; i--) {
    length += lines[i].length;
    if (length > MOST_CHARACTERS) break;
    if (lines[i].trim() !== '') tail.unshift(i);
  }
  const delimiters = tail.filter((i) => DELIMITER.test(lines[i]));
  // Several bare pairs of dashes part the items of a list, or the results of grep.
  const delimiter =
    delimiters.find((i) => lines[i] !== '--' || (delimiters.length === 1 && !/^\s{2}/.test(lines[i + 1]))) ??
    lines.length;
  const written = tail.filter((i) => i < delimiter);
  const dropped = new Set<number>();
  for (const [n, i] of written.entries()) {
    const closing = CLOSING.exec(lines[i]);
    if (!closing) continue;
    const under = written.slice(n + 1);
    const end = under.findIndex((j) => !isAddressLine(lines[j].trim()));
    const block = end < 0 ? under : under.slice(0, end);
    const isSigned = closing[1] !== undefined || block.slice(0, 2).some((j) => NAME.test(lines[j].trim()));
    if (isSigned || under.length === 0) for (const j of [i, ...block]) dropped.add(j);
  }
  return lines.slice(0, delimiter).filter((_, i) => !dropped.has(i));
}

function isAddressLine(line: string): boolean {
  return line.length <= LONGEST_LINE && !POSTSCRIPT.test(line) && !SENTENCE.test(line);
}
