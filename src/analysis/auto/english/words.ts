import { wordList } from '../../stop-words.ts';
import type { Group, Kind } from '../token.ts';
import { EXPRESSIONS, FIXED_ACTIONS, FIXED_TERMS, POSSESSIVE_TERMS } from './expressions.ts';
import { REMARKS } from './remarks.ts';

/** These override the word table. `Kind` says what each list means. */
export const WORDS_BY_KIND: Partial<Record<keyof typeof Kind, readonly string[]>> = {
  vague: wordList(`
    today tomorrow yesterday tonight ago soon later earlier
    jr sr co cos corp inc ltd plc llc eg ie et etc fig
    thing lot kind sort ahead together apart alone forth yes oh ok okay please thanks hi hello dear maybe
    according including following regarding like due plus
    rpt unch dn utc gmt est edt cst cdt pst pdt cet bst kst
    ariz calif colo conn fla mich minn neb nev okla tenn wis wyo
    thereupon whereupon wherefore therewith herewith nay thee thou thy thine
    aka asap btw cc dunno fyi gonna gotta haha hey hmm huh imo lol meh omg pls plz thx ugh wanna wow yeah yep
  `),
  vagueAdjective: wordList(`
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth fewer recent next last previous latest
    new old good better best bad worse worst great big little different various certain possible able unable likely
    unlikely available important significant particular similar whole entire main former latter novel
    corresponding respective sure ready necessary useful additional overall numerous aforementioned prior
    considerable substantial major modest slight sharp huge greatest sudden related unrelated apparent
  `),
  honorific: wordList('mr mrs ms sir dr prof sen rep gov gen lt maj col sgt capt adm rev'),
  weekday: wordList('monday tuesday wednesday thursday friday saturday sunday tue tues thu thur thurs fri'),
  month: wordList(`
    january february march april june july august september october november december
    jan feb apr jun jul aug sep sept oct nov dec
  `),
  unit: wordList(`
    percent pct dollars dlr dlrs stg cent ct cts mln bln hundred thousand million billion trillion dozen
    minute hour day week month quarter year decade mile km kg lb lbs tonne ton yr yrs mths div hrs qtr qtrly qtly revs mthly shr shrs avg oper thous
    acre hectare quintal bushel gallon litre liter ounce kilogram kilometre kilometer kilo cwt bbl bpd dwt inch feet
    kb mb mbps gbps mhz ghz kwh mph
  `),
  number: wordList(`
    nil zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety half twice thirds
  `),
  adverb: wordList('hardest longer'),
  nameParticle: wordList('al bin bint da de del della der des di dos du el ibn la le ter van von zur'),
  determiner: wordList(
    'the my our your his her its their these those some any no both all several many such whose other',
  ),
  singular: wordList('a an each every another this'),
  that: wordList('that'),
  object: wordList(`
    me us him them itself themselves himself herself myself yourself ourselves
    anything everything nothing something anyone everyone someone
  `),
  subject: wordList('he she it'),
  pluralSubject: wordList('i we you they'),
  relative: wordList('who which what'),
  preposition: wordList(`
    about across against along among amid around at behind between beyond by despite during for from in
    inside into near on onto outside over per through throughout toward towards under unlike upon versus via vs with
    within without than
  `),
  of: wordList('of'),
  to: wordList('to'),
  particle: wordList('up out off down'),
  be: wordList(`
    am is are was were be been being i'm we're you're they're he's she's it's that's there's here's what's who's
    isn't aren't wasn't weren't ain't isnt arent wasnt
  `),
  have: wordList("has have had having i've we've you've they've hasn't haven't hadn't"),
  modal: wordList(`
    can cannot could may might must shall should will would do does did can't couldn't didn't doesn't don't mustn't
    shouldn't won't wouldn't i'll we'll you'll they'll he'll she'll it'll i'd we'd you'd they'd let's
    cant dont doesnt didnt couldnt wont
  `),
  not: wordList('not never'),
  stopAdverb: wordList(`
    also again almost already always even ever further just now often once only quite sometimes still then thus too very
    therefore thereby
  `),
  and: wordList('and or nor'),
  conjunction: wordList(`
    but as although though because if unless whereas whether while when where why how after before until since so yet
  `),
};

/** By their bases. `Group` says what each list means. */
export const WORDS_BY_GROUP: Partial<Record<keyof typeof Group, readonly string[]>> = {
  // First, since a later group replaces an earlier one.
  inFixedTerm: [...FIXED_TERMS, ...FIXED_ACTIONS, ...POSSESSIVE_TERMS].flatMap((term) => term.split(/(?:'s?)? /)),
  expressionEnd: EXPRESSIONS.map((expression) => expression.split(' ')[2]),
  remark: REMARKS,
  numbered: wordList(`
    vitamin hepatitis influenza plan type class category grade series model formula version phase stage tier
    generation chapter article section title proposition resolution flight route highway interstate terminal gate channel
    room pier season episode war error windows python java android galaxy pixel
  `),
  office: wordList(`
    president minister secretary chairman chairwoman chancellor premier governor senator representative congressman
    congresswoman mayor judge justice ambassador commissioner director chief officer executive spokesman spokeswoman
    ceo cfo senior fellow leader speaker professor coach sheriff attorney general
  `),
  institution: wordList(`
    bank department dept ministry university college school academy institute museum library church house chamber court
    bureau board council office organization organisation association federation union center centre committee commission agency conference convention league society
    state republic kingdom district city gulf bay sea strait isle cape port hall bill declaration treaty agreement battle
    county province township parish cathedral journal duke duchess archbishop prince princess queen king co cos corp inc ltd plc llc
  `),
  measure: wordList(`
    crown dinar dollar euro franc guilder krona krone lira lire mark pence peso pound rand rouble ruble rupee schilling
    sterling won yen yuan cubic foot gigahertz megahertz meter metre micron percentage square
  `),
  company: wordList('alphabet block chase delta discord gap nest notion signal slack snap stripe target threads zoom'),
  speech: wordList('added said say told'),
  nameStart: wordList('new great old little big black good super cyber ash bloody easter palm holy mount'),
  general: wordList(`
    people person man woman guy time way part place case fact point number amount example end side bit matter reason
    result effect problem question answer idea issue use need change look start top rest area level total
    company firm group official source statement comment term period detail move step
    paper study work approach method addition basis respect
    world today night morning afternoon evening weekend moment future purpose sum item principle unit story reader lesson region nation country view effort edge announcement chance name expert reporter manner
    role situation figure remainder portion impact prospect opportunity possibility emphasis subject equivalent worth
    rise fall increase decrease decline comparison completion willingness path challenge sign word
    analyst observer lack tendency stead attempt extent progress struggle suggestion assumption outcome absence majority
    odds quest difficulty exception explanation whereabouts range feat
    former latest recent previous
  `),
};

/** After a plural that could be a verb too, one of these with an object is the verb: "Budget cuts force closures". */
export const VERBS_OF_EFFECT: readonly string[] = wordList(`
  boost cause cost delay disrupt drag drive force help hit hurt lift prompt push show signal slow spark spur trigger
`);

/** A ticket's title may start with one of these, and leave out the article: "Update payment method". */
export const REQUEST_VERBS: readonly string[] = wordList(`
  change check dispute fix increase report request reset schedule transfer update upgrade
`);

/** They end a headline with its source: "Prices Rose, Study Shows". */
export const REPORTING_VERBS: readonly string[] = wordList(
  'claims estimates finds orders reports rules says shows warns',
);

/** As the end of a file's name, they are no keywords: report.pdf. */
export const FILE_ENDINGS: readonly string[] = wordList('csv docx gif hwp hwpx jpeg jpg pdf png pptx txt xlsx zip');

/** With a hyphen or without, these make one word: "non-profit" is "nonprofit". */
export const PREFIXES: readonly string[] = wordList('bi co de e inter micro multi non pre re semi sub un');

/** A term has no hyphen, except for these few, which are given by their spellings without one. */
export const HYPHENATED_TERMS: ReadonlyMap<string, string> = new Map([
  ['covid', 'covid-19'],
  ['covid19', 'covid-19'],
  ['xray', 'x-ray'],
  ['xrays', 'x-ray'],
]);

/** Names that end in "'s", which is shown with them. */
export const POSSESSIVE_NAMES: readonly string[] = wordList(`
  mcdonald moody poor macy wendy kohl lowe denny domino levi lloyd sainsbury sotheby christie barron arby applebee nando
  alzheimer parkinson crohn hodgkin huntington asperger valentine men women children people
`);

/** "And" before one of these is part of a name: Trinidad and Tobago. */
export const SECOND_HALVES: readonly string[] = wordList(`
  poor's tobago herzegovina barbuda nevis caicos futuna principe príncipe gamble gabbana wesson
`);

/** After a town and a comma, these only say where it is: Portland, Ore. Those that are no other word are `Kind.vague`. */
export const STATES: readonly string[] = wordList(`
  Ala Ark Del Ga Ill Ind Kan Ky La Mass Md Miss Mo Mont Ore Pa Va Vt Wash B.C. D.C. N.C. N.D. N.H. N.J. N.M. N.Y. R.I. S.C. S.D.
`);

/** With "the", these end a person's name: Catherine the Great. */
export const EPITHETS: readonly string[] = wordList('great terrible conqueror confessor elder younger baptist ripper');

/** Their full stop ends no sentence, and they belong to the name that follows. */
export const NAME_ABBREVIATIONS: readonly string[] = wordList('St Mt Ft');

/** The same for those that belong to the name before them. */
export const NAME_SUFFIXES: readonly string[] = wordList('Jr Sr Bros');

/** In capitals amid lower case or Hangul, these stop words are names. In Korean, AS is a repair service. */
export const ACRONYMS_IN_DISGUISE: readonly string[] = wordList('US IT WHO AS');

/** With a capital, these stop words may be part of a name: Theresa May, Will Smith, Vitamin A, World War I. */
export const NAMES_IN_DISGUISE: readonly string[] = wordList('May Will A I');

/** They all give the term "not", so that a text differs from its denial. */
export const NEGATION: RegExp = /^(?:no|not|never|cannot|[a-z]+n't|(?:ca|do|does|did|could|wo|is|are|was)nt)$/;
