const listOf = (text: string): string[] => text.trim().split(/,\s+/);

/** Each names one thing, and neither of its nouns does so alone. */
export const EXPRESSIONS: readonly string[] = listOf(`
  abuse of power, balance of payments, balance of trade, bill of lading, breach of contract, cause of death,
  certificate of deposit, certificates of deposit, chief of staff, code of conduct, conflict of interest,
  conflicts of interest, cost of living, date of birth, denial of service, freedom of speech, letter of credit,
  letter of intent, letters of credit, line of credit, lines of credit, memorandum of understanding, point of sale,
  proof of concept, proof of purchase, quality of life, quality of service, rate of return, rule of law,
  separation of powers, standard of living, state of emergency, statute of limitations, terms of service,
  terms of trade, vote of confidence, fish and chips, law and order, mergers and acquisitions,
  research and development, search and rescue, supply and demand, terms and conditions
`);

/** Everyday terms that would be cut or left out, since a word of each may be a verb or an adverb, or says little by itself. */
export const FIXED_TERMS: readonly string[] = listOf(`
  back button, back camera, back door, back office, back order, back pain, back pay, back seat, best practice,
  case study, cash back, child care, ct scan, day care, down payment, due date, due diligence, due process, end date,
  feature request, first aid, first lady, first name, half marathon, health care, hearing aid, last name, main menu,
  open source, parking lot, pay raise, price match, prior authorization, public offering, pull request, record high,
  record low, screen sharing, second opinion, serial number, side effect, spending bill, start date, test result,
  time limit, time zone, tracking number, use case, waiting list, waiting room, working capital
`);
