// The part of zod that settings use. The build bundles it, since loading all of zod would slow every command's start.
export type { output, ZodType } from 'zod';
export { array, boolean, enum, NEVER, number, preprocess, string, stringbool, union, unknown } from 'zod';
