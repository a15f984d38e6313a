import type { ComponentChildren, JSX } from 'preact';
import { curlLine } from '../../gateway/http/protocol.ts';
import type { AccessNeeds } from '../../gateway/routes/schemas.ts';
import { linkOf } from '../../output/link.ts';
import { moment } from '../language/times.ts';
import { languageOf, rich, t } from '../language/translate.tsx';
import { useApi } from '../state/resource.ts';
import { linkTo, subjectLink } from '../state/router.ts';
import { Empty } from './layout.tsx';

const STRONG_KEYWORDS = 3;

/** A stretch of a text, and perhaps the number of what it marks. */
export type Mark = readonly [start: number, end: number, subject?: number];

/** Whatever a route knows of a document in a list. */
export interface Listed {
  readonly id: string;
  readonly title?: string;
  readonly titleMarks?: readonly Mark[];
  readonly excerpt?: string;
  readonly snippet?: string;
  readonly marks?: readonly Mark[];
  readonly group?: string;
  readonly timestamp?: string;
  readonly fields?: Record<string, unknown>;
  readonly keywords?: readonly { term: string }[];
}

/** `marks` are in order. Those of the subject `lit` stand out. */
export function Marked({
  text,
  marks = [],
  lit,
}: {
  text: string;
  marks?: readonly Mark[];
  lit?: number;
}): JSX.Element {
  const parts: ComponentChildren[] = [];
  let at = 0;
  for (const [start, end, subject] of marks) {
    if (start < at) continue;
    const kind = subject !== undefined && subject === lit ? 'lit' : undefined;
    parts.push(text.slice(at, start), <mark class={kind}>{text.slice(start, end)}</mark>);
    at = end;
  }
  return <>{[...parts, text.slice(at)]}</>;
}

export function DocumentLink({ id, title, titleMarks, excerpt, snippet, marks }: Listed): JSX.Element {
  const [name, ownMarks] = title?.trim()
    ? [title, titleMarks]
    : snippet?.trim()
      ? [snippet, marks]
      : [excerpt?.trim() || id.trim() || JSON.stringify(id)];
  return (
    <a class="document-link" href={subjectLink('documents', id)} lang={languageOf(name)}>
      <Marked text={name} marks={ownMarks} />
    </a>
  );
}

/** A document's group, time and own address. */
export function Provenance({ group, timestamp, fields }: Omit<Listed, 'id'>): JSX.Element {
  const url = linkOf(fields);
  return (
    <>
      {group && (
        <a class="group" href={linkTo('feed', { group })} lang={languageOf(group)}>
          {group}
        </a>
      )}
      {timestamp && <time dateTime={timestamp}>{moment(timestamp)}</time>}
      {url && (
        <a class="source" href={url} target="_blank" rel="noreferrer">
          {new URL(url).hostname} ↗
        </a>
      )}
    </>
  );
}

/**
 * A keyword as it was written. Its words can be read in several ways, so the link says which is meant: by the
 * analyzer's terms if they are known, or else by a document that has the keyword.
 */
export function termLink(term: string, reading: { counted?: readonly string[]; document?: string } = {}): string {
  return subjectLink('terms', term, reading);
}

export function Keywords({ terms, document }: { terms: readonly string[]; document: string }): JSX.Element {
  return (
    <div class="terms">
      {terms.map((term, i) => (
        <a
          key={term}
          class={i < STRONG_KEYWORDS ? 'term strong' : 'term'}
          href={termLink(term, { document })}
          lang={languageOf(term)}
        >
          {term}
        </a>
      ))}
    </div>
  );
}

export interface DocumentRowProps {
  readonly document: Listed;
  readonly keywords?: number;
  readonly showsSnippet?: boolean;
  readonly children?: ComponentChildren;
}

export function DocumentRow({ document, keywords = 8, showsSnippet, children }: DocumentRowProps): JSX.Element {
  const { id, title, snippet, marks } = document;
  const terms = document.keywords?.slice(0, keywords).map(({ term }) => term) ?? [];
  return (
    <li>
      <DocumentLink {...document} />
      <span class="meta">
        <Provenance {...document} />
      </span>
      {showsSnippet && title?.trim() && snippet && snippet !== title && (
        <p class="snippet" lang={languageOf(snippet)}>
          <Marked text={snippet} marks={marks} />
        </p>
      )}
      {terms.length > 0 && <Keywords terms={terms} document={id} />}
      {children}
    </li>
  );
}

export function NoDocuments(): JSX.Element {
  const url = new URL('api/documents', location.href);
  const needsToken = useApi<AccessNeeds>('access').data?.write === 'token';
  const link = <a href={linkTo('import')}>{t('Import a file')}</a>;
  return (
    <Empty title={t('No documents yet')}>
      <p>{rich('{link}, or send a document from a terminal:', { link })}</p>
      <pre>{curlLine(url.href, { text: 'The night ferry is back.' }, needsToken)}</pre>
    </Empty>
  );
}
