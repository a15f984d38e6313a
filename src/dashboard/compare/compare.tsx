import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Comparable, DocumentList } from '../../gateway/routes/schemas.ts';
import { whole } from '../language/numbers.ts';
import { type Message, t } from '../language/translate.tsx';
import { Check, type Choice, choicesOf, type FieldProps, Select, Tabs, useInputValue } from '../parts/fields.tsx';
import { EmptyCard, Heading, Loaded } from '../parts/layout.tsx';
import { useApi } from '../state/resource.ts';
import { address, go, linkTo, replaceAddress } from '../state/router.ts';
import { endsOf, latestPeriods, PeriodFields, periodOf } from './period-fields.tsx';
import { type Question, Result } from './result.tsx';

const KINDS: Record<string, Message> = { documents: 'Documents', groups: 'Groups', periods: 'Periods' };
const METHODS: Record<string, Message> = {
  'log-odds': 'Log odds',
  'weighted-log-odds': 'Weighted log odds (z)',
  'tfidf-ratio': 'TF-IDF ratio',
};
const TOO_FEW: Record<string, Message> = {
  documents: 'Send at least two documents, and choose them here.',
  groups: 'Give documents a "group" field, such as their source or author. Two different groups can then be compared.',
  periods: 'Periods are made of trend windows, so documents must have arrived in at least two of those.',
};

/** Suggests the latest documents, and takes any id. */
function IdField({ label, value, choices, onChange }: FieldProps & { choices: readonly Choice[] }): JSX.Element {
  const list = `ids-${label.at(-1)}`;
  return (
    <label class="field">
      <span>{label}</span>
      <input ref={useInputValue(value)} list={list} onChange={({ currentTarget }) => onChange(currentTarget.value)} />
      <datalist id={list}>
        {choices.map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </datalist>
    </label>
  );
}

function Controls({ question, choices }: { question: Question; choices: readonly Choice[] }): JSX.Element {
  const { by, a, b, method, numbers } = question;
  const ask = (change: Partial<Question>): void => go(linkTo('compare', { ...question, ...change }));
  const withHours = `${a}${b}`.includes('T');
  const setHours = (wanted: boolean): void => ask({ a: periodOf(endsOf(a, wanted)), b: periodOf(endsOf(b, wanted)) });
  return (
    <div class="controls">
      {(['a', 'b'] as const).map((key) => {
        const side = key.toUpperCase();
        const field = { value: question[key], onChange: (value: string) => ask({ [key]: value }) };
        if (by === 'periods') return <PeriodFields key={key} label={side} withHours={withHours} {...field} />;
        if (by === 'documents')
          return <IdField key={key} label={`${t('Document')} ${side}`} choices={choices} {...field} />;
        return <Select key={key} label={`${t('Group')} ${side}`} choices={choices} {...field} />;
      })}
      <Select
        label={t('Method')}
        value={method}
        choices={choicesOf(METHODS)}
        onChange={(next) => ask({ method: next })}
      />
      {by === 'periods' && <Check label={t('With hours')} checked={withHours} onChange={setHours} />}
      <Check
        label={t('With numbers')}
        checked={numbers === 'true'}
        onChange={(checked) => ask({ numbers: String(checked) })}
      />
    </div>
  );
}

export function CompareView(): JSX.Element {
  const { parameters } = address();
  const by = Object.hasOwn(KINDS, parameters.by ?? '') ? (parameters.by as string) : 'groups';
  const comparable = useApi<Comparable>(by === 'documents' ? undefined : 'compare/choices', {
    everyMs: 2000,
    isHeld: (): boolean => offered.length > 1,
  });
  const recent = useApi<DocumentList>(by === 'documents' ? 'documents' : undefined);
  const { groups = [], windows = [] } = comparable.data ?? {};
  const choices: Choice[] =
    by === 'documents'
      ? (recent.data?.documents ?? []).map(({ id, title, excerpt }) => [id, title ?? excerpt ?? id])
      : groups.map(({ name, stories }) => [name, `${name} (${whole(stories)})`]);
  const offered = by === 'periods' ? latestPeriods(windows) : choices.map(([value]) => value);
  const a = parameters.a ?? offered.find((value) => value !== parameters.b);
  const b = parameters.b ?? offered.find((value) => value !== a);
  // With large sides, rare terms would fill the top of the plain log odds.
  const { method = by === 'documents' ? 'log-odds' : 'weighted-log-odds', numbers = 'false' } = parameters;
  const question = a && b ? { by, a, b, method, numbers } : undefined;
  const link = question && linkTo('compare', question);
  // The default sides change as documents arrive, so the address must name those that are shown.
  useEffect(() => {
    if (link && !(parameters.a && parameters.b)) replaceAddress(link);
  }, [link, parameters]);

  return (
    <>
      <Heading title={t('Compare')} note={t('The terms that set two documents, groups or periods apart.')}>
        <Tabs
          label={t('What to compare')}
          choices={choicesOf(KINDS)}
          chosen={by}
          linkOf={(kind) => linkTo('compare', { by: kind })}
        />
      </Heading>
      {question ? (
        <>
          <Controls question={question} choices={choices} />
          <Result key={link} question={question} />
        </>
      ) : (
        <Loaded<object> of={by === 'documents' ? recent : comparable}>
          {() => (
            <EmptyCard title={t('Nothing to compare yet')}>
              <p>{t(TOO_FEW[by])}</p>
            </EmptyCard>
          )}
        </Loaded>
      )}
    </>
  );
}
