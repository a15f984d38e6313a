import type { Analysis, TokenSequence } from '../analysis/analyzer.ts';
import { Role } from '../analysis/auto/grammar/roles.ts';
import { Casing } from '../analysis/auto/grammar/tagged-words.ts';
import type { CorpusTotals, Vector } from '../weighting/weighting.ts';
import { Candidates } from './candidates.ts';
import { fillerThreshold } from './filler.ts';
import type { Keyword } from './keyword.ts';
import type { KeywordFactors } from './keyword-factors.ts';
import {
  FORM,
  isLongText,
  lengthFactor,
  openingLength,
  phraseGain,
  positionFactor,
  rarityFactor,
  repetitionFactor,
  tfidfFactor,
  wholenessFactor,
} from './keyword-factors.ts';
import { KeywordList } from './keyword-list.ts';
import type { KoreanSpecificities } from './padding/korean-specificity.ts';
import { MOST_PADDING_ODDS, paddingOdds } from './padding/padding-odds.ts';
import { ScoreQueue } from './score-queue.ts';
import { isBrief, isNoKoreanKeyword, isOnlyMentioned, isSubject, isWeak, isWeakPhrase } from './weak-words.ts';

/** A word with this many times the filler threshold is in half of all documents. */
const BOILERPLATE = 1.5;
/** The same for a quarter of them. */
const NEARLY_FILLER = 0.75;

const NONE = -1;
const NO_THRESHOLD = Number.POSITIVE_INFINITY;
/** On the scale of `Usage.frequency`. A word of another language is taken to have the usual one. */
const [USUAL_FREQUENCY, COMMON_FREQUENCY] = [3, 5];
/** Verbs and adjectives only fill a list that has fewer nouns than this, and only to one more. */
const ENOUGH_NOUNS = 3;
/** No subject takes a place in this first part of a list. */
const KEPT_SHARE = 0.7;

export interface Evidence {
  readonly count: number;
  /** Of its terms in the vector, in order. */
  readonly indexes: number[];
  readonly factors: KeywordFactors;
}

/**
 * Ranks a document's words and noun phrases. Its hot methods, and those of its parts, are arrow functions: while there is
 * only one ranker, V8 then compiles the addresses of its arrays into the loops, which saves about a fifth of their time.
 */
export class PhraseRanker {
  private readonly candidates: Candidates;
  private readonly queue = new ScoreQueue();
  private readonly list: KeywordList;
  /** The candidates that `isSubject` accepts. */
  private readonly subjects = new ScoreQueue();
  private scale = 0;

  /** For documents of up to so many tokens and terms. */
  constructor(room: number) {
    this.candidates = new Candidates(room);
    this.list = new KeywordList(this.candidates);
  }

  readonly rank = (
    analysis: Analysis,
    sequence: TokenSequence,
    vector: Vector,
    totals: CorpusTotals,
    top: number,
    korean: KoreanSpecificities,
  ): Keyword[] => {
    const { queue, list } = this;
    const threshold = fillerThreshold(totals);
    this.candidates.collect(analysis, sequence, vector, BOILERPLATE * threshold);
    queue.clear();
    this.subjects.clear();
    const { size } = this.candidates;
    this.score(sequence, 0, size, vector, totals, threshold);
    // A text of nothing but filler and weak words is still about something.
    if (queue.size === 0) this.score(sequence, 0, size, vector, totals, NO_THRESHOLD);
    list.size = 0;
    const { scores } = list;
    this.fill(analysis, sequence, top, korean);
    if (list.size === top) this.addSubjects(sequence);
    if (list.size > 0) this.scale = highestWeight(vector) / scores[0];
    // The texts are read last, in a loop whose waits for memory overlap.
    const keywords = new Array<Keyword>(list.size);
    for (let i = 0; i < list.size; i++)
      keywords[i] = { term: list.textOf(sequence, list.members[i]), score: scores[i] * this.scale };
    return keywords;
  };

  /** Lists the best of the queue that are no padding. If all are, the list has the one that is least so. */
  private readonly fill = (
    analysis: Analysis,
    sequence: TokenSequence,
    top: number,
    korean: KoreanSpecificities,
  ): void => {
    const { candidates, queue, list } = this;
    let best = 0;
    let spare = NONE;
    let spareScore = 0;
    let spareOdds = Number.POSITIVE_INFINITY;
    for (let nouns = 0; list.size < top && queue.size > 0; ) {
      const candidate = queue.take();
      const { score } = queue;
      best ||= score;
      const isNoun = candidates.counts[candidate] > 0;
      if (!isNoun && (nouns >= ENOUGH_NOUNS || list.size > ENOUGH_NOUNS)) continue;
      const odds = paddingOdds(candidates, candidate, score / best, analysis, sequence, korean);
      if (odds <= MOST_PADDING_ODDS) nouns += +(list.admit(sequence, candidate, score) && isNoun);
      else if (odds < spareOdds) {
        spare = candidate;
        spareScore = score;
        spareOdds = odds;
      }
    }
    if (list.size === 0 && spare !== NONE) list.admit(sequence, spare, spareScore);
  };

  /**
   * Phrases outscore words, so a full list could lack what its text is about: "FDA" or "menus". Such words take the places
   * of the last few keywords that occur only once.
   */
  private addSubjects(sequence: TokenSequence): void {
    const { subjects, list } = this;
    const { counts } = this.candidates;
    const top = list.size;
    for (let place = top - 1; place >= top * KEPT_SHARE && subjects.size > 0; place--) {
      if (counts[list.members[place]] > 1) continue;
      let isAdded = false;
      while (!isAdded && subjects.size > 0) {
        const subject = subjects.take();
        isAdded = subjects.score <= list.scores[top - 1] && list.admit(sequence, subject, subjects.score);
      }
      if (isAdded) list.remove(place);
    }
  }

  /** What lies behind a keyword of the latest `rank`. */
  evidence(index: number, sequence: TokenSequence, vector: Vector, totals: CorpusTotals): Evidence {
    const candidate = this.list.members[index];
    const indexes = [];
    for (let link = candidate; link >= 0; link = this.candidates.parents[link]) {
      indexes.unshift(this.candidates.indexes[link]);
    }
    const factors = {} as KeywordFactors;
    this.score(sequence, candidate, candidate + 1, vector, totals, NO_THRESHOLD, factors);
    const count = this.candidates.counts[candidate] || Math.min(...indexes.map((index) => vector.counts[index]));
    return { count, indexes, factors };
  }

  /**
   * Queues some candidates, or else fills `factors`. Unless `threshold` is `NO_THRESHOLD`, it leaves out weak words, and
   * candidates whose every term has a df of `threshold` or more.
   */
  private readonly score = (
    sequence: TokenSequence,
    from: number,
    to: number,
    vector: Vector,
    totals: CorpusTotals,
    threshold: number,
    factors?: KeywordFactors,
  ): void => {
    const { parents, indexes, counts, wholes, firsts, shown, lengths, tagged } = this.candidates;
    const { positions, allWords } = tagged;
    const { weights, df: dfs } = vector;
    const logSize = Math.log(1 + totals.corpusSize);
    const gain = phraseGain(allWords);
    const opening = openingLength(allWords);
    for (let candidate = from; candidate < to; candidate++) {
      const words = lengths[candidate];
      const count = counts[candidate];
      if (words === 0 || (words > 1 && wholes[candidate] === 0 && count < 2)) continue;
      if (words === 1 && isNoKoreanKeyword(this.candidates, candidate)) continue;
      const mayBeWeak = words <= 2 && threshold !== NO_THRESHOLD;
      if (
        mayBeWeak &&
        (words === 1
          ? isWeak(this.candidates, candidate, sequence)
          : isWeakPhrase(this.candidates, candidate, sequence))
      )
        continue;
      let weight = weights[indexes[candidate]];
      let df = dfs[indexes[candidate]];
      let terms = 1;
      for (let link = parents[candidate]; link >= 0; link = parents[link], terms++) {
        weight += weights[indexes[link]];
        if (dfs[indexes[link]] < df) df = dfs[indexes[link]];
      }
      if (df >= threshold) continue;
      const start = shown[candidate];
      if (df >= NEARLY_FILLER * threshold && isOnlyMentioned(this.candidates, candidate, sequence)) continue;
      let letters = words - 1;
      let isSyllabic = false;
      for (let word = start; word < start + words; word++) {
        letters += tagged.letters(word);
        isSyllabic ||= tagged.isSyllabic(word);
      }
      // The nouns of a Korean compound count as words, since spaces between them are a matter of taste.
      const parts = isSyllabic || tagged.isFixedTerm(start + words - 1) ? terms : words;
      const tfidf = tfidfFactor(weight / terms);
      // In a brief text every noun is listed anyway, so the corpus alone decides their order.
      const frequency = isSyllabic || isBrief(tagged) ? USUAL_FREQUENCY : tagged.frequency(start);
      const rarity = rarityFactor(df, logSize, parts > 1 ? 0 : frequency);
      const repetition = repetitionFactor(count);
      const length = lengthFactor(parts, letters, gain);
      const wholeness = wholenessFactor(wholes[candidate], count, words);
      const position = positionFactor(positions[firsts[candidate]], opening);
      const form = count === 0 ? FORM.notNoun : this.formOf(start, start + words - 1);
      if (factors) {
        Object.assign(factors, { tfidf, rarity, repetition, length, wholeness, position, form, scale: this.scale });
        continue;
      }
      const score = tfidf * rarity * repetition * length * wholeness * position * form;
      this.queue.add(candidate, score);
      if (isSubject(this.candidates, candidate)) this.subjects.add(candidate, score);
    }
  };

  private readonly formOf = (first: number, last: number): number => {
    const { tagged } = this.candidates;
    let form = tagged.beforeOf[last] === 1 ? FORM.beforeOf : 1;
    // SK하이닉스 is long already, and would outscore every phrase that it starts.
    const isAcronym = first === last && tagged.isAcronym(first) && !tagged.isSyllabic(first);
    if (isAcronym) return form * FORM.acronym;
    if (first === last) return tagged.isGeneral(first) ? form * FORM.generalWord : form;
    const role = tagged.roles[first];
    if (role === Role.adjective) form *= tagged.frequency(first) >= COMMON_FREQUENCY ? FORM.leadingCommonAdjective : 1;
    else if (role !== Role.noun) form *= FORM.leadingVerbForm;
    if (tagged.casings[first] === Casing.headline && isLongText(tagged.allWords)) form *= FORM.onlyInHeadline;
    return tagged.isGeneral(last) && tagged.casings[last] !== Casing.name ? form * FORM.generalHead : form;
  };
}

function highestWeight({ weights, size }: Vector): number {
  let highest = 0;
  for (let i = 0; i < size; i++) if (weights[i] > highest) highest = weights[i];
  return highest;
}
