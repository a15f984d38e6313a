import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { languageOf, t } from '../language/translate.tsx';
import type { Resource } from '../state/resource.ts';

interface Titled {
  readonly title: string;
  readonly children?: ComponentChildren;
}

export function Heading({ title, note, children }: Titled & { note?: ComponentChildren }): JSX.Element {
  useEffect(() => {
    document.title = `${title} · termstream`;
  }, [title]);
  return (
    <header class="heading">
      <div>
        <h1 lang={languageOf(title)}>{title}</h1>
        {note && <p class="note">{note}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </header>
  );
}

export function Card({ title, aside, children }: Titled & { aside?: ComponentChildren }): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <div class="aside note">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Titled): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** For a view that has nothing else to show. */
export function EmptyCard(props: Titled): JSX.Element {
  return (
    <div class="card">
      <Empty {...props} />
    </div>
  );
}

/** A table's head: the columns of text, and then those of numbers. */
export function Columns({ text, numbers = [] }: { text: string[]; numbers?: string[] }): JSX.Element {
  return (
    <thead>
      <tr>
        {[...text, ...numbers].map((name, i) => (
          <th key={i} scope="col" class={i < text.length ? undefined : 'number'}>
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}

export function Problem({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="problem" role="alert">
      {children}
    </p>
  );
}

/** Says what is missing from the numbers beside it. The gateway's sentences are in English. */
export function Caveat({ children }: { children: ComponentChildren }): JSX.Element | null {
  return children ? <p class="caveat">{children}</p> : null;
}

/** Shows a resource, dimmed if it can no longer be refreshed, or else why there is none. */
export function Loaded<T>({
  of,
  children,
}: {
  of: Resource<T>;
  children: (data: T) => ComponentChildren;
}): JSX.Element {
  if (of.data !== undefined) return <div class={of.error ? 'loaded stale' : 'loaded'}>{children(of.data)}</div>;
  // A gateway that is still loading answers 503, and is asked again. In an outage, the banner has the cause.
  if (!of.error || of.error.status === 503) return <p class="loading">{t('Loading…')}</p>;
  return <Problem>{of.error.message}</Problem>;
}

export function Bar({ share }: { share: number }): JSX.Element {
  return (
    <span class="bar" aria-hidden="true">
      <span style={{ width: `${100 * Math.min(Math.abs(share) || 0, 1)}%` }} />
    </span>
  );
}

export function Figure({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="figure">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export type Tone = 'good' | 'warn' | 'bad' | 'quiet';

export function Light({ tone, children }: { tone: Tone; children: string }): JSX.Element {
  return <span class={`light ${tone}`}>{children}</span>;
}
