import { type ComponentChild, Fragment, type JSX } from 'preact';
import { KOREAN } from './korean/index.ts';

/** A message is its English text. It has `{name}` for a value, and backticks around code. */
export type Message = keyof typeof KOREAN;
export type Language = 'en' | 'ko';

const KEY = 'termstream-language';

function preferred(): Language {
  const wanted = [localStorage.getItem(KEY) ?? '', ...navigator.languages].map((tag) => tag.split('-')[0]);
  return wanted.find((each) => each === 'en' || each === 'ko') ?? 'en';
}

/** It is kept in the page's own `lang`, which also tells fonts and screen readers. */
export function language(): Language {
  return document.documentElement.lang as Language;
}

export function chooseLanguage(next: Language): void {
  localStorage.setItem(KEY, next);
  document.documentElement.lang = next;
}

document.documentElement.lang = preferred();

export function t(message: Message, values: Record<string, string | number> = {}): string {
  const text: string = language() === 'ko' ? KOREAN[message] : message;
  return text.replace(/\{(\w+)\}/g, (slot, name) => String(values[name] ?? slot));
}

/** As `t`, for a message with code in it, or with elements as its values. */
export function rich(message: Message, values: Record<string, ComponentChild> = {}): JSX.Element {
  const parts = t(message).split(/(`[^`]+`|\{\w+\})/);
  const shown = (part: string): ComponentChild =>
    part[0] === '`' ? <code>{part.slice(1, -1)}</code> : values[part.slice(1, -1)];
  return <Fragment>{parts.map((part, i) => (i % 2 === 0 ? part : shown(part)))}</Fragment>;
}

/** Of a user's text. It lets the browser choose Korean fonts and line breaks, and a screen reader its voice. */
export function languageOf(text: string): Language | undefined {
  if (/\p{Script=Hangul}/u.test(text)) return 'ko';
  return language() === 'ko' && /[a-z]{2}/i.test(text) ? 'en' : undefined;
}
