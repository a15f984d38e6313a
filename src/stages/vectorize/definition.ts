import { duration, integer, type SettingGroup } from '../../config/setting.ts';
import { DELETIONS, DOCUMENTS, ORDERED } from '../../storage/log.ts';
import { DEAD_LETTERS, type StageDefinition } from '../definition.ts';

const settings = {
  retention: {
    value: 'DURATION',
    help: 'forget the counts of documents older than this, such as 30d',
    schema: duration,
  },
  horizon: {
    value: 'N',
    help: "how many of each partition's latest ids are stored with their terms; older ones are slower to edit or delete",
    schema: integer(1, 5_000_000),
    fallback: '150000',
  },
  maxIds: {
    value: 'N',
    help: 'how many ids Redis remembers, to repeat, edit or delete them; the embedded backend has no limit',
    schema: integer(1, 1_000_000_000),
    fallback: '20000000',
  },
  maxTerms: {
    value: 'N',
    help: 'the most terms that are counted; above it the rarest go first',
    schema: integer(100, 1_000_000_000),
    fallback: '2000000',
  },
} as const satisfies SettingGroup;

export const vectorize: StageDefinition<typeof settings> = {
  name: 'vectorize',
  input: DOCUMENTS,
  events: { name: 'keywords', loadKind: async () => (await import('../../events/keywords-event.ts')).keywordsKind },
  outputs: [DEAD_LETTERS, ORDERED, DELETIONS],
  settings,
  checkStore: async (given, { store, model }) =>
    (await import('../fingerprint.ts')).checkSameCounting(store, model, given),
  purge: async (backend) => (await import('./erase.ts')).eraseReplacedRevisions(backend),
  async create(given, parts) {
    const { idField, textField, titleField, groupField, authorField, timestampField, keepFields, dateOrder } = given;
    // Checkpoints keep each change of the fields, and those of 0.1.1 name no zone.
    const timeZone = given.timeZone === 'UTC' ? undefined : given.timeZone;
    const { log, ordered = true, recountOnly } = parts;
    const fields = {
      idField,
      textField,
      titleField,
      groupField,
      authorField,
      timestampField,
      keepFields,
      dateOrder,
      timeZone,
    };
    const { surveyTopic } = await import('../../input/survey.ts');
    const watch = log && surveyTopic(fields, ({ message }) => parts.logger?.warn(message));
    const stage = (await import('./stage.ts')).createVectorizeStage(parts, {
      ...given,
      fields,
      watch,
      ordered,
      recountOnly,
    });
    if (!log || recountOnly) return stage;
    const { openSchemaDecoder } = await import('../../input/registry/open.ts');
    const schemas = await openSchemaDecoder(parts.schemas ?? {}, fields, log.hasInput);
    if (!log.hasInput) return stage;
    return { ...stage, feeder: (await import('./routing/intake.ts')).createIntake(log, fields, schemas, watch) };
  },
};
