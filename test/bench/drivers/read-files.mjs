// read-files.mjs FILE: a file to checked documents, as every command reads it.
import { readDocuments } from '../../../src/cli/input/read.ts';
import { inputSettings } from '../../../src/config/input-settings.ts';
import { resolveSettings } from '../../../src/config/resolve.ts';
import { report, warmUp } from './timing.mjs';

async function read() {
  const check = { documents: 0, titled: 0, seconds: 0 };
  for await (const batch of readDocuments([process.argv[2]], resolveSettings(inputSettings, {}))) {
    for (const { title, timestamp = 0 } of batch) {
      check.documents++;
      if (title) check.titled++;
      check.seconds += timestamp / 1000;
    }
  }
  return check;
}

await warmUp(read, 0.2);
await report((await read()).documents, read);
