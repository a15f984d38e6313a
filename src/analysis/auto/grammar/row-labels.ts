import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Kind } from '../token.ts';
import { TOKEN_SIZE } from '../word-cache.ts';
import { Role } from './roles.ts';
import { Link, type TaggedWords } from './tagged-words.ts';
import { gapOf, kindOf } from './traits.ts';

/** A text may be a table if it has this many figures, and they are this share of its words. */
const [LEAST_FIGURES, LEAST_FIGURE_SHARE] = [4, 0.15];
const DENSE_FIGURE_SHARE = 0.3;
/** On the scale of `Usage.frequency`. A rarer label, such as "Soybeans", says what the table is about. */
const LEAST_FREQUENCY = 4;

/** Takes the roles of everyday words that only label a table's figures: "Net loss 1,056 vs profit 427". */
export function dropRowLabels(words: TaggedWords, sequence: TokenSequence, figures: number): void {
  words.isTable = figures >= Math.max(LEAST_FIGURES, LEAST_FIGURE_SHARE * words.allWords);
  if (!words.isTable) return;
  const { roles, links, size } = words;
  const isDense = figures >= DENSE_FIGURE_SHARE * words.allWords && figures >= 2 * LEAST_FIGURES;
  for (let first = 0, last = 0; first < size; first = ++last) {
    while (links[last + 1] !== Link.none) last++;
    // Where figures are most of the text, the one after a name is its value, and a word in capitals is a code.
    if (isDense && words.positions[first] > 0 && (words.hasNumber(last) || (first === last && words.isCode(last)))) {
      roles.fill(Role.none, first, last + 1);
      continue;
    }
    if (words.frequency(last) < LEAST_FREQUENCY || words.isName(last)) continue;
    if (!startsCell(sequence, words.starts[first]) || !isFigureAt(sequence, words.ends[last])) continue;
    for (let word = last; word >= first && !words.isName(word); word--) roles[word] = Role.none;
  }
}

function startsCell({ tokens, texts, first }: TokenSequence, at: number): boolean {
  if (at === first) return false;
  if (gapOf(tokens[at]) >= Gap.pause) return true;
  const before = kindOf(tokens[at - TOKEN_SIZE]);
  return before === Kind.unit || (before === Kind.preposition && texts[tokens[at - TOKEN_SIZE + 2]] === 'vs');
}

/** A unit or a month may come first: "Pay March 20". */
function isFigureAt({ tokens, end }: TokenSequence, from: number): boolean {
  if (from >= end || gapOf(tokens[from]) === Gap.sentence) return false;
  const kind = kindOf(tokens[from]);
  const at = kind === Kind.unit || kind === Kind.month ? from + TOKEN_SIZE : from;
  return at < end && kindOf(tokens[at]) === Kind.number;
}
