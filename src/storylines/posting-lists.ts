import { withRoom } from '../analysis/vocabulary.ts';

/** A posting is a storyline's slot, the sum of its documents' weights for the term, and their number. */
export const [SLOT, WEIGHT, DOCUMENTS, POSTING] = [0, 1, 2, 3];
/**
 * A list's record: where its postings start and end in the pool, and how far they may grow. Its first `CLOSED` words are
 * of storylines that had closed when they were last read, which holds only in the epoch `EPOCH`.
 */
export const [START, END, LIMIT, CLOSED, EPOCH, RECORD] = [0, 1, 2, 3, 4, 5];

/** A list of postings for each term, all in one array. A list is known by the index of its record. */
export class PostingLists {
  records = new Int32Array(256 * RECORD);
  pool = new Int32Array(1024);
  private readonly byTerm = new Map<string, number>();
  /** By list / `RECORD`. */
  private readonly terms: (string | undefined)[] = [];
  private readonly freeLists: number[] = [];
  /** By the logarithm of their room: the starts of unused blocks of the pool. */
  private readonly freeBlocks: number[][] = Array.from({ length: 32 }, () => []);
  private poolUsed = 0;
  /** By a term's index in a dictionary: the list that was last found for that index. It saves most lookups. */
  private guesses = new Int32Array(1024);

  /** Finds or makes the list of `dictionary[index]`. */
  listOf(dictionary: readonly string[], index: number): number {
    const term = dictionary[index];
    if (index >= this.guesses.length) this.guesses = withRoom(this.guesses, dictionary.length);
    if (this.terms[this.guesses[index]] !== term) this.guesses[index] = this.byTerm.get(term) ?? this.create(term);
    return RECORD * this.guesses[index];
  }

  /** Where a storyline's posting is in the pool, or -1. It searches from the end, where the latest storylines are. */
  find(list: number, slot: number): number {
    const { records, pool } = this;
    for (let at = records[list + END] - POSTING, start = records[list + START]; at >= start; at -= POSTING) {
      if (pool[at + SLOT] === slot) return at;
    }
    return -1;
  }

  append(list: number, slot: number, weight: number): void {
    const { records } = this;
    if (records[list + END] === records[list + LIMIT]) this.grow(list);
    const at = records[list + END];
    this.pool[at + SLOT] = slot;
    this.pool[at + WEIGHT] = weight;
    this.pool[at + DOCUMENTS] = 1;
    records[list + END] = at + POSTING;
  }

  /** The last posting of its part of the list takes its place. A term with no postings is forgotten at once. */
  remove(list: number, at: number): void {
    const { records } = this;
    let gap = at;
    if (at < records[list + START] + records[list + CLOSED]) {
      records[list + CLOSED] -= POSTING;
      gap = records[list + START] + records[list + CLOSED];
      this.swap(at, gap);
    }
    records[list + END] -= POSTING;
    this.swap(gap, records[list + END]);
    if (records[list + END] > records[list + START]) return;
    this.release(list);
    this.byTerm.delete(this.terms[list / RECORD] as string);
    this.terms[list / RECORD] = undefined;
    this.freeLists.push(list / RECORD);
  }

  swap(a: number, b: number): void {
    const { pool } = this;
    for (let i = 0; i < POSTING; i++) {
      const held = pool[a + i];
      pool[a + i] = pool[b + i];
      pool[b + i] = held;
    }
  }

  private create(term: string): number {
    const id = this.freeLists.pop() ?? this.terms.length;
    if (RECORD * id === this.records.length) this.records = withRoom(this.records, RECORD * (id + 1));
    for (let field = 0; field < RECORD; field++) this.records[RECORD * id + field] = 0;
    this.terms[id] = term;
    this.byTerm.set(term, id);
    return id;
  }

  /** Moves a full list to a block of twice the room. */
  private grow(list: number): void {
    const { records } = this;
    const from = records[list + START];
    const length = records[list + END] - from;
    const room = Math.max(2 * length, POSTING);
    const start = this.freeBlocks[Math.clz32(room)].pop() ?? this.newBlock(room);
    const { pool } = this;
    for (let i = 0; i < length; i++) pool[start + i] = pool[from + i];
    if (length > 0) this.release(list);
    records[list + START] = start;
    records[list + END] = start + length;
    records[list + LIMIT] = start + room;
  }

  private newBlock(room: number): number {
    this.poolUsed += room;
    if (this.poolUsed > this.pool.length) this.pool = withRoom(this.pool, this.poolUsed);
    return this.poolUsed - room;
  }

  private release(list: number): void {
    const start = this.records[list + START];
    this.freeBlocks[Math.clz32(this.records[list + LIMIT] - start)].push(start);
  }
}
