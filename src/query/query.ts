import type { Phrase } from './phrase.ts';
import type { Reading } from './reading.ts';
import type { Subject } from './subject.ts';

/** Words to find, in any of their spellings. */
export interface Words {
  readonly kind: 'words';
  readonly spellings: readonly Phrase[];
  readonly inTitle: boolean;
}

export type Condition =
  | Words
  | { readonly kind: 'group' | 'author'; readonly key: string }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Condition[] }
  | { readonly kind: 'not'; readonly operand: Condition };

/** Undefined when the subject knows too little, and only the document's text can tell. */
export type Verdict = boolean | undefined;

export class Query {
  readonly condition: Condition;
  readonly reading: Reading;
  /** What a match is found by: the words that are under no NOT. */
  readonly wanted: readonly Words[];

  constructor(condition: Condition, reading: Reading) {
    this.condition = condition;
    this.reading = reading;
    this.wanted = wantedIn(condition, true);
  }

  test(subject: Subject): Verdict {
    return evaluate(this.condition, subject, false);
  }

  /** For a document whose text is gone. A phrase, or words in the title, then need only their terms. */
  guess(subject: Subject): boolean {
    return evaluate(this.condition, subject, true) === true;
  }
}

function wantedIn(condition: Condition, isWanted: boolean): Words[] {
  if (condition.kind === 'words') return isWanted ? [condition] : [];
  if (condition.kind === 'not') return wantedIn(condition.operand, !isWanted);
  return 'operands' in condition ? condition.operands.flatMap((operand) => wantedIn(operand, isWanted)) : [];
}

function evaluate(condition: Condition, subject: Subject, mustDecide: boolean): Verdict {
  switch (condition.kind) {
    case 'words':
      return testWords(condition, subject, mustDecide);
    case 'group':
      return subject.labels.includes(condition.key);
    case 'author':
      return subject.knowsAuthor || mustDecide ? subject.labels.includes(condition.key) : undefined;
    case 'not': {
      const verdict = evaluate(condition.operand, subject, mustDecide);
      return verdict === undefined ? undefined : !verdict;
    }
    default: {
      const decisive = condition.kind === 'or';
      let result: Verdict = !decisive;
      for (const operand of condition.operands) {
        const verdict = evaluate(operand, subject, mustDecide);
        if (verdict === decisive) return decisive;
        if (verdict === undefined) result = undefined;
      }
      return result;
    }
  }
}

/** With `mustDecide`, it guesses where it cannot know. */
export function testWords({ spellings, inTitle }: Words, subject: Subject, mustDecide: boolean): Verdict {
  const holds = (key: string): boolean => subject.holds(key);
  let result: Verdict = false;
  for (const phrase of spellings) {
    const hasKey = phrase.key !== undefined && holds(phrase.key);
    if (hasKey && !inTitle) return true;
    if (subject.hasAllTerms && !hasKey && (phrase.isPlain || !phrase.needs.every((keys) => keys.some(holds)))) continue;
    const { tokens } = subject;
    if (tokens) {
      if (phrase.count(tokens, inTitle ? Math.min(subject.titleSize, tokens.size) : tokens.size, 1) > 0) return true;
    } else if (!mustDecide) result = undefined;
    else if (hasKey || phrase.terms.every(holds)) return true;
  }
  return result;
}
