import type { JSX } from 'preact';
import type { SearchAnswer } from '../../gateway/routes/search/schemas.ts';
import { useShortcut } from '../frame/shortcuts.ts';
import { t } from '../language/translate.tsx';
import { DocumentRow, NoDocuments } from '../parts/documents.tsx';
import { submitting, useInputValue } from '../parts/fields.tsx';
import { Card, Heading } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { AlertMe, BadQuery, ReadAs, Searched } from '../parts/query.tsx';
import { NoneInScope, Scoped } from '../parts/scope-bar.tsx';
import { address, changed, go, replaceAddress } from '../state/router.ts';
import type { Scope } from '../state/scope.ts';

function Filter({ match }: { match: string }): JSX.Element {
  const input = useInputValue(match);
  const filter = (): void => go(changed({ match: input.current?.value.trim() }));
  return (
    <form class="filter" onSubmit={submitting(filter)}>
      <input
        ref={input}
        type="search"
        aria-label={t('Filter')}
        placeholder={t('Filter, as in {example}', { example: 'ferry OR 여객선' })}
        onInput={({ currentTarget }) => currentTarget.value === '' && filter()}
        spellcheck={false}
      />
      <button type="submit">{t('Filter')}</button>
    </form>
  );
}

function Arrivals({ scope }: { scope: Scope }): JSX.Element {
  const { match, paused, after, page } = address().parameters;
  const isPaused = paused === 'true';
  const list = useList<SearchAnswer>(
    'search',
    { q: match, sort: 'arrival', ...scope.selection },
    { size: 30, everyMs: 1000, isPaused },
  );
  // The pause is in the address, so it is still there after Back.
  const togglePause = (): void => replaceAddress(changed({ paused: isPaused ? undefined : 'true', after, page }));
  useShortcut((key) => {
    if (key === 'p') togglePause();
    return key === 'p';
  });
  if (list.error?.answer?.code === 'INVALID_QUERY') return <BadQuery error={list.error} />;
  const empty = ({ searched }: SearchAnswer): JSX.Element =>
    searched.documents === 0 ? (
      <NoDocuments />
    ) : (
      <NoneInScope scope={scope} title={t('No document matches')}>
        <p>{t('New matches will appear here.')}</p>
      </NoneInScope>
    );
  const aside = (
    <>
      {(isPaused || list.isPointedAt) && (
        <span class="badge warn">{isPaused ? t('Paused') : t('Held while you point')}</span>
      )}
      <button type="button" aria-keyshortcuts="p" onClick={togglePause}>
        {isPaused ? t('Resume') : t('Pause')}
      </button>
    </>
  );
  return (
    <>
      <ReadAs reading={list.data?.query} />
      <Card title={match ? t('Latest matches') : t('Latest documents')} aside={aside}>
        <Rows list={list} noun={match ? 'match' : 'document'} class="documents arriving" empty={empty}>
          {({ documents }) =>
            documents.map((document) => (
              <DocumentRow key={document.id} document={document} showsSnippet={Boolean(match)} />
            ))
          }
        </Rows>
      </Card>
      {list.data && <Searched results={list.data} />}
    </>
  );
}

export function FeedView(): JSX.Element {
  const { match = '', group } = address().parameters;
  return (
    <>
      <Heading title={t('Feed')} note={t('Documents as they arrive, with their keywords.')}>
        <Filter match={match} />
        {match && <AlertMe query={match} group={group} />}
      </Heading>
      <Scoped fallback="all">{(scope) => <Arrivals scope={scope} />}</Scoped>
    </>
  );
}
