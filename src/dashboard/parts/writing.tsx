import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Right } from '../../gateway/http/access.ts';
import { t } from '../language/translate.tsx';
import { hasToken, type RequestError, request, saveToken } from '../state/api.ts';
import { forgetAnswers } from '../state/resource.ts';
import { submitting } from './fields.tsx';
import { Problem } from './layout.tsx';

export function TokenForm({ right, onSaved }: { right: Right; onSaved(): void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const save = (): void => {
    saveToken(right, input.current?.value.trim() ?? '');
    onSaved();
  };
  return (
    <form class="token-form" onSubmit={submitting(save)}>
      <label class="field">
        <span>{right === 'read' ? t('Read token') : t('Write token')}</span>
        <input ref={input} type="password" autocomplete="off" pattern="\s*[!-~]+\s*" required />
      </label>
      <button type="submit" class="primary">
        {t('Continue')}
      </button>
      {hasToken(right) && <Problem>{t('The gateway refused the last token.')}</Problem>}
    </form>
  );
}

export interface Writing {
  readonly isBusy: boolean;
  /** Why the last request failed. If it lacked the write token, this asks for one and sends it again. */
  readonly failure: JSX.Element | undefined;
  /** The answer to a request that a later one has followed is dropped. */
  send<T>(path: string, init: RequestInit, onDone: (answer: T) => void): void;
}

/** For requests that need the write token. */
export function useWriting(): Writing {
  const [state, setState] = useState<Omit<Writing, 'send'>>({ isBusy: false, failure: undefined });
  const latest = useRef(0);
  function send<T>(path: string, init: RequestInit, onDone: (answer: T) => void): void {
    const own = ++latest.current;
    setState({ isBusy: true, failure: undefined });
    const succeed = (answer: T): void => {
      forgetAnswers();
      if (own !== latest.current) return;
      setState({ isBusy: false, failure: undefined });
      onDone(answer);
    };
    const fail = ({ status, message }: RequestError): void => {
      const asking = <TokenForm right="write" onSaved={() => send(path, init, onDone)} />;
      const failure = status === 401 ? asking : <Problem>{message}</Problem>;
      if (own === latest.current) setState({ isBusy: false, failure });
    };
    request<T>(path, init, 'write').then(succeed, fail);
  }
  return { ...state, send };
}
