import { Tag } from '../../src/analysis/auto/korean/tags.ts';
import { CONTRACTIONS, INFORMAL_SPELLINGS, STEM_VARIANTS } from './additions.ts';
import type { Classes } from './classes.ts';
import {
  endingSpellings,
  endOf,
  isFused,
  Joint,
  particleSpellings,
  type Spelling,
  stemSpellings,
  WORD_END,
} from './conjugation.ts';
import type { Connections, Side } from './connections.ts';
import type { LanguageModel, Morpheme } from './language-model.ts';
import { HANGUL_WORD, lettersOf, mistyped, respelled } from './syllables.ts';
import type { Word } from './words.ts';

/** A spelling of one morpheme, or of two that share a syllable. */
export interface Entry {
  readonly surface: string;
  readonly left: Side;
  readonly right: Side;
  readonly share: number;
  readonly tag: number;
  readonly traits: number;
  /** Of a verb or a fused noun. */
  readonly stem?: string;
  /** Of a compound: bit n is set if a part starts at syllable n. */
  readonly cuts?: number;
}

const STEM = /^(?:V|XS[VA]$|EP$)/;
const ASPIRATED: Record<string, string> = { ㄱ: 'ㅋ', ㄷ: 'ㅌ', ㅈ: 'ㅊ' };
/** Of all uses of a morpheme, the shares that are written in these ways. */
const Written = { mistyped: 0.01, withIeung: 0.01, withoutCopula: 0.7, copulaInNoun: 0.1, withoutHa: 0.005 } as const;
/** A rarer entry would hardly ever be chosen, and each takes time. */
const LeastShare = { grammar: 2e-7, ofTwo: 1e-7, mistyped: 1e-6, playful: 5e-6 } as const;

/** Spells each word in all the ways that its neighbours may call for. */
export class Speller {
  private readonly model: LanguageModel;
  private readonly classes: Classes;
  private readonly connections: Connections;

  constructor(model: LanguageModel, classes: Classes, connections: Connections) {
    this.model = model;
    this.classes = classes;
    this.connections = connections;
  }

  entriesOf(words: readonly Word[]): Entry[] {
    const plain = words.flatMap((word) => this.spellings(word));
    const endings = plain.filter(({ tag }) => tag === Tag.ending);
    const entries = [
      ...plain,
      ...plain.flatMap((entry) => this.withFusedEnd(entry)),
      ...endings.flatMap((ending) => this.withElidedStem(ending)),
      ...this.contractions(),
    ].filter(
      ({ surface, tag, share }) => HANGUL_WORD.test(surface) && (tag < Tag.copula || share > LeastShare.grammar),
    );
    return entries.concat(entries.flatMap(misspellings));
  }

  private spellings(word: Word): Entry[] {
    const { form, like, isIrregular } = word;
    const spelled = (text: string): Spelling[] =>
      like.tag === 'J'
        ? particleSpellings(text)
        : like.tag.startsWith('E')
          ? endingSpellings(text)
          : [[text, WORD_END]];
    const forms: [string, number][] = [[form, 1], ...(INFORMAL_SPELLINGS[`${form}/${like.tag}`] ?? [])];
    return forms.flatMap(([text, part]) =>
      spelled(text)
        .filter(([surface]) => HANGUL_WORD.test(surface))
        .flatMap(([start, needs]) => {
          const ends: Spelling[] = STEM.test(like.tag) ? stemSpellings(start, isIrregular) : [[start, endOf(start)]];
          return ends.map(([surface, joints]) => this.entry(word, surface, needs, joints, part));
        }),
    );
  }

  private entry(word: Word, surface: string, needs: number, joints: number, part: number): Entry {
    const { form, like, tag, traits, cuts } = word;
    const own = this.classes.rightOf(like);
    const stem = tag >= Tag.verb && tag <= Tag.adjectiveSuffix ? (STEM_VARIANTS[form] ?? form) : undefined;
    // The copula's 이 joins 어 only after a vowel: 의자였다.
    const followsVowel = tag === Tag.copula && joints >= Joint.withEo;
    const left = { wordClass: this.classes.leftOf(like), joints: followsVowel ? Joint.vowel : needs };
    if (!isFused(joints))
      return { surface, left, right: { wordClass: own, joints }, share: word.share * part, tag, traits, cuts, stem };
    // Once an ending has begun, the rest of it depends little on the stem.
    const typical = tag === Tag.copula ? like : this.model.get('', /A$/.test(like.tag) ? 'VA' : 'VV');
    const share = word.share * part * this.connections.fusedChance(own, joints);
    return { surface, left, right: { wordClass: this.classes.rightOf(typical), joints }, share, tag, traits, stem };
  }

  /** 난, 엔 and 문젤 end in what is left of 는 or 를, and 겁니다 and 영환데 hold what is left of the copula. */
  private withFusedEnd(entry: Entry): Entry[] {
    if (entry.right.joints !== Joint.vowel || entry.share < LeastShare.ofTwo) return [];
    const isNoun = entry.tag <= Tag.name;
    if (
      isNoun
        ? entry.surface.length === 1
        : ![Tag.pronoun, Tag.boundNoun, Tag.particle, Tag.ending].some((tag) => tag === entry.tag)
    )
      return [];
    const { model, classes } = this;
    const copula = model.get('이', 'VCP');
    const ends: [final: string, next: Morpheme, joints: number][] = [
      ['ㄴ', model.get('ᆫ', 'J'), Joint.consonant],
      ['ㄹ', model.get('ᆯ', 'J'), Joint.rieul],
      ['ㄴ', copula, Joint.withN],
      ['ㄹ', copula, Joint.withL],
      ['ㅂ', copula, Joint.withB],
    ];
    return ends.flatMap(([final, next, joints]) => {
      if (next === copula && entry.tag >= Tag.particle) return [];
      const right = { wordClass: classes.rightOf(next), joints };
      const written = isNoun ? Written.copulaInNoun : 1;
      const part = next === copula ? written * this.connections.fusedChance(right.wordClass, joints) : 1;
      const share = entry.share * classes.chance(entry.right.wordClass, next) * part;
      const surface = respelled(entry.surface, { final });
      const fused = isNoun ? { tag: Tag.fusedNoun, stem: entry.surface, traits: 0 } : {};
      return share < LeastShare.ofTwo ? [] : [{ ...entry, surface, right, share, ...fused }];
    });
  }

  /** The copula falls after a vowel, as in 의자다. Of 하, only the breath may be left: 않게 and 적합치. */
  private withElidedStem(ending: Entry): Entry[] {
    const { surface, left } = ending;
    if (!(left.joints & (Joint.plain | Joint.beforeN | Joint.withoutEu | Joint.withoutEuBeforeN))) return [];
    const after = (stem: Morpheme, needs: number, part: number, more: Partial<Entry>): Entry[] => {
      const share = stem.share * part * ending.share * this.classes.lift(this.classes.rightOf(stem), left.wordClass);
      const entry = { ...ending, left: { wordClass: this.classes.leftOf(stem), joints: needs }, share, ...more };
      return share < LeastShare.ofTwo ? [] : [entry];
    };
    const initial = ASPIRATED[lettersOf(surface[0]).initial];
    const aspirated = {
      tag: Tag.verbSuffix,
      stem: '하',
      surface: initial && respelled(surface[0], { initial }) + surface.slice(1),
    };
    return [
      ...after(this.model.get('이', 'VCP'), Joint.vowel, Written.withoutCopula, { tag: Tag.copula }),
      ...(initial ? after(this.model.get('하', 'XSV'), WORD_END, Written.withoutHa, aspirated) : []),
    ];
  }

  private contractions(): Entry[] {
    return Object.entries(CONTRACTIONS).map(([surface, [first, second, part]]) => {
      const [word, particle] = [this.model.get(first, first === '것' ? 'NNB' : 'NP'), this.model.get(second, 'J')];
      return {
        surface,
        left: { wordClass: this.classes.leftOf(word), joints: WORD_END },
        right: { wordClass: this.classes.rightOf(particle), joints: endOf(surface) },
        share: word.share * this.classes.chance(this.classes.rightOf(word), particle) * part,
        tag: word.tag === 'NP' ? Tag.pronoun : Tag.boundNoun,
        traits: 0,
      };
    });
  }
}

/** 햇다 for 했다, 되요 for 돼요, 이였다 for 이었다, and the playful 좋아용. */
function misspellings(entry: Entry): Entry[] {
  const { surface, tag, share, left, right } = entry;
  if (tag < Tag.verb || share < LeastShare.mistyped) return [];
  if (tag === Tag.copula && left.joints === Joint.vowel && /^[였여]$/.test(surface)) {
    const full = { ...entry, left: { ...left, joints: WORD_END }, share: share * Written.mistyped * 5 };
    return [`이${surface}`, `이${mistyped(surface)}`, mistyped(surface)].map((typo) => ({ ...full, surface: typo }));
  }
  const confused = surface
    .replace(/돼$/, '되')
    .replace(/됐$/, '됬')
    .replace(/스러운$/, '스런');
  const typos = [...new Set([mistyped(surface), confused, mistyped(confused)])]
    .filter((typo) => typo !== surface)
    .map((typo) => ({ ...entry, surface: typo, share: share * Written.mistyped }));
  if (tag < Tag.copula || right.joints !== Joint.vowel || share < LeastShare.playful || !/[다요]$/.test(surface))
    return typos;
  const playful = [
    respelled(surface, { final: 'ㅇ' }),
    ...(/.요$/.test(surface) ? [...'여염욤'].map((end) => surface.slice(0, -1) + end) : []),
  ];
  return [...typos, ...playful.map((typo) => ({ ...entry, surface: typo, share: share * Written.withIeung }))];
}
