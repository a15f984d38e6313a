import { Fragment, type JSX } from 'preact';
import type { SearchAnswer } from '../../gateway/routes/search/schemas.ts';
import { quoted, type Reading, type ReadingNode } from '../../query/reading.ts';
import { count } from '../language/numbers.ts';
import { between } from '../language/times.ts';
import { languageOf, type Message, rich, t } from '../language/translate.tsx';
import type { RequestError } from '../state/api.ts';
import { linkTo } from '../state/router.ts';
import { Caveat } from './layout.tsx';

const EXAMPLES: [query: string, meaning: Message][] = [
  ['ferry fares', 'both words'],
  ['ferry OR 여객선', 'either word'],
  ['"White House"', 'these words, side by side'],
  ['battery NOT recall', 'the first without the second'],
  ['vaccin*', 'words that begin so'],
  ['title:ferry group:transit', 'in the title, in a group'],
];

/** As a phrase of a query, or as the value after `group:`. One plain word needs no quotes. */
export function asOperand(text: string): string {
  return /^[\p{Ll}\p{Lo}\p{N}]+$/u.test(text) ? text : quoted(text);
}

function Operand({ node }: { node: ReadingNode }): JSX.Element {
  if ('operands' in node) {
    return (
      <span class="clause">
        {node.operands.map((operand, i) => (
          <Fragment key={i}>
            {i > 0 && <b> {node.kind.toUpperCase()} </b>}
            <Operand node={operand} />
          </Fragment>
        ))}
      </span>
    );
  }
  if (node.kind === 'not') {
    return (
      <>
        <b>NOT </b>
        <Operand node={node.operand} />
      </>
    );
  }
  const field = 'terms' in node ? node.field : node.kind;
  const text =
    node.kind === 'phrase' ? `“${node.text}”` : node.kind === 'prefix' ? `${node.text.replace(/\*$/, '')}*` : node.text;
  return (
    <span class="term strong" lang={languageOf(text)}>
      {field ? `${field}: ${text}` : text}
    </span>
  );
}

/** How the gateway read a query. A box holds each part that belongs together. */
export function ReadAs({ reading }: { reading: Reading | null | undefined }): JSX.Element | null {
  if (!reading) return null;
  return (
    <div class="query-reading">
      <p>
        <span class="note">{t('Read as')}</span> <Operand node={reading.tree} />
      </p>
      {reading.notes.map((note) => (
        <p key={note} class="note" lang="en">
          {note}
        </p>
      ))}
    </div>
  );
}

export function QueryHelp(): JSX.Element {
  return (
    <dl class="query-help">
      {EXAMPLES.map(([query, meaning]) => (
        <div key={query}>
          <dt>
            <code>{query}</code>
          </dt>
          <dd>{t(meaning)}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The gateway's message may point at the place with a second line, so it needs even letters. */
export function BadQuery({ error }: { error: RequestError }): JSX.Element {
  return (
    <div class="stack">
      <pre class="problem" role="alert">
        {error.message}
      </pre>
      <QueryHelp />
    </div>
  );
}

/** Search reaches only the similarity window, and this says how far that goes. */
export function Searched({ results: { searched, partial } }: { results: SearchAnswer }): JSX.Element {
  const { documents, from, to } = searched;
  return (
    <>
      {from && to && (
        <p class="note afterword">
          {rich('Search covers the latest {documents} (`--window`), dated {dates}.', {
            documents: count(documents, 'document'),
            dates: between({ start: from, end: to }),
          })}
        </p>
      )}
      <Caveat>{partial}</Caveat>
    </>
  );
}

export function AlertMe({ query, group }: { query: string; group?: string }): JSX.Element {
  const match = group ? `(${query}) group:${asOperand(group)}` : query;
  return (
    <a class="button primary" href={linkTo('alerts', { match })}>
      {t('Alert me about this')}
    </a>
  );
}
