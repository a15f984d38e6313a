import type { Message } from '../language/translate.tsx';
import { linkTo } from '../state/router.ts';
import { scopedLink } from '../state/scope.ts';

export interface MenuItem {
  readonly view: string;
  readonly label: Message;
  /** A path in a box of 20 by 20. */
  readonly icon: string;
}

/** In sections. The first nine have the keys 1 to 9. */
export const MENU: readonly (readonly MenuItem[])[] = [
  [
    { view: '', label: 'Overview', icon: 'M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z' },
    { view: 'storylines', label: 'Storylines', icon: 'M10 3l7 3.5-7 3.5-7-3.5zM3 10.2l7 3.5 7-3.5M3 13.7l7 3.5 7-3.5' },
    { view: 'trends', label: 'Trends', icon: 'M2.5 14.5l5-5 3 3 7-7M13 5.5h4.5V10' },
    { view: 'keywords', label: 'Keywords', icon: 'M3.5 7.5h14M2.5 12.5h14M8.5 3l-2 14M13.5 3l-2 14' },
    { view: 'feed', label: 'Feed', icon: 'M7 5h10M7 10h10M7 15h10M3 5h.5M3 10h.5M3 15h.5' },
    { view: 'alerts', label: 'Alerts', icon: 'M3.5 14h13L15 11.5V8A5 5 0 0 0 5 8v3.5zM8.5 17h3' },
  ],
  [
    { view: 'compare', label: 'Compare', icon: 'M10 2.5v15M10 6H3M10 10h7M10 14H5.5' },
    {
      view: 'analyze',
      label: 'Analyze',
      icon: 'M7.5 3h5M8.5 3v5L4 16a.7.7 0 0 0 .6 1h10.8a.7.7 0 0 0 .6-1l-4.5-8V3M6 12.5h8',
    },
    { view: 'import', label: 'Import', icon: 'M10 13V3M6 7l4-4 4 4M3 13v4h14v-4' },
  ],
  [
    { view: 'system', label: 'System', icon: 'M2 10h3.5L8 4l4 12 2.5-6H18' },
    { view: 'dead-letters', label: 'Dead letters', icon: 'M10 3l8 14H2zM10 8.5V12M10 14.5v.1' },
  ],
];

/** The views that have the control for period and group. */
export const SCOPED_VIEWS: readonly string[] = ['', 'storylines', 'trends', 'keywords', 'feed', 'search'];

export function menuLink(view: string): string {
  return SCOPED_VIEWS.includes(view) ? scopedLink(view) : linkTo(view);
}
