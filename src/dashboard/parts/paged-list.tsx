import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { count, type Noun, whole } from '../language/numbers.ts';
import { t } from '../language/translate.tsx';
import { type Reloadable, useApi } from '../state/resource.ts';
import { address, changed, type Parameters, withQuery } from '../state/router.ts';
import { Empty, Loaded } from './layout.tsx';

export interface Page {
  readonly total?: number;
  readonly next?: string | null;
}

export interface ListOptions {
  readonly size: number;
  readonly everyMs: number;
  /** For a list that shows only its first rows: where the whole of it is. Otherwise the address says which page. */
  readonly wholeAt?: string;
  readonly isPaused?: boolean;
}

export interface List<T> extends Reloadable<T>, Pick<ListOptions, 'size' | 'wholeAt'> {
  readonly page: number;
  /** Names the list among all others, whatever its page. */
  readonly name: string;
  /** Whether a mouse is over its rows. */
  readonly isPointedAt: boolean;
  setPointedAt(isPointedAt: boolean): void;
  readonly element: { current: HTMLOListElement | null };
}

/** The `after` of each page that has been seen. A route only says what comes next. */
const cursors = new Map<string, string | undefined>();

/** One page of a route that lists. Its rows keep still while a mouse or the keyboard is choosing one. */
export function useList<T extends Page>(route: string, parameters: Parameters, options: ListOptions): List<T> {
  const { size, everyMs, wholeAt, isPaused } = options;
  const [isPointedAt, setPointedAt] = useState(false);
  const element = useRef<HTMLOListElement>(null);
  const { after, page: given } = wholeAt ? ({} as Record<string, undefined>) : address().parameters;
  const page = after ? Math.max(Math.floor(Number(given)) || 2, 2) : 1;
  const name = withQuery(route, { ...parameters, limit: size });
  if (after) cursors.set(`${page} ${name}`, after);
  const isChosen = (rows: HTMLElement): boolean =>
    (isPointedAt && rows.matches(':hover')) || rows.querySelector(':focus-visible') !== null;
  const isHeld = (): boolean => Boolean(isPaused || (element.current && isChosen(element.current)));
  const resource = useApi<T>(withQuery(name, { after }), { everyMs, isHeld });
  return { ...resource, size, wholeAt, page, name, isPointedAt, setPointedAt, element };
}

function Pager({ list, rows, noun }: { list: List<Page>; rows: number; noun: Noun }): JSX.Element {
  const { page, size, name, wholeAt, data: { total = 0, next = undefined } = {} } = list;
  const first = (page - 1) * size + 1;
  const range = { first: whole(first), last: whole(first + rows - 1), total: count(total, noun) };
  const previous = cursors.get(`${page - 1} ${name}`);
  return (
    <nav class="pager" aria-label={t('Pages')}>
      <span>{page === 1 && !next ? range.total : t('{first}–{last} of {total}', range)}</span>
      {wholeAt && <a href={wholeAt}>{t('See all')}</a>}
      {page > 2 && (
        <a class="button" href={changed({})}>
          {t('First')}
        </a>
      )}
      {(page === 2 || previous) && (
        <a class="button" href={changed({ after: previous, page: previous && page - 1 })}>
          {t('Previous')}
        </a>
      )}
      {next && !wholeAt && (
        <a class="button" href={changed({ after: next, page: page + 1 })}>
          {t('Next')}
        </a>
      )}
    </nav>
  );
}

export interface RowsProps<T> {
  readonly list: List<T>;
  /** What its total counts. */
  readonly noun: Noun;
  readonly class: string;
  empty(data: T): ComponentChildren;
  /** `before` is the number of rows on earlier pages. */
  children(data: T, before: number): JSX.Element[];
}

/** The rows of a list, with its total and the way to its other pages. */
export function Rows<T extends Page>({ list, noun, class: kind, empty, children }: RowsProps<T>): JSX.Element {
  return (
    <Loaded of={list}>
      {(data) => {
        const rows = children(data, (list.page - 1) * list.size);
        if (rows.length === 0 && list.page === 1) return empty(data);
        if (rows.length === 0) {
          return (
            <Empty title={t('This page is empty now')}>
              <a href={changed({})}>{t('Go to the first page')}</a>
            </Empty>
          );
        }
        return (
          <>
            <ol
              ref={list.element}
              class={`rows ${kind}`}
              onPointerMove={({ pointerType }) => list.setPointedAt(pointerType === 'mouse')}
              onPointerLeave={() => list.setPointedAt(false)}
            >
              {rows}
            </ol>
            <Pager list={list} rows={rows.length} noun={noun} />
          </>
        );
      }}
    </Loaded>
  );
}

/** The foot of a list that the page holds whole, and draws a part at a time. */
export function ShowMore(props: { shown: number; total: number; noun: Noun; onMore(): void }): JSX.Element | null {
  const { shown, total, noun, onMore } = props;
  if (shown >= total) return null;
  return (
    <p class="pager">
      <span>{t('{first}–{last} of {total}', { first: 1, last: whole(shown), total: count(total, noun) })}</span>
      <button type="button" onClick={onMore}>
        {t('Show more')}
      </button>
    </p>
  );
}
