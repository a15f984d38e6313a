import { wordList } from '../../stop-words.ts';

/** They give the writer's view of a noun, or point to it, and never say what kind of thing it is: "drastic", "upcoming". */
export const REMARKS: readonly string[] = wordList(`
  abrupt acceptable adequate admirable aggressive alarming amazing ambitious ample appropriate astonishing
  attractive awful biggest broadest careful catastrophic classic clever comparable compelling comprehensive constructive
  continual convincing costly crucial daunting decent decisive definite desirable desperate devastating difficult dire
  disappointing disastrous dismal distinct distinguished disturbing dramatic drastic dreadful earliest elaborate
  encouraging enormous eventual evident excellent exceptional exciting extensive extraneous famous fantastic fascinating
  favorable favourable fierce forceful formidable forthcoming frequent fresh fruitful generous genuine gigantic
  gratifying grim handsome hefty helpful immense imminent impending impressive inappropriate incidental incredible
  inevitable influential innovative insignificant intense interesting intriguing justifiable largest laudable legendary
  lengthy lively lucrative magnificent marked massive meaningful mere miserable moderate newest notable noteworthy
  noticeable notorious obvious ongoing optimistic orderly outrageous overwhelming painful persistent persuasive
  pessimistic pivotal plausible pleasant poorer prestigious probable profound prominent promising prompt proper prudent
  rampant realistic reasonable relentless relevant remarkable renowned respectable rigorous satisfactory sensible
  serious sheer shocking sincere sizable sizeable slightest sophisticated spectacular splendid staggering startling
  strenuous strict striking stringent strongest stunning subsequent successful sufficient suitable superb surprising
  swift terrible thorough timely tough tremendous troubling typical unacceptable undisclosed undue unexpected
  unfavorable unfavourable unfortunate unnamed unnecessary unprecedented unspecified unsuccessful unusual upcoming urgent
  valuable vast vigorous vital widespread wider wonderful worthwhile worthy
  affected continued continuing detailed existing immediate improved planned remaining renewed resulting selected
`);
