import { language, t } from './translate.tsx';

const WHOLE = new Intl.NumberFormat('en');
const SHORT = { notation: 'compact', maximumSignificantDigits: 3 } as const;
const COMPACT = { en: new Intl.NumberFormat('en', SHORT), ko: new Intl.NumberFormat('ko', SHORT) };

/** The English plural, and the Korean with its counting word. */
const NOUNS = {
  alert: ['alerts', '알림 #건'],
  copy: ['copies', '사본 #건'],
  'dead letter': ['dead letters', '실패 레코드 #건'],
  delete: ['deletes', '삭제 #건'],
  document: ['documents', '문서 #건'],
  keyword: ['keywords', '키워드 #개'],
  match: ['matches', '일치 #건'],
  partition: ['partitions', '파티션 #개'],
  restart: ['restarts', '재시작 #회'],
  row: ['rows', '#행'],
  rule: ['rules', '규칙 #개'],
  source: ['sources', '출처 #곳'],
  story: ['stories', '스토리 #건'],
  storyline: ['storylines', '스토리라인 #개'],
  term: ['terms', '단어 #개'],
  trend: ['trends', '트렌드 #건'],
} as const;

export type Noun = keyof typeof NOUNS;

export function whole(value: number): string {
  return WHOLE.format(Math.round(value));
}

export function compact(value: number): string {
  return COMPACT[language()].format(value);
}

export function rate(value: number): string {
  return value > 0 && value < 10 ? value.toFixed(1) : whole(value);
}

export function count(amount: number, noun: Noun): string {
  const [many, korean] = NOUNS[noun];
  return language() === 'ko' ? korean.replace('#', whole(amount)) : `${whole(amount)} ${amount === 1 ? noun : many}`;
}

export function percent(share: number): string {
  return share > 0 && share < 0.0001 ? '<0.01%' : `${Number((100 * share).toPrecision(share < 0.1 ? 2 : 3))}%`;
}

export function duration(ms: number): string {
  if (ms === 0) return '0';
  if (ms < 1000) return `${Number(ms.toPrecision(3))} ms`;
  if (ms < 100_000) return t('{n} s', { n: Number((ms / 1000).toPrecision(2)) });
  if (ms < 100 * 60_000) return t('{n} min', { n: Math.round(ms / 60_000) });
  const hours = ms / 3_600_000;
  return hours < 48 ? t('{n} h', { n: Math.round(hours) }) : t('{n} days', { n: Math.round(hours / 24) });
}
