import { wordList } from '../../stop-words.ts';
import { Specificity } from '../specificity.ts';
import { Group, type Usage } from '../token.ts';

/** Of a word that says too little to be a keyword alone. A verb still is one, in a text that has no other. */
export const GENERAL: Usage = {
  verbLevel: 0,
  frequency: 0,
  nameLevel: 0,
  group: Group.general,
  specificity: Specificity.unrated,
};

/** Of a word that is no part of the phrase before it. */
export const OPENS_PHRASE: Usage = { ...GENERAL, group: Group.nameStart };

/** Nouns of time, place and manner, which fit any subject. They are terms, but no keywords by themselves. */
export const VAGUE_NOUNS: readonly string[] = wordList(`
  오늘 어제 내일 올해 작년 내년 금년 지난해 전년 이날 이달 지난달 현재 지금 최근 요즘 이번 금번 향후 그간 그동안 동안 오전 오후
  월요일 화요일 수요일 목요일 금요일 토요일 일요일 월 화 수 목 토 일
  다음 나중 분 씨 측 전 후 하 상 중 내 외 간 시 앞 뒤 위 속 안 밖 옆 곳 때 날 데 점 말 건 바 식 채 만 거 게 걸 듯
  경우 관련 대상 해당 이상 이하 이내 이외 가운데 일부 전체 각종 기존 주요 자신 대부분 부분 여부 대비 포함 가능 필요 예정
  하나 조금 그때 오랜만 간만 참고 붙임 첨부 별첨 참조 본문 보고 보단 보기 한편 다소 직접 사실 사실상
  결국 대체 도대체 원래 애초 예전 요새 평소 일단 나름 전부 각자 각각 당연 상당 이때 이상 마지막 중간 시작 끝 이것저것 오랫동안 이쯤 왤케 최소 무엇 무언가 얼마 언제쯤 누구 여기 자기
  차원 측면 소속 가지 개최 실시 주재 주관 임석 소관 직속
  만일 반면 동시 당장 그날 하루 며칠 순간 오늘날 옛날 사이 아래 주위 혼자 실제 일종 물론 보통 매일 잠깐 잠시 즉시 정작 아까 한창 한데 최대한 최소한
  아무것 이래 방면 까닭 마디 차례
  만약 그만큼 나머지 머지 인지 걍 첨 권 자 작 대신 동일
  원 연 년 명 개 회 억 호 편 동 본 남 볼 함 감 애 놈 적 줄 맘 뭐
  평 틈 기 갑 밑 예 면 생 티 결 살 한 양 꼴 짓 미 합 흠 반 몫 류 급 탓 초 용 경 매 무 구 마 충 순 정 박 최 윤 홍 유 조 강 임
  의외 예상외 오랫만 한참 별거 마찬가지 근래 어이 첫날 미만 계기 직전 직후 도중 당초 토대 불구 년전 훗날 곳곳 일환 지난번 머릿속 입
  한동안 종일 오래전 얼마전 한순간 매순간 하루하루 시종일관 순식간 오래간만 와중 찰나 지난날 그전 수년 한때 당대 방금 방금전 다음날 요근래
  여기저기 이거저거 가까이 여럿 대다수 한쪽 뜻밖 별개 극도 두말 과언 손색 한몫 한눈 머리속 머릿 곁 겉 님 뜻
  레알 은근 완죤 완젼 존내 솔까 훨신 당췌 드뎌 어케 왜케 왤캐 웰케 졸라 조낸 증말 진자 솔찍히 갠적 쨋든 무튼 먼가 마니 이따구 저따구 그따구
  아놔 에효 에혀 으휴 에라이 제겐 무얼 나머진 인줄 볼땐
`);

/** Vague nouns that have a meaning of their own at the start of a compound: 이상기후, 중간배당. */
export const COMPOUND_STARTS: readonly string[] = wordList(
  '이상 중간 직접 자기 동시 최소 순간 시작 보고 대비 대체 필요 예정 소속 주관',
);

/** Vague nouns that are no part of the noun before them, even without a space: 장면정도. */
export const AFTER_ANY_NOUN: readonly string[] = wordList(
  '정도 자체 때문 내내 덕분 처음 이후 당시 본지 진짜 정말 완전 제일 그냥 모두 진심 계속 역시 절대 하나하나 한마디 한번 특유 잘못 부탁 요망',
);

/** Nouns that say too little to be a keyword alone, though they may be part of one: 산불 발생. */
export const GENERAL_NOUNS: readonly string[] = wordList(`
  내용 사항 생각 느낌 기분 모습 이유 사람 모양 방식 바탕 수준 중심 기준 결과 기간 상황 과정 관계자 자료 파일 의미 표현 문제 시간 초반 중반 후반 막판
  방법 상태 형태 단계 분야 부문 요소 종류 입장 자리 시기 시점 가능성 필요성 중요성 중요 일반 기본 얘기 말씀 정신 존재 차지 제기 제시 언급
  추진 진행 발생 가동 완료 이용 사용 활용 마련 확인 필수 지경 진정
  다행 상관 본인 주변 앞뒤 연속 장난 신경 예상 감안 노력 반복 선택 설명 행동 사정 도움 어려움 거리 방울 봄 신 수행 시행 구분
  이야기 장면 마음 세상 차이 유지 평가 시절 세계 나라 유형
  단지 최대 절반 수록 여지 면모 부류 후자 결과물 작정 짐작 대목 처지 경향 제외 마음속 가슴속 뇌리 최초 구석 초점 비중 등장 당일 자주 가장 군데 연관 오브 이전
`);

/** Nouns that judge what stands before them, and are no part of its phrase: 연기 최고. */
export const VERDICTS: readonly string[] = wordList(
  '최고 최악 대박 짱 굿 굳 별로 강추 비추 꿀잼 노잼 노답 존잼 핵노잼 극혐 존예 존맛 엉망',
);

/** What follows a noun without being part of it: 학생들, 회의중. */
export const LOOSE_SUFFIXES: readonly string[] = wordList(
  '들 님 씨 네 끼리 쯤 째 씩 여 간 짜리 가량 어치 만큼 분 때 중 후 측 쪽 속 앞 뒤 옆 곁 밑 밖 내 등 뿐 땜 쩜 꺼',
);

/** Adverbs that are everyday nouns too. */
export const ADVERBS_AS_NOUNS: readonly string[] = wordList('사실 단지 계속 잘못 직접 별로');

/** The same, for those that start no compound. */
export const INTENSIFIERS: readonly string[] = wordList('진짜 완전 절대 즉시');

/** Verbs and adjectives that fit any subject. They are terms, but keywords only with a negation: 안 나와요. */
export const VAGUE_VERBS: readonly string[] = wordList(`
  보다 보이다 주다 받다 가다 오다 나다 내다 나오다 나가다 들다 들어가다 두다 놓다 맞다 알다 모르다 말다 말하다 만들다 남다 살다 쓰다 가지다 갖다 얻다
  바라다 버리다 느끼다 만나다 먹다 사다 치다 짓다 잡다 넣다 달다 찾다 앞두다 없다 아니다 깊다 돋다 많다 다르다 비슷하다 자세하다
`);

/** Adjectives that, before a noun, say only how much or which: 엄청난 비용, 다양한 분야. */
export const VAGUE_MODIFIERS: readonly string[] = wordList(`
  수많다 적다 커다랗다 거대 거대하다 엄청나다 굉장하다 상당 상당하다 대단하다 어마어마하다 강하다 진하다 짙다 무한 무한하다 끝없다 영원 영원하다 가득하다 충분 충분하다
  새롭다 다양 다양하다 똑같다 별다르다 유일 유일하다 웬만하다 왠만하다 이만하다 더하다 가깝다 어리다 중요 필요 가능 진정 진정하다 확실 확실하다 당연 당연하다
  적당 적당하다 적절 적절하다 유명 유명하다 낫다 묘하다 본격 철저 철저하다 신속 신속하다 동일 동일하다 무관 무관하다
`);

/** Adverbs that sum up a list: 가격 품질 배송 모두. */
export const LIST_CLOSERS: readonly string[] = wordList('다 모두 죄다');

/** Determiners that stand before a counter: 두 개. */
export const COUNTING_WORDS: readonly string[] = wordList('한 두 세 네 스무 몇 여러 한두 두세');
