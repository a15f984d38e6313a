import type { JSX } from 'preact';
import type { Preview } from '../../gateway/routes/upload-schemas.ts';
import { dateTime } from '../language/times.ts';
import { languageOf, type Message, t } from '../language/translate.tsx';
import { Check, type Choice, choicesOf, Select } from '../parts/fields.tsx';
import { Caveat, Columns } from '../parts/layout.tsx';
import type { Choices } from './dropped-files.ts';

const SHOWN_ROWS = 5;
const ENCODINGS: Record<string, Message> = {
  'utf-8': 'UTF-8',
  cp949: 'Korean (CP949)',
  'utf-16': 'UTF-16',
  'windows-1252': 'Western (Windows-1252)',
  shift_jis: 'Japanese (Shift JIS)',
  gb18030: 'Chinese (GB 18030)',
};
const ROLES = { title: 'Title', timestamp: 'Time', group: 'Group', id: 'Id', author: 'Author' } as const;
const DATE_ORDERS: Record<string, Message> = { '': 'As the server does', dmy: 'Day first', mdy: 'Month first' };

/** One parameter alone would be cut at its commas, and none would mean the server's setting. */
export const textField = (columns: readonly string[]): string[] => [...columns, ''];

export interface PreviewProps {
  readonly preview: Preview;
  readonly choices: Choices;
  onChoose(choices: Choices): void;
}

/** Another encoding or sheet has other columns, so the chosen ones are forgotten. */
function FileChoices({
  preview: { format, sheets, sheet, wrongEncoding },
  choices,
  onChoose,
}: PreviewProps): JSX.Element {
  return (
    <>
      <Caveat>
        {wrongEncoding &&
          t('The file is not in this encoding. Choose the one that it was saved in: for Korean Excel, that is CP949.')}
      </Caveat>
      {format !== 'xlsx' && format !== 'parquet' && (
        <Select
          label={t('Encoding')}
          value={choices.encoding ?? 'utf-8'}
          choices={choicesOf(ENCODINGS)}
          onChange={(encoding) => onChoose({ encoding })}
        />
      )}
      {sheets.length > 0 && (
        <Select
          label={t('Sheet')}
          value={sheet ?? ''}
          choices={sheets.map((name) => [name, name])}
          onChange={(next) => onChoose({ sheet: next })}
        />
      )}
    </>
  );
}

function ColumnChoices({ preview: { columns, fields, rejections }, choices, onChoose }: PreviewProps): JSX.Element {
  const names = [...new Set(columns)].filter(Boolean);
  const offered: Choice[] = [['', t('None')], ...names.map((name): Choice => [name, name])];
  const setText = (name: string, isText: boolean): void => {
    const text = [...new Set([...names, ...fields.text])].filter((each) =>
      each === name ? isText : fields.text.includes(each),
    );
    onChoose({ ...choices, textField: textField(text) });
  };
  return (
    <>
      {Object.entries(ROLES).map(([role, label]) => (
        <Select
          key={role}
          label={t(label)}
          value={fields[role as keyof typeof ROLES] ?? ''}
          choices={offered}
          onChange={(name) => onChoose({ ...choices, [`${role}Field`]: name })}
        />
      ))}
      {(choices.dateOrder || rejections.some(({ code }) => code === 'INVALID_TIMESTAMP')) && (
        <Select
          label={t('Dates such as 03/04/2026')}
          value={choices.dateOrder ?? ''}
          choices={choicesOf(DATE_ORDERS)}
          onChange={(order) => onChoose({ ...choices, dateOrder: (order || undefined) as Choices['dateOrder'] })}
        />
      )}
      <fieldset class="whole text-columns">
        <legend>{t('The text is in')}</legend>
        {names.map((name) => (
          <Check
            key={name}
            label={name}
            checked={fields.text.includes(name)}
            onChange={(checked) => setText(name, checked)}
          />
        ))}
      </fieldset>
    </>
  );
}

function FirstRows({ columns, rows, fields }: Preview): JSX.Element {
  const roleOf = (name: string): string | undefined => {
    const role = Object.entries(ROLES).find(([each]) => fields[each as keyof typeof ROLES] === name);
    return fields.text.includes(name) ? t('Text') : role && t(role[1]);
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="sheet" tabIndex={0} aria-label={t('The first rows')}>
      <table class="first-rows">
        <thead>
          <tr>
            <th scope="col">{t('Row')}</th>
            {columns.map((name, i) => (
              <th key={i} scope="col">
                {name} <span class={roleOf(name) ? 'badge' : 'badge quiet'}>{roleOf(name) ?? t('not read')}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, SHOWN_ROWS).map(({ row, cells }) => (
            <tr key={row}>
              <th scope="row">{row}</th>
              {columns.map((name, i) => (
                <td key={i} class={roleOf(name) ? undefined : 'unread'} lang={languageOf(cells[i] ?? '')}>
                  <span>{cells[i]}</span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** Shows above all whether the times were read as they were meant. */
function FirstDocuments({ sample }: Pick<Preview, 'sample'>): JSX.Element {
  return (
    <div class="sheet">
      <table class="first-documents">
        <Columns text={[t('Row'), t('As a document')]} />
        <tbody>
          {sample.slice(0, 2).map(({ row, title, text, group, timestamp }) => (
            <tr key={row}>
              <th scope="row">{row || ''}</th>
              <td lang={languageOf(`${title}${text}`)}>
                <strong>{title}</strong>
                <p class="snippet">{text}</p>
                <p class="meta">
                  {group && <span class="group">{group}</span>}
                  <span>{timestamp ? dateTime(timestamp) : t('dated when it is imported')}</span>
                </p>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function FilePreview(props: PreviewProps): JSX.Element {
  const { preview } = props;
  const hasColumns = preview.columns.length > 0;
  return (
    <>
      <div class="choices">
        <FileChoices {...props} />
        {hasColumns && !preview.wrongEncoding && <ColumnChoices {...props} />}
      </div>
      {hasColumns && <FirstRows {...preview} />}
      {preview.sample.length > 0 && <FirstDocuments sample={preview.sample} />}
    </>
  );
}
