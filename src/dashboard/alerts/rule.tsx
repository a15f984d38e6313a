import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RulePage } from '../../gateway/routes/alert-schemas.ts';
import { dateTime } from '../language/times.ts';
import { t } from '../language/translate.tsx';
import { Card, Caveat, Empty, EmptyCard, Heading, Loaded } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { useWriting } from '../parts/writing.tsx';
import { go, linkTo } from '../state/router.ts';
import { AlertRow } from './alert-row.tsx';
import { RuleForm, rulePath } from './rule-form.tsx';
import { Delivery, useWebhooks } from './webhooks.tsx';

export function RuleView({ name }: { name: string }): JSX.Element {
  const list = useList<RulePage>(rulePath(name), {}, { size: 20, everyMs: 2000 });
  const webhooks = useWebhooks();
  const writing = useWriting();
  const [isSaved, setSaved] = useState(false);
  const remove = (): void => {
    if (confirm(t('Remove the rule “{name}”?', { name })))
      writing.send(rulePath(name), { method: 'DELETE' }, () => go(linkTo('alerts')));
  };
  const saved = (): void => {
    setSaved(true);
    list.reload();
  };
  if (list.error?.status === 404) {
    return (
      <>
        <Heading title={name} />
        <EmptyCard title={t('There is no such rule')}>
          <a href={linkTo('alerts')}>{t('See all rules')}</a>
        </EmptyCard>
      </>
    );
  }
  const empty = (): JSX.Element => (
    <Empty title={t('No alerts yet')}>{t('A rule applies to what arrives after it was saved.')}</Empty>
  );
  return (
    <Loaded of={list}>
      {(rule) => (
        <>
          <Heading title={name} note={t('A rule since {time}', { time: dateTime(rule.since) })}>
            <button type="button" class="danger" onClick={remove} disabled={writing.isBusy}>
              {t('Remove')}
            </button>
          </Heading>
          {writing.failure && <div class="failure">{writing.failure}</div>}
          <Caveat>{rule.problem}</Caveat>
          <div class="columns">
            <Card title={t('Latest alerts')}>
              <Rows list={list} noun="alert" class="documents" empty={empty}>
                {({ alerts }) => alerts.map((alert) => <AlertRow key={alert.id} alert={alert} />)}
              </Rows>
            </Card>
            <div class="stack" onInput={() => setSaved(false)}>
              <Card
                title={t('The rule')}
                aside={
                  isSaved && (
                    <span class="badge good" role="status">
                      {t('Saved')}
                    </span>
                  )
                }
              >
                <RuleForm key={rule.since} rule={rule} webhooks={webhooks.data?.webhooks ?? []} onSaved={saved} />
              </Card>
              {rule.webhook && <Delivery webhooks={webhooks} only={rule.webhook} />}
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}
