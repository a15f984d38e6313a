import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Message, t } from '../language/translate.tsx';

export type Choice = readonly [value: string, label: string];

export function choicesOf(labels: Record<string, Message>): Choice[] {
  return Object.entries(labels).map(([value, label]) => [value, t(label)]);
}

export interface FieldProps {
  readonly label: string;
  readonly value: string;
  onChange(value: string): void;
}

/** A value that is not among the choices is shown as it is. */
export function Select({ label, value, choices, onChange }: FieldProps & { choices: readonly Choice[] }): JSX.Element {
  const all = choices.some(([known]) => known === value) ? choices : [[value, value], ...choices];
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {all.map(([choice, name]) => (
          <option key={choice} value={choice}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** For an input's `ref`. It is set only when `value` changes, so that a redraw never undoes what is being typed. */
export function useInputValue(value: string): { current: HTMLInputElement | null } {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current && input.current.value !== value) input.current.value = value;
  }, [value]);
  return input;
}

export function DateField({ label, value, onChange }: FieldProps): JSX.Element {
  const input = useInputValue(value);
  // While a year is typed, the browser reports 0002, 0020 and 0202 as well.
  const change = ({ currentTarget: { value, validity } }: { currentTarget: HTMLInputElement }): void => {
    if (validity.valid) onChange(value);
  };
  const hour = value.includes('T') ? 'T00:00' : '';
  const limits = { min: `1000-01-01${hour}`, max: `9999-12-31${hour}` };
  return (
    <label class="field date">
      <span>{label}</span>
      <input ref={input} type={hour ? 'datetime-local' : 'date'} {...limits} onChange={change} />
    </label>
  );
}

export function Check(props: { label: string; checked: boolean; onChange(checked: boolean): void }): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={({ currentTarget }) => props.onChange(currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function Tabs(props: {
  label: string;
  choices: readonly Choice[];
  chosen: string;
  linkOf(value: string): string;
}): JSX.Element {
  return (
    <nav class="tabs" aria-label={props.label}>
      {props.choices.map(([value, label]) => (
        <a key={value} href={props.linkOf(value)} aria-current={value === props.chosen ? 'true' : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}

/** For `onSubmit`. The page never lets the browser send a form. */
export function submitting(handle: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    handle();
  };
}
