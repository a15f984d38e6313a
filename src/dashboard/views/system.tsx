import type { ComponentChildren, JSX } from 'preact';
import type { Sample, Stats, StatsHistory, WorkerStats } from '../../monitoring/stats.ts';
import { TimeChart } from '../charts/time-chart.tsx';
import { compact, count, duration, rate, whole } from '../language/numbers.ts';
import { type Message, t } from '../language/translate.tsx';
import { type Choice, Tabs } from '../parts/fields.tsx';
import { Card, Columns, Empty, Heading, Light, type Tone } from '../parts/layout.tsx';
import { useApi } from '../state/resource.ts';
import { address, linkTo, withQuery } from '../state/router.ts';

const SPAN_MINUTES = { '2m': 2, '15m': 15, '1h': 60, '24h': 1440 };
const STATES: Record<WorkerStats['state'], [Tone, Message]> = {
  running: ['good', 'running'],
  standby: ['quiet', 'standby'],
  starting: ['warn', 'starting'],
  recovering: ['warn', 'recovering'],
  waiting: ['bad', 'waiting'],
  silent: ['bad', 'silent'],
};

interface Metric {
  readonly title: string;
  readonly value: string;
  readonly caption: ComponentChildren;
  readonly lines: Record<string, (sample: Sample) => number | null>;
  readonly format: (value: number) => string;
}

function Key({ series, children }: { series: number; children: ComponentChildren }): JSX.Element {
  return (
    <span class="key" style={{ '--series': `var(--series-${series})` }}>
      {children}
    </span>
  );
}

function metricsOf(stats: Stats, samples: readonly Sample[]): Metric[] {
  const { documentsPerSecond, lag, corpusSize, vocabularySize } = stats;
  const latency =
    stats.latencyMs ?? samples.slice(-5).findLast(({ latencyMs }) => latencyMs !== null)?.latencyMs ?? null;
  return [
    {
      title: t('Documents a second'),
      value: rate(documentsPerSecond),
      caption: t('Peak {n}', {
        n: rate(Math.max(documentsPerSecond, ...samples.map((each) => each.documentsPerSecond))),
      }),
      lines: { [t('Documents a second')]: (sample) => sample.documentsPerSecond },
      format: compact,
    },
    {
      title: t('Latency'),
      value: latency === null ? '–' : duration(latency),
      caption: t('From record to keywords'),
      lines: { [t('Latency')]: (sample) => sample.latencyMs },
      format: duration,
    },
    {
      title: t('Lag'),
      value: whole(lag.vectorize),
      caption: Object.keys(lag).map((stage, i) => (
        <Key key={stage} series={i + 1}>
          {stage}
          {i > 0 && ` ${compact(lag[stage])}`}
        </Key>
      )),
      lines: Object.fromEntries(Object.keys(lag).map((stage) => [stage, (sample: Sample) => sample.lag[stage]])),
      format: compact,
    },
    {
      title: t('Corpus'),
      value: whole(corpusSize),
      caption: (
        <>
          <Key series={1}>{t('Documents')}</Key>
          <Key series={2}>{count(vocabularySize, 'term')}</Key>
        </>
      ),
      lines: { [t('Documents')]: (sample) => sample.corpusSize, [t('Terms')]: (sample) => sample.vocabularySize },
      format: compact,
    },
  ];
}

function Metrics({ stats, range }: { stats: Stats; range: string }): JSX.Element {
  const { data } = useApi<StatsHistory>(withQuery('stats/history', { span: range }), { everyMs: 2000 });
  const { samples = [], stepMs = 0 } = data ?? {};
  const known = [...samples.filter(({ time }) => time < stats.time), stats];
  // No line is drawn across a time of which nothing is known.
  const points = known.flatMap((sample, i): (Sample | number)[] =>
    i > 0 && sample.time - known[i - 1].time > 4 * stepMs ? [sample.time - stepMs, sample] : [sample],
  );
  const times = points.map((point) => (typeof point === 'number' ? point : point.time));
  return (
    <div class="metrics">
      {metricsOf(stats, samples).map(({ title, value, caption, lines, format }) => (
        <section key={title} class="card metric" aria-label={title}>
          <h2>{title}</h2>
          <p class="value">{value}</p>
          <p class="note">{caption}</p>
          <TimeChart
            times={times}
            format={format}
            lines={Object.entries(lines).map(([label, read]) => ({
              label,
              values: points.map((point) => (typeof point === 'number' ? null : read(point))),
            }))}
          />
        </section>
      ))}
    </div>
  );
}

function Workers({ stats: { workers, lag: lags, deadLetters, prunedTerms } }: { stats: Stats }): JSX.Element {
  return (
    <Card title={t('Workers')} aside={<a href={linkTo('dead-letters')}>{count(deadLetters, 'dead letter')}</a>}>
      {workers.length === 0 ? (
        <Empty title={t('No worker has reported')}>
          <p>{t('Start one of each:')}</p>
          <pre>{Object.keys(lags).map((stage) => `termstream worker ${stage}\n`)}</pre>
        </Empty>
      ) : (
        <table class="workers">
          <Columns text={[t('Stage'), t('State')]} numbers={[t('Per second'), t('Lag')]} />
          <tbody>
            {workers.map(({ worker, group, state, reason, partitions, documentsPerSecond, lag, restarts }) => (
              <tr key={`${group} ${worker}`}>
                <th scope="row">
                  {group}
                  <small>
                    {count(partitions.length, 'partition')} · {restarts > 0 && `${count(restarts, 'restart')} · `}
                    {worker}
                  </small>
                </th>
                <td>
                  <Light tone={STATES[state][0]}>{t(STATES[state][1])}</Light>
                  {reason && <small lang="en">{reason}</small>}
                </td>
                <td class="number">{rate(documentsPerSecond)}</td>
                <td class="number">{state === 'silent' ? '–' : whole(lag)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p class="footnote note">
        {t('Lag is in records for vectorize, and in batches of documents for the other stages.')}{' '}
        {prunedTerms > 0 && t('The cap on the vocabulary has removed {terms}.', { terms: count(prunedTerms, 'term') })}
      </p>
    </Card>
  );
}

function searchable({ state, windowSize }: Stats): string {
  if (state === 'starting' && windowSize === 0) return t('starting');
  return t('{documents} can be searched', { documents: count(windowSize, 'document') });
}

export function SystemView({ stats }: { stats: Stats | undefined }): JSX.Element {
  const { span = '2m' } = address().parameters;
  const spans = Object.entries(SPAN_MINUTES).map(([name, minutes]): Choice => [name, duration(minutes * 60_000)]);
  const backend = stats?.backend === 'kafka' ? t('Kafka and Redis') : t('Embedded');
  return (
    <>
      <Heading title={t('System')} note={stats && `${backend} · ${searchable(stats)}`}>
        <Tabs
          label={t('Time span')}
          choices={spans}
          chosen={span}
          linkOf={(value) => linkTo('system', { span: value })}
        />
      </Heading>
      {stats && <Metrics stats={stats} range={span} />}
      {stats && <Workers stats={stats} />}
    </>
  );
}
