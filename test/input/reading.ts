import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeBody } from '../../src/input/files/body.ts';
import { formatOfName } from '../../src/input/files/format.ts';
import { Findings } from '../../src/input/files/reading.ts';
import { OWN_FIELDS } from '../../src/input/records/record.ts';
import { ROOT } from '../support/paths.ts';

export const sample = (name) => readFileSync(join(ROOT, 'test', 'input', 'samples', name));

export function* cut(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

/** All that reading a file gives. `brief` has each document as `id=text`, and each rejection as `line:CODE`. */
export async function readAll(name, contents, { chunk = Number.POSITIVE_INFINITY, fields: given, ...options } = {}) {
  const isWhole = typeof contents === 'string' || Buffer.isBuffer(contents);
  const fields = { ...OWN_FIELDS, keepFields: ['url'], ...given };
  const notices = [];
  const findings = new Findings(fields, (notice) => notices.push(notice));
  const all = { name, named: formatOfName(name), prose: 'lines', fields, findings, ...options };
  const items = [];
  for await (const batch of decodeBody(isWhole ? cut(Buffer.from(contents), chunk) : contents, all))
    items.push(...batch);
  const decoded = items.map((item) => item.decoded);
  return {
    items,
    notices,
    documents: decoded.filter(({ kind }) => kind === 'document'),
    reasons: decoded.flatMap(({ reason }) => reason ?? []),
    brief: items.map(({ line, decoded: each }) =>
      each.kind === 'rejection' ? `${line}:${each.code}` : `${each.id}=${each.text}`,
    ),
  };
}

export const read = async (...args) => (await readAll(...args)).brief;
