// Reads the fields of a token's traits, whose layout is in word-cache.ts.
import type { TokenSequence } from '../../analyzer.ts';
import { Gap, Group, Kind } from '../token.ts';
import {
  ALL_CAPITALS,
  CAPITAL,
  FREQUENCY_SHIFT,
  GAP_MASK,
  GROUP_SHIFT,
  KIND_MASK,
  KIND_SHIFT,
  LETTERS_MASK,
  LETTERS_SHIFT,
  NAME_LEVEL_SHIFT,
  SPECIFICITY_SHIFT,
  SYLLABIC,
  VERB_LEVEL_SHIFT,
} from '../word-cache.ts';
import { Neighbour } from './roles.ts';

/** These say nothing of a word of several tokens. */
const OWN_USAGE = (7 << VERB_LEVEL_SHIFT) | (7 << FREQUENCY_SHIFT) | (15 << GROUP_SHIFT);

const PAUSE_TRAITS = Neighbour.pause << KIND_SHIFT;

export const gapOf = (traits: number): number => traits & GAP_MASK;
export const kindOf = (traits: number): number => (traits >> KIND_SHIFT) & KIND_MASK;
export const specificityOf = (traits: number): number => (traits >> SPECIFICITY_SHIFT) & 7;
export const lettersOf = (traits: number): number => (traits >> LETTERS_SHIFT) & LETTERS_MASK;
export const verbLevelOf = (traits: number): number => (traits >> VERB_LEVEL_SHIFT) & 7;
export const frequencyOf = (traits: number): number => (traits >> FREQUENCY_SHIFT) & 7;
export const nameLevelOf = (traits: number): number => (traits >> NAME_LEVEL_SHIFT) & 3;
export const groupOf = (traits: number): number => traits >>> GROUP_SHIFT;
export const isPlural = (traits: number): boolean =>
  kindOf(traits) === Kind.plural || kindOf(traits) === Kind.pluralOrVerb;
export const isCapitalised = (traits: number): boolean => (traits & CAPITAL) !== 0 && kindOf(traits) < Kind.action;

/** The traits of the token at an index. If punctuation or the text's end comes first, only the kind `Neighbour.pause`. */
export function nextTraits({ tokens, end }: TokenSequence, at: number): number {
  return at < end && gapOf(tokens[at]) < Gap.pause ? tokens[at] : PAUSE_TRAITS;
}

export const textAt = ({ tokens, texts }: TokenSequence, token: number): string => texts[tokens[token + 2]];
export const lowerCaseAt = (sequence: TokenSequence, token: number): string => textAt(sequence, token).toLowerCase();

export function withKind(traits: number, kind: number): number {
  return (traits & ~(KIND_MASK << KIND_SHIFT)) | (kind << KIND_SHIFT);
}

/** The traits of a word that its neighbours show to be a name. */
export const asName = (traits: number): number => withKind(traits, Kind.noun) | CAPITAL | (3 << NAME_LEVEL_SHIFT);

/** An office stays one: President-elect, Vice-Premier. */
const groupOfJoined = (first: number, next: number): number =>
  first & CAPITAL && (groupOf(first) === Group.office || groupOf(next) === Group.office) ? Group.office : Group.none;

/** The traits of a word that has one more token. */
export function joinedTraits(first: number, next: number, group: number = groupOfJoined(first, next)): number {
  const letters = Math.min(
    ((first >> LETTERS_SHIFT) & LETTERS_MASK) + ((next >> LETTERS_SHIFT) & LETTERS_MASK),
    LETTERS_MASK,
  );
  // "EU-China" is no acronym.
  const capitals = gapOf(next) === Gap.hyphen && lettersOf(next) > 2 ? ~next & ALL_CAPITALS : 0;
  const kept = first & ~(OWN_USAGE | capitals | (LETTERS_MASK << LETTERS_SHIFT));
  return kept | (letters << LETTERS_SHIFT) | (next & SYLLABIC) | (group << GROUP_SHIFT);
}
