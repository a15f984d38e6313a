import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RulePage, Trial, WebhookList } from '../../gateway/routes/alert-schemas.ts';
import type { Reading } from '../../query/reading.ts';
import { count } from '../language/numbers.ts';
import { t } from '../language/translate.tsx';
import { type Choice, Select, submitting } from '../parts/fields.tsx';
import { Problem } from '../parts/layout.tsx';
import { BadQuery, ReadAs } from '../parts/query.tsx';
import { useWriting } from '../parts/writing.tsx';
import { pathOf, request } from '../state/api.ts';
import { useQuestion } from '../state/question.ts';
import { withQuery } from '../state/router.ts';
import { AlertRow } from './alert-row.tsx';

const NAME_LENGTH = 100;
const TRIED_ALERTS = 5;

export type RuleDraft = Pick<RulePage, 'match'> & Partial<Pick<RulePage, 'name' | 'on' | 'once' | 'webhook'>>;
export type Occasion = 'documents' | 'storyline' | 'trends';

export function occasionOf({ on, once }: RuleDraft): Occasion {
  return once ?? on ?? 'documents';
}

export function occasions(): Record<Occasion, string> {
  return {
    documents: t('Every document'),
    storyline: t('Once a storyline'),
    trends: t('Every trend'),
  };
}

export function rulePath(name: string): string {
  return pathOf('alerts', 'name', name);
}

function TrialResult({ body, occasion }: { body: string; occasion: Occasion }): JSX.Element {
  const { data, error } = useQuestion<Trial>(`alerts/try?limit=${TRIED_ALERTS}`, body);
  if (error) return <Problem>{error.message}</Problem>;
  if (!data) return <p class="loading">{t('Loading…')}</p>;
  const counts = {
    alerts: count(data.total, 'alert'),
    tried: count(data.tried, occasion === 'trends' ? 'trend' : 'document'),
  };
  return (
    <div class="trial">
      <p role="status">
        <strong>{t('It would have given {alerts} on the latest {tried}.', counts)}</strong>{' '}
        {data.total > data.alerts.length && t('Here are the last {n}.', { n: data.alerts.length })}
      </p>
      <ol class="rows documents compact">
        {data.alerts.map((alert, i) => (
          <AlertRow key={i} alert={alert} />
        ))}
      </ol>
    </div>
  );
}

export interface RuleFormProps {
  /** With a name, it is the rule to change. */
  readonly rule: RuleDraft;
  readonly webhooks: WebhookList['webhooks'];
  onSaved(name: string): void;
}

export function RuleForm({ rule, webhooks, onSaved }: RuleFormProps): JSX.Element {
  const [typedName, setName] = useState('');
  const [match, setMatch] = useState(rule.match);
  const [occasion, setOccasion] = useState(occasionOf(rule));
  const [webhook, setWebhook] = useState(rule.webhook ?? '');
  const [isTrying, setTrying] = useState(false);
  const writing = useWriting();
  const reading = useQuestion<Reading>(match.trim() ? withQuery('query', { q: match }) : undefined);
  const suggestedName = [...match.replace(/["“”()\s]+/g, ' ').trim()]
    .slice(0, NAME_LENGTH / 2)
    .join('')
    .trim();
  const name = rule.name ?? (typedName.trim() || suggestedName);
  const when = occasion === 'storyline' ? { once: occasion } : { on: occasion };
  const body = JSON.stringify({ match: match.trim(), ...when, webhook: webhook || undefined });
  const save = async (): Promise<void> => {
    const isTaken = rule.name === undefined && (await request(rulePath(name)).then(Boolean, () => false));
    if (isTaken && !confirm(t('There is a rule named “{name}” already. Replace it?', { name }))) return;
    writing.send(rulePath(name), { method: 'PUT', body }, () => onSaved(name));
  };
  return (
    <div class="card-body">
      <form class="rule-form" onSubmit={submitting(save)}>
        <label class="field whole">
          <span>{t('Query')}</span>
          <input
            value={match}
            onInput={({ currentTarget }) => setMatch(currentTarget.value)}
            placeholder="ferry OR 여객선"
            spellcheck={false}
            required
          />
        </label>
        {(reading.data || reading.error) && (
          <div class="whole">
            {reading.error ? <BadQuery error={reading.error} /> : <ReadAs reading={reading.data} />}
          </div>
        )}
        {rule.name === undefined && (
          <label class="field">
            <span>{t('Name')}</span>
            <input
              value={typedName}
              onInput={({ currentTarget }) => setName(currentTarget.value)}
              placeholder={suggestedName}
              maxLength={NAME_LENGTH}
            />
          </label>
        )}
        <Select
          label={t('Tell me of')}
          value={occasion}
          choices={Object.entries(occasions())}
          onChange={(next) => setOccasion(next as Occasion)}
        />
        <Select
          label={t('Send to')}
          value={webhook}
          choices={[['', t('This page only')], ...webhooks.map((each): Choice => [each.name, each.name])]}
          onChange={setWebhook}
        />
        <div class="buttons whole">
          <button type="submit" class="primary" disabled={writing.isBusy}>
            {rule.name === undefined ? t('Add the rule') : t('Save')}
          </button>
          <button type="button" disabled={!reading.data} onClick={() => setTrying(true)}>
            {t('Try it')}
          </button>
        </div>
      </form>
      {writing.failure}
      {isTrying && reading.data && <TrialResult body={body} occasion={occasion} />}
    </div>
  );
}
