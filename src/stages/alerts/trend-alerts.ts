import { type TrendEvent, trendKind } from '../../events/trend-event.ts';
import type { QueryLanguage } from '../../query/language.ts';
import type { LogRecord, NewRecord } from '../../storage/log.ts';
import { alertRecord } from './alert-record.ts';
import { isAfter } from './rule.ts';
import type { RuleSet } from './rule-set.ts';

/** The alerts for one record of the trends topic. There are none if the trends stage did not write it. */
export function trendAlerts(rules: RuleSet, language: QueryLanguage, record: LogRecord): NewRecord[] {
  const { value, offset, time, origin } = record;
  if (!value || !isTrend(value)) return [];
  const trend: TrendEvent = JSON.parse(value.toString());
  const finding = { timestamp: trend.span.end, trend };
  return rules
    .match('trends', language.eventSubject(trendKind, value))
    .matched.filter(({ rule: { since }, until }) => {
      return isAfter(since.trends, since, offset, time) && !(until && isAfter(until.trends, until, offset, time));
    })
    .map(({ rule }) => alertRecord(rule, `trend ${offset} ${time}`, finding, origin));
}

function isTrend(value: Buffer): boolean {
  try {
    return trendKind.schema.safeParse(JSON.parse(value.toString())).success;
  } catch {
    return false;
  }
}
