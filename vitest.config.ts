import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import SlowFirst from './test/support/vitest/sequencer.ts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/vitest/global-setup.ts',
    // A process for each file, so the servers and commands that it started end with it.
    pool: 'forks',
    execArgv: ['--import', new URL('test/support/vitest/thread-loader.mjs', import.meta.url).href],
    // Files spend much of their time waiting for servers, so more of them run than there are cores.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
    // These only catch a hang. No test asserts speed.
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
});
