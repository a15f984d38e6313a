// How a query was read, for people to check.

export type ReadingNode =
  | { kind: 'and' | 'or'; operands: ReadingNode[] }
  | { kind: 'not'; operand: ReadingNode }
  /** `terms` are the analyzer's. */
  | { kind: 'word' | 'phrase' | 'prefix'; text: string; terms: string[]; field?: 'title' }
  | { kind: 'group' | 'author'; text: string };

export interface Reading {
  /** A query that means the same, with every operator and parenthesis written out. */
  text: string;
  tree: ReadingNode;
  notes: string[];
}

export function quoted(text: string): string {
  return `"${text.replace(/["”\\]/g, '\\$&')}"`;
}

export function spellOut(node: ReadingNode, isNested = false): string {
  switch (node.kind) {
    case 'and':
    case 'or': {
      const text = node.operands.map((operand) => spellOut(operand, true)).join(` ${node.kind.toUpperCase()} `);
      return isNested ? `(${text})` : text;
    }
    case 'not':
      return `NOT ${spellOut(node.operand, true)}`;
    case 'group':
    case 'author':
      return `${node.kind}:${/^[^\s()"“]+$/.test(node.text) ? node.text : quoted(node.text)}`;
    default:
      return (node.field ? 'title:' : '') + (node.kind === 'phrase' ? quoted(node.text) : node.text);
  }
}
