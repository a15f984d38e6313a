import { MAX_TOKEN_LENGTH } from '../../analyzer.ts';
import { NO_NODE, ROOT } from '../trie.ts';
import { Cost } from './costs.ts';
import { endsInParticle, FIRST_SYLLABLE, lastSound, syllableSet } from './hangul.ts';
import type { Lexicon } from './lexicon.ts';
import { CLASS_SIZE, Field, Left, NO_ENTRY, Right } from './lexicon.ts';
import { isNoun, isNounOrAffix, Tag, Trait } from './tags.ts';

export interface Morpheme {
  readonly tag: number;
  readonly start: number;
  readonly end: number;
  /** `NO_ENTRY` for an unknown noun. */
  readonly entry: number;
}

const LONGEST_UNKNOWN = 12;
/** A word of this many syllables may be a phrase without its spaces. An unknown noun in it seldom has native syllables. */
const SHORTEST_PHRASE = 5;
const PERSON_SYLLABLES = 3;
/** A path that costs this much more than the best to its position is dropped. */
const BEAM = 22;
/** No morpheme starts at a position that costs this much more to reach than a later one. */
const OVERTAKEN = 2;
const UNREACHED = 1 << 24;
const PATH_BITS = 5;
/** No position keeps more paths than this. */
const PATHS_PER_POSITION = 1 << PATH_BITS;
const [UI, SANG, BO, AN, GA] = [...'의상보안가'].map((syllable) => syllable.charCodeAt(0));
const startsEnding = syllableSet('는고니면러던');
const endsVerb = syllableSet('는도');
const isFinalParticle = syllableSet('가의도');
/** After another noun, each of these is seldom a noun, and mostly a suffix and a particle. */
const SUFFIXES_WITH_PARTICLE = '화가 제의 물의 창의 자의 본의 대의 성의 수의'.split(' ');
const endsSentence = syllableSet('다요네데음함듯게면냐죠까고서임');

/** Finds the likeliest morphemes of a run of Hangul (Viterbi), in time linear in its length. */
export class MorphemeFinder {
  private readonly lexicon: Lexicon;
  /** A path is the cheapest reading up to a position that ends in one right id. A position's paths lie side by side. */
  private readonly costs = new Int32Array((MAX_TOKEN_LENGTH + 1) * PATHS_PER_POSITION);
  private readonly rights = new Uint16Array(this.costs.length);
  private readonly tags = new Uint8Array(this.costs.length);
  private readonly entries = new Int32Array(this.costs.length);
  private readonly previous = new Int32Array(this.costs.length);
  private readonly pathCounts = new Uint8Array(MAX_TOKEN_LENGTH + 1);
  /** By position: the cost of its best path. */
  private readonly bestCosts = new Int32Array(MAX_TOKEN_LENGTH + 1);
  /** By position: whether the rest of the run is a usual particle. */
  private readonly hasParticle = new Uint8Array(MAX_TOKEN_LENGTH + 1);
  private readonly syllables = new Uint16Array(MAX_TOKEN_LENGTH + 1);
  /** The path that `cheapestBefore` chose. */
  private chosen = 0;
  private length = 0;
  /** Minus what an unknown noun's native syllables may cost before they count. */
  private nativeAllowance = 0;

  constructor(lexicon: Lexicon) {
    this.lexicon = lexicon;
  }

  /** `right` is the right id of what stands before the run. */
  find(run: string, right: number): Morpheme[] {
    this.lexicon.prefetch(run);
    return (right === Right.space ? this.plainNoun(run) : undefined) ?? this.search(run, right);
  }

  /** The parts of a run that is known to be one noun. */
  findInCompound(run: string): Morpheme[] {
    return this.search(run, Right.space, true);
  }

  /** `find` without its short cut. */
  search(run: string, right: number, onlyNouns = false): Morpheme[] {
    const { length } = run;
    for (let position = 0; position <= length; position++) {
      this.pathCounts[position] = 0;
      this.bestCosts[position] = UNREACHED;
      this.syllables[position] = position < length ? run.charCodeAt(position) : 0;
      this.hasParticle[position] = position > 0 && position >= length - 3 && endsInParticle(run, position) ? 1 : 0;
    }
    this.length = length;
    this.nativeAllowance =
      length < SHORTEST_PHRASE ? -UNREACHED : endsSentence(this.syllables[length - 1]) ? 0 : Cost.nativeInName;
    this.keep(0, right, 0, Tag.space, NO_ENTRY);
    for (let start = 0; start < length; start++) {
      if (this.isOvertaken(start)) continue;
      this.prune(start);
      this.tryKnown(run, start, onlyNouns);
      this.tryUnknown(run, start);
    }
    const morphemes: Morpheme[] = [];
    for (let path = length * PATHS_PER_POSITION, end = length; end > 0; path = this.previous[path]) {
      const start = this.previous[path] >> PATH_BITS;
      morphemes.push({ tag: this.tags[path], start, end, entry: this.entries[path] });
      end = start;
    }
    return morphemes.reverse();
  }

  /** Many words are a common noun, bare or with one particle. The lexicon lists those that only look like one. */
  private plainNoun(run: string): Morpheme[] | undefined {
    const { lexicon } = this;
    let found = NO_ENTRY;
    let length = 0;
    for (let end = 1, node = ROOT; end <= run.length; end++) {
      node = lexicon.child(node, run.charCodeAt(end - 1));
      if (node === NO_NODE) break;
      const entry = end > 1 && (end === run.length || endsInParticle(run, end)) ? lexicon.entryAt(node) : NO_ENTRY;
      if (entry === NO_ENTRY) continue;
      found = entry;
      length = end;
    }
    if (!(lexicon.traitsOf(found) & Trait.common) || lexicon.isNotPlain(run)) return undefined;
    const noun = { tag: lexicon.tagOf(found), start: 0, end: length, entry: found };
    if (length === run.length) return [noun];
    return [noun, { tag: Tag.particle, start: length, end: run.length, entry: NO_ENTRY }];
  }

  private isOvertaken(position: number): boolean {
    const { bestCosts } = this;
    const last = Math.min(this.length, position + LONGEST_UNKNOWN);
    for (let later = position + 1; later <= last; later++) {
      if (bestCosts[later] + OVERTAKEN < bestCosts[position]) return true;
    }
    return false;
  }

  private tryKnown(run: string, start: number, onlyNouns: boolean): void {
    const cutting = this.cuttingCost(run, start);
    const { lexicon, bestCosts, length } = this;
    const { entryClasses, classes } = lexicon.tables;
    const swallowsParticle =
      !onlyNouns &&
      start > 1 &&
      start === length - 2 &&
      this.hasParticle[start + 1] === 1 &&
      SUFFIXES_WITH_PARTICLE.includes(run.slice(start));
    for (let end = start + 1, node = ROOT; end <= length; end++) {
      node = lexicon.child(node, this.syllables[end - 1]);
      if (node === NO_NODE) return;
      for (let entry = lexicon.firstEntry(node), last = lexicon.firstEntry(node + 1); entry < last; entry++) {
        const type = entryClasses[entry] * CLASS_SIZE;
        const tag = classes[type + Field.tag] & 0xff;
        if (onlyNouns && !isNounOrAffix(tag)) continue;
        let cost = classes[type + Field.cost] + this.cheapestBefore(start, classes[type + Field.left]);
        if (isNoun(tag)) cost += this.nounCost(start, end, classes[type + Field.tag] >> 8);
        if (swallowsParticle && end === length) cost += Cost.nounLikeSuffixAndParticle;
        if (cost > bestCosts[end] + BEAM) continue;
        if (end === start + 1 && tag <= Tag.counter) cost += cutting;
        else if (tag === Tag.pronoun || tag === Tag.determiner)
          cost += start > 0 && end === length ? Cost.lastPronoun : 0;
        else if (tag === Tag.suffix && end === length && end > start + 1 && this.hasParticle[end - 1])
          cost += Cost.suffixLikeParticle;
        if (start > 1 && end === start + 1) cost += this.falseGrammarCost(start, tag);
        if (tag === Tag.particle && end === length && this.hasParticle[start]) cost += Cost.lastParticle;
        else if (this.tags[this.chosen] === Tag.unknown) {
          if (tag < Tag.verbSuffix && tag !== Tag.suffix) cost += Cost.besideUnknown;
          else if (tag >= Tag.copula && start === length - 1) cost += Cost.rareAfterUnknown;
        }
        this.reach(end, classes[type + Field.right], cost, tag, entry);
      }
    }
  }

  /** For a syllable after a noun, if the word's end shows it to be a suffix. */
  private falseGrammarCost(index: number, tag: number): number {
    const syllable = this.syllables[index];
    if (tag === Tag.particle) {
      // 가는 and 가도 may be the verb "go": 이해가는.
      const isSuffix =
        this.hasParticle[index + 1] &&
        isFinalParticle(syllable) &&
        !(syllable === GA && endsVerb(this.syllables[index + 1]));
      return isSuffix ? Cost.particleBeforeParticle : 0;
    }
    const isLastNegation = syllable === AN && tag === Tag.adverb && index + 1 === this.length;
    return isLastNegation && isNoun(this.tags[this.chosen]) ? Cost.lastNegation : 0;
  }

  private nounCost(start: number, end: number, traits: number): number {
    if (start > 0) {
      return (
        (end - start === 1 ? Cost.innerSyllable : 0) + (this.tags[this.chosen] === Tag.root ? Cost.nounAfterRoot : 0)
      );
    }
    const before = this.rights[0];
    if (end === 1 || !(traits & Trait.common) || before >= Right.number) return 0;
    if (end < this.length && !this.hasParticle[end]) return end > 2 ? Cost.longFirstNoun : 0;
    if (before !== Right.afterNoun) return Cost.wholeNoun;
    return end === this.length ? Cost.bareNounAfterNoun : Cost.wholeNounAfterNoun;
  }

  /** For the syllable at an index, if it only looks like a suffix: with the next, it makes a noun or a verb. */
  private cuttingCost(run: string, index: number): number {
    if (index < 2) return 0;
    // 보 is a verb in 영화보는. The lexicon lists the few nouns that end in it.
    if (this.syllables[index] === BO && startsEnding(this.syllables[index + 1])) return Cost.cutsNoun;
    // Many nouns end in 상 or 의. With another particle, as in 한미일과, the noun must be a frequent one.
    const next = this.syllables[index + 1];
    const isLast = index === this.length - 2 && this.hasParticle[index + 1];
    const needed = next === SANG ? Trait.familiar : next === UI ? Trait.common : isLast ? Trait.frequent : 0;
    return needed && this.lexicon.traitsOf(this.lexicon.find(run, index, index + 2)) & needed ? Cost.cutsNoun : 0;
  }

  private tryUnknown(run: string, start: number): void {
    const { lexicon, syllables, length } = this;
    const { innerCosts, lastCosts, nativeCosts, surnameCosts, givenNameCosts } = lexicon.tables;
    const touches = start > 0 || this.rights[0] === Right.number;
    const before = this.cheapestBefore(start, Left.unknown) + (touches ? Cost.besideUnknown : 0);
    let inner = before + Cost.unknown;
    let native = this.nativeAllowance;
    for (let end = start + 1, lastEnd = Math.min(length, start + LONGEST_UNKNOWN); end <= lastEnd; end++) {
      const last = syllables[end - 1] - FIRST_SYLLABLE;
      // Only what is above 0 counts, with no branch to mispredict.
      let cost = inner + lastCosts[last] + (native & ~(native >> 31));
      inner += innerCosts[last];
      native += nativeCosts[last];
      if (end - start === PERSON_SYLLABLES) {
        const given = givenNameCosts[syllables[start + 1] - FIRST_SYLLABLE] + givenNameCosts[last];
        cost = Math.min(cost, before + Cost.unknownPerson + surnameCosts[syllables[start] - FIRST_SYLLABLE] + given);
      }
      if (cost > this.bestCosts[end] + BEAM) continue;
      // 배송문의 is two known nouns, and no unknown one with a particle.
      const cutting = start === 0 && end === length - 1 ? this.cuttingCost(run, end - 1) : 0;
      if (cutting > 0 && lexicon.traitsOf(lexicon.find(run, 0, end - 1)) & Trait.common) cost += cutting;
      this.reach(end, Right.vowelNoun + lastSound(syllables[end - 1]), cost, Tag.unknown, NO_ENTRY);
    }
  }

  private cheapestBefore(position: number, left: number): number {
    const { costs, rights } = this;
    const { connections, rightIds } = this.lexicon.tables;
    const row = left * rightIds;
    const first = position * PATHS_PER_POSITION;
    // A cost and its path share one integer, so that the least is found with no branch to mispredict.
    let least = UNREACHED;
    for (let i = this.pathCounts[position] - 1; i >= 0; i--) {
      const path = first + i;
      const cost = costs[path] + connections[row + rights[path]];
      const difference = ((cost << PATH_BITS) | i) - least;
      least += difference & (difference >> 31);
    }
    this.chosen = first + (least & (PATHS_PER_POSITION - 1));
    return least >> PATH_BITS;
  }

  /** Extends the chosen path to a position, unless a cheaper one with the same right id is there. */
  private reach(position: number, right: number, cost: number, tag: number, entry: number): void {
    if (position < this.length) this.keep(position, right, cost, tag, entry);
    // Only the space can follow, so the last position needs one path.
    else this.keep(position, Right.space, cost + this.endCost(right), tag, entry);
  }

  private endCost(right: number): number {
    const { connections, rightIds } = this.lexicon.tables;
    return connections[Left.space * rightIds + right];
  }

  private keep(position: number, right: number, cost: number, tag: number, entry: number): void {
    if (cost > this.bestCosts[position] + BEAM) return;
    const first = position * PATHS_PER_POSITION;
    const count = this.pathCounts[position];
    let path = first;
    while (path < first + count && this.rights[path] !== right) path++;
    if (path < first + count ? cost >= this.costs[path] : count === PATHS_PER_POSITION) return;
    if (path === first + count) this.pathCounts[position]++;
    if (cost < this.bestCosts[position]) this.bestCosts[position] = cost;
    this.costs[path] = cost;
    this.rights[path] = right;
    this.tags[path] = tag;
    this.entries[path] = entry;
    this.previous[path] = this.chosen;
  }

  /** Drops the paths to a position that cost far more than its best. */
  private prune(position: number): void {
    const { costs, rights, tags, entries, previous } = this;
    const first = position * PATHS_PER_POSITION;
    const end = first + this.pathCounts[position];
    const limit = this.bestCosts[position] + BEAM;
    let kept = first;
    for (let path = first; path < end; path++) {
      if (costs[path] > limit) continue;
      costs[kept] = costs[path];
      rights[kept] = rights[path];
      tags[kept] = tags[path];
      entries[kept] = entries[path];
      previous[kept++] = previous[path];
    }
    this.pathCounts[position] = kept - first;
  }
}
