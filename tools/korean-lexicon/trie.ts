import type { StoredLexicon } from '../../src/analysis/auto/korean/lexicon.ts';
import { isNoun, Tag } from '../../src/analysis/auto/korean/tags.ts';
import { type Connections, costOf } from './connections.ts';
import type { Entry } from './entries.ts';

type Trie = Pick<
  StoredLexicon,
  'labels' | 'childCounts' | 'stems' | (keyof StoredLexicon & `${'entry' | 'class'}${string}`)
>;

/** An entry this many times rarer than a like one with its surface could hardly ever be chosen. */
const OUTDONE = 300;

/** The tables of `StoredLexicon` that hold the entries. */
export function trieOf(all: readonly Entry[], connections: Connections): Trie {
  // Every start of a surface is a node.
  const nodes = new Map<string, Entry[]>([['', []]]);
  for (const entry of all) {
    for (let end = entry.surface.length; !nodes.has(entry.surface.slice(0, end)); end--) {
      nodes.set(entry.surface.slice(0, end), []);
    }
    nodes.get(entry.surface)?.push(entry);
  }
  const order = [...nodes.keys()].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const children = new Map<string, number>();
  for (const key of order.slice(1)) children.set(key.slice(0, -1), (children.get(key.slice(0, -1)) ?? 0) + 1);
  const kept = order.map((key) => likeliestOf(nodes.get(key) as Entry[]));
  const stems = [...new Set(all.flatMap(({ stem }) => stem ?? []))].sort();
  const stemIndexes = new Map(stems.map((stem, index) => [stem, index]));
  const classes = new Map<string, number>();
  const classOf = ({ left, right, share, tag, traits }: Entry): number => {
    // In the order of `Field`.
    const key = [connections.leftId(left), connections.rightId(right), costOf(share), tag | (traits << 8)].join();
    if (!classes.has(key)) classes.set(key, classes.size);
    return classes.get(key) as number;
  };
  for (const entry of kept.flat().sort((a, b) => b.share - a.share)) classOf(entry);
  return {
    labels: Uint16Array.from(order, (key) => key.charCodeAt(key.length - 1)),
    childCounts: Uint16Array.from(order, (key) => children.get(key) ?? 0),
    entryCounts: Uint8Array.from(kept, ({ length }) => length),
    entryClasses: Uint16Array.from(kept.flat(), classOf),
    entryDetails: Uint16Array.from(kept.flat(), ({ stem, cuts }) => (stem ? stemIndexes.get(stem) : cuts) ?? 0),
    classes: Int16Array.from([...classes.keys()].join().split(','), Number),
    stems: stems.join(' '),
  };
}

/** Of the entries of one surface, those that are worth their time, from the likeliest on. */
function likeliestOf(homographs: readonly Entry[]): Entry[] {
  const isOutdone = (entry: Entry, likelier: Entry): boolean => {
    if (entry.left.joints !== likelier.left.joints || entry.right.joints !== likelier.right.joints) return false;
    const isSame =
      entry.left.wordClass === likelier.left.wordClass && entry.right.wordClass === likelier.right.wordClass;
    // Nouns and roots are looked up by their tag too.
    const isLike =
      entry.tag === likelier.tag || (entry.tag > Tag.counter && entry.tag <= Tag.interjection && isNoun(likelier.tag));
    return (isSame && entry.tag === likelier.tag) || (isLike && entry.share * OUTDONE < likelier.share);
  };
  return homographs
    .toSorted((a, b) => b.share - a.share)
    .filter((entry, i, all) => !all.slice(0, i).some((likelier) => isOutdone(entry, likelier)));
}
