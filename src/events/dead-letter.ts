import { z } from 'zod';
import { plain } from '../output/terminal-text.ts';
import { idsOf } from './dead-letter-ids.ts';
import { type EventKind, redactedSchema, shownTime } from './event-kind.ts';

export const deadLetterSchema = z
  .object({
    v: z.literal(1),
    code: z.string(),
    reason: z.string(),
    topic: z.string(),
    partition: z.int(),
    offset: z.int().describe('It is -1 for a record that never reached the topic.'),
    timestamp: z.string().describe('When the record was written, in ISO 8601.'),
    origin: z.string().optional().describe('The file and line that the record came from.'),
    row: z.int().optional().describe("For an uploaded table: the spreadsheet's row, where that is not the line."),
    id: z.string().optional().describe('The id of the document in the record, if that much could be read.'),
    key: z.string().nullable(),
    value: z.string().nullable().describe('The original record, or its start.'),
    encoding: z.enum(['utf8', 'base64']).describe('How `key` and `value` are written.'),
    truncated: z.boolean(),
    canonical: z.boolean().optional().describe("Set if `value` has termstream's own field names."),
    redacted: redactedSchema,
  })
  .meta({ title: 'DeadLetter' });

export type DeadLetter = z.infer<typeof deadLetterSchema>;

export const deadLetterKind: EventKind<DeadLetter> = {
  schema: deadLetterSchema,
  subject(event) {
    const { code, reason, value, encoding }: DeadLetter = JSON.parse(event.toString());
    return { text: [code, reason, encoding === 'utf8' ? value : ''].join('\n'), groups: [] };
  },
  redact(letter, isDeleted) {
    if (letter.redacted || !idsOf(letter).some(isDeleted)) return letter;
    return { ...letter, reason: 'the record was deleted', key: null, value: null, encoding: 'utf8', truncated: false };
  },
  lines({ timestamp, origin, topic, partition, offset, code, reason, value }) {
    const head = `${shownTime(timestamp)}  ${plain(origin ?? `${topic}:${partition}:${offset}`)}  ${code}`;
    return [head, plain(reason, 500), ...(value ? [plain(value)] : [])];
  },
};
