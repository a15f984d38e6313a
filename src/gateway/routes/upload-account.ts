import { withFileId } from '../../input/file-id.ts';
import type { Findings } from '../../input/files/reading.ts';
import { RepeatedIds } from '../../input/repeated-ids.ts';
import { startOf } from '../../output/text-start.ts';
import { type Body, type BodyHints, describeRejection } from '../http/request-body.ts';
import type { Account, Preview, UploadQuery } from './upload-schemas.ts';

const LISTED_ERRORS = 20;
const SHOWN_ROWS = 10;
const SHOWN_LENGTH = 300;

export function hintsOf({ name, format, encoding, sheet, recordsField, textField, ...labels }: UploadQuery): BodyHints {
  const texts = typeof textField === 'string' ? textField.split(',') : textField;
  const given = { ...labels, textField: texts?.map((each) => each.trim()).filter(Boolean) };
  const fields = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return { name, format, encoding: encoding || undefined, sheet, recordsField, fields };
}

/** What becomes of each record of a body. */
export function accountOf({ items, notices }: Pick<Body, 'items' | 'notices'>): Account {
  const ids = new RepeatedIds();
  const counts = { document: 0, deletion: 0, rejection: 0 };
  const rejections: Account['rejections'] = [];
  const errors: string[] = [];
  for (const [index, { row, line, decoded }] of items.entries()) {
    counts[decoded.kind]++;
    if (decoded.kind === 'document' && decoded.revisable) ids.add(decoded.id);
    if (decoded.kind !== 'rejection') continue;
    rejections.push({ row, line, code: decoded.code, reason: decoded.reason });
    if (errors.length < LISTED_ERRORS) errors.push(describeRejection(items, index));
  }
  return {
    accepted: counts.document + counts.deletion,
    documents: counts.document,
    deletes: counts.deletion,
    repeatedIds: ids.repeated,
    rejected: counts.rejection,
    errors,
    rejections,
    notices: notices.concat(ids.notice() ?? []),
  };
}

/** The columns and rows, which a table that has no text column yet gives only when it is read with one. */
async function tableOf({ findings, notices, reread }: Body): Promise<Findings> {
  const isUnsplit = notices.some(({ message }) => message.startsWith('it looks like a table,'));
  const table = isUnsplit ? await reread({ format: 'csv' }) : findings;
  const { columns, rows } = table.survey;
  const names = columns.filter(Boolean).slice(0, 2);
  if (rows.length >= SHOWN_ROWS || names.length === 0 || (table.format !== 'csv' && table.format !== 'xlsx'))
    return table;
  if (table.survey.isFinished && rows.length > 0) return table;
  return reread({ format: table.format, sheet: table.sheet, fields: { textField: names } });
}

export async function previewOf(body: Body): Promise<Preview> {
  const { items, findings, fields } = body;
  const account = accountOf(body);
  const { survey } = await tableOf(body);
  const columnOf = (path = 'author'): string | null =>
    findings.survey.found.get(path) ?? survey.found.get(path) ?? null;
  const sample: Preview['sample'] = [];
  for (const { row, decoded } of items) {
    if (decoded.kind !== 'document') continue;
    const { id, title, text, group, timestamp } = withFileId(decoded);
    const time = timestamp === undefined ? undefined : new Date(timestamp).toISOString();
    const shown = { row, id, title: title && startOf(title, SHOWN_LENGTH), text: startOf(text, SHOWN_LENGTH), group };
    if (sample.push({ ...shown, timestamp: time }) === SHOWN_ROWS) break;
  }
  const isUndecoded = ({ code, reason }: Account['rejections'][number]): boolean =>
    findings.format !== 'parquet' &&
    (code === 'INVALID_ENCODING' || (code === 'BINARY' && reason.includes('--encoding')));
  return {
    ...account,
    format: findings.format ?? null,
    sheets: findings.sheets,
    sheet: findings.sheet ?? null,
    columns: survey.columns,
    rows: survey.rows
      .slice(0, SHOWN_ROWS)
      .map(({ row, cells }) => ({ row, cells: survey.columns.map((_, i) => cells[i] ?? '') })),
    fields: {
      id: columnOf(fields.idField),
      title: columnOf(fields.titleField),
      group: columnOf(fields.groupField),
      author: columnOf(fields.authorField),
      timestamp: columnOf(fields.timestampField),
      text: fields.textField.flatMap((path) => columnOf(path) ?? []),
    },
    suggestedText: survey.likeliestText() ?? null,
    wrongEncoding:
      account.rejections.some(isUndecoded) || account.notices.some(({ code }) => code === 'WRONG_ENCODING'),
    sample,
  };
}
