import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { compact } from '../language/numbers.ts';

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export interface ChartBar {
  readonly value: number;
  readonly isMarked: boolean;
}

interface BarsProps<B> {
  readonly bars: readonly B[];
  /** Fewer bars than this leave room, rather than grow wide. */
  readonly leastSlots?: number;
}

export interface BarChartProps<B> extends BarsProps<B> {
  readonly label: string;
  /** When the bar is, and what it counts. */
  describe(bar: B): [when: string, what: string];
  /** The bar that is read out until another is chosen. By default it is the highest. */
  readonly first?: number;
  /** For a click, or Enter. */
  onOpen?(bar: B): void;
}

function Bars({ bars, leastSlots = 24, chosen }: BarsProps<ChartBar> & { chosen?: number }): JSX.Element {
  const most = Math.max(1, ...bars.map(({ value }) => value));
  return (
    <div class={bars.length > 60 ? 'bars dense' : 'bars'} style={{ '--slots': Math.max(bars.length, leastSlots) }}>
      {bars.map(({ value, isMarked }, i) => (
        <span
          key={i}
          class={`${isMarked && value > 0 ? 'marked' : ''} ${i === chosen ? 'chosen' : ''}`}
          style={{ '--height': `${(100 * value) / most}%` }}
        />
      ))}
    </div>
  );
}

/** Only a shape. The numbers stand beside it, or one link away. */
export function Sparkline(props: BarsProps<ChartBar>): JSX.Element {
  return (
    <div class="sparkline" aria-hidden="true">
      <Bars {...props} />
    </div>
  );
}

/** One bar's date and value always stand above it. A mouse, a finger or the arrow keys choose which. */
export function BarChart<B extends ChartBar>(props: BarChartProps<B>): JSX.Element | null {
  const { bars, label, describe, onOpen } = props;
  const [picked, setPicked] = useState<number | undefined>(undefined);
  if (bars.length === 0) return null;
  const within = (index: number): number => Math.max(Math.min(index, bars.length - 1), 0);
  const most = Math.max(...bars.map(({ value }) => value));
  const chosen = within(picked ?? props.first ?? bars.findLastIndex(({ value }) => value === most));
  const [when, what] = describe(bars[chosen]);
  const indexAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = (
      (currentTarget as Element).querySelector('.bars > span') as Element
    ).getBoundingClientRect();
    const { right } = (
      (currentTarget as Element).querySelector('.bars > :last-child') as Element
    ).getBoundingClientRect();
    return within(Math.floor(((clientX - left) / Math.max(right - left, width)) * bars.length));
  };
  const press = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') onOpen?.(bars[chosen]);
    if (!Object.hasOwn(STEPS, event.key)) return;
    event.preventDefault();
    setPicked(within(chosen + STEPS[event.key]));
  };
  return (
    <figure class={onOpen ? 'bar-chart opens' : 'bar-chart'}>
      <figcaption>
        <span>{when}</span> <strong>{what}</strong>
      </figcaption>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={bars.length - 1}
        aria-valuenow={chosen}
        aria-valuetext={`${when}: ${what}`}
        onKeyDown={press}
        onPointerDown={(event) => setPicked(indexAt(event))}
        onPointerMove={(event) => setPicked(indexAt(event))}
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setPicked(undefined)}
        onClick={(event) => onOpen?.(bars[indexAt(event)])}
      >
        <span class="scale">{compact(most)}</span>
        <Bars bars={bars} leastSlots={props.leastSlots ?? 1} chosen={chosen} />
      </div>
      <p class="axis">
        <span>{describe(bars[0])[0]}</span>
        {bars.length > 1 && <span>{describe(bars[bars.length - 1])[0]}</span>}
      </p>
    </figure>
  );
}
