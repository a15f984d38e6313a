import { Fragment, type JSX } from 'preact';
import type { TrendEvent } from '../../events/trend-event.ts';
import type { TrendList } from '../../gateway/routes/schemas.ts';
import { Sparkline } from '../charts/bar-chart.tsx';
import { HistoryChart, historyBars } from '../charts/history-chart.tsx';
import { count, whole } from '../language/numbers.ts';
import { span } from '../language/times.ts';
import { language, languageOf, t } from '../language/translate.tsx';
import { DocumentLink, termLink } from '../parts/documents.tsx';
import { Card, Columns, Empty, Heading } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { NoneInScope, Scoped } from '../parts/scope-bar.tsx';
import { linkTo, subjectLink } from '../state/router.ts';
import { type Scope, scopedLink } from '../state/scope.ts';

const NAMING_TERMS = 3;

type Trend = TrendList['trends'][number];

function NoTrends({ scope, notice }: { scope: Scope; notice: string | undefined }): JSX.Element {
  if (notice) {
    return (
      <Empty title={t('Still learning what is usual')}>
        {language() === 'en' && <p>{notice}</p>}
        <p>{t('Send older documents with their timestamps, or wait for them to build up.')}</p>
      </Empty>
    );
  }
  return (
    <NoneInScope scope={scope} title={t('No trend here')}>
      <p>{t('A trend appears as soon as several different stories share a term that was rare before.')}</p>
    </NoneInScope>
  );
}

function TrendTerm({ term, analyzed }: TrendEvent['terms'][number]): JSX.Element {
  return (
    <a href={termLink(term, { counted: analyzed })} lang={languageOf(term)}>
      {term}
    </a>
  );
}

/** Its name, and the counts that made it a trend. */
export function TrendHead({ trend: { terms, span, baseline } }: { trend: TrendEvent }): JSX.Element {
  const [lead] = terms;
  const counts = {
    n: whole(lead.count),
    total: count(span.stories, 'story'),
    before: whole(lead.baseline),
    baseline: whole(baseline.stories),
  };
  return (
    <div>
      <h3 class="trend-name">
        {terms.slice(0, NAMING_TERMS).map((each, i) => (
          <Fragment key={each.term}>
            {i > 0 && ' · '}
            <TrendTerm {...each} />
          </Fragment>
        ))}
      </h3>
      <p class="note">{t('When reported: {n} of {total}, up from {before} of {baseline}', counts)}</p>
    </div>
  );
}

function TermTable({ terms }: Pick<Trend, 'terms'>): JSX.Element {
  return (
    <details class="more">
      <summary>{t('The evidence for {terms}', { terms: count(terms.length, 'term') })}</summary>
      <table>
        <Columns text={[t('Term')]} numbers={[t('When reported'), t('Before'), t('Log odds'), 'G²']} />
        <tbody>
          {terms.map((each) => (
            <tr key={each.term}>
              <th scope="row">
                <TrendTerm {...each} />
              </th>
              <td class="number">{whole(each.count)}</td>
              <td class="number">{whole(each.baseline)}</td>
              <td class="number">{each.logOdds.toFixed(1)}</td>
              <td class="number">{whole(each.g2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="card-body note">
        {t('The counts are of stories. Log odds is the size of the effect, and G² the weight of the evidence.')}
      </p>
    </details>
  );
}

function TrendCard({ trend }: { trend: Trend }): JSX.Element {
  const { kind, span: window, baseline, terms, documents, history, historyTerm, storyline } = trend;
  const periods = { by: 'periods', a: `${window.start}/${window.end}`, b: `${baseline.start}/${baseline.end}` };
  return (
    <li class="card trend">
      <div class="card-body">
        <p class="meta">
          <span class="badge">{kind === 'burst' ? t('Burst') : t('Slow rise')}</span>
          {span(window)}
          <a href={linkTo('compare', periods)}>{t('Compare with its baseline')}</a>
        </p>
        <TrendHead trend={trend} />
        {history.length > 0 && (
          <h4>{t('As of now, in each whole window: stories with “{term}”', { term: historyTerm })}</h4>
        )}
        <HistoryChart history={history} marked={window} />
      </div>
      <ul class="evidence" aria-label={t('Examples')}>
        {documents.map(({ id, title, excerpt, keywords }) => (
          <li key={id}>
            <DocumentLink id={id} title={title} excerpt={excerpt ?? keywords.join(', ')} />
          </li>
        ))}
      </ul>
      {storyline && storyline.size > 1 && (
        <p class="card-body">
          <a href={subjectLink('storylines', storyline.id)}>
            {t('Open its storyline: {documents}', { documents: count(storyline.size, 'document') })}
          </a>
        </p>
      )}
      <TermTable terms={terms} />
    </li>
  );
}

export function TrendingCard({ scope, size }: { scope: Scope; size: number }): JSX.Element {
  const list = useList<TrendList>('trends', scope.selection, { size, everyMs: 2000, wholeAt: scopedLink('trends') });
  return (
    <Card title={t('Trending')}>
      <Rows
        list={list}
        noun="trend"
        class="trending"
        empty={({ notice }) => <NoTrends scope={scope} notice={notice} />}
      >
        {({ trends }) =>
          trends.map((trend) => (
            <li key={trend.id}>
              <TrendHead trend={trend} />
              <Sparkline bars={historyBars(trend.history, trend.span)} />
              <small>{span(trend.span)}</small>
            </li>
          ))
        }
      </Rows>
    </Card>
  );
}

function TrendCards({ scope }: { scope: Scope }): JSX.Element {
  const list = useList<TrendList>('trends', scope.selection, { size: 12, everyMs: 3000 });
  const late = list.data?.late ?? 0;
  const empty = ({ notice }: TrendList): JSX.Element => (
    <div class="card">
      <NoTrends scope={scope} notice={notice} />
    </div>
  );
  return (
    <>
      <Rows list={list} noun="trend" class="trends" empty={empty}>
        {({ trends }) => trends.map((trend) => <TrendCard key={trend.id} trend={trend} />)}
      </Rows>
      {late > 0 && (
        <p class="note afterword">
          {t('Too late to make a trend, since their trend windows had closed: {documents}', {
            documents: count(late, 'document'),
          })}
        </p>
      )}
    </>
  );
}

export function TrendsView(): JSX.Element {
  return (
    <>
      <Heading
        title={t('Trends')}
        note={t('Terms that are suddenly far more common than before. Copies of a story count once.')}
      />
      <Scoped>{(scope) => <TrendCards scope={scope} />}</Scoped>
    </>
  );
}
