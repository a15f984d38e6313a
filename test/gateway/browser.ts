import { type Browser, chromium } from 'playwright-core';
import { toolPath } from '../support/tools.ts';

/** Chromium calls no service of its own accord: it can resolve nothing but loopback. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: toolPath('chromium'),
    args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
