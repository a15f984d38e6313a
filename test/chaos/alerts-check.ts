// The rules of the chaos run, and the alerts that the other topics say they must have given.
import { termsOf } from './words.ts';

const NO_LISTS = { stop: [], synonyms: [] };
export const WEBHOOK = 'chaos';

/** No word list changes their words. `holds` is the query, written plainly. */
const ON_DOCUMENTS = {
  either: { rule: { match: 'batteries OR w5', webhook: WEBHOOK }, holds: (has) => has('battery') || has('w5') },
  without: { rule: { match: '금리 NOT 은행' }, holds: (has) => has('금리') && !has('은행') },
  once: {
    rule: { match: '물가 OR w3', once: 'storyline', webhook: WEBHOOK },
    holds: (has) => has('물가') || has('w3'),
  },
};

export const RULES = [
  ...Object.entries(ON_DOCUMENTS).map(([name, { rule }]) => [name, rule]),
  ['trends', { match: 'NOT absent', on: 'trends', webhook: WEBHOOK }],
];

export function summaryOf({ rule, document, storyline, trend }) {
  return [rule, document?.id ?? trend.id, storyline?.id].join(' ');
}

/**
 * As `summaryOf` gives them. `keywords` says which records of each home changed a document, and `storylines` in which
 * order the stages saw them.
 */
export function expectedAlerts(history, keywords, storylines, trends) {
  const texts = new Map();
  const counted = history.homes.map(() => 0);
  for (const { partition, value } of keywords) {
    const { id, change } = JSON.parse(value);
    const text = history.homes[partition][counted[partition]++]?.text;
    if (change === 'new' || change === 'edit') texts.set(id, [...(texts.get(id) ?? []), text]);
  }
  const told = new Set();
  const ofDocuments = storylines.flatMap(({ id, storyline }) => {
    const terms = termsOf(texts.get(id)?.shift() ?? '', NO_LISTS);
    return Object.entries(ON_DOCUMENTS).flatMap(
      ([
        rule,
        {
          holds,
          rule: { once },
        },
      ]) => {
        if (!holds((term) => terms.has(term)) || (once && told.has(storyline.id))) return [];
        if (once) told.add(storyline.id);
        return summaryOf({ rule, document: { id }, storyline: once && storyline });
      },
    );
  });
  return [...ofDocuments, ...trends.map((trend) => summaryOf({ rule: 'trends', trend }))];
}

/** What is wrong with the requests that the receiver took. An alert whose document is deleted need not arrive. */
export function checkDeliveries(history, alerts, received) {
  const deleted = new Set(history.homes.flat().flatMap(({ id, content }) => (content ? [] : id)));
  const arrived = new Set(received.map(({ id }) => id));
  const due = alerts.filter(({ webhook }) => webhook === WEBHOOK);
  const ids = new Set(due.map(({ id }) => id));
  const seen = new Set();
  return {
    'alert ids that are in the topic twice': alerts.flatMap(({ id }) => (seen.size === seen.add(id).size ? id : [])),
    'alerts that never arrived': due.flatMap(({ id, document }) =>
      arrived.has(id) || deleted.has(document?.id) ? [] : id,
    ),
    'requests that are unsigned or no alert of the topic': received.flatMap(({ id, isSigned }) =>
      isSigned && ids.has(id) ? [] : id,
    ),
  };
}
