import { describe, expect, it } from 'vitest';
import { readRange } from '../../src/storage/log-range.ts';
import { NO_CURSOR } from '../../src/storage/store.ts';
import { backends, openPipeline } from './pipeline.ts';

const record = (text, rest = {}) => ({ key: text, value: Buffer.from(text), ...rest });

async function recordsOf(log, topic) {
  const all = [];
  for await (const { records } of readRange(log, topic, (await log.bounds(topic))[0])) all.push(...records);
  return all;
}

describe.each(backends())('the $name log', ({ place }) => {
  it('gives back what was appended, in order, from any offset', async () => {
    const { log } = await openPipeline(await place(), ['documents']);
    const sent = [
      record('a'),
      record('값', { origin: '메모.txt:3', canonical: true }),
      { key: 'gone', value: null },
      { key: null, value: Buffer.alloc(0) },
    ];
    await Promise.all(sent.map((each) => log.append('documents', [each])));
    const records = await recordsOf(log, 'documents');
    expect(
      records.map(({ key, value, origin, canonical, offset }) => [
        offset,
        key && String(key),
        value && String(value),
        origin,
        !!canonical,
      ]),
    ).toEqual([
      [0, 'a', 'a', undefined, false],
      [1, '값', '값', '메모.txt:3', true],
      [2, 'gone', null, undefined, false],
      [3, null, '', undefined, false],
    ]);
    const reader = log.reader('documents', 0);
    expect((await reader.read(2, { waitMs: 0 })).records[0].offset).toBe(2);
    await expect(reader.read(99, { waitMs: 0 })).rejects.toMatchObject({ code: 'OUT_OF_RANGE' });
    await reader.close();
  });

  it('wakes a waiting reader with a record, or with nothing when it is cancelled', async () => {
    const { log } = await openPipeline(await place(), ['documents']);
    const reader = log.reader('documents', 0);
    const waiting = reader.read(0, { waitMs: 60_000 });
    await log.append('documents', [record('a')]);
    expect(await waiting).toMatchObject({ next: 1, end: 1 });
    expect(await reader.read(1, { waitMs: 600_000, signal: AbortSignal.timeout(50) })).toMatchObject({
      records: [],
      next: 1,
    });
    await reader.close();
  });

  it('commits outputs with the checkpoint, and refuses a claim that was superseded', async () => {
    const { log } = await openPipeline(await place(), ['documents', 'keywords']);
    const output = (text) => [{ topic: 'keywords', partition: 7, records: [record(text)] }];
    const first = await log.claim('group', 'documents', 0);
    expect(first.checkpoint).toBeUndefined();
    await first.commit(output('one'), { offset: 1, metadata: '첫째' });
    const second = await log.claim('group', 'documents', 0);
    expect(second.checkpoint).toEqual({ offset: 1, metadata: '첫째' });
    await expect(first.commit(output('stale'), { offset: 2, metadata: '' })).rejects.toMatchObject({
      code: 'CONFLICT',
    });
    await second.commit(output('two'), { offset: 3, metadata: 'next' });
    await expect
      .poll(async () => (await recordsOf(log, 'keywords')).map(({ value }) => String(value)))
      .toEqual(['one', 'two']);
    await expect
      .poll(() => log.checkpoints('group', 'documents'))
      .toEqual(new Map([[0, { offset: 3, metadata: 'next' }]]));
  });
});

describe.each(backends())('the $name store', ({ place }) => {
  const identity = { generation: 1, fingerprint: 'f', maxFeatures: 0 };
  const part = (deltas, bucket = '') => ({
    bucket,
    documents: 1,
    tokens: 2,
    terms: Object.keys(deltas),
    deltas: Object.values(deltas),
  });
  const update = (expected, parts, rest = {}) => ({
    identity,
    source: '0',
    expected,
    next: expected + 1,
    floors: {},
    maxTerms: 1e6,
    parts,
    ...rest,
  });
  const openShard = async () => (await openPipeline(await place(), [])).store.shards[0];

  it('changes a table whole, or not at all', async () => {
    const table = (await openPipeline(await place(), [])).store.table('t');
    const long = '긴'.repeat(3000);
    const bytes = Buffer.from([0, 255, 128]);
    expect(
      await table.update({
        expect: ['v', undefined],
        set: [
          ['v', '1'],
          [long, bytes],
        ],
      }),
    ).toBe(true);
    expect(await table.update({ expect: ['v', undefined], clear: true })).toBe(false);
    expect(await table.update({ expect: ['v', '2'], remove: [long] })).toBe(false);
    expect(await table.all()).toEqual(
      new Map([
        ['v', Buffer.from('1')],
        [long, bytes],
      ]),
    );
    expect(await table.update({ expect: ['v', '1'], clear: true, set: [['w', '']] })).toBe(true);
    expect(await table.get(['v', 'w', long])).toEqual([undefined, Buffer.alloc(0), undefined]);
  });

  it('applies an update once, and answers with the counts from before', async () => {
    const shard = await openShard();
    const first = update(NO_CURSOR, [part({ comet: 2, tail: 1 })]);
    expect(await shard.add(first)).toMatchObject({ df: [0, 0], state: { documents: 0 } });
    expect(await shard.add(first)).toBeUndefined();
    expect(await shard.add(update(0, [part({ comet: 1, tail: -5 })]))).toMatchObject({ df: [2, 1], size: 1 });
    expect(await shard.read(['comet', 'tail'])).toMatchObject({
      df: [3, 0],
      state: { documents: 2, cursors: { 0: 1 } },
    });
  });

  it('refuses other settings and older generations, and starts afresh for a newer one', async () => {
    const shard = await openShard();
    await shard.add(update(NO_CURSOR, [part({ old: 1 })]));
    expect(await shard.add(update(0, [], { identity: { ...identity, fingerprint: 'g' } }))).toBeUndefined();
    await shard.add(update(NO_CURSOR, [part({ fresh: 1 })], { identity: { ...identity, generation: 2 } }));
    expect(await shard.add(update(0, []))).toBeUndefined();
    expect(await shard.read(['old', 'fresh'])).toMatchObject({ df: [0, 1], size: 1 });
  });

  it('takes more terms in one call than a Lua stack holds, and positions of 13 digits', async () => {
    const shard = await openShard();
    const terms = Object.fromEntries(Array.from({ length: 20_000 }, (_, i) => [`t${i}`, i + 1]));
    await shard.add(update(NO_CURSOR, [part(terms)], { next: 9_876_543_210_987 }));
    expect((await shard.add(update(9_876_543_210_987, [part(terms)]))).df).toEqual(Object.values(terms));
  });

  it('repeats a drain until it is confirmed', async () => {
    const shard = await openShard();
    await shard.add(update(NO_CURSOR, [part({ both: 1, early: 1 }, 'stated:-1'), part({ both: 1 }, 'stated:5')]));
    await shard.add(update(0, [part({ late: 1 }, 'stated:1')], { floors: { stated: 2 } }));
    const drained = await shard.drain(-1);
    expect(new Map(drained.terms.map((term, i) => [term, drained.df[i]]))).toEqual(
      new Map([
        ['both', 1],
        ['early', 0],
      ]),
    );
    expect(await shard.drain(-1)).toEqual(drained);
    expect(await shard.drain(drained.state.drains)).toMatchObject({
      terms: [],
      size: 1,
      state: { documents: 1, unconfirmed: false },
    });
  });

  it('reaches a lowered cap over several updates, each with a bounded share of the work', async () => {
    const shard = await openShard();
    const terms = Object.fromEntries(Array.from({ length: 35_000 }, (_, i) => [`t${i}`, i < 100 ? 50 : 1]));
    await shard.add(update(NO_CURSOR, [part(terms)]));
    const sizes = [];
    for (let round = 0; round < 5; round++) sizes.push((await shard.add(update(round, [], { maxTerms: 3500 }))).size);
    expect(sizes).toEqual([25_000, 15_000, 5000, 3500, 3500]);
    expect((await shard.read(['t0', 't99'])).df).toEqual([50, 50]);
  });

  it('removes the rarest terms first when it is over its cap', async () => {
    const shard = await openShard();
    const terms = (prefix, count, df) => Object.fromEntries(Array.from({ length: count }, (_, i) => [prefix + i, df]));
    await shard.add(
      update(NO_CURSOR, [part({ ...terms('common', 50, 9), ...terms('rare', 950, 1) })], { maxTerms: 1000 }),
    );
    expect((await shard.read([])).state.pruned).toBe(0);
    for (let round = 0; round < 20; round++)
      await shard.add(update(round, [part(terms(`new${round}-`, 300, 1))], { maxTerms: 1000 }));
    const common = Object.keys(terms('common', 50, 9));
    expect(await shard.read(common)).toMatchObject({ size: 1000, df: common.map(() => 9), state: { pruned: 6000 } });
    await shard.add(update(20, [part(terms('frequent', 2000, 3))], { maxTerms: 1000 }));
    expect(await shard.read(common)).toMatchObject({ size: 1000, df: common.map(() => 9) });
  });
});
