// The browser would restore the scroll position before a view has its data, so the page does that itself.

const PATIENCE_MS = 3000;

interface Place {
  readonly top: number;
  /** The address of the link that had the focus. */
  readonly link: string | null | undefined;
}

const places = new Map<number, Place>();
let entry: number | undefined;
let restoring = new AbortController();

history.scrollRestoration = 'manual';

/** Tries on each frame while the view grows, until it is there or the user moves. */
function restore({ top, link }: Place): void {
  const stop = restoring;
  for (const type of ['wheel', 'touchstart', 'keydown', 'pointerdown']) {
    addEventListener(type, () => stop.abort(), { signal: stop.signal, passive: true });
  }
  const deadline = Date.now() + PATIENCE_MS;
  const attempt = (): void => {
    if (stop.signal.aborted) return;
    scrollTo(0, top);
    if (Math.abs(scrollY - top) > 1 && Date.now() < deadline) return void requestAnimationFrame(attempt);
    const links = [...document.querySelectorAll<HTMLElement>('main a')];
    links.find((each) => each.getAttribute('href') === link)?.focus({ preventScroll: true });
    stop.abort();
  };
  requestAnimationFrame(attempt);
}

/** To be called when the address has changed and the old view still stands. Returns whether this is a way back. */
export function enterPlace(isOtherPage: boolean): boolean {
  const isFirst = entry === undefined;
  places.set(entry ?? 0, { top: scrollY, link: document.activeElement?.getAttribute('href') });
  restoring.abort();
  restoring = new AbortController();
  const known: number | undefined = history.state?.entry;
  entry = known ?? Math.random();
  if (known === undefined) history.replaceState({ entry }, '');
  const place = places.get(entry);
  if (place) restore(place);
  else if (isOtherPage && !isFirst) {
    scrollTo(0, 0);
    const isTyping = document.activeElement?.matches('input');
    if (!isTyping) document.querySelector('main')?.focus({ preventScroll: true });
  }
  return place !== undefined;
}
