/**
 * The version of all that this program stores, and the number of its migrations. Each stored value says which
 * format wrote it, and `lib/store/formats` brings older ones up to this one as they are read.
 */
export const FORMAT = 2;
