import { type Passage, type Stretch, tokensIn } from '../../analysis/auto/passages.ts';
import { bitCount } from '../../analysis/bit-count.ts';

/** How a source repeats a passage, as flags. 0 is a passage of the document's own. */
export const REPEATED = 1;
/** Over more than two days. */
export const LASTING = 2;
/** In a fifth of its documents. */
export const COMMON = 4;
export const HABITUAL: number = REPEATED | LASTING | COMMON;

/** In terms of a document's own: with fewer it is a copy, and with more it can spare a sentence, or is an article. */
const [LEAST_OWN, SUBSTANTIAL, ARTICLE] = [2, 12, 30];
/** In tokens. People write the same short sentence by chance, but not the same long one. */
const [LONG_SIGN_OFF, LONG_RUN] = [10, 16];
const HEADLINE_TERMS = 4;

/** The first or last words of a sentence whose other words vary. */
export interface RepeatedEdge extends Stretch {
  readonly flags: number;
  readonly isLast: boolean;
}

/** How a document divides into its own text and repeated text. */
interface Division {
  readonly passages: readonly Passage[];
  readonly flags: readonly number[];
  readonly hasTitle: boolean;
  /** In terms. `repeated` leaves out what is habitual, which is never a story. */
  readonly own: number;
  readonly repeated: number;
  /** Of the first sentence, as in `Passage.earlyTerms`. */
  readonly openingTerms: number;
  readonly openingIsRepeated: boolean;
}

/** Repeated passages in a row, from one index up to another. */
interface Run {
  readonly from: number;
  readonly to: number;
  readonly isLong: boolean;
}

/**
 * Which repeated passages are boilerplate, in order. Repetition alone does not tell: a story that is sent again and a fault
 * that many report are repeated too, and they are what their documents are about.
 */
export function chooseBoilerplate(
  passages: readonly Passage[],
  flags: readonly number[],
  edges: readonly RepeatedEdge[],
  hasTitle: boolean,
): Stretch[] {
  const document = divide(passages, flags, hasTitle);
  const { own } = document;
  const isBoilerplate = own < LEAST_OWN || isReprint(document) ? isBoilerplateOfCopy : isBoilerplateOfOriginal;
  const chosen: Stretch[] = [];
  for (let i = 0; i < passages.length; i++) {
    if (flags[i] === 0) continue;
    const run = runAt(document, i);
    for (; i < run.to; i++) if (isBoilerplate(document, run, i)) chosen.push(passages[i]);
  }
  for (const edge of edges) {
    if (edge.flags === HABITUAL ? own >= SUBSTANTIAL : edge.isLast && own >= ARTICLE) chosen.push(edge);
  }
  return chosen.length > 1 ? joined(chosen) : chosen;
}

function divide(passages: readonly Passage[], flags: readonly number[], hasTitle: boolean): Division {
  let own = 0;
  let repeated = 0;
  let openingTerms = 0;
  let openingIsRepeated = true;
  for (let i = 0; i < passages.length; i++) {
    if (flags[i] === 0) own += passages[i].terms;
    else if (flags[i] !== HABITUAL) repeated += passages[i].terms;
    if (passages[i].sentence > 0) continue;
    openingTerms |= passages[i].earlyTerms;
    openingIsRepeated &&= flags[i] !== 0;
  }
  return { passages, flags, hasTitle, own, repeated, openingTerms, openingIsRepeated };
}

/** Whether a document is mostly repeated, and its headline is repeated too or has a third of its terms in that text. */
function isReprint({ passages, flags, own, repeated, openingTerms, openingIsRepeated }: Division): boolean {
  if (repeated <= own) return false;
  let repeatedTerms = 0;
  for (const [i, { sentence, earlyTerms }] of passages.entries()) {
    if (sentence > 0 && flags[i] !== 0) repeatedTerms |= earlyTerms;
  }
  const [all, shared] = [bitCount(openingTerms), bitCount(openingTerms & repeatedTerms)];
  return (openingIsRepeated && all >= HEADLINE_TERMS) || (shared >= 2 && 3 * shared >= all);
}

function runAt({ passages, flags, own }: Division, from: number): Run {
  let to = from;
  let tokens = 0;
  let terms = 0;
  let hasName = false;
  for (; to < passages.length && flags[to] !== 0; to++) {
    tokens += tokensIn(passages[to]);
    terms += passages[to].terms;
    hasName ||= passages[to].isName;
  }
  // Under a mere greeting, one new sentence is more likely the complaint than a footer.
  const isSignOff = to === passages.length && (hasName || own >= 2 * terms || (flags[from] & LASTING) !== 0);
  return { from, to, isLong: tokens >= (isSignOff ? LONG_SIGN_OFF : LONG_RUN) };
}

/** The repeated text is all that a copy has to say, so it loses only an old byline, or a footer beside words of its own. */
function isBoilerplateOfCopy({ passages, flags, own }: Division, run: Run, index: number): boolean {
  const { sentence } = passages[index];
  if (sentence === 0 || !(flags[index] & LASTING)) return false;
  if (flags[index] & COMMON && own >= LEAST_OWN) return true;
  const isEnclosed = passages[index - 1].sentence === sentence && passages[index + 1]?.sentence === sentence;
  return isEnclosed && isAside(passages, index, run.to);
}

function isBoilerplateOfOriginal(document: Division, { from, to, isLong }: Run, index: number): boolean {
  const { passages, flags, own, hasTitle } = document;
  const { sentence, isName, earlyTerms } = passages[index];
  const isLasting = (flags[index] & LASTING) !== 0;
  const isCommon = (flags[index] & COMMON) !== 0;
  const isByline = isCommon && (isLasting || isName);
  const isPartOfSentence = passages[from - 1]?.sentence === sentence || passages[to]?.sentence === sentence;
  const standsAlone = isCommon || !isPartOfSentence || isAside(passages, index, to);
  const isSpare = standsAlone && own >= (isLasting ? SUBSTANTIAL : ARTICLE);
  if (sentence > 0) {
    // A story that is updated repeats its own paragraphs.
    const isOnSubject = flags[index] === REPEATED && bitCount(earlyTerms & document.openingTerms) >= 2;
    return !isOnSubject && (isLong || isSpare || isByline);
  }
  // A title's tag, such as [보도자료]. If it is the subject instead, the article has it too.
  const isTag = index === 0 && isLasting && own >= ARTICLE;
  if (!document.openingIsRepeated) return isByline || isTag || (isSpare && (isCommon || !hasTitle));
  // A title says what the document is about, however often it comes. So does a first sentence, unless it is a banner.
  if (hasTitle) return false;
  return isLong ? isLasting || own > document.repeated : isByline && (isName || own >= ARTICLE);
}

/**
 * Whether a repeated part of a sentence is an aside such as 장관 김현미, or the name before one. A name that is only followed
 * by its abbreviation or ticker is the sentence's subject.
 */
function isAside(passages: readonly Passage[], index: number, runEnd: number): boolean {
  const opensSentence = passages[index - 1]?.sentence !== passages[index].sentence;
  const aside = opensSentence ? index + 1 : index;
  return aside < runEnd && passages[aside].terms >= 2 && !passages[aside].isName;
}

/** In order, with those that touch made one. */
function joined(stretches: Stretch[]): Stretch[] {
  const blocks: { start: number; end: number }[] = [];
  for (const { start, end } of stretches.sort((a, b) => a.start - b.start)) {
    const last = blocks.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else blocks.push({ start, end });
  }
  return blocks;
}
