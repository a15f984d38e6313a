export type Row = Record<string, string | number | undefined>;

/** Three significant digits: no benchmark here repeats better than that. */
export function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

/** Markdown that also lines up on a terminal. A column that no row fills is left out. */
export function markdownTable(rows: readonly Row[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))]
    .filter((name) => rows.some((row) => row[name] !== undefined))
    .map((name) => {
      const cells = rows.map(({ [name]: value = '' }) => (typeof value === 'number' ? figure(value) : value));
      const width = Math.max(4, name.length, ...cells.map((cell) => cell.length));
      return rows.some((row) => typeof row[name] === 'number')
        ? [name, `${'-'.repeat(width - 1)}:`, ...cells].map((cell) => cell.padStart(width))
        : [name, '-'.repeat(width), ...cells].map((cell) => cell.padEnd(width));
    });
  return columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`).join('\n');
}

export function verdict(goal: string, met: boolean): string {
  return `${goal}: ${met ? 'met' : 'MISSED'}`;
}

/** Ten times the work, and room for caches that no longer hold it. */
const MOST_GROWTH = 15;

/** For the time at ten times the size, as a multiple of the usual time. */
export function growthVerdict(growth: number): string {
  return verdict(`under ${MOST_GROWTH}`, growth < MOST_GROWTH);
}
