import { fieldSettings } from '../config/input-settings.ts';
import { modelSettings } from '../config/model-settings.ts';
import type { Values } from '../config/setting.ts';
import { type Stage, shardGroup } from '../runtime/stage.ts';
import type { TopicDefinition } from '../storage/log.ts';
import { alerts } from './alerts/definition.ts';
import { DEAD_LETTERS, type EventTopic, type StageDefinition, type StageParts } from './definition.ts';
import { similarity } from './similarity/definition.ts';
import { storylines } from './storylines/definition.ts';
import { trends } from './trends/definition.ts';
import { vectorize } from './vectorize/definition.ts';

/** A stage comes after those whose output it reads. docs/adding-a-stage.md lists what follows from an entry here. */
const REGISTRY = [vectorize, similarity, storylines, trends, alerts] as const;

type SettingsOf<List> = List extends readonly [{ settings: infer G }, ...infer Rest] ? G & SettingsOf<Rest> : unknown;

export const STAGES: readonly StageDefinition[] = REGISTRY;
export const EVENT_TOPICS: readonly EventTopic[] = [...STAGES.map(({ events }) => events), DEAD_LETTERS];
export const TOPICS: readonly TopicDefinition[] = [...new Set(STAGES.flatMap(topicsOf))];

export const stageSettings: typeof modelSettings & typeof fieldSettings & SettingsOf<typeof REGISTRY> = Object.assign(
  { ...modelSettings, ...fieldSettings },
  ...STAGES.map(({ settings }) => settings),
);

export type StageSettings = Values<typeof stageSettings>;

/** Such as "a, b or c". */
export function listed(items: readonly { readonly name: string }[]): string {
  return items
    .map(({ name }) => name)
    .join(', ')
    .replace(/, (?=[^,]*$)/, ' or ');
}

export function stageNamed(name: string): StageDefinition {
  const stage = STAGES.find((each) => each.name === name);
  if (!stage) throw new Error(`there is no stage "${name}": choose ${listed(STAGES)}`);
  return stage;
}

export function topicsOf({ input, events, outputs = [], reads = [] }: StageDefinition): TopicDefinition[] {
  return [...new Set([input, ...reads, events, ...outputs, DEAD_LETTERS])];
}

/** The stage that writes a topic, after the stages that make its input. */
export function stagesFor(topic: string): StageDefinition[] {
  const writer = STAGES.find(({ events, outputs = [] }) => [events, ...outputs].some(({ name }) => name === topic));
  return writer ? [...stagesFor(writer.input.name), writer] : [];
}

export function groupOf({ name, sharded }: StageDefinition, shard: number): string {
  return sharded ? shardGroup(name, shard) : name;
}

/** A stage's consumer groups, when `--shards` is `shards`. */
export function groupsOf(stage: StageDefinition, shards: number): string[] {
  return Array.from({ length: stage.sharded ? shards : 1 }, (_, shard) => groupOf(stage, shard));
}

export async function createStage(name: string, settings: StageSettings, parts: StageParts): Promise<Stage> {
  const stage = stageNamed(name);
  const processor = await stage.create(settings, parts);
  return {
    name,
    group: groupOf(stage, settings.shard),
    input: stage.input.name,
    downstream: STAGES.filter(({ input }) => stage.outputs?.includes(input)).map((reader) => reader.name),
    open: (context) => processor.open(context),
    feeder: processor.feeder,
    runBeside: processor.runBeside,
    details: () => processor.details?.() ?? {},
  };
}
