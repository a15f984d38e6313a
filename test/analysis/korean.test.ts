import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { AnalyzerOptions } from '../../src/analysis/analyzer.ts';
import { loadAutoAnalyzer } from '../../src/analysis/auto/index.ts';
import { formsOf } from '../support/korean.ts';

async function reader(options: Partial<AnalyzerOptions> = {}) {
  const analyzer = (await loadAutoAnalyzer({ analyzer: 'auto', ngrams: [1, 1], ...options }))();
  return (text: string) =>
    Array.from(analyzer.analyze(text).terms, (term) => analyzer.vocabulary.terms[term]).join(' ');
}
const termsOf = await reader();
const rows = (table: string) =>
  table
    .trim()
    .split(/\s*\n\s*/)
    .map((row) => row.split(/\s*=>\s*/));

describe('a Korean noun', () => {
  it.each([
    ['with a prefix', '전기차 고환율 저금리 비정규직 무주택자 탈원전 친환경차 초고령사회 역전세 저신용자 재개발'],
    ['with a suffix', '고령화 저작권 양극화 손님 갑질 가능성 선생님 만족도 취업률 소비자 충전소'],
    ['that ends like a particle', '주가 문의 명의 고양이 물가 제주도 고속도로 동의 회의 결과 효과 낭만'],
    ['that reads as a shorter noun with a particle', '저가 요가 안과 전공의 전문의 원자로 교차로 나들이 오염도 무인도'],
    ['that reads as a verb or an adverb', '설사 가래 과로 하단 수조 기린 웃돈 인륜'],
    ['that ends like a verb', '보고 사고 금지 삭제 피해 제한 설치 신고 여야'],
    ['that ends like other grammar', '알림 스캔들 배송일 작품상 스위스인 북중 청결도'],
    ['whose suffix and particle spell another noun', '초기화 유료화 인증제 판타지물 기획안'],
    ['of shops and apps', '바로가기 다시보기 메일함 밝기 재입고 예약일 발송일 추천인 인트로'],
    ['that starts like other grammar', '더빙판 자기자본 우선공급 하자보수 위해성 모두발언 하나로마트 사용후핵연료'],
    ['that ends like a number or a particle', '플래그십 데이터셋 감성팔이 근무일수 고속국도 외부인'],
    ['that is a counter too', '달러 시간 차례'],
    ['that is a name', '삼성전자 한국전력공사 국가보훈처 요기요 11번가 2호선 한미일'],
    ['that the lexicon lacks', '강도형 넷제로프렌즈 쿠버네티스 엘라스틱서치 토스페이먼츠 에코프로비엠 르세라핌 티메프'],
  ])('%s is the same one term, bare and with each particle', (_, nouns) => {
    const wrong = nouns.split(' ').flatMap((noun) => formsOf(noun).filter((form) => termsOf(form) !== noun));
    expect(wrong).toEqual([]);
  });

  it.each(
    rows(`
    전기차 보조금 => 전기차 보조금
    이물질검사 이주민들이 내외국인 한강변 멜로 => 이물질 검사 이주민 내외국인 한강변 멜로
    전기차보조금을 => 전기차 보조금
    기준금리 인상 => 기준 금리 인상
    학생들이 고객님께 회의중에 => 학생 고객 회의
    객관적인 검토했다 => 객관 검토
    배송문의 조사결과 대책회의 => 배송 문의 조사 결과 대책 회의
    접근권한 출생연도 관리제도 기업애로 건설사고 => 접근 권한 출생 연도 관리 제도 기업 애로 건설 사고
    요금제도 운전면허가 모성애로 작품성과 전도연도 => 요금제 운전면허 모성애 작품성 전도연
    중재규칙 등대박물관 한국정원 이드라마 => 중재 규칙 등대 박물관 한국 정원 드라마
    대한변리사회장 => 대한변리사회장
    산업부도 협의체의 청결도는 => 산업부 협의체 청결도
    코로나-19가 감염증-19 => 코로나19 감염증 19
    손씻기를 숲가꾸기 영화보기 => 손씻기 숲가꾸기 영화 보다
    추가병상 인사혁신처장이 => 추가 병상 인사 혁신처장
    교육부장관 대한진단검사의학회 => 교육부 장관 대한진단검사의학회
    교환문의드립니다 아이들이 형님께 => 교환 문의 아이 형님
    신년인사회 노수람씨가 => 신년인사회 노수람
    이영화는 내인생 => 영화 인생
    김모씨와 박씨가 만났다 => 만나다
    1인가구 4차산업혁명 100달러 3개월 => 1 가구 4 산업 혁명 100 달러 3
    여야4당 아이폰17이 => 여야 4 당 아이폰 아이폰17
    데이터 3법을 제3자의 제2터미널 1차관은 => 데이터 3법 3 2 터미널 1 차관
    사실상 사실상의 구조상 재무상이 부모님께 => 사실 구조 재무상 부모
    강력한 강력 적당합니다 자세한 => 강력 적당 자세하다
    결제시 내년초 가격면에서 서울특별시 => 결제 내년 가격 서울특별시
    공공연구성과 5분이내 => 공공 연구 성과 5 이내
    설치미술가 해양안전서는 냉온수기를 => 설치미술가 해양 안전서 냉온수기
    숏·그란데·벤티 => 숏 그란데 벤티
    (설명)저공해자동차 => 설명 저공해 자동차
    與, 예산안 => 與 예산안
    與野 합의 => 與 野 합의
    한·미·일이 한ㆍ중 농·어촌 국내·외 한-미 => 한미일 한중 농어촌 국내외 한미
    인·허가 법·제도 농·어업인을 시·도가 => 인허가 법제도 농어업인 시도
    한-인도 한-EU와 한·미의 => 한 인도 eu 한미
    1호선·경전철 => 1호선 경전철
    쌀·콩·밀 수출·수입 => 쌀 콩 밀 수출 수입
    4월 9일(목) 10일(금) 금 시세 => 4 9 10 금 시세`),
  )('%s gives %s', (text, terms) => {
    expect(termsOf(text)).toBe(terms);
    expect(termsOf(text.normalize('NFD'))).toBe(terms);
  });

  it('keeps its last syllable where brackets or quotes show that it has no particle', () => {
    expect(termsOf("김이나(36)와 하얄라(가수)는 '그알'을")).toBe('김이나 36 하얄라 가수 그알');
    expect(termsOf("좋았다(웃음) '늦었다'는")).toBe('좋다 웃음 늦다');
  });

  it('is no Chinese function word, which stays out of Chinese', () => {
    expect(termsOf('政府與企業')).toBe('政府 企業');
  });
});

describe('a Korean word with two readings', () => {
  it.each(
    rows(`
    서울 수도 요금 => 서울 수도 요금
    늦을 수도 있다 => 늦다
    업무 보고 일정 => 업무 보고 일정
    영화를 보고 울었다 => 영화 보다 울다
    국회에 보고 => 국회 보고
    집을 사고 싶다 => 집 사다
    도로에서 사고 발생 => 도로 사고 발생
    내용을 참고 바랍니다 => 내용 참고 바라다
    보험 수가 인상 => 보험 수가 인상
    환자 수가 늘었다 => 환자 늘다
    그 배우는 => 배우
    한국어를 배우는 학생 => 한국어 배우다 학생
    개가 짖는다 => 개 짖다
    사과 세 개가 => 사과
    달리는 개가 => 달리다 개
    명의 변경 => 명의 변경
    100억 원(국비)을 => 100 국비
    3 명의 학생 => 3 학생
    피해를 입은 농가 => 피해 입다 농가`),
  )('is read by the word before it: %s gives %s', (text, terms) => {
    expect(termsOf(text.normalize('NFD'))).toBe(terms);
    expect(termsOf(text)).toBe(terms);
  });

  it.each(
    rows(`
    예약일 변경 => 예약일 변경
    착각일 뿐 => 착각
    고장일 가능성 => 고장 가능성
    목표가 상향 => 목표가 상향
    목표가 바뀌었다 => 목표 바뀌다
    정신과 진료 => 정신과 진료
    담아놨는데 꺼놨어요 놔요 => 담다 끄다 놓다
    비트코인 신고가 돌파 => 비트코인 신고가 돌파
    양도세 중과 유예 => 양도세 중과 유예
    화가 나요 => 화 나다
    유명한 화가 전시 => 유명 화가 전시
    양도 많고 => 양 많다
    주식 양도 작업 => 주식 양도 작업
    화가 나혜석 => 화가 나혜석
    서류만 내면 되나요 => 서류 내다
    내일 전국 비 => 내일 전국 비
    중일 갈등 => 중일 갈등
    주간보고 결과보고서 => 주간 보고 결과 보고서
    부담을 덜었다 => 부담 덜다
    무섭지도 안고 => 무섭다 않다
    1·2학년 5·18 민주화 => 1 2 학년 5.18 민주화
    남은 포인트 => 남다 포인트
    법학과 교수 => 법학과 교수
    학생과 교수 => 학생 교수
    해양경찰청과 김철수 과장 => 해양경찰청 김철수 과장
    50여 명의 학생 => 50 학생
    본인 명의 계좌 => 본인 명의 계좌
    정신과 육체 => 정신 육체
    편도 항공권 => 편도 항공권
    활용도 높은 => 활용도 높다
    활용도 검토해야 => 활용 검토`),
  )('is read by the word after it: %s gives %s', (text, terms) => expect(termsOf(text)).toBe(terms));

  it.each(
    rows(`
    목표가를 => 목표가
    담당의가 => 담당의
    공감도가 => 공감도
    대출이자 => 대출 이자
    학자이자 => 학자`),
  )('is read by its end: %s gives %s', (text, terms) => expect(termsOf(text)).toBe(terms));
});

describe('Korean verbs and adjectives', () => {
  it.each(
    rows(`
    앱이 자꾸 튕겨요 => 앱 튕기다
    너무 비싸고 느리고 끊겨요 => 비싸다 느리다 끊기다
    튕겼습니다 튕기네요 튕긴다 튕겨서 튕김 => 튕기다
    뜨거워요 뜨거운 몰랐다 들었다 => 뜨겁다 모르다 들다
    깨끗하고 깨끗한 버벅거려요 => 깨끗하다 버벅거리다
    재밌어요 재밋다 재미있는 => 재미있다
    깨지고 떨어진 만나 => 깨지다 떨어지다 만나다
    먹어봤어요 => 먹다
    만드는 아는 부어 좋아하지 자세한 => 만들다 알다 붓다 좋아하다 자세하다
    아쉽 아쉽네용 만듬 되요 => 아쉽다 만들다
    뭔가 텐데 이건 보는게 => 보다
    스토리는뻔한데배우들연기가너무좋아서 => 스토리 뻔하다 배우 연기 좋다
    했다 됩니다 있어요 같아요 대한 위해 이제 서로 진짜 =>`),
  )('%s gives %s', (text, terms) => {
    expect(termsOf(text)).toBe(terms);
  });

  it.each(
    rows(`
    안 좋아요 => 않다 좋다
    안좋아요 => 않다 좋다
    좋지 않아요 => 좋다 않다
    좋지않다 => 좋다 않다
    로그인이 안 돼요 => 로그인 않다
    로그인안됨 => 로그인 않다
    이해안되는 => 이해 않다
    환불 못 받았어요 => 환불 못하다 받다
    받지 못했다 => 받다 못하다
    효과가 없어요 => 효과 없다
    정품이 아닙니다 => 정품 아니다
    예산안이 방 안에 => 예산안 방 안`),
  )('keep their negation: %s gives %s', (text, terms) => {
    expect(termsOf(text)).toBe(terms);
  });

  it('include the light ones without stop words', async () => {
    expect((await reader({ stopWords: 'none' }))('했다 됩니다')).toBe('하다 되다');
  });
});

describe('any Hangul', () => {
  const piece = fc.constantFrom(
    ...'가이은를도안못적들하되다요한미일번인차고기사넷로',
    '금리',
    '전기차',
    '않',
    '·',
    '-',
    '1',
    'A',
    ')',
  );

  it('gives terms that it holds, or verbs', () => {
    const isHeld = (text: string, term: string) =>
      term.endsWith('다') || text.toLowerCase().replace(/[-·]/g, '').includes(term.replaceAll('-', '').slice(0, -1));
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) =>
        termsOf(text)
          .split(' ')
          .every((term) => isHeld(text, term)),
      ),
      { seed: 14, numRuns: 3000 },
    );
  });
});
