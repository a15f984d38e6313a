// Common words that are seldom the point of a text.
import { wordList } from '../../stop-words.ts';

/** Abstract nouns that fit any subject, and nouns that are mostly figures of speech: "a hurdle", "on the brink". */
export const SIDE_NOUNS: readonly string[] = wordList(`
  abundance acceptance accomplishment accordance achievement activity adherence adjustment advancement advantage
  advocate aftermath agenda allegation alternative ambition angle anticipation appearance appetite appreciation approval
  arena arrangement array arrival aspect assertion assessment assistance attitude authority authorization availability
  avenue awareness backdrop background balance basics behalf behavior behaviour belief blame bloc boost borough bout
  breakdown brink bulk burden calculation capability capacity caution caveat century certainty chaos characteristic
  chunk circle circumstance clamor clarity clue coincidence combination commitment complexity component concept
  conception conclusion condition confidence confirmation confusion conjunction connection consensus consequence
  consideration consistency consultation contender contention continent continuation contradiction contrary contrast
  contribution contributor corner counterpart credibility critic crossroads culprit curve cycle debacle decade
  definition demise depth description desire desk determination detriment development dilemma dimension direction
  disadvantage disagreement disappointment discretion distance distinction downside duration dynamic edition
  effectiveness element encouragement endeavor enthusiasm entirety entity entry equation era essence establishment
  evaluation examination excess existence expectation expertise expression facility factor familiarity fate favor
  feature feedback finger flexibility flow flurry footnote format formation fraction frame framework fray frenzy
  frustration function gesture glance glimpse guise hallmark handful hassle havoc height hesitation hint hopeful hurdle
  implementation implication importance impression improvement inability incident inclusion indication indicator
  initiative insight inspiration instance intention interaction interpretation interval introduction involvement irony
  issuance journey juncture justification landscape length leverage lifetime likelihood limitation lineup litany
  location magnitude margin material meantime mechanism member mentality merit mess metaphor midnight midst mindset
  minimum miracle mission mixture modification momentum mood motion movement multitude myriad mystery narrative
  necessity niche norm notification notion nuance object objection objective observation obstacle occasion occurrence
  offering onset opponent ordeal outlook output outset overview package pair paradigm participation partner passage
  pattern peak perception peril permission perspective phenomenon phrase pinnacle pitfall placement planet
  plethora plight ploy policy popularity predicament preference premise preparation presence priority procedure profile
  progression proportion proposal provision proximity pursuit quandary quantity ramification rationale reaction
  realization realm reckoning recognition recommendation reduction reflection relation relevance reliance remark
  reminder removal repercussion replacement representation reputation request requirement responsibility restraint
  revelation revision rift rival routine saga sake scale scenario scope scrutiny sector segment selection semblance
  sentiment sequence session severity shadow shame shape sight significance similarity slew span spate speculation
  sphere spirit spotlight stake stance standpoint status stint strain strategy streak strength stride structure
  substance success successor summary surge suspicion swath symbol tactic tale task technique tenet theme threshold
  throes timeline tip toll tone tool trait trajectory transformation transition trend trick trove tumult twist
  undertaking upside uptick usefulness validity variation variety verge viability viewpoint void wake watershed weakness
  woe
`);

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
