import { TimeZone } from '../time/time-zone.ts';
import { Clocks } from './counts/clocks.ts';
import { evict, type TimelineLimits } from './counts/eviction.ts';
import { Groups } from './counts/groups.ts';
import { RecentStories, type Story } from './counts/recent-stories.ts';
import { Timeline, type TrendWindow } from './counts/timeline.ts';
import { TrendVocabulary } from './counts/vocabulary.ts';
import { Wordings } from './counts/wordings.ts';
import { Announcements } from './review/announcements.ts';
import type { AnalyzerUse } from './review/context.ts';
import { MuteList } from './review/mute-list.ts';
import { StoryReader, type TermsOf } from './review/story-text.ts';
import { Screen } from './screen.ts';
import { type SignificanceOptions, SignificanceTest } from './significance.ts';
import { reachOf } from './spans.ts';
import { type Trend, trendsAmong } from './trend.ts';

/** What bounds the memory. A cell is one term of one window or group, or one term or word of a document. */
export interface Limits extends TimelineLimits {
  readonly groups: number;
  readonly groupCells: number;
  readonly recent: number;
  readonly recentCells: number;
  /** The size of the vocabulary at which unused terms are first freed. */
  readonly terms: number;
}

const LIMITS: Limits = {
  windows: 20_000,
  windowCells: 2_500_000,
  groups: 1000,
  groupCells: 500_000,
  recent: 20_000,
  recentCells: 4_000_000,
  terms: 500_000,
};

/** A source is idle once the other sources have sent this many documents since its last one. */
const IDLE_DOCUMENTS = 1_000_000;
const MINUTE_MS = 60_000;
/** Counts by the minute are tested from this many stories on, and kept for this many minutes at most. */
const [LEAST_BY_MINUTE, MOST_MINUTES] = [200, 360];
const NO_TRENDS: readonly Trend[] = [];

export interface DetectorOptions extends SignificanceOptions {
  /** Without it, the documents' times decide. */
  readonly windowMs: number | undefined;
  /** An IANA name. The default is UTC. */
  readonly timeZone?: string | undefined;
  readonly mute: readonly string[];
  readonly limits?: Limits;
}

export interface Observation
  extends Pick<
    Story,
    'id' | 'revisable' | 'version' | 'title' | 'excerpt' | 'group' | 'author' | 'keywords' | 'terms'
  > {
  readonly signature: Int32Array;
  /** Documents of one source come roughly in order of time. */
  readonly source: number;
  /** The stated time, if there is one to believe, and the time of arrival. Epoch milliseconds. */
  readonly time: number | undefined;
  readonly arrival: number;
}

/** Finds trends. Its state and results depend on the sequence of calls alone, and never on a clock. */
export class TrendDetector {
  readonly vocabulary: TrendVocabulary = new TrendVocabulary();
  readonly wordings: Wordings;
  readonly announcements: Announcements = new Announcements();
  readonly timeline: Timeline;
  readonly clocks: Clocks;
  readonly recent: RecentStories;
  readonly groups: Groups;
  readonly screen: Screen;
  readonly counters = { stories: 0, copies: 0, late: 0, future: 0, events: 0 };
  readonly options: DetectorOptions;
  analyzer: AnalyzerUse = { fingerprint: undefined, since: 0, sinceWindow: 0 };
  /** Counts by the minute, so that a busy feed need not wait hours for a baseline. It goes once the hours have one. */
  byMinute: SignificanceTest | undefined;
  private readonly byWindow: SignificanceTest;
  private readonly limits: Limits;
  private readonly reader: StoryReader;
  private readonly muteList: MuteList;
  private collectAt: number;

  constructor(options: DetectorOptions, termsOf: TermsOf) {
    const { windowMs, baselineMs, limits = LIMITS } = options;
    this.options = options;
    this.limits = limits;
    this.collectAt = limits.terms;
    this.timeline = new Timeline(windowMs, TimeZone.named(options.timeZone));
    this.clocks = new Clocks(this.timeline.windowMs, baselineMs, this.timeline.zone);
    this.wordings = new Wordings(limits.recent);
    this.recent = new RecentStories(limits.recent, limits.recentCells, (story) => this.wordings.remove(story));
    this.groups = new Groups(limits.groups, limits.groupCells);
    this.screen = new Screen(options.threshold, options.minStories);
    this.byWindow = new SignificanceTest(this.timeline, options);
    this.byMinute = windowMs === undefined ? new SignificanceTest(new Timeline(MINUTE_MS), options) : undefined;
    this.reader = new StoryReader(this.vocabulary, termsOf);
    this.muteList = new MuteList(this.vocabulary, termsOf, options.mute);
  }

  /** The ids of terms, for the observations that follow. They last until the next call. */
  idsOf(dictionary: readonly string[]): number[] {
    if (this.vocabulary.size > this.collectAt) this.freeUnusedTerms();
    const ids = dictionary.map((term) => this.vocabulary.intern(term));
    this.reserve();
    return ids;
  }

  /** Makes room for every id of the vocabulary. */
  reserve(): void {
    for (const each of [this.timeline, this.byMinute?.timeline, this.screen])
      each?.reserve(this.vocabulary.terms.length);
  }

  /** Says which analyzer made the terms of the observations that follow. */
  useAnalyzer(fingerprint: string | undefined): void {
    if (fingerprint === this.analyzer.fingerprint) return;
    const latest = this.timeline.windows.at(-1);
    this.analyzer = { fingerprint, since: latest ? this.recent.next : 0, sinceWindow: latest?.start ?? 0 };
  }

  /** Counts a document, instead of a recent one with its id, and returns the trends that it completes. */
  observe(observation: Observation): readonly Trend[] {
    const { id, revisable, group, terms, time, arrival } = observation;
    const { timeline, counters } = this;
    const replaced = revisable ? this.recent.get(id) : undefined;
    if (replaced) this.withdraw(replaced);

    const start = timeline.startOf(time ?? arrival);
    // A time that is hours ahead, as from a wrong zone, must not close the present window.
    const reached = Math.min(start, timeline.startOf(arrival));
    // Undated documents go by their arrival, and so by a clock of their own.
    const source = time === undefined ? ~observation.source : observation.source;
    const dayOnly = time !== undefined && timeline.isMidnight(time);
    const open = this.clocks.advance(source, reached, dayOnly, this.documents);
    if (!open) counters.late++;

    const story = this.keep(observation, replaced?.inWindow === true);
    if (story.inGroup) this.groups.add(group as string, terms);
    if (!story.inWindow) {
      if (terms.length > 0) counters.copies++;
      return NO_TRENDS;
    }
    counters.stories++;
    const window = timeline.add(start, terms);
    const minute = this.countByMinute(story);
    const suspects = this.screen.suspectsIn(terms, timeline, window, counters.stories);
    let trends = open && suspects ? this.detect(suspects, this.byWindow, window) : NO_TRENDS;
    if (open && suspects && minute && this.byMinute && trends.length === 0) {
      trends = this.detect(suspects, this.byMinute, minute);
    }
    if (timeline.cells > this.limits.windowCells || timeline.windows.length > this.limits.windows) this.makeRoom();
    return trends;
  }

  /** Takes a deleted document out of the counts, and forgets its words. It does nothing for one that is not recent. */
  delete(id: string): void {
    for (const story of this.recent.allWith(id)) this.withdraw(story);
  }

  /** Forgets a term that only deleted documents had. */
  erase(term: string): void {
    this.vocabulary.erase(term);
    this.announcements.erase(term);
  }

  hasForgotten(id: string): boolean {
    return this.recent.get(id) === undefined;
  }

  /** What the baseline of the latest window lacks. */
  historyNeeded(): { windows: number; stories: number } {
    const { byMinute } = this;
    const needed = byMinute && byMinute.timeline.stories >= LEAST_BY_MINUTE ? byMinute.historyNeeded() : undefined;
    return needed?.windows === 0 && needed.stories === 0 ? needed : this.byWindow.historyNeeded();
  }

  freeUnusedTerms(): void {
    const { timeline, byMinute, groups, recent } = this;
    const tables = [
      ...timeline.windows,
      timeline.pruned,
      ...(byMinute?.timeline.windows ?? []),
      ...groups.byName.values(),
    ];
    this.vocabulary.keepOnly([
      ...tables.map(({ counts }) => counts.entries()[0]),
      ...recent.all().map(({ story }) => story?.terms ?? []),
    ]);
    this.collectAt = Math.max(this.limits.terms, this.vocabulary.size + this.limits.terms / 2);
  }

  private get documents(): number {
    return this.counters.stories + this.counters.copies;
  }

  private withdraw(story: Story): void {
    this.recent.withdraw(story);
    if (story.inGroup) this.groups.remove(story.group as string, story.terms);
    if (!story.inWindow) return;
    for (const timeline of [this.timeline, this.byMinute?.timeline])
      timeline?.remove(timeline.startOf(story.time), story.terms);
  }

  private keep(observation: Observation, replacesStory: boolean): Story {
    const { id, revisable, version, title, excerpt, group, author, keywords, terms, signature } = observation;
    const { recent } = this;
    const time = observation.time ?? observation.arrival;
    const cells = terms.length + signature.length;
    recent.makeRoom(cells);
    const story: Story = {
      id,
      revisable,
      version,
      title,
      excerpt,
      group,
      author,
      keywords,
      terms,
      time,
      sequence: recent.next,
      wording: recent.next,
      inWindow: terms.length > 0,
      inGroup: terms.length > 0 && group !== undefined,
      freshAt: time,
      repeats: 1,
    };
    // The copies of an edited story do not count, so it must still count itself.
    if (replacesStory) this.wordings.restore(story, signature);
    else this.wordings.classify(story, signature);
    recent.add(story, cells, this.vocabulary.terms.length);
    return story;
  }

  /** Returns the story's minute, if trends are to be looked for in it. */
  private countByMinute({ time, terms }: Story): TrendWindow | undefined {
    if (!this.byMinute) return undefined;
    const { timeline } = this.byMinute;
    const { windows, stories } = this.byWindow.historyNeeded();
    if (
      windows + stories === 0 ||
      timeline.windows.length > MOST_MINUTES ||
      timeline.cells > this.limits.windowCells / 2
    ) {
      this.byMinute = undefined;
      return undefined;
    }
    const minute = timeline.add(timeline.startOf(time), terms);
    return timeline.stories >= LEAST_BY_MINUTE ? minute : undefined;
  }

  private detect(suspects: readonly number[], test: SignificanceTest, window: TrendWindow): readonly Trend[] {
    const { vocabulary, recent, wordings, groups, announcements, analyzer, reader, muteList } = this;
    const context = { vocabulary, recent, wordings, groups, announcements, analyzer, reader, muteList, test };
    const trends = trendsAmong(suspects, window, this.screen, context);
    this.counters.events += trends.length;
    return trends;
  }

  private makeRoom(): void {
    const clocks = [...this.clocks.bySource.values()].filter(({ seenAt }) => this.documents - seenAt < IDLE_DOCUMENTS);
    evict(this.timeline, this.limits, new Set(clocks.map(({ reached }) => reached)), reachOf(this.options.baselineMs));
  }
}
