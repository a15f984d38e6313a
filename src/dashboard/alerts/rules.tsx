import type { JSX } from 'preact';
import type { RuleList } from '../../gateway/routes/alert-schemas.ts';
import { count } from '../language/numbers.ts';
import { languageOf, t } from '../language/translate.tsx';
import { Card, Empty, Heading, Problem } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { address, go, subjectLink } from '../state/router.ts';
import { occasionOf, occasions, RuleForm } from './rule-form.tsx';
import { Delivery, useWebhooks } from './webhooks.tsx';

function RuleRow({ rule }: { rule: RuleList['rules'][number] }): JSX.Element {
  const { name, match, webhook, total = 0, problem } = rule;
  return (
    <li>
      <p class="spread">
        <a class="document-link" href={subjectLink('alerts', name)} lang={languageOf(name)}>
          {name}
        </a>
        <span class={total > 0 ? 'badge' : 'badge quiet'}>{count(total, 'alert')}</span>
      </p>
      <code>{match}</code>
      <p class="meta">
        <span>{occasions()[occasionOf(rule)]}</span>
        {webhook && <span>→ {webhook}</span>}
      </p>
      {problem && <Problem>{problem}</Problem>}
    </li>
  );
}

export function AlertsView(): JSX.Element {
  const { match = '' } = address().parameters;
  const list = useList<RuleList>('alerts', {}, { size: 20, everyMs: 2000 });
  const webhooks = useWebhooks();
  const empty = (): JSX.Element => <Empty title={t('No rules yet')}>{t('Add one here, or beside any search.')}</Empty>;
  return (
    <>
      <Heading
        title={t('Alerts')}
        note={t('A rule tells you of each document or trend that matches it from now on.')}
      />
      <div class="columns">
        <div class="stack">
          <Card title={t('A new rule')}>
            <RuleForm
              key={match}
              rule={{ match }}
              webhooks={webhooks.data?.webhooks ?? []}
              onSaved={(name) => go(subjectLink('alerts', name))}
            />
          </Card>
          <Card title={t('Rules')}>
            <Rows list={list} noun="rule" class="rules" empty={empty}>
              {({ rules }) => rules.map((rule) => <RuleRow key={rule.name} rule={rule} />)}
            </Rows>
          </Card>
        </div>
        <Delivery webhooks={webhooks} />
      </div>
    </>
  );
}
