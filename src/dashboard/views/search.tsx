import type { JSX } from 'preact';
import type { SearchAnswer } from '../../gateway/routes/search/schemas.ts';
import { count } from '../language/numbers.ts';
import { t } from '../language/translate.tsx';
import { DocumentRow } from '../parts/documents.tsx';
import { Tabs } from '../parts/fields.tsx';
import { Card, EmptyCard, Heading } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { AlertMe, BadQuery, QueryHelp, ReadAs, Searched } from '../parts/query.tsx';
import { NoneInScope, Scoped } from '../parts/scope-bar.tsx';
import { address, changed } from '../state/router.ts';
import type { Scope } from '../state/scope.ts';

function Results({ q, scope }: { q: string; scope: Scope }): JSX.Element {
  const { sort = 'relevance' } = address().parameters;
  const list = useList<SearchAnswer>('search', { q, sort, ...scope.selection }, { size: 20, everyMs: 3000 });
  if (list.error?.answer?.code === 'INVALID_QUERY') return <BadQuery error={list.error} />;
  const orders = [
    ['relevance', t('Best first')],
    ['newest', t('Newest first')],
  ] as const;
  const empty = (): JSX.Element => (
    <NoneInScope scope={scope} title={t('No document matches')}>
      <QueryHelp />
    </NoneInScope>
  );
  return (
    <>
      <ReadAs reading={list.data?.query} />
      <Card
        title={list.data ? count(list.data.total, 'match') : t('Search')}
        aside={<Tabs label={t('Order')} choices={orders} chosen={sort} linkOf={(order) => changed({ sort: order })} />}
      >
        <Rows list={list} noun="match" class="documents" empty={empty}>
          {({ documents }) =>
            documents.map((document) => <DocumentRow key={document.id} document={document} keywords={0} showsSnippet />)
          }
        </Rows>
      </Card>
      {list.data && <Searched results={list.data} />}
    </>
  );
}

export function SearchView(): JSX.Element {
  const { q, group } = address().parameters;
  if (!q) {
    return (
      <>
        <Heading title={t('Search')} />
        <EmptyCard title={t('Type a query in the box above')}>
          <QueryHelp />
        </EmptyCard>
      </>
    );
  }
  return (
    <>
      <Heading title={t('Search: {query}', { query: q })}>
        <AlertMe query={q} group={group} />
      </Heading>
      <Scoped fallback="all">{(scope) => <Results q={q} scope={scope} />}</Scoped>
    </>
  );
}
