import { describe, expect, it } from 'vitest';
import { Vectorizer } from '../../src/index.ts';

async function keywordsOf(text: string): Promise<string[]> {
  return (await Vectorizer.create())
    .fit([text])
    .keywords(text)
    .map(({ term }) => term);
}

describe('Korean keywords', () => {
  it.each([
    ['앱이 자꾸 튕겨요', '앱, 튕겨요'],
    ['너무 비싸고 느리고 끊겨요', '비싸고, 느리고, 끊겨요'],
    ['너무 불편해요', '불편해요'],
    ['로그인이 안 돼요', '로그인, 안 돼요'],
    ['배송이 안 좋아요', '배송, 안 좋아요'],
    ['소리가 나오지 않아요', '소리, 나오지 않아요'],
    ['좋지 않아요 비싸요', '좋지 않아요, 비싸요'],
    ['작동하지 않습니다', '작동하지 않습니다'],
    ['화면과 소리와 배터리가 나빠요', '화면, 소리, 배터리'],
    ['아이폰 17을 예약', '아이폰 17, 예약'],
    ['헬기 3대가 산불에', '헬기, 산불'],
    ['여야4당 합의', '여야, 합의'],
    ['기준금리 연 3%', '기준금리'],
    ['한·미·일이 9일(목) 금요일에 회담을', '한·미·일, 회담'],
    ['감염증-19 현황은', '감염증-19 현황'],
    ['환경부(장관 홍길동)는 미세먼지를', '환경부, 미세먼지'],
    ['화면과 소리와 배터리는 덤', '화면, 소리, 배터리'],
    ['결말이 의미없어요', '결말, 의미없어요'],
    ['전원을 껐다 켜야 화면이 떠요', '전원, 화면, 껐다, 떠요'],
    ['배송자체는 쫜았음', '배송'],
    ['가려진 진실', '진실'],
    ['신년인사회 개최', '신년인사회'],
  ])('of %s are %s', async (text, keywords) => {
    expect((await keywordsOf(text)).sort()).toEqual(keywords.split(', ').sort());
  });

  it('are nouns in a long text, however few it has', async () => {
    expect(await keywordsOf('앱이 느리고 끊기고 튕기고 멈춰요. '.repeat(10))).toEqual(['앱']);
  });
});
