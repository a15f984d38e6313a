// Makes the tables of docs/settings.md from the settings themselves. Run it with tsx to rewrite the page.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CATALOG, commonSettings, loadCommand } from '../../src/cli/catalog.ts';
import { backendSettings } from '../../src/config/backend-settings.ts';
import { clientSettings, gatewaySettings, probeSettings } from '../../src/config/gateway-settings.ts';
import { inputSettings } from '../../src/config/input-settings.ts';
import { modelSettings } from '../../src/config/model-settings.ts';
import { flagOf } from '../../src/config/resolve.ts';
import { STAGES } from '../../src/stages/registry.ts';
import { ROOT } from '../support/paths.ts';

export const SETTINGS_PAGE = join(ROOT, 'docs', 'settings.md');

const { recordsField: _, ...httpSettings } = gatewaySettings;
const SECTIONS = {
  'Every command': commonSettings,
  'Kafka, Redis and the data folder': backendSettings,
  'Documents and files': inputSettings,
  'Terms and weights': modelSettings,
  ...Object.fromEntries(STAGES.map(({ name, settings }) => [`The ${name} stage`, settings])),
  HTTP: { ...httpSettings, ...probeSettings, ...clientSettings },
};

function rowOf(name, { value, help, fallback }, command) {
  const flag = `${command ? `${command} ` : ''}${flagOf(name)}${value ? ` ${value}` : ''}`;
  return `| ${[`\`${flag}\``, fallback ? `\`${fallback}\`` : '', help].map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

export async function settingsPage() {
  const sections = Object.entries(SECTIONS).map(([title, group]) => [
    title,
    Object.entries(group).map(([name, setting]) => rowOf(name, setting)),
  ]);
  const shared = Object.assign({}, ...Object.values(SECTIONS));
  const own = [];
  for (const command of Object.keys(CATALOG)) {
    for (const [name, setting] of Object.entries((await loadCommand(command)).settings)) {
      if (!(name in shared)) own.push(rowOf(name, setting, command));
    }
  }
  const tables = [...sections, ['Single commands', own]].map(
    ([title, rows]) => `## ${title}\n\n| setting | default | meaning |\n| --- | --- | --- |\n${rows.join('\n')}\n`,
  );
  return `${readFileSync(SETTINGS_PAGE, 'utf8').split('## Every command')[0]}${tables.join('\n')}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(SETTINGS_PAGE, await settingsPage());
