// Words whose usual reading the next word shows to be wrong.
import { matchesAt } from '../../context.ts';
import { syllableSet } from '../hangul.ts';
import { Right } from '../lexicon.ts';
import { Tag } from '../tags.ts';
import { isKoreanName } from '../unknown-nouns.ts';
import { After, ATTACHED, BARE_NOUN, hangul } from '../written-word.ts';

const [DAY, DEPARTMENT] = [...'일과'].map((syllable) => syllable.charCodeAt(0));
/** A given name may end in one of these, which read as grammar: 이해인, 성해나. */
const endsGivenName = syllableSet('아인나란');
const NAME_SYLLABLES = 3;
const BEFORE_TITLE =
  / (?:대표|선수|작가|감독|의원|교수|기자|[회사부과팀원]장|장관|변호사|씨)(?:[은는이가의와과도]|님|(?![가-힣]))/y;
const [SHORTEST_WITH_SUFFIX, LONGEST_WITH_SUFFIX] = [3, 12];
/** A department's last syllables, and then one of its staff or students. Otherwise 과 is "and": 학생과 교수. */
const BEFORE_MEMBER =
  /(?<=[가-힣]{4}(?<![장관원청부처실단국])과) (?:[가-힣]{3} )?(?:과장|[사주]무관|서기관|연구[관사](?![업례]))|(?<=[^대]학과) (?:(?:[가-힣]{3} )?교수|졸업|재학|\d학년)/y;
/** What follows 일 as a form of "to be": 착각일 뿐, 사실일 가능성. */
const AFTER_TO_BE =
  /\s*(?:[것거꺼게겁건걸껄듯뿐때땐뻔줄텐터테]|[수지리법바](?:[도가는밖]|(?![가-힣]))|경우|가능성|확률|정도|만큼|당시|시절|무렵|공산|소지|[까깐])/y;

/** Each group of nouns, and the words before which they are whole. */
const COLLOCATIONS: readonly (readonly [nouns: string, next: RegExp])[] = [
  [
    '판매가 목표가 공모가 소비자가 공시가 매도가 매수가 행사가 신고가',
    / (?:(?:인[상하]|[상하]향|대비|산정|책정|경신|할인)(?![가-힣])|돌파|속출|상승|하락|[밑웃][돌도돈]|\d[\d,.]*[만천]?원)/y,
  ],
  ['정신과 신경과', / (?:진료|치료|상담|입원|의사|의원|병원|병동|전문의|약(?![가-힣]))/y],
  [
    '활용도 이해도 집중도 참여도 관심도 체감도 자유도 밀집도 중증도',
    / (?:[높낮]|제고|향상|조사|평가|저하|상승|하락|개선)/y,
  ],
  ['비', / (?:[와왔온올](?![라이림])|오[고는면다네나니]|내[리려린릴]|소식|예보|피해)|[,…]|$/my],
  ['중일', / (?:갈등|관계|정상|외교|전쟁|양국)/y],
  ['중과', / (?:배제|유예|폐지|완화|면제|대상|세율)/y],
  ['편도', / (?:항공|티켓|요금|운임|승차권|배송|택배|수술|결석|\d)/y],
  ['입고', / (?:예정|일정|문의|알림|지연|완료|수량|처리|확인|언제)/y],
  ['커서', / (?:위치|이동|모양|깜[빡박])/y],
];
/** The same for those that are then one syllable and a particle. */
const WITH_PARTICLE: typeof COLLOCATIONS = [
  [
    '화가',
    / (?:(?:너무|많이|정말|진짜|더|안) )?(?:나[서요고는다네더면지게]|[났납]|[난날](?:다|(?![가-힣]))|치[밀민]|풀[리려])/y,
  ],
  [
    '양도 양이',
    / (?:(?:너무|많이|정말|진짜|엄청|꽤|좀) )?(?:많|[적작][고어아은다네음지]|적당|푸짐|넉넉|충분|부족|줄[었어고])/y,
  ],
  ['방도', / (?:(?:너무|정말|꽤) )?(?:넓|좁|깨끗|깔끔|따뜻|크[고네다])/y],
  ['간이', / (?:(?:너무|좀|안|딱|잘) )?(?:맞|[세짜][다고서요]|싱거|적당|나[쁘빠]|좋)/y],
];
/** The same for those that are then a verb: "if I pay", "if I buy", "remaining". */
const VERBS: typeof COLLOCATIONS = [
  ['내면 사면', / (?:안 )?(?:[되돼됩된될]|얼마|어떻게|언제|할인|무료|환불)/y],
  ['남은', / (?!남)/y],
];

/** A word, what must follow it, and its spelling then. */
type Collocation = [word: string, { next: RegExp; spelling: string }];

const collocations = new Map([
  ...entriesOf(COLLOCATIONS, (word) => BARE_NOUN + word),
  ...entriesOf(WITH_PARTICLE, ([noun, particle]) => BARE_NOUN + noun + ATTACHED + particle),
  ...entriesOf(VERBS, (word) => After.object + word),
]);

function entriesOf(table: typeof COLLOCATIONS, respell: (word: string) => string): Collocation[] {
  return table.flatMap(([words, next]) =>
    words.split(' ').map((word): Collocation => [word, { next, spelling: respell(word) }]),
  );
}

/** Those that `respelledByWordAfter` knows by their spelling. */
export const COLLOCATED_WORDS: readonly string[] = [...collocations.keys()];

/** A quick test of a word's length and last syllable, which spares most words `respelledByWordAfter`. */
export function mayEndInSuffix(length: number, lastUnit: number): boolean {
  if (length === NAME_SYLLABLES && endsGivenName(lastUnit)) return true;
  return (
    (lastUnit === DAY || lastUnit === DEPARTMENT) && length >= SHORTEST_WITH_SUFFIX && length <= LONGEST_WITH_SUFFIX
  );
}

/** A word with the marks that give it the right reading, or '' if it needs none: 목표가 상향, 화가 나요. */
export function respelledByWordAfter(word: string, text: string, end: number): string {
  const collocation = collocations.get(word);
  if (!collocation) return endsInSuffix(word, text, end) ? BARE_NOUN + word : '';
  return matchesAt(collocation.next, text, end) ? collocation.spelling : '';
}

/** As in 예약일 변경, 법학과 교수 and 이해인 선수. */
function endsInSuffix(word: string, text: string, end: number): boolean {
  const last = text.charCodeAt(end - 1);
  if (!mayEndInSuffix(word.length, last)) return false;
  if (endsGivenName(last)) return matchesAt(BEFORE_TITLE, text, end) && isKoreanName(hangul().lexicon, word);
  if (last === DEPARTMENT) return matchesAt(BEFORE_MEMBER, text, end);
  if (matchesAt(AFTER_TO_BE, text, end)) return false;
  const morphemes = hangul().finder.find(word, Right.space);
  return morphemes.at(-1)?.tag === Tag.copula && morphemes.slice(0, -1).every(({ tag }) => tag === Tag.noun);
}
