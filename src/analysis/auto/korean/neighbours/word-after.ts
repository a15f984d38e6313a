// Words that the next word shows to be a whole noun, though they read as a shorter one and a piece of grammar.
import { Right } from '../lexicon.ts';
import { Tag } from '../tags.ts';
import { hangul } from '../written-word.ts';

const [DAY, DEPARTMENT] = [...'일과'].map((syllable) => syllable.charCodeAt(0));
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
  ['중과', / (?:배제|유예|폐지|완화|면제|대상|세율)/y],
  ['편도', / (?:항공|티켓|요금|운임|승차권|배송|택배|수술|결석|\d)/y],
  ['입고', / (?:예정|일정|문의|알림|지연|완료|수량|처리|확인|언제)/y],
  ['커서', / (?:위치|이동|모양|깜[빡박])/y],
];
const nextWords = new Map(COLLOCATIONS.flatMap(([nouns, next]) => nouns.split(' ').map((noun) => [noun, next])));

/** Those that `isWholeNoun` knows by their spelling. */
export const COLLOCATED_NOUNS: readonly string[] = [...nextWords.keys()];

/** A quick test of a word's length and last syllable, which spares most words `isWholeNoun`. */
export function mayEndInSuffix(length: number, lastUnit: number): boolean {
  return (
    (lastUnit === DAY || lastUnit === DEPARTMENT) && length >= SHORTEST_WITH_SUFFIX && length <= LONGEST_WITH_SUFFIX
  );
}

/** As in 예약일 변경, 목표가 상향 and 법학과 교수. */
export function isWholeNoun(text: string, start: number, end: number): boolean {
  const word = text.slice(start, end);
  const next = nextWords.get(word);
  if (next) return follows(next, text, end);
  const last = text.charCodeAt(end - 1);
  if (!mayEndInSuffix(word.length, last)) return false;
  if (last === DEPARTMENT) return follows(BEFORE_MEMBER, text, end);
  if (follows(AFTER_TO_BE, text, end)) return false;
  const morphemes = hangul().finder.find(word, Right.space);
  return morphemes.at(-1)?.tag === Tag.copula && morphemes.slice(0, -1).every(({ tag }) => tag === Tag.noun);
}

function follows(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}
