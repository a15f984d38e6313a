import type { JSX } from 'preact';
import type { DeadLetterList } from '../../gateway/routes/dead-letters.ts';
import { causeOf } from '../language/causes.ts';
import { count, whole } from '../language/numbers.ts';
import { moment } from '../language/times.ts';
import { type Message, rich, t } from '../language/translate.tsx';
import { type Choice, Tabs } from '../parts/fields.tsx';
import { Card, Caveat, Empty, Heading } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { useWriting } from '../parts/writing.tsx';
import { address, changed, withQuery } from '../state/router.ts';

type Letter = DeadLetterList['deadLetters'][number];

const STATES: Record<Letter['state'], Message> = { open: 'Open', replayed: 'Replayed', dismissed: 'Dismissed' };

/** Most of a record in a wrong encoding can still be read. The route may cut base64 at any letter. */
function readable(written: string, encoding: Letter['encoding']): string {
  if (encoding === 'utf8') return written;
  const bytes = atob(written.replace(/[^A-Za-z\d+/]/g, '').replace(/^((?:.{4})*).$/, '$1'));
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

function LetterRow({ letter }: { letter: Letter }): JSX.Element {
  const { code, reason, timestamp, origin, topic, partition, offset, key, value, encoding, truncated, state } = letter;
  return (
    <li>
      <p class="meta">
        <span class={state === 'open' ? 'badge bad' : 'badge quiet'}>{causeOf(code)}</span>
        {state !== 'open' && <span class="badge good">{t(STATES[state])}</span>}
        <time dateTime={timestamp}>{moment(timestamp)}</time>
        {origin && <code>{origin}</code>}
        {letter.row !== undefined && <span>{t('row {n}', { n: letter.row })}</span>}
        {offset >= 0 && (
          <span>{t('{topic}, partition {partition}, offset {offset}', { topic, partition, offset })}</span>
        )}
        {key !== null && <span>{rich('key {key}', { key: <code>{readable(key, encoding)}</code> })}</span>}
        {encoding === 'base64' && <span>{t('bytes that are no UTF-8 show as �')}</span>}
        {!letter.replayable && <span>{t('cannot be replayed')}</span>}
      </p>
      <p class="reason" lang="en">
        {reason}
      </p>
      {value && (
        <pre>
          {readable(value, encoding)}
          {truncated && '…'}
        </pre>
      )}
    </li>
  );
}

function Causes({ causes, code }: { causes: DeadLetterList['causes']; code: string | undefined }): JSX.Element {
  const total = causes.reduce((sum, each) => sum + each.count, 0);
  return (
    <Card title={t('By cause')}>
      <nav class="causes" aria-label={t('By cause')}>
        <a href={changed({ code: undefined })} aria-current={code ? undefined : 'true'}>
          <span>{t('Every cause')}</span>
          <strong>{whole(total)}</strong>
        </a>
        {causes.map((cause) => (
          <a
            key={cause.code}
            href={changed({ code: cause.code })}
            aria-current={cause.code === code ? 'true' : undefined}
          >
            <span>
              {causeOf(cause.code)}
              <small>
                <code>{cause.code}</code> · {moment(cause.latest)}
              </small>
            </span>
            <strong>{whole(cause.count)}</strong>
          </a>
        ))}
      </nav>
    </Card>
  );
}

export function DeadLettersView(): JSX.Element {
  const { state = 'open', code } = address().parameters;
  const list = useList<DeadLetterList>('dead-letters', { state, code }, { size: 25, everyMs: 2000 });
  const writing = useWriting();
  const { states, causes = [], total = 0, older = 0 } = list.data ?? {};
  const tabs = Object.entries(STATES).map(
    ([name, label]): Choice => [name, `${t(label)} ${states ? whole(states[name as Letter['state']]) : ''}`],
  );
  // Letters that came after those on the screen stay open.
  const until = causes
    .flatMap((cause) => ((code ?? cause.code) === cause.code ? cause.latest : []))
    .sort()
    .at(-1);
  const dismiss = (): void =>
    writing.send(withQuery('dead-letters', { code, until }), { method: 'DELETE' }, list.reload);
  const button = (
    <button type="button" onClick={dismiss} disabled={writing.isBusy}>
      {t('Dismiss {letters}', { letters: count(total, 'dead letter') })}
    </button>
  );
  const empty = (): JSX.Element => (
    <Empty title={t('No dead letters here')}>
      <p>
        {t(
          'A record that cannot be read will appear with its reason, whether it came on a topic, in a request or in a file.',
        )}
      </p>
    </Empty>
  );
  return (
    <>
      <Heading
        title={t('Dead letters')}
        note={rich('Records that were no documents. Once the cause is fixed, `termstream replay` sends them again.')}
      >
        <Tabs
          label={t('State')}
          choices={tabs}
          chosen={state}
          linkOf={(next) => changed({ state: next, code: undefined })}
        />
      </Heading>
      {writing.failure && <div class="failure">{writing.failure}</div>}
      <Caveat>{older > 0 && t('About {n} older letters are not listed here.', { n: whole(older) })}</Caveat>
      <div class={causes.length > 0 ? 'columns narrow-first' : undefined}>
        {causes.length > 0 && <Causes causes={causes} code={code} />}
        <Card title={code ? causeOf(code) : t('The latest first')} aside={state === 'open' && total > 0 && button}>
          <Rows list={list} noun="dead letter" class="letters" empty={empty}>
            {({ deadLetters }) => deadLetters.map((letter, i) => <LetterRow key={i} letter={letter} />)}
          </Rows>
        </Card>
      </div>
    </>
  );
}
