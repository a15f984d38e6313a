import { editSnapshot } from '../../runtime/snapshot.ts';
import type { Backend } from '../../storage/store.ts';
import { type DetectorOptions, TrendDetector } from '../../trends/detector.ts';
import { restoreState, type SavedState, saveState } from '../../trends/saved-state.ts';
import type { Purged } from '../definition.ts';
import { ARCHIVE_TABLE } from './archive.ts';
import { decodeMetadata, encodeMetadata } from './checkpoint.ts';
import { SNAPSHOT_TABLE } from './stage.ts';

/** Nothing is detected here, and the saved state does not depend on these. */
const UNUSED: Omit<DetectorOptions, 'windowMs'> = { baselineMs: 1, threshold: 20, minStories: 5, mute: [] };

/** The snapshot may be older than a delete. The stage writes its archive again as soon as it runs. */
export async function purgeTrends({ log, store }: Backend, { deletions, terms }: Purged): Promise<void> {
  await editSnapshot<SavedState>(store.table(SNAPSHOT_TABLE), (state, settings) => {
    const windowMs = state.minutes ? undefined : Number.parseInt(settings, 10);
    const detector = new TrendDetector({ ...UNUSED, windowMs, timeZone: /^\d+@(\S+)/.exec(settings)?.[1] }, () => []);
    restoreState(detector, state);
    for (const { story } of detector.recent.all()) {
      if (story && deletions.has(story.id, story.version)) detector.delete(story.id);
    }
    for (const term of terms) detector.erase(term);
    detector.freeUnusedTerms();
    return saveState(detector);
  });
  await store.table(ARCHIVE_TABLE).update({ clear: true });

  const checkpoint = (await log.checkpoints('trends', 'ordered')).get(0);
  const metadata = decodeMetadata(checkpoint?.metadata);
  if (!checkpoint || !metadata) return;
  const told = metadata.told
    .map((announcement) => ({ ...announcement, terms: announcement.terms.filter((term) => !terms.has(term)) }))
    .filter((announcement) => announcement.terms.length > 0);
  const claim = await log.claim('trends', 'ordered', 0);
  await claim.commit([], { ...checkpoint, metadata: encodeMetadata({ ...metadata, told }) });
}
