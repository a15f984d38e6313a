import type { JSX } from 'preact';
import type { DeadLetterList } from '../../gateway/routes/dead-letters.ts';
import { useApi } from '../api.ts';
import { count, moment } from '../format.ts';
import { Card, EmptyCard, Heading, Loaded } from '../parts.tsx';

function Letter({ letter }: { letter: DeadLetterList['deadLetters'][number] }): JSX.Element {
  const { code, reason, timestamp, origin, topic, partition, offset, key, value, encoding, truncated } = letter;
  return (
    <li>
      <p class="meta">
        <span class="badge bad">{code}</span>
        <time dateTime={timestamp}>{moment(timestamp)}</time>
        <span>
          {origin && `${origin}, `}
          {topic}, partition {partition}, offset {offset}
        </span>
        {key !== null && (
          <span>
            key <code>{key}</code>
          </span>
        )}
        {encoding === 'base64' && <span>shown as base64</span>}
      </p>
      <p class="reason">{reason}</p>
      {value && (
        <pre>
          {value}
          {truncated && '…'}
        </pre>
      )}
    </li>
  );
}

export function DeadLettersView(): JSX.Element {
  const note = (
    <>
      Records that were no documents. Once the cause is fixed, <code>termstream replay</code> sends them again.
    </>
  );
  return (
    <>
      <Heading title="Dead letters" note={note} />
      <Loaded of={useApi<DeadLetterList>('dead-letters', { everyMs: 2000 })}>
        {({ total, deadLetters }) =>
          total === 0 ? (
            <EmptyCard title="No dead letters">
              <p>There is nothing to do. A record on the topic that cannot be read will appear here with its reason.</p>
            </EmptyCard>
          ) : (
            <Card
              title={count(total, 'dead letter')}
              aside={total > deadLetters.length && `The latest ${deadLetters.length}`}
            >
              <ol class="rows letters">
                {deadLetters.map((letter) => (
                  <Letter key={`${letter.partition}:${letter.offset}`} letter={letter} />
                ))}
              </ol>
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
