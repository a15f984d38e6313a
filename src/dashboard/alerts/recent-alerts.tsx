import type { JSX } from 'preact';
import type { RuleList } from '../../gateway/routes/alert-schemas.ts';
import { count } from '../language/numbers.ts';
import { t } from '../language/translate.tsx';
import { Card } from '../parts/layout.tsx';
import { useApi } from '../state/resource.ts';
import { linkTo, subjectLink } from '../state/router.ts';
import { AlertRow } from './alert-row.tsx';

/** The latest alert of the few rules that gave one last. It takes no room until there is one. */
export function RecentAlerts(): JSX.Element | null {
  const { rules = [] } = useApi<RuleList>('alerts?sort=latest&limit=2', { everyMs: 2000 }).data ?? {};
  if (!rules.some(({ latest }) => latest)) return null;
  return (
    <Card title={t('Latest alerts')} aside={<a href={linkTo('alerts')}>{t('See all')}</a>}>
      <ol class="rows documents compact">
        {rules.map(
          ({ name, total = 1, latest }) =>
            latest && (
              <AlertRow key={name} alert={latest}>
                <a class="badge" href={subjectLink('alerts', name)}>
                  {name} · {count(total, 'alert')}
                </a>
              </AlertRow>
            ),
        )}
      </ol>
    </Card>
  );
}
