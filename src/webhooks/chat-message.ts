import type { AlertEvent } from '../events/alert-event.ts';
import { linkOf } from '../output/link.ts';
import { plain } from '../output/terminal-text.ts';

/** Even with every character escaped, a block stays within the 3,000 characters that Slack allows. */
const LENGTH = { title: 150, text: 300, label: 60, link: 1400 };
const DISCORD_LENGTH = 2000;
/** Discord's flag for a message with no previews of its links. */
const SUPPRESS_EMBEDS = 4;

/** An alert for people to read. Every part is a user's text, on one line. */
interface Summary {
  readonly title: string;
  readonly lines: readonly string[];
  readonly footer: string;
  readonly link: string | undefined;
}

/** A space of no width follows each @. Some chats that take Slack's format would notify `@channel` even in plain text. */
function inert(text: string, length: number): string {
  return plain(text, length).replaceAll('@', '@\u200b').trim();
}

function summaryOf({ rule, document, trend }: AlertEvent): Summary {
  const labels = [`Alert: ${inert(rule, LENGTH.label)}`];
  if (trend) {
    const [{ count, baseline }] = trend.terms;
    const examples = trend.documents.slice(0, 3).map(({ title, excerpt, id }) => title || excerpt || id);
    return {
      title: `Trending: ${inert(trend.terms.map(({ term }) => term).join(', '), LENGTH.title)}`,
      lines: [
        `${count} of ${trend.span.stories} stories, against ${baseline} of ${trend.baseline.stories} before`,
        ...examples.map((example) => `• ${inert(example, LENGTH.text / 3)}`),
      ],
      footer: labels[0],
      link: undefined,
    };
  }
  const { id = '', title = '', snippet = '', group, change, fields } = document ?? {};
  const link = linkOf(fields)?.replaceAll('|', '%7C');
  if (group) labels.push(inert(group, LENGTH.label));
  if (change === 'edit') labels.push('edited');
  return {
    title: inert(title, LENGTH.title) || `Document ${inert(id, LENGTH.title)}`,
    lines: snippet === title ? [] : [inert(snippet, LENGTH.text)].filter(Boolean),
    footer: labels.join(' · '),
    link: link && link.replaceAll('&', '&amp;').length <= LENGTH.link ? link : undefined,
  };
}

/** For Slack's incoming webhooks. Slack shows `blocks`, and uses `text` in notifications. */
export function slackMessage(alert: AlertEvent): object {
  const { title, lines, footer, link } = summaryOf(alert);
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const plainText = (text: string): object => ({ type: 'plain_text', text: escaped(text), emoji: false });
  const heading = link ? `<${escaped(link)}|${escaped(title)}>` : escaped(title);
  return {
    text: [heading, ...[...lines, footer].map(escaped)].join('\n'),
    blocks: [
      { type: 'section', text: link ? { type: 'mrkdwn', text: heading, verbatim: true } : plainText(title) },
      ...(lines.length > 0 ? [{ type: 'section', text: plainText(lines.join('\n')) }] : []),
      { type: 'context', elements: [plainText(footer)] },
    ],
    unfurl_links: false,
    unfurl_media: false,
  };
}

export function discordMessage(alert: AlertEvent): object {
  const { title, lines, footer, link } = summaryOf(alert);
  const escaped = (text: string): string => text.replace(/[\\*_~`|<>[\]#]|^-/g, '\\$&');
  const end = [...(link ? [`<${link}>`] : []), `-# ${escaped(footer)}`].join('\n');
  const start = [`**${escaped(title)}**`, ...lines.map((line) => `> ${escaped(line)}`)].join('\n');
  return {
    content: `${start.slice(0, DISCORD_LENGTH - end.length - 1).toWellFormed()}\n${end}`,
    allowed_mentions: { parse: [] },
    flags: SUPPRESS_EMBEDS,
  };
}
