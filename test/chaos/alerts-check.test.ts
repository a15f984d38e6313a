import { expect, it } from 'vitest';
import { checkDeliveries, expectedAlerts, WEBHOOK } from './alerts-check.ts';

const records = [
  { id: 'a', text: 'w3 Batteries', content: 'a' },
  { id: 'b', text: '금리가 물가는', content: 'b' },
  { id: 'a', text: '금리를 은행에서', content: 'edited' },
  { id: 'b' },
];
const history = { homes: [records] };

it('the checker works out the alerts of each version, and tells a storyline once', () => {
  const keywords = ['new', 'new', 'edit', 'delete'].map((change, i) => {
    return { partition: 0, value: JSON.stringify({ id: records[i].id, change }) };
  });
  const storylines = ['a', 'b', 'a'].map((id) => ({ id, storyline: { id: 's' } }));
  expect(expectedAlerts(history, keywords, storylines, [{ id: 't' }])).toEqual([
    'either a ',
    'once a s',
    'without b ',
    'trends t ',
  ]);
});

it('it fails on a repeated id, an alert that never arrived and a bad signature', () => {
  const alert = (id, document) => ({ id, webhook: WEBHOOK, document: { id: document } });
  const alerts = [alert('twice', 'a'), alert('twice', 'a'), alert('lost', 'a'), alert('deleted', 'b')];
  const received = [
    { id: 'twice', isSigned: false },
    { id: 'unknown', isSigned: true },
  ];
  expect(Object.values(checkDeliveries(history, alerts, received))).toEqual([
    ['twice'],
    ['lost'],
    ['twice', 'unknown'],
  ]);
});
