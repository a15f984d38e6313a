import { useEffect, useRef, useState } from 'preact/hooks';
import { type RequestError, request } from './api.ts';
import { address } from './router.ts';

const TIMEOUT_MS = 6000;
const RETRY_MS = 1500;
const REMEMBERED_ANSWERS = 20;
/** After a slow answer the page waits this many times as long, so that it never keeps a busy gateway busy. */
const REST_FACTOR = 4;
const MOST_REST_MS = 10_000;

export interface Resource<T> {
  /** The last answer. It stays through a failure, marked as stale, unless the thing is gone. */
  readonly data?: T;
  readonly error?: RequestError;
}

export interface Reloadable<T> extends Resource<T> {
  reload(): void;
}

export interface Polling {
  readonly everyMs?: number;
  /** While this is true, the shown data is not replaced. */
  readonly isHeld?: () => boolean;
}

/** The latest answers by path, so that Back shows a view as it was left. */
const answers = new Map<string, unknown>();

export function forgetAnswers(): void {
  answers.clear();
}

function remember(path: string, answer: unknown): void {
  answers.delete(path);
  answers.set(path, answer);
  if (answers.size > REMEMBERED_ANSWERS) answers.delete(answers.keys().next().value as string);
}

/** Loads a path, and again at intervals while the tab is visible. One request runs at a time, however slow. */
export function useApi<T>(path: string | undefined, { everyMs, isHeld }: Polling = {}): Reloadable<T> {
  const [state, setState] = useState<Resource<T> & { path?: string }>({});
  const [reloads, setReloads] = useState(0);
  const held = useRef(isHeld);
  held.current = isHeld;
  const isOwn = state.path === path;
  const earlier = !isOwn && path !== undefined && address().isReturn ? (answers.get(path) as T) : undefined;
  useEffect(() => {
    if (path === undefined) return;
    let isLeft = false;
    let timer: number | undefined;
    let isShown = earlier !== undefined;
    if (isShown) setState({ path, data: earlier });
    const isWanted = (): boolean => !isLeft && !(isShown && (document.hidden || held.current?.()));
    const load = async (): Promise<void> => {
      let waitMs = everyMs;
      const began = Date.now();
      try {
        const signal = AbortSignal.timeout(isShown ? TIMEOUT_MS : 5 * TIMEOUT_MS);
        const data = isWanted() ? await request<T>(path, { signal }) : undefined;
        if (data !== undefined && isWanted()) {
          remember(path, data);
          setState({ path, data });
        }
        if (waitMs && isShown) waitMs = Math.max(waitMs, Math.min(REST_FACTOR * (Date.now() - began), MOST_REST_MS));
        isShown = true;
      } catch (cause) {
        const error = cause as RequestError;
        const isGone = error.status === 404;
        if (isGone) answers.delete(path);
        if (isWanted()) setState((was) => ({ path, data: was.path === path && !isGone ? was.data : undefined, error }));
        waitMs = error.status === 400 ? undefined : (waitMs ?? RETRY_MS);
      }
      if (waitMs !== undefined && !isLeft) timer = window.setTimeout(load, waitMs);
    };
    void load();
    return () => {
      isLeft = true;
      clearTimeout(timer);
    };
  }, [path, everyMs, reloads]);
  return { ...(isOwn ? state : { data: earlier }), reload: () => setReloads((n) => n + 1) };
}
