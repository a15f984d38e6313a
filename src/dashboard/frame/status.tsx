import type { JSX } from 'preact';
import type { Stats } from '../../monitoring/stats.ts';
import { causeOf } from '../language/causes.ts';
import { duration } from '../language/numbers.ts';
import { clock } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { Light, type Tone } from '../parts/layout.tsx';
import type { Resource } from '../state/resource.ts';
import { linkTo } from '../state/router.ts';

function describe({ data, error }: Resource<Stats>): [Tone, string] {
  if (error) return ['bad', error.status === 401 ? t('Locked') : error.status === 0 ? t('Offline') : t('Unavailable')];
  if (!data) return ['quiet', t('Connecting')];
  if (data.state === 'starting') return ['quiet', t('Starting')];
  if (data.state === 'stalled') return ['bad', t('Stalled')];
  if (data.state === 'rejecting') return ['bad', t('Input is being rejected')];
  if (data.state === 'degraded') return ['warn', t('Degraded')];
  if (data.state === 'live') return ['good', t('Live')];
  if (data.idleMs === null) return ['quiet', t('No documents yet')];
  return ['warn', t('No input for {time}', { time: duration(data.idleMs) })];
}

export function StatusLight({ stats }: { stats: Resource<Stats> }): JSX.Element {
  const [tone, label] = describe(stats);
  return (
    <a class="status" data-testid="status" href={linkTo('system')}>
      <Light tone={tone}>{label}</Light>
    </a>
  );
}

export function StatusBanner({ stats: { data, error } }: { stats: Resource<Stats> }): JSX.Element | null {
  if (error) {
    return (
      <p class="banner bad" role="alert">
        <strong>{error.message}</strong> {data && t('What you see is from {time}.', { time: clock(data.time) })}{' '}
        {t('Trying again…')}
      </p>
    );
  }
  if (data?.rejected) {
    return (
      <p class="banner bad" role="alert">
        <strong>{t('Records arrive, but none is a document.')}</strong>{' '}
        {t('The latest cause: {cause}.', { cause: causeOf(data.rejected) })}{' '}
        {data.deadLetters > 0 && <a href={linkTo('dead-letters')}>{t('See the dead letters')}</a>}
      </p>
    );
  }
  if (!data || data.problems.length === 0) return null;
  if (data.state === 'starting')
    return <p class="banner quiet">{t('The stream is starting. Results will follow in a moment.')}</p>;
  const stalled = data.state === 'stalled';
  return (
    <p class={stalled ? 'banner bad' : 'banner warn'} role="alert">
      <strong>
        {stalled ? t('Documents are waiting, and nothing is counting them.') : t('Some results may be late.')}
      </strong>{' '}
      <span lang="en">{data.problems.join(' ')}</span>
    </p>
  );
}
