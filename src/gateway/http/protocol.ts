/** Holds a few documents of the largest size, even where JSON escapes make them longer. */
export const MAX_BODY_BYTES: number = 32 * 1024 * 1024;

/** Canonical JSON Lines after a first line that lists each one's origin, as `termstream produce --url` sends them. */
export const RECORDS_TYPE = 'application/vnd.termstream.records.v1';

export const MAX_BODY_DOCUMENTS = 250_000;

/** Holds two dead letters of the largest size, even where JSON escapes make them longer. */
export const MAX_LETTERS_BYTES: number = 2 * 1024 * 1024;

/** A command that sends one document, for a user to copy. The token itself is never shown. */
export function curlLine(url: string, document: object, needsToken: boolean): string {
  const header = needsToken ? ' -H "Authorization: Bearer $TERMSTREAM_WRITE_TOKEN"' : '';
  return `curl ${url}${header} -d '${JSON.stringify(document)}'`;
}
