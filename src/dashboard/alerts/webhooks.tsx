import type { JSX } from 'preact';
import type { WebhookList } from '../../gateway/routes/alert-schemas.ts';
import { whole } from '../language/numbers.ts';
import { moment } from '../language/times.ts';
import { type Message, rich, t } from '../language/translate.tsx';
import { Card, Light, Loaded, type Tone } from '../parts/layout.tsx';
import { type Resource, useApi } from '../state/resource.ts';

type Webhook = WebhookList['webhooks'][number];

const STATES: Record<Webhook['state'], [Tone, Message]> = {
  idle: ['good', 'up to date'],
  sending: ['good', 'sending'],
  retrying: ['bad', 'trying again'],
  silent: ['warn', 'no worker'],
};

export function useWebhooks(): Resource<WebhookList> {
  return useApi<WebhookList>('webhooks', { everyMs: 2000 });
}

function WebhookRow({ webhook }: { webhook: Webhook }): JSX.Element {
  const { name, format, state, backlog, delivered, lastDeliveredAt, lastError, nextTryAt } = webhook;
  const [tone, label] = STATES[state];
  return (
    <li>
      <p class="spread">
        <strong>{name}</strong>
        <Light tone={tone}>{t(label)}</Light>
      </p>
      <p class="meta">
        <span>{format}</span>
        <span>{t('{n} delivered', { n: whole(delivered) })}</span>
        <span>{t('{n} waiting', { n: whole(backlog) })}</span>
        {lastDeliveredAt && <span>{t('last at {time}', { time: moment(lastDeliveredAt) })}</span>}
        {nextTryAt && <span>{t('next try at {time}', { time: moment(nextTryAt) })}</span>}
      </p>
      {lastError && (
        <p class={state === 'retrying' ? 'problem' : 'note'}>
          {t('Last error, at {time}: {message}', { time: moment(lastError.time), message: lastError.message })}
        </p>
      )}
    </li>
  );
}

/** With `only`, the one destination of a rule. */
export function Delivery({ webhooks, only }: { webhooks: Resource<WebhookList>; only?: string }): JSX.Element {
  return (
    <Card title={t('Delivery')}>
      <Loaded of={webhooks}>
        {(data) => {
          const shown = data.webhooks.filter(({ name }) => (only ?? name) === name);
          if (shown.length > 0) {
            return (
              <ul class="rows webhooks">
                {shown.map((webhook) => (
                  <WebhookRow key={webhook.name} webhook={webhook} />
                ))}
              </ul>
            );
          }
          return (
            <p class="card-body note">
              <span>
                {only
                  ? rich('The gateway knows no webhook {name}. Add it to `--webhooks`.', { name: <code>{only}</code> })
                  : rich(
                      'Alerts appear on this page and in their topic. To send them to Slack, Discord or a program, start the server with `--webhooks NAME=URL`.',
                    )}
              </span>
            </p>
          );
        }}
      </Loaded>
    </Card>
  );
}
