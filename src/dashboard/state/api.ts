import type { Right } from '../../gateway/http/access.ts';
import type { ApiError } from '../../gateway/routes/schemas.ts';
import { t } from '../language/translate.tsx';

/** `status` is 0 when there was no answer. */
export class RequestError extends Error {
  readonly status: number;
  /** The gateway's own account of it. */
  readonly answer: ApiError['error'] | undefined;

  constructor(status: number, message: string, answer?: ApiError['error']) {
    super(message);
    this.status = status;
    this.answer = answer;
  }
}

const keyOf = (right: Right): string => `termstream-${right}-token`;

/** Tokens last as long as the tab, and never enter a URL. */
export function saveToken(right: Right, token: string): void {
  sessionStorage.setItem(keyOf(right), token);
}

export function forgetTokens(): void {
  sessionStorage.removeItem(keyOf('read'));
  sessionStorage.removeItem(keyOf('write'));
}

export function hasToken(right: Right): boolean {
  return sessionStorage.getItem(keyOf(right)) !== null;
}

/** A browser would take `.` and `..` out of a path, so those go in the query. */
export function pathOf(route: string, parameter: string, value: string): string {
  return `${route}/${/^\.\.?$/.test(value) ? `?${parameter}=` : ''}${encodeURIComponent(value)}`;
}

/** Fails only with a `RequestError`. */
export async function request<T>(path: string, init: RequestInit = {}, right: Right = 'read'): Promise<T> {
  const token = sessionStorage.getItem(keyOf(right));
  const headers = { ...init.headers, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { ...init, headers }).catch(() => {
    throw new RequestError(0, t('The gateway does not answer.'));
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer;
  if (response.ok) throw new RequestError(0, t('The answer was cut short.'));
  const { status } = response;
  const { error }: Partial<ApiError> = answer ?? {};
  throw new RequestError(status, error?.message ?? t('The gateway answered {status}.', { status }), error);
}
