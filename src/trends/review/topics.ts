import { withRoom } from '../../analysis/vocabulary.ts';
import type { Story } from '../counts/recent-stories.ts';
import type { Timeline } from '../counts/timeline.ts';
import type { TrendVocabulary } from '../counts/vocabulary.ts';
import { isNumberOrDate } from './calendar.ts';
import type { StoryReader } from './story-text.ts';

/** A term's weight is its idf times this. What a story is about stands in its title and its keywords. */
const PROMINENCE = { headline: 1, keyword: 0.6, body: 0.15 };
/** A story with no more terms than this is a headline or a message, and no article. */
export const HEADLINE_TERMS = 10;

/** In parallel arrays. */
interface Vector {
  readonly terms: number[];
  readonly weights: number[];
}

/** By term id. It is all zeros between calls. */
let sums = new Float64Array(0);

/** Tells whether stories are about one thing, by the cosine of their vectors. Make one for each review. */
export class Topics {
  private readonly vocabulary: TrendVocabulary;
  private readonly timeline: Timeline;
  private readonly reader: StoryReader;
  private readonly centroids = new Map<readonly Story[], Map<number, number>>();
  private readonly idf = new Map<number, number>();

  constructor(vocabulary: TrendVocabulary, timeline: Timeline, reader: StoryReader) {
    this.vocabulary = vocabulary;
    this.timeline = timeline;
    this.reader = reader;
    sums = withRoom(sums, vocabulary.terms.length);
  }

  /** For each story, its mean cosine with the others, with the terms `without` left out. */
  centralities(stories: readonly Story[], without: readonly string[]): number[] {
    const vectors = stories.map((story) => this.vectorOf(story, without));
    const sum = byTerm(sumOf(vectors));
    return vectors.map((vector) => (dot(vector, sum) - squareOf(vector)) / Math.max(1, vectors.length - 1));
  }

  /** The cosine between the centroids of two sets of stories. That of the first is kept for the next call. */
  cosine(a: readonly Story[], b: readonly Story[]): number {
    return dot(this.centroidOf(b), this.keptCentroidOf(a));
  }

  /** The sum of some terms' weights in the centroid of the stories. It is far cheaper than a cosine. */
  weightOf(terms: readonly string[], stories: readonly Story[]): number {
    const centroid = this.keptCentroidOf(stories);
    return terms.reduce((sum, term) => sum + (centroid.get(this.vocabulary.find(term) ?? -1) ?? 0), 0);
  }

  private centroidOf(stories: readonly Story[]): Vector {
    return normalized(sumOf(stories.map((story) => this.vectorOf(story, []))));
  }

  private keptCentroidOf(stories: readonly Story[]): Map<number, number> {
    const centroid = this.centroids.get(stories) ?? byTerm(this.centroidOf(stories));
    this.centroids.set(stories, centroid);
    return centroid;
  }

  private vectorOf(story: Story, without: readonly string[]): Vector {
    // A short story is all headline, and need not be read.
    const isShort = story.terms.length <= HEADLINE_TERMS;
    const [headline, keywords] = isShort ? [] : [this.reader.headline(story).terms, this.reader.keywords(story).terms];
    const vector: Vector = { terms: [], weights: [] };
    for (const id of story.terms) {
      const term = this.vocabulary.terms[id];
      const prominence = isShort || headline?.has(term) ? 'headline' : keywords?.has(term) ? 'keyword' : 'body';
      const weight = without.includes(term) ? 0 : PROMINENCE[prominence] * this.idfOf(id);
      if (weight <= 0) continue;
      vector.terms.push(id);
      vector.weights.push(weight);
    }
    return normalized(vector);
  }

  private idfOf(id: number): number {
    const known = this.idf.get(id);
    if (known !== undefined) return known;
    const { stories, totals } = this.timeline;
    const idf = isNumberOrDate(this.vocabulary.terms[id]) ? 0 : Math.log((stories + 1) / Math.max(1, totals[id]));
    this.idf.set(id, idf);
    return idf;
  }
}

function sumOf(vectors: readonly Vector[]): Vector {
  const all: number[] = [];
  for (const { terms, weights } of vectors) {
    for (let i = 0; i < terms.length; i++) {
      if (sums[terms[i]] === 0) all.push(terms[i]);
      sums[terms[i]] += weights[i];
    }
  }
  const weights = all.map((term) => sums[term]);
  for (const term of all) sums[term] = 0;
  return { terms: all, weights };
}

function byTerm({ terms, weights }: Vector): Map<number, number> {
  return new Map(terms.map((term, i) => [term, weights[i]]));
}

function dot({ terms, weights }: Vector, other: ReadonlyMap<number, number>): number {
  return terms.reduce((sum, term, i) => sum + weights[i] * (other.get(term) ?? 0), 0);
}

function squareOf({ weights }: Vector): number {
  return weights.reduce((sum, weight) => sum + weight * weight, 0);
}

function normalized(vector: Vector): Vector {
  const length = Math.sqrt(squareOf(vector));
  return { terms: vector.terms, weights: vector.weights.map((weight) => weight / length) };
}
