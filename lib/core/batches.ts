/** How much stored text background work holds at once. Parsed, it takes ten to twenty times that. */
export const BATCH_BYTES = 4 * 1024 * 1024;

/** Cuts a list into runs of at most `maxCount` items and `BATCH_BYTES`. An item larger than that stands alone. */
export function batchesOf<Item>(items: readonly Item[], bytesOf: (item: Item) => number, maxCount: number): Item[][] {
  const batches: Item[][] = [];
  let bytes = 0;
  for (const item of items) {
    const [last, size] = [batches.at(-1), bytesOf(item)];
    const fits = last && last.length < maxCount && bytes + size <= BATCH_BYTES;
    if (fits) last.push(item);
    else batches.push([item]);
    bytes = fits ? bytes + size : size;
  }
  return batches;
}
