import { REMOVED } from './removed.ts';
import { sign } from './sign.ts';

/** Double braces alone say little: Jira puts code in them, and mail templates a name. */
const hasTemplate = sign('{', /(?<=^|\n)\{\||\{\{(?:(?:citation needed|stub|reflist)\}|[^\s{}|][^{}|]*\|[^{}=]*=)/);
const hasWikiLink = sign('[[', /\[\[[^[\]\s][^[\]\n]*\]\]/);
const HEADING_OR_BOLD = /'''|^==[^\n]*==[ \r]*$/m;
const BRACES = /\{\{|\}\}/g;
const WIKI_LINK = /\[\[([^[\]\n]*)\]\](?=( ?\[\[)?)/g;
const CATEGORY = /^(?:category|분류|[a-z]{2}):\S/i;
const FILE = /^(?:file|image|파일|그림):/i;
const FILE_OPTION =
  /^(?:thumb(?:nail)?|frame(?:less)?|left|right|center|none|upright|섬네일|왼쪽|오른쪽|가운데|\w*\dpx|\w+=.*)$/;
const MEDIAWIKI_MARK =
  /'{2,5}|__[A-Z]{3,20}__|^#(?:REDIRECT|넘겨주기)|\b(?:class|style|align|width|scope|(?:col|row)span|bgcolor|border)=(?:"[^"\n=]*"|\w+)/gm;
/** What is left of that markup in text copied from a page. */
const PAGE_MARK = /\[(?:edit|edit source|citation needed|편집|출처 필요)\]/g;

const JIRA_MACRO = /\{(?:code|noformat|quote|color|panel|anchor|info|note|tip|warning|expand|toc)(?::[^{}\n]*)?\}/g;
const JIRA_LINK = /\[(?:~[^[\]\s]+|\^[^[\]\n]+\.\w{2,4}|([^[\]|\n]*)\|(?:https?:|mailto:|[#^~])[^[\]\n]*)\]/g;
const JIRA_IMAGE = /(?<!\w)![^\s!|][^\n!|]*\.(?:png|jpe?g|gif|svg|webp|bmp)(?:\|[^\n!]*)?!/gi;
const JIRA_HEADING = /^(?:h[1-6]|bq)\. /gm;
const HEADING_LINES = 100;
const hasJiraMacro = sign('{', /\{[a-z]{3,8}[:}]/);
const hasBracketMark = sign('[', /\[(?:[~^]|edit|citation|편집|출처|[^[\]|\n]*\|)/);
const hasJiraImage = sign('!', /!(?<=\.\w{3,4}(?:\|[^\n!]*)?!)/);

/** MediaWiki's markup, and that of Jira and Confluence. */
export function withoutWikiMarkup(given: string): string {
  let text = given.includes('[') || given.includes('{') ? withoutBracketed(given) : given;
  if (hasJiraImage(text)) text = text.replace(JIRA_IMAGE, REMOVED);
  return mayHaveHeading(text) ? text.replace(JIRA_HEADING, '') : text;
}

/** Whether one of the first lines has a full stop as its third character, as `h2.` has. */
function mayHaveHeading(text: string): boolean {
  for (let line = 0, start = 0; line < HEADING_LINES && (start > 0 || line === 0); line++) {
    if (text[start + 2] === '.' && (text[start] === 'h' || text[start] === 'b')) return true;
    start = text.indexOf('\n', start) + 1;
  }
  return false;
}

function withoutBracketed(given: string): string {
  let text = given;
  if (hasWikiLink(text) || hasTemplate(text) || (text.includes('{{') && HEADING_OR_BOLD.test(text)))
    text = withoutMediaWiki(text);
  if (hasJiraMacro(text)) {
    // Most macros come in pairs, while a lone {code} may be a template's field.
    const macros = text.match(JIRA_MACRO) ?? [];
    if (macros.length > 1 || macros[0]?.includes(':')) text = text.replace(JIRA_MACRO, REMOVED);
  }
  return hasBracketMark(text) ? text.replace(JIRA_LINK, '[$1]').replace(PAGE_MARK, REMOVED) : text;
}

function withoutMediaWiki(text: string): string {
  // Twice, for a link within an image's caption.
  return withoutTemplates(text).replace(WIKI_LINK, labelOf).replace(WIKI_LINK, labelOf).replace(MEDIAWIKI_MARK, '');
}

function labelOf(_whole: string, link: string, next?: string): string {
  if (CATEGORY.test(link)) return REMOVED;
  const parts = link.split('|');
  if (FILE.test(link)) return `\n${parts.slice(1).findLast((part) => !FILE_OPTION.test(part.trim())) ?? ''}\n`;
  return (parts.at(-1) || parts[0]) + (next ? '|' : '');
}

/** Templates nest. One that never closes is left as it is. */
function withoutTemplates(text: string): string {
  let kept = '';
  let done = 0;
  let start = 0;
  let depth = 0;
  for (const { 0: brace, index } of text.matchAll(BRACES)) {
    if (brace === '{{') {
      if (depth++ === 0) start = index;
    } else if (depth > 0 && --depth === 0) {
      kept += `${text.slice(done, start)}|`;
      done = index + brace.length;
    }
  }
  return kept + text.slice(done);
}
