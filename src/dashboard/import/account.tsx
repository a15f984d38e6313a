import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Account } from '../../gateway/routes/upload-schemas.ts';
import { causeOf } from '../language/causes.ts';
import { whole } from '../language/numbers.ts';
import { type Message, t } from '../language/translate.tsx';
import { Caveat, Columns, Figure } from '../parts/layout.tsx';
import { ShowMore } from '../parts/paged-list.tsx';

const ROWS_AT_ONCE = 100;
const NOTICES: Record<string, Message> = {
  REPEATED_IDS:
    'A row replaces an earlier one with the same id. If these are different documents, choose another id column, or none.',
  UNREAD_TEXT: 'A column with much more text is not read.',
  OTHER_SHEETS: 'Only this sheet is read. Drop the file again for each other one.',
};

/** The gateway's advice after a semicolon may be about flags. Here the preview's fields take their place. */
function withoutFlags(sentence: string): string {
  return sentence.replace(/; [^;"]* --[a-z].*$/, '');
}

function Rejections({ rejections }: Pick<Account, 'rejections'>): JSX.Element {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  return (
    <div class="sheet">
      <table class="rejections">
        <Columns text={[t('Row'), t('Why it cannot be read')]} />
        <tbody>
          {rejections.slice(0, shown).map(({ row, code, reason }, i) => (
            <tr key={i}>
              <th scope="row">{row > 0 ? row : t('File')}</th>
              <td>
                <span class="badge bad">{causeOf(code)}</span> <span lang="en">{withoutFlags(reason)}</span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <ShowMore shown={shown} total={rejections.length} noun="row" onMore={() => setShown(4 * shown)} />
    </div>
  );
}

/** What became of each row, or would. The four figures add up to the file's rows. */
export function AccountOfRows({ account, isDone }: { account: Account; isDone: boolean }): JSX.Element {
  const { documents, deletes, repeatedIds, rejections, notices } = account;
  const figures: [label: string, rows: number][] = [
    [t('Documents'), documents - repeatedIds],
    [t('Edits of an earlier row with the same id'), repeatedIds],
    [t('Deletes'), deletes],
    [t('Cannot be read'), rejections.length],
  ];
  return (
    <div class="account">
      <dl class="figures">
        {figures.map(
          ([label, rows], i) =>
            (i === 0 || rows > 0) && (
              <Figure key={label} label={label}>
                {whole(rows)}
              </Figure>
            ),
        )}
      </dl>
      {notices.map(({ code, message }) => (
        <Caveat key={message}>
          {NOTICES[code] ? t(NOTICES[code]) : <span lang="en">{withoutFlags(message)}</span>}
        </Caveat>
      ))}
      {rejections.length > 0 && (
        <details open={isDone || documents + deletes === 0}>
          <summary>{t('The rows that cannot be read')}</summary>
          <Rejections rejections={rejections} />
        </details>
      )}
    </div>
  );
}
