// Rules are kept in a topic and not in the store, so that they outlast a lost Redis. Each record is one change.
import { isDeepStrictEqual } from 'node:util';
import { sharedCall } from '../../runtime/shared-call.ts';
import { cursorAt } from '../../runtime/subscription.ts';
import { checkFormat } from '../../storage/errors.ts';
import { DOCUMENTS, type Log, type LogRecord, type NewRecord, RULES } from '../../storage/log.ts';
import { readRange } from '../../storage/log-range.ts';
import type { Moment, Rule, StoredRule } from './rule.ts';

const FORMAT = 1;

interface StoredChange {
  readonly v: number;
  readonly name: string;
  /** Absent for a removal. */
  readonly rule?: Rule;
  readonly at: Moment;
}

export interface RuleChange {
  readonly offset: number;
  readonly at: Moment;
  readonly before: StoredRule | undefined;
  readonly after: StoredRule | undefined;
}

export type NewRule = Pick<Rule, 'match'> & Partial<Rule>;

function ruleOf({ match, on = 'documents', webhook, once }: NewRule): Rule {
  return { match, on, webhook, once };
}

/** Undefined for a record that someone else wrote. */
function changeIn({ value }: LogRecord): StoredChange | undefined {
  try {
    const change = JSON.parse(String(value));
    return typeof change.v === 'number' ? change : undefined;
  } catch {
    return undefined;
  }
}

/** Reads and changes the stored rules. Any number of processes may do so. */
export class RuleLog {
  private readonly log: Log;
  private readonly onChange: ((change: RuleChange) => void) | undefined;
  private readonly rules = new Map<string, StoredRule>();
  private next = 0;
  /** It knows every change that was stored before this time. */
  private knownAt = Number.NEGATIVE_INFINITY;

  constructor(log: Log, onChange?: (change: RuleChange) => void) {
    this.log = log;
    this.onChange = onChange;
  }

  /** By name, with every change that was stored up to `staleMs` before this call. */
  async current(staleMs = 0): Promise<ReadonlyMap<string, StoredRule>> {
    for (const needed = performance.now() - staleMs; this.knownAt < needed; ) await this.catchUp();
    return this.rules;
  }

  /** The caller has checked the rule. To store it again as it is changes nothing. */
  async put(name: string, given: NewRule): Promise<StoredRule> {
    return (await this.putAll([[name, given]]))[0];
  }

  async putAll(named: readonly (readonly [name: string, rule: NewRule])[]): Promise<StoredRule[]> {
    const [rules, at] = await Promise.all([this.current(), this.now()]);
    const records: NewRecord[] = [];
    const stored = named.map(([name, given]) => {
      const [before, rule] = [rules.get(name), ruleOf(given)];
      if (before && isDeepStrictEqual(ruleOf(before), rule)) return before;
      records.push(recordOf({ v: FORMAT, name, rule, at }));
      return { name, ...rule, since: at };
    });
    if (records.length > 0) await this.log.append(RULES.name, records);
    return stored;
  }

  /** Gives the rule, or undefined if there is none of that name. */
  async remove(name: string): Promise<StoredRule | undefined> {
    const rule = (await this.current()).get(name);
    if (rule) await this.log.append(RULES.name, [recordOf({ v: FORMAT, name, at: await this.now() })]);
    return rule;
  }

  private async now(): Promise<Moment> {
    const [documents, [trends]] = await Promise.all([
      cursorAt(this.log, DOCUMENTS.name, 'end'),
      cursorAt(this.log, 'trends', 'end'),
    ]);
    return { time: Date.now(), documents, trends };
  }

  private readonly catchUp = sharedCall(async () => {
    const began = performance.now();
    const [{ start, end }] = await this.log.bounds(RULES.name);
    // A recreated topic is read from its start.
    const range = { partition: 0, start: this.next > end ? start : Math.max(this.next, start), end };
    for await (const { records, next } of range.start < end ? readRange(this.log, RULES.name, range) : []) {
      for (const record of records) this.apply(record);
      this.next = next;
    }
    this.knownAt = began;
  });

  private apply(record: LogRecord): void {
    const change = changeIn(record);
    if (!change) return;
    checkFormat('The rules topic', change.v, FORMAT);
    const { name, rule, at } = change;
    const [before, after] = [this.rules.get(name), rule && { name, ...ruleOf(rule), since: at }];
    if (after) this.rules.set(name, after);
    else this.rules.delete(name);
    this.onChange?.({ offset: record.offset, at, before, after });
  }
}

function recordOf(change: StoredChange): NewRecord {
  return { key: change.name, value: Buffer.from(JSON.stringify(change)) };
}
