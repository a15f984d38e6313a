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
  readonly terms: readonly number[];
  readonly weights: number[];
}

/** By term id. It is all zeros between calls. */
let sums = new Float64Array(0);
/** By term id: its idf, and the number of the review in which that was worked out. */
let idfs = new Float64Array(0);
let idfReviews = new Float64Array(0);
let reviews = 0;
/** Of each of a story's terms. A busy feed has its stories read by many reviews. */
const prominences = new WeakMap<Story, readonly number[]>();

/** Tells whether stories are about one thing, by the cosine of their vectors. Make one for each review. */
export class Topics {
  private readonly vocabulary: TrendVocabulary;
  private readonly timeline: Timeline;
  private readonly reader: StoryReader;
  private readonly review = ++reviews;

  constructor(vocabulary: TrendVocabulary, timeline: Timeline, reader: StoryReader) {
    this.vocabulary = vocabulary;
    this.timeline = timeline;
    this.reader = reader;
    sums = withRoom(sums, vocabulary.terms.length);
    idfs = withRoom(idfs, vocabulary.terms.length);
    idfReviews = withRoom(idfReviews, vocabulary.terms.length);
  }

  /** For each story, its mean cosine with the others, with the terms `without` left out. */
  centralities(stories: readonly Story[], without: readonly string[]): number[] {
    const ids = without.flatMap((term) => this.vocabulary.find(term) ?? []);
    const vectors = stories.map((story) => this.vectorOf(story, ids));
    const products = dotsOf(vectors, sumOf(vectors));
    return vectors.map((vector, i) => (products[i] - squareOf(vector)) / Math.max(1, vectors.length - 1));
  }

  centroidOf(stories: readonly Story[]): Vector {
    return normalize(sumOf(stories.map((story) => this.vectorOf(story, []))));
  }

  /** The cosine between a centroid and that of some stories. */
  cosine(centroid: Vector, stories: readonly Story[]): number {
    return dotsOf([this.centroidOf(stories)], centroid)[0];
  }

  /** For each list of terms, the sum of their weights in a centroid. It is far cheaper than a cosine. */
  weightsIn({ terms, weights }: Vector, lists: readonly (readonly string[])[]): number[] {
    const byTerm = new Map<string, number>();
    for (const [i, id] of terms.entries()) byTerm.set(this.vocabulary.terms[id], weights[i]);
    return lists.map((list) => list.reduce((sum, term) => sum + (byTerm.get(term) ?? 0), 0));
  }

  private vectorOf(story: Story, without: readonly number[]): Vector {
    const { terms } = story;
    const weights = this.prominencesOf(story).slice();
    for (let i = 0; i < terms.length; i++) weights[i] *= this.idfOf(terms[i]);
    for (const id of without) if (terms.includes(id)) weights[terms.indexOf(id)] = 0;
    return normalize({ terms, weights });
  }

  private prominencesOf(story: Story): readonly number[] {
    // A short story is all headline, and need not be read.
    if (story.terms.length <= HEADLINE_TERMS) return story.terms.map(() => PROMINENCE.headline);
    const known = prominences.get(story);
    if (known) return known;
    const [headline, keywords] = [this.reader.headline(story).terms, this.reader.keywords(story).terms];
    const found = story.terms.map((id) => {
      const term = this.vocabulary.terms[id];
      return PROMINENCE[headline.has(term) ? 'headline' : keywords.has(term) ? 'keyword' : 'body'];
    });
    prominences.set(story, found);
    return found;
  }

  private idfOf(id: number): number {
    if (idfReviews[id] !== this.review) {
      const { stories, totals } = this.timeline;
      const isFigure = isNumberOrDate(this.vocabulary.terms[id]);
      idfs[id] = isFigure ? 0 : Math.max(0, Math.log((stories + 1) / Math.max(1, totals[id])));
      idfReviews[id] = this.review;
    }
    return idfs[id];
  }
}

function sumOf(vectors: readonly Vector[]): Vector {
  const all: number[] = [];
  for (const { terms, weights } of vectors) {
    for (let i = 0; i < terms.length; i++) {
      if (sums[terms[i]] === 0 && weights[i] > 0) all.push(terms[i]);
      sums[terms[i]] += weights[i];
    }
  }
  const weights = all.map((term) => sums[term]);
  for (const term of all) sums[term] = 0;
  return { terms: all, weights };
}

/** The dot product of each of `vectors` with `other`. */
function dotsOf(vectors: readonly Vector[], other: Vector): number[] {
  for (let i = 0; i < other.terms.length; i++) sums[other.terms[i]] = other.weights[i];
  const products = vectors.map(({ terms, weights }) => terms.reduce((sum, id, i) => sum + weights[i] * sums[id], 0));
  for (const id of other.terms) sums[id] = 0;
  return products;
}

function squareOf({ weights }: Vector): number {
  return weights.reduce((sum, weight) => sum + weight * weight, 0);
}

/** In place. A vector of zeros stays one. */
function normalize(vector: Vector): Vector {
  const { weights } = vector;
  const length = Math.sqrt(squareOf(vector)) || 1;
  for (let i = 0; i < weights.length; i++) weights[i] /= length;
  return vector;
}
