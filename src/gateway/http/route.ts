import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { QueryError } from '../../query/parser.ts';
import type { Query } from '../../query/query.ts';
import type { Right } from './access.ts';
import { HttpError } from './http-error.ts';

/** One route of the API, with all that the server and the OpenAPI description need to know of it. */
export interface Route<Q extends z.ZodObject = z.ZodObject, R extends z.ZodType = z.ZodType> {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** A last part in braces takes the rest of the path, and joins the query under that name. */
  readonly path: string;
  readonly summary: string;
  readonly right: Right;
  readonly query: Q;
  /** The body's schemas, by media type. The route reads the body itself. */
  readonly accepts?: Record<string, z.ZodType>;
  readonly status?: number;
  /** The schema of the answer, or of each event in it. */
  readonly response: R;
  readonly mediaTypes?: readonly string[];
  handle(query: z.output<Q>, request: FastifyRequest, reply: FastifyReply): Promise<z.output<R> | FastifyReply>;
}

export function defineRoute<Q extends z.ZodObject, R extends z.ZodType>(route: Route<Q, R>): Route {
  return route;
}

export function pathParameter({ path }: Route): string | undefined {
  return /\{(\w+)\}$/.exec(path)?.[1];
}

export function check<S extends z.ZodType>(schema: S, value: unknown): z.output<S> {
  const { success, data, error } = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  if (success) return data;
  const [issue] = error.issues;
  if (issue.code === 'unrecognized_keys') {
    const [field] = issue.keys;
    throw new HttpError(400, 'INVALID_REQUEST', `"${field}" is no parameter of this route.`, { field });
  }
  const field = issue.path.join('.') || undefined;
  throw new HttpError(400, 'INVALID_REQUEST', `${field ? `"${field}"` : 'The request'}: ${issue.message}`, { field });
}

/** A parameter as a query, unless it is blank. */
export function checkMatch(
  compile: (match: string) => Query,
  match: string | undefined,
  field = 'match',
): Query | undefined {
  try {
    return match?.trim() ? compile(match) : undefined;
  } catch (error) {
    throw error instanceof QueryError ? new HttpError(400, 'INVALID_QUERY', error.message, { field }) : error;
  }
}
