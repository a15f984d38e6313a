import type { Keyword } from '../../../keywords/keyword.ts';
import { Turns } from '../../../query/turns.ts';
import type { RecentDocument, RecentWindow } from '../recent-window.ts';
import { CATCH_UP_MS, type Coverage, coverageOf } from './search.ts';

export interface PeriodKeyword {
  /** The same for all of its spellings. */
  readonly key: string;
  /** As the story in which it scored highest wrote it. */
  term: string;
  example: RecentDocument;
  highest: number;
  /** The sum of its scores. */
  score: number;
  /** Those that have it as a keyword. */
  stories: number;
}

export interface PeriodKeywords {
  readonly documents: number;
  readonly keywords: readonly PeriodKeyword[];
  readonly searched: Coverage;
}

function merge(into: PeriodKeyword, other: Omit<PeriodKeyword, 'key'>): void {
  into.score += other.score;
  into.stories += other.stories;
  if (other.highest > into.highest)
    [into.term, into.example, into.highest] = [other.term, other.example, other.highest];
}

/** The keywords of the window's stories in a period, in no order. A copy counts only if its original does not. */
export async function keywordsOf(
  window: RecentWindow,
  isSelected: (document: RecentDocument) => boolean,
): Promise<PeriodKeywords> {
  const [index, isDeleted] = await Promise.all([window.current(CATCH_UP_MS), window.deletedTest()]);
  const turns = new Turns();
  const found = new Map<string, PeriodKeyword>();
  /** The sequence of each story's original. */
  const counted = new Set<number>();
  let documents = 0;
  for (const segment of index.words.segments) {
    for (const document of segment.documents) {
      if (!document.segment || !isSelected(document) || isDeleted(document)) continue;
      if (++documents % 64 === 0 && turns.isOver) await turns.next();
      const story = (document.original ?? document).sequence;
      if (counted.has(story)) continue;
      counted.add(story);
      for (const { term, score } of JSON.parse(document.keywords) as Keyword[]) {
        const key = term.toLowerCase().replace(/[ -]/g, '');
        const [known, own] = [found.get(key), { key, term, example: document, highest: score, score, stories: 1 }];
        if (known) merge(known, own);
        else found.set(key, own);
      }
    }
  }
  // To analyse every keyword would take longer than all of the above, so only likely plurals are.
  const termsOf = ({ term }: PeriodKeyword): string => window.language.reader.termsOf(term).join('');
  for (const [key, plural] of found) {
    if (!key.endsWith('s')) continue;
    if (turns.isOver) await turns.next();
    const singular = [key.slice(0, -1), key.slice(0, -2), `${key.slice(0, -3)}y`]
      .map((form) => found.get(form))
      .find((other) => other && termsOf(other) === termsOf(plural));
    if (!singular) continue;
    merge(singular, plural);
    found.delete(key);
  }
  return { documents, keywords: [...found.values()], searched: coverageOf(index) };
}
