import type { JSX } from 'preact';
import { t } from '../language/translate.tsx';

const KEY = 'termstream-theme';
const { style } = document.documentElement;
style.colorScheme = localStorage.getItem(KEY) ?? '';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** Calls `listener` whenever the colours change. Returns the way to stop. */
export function onThemeChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ['style'] });
  systemIsDark.addEventListener('change', listener);
  return () => {
    observer.disconnect();
    systemIsDark.removeEventListener('change', listener);
  };
}

/** Choosing what the system has anyway goes back to following the system. */
function toggle(): void {
  const system = systemIsDark.matches ? 'dark' : 'light';
  const next = (style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  style.colorScheme = next === system ? '' : next;
  localStorage.setItem(KEY, style.colorScheme);
}

export function ThemeButton(): JSX.Element {
  return (
    <button type="button" class="plain" onClick={toggle} title={t('Light or dark')} aria-label={t('Light or dark')}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="10" cy="10" r="7" />
        <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
      </svg>
    </button>
  );
}
