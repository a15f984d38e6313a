/** `json` is JSON Lines, arrays and lone objects; `csv` has any usual delimiter; `feed` is RSS or Atom. */
export const FORMATS = ['json', 'csv', 'xlsx', 'parquet', 'feed', 'text', 'lines'] as const;
export type Format = (typeof FORMATS)[number];

const BY_EXTENSION: Record<Format, RegExp> = {
  json: /\.(?:json|jsonl|ndjson)$/i,
  csv: /\.(?:csv|tsv|tab)$/i,
  xlsx: /\.xls[xm]$/i,
  parquet: /\.(?:parquet|parq|pq)$/i,
  feed: /\.(?:rss|atom)$/i,
  text: /\.(?:txt|text|md|markdown|rst|html?)$/i,
  lines: /\.log$/i,
};

const BY_MEDIA_TYPE: Record<Format, RegExp> = {
  json: /^application\/(?:[\w.-]+\+)?(?:x-)?(?:nd)?json/i,
  csv: /^text\/(?:csv|tab-separated-values)/i,
  xlsx: /^application\/vnd\.openxmlformats-officedocument\.spreadsheetml/i,
  parquet: /^application\/(?:vnd\.apache\.|x-)parquet/i,
  feed: /^application\/(?:rss|atom)\+xml/i,
  text: /^text\/(?:html|markdown)/i,
  lines: /^text\/x-log/i,
};

export function formatOfName(name: string): Format | undefined {
  const inner = name.replace(/\.gz$/i, '');
  return FORMATS.find((format) => BY_EXTENSION[format].test(inner));
}

/** Clients send `text/plain` and form types by default, whatever the body is, so those decide nothing. */
export function formatOfMediaType(contentType: string): Format | undefined {
  return FORMATS.find((format) => BY_MEDIA_TYPE[format].test(contentType));
}

/** The first bytes of these formats are a surer sign than a name. `head` has a character for each byte. */
export function formatOfSignature(head: string): 'xlsx' | 'parquet' | undefined {
  if (head.startsWith('PK\x03\x04')) return 'xlsx';
  return /^PAR[1E][^ -~\r\n\t]/.test(head) ? 'parquet' : undefined;
}

const XML_PROLOG = /^(?:\ufeff|\xef\xbb\xbf|\s|<\?[^>]*>|<!--(?:(?!-->).)*-->|<!DOCTYPE[^[>]*(?:\[[^\]]*\]\s*)?>)*/is;

/** The name of an XML document's first element, in lower case. It is null for other text, and undefined until that shows. */
export function xmlRoot(head: string): string | null | undefined {
  const rest = head.slice(XML_PROLOG.exec(head)?.[0].length);
  const name = /^<([a-z][\w:.-]*)[\s/>]/i.exec(rest)?.[1];
  return (
    name?.toLowerCase() ?? (/^(?:\xef\xbb?)?$|^<(?:\?xml|!--|!doctype|[?!]?[\w:.-]*$)/i.test(rest) ? undefined : null)
  );
}

export function isFeed(head: string): boolean {
  const root = xmlRoot(head) ?? '';
  return /^(?:rss|(?:\w+:)?feed)$/.test(root) || (root === 'rdf:rdf' && /purl\.org\/rss\/|\/rdf\/simple\//.test(head));
}
