/** Where a document can be read: its kept field `url`, or else its first that holds one. It is always http or https. */
export function linkOf(fields: Readonly<Record<string, unknown>> = {}): string | undefined {
  for (const value of [fields.url, ...Object.values(fields)]) {
    if (typeof value === 'string' && /^\s*https?:\/\/\S/i.test(value) && URL.canParse(value))
      return new URL(value).href;
  }
  return undefined;
}
