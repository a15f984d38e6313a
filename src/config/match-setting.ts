import { type SettingGroup, text } from './setting.ts';

export const matchSetting = {
  match: {
    value: 'QUERY',
    help: 'only events that match: words, "a phrase", prefix*, AND, OR, NOT, parentheses, title:, group: and author:',
    schema: text,
  },
} as const satisfies SettingGroup;
