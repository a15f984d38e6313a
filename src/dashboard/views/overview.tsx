import type { JSX } from 'preact';
import type { Stats } from '../../monitoring/stats.ts';
import { RecentAlerts } from '../alerts/recent-alerts.tsx';
import { ActivityChart } from '../charts/activity-chart.tsx';
import { t } from '../language/translate.tsx';
import { NoDocuments } from '../parts/documents.tsx';
import { Heading } from '../parts/layout.tsx';
import { Scoped } from '../parts/scope-bar.tsx';
import { scopedLink } from '../state/scope.ts';
import { KeywordCard } from './keywords.tsx';
import { StorylineCard } from './storylines.tsx';
import { TrendingCard } from './trends.tsx';

export function Overview({ stats }: { stats: Stats | undefined }): JSX.Element {
  const isEmpty = stats?.corpusSize === 0 && stats.state !== 'starting';
  return (
    <>
      <Heading title={t('What is happening')} />
      {isEmpty ? (
        <div class="card">
          <NoDocuments />
        </div>
      ) : (
        <Scoped>
          {(scope) => (
            <div class="columns overview">
              <div class="stack">
                <StorylineCard
                  scope={scope}
                  title={t('Top storylines')}
                  size={5}
                  everyMs={2000}
                  wholeAt={scopedLink('storylines')}
                />
                <RecentAlerts />
                <ActivityChart scope={scope} />
              </div>
              <div class="stack">
                <TrendingCard scope={scope} size={3} />
                <KeywordCard
                  scope={scope}
                  title={t('Top keywords')}
                  size={10}
                  everyMs={3000}
                  wholeAt={scopedLink('keywords')}
                />
              </div>
            </div>
          )}
        </Scoped>
      )}
    </>
  );
}
