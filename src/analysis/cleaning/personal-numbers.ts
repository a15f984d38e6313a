import { REMOVED } from './removed.ts';

const SEPARATORS = '\\-.() ‐-―−－（）\\u00a0';
/** Every form has three digits and three more, or three pairs. With only two digits outside the lookahead, V8 searches twice as fast. */
const SIGN = new RegExp(
  `[\\d*][\\d*](?=[\\d*][${SEPARATORS}]{0,3}[\\d*xX]{3}|[-. ]\\d\\d[-. ]\\d\\d[\\d. ]\\d)[\\d*xX${SEPARATORS}]*`,
  'g',
);
const LOOKALIKE = /[‐-―−－＋（）\u00a0]/g;

const GAP = '(?: ?[-.] ?| )';
/** People hide a part of a number, and the rest still tells whose it is. */
const DIGIT = '[\\d*xX]';
const BIRTH_DATE = '\\d\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])';
const IBAN_START = '[A-Z]{2}\\d\\d(?: ?[A-Z\\d]{4}){2,7}';
const KOREAN_AREA = '0(?:2|[3-6][1-5]|50\\d?|[678]0)';
const KOREAN_SERVICE = '1(?:5(?:22|33|44|51|55|66|77|88|99)|6(?:00|11|44|6[0168]|70|88)|8(?:00|11|33|55|77|99))';

const ORDER_CUE =
  /(?:\b(?:order|invoice|tracking|serial|model|part|ticket|case|ref(?:erence)?|isbn|sku|id|version|build)|주문|송장|예약|접수|모델|일련|상품|승인|등기)(?: ?(?:number|no|id|code|is|번호|코드|명|[은는이가]))*[ .:#=(]*$/i;
const PHONE_CUE =
  /(?:\b(?:tel|telephone|phone|mobile|cell|fax|call|whatsapp)|전화|연락처|휴대폰|핸드폰|팩스|[☎☏📞])(?: ?(?:number|no|me|us|at|on|is|번호|[은는]))*[ .:(]*$/iu;
/** What may stand between the name of a card or an account and its number. */
const CUE_END = '(?: ?(?:number|no|is|번호|[은는]))*[ .:#(]*$';
const CARD_CUE = new RegExp(`(?:\\b(?:card|visa|mastercard|amex)|카드)${CUE_END}`, 'i');
const RESIDENT_CUE = /(?:주민|외국인)(?: ?(?:등록|번호|[은는]))*[ .:(]*$/;
/** Accounts and identity papers have too many forms to be known by their digits. */
const ACCOUNT_CUE = new RegExp(
  `(?:\\b(?:ssn|social security|account|acct|routing|passport|licen[cs]e)|계좌|여권|면허증?)${CUE_END}`,
  'i',
);
/** Korean banks. Their short names are everyday words too, so the number after one must be long or have a hyphen. */
const BANK_CUE = /(?:은행|뱅크|국민|신한|우리|하나|농협|기업|우체국|금고)[ .:()]*$/;
/** How far around a run to look: for a cue, for the `+82 (0)2 ` that may lead it, and for an extension or letters after it. */
const [CUE_LENGTH, PREFIX_LENGTH, SUFFIX_LENGTH] = [32, 14, 20];
const YEARS = /^(?:(?:19|20)\d\d){4}$/;
const SPAN_OF_YEARS = /^(?:19|20)\d\d\D+(?:19|20)\d\d$/;
const DATE_OR_AMOUNT = /^20\d\d\D+\d\d\D+\d\d\b|^[1-9]\d*000$|^\d+\.\d\d$/;
const RESIDENT_START = new RegExp(`^${BIRTH_DATE}[1-8]`);

interface Found {
  readonly written: string;
  readonly digits: string;
  /** The end of the text before it. */
  readonly before: string;
}

type Check = (found: Found) => boolean;

const always: Check = () => true;
const unlessOrder: Check = ({ before }) => !ORDER_CUE.test(before);

/** The first form that fits and passes its check is taken. */
const FORMS: readonly (readonly [pattern: string, check: Check])[] = [
  // Resident and foreigner registration numbers, and US Social Security numbers.
  [`${BIRTH_DATE} ?- ?[1-8]${DIGIT}{6}`, unlessOrder],
  [`${BIRTH_DATE} [1-8]${DIGIT}{6}`, unlessOrder],
  ['\\d{6} ?-? ?\\d{7}', isResidentNumber],
  ['\\d{3}-\\d\\d-\\d{4}', unlessOrder],
  // International bank account numbers. The first form leaves out a short word in capitals that follows.
  [`${IBAN_START}(?: ?\\d{1,3})?`, isIban],
  [`${IBAN_START} ?[A-Z\\d]{1,3}`, isIban],
  // Cards. Four numbers with spaces between them may be a row of a table, so they must pass the checksum.
  [`${DIGIT}{4}(?: ?- ?${DIGIT}{4}){3}(?:-\\d{3})?`, (found) => !YEARS.test(found.digits) && unlessOrder(found)],
  [
    `${DIGIT}{4} ${DIGIT}{2}[*xX]{2} ${DIGIT}{4} ${DIGIT}{4}|\\d{4} \\d{4} [*xX]{4} ${DIGIT}{4}|\\d{4,6}\\*{6,8}\\d{4}`,
    always,
  ],
  ['\\d{4}(?:[ .]\\d{4}){3}|\\d{4}[- ]\\d{6}[- ]\\d{4,5}|\\d{14,19}', isCardNumber],
  // Phones: international, Korean, North American, and others that start with 0.
  [`\\(?\\+ ?[1-9]\\d{0,2}\\)?(?:${GAP}?\\(\\d{1,4}\\))?${GAP}?\\d{1,12}(?:${GAP}\\d{2,8}){0,4}`, isInternational],
  [`(?:0|(?:00)?82${GAP}?0?)1[016789]${GAP}${DIGIT}{3,4}${GAP}${DIGIT}{4}`, always],
  [`(?:0|82)1[016789]${GAP}?${DIGIT}{3,4}${GAP}?${DIGIT}{4}`, unlessOrder],
  [
    `(?:\\(?${KOREAN_AREA}(?:\\) ?|${GAP}|(?=\\d{7}))|82-\\d\\d?-)[1-9]\\d{2,3}${GAP}?${DIGIT}{4}(?:[~/]\\d{1,4}|, ?[1-9]\\d{3}(?![-.]\\d))?`,
    unlessOrder,
  ],
  [`${KOREAN_SERVICE}-\\d{4}`, isServiceNumber],
  [
    `(?:1${GAP})?(?:\\(\\d{3}\\) ?\\d{3}${GAP}|\\d{3}-\\d{3}-|\\d{3}\\.\\d{3}\\.|[2-9]\\d\\d [2-9]\\d\\d-)\\d{4}`,
    unlessOrder,
  ],
  ['(?<!\\d )(?:1 )?[2-9]\\d\\d [2-9]\\d\\d \\d{4}(?! \\d)', unlessOrder],
  [
    `\\(?0[1-9]\\d{0,3}(?:\\) ?|[- ])(?:\\d{3,4}[- ]\\d{3,4}|\\d{6,8})|0[1-9](?:[ .]\\d\\d){4}`,
    (found) => found.digits.length >= 9 && unlessOrder(found),
  ],
  [`00[1-9]\\d{0,2}(?:[- ]\\d{1,8}){2,5}`, (found) => found.digits.length >= 12 && unlessOrder(found)],
  [`(?:\\(|[A-Z]{1,2})?\\d{2,17}(?:(?:\\) ?|${GAP})\\d{2,8}){0,4}(?:-\\d)?`, isNamedByCue],
];

/** A number starts where no word, code or longer number goes on, and ends likewise. */
const START =
  /(?<![\w+]|\d[-.]|[A-Z]-|[$€£₩])(?:[+(]{1,2} ?)?(?:\d|(?<!\*)\*)|(?<=[Tt]el|TEL|[Ff]ax|FAX)\d|(?<=[A-Za-z])010-|\b[A-Z]{1,2}\d\d/g;
const END = '(?![\\dA-WYZa-wyz_%]|[-.]\\d|,\\d{3}(?![-.\\d])|[원년])';
const forms = FORMS.map(([pattern, check]) => [new RegExp(`(?:${pattern})${END}`, 'y'), check] as const);
/** Most long numbers fit none but the last form, and one pattern shows that sooner than all of them do. */
const STRICT_FORM = new RegExp(
  `(?:${FORMS.slice(0, -1)
    .map(([pattern]) => pattern)
    .join('|')})${END}`,
  'y',
);
const LONG_ENOUGH = /[-\d.() *xX+]{8}|[A-Z][A-Z\d ]{7}/y;

/** Takes out phone, card, account and identity numbers. Years, prices, and model and order numbers stay. Digits must be ASCII. */
export function withoutPersonalNumbers(text: string): string {
  let kept = '';
  let done = 0;
  SIGN.lastIndex = 0;
  for (let run = SIGN.exec(text); run; run = SIGN.exec(text)) {
    const from = Math.max(0, run.index - PREFIX_LENGTH - CUE_LENGTH);
    // Each character gives one, so indexes stay those of the text.
    const around = text.slice(from, SIGN.lastIndex + SUFFIX_LENGTH).replace(LOOKALIKE, plainCharacter);
    START.lastIndex = Math.max(0, done - from, run.index - from - PREFIX_LENGTH);
    for (let start = START.exec(around); start && from + start.index < SIGN.lastIndex; start = START.exec(around)) {
      const end = endOfNumber(around, start.index);
      START.lastIndex = Math.max(end, start.index + 1);
      if (end < 0) continue;
      kept += text.slice(done, from + start.index) + REMOVED;
      done = from + end;
    }
  }
  return done === 0 ? text : kept + text.slice(done);
}

function plainCharacter(character: string): string {
  return /[‐-―−]/.test(character) ? '-' : character.normalize('NFKC');
}

/** The end of the personal number that starts at an index, or -1. */
function endOfNumber(text: string, start: number): number {
  LONG_ENOUGH.lastIndex = start;
  if (!LONG_ENOUGH.test(text)) return -1;
  STRICT_FORM.lastIndex = start;
  for (const [pattern, check] of STRICT_FORM.test(text) ? forms : forms.slice(-1)) {
    pattern.lastIndex = start;
    const written = pattern.exec(text)?.[0];
    if (written === undefined) continue;
    const before = text.slice(Math.max(0, start - CUE_LENGTH), start);
    if (check({ written, digits: written.replace(/\D/g, ''), before })) return start + written.length;
  }
  return -1;
}

/** Unlike a gain such as +1234567.89 or +250 000 000. */
function isInternational({ digits, written }: Found): boolean {
  return digits.length >= 9 && !/^\+\d+\.\d{1,6}$|^\+\d{1,3}(?: \d{3})* 000$|000000$/.test(written);
}

/** Any number after a word such as "phone" or "account", except a date or an amount. */
function isNamedByCue({ digits, written, before }: Found): boolean {
  if (digits.length < 7 || DATE_OR_AMOUNT.test(written)) return false;
  if (PHONE_CUE.test(before)) return true;
  // A phone number in Seoul may look like this, but "current account 1985-1986" is no account number.
  if (SPAN_OF_YEARS.test(written)) return false;
  const mayBeAccount = digits.length > 10 || written.includes('-');
  return ACCOUNT_CUE.test(before) || (mayBeAccount && BANK_CUE.test(before));
}

/** It passes the check of ISO 13616: with its first four characters last, and letters as 10 to 35, it is 1 modulo 97. */
function isIban({ written }: Found): boolean {
  const plain = written.replaceAll(' ', '');
  const digits = [...plain.slice(4), ...plain.slice(0, 4)].map((character) => Number.parseInt(character, 36));
  return BigInt(digits.join('')) % 97n === 1n;
}

/** 1588-1592 are years, and 1800-2500 are amounts. */
function isServiceNumber(found: Found): boolean {
  const [from, to] = found.written.split('-').map(Number);
  const isRange = to > from && (to <= from + 200 || (from % 100 === 0 && to % 100 === 0));
  return PHONE_CUE.test(found.before) || (!isRange && unlessOrder(found));
}

/** It starts as an issuer's number does, and passes the Luhn check (ISO/IEC 7812). */
function isCardNumber(found: Found): boolean {
  const { digits, before } = found;
  let sum = 0;
  for (let i = 0; i < digits.length; i++) {
    const value = Number(digits[digits.length - 1 - i]) * (1 + (i % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return CARD_CUE.test(before) || (sum % 10 === 0 && /^(?:[3-69]|2[2-7])/.test(digits) && unlessOrder(found));
}

/** With no hyphen it may be a time in milliseconds or a barcode, so its check digit must be right. */
function isResidentNumber(found: Found): boolean {
  const { digits, before } = found;
  let sum = 0;
  for (let i = 0; i < 12; i++) sum += Number(digits[i]) * (2 + (i % 8));
  const isChecked = (11 - (sum % 11)) % 10 === Number(digits[12]);
  return RESIDENT_CUE.test(before) || (isChecked && RESIDENT_START.test(digits) && unlessOrder(found));
}
