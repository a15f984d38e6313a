// Vitest compiles TypeScript only for a test's own thread. This does it for the threads that the source starts.
import { isMainThread } from 'node:worker_threads';

if (!isMainThread) (await import('tsx/esm/api')).register();
