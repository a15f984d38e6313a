import { z } from 'zod';
import { fullText } from '../../input/document.ts';
import { sizeName } from '../../input/records/limits.ts';
import { HttpError } from '../http/http-error.ts';
import { type BodyReader, refusalOf } from '../http/request-body.ts';
import { checkMatch, defineRoute, type Route } from '../http/route.ts';
import type { Explorer } from '../read-model/explorer.ts';
import type { Search } from '../read-model/search/search.ts';
import { analysisSchema, documentListSchema, documentSchema, limitSchema, newDocumentSchema } from './schemas.ts';

/** Enough for a long novel. Every other request waits while a text is analysed. */
const MAX_ANALYZED_BYTES = 2 * 1024 * 1024;

/** `bodies` reads termstream's own field names, whatever the field settings say. */
export function documentRoutes(explorer: Explorer, search: Search, bodies: BodyReader): Route[] {
  const { window } = search;
  return [
    defineRoute({
      method: 'GET',
      path: '/api/documents',
      summary: 'The latest documents, with their keywords',
      right: 'read',
      query: z.strictObject({ match: z.string().optional().describe('A match query.'), limit: limitSchema(50, 500) }),
      response: documentListSchema,
      async handle({ match, limit }) {
        const query = checkMatch((text) => window.language.compile(text), match);
        const { hits } = await search.page({ query, sort: 'arrival', limit });
        return { documents: await explorer.summaries(hits.map(({ document }) => document)), windowSize: window.size };
      },
    }),
    defineRoute({
      method: 'GET',
      path: '/api/documents/{id}',
      summary: "A recent document's text, keywords and neighbours",
      right: 'read',
      query: z.strictObject({ id: z.string() }),
      response: documentSchema,
      handle: ({ id }) => explorer.document(id),
    }),
    defineRoute({
      method: 'POST',
      path: '/api/analyze',
      summary: "A text's keywords and neighbours, without counting it",
      right: 'read',
      query: z.strictObject({}),
      accepts: {
        'application/json': newDocumentSchema.pick({ text: true, title: true, group: true }),
        'text/plain': z.string(),
      },
      response: analysisSchema,
      handle: (_, { raw }) =>
        bodies.read(raw, {}, ({ items }) => {
          const decoded = items[0]?.decoded;
          if (decoded?.kind === 'rejection') throw refusalOf(items, 0);
          if (items.length !== 1 || decoded.kind !== 'document') {
            throw new HttpError(400, 'INVALID_REQUEST', 'Send one text, as {"text": "..."}.', { field: 'text' });
          }
          const text = fullText(decoded);
          if (Buffer.byteLength(text) <= MAX_ANALYZED_BYTES) return explorer.analyze(text, decoded);
          const message = `The text is over the limit of ${sizeName(MAX_ANALYZED_BYTES)}. Give it to \`termstream vectorize\`.`;
          throw new HttpError(413, 'TOO_LARGE', message, { field: 'text' });
        }),
    }),
  ];
}
