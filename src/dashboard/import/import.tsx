import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { MAX_BODY_BYTES } from '../../gateway/http/protocol.ts';
import type { Account, Preview } from '../../gateway/routes/upload-schemas.ts';
import { count } from '../language/numbers.ts';
import { rich, t } from '../language/translate.tsx';
import { Card, Heading, Problem } from '../parts/layout.tsx';
import { useWriting } from '../parts/writing.tsx';
import { linkTo } from '../state/router.ts';
import { AccountOfRows } from './account.tsx';
import type { Choices, DroppedFile, DroppedFiles } from './dropped-files.ts';
import { FilePreview, textField } from './preview.tsx';

const LIMIT = `${MAX_BODY_BYTES / 2 ** 20} MiB`;
const TITLE_NAME = /^(제목|headline|subject)$/i;

interface FileProps {
  readonly entry: DroppedFile;
  update(change: Partial<DroppedFile>): void;
}

/** For a file in which the server's settings find no text. The preview shows them, and the user can change them. */
function suggestedColumns({ fields, columns, suggestedText, wrongEncoding }: Preview): Choices | undefined {
  if (fields.text.length > 0 || !suggestedText || wrongEncoding) return undefined;
  const title = fields.title ?? columns.find((name) => name !== suggestedText && TITLE_NAME.test(name));
  return { textField: textField([suggestedText]), titleField: title };
}

function Pending({ entry: { file, choices }, update }: FileProps): JSX.Element {
  const [preview, setPreview] = useState<Preview | undefined>(undefined);
  const [reading, storing] = [useWriting(), useWriting()];
  const given = Object.entries({ name: file.name, ...choices });
  const query = new URLSearchParams(
    given.flatMap(([name, values = []]) => [values].flat().map((value) => [name, value])),
  );
  const upload = { method: 'POST', body: file };
  useEffect(() => {
    reading.send<Preview>(`documents/preview?${query}`, upload, (answer) => {
      const suggested = choices.textField === undefined && suggestedColumns(answer);
      if (suggested) update({ choices: { ...choices, ...suggested } });
      else setPreview(answer);
    });
  }, [choices]);
  const store = (): void =>
    storing.send<Account>(`documents?partial=true&${query}`, upload, (account) => update({ account }));
  const isCurrent = !reading.isBusy && !reading.failure;
  return (
    <div class="card-body">
      {preview && <FilePreview preview={preview} choices={choices} onChoose={(next) => update({ choices: next })} />}
      {reading.failure ?? (!preview && <p class="loading">{t('Reading the file…')}</p>)}
      {preview && !(preview.wrongEncoding && preview.accepted === 0) && (
        <AccountOfRows account={preview} isDone={false} />
      )}
      {preview && preview.accepted > 0 && (
        <div class="buttons">
          <button type="button" class="primary" disabled={!isCurrent || storing.isBusy} onClick={store}>
            {storing.isBusy ? t('Sending…') : t('Import {rows}', { rows: count(preview.accepted, 'row') })}
          </button>
          <span class="note">{t('Nothing is stored until you do.')}</span>
        </div>
      )}
      {storing.failure}
    </div>
  );
}

function Imported({ account }: { account: Account }): JSX.Element {
  return (
    <div class="card-body">
      <p class="meta done" role="status">
        <span class="badge good">{t('Imported')}</span>
        <a href={linkTo('feed')}>{t('Open the feed')}</a>
        {account.rejected > 0 && <a href={linkTo('dead-letters')}>{t('See the dead letters')}</a>}
      </p>
      <AccountOfRows account={account} isDone />
    </div>
  );
}

function FileCard({ entry, dropped }: { entry: DroppedFile; dropped: DroppedFiles }): JSX.Element {
  const { key, file, account } = entry;
  const close = (
    <button type="button" onClick={() => dropped.remove(key)}>
      {account ? t('Close') : t('Cancel')}
    </button>
  );
  return (
    <Card title={file.name} aside={close}>
      {file.size > MAX_BODY_BYTES ? (
        <Problem>{rich('The file is over {limit}. Send it with `termstream produce`.', { limit: LIMIT })}</Problem>
      ) : account ? (
        <Imported account={account} />
      ) : (
        <Pending entry={entry} update={(change) => dropped.update(key, change)} />
      )}
    </Card>
  );
}

export function ImportView({ dropped }: { dropped: DroppedFiles }): JSX.Element {
  const choose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    dropped.add(input.files ?? []);
    input.value = '';
  };
  return (
    <>
      <Heading title={t('Import')} note={t('Add files to the stream. You see a preview first.')} />
      <div class="stack uploads">
        <label class={dropped.list.length > 0 ? 'drop-zone small' : 'drop-zone'}>
          <input type="file" multiple onChange={choose} />
          <strong>{t('Drop files anywhere, or choose them')}</strong>
          <span class="note">
            {t('Excel, CSV, JSON, JSON Lines, Parquet, RSS or text, up to {limit} each', { limit: LIMIT })}
          </span>
        </label>
        {dropped.list.map((entry) => (
          <FileCard key={entry.key} entry={entry} dropped={dropped} />
        ))}
      </div>
    </>
  );
}
