import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/paths.ts';
import { tempFolder } from '../support/scratch.ts';

/** Each is taken out by changes to a copy of the built code, to show that the checker notices. */
export const SAFEGUARDS = {
  /** A replay counts again what the shards already have. */
  cursors: [['stages/vectorize/deltas.js', 'positions[m] >= countedUpTo', 'true']],
  /** Events are written outside the transaction that commits their offset. */
  transactions: [
    [
      'backends/kafka/transaction.js',
      'await Promise.all([storeOffsets(), store(routed)]);',
      'await store(routed); await this.commit(); await storeOffsets();',
    ],
  ],
  /** A partition is scored while others are being recounted. */
  waiting: [['stages/vectorize/task.js', 'of this.given.required', 'of []']],
  /** A worker goes on from whatever checkpoint a coordinator names. */
  'stable-checkpoints': [
    ['backends/kafka/client/offsets.js', 'writeBoolean(requireStable)', 'writeBoolean(false)'],
    ['backends/kafka/claim.js', 'this.isConfirmed = false', 'this.isConfirmed = true'],
  ],
};

/** The path of a command that lacks the safeguard. */
export function commandWithout(safeguard) {
  const folder = tempFolder();
  mkdirSync(join(folder, 'dist'));
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const [file, code, replacement] of SAFEGUARDS[safeguard]) {
    const path = join(folder, 'dist', file);
    const source = readFileSync(path, 'utf8');
    if (!source.includes(code)) throw new Error(`${file} no longer holds "${code}"`);
    writeFileSync(path, source.replace(code, replacement));
  }
  return join(folder, 'dist', 'cli', 'main.js');
}
