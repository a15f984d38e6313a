import type { JSX } from 'preact';
import type { Stats } from '../../monitoring/stats.ts';
import { compact, rate, whole } from '../language/numbers.ts';
import { t } from '../language/translate.tsx';
import { Figure } from '../parts/layout.tsx';
import { address, linkTo } from '../state/router.ts';
import { MENU, menuLink } from './menu.ts';

export function Brand(): JSX.Element {
  return (
    <a class="brand" href={menuLink('')}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <rect width="24" height="24" rx="6" />
        <path d="M6 7.5h12M6 12h8M6 16.5h4" />
      </svg>
      termstream
    </a>
  );
}

/** The operator's main figures, beside every view. */
function Glance({ stats }: { stats: Stats }): JSX.Element {
  return (
    <a class="glance" href={linkTo('system')}>
      <dl>
        <Figure label={t('Documents')}>{whole(stats.corpusSize)}</Figure>
        <Figure label={t('Per second')}>{rate(stats.documentsPerSecond)}</Figure>
        <Figure label={t('Waiting')}>{whole(stats.lag.vectorize)}</Figure>
      </dl>
    </a>
  );
}

export function Sidebar({ stats }: { stats: Stats | undefined }): JSX.Element {
  const items = MENU.flat();
  const deadLetters = stats?.deadLetters ?? 0;
  return (
    <div class="sidebar" id="menu">
      <nav aria-label={t('Views')}>
        {MENU.map((section) => (
          <div key={section[0].view}>
            {section.map((item) => {
              const { view, label, icon } = item;
              const key = items.indexOf(item) + 1;
              return (
                <a
                  key={view}
                  href={menuLink(view)}
                  aria-current={view === address().view ? 'page' : undefined}
                  aria-keyshortcuts={key <= 9 ? String(key) : undefined}
                >
                  <svg viewBox="0 0 20 20" aria-hidden="true">
                    <path d={icon} />
                  </svg>
                  {t(label)}
                  {view === 'dead-letters' && deadLetters > 0 && <span class="badge bad">{compact(deadLetters)}</span>}
                </a>
              );
            })}
          </div>
        ))}
      </nav>
      {stats && <Glance stats={stats} />}
    </div>
  );
}
