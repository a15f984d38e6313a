// Reads the topics with kcat and Redis with redis-cli, and recounts with test/backends/reference.ts.
import { isDeepStrictEqual } from 'node:util';
import { ReferenceCorpus, tokensOf } from '../backends/reference.ts';
import { run } from '../support/child.ts';
import { HOST } from '../support/ports.ts';

/** Deletes in other partitions can lower N by a few between two events. A recount under way lowers it by far more. */
const N_DIP = 100;

export async function readTopic(brokers, topic) {
  const args = [
    '-C',
    '-e',
    '-q',
    '-b',
    brokers,
    '-t',
    topic,
    '-X',
    'isolation.level=read_committed',
    '-f',
    '%p %o %s\n',
  ];
  const lines = (await run('kcat', args)).stdout.split('\n').slice(0, -1);
  return lines.map((line) => {
    const [, partition, offset, value] = /^(\d+) (\d+) (.*)$/s.exec(line);
    return { partition: Number(partition), offset: Number(offset), value };
  });
}

/** The df and each shard's N, straight from the hashes. */
export async function readRedis(masters, namespace) {
  const df = new Map();
  const sizes = new Set();
  for (const { port } of masters) {
    const ask = async (...args) =>
      (await run('redis-cli', ['-h', HOST, '-p', String(port), ...args])).stdout.split('\n').slice(0, -1);
    for (const key of (await ask('keys', `${namespace}:df:*}`)).filter(Boolean)) {
      const flat = await ask('hgetall', key);
      for (let i = 0; i < flat.length; i += 2) {
        if (flat[i] === '\ufffdstate') sizes.add(JSON.parse(flat[i + 1]).documents);
        else if (flat[i][0] !== '\ufffd') df.set(flat[i], Number(flat[i + 1]));
      }
    }
  }
  return { df, sizes: [...sizes] };
}

function compare(expected, found) {
  const surplus = new Map();
  for (const item of found) surplus.set(item, (surplus.get(item) ?? 0) + 1);
  for (const item of expected) surplus.set(item, (surplus.get(item) ?? 0) - 1);
  const sum = (sign) => [...surplus.values()].reduce((total, count) => total + Math.max(sign * count, 0), 0);
  const wrong = [...surplus].filter(([, count]) => count !== 0);
  const examples = wrong.slice(0, 10).map(([item, count]) => `${count > 0 ? '+' : ''}${count} ${item.slice(0, 100)}`);
  return { expected: expected.length, lost: sum(-1), duplicated: sum(1), examples };
}

/** `unbroken` holds the events that stages without any fault make of the same ordered log. */
export async function check({ brokers, masters, namespace, unbroken }) {
  const [documents, keywords, similar, trends, letters] = await Promise.all(
    ['documents', 'keywords', 'similar', 'trends', 'dead-letters'].map((topic) =>
      readTopic(brokers, `${namespace}.${topic}`),
    ),
  );
  const corpus = new ReferenceCorpus();
  const expected = { keywords: [], similar: [], letters: [] };
  for (const { partition, offset, value } of documents) {
    if (!value.endsWith('}')) {
      expected.letters.push(`${partition} ${offset}`);
      continue;
    }
    const document = JSON.parse(value);
    const change = corpus.apply(document);
    expected.keywords.push({
      partition,
      summary: `${document.id} ${change} ${[...new Set(tokensOf(document.text ?? ''))]}`,
    });
    if (change === 'new' || change === 'edit') expected.similar.push(document.id);
  }

  let wrongScores = 0;
  const highestN = [];
  const emitted = keywords.map(({ partition, value }) => {
    const { id, change, corpusSize, vector } = JSON.parse(value);
    highestN[partition] = Math.max(highestN[partition] ?? 0, corpusSize);
    if (corpusSize < highestN[partition] - N_DIP) wrongScores++;
    return { partition, summary: `${id} ${change} ${vector.terms}` };
  });
  const inOrder = (events) => events.toSorted((a, b) => a.partition - b.partition).map(({ summary }) => summary);

  const similarEvents = similar.map(({ value }) => JSON.parse(value));
  const paired = new Set(
    similarEvents.flatMap(({ id, duplicateOf }) => (id.startsWith('twin') && duplicateOf ? id.slice(0, -1) : [])),
  );
  const twins = new Set(
    expected.similar.filter((id) => id.startsWith('twin') && id.endsWith('b')).map((id) => id.slice(0, -1)),
  );
  const redis = await readRedis(masters, namespace);
  const terms = new Set([...corpus.df.keys(), ...redis.df.keys()]);
  const valuesOf = (records) => records.map(({ value }) => value);
  const events = {
    keywords: compare(inOrder(expected.keywords), inOrder(emitted)),
    similar: compare(
      expected.similar,
      similarEvents.map(({ id }) => id),
    ),
    trends: compare(unbroken.trends, valuesOf(trends)),
    'dead-letters': compare(
      expected.letters,
      letters.map(({ value }) => JSON.parse(value)).map(({ partition, offset }) => `${partition} ${offset}`),
    ),
  };
  const unlike = compare(unbroken.similar, valuesOf(similar));
  const faults = {
    'events lost': Object.values(events).reduce((sum, { lost }) => sum + lost, 0),
    'events duplicated': Object.values(events).reduce((sum, { duplicated }) => sum + duplicated, 0),
    'keywords events out of order': Number(!isDeepStrictEqual(inOrder(expected.keywords), inOrder(emitted))),
    'terms whose df differs from a recount': [...terms].filter((term) => corpus.df.get(term) !== redis.df.get(term))
      .length,
    'shards whose N differs': redis.sizes.filter((size) => size !== corpus.size).length,
    'events scored on partial counts': wrongScores,
    'twins that missed each other': [...twins].filter((twin) => !paired.has(twin)).length,
    'similar events unlike an unbroken run': unlike.lost + unlike.duplicated,
  };
  return { records: documents.length, terms: corpus.df.size, events, faults };
}
