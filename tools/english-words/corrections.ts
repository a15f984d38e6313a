// What the two sources lack or get wrong.
import { wordList } from '../../src/analysis/stop-words.ts';

/** They end in "s", but are not plurals. */
export const SINGULARS: readonly string[] = wordList(`
  aids alias always atlas bias bios canvas chaos christmas corps cosmos diabetes ethos headquarters herpes lens measles
  news rabies series species whereas
  sars mers kubernetes postgres jenkins nodejs macos cors centos windows
  adams algiers alps andes andreas angeles arkansas athens bahamas barbados bayes beatles brussels caracas carlos
  charles collins dallas davies davos douglas edwards emirates evans forbes hamas holmes honduras hughes jacques james
  jones kansas lagos laos leeds lucas maldives marcos mars mercedes moses naples netherlands nicholas nicolas orleans
  philippines phillips reuters reynolds roberts rogers sachs sanders santos sears siemens stevens texas thames thomas
  vegas wales williams hans morales
`);

/** Each plural that the rules would get wrong, with its singular. One that has a meaning of its own stays as it is. */
export const IRREGULAR_PLURALS: readonly string[] = wordList(`
  men:man women:woman children:child feet:foot teeth:tooth mice:mouse geese:goose criteria:criterion
  phenomena:phenomenon corpora:corpus indices:index matrices:matrix vertices:vertex analyses:analysis crises:crisis
  diagnoses:diagnosis hypotheses:hypothesis theses:thesis halves:half knives:knife shelves:shelf thieves:thief
  wives:wife wolves:wolf lives:life elves:elf selves:self calves:calf loaves:loaf scarves:scarf aliases:alias biases:bias bonuses:bonus buses:bus campuses:campus gases:gas
  lenses:lens statuses:status surpluses:surplus viruses:virus coronaviruses:coronavirus quizzes:quiz cargoes:cargo
  embargoes:embargo heroes:hero mosquitoes:mosquito potatoes:potato tomatoes:tomato tornadoes:tornado
  volcanoes:volcano aches:ache headaches:headache niches:niche avalanches:avalanche tranches:tranche calories:calorie
  cookies:cookie movies:movie rookies:rookie selfies:selfie zombies:zombie menus:menu gurus:guru emojis:emoji
  taxis:taxi israelis:israeli iraqis:iraqi saudis:saudi apis:api cpus:cpu gpus:gpu ads:ad
  clinics:clinic critics:critic epidemics:epidemic fabrics:fabric heuristics:heuristic metrics:metric
  pandemics:pandemic republics:republic topics:topic characteristics:characteristic catholics:catholic comics:comic
  tactics:tactic corpses:corpse psyches:psyche vases:vase vises:vise appendices:appendix prognoses:prognosis
  dwarves:dwarf hooves:hoof customs:customs goods:goods odds:odds premises:premises savings:savings
  belongings:belongings surroundings:surroundings signings:sign thoughts:think
  iphones:iphone ipads:ipad imacs:imac macbooks:macbook chromebooks:chromebook playstations:playstation xboxes:xbox
`);

/** Words in "-ing" and "-ed" that are nouns of their own, and so keep their endings. */
export const NOT_VERB_FORMS: readonly string[] = wordList(`
  accounting advertising beijing boeing building ceiling clothing engineering evening funding housing hundred learning
  lightning marketing meaning meeting mining morning offering offspring painting parking programming pudding rating
  sibling spring sterling string training united viking wedding wyoming
`);

/** Each base, then its past forms. Of two forms, the first is always a finite verb. */
export const IRREGULAR_VERBS: readonly string[] = wordList(`
  arise:arose:arisen beat:beaten become:became begin:began:begun bend:bent bite:bitten bleed:bled blow:blew:blown
  break:broke:broken bring:brought build:built burn:burnt buy:bought catch:caught choose:chose:chosen cling:clung
  come:came deal:dealt dig:dug draw:drew:drawn drink:drank drive:drove:driven eat:ate:eaten fall:fell:fallen feel:felt
  fight:fought find:found flee:fled fly:flew:flown forbid:forbade:forbidden forget:forgot:forgotten
  forgive:forgave:forgiven freeze:froze:frozen get:got:gotten give:gave:given go:went:gone grow:grew:grown hang:hung
  hear:heard hide:hid:hidden hold:held keep:kept kneel:knelt know:knew:known lay:laid learn:learnt lend:lent
  lose:lost make:made mean:meant mislead:misled overcome:overcame oversee:oversaw:overseen pay:paid
  rebuild:rebuilt repay:repaid ride:rode:ridden ring:rang rise:risen run:ran say:said:saith:quoth see:seen seek:sought
  sell:sold send:sent shake:shook:shaken shine:shone show:shown shrink:shrank:shrunk sing:sang:sung sink:sank:sunk
  sleep:slept slide:slid speak:spoke:spoken:spake spend:spent spin:spun stand:stood steal:stole:stolen
  stick:stuck strike:struck swear:swore:sworn sweep:swept swim:swam swing:swung take:took:taken teach:taught
  tear:tore:torn tell:told think:thought throw:threw:thrown undergo:underwent:undergone understand:understood
  undertake:undertook:undertaken uphold:upheld wake:woke:woken wear:wore:worn withdraw:withdrew:withdrawn
  withhold:withheld write:wrote:written awake:awoke:awoken bear:borne breed:bred creep:crept foresee:foresaw:foreseen
  leap:leapt overtake:overtook:overtaken overthrow:overthrew:overthrown rewrite:rewrote:rewritten speed:sped
  spring:sprang:sprung sting:stung strive:strove:striven weave:wove:woven weep:wept withstand:withstood prove:proven
  underwrite:underwrote:underwritten
`);

/** Past forms that keep their spelling, since each is another word or a name too: LED, the Fed, a rose. */
export const UNFOLDED_PAST_FORMS: readonly string[] = wordList('bore fed led left met rose sat saw won');

/** Past forms that are also nouns or plain forms. */
export const UNCHANGING_VERBS: readonly string[] = wordList(`
  beat bet bid broadcast burst cast cost cut forecast hit hurt let offset put quit read set shed shot shut split spread upset
`);

/** Nouns that take a plural verb, though they have no ending. */
export const PLURALS_WITHOUT_ENDING: readonly string[] = wordList('cattle people personnel police taliban');

/** The sources have them as adverbs or nouns. */
export const ADJECTIVES: readonly string[] = wordList(`
  invalid missing offline unknown
  closer closest convertible downstream faster fastest firmer longer longest offshore outright overseas slower slowest upstate upstream upward
`);

/** Common words that are names more often than the sources say. */
export const NAMES: readonly string[] = wordList(
  'anthropic bush covid excel google meta paramount pence trump twitter',
);

/** Verbs that the sources take for names. */
export const NO_NAMES: readonly string[] = wordList('lets stokes');

/** Nouns of computing and commerce that the sources know only, or mostly, as verbs or adjectives. */
export const NOUNS: readonly string[] = wordList(`
  accord programme edit delete recall rebuild reload build commit compute deploy download fix install invite merge reboot refresh reset restart spend sync update upgrade
  upload mobile terminal pandemic embed recharge redirect reinstall rename restock retry rewrite
`);

/** Forms that the sources misjudge, by how often they really are verbs. */
export const VERBS: Readonly<Record<'always' | 'mostly' | 'seldom' | 'never', readonly string[]>> = {
  always: wordList(`
    abhors behooves blames bodes boggles cares carries cheapens clears contravenes cools detracts dies emanates
    encapsulates entails exudes fazes feels fluctuates frees hates helps hurts irks lacks lasts lets lowers opens
    oscillates outclasses outranks outshines outstrips portends predates rankles readies relies resonates spends stave
    stokes sucks symbolises underpins underscores want wants
  `),
  mostly: wordList('braces faces looks looms loves means stands stays try uses'),
  // Before a noun, these mostly say what kind it is: "voting rights", "emerging markets".
  seldom: wordList(`
    borrowing computing cooking drilling emerging financing floating leasing lending licensing operating polling
    purchasing refining restructuring sinking smoking staffing streaming trading underwriting voting
  `),
  never: wordList('black company court officer officers people police proceeds rights summer'),
};
