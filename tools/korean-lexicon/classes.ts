import type { Followers, LanguageModel, Morpheme } from './language-model.ts';

/** By group: how many of its commonest morphemes are each a class, and how many classes the others share. */
const CLASS_COUNTS: Record<string, [alone: number, shared: number]> = {
  NNG: [0, 24],
  syllable: [0, 16],
  NNP: [0, 6],
  NNB: [24, 8],
  NR: [0, 4],
  NP: [14, 3],
  MM: [6, 3],
  MA: [6, 6],
  XPN: [1, 2],
  XSN: [12, 4],
  XR: [0, 2],
  VV: [12, 12],
  VA: [6, 5],
  VX: [14, 2],
  XSV: [3, 2],
  XSA: [2, 2],
  VCP: [1, 1],
  J: [30, 4],
  EP: [3, 1],
  E: [40, 10],
  ETM: [4, 2],
  ETN: [2, 1],
};
const ROUNDS = 8;
/** A profile tells the commonest morphemes of closed groups apart, and knows only the group of any other. */
const LEAST_SHARE_IN_PROFILE = 4e-4;

/** Nouns of one syllable are mostly parts of longer ones, so they are a group of their own. */
export function groupOf({ form, tag }: Pick<Morpheme, 'form' | 'tag'>): string {
  return form.length === 1 && /^NN[GP]$/.test(tag) ? 'syllable' : tag;
}

/** Morphemes that have like neighbours on one side. */
export interface WordClass {
  readonly index: number;
  readonly group: string;
  /** From the commonest on. */
  readonly members: Morpheme[];
  readonly share: number;
}

/** A bigram model over classes. A morpheme's left class is by what it follows, and its right class by what follows it. */
export class Classes {
  readonly lefts: WordClass[];
  readonly rights: WordClass[];
  private readonly leftOfMorpheme: WordClass[];
  private readonly rightOfMorpheme: WordClass[];
  /** By right class, then left class. */
  private readonly followers: Float64Array[];

  constructor(model: LanguageModel) {
    const { morphemes } = model;
    const [before, after] = profilesOf(morphemes);
    [this.lefts, this.leftOfMorpheme] = classesOf(model, before);
    [this.rights, this.rightOfMorpheme] = classesOf(model, after);
    const byLeft = ({ indexes, chances }: Followers, weight: number, sums: Float64Array): Float64Array => {
      for (let i = 0; i < indexes.length; i++) sums[this.leftOfMorpheme[indexes[i]].index] += weight * chances[i];
      return sums;
    };
    this.followers = this.rights.map(({ members }) => {
      const sums = new Float64Array(this.lefts.length);
      const listed = members.filter(({ followers }) => followers.indexes.length > 0);
      // A class also stands for words that are rarer than its members, so the commonest must not outweigh the rest.
      let total = 0;
      for (const { followers, share } of listed.length > 0 ? listed : [model.get('', members[0].tag)]) {
        byLeft(followers, share ** 0.75, sums);
        total += share ** 0.75;
      }
      const unlisted = Math.max(total - sums.reduce((sum, share) => sum + share), total / 1000);
      return byLeft(model.unlistedFollowers(members[0].tag), unlisted, sums).map((sum) => sum / total);
    });
  }

  leftOf(morpheme: Morpheme): WordClass {
    return this.leftOfMorpheme[morpheme.index];
  }

  rightOf(morpheme: Morpheme): WordClass {
    return this.rightOfMorpheme[morpheme.index];
  }

  /** How many times likelier a morpheme of a left class is after one of a right class than anywhere. */
  lift(right: WordClass, left: WordClass): number {
    return this.followers[right.index][left.index] / left.share;
  }

  /** The chance of a morpheme after one of a right class. */
  chance(right: WordClass, morpheme: Morpheme): number {
    return this.lift(right, this.leftOf(morpheme)) * morpheme.share;
  }
}

type Profiles = (Float32Array | undefined)[];

/** By morpheme: the roots of the shares of what it follows, and of what follows it. Their distance is Hellinger's. */
function profilesOf(morphemes: readonly Morpheme[]): [Profiles, Profiles] {
  const names = morphemes.map((morpheme) =>
    morpheme.share > LEAST_SHARE_IN_PROFILE && /^(J|E|XS|VCP|VX)/.test(morpheme.tag)
      ? `${morpheme.form}/${morpheme.tag}`
      : groupOf(morpheme),
  );
  const columns = [...new Set(names)];
  const columnOf = names.map((name) => columns.indexOf(name));
  const [before, after]: Profiles[] = [[], []];
  for (const { index, share, followers } of morphemes) {
    for (let i = 0; i < followers.indexes.length; i++) {
      const [next, chance] = [followers.indexes[i], followers.chances[i]];
      const first = after[index] ?? new Float32Array(columns.length);
      const second = before[next] ?? new Float32Array(columns.length);
      first[columnOf[next]] += chance;
      second[columnOf[index]] += share * chance;
      after[index] = first;
      before[next] = second;
    }
  }
  const rooted = (profile: Float32Array | undefined): Float32Array | undefined => {
    const total = profile?.reduce((sum, share) => sum + share) ?? 0;
    return profile?.map((share) => Math.sqrt(share / total));
  };
  return [before.map(rooted), after.map(rooted)];
}

/** The classes, and the class of each morpheme. One with no profile is taken to be like the rare ones of its tag. */
function classesOf(model: LanguageModel, profiles: Profiles): [WordClass[], WordClass[]] {
  const groups = new Map<string, Morpheme[]>();
  for (const morpheme of model.morphemes.toSorted((a, b) => b.share - a.share)) {
    const group = groupOf(morpheme);
    groups
      .set(group, groups.get(group) ?? [])
      .get(group)
      ?.push(morpheme);
  }
  const classes: WordClass[] = [];
  const classOf: WordClass[] = [];
  for (const [group, all] of groups) {
    const [alone, shared] = CLASS_COUNTS[group] ?? [0, 1];
    const known = all.filter(({ index, form }) => profiles[index] && form !== '');
    const centres = centresOf(known.slice(alone), profiles, shared);
    const single = known.slice(0, alone);
    const clusters = Array.from({ length: shared }, (): Morpheme[] => []);
    const rare = all.filter(({ form }) => form === '');
    for (const morpheme of all) {
      if (single.includes(morpheme) || morpheme.form === '') continue;
      const profile = profiles[morpheme.index];
      (profile || rare.length === 0
        ? clusters[nearest(centres, profile ?? profiles[model.get('', morpheme.tag).index])]
        : rare
      ).push(morpheme);
    }
    for (const members of [...single.map((morpheme) => [morpheme]), ...clusters, rare]) {
      if (members.length === 0) continue;
      const share = members.reduce((sum, member) => sum + member.share, 0);
      classes.push({ index: classes.length, group, members, share });
      for (const { index } of members) classOf[index] = classes[classes.length - 1];
    }
  }
  return [classes, classOf];
}

/** k-means, from seeds that are spread over the commoner morphemes. */
function centresOf(morphemes: readonly Morpheme[], profiles: Profiles, count: number): Float32Array[] {
  const points = morphemes.slice(0, 6000).map(({ index }) => profiles[index] as Float32Array);
  const step = Math.max(1, Math.floor(points.length / count / 4));
  let centres = points.filter((_, i) => i % step === 0).slice(0, count);
  for (let round = 0; round < ROUNDS; round++) {
    const sums = centres.map(({ length }) => new Float32Array(length));
    for (const [i, point] of points.entries()) {
      const [sum, weight] = [sums[nearest(centres, point)], Math.sqrt(morphemes[i].share)];
      for (let column = 0; column < point.length; column++) sum[column] += weight * point[column];
    }
    centres = sums.map((sum) => {
      const length = Math.hypot(...sum) || 1;
      return sum.map((value) => value / length);
    });
  }
  return centres;
}

function nearest(centres: readonly Float32Array[], point: Float32Array | undefined): number {
  let [best, largest] = [0, 0];
  for (let i = 0; point && i < centres.length; i++) {
    let product = 0;
    for (let column = 0; column < point.length; column++) product += centres[i][column] * point[column];
    if (product > largest) [best, largest] = [i, product];
  }
  return best;
}
