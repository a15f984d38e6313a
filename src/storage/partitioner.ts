const SEED = 0x9747b28c;
const MIX = 0x5bd1e995;
/** For keys that fit, so that none needs a buffer of its own. */
const scratch = Buffer.alloc(1024);

/** The partition that Java's producer picks for a key, by MurmurHash2. kafkajs's own function is too slow. */
export function partitionOf(key: Buffer | string, partitions: number): number {
  const fits = typeof key === 'string' && 3 * key.length <= scratch.length;
  const bytes = fits ? scratch : Buffer.from(key);
  const length = fits ? scratch.write(key) : bytes.length;
  const tail = length % 4;
  let hash = SEED ^ length;
  for (let at = 0; at < length - tail; at += 4) {
    const word = Math.imul(bytes.readInt32LE(at), MIX);
    hash = Math.imul(hash, MIX) ^ Math.imul(word ^ (word >>> 24), MIX);
  }
  if (tail > 0) hash = Math.imul(hash ^ bytes.readUIntLE(length - tail, tail), MIX);
  hash = Math.imul(hash ^ (hash >>> 13), MIX);
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitions;
}
