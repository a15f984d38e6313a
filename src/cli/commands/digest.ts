import { choice } from '../../config/setting.ts';
import { digestMarkdown } from '../../gateway/routes/search/digest-markdown.ts';
import type { Digest } from '../../gateway/routes/search/schemas.ts';
import { defineCommand } from '../command.ts';
import { Output } from '../output.ts';
import { ask, selectionSettings, sourceSettings } from '../questions.ts';

export const command = defineCommand({
  settings: {
    ...selectionSettings,
    print: {
      value: 'FORMAT',
      help: 'json or markdown; without it, Markdown on a terminal and JSON anywhere else',
      // One config file may serve `subscribe` too, which calls its readable format `text`.
      schema: choice('json', 'markdown', 'text'),
    },
    ...sourceSettings,
  },
  examples: [
    'termstream digest --from 2026-05-01 --to 2026-05-07 --url http://127.0.0.1:8080',
    'termstream digest --group reuters --print markdown --brokers kafka:9092 > digest.md',
  ],
  async run(_, settings, { logger }) {
    const { from, to, group, limit, print = process.stdout.isTTY ? 'markdown' : 'json' } = settings;
    const digest = await ask<Digest>('api/digest', { from, to, group, limit }, settings, logger);
    const output = new Output();
    await output.write(print === 'json' ? `${JSON.stringify(digest)}\n` : digestMarkdown(digest));
    await output.flush();
  },
});
