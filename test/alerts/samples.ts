const interval = { start: '2026-05-01T09:00:00.000Z', end: '2026-05-01T10:00:00.000Z' };

export function trendOf(id, term) {
  return {
    v: 1,
    id,
    kind: 'burst',
    window: interval,
    span: { ...interval, stories: 20 },
    baseline: { ...interval, stories: 400 },
    terms: [{ term, analyzed: [term.toLowerCase()], count: 9, baseline: 0, logOdds: 6, g2: 60 }],
    documents: [{ id: 'example', title: `${term} again`, keywords: [term] }],
  };
}

export function alertOf(id, document = {}, webhook = 'hook') {
  const shown = { id: `of-${id}`, change: 'new', snippet: 'text', matched: [], ...document };
  return { v: 1, id, rule: 'rule', webhook, timestamp: interval.start, document: shown };
}
