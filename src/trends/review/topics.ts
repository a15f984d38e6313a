import type { Story } from '../counts/recent-stories.ts';
import type { Timeline } from '../counts/timeline.ts';
import type { TrendVocabulary } from '../counts/vocabulary.ts';
import { isNumberOrDate } from './calendar.ts';
import type { StoryReader } from './story-text.ts';

/** A term's weight is its idf times this. What a story is about stands in its title and its keywords. */
const PROMINENCE = { headline: 1, keyword: 0.6, body: 0.15 };
/** A story with no more terms than this is a headline or a message, and no article. */
export const HEADLINE_TERMS = 10;

type Vector = Map<number, number>;

/** Tells whether stories are about one thing, by the cosine of their vectors. Make one for each review. */
export class Topics {
  private readonly vocabulary: TrendVocabulary;
  private readonly timeline: Timeline;
  private readonly reader: StoryReader;
  private readonly centroids = new Map<readonly Story[], Vector>();
  private readonly idf = new Map<number, number>();

  constructor(vocabulary: TrendVocabulary, timeline: Timeline, reader: StoryReader) {
    this.vocabulary = vocabulary;
    this.timeline = timeline;
    this.reader = reader;
  }

  /** For each story, its mean cosine with the others, with the terms `without` left out. */
  centralities(stories: readonly Story[], without: readonly string[]): number[] {
    const vectors = stories.map((story) => this.vectorOf(story, without));
    const sum = sumOf(vectors);
    return vectors.map((vector) => (dot(vector, sum) - dot(vector, vector)) / Math.max(1, vectors.length - 1));
  }

  /** The cosine between the centroids of two sets of stories. */
  cosine(a: readonly Story[], b: readonly Story[]): number {
    return dot(this.centroidOf(a), this.centroidOf(b));
  }

  /** The sum of some terms' weights in the centroid of the stories. It is far cheaper than a cosine. */
  weightOf(terms: readonly string[], stories: readonly Story[]): number {
    const centroid = this.centroidOf(stories);
    return terms.reduce((sum, term) => sum + (centroid.get(this.vocabulary.find(term) ?? -1) ?? 0), 0);
  }

  private centroidOf(stories: readonly Story[]): Vector {
    const centroid = this.centroids.get(stories) ?? normalized(sumOf(stories.map((story) => this.vectorOf(story, []))));
    this.centroids.set(stories, centroid);
    return centroid;
  }

  private vectorOf(story: Story, without: readonly string[]): Vector {
    // A short story is all headline, and need not be read.
    const isShort = story.terms.length <= HEADLINE_TERMS;
    const [headline, keywords] = isShort ? [] : [this.reader.headline(story).terms, this.reader.keywords(story).terms];
    const vector: Vector = new Map();
    for (const id of story.terms) {
      const term = this.vocabulary.terms[id];
      const prominence = isShort || headline?.has(term) ? 'headline' : keywords?.has(term) ? 'keyword' : 'body';
      const weight = without.includes(term) ? 0 : PROMINENCE[prominence] * this.idfOf(id);
      if (weight > 0) vector.set(id, weight);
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
  const sum: Vector = new Map();
  for (const vector of vectors) for (const [term, weight] of vector) sum.set(term, (sum.get(term) ?? 0) + weight);
  return sum;
}

function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}

function normalized(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector));
  for (const [term, weight] of vector) vector.set(term, weight / length);
  return vector;
}
