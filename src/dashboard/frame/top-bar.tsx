import type { JSX } from 'preact';
import type { Stats } from '../../monitoring/stats.ts';
import { type Language, language, t } from '../language/translate.tsx';
import { submitting, useInputValue } from '../parts/fields.tsx';
import { forgetTokens, hasToken } from '../state/api.ts';
import type { Resource } from '../state/resource.ts';
import { address, go } from '../state/router.ts';
import { scopedLink } from '../state/scope.ts';
import { Brand } from './sidebar.tsx';
import { StatusLight } from './status.tsx';
import { ThemeButton } from './theme.tsx';

export interface TopBarProps {
  readonly stats: Resource<Stats>;
  readonly isLocked: boolean;
  readonly isMenuOpen: boolean;
  onMenu(): void;
  onLanguage(language: Language): void;
}

function SearchBox(): JSX.Element {
  const { view, parameters } = address();
  const { q = '', sort = undefined } = view === 'search' ? parameters : {};
  const input = useInputValue(q);
  const search = (): void => go(scopedLink('search', { q: input.current?.value.trim(), sort }));
  return (
    <search>
      <form onSubmit={submitting(search)}>
        <svg viewBox="0 0 20 20" aria-hidden="true">
          <path d="M14 8.5a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0M12.5 12.5L17 17" />
        </svg>
        <input
          ref={input}
          id="search"
          type="search"
          aria-label={t('Search')}
          aria-keyshortcuts="/"
          placeholder={t('Search the documents')}
          spellcheck={false}
        />
      </form>
    </search>
  );
}

function signOut(): void {
  forgetTokens();
  location.reload();
}

export function TopBar({ stats, isLocked, isMenuOpen, onMenu, onLanguage }: TopBarProps): JSX.Element {
  const [other, otherName]: [Language, string] = language() === 'ko' ? ['en', 'English'] : ['ko', '한국어'];
  return (
    <header class="top">
      <Brand />
      {!isLocked && <SearchBox />}
      <StatusLight stats={stats} />
      <div class="switches">
        {!isLocked && (hasToken('read') || hasToken('write')) && (
          <button type="button" class="plain" onClick={signOut}>
            {t('Sign out')}
          </button>
        )}
        <button type="button" class="plain" lang={other} onClick={() => onLanguage(other)}>
          {otherName}
        </button>
        <ThemeButton />
      </div>
      {!isLocked && (
        <button type="button" class="menu-button" aria-expanded={isMenuOpen} aria-controls="menu" onClick={onMenu}>
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d={isMenuOpen ? 'M5 5l10 10M15 5L5 15' : 'M3 5h14M3 10h14M3 15h14'} />
          </svg>
          {t('Menu')}
        </button>
      )}
    </header>
  );
}
