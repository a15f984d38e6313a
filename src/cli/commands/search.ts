import { choice, text } from '../../config/setting.ts';
import { shownName, shownTime } from '../../events/event-kind.ts';
import type { SearchAnswer, SearchHit } from '../../gateway/routes/search/schemas.ts';
import { linkOf } from '../../output/link.ts';
import { plain } from '../../output/terminal-text.ts';
import { defineCommand } from '../command.ts';
import { Output } from '../output.ts';
import { printNotice } from '../progress.ts';
import { ask, selectionSettings, sourceSettings } from '../questions.ts';

const LONGEST_LINE = 5000;
const [BOLD, NORMAL] = ['\x1b[1m', '\x1b[22m'];

function marked({ snippet, marks }: SearchHit): string {
  const hasColors = process.stdout.isTTY && process.stdout.hasColors();
  const cuts = [0, ...(hasColors ? marks.flat() : []), snippet.length];
  const parts = cuts.slice(1).map((end, i) => plain(snippet.slice(cuts[i], end), LONGEST_LINE));
  return parts.map((part, i) => (i % 2 === 1 ? BOLD + part + NORMAL : part)).join('');
}

function readable(hit: SearchHit): string {
  const lines = [`${shownTime(hit.timestamp)}  ${shownName(hit)}`, marked(hit), linkOf(hit.fields)];
  return `${lines.filter(Boolean).join('\n    ')}\n`;
}

export const command = defineCommand({
  settings: {
    ...selectionSettings,
    sort: {
      value: 'ORDER',
      help: 'relevance, newest by date, or arrival',
      schema: choice('relevance', 'newest', 'arrival'),
      fallback: 'relevance',
    },
    after: { value: 'CURSOR', help: 'the next page, as the last one named it', schema: text },
    print: {
      value: 'FORMAT',
      help: 'json or text; without it, text on a terminal and JSON Lines anywhere else',
      schema: choice('json', 'text'),
    },
    ...sourceSettings,
  },
  examples: [
    `termstream search '"interest rates" NOT title:opinion' --url http://127.0.0.1:8080`,
    'termstream search 금리 --from 2026-05-01 --group 기획재정부 --brokers kafka:9092',
  ],
  async run(words, settings, { logger }) {
    const { from, to, group, limit, sort, after, print } = settings;
    // The shell has taken the quotes off a word with a space, so beside other words it would be read otherwise than meant.
    if (words.length > 1 && words.some((word) => /\s/.test(word))) {
      throw new Error(`put the whole query in single quotes, as in: termstream search '"interest rates" bank'`);
    }
    const parameters = { q: words.join(' '), from, to, group, limit, sort, after };
    const { total, query, documents, next, partial } = await ask<SearchAnswer>(
      'api/search',
      parameters,
      settings,
      logger,
    );
    const isReadable = print ? print === 'text' : process.stdout.isTTY;
    const output = new Output();
    for (const hit of documents) await output.write(isReadable ? readable(hit) : `${JSON.stringify(hit)}\n`);
    await output.flush();
    const count = `${total.toLocaleString('en')} ${total === 1 ? 'document matches' : 'documents match'}`;
    const notices = [query ? `${count} ${query.text}` : `${count}.`, ...(query?.notes ?? []), partial];
    for (const notice of [...notices, next && `The next page: --after ${next}`]) {
      if (notice) printNotice(plain(notice, LONGEST_LINE));
    }
  },
});
