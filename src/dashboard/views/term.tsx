import type { JSX } from 'preact';
import type { TermDetail } from '../../gateway/routes/schemas.ts';
import type { SearchAnswer } from '../../gateway/routes/search/schemas.ts';
import { HistoryChart } from '../charts/history-chart.tsx';
import { percent, whole } from '../language/numbers.ts';
import { languageOf, t } from '../language/translate.tsx';
import { DocumentRow, termLink } from '../parts/documents.tsx';
import { Card, Empty, EmptyCard, Figure, Heading, Loaded } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { AlertMe, asOperand, Searched } from '../parts/query.tsx';
import { pathOf } from '../state/api.ts';
import { useApi } from '../state/resource.ts';
import { address, withQuery } from '../state/router.ts';

const POLL_MS = 3000;

function Mentions({ query }: { query: string }): JSX.Element | null {
  const list = useList<SearchAnswer>('search', { q: query, sort: 'newest' }, { size: 20, everyMs: POLL_MS });
  if (list.error?.status === 400) return null;
  return (
    <div>
      <Card title={t('Documents that a search for it finds')}>
        <Rows list={list} noun="match" class="documents" empty={() => <Empty title={t('No document matches')} />}>
          {({ documents }) =>
            documents.map((document) => <DocumentRow key={document.id} document={document} keywords={0} showsSnippet />)
          }
        </Rows>
      </Card>
      {list.data && <Searched results={list.data} />}
    </div>
  );
}

function Counts({ terms, corpusSize, history }: TermDetail): JSX.Element {
  const [rarest] = terms.toSorted((a, b) => a.df - b.df);
  if (!rarest) {
    return (
      <EmptyCard title={t('This is not a term')}>
        {t('The analyzer leaves out stop words and punctuation. Try a noun.')}
      </EmptyCard>
    );
  }
  return (
    <>
      <div class="card">
        {terms.map(({ term, df, idf }, i) => (
          <dl key={i} class="figures">
            <Figure label={t('Counted as')}>
              <a class="term strong" href={termLink(term)} lang={languageOf(term)}>
                {term}
              </a>
            </Figure>
            <Figure label={t('Documents (df)')}>{whole(df)}</Figure>
            <Figure label={t('Share of {n}', { n: whole(corpusSize) })}>{percent(df / Math.max(corpusSize, 1))}</Figure>
            <Figure label="idf">{idf.toFixed(3)}</Figure>
          </dl>
        ))}
      </div>
      <Card
        title={t('History')}
        aside={t('Stories with “{term}” in the latest {n} windows that have documents', {
          term: rarest.term,
          n: history.length,
        })}
      >
        {history.some(({ count }) => count > 0) ? (
          <div class="card-body term-history">
            <HistoryChart history={history} />
          </div>
        ) : (
          <Empty title={t('No history yet')}>
            {t('It appears a few seconds after the trends stage has seen the term.')}
          </Empty>
        )}
      </Card>
    </>
  );
}

export function TermView({ term }: { term: string }): JSX.Element {
  const { parameters, all } = address();
  const reading = { document: parameters.document, counted: all('counted'), limit: 1 };
  const detail = useApi<TermDetail>(withQuery(pathOf('terms', 'term', term), reading), { everyMs: POLL_MS });
  const isPhrase = detail.data?.df === null;
  return (
    <>
      <Heading
        title={term}
        note={isPhrase ? t('A phrase. Its words are counted one by one.') : t('How common it is, and where it occurs.')}
      >
        <AlertMe query={asOperand(term)} />
      </Heading>
      <Loaded of={detail}>
        {(data) => (
          <div class="stack">
            <Counts {...data} />
            <Mentions query={asOperand(term)} />
          </div>
        )}
      </Loaded>
    </>
  );
}
