import { readFileSync } from 'node:fs';

/** A morpheme, or all the unlisted ones of a part of speech if its form is empty. */
export interface Morpheme {
  readonly index: number;
  readonly form: string;
  /** A Sejong tag, or one of the wider ones in `WIDER_TAGS`. */
  readonly tag: string;
  /** As 돕다 is, and 잡다 is not. */
  readonly isIrregular: boolean;
  /** Its share of all morphemes in running text. */
  share: number;
  /** None are known for a rare morpheme. */
  readonly followers: Followers;
}

/** The morphemes that are likely to come next, by index, and the chance of each. One may be listed twice. */
export interface Followers {
  readonly indexes: number[];
  readonly chances: number[];
}

interface Row {
  readonly form: string;
  readonly tag: string;
  readonly followers: number[];
  readonly shares: number[];
}

/** Tags that give the same terms and differ little in spelling are one. */
const WIDER_TAGS: [RegExp, string][] = [
  [/^J/, 'J'],
  [/^E[FC]$/, 'E'],
  [/^MA/, 'MA'],
  [/^VCN$/, 'VA'],
  [/^(S[^N]|W_|Z_|U)/, 'mark'],
];
/** The rows after these are other spellings, such as 그거 and 으면, from the commonest on. */
const VOCABULARY = 70488;
const RANKS_BETWEEN_SPELLINGS = 25;
/** Zipf's law for Korean morphemes: the share is about this over the rank, and falls faster from `ZIPF_BEND` on. */
const [ZIPF_SHARE, ZIPF_BEND] = [0.13, 6000];
/** Below this rank the language model's own figure is sure enough. */
const WELL_KNOWN = 400;
/** No morpheme that a list of followers leaves out has a larger share. */
const MOST_UNLISTED = 0.001;
const ROUNDS = 6;

/** How often each morpheme occurs and what follows it, from the file that dump-kiwi.py writes. */
export class LanguageModel {
  readonly morphemes: Morpheme[] = [];
  private readonly byKey = new Map<string, Morpheme>();

  constructor(path: string) {
    const rows = readFileSync(path, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line): Row => JSON.parse(line));
    const ranks = rows.map((_, row) => (row < VOCABULARY ? row : (row - VOCABULARY + 1) * RANKS_BETWEEN_SPELLINGS));
    const shares = sharesOf(rows, ranks);
    const merged = rows.map((row, i) => (i < VOCABULARY || !isAllomorph(row) ? this.add(row, shares[i]) : undefined));
    const weights = new Float64Array(this.morphemes.length);
    for (const [i, morpheme] of merged.entries())
      if (morpheme && rows[i].shares.length) weights[morpheme.index] += shares[i];
    for (const [i, morpheme] of merged.entries()) {
      if (!morpheme) continue;
      for (const [j, row] of rows[i].followers.entries()) {
        morpheme.followers.indexes.push((merged[row] as Morpheme).index);
        morpheme.followers.chances.push((rows[i].shares[j] * shares[i]) / weights[morpheme.index]);
      }
    }
  }

  find(form: string, tag: string, isIrregular = false): Morpheme | undefined {
    return this.byKey.get(keyOf(form, tag, isIrregular));
  }

  get(form: string, tag: string): Morpheme {
    const morpheme = this.find(form, tag);
    if (!morpheme) throw new Error(`The model has no ${form}/${tag}. This is not the model of Kiwi 0.24.`);
    return morpheme;
  }

  /** How often one morpheme follows another, as a share of all pairs; 0 if the model does not list the pair. */
  pairShare(first: Morpheme | undefined, second: Morpheme | undefined): number {
    const at = first && second ? first.followers.indexes.indexOf(second.index) : -1;
    return first && at >= 0 ? first.share * first.followers.chances[at] : 0;
  }

  /** The weights by which the share that a list of followers leaves out is divided among the other morphemes. */
  unlistedFollowers(tag: string): Followers {
    const { indexes, chances } = this.get('', tag).followers;
    const capped = chances.map((chance) => Math.min(chance, MOST_UNLISTED));
    const total = capped.reduce((sum, chance) => sum + chance);
    return { indexes, chances: capped.map((chance) => chance / total) };
  }

  private add(row: Row, share: number): Morpheme {
    const tag = WIDER_TAGS.find(([pattern]) => pattern.test(row.tag))?.[1] ?? row.tag.replace(/-.$/, '');
    const [form, isIrregular] = [tag === 'mark' ? '' : row.form, row.tag.endsWith('-I')];
    const key = keyOf(form, tag, isIrregular);
    const morpheme = this.byKey.get(key) ?? {
      index: this.morphemes.length,
      form,
      tag,
      isIrregular,
      share: 0,
      followers: { indexes: [], chances: [] },
    };
    this.morphemes[morpheme.index] = morpheme;
    this.byKey.set(key, morpheme);
    morpheme.share += share;
    return morpheme;
  }
}

/** A spelling is one noun, whether common or proper. */
function keyOf(form: string, tag: string, isIrregular: boolean): string {
  return `${form}/${tag === 'NNP' && form !== '' ? 'NNG' : tag}${isIrregular ? '-I' : ''}`;
}

/** `conjugation.ts` makes these from the morpheme that they belong to. */
function isAllomorph({ form, tag }: Row): boolean {
  return tag.startsWith('J') || (tag.startsWith('E') && /^[으은을음읍습는]/.test(form));
}

/** Two estimates, joined: Zipf's law on a morpheme's rank, and how often the model would write it. */
function sharesOf(rows: readonly Row[], ranks: readonly number[]): Float64Array {
  const first = rows.findIndex(({ form, tag }) => form === '을' && tag === 'JKO');
  const byRank = Float64Array.from(ranks, (rank) => ZIPF_SHARE / (Math.abs(rank - first) + 4) / (1 + rank / ZIPF_BEND));
  let written = byRank;
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Float64Array(rows.length);
    for (const [i, { followers, shares }] of rows.entries()) {
      for (let j = 0; j < followers.length; j++) next[followers[j]] += written[i] * shares[j];
    }
    const total = next.reduce((sum, share) => sum + share);
    written = next.map((share) => share / total);
  }
  return written.map((share, i) => {
    if (i >= VOCABULARY) return byRank[i];
    return i < WELL_KNOWN ? share + 1e-9 : Math.sqrt((share + byRank[i] / 50) * byRank[i]);
  });
}
