/** Each names one thing, and neither of its nouns does so alone. */
export const EXPRESSIONS: readonly string[] = `
  abuse of power, balance of payments, balance of trade, bill of lading, breach of contract, cause of death,
  certificate of deposit, certificates of deposit, chief of staff, code of conduct, conflict of interest,
  conflicts of interest, cost of living, date of birth, denial of service, freedom of speech, letter of credit,
  letter of intent, letters of credit, line of credit, lines of credit, memorandum of understanding, point of sale,
  proof of concept, proof of purchase, quality of life, quality of service, rate of return, rule of law,
  separation of powers, standard of living, state of emergency, statute of limitations, terms of service,
  terms of trade, vote of confidence, fish and chips, law and order, mergers and acquisitions,
  research and development, search and rescue, supply and demand, terms and conditions
`
  .trim()
  .split(/,\s+/);
