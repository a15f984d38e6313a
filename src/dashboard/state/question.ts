import { useEffect, useState } from 'preact/hooks';
import { type RequestError, request } from './api.ts';
import type { Resource } from './resource.ts';

const TYPING_PAUSE_MS = 250;

/** Asks once the user has paused typing. With a `body` it posts. The last answer stays until the next one comes. */
export function useQuestion<T>(path: string | undefined, body?: string): Resource<T> {
  const [state, setState] = useState<Resource<T>>({});
  useEffect(() => {
    if (path === undefined) return setState({});
    const changed = new AbortController();
    const { signal } = changed;
    const ask = (): Promise<unknown> =>
      request<T>(path, { method: body === undefined ? 'GET' : 'POST', body, signal }).then(
        (data) => setState({ data }),
        (error: RequestError) => signal.aborted || setState({ error }),
      );
    const timer = setTimeout(ask, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      changed.abort();
    };
  }, [path, body]);
  return state;
}
