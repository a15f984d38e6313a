import { FRAME } from './frame.ts';
import { NEWS } from './news.ts';
import { OPERATIONS } from './operations.ts';
import { TEXTS } from './texts.ts';

/** Every message of the page, by its English text. */
export const KOREAN = { ...FRAME, ...NEWS, ...TEXTS, ...OPERATIONS };
