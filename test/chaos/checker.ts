// Reads the topics with kcat and Redis with redis-cli, and compares them with a history of its own.
import { run } from '../support/child.ts';
import { HOST } from '../support/ports.ts';
import { checkDeliveries, expectedAlerts, summaryOf } from './alerts-check.ts';
import { ALL, History } from './history.ts';
import { checkKeywords, KEYWORDS_FAULTS } from './keywords-check.ts';

const EXAMPLES = 10;

/** In the order of their partitions and offsets. */
export async function readTopic(brokers, topic) {
  const options = ['-X', 'isolation.level=read_committed', '-f', '%p %o %T %h\t%s\n'];
  const lines = (await run('kcat', ['-C', '-e', '-q', '-b', brokers, '-t', topic, ...options])).stdout.split('\n');
  const records = lines.slice(0, -1).map((line) => {
    const [, partition, offset, time, headers, value] = /^(\d+) (\d+) (\d+) ([^\t]*)\t(.*)$/s.exec(line);
    return { partition: Number(partition), offset: Number(offset), time: Number(time), headers, value };
  });
  return records.sort((a, b) => a.partition - b.partition);
}

export async function readTopics(brokers, namespace, names) {
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await readTopic(brokers, `${namespace}.${name}`)])),
  );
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
  const examples = wrong
    .slice(0, EXAMPLES)
    .map(([item, count]) => `${count > 0 ? '+' : ''}${count} ${item.slice(0, 300)}`);
  return { expected: expected.length, lost: sum(-1), duplicated: sum(1), examples };
}

/** The terms, and the shards' N, that lie outside `boundsOf`. */
function checkCounts({ df, sizes }, terms, boundsOf) {
  const describe = (term, value) => {
    const [low, high] = boundsOf(term);
    return value >= low && value <= high ? [] : `${term || 'N'} has ${value}, and not ${low} to ${high}`;
  };
  return {
    df: [...new Set([...terms, ...df.keys()])].flatMap((term) => describe(term, df.get(term) ?? 0)),
    size: (sizes.length > 0 ? sizes : [0]).flatMap((size) => describe(ALL, size)),
  };
}

/**
 * `topics` holds each topic's records, and `unbroken` the events that stages without any fault make of the same ordered log.
 * `counts` is Redis at the end. It is exact but for the few terms that depend on when the word lists changed.
 * `rebuilt` is Redis after a rebuild with `lists`, where those are exact too. `received` is what the webhook's receiver took.
 */
export function check({ topics, unbroken = {}, counts, rebuilt, received, lists, partitions, retentionMs }) {
  const history = new History(topics.documents, partitions, retentionMs);
  const eventsOf = (topic) => topics[topic].map(({ value }) => JSON.parse(value));
  const idsOf = (items) => items.map(({ id }) => id);
  const keywords = eventsOf('keywords');
  const changed = idsOf(keywords.filter(({ change }) => change === 'new' || change === 'edit'));
  const events = {
    forwarded: compare(history.misplaced, history.forwarded),
    keywords: compare(idsOf(history.homes.flat()), idsOf(keywords)),
    'dead-letters': compare(
      history.junk,
      eventsOf('dead-letters').map(({ partition, offset }) => `${partition} ${offset}`),
    ),
  };
  const wrong = {};
  for (const [topic, expected] of Object.entries(unbroken)) {
    const alike = compare(
      expected,
      topics[topic].map(({ value }) => value),
    );
    events[topic] = topic === 'trends' ? alike : compare(changed, idsOf(eventsOf(topic)));
    wrong[`${topic} events unlike an unbroken run`] = {
      count: alike.lost + alike.duplicated,
      examples: alike.examples,
    };
  }
  const add = (name, found) => (wrong[name] = { count: found.length, examples: found.slice(0, EXAMPLES) });

  for (const [name, found] of Object.entries(checkKeywords(history, topics.keywords)))
    add(KEYWORDS_FAULTS[name], found);
  const atEnd = checkCounts(
    counts,
    history.terms,
    history.boundsBetween(history.lengths, history.lengths, history.lastWatermark),
  );
  add('terms whose df differs from a recount', atEnd.df);
  add('shards whose N differs', atEnd.size);
  if (rebuilt) {
    const recount = history.recount(lists);
    const { df, size } = checkCounts(rebuilt, history.terms, (term) => Array(2).fill(recount.get(term) ?? 0));
    add('counts that differ after a rebuild', [...size, ...df]);
  }
  if (received) {
    const alerts = eventsOf('alerts');
    const expected = expectedAlerts(history, topics.keywords, eventsOf('storylines'), eventsOf('trends'));
    events.alerts = compare(expected, alerts.map(summaryOf));
    for (const [name, found] of Object.entries(checkDeliveries(history, alerts, received))) add(name, found);
  }
  if (unbroken.similar) {
    const paired = new Set(eventsOf('similar').flatMap(({ id, duplicateOf }) => (duplicateOf ? id.slice(0, -1) : [])));
    add(
      'twins that missed each other',
      changed.filter((id) => /^twin.*b$/.test(id) && !paired.has(id.slice(0, -1))),
    );
  }

  const total = (name) => Object.values(events).reduce((sum, each) => sum + each[name], 0);
  const watermark = history.lastWatermark;
  return {
    /** What the load held, to show that each case was tried. */
    load: {
      records: topics.documents.length - history.forwarded.length,
      terms: history.terms.length,
      forwarded: history.forwarded.length,
      superseded: keywords.filter(({ superseded }) => superseded).length,
      expired: history.versions.filter(({ bucket }) => bucket < watermark).length,
      'not taken back': keywords.filter(({ notTakenBack }) => notTakenBack).length,
    },
    events,
    faults: {
      'events lost': total('lost'),
      'events duplicated': total('duplicated'),
      ...Object.fromEntries(Object.entries(wrong).map(([name, { count }]) => [name, count])),
    },
    examples: Object.entries({ ...events, ...wrong }).flatMap(([name, each]) =>
      each.examples.map((text) => `${name}: ${text}`),
    ),
  };
}
