import { linkOf } from '../../../output/link.ts';
import { markdownLink, markdownText } from '../../../output/markdown.ts';
import { TimeZone } from '../../../time/time-zone.ts';
import type { Digest, LinkedDocument } from './schemas.ts';

const SHOWN_TERMS = 5;

type Heading = Pick<Digest, 'from' | 'to' | 'group' | 'timeZone' | 'documents' | 'partial'>;

const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
const linked = ({ id, title, fields }: LinkedDocument): string => markdownLink(title || id, linkOf(fields));
const listed = (terms: readonly string[]): string => terms.slice(0, SHOWN_TERMS).map(markdownText).join(', ');

function periodName({ from, to }: Heading): string | undefined {
  if (from && to) return from === to ? from : `${from} to ${to}`;
  return from ? `since ${from}` : to && `until ${to}`;
}

function section(name: string, items: readonly string[] | undefined): string[] {
  if (!items) return [];
  return [`## ${name}`, items.map((item, i) => `${i + 1}. ${item}`).join('\n') || 'None.'];
}

/** A list that is absent has no section. */
export function digestMarkdown(digest: Heading & Partial<Digest>): string {
  const { group, documents, partial, keywords, storylines, trends } = digest;
  const zone = TimeZone.named(digest.timeZone);
  const subject = [group && markdownText(group), periodName(digest)].filter(Boolean).join(', ');
  const blocks = [
    subject ? `# Digest: ${subject}` : '# Digest',
    `${counted(documents, 'document')}.${partial ? ` ${partial}` : ''}`,
    ...section(
      'Storylines',
      storylines?.map(
        ({ size, keywords, example }) => `${linked(example)} (${counted(size, 'document')}): ${listed(keywords)}`,
      ),
    ),
    ...section(
      'Trends',
      trends?.map(({ start, terms, count, stories, example }) => {
        const figures = `${zone.dateOf(Date.parse(start))}, ${count} of ${counted(stories, 'story', 'stories')}`;
        return `${listed(terms)} (${figures})${example ? `: ${linked(example)}` : ''}`;
      }),
    ),
    ...section(
      'Keywords',
      keywords?.map(({ term, documents }) => `${markdownText(term)} (${counted(documents, 'document')})`),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
