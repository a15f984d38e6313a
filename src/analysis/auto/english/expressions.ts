const listOf = (text: string): string[] => text.trim().split(/,\s+/);

/** Each names one thing, and neither of its nouns does so alone. */
export const EXPRESSIONS: readonly string[] = listOf(`
  abuse of power, balance of payments, balance of trade, bed and breakfast, bill of lading, breach of contract,
  cause of death, certificate of deposit, certificates of deposit, chief of staff, code of conduct,
  conflict of interest, conflicts of interest, cost of living, crimes against humanity, date of birth,
  denial of service, explanation of benefits, fish and chips, freedom of speech, law and order, letter of credit,
  letter of intent, letters of credit, line of credit, lines of credit, mac and cheese, memorandum of understanding,
  mergers and acquisitions, point of sale, power of attorney, proof of address, proof of concept, proof of delivery,
  proof of insurance, proof of purchase, quality of life, quality of service, rate of return,
  research and development, rule of law, search and rescue, separation of powers, shortness of breath,
  standard of living, state of emergency, statute of limitations, supply and demand, terms and conditions,
  terms of service, terms of trade, value for money, vote of confidence
`);

/** Everyday terms that would be cut or left out, since a word of each may be a verb or an adverb, or says little by itself. */
export const FIXED_TERMS: readonly string[] = listOf(`
  back button, back camera, back door, back office, back order, back pain, back pay, back seat, best practice,
  breaking change, case study, cash back, checked bag, child care, connecting flight, ct scan, day care,
  docking station, down payment, due date, due diligence, due process, end date, feature request, first aid,
  first lady, first name, half marathon, half price, happy hour, health care, hearing aid, hearing aids, last name,
  main menu, open source, parking lot, pay raise, price match, prior authorization, public offering, pull request,
  record high, record low, routing number, rush hour, screen sharing, second opinion, serial number, side effect,
  spending bill, start date, test result, time limit, time zone, tracking number, use case, used car, waiting list,
  waiting room, working capital
`);

/** The same for what users cannot do, after "can't", "unable to" or the like. Elsewhere it may be a finite verb. */
export const FIXED_ACTIONS: readonly string[] = listOf('check in, log in, log on, log out, sign in, sign out, sign up');

/** Their first word is no owner of the second. */
export const POSSESSIVE_TERMS: readonly string[] = listOf(`
  driver's licence, driver's license, king's college, renter's insurance, sam's club, victoria's secret,
  workers' compensation, year's eve
`);
