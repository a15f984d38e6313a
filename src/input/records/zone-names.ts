/** Hours east of UTC. CST, PST and the like have the meanings of RFC 2822, which mail and feeds use. */
const USUAL =
  'z 0, ut 0, utc 0, gmt 0, wet 0, west 1, cet 1, cest 2, eet 2, eest 3, msk 3, sast 2, pkt 5, ict 7, wib 7, hkt 8, sgt 8, ' +
  'pht 8, awst 8, kst 9, jst 9, acst 9.5, acdt 10.5, aest 10, aedt 11, nzst 12, nzdt 13, hst -10, akst -9, akdt -8, ' +
  'pst -8, pdt -7, mst -7, mdt -6, cst -6, cdt -5, est -5, edt -4, brt -3';

export const USUAL_HOURS: ReadonlyMap<string, number> = new Map(
  USUAL.split(', ').map((entry) => [entry.split(' ')[0], Number(entry.split(' ')[1])]),
);

/** Names that several zones share, with a zone for each meaning. `--time-zone` chooses among them. */
export const SHARED_NAMES: ReadonlyMap<string, readonly (readonly [hours: number, zone: string])[]> = new Map(
  Object.entries({
    bst: { 'Europe/London': 1, 'Asia/Dhaka': 6 },
    ist: { 'Asia/Kolkata': 5.5, 'Europe/Dublin': 1, 'Asia/Jerusalem': 2 },
    ast: { 'America/Halifax': -4, 'Asia/Riyadh': 3 },
    gst: { 'Asia/Dubai': 4, 'Atlantic/South_Georgia': -2 },
    cst: { 'Asia/Shanghai': 8 },
    pst: { 'Asia/Manila': 8 },
  }).map(([name, meanings]) => [name, Object.entries(meanings).map(([zone, hours]) => [hours, zone] as const)]),
);
