/**
 * Makes `instanceof` hold across copies of a class. Next and the command each bundle their own copy
 * of `lib`, and they share one store, so values cross from one copy to the other.
 */
export function brand(type: { prototype: object }, name: string): void {
  const mark = Symbol.for(`countersign.${name}`);
  Object.defineProperty(type.prototype, mark, { value: true });
  Object.defineProperty(type, Symbol.hasInstance, {
    value: (value: unknown) => typeof value === "object" && value !== null && mark in value,
  });
}
