import { useLayoutEffect } from 'preact/hooks';

/** Hears single keys that are pressed outside a field. `handle` says whether it took the key. */
export function useShortcut(handle: (key: string) => boolean): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).matches('input, textarea, select');
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      // With a Korean layout, a letter's key reports another character.
      const isLetter = /^Key[A-Z]$/.test(event.code) && /\P{ASCII}/u.test(event.key);
      if (handle(isLetter ? event.code[3].toLowerCase() : event.key)) event.preventDefault();
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, [handle]);
}
