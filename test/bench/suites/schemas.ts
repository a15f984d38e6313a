import avsc from 'avsc';
import protobuf from 'protobufjs';
import { framed, startRegistry } from '../../registry/stand-in.ts';
import type { CorpusDocument } from '../../support/shared-data.ts';
import type { Suite } from '../harness/bench.ts';
import type { Contender } from '../harness/comparison.ts';
import { termstream } from '../harness/programs.ts';
import { withServers } from '../harness/servers.ts';
import { TopicJob } from '../harness/topic-job.ts';

const [AVRO_ID, PROTOBUF_ID] = [100, 101];
const AVRO = {
  type: 'record',
  name: 'Article',
  fields: [
    { name: 'id', type: 'string' },
    { name: 'text', type: 'string' },
    { name: 'title', type: ['null', 'string'], default: null },
    { name: 'group', type: ['null', 'string'], default: null },
    { name: 'timestamp', type: ['null', { type: 'long', logicalType: 'timestamp-millis' }], default: null },
  ],
};
const PROTOBUF = `syntax = "proto3";
  message Article { string id = 1; string text = 2; string title = 3; string group = 4; int64 timestamp = 5; }`;

const avro = avsc.Type.forSchema(AVRO);
const article = protobuf.parse(PROTOBUF).root.lookupType('Article');
const rowOf = ({ id, text, title, group, timestamp }: CorpusDocument) => {
  return { id, text, title, group, timestamp: timestamp ? Date.parse(timestamp) : undefined };
};

const FORMATS = [
  { name: 'Avro', encode: (one) => framed(AVRO_ID, avro.toBuffer(rowOf(one))) },
  {
    name: 'JSON',
    encode: ({ id, text, title, group, timestamp }) => JSON.stringify({ id, text, title, group, timestamp }),
    target: 0.8,
  },
  { name: 'Protobuf', encode: (one) => framed(PROTOBUF_ID, [0], article.encode(rowOf(one)).finish()) },
];

export const suite: Suite = {
  title:
    'An input topic with schemas, against one in JSON: one warm worker with the default analyzer, on four partitions',
  run: (bench) =>
    withServers(async (servers) => {
      const registry = await startRegistry();
      registry.answers[`schemas/ids/${AVRO_ID}`] = { schema: JSON.stringify(AVRO) };
      registry.answers[`schemas/ids/${PROTOBUF_ID}`] = { schema: PROTOBUF, schemaType: 'PROTOBUF' };
      try {
        for (const { label, documents } of [bench.corpus('news-en'), bench.corpus('short-en', 50_000)]) {
          const contenders: Contender[] = [];
          for (const { name, encode, target } of FORMATS) {
            const flags = [...servers.flags, ...(name === 'JSON' ? [] : ['--schema-registry', registry.url])];
            const worker = (ns: string) =>
              termstream('worker', 'vectorize', ...flags, '--namespace', ns, '--input-topic', `${ns}.foreign`);
            const job = await TopicJob.start(servers, worker, 1, 'foreign');
            job.encode = encode;
            await job.burst(documents);
            // A record that is refused would be quick too.
            if (await job.hasDeadLetters()) bench.problems.push(`${label}: ${name} gave dead letters`);
            contenders.push({ name, target, measure: () => job.burst(documents) });
          }
          await bench.compare(label, contenders);
          await servers.endPrograms();
        }
      } finally {
        registry.close();
      }
    }),
};
