import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { onThemeChange } from '../frame/theme.tsx';
import { clock } from '../language/times.ts';

const HEIGHT = 140;
const LABEL_HALF_WIDTH = 18;
const LEAST_SPAN_SECONDS = 20;

export interface Line {
  readonly label: string;
  /** A null breaks the line. */
  readonly values: readonly (number | null)[];
}

export interface TimeChartProps {
  /** Epoch milliseconds. */
  readonly times: readonly number[];
  readonly lines: readonly Line[];
  readonly format: (value: number) => string;
}

/** A canvas knows no CSS variables, so they are resolved through an element whenever it is drawn. */
function colorOf(element: HTMLElement, variable: string, alpha = 1): () => string {
  return () => {
    element.style.color = `var(${variable})`;
    return getComputedStyle(element).color.replace(')', alpha < 1 ? `, ${alpha})` : ')');
  };
}

/** A label that the right edge would cut is left out. */
function timeLabels(chart: uPlot, ticks: number[], _axis: number, _space: number, step: number): string[] {
  const last = chart.posToVal(chart.bbox.width / devicePixelRatio - LABEL_HALF_WIDTH, 'x');
  return ticks.map((tick) => (tick > last ? '' : clock(tick * 1000).slice(0, step < 60 ? 8 : 5)));
}

function optionsFor(element: HTMLElement, tip: HTMLElement, { lines, format }: TimeChartProps): uPlot.Options {
  const font = `11px ${getComputedStyle(element).fontFamily}`;
  const axis = { font, stroke: colorOf(element, '--muted'), ticks: { show: false }, gap: 4 };
  const describe = ({ data: [times, ...rest], cursor: { idx } }: uPlot): string => {
    if (idx === null || idx === undefined) return '';
    const values = rest.map((line) => line[idx]).map((value) => (typeof value === 'number' ? format(value) : '–'));
    return `${clock(times[idx] * 1000)}  ${values.join(' · ')}`;
  };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [12, 6, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    scales: {
      x: { range: (_, min, max) => [Math.min(min, max - LEAST_SPAN_SECONDS), max] },
      y: { range: (_, _min, max) => [0, Math.max(1.1 * max || 0, 1)] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        space: 84,
        grid: { show: false },
        values: timeLabels,
      },
      {
        ...axis,
        size: 46,
        space: 28,
        grid: { stroke: colorOf(element, '--line'), width: 1 },
        values: (_, ticks) => ticks.map(format),
      },
    ],
    series: [
      {},
      ...lines.map((_, i) => ({
        stroke: colorOf(element, `--series-${i + 1}`),
        fill: i === 0 ? colorOf(element, '--series-1', 0.12) : undefined,
        width: 1.75,
        points: { show: false },
      })),
    ],
    hooks: { setCursor: [(chart) => tip.replaceChildren(describe(chart))] },
  };
}

export function TimeChart(props: TimeChartProps): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const tip = useRef<HTMLSpanElement>(null);
  const chart = useRef<uPlot | undefined>(undefined);
  useLayoutEffect(() => {
    const element = holder.current as HTMLElement;
    const plot = new uPlot(optionsFor(element, tip.current as HTMLElement, props), undefined, element);
    const observer = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    chart.current = plot;
    const stopRedrawing = onThemeChange(() => plot.redraw(true, true));
    return () => {
      stopRedrawing();
      observer.disconnect();
      plot.destroy();
    };
  }, []);
  useLayoutEffect(() => {
    chart.current?.setData([props.times.map((time) => time / 1000), ...props.lines.map(({ values }) => [...values])]);
  });
  return (
    <div class="time-chart" role="img" aria-label={props.lines.map(({ label }) => label).join(', ')}>
      <div ref={holder} />
      <span class="tip" ref={tip} />
    </div>
  );
}
