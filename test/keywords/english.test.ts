import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FIXED_ACTIONS, FIXED_TERMS } from '../../src/analysis/auto/english/expressions.ts';
import { Vectorizer } from '../../src/index.ts';

const vectorizer = await Vectorizer.create();
const keywordsOf = (text: string) => vectorizer.keywords(text).map(({ term }) => term);
const termsOf = (text: string) => vectorizer.transform(text).terms.join(' ');
const hasKeywords = (text: string, keywords: string) =>
  expect(keywordsOf(text).sort()).toEqual(keywords.split('; ').filter(Boolean).sort());

describe('names', () => {
  const NAMES = [
    ...['iPhone 17', 'Windows 11', 'Boeing 737 MAX', 'PlayStation 5', 'Apollo 11', 'Python 3.12', 'Formula 1'],
    ...['Bank of America', 'Department of Justice', 'University of Michigan', 'State of the Union', 'Gulf of Mexico'],
    ...[
      'Wells Fargo',
      'Procter & Gamble',
      'Johnson & Johnson',
      'AT&T',
      'Rio de Janeiro',
      'George W. Bush',
      'St. Louis',
    ],
    ...['Ursula von der Leyen', 'Oscar de la Renta', "Giro d'Italia", 'Interstate 95', 'Trinidad and Tobago'],
    ...['Boeing 787-9', 'Room 204', 'Season 4', '7-Eleven', '49ers', 'Marks & Spencer', 'Crate & Barrel'],
    ...['U.S.-Mexico border'],
    ...["Men's Wearhouse", 'Peace Corps', 'Duchess of Sussex', 'New England Journal of Medicine'],
    ...['Theresa May', 'Will Smith', 'Vitamin A', 'Hepatitis B', 'World War I', 'Black Friday', "McDonald's"],
  ];

  it.each(NAMES)('keeps %s whole, wherever it stands', (name) => {
    expect(keywordsOf(name)).toEqual([name]);
    for (const text of [
      `${name} surprised the critics.`,
      `Critics wrote about ${name} on Monday.`,
      `Critics Are Angry About ${name}`,
    ]) {
      expect(keywordsOf(text), text).toContain(name);
    }
  });

  it.each([
    ['The Department of Justice sued Bank of America', 'Department of Justice; Bank of America'],
    [
      'The Food and Drug Administration met the Centers for Disease Control',
      'Food and Drug Administration; Centers for Disease Control',
    ],
    ['They sued Harper and Row Publishers Inc (HPR)', 'Harper and Row Publishers'],
    ['They left the European Coal and Steel Community', 'European Coal and Steel Community'],
    ['They met the White House and Federal Reserve', 'White House; Federal Reserve'],
    ['DIGIMED CORP RAISES DIVIDEND', 'DIGIMED; DIVIDEND'],
    ['FAR WEST INDUSTRIES INC RAISES DIVIDEND', 'FAR WEST INDUSTRIES; DIVIDEND'],
    ['They sued Norvik Plc <NVK L> and Alsto <ALSF.PA>', 'Norvik; Alsto'],
    ['CITIZENS FINANCIAL GROUP INC SUES BENEFICIAL CORP', 'CITIZENS FINANCIAL GROUP; BENEFICIAL'],
    ['Senior Citibank traders left, market sources said', 'Citibank traders'],
    ['HANDY AND HARMAN <HNH> RAISES DIVIDEND', 'HANDY AND HARMAN; DIVIDEND'],
    ['They asked S and P', 'S and P'],
    ['They cited the 14th Amendment to 20th Century Fox', '14th Amendment; 20th Century Fox'],
    ['They sued a 2nd Japanese bank', 'Japanese bank'],
    ['They met the San Francisco 49ers', 'San Francisco 49ers'],
    ['Ravens Outlast 49ers in Overtime', 'Ravens; 49ers; Overtime'],
    ['RT @nasa: Artemis launch moved to Friday', 'Artemis launch; nasa'],
    ['They asked Sony CEO Howard Stringer', 'Howard Stringer; Sony'],
    ['They met Finance Minister Ana Ruiz and Mayor Bill de Blasio', 'Ana Ruiz; Bill de Blasio'],
    ['They met World Bank President Barber Conable', 'World Bank; Barber Conable'],
    ['They met President-elect Ana Ruiz', 'Ana Ruiz'],
    ['Talks failed, a Sony spokesman said', 'Talks; Sony'],
    ['They asked J. Smith about P and then about J. Smith', 'J. Smith; P'],
    ['They met the Finance Minister', 'Finance Minister'],
    ['Game of Thrones won an award', 'Game of Thrones; award'],
    ['Fans Mourn ‘Game of Thrones’ in Croatia', 'Fans; Game of Thrones; Croatia'],
    ['They met Erik ten Hag and Marc ter Stegen', 'Erik ten Hag; Marc ter Stegen'],
    ['Fall of Kabul shocks allies', 'Kabul; allies'],
    ['They left Newcastle upon Tyne with Doctors Without Borders', 'Newcastle upon Tyne; Doctors Without Borders'],
    ['They admired Catherine the Great and Ivan the Terrible', 'Catherine the Great; Ivan the Terrible'],
    ['They asked the Department of Health and Human Services', 'Department of Health and Human Services'],
    ['They sued Ernst & Young and Bank of America', 'Ernst & Young; Bank of America'],
    ['They sell the iPhone 16 Pro Max and Apple Watch', 'iPhone 16 Pro Max; Apple Watch'],
    ['The EC Commission agreed', 'EC Commission'],
    ['They read USA Today and the Sunday Times', 'USA Today; Sunday Times'],
    ["They read the People's Daily before Lunar New Year", "People's Daily; Lunar New Year"],
    ['Talks failed, an Alameda County spokesman said', 'Talks; Alameda County'],
    ['They topped the Billboard Hot 100', 'Billboard Hot 100'],
    ['They beat the Los Angeles Clippers 111-98', 'Los Angeles Clippers'],
    ['They take Apple Pay and Google Pay', 'Apple Pay; Google Pay'],
    ['Former Sony engineers left', 'Sony engineers'],
    ['Secretary of State George Shultz left', 'Secretary of State; George Shultz'],
    ["Standard and Poor's Corp sued A. H. Robins", "Standard and Poor's; A. H. Robins"],
    ['They met the House Ways and Means Committee', 'House Ways and Means Committee'],
    ['They left the General Agreement on Tariffs and Trade', 'General Agreement on Tariffs and Trade'],
    ['Traders in the U.K. Received sugar', 'Traders; U.K.; sugar'],
    [
      'Flour\nThe Agricultural Stabilization and\nConservation Service agreed',
      'Flour; Agricultural Stabilization and Conservation Service',
    ],
    ['They met Boeing and Airbus', 'Boeing; Airbus'],
    ['They met the Joint Chiefs of Staff', 'Joint Chiefs of Staff'],
    ['They met Secretary of State George Shultz', 'Secretary of State; George Shultz'],
    ['They sued Banco do Brasil', 'Banco do Brasil'],
    ['STONE AND WEBSTER INC SETS DIVIDEND', 'STONE AND WEBSTER; DIVIDEND'],
    ['Advanced Voice Technologies sued a supplier', 'Advanced Voice Technologies; supplier'],
    ['The Justice Department sued the Premier League', 'Justice Department; Premier League'],
    ['They met Ana Ruiz of Boeing', 'Ana Ruiz; Boeing'],
    ['They asked President Emmanuel Macron', 'Emmanuel Macron'],
    ['Angela Merkel spoke. Merkel left, and Merkel returned.', 'Angela Merkel'],
    ['The iPhone is popular, and the iPhone 17 is the best iPhone', 'iPhone 17'],
    ['They raised Nvidia 17% and paid Boeing 300 million', 'Nvidia; Boeing'],
    ['Windows 10 broke 11 laptops', 'Windows 10; laptops'],
    ['Rates May Rise', 'Rates'],
    ['Will Trump win?', 'Trump'],
    ['They take vitamin C. Doctors agree.', 'vitamin C; Doctors'],
  ])('%s', hasKeywords);

  const FULL_LINE = 'said that the government supported a credit for all';

  it.each([
    ['Roger Mentz', `Assistant Treasury Secretary Roger\nMentz ${FULL_LINE}\nresearch.`],
    ['United States', `Two judges in the United\nStates ${FULL_LINE}.`],
    ['crude oil', `Australia's crude\noil ${FULL_LINE}\nresearch.`],
    ['Patrick J. Rooney', 'Norvik said Patrick J.\nRooney has resigned.'],
    ['Bank of Japan', 'The Bank of\nJapan agreed.'],
    ['Boeing 737', 'The airline has agreed to buy another Boeing\n737 from a rival.'],
  ])('finds %s across the end of a wrapped line', (phrase, text) => {
    expect(keywordsOf(`Title\n${text}`)).toContain(phrase);
    expect(vectorizer.matcher(`"${phrase}"`)(`Title\n${text}`)).toBe(true);
  });

  it.each([
    ['work Judges', `Related work\nJudges ${FULL_LINE}\nresearch.`],
    ['server judges', `check the server\njudges ${FULL_LINE}\nresearch`],
    ['printer 2', '1. Take the paper out of the old printer\n2. Close it'],
  ])('does not find %s across a line that was ended on purpose', (phrase, text) => {
    expect(vectorizer.matcher(`"${phrase}"`)(`Title\n${text}`)).toBe(false);
  });

  it.each([
    ['Theresa May', 'theresa may'],
    ['May I ask? Rates May Rise', 'ask rate rise'],
    ['Vitamin A is a vitamin', 'vitamin a'],
    ['LED bulbs, LEDs and leads', 'led bulb lead'],
    ['Bezos bezos Adidas Starbucks Myles Cortes Hans', 'bezos adidas starbucks myles cortes hans'],
    ['caucus caucuses, census censuses, nanotube nanotubes, webhook webhooks', 'caucus census nanotube webhook'],
    ['Islanders and an islander, it spurs a spur', 'islander spur'],
    ['bombing bombings, ruling rulings, setting settings', 'bombing ruling setting'],
    ['shooting shootings, hearing hearings, thought thoughts', 'shoot hear think'],
    ['goods, customs, savings, Marine Corps, corpses, vases', 'goods customs savings marine corps corpse vase'],
    ['dumbs upscales', 'dumb upscale'],
    ['HTTPS AWS UPS DNS', 'https aws ups dns'],
  ])('has the terms of %s', (text, terms) => expect(termsOf(text)).toBe(terms));
});

describe('long names', () => {
  it.each([
    ["Flowers for Mother's Day", "Flowers; Mother's Day"],
    ['She joined the Workers’ Party', "Workers' Party"],
    ["They sued Nature's Bounty Inc", "Nature's Bounty"],
    ["NATURE'S BOUNTY INC WINS", "NATURE'S BOUNTY"],
    ["They live in Hell's Kitchen", "Hell's Kitchen"],
    ['They cited Roe v. Wade and Bush v. Gore', 'Roe v. Wade; Bush v. Gore'],
    ['Warner Bros. Discovery rejects the merger', 'Warner Bros. Discovery; merger'],
    ['Robert F. Kennedy Jr. Fires Vaccine Panel', 'Robert F. Kennedy Jr.; Vaccine Panel'],
    ['Henry Louis Gates Jr. on Slavery', 'Henry Louis Gates Jr.; Slavery'],
    ['Gap reported layoffs', 'Gap; layoffs'],
    ['Anthropic settles lawsuit', 'Anthropic; lawsuit'],
    ["They saw fireworks on New Year's Eve", "fireworks; New Year's Eve"],
    ['Duff and Phelps said it would merge', 'Duff and Phelps'],
    ['Germany and Poland said they would vote', 'Germany; Poland'],
    ["They sued Brazil's Central Bank", 'Brazil; Central Bank'],
    ["She left the President's Council", 'Council'],
    ["We heard the lawyers' closing arguments", 'lawyers; closing arguments'],
    ['‘Scary Stories’ Surges in Theaters', 'Scary Stories; Theaters'],
    ['They sued Hospital Corp of America and Sony Corp of Japan', 'Hospital Corp of America; Sony; Japan'],
  ])('%s', hasKeywords);

  it.each([
    ['A tornado hit Portland, Ore., and Newark, N.J.', 'tornado; Portland; Newark'],
    ['Zinc and Ore Exports', 'Zinc; Ore Exports'],
    ['A Pentagon spokesman left the newspaper', 'Pentagon; newspaper'],
    ['They exported coconut oil worth 12 million dollars', 'coconut oil'],
    ['I filed a police report about the burglary', 'police report; burglary'],
    ['Veterans could lose food stamps next month', 'Veterans; food stamps'],
    ['After the Windows update my laptop died', 'Windows update; laptop'],
    ['Consumer spending slows', 'Consumer spending'],
    ['Judge Rules Google Is a Monopoly', 'Google; Monopoly'],
    ['Update payment method', 'payment method'],
    ['Need hotel voucher', 'hotel voucher'],
    ['Shared mailbox not showing', 'Shared mailbox'],
    ['Charging port was replaced', 'Charging port'],
    ['Promo code invalid', 'Promo code'],
    ['I open the camera and the screen freezes', 'camera; screen'],
    ["Can't sign in on my phone", 'sign in; phone'],
    ['Patients sign in at the kiosk', 'Patients; kiosk'],
    ['Getting a 403 error', '403 error'],
    ['Capital One sued Visa', 'Capital One; Visa'],
    ["My driver's license expired", "driver's license"],
    ['Terms and conditions apply to the voucher', 'Terms and conditions; voucher'],
    ['They record low temperatures', 'low temperatures'],
    ['We met surgeons. Back pain came up.', 'surgeons; Back pain'],
    ['Nurses want flexible working hours', 'Nurses; flexible working hours'],
    ['As Schools Go Online, Many Teenagers Stay Logged Out', 'Schools; Teenagers'],
  ])('ends a keyword where its phrase ends: %s', hasKeywords);

  it.each(FIXED_TERMS)('keeps the term %s whole, alone and among other keywords', (term) => {
    expect(keywordsOf(term)).toEqual([term]);
    expect(keywordsOf(`The nurse asked about the ${term} at the clinic`)).toContain(term);
  });

  it.each([...FIXED_ACTIONS, "renter's insurance", "workers' compensation"])('keeps %s whole', (term) => {
    expect(keywordsOf(`The nurse got to ${term}`)).toContain(term);
  });

  it('does not end a name in an adjective', () => {
    const name = 'Center for Strategic and International Studies';
    hasKeywords(`She left the ${name}`, name);
  });

  it('counts the start of a name in a headline for the whole name', () => {
    hasKeywords(
      'FIRST FINANCIAL <FFM> SEES LAYOFFS\nFirst Financial Management Corp said so.',
      'First Financial Management; LAYOFFS',
    );
  });
});

describe('accents and hyphens', () => {
  it.each([
    ['Pokémon pokemon POKÉMON', 'pokemon'],
    ['cafés cafe Café', 'cafe'],
    ['Łódź Lodz, Straße Strasse, Ørsted Orsted', 'lodz strasse orsted'],
    ['Wi-Fi WiFi wifi wi-fi', 'wifi'],
    ['start-ups startup, e-mails email, re-elected reelect', 'startup email reelect'],
    ['F-16 F16, GPT-4 gpt4', 'f16 gpt gpt4'],
    ['COVID-19 Covid19 covid', 'covid-19'],
    ['long-term long term', 'long term'],
    ['Йошкар हिन्दी', 'йошкар हिन्दी'],
  ])('%s', (text, terms) => expect(termsOf(text)).toBe(terms));

  it.each([
    ['Pokémon', 'pokemon, POKEMON'],
    ['Wi-Fi', 'wifi, wi-fi, wi fi, "Wi Fi"'],
    ['COVID-19', 'covid, covid19, covid 19'],
    ['covid', 'COVID-19'],
    ['GPT-4', 'gpt, gpt4, gpt-4, gpt 4'],
    ['GPT4', 'GPT-4, gpt 4'],
    ['Boeing 737', 'boeing-737'],
    ['Vitamin A', 'Vitamin A, vitamin'],
    ['Spider-Man', 'spiderman, spider man'],
    ['health care', 'health-care'],
    ['A/B test', 'a/b, A/B'],
    ['slow i/o', 'I/O, "slow I/O"'],
    ['realtime', 'real-time, real time'],
  ])('finds %s by %s', (text, queries) => {
    for (const query of queries.split(', ')) expect(vectorizer.matcher(query)(`News about ${text}`), query).toBe(true);
  });

  it.each([
    ['GPT-5', 'GPT-4'],
    ['a fresh start', 'start-up'],
    ['the leads', 'LED'],
    ['Vitamin D', '"Vitamin A"'],
    ['the carpet', 'car OR pet'],
  ])('does not find %s by %s', (text, query) => expect(vectorizer.matcher(query)(text)).toBe(false));

  it('shows a keyword as it was written', () => hasKeywords('Pokémon needs Wi-Fi', 'Pokémon; Wi-Fi'));
});

describe('negation', () => {
  it.each(['It is not safe', "It isn't safe", 'It is never safe', 'it isnt safe'])('is a term in: %s', (text) => {
    expect(termsOf(text)).toBe('not safe');
  });

  it.each([
    ['The vaccine is not safe', 'vaccine; not safe'],
    ["The vaccine isn't safe", 'vaccine'],
    ['The vaccine is safe', 'vaccine; safe'],
    ['not working', 'not working'],
  ])('is not lost from a keyword: %s', hasKeywords);

  it('is left out with the stop list that names it', async () => {
    for (const options of [{ stopWords: 'english' }, { extraStopWords: ['not'] }]) {
      expect((await Vectorizer.create(options)).transform("It isn't safe, not safe").terms).toEqual(['safe']);
    }
  });
});

describe('grammar', () => {
  it.each([
    ['The Swede edged a Brazilian rival', 'Swede; Brazilian rival'],
    ['Windows 11 breaks printers', 'Windows 11; printers'],
    ['Riot police patrol a tense Milan', 'Riot police; Milan'],
    ['App crashes on login', 'App; login'],
    ['Ferry fares rise', 'Ferry fares'],
    ['Bitcoin tops $90,000', 'Bitcoin'],
    ['Asian shares slip after weak data', 'Asian shares; weak data'],
    ['Singapore stocks close higher', 'Singapore stocks'],
    ['Arsenal sign Brazil striker', 'Arsenal; Brazil striker'],
    ['Harbour crane collapses onto trucks', 'Harbour crane; trucks'],
    ['Tesla Recalls Sedans Over Brake Faults', 'Tesla; Sedans; Brake Faults'],
    ['COURT BLOCKS AIRLINE MERGER', 'COURT; AIRLINE MERGER'],
    ['The union raises wages and cuts fees', 'union; wages; fees'],
    ['Councils would defund libraries', 'Councils; libraries'],
    ['Interest rates in Europe', 'Interest rates; Europe'],
    ['SAFETY NETS SHOULD BLOCK CRASHES', 'SAFETY NETS; CRASHES'],
    ['Voters can no longer count on courts', 'Voters; courts'],
    ['They met an artist living in Rome', 'artist; Rome'],
    ['Society for Savings sued a supplier', 'Society for Savings; supplier'],
    ['They repaid debt totaling 40 million', 'debt'],
    ['They issued warrants subject to a vote', 'warrants; vote'],
    ['They signed a 2 billion euro bailout and a $3 billion relief bill', 'bailout; relief bill'],
    ['They made a 5 dollars a share tender offer', 'tender offer'],
    ['They read a 200-page patent on 2-butanol in mid-2020', 'patent; 2-butanol'],
    ['They had a substantial deficit in the third quarter', 'deficit'],
    ['The Tuesday auction and Friday deliveries', 'auction; deliveries'],
  ])('%s', hasKeywords);

  it.each([
    ['Intel delays Ohio plant, plans layoffs', 'Intel; Ohio plant; layoffs'],
    ['Union ends strike, backs new contract', 'Union; strike; contract'],
    ['Prices rise for eggs, milk, nuts and beans', 'Prices; eggs; milk; nuts; beans'],
    ['Budget cuts force library closures', 'Budget cuts; library closures'],
    ['Rate hikes slow home sales', 'Rate hikes; home sales'],
    ['Search results show deleted files', 'Search results; files'],
    ['As Markets Tumble, Death Toll Rises', 'Markets; Death Toll'],
    ['Ana Ruiz, Acclaimed Cellist, Dies at 88', 'Ana Ruiz; Cellist'],
    ['Tariffs Are Illegal, Federal Court Rules', 'Tariffs; Federal Court'],
    ['Army Chief Opens Path to Elections', 'Army Chief; Elections'],
    ['Nissan and Renault Reach Truce', 'Nissan; Renault; Truce'],
    ['Pentagon Chief Tries to Reassure Troops', 'Pentagon Chief; Troops'],
    ['Iowa Caucus Results 2020', 'Iowa Caucus Results'],
    ['Gun Rights Advocates Sue Ohio', 'Gun Rights Advocates; Ohio'],
    ['New York Times Hits a Paywall', 'New York Times; Paywall'],
    ['What Would a Strike in Ohio Mean for Schools?', 'Strike; Ohio; Schools'],
    ['Storm Hits El Paso and Mount Everest', 'Storm; El Paso; Mount Everest'],
    ['Flooding Hits Texas', 'Flooding; Texas'],
    ['Facebook Lets Advertisers Down', 'Facebook; Advertisers'],
    ['Drought Led to Famine', 'Drought; Famine'],
    ['New LED Bulbs Are Cheap', 'New LED Bulbs'],
    ["Trader Joe's sues supplier", 'Trader Joe; supplier'],
    ['Billing page shows blank screen', 'Billing page; blank screen'],
    ['Payment retries flood our endpoint', 'Payment retries; endpoint'],
    ['The Best Movies on Hulu Right Now', 'Movies; Hulu'],
  ])('tells the verb of a headline from its nouns: %s', hasKeywords);

  it.each([
    ['PDF upload fails', 'PDF upload'],
    ['The hinge is in photo.jpg', 'hinge; photo'],
    ['PDF 변환 오류는 보고서.hwp', 'PDF 변환 오류; 보고서'],
  ])("has a file's type as a keyword, but not the end of its name: %s", hasKeywords);

  it.each([
    ['Grants help fund vaccines', 'Grants; vaccines'],
    ['Voters Who Helped Flip Arizona', 'Voters; Arizona'],
    ['Call the help desk staff', 'help desk staff'],
    ['Rents climb, wages stall', 'Rents; wages'],
  ])('finds the second verb of: %s', hasKeywords);

  it.each([
    ['Stocks sink, and rent prices surge', 'Stocks; rent prices'],
    ['Norvik and a succession plan', 'Norvik; succession plan'],
    ['Mr. Ruiz shot three wolves', 'Ruiz; wolves'],
    ['Ohio Police Chief Testifies', 'Ohio Police Chief'],
    ['The exchange rate fluctuates', 'exchange rate'],
    ['Login page times out', 'Login page'],
    ['Supreme Court Rules for Germany', 'Supreme Court; Germany'],
    ['California Braces for Wildfires', 'California; Wildfires'],
    ['Georgia restricts voting rights in emerging markets', 'Georgia; voting rights; emerging markets'],
    ['Protests Disrupt Paris Fashion Week', 'Protests; Paris Fashion Week'],
    ['Norvik signed a letter of intent', 'Norvik; letter of intent'],
    ['Voters worry about the cost of living', 'Voters; cost of living'],
    ['Norvik cut research and development', 'Norvik; research and development'],
    ['Teachers dread the school year', 'Teachers; school year'],
    ['She left the hospital hours later', 'hospital'],
    ['The A/B test slowed disk I/O', 'A/B test; disk I/O'],
    ['Search returns stale results', 'Search; stale results'],
    ['They blame voters who would defund libraries', 'voters; libraries'],
    ['Some fear that rents will rise', 'rents'],
    ['Norvik, a bank, plans to sell bonds', 'Norvik; bank; bonds'],
    ['He struck a police officer with a truck', 'police officer; truck'],
    ['Cases rose after school reopenings', 'school reopenings'],
    ['She said Egypt plans to keep its quota', 'Egypt; quota'],
    ['They called a special shareholders meeting for a vote', 'special shareholders meeting; vote'],
  ])('tells a verb from a noun after a subject: %s', hasKeywords);

  it.each([
    ['It pays a 15 basis point commitment fee', 'commitment fee'],
    ['Spreads widened by 2 percentage points', 'Spreads'],
    ['Norvik borrowed 50 million New Zealand dollars', 'Norvik'],
    ['Rain hurt the Ivory Coast 1987/88 harvest', 'Rain; Ivory Coast; harvest'],
  ])('has no part of an amount: %s', hasKeywords);

  it('leaves out an adjective that only comments, except in a short text', () => {
    const text = 'There was a devastating earthquake, and then a massive trade surplus. ';
    hasKeywords(text.repeat(4), 'earthquake; trade surplus');
    hasKeywords('Terrible service', 'Terrible service');
  });

  it('leaves out a figure of speech, but not the only noun of a ticket', () => {
    const summary =
      'It is said that the vaccine had cleared a hurdle, but that it would still be a long time before it could be given to any of the nurses.';
    hasKeywords(summary, 'vaccine; nurses');
    hasKeywords('My request was denied', 'request');
  });

  it('does not pad the list with general words', () => {
    const text =
      'People have many questions about the way the problem began. A spokesman gave a number of reasons on Monday, and blamed a faulty transformer.';
    hasKeywords(text, 'faulty transformer');
  });

  it('has no verb in a keyword of any simple clause', () => {
    const subject = fc.constantFrom('Boeing', 'The city council', 'A software update', 'Theresa May', 'Windows 11');
    const verb = fc.constantFrom(
      'blocks',
      'blocked',
      'breaks',
      'broke',
      'delays',
      'hits',
      'cut',
      'faces',
      'targets',
      'wins',
    );
    const object = fc.constantFrom('printers', 'the merger', 'new tariffs', 'Bank of America', 'solar panels');
    fc.assert(
      fc.property(subject, verb, object, fc.constantFrom('', '.', ' on Friday'), (...words) => {
        const keywords = keywordsOf(words.slice(0, 3).join(' ') + words[3]);
        expect(keywords.join(' ').split(' ')).not.toContain(words[1]);
        expect(keywords).toHaveLength(2);
      }),
      { seed: 14, numRuns: 300 },
    );
  });
});

describe('what a list holds', () => {
  it('has no everyday label of a table, but keeps the rare ones and the title', () => {
    const rows = ['Net loss 1,056 vs profit 427', 'Sales 5,440 vs 4,982', 'Soybeans 18,616 vs 9,120', 'Pay March 20'];
    hasKeywords(`NORVIK POSTS A DIVIDEND\n${rows.join('\n')}`, 'NORVIK; DIVIDEND; Soybeans');
  });

  it('has no common word from the notes of a table', () => {
    hasKeywords(
      'NORVIK\nNet 1,056 vs 427\nSales 5,440 vs 4,982\nYear 7,120 vs 6,315\nNote: it includes a provision of 120 for tax credits',
      'NORVIK; tax credits',
    );
  });

  it('has no code or value of a table of prices', () => {
    const rows = ['APR7 6670 6710', 'JLY 6785 6790', 'Cadmium 2000', 'Antimony 1810', 'BYR 129.5 130.5'];
    hasKeywords(`LONDON METALS\n${rows.join('\n')}`, 'LONDON METALS; Cadmium; Antimony');
  });

  it('has nobody who only speaks or listens, and no adjective without its noun', () => {
    const text =
      'Rubber is scarce, dealers said. Ana Ruiz told a press conference that the net was lower than it had been, and that a German was to blame for it.';
    hasKeywords(text, 'Rubber; Ana Ruiz');
    hasKeywords(text.replace('told a press conference', 'said in a radio interview'), 'Rubber; Ana Ruiz');
  });

  it('keeps a noun before a figure in prose', () => {
    expect(keywordsOf('They raised prices 5 pct, 7 pct, 9 pct and 11 pct')).toContain('prices');
  });

  it('has a word that a long text keeps using, though phrases fill it', () => {
    const foods = 'cheese bacon onion garlic pepper tomato lemon ginger almond walnut mango papaya'.split(' ');
    const dishes = 'sandwiches casseroles dumplings pancakes omelettes croissants'.split(' ');
    const phrases = foods.map((food, i) => `They sold ${food} ${dishes[i % dishes.length]}.`).join(' ');
    const text = `${phrases} ${'It was there and it is here. '.repeat(80)}${'They saw the menu. '.repeat(4)}`;
    const keywords = vectorizer.keywords(text);
    expect(keywords.map(({ term }) => term.includes(' '))).toEqual([...Array(9).fill(true), false]);
    expect(keywords[9].term).toBe('menu');
    expect(keywords[9].score).toBeLessThan(keywords[8].score);
  });
});
