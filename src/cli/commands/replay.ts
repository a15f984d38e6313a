import { backendSettings } from '../../config/backend-settings.ts';
import { placeOf } from '../../events/dead-letter-encoder.ts';
import { DEAD_LETTERS } from '../../stages/definition.ts';
import { checkOffsetsKept } from '../../stages/lost-offsets.ts';
import { replayDeadLetters } from '../../stages/replay.ts';
import { DELETIONS, DOCUMENTS, ORDERED } from '../../storage/log.ts';
import { openBackend } from '../backend.ts';
import { defineCommand } from '../command.ts';
import { reportBadInput } from '../input/report.ts';

export const command = defineCommand({
  settings: backendSettings,
  examples: ['termstream replay --config termstream.json'],
  async run(_operands, settings, { logger }) {
    const backend = await openBackend(settings, logger, { topics: [DOCUMENTS, ORDERED, DELETIONS, DEAD_LETTERS] });
    const tally = { sent: 0, superseded: 0, lost: 0 };
    try {
      await checkOffsetsKept(backend.log);
      await replayDeadLetters(
        backend.log,
        backend.store,
        ({ topic, partition, offset }, outcome) => {
          tally[outcome]++;
          if (outcome !== 'lost') return;
          reportBadInput(
            placeOf(topic, partition, offset),
            'the topic has dropped this record, and its letter holds only its start',
          );
        },
        settings,
      );
    } finally {
      await backend.close();
    }
    const skipped =
      tally.superseded > 0 ? `, and skipped ${tally.superseded} whose ids have newer versions or were deleted` : '';
    console.log(`Sent ${tally.sent} to ${backend.log.nameOf('documents')} again${skipped}.`);
  },
});
