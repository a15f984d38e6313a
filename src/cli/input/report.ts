import type { RepeatedIds } from '../../input/repeated-ids.ts';
import { printNotice } from '../progress.ts';

/** Some input was skipped and the rest was processed. A command that could not do its work ends with 1. */
const EXIT_BAD_INPUT = 2;

/** Names a bad line or file on standard error, as `notes.jsonl:12: reason`, and sets the exit status. */
export function reportBadInput(origin: string, reason: string): void {
  printNotice(`${origin}: ${reason}`);
  process.exitCode ||= EXIT_BAD_INPUT;
}

export function reportRepeatedIds(ids: RepeatedIds): void {
  const notice = ids.notice();
  if (notice) printNotice(`Note: ${notice.message}.`);
}
