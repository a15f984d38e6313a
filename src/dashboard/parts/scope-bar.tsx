import type { ComponentChildren, JSX } from 'preact';
import { whole } from '../language/numbers.ts';
import { addDays, DAY_MS, streamZone, today } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { changed, go, type Parameters } from '../state/router.ts';
import { LATEST_DAYS, type OpenPeriod, type Scope, useScope } from '../state/scope.ts';
import { type Choice, DateField, Select } from './fields.tsx';
import { Empty } from './layout.tsx';

const isDay = (text: string | undefined): text is string =>
  /^\d{4}-\d\d-\d\d$/.test(text ?? '') && !Number.isNaN(Date.parse(text ?? ''));

export function daysLink(from: string | undefined, to: string | undefined): string {
  return changed({ from, to, period: from || to ? undefined : 'all' });
}

/** Those with dates put them in the address, so that it means the same tomorrow. */
function presets(): [name: string, label: string, parameters: Parameters][] {
  const lastDays = (days: number, end = 0): Parameters => ({
    from: addDays(today(), end + 1 - days),
    to: addDays(today(), end),
  });
  return [
    ['latest', t('Latest {n} active days', { n: LATEST_DAYS }), { period: 'latest' }],
    ['today', t('Today'), lastDays(1)],
    ['yesterday', t('Yesterday'), lastDays(1, -1)],
    ['week', t('Last {n} days', { n: 7 }), lastDays(7)],
    ['month', t('Last {n} days', { n: 30 }), lastDays(30)],
    ['all', t('All time'), { period: 'all' }],
  ];
}

/** Moves the period by its own length. */
function Step({ from, to, by }: { from: string; to: string; by: -1 | 1 }): JSX.Element {
  const label = by < 0 ? t('Earlier') : t('Later');
  const move = (): void => {
    const days = by * (1 + (Date.parse(to) - Date.parse(from)) / DAY_MS);
    go(daysLink(addDays(from, days), addDays(to, days)));
  };
  return (
    <button
      type="button"
      class="step"
      aria-label={label}
      title={label}
      disabled={!isDay(from) || !isDay(to)}
      onClick={move}
    >
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path d={by < 0 ? 'M12 5l-5 5 5 5' : 'M8 5l5 5-5 5'} />
      </svg>
    </button>
  );
}

function ScopeBar({ scope: { selection, open, activity } }: { scope: Scope }): JSX.Element {
  const { days = [], groups = [], groupCount = 0 } = activity.data ?? {};
  const from = selection.from ?? (open ? days[0]?.day : undefined) ?? '';
  const to = selection.to ?? (open ? days.at(-1)?.day : undefined) ?? '';
  const known = presets();
  const preset = open ?? known.find(([, , each]) => each.from === from && each.to === to)?.[0] ?? 'dates';
  const periods = known.map(([name, label]): Choice => [name, label]);
  const choose = (name: string): void =>
    go(changed({ from: undefined, to: undefined, period: undefined, ...known.find(([each]) => each === name)?.[2] }));
  const allGroups =
    groupCount > groups.length
      ? t('All (the largest {n} of {total} follow)', { n: whole(groups.length), total: whole(groupCount) })
      : t('All groups');
  return (
    <fieldset class="scope" aria-label={t('Period and group')}>
      <Select
        label={t('Period ({zone})', { zone: streamZone().name })}
        value={preset}
        choices={preset === 'dates' ? [['dates', t('Chosen dates')], ...periods] : periods}
        onChange={choose}
      />
      <div class="dates">
        <Step from={from} to={to} by={-1} />
        <DateField label={t('From')} value={from} onChange={(day) => go(daysLink(day, to && day > to ? day : to))} />
        <DateField label={t('To')} value={to} onChange={(day) => go(daysLink(day && day < from ? day : from, day))} />
        <Step from={from} to={to} by={1} />
      </div>
      <Select
        label={t('Group')}
        value={selection.group ?? ''}
        choices={[['', allGroups], ...groups.map(({ name }): Choice => [name, name])]}
        onChange={(group) => go(changed({ group }))}
      />
    </fieldset>
  );
}

/** The control for period and group, and below it what it applies to. */
export function Scoped(props: { fallback?: OpenPeriod; children(scope: Scope): ComponentChildren }): JSX.Element {
  const scope = useScope(props.fallback ?? 'latest');
  return (
    <>
      <ScopeBar scope={scope} />
      {scope.isKnown ? props.children(scope) : <p class="loading">{t('Loading…')}</p>}
    </>
  );
}

/** For an empty list. If the period or the group may be the cause, it offers to lift them. */
export function NoneInScope({
  scope,
  title,
  children,
}: {
  scope: Scope;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  const { from, to, group } = scope.selection;
  return (
    <Empty title={title}>
      {children}
      {(from || to || group) && (
        <a href={changed({ from: undefined, to: undefined, group: undefined, period: 'all' })}>
          {t('Look in all time and all groups')}
        </a>
      )}
    </Empty>
  );
}
