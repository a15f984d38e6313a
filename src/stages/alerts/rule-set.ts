import type { Logger } from 'pino';
import type { QueryLanguage } from '../../query/language.ts';
import { QueryError } from '../../query/parser.ts';
import type { Query } from '../../query/query.ts';
import { QueryIndex } from '../../query/query-index.ts';
import type { Subject } from '../../query/subject.ts';
import type { Moment, Rule, StoredRule } from './rule.ts';
import type { RuleChange } from './rule-log.ts';

/** One version of a rule. It applies to what was accepted from `since` until it was replaced or removed. */
export interface RuleVersion {
  readonly rule: StoredRule;
  readonly query: Query;
  until: Moment | undefined;
}

interface Ended {
  /** Of the change that ended it, in the rules topic. */
  readonly offset: number;
  readonly rule: StoredRule;
  readonly until: Moment;
}

/**
 * The rules that the stage tests, compiled and indexed. A version that has ended stays until the stage has passed all
 * that was accepted before its end. So the alerts do not depend on how far behind the stage was.
 */
export class RuleSet {
  /** The names of the present rules that this analyzer cannot read. */
  readonly broken = new Set<string>();
  /** The oldest first. */
  ended: Ended[] = [];
  private readonly language: QueryLanguage;
  private readonly logger: Logger | undefined;
  private readonly indexes = { documents: new QueryIndex<RuleVersion>(), trends: new QueryIndex<RuleVersion>() };
  private readonly versions = new Map<StoredRule, RuleVersion>();
  private readonly uncompiled = new Map<StoredRule, Moment | undefined>();
  /** The versions that ended before this offset of the rules topic are of no more use. */
  settled: number;

  constructor(language: QueryLanguage, settled: number, logger: Logger | undefined) {
    this.language = language;
    this.settled = settled;
    this.logger = logger;
  }

  count(on: Rule['on']): number {
    return this.indexes[on].size;
  }

  apply({ offset, at, before, after }: RuleChange): void {
    if (after) this.uncompiled.set(after, undefined);
    if (!before) return;
    this.broken.delete(before.name);
    if (offset < this.settled) {
      this.drop(before);
      return;
    }
    this.ended.push({ offset, rule: before, until: at });
    const version = this.versions.get(before);
    if (version) version.until = at;
    else this.uncompiled.set(before, at);
  }

  /** Call it after `apply`. A new task then never compiles what was replaced long ago. It yields after each rule. */
  *compile(): Iterable<void> {
    for (const [rule, until] of this.uncompiled) {
      this.uncompiled.delete(rule);
      try {
        const version = { rule, query: this.language.compile(rule.match), until };
        this.versions.set(rule, version);
        this.indexes[rule.on].set(version, version.query);
      } catch (error) {
        if (!(error instanceof QueryError)) throw error;
        if (until) continue;
        this.broken.add(rule.name);
        this.logger?.warn({ rule: rule.name }, `A rule gives no alerts with these word lists: ${error.reason}.`);
      }
      yield;
    }
  }

  match(on: Rule['on'], subject: Subject): { matched: RuleVersion[]; undecided: RuleVersion[] } {
    return this.indexes[on].match(subject);
  }

  /** No rule applies to the trends before this offset. */
  firstTrend(): number {
    let first = Number.POSITIVE_INFINITY;
    for (const { on, since } of this.versions.keys()) if (on === 'trends') first = Math.min(first, since.trends);
    return first;
  }

  /** Drops the oldest versions that have ended, for as long as `isPassed` holds. */
  settle(isPassed: (ended: Ended) => boolean): void {
    const kept = this.ended.findIndex((each) => !isPassed(each));
    for (const { offset, rule } of this.ended.splice(0, kept < 0 ? this.ended.length : kept)) {
      this.drop(rule);
      this.settled = offset + 1;
    }
  }

  private drop(rule: StoredRule): void {
    const version = this.versions.get(rule);
    if (version) this.indexes[rule.on].delete(version);
    this.versions.delete(rule);
    this.uncompiled.delete(rule);
  }
}
