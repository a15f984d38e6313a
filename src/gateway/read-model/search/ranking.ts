import { BREAK_BITS } from '../../../analysis/auto/positions/word-order.ts';
import type { QueryLanguage } from '../../../query/language.ts';
import { type Condition, type Query, testWords, type Words } from '../../../query/query.ts';
import type { DocumentPlace, DocumentSource } from '../../../query/source-documents.ts';
import { Subject } from '../../../query/subject.ts';
import { Turns } from '../../../query/turns.ts';
import type { Searched } from './search-index.ts';
import type { Segment, Timed } from './segment.ts';

/** BM25's usual values. */
const [K1, B] = [1.2, 0.75];
const READ_AT_ONCE = 200;

/** A segment's documents, as they were when the search began, and where they are among all. */
interface Run<D extends Timed> {
  readonly segment: Segment<D>;
  readonly first: number;
  readonly end: number;
}

/** Matches and scores all documents of the window for one query, a word at a time. */
export class Ranking<D extends Searched<D> & DocumentPlace & { readonly sequence: number }> {
  /** The oldest first. The other arrays are parallel to it. */
  readonly documents: D[];
  readonly scores: Float64Array;
  readonly times: Float64Array;
  /** 1 for those that are searched. */
  readonly included: Uint8Array;
  readonly size: number;
  private readonly language: QueryLanguage;
  private readonly source: DocumentSource;
  private readonly runs: Run<D>[] = [];
  private readonly lengths: Float32Array;
  private readonly spare: Float32Array;
  private readonly meanLength: number;
  private readonly turns = new Turns();
  private readonly scored = new Set<string>();

  /** It leaves out the documents whose `sequence` is above `newest`. */
  constructor(segments: readonly Segment<D>[], newest: number, language: QueryLanguage, source: DocumentSource) {
    const documents = ([] as D[]).concat(...segments.map((segment) => segment.documents));
    const [included, lengths] = [new Uint8Array(documents.length), new Float32Array(documents.length)];
    this.times = new Float64Array(documents.length);
    for (const segment of segments) {
      const first = this.runs.at(-1)?.end ?? 0;
      this.runs.push({ segment, first, end: first + segment.documents.length });
      included.set(segment.isLive, first);
      lengths.set(segment.lengths, first);
      this.times.set(segment.times, first);
    }
    included.fill(0, documents.findLastIndex(({ sequence }) => sequence <= newest) + 1);
    let [size, total] = [0, 0];
    for (let i = 0; i < included.length; i++) {
      size += included[i];
      total += included[i] * lengths[i];
    }
    [this.documents, this.included, this.lengths] = [documents, included, lengths];
    [this.size, this.meanLength] = [size, total / size || 1];
    this.scores = new Float64Array(documents.length);
    this.spare = new Float32Array(documents.length);
    this.language = language;
    this.source = source;
  }

  /** 1 for each document that matches. It also fills `scores`. */
  async match(query: Query): Promise<Uint8Array> {
    const matches = await this.evaluate(query.condition, new Set(query.wanted));
    for (let i = 0; i < matches.length; i++) matches[i] &= this.included[i];
    return matches;
  }

  private async evaluate(condition: Condition, wanted: ReadonlySet<Words>): Promise<Uint8Array> {
    if (condition.kind === 'not') {
      const matches = await this.evaluate(condition.operand, wanted);
      for (let i = 0; i < matches.length; i++) matches[i] ^= 1;
      return matches;
    }
    if ('operands' in condition) {
      const matches = await this.evaluate(condition.operands[0], wanted);
      for (const operand of condition.operands.slice(1)) {
        combine(matches, await this.evaluate(operand, wanted), condition.kind === 'and');
      }
      return matches;
    }
    if (this.turns.isOver) await this.turns.next();
    if (condition.kind === 'words')
      return this.score(await this.count(condition), wanted.has(condition) && this.isNew(condition));
    const matches = new Uint8Array(this.documents.length);
    for (const { segment, first, end } of this.runs) {
      for (const slot of segment.slotsWith(condition.key)) if (first + slot < end) matches[first + slot] = 1;
    }
    return matches;
  }

  /** A word that a query has twice counts once. */
  private isNew({ spellings, inTitle }: Words): boolean {
    const { size } = this.scored;
    return this.scored.add(`${inTitle} ${spellings[0].id}`).size > size;
  }

  /** How often each document has the words, in the spelling that it has most often. */
  private async count(words: Words): Promise<Float32Array> {
    const counts = new Float32Array(this.documents.length);
    for (const { segment, first, end } of this.runs) {
      const most = counts.subarray(first, end);
      const unordered = new Set<number>();
      for (const [i, phrase] of words.spellings.entries()) {
        if (this.turns.isOver) await this.turns.next();
        const found = i === 0 ? most : this.spare.subarray(first, end).fill(0);
        if (!segment.count(phrase, words.inTitle, found, unordered)) continue;
        for (let slot = 0; i > 0 && slot < most.length; slot++) if (found[slot] > most[slot]) most[slot] = found[slot];
      }
      const open = [...unordered].filter((slot) => most[slot] === 0 && this.included[first + slot]);
      for (let from = 0; from < open.length; from += READ_AT_ONCE) {
        await this.countInTexts(words, segment, open.slice(from, from + READ_AT_ONCE), most);
      }
    }
    return counts;
  }

  private async countInTexts(words: Words, segment: Segment<D>, slots: number[], counts: Float32Array): Promise<void> {
    const { language, turns } = this;
    const open: [slot: number, subject: Subject][] = [];
    for (const slot of slots) {
      if (turns.isOver) await turns.next();
      const { dictionary, codes } = segment.contentOf(slot);
      const subject = new Subject(
        language.reader,
        Array.from(codes, (code) => dictionary[code >> BREAK_BITS]),
        {},
      );
      if (testWords(words, subject, false) !== false) open.push([slot, subject]);
    }
    const texts = await this.source.read(open.map(([slot]) => segment.documents[slot]));
    for (const [i, [slot, subject]] of open.entries()) {
      if (turns.isOver) await turns.next();
      const text = texts[i];
      counts[slot] = Number(testWords(words, text ? language.textSubject(text) : subject, true));
    }
  }

  private score(counts: Float32Array, isScored: boolean): Uint8Array {
    const { included, lengths, scores, size, meanLength } = this;
    const matches = new Uint8Array(counts.length);
    let df = 0;
    for (let i = 0; i < counts.length; i++) {
      if (counts[i] === 0) continue;
      matches[i] = 1;
      df += included[i];
    }
    const idf = Math.log(1 + (size - df + 0.5) / (df + 0.5));
    for (let i = 0; isScored && i < counts.length; i++) {
      if (counts[i] > 0)
        scores[i] += (idf * counts[i] * (K1 + 1)) / (counts[i] + K1 * (1 - B + (B * lengths[i]) / meanLength));
    }
    return matches;
  }
}

function combine(into: Uint8Array, other: Uint8Array, needsBoth: boolean): void {
  if (needsBoth) for (let i = 0; i < into.length; i++) into[i] &= other[i];
  else for (let i = 0; i < into.length; i++) into[i] |= other[i];
}
