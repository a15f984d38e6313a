import { plain } from './terminal-text.ts';

const MAX_LENGTH = 300;
/** Within a link's text, some readers drop the backslash before a bracket, and then see another link. */
const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '[': '&#91;', ']': '&#93;' };
/** Markup anywhere in a line, what starts a list, and what some readers turn into a link, a mention or an emoji. */
const SIGNS = /[\\`*_{}|~#$^@]|^[-+=]|(?<=^\d{1,9})[.)]|(?<=www)\.|:(?=\S)|(?<==)=/gi;

/** Users' text within a line of Markdown. It shows as it was written, and is never markup. */
export function markdownText(text: string): string {
  return plain(text, MAX_LENGTH)
    .trim()
    .replace(SIGNS, '\\$&')
    .replace(/[<>&[\]]/g, (sign) => ENTITIES[sign]);
}

/** `url` must come from `linkOf`. */
export function markdownLink(text: string, url: string | undefined): string {
  const target = url?.replace(/[\\()<>[\]|`"'\s]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  return target ? `[${markdownText(text)}](${target})` : markdownText(text);
}
