import { useEffect, useState } from 'preact/hooks';
import { enterPlace } from './places.ts';

/** What the address says: `#/view/subject?parameters`. It lies in the hash, so the page works under any path. */
export interface Address {
  readonly view: string;
  readonly subject: string | undefined;
  readonly parameters: Readonly<Record<string, string | undefined>>;
  /** All values of a parameter that is given several times. */
  all(name: string): string[];
  /** Whether Back or Forward led here. */
  readonly isReturn: boolean;
}

/** Empty values are left out. */
export type Parameters = Record<string, string | number | readonly string[] | undefined>;

export function withQuery(path: string, parameters: Parameters): string {
  const given = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value ? [[name, String(value)]] : [])),
  );
  return given.length > 0 ? `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(given)}` : path;
}

export function linkTo(view: string, parameters: Parameters = {}): string {
  return withQuery(`#/${view}`, parameters);
}

export function subjectLink(view: string, subject: string, parameters: Parameters = {}): string {
  return linkTo(`${view}/${encodeURIComponent(subject.toWellFormed())}`, parameters);
}

/** The present address with other parameters. A list then starts from its first page, unless they name another. */
export function changed(parameters: Parameters): string {
  const [path] = (location.hash || '#/').split('?');
  return withQuery(path, { ...current.parameters, after: undefined, page: undefined, ...parameters });
}

export function go(link: string): void {
  location.hash = link;
}

/** Changes the address without adding a step for Back. */
export function replaceAddress(link: string): void {
  // The user may have gone to another view, which `hashchange` has yet to report.
  if (location.hash.split('?')[0] !== link.split('?')[0]) return;
  history.replaceState(history.state, '', link);
  publish(current.isReturn);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function readAddress(isReturn: boolean): Address {
  const [, view = '', subject, query] = /^#\/([^/?]*)(?:\/([^?]+))?(?:\?(.*))?/.exec(location.hash) ?? [];
  const given = new URLSearchParams(query);
  const all = (name: string): string[] => given.getAll(name);
  return { view, subject: subject && decoded(subject), parameters: Object.fromEntries(given), all, isReturn };
}

let current = readAddress(enterPlace(true));
let notify: ((address: Address) => void) | undefined;

function publish(isReturn: boolean): void {
  current = readAddress(isReturn);
  notify?.(current);
}

addEventListener('hashchange', () => {
  const [before, next] = [current, readAddress(false)];
  const isSamePage = before.view === next.view && before.subject === next.subject;
  publish(enterPlace(!isSamePage || before.parameters.page !== next.parameters.page));
});

export function address(): Address {
  return current;
}

/** For the root alone, which draws everything again when the address changes. */
export function useAddress(): Address {
  const [, setAddress] = useState(current);
  useEffect(() => {
    notify = setAddress;
    setAddress(current);
  }, []);
  return current;
}
