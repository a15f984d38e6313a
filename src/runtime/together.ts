import { setMaxListeners } from 'node:events';

/** Runs the parts until `signal` aborts or one of them ends. It waits for all, and then throws the first failure. */
export async function runTogether(
  signal: AbortSignal,
  parts: readonly ((signal: AbortSignal) => Promise<void>)[],
): Promise<void> {
  const end = new AbortController();
  const ended = AbortSignal.any([signal, end.signal]);
  setMaxListeners(10 * parts.length, ended);
  const runs = parts.map((part) => part(ended).finally(() => end.abort()));
  await Promise.allSettled(runs);
  await Promise.all(runs);
}
