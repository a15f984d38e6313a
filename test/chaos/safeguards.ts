import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/paths.ts';
import { tempFolder } from '../support/scratch.ts';

/** Each is taken out by changes to a copy of the built code, to show that the checker notices. */
export const SAFEGUARDS = {
  /** A replay counts again what the shards already have. */
  cursors: [['positions[m] >= countedUpTo', 'true']],
  /** Events are written outside the transaction that commits their offset. */
  transactions: [
    [
      'await Promise.all([storeOffsets(), store(routed)]);',
      'await store(routed); await this.commit(); await storeOffsets();',
    ],
  ],
  /** A partition is scored while others are being recounted. */
  waiting: [['of this.given.required', 'of []']],
  /** A worker goes on from whatever checkpoint a coordinator names. */
  'stable-checkpoints': [
    ['writeBoolean(requireStable)', 'writeBoolean(false)'],
    ['this.isConfirmed = false', 'this.isConfirmed = true'],
  ],
};

/** The path of a command that lacks the safeguard. */
export function commandWithout(safeguard) {
  const folder = tempFolder();
  mkdirSync(join(folder, 'dist'));
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const lib = join(folder, 'dist', 'lib');
  const paths = readdirSync(lib).map((file) => join(lib, file));
  for (const [code, replacement] of SAFEGUARDS[safeguard]) {
    const holders = paths.filter((path) => readFileSync(path).includes(code));
    if (holders.length !== 1) throw new Error(`${holders.length} files hold "${code}"`);
    writeFileSync(holders[0], readFileSync(holders[0], 'utf8').replace(code, replacement));
  }
  return join(folder, 'dist', 'cli', 'main.js');
}
