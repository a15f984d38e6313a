import type { Account } from '../routes/upload-schemas.ts';

export interface ErrorDetails {
  /** The query parameter or the field of the body that is at fault. */
  readonly field?: string;
  readonly line?: number;
  readonly account?: Account;
}

/** A refusal whose message is written for the caller. */
export class HttpError extends Error {
  override readonly name = 'HttpError';
  readonly status: number;
  readonly code: string;
  readonly details: ErrorDetails;

  constructor(status: number, code: string, message: string, details: ErrorDetails = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
}
